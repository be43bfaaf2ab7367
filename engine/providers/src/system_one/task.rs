//! The checkpoint: what was asked, what is done, and the one action whose effect is still open.

use std::collections::VecDeque;
use std::sync::Arc;

use sayso_desktop::{Screen, WindowId};
use sayso_pipeline::{Turn, Verdict};
use sayso_tools::call::Call;
use serde_json::{Map, Value, json};

use super::passage::{IndexedTranscript, WordId};

/// What a plan has to settle for one call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OpenParameter {
    Tool,
    Parameter(String),
}

/// One way to fill a slot.
#[derive(Clone, Debug, PartialEq)]
pub struct CandidateCall {
    /// How to say it. Never a secret.
    pub label: String,
    pub value: Value,
}

/// Something that the person is asked. With no candidates, their answer is words to take the value from.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelQuery {
    pub text: String,
    pub tool: String,
    pub slot: OpenParameter,
    pub candidates: Vec<CandidateCall>,
}

#[derive(Clone, Debug)]
pub struct TaskInstruction {
    pub words: IndexedTranscript,
    /// It is known to be one instruction. Until then, more may follow in the same words.
    pub is_single: bool,
    /// Later words, each with the word of this instruction that it is about.
    pub corrections: Vec<(WordId, IndexedTranscript)>,
    /// What the person chose when asked.
    pub tool: Option<String>,
    pub args: Map<String, Value>,
    /// The calls that sent input for it, each with its report. None of them is ever made again.
    pub sent: Vec<(Call, String)>,
}

impl TaskInstruction {
    pub fn new(words: IndexedTranscript) -> Self {
        Self {
            words,
            is_single: false,
            corrections: Vec::new(),
            tool: None,
            args: Map::new(),
            sent: Vec::new(),
        }
    }

    /// Ends it before the word `index`, and returns what follows.
    pub fn end_at(&mut self, index: usize) -> Option<Self> {
        self.is_single = true;
        let mut rest = Self::new(self.words.split_off(index));
        rest.corrections = self
            .corrections
            .extract_if(.., |(about, _)| rest.words.holds(*about))
            .collect();
        (!rest.words.is_empty()).then_some(rest)
    }

    /// Its own words, and then those of its corrections.
    pub fn passages(&self) -> impl Iterator<Item = &IndexedTranscript> {
        std::iter::once(&self.words).chain(self.corrections.iter().map(|(_, words)| words))
    }

    pub fn has_sent(&self, call: &Call) -> bool {
        self.sent
            .iter()
            .any(|(sent, _)| sent.tool == call.tool && sent.args == call.args)
    }

    /// As part of a model's state.
    pub fn describe(&self) -> Value {
        let mut state = json!({ "request": self.words.shown() });
        if !self.corrections.is_empty() {
            state["corrections"] = self.passages().skip(1).map(IndexedTranscript::shown).collect();
        }
        if !self.sent.is_empty() {
            state["actions_so_far"] = self.sent.iter().map(|(_, report)| report.as_str()).collect();
        }
        state
    }
}

/// An action of the first instruction, noted before it is sent.
#[derive(Clone, Debug)]
pub struct PendingCall {
    pub call: Call,
    pub turn: Turn,
    pub before: Option<Arc<Screen>>,
    /// Its arguments as the dispatcher let them be seen, once the call has ended.
    pub shown_args: Map<String, Value>,
    /// What code read back. `None` while no input is known to have been sent.
    pub verdict: Option<Verdict>,
    /// The verifier's sentence, once the call has ended.
    pub report: Option<String>,
    /// The gate is waiting for the person's answer about it.
    pub is_at_gate: bool,
    pub withdrawn: bool,
    /// The person corrected its instruction after it was planned.
    pub outdated: bool,
    /// The person has been told that it is in doubt.
    pub doubted: bool,
}

