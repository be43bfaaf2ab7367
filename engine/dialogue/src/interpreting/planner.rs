//! Prepares while the person speaks, and sends one call at a time once they have finished.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_language::mask::MASK;
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Event, Readiness, Services, Turn};
use sayso_tools::call::Outcome;
use sayso_tools::tool::Catalog;
use sayso_tools::world::World;
use serde_json::json;

use super::hypothesis::{EarlierCommand, Hypothesis, Intent, Interpreter, Snapshot, Step, arbitrate, repeat};
use super::job::RequestJob;
use super::question::{ChoiceSubject, PendingChoice, contrast};
use crate::choice::{ChoiceAnswer, ChoiceGrammar};
use crate::host::{Host, Planner, UNSETTLED};
use crate::sentence::Sentence;
use crate::turns::TurnNotice;

const WAITING_LIMIT: usize = 16;
/// Counted from the last request's endpoint, where `wake` counts from its last sound.
const SAME_BREATH: Duration = Duration::from_millis(600);

/// What a request came to, while nothing changed.
pub struct Prepared {
    turn: Turn,
    request: Arc<Request>,
    hypothesis: Hypothesis,
    /// If it answers the open question.
    answer: Option<ChoiceAnswer>,
}

pub enum InterpretingMessage {
    Prepared(u64, Box<Prepared>),
    Continued(Turn, Box<Hypothesis>),
}

/// Everything that a stop forgets.
#[derive(Default)]
struct WorkInHand {
    /// The latest words of a turn that is not over.
    partial: Option<(Turn, Arc<Request>)>,
    waiting: VecDeque<(Turn, Arc<Request>)>,
    prepared: Option<Prepared>,
    /// More than one only while the gate waits for a yes.
    jobs: Vec<RequestJob>,
    question: Option<PendingChoice>,
    /// The last request, if it was one command.
    last_request: Option<EarlierCommand>,
    last_spoken_at: Option<Duration>,
    /// A turn that began so soon after the last that it is the same breath.
    same_breath: Option<Turn>,
}

pub struct Interpreting {
    interpreters: Arc<[Arc<dyn Interpreter>]>,
    services: Arc<Services>,
    world: Arc<World>,
    catalog: Arc<Catalog>,
    is_preparing: bool,
    /// Rises whenever what was prepared may no longer hold.
    generation: u64,
    last_command: Vec<Step>,
    work: WorkInHand,
}

impl Interpreting {
    pub fn new(interpreters: Vec<Arc<dyn Interpreter>>, services: &Arc<Services>) -> Result<Self> {
        Ok(Self {
            interpreters: interpreters.into(),
            services: Arc::clone(services),
            world: World::shared(services)?,
            catalog: Catalog::shared(services)?,
            is_preparing: false,
            generation: 0,
            last_command: Vec::new(),
            work: WorkInHand::default(),
        })
    }

    fn outdate(&mut self) {
        self.generation += 1;
        self.work.prepared = None;
    }

    fn is_busy(&self, host: &Host<Self>) -> bool {
        self.work.jobs.len() > usize::from(host.turns.gate_is_asking())
    }

    fn prepare(&mut self, turn: Turn, request: Arc<Request>, host: &mut Host<Self>) {
        if std::mem::replace(&mut self.is_preparing, true) {
            return;
        }
        let generation = self.generation;
        let interpreters = Arc::clone(&self.interpreters);
        let (world, catalog) = (Arc::clone(&self.world), Arc::clone(&self.catalog));
        let asked = self.work.question.as_ref().filter(|it| it.source == turn.source);
        let choices = asked.map(|question| question.grammar.clone());
        let earlier = self
            .work
            .last_request
            .clone()
            .filter(|_| self.work.same_breath == Some(turn));
        host.graph().spawn_blocking(move || {
            let snapshot = Snapshot {
                world: &world,
                catalog: &catalog,
                same_breath: earlier.as_ref(),
            };
            let hypothesis = arbitrate(
                interpreters
                    .iter()
                    .flat_map(|it| it.interpret(&request, &snapshot))
                    .collect(),
            );
            let answer = choices.and_then(|choices| choices.answer(&request));
            InterpretingMessage::Prepared(
                generation,
                Box::new(Prepared {
                    turn,
                    hypothesis,
                    request,
                    answer,
                }),
            )
        });
    }

