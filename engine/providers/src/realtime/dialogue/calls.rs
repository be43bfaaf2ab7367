//! The model's function calls: held for the transcript, sent to the dispatcher, and answered once each.

use std::time::Duration;

use sayso_dialogue::toolbox::{FunctionCall, MaskedRequest, NextCall};
use sayso_language::mask::mask_json;
use sayso_tools::call::{CallId, Outcome, Status};
use serde_json::json;

use super::upload::UploadTranscript;
use super::{Dialogue, RealtimeEffect};
use crate::realtime::wire::{self, MessageRole};

/// A call that has gone to the dispatcher and has no outcome yet.
pub(super) struct Dispatched {
    id: CallId,
    words: MaskedRequest,
    /// The server's id for it, until it has had its one output or the connection has gone.
    pub unanswered_id: Option<String>,
}

impl Dialogue {
    pub(super) fn release_held_calls(&mut self) {
        let wait = Duration::from_millis(self.settings.transcript_wait_ms);
        let Some(exchange) = self.exchange.as_mut().filter(|exchange| !exchange.held.is_empty()) else {
            return;
        };
        let Some(upload) = &exchange.upload else {
            return std::mem::take(&mut exchange.held)
                .iter()
                .for_each(|call| self.dispatch(call));
        };
        let due = *exchange.transcript_due.get_or_insert(self.now + wait);
        if upload.transcript() != UploadTranscript::Pending || due <= self.now {
            let turn = exchange.turn();
            self.end_exchange();
            self.fail(turn, "no_transcript");
        }
    }

    fn dispatch(&mut self, function: &FunctionCall) {
        let Some(exchange) = &mut self.exchange else { return };
        let call = match exchange.next {
            NextCall::GoOn => self.toolbox.call(function, &exchange.words),
            NextCall::Recover | NextCall::Halt => Err(self.toolbox.not_run("after_failure")),
        };
        exchange.wants_response = true;
        match call {
            Err(report) => {
                exchange.next = exchange.next.after(Status::Refused);
                self.send(wire::function_output(&function.id, &report));
            }
            Ok(call) => {
                let (turn, words) = (exchange.turn(), exchange.words.clone());
                exchange.has_acted = true;
                self.dispatched.push(Dispatched {
                    id: call.id,
                    words,
                    unanswered_id: Some(function.id.clone()),
                });
                self.turns.sent(turn, call.id);
                self.orders.push(RealtimeEffect::Call(turn, call));
            }
        }
    }

    pub(super) fn awaits_outcomes(&self) -> bool {
        self.turns
            .awaits_outcomes(self.exchange.as_ref().map(|exchange| exchange.turn()))
    }

    /// The model learns only that the call waits. It is given no turn to speak, and what it is saying is cut.
    pub(super) fn gate_asks(&mut self) {
        self.mute_response();
        if let Some(id) = self.dispatched.first_mut().and_then(|call| call.unanswered_id.take()) {
            self.send(wire::function_output(&id, &self.toolbox.waiting()));
        }
    }

    pub fn outcome(&mut self, outcome: &Outcome) {
        self.turns.ended(outcome.call.id);
        let Some(index) = self.dispatched.iter().position(|call| call.id == outcome.call.id) else {
            return;
        };
        let Dispatched {
            words, unanswered_id, ..
        } = self.dispatched.remove(index);
        let (tool, report) = (&outcome.call.tool, self.toolbox.report(outcome, &words));
        self.send(match unanswered_id {
            Some(id) => wire::function_output(&id, &report),
            None => wire::message(
                MessageRole::System,
                &self.prompt("late_result", json!({ "tool": tool, "report": report })),
            ),
        });
        // What was read is left out: a new connection needs to know what was done, and can read again.
        let args = mask_json(&words.hide_in(&outcome.call.args.clone().into()));
        let record = self.prompt(
            "earlier_call",
            json!({ "tool": tool, "args": args.to_string(), "status": outcome.status }),
        );
        self.history.push(MessageRole::System, record);
        if let Some(ambiguity) = outcome.detail.ambiguity() {
            self.turns.await_answer(words.turn, Some(ambiguity.labels()), self.now);
        }
        let done = Some(outcome.text.clone()).filter(|text| outcome.status == Status::Done && !text.is_empty());
        match self.exchange.as_mut().filter(|exchange| exchange.turn() == words.turn) {
            Some(exchange) => (exchange.next, exchange.unreported) = (exchange.next.after(outcome.status), done),
            // The model has no turn in which to report it.
            None => self
                .orders
                .extend(done.map(|text| RealtimeEffect::Say(words.turn, text))),
        }
    }
}
