//! The sound of an utterance, for later stages to ask about.

use std::fmt::Debug;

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

    /// Some likely wordings of the rest, supposing that what was said after any wake phrase begins with `start`.
    fn continuations(&self, _start: &str) -> Vec<String> {
        Vec::new()
    }
}

/// How to weigh one model's scores. All are log probabilities.
#[derive(Debug)]
pub struct Calibration {
    /// How far a rescored command must lead its rivals.
    pub lead: f32,
    /// How far a command may fall behind the transcript.
    pub command_within: f32,
    /// The same where only its verb is evidence, since any words make free text.
    pub verb_within: f32,
    /// What those two margins lose for each unit of phonetic distance beyond an ordinary slip.
    pub strain: f32,
    /// The most that they gain when the transcript itself scores poorly.
    pub most_doubt: f32,
    /// What a command must score in any case, less `least_per_phone` for each of its sounds.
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
