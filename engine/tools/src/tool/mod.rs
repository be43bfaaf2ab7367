//! Tools as data. One definition serves the phrase templates, a model's functions and a chooser's options.

mod arguments;
mod catalog;

use indexmap::IndexMap;
use sayso_pipeline::data::{Place, Template};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::action::PrimitiveKind;

pub use arguments::{fill, for_platform};
pub use catalog::Catalog;

/// A file of tools.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ToolFile {
    /// Tools by name.
    #[serde(default)]
    pub tools: IndexMap<String, Tool>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub place: Place,
    #[serde(skip)]
    pub kind: PrimitiveKind,
    /// What it does, for a model or a person choosing among tools.
    pub description: String,
    #[serde(default)]
    pub parameters: IndexMap<String, Parameter>,
    /// Ways of asking for it.
    #[serde(default)]
    pub phrases: Vec<Phrase>,
    /// Its phrases count only while this holds, and then come before the names of controls.
    #[serde(rename = "while")]
    pub only_while: Option<crate::conditions::Condition>,
    /// One primitive and its arguments, which may hold `{{ parameter }}` and `{ macos: A, linux: B }`.
    pub does: IndexMap<String, Value>,
    /// The least that the gate takes it for. What the action would really do can raise this, and nothing lowers it.
    #[serde(default)]
    pub risk: Risk,
    /// What must show afterwards, in place of the primitive's own reading back.
    pub verify: Option<ExpectedReading>,
    /// The primitive and arguments that take it back, in place of the primitive's own undo.
    pub undo: Option<IndexMap<String, Value>>,
    #[serde(default)]
    pub say: Sentences,
    /// It does no harm too soon, so a phrase that ends in a parameter is carried out with no wait for a longer one.
    #[serde(default)]
    pub eager: bool,
    /// A step for workflows. It is not offered to the stage that decides.
    #[serde(default)]
    pub internal: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Risk {
    /// Changes nothing.
    Read,
    #[default]
    Reversible,
    /// Always waits for the person's yes.
    Irreversible,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    #[serde(rename = "type", default)]
    pub kind: ParameterKind,
    #[serde(default)]
    pub description: String,
    /// Makes it optional.
    pub default: Option<Value>,
    /// It may be left out even though it has no default.
    #[serde(default)]
    pub optional: bool,
    /// For the type `choice`: each value, with any other ways of saying it.
    #[serde(default)]
    pub choices: IndexMap<String, Vec<String>>,
    /// For the type `text`: a phrase fits only if the words are so.
    pub must_be: Option<Requirement>,
    /// For the type `text`: spoken marks such as "comma" are written as in dictation.
    #[serde(default)]
    pub marks: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Requirement {
    /// They are in the focused field's text, by spelling or sound.
    InText,
    /// They spell something.
    Letters,
}

/// What a parameter holds, which decides how spoken words fill it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParameterKind {
    /// Any words, as they were said.
    #[default]
    Text,
    /// An installed app, by its name or generic name.
    App,
    /// Something on the screen that can be pressed, by its name, or by its id as in `Save #12`.
    Control,
    /// Something on the screen that holds a value, named like a control.
    Field,
    /// A web address.
    Url,
    /// A key with its modifiers, such as `control+s`.
    Keys,
    /// A shell command line.
    Command,
    Number,
    Boolean,
    /// One of `choices`.
    Choice,
}

impl ParameterKind {
    /// Whether it takes any words at all.
    pub fn is_free(self) -> bool {
        matches!(self, Self::Text | Self::Command)
    }
}

/// A template, alone or with arguments that it implies.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
pub enum Phrase {
    Plain(String),
    Preset { say: String, with: Map<String, Value> },
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum ExpectedReading {
    /// The front window's title holds this.
    TitleHas(Template),
    /// Some control in the front window is named or shows this.
    ScreenHas(Template),
}

/// What Sayso says about the tool. Each may mention its parameters and its primitive's facts.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sentences {
    pub done: Option<Template>,
    pub failed: Option<Template>,
    /// When input was sent and its effect cannot be told.
    pub unknown: Option<Template>,
    /// The gate's question, for a tool whose own `risk` is irreversible.
    pub ask: Option<Template>,
}