    fn assess(
        Prepared {
            turn,
            request,
            hypothesis,
            answer,
        }: &Prepared,
        host: &mut Host<Self>,
    ) {
        let readiness = if answer.is_some() {
            Readiness::Extensible
        } else {
            hypothesis.readiness
        };
        let last = hypothesis
            .whole_command()
            .and_then(<[Step]>::last)
            .filter(|_| !hypothesis.is_secret);
        let reply = last.and_then(|step| step.tool.say.done.as_ref()?.render(&step.args.clone().into()).ok());
        host.assess(*turn, request, readiness, reply.map(|reply| reply.trim().to_owned()));
    }

    fn carry_out(
        &mut self,
        Prepared {
            turn,
            request,
            hypothesis,
            answer,
        }: Prepared,
        host: &mut Host<Self>,
    ) {
        let is_secret = hypothesis.is_secret && answer.is_none();
        let command = hypothesis.whole_command().filter(|_| !hypothesis.has_free_text);
        self.work.last_request = command.map(|steps| EarlierCommand {
            text: hypothesis.wording.clone().unwrap_or_else(|| request.text.clone()),
            steps: steps.into(),
            was_hurried: hypothesis.readiness == Readiness::Complete,
        });
        host.turns.announce(
            turn,
            request.announced,
            if is_secret {
                MASK.to_owned()
            } else {
                request.text.clone()
            },
        );
        if let Some((question, answer)) = self.close_question(host).zip(answer) {
            return self.take_answer(turn, question, answer, host);
        }
        let is_unsettled = matches!(hypothesis.intent, Intent::Unsettled { .. } | Intent::Blind(_));
        if (is_unsettled || host.turns.another_is_asking()) && host.graph().is_connected(&UNSETTLED) {
            return host.graph().send(
                &UNSETTLED,
                turn,
                Request {
                    announced: true,
                    ..Request::clone(&request)
                },
            );
        }
        self.begin(turn, request, is_secret, hypothesis, host);
    }

    fn take_answer(&mut self, turn: Turn, question: PendingChoice, answer: ChoiceAnswer, host: &mut Host<Self>) {
        self.work.last_request = None;
        match (answer, question.subject) {
            (ChoiceAnswer::Picked(choice), ChoiceSubject::Target(mut job, ambiguity)) => {
                job.steps
                    .iter_mut()
                    .for_each(|step| ambiguity.settle(choice, &mut step.args));
                self.remember(job.steps.iter().take(1).cloned().collect(), job.is_secret);
                (job.turn, job.sent) = (turn, None);
                self.send_next(job, host);
            }
            (ChoiceAnswer::Picked(choice), ChoiceSubject::Words(request, mut hypotheses)) => {
                self.begin(turn, request, false, hypotheses.swap_remove(choice), host);
            }
            (ChoiceAnswer::Neither, _) => {
                host.decline(turn, self.services.prompts.render("phrases.not_meant", json!({})));
            }
            (ChoiceAnswer::Unclear, subject) => {
                let values = json!({ "choices": question.grammar.labels });
                host.say(turn, self.services.prompts.render("phrases.answer_unclear", values));
                host.turns.resume(turn);
                self.await_choice(turn, question.grammar.labels, subject, host);
            }
        }
    }

    fn await_choice(&mut self, turn: Turn, labels: Vec<String>, subject: ChoiceSubject, host: &mut Host<Self>) {
        let grammar = ChoiceGrammar {
            lexicon: Arc::clone(&host.turns.lexicon),
            labels,
            is_about_hearing: matches!(subject, ChoiceSubject::Words(..)),
        };
        let now = host.now();
        host.turns.await_choice(turn, Some(grammar.clone()), now);
        self.work.question = Some(PendingChoice {
            source: turn.source,
            grammar,
            subject,
        });
    }

