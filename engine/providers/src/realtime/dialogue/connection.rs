//! Opening, renewing and losing the connection.

use std::time::Duration;

use sayso_pipeline::Event;
use serde_json::json;

use super::responding::Exchange;
use super::upload::ServerBuffer;
use super::{Dialogue, RealtimeEffect};
use crate::costs::Usage;
use crate::link::Fault;
use crate::realtime::wire::{self, ServerError};

/// A connection that lasted this long worked, so losing it starts the back-off afresh.
const PROVEN_AFTER: Duration = Duration::from_secs(60);
/// The share of a connection's stated life after which the next quiet moment is used to renew it.
const RENEW_AT_SHARE: f64 = 0.85;

pub(super) enum RealtimeLink {
    /// Given up, until the person asks for something.
    Down,
    Waiting {
        until: Duration,
    },
    Opening {
        renew_at: Duration,
    },
    Ready {
        since: Duration,
        renew_at: Duration,
    },
    /// The key was refused. It cannot change while Sayso runs, so it is not tried again.
    Barred(Fault),
}

impl Dialogue {
    pub(super) fn advance_link(&mut self) {
        match &self.link {
            RealtimeLink::Barred(fault) if self.exchange.is_some() => self.give_up(&fault.clone()),
            RealtimeLink::Down if self.exchange.as_ref().is_some_and(Exchange::is_unsent) => self.open(),
            RealtimeLink::Waiting { until } if *until <= self.now => self.open(),
            _ if self.awaits_server() && self.last_progress + self.settings.timeout() <= self.now => {
                self.lost(Fault::Silent);
            }
            _ => {}
        }
    }

    pub(super) fn link_deadline(&self) -> Option<Duration> {
        match self.link {
            RealtimeLink::Waiting { until } => Some(until),
            _ if self.awaits_server() => Some(self.last_progress + self.settings.timeout()),
            RealtimeLink::Ready { renew_at, .. } => Some(renew_at),
            _ => None,
        }
    }

    pub(super) fn awaits_server(&self) -> bool {
        matches!(self.link, RealtimeLink::Opening { .. })
            || self.response.is_some()
            || self.exchange.as_ref().is_some_and(Exchange::awaits_commit)
    }

    pub(super) fn renew_if_quiet(&mut self) {
        let is_quiet = self.utterance.is_none()
            && self.exchange.is_none()
            && self.response.is_none()
            && self.dispatched.is_empty()
            && self.replies.is_empty();
        if is_quiet && matches!(self.link, RealtimeLink::Ready { renew_at, .. } if renew_at <= self.now) {
            self.reconnect_at(self.now);
            self.open();
        }
    }

    fn open(&mut self) {
        let renew_at = self
            .now
            .saturating_add(Duration::from_secs(self.settings.renew_after_seconds.get()));
        (self.link, self.last_progress) = (RealtimeLink::Opening { renew_at }, self.now);
        self.orders.push(RealtimeEffect::Connect);
    }

    pub(super) fn configure(&mut self, seconds_to_live: Option<i64>) {
        let RealtimeLink::Opening { renew_at } = &mut self.link else {
            return;
        };
        // A time in the past says only that one of the two clocks is wrong.
        if let Some(seconds) = seconds_to_live
            .and_then(|it| u32::try_from(it).ok())
            .filter(|it| *it > 0)
        {
            *renew_at = (*renew_at).min(self.now + Duration::from_secs(seconds.into()).mul_f64(RENEW_AT_SHARE));
        }
        let rules = self
            .prompts
            .render("providers.rules", json!({ "system": std::env::consts::OS }));
        let instructions = self.prompt(
            "instructions",
            json!({ "rules": rules, "wake_phrase": self.wake_phrase }),
        );
        self.orders.push(RealtimeEffect::Send(wire::configure(
            &self.settings,
            &instructions,
            self.toolbox.functions(),
        )));
    }

