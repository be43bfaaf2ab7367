//! Reads one clip of speech: its words, whether it opens with the wake phrase, and how sure that is.
//! All that is true of one model only is in that model's folder.

pub mod moonshine;

use std::any::Any;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use sayso_language::sounds;
use sayso_pipeline::frames::Acoustics;

use super::{plain_words, samples_in};

/// Loaded weights.
pub trait SpeechModel: Send + Sync {
    fn recogniser(self: Arc<Self>, cues: BiasingPhrases) -> Arc<dyn Recogniser>;
}

pub trait Recogniser: Send + Sync {
    /// Blocks for some tens of milliseconds.
    fn read(&self, clip: &Clip) -> Result<Recognition>;
}

/// A recogniser's own work on a shorter clip with the same start, which only it can read.
pub type PrefixCache = Option<Arc<dyn Any + Send + Sync>>;

/// What follows the last speech of a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClipEnding {
    /// More speech, perhaps the rest of a word.
    Speech,
    /// A gap, which a soft last sound may still fill.
    Gap,
    #[default]
    Pause,
}

/// What to read, and what is known of it already.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    pub samples: Vec<f32>,
    pub ending: ClipEnding,
    /// It is the start of a turn, where the wake phrase may be.
    pub opens_turn: bool,
    /// Any words are likely, so no short word is favoured, and the wake phrase counts only before a command.
    pub is_dictation: bool,
    /// From the last reading of a shorter clip with the same start.
    pub prefix: PrefixCache,
}

#[derive(Clone, Debug, Default)]
pub struct Recognition {
    /// Without the wake phrase.
    pub text: String,
    pub woke: bool,
    pub unsure: bool,
    /// Where `text` is what a sound was taught to stand for, the transcript.
    pub taught_over: Option<String>,
    pub acoustics: Option<Arc<dyn Acoustics>>,
    pub prefix: PrefixCache,
}

/// The words that a recogniser listens out for.
#[derive(Clone, Debug, Default)]
pub struct BiasingPhrases {
    pub wake_phrase: String,
    /// Other ways to write how the wake phrase sounds.
    pub sound_alikes: Vec<String>,
    pub wake_threshold: f32,
    /// Words that may come before the wake phrase.
    pub lead_ins: Vec<String>,
    /// Words that commands start with.
    pub command_words: Vec<String>,
    /// Each with how much less likely than the transcript it may be, in log probability, and still be taken.
    pub short_words: BTreeMap<String, f32>,
}

/// How far from the phrase's sounds other words may be, for each of them.
const MOST_UNLIKE: f32 = 0.55;

fn pronounce(text: &str) -> Vec<sounds::Phone> {
    sounds::pronounce_all(&plain_words(text))
}

pub fn sounds_like(phrase: &str, text: &str) -> bool {
    let (phrase, text) = (pronounce(phrase), pronounce(text));
    !text.is_empty() && sounds::distance(&phrase, &text, MOST_UNLIKE * phrase.len() as f32).is_some()
}

/// The stretch of a clip between the quiet at either end.
pub fn speech_within(samples: &[f32]) -> Range<usize> {
    const WINDOW: usize = samples_in(16);
    /// As shares of power: 30 dB below the loudest moment, and 6 dB above the quietest.
    const OF_LOUDEST: f32 = 0.001;
    const OF_QUIETEST: f32 = 4.0;
    let powers: Vec<f32> = samples.chunks_exact(WINDOW).map(crate::energy).collect();
    let loudest = powers.iter().copied().fold(0.0, f32::max);
    let quietest = powers
        .iter()
        .copied()
        .filter(|power| *power > 0.0)
        .fold(loudest, f32::min);
    let is_speech = |power: &f32| *power >= (OF_LOUDEST * loudest).max(OF_QUIETEST * quietest).min(loudest);
    let (first, last) = (powers.iter().position(is_speech), powers.iter().rposition(is_speech));
    first.unwrap_or(0) * WINDOW..last.map_or(0, |last| last + 1) * WINDOW
}
