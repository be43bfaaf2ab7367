//! New words: prepared early, acted on late, and fitted into the work that is unfinished.

use std::time::Duration;

use sayso_pipeline::Turn;
use serde_json::json;

use super::{ModelJob, ModelMessage, OpenUtterance, TaskActivity, TaskEffect, TaskMachine};
use crate::system_one::passage::{IndexedTranscript, WordId};
use crate::system_one::task::{Relation, Task, TaskInstruction};

const UNHEARD_LIMIT: usize = 8;

impl TaskMachine {
    /// Words that are not final are only prepared, and none at all discard the preparation.
    pub fn hear(&mut self, turn: Turn, words: IndexedTranscript, is_final: bool) {
        if self.is_listening() {
            if is_final && self.unheard.len() < UNHEARD_LIMIT {
                self.unheard.push_back((turn, words));
            } else if is_final {
                self.refuse(turn, "too_many_turns", UNHEARD_LIMIT);
            }
            return;
        }
        if is_final {
            self.stop_expecting();
        }
        let era = self.era;
        let is_prepared = |it: &&mut OpenUtterance| {
            it.turn == turn && it.era == era && it.words.reads_like(&words) && !matches!(it.thought, Some(Err(_)))
        };
        if let Some(hearing) = self.hearing.as_mut().filter(is_prepared) {
            hearing.is_final = is_final;
            return;
        }
        self.discard_hearing();
        if !words.is_empty() {
            let query = self.pause.as_ref().and_then(|pause| pause.query.clone());
            let job = match &self.task {
                Some(task) => ModelJob::Relate(task.clone(), query, words.clone()),
                None => ModelJob::Plan(Task::new(turn, words.clone())),
            };
            self.hearing = Some(OpenUtterance {
                turn,
                words,
                is_final,
                job: self.think(turn, job),
                era,
                thought: None,
            });
        } else if is_final {
            self.orders.push(TaskEffect::Resume(turn));
        }
    }

    /// For a turn that is over a limit. It may have been a correction, so the task is dropped too.
    pub fn refuse(&mut self, turn: Turn, prompt: &'static str, limit: usize) {
        self.withdraw();
        self.end_task();
        self.orders.push(TaskEffect::Resume(turn));
        self.orders
            .push(TaskEffect::GiveUp(turn, prompt, json!({ "limit": limit })));
    }

    /// Another stage has made a call for a later turn, as the templates do in `hybrid`.
    pub fn overtaken(&mut self, by: Turn, now: Duration) {
        if self.task.as_ref().is_some_and(|task| task.turn.number < by.number) {
            self.stop_expecting();
            if self.pause.is_none() {
                self.pause(None, now);
                self.orders.push(TaskEffect::Say(by, "set_aside", json!({})));
            }
        }
    }

    pub(super) fn discard_hearing(&mut self) {
        if let Some(OpenUtterance { job, thought: None, .. }) = self.hearing.take() {
            self.orders.push(TaskEffect::Abandon(job));
        }
    }

    pub(super) fn advance_hearing(&mut self, now: Duration) -> bool {
        let understood = self
            .hearing
            .take_if(|hearing| hearing.is_final && hearing.thought.is_some());
        let Some(OpenUtterance {
            turn,
            words,
            thought: Some(thought),
            ..
        }) = understood
        else {
            return false;
        };
        match thought {
            Ok(ModelMessage::Related(relation)) => self.amend(turn, words, relation, now),
            Ok(planned) => {
                self.begin(turn, words);
                self.activity = TaskActivity::Ready(Box::new(Ok(planned)));
            }
            Err(fault) => {
                // The words may have been a correction, so what they interrupted must not simply go on.
                let query = self.pause.take().and_then(|pause| pause.query);
                self.pause(query, now);
                self.orders.push(TaskEffect::Fail(turn, fault));
            }
        }
        self.orders.push(TaskEffect::Resume(turn));
        if let Some((turn, words)) = self.unheard.pop_front() {
            self.hear(turn, words, true);
        }
        true
    }

    fn begin(&mut self, turn: Turn, words: IndexedTranscript) {
        self.withdraw();
        self.end_task();
        self.task = Some(Task::new(turn, words));
        self.era += 1;
    }

    fn amend(&mut self, turn: Turn, mut words: IndexedTranscript, relation: Relation, now: Duration) {
        match (relation, &mut self.task) {
            (Relation::Cancel, _) => {
                self.withdraw();
                self.end_task();
                return self.orders.push(TaskEffect::Say(turn, "cancelled", json!({})));
            }
            (Relation::Aside(Some(call)), _) => return self.orders.push(TaskEffect::Call(turn, call)),
            (Relation::Aside(None), _) => {
                return self.orders.push(TaskEffect::GiveUp(turn, "nothing_asked", json!({})));
            }
            // The task ended while these words were being understood.
            (Relation::Resume | Relation::Answer(..), None) => return,
            (Relation::Replace, _) | (_, None) => return self.begin(turn, words),
            (Relation::Unclear, _) => return self.pause_and_say(turn, "ask_relation", now),
            (Relation::Resume, _) => {}
            (Relation::Append(start), Some(task)) => task.todo.push_back(TaskInstruction::new(words.split_off(start))),
            (Relation::Answer(query, value), Some(task)) => task.fill(&query, value),
            (Relation::Revise(about), _) => self.revise(about, words),
        }
        self.task.iter_mut().for_each(|task| task.turn = turn);
        self.pause = None;
        self.era += 1;
    }

    fn revise(&mut self, about: Option<WordId>, words: IndexedTranscript) {
        let Some(task) = &mut self.task else { return };
        match about.and_then(|about| task.correct(about, &words)) {
            Some(0) => {
                task.pending.iter_mut().for_each(|pending| pending.outdated = true);
                let first = &mut task.todo[0];
                (first.tool, first.args) = Default::default();
            }
            Some(_) => return,
            // Finished steps are not undone: the correction is work of its own, ahead of all that has not begun.
            None => task.interjections.push(TaskInstruction::new(words)),
        }
        self.withdraw();
        self.stop_thinking();
    }
}
