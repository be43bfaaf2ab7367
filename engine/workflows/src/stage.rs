//! The `workflows` stage: carries out what the machine decides.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use jiff::Zoned;
use regex::{NoExpand, Regex};
use sayso_language::CommandVerbs;
use sayso_pipeline::data::{Node, Problems};
use sayso_pipeline::frames::{ReplyId, Request, Say};
use sayso_pipeline::{
    Blueprint, Context, Event, Frame, Input, InputChoice, Output, Port, Record, Services, Signal, SignalKind, Stage,
    Turn,
};
use sayso_tools::action::add_facts;
use sayso_tools::call::{Call, Outcome, Status, VoidTurns};
use sayso_tools::recall::{self, Recall};
use sayso_tools::tool::{Catalog, Risk};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::checkpoints::Checkpoints;
use crate::machine::{KEPT_FOR, WorkflowEffect, WorkflowMachine};
use crate::program::Workflow;
use crate::run::{Progress, Run};
use crate::state::{Steering, WorkflowCommand, WorkflowGrammar, WorkflowState};
use crate::{file, tools};

const CLAIMED: Input<Request> = Input::new("claimed");
const OUTCOME: Input<Outcome> = Input::new("outcome");
const CALL: Output<Call> = Output::new("call");
const SAY: Output<Say> = Output::new("say");

/// Runs the routines in `tools/workflows/`, one step at a time.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WorkflowsSettings {
    /// Seconds for which a question can be answered. The run is then paused.
    #[schemars(range(min = 1, max = 3600))]
    answer_within: u32,
}

impl Default for WorkflowsSettings {
    fn default() -> Self {
        Self { answer_within: 30 }
    }
}

impl Blueprint for WorkflowsSettings {
    const KIND: &'static str = "workflows";
    type Stage = Workflows;

    fn ports(&self) -> Vec<Port> {
        vec![
            CLAIMED.port(),
            OUTCOME.port(),
            CALL.port().must_be_read(),
            SAY.port().must_be_read(),
        ]
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let (catalog, library, mut problems) = (Catalog::shared(services)?, &services.library, Problems::default());
        problems.keep(WorkflowState::shared(services));
        for (name, path) in file::paths(library) {
            problems.keep(Workflow::load(&name, library, &catalog));
            for phrase in library
                .yaml(&path)
                .iter()
                .filter_map(|root| root.get("phrases"))
                .flat_map(Node::items)
            {
                if let Some((message, help)) = phrase.as_str().and_then(tools::phrase_fault) {
                    problems.push(phrase.place.problem(message).help(help));
                }
            }
        }
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Workflows> {
        let (session, catalog) = (&services.session, Catalog::shared(services)?);
        let checkpoints = (!session.dry_run).then(|| Checkpoints::at(&session.data_folder));
        let mut unfinished = Vec::new();
        for (progress, age) in checkpoints.iter().flat_map(|it| it.load(services)) {
            match Workflow::load(&progress.workflow, &services.library, &catalog) {
                Ok(program) if program.fingerprint == progress.fingerprint && age < KEPT_FOR => {
                    unfinished.push((
                        Run {
                            program: Arc::new(program),
                            progress,
                        },
                        age,
                    ));
                }
                _ => checkpoints.iter().for_each(|it| it.remove(&progress.workflow)),
            }
        }
        let wake_words: Vec<_> = session.wake_phrase.split_whitespace().map(regex::escape).collect();
        Ok(Workflows {
            machine: WorkflowMachine::new(Duration::from_secs(self.answer_within.into()), session.dry_run),
            board: WorkflowState::shared(services)?,
            verbs: services.offered()?,
            memory: recall::memory(services),
            wake_phrase: Regex::new(&format!(r"(?i)\b{}\b", wake_words.join(r"\W*")))?,
            services: Arc::clone(services),
            catalog,
            checkpoints,
            saved: unfinished
                .iter()
                .map(|(run, _)| run.progress.workflow.clone())
                .collect(),
            unfinished,
            speaking: None,
            heard_cancel: None,
            void: VoidTurns::default(),
        })
    }
}

pub struct Workflows {
    machine: WorkflowMachine,
    board: Arc<WorkflowState>,
    verbs: CommandVerbs,
    catalog: Arc<Catalog>,
    services: Arc<Services>,
    memory: Option<Arc<dyn Recall>>,
    /// `None` in a dry run.
    checkpoints: Option<Checkpoints>,
    /// The workflows whose run was last saved without a fault.
    saved: HashSet<String>,
    unfinished: Vec<(Run, Duration)>,
    wake_phrase: Regex,
    speaking: Option<ReplyId>,
    /// `wake` takes "cancel" for "stop", which would only pause.
    heard_cancel: Option<Turn>,
    void: VoidTurns,
}

impl Workflows {
    fn obey(&mut self, turn: Turn, order: Option<WorkflowCommand>, cx: &mut Context<Self>) {
        self.drop_forgotten();
        self.machine.obey(turn, order, &Zoned::now(), cx.now());
    }

