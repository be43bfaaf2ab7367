//! The planner: it carries out the conductor's orders, and tells it what comes back.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_dialogue::host::{Host, Planner};
use sayso_dialogue::privacy::shown;
use sayso_dialogue::toolbox::Toolbox;
use sayso_dialogue::turns::TurnNotice;
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Event, Turn};
use sayso_tools::call::Outcome;
use sayso_tools::resolve::Resolver;
use sayso_tools::tool::Catalog;
use sayso_tools::world::World;
use tokio::task::AbortHandle;

use super::SystemOneSettings;
use super::chooser::{Chooser, OptionBudget};
use super::client::{Client, RetryNotice};
use super::conductor::{JobId, ModelJob, ModelMessage, TaskEffect, TaskLimits, TaskMachine};
use super::context::{ModelContext, ModelPrompts};
use super::passage::IndexedTranscript;
use crate::link::Fault;

/// About three minutes of speech.
const WORD_LIMIT: usize = 500;
/// No word is anywhere near this long, so it bounds what is masked and sent.
const BYTE_LIMIT: usize = WORD_LIMIT * 40;

/// What the stage's background work shares.
pub struct SharedContext {
    pub settings: SystemOneSettings,
    /// A missing key is reported by the first request that needs it, so that `hybrid` works without one.
    pub client: Result<Client, Fault>,
    pub provider: String,
    pub wording: ModelPrompts,
    pub catalog: Arc<Catalog>,
    pub toolbox: Toolbox,
    pub resolver: Arc<Resolver>,
    pub world: Arc<World>,
}

impl SharedContext {
    async fn think(&self, job: ModelJob, notice: RetryNotice) -> Result<ModelMessage, Fault> {
        let Self {
            settings,
            wording,
            catalog,
            resolver,
            world,
            ..
        } = self;
        let (client, none) = (self.client.as_ref().map_err(Fault::clone)?, wording.text("none"));
        let budget = OptionBudget {
            options: settings.max_options,
            questions: settings.max_questions,
        };
        let thinker = ModelContext {
            chooser: Chooser {
                client,
                budget,
                none,
                notice,
            },
            settings,
            wording,
            catalog,
            resolver,
            world,
        };
        match job {
            ModelJob::Plan(task) => thinker.plan(&task).await.map(ModelMessage::Planned),
            ModelJob::Judge(instruction, pending) => thinker
                .judge(&instruction, &pending)
                .await
                .map(|(judgement, screen)| ModelMessage::Judged(judgement, screen)),
            ModelJob::Relate(task, query, words) => thinker
                .relate(&task, query.as_ref(), &words)
                .await
                .map(ModelMessage::Related),
        }
    }
}

pub struct SystemOne {
    mind: Arc<SharedContext>,
    conductor: TaskMachine,
    jobs: HashMap<JobId, AbortHandle>,
    /// Requests are masked in the background, one at a time so that they stay in order.
    unmasked: VecDeque<(Turn, Arc<Request>)>,
    /// Rises at each stop, which voids the request that is being masked.
    stops: u64,
}

pub enum SystemOneMessage {
    Masked {
        stops: u64,
        words: IndexedTranscript,
        shown: String,
    },
    Thought(JobId, Box<Result<ModelMessage, Fault>>),
    Retrying(JobId, Turn, Fault),
}

impl SystemOne {
    pub fn new(mind: SharedContext) -> Self {
        let limits = TaskLimits {
            instructions: mind.settings.max_steps,
            attempts: mind.settings.max_actions_per_step,
        };
        let conductor = TaskMachine::new(limits);
        Self {
            mind: Arc::new(mind),
            conductor,
            jobs: HashMap::new(),
            unmasked: VecDeque::new(),
            stops: 0,
        }
    }

    fn mask_next(&mut self, host: &mut Host<Self>) {
        if let Some((turn, request)) = self.unmasked.front().cloned() {
            let (mind, stops) = (Arc::clone(&self.mind), self.stops);
            host.graph().spawn_blocking(move || {
                let secrets = mind
                    .toolbox
                    .words(turn, &request.text, mind.world.screen().ok().as_deref())
                    .secret_ranges;
                let words = IndexedTranscript::new(turn.number, &request.text, &secrets, request.typed);
                SystemOneMessage::Masked {
                    stops,
                    words,
                    shown: shown(&request, &mind.world),
                }
            });
        }
    }
}

impl Planner for SystemOne {
    type Message = SystemOneMessage;

