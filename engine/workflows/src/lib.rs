//! Routines in YAML. Each step is an ordinary call, so the dispatcher, gate and verifier treat it like any other.

mod checkpoints;
mod file;
mod machine;
mod program;
mod recollect;
mod record;
mod run;
mod screen;
mod stage;
mod state;
#[cfg(test)]
mod tests;
mod tools;

use sayso_pipeline::Assembly;
use sayso_tools::action::Primitives;

pub use checkpoints::Checkpoints;
pub use program::Workflow;

pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<stage::WorkflowsSettings>()
        .schema::<file::WorkflowFile>("workflow", "tools/workflows/")
        .schema::<state::SteeringWords>("steering", "tools/rules/steering");
    let primitives = assembly
        .part::<Primitives>()
        .add(tools::StartWorkflow)
        .add(tools::Steer)
        .add(record::Save);
    screen::register(primitives);
}

/// FNV-1a. Unlike the standard hasher it is the same in every release, so it can be stored.
fn fingerprint(characters: impl IntoIterator<Item = char>) -> u64 {
    characters.into_iter().fold(0xcbf2_9ce4_8422_2325, |hash, it| {
        (hash ^ u64::from(it)).wrapping_mul(0x100_0000_01b3)
    })
}
