//! What Sayso has learnt of how its owner speaks: the wake phrase and their pace. It keeps spellings, never sound.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use sayso_pipeline::Services;
use sayso_pipeline::data::{StateError, StateFile};
use serde::{Deserialize, Serialize};

use super::plain_words;
use super::recognition::{BiasingPhrases, Clip, Recogniser, Recognition, sounds_like};
use crate::hearing::recognition::SpeechModel;

/// Each spelling is one more way to wake Sayso by mistake.
const MOST_SPELLINGS: usize = 6;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Enrolment {
    /// For each wake phrase, what the recogniser takes it for in the owner's voice.
    spellings: BTreeMap<String, Vec<String>>,
    pace: Option<Patience>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Patience {
    configured: f32,
    asked_for: f32,
}

impl Enrolment {
    fn file(data_folder: &Path) -> StateFile {
        StateFile::new(data_folder, "enrolment.json")
    }

    /// A file that cannot be used is announced. The plain phrase still wakes Sayso.
    pub fn load(services: &Services) -> Self {
        let loaded = Self::file(&services.session.data_folder).load(services);
        loaded
            .inspect_err(|error| services.announce(error.to_string()))
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    /// For a change: [`Self::save`] deals with a file that cannot be used.
    pub fn load_or_empty(data_folder: &Path) -> Self {
        Self::file(data_folder).read().ok().flatten().unwrap_or_default()
    }

    /// The patience last asked for by voice, unless the setting has been changed since.
    pub fn patience(&self, configured: f32) -> f32 {
        self.pace
            .filter(|pace| pace.configured == configured)
            .map_or(configured, |pace| pace.asked_for)
    }

    pub fn set_patience(&mut self, configured: f32, asked_for: f32) {
        self.pace = Some(Patience { configured, asked_for });
    }

    pub fn spellings(&self, phrase: &str) -> &[String] {
        self.spellings
            .get(&plain_words(phrase).join(" "))
            .map_or(&[], Vec::as_slice)
    }

    /// Keeps the first few that differ.
    pub fn set(&mut self, phrase: &str, mut spellings: Vec<String>) {
        let mut seen = HashSet::new();
        spellings.retain(|spelling| seen.insert(spelling.clone()));
        spellings.truncate(MOST_SPELLINGS);
        self.spellings.insert(plain_words(phrase).join(" "), spellings);
    }

    pub fn forget_spellings(data_folder: &Path) -> Result<(), StateError> {
        let mut enrolment = Self::load_or_empty(data_folder);
        match std::mem::take(&mut enrolment.spellings).is_empty() {
            true => Ok(()),
            false => Self::file(data_folder).write(&enrolment),
        }
    }

    pub fn save(&self, data_folder: &Path) -> Result<()> {
        Ok(Self::file(data_folder).write(self)?)
    }
}

/// What one sample of the wake phrase teaches.
#[derive(Debug, PartialEq, Eq)]
pub enum Lesson {
    Wakes,
    SoundsLike(String),
    /// Other words were said, which must not become a way to wake Sayso.
    Unlike(String),
}

impl Lesson {
    pub fn from_sample(model: &Arc<dyn SpeechModel>, cues: BiasingPhrases, sample: &[f32]) -> Result<Self> {
        let phrase = cues.wake_phrase.clone();
        let reading = read(&*Arc::clone(model).recogniser(cues), sample)?;
        Ok(match reading {
            Recognition { woke: true, .. } => Self::Wakes,
            Recognition { text, .. } if sounds_like(&phrase, &text) => Self::SoundsLike(plain_words(&text).join(" ")),
            _ => Self::Unlike(reading.text),
        })
    }

    pub fn count_waking(model: &Arc<dyn SpeechModel>, cues: BiasingPhrases, samples: &[&[f32]]) -> Result<usize> {
        let recogniser = Arc::clone(model).recogniser(cues);
        samples
            .iter()
            .map(|sample| Ok(usize::from(read(&*recogniser, sample)?.woke)))
            .sum()
    }
}

fn read(recogniser: &dyn Recogniser, sample: &[f32]) -> Result<Recognition> {
    recogniser.read(&Clip {
        samples: sample.to_vec(),
        opens_turn: true,
        ..Clip::default()
    })
}
