//! Runs a request one instruction at a time, and fits new speech into it. A state machine with no I/O: it gives orders.

mod hearing;
#[cfg(test)]
mod tests;
mod working;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use sayso_agent::call::Call;
use sayso_desktop::Screen;
use sayso_pipeline::{Expectation, Offer, Signal, Turn};
use serde_json::{Value, json};

use super::passage::Passage;
use super::task::{Instruction, Judgement, Pending, Query, Relation, Step, Task};
use crate::link::Fault;

/// How long an answer needs no wake phrase.
const ANSWER_WINDOW: Duration = Duration::from_secs(20);
/// What takes up paused work with no wake phrase.
const WAYS_TO_GO_ON: [&str; 4] = ["continue", "carry on", "go on", "resume"];
/// How long paused work can be taken up again.
const PAUSE_LIMIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JobId(u64);

/// Work for the model. It sends no input, so it may begin before a turn is final.
#[derive(Clone, Debug)]
pub enum Job {
    Plan(Task),
    Judge(Instruction, Pending),
    Relate(Task, Option<Query>, Passage),
}

#[derive(Clone, Debug)]
pub enum Thought {
    Planned(Step),
    Judged(Judgement, Option<Arc<Screen>>),
    Related(Relation),
}

#[derive(Debug)]
pub enum Order {
    Think(JobId, Turn, Box<Job>),
    Abandon(JobId),
    Call(Turn, Call),
    Signal(Signal),
    /// A prompt's name and its values.
    Say(Turn, &'static str, Value),
    /// Like `Say`, for a request that was not understood or not carried out.
    GiveUp(Turn, &'static str, Value),
    Ask(Turn, Query),
    Fail(Turn, Fault),
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub instructions: usize,
    /// Actions for one instruction.
    pub attempts: usize,
}

/// A turn that is being understood.
struct Hearing {
    turn: Turn,
    words: Passage,
    is_final: bool,
    job: JobId,
    /// The conductor's `era` when the job began.
    era: u64,
    thought: Option<Result<Thought, Fault>>,
}

/// What is being worked out for the task.
enum Activity {
    Idle,
    Thinking(JobId),
    /// Kept back while new words are being understood.
    Ready(Box<Result<Thought, Fault>>),
}

struct Pause {
    until: Duration,
    query: Option<Query>,
}

pub struct Conductor {
    limits: Limits,
    task: Option<Task>,
    activity: Activity,
    pause: Option<Pause>,
    /// The turn for which an answer is expected, and until when.
    expecting: Option<(Turn, Duration)>,
    hearing: Option<Hearing>,
    /// Final turns that wait for the one in `hearing`.
    unheard: VecDeque<(Turn, Passage)>,
    /// Rises whenever the task or the screen may have changed, which voids what was prepared.
    era: u64,
    jobs: u64,
    orders: Vec<Order>,
}

impl Conductor {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            task: None,
            activity: Activity::Idle,
            pause: None,
            expecting: None,
            hearing: None,
            unheard: VecDeque::new(),
            era: 0,
            jobs: 0,
            orders: Vec::new(),
        }
    }

    /// Goes as far as it can with what it has been told, and returns what is to be done.
    pub fn advance(&mut self, now: Duration) -> Vec<Order> {
        if self.expecting.is_some_and(|(_, until)| until <= now) {
            self.stop_expecting();
        }
        if self.pause.as_ref().is_some_and(|pause| pause.until <= now) && !self.is_listening() {
            self.end_task();
        }
        while self.advance_hearing(now) || self.advance_task(now) {}
        std::mem::take(&mut self.orders)
    }

    pub fn deadline(&self) -> Option<Duration> {
        let paused = self.pause.as_ref().filter(|_| !self.is_listening()).map(|pause| pause.until);
        self.expecting.map(|(_, until)| until).into_iter().chain(paused).min()
    }

    pub fn thought(&mut self, job: JobId, thought: Result<Thought, Fault>) {
        if let Some(hearing) = self.hearing.as_mut().filter(|hearing| hearing.job == job) {
            hearing.thought = Some(thought);
        } else if matches!(self.activity, Activity::Thinking(own) if own == job) {
            self.activity = Activity::Ready(Box::new(thought));
        }
    }

    /// Drops everything. The other stages drop the calls that they hold by themselves.
    pub fn stop(&mut self) {
        self.discard_hearing();
        self.unheard.clear();
        self.end_task();
    }

    fn is_listening(&self) -> bool {
        self.hearing.as_ref().is_some_and(|hearing| hearing.is_final)
    }

    fn think(&mut self, turn: Turn, job: Job) -> JobId {
        self.jobs += 1;
        self.orders.push(Order::Think(JobId(self.jobs), turn, Box::new(job)));
        JobId(self.jobs)
    }

    fn stop_thinking(&mut self) {
        if let Activity::Thinking(job) = std::mem::replace(&mut self.activity, Activity::Idle) {
            self.orders.push(Order::Abandon(job));
        }
    }

    /// Halts the call that is out, if there is one. Its outcome still comes, and says how far it got.
    fn withdraw(&mut self) {
        if let Some(pending) = self.task.as_mut().and_then(Task::call_out).filter(|pending| !pending.withdrawn) {
            pending.withdrawn = true;
            self.orders.push(Order::Signal(Signal::Withdraw(pending.turn)));
        }
    }

    fn end_task(&mut self) {
        self.stop_thinking();
        self.stop_expecting();
        self.era += u64::from(self.task.take().is_some());
        self.pause = None;
    }

    fn pause(&mut self, query: Option<Query>, now: Duration) {
        self.stop_thinking();
        self.withdraw();
        self.era += 1;
        if let Some(task) = &mut self.task {
            task.was_paused = true;
            self.pause = Some(Pause { until: now + PAUSE_LIMIT, query });
        }
    }

    /// Pauses, says why, and listens for what the person wants.
    fn pause_and_say(&mut self, turn: Turn, prompt: &'static str, now: Duration) {
        let first = self.task.as_ref().and_then(|task| task.todo.front());
        let values = json!({ "step": first.map(|instruction| instruction.words.shown()) });
        self.orders.push(Order::GiveUp(turn, prompt, values));
        let query = self.pause.take().and_then(|pause| pause.query);
        self.pause(query, now);
        self.expect_answer(turn, now);
    }

    fn expect_answer(&mut self, turn: Turn, now: Duration) {
        self.stop_expecting();
        self.expecting = Some((turn, now + ANSWER_WINDOW));
        let offer = match self.pause.as_ref().and_then(|pause| pause.query.as_ref()) {
            Some(query) if query.candidates.is_empty() => Offer::FreeText,
            Some(query) => Offer::Choices(query.candidates.iter().map(|candidate| candidate.label.clone()).collect()),
            None => Offer::Choices(WAYS_TO_GO_ON.map(str::to_owned).into()),
        };
        self.orders.push(Order::Signal(Signal::Offered { turn, offer }));
        self.orders.push(Order::Signal(Signal::Expecting { turn, what: Expectation::Answer }));
    }

    fn stop_expecting(&mut self) {
        if let Some((turn, _)) = self.expecting.take() {
            self.orders.push(Order::Signal(Signal::Settled { turn, what: Expectation::Answer }));
        }
    }
}
