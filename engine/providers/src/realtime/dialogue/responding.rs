//! One request from the moment it is final, and the model's responses to it, of which only one may run at a time.

use std::collections::HashSet;
use std::time::Duration;

use sayso_dialogue::toolbox::{FunctionCall, MaskedRequest, NextCall};
use sayso_pipeline::{Event, Turn};
use serde_json::json;

use super::connection::RealtimeLink;
use super::upload::{AudioUpload, UploadTranscript};
use super::{Dialogue, RealtimeEffect};
use crate::link::Fault;
use crate::realtime::wire::{self, ConversationItem, MessageRole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ResponsePhase {
    Unsent,
    /// The audio is sent, and the server is to find its end.
    Detecting {
        until: Duration,
    },
    /// The server has been told that the turn is over.
    Committing,
    Answering,
}

pub(super) struct Exchange {
    pub words: MaskedRequest,
    /// The turn's audio, until its transcript is known. No call runs while this is set.
    pub upload: Option<AudioUpload>,
    pub phase: ResponsePhase,
    pub is_announced: bool,
    pub wants_response: bool,
    pub next: NextCall,
    /// Calls that wait for the transcript.
    pub held: Vec<FunctionCall>,
    /// A call has gone to the dispatcher.
    pub has_acted: bool,
    /// The last thing done, until the model has spoken after it.
    pub unreported: Option<String>,
    pub has_spoken: bool,
    pub transcript_due: Option<Duration>,
    retry_at: Option<Duration>,
    /// One call shows up in several events.
    seen_calls: HashSet<String>,
    responses: u64,
}

impl Exchange {
    pub fn new(words: MaskedRequest, upload: Option<AudioUpload>, is_announced: bool) -> Self {
        Self {
            words,
            upload,
            phase: ResponsePhase::Unsent,
            is_announced,
            wants_response: true,
            next: NextCall::GoOn,
            held: Vec::new(),
            has_acted: false,
            unreported: None,
            has_spoken: false,
            transcript_due: None,
            retry_at: None,
            seen_calls: HashSet::new(),
            responses: 0,
        }
    }

    pub fn turn(&self) -> Turn {
        self.words.turn
    }

    pub fn is_unsent(&self) -> bool {
        self.phase == ResponsePhase::Unsent
    }

    pub fn awaits_commit(&self) -> bool {
        self.phase == ResponsePhase::Committing
    }

    /// For a new connection. Words that were sent or transcribed reach it with the history; audio is sent again.
    pub fn start_over(&mut self) {
        let mut upload = self.upload.take();
        upload.iter_mut().for_each(|upload| _ = upload.rewind());
        let phase = if upload.is_some() {
            ResponsePhase::Unsent
        } else {
            self.phase
        };
        *self = Self {
            phase,
            ..Self::new(self.words.clone(), upload, self.is_announced)
        };
    }
}

pub(super) struct OpenResponse {
    /// `None` until the server has started it.
    pub id: Option<String>,
    pub turn: Turn,
    pub is_cancelled: bool,
    /// Its further speech is not played.
    pub is_muted: bool,
    /// It is one that Sayso never saw start, so any `response.done` ends it.
    is_foreign: bool,
}

impl OpenResponse {
    fn new(id: Option<String>, turn: Turn) -> Self {
        Self {
            id,
            turn,
            is_cancelled: false,
            is_muted: false,
            is_foreign: false,
        }
    }
}

impl Dialogue {
    pub(super) fn advance_exchange(&mut self) {
        if !matches!(self.link, RealtimeLink::Ready { .. }) {
            return;
        }
        self.hand_over();
        self.accept_transcript();
        self.release_held_calls();
        let awaits_outcomes = self.awaits_outcomes();
        let Some(exchange) = self
            .exchange
            .as_mut()
            .filter(|exchange| exchange.phase == ResponsePhase::Answering)
        else {
            return;
        };
        exchange.retry_at.take_if(|at| *at <= self.now);
        if self.response.is_some() || awaits_outcomes || !exchange.held.is_empty() || exchange.retry_at.is_some() {
            return;
        }
        let turn = exchange.turn();
        if !exchange.wants_response || exchange.next == NextCall::Halt {
            self.conclude();
        } else if exchange.responses >= self.settings.max_steps.get() {
            self.abandon_exchange();
            self.fail(turn, "too_many_steps");
        } else if self.pause.is_none() {
            (exchange.wants_response, exchange.next) = (false, NextCall::GoOn);
            exchange.responses += 1;
            self.response = Some(OpenResponse::new(None, turn));
            self.ask(wire::respond());
        }
    }

    pub(super) fn exchange_deadline(&self) -> Option<Duration> {
        let exchange = self.exchange.as_ref()?;
        let detecting = if let ResponsePhase::Detecting { until } = exchange.phase {
            Some(until)
        } else {
            None
        };
        let transcript = exchange.transcript_due.filter(|_| exchange.upload.is_some());
        [detecting, transcript, exchange.retry_at]
            .into_iter()
            .flatten()
            .filter(|at| *at > self.now)
            .min()
    }

    /// The model has no more to say. Whatever it did, the person hears something.
    fn conclude(&mut self) {
        let wait = Duration::from_millis(self.settings.transcript_wait_ms);
        let Some(exchange) = &mut self.exchange else { return };
        let is_pending = exchange
            .upload
            .as_ref()
            .is_some_and(|upload| upload.transcript() == UploadTranscript::Pending);
        if is_pending && *exchange.transcript_due.get_or_insert(self.now + wait) > self.now {
            return;
        }
        let (turn, did_nothing) = (exchange.turn(), !exchange.has_spoken && !exchange.has_acted);
        self.abandon_exchange();
        if did_nothing {
            self.orders.push(RealtimeEffect::Emit(
                turn,
                Event::Unclear {
                    why: "the model gave no answer".to_owned(),
                },
            ));
            self.orders.push(RealtimeEffect::Say(
                turn,
                self.prompts.render("providers.no_answer", json!({})),
            ));
        }
    }

    /// Ends the exchange, and says what was done in it if the model has not.
    pub(super) fn abandon_exchange(&mut self) {
        if let Some(exchange) = &mut self.exchange {
            let turn = exchange.turn();
            self.orders
                .extend(exchange.unreported.take().map(|text| RealtimeEffect::Say(turn, text)));
        }
        self.end_exchange();
    }

    pub(super) fn end_exchange(&mut self) {
        self.cancel_response();
        self.announce();
        let Some(exchange) = self.exchange.take() else { return };
        let not_run = self.toolbox.not_run("dropped_call");
        exchange
            .held
            .iter()
            .for_each(|call| self.send(wire::function_output(&call.id, &not_run)));
        match exchange.upload {
            Some(_) if exchange.phase == ResponsePhase::Answering => {
                self.history.push(MessageRole::User, exchange.words.text)
            }
            Some(mut upload) => self.take_back(&mut upload),
            None => {}
        }
    }

    /// Whether there was one to cancel.
    pub(super) fn cancel_response(&mut self) -> bool {
        let Some(response) = self.response.as_mut().filter(|response| !response.is_cancelled) else {
            return false;
        };
        response.is_cancelled = true;
        // A cancel does nothing before the response has started, so in that case it is sent then.
        if let Some(id) = response.id.clone() {
            self.send(wire::cancel(&id));
        }
        self.mute_response();
        true
    }

    pub(super) fn response_started(&mut self, id: String) {
        match (&mut self.response, &mut self.exchange) {
            (Some(response), _) if response.id.is_none() => {
                response.id = Some(id.clone());
                if response.is_cancelled {
                    self.send(wire::cancel(&id));
                }
            }
            // Some servers answer a committed turn unasked.
            (None, Some(exchange))
                if exchange.responses == 0 && exchange.upload.as_ref().is_some_and(AudioUpload::has_items) =>
            {
                (exchange.phase, exchange.wants_response, exchange.responses) = (ResponsePhase::Answering, false, 1);
                self.response = Some(OpenResponse::new(Some(id), exchange.turn()));
            }
            (None, _) => {
                self.response = Some(OpenResponse::new(Some(id), Turn::default()));
                self.cancel_response();
            }
            (Some(_), _) => self.send(wire::cancel(&id)),
        }
    }

    /// The server is busy with a response that Sayso does not know of, so ours is asked for again after it.
    pub(super) fn wait_for_other_response(&mut self) {
        if let Some(response) = self.response.as_mut().filter(|response| response.id.is_none()) {
            (response.is_foreign, response.is_cancelled, response.is_muted) = (true, true, true);
            self.exchange
                .iter_mut()
                .for_each(|exchange| exchange.wants_response = true);
        }
    }

    pub(super) fn current_response(&self, id: &str) -> Option<&OpenResponse> {
        self.response
            .as_ref()
            .filter(|response| response.id.as_deref() == Some(id))
    }

    pub(super) fn item_done(&mut self, response: &str, item: &ConversationItem) {
        let Some(is_cancelled) = self.current_response(response).map(|response| response.is_cancelled) else {
            return;
        };
        if item.kind != "function_call" {
            return self.finish_reply(&item.id, item.words());
        }
        // The arguments of a call that was cut short may parse, and still be half of what was meant.
        if item.status != "completed" {
            return;
        }
        let call = FunctionCall {
            id: item.call_id.clone(),
            name: item.name.clone(),
            arguments: item.arguments.clone(),
        };
        match &mut self.exchange {
            Some(exchange) if !is_cancelled => {
                if exchange.seen_calls.insert(call.id.clone()) {
                    exchange.held.push(call);
                }
            }
            _ => self.send(wire::function_output(&call.id, &self.toolbox.not_run("dropped_call"))),
        }
    }

    pub(super) fn response_done(&mut self, done: wire::Response) {
        self.orders
            .push(RealtimeEffect::Bill(wire::response_usage(&done.usage, &self.settings)));
        if self
            .current_response(&done.id)
            .is_some_and(|response| !response.is_cancelled)
        {
            let calls = done.output.iter().filter(|item| item.kind == "function_call");
            calls.for_each(|item| self.item_done(&done.id, item));
        }
        let is_it = |response: &mut OpenResponse| response.is_foreign || response.id.as_ref() == Some(&done.id);
        let Some(response) = self.response.take_if(is_it) else {
            return;
        };
        self.end_replies();
        let details = done.status_details.unwrap_or_default();
        match done.status.as_str() {
            _ if response.is_cancelled => {}
            "failed" => match details.error.unwrap_or_default().fault(&self.endpoint) {
                fault @ Fault::BadKey { .. } => self.lost(fault),
                fault => self.respond_again_after(&fault),
            },
            "incomplete" => {
                log::warn!("the model's answer was cut off: {}", details.reason.unwrap_or_default());
                self.abandon_exchange();
                self.fail(response.turn, "cut_off");
            }
            _ => self.backoff.reset(),
        }
    }

    /// The same conversation goes on, with the results of earlier calls in it.
    pub(super) fn respond_again_after(&mut self, fault: &Fault) {
        match (self.wait_before_retry(fault), &mut self.exchange) {
            (Some(wait), Some(exchange)) => {
                (exchange.wants_response, exchange.retry_at) = (true, Some(self.now + wait))
            }
            (Some(_), None) => {}
            (None, _) => self.give_up(fault),
        }
    }
}