    fn request(&mut self, turn: Turn, request: Arc<Request>, host: &mut Host<Self>) {
        if request.text.len() > BYTE_LIMIT || request.text.split_whitespace().count() > WORD_LIMIT {
            if request.is_final {
                self.conductor.refuse(turn, "too_long", WORD_LIMIT);
            }
        // Words from the on-device recogniser change with every sound, and are not worth a request each.
        } else if request.is_final || request.acoustics.is_none() {
            self.unmasked.push_back((turn, request));
            if self.unmasked.len() == 1 {
                self.mask_next(host);
            }
        }
    }

    fn outcome(&mut self, _: Turn, outcome: &Outcome, host: &mut Host<Self>) {
        self.conductor
            .outcome(outcome, self.mind.toolbox.only_reads(&outcome.call.tool), host.now());
    }

    fn notice(&mut self, notice: &TurnNotice, host: &mut Host<Self>) {
        match notice {
            _ if notice.ends_work() => {
                self.stops += 1;
                self.unmasked.clear();
                self.conductor.stop();
            }
            TurnNotice::GateAsks(turn) => self.conductor.gate_asks(*turn, true),
            TurnNotice::GateSettled(turn) => self.conductor.gate_asks(*turn, false),
            TurnNotice::Verified { turn, verdict } => self.conductor.verified(*turn, *verdict),
            TurnNotice::Proposed { turn, tool } if !self.mind.toolbox.only_reads(tool) => {
                self.conductor.overtaken(*turn, host.now());
            }
            _ => {}
        }
    }

    fn message(&mut self, message: SystemOneMessage, host: &mut Host<Self>) {
        match message {
            SystemOneMessage::Masked { stops, words, shown } if stops == self.stops => {
                let Some((turn, request)) = self.unmasked.pop_front() else {
                    return;
                };
                if request.is_final {
                    host.turns.announce(turn, request.announced, shown);
                }
                self.conductor.hear(turn, words, request.is_final);
                self.mask_next(host);
            }
            SystemOneMessage::Thought(id, thought) => {
                self.jobs.remove(&id);
                self.conductor.thought(id, *thought);
            }
            SystemOneMessage::Retrying(id, turn, fault) if self.jobs.contains_key(&id) => {
                host.graph().fail(
                    turn,
                    fault.sentence_before_retry(&self.mind.provider, &self.mind.wording.prompts),
                );
            }
            SystemOneMessage::Masked { .. } | SystemOneMessage::Retrying(..) => {}
        }
    }

    fn advance(&mut self, host: &mut Host<Self>) {
        let mind = Arc::clone(&self.mind);
        for order in self.conductor.advance(host.now()) {
            match order {
                TaskEffect::Think(id, turn, job) => {
                    let (mind, mailbox) = (Arc::clone(&mind), host.graph().mailbox());
                    let notice = RetryNotice::new(move |it| {
                        _ = mailbox.try_send(SystemOneMessage::Retrying(id, turn, it.clone()))
                    });
                    let work = async move { SystemOneMessage::Thought(id, Box::new(mind.think(*job, notice).await)) };
                    self.jobs.insert(id, host.graph().spawn(work));
                }
                TaskEffect::Abandon(id) => self.jobs.remove(&id).iter().for_each(AbortHandle::abort),
                TaskEffect::Call(turn, call) => host.call(turn, call),
                TaskEffect::Resume(turn) => host.turns.resume(turn),
                TaskEffect::Withdraw(turn) => host.turns.withdraw(turn),
                TaskEffect::Listen(turn, labels) => host.await_answer(turn, labels),
                TaskEffect::StopListening => host.turns.close_question(),
                TaskEffect::Say(turn, prompt, values) => _ = host.say(turn, mind.wording.fill(prompt, values)),
                TaskEffect::GiveUp(turn, prompt, values) => {
                    host.graph().emit(
                        turn,
                        Event::Unclear {
                            why: prompt.replace('_', " "),
                        },
                    );
                    host.say(turn, mind.wording.fill(prompt, values));
                }
                TaskEffect::Ask(turn, query) => {
                    host.graph().emit(
                        turn,
                        Event::Asked {
                            tool: query.tool,
                            text: query.text.clone(),
                        },
                    );
                    host.say(turn, query.text);
                }
                TaskEffect::Fail(turn, fault) => host
                    .graph()
                    .fail(turn, fault.sentence(&mind.provider, &mind.wording.prompts)),
            }
        }
    }

    fn deadline(&self) -> Option<Duration> {
        self.conductor.deadline()
    }

    fn finish(&mut self) {
        self.mind
            .client
            .iter()
            .flat_map(|client| &client.costs)
            .for_each(|(costs, _)| costs.flush());
    }
}
