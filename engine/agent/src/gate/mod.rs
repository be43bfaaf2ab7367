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
pub mod risk;
mod stage;
mod subject;
#[cfg(test)]
mod tests;
mod wording;
mod words;

use sayso_pipeline::Assembly;

use crate::action::Primitives;
pub use permit::Permit;
pub use stage::GateSettings;
pub(crate) use subject::Subject;

pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<GateSettings>()
        .schema::<consent::ConsentFile>("consent", "tools/rules/consent")
        .schema::<risk::Risks>("risks", "tools/rules/risks")
        .schema::<risk::Harmless>("harmless", "tools/rules/harmless")
        .part::<Primitives>()
        .add(pending::PendingQuestion);
}
