//! Judges a line by every command in it. Only what a rule knows to be read-only is allowed; the strictest part decides.

mod arguments;
mod file;
mod judge;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use sayso_pipeline::Services;
use sayso_pipeline::data::{Library, Problems};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use file::CredentialPaths;
pub use file::PolicyFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// Runs unasked, in the sandbox.
    Allow,
    Confirm,
    Forbid,
}

impl fmt::Display for Decision {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The verdict on one part of a line.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PolicyFinding {
    pub decision: Decision,
    /// A rule's name, or `unlisted`, `unparsed`, `credentials`, `redirection`, `variable` or `length`.
    pub rule: String,
    /// What the rule says that it would do.
    pub would: Option<String>,
    /// The command, file or variable, as it was written.
    pub part: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub decision: Decision,
    /// The parts that have that decision, in order. Never empty.
    pub findings: Vec<PolicyFinding>,
    /// For a line that only deletes files, its operands as written. They hold no substitution.
    pub deletes: Vec<String>,
}

#[derive(Debug)]
pub struct Policy {
    pub(crate) file: PolicyFile,
    /// The files and folders that hold credentials, in full.
    pub(crate) hidden: Vec<PathBuf>,
}

impl Policy {
    pub const FILE: &str = "tools/shell-policy.yaml";
    /// The longest line, in bytes. A longer one could not be read out, so it is forbidden.
    pub const LINE_LIMIT: usize = 8192;

    /// The run's one policy, which also counts Sayso's own keys and records as credentials.
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        let session = &services.session;
        let records = [
            "audit.jsonl",
            "memory",
            "phones.json",
            "simulated-phone.json",
            "console-history.json",
            "damaged",
        ];
        let keys = [session.config_folder.join(".env"), ".env".into()];
        let own = records
            .map(|name| session.data_folder.join(name))
            .into_iter()
            .chain(keys);
        services.shared(|| Ok(Arc::new(Self::load(&services.library)?.hiding(own))))
    }

    pub fn load(library: &Library) -> Result<Self, Problems> {
        let root = library.yaml(Self::FILE)?;
        let file: PolicyFile = root.read()?;
        let paths: Vec<PathBuf> = file.credentials.paths.iter().map(|path| expand_home(path)).collect();
        let (policy, mut problems) = (
            Self {
                file,
                hidden: Vec::new(),
            }
            .hiding(paths),
            Problems::default(),
        );
        for (index, rule) in policy.file.rules.iter().enumerate() {
            for (key, lines) in [("examples", &rule.examples), ("counterexamples", &rule.counterexamples)] {
                for (at, line) in lines.iter().enumerate() {
                    let Ruling { decision, findings, .. } = policy.judge(line);
                    if (decision == rule.decision) != (key == "examples") {
                        let place = root.place_of(&["rules", &index.to_string(), key, &at.to_string()]);
                        let problem = format!("`{line}` comes out as {decision}, by the rule `{}`", findings[0].rule);
                        problems.push(place.problem(problem).help("change the rules, or this example"));
                    }
                }
            }
        }
        problems.or(policy)
    }

    pub fn hiding(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.hidden
            .extend(paths.into_iter().filter_map(|path| std::path::absolute(path).ok()));
        self
    }

    /// Reads no file and runs nothing.
    pub fn judge(&self, line: &str) -> Ruling {
        judge::line(self, line)
    }
}

fn expand_home(path: &str) -> PathBuf {
    path.strip_prefix("~/")
        .and_then(|rest| Some(std::env::home_dir()?.join(rest)))
        .unwrap_or_else(|| path.into())
}
