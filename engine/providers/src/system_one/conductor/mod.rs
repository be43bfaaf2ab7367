//! Runs a request one instruction at a time, and fits new speech into it. A state machine with no I/O: it gives orders.

mod hearing;
#[cfg(test)]
mod tests;
mod working;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::Screen;
use sayso_pipeline::Turn;
use sayso_tools::call::Call;
use serde_json::{Value, json};

use super::passage::IndexedTranscript;
use super::task::{ModelQuery, PendingCall, Relation, StepJudgement, Task, TaskInstruction, TaskStep};
use crate::link::Fault;

/// What takes up paused work with no wake phrase.
const WAYS_TO_GO_ON: [&str; 4] = ["continue", "carry on", "go on", "resume"];
/// How long paused work can be taken up again.
const PAUSE_LIMIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct JobId(u64);

/// Work for the model. It sends no input, so it may begin before a turn is final.
#[derive(Clone, Debug)]
pub enum ModelJob {
    Plan(Task),
    Judge(TaskInstruction, PendingCall),
    Relate(Task, Option<ModelQuery>, IndexedTranscript),
}

#[derive(Clone, Debug)]
pub enum ModelMessage {
    Planned(TaskStep),
    Judged(StepJudgement, Option<Arc<Screen>>),
    Related(Relation),
}

#[derive(Debug)]
pub enum TaskEffect {
    Think(JobId, Turn, Box<ModelJob>),
    Abandon(JobId),
    Call(Turn, Call),
    /// The turn is understood, so work that it has not withdrawn goes on.
    Resume(Turn),
    Withdraw(Turn),
    /// For one of these labels, or for any words.
    Listen(Turn, Option<Vec<String>>),
    StopListening,
    /// A prompt's name and its values.
    Say(Turn, &'static str, Value),
    /// Like `Say`, for a request that was not understood or not carried out.
    GiveUp(Turn, &'static str, Value),
    Ask(Turn, ModelQuery),
    Fail(Turn, Fault),
}

#[derive(Clone, Copy, Debug)]
pub struct TaskLimits {
    pub instructions: usize,
    /// Actions for one instruction.
    pub attempts: usize,
}

/// A turn that is being understood.
struct OpenUtterance {
    turn: Turn,
    words: IndexedTranscript,
    is_final: bool,
    job: JobId,
    /// The conductor's `era` when the job began.
    era: u64,
    thought: Option<Result<ModelMessage, Fault>>,
}

/// What is being worked out for the task.
enum TaskActivity {
    Idle,
    Thinking(JobId),
    /// Kept back while new words are being understood.
    Ready(Box<Result<ModelMessage, Fault>>),
}

struct TaskPause {
    until: Duration,
    query: Option<ModelQuery>,
}

pub struct TaskMachine {
    limits: TaskLimits,
    task: Option<Task>,
    activity: TaskActivity,
    pause: Option<TaskPause>,
    is_expecting: bool,
    hearing: Option<OpenUtterance>,
    /// Final turns that wait for the one in `hearing`.
    unheard: VecDeque<(Turn, IndexedTranscript)>,
    /// Rises whenever the task or the screen may have changed, which voids what was prepared.
    era: u64,
    jobs: u64,
    orders: Vec<TaskEffect>,
}

impl TaskMachine {
    pub fn new(limits: TaskLimits) -> Self {
        Self {
            limits,
            task: None,
            activity: TaskActivity::Idle,
            pause: None,
            is_expecting: false,
            hearing: None,
            unheard: VecDeque::new(),
            era: 0,
            jobs: 0,
            orders: Vec::new(),
        }
    }

    /// Goes as far as it can with what it has been told, and returns what is to be done.
    pub fn advance(&mut self, now: Duration) -> Vec<TaskEffect> {
        if self.pause.as_ref().is_some_and(|pause| pause.until <= now) && !self.is_listening() {
            self.end_task();
        }
        while self.advance_hearing(now) || self.advance_task(now) {}
        std::mem::take(&mut self.orders)
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.pause
            .as_ref()
            .filter(|_| !self.is_listening())
            .map(|pause| pause.until)
    }

    pub fn thought(&mut self, job: JobId, thought: Result<ModelMessage, Fault>) {
        if let Some(hearing) = self.hearing.as_mut().filter(|hearing| hearing.job == job) {
            hearing.thought = Some(thought);
        } else if matches!(self.activity, TaskActivity::Thinking(own) if own == job) {
            self.activity = TaskActivity::Ready(Box::new(thought));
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

    fn think(&mut self, turn: Turn, job: ModelJob) -> JobId {
        self.jobs += 1;
        self.orders
            .push(TaskEffect::Think(JobId(self.jobs), turn, Box::new(job)));
        JobId(self.jobs)
    }

    fn stop_thinking(&mut self) {
        if let TaskActivity::Thinking(job) = std::mem::replace(&mut self.activity, TaskActivity::Idle) {
            self.orders.push(TaskEffect::Abandon(job));
        }
    }

    /// Halts the call that is out, if there is one. Its outcome still comes, and says how far it got.
    fn withdraw(&mut self) {
        if let Some(pending) = self
            .task
            .as_mut()
            .and_then(Task::call_out)
            .filter(|pending| !pending.withdrawn)
        {
            pending.withdrawn = true;
            self.orders.push(TaskEffect::Withdraw(pending.turn));
        }
    }

    fn end_task(&mut self) {
        self.stop_thinking();
        self.stop_expecting();
        self.era += u64::from(self.task.take().is_some());
        self.pause = None;
    }

    fn pause(&mut self, query: Option<ModelQuery>, now: Duration) {
        self.stop_thinking();
        self.withdraw();
        self.era += 1;
        if let Some(task) = &mut self.task {
            task.was_paused = true;
            self.pause = Some(TaskPause {
                until: now + PAUSE_LIMIT,
                query,
            });
        }
    }

    /// Pauses, says why, and listens for what the person wants.
    fn pause_and_say(&mut self, turn: Turn, prompt: &'static str, now: Duration) {
        let first = self.task.as_ref().and_then(|task| task.todo.front());
        let values = json!({ "step": first.map(|instruction| instruction.words.shown()) });
        self.orders.push(TaskEffect::GiveUp(turn, prompt, values));
        let query = self.pause.take().and_then(|pause| pause.query);
        self.pause(query, now);
        self.expect_answer(turn);
    }

    fn expect_answer(&mut self, turn: Turn) {
        self.is_expecting = true;
        let labels = match self.pause.as_ref().and_then(|pause| pause.query.as_ref()) {
            Some(query) if query.candidates.is_empty() => None,
            Some(query) => Some(
                query
                    .candidates
                    .iter()
                    .map(|candidate| candidate.label.clone())
                    .collect(),
            ),
            None => Some(WAYS_TO_GO_ON.map(str::to_owned).into()),
        };
        self.orders.push(TaskEffect::Listen(turn, labels));
    }

    fn stop_expecting(&mut self) {
        if std::mem::take(&mut self.is_expecting) {
            self.orders.push(TaskEffect::StopListening);
        }
    }
}
