//! The stage: it carries out the conductor's orders, and tells it what comes back.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use anyhow::Result;
use sayso_agent::call::{Call, Outcome};
use sayso_agent::phrases::heard_event;
use sayso_agent::resolve::Resolver;
use sayso_agent::tool::{Catalog, Risk};
use sayso_agent::world::World;
use sayso_pipeline::frames::{Request, Say};
use sayso_pipeline::{Context, Event, Expectation, Frame, Input, Output, Record, Signal, Stage, Turn};
use tokio::task::AbortHandle;

use super::SystemOneSettings;
use super::chooser::{Budget, Chooser};
use super::client::{Client, RetryNotice};
use super::conductor::{Conductor, Job, JobId, Limits, Order, Thought};
use super::passage::Passage;
use super::thinker::{Thinker, Wording};
use crate::link::Fault;
use crate::toolbox::Toolbox;

pub const REQUEST: Input<Request> = Input::new("request");
pub const OUTCOME: Input<Outcome> = Input::new("outcome");
pub const CALL: Output<Call> = Output::new("call");
pub const SAY: Output<Say> = Output::new("say");

/// About three minutes of speech.
const WORD_LIMIT: usize = 500;
/// No word is anywhere near this long, so it bounds what is masked and sent.
const BYTE_LIMIT: usize = WORD_LIMIT * 40;

/// What the stage's background work shares.
pub struct Mind {
    pub settings: SystemOneSettings,
    /// A missing key is reported by the first request that needs it, so that `hybrid` works without one.
    pub client: Result<Client, Fault>,
    pub provider: String,
    pub wording: Wording,
    pub catalog: Arc<Catalog>,
    pub toolbox: Toolbox,
    pub resolver: Arc<Resolver>,
    pub world: Arc<World>,
}

impl Mind {
    async fn think(&self, job: Job, notice: RetryNotice) -> Result<Thought, Fault> {
        let Self { settings, wording, catalog, resolver, world, .. } = self;
        let (client, none) = (self.client.as_ref().map_err(Fault::clone)?, wording.text("none"));
        let budget = Budget { options: settings.max_options, questions: settings.max_questions };
        let thinker =
            Thinker { chooser: Chooser { client, budget, none, notice }, settings, wording, catalog, resolver, world };
        match job {
            Job::Plan(task) => thinker.plan(&task).await.map(Thought::Planned),
            Job::Judge(instruction, pending) => thinker
                .judge(&instruction, &pending)
                .await
                .map(|(judgement, screen)| Thought::Judged(judgement, screen)),
            Job::Relate(task, query, words) => {
                thinker.relate(&task, query.as_ref(), &words).await.map(Thought::Related)
            }
        }
    }
}

pub struct SystemOne {
    mind: Arc<Mind>,
    conductor: Conductor,
    jobs: HashMap<JobId, AbortHandle>,
    /// Requests are masked in the background, one at a time so that they stay in order.
    unmasked: VecDeque<(Turn, Arc<Request>)>,
    /// Rises at each stop, which voids the request that is being masked.
    stops: u64,
}

pub enum Message {
    Masked { stops: u64, words: Passage, heard: Option<Event> },
    Thought(JobId, Box<Result<Thought, Fault>>),
    Retrying(JobId, Turn, Fault),
}

impl SystemOne {
    pub fn new(mind: Mind) -> Self {
        let limits = Limits { instructions: mind.settings.max_steps, attempts: mind.settings.max_actions_per_step };
        let conductor = Conductor::new(limits);
        Self { mind: Arc::new(mind), conductor, jobs: HashMap::new(), unmasked: VecDeque::new(), stops: 0 }
    }

    fn mask_next(&mut self, cx: &mut Context<Self>) {
        if let Some((turn, request)) = self.unmasked.front().cloned() {
            let (mind, stops) = (Arc::clone(&self.mind), self.stops);
            cx.spawn_blocking(move || {
                let secrets =
                    mind.toolbox.words(turn, &request.text, mind.world.screen().ok().as_deref()).secret_ranges;
                let words = Passage::new(turn.number, &request.text, &secrets, request.typed);
                Message::Masked { stops, words, heard: heard_event(&request, &mind.world) }
            });
        }
    }

