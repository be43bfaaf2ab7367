//! The provenance memory: an RDF store and its traversals.
//!
//! `stage` observes outcomes. `mind` ranks, drafts, explains and analyses, and `tools` makes primitives of that. They
//! use a [`Memory`], which opens the `store` or reaches the process that holds it over a `link`.

mod error;
mod link;
mod memory;
mod mind;
mod record;
mod rules;
mod schema;
mod stage;
mod store;
mod text;
mod tools;
mod traces;
mod vocabulary;
mod working_files;

pub use error::Error;
pub use memory::Memory;
pub use mind::{Analysis, Explanation, MemoryService, TurnContext};
pub use record::{Fact, MemoryEntry, Observation, ProposedTrait, RecordedDecision, SentReply};
pub use sayso_tools::recall::Row;
pub use store::{
    Cancel, FORMAT_VERSION, GraphFormat, Imported, QueryAnswer, ResultsFormat, SparqlQuery, Subject, Survey,
};
pub use working_files::WorkingFiles;

/// Adds this crate's stage, primitives and schemas.
pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    tools::register(assembly.part());
    assembly
        .stage::<stage::MemorySettings>()
        .schema::<rules::MemoryRules>("memory", "tools/rules/memory")
        .schema::<rules::Autonomy>("autonomy", "tools/rules/autonomy")
        .schema::<rules::Demo>("demo", "graph-schema/demo");
}
