//! Routines in YAML. Each step is an ordinary call, so the dispatcher, gate and verifier treat it like any other.

mod board;
mod checkpoints;
mod file;
mod machine;
mod program;
mod recollect;
mod record;
mod run;
mod screen;
mod stage;
#[cfg(test)]
mod tests;
mod tools;

use sayso_pipeline::Assembly;

use crate::action::Primitives;
pub(crate) use board::Board;
pub use checkpoints::Checkpoints;
pub use program::Program;
pub(crate) use tools::add_phrases;

pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<stage::WorkflowsSettings>()
        .schema::<file::WorkflowFile>("workflow", "tools/workflows/")
        .schema::<board::Wording>("steering", "tools/rules/steering");
    let primitives = assembly.part::<Primitives>().add(tools::Start).add(tools::Steer).add(record::Save);
    screen::register(primitives);
}

/// FNV-1a. Unlike the standard hasher it is the same in every release, so it can be stored.
fn fingerprint(characters: impl IntoIterator<Item = char>) -> u64 {
    characters.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, it| (hash ^ u64::from(it)).wrapping_mul(0x100_0000_01b3))
}
