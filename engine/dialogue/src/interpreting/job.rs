//! One request while its calls are carried out, a call at a time.

use std::collections::VecDeque;
use std::sync::Arc;

use sayso_pipeline::Turn;
use sayso_pipeline::frames::Request;
use sayso_tools::call::{Call, CallId, Narration};
use sayso_tools::tool::Risk;

use super::hypothesis::{Continuation, Step};

pub struct RequestJob {
    pub turn: Turn,
    pub request: Arc<Request>,
    pub is_secret: bool,
    /// The first is the one that was sent, while `sent` is set.
    pub steps: VecDeque<Step>,
    pub rest: Option<Continuation>,
    pub sent: Option<CallId>,
}

impl RequestJob {
    pub fn next_call(&mut self) -> Option<Call> {
        let step = self.steps.front()?;
        // Only the last success is worth saying, but an answer is the whole point of its step.
        let is_spoken = (self.steps.len() == 1 && self.rest.is_none()) || step.tool.risk == Risk::Read;
        let narration = if is_spoken {
            Narration::Everything
        } else {
            Narration::OnlyFailures
        };
        let call = Call {
            narration,
            ..step.call()
        };
        self.sent = Some(call.id);
        Some(call)
    }
}
