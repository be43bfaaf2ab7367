//! Sounds that the owner has taught, each of which stands for some words. They are matched by how they sound, so they
//! need not be words at all.

mod recogniser;
mod warping;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use parking_lot::RwLock;
use sayso_pipeline::Services;
use sayso_pipeline::data::{Prompts, StateError, StateFile};
use sayso_pipeline::frames::SpeechFeatures;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::plain_words;
pub use recogniser::TaughtRecogniser;
use warping::Trace;

const FILE: &str = "voice.json";
/// Distances between traces. A sound counts within the first, and must be nearer by the second than any other taught one.
const SAME: f32 = 0.14;
const LEAD: f32 = 0.03;
/// Takes further apart than this are not of one sound.
const ALIKE: f32 = 0.2;

/// Why takes were not kept.
#[derive(Debug, PartialEq, Eq)]
pub enum Rejection {
    /// No three of them sound alike.
    Inconsistent,
    /// They sound like what was taught for these words.
    Taken(String),
    Full,
    Unsaved(String),
}

impl Rejection {
    pub fn sentence(&self, words: &str, prompts: &Prompts) -> String {
        match self {
            Self::Inconsistent => prompts.render("lessons.inconsistent", json!({ "words": words })),
            Self::Taken(other) => prompts.render("lessons.taken", json!({ "words": words, "other": other })),
            Self::Full => prompts.render("lessons.full", json!({ "limit": TaughtSounds::MOST })),
            Self::Unsaved(why) => prompts.render("lessons.unsaved", json!({ "why": why })),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct VoiceFile {
    sounds: BTreeMap<String, StoredSound>,
}

#[derive(Serialize, Deserialize)]
struct StoredSound {
    model: String,
    /// Each take is its rows of features, and each row is signed bytes in Base64.
    takes: Vec<Vec<String>>,
}

#[derive(Clone)]
struct TaughtSound {
    model: String,
    takes: Vec<Trace>,
}

impl TaughtSound {
    /// To the two nearest takes, so that one odd take neither helps nor harms.
    fn distance(&self, trace: &Trace) -> f32 {
        let mut distances: Vec<f32> = self.takes.iter().map(|take| take.distance(trace)).collect();
        distances.sort_by(f32::total_cmp);
        distances.iter().take(2).sum::<f32>() / distances.len().clamp(1, 2) as f32
    }
}

pub struct TaughtSounds {
    data_folder: PathBuf,
    sounds: RwLock<BTreeMap<String, TaughtSound>>,
}

impl TaughtSounds {
    pub const TAKES: usize = 3;
    pub const MOST: usize = 100;

    /// The run's one set. A file that cannot be used is announced, and Sayso hears as it would untaught.
    pub fn shared(services: &Services) -> Arc<Self> {
        let load = || {
            let folder = &services.session.data_folder;
            let file = StateFile::new(folder, FILE).load(services);
            let file = file.inspect_err(|error| services.announce(error.to_string()));
            Ok::<_, std::convert::Infallible>(Arc::new(Self::of(folder, file.ok().flatten().unwrap_or_default())))
        };
        let Ok(sounds) = services.shared(load);
        sounds
    }

    fn of(data_folder: &Path, file: VoiceFile) -> Self {
        Self {
            data_folder: data_folder.to_owned(),
            sounds: RwLock::new(file.decoded()),
        }
    }

    /// How a phrase is kept.
    pub fn key(words: &str) -> String {
        plain_words(words).join(" ")
    }

    pub fn phrases(&self) -> Vec<String> {
        self.sounds.read().keys().cloned().collect()
    }

    /// Keeps the three of `takes` that agree best, in place of any earlier ones for these words.
    pub fn teach(&self, words: &str, takes: &[SpeechFeatures]) -> Result<(), Rejection> {
        let (words, model) = (Self::key(words), &takes.first().ok_or(Rejection::Inconsistent)?.model);
        let traces: Vec<Trace> = takes.iter().map(|take| Trace::new(take.rows.clone())).collect();
        let takes = most_alike(&traces).ok_or(Rejection::Inconsistent)?;
        let sounds = self.sounds.read();
        let is_near = |other: &TaughtSound| takes.iter().filter(|take| other.distance(take) <= SAME).count() > 1;
        if let Some((other, _)) = sounds
            .iter()
            .find(|(key, it)| **key != words && it.model == *model && is_near(it))
        {
            return Err(Rejection::Taken(other.clone()));
        } else if sounds.len() >= Self::MOST && !sounds.contains_key(&words) {
            return Err(Rejection::Full);
        }
        drop(sounds);
        let encode = |row: &[i8]| BASE64_STANDARD.encode(row.iter().map(|it| it.cast_unsigned()).collect::<Vec<_>>());
        let stored = StoredSound {
            model: model.clone(),
            takes: takes.iter().map(|take| take.rows().map(encode).collect()).collect(),
        };
        self.change(|file| drop(file.sounds.insert(words, stored)))
            .map_err(|error| Rejection::Unsaved(error.to_string()))
    }

    pub fn forget(&self, words: &str) -> Result<(), StateError> {
        self.change(|file| drop(file.sounds.remove(&Self::key(words))))
    }

    pub fn forget_all(&self) -> Result<(), StateError> {
        StateFile::new(&self.data_folder, FILE).erase()?;
        self.sounds.write().clear();
        Ok(())
    }

    /// Starts from the file, which `sayso enrol` may have changed meanwhile.
    fn change(&self, change: impl FnOnce(&mut VoiceFile)) -> Result<(), StateError> {
        let state = StateFile::new(&self.data_folder, FILE);
        let mut file: VoiceFile = state.read_or_set_aside()?.unwrap_or_default();
        change(&mut file);
        state.write(&file)?;
        *self.sounds.write() = file.decoded();
        Ok(())
    }

    /// The words that this is clearly the sound for.
    fn recognise(&self, model: &str, trace: &Trace) -> Option<String> {
        let sounds = self.sounds.read();
        let comparable = sounds.iter().filter(|(_, sound)| sound.model == model);
        let mut ranked: Vec<_> = comparable
            .map(|(words, sound)| (sound.distance(trace), words))
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (distance, words) = *ranked.first()?;
        log::debug!("the nearest taught sound is at {distance:.3}");
        let leads = ranked.get(1).is_none_or(|(rival, _)| *rival >= distance + LEAD);
        (distance <= SAME && leads).then(|| words.clone())
    }
}

impl VoiceFile {
    fn decoded(self) -> BTreeMap<String, TaughtSound> {
        let row = |row: &String| {
            Some(
                BASE64_STANDARD
                    .decode(row)
                    .ok()?
                    .into_iter()
                    .map(u8::cast_signed)
                    .collect(),
            )
        };
        let decode = |(words, StoredSound { model, takes })| {
            let takes = takes
                .iter()
                .map(|take| Some(Trace::new(take.iter().map(row).collect::<Option<_>>()?)));
            let takes = takes.collect::<Option<Vec<_>>>().filter(|takes| !takes.is_empty())?;
            Some((words, TaughtSound { model, takes }))
        };
        self.sounds.into_iter().filter_map(decode).collect()
    }
}

/// The take that has two others nearest to it, and those two.
fn most_alike(traces: &[Trace]) -> Option<Vec<Trace>> {
    let around = |centre: &Trace| {
        let mut near: Vec<_> = traces.iter().map(|other| (centre.distance(other), other)).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        let near = near.get(..TaughtSounds::TAKES)?;
        let furthest = near.last()?.0;
        (furthest <= ALIKE).then(|| (furthest, near.iter().map(|(_, trace)| (*trace).clone()).collect()))
    };
    let groups = traces.iter().filter_map(around);
    groups.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, group)| group)
}
