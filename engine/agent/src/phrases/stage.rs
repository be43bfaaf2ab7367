//! The `phrases` stage: prepares while the person speaks, and sends one call at a time once they have finished.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_pipeline::data::Problems;
use sayso_pipeline::frames::{Request, Say, Tone};
use sayso_pipeline::{
    Blueprint, Context, Event, Expectation, Frame, Input, Output, Port, Readiness, Services, Signal, Stage, Turn,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::decider::{Decider, Decision};
use super::grammar::Grammar;
use super::job::{Job, Question};
use super::meaning::{Doubt, First, Meaning, Plan, repeat};
use super::reading::Step;
use super::remainder::Start;
use super::sentence::Sentence;
use crate::call::{Call, Outcome, Status, VoidTurns};
use crate::dispatcher::MASK;
use crate::reach::Condition;

const REQUEST: Input<Request> = Input::new("request");
const OUTCOME: Input<Outcome> = Input::new("outcome");
const CALL: Output<Call> = Output::new("call");
const SAY: Output<Say> = Output::new("say");
const UNSETTLED: Output<Request> = Output::new("unsettled");

const WAITING_LIMIT: usize = 16;
const SAME_BREATH: Duration = Duration::from_millis(600);

/// Turns requests into calls by the phrases in `tools/`, with no model. What they cannot settle goes to `unsettled`,
/// if that is connected.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PhrasesSettings {
    /// Seconds for which "Which one?" can be answered.
    #[schemars(range(min = 1, max = 3600))]
    answer_within: u32,
}

impl Default for PhrasesSettings {
    fn default() -> Self {
        Self { answer_within: 30 }
    }
}

impl Blueprint for PhrasesSettings {
    const KIND: &'static str = "phrases";
    type Stage = Phrases;

    fn ports(&self) -> Vec<Port> {
        vec![
            REQUEST.port(),
            OUTCOME.port(),
            CALL.port().must_be_read(),
            SAY.port().must_be_read(),
            UNSETTLED.port().addressed_only(),
        ]
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        Grammar::shared(services).map(drop)
    }

    fn build(&self, services: &Arc<Services>) -> Result<Phrases> {
        // Most requests never need the dictionary, so none waits for it.
        std::thread::spawn(sayso_language::sounds::load);
        Ok(Phrases {
            decider: Arc::new(Decider::new(services)?),
            services: Arc::clone(services),
            answer_within: Duration::from_secs(self.answer_within.into()),
            void: VoidTurns::default(),
            is_thinking: false,
            generation: 0,
            scene: Scene::default(),
        })
    }
}

/// What a request came to, while nothing changed.
pub struct Prepared {
    turn: Turn,
    request: Arc<Request>,
    decision: Decision,
    /// The choice that it picks, if it answers the open question.
    answer: Option<usize>,
}

pub enum Thought {
    Prepared(u64, Box<Prepared>),
    Continued(Turn, Box<Meaning>),
}

/// Everything that a new scene forgets.
#[derive(Default)]
struct Scene {
    /// The latest words of a turn that is not over.
    draft: Option<(Turn, Arc<Request>)>,
    waiting: VecDeque<(Turn, Arc<Request>)>,
    prepared: Option<Prepared>,
    /// More than one only while the gate waits for a yes.
    jobs: Vec<Job>,
    question: Option<Question>,
    last_command: Vec<Step>,
    /// The last request, if it was one command.
    last_start: Option<Start>,
    last_spoken_at: Option<Duration>,
    /// A turn that began so soon after the last that it is the same breath.
    continuation: Option<Turn>,
    gate_is_asking: bool,
    another_is_asking: bool,
}

pub struct Phrases {
    decider: Arc<Decider>,
    services: Arc<Services>,
    answer_within: Duration,
    void: VoidTurns,
    is_thinking: bool,
    /// Rises whenever what was prepared may no longer hold.
    generation: u64,
    scene: Scene,
}

