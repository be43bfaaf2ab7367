//! From an utterance to a verified action: wake, phrases, dispatcher, gate, actuator and verifier.

pub mod action;
pub mod actuator;
pub mod call;
pub mod dictation;
pub mod dispatcher;
pub mod gate;
pub mod help;
pub mod journal;
pub mod phrases;
pub mod preferences;
pub mod primitives;
pub mod reach;
pub mod recall;
pub mod resolve;
pub mod run_shell;
mod stall;
pub mod tool;
pub mod verifier;
pub mod wake;
pub mod workflow;
pub mod world;

pub use sayso_language::mask;
use sayso_pipeline::Assembly;

/// Adds this crate's stages, primitives and schemas.
pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<dispatcher::DispatcherSettings>()
        .stage::<actuator::ActuatorSettings>()
        .stage::<verifier::VerifierSettings>()
        .schema::<tool::ToolFile>("tools", "tools/");
    wake::register(assembly);
    phrases::register(assembly);
    gate::register(assembly);
    primitives::register(assembly);
    run_shell::register(assembly);
    help::register(assembly);
    preferences::register(assembly);
    dictation::register(assembly);
    reach::register(assembly);
    workflow::register(assembly);
}
