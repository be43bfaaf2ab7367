//! "Save that as my standup routine": the latest actions, written out as a workflow.

use std::convert::Infallible;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use regex::Regex;
use sayso_desktop::InputGuard;
use sayso_language::mask::{MASK, secrets_in};
use sayso_pipeline::Verdict;
use sayso_pipeline::data::write_atomically;
use sayso_tools::action::{Action, Effect, FileChange, Finding, InputHandle, Planning, Primitive, Refusal};
use sayso_tools::call::CallId;
use sayso_tools::journal::{Journal, JournalEntry};
use sayso_tools::tool::ParameterKind;
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::file::{self, FOLDER};
use crate::state::WorkflowState;
use crate::tools::unreadable;

const USUAL_COUNT: usize = 10;
const LONGEST_NAME: usize = 64;
/// A control's id holds for one run of its app.
static CONTROL_ID: LazyLock<Regex> = LazyLock::new(|| Regex::new(r" #\d+$").expect("the pattern is valid"));

/// The newest action of the last routine that was saved. The next one starts after it.
#[derive(Clone, Default)]
struct LastSaved(Arc<Mutex<Option<CallId>>>);

pub struct Save;

#[derive(Deserialize, JsonSchema)]
pub struct SaveArgs {
    name: String,
    count: Option<usize>,
    #[serde(default)]
    replace: bool,
}

impl Primitive for Save {
    const NAME: &'static str = "save_workflow";
    type Args = SaveArgs;

    fn plan(&self, args: SaveArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (services, refuse) = (planning.services, |prompt, name: &str| {
            Refusal::new(prompt, json!({ "name": name }))
        });
        let mut words = WorkflowState::shared(services)
            .map_err(unreadable)?
            .wording
            .bare_name(&args.name);
        words.iter_mut().for_each(|word| word.retain(char::is_alphanumeric));
        words.retain(|word| !word.is_empty());
        let (name, spoken) = (words.join("_"), words.join(" "));
        if !(1..=LONGEST_NAME).contains(&name.len()) {
            return Err(Refusal::new("workflow.bad_name", json!({ "limit": LONGEST_NAME })));
        }
        // "Stand up" and "standup" are one name to the ear, and some disks ignore case.
        let squeezed = |name: &str| file::spoken(name).replace(' ', "").to_lowercase();
        let taken = file::paths(&services.library)
            .into_iter()
            .find(|(known, _)| squeezed(known) == squeezed(&name));
        if taken.is_some() && !args.replace {
            return Err(refuse("workflow.name_taken", &spoken));
        }

        let Ok(last_saved) = services.shared(|| Ok::<_, Infallible>(LastSaved::default()));
        let since = *last_saved.0.lock();
        let mut deeds = Journal::shared(services).latest(args.count.unwrap_or(USUAL_COUNT));
        let saved_before = deeds.iter().position(|deed| Some(deed.call.id) == since);
        deeds.truncate(
            saved_before
                .filter(|at| *at > 0 && args.count.is_none())
                .unwrap_or(deeds.len()),
        );
        deeds.retain(|deed| !deed.tool.internal);
        let steps: Vec<String> = deeds
            .iter()
            .rev()
            .filter(|deed| !holds_secret(deed))
            .map(|it| step(it))
            .collect();
        if steps.is_empty() {
            return Err(refuse("workflow.nothing_to_save", &spoken));
        }
        let description = services
            .prompts
            .render("workflow.saved_description", json!({ "name": spoken }));
        let change = if taken.is_some() {
            FileChange::Replace
        } else {
            FileChange::Create
        };
        let path = taken.map_or_else(|| format!("{FOLDER}/{name}.yaml"), |(_, path)| path);
        Ok(Box::new(Saving {
            path: services.session.config_folder.join(path),
            change,
            text: format!("description: {}\nsteps:\n{}", json!(description), steps.concat()),
            facts: json!({ "name": spoken, "steps": steps.len(), "secrets": deeds.len() - steps.len() }),
            newest: deeds[0].call.id,
            last_saved,
        }))
    }
}

fn holds_secret(deed: &JournalEntry) -> bool {
    let is_secret = |text: &str| text == MASK || !secrets_in(text).is_empty();
    deed.facts.get("secret") == Some(&Value::Bool(true))
        || deed.call.args.values().filter_map(Value::as_str).any(is_secret)
}

/// JSON is also YAML, and its quoting leaves nothing to interpret.
fn step(deed: &JournalEntry) -> String {
    let argument = |(name, value): (&String, &Value)| {
        let kind = deed.tool.parameters.get(name).map(|parameter| parameter.kind);
        let written = value.as_str().map(|text| {
            let names_control = matches!(kind, Some(ParameterKind::Control | ParameterKind::Field));
            let text = if names_control {
                CONTROL_ID.replace(text, "")
            } else {
                text.into()
            };
            json!(if text.contains('{') {
                format!("{{{{ {} }}}}", json!(text))
            } else {
                text.into_owned()
            })
        });
        format!("      {name}: {}\n", written.as_ref().unwrap_or(value))
    };
    let with: String = deed.call.args.iter().map(argument).collect();
    format!(
        "  - call: {}\n{}{with}",
        deed.call.tool,
        if with.is_empty() { "" } else { "    with:\n" }
    )
}

struct Saving {
    path: PathBuf,
    change: FileChange,
    text: String,
    facts: Value,
    newest: CallId,
    last_saved: LastSaved,
}

impl Action for Saving {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::File {
            path: self.path.clone(),
            change: self.change,
        }]
    }

    fn facts(&self) -> Value {
        self.facts.clone()
    }

    fn recheck(&self, _: &World) -> Result<(), Refusal> {
        let is_taken = self.change == FileChange::Create && self.path.exists();
        if is_taken {
            Err(Refusal::new("workflow.name_taken", self.facts.clone()))
        } else {
            Ok(())
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        hands.proceed()?;
        write_atomically(&self.path, &self.text).map_err(|error| {
            Refusal::new(
                "workflow.cannot_write",
                json!({ "cause": error.to_string(), "folder": self.path.parent() }),
            )
        })?;
        *self.last_saved.0.lock() = Some(self.newest);
        Ok(())
    }

    fn verify(&self, _: &World) -> Finding {
        let is_there = std::fs::read_to_string(&self.path).is_ok_and(|text| text == self.text);
        Finding::new(if is_there { Verdict::Done } else { Verdict::Failed }, json!({}))
    }
}