impl Phrases {
    fn outdate(&mut self) {
        self.generation += 1;
        self.scene.prepared = None;
    }

    fn receive(&mut self, turn: Turn, request: Arc<Request>, cx: &mut Context<Self>) {
        if !request.is_final {
            self.scene.draft = Some((turn, request));
            return;
        }
        self.scene.draft.take_if(|(draft, _)| *draft == turn);
        self.scene.last_spoken_at = (!request.typed).then(|| cx.now());
        if self.is_busy() {
            let grammar = &self.decider.grammar;
            if Sentence::new(&request.text, grammar).opens_with(&grammar.resolver.wording.speech.negations) {
                self.scene.jobs.drain(..).for_each(|job| cx.signal(Signal::Withdraw(job.turn)));
            }
            // It is read once the work in hand has changed the screen, and that work is waiting for this.
            cx.signal(Signal::Resume(turn));
        }
        match self.scene.waiting.len() {
            WAITING_LIMIT.. => cx.fail(turn, self.services.prompts.render("phrases.too_many_waiting", json!({}))),
            _ => self.scene.waiting.push_back((turn, request)),
        }
    }

    fn is_busy(&self) -> bool {
        self.scene.jobs.len() > usize::from(self.scene.gate_is_asking)
    }

    fn advance(&mut self, cx: &mut Context<Self>) {
        while let Some((turn, request)) = self.scene.waiting.front().filter(|_| !self.is_busy()).cloned() {
            let is_same = |it: &mut Prepared| {
                let looks_further = it.decision.may_be_further() && !it.request.is_final;
                it.turn == turn
                    && it.request.revision == request.revision
                    && it.request.text == request.text
                    && !looks_further
            };
            let Some(prepared) = self.scene.prepared.take_if(is_same) else { return self.prepare(turn, request, cx) };
            self.scene.waiting.pop_front();
            self.carry_out(Prepared { request, ..prepared }, cx);
        }
        if !self.is_thinking
            && self.scene.waiting.is_empty()
            && let Some((turn, request)) = self.scene.draft.take()
        {
            self.prepare(turn, request, cx);
        }
    }

    fn prepare(&mut self, turn: Turn, request: Arc<Request>, cx: &mut Context<Self>) {
        if std::mem::replace(&mut self.is_thinking, true) {
            return;
        }
        let (decider, generation) = (Arc::clone(&self.decider), self.generation);
        let asked = self.scene.question.as_ref().filter(|question| question.job.turn.source == turn.source);
        let choices = asked.map(|question| Arc::clone(&question.choices));
        let start = self.scene.last_start.clone().filter(|_| self.scene.continuation == Some(turn));
        cx.spawn_blocking(move || {
            let decision = decider.decide_after(start.as_ref(), &request);
            let answer = choices.and_then(|choices| decider.answer(&request.text, &choices));
            Thought::Prepared(generation, Box::new(Prepared { turn, decision, request, answer }))
        });
    }

    fn assess(&self, prepared: &Prepared, cx: &mut Context<Self>) {
        let Prepared { turn, request, decision, answer } = prepared;
        let readiness = if answer.is_some() { Readiness::Extensible } else { decision.readiness };
        cx.signal(Signal::Assessed { turn: *turn, revision: request.revision, readiness });
        if let Ok(Plan { first: First::Command(reading), rest: None, .. }) = &decision.meaning
            && let Some(step) = reading.steps.last().filter(|_| !decision.is_secret)
            && let Some(Ok(reply)) = step.tool.say.done.as_ref().map(|done| done.render(&step.args.clone().into()))
        {
            cx.signal(Signal::MaySay(reply.trim().to_owned()));
        }
    }

