//! How long a pause ends a turn.

use std::time::Duration;

use sayso_pipeline::{Expectation, Readiness};
use schemars::JsonSchema;
use serde::Deserialize;

/// The pause that ends a turn, in milliseconds, by what has been said so far.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Waits {
    /// After a whole command that no further words could change.
    pub complete: u16,
    /// After words that may go on: free text, dictation, a yes or no, or anything that was not assessed.
    pub open: u16,
    /// After the start of a command.
    pub unfinished: u16,
    /// After the wake phrase alone.
    pub wake_phrase: u16,
    /// After speech that is not for Sayso, so that a wake phrase can follow it closely.
    pub unaddressed: u16,
}

impl Default for Waits {
    fn default() -> Self {
        Self {
            complete: 110,
            open: 750,
            unfinished: 2000,
            wake_phrase: 2500,
            unaddressed: 280,
        }
    }
}

/// What is known of a turn when its speaker pauses.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    pub addressed: bool,
    /// It is Sayso's own voice, or too long to be a yes or no.
    pub is_chatter: bool,

    pub words: usize,
    /// Its last word is one that few sentences end with.
    pub dangles: bool,
    /// The recogniser has little faith in the words.
    pub is_unsure: bool,
    /// The talk button is down.
    pub held: bool,
    pub expected: Option<Expectation>,
    pub readiness: Option<Readiness>,
}

impl Waits {
    /// Holding the talk button keeps a turn open, but a button whose release was lost must not do so for ever.
    const HELD: Duration = Duration::from_secs(8);

    pub fn pause_that_ends(&self, turn: Standing, patience: f32) -> Duration {
        let wait = |milliseconds: u16| Duration::from_millis(milliseconds.into());
        // Less patience never shortens the wait for free text or consent.
        let open = wait(self.open).mul_f32(patience.max(1.0));
        let unfinished = wait(self.unfinished).mul_f32(patience).max(open);
        match turn {
            Standing { held: true, .. } => Self::HELD,
            Standing {
                addressed: false,
                expected: Some(Expectation::Consent),
                is_chatter: false,
                ..
            } => open,
            Standing { addressed: false, .. } => wait(self.unaddressed),
            Standing {
                expected: Some(Expectation::Take),
                ..
            } => open,
            Standing { words: 0, .. } => wait(self.wake_phrase).mul_f32(patience).max(open),
            Standing {
                expected: Some(Expectation::Dictation),
                ..
            } => open,
            Standing {
                readiness: Some(Readiness::Unfinished),
                ..
            } => unfinished,
            Standing {
                expected: Some(Expectation::Consent),
                ..
            } => open,
            // A command that breaks off after a small word is easily misheard as a whole one.
            Standing {
                is_unsure: true,
                words: 2,
                readiness: Some(_),
                expected: None,
                ..
            } => unfinished,
            Standing {
                readiness: Some(Readiness::Complete),
                words,
                ..
            } => {
                // One word is the least evidence, and a slow speaker's gaps grow more than their words do.
                wait(self.complete)
                    .mul_f32(patience * patience * if words == 1 { 2.0 } else { 1.0 })
                    .min(open)
            }
            Standing { dangles: true, .. } => unfinished,
            // Most likely the misheard start of a command.
            Standing {
                readiness: Some(Readiness::Unknown),
                words: 1..=2,
                expected: None,
                ..
            } => unfinished,
            _ => open,
        }
    }
}