    fn advance(&mut self, cx: &mut Context<Self>) {
        let mind = Arc::clone(&self.mind);
        for order in self.conductor.advance(cx.now()) {
            match order {
                Order::Think(id, turn, job) => {
                    let (mind, mailbox) = (Arc::clone(&mind), cx.mailbox());
                    let notice =
                        RetryNotice::new(move |it| _ = mailbox.try_send(Message::Retrying(id, turn, it.clone())));
                    let work = async move { Message::Thought(id, Box::new(mind.think(*job, notice).await)) };
                    self.jobs.insert(id, cx.spawn(work));
                }
                Order::Abandon(id) => self.jobs.remove(&id).iter().for_each(AbortHandle::abort),
                Order::Call(turn, call) => cx.send(&CALL, turn, call),
                Order::Signal(signal) => cx.signal(signal),
                Order::Say(turn, prompt, values) => _ = cx.say(&SAY, turn, mind.wording.fill(prompt, values)),
                Order::GiveUp(turn, prompt, values) => {
                    cx.emit(turn, Event::Unclear { why: prompt.replace('_', " ") });
                    cx.say(&SAY, turn, mind.wording.fill(prompt, values));
                }
                Order::Ask(turn, query) => {
                    cx.emit(turn, Event::Asked { tool: query.tool, text: query.text.clone() });
                    cx.say(&SAY, turn, query.text);
                }
                Order::Fail(turn, fault) => cx.fail(turn, fault.sentence(&mind.provider, &mind.wording.prompts)),
            }
        }
        cx.wake_at(self.conductor.deadline());
    }

    fn only_reads(&self, tool: &str) -> bool {
        self.mind.catalog.get(tool).is_some_and(|tool| tool.risk == Risk::Read)
    }
}

impl Stage for SystemOne {
    type Message = Message;

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        if let Some(request) = REQUEST.share(frame) {
            if request.text.len() > BYTE_LIMIT || request.text.split_whitespace().count() > WORD_LIMIT {
                if request.is_final {
                    self.conductor.refuse(frame.turn, "too_long", WORD_LIMIT);
                }
            // Words from the on-device recogniser change with every sound, and are not worth a request each.
            } else if request.is_final || request.acoustics.is_none() {
                self.unmasked.push_back((frame.turn, request));
                if self.unmasked.len() == 1 {
                    self.mask_next(cx);
                }
            }
        } else if let Some(outcome) = OUTCOME.read(frame) {
            self.conductor.outcome(outcome, self.only_reads(&outcome.call.tool), cx.now());
        }
        self.advance(cx);
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::Stop(_) | Signal::NewScene => {
                self.stops += 1;
                self.unmasked.clear();
                self.conductor.stop();
                self.advance(cx);
            }
            Signal::Expecting { turn, what: Expectation::Consent } => self.conductor.gate_asks(*turn, true),
            Signal::Settled { turn, what: Expectation::Consent } => self.conductor.gate_asks(*turn, false),
            _ => {}
        }
        Ok(())
    }

    fn message(&mut self, message: Message, cx: &mut Context<Self>) -> Result<()> {
        match message {
            Message::Masked { stops, words, heard } if stops == self.stops => {
                let Some((turn, request)) = self.unmasked.pop_front() else { return Ok(()) };
                if let Some(heard) = heard {
                    cx.emit(turn, heard);
                }
                self.conductor.hear(turn, words, request.is_final);
                self.mask_next(cx);
            }
            Message::Thought(id, thought) => {
                self.jobs.remove(&id);
                self.conductor.thought(id, *thought);
            }
            Message::Retrying(id, turn, fault) if self.jobs.contains_key(&id) => {
                cx.fail(turn, fault.sentence_before_retry(&self.mind.provider, &self.mind.wording.prompts));
            }
            Message::Masked { .. } | Message::Retrying(..) => {}
        }
        self.advance(cx);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.advance(cx);
        Ok(())
    }

    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        match &record.event {
            Event::Verified { outcome, .. } => self.conductor.verified(record.turn, *outcome),
            Event::Proposed { tool, .. } if !self.only_reads(tool) => {
                self.conductor.overtaken(record.turn, cx.now());
                self.advance(cx);
            }
            _ => {}
        }
        Ok(())
    }

    fn stop(&mut self, _: &mut Context<Self>) -> Result<()> {
        self.mind.client.iter().flat_map(|client| &client.costs).for_each(|(costs, _)| costs.flush());
        Ok(())
    }
}
