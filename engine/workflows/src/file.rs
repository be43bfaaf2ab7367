//! A workflow as it is written.

use indexmap::IndexMap;
use sayso_pipeline::data::{Library, Template};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

pub const FOLDER: &str = "tools/workflows";

/// A routine. Its name is the file's.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkflowFile {
    /// What it does, for a model or a person choosing among workflows.
    #[serde(default)]
    pub description: String,
    /// Ways of asking for it, besides "do my NAME routine".
    #[serde(default)]
    pub phrases: Vec<String>,
    /// Variables that a tool's `start_workflow`, or the workflow that runs this one, must give.
    #[serde(default)]
    pub inputs: Vec<String>,
    /// Asking for it again starts it over, even if its last run was not finished.
    #[serde(default)]
    pub afresh: bool,
    pub steps: Vec<WorkflowStep>,
}

/// One of `call`, `say`, `ask`, `let`, `do`, `run`, `guard`, `rank`, `draft` and `note`, with the keys that go with it.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorkflowStep {
    /// The step is taken only if this `{{ expression }}` holds.
    #[serde(rename = "if")]
    pub condition: Option<Template>,
    /// A tool to use.
    pub call: Option<String>,
    /// The tool's arguments.
    #[serde(default)]
    pub with: Map<String, Value>,
    /// The variable that takes the result.
    #[serde(rename = "as")]
    pub result: Option<String>,
    /// The run goes on if the call fails or the person says no to it.
    #[serde(default)]
    pub optional: bool,
    /// The run goes on if the person says no to it.
    #[serde(default)]
    pub may_decline: bool,
    /// The call looks before it acts, so a resumed run may make it again.
    #[serde(default)]
    pub repeatable: bool,
    /// Something to say.
    pub say: Option<Template>,
    /// A question, whose answer goes to `as`.
    pub ask: Option<Template>,
    /// Variables to set.
    #[serde(rename = "let")]
    pub values: Option<Map<String, Value>>,
    /// Steps that belong together. "Skip" leaves them all.
    #[serde(rename = "do")]
    pub steps: Option<Vec<WorkflowStep>>,
    /// Steps to take in place of `do` when `if` does not hold.
    #[serde(rename = "else")]
    pub other_steps: Option<Vec<WorkflowStep>>,
    /// Takes `do` once for each item of a list, as in `{ person: "{{ people }}" }`.
    #[serde(rename = "for")]
    pub each: Option<IndexMap<String, Template>>,
    /// Another workflow, which shares this one's variables.
    pub run: Option<String>,
    /// Unless this `{{ expression }}` holds, `otherwise` is said and the rest of the file is left out.
    pub guard: Option<Template>,
    pub otherwise: Option<Template>,
    /// A list to put in order of who matters in memory.
    pub rank: Option<Template>,
    /// The key of each item that names its person.
    pub by: Option<String>,
    /// A query in `graph-schema/` whose `?person` column gives the order.
    pub query: Option<String>,
    /// Words a reply as the person would.
    pub draft: Option<Drafting>,
    /// Something for the memory: a `person`, `message`, `calendar_entry` or `preference`.
    pub note: Option<Map<String, Value>>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Drafting {
    pub to: Template,
    pub topic: Template,
    pub words: Template,
}

/// The path of each workflow, by name.
pub fn paths(library: &Library) -> IndexMap<String, String> {
    let named = |path: String| Some((path.rsplit_once('/')?.1.rsplit_once('.')?.0.to_owned(), path));
    library.list_yaml(FOLDER).into_iter().filter_map(named).collect()
}

/// A name as it is said.
pub fn spoken(name: &str) -> String {
    name.replace(['_', '-'], " ")
}
