//! The shape of `tools/shell-policy.yaml`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Decision;
use crate::PathPattern;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PolicyFile {
    pub(crate) limits: RunLimits,
    pub(crate) credentials: CredentialPaths,
    /// Folders whose programs are what their names say.
    pub(super) program_folders: Names,
    /// Variables that a line may set without changing what its programs do.
    pub(super) harmless_variables: PathPattern,
    /// Where output may be sent without asking.
    pub(super) harmless_outputs: Names,
    /// Where output is never sent.
    pub(super) forbidden_outputs: PathPattern,
    /// How programs read their arguments.
    pub(super) grammars: Vec<ArgumentGrammar>,
    /// The strictest rule that fits a command decides. A command that none fits is asked about.
    pub(super) rules: Vec<PolicyRule>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct RunLimits {
    /// How long a command may run unasked.
    pub seconds: u32,
    /// How long one may run after a yes.
    pub approved_seconds: u32,
    /// How much output is kept.
    pub output_bytes: usize,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct CredentialPaths {
    /// Files and folders, where `~` is the home folder. Naming one asks, and the sandbox keeps them unreadable.
    pub paths: Vec<String>,
    /// Other arguments that ask.
    pub files: PathPattern,
    /// Full paths of files that the sandbox keeps unreadable wherever they are, in POSIX extended syntax. Naming one asks.
    #[serde(default)]
    pub unreadable: Vec<PathPattern>,
    /// Exceptions to `unreadable`.
    #[serde(default)]
    pub readable: Vec<PathPattern>,
    /// Using one of these asks, and a command that runs unasked does not get them.
    pub variables: PathPattern,
    /// No command gets these.
    pub withheld: PathPattern,
}

impl CredentialPaths {
    pub fn is_unreadable(&self, path: &str) -> bool {
        let fits = |pattern: &PathPattern| pattern.is_match(path);
        self.unreadable.iter().any(fits) && !self.readable.iter().any(fits)
    }
}

/// Names, separated by spaces.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(inline)]
pub(super) struct Names(pub Vec<String>);

impl From<String> for Names {
    fn from(names: String) -> Self {
        Self(names.split_whitespace().map(str::to_owned).collect())
    }
}

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|known| known == name)
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ArgumentGrammar {
    pub programs: Names,
    /// Options that take a value.
    pub valued: Names,
    /// Options that take none. Only these and `valued` may stand before a subcommand or a wrapped command.
    pub switches: Names,
    /// `-name` is one option, not four.
    pub whole_words: bool,
    /// The first argument is options even without a dash, as in `tar tf`.
    pub dashless: bool,
    /// It runs the command that its operands spell.
    pub wraps: Option<Wrapping>,
    /// Options that are followed by a command, up to `;` or `{} +`.
    pub runs_after: Names,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Wrapping {
    /// Operands of its own before the command.
    pub skip: usize,
    /// It takes `NAME=value` before the command.
    pub assignments: bool,
    /// It gives the command more arguments.
    pub feeds: bool,
    /// With this option the first operand is a bash line; without it, a file.
    pub line_after: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PolicyRule {
    pub name: String,
    pub decision: Decision,
    /// What the command would do, to follow "It would".
    pub would: Option<String>,
    pub programs: Names,
    /// The first operands are one of these. An empty one stands for no operands at all.
    #[serde(default)]
    pub subcommands: Vec<String>,
    /// Its first argument fits this.
    pub first: Option<PathPattern>,
    /// It has one of these options. To be allowed it must have it before its operands, after which some programs read none.
    #[serde(default)]
    pub with: Names,
    /// It has none of these options, nor an abbreviation of one.
    #[serde(default)]
    pub without: Names,
    /// It has no options but these and those of `with`.
    pub only: Option<Names>,
    /// The most operands after the subcommand.
    pub operands: Option<usize>,
    /// Each operand after the subcommand fits this.
    pub each_operand: Option<PathPattern>,
    /// Some operand fits this.
    pub some_operand: Option<PathPattern>,
    /// Its script fits this: the values of `script_options`, or else its first operand.
    pub script: Option<PathPattern>,
    #[serde(default)]
    pub script_options: Names,
    /// No argument fits this.
    pub never: Option<PathPattern>,
    /// Its operands are files that it deletes.
    #[serde(default)]
    pub deletes: bool,
    /// Lines that must get this rule's decision, checked when the file loads.
    #[serde(default)]
    pub examples: Vec<String>,
    /// Lines that must not.
    #[serde(default)]
    pub counterexamples: Vec<String>,
}
