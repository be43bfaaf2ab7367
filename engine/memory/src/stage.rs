//! The `memory` stage: it watches outcomes, and leaves all work on the store to a thread of its own.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::thread::JoinHandle;

use anyhow::Result;
use jiff::Timestamp;
use sayso_pipeline::data::Problems;
use sayso_pipeline::{
    Blueprint, Context, Event, Expectation, Frame, Input, InputChoice, Mailbox, Port, Record, Services, Signal,
    SignalKind, Stage, Turn,
};
use sayso_tools::call::{Call, Outcome};
use sayso_tools::recall::{MemoryNote, Recall};
use sayso_tools::tool::{Catalog, ParameterKind};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::error::Error;
use crate::mind::{MemoryService, TurnContext};

const OUTCOME: Input<Outcome> = Input::new("outcome");
const TURNS_KEPT: usize = 64;

/// Remembers each action, approval and denial, and learns habits from them.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MemorySettings {
    /// After this many observations, the `writer` model is shown the latest and may propose traits. 0 for never.
    propose_every: u32,
}

impl Default for MemorySettings {
    fn default() -> Self {
        Self { propose_every: 50 }
    }
}

impl Blueprint for MemorySettings {
    const KIND: &'static str = "memory";
    type Stage = Remembering;

    fn ports(&self) -> Vec<Port> {
        vec![OUTCOME.port()]
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        MemoryService::shared(services).map(drop)
    }

    fn build(&self, services: &Arc<Services>) -> Result<Remembering> {
        let session = &services.session;
        Ok(Remembering {
            mind: MemoryService::shared(services)?,
            catalog: Catalog::shared(services)?,
            propose_every: self.propose_every,
            opens_at_once: !session.dry_run && matches!(session.input, InputChoice::Microphone | InputChoice::Phone),
            turns: VecDeque::new(),
            awaited: Vec::new(),
            writing: None,
            has_complained: false,
        })
    }
}

pub struct Remembering {
    mind: Arc<MemoryService>,
    catalog: Arc<Catalog>,
    propose_every: u32,
    /// So that a person who will be listening for hours hears of trouble at the start.
    opens_at_once: bool,
    turns: VecDeque<(Turn, TurnContext)>,
    /// While Sayso waits for one of these, what it hears is no request.
    awaited: Vec<Expectation>,
    writing: Option<JoinHandle<()>>,
    has_complained: bool,
}

fn write_when_rung(mind: &Arc<MemoryService>, bell: &Receiver<()>, propose_every: u32, trouble: &Mailbox<Error>) {
    let mut earlier = None;
    while bell.recv().is_ok() {
        let written = mind.scribe.write(&mind.memory).and_then(|last| {
            let earlier = earlier.replace(last).unwrap_or(last - 1);
            let has_passed = |every: u32| last.checked_div(every.into()) != earlier.checked_div(every.into());
            if has_passed(propose_every) {
                let mind = Arc::clone(mind);
                std::thread::spawn(move || mind.propose());
            }
            if has_passed(mind.rules().infer_every.get()) {
                mind.memory.digest()
            } else {
                Ok(())
            }
        });
        written.unwrap_or_else(|error| _ = trouble.try_send(error));
    }
}

impl Remembering {
    fn occasion(&mut self, turn: Turn) -> &mut TurnContext {
        let index = self
            .turns
            .iter()
            .position(|(known, _)| *known == turn)
            .unwrap_or_else(|| {
                self.turns.truncate(TURNS_KEPT - 1);
                self.turns.push_front((
                    turn,
                    TurnContext {
                        asked_at: Some(Timestamp::now()),
                        ..TurnContext::default()
                    },
                ));
                0
            });
        &mut self.turns[index].1
    }

    fn takes_free_text(&self, call: &Call) -> bool {
        let Some(tool) = self.catalog.get(&call.tool) else {
            return true;
        };
        let is_text = |name: &String| {
            tool.parameters
                .get(name)
                .is_none_or(|it| it.kind == ParameterKind::Text)
        };
        call.args.iter().any(|(name, value)| value.is_string() && is_text(name))
    }

    fn complain(&mut self, error: &Error, cx: &mut Context<Self>) {
        if !std::mem::replace(&mut self.has_complained, true) {
            cx.fail(
                Turn::default(),
                self.mind.say("unavailable", json!({ "cause": error.to_string() })),
            );
        }
    }
}

impl Stage for Remembering {
    type Message = Error;
    const HEARS: &[SignalKind] = &[SignalKind::Adjust, SignalKind::Expecting, SignalKind::Settled];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let (mind, bell, trouble) = (Arc::clone(&self.mind), self.mind.scribe.bell(), cx.mailbox());
        let (opens_at_once, propose_every) = (self.opens_at_once, self.propose_every);
        self.writing = Some(std::thread::Builder::new().name("memory".to_owned()).spawn(move || {
            if opens_at_once && let Err(error) = mind.memory.digest() {
                trouble.try_send(error);
            }
            write_when_rung(&mind, &bell, propose_every, &trouble);
        })?);
        Ok(())
    }

    fn frame(&mut self, frame: &Frame, _: &mut Context<Self>) -> Result<()> {
        if let Some(outcome) = OUTCOME.read(frame) {
            let takes_free_text = self.takes_free_text(&outcome.call);
            let occasion = self.occasion(frame.turn);
            // That text is in the request, which the later calls of the turn share.
            occasion.request.take_if(|_| takes_free_text);
            let occasion = TurnContext {
                is_declined: std::mem::take(&mut occasion.is_declined),
                ..occasion.clone()
            };
            self.mind.observe(outcome, &occasion);
        }
        Ok(())
    }

    fn observe(&mut self, record: &Record, _: &mut Context<Self>) -> Result<()> {
        match &record.event {
            Event::Heard { text } => self.occasion(record.turn).request = self.awaited.is_empty().then(|| text.clone()),
            Event::Proposed { .. } => _ = self.occasion(record.turn),
            Event::Denied { why, .. } => self.occasion(record.turn).is_declined = why == "declined",
            _ => {}
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, _: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::Expecting { what, .. } if *what != Expectation::Consent => self.awaited.push(*what),
            Signal::Settled { what, .. } => self.awaited.retain(|awaited| awaited != what),
            // Saved settings are replayed at every start, under no turn.
            Signal::Adjust { turn, name, value } if turn.number > 0 && self.mind.rules().preferences.contains(name) => {
                let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                self.mind.note(MemoryNote::Preference {
                    name: name.clone(),
                    value,
                });
            }
            _ => {}
        }
        Ok(())
    }

    fn message(&mut self, error: Error, cx: &mut Context<Self>) -> Result<()> {
        self.complain(&error, cx);
        Ok(())
    }

    fn stop(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.mind.scribe.silence();
        self.writing.take().map(JoinHandle::join);
        if let Err(error) = self.mind.scribe.write(&self.mind.memory) {
            self.complain(&error, cx);
        }
        self.mind.memory.close();
        Ok(())
    }
}
