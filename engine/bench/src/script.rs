//! What a benchmark says and expects, as its YAML gives it.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use sayso_audio::VoiceName;
use sayso_pipeline::data::{Problem, Problems};
use sayso_pipeline::{Blueprint, Port, Rate, Services};
use sayso_tools::tool::Catalog;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::clips::{Clips, RATE};
use crate::player::{AUDIO, ClipPlayer, OUTCOME, SAY, ScriptCue, TYPED};

/// Plays clips in real time in place of a microphone, and notes what each one led to.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClipsSettings {
    /// The on-device voices that speak the cases without a `file`, in rotation.
    voices: Vec<VoiceName>,
    /// Times through the cases. Each round gives every case the next voice.
    #[schemars(range(min = 1, max = 1000))]
    rounds: usize,
    /// Take only every so-manyth case, for a quick look.
    #[schemars(range(min = 1))]
    every: usize,
    /// The level of the steady room noise under and between the clips, in dB below full scale.
    noise_db: f32,
    scenes: Vec<BenchScene>,
}

impl Default for ClipsSettings {
    fn default() -> Self {
        Self {
            voices: Vec::new(),
            rounds: 1,
            every: 1,
            noise_db: 60.0,
            scenes: Vec::new(),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct BenchScene {
    /// Run it only on `linux` or on `macos`.
    platform: Option<String>,
    /// Typed turns that set the scene. They come before each case, and are not timed.
    #[serde(default)]
    before: Vec<String>,
    cases: Vec<Case>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The command, without the wake phrase.
    pub say: String,
    /// A WAV or FLAC recording of the wake phrase and the command, in place of a synthetic voice.
    file: Option<PathBuf>,
    /// The tool that it must lead to. Without one, any tool may bring about the `facts`.
    pub tool: Option<String>,
    /// Arguments of the call or facts of the action, compared without regard to case and punctuation.
    #[serde(default)]
    pub facts: Map<String, Value>,
    /// Other `facts` that would be just as right, such as the menu item for a hotkey.
    #[serde(default)]
    pub or: Vec<Map<String, Value>>,
    #[serde(default)]
    pub kind: CaseKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, serde::Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CaseKind {
    /// A short, complete command, timed to the first input.
    #[default]
    Command,
    /// A command that ends in free text, for which Sayso always waits longer.
    Text,
    /// Timed to the first speech of the reply.
    Question,
}

impl Blueprint for ClipsSettings {
    const KIND: &'static str = "clips";
    type Stage = ClipPlayer;

    fn ports(&self) -> Vec<Port> {
        vec![
            OUTCOME.port(),
            AUDIO.port().rate(Rate::Hz(RATE)),
            TYPED.port(),
            SAY.port(),
        ]
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let (catalog, mut problems) = (Catalog::shared(services)?, Problems::default());
        for case in self.scenes.iter().flat_map(|scene| &scene.cases) {
            if let Some(tool) = case.tool.as_ref().filter(|tool| catalog.get(tool).is_none()) {
                let problem = Problem::new(format!("the case `{}` expects the unknown tool `{tool}`", case.say));
                problems.push(problem.suggest(tool, catalog.tools().map(|tool| &tool.name)));
            }
            if case.tool.is_none() && case.facts.is_empty() {
                problems.push(
                    Problem::new(format!("the case `{}` expects nothing", case.say)).help("add `tool` or `facts`"),
                );
            }
            if case.file.is_none() && self.voices.is_empty() {
                problems
                    .push(Problem::new("a case has no `file`, and no voice is there to speak it").help("add `voices`"));
            }
        }
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<ClipPlayer> {
        let (mut clips, mut cues) = (Clips::new(&services.session), VecDeque::new());
        let scenes = self
            .scenes
            .iter()
            .filter(|it| it.platform.as_ref().is_none_or(|os| os == std::env::consts::OS));
        let cases: Vec<_> = scenes
            .flat_map(|scene| scene.cases.iter().map(move |case| (scene, case)))
            .collect();
        ensure!(
            !cases.is_empty(),
            "this benchmark has no cases for {}",
            std::env::consts::OS
        );
        for round in 0..self.rounds {
            for (index, (scene, case)) in cases.iter().step_by(self.every).enumerate() {
                let clip = match &case.file {
                    Some(file) => Clips::recorded(file)?,
                    None => clips.spoken(&case.say, self.voices[(index + round) % self.voices.len()])?,
                };
                cues.extend(scene.before.iter().cloned().map(ScriptCue::Type));
                cues.push_back(ScriptCue::Play(Box::new((*case).clone()), clip));
            }
        }
        Ok(ClipPlayer::new(
            cues,
            10f32.powf(-self.noise_db.abs() / 20.0),
            services.get().unwrap_or_default(),
        ))
    }
}