    fn begin(
        &mut self,
        turn: Turn,
        request: Arc<Request>,
        is_secret: bool,
        hypothesis: Hypothesis,
        host: &mut Host<Self>,
    ) {
        let prompts = &self.services.prompts;
        let steps = match hypothesis.intent {
            // Its sentence would quote the words.
            Intent::Unsettled { is_command: true, .. } if is_secret => {
                return host.decline(turn, prompts.render("phrases.unknown", json!({})));
            }
            // A real command whose target is not there has failed, which is more than small talk.
            Intent::Unsettled { why, is_command: true } => {
                host.graph().emit(
                    turn,
                    Event::Unclear {
                        why: why.sentence(prompts),
                    },
                );
                host.graph().fail(turn, why.sentence(prompts));
                return host.turns.resume(turn);
            }
            Intent::Unsettled { why, .. } => return host.decline(turn, why.sentence(prompts)),
            Intent::Unsure(_) if is_secret => return host.decline(turn, prompts.render("phrases.unsure", json!({}))),
            Intent::Unsure(hypotheses) => {
                let labels = contrast(&hypotheses);
                let text = prompts.render("phrases.did_you_mean", json!({ "choices": labels }));
                let tool = hypotheses[0].first_tool().unwrap_or_default().to_owned();
                host.graph().emit(
                    turn,
                    Event::Asked {
                        tool,
                        text: text.clone(),
                    },
                );
                host.say(turn, text);
                host.turns.resume(turn);
                return self.await_choice(turn, labels, ChoiceSubject::Words(request, hypotheses), host);
            }
            Intent::Again(_) if self.last_command.is_empty() => {
                return host.decline(turn, prompts.render("phrases.nothing_to_repeat", json!({})));
            }
            // "Press tab ... three times" has had one of its three.
            Intent::Again(count @ 2..) if self.work.same_breath == Some(turn) => repeat(&self.last_command, count - 1),
            Intent::Again(count) => repeat(&self.last_command, count),
            Intent::Steps(steps) if steps.is_empty() => return host.turns.resume(turn),
            Intent::Steps(steps) | Intent::Blind(steps) => {
                self.remember(steps.clone(), is_secret);
                steps
            }
        };
        self.send_next(
            RequestJob {
                turn,
                request,
                is_secret,
                steps: steps.into(),
                rest: hypothesis.rest,
                sent: None,
            },
            host,
        );
    }

    /// A password that was typed again might land in a field that shows it.
    fn remember(&mut self, steps: Vec<Step>, is_secret: bool) {
        self.last_command = if is_secret { Vec::new() } else { steps };
    }

    fn send_next(&mut self, mut job: RequestJob, host: &mut Host<Self>) {
        let turn = job.turn;
        if let Some(call) = job.next_call() {
            host.call(turn, call);
        } else if let Some(rest) = job.rest.take() {
            let request = Arc::clone(&job.request);
            host.graph()
                .spawn_blocking(move || InterpretingMessage::Continued(turn, Box::new(rest(&request))));
        } else {
            return;
        }
        self.work.jobs.push(job);
    }

    fn take_job(&mut self, is_it: impl Fn(&RequestJob) -> bool) -> Option<RequestJob> {
        self.work
            .jobs
            .iter()
            .position(is_it)
            .map(|index| self.work.jobs.remove(index))
    }

    fn close_question(&mut self, host: &mut Host<Self>) -> Option<PendingChoice> {
        let question = self.work.question.take()?;
        self.outdate();
        host.turns.close_question();
        Some(question)
    }
}

impl Planner for Interpreting {
    type Message = InterpretingMessage;