    fn carry_out(&mut self, Prepared { turn, request, decision, answer }: Prepared, cx: &mut Context<Self>) {
        let is_secret = decision.is_secret && answer.is_none();
        self.scene.last_start = match &decision.meaning {
            Ok(Plan { first: First::Command(reading), rest: None, has_free_text: false, .. }) => {
                Some(Start { text: request.text.clone(), steps: reading.steps.clone() })
            }
            _ => None,
        };
        if !request.announced {
            cx.emit(turn, Event::Heard { text: if is_secret { MASK.to_owned() } else { request.text.clone() } });
        }
        if let Some((question, choice)) = self.close_question(cx).zip(answer) {
            let job = question.answered(choice, turn);
            self.remember(job.steps.iter().take(1).cloned().collect(), job.is_secret);
            return self.send_next(job, cx);
        }
        let can_pass_on = cx.is_connected(&UNSETTLED);
        // Marks also wait for an answer, and that one is read here.
        let is_for_another = self.scene.another_is_asking && !self.decider.grammar.board.holds(Condition::Marks);
        if can_pass_on && (decision.meaning.is_err() || is_for_another) {
            return cx.send(&UNSETTLED, turn, Request { announced: true, ..Request::clone(&request) });
        }
        let job = Job { turn, request, is_secret, steps: VecDeque::new(), rest: None, sent: None };
        // If the screen could not be read, the tool says why.
        self.begin(job, decision.meaning, |doubt| doubt.why.prompt.starts_with("desktop."), cx);
    }

    /// Starts on `meaning`. A command that names something missing is sent all the same if `tries_anyway`.
    fn begin(&mut self, mut job: Job, meaning: Meaning, tries_anyway: impl Fn(&Doubt) -> bool, cx: &mut Context<Self>) {
        let plan = match meaning {
            Ok(plan) => plan,
            Err(doubt) => match doubt.missed.clone().filter(|_| tries_anyway(&doubt)) {
                Some(reading) => reading.into(),
                None if job.is_secret && doubt.missed.is_some() => {
                    return self.hint(job.turn, &Doubt::new("unknown"), cx);
                }
                None => return self.hint(job.turn, &doubt, cx),
            },
        };
        job.steps = match plan.first {
            First::Again(_) if self.scene.last_command.is_empty() => {
                return self.hint(job.turn, &Doubt::new("nothing_to_repeat"), cx);
            }
            // "Press tab ... three times" has had one of its three.
            First::Again(count @ 2..) if self.scene.continuation == Some(job.turn) => {
                repeat(&self.scene.last_command, count - 1).into()
            }
            First::Again(count) => repeat(&self.scene.last_command, count).into(),
            First::Command(reading) if reading.steps.is_empty() => return cx.signal(Signal::Resume(job.turn)),
            First::Command(reading) => {
                self.remember(reading.steps.clone(), job.is_secret);
                reading.steps.into()
            }
        };
        self.send_next(Job { rest: plan.rest, ..job }, cx);
    }

    /// A password that was typed again might land in a field that shows it.
    fn remember(&mut self, steps: Vec<Step>, is_secret: bool) {
        self.scene.last_command = if is_secret { Vec::new() } else { steps };
    }

    fn send_next(&mut self, mut job: Job, cx: &mut Context<Self>) {
        let turn = job.turn;
        if let Some(call) = job.next_call() {
            cx.send(&CALL, turn, call);
        } else if let Some(rest) = job.rest.take() {
            let (decider, request, may_wait) =
                (Arc::clone(&self.decider), Arc::clone(&job.request), !self.services.session.dry_run);
            cx.spawn_blocking(move || Thought::Continued(turn, Box::new(decider.go_on(&request, &rest, may_wait))));
        } else {
            return;
        }
        self.scene.jobs.push(job);
    }

    fn hint(&self, turn: Turn, doubt: &Doubt, cx: &mut Context<Self>) {
        let (text, reply) = (doubt.why.sentence(&self.services.prompts), cx.new_reply());
        cx.emit(turn, Event::Unclear { why: text.clone() });
        match doubt.missed {
            // A real command whose target is not there has failed, which is more than small talk.
            Some(_) => cx.fail(turn, text),
            None => cx.send(&SAY, turn, Say { reply, text, tone: Some(Tone::Refused) }),
        }
        cx.signal(Signal::Resume(turn));
    }

