//! Decides without a model, by phrase templates.
//!
//! `stage` runs turns and `decider` reads one request: `sentence` marks its words, `reading` matches them with the
//! `grammar`, `slots` finds what they name, `meaning` handles chains, corrections and each `rewording`, and `mend` mishearings,
//! which it tests against the `recording`. `absent` finds other ways to what is not on the screen,
//! and `remainder` joins a sentence that a breath cut in two.

mod absent;
mod answer;
mod decider;
mod grammar;
mod guess;
mod heard;
mod job;
mod meaning;
mod mend;
mod prose;
mod reading;
mod recording;
mod remainder;
mod rewording;
mod sentence;
mod slots;
mod stage;
#[cfg(test)]
mod tests;

pub use decider::{Decider, Decision};
pub(crate) use grammar::{Grammar, Rule, is_free};
pub use heard::{heard_event, may_be_secret};
pub(crate) use meaning::repeat;
pub(crate) use reading::Step;
pub(crate) use sentence::Sentence;
pub(crate) use slots::{View, When};

pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly.stage::<stage::PhrasesSettings>().schema::<crate::resolve::Wording>("wording", "tools/rules/wording");
}
