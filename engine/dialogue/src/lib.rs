//! From an utterance to calls, whichever stage decides.
//!
//! `wake` passes on what is addressed, by the open `contexts`. A [`host::Planner`] takes it from there, inside the host
//! that keeps the turn protocol of [`turns`]. [`interpreting`] is the planner that chooses among hypotheses.

pub mod choice;
pub mod confidence;
mod contexts;
pub mod host;
pub mod interpreting;
pub mod lexicon;
pub mod privacy;
pub mod sentence;
pub mod toolbox;
pub mod turns;
pub mod wake;

use sayso_pipeline::Assembly;

pub fn register(assembly: &mut Assembly) {
    wake::register(assembly);
    interpreting::register(assembly);
    assembly.offer(|services| Ok(lexicon::Lexicon::shared(services)?.verbs.clone()));
}
