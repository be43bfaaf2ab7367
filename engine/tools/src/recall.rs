//! What the agent needs from a memory, and what a memory needs from a model. A pipeline may have neither.

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;
use sayso_pipeline::Services;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// One answer of a traversal, by variable. Nodes and times are strings, and an unbound variable is left out.
pub type Row = Map<String, Value>;

/// Only [`Self::note`] returns at once; call the rest from a worker. A person is a name or `Name <address>`.
///
/// Actions need no noting: each outcome is observed, with its facts `person`, `topic`, `reply` and `workflow`.
pub trait Recall: Send + Sync {
    /// Runs `graph-schema/NAME.rq`. Each of `values` fills the query's `VALUES ?name { UNDEF }` with a string, number,
    /// boolean or `{ "iri": … }`, or with a list of them.
    fn traverse(&self, name: &str, values: &Row) -> Result<Vec<Row>>;

    /// Noting the same thing twice keeps one copy.
    fn note(&self, note: MemoryNote);

    /// The indices of `people`, whoever matters most first, and records that Decision. Equals keep their order, as
    /// does everyone when the store is out of reach.
    fn rank(&self, people: &[String]) -> Vec<usize>;

    /// The latest actions, newest first: `tool`, `outcome`, `at`, and where known `app`, `request`, `person` and `topic`.
    fn recent(&self, count: usize) -> Result<Vec<Row>>;

    /// Words a reply as the person would, and records that Decision. With nothing to go by, it is `words` as they are.
    fn draft(&self, to: &str, topic: &str, words: &str) -> Draft;
}

/// The run's memory. It is there from the time that the pipeline is compiled, so any stage's `build` may ask.
pub fn memory(services: &Services) -> Option<Arc<dyn Recall>> {
    services.get().ok()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum MemoryNote {
    Person {
        person: String,
    },
    /// Its text is never kept.
    Message {
        from: String,
        subject: String,
    },
    /// `when` is as the calendar shows it.
    CalendarEntry {
        title: String,
        when: String,
    },
    /// A later value replaces an earlier one.
    Preference {
        name: String,
        value: String,
    },
    /// A later note with the same `workflow` and `started` replaces an earlier one.
    WorkflowRun {
        workflow: String,
        started: Timestamp,
        outcome: String,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Draft {
    /// On one line, unless the person's own words were not.
    pub text: String,
    /// How many things in it the person did not say.
    pub guesses: usize,
    /// Sentences for the person: habits too unsure to act on, or a model's failure.
    pub remarks: Vec<String>,
    /// The Decision's node.
    pub decision: Option<String>,
}

/// A model that drafts replies and proposes traits. It has no tools.
pub trait Writer: Send + Sync {
    /// Blocks. Returns JSON of the shape `schema`, or the sentence that says what failed.
    fn write(&self, instructions: &str, material: &Value, schema: &Value) -> Result<Value, String>;
}

/// The configured model, if there is one.
pub fn writer(services: &Services) -> Option<Arc<dyn Writer>> {
    services.get().ok()
}