    pub(super) fn resume_conversation(&mut self) {
        if let RealtimeLink::Opening { renew_at } = self.link {
            self.link = RealtimeLink::Ready {
                since: self.now,
                renew_at,
            };
            self.orders.extend(self.history.frames().map(RealtimeEffect::Send));
        }
    }

    pub(super) fn server_error(&mut self, error: &ServerError) {
        let fault = error.fault(&self.endpoint);
        match error.code.as_deref().unwrap_or_default() {
            "session_expired" => match self.link {
                RealtimeLink::Ready { since, .. } if since + PROVEN_AFTER <= self.now => self.reconnect_at(self.now),
                _ => self.lost(Fault::Dropped),
            },
            "conversation_already_has_active_response" => self.wait_for_other_response(),
            "input_audio_buffer_commit_empty" => self.nothing_to_commit(),
            "response_cancel_not_active" | "unsupported_content_type" => {}
            _ if error.event_id.as_deref() == Some(wire::TIDYING) => log::warn!("{fault:?}"),
            _ if matches!(fault, Fault::Rejected { .. }) && !self.awaits_server() => log::warn!("{fault:?}"),
            // The request for a response was turned away, and the connection is still good.
            _ if fault.is_passing() && self.response.take_if(|response| response.id.is_none()).is_some() => {
                self.respond_again_after(&fault);
            }
            _ => self.lost(fault),
        }
    }

    /// The connection is over, or of no more use.
    pub fn lost(&mut self, fault: Fault) {
        if matches!(self.link, RealtimeLink::Ready { since, .. } if since + PROVEN_AFTER <= self.now)
            && self.exchange.is_none()
        {
            self.backoff.reset();
        }
        let wait = self.wait_before_retry(&fault);
        if wait.is_none() {
            self.give_up(&fault);
        }
        self.reconnect_at(self.now + wait.unwrap_or_default());
        match fault {
            _ if wait.is_some() => {}
            Fault::BadKey { .. } => self.link = RealtimeLink::Barred(fault),
            _ => self.link = RealtimeLink::Down,
        }
    }

    /// `None` means give up. The person is told at the first retry.
    pub(super) fn wait_before_retry(&mut self, fault: &Fault) -> Option<Duration> {
        let wait = self.backoff.after(fault)?;
        if self.backoff.is_first_retry() {
            let turn = self.exchange.as_ref().map(Exchange::turn).unwrap_or_default();
            self.orders.push(RealtimeEffect::Say(
                turn,
                fault.sentence_before_retry(self.endpoint.name(), &self.prompts),
            ));
        }
        Some(wait)
    }

    pub(super) fn give_up(&mut self, fault: &Fault) {
        let turn = self.exchange.as_ref().map(Exchange::turn).unwrap_or_default();
        self.abandon_exchange();
        self.backoff.reset();
        self.orders.push(RealtimeEffect::Emit(
            turn,
            Event::Error {
                text: fault.sentence(self.endpoint.name(), &self.prompts),
            },
        ));
    }

    /// Lets go of the connection and of everything that only meant something on it.
    pub(super) fn reconnect_at(&mut self, until: Duration) {
        self.link = RealtimeLink::Waiting { until };
        self.orders.push(RealtimeEffect::Disconnect);
        self.buffer = ServerBuffer::default();
        self.end_replies();
        self.replies.iter_mut().for_each(|reply| reply.is_on_server = false);
        self.dispatched.iter_mut().for_each(|call| call.unanswered_id = None);
        self.utterance
            .iter_mut()
            .for_each(|utterance| _ = utterance.upload.rewind());
        if self.response.take().is_some_and(|response| response.id.is_some()) {
            self.orders.push(RealtimeEffect::Bill(Usage::missing()));
        }
        match &mut self.exchange {
            // Asked again, the model might do again what it has done. So the request ends here.
            Some(exchange) if exchange.has_acted => {
                let turn = exchange.turn();
                self.abandon_exchange();
                self.fail(turn, "cut_short");
            }
            Some(exchange) => exchange.start_over(),
            None => {}
        }
    }
}