    /// Forgetting, from any process, removes a run's file. The run must not come back from here.
    fn drop_forgotten(&mut self) {
        let is_gone = |name: &str| self.saved.contains(name) && self.checkpoints.iter().any(|it| !it.has(name));
        self.machine.drop_paused(is_gone);
    }

    fn hear(&mut self, turn: Turn, request: &Request, cx: &mut Context<Self>) {
        if !request.is_final {
            return self.machine.prolong(cx.now());
        }
        cx.emit(
            turn,
            Event::Heard {
                text: request.text.clone(),
            },
        );
        let again = self.board.wording.asks_again(&request.text).then_some(Steering::Resume);
        match again.or(self.board.wording.steering(&request.text)) {
            Some(how) => self.obey(turn, Some(WorkflowCommand::Steer(how)), cx),
            None => self
                .machine
                .answer(turn, self.board.wording.answer(&request.text), cx.now()),
        }
        // After any withdrawal, so that suspended input does not go on in between.
        self.machine.effects.push(WorkflowEffect::Signal(Signal::Resume(turn)));
    }

    fn sentence(&self, prompt: &str, mut values: Value) -> String {
        if let Value::Object(values) = &mut values {
            add_facts(values, json!({ "wake": self.services.session.wake_phrase }));
        }
        self.services.prompts.render(&format!("workflow.{prompt}"), values)
    }

    /// On the scheduler's own thread: the mark that a call was sent must be on disk before its permit is delivered.
    fn save(&mut self, progress: &Progress) -> Result<(), Value> {
        let Some(checkpoints) = &self.checkpoints else {
            return Ok(());
        };
        self.saved.insert(progress.workflow.clone());
        checkpoints.save(progress).map_err(|error| {
            self.saved.remove(&progress.workflow);
            // An older position could lead to a step being taken twice.
            checkpoints.remove(&progress.workflow);
            json!({ "cause": error.to_string(), "folder": checkpoints.folder })
        })
    }

    fn carry_out(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let (mut effects, mut saved) = (VecDeque::from(std::mem::take(&mut self.machine.effects)), Ok(()));
        while let Some(effect) = effects.pop_front() {
            match effect {
                WorkflowEffect::Save(progress) => saved = self.save(&progress),
                WorkflowEffect::Forget(workflow) => self.checkpoints.iter().for_each(|it| it.remove(&workflow)),
                WorkflowEffect::Call(turn, call) => match saved.clone() {
                    Ok(()) => cx.send(&CALL, turn, call),
                    Err(values) => self.machine.cannot_save(values, cx.now()),
                },
                WorkflowEffect::Speak(turn, text) => {
                    // Anyone can write the wake phrase in a message, and the microphone would hear it.
                    let stand_in = self.sentence("wake_phrase", json!({}));
                    self.speaking = Some(cx.say(&SAY, turn, self.wake_phrase.replace_all(&text, NoExpand(&stand_in))));
                }
                WorkflowEffect::Tell(turn, prompt, values, true) => cx.fail(turn, self.sentence(prompt, values)),
                WorkflowEffect::Tell(turn, prompt, values, false) => {
                    _ = cx.say(&SAY, turn, self.sentence(prompt, values))
                }
                WorkflowEffect::Emit(turn, event) => cx.emit(turn, event),
                WorkflowEffect::Signal(Signal::Expecting { turn, what, .. }) => {
                    let grammar = WorkflowGrammar::Answer(Arc::clone(&self.board), self.verbs.clone());
                    cx.signal(Signal::Expecting {
                        turn,
                        what,
                        grammar: Some(Arc::new(grammar)),
                    });
                }
                WorkflowEffect::Signal(signal) => cx.signal(signal),
                WorkflowEffect::Consult(number, errand) => {
                    let memory = self.memory.clone();
                    cx.spawn_blocking(move || (number, errand.run(memory.as_deref()).map_err(|it| it.to_string())));
                }
                WorkflowEffect::Note(_) if self.services.session.dry_run => {}
                WorkflowEffect::Note(note) => self.memory.iter().for_each(|memory| memory.note(note.clone())),
            }
            effects.extend(self.machine.effects.drain(..));
        }
        self.drop_forgotten();
        let claim = self.machine.claim();
        if std::mem::replace(&mut *self.board.claim(), claim.clone()).steerable != claim.steerable {
            self.announce_steering(cx);
        }
        cx.wake_at(self.machine.deadline());
        Ok(())
    }