    fn note(&mut self, outcome: &Outcome, cx: &mut Context<Self>) {
        self.outdate();
        let Some(mut job) = self.take_job(|job| job.sent == Some(outcome.call.id)) else {
            // "Again" also repeats what another stage decided.
            if let Some(tool) =
                self.decider.grammar.catalog.get(&outcome.call.tool).filter(|_| outcome.status.lets_work_go_on())
            {
                let is_withheld = outcome.call.doubted || outcome.call.args.values().any(|value| value == MASK);
                self.remember(
                    vec![Step { tool: Arc::clone(tool), args: outcome.call.args.clone(), is_guess: false }],
                    is_withheld,
                );
            }
            return;
        };
        if outcome.status.lets_work_go_on() {
            job.steps.pop_front();
            self.send_next(Job { sent: None, ..job }, cx);
        } else if outcome.status == Status::Tie
            && let Some(question) = Question::new(job, outcome)
        {
            self.close_question(cx);
            cx.signal(Signal::Expecting { turn: question.job.turn, what: Expectation::Answer });
            cx.wake_at(cx.now() + self.answer_within);
            self.scene.question = Some(question);
        }
    }

    fn take_job(&mut self, is_it: impl Fn(&Job) -> bool) -> Option<Job> {
        self.scene.jobs.iter().position(is_it).map(|index| self.scene.jobs.remove(index))
    }

    fn close_question(&mut self, cx: &mut Context<Self>) -> Option<Question> {
        let question = self.scene.question.take()?;
        self.outdate();
        cx.wake_at(None);
        cx.signal(Signal::Settled { turn: question.job.turn, what: Expectation::Answer });
        Some(question)
    }
}

impl Stage for Phrases {
    type Message = Thought;

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        if let Some(request) = REQUEST.share(frame).filter(|_| !self.void.contains(frame.turn)) {
            self.receive(frame.turn, request, cx);
        } else if let Some(outcome) = OUTCOME.read(frame) {
            self.note(outcome, cx);
        }
        self.advance(cx);
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        self.void.note(signal);
        match signal {
            Signal::Stop(_) | Signal::NewScene => {
                self.close_question(cx);
                self.outdate();
                let last_command = std::mem::take(&mut self.scene).last_command;
                self.remember(last_command, matches!(signal, Signal::NewScene));
            }
            Signal::SpeechStarted(turn) => {
                let is_soon = self.scene.last_spoken_at.is_some_and(|at| cx.now() <= at + SAME_BREATH);
                self.scene.continuation = is_soon.then_some(*turn);
            }
            Signal::Expecting { what, .. } | Signal::Settled { what, .. } => {
                let is_asking = matches!(signal, Signal::Expecting { .. });
                match what {
                    Expectation::Consent => self.scene.gate_is_asking = is_asking,
                    Expectation::Answer => self.scene.another_is_asking = is_asking,
                    Expectation::Dictation | Expectation::WorkflowAnswer => {}
                }
                self.advance(cx);
            }
            _ => {}
        }
        Ok(())
    }

    fn message(&mut self, thought: Thought, cx: &mut Context<Self>) -> Result<()> {
        match thought {
            Thought::Prepared(generation, prepared) => {
                self.is_thinking = false;
                if !prepared.request.is_final {
                    self.assess(&prepared, cx);
                }
                self.scene.prepared = (generation == self.generation).then_some(*prepared);
            }
            Thought::Continued(turn, meaning) => {
                if let Some(job) = self.take_job(|job| job.turn == turn && job.sent.is_none()) {
                    let unclear = |doubt: Box<Doubt>| {
                        if doubt.missed.is_some() { doubt } else { Box::new(Doubt::new("rest_unclear")) }
                    };
                    self.begin(job, meaning.map_err(unclear), |_| true, cx);
                }
            }
        }
        self.advance(cx);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.close_question(cx);
        Ok(())
    }
}
