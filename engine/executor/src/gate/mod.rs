//! Decides whether a proposal may go ahead, and asks the person about whatever cannot be taken back.
//!
//! `judge` rules on each proposal, with `risk` and the shell policy. `machine` decides what answers a question, with
//! `consent`. `stage` carries frames between them, and alone mints a [`Permit`].

pub mod audit;
pub mod consent;
mod judge;
mod machine;
mod own_terminal;
mod pending;
mod permit;
mod stage;
mod subject;
#[cfg(test)]
mod tests;
mod wording;

use sayso_pipeline::Assembly;
use sayso_tools::action::Primitives;

pub use permit::Permit;
pub use stage::GateSettings;
pub(crate) use subject::QuestionSubject;

pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<GateSettings>()
        .schema::<consent::ConsentFile>("consent", "tools/rules/consent")
        .schema::<sayso_risk::Risks>("risks", "tools/rules/risks")
        .schema::<sayso_risk::Harmless>("harmless", "tools/rules/harmless")
        .part::<Primitives>()
        .add(pending::PendingQuestion);
}
