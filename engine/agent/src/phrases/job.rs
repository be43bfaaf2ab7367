//! One request while its calls are carried out, a call at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use sayso_pipeline::Turn;
use sayso_pipeline::frames::Request;

use super::meaning::Rest;
use super::reading::Step;
use crate::action::Choice;
use crate::call::{Call, CallId, Narration, Outcome};
use crate::tool::Risk;

pub struct Job {
    pub turn: Turn,
    pub request: Arc<Request>,
    pub is_secret: bool,
    /// The first is the one that was sent, while `sent` is set.
    pub steps: VecDeque<Step>,
    pub rest: Option<Rest>,
    pub sent: Option<CallId>,
}

impl Job {
    pub fn next_call(&mut self) -> Option<Call> {
        let step = self.steps.front()?;
        // Only the last success is worth saying, but an answer is the whole point of its step.
        let is_spoken = (self.steps.len() == 1 && self.rest.is_none()) || step.tool.risk == Risk::Read;
        let narration = if is_spoken { Narration::Everything } else { Narration::OnlyFailures };
        let call = Call { narration, ..step.call() };
        self.sent = Some(call.id);
        Some(call)
    }
}

/// A job that waits to hear which of several things was meant.
pub struct Question {
    pub job: Job,
    pub choices: Arc<[Choice]>,
    /// The argument that fitted them all.
    given: String,
}

impl Question {
    pub fn new(job: Job, tie: &Outcome) -> Option<Self> {
        let choices: Vec<Choice> = serde_json::from_value(tie.facts.get("choices")?.clone()).ok()?;
        Some(Self { job, choices: choices.into(), given: tie.facts.get("given")?.as_str()?.to_owned() })
    }

    /// The job, with the choice in the place of the words that fitted several.
    pub fn answered(mut self, choice: usize, turn: Turn) -> Job {
        for step in &mut self.job.steps {
            let mut fitting: Vec<_> = step.args.iter_mut().filter(|(_, value)| **value == self.given).collect();
            // "Type name into name" holds the words twice, and only the name is to be replaced.
            fitting.sort_by_key(|(name, _)| {
                step.tool.parameters.get(*name).is_none_or(|it| super::grammar::is_free(it.kind))
            });
            if let Some((_, value)) = fitting.into_iter().next() {
                *value = self.choices[choice].value.clone().into();
            }
        }
        Job { turn, sent: None, ..self.job }
    }
}