    fn request(&mut self, turn: Turn, request: Arc<Request>, host: &mut Host<Self>) {
        if !request.is_final {
            self.work.partial = Some((turn, request));
            return;
        }
        self.work.partial.take_if(|(partial, _)| *partial == turn);
        self.work.last_spoken_at = (!request.typed).then(|| host.now());
        if self.is_busy(host) {
            let lexicon = &host.turns.lexicon;
            if Sentence::new(&request.text, lexicon).opens_with(&lexicon.resolver.wording.speech.negations) {
                self.work.jobs.drain(..).for_each(|job| host.turns.withdraw(job.turn));
            }
            // It is read once the work in hand has changed the screen, and that work is waiting for this.
            host.turns.resume(turn);
        }
        if self.work.waiting.len() < WAITING_LIMIT {
            self.work.waiting.push_back((turn, request));
        } else {
            host.graph().fail(
                turn,
                self.services.prompts.render("phrases.too_many_waiting", json!({})),
            );
        }
    }

    fn outcome(&mut self, _: Turn, outcome: &Outcome, host: &mut Host<Self>) {
        self.outdate();
        let went_well = outcome.status.lets_work_go_on();
        let Some(mut job) = self.take_job(|job| job.sent == Some(outcome.call.id)) else {
            // "Again" also repeats what another stage decided.
            if let Some(tool) = self.catalog.get(&outcome.call.tool).filter(|_| went_well) {
                let is_withheld = outcome.call.doubted || outcome.call.args.values().any(|value| value == MASK);
                self.remember(vec![Step::new(tool, outcome.call.args.clone())], is_withheld);
            }
            return;
        };
        if went_well {
            job.steps.pop_front();
            self.send_next(RequestJob { sent: None, ..job }, host);
        } else if let Some(ambiguity) = outcome.detail.ambiguity() {
            let (turn, subject) = (job.turn, ChoiceSubject::Target(job, ambiguity.clone()));
            self.await_choice(turn, ambiguity.labels(), subject, host);
        }
    }

    fn message(&mut self, message: InterpretingMessage, host: &mut Host<Self>) {
        match message {
            InterpretingMessage::Prepared(generation, prepared) => {
                self.is_preparing = false;
                if !prepared.request.is_final {
                    Self::assess(&prepared, host);
                }
                self.work.prepared = (generation == self.generation).then_some(*prepared);
            }
            InterpretingMessage::Continued(turn, hypothesis) => {
                if let Some(job) = self.take_job(|job| job.turn == turn && job.sent.is_none()) {
                    self.begin(turn, job.request, job.is_secret, *hypothesis, host);
                }
            }
        }
    }

    fn notice(&mut self, notice: &TurnNotice, host: &mut Host<Self>) {
        match notice {
            TurnNotice::SpeechStarted(turn) => {
                let is_soon = self
                    .work
                    .last_spoken_at
                    .is_some_and(|at| host.now() <= at + SAME_BREATH);
                self.work.same_breath = is_soon.then_some(*turn);
            }
            TurnNotice::QuestionLapsed => _ = self.close_question(host),
            TurnNotice::NewScene => self.last_command.clear(),
            _ => {}
        }
        if notice.ends_work() {
            self.outdate();
            self.work = WorkInHand::default();
        }
    }

    fn advance(&mut self, host: &mut Host<Self>) {
        while let Some((turn, request)) = self.work.waiting.front().filter(|_| !self.is_busy(host)).cloned() {
            let still_holds = |it: &mut Prepared| {
                let is_provisional = it.hypothesis.is_provisional && !it.request.is_final;
                let is_same =
                    (it.turn, it.request.revision, &it.request.text) == (turn, request.revision, &request.text);
                is_same && !is_provisional
            };
            let Some(prepared) = self.work.prepared.take_if(still_holds) else {
                return self.prepare(turn, request, host);
            };
            self.work.waiting.pop_front();
            self.carry_out(Prepared { request, ..prepared }, host);
        }
        if !self.is_preparing
            && self.work.waiting.is_empty()
            && let Some((turn, request)) = self.work.partial.take()
        {
            self.prepare(turn, request, host);
        }
    }
}
