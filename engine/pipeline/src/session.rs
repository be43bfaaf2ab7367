//! The choices that hold for one run, whichever pipeline it uses.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the person addresses Sayso.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// By the wake phrase.
    #[default]
    HandsFree,
    /// By a key chord or a button.
    PushToTalk,
    /// Everything said is for Sayso.
    Awake,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputChoice {
    Microphone,
    /// Paired devices alone.
    Phone,
    Files(Vec<PathBuf>),
    /// One turn a string; `-` stands for the lines of standard input.
    Typed(Vec<String>),
    /// A scenario or a benchmark supplies the turns through a stage of its own.
    Scripted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OutputChoice {
    Speaker,
    None,
    File(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Session {
    pub input: InputChoice,
    pub output: OutputChoice,
    pub mode: Mode,
    pub wake_phrase: String,
    /// Go as far as the gate's verdict: send no input and remember nothing.
    pub dry_run: bool,
    /// Nobody can mend a fault or start Sayso again, so it waits for what is missing and goes on without what is broken.
    pub is_unattended: bool,
    /// Skip ahead whenever nothing is in hand, so that time is the input's own.
    pub simulated_time: bool,
    /// The user's overrides and settings.
    pub config_folder: PathBuf,
    /// Everything that Sayso stores. Tests and benchmarks point it at a scratch folder.
    pub data_folder: PathBuf,
    pub models_folder: PathBuf,
}

impl Session {
    pub const DEFAULT_WAKE_PHRASE: &str = "Harness";

    /// A silent run on simulated time that keeps all its files under `folder`.
    pub fn scratch(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        Self {
            input: InputChoice::Scripted,
            output: OutputChoice::None,
            mode: Mode::default(),
            wake_phrase: Self::DEFAULT_WAKE_PHRASE.to_owned(),
            dry_run: false,
            is_unattended: false,
            simulated_time: true,
            models_folder: Self::models_folder_from_environment().unwrap_or_else(|| folder.join("models")),
            config_folder: folder.clone(),
            data_folder: folder,
        }
    }

    pub fn models_folder_from_environment() -> Option<PathBuf> {
        std::env::var_os("SAYSO_MODELS")
            .filter(|folder| !folder.is_empty())
            .map(PathBuf::from)
    }
}
