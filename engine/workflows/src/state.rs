//! What the `workflows` stage shares: its claim on the person's next words, and the orders that tools leave for it.

use std::fmt;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use sayso_language::{CommandVerbs, PhraseSet, words};
use sayso_pipeline::data::Problems;
use sayso_pipeline::frames::Request;
use sayso_pipeline::{ContextGrammar, Services, Turn};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::program::Workflow;

const WORDING: &str = "tools/rules/steering.yaml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Steering {
    Pause,
    Resume,
    Skip,
    Cancel,
}

#[derive(Debug)]
pub enum WorkflowCommand {
    Start(Arc<Workflow>, Map<String, Value>),
    Steer(Steering),
}

/// What can be said to a workflow that is under way.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SteeringWords {
    pause: PhraseSet,
    resume: PhraseSet,
    skip: PhraseSet,
    cancel: PhraseSet,
    /// Words that may stand before or after any of those.
    padding: PhraseSet,
    /// Words around a workflow's name that are no part of it.
    around_names: PhraseSet,
    /// What starts with one of these is a request of its own, and no answer.
    asides: PhraseSet,
    /// So is what starts with the wake phrase and a tool's verb, or one of these.
    #[serde(default)]
    commands: PhraseSet,
    /// While a question is open, these put it again.
    again: PhraseSet,
    /// Left off the start of an answer.
    lead_ins: PhraseSet,
}

impl SteeringWords {
    pub fn steering(&self, text: &str) -> Option<Steering> {
        let said = words::plain(text);
        let core = trim(&said, &self.padding);
        let sets = [&self.pause, &self.resume, &self.skip, &self.cancel];
        let kinds = [Steering::Pause, Steering::Resume, Steering::Skip, Steering::Cancel];
        sets.into_iter()
            .zip(kinds)
            .find(|(set, _)| set.is(core) || set.is(&said))
            .map(|(_, kind)| kind)
    }

    pub fn answer<'a>(&self, text: &'a str) -> &'a str {
        let said = words::split(text);
        let first = self.lead_ins.at_start(&said).and_then(|length| said.get(length));
        text[first.map_or(0, |word| word.span.start)..].trim()
    }

    pub fn bare_name(&self, text: &str) -> Vec<String> {
        let said = words::plain(text);
        Some(trim(&said, &self.around_names))
            .filter(|core| !core.is_empty())
            .unwrap_or(&said)
            .to_vec()
    }

    pub fn asks_again(&self, text: &str) -> bool {
        self.again.is(self.padding.trim_start(&words::plain(text)))
    }

    fn is_aside(&self, text: &str, woke: bool, verbs: &CommandVerbs) -> bool {
        let said = words::plain(text);
        let core = self.padding.trim_start(&said);
        let has_verb = verbs.start(core) || self.commands.at_start(core).is_some();
        let is_command = woke
            && has_verb
            && self.lead_ins.at_start(&said).is_none()
            && !self.asks_again(text)
            && self.steering(text).is_none();
        is_command || self.asides.at_start(core).is_some()
    }
}

fn trim<'a>(said: &'a [String], padding: &PhraseSet) -> &'a [String] {
    let mut core = padding.trim_start(said);
    while let Some(length) = padding.at_end(core) {
        core = &core[..core.len() - length];
    }
    core
}

/// Which of the person's words are for the workflows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// The workflow that is under way.
    pub running: Option<String>,
    /// One is under way or was lately paused, so a bare "skip" or "continue" is about that.
    pub steerable: bool,
}

pub struct WorkflowState {
    pub wording: SteeringWords,
    claim: Mutex<Claim>,
    /// Each takes effect only once the gate has passed the call that planned it.
    planned: Mutex<Vec<(Turn, WorkflowCommand)>>,
}

impl WorkflowState {
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| {
            let wording = services.library.yaml(WORDING)?.read()?;
            Ok(Arc::new(Self {
                wording,
                claim: Mutex::default(),
                planned: Mutex::default(),
            }))
        })
    }

    pub(crate) fn claim(&self) -> MutexGuard<'_, Claim> {
        self.claim.lock()
    }

    pub(super) fn plan(&self, turn: Turn, order: WorkflowCommand) {
        self.planned.lock().push((turn, order));
    }

    pub(super) fn take_order(&self, turn: Turn) -> Option<WorkflowCommand> {
        let mut planned = self.planned.lock();
        planned
            .iter()
            .position(|(planned_in, _)| *planned_in == turn)
            .map(|index| planned.remove(index).1)
    }
}

/// The two contexts that a workflow opens.
pub enum WorkflowGrammar {
    Answer(Arc<WorkflowState>, CommandVerbs),
    Steering(Arc<WorkflowState>),
}

impl fmt::Debug for WorkflowGrammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a workflow's")
    }
}

impl ContextGrammar for WorkflowGrammar {
    fn accepts(
        &self,
        Request {
            text, is_final, woke, ..
        }: &Request,
    ) -> bool {
        match self {
            Self::Answer(board, verbs) => !(*is_final && board.wording.is_aside(text, *woke, verbs)),
            Self::Steering(board) => *is_final && board.wording.steering(text).is_some(),
        }
    }
}
