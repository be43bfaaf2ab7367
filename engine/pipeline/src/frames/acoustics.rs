//! The sound of an utterance, for later stages to ask about.

use std::collections::BTreeMap;
use std::fmt::Debug;

use sayso_language::template::WordGraph;
use serde::{Deserialize, Serialize};

/// The recogniser's view of one utterance, kept so that later stages can test wordings against the sound.
pub trait Acoustics: Debug + Send + Sync {
    fn calibration(&self) -> &Calibration;

    /// What was recognised, at 16 kHz.
    fn samples(&self) -> &[f32] {
        &[]
    }

    /// The likeliest wordings that differ in their first word, each with its score.
    fn alternatives(&self) -> Vec<(String, f32)> {
        let texts = self.continuations("");
        let scores = self.score(&texts);
        texts.into_iter().zip(scores).collect()
    }

    /// For each text, the log probability that it is all that was said after any wake phrase.
    /// Takes milliseconds a text, so call it from background work.
    fn score(&self, texts: &[String]) -> Vec<f32>;

    /// The sentences of `graph` that fit the sound, down to `beam` below the transcript. It takes as long as scoring.
    fn decode(&self, graph: &WordGraph, beam: f32) -> Decoding;

    /// How the model represents the speech, for comparing one sound with another.
    fn features(&self) -> Option<SpeechFeatures> {
        None
    }

    /// Some likely wordings of the rest, supposing that what was said after any wake phrase begins with `start`.
    fn continuations(&self, _start: &str) -> Vec<String> {
        Vec::new()
    }
}

/// All scores are log probabilities.
#[derive(Debug, Default)]
pub struct Decoding {
    pub transcript: f32,
    pub wordings: Vec<(String, f32)>,
}

/// A row of numbers for each moment of speech. Those of different models cannot be compared.
#[derive(Clone, Debug, PartialEq)]
pub struct SpeechFeatures {
    pub model: String,
    pub rows: Vec<Vec<i8>>,
}

/// What counts for or against one thing that may have been said.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clue {
    /// It is the transcript itself.
    AsHeard,
    /// For a decoded wording: how far its score is behind the transcript's, and how far apart the two sound.
    Behind,
    DecodedDistance,
    /// For a wording that only sounds like the transcript: that fact, how far apart they are, and the log of their length.
    SoundAlike,
    SoundAlikeDistance,
    SoundAlikeLength,
    /// How many more words than the transcript a decoded wording has.
    AddedWords,
    /// It belongs to a context that is open now, as a mark or an answer does.
    Expected,
    /// How loosely the wording names its target.
    Looseness,
    /// Only its verb is evidence, since any words make free text.
    FreeText,
    /// For the case that it was none of them: that fact, a microphone that is open to any talk, a transcript that is the start of a command, and
    /// how poorly the transcript itself scores.
    Nothing,
    Overheard,
    Begun,
    Doubt,
    /// How many of the transcript's words the recogniser has made up.
    MadeUpWords,
}

/// How to weigh one model's scores. All are log probabilities.
#[derive(Debug)]
pub struct Calibration {
    /// What one unit of each clue adds to the log odds.
    pub weights: BTreeMap<Clue, f32>,
    /// How far behind the transcript a command is looked for, and how far behind a command its rivals are.
    pub command_beam: f32,
    pub rival_beam: f32,
    /// A transcript that scores less, with `least_per_phone` less again for each of its sounds, is not corrected.
    pub least: f32,
    pub least_per_phone: f32,
    /// How near to the transcript a negated wording makes a command unsafe.
    pub negated_within: f32,
    /// A wording that scores less was not said.
    pub hopeless: f32,
    /// How far a word may fall behind the letter that sounds the same.
    pub word_within: f32,
    /// How far prose may fall behind the transcript for each non-word that it gets rid of.
    pub non_word: f32,
    /// How far a command may fall behind the transcript in dictation.
    pub dictated_command_within: f32,
    /// The same for the name of a punctuation mark.
    pub punctuation_within: f32,
    /// What one unit of phonetic cost is worth, in ranking alternatives for a word.
    pub phonetic_weight: f32,
}
