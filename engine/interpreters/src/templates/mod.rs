//! Interprets by the tools' phrase templates.
//!
//! `decider` reads one request: `reading` matches its words with the `grammar`, `slots` finds what they name, and `meaning`
//! handles chains, corrections and each `rewording`. `decoding` weighs that against every other command that the sound fits
//! and against those that `phonetic_correction` proposes; both draw on the `vocabularies`. `prose` decodes free text again, and
//! `rescoring` looks for a lost "don't". `absent` finds other ways to what is not on the screen, `guess`
//! marks what the gate must ask about, and `remainder` joins a sentence that a breath cut in two. `interpreter` hands the
//! result to the dialogue.

mod absent;
mod decider;
mod decoding;
mod grammar;
mod guess;
mod interpreter;
mod meaning;
mod phonetic_correction;
mod prose;
mod reading;
mod remainder;
mod rescoring;
mod rewording;
mod slots;
#[cfg(test)]
mod tests;
mod vocabularies;

pub use decider::{Decider, TemplateDecision};
pub use grammar::{Grammar, Rule};
pub use slots::{SlotView, When};