    fn announce_steering(&self, cx: &mut Context<Self>) {
        let grammar = Arc::new(WorkflowGrammar::Steering(Arc::clone(&self.board)));
        cx.signal(Signal::Steerable(self.machine.claim().steerable.then_some(grammar)));
    }
}

impl Stage for Workflows {
    type Message = (u64, Result<Value, String>);
    const SENDS: &[SignalKind] = &[
        SignalKind::Expecting,
        SignalKind::Resume,
        SignalKind::Settled,
        SignalKind::Steerable,
        SignalKind::Withdraw,
    ];
    const HEARS: &[SignalKind] = &[
        SignalKind::Delivered,
        SignalKind::Flowing,
        SignalKind::SpeechStarted,
        SignalKind::Withdraw,
    ];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.unfinished
            .drain(..)
            .for_each(|(run, age)| self.machine.keep(run, age, cx.now()));
        self.carry_out(cx)
    }

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let (turn, is_void) = (frame.turn, self.void.contains(frame.turn));
        if let Some(request) = CLAIMED.read(frame).filter(|_| !is_void) {
            self.hear(turn, request, cx);
        } else if let Some(outcome) = OUTCOME.read(frame) {
            self.machine.outcome(outcome, &Zoned::now(), cx.now());
            if self
                .catalog
                .get(&outcome.call.tool)
                .is_some_and(|tool| tools::gives_orders(tool))
                && let Some(order) = self.board.take_order(turn)
                && matches!(outcome.status, Status::Done | Status::Rehearsed)
                && !is_void
            {
                self.obey(turn, Some(order), cx);
            }
        }
        self.carry_out(cx)
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        self.void.note(signal);
        let is_live = matches!(
            self.services.session.input,
            InputChoice::Microphone | InputChoice::Phone
        );
        match *signal {
            Signal::Stop(Turn { number: 0, .. }) | Signal::NewScene => self.machine.halt(cx.now()),
            Signal::Stop(turn) => {
                let cancels = self.heard_cancel == Some(turn) && self.machine.is_in_mind();
                self.obey(turn, cancels.then_some(WorkflowCommand::Steer(Steering::Cancel)), cx);
            }
            Signal::Flowing(source) if is_live => self.machine.remind(Turn::outside(source), cx.now()),
            Signal::Delivered { reply, whole, .. } if self.speaking == Some(reply) => {
                self.machine.delivered(whole, cx.now());
            }
            // `wake` may have restarted since it was last told.
            Signal::SpeechStarted(_) => {
                self.announce_steering(cx);
                return Ok(());
            }
            // The answer to an aside takes none of the question's time.
            Signal::Delivered { .. } => self.machine.prolong(cx.now()),
            _ => return Ok(()),
        }
        self.carry_out(cx)
    }

    fn observe(&mut self, Record { event, turn, .. }: &Record, cx: &mut Context<Self>) -> Result<()> {
        match event {
            Event::Heard { text } if self.board.wording.steering(text) == Some(Steering::Cancel) => {
                self.heard_cancel = Some(*turn);
            }
            // Another request's call interrupts the run. `Proposed` shows it before it changes the screen; one that was
            // queued behind the run's own call shows only at `Asked` or `Allowed`.
            Event::Proposed { tool, .. } | Event::Asked { tool, .. } | Event::Allowed { tool, .. }
                if self.machine.is_anothers(*turn) =>
            {
                let Some(tool) = self.catalog.get(tool).filter(|tool| !tools::gives_orders(tool)) else {
                    return Ok(());
                };
                let acts = tool.risk != Risk::Read;
                if acts {
                    self.obey(*turn, None, cx);
                }
                self.machine.give_way(acts);
            }
            Event::Allowed { .. } | Event::Acted { .. } | Event::Denied { .. } => self.machine.follow(*turn, event),
            _ => return Ok(()),
        }
        self.carry_out(cx)
    }

    fn message(&mut self, (errand, result): Self::Message, cx: &mut Context<Self>) -> Result<()> {
        self.machine.recalled(errand, result, cx.now());
        self.carry_out(cx)
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.machine.tick(cx.now());
        self.carry_out(cx)
    }
}