impl PendingCall {
    pub fn new(call: Call, turn: Turn, before: Option<Arc<Screen>>) -> Self {
        Self {
            call,
            turn,
            before,
            shown_args: Map::new(),
            verdict: None,
            report: None,
            is_at_gate: false,
            withdrawn: false,
            outdated: false,
            doubted: false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Task {
    /// The latest turn that shaped it, which its next calls carry.
    pub turn: Turn,
    pub todo: VecDeque<TaskInstruction>,
    /// Instructions that go first once the pending action is settled.
    pub interjections: Vec<TaskInstruction>,
    pub done: Vec<String>,
    pub pending: Option<PendingCall>,
    /// The window that was in front at the last look.
    pub window: Option<WindowId>,
    /// It has been paused since that look, so the person may have moved to another window.
    pub was_paused: bool,
}

impl Task {
    pub fn new(turn: Turn, words: IndexedTranscript) -> Self {
        let todo = [TaskInstruction::new(words)].into();
        Self {
            turn,
            todo,
            interjections: Vec::new(),
            done: Vec::new(),
            pending: None,
            window: None,
            was_paused: false,
        }
    }

    /// The pending action, while its call has no outcome yet.
    pub fn call_out(&mut self) -> Option<&mut PendingCall> {
        self.pending.as_mut().filter(|pending| pending.report.is_none())
    }

    pub fn end_first_at(&mut self, index: usize) {
        if let Some(rest) = self.todo.front_mut().and_then(|first| first.end_at(index)) {
            self.todo.insert(1, rest);
        }
    }

    pub fn finish_first(&mut self) {
        self.pending = None;
        self.done
            .extend(self.todo.pop_front().map(|instruction| instruction.words.shown()));
    }

    /// Closes the pending action and leaves its instruction open.
    pub fn note_sent(&mut self) {
        if let (Some(pending), Some(first)) = (self.pending.take(), self.todo.front_mut()) {
            first.sent.push((pending.call, pending.report.unwrap_or_default()));
        }
    }

    /// Ties `words` to the unfinished instruction that holds `about`, and returns its position.
    pub fn correct(&mut self, about: WordId, words: &IndexedTranscript) -> Option<usize> {
        let position = self
            .todo
            .iter()
            .position(|instruction| instruction.words.holds(about))?;
        self.todo[position].corrections.push((about, words.clone()));
        Some(position)
    }

    pub fn fill(&mut self, query: &ModelQuery, value: Value) {
        let Some(first) = self.todo.front_mut() else { return };
        match &query.slot {
            OpenParameter::Tool => first.tool = value.as_str().map(str::to_owned),
            OpenParameter::Parameter(name) => {
                first.tool = Some(query.tool.clone());
                first.args.insert(name.clone(), value);
            }
        }
    }
}

/// What the planner made of the first instruction.
#[derive(Clone, Debug)]
pub struct TaskStep {
    /// How many words that instruction has, if that was settled.
    pub length: Option<usize>,
    pub screen: Option<Arc<Screen>>,
    pub next: NextMove,
}

#[derive(Clone, Debug)]
pub enum NextMove {
    Call(Call),
    /// It asks for nothing.
    Skip,
    AlreadySo,
    Ask(ModelQuery),
    /// The name of the prompt that says why nothing can be done.
    Unclear(&'static str),
}

/// What looking again showed about the pending action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepJudgement {
    Complete,
    /// It worked, and the instruction needs more.
    Progress,
    /// It did something other than what was asked.
    Astray,
    Unsure,
}

/// How new words bear on unfinished work.
#[derive(Clone, Debug)]
pub enum Relation {
    Replace,
    /// With a word of the part that they change, unless that part is finished.
    Revise(Option<WordId>),
    Resume,
    /// With the word at which the added work begins.
    Append(usize),
    Cancel,
    /// They pick a candidate of the open query.
    Answer(Box<ModelQuery>, Value),
    /// They leave the gate's question open: small talk, or a call that only reads.
    Aside(Option<Call>),
    Unclear,
}
