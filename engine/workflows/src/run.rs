//! One run: where it is, what it knows, and what it needs next.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use sayso_pipeline::data::Template;
use sayso_tools::recall::MemoryNote;
use sayso_tools::tool::{fill, for_platform};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::program::{Instruction, Op, ToolStep, Workflow};
use crate::recollect::MemoryQuery;

const MOST_ITEMS: usize = 1000;
/// Steps in a row that wait for nothing. They are taken on the scheduler's thread.
const MOST_AT_ONCE: usize = 10_000;

/// All that is needed to go on after a restart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub workflow: String,
    pub fingerprint: u64,
    pub started: Timestamp,
    pub inputs: Map<String, Value>,
    at: usize,
    /// The gate let the call at `at` through, and it is not one that may be made twice.
    pub sent: bool,
    /// The first of the repeatable calls that lead up to `at`. A resumed run looks again from there.
    anchor: Option<usize>,
    variables: Map<String, Value>,
    /// The items still to come, last first, by the position of their loop.
    loops: BTreeMap<usize, Vec<Value>>,
    pub has_spoken: bool,
}

pub enum Need {
    Call(ToolStep, Map<String, Value>),
    Say(String),
    Ask(String),
    Memory(MemoryQuery),
    End,
}

pub struct Run {
    pub program: Arc<Workflow>,
    pub progress: Progress,
}

impl Run {
    pub fn new(program: Arc<Workflow>, inputs: Map<String, Value>, started: Timestamp) -> Self {
        let (workflow, fingerprint, variables) = (program.name.clone(), program.fingerprint, inputs.clone());
        Self {
            program,
            progress: Progress {
                workflow,
                fingerprint,
                started,
                inputs,
                variables,
                ..Progress::default()
            },
        }
    }

    pub fn instruction(&self) -> Option<&Instruction> {
        self.program.instructions.get(self.progress.at)
    }

    pub fn tool_step(&self) -> Option<&ToolStep> {
        self.instruction()
            .and_then(|it| if let Op::Call(step) = &it.op { Some(step) } else { None })
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.progress.variables.insert(name.to_owned(), value);
    }

    /// Takes the steps that need nobody, up to one that does. `Err` is what is wrong with the step that it is at.
    pub fn need(&mut self, notes: &mut Vec<MemoryNote>) -> Result<Need, String> {
        let program = Arc::clone(&self.program);
        for _ in 0..MOST_AT_ONCE {
            let (at, values) = (self.progress.at, Value::Object(self.progress.variables.clone()));
            let Some(Instruction { op, start, result, .. }) = program.instructions.get(at) else {
                return Ok(Need::End);
            };
            let words =
                |it: &Template| Ok::<_, String>(it.render(&values)?.split_whitespace().collect::<Vec<_>>().join(" "));
            let mut next = at + 1;
            match op {
                Op::Call(step) => {
                    let args = fill(&step.with, &values)?.as_object().cloned().unwrap_or_default();
                    if step.repeatable {
                        self.progress.anchor.get_or_insert(*start);
                    }
                    return Ok(Need::Call(step.clone(), args));
                }
                Op::Say(text) => return words(text).map(Need::Say),
                Op::Ask(text) => return words(text).map(Need::Ask),
                Op::Rank { list, by, query } => {
                    let (items, by, query) = (items(list, &values)?, by.clone(), query.clone());
                    return Ok(Need::Memory(MemoryQuery::Rank { items, by, query }));
                }
                Op::Draft(it) => {
                    let (to, topic, words) = (words(&it.to)?, words(&it.topic)?, it.words.render(&values)?);
                    return Ok(Need::Memory(MemoryQuery::Draft { to, topic, words }));
                }
                Op::Let(templates) => {
                    for (name, template) in templates {
                        self.set(name, fill(&for_platform(template), &values)?);
                    }
                }
                Op::Note(note) => {
                    notes.push(serde_json::from_value(fill(note, &values)?).map_err(|it| it.to_string())?)
                }
                Op::Branch { condition, when, to } if holds(&condition.evaluate(&values)?) == *when => next = *to,
                Op::Branch { .. } => {}
                Op::Jump(to) => next = *to,
                Op::Loop(list) => {
                    _ = self
                        .progress
                        .loops
                        .insert(next, items(list, &values)?.into_iter().rev().collect())
                }
                Op::Next { end } => {
                    self.progress.anchor = None;
                    match self.progress.loops.get_mut(&at).and_then(Vec::pop).zip(result.as_ref()) {
                        Some((item, name)) => self.set(name, item),
                        None => next = *end,
                    }
                }
            }
            self.progress.at = next;
        }
        Err(format!("it took over {MOST_AT_ONCE} steps without doing anything"))
    }

    /// The step that it is at is over, with this result.
    pub fn complete(&mut self, result: Value) {
        if let Some(name) = self.instruction().and_then(|it| it.result.clone()) {
            self.set(&name, result);
        }
        if !self.tool_step().is_some_and(|step| step.repeatable) {
            self.progress.anchor = None;
        }
        (self.progress.at, self.progress.sent) = (self.progress.at + 1, false);
    }

    /// Leaves the part that it is in, or else one step.
    pub fn skip(&mut self) {
        match self.instruction().and_then(|it| it.part_end) {
            Some(end) => (self.progress.at, self.progress.sent) = (end, false),
            None => self.complete(json!(null)),
        }
        self.progress.anchor = None;
    }

    /// Gets ready to go on after a break. Returns the tool that may have acted unseen, which is passed over.
    pub fn pick_up(&mut self) -> Option<String> {
        self.set("resumed", true.into());
        let tool = self
            .tool_step()
            .filter(|_| self.progress.sent)
            .map(|step| step.tool.clone());
        match tool {
            Some(_) => self.complete(json!({ "status": "unknown" })),
            None => self.progress.at = self.progress.anchor.unwrap_or(self.progress.at),
        }
        tool
    }
}

fn items(list: &Template, values: &Value) -> Result<Vec<Value>, String> {
    match list.evaluate(values)? {
        Value::Null => Ok(Vec::new()),
        Value::Array(items) if items.len() <= MOST_ITEMS => Ok(items),
        Value::Array(_) => Err(format!("the list is over the limit of {MOST_ITEMS} items")),
        _ => Err(format!("{} is not a list", list.source())),
    }
}

fn holds(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(truth) => *truth,
        Value::Number(number) => number.as_f64() != Some(0.0),
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(entries) => !entries.is_empty(),
    }
}
