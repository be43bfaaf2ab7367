//! The task's own round: plan, call, wait for the outcome, judge, and go on or stop.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::Screen;
use sayso_language::mask::mask;
use sayso_pipeline::{Turn, Verdict};
use sayso_tools::action::Choice;
use sayso_tools::call::{Outcome, Status};
use serde_json::json;

use super::{ModelJob, ModelMessage, TaskActivity, TaskEffect, TaskMachine};
use crate::system_one::task::{
    CandidateCall, ModelQuery, NextMove, OpenParameter, PendingCall, StepJudgement, TaskStep,
};

impl TaskMachine {
    /// The verifier read the app back. That also shows that an interrupted call had sent some input.
    pub fn verified(&mut self, turn: Turn, verdict: Verdict) {
        self.call_out(turn)
            .into_iter()
            .for_each(|pending| pending.verdict = Some(verdict));
    }

    pub fn gate_asks(&mut self, turn: Turn, is_asking: bool) {
        self.call_out(turn)
            .into_iter()
            .for_each(|pending| pending.is_at_gate = is_asking);
    }

    fn call_out(&mut self, turn: Turn) -> Option<&mut PendingCall> {
        self.task.as_mut()?.call_out().filter(|pending| pending.turn == turn)
    }

    /// `only_reads` is set for a tool that changes nothing, and so leaves nothing to judge.
    pub fn outcome(&mut self, outcome: &Outcome, only_reads: bool, now: Duration) {
        self.era += 1;
        let Some(task) = &mut self.task else { return };
        let Some(pending) = task
            .pending
            .as_mut()
            .filter(|pending| pending.call.id == outcome.call.id)
        else {
            return;
        };
        let has_secret = task.todo[0].passages().any(|words| words.has_secret());
        pending.report = Some(if has_secret {
            outcome.call.tool.clone()
        } else {
            mask(&outcome.text)
        });
        pending.shown_args = outcome.call.args.clone();
        let (turn, was_withdrawn, is_outdated) = (task.turn, pending.withdrawn, pending.outdated);
        match outcome.status {
            Status::Done | Status::Rehearsed if is_outdated => task.note_sent(),
            Status::Done if !only_reads => pending.verdict = Some(Verdict::Done),
            Status::Done | Status::Rehearsed => task.finish_first(),
            Status::Unknown => pending.verdict = Some(Verdict::Unknown),
            Status::Interrupted => {
                task.pending.take_if(|pending| pending.verdict.is_none());
                if !was_withdrawn {
                    self.pause(None, now);
                }
            }
            Status::Refused | Status::Denied | Status::Tie if is_outdated => task.pending = None,
            Status::Tie if let Some(query) = tie(outcome) => {
                task.pending = None;
                self.pause(Some(query), now);
                self.expect_answer(turn);
            }
            Status::Failed | Status::Refused | Status::Denied | Status::Tie => {
                if task.todo.len() > 1 {
                    self.orders.push(TaskEffect::Say(turn, "rest_dropped", json!({})));
                }
                self.end_task();
            }
        }
    }

    pub(super) fn advance_task(&mut self, now: Duration) -> bool {
        let is_held = self.pause.is_some() || self.is_listening();
        let Some(task) = self.task.as_mut().filter(|_| !is_held) else {
            return false;
        };
        let turn = task.turn;
        match std::mem::replace(&mut self.activity, TaskActivity::Idle) {
            TaskActivity::Idle => {}
            thinking @ TaskActivity::Thinking(_) => {
                self.activity = thinking;
                return false;
            }
            TaskActivity::Ready(thought) => {
                match *thought {
                    Ok(ModelMessage::Planned(step)) => self.take_step(step, now),
                    Ok(ModelMessage::Judged(judgement, screen)) => self.settle(judgement, screen, now),
                    Ok(ModelMessage::Related(_)) => {}
                    Err(fault) => {
                        let has_begun = task.pending.is_some() || !task.done.is_empty();
                        let is_over = task.todo.len() == 1 && task.pending.is_some();
                        self.orders.push(TaskEffect::Fail(turn, fault));
                        if has_begun && !is_over {
                            self.pause(None, now)
                        } else {
                            self.end_task()
                        }
                    }
                }
                return true;
            }
        }
        let job = match &task.pending {
            Some(PendingCall { report: None, .. }) => return false,
            // The person knows that it is in doubt and wants to go on, so it is passed over. It is never sent again.
            Some(PendingCall {
                doubted: true,
                outdated,
                ..
            }) => {
                if *outdated {
                    task.note_sent()
                } else {
                    task.finish_first()
                }
                return true;
            }
            Some(pending) => ModelJob::Judge(task.todo[0].clone(), pending.clone()),
            None => {
                task.interjections
                    .drain(..)
                    .rev()
                    .for_each(|instruction| task.todo.push_front(instruction));
                let over = match task.todo.front() {
                    None => None,
                    Some(_) if task.done.len() >= self.limits.instructions => {
                        Some(("too_many_steps", self.limits.instructions))
                    }
                    Some(first) if first.sent.len() >= self.limits.attempts => {
                        Some(("too_many_actions", self.limits.attempts))
                    }
                    Some(_) => {
                        let job = ModelJob::Plan(task.clone());
                        self.activity = TaskActivity::Thinking(self.think(turn, job));
                        return false;
                    }
                };
                self.orders
                    .extend(over.map(|(prompt, limit)| TaskEffect::GiveUp(turn, prompt, json!({ "limit": limit }))));
                self.end_task();
                return false;
            }
        };
        self.activity = TaskActivity::Thinking(self.think(turn, job));
        false
    }

    fn take_step(&mut self, TaskStep { length, screen, next }: TaskStep, now: Duration) {
        let Some(task) = &mut self.task else { return };
        let (turn, window) = (task.turn, screen.as_ref().map(|screen| screen.window.id));
        length.into_iter().for_each(|length| task.end_first_at(length));
        let has_moved = std::mem::take(&mut task.was_paused) && task.window.is_some() && task.window != window;
        task.window = window;
        if has_moved {
            self.pause_and_say(turn, "moved", now);
            return self.task.iter_mut().for_each(|task| task.window = None);
        }
        let step = json!({ "step": task.todo[0].words.shown() });
        match next {
            NextMove::Call(call) if task.todo[0].has_sent(&call) => {
                self.orders.push(TaskEffect::GiveUp(turn, "not_twice", step));
                self.end_task();
            }
            NextMove::Call(call) => {
                task.pending = Some(PendingCall::new(call.clone(), turn, screen));
                self.orders.push(TaskEffect::Call(turn, call));
            }
            NextMove::Skip if task.done.is_empty() && task.todo.len() == 1 => {
                self.orders.push(TaskEffect::GiveUp(turn, "nothing_asked", json!({})));
                self.end_task();
            }
            NextMove::Skip => task.finish_first(),
            NextMove::AlreadySo => {
                task.finish_first();
                self.orders.push(TaskEffect::Say(turn, "already_so", json!({})));
            }
            NextMove::Ask(query) => {
                self.orders.push(TaskEffect::Ask(turn, query.clone()));
                self.pause(Some(query), now);
                self.expect_answer(turn);
            }
            NextMove::Unclear(prompt) => {
                self.orders.push(TaskEffect::GiveUp(turn, prompt, step));
                self.end_task();
            }
        }
    }

    fn settle(&mut self, judgement: StepJudgement, screen: Option<Arc<Screen>>, now: Duration) {
        let Some(task) = &mut self.task else { return };
        let Some(pending) = &mut task.pending else { return };
        (task.window, task.was_paused) = (screen.map(|screen| screen.window.id), false);
        let (turn, is_last) = (
            task.turn,
            task.todo.len() == 1 && task.interjections.is_empty() && !pending.outdated,
        );
        match judgement {
            StepJudgement::Complete if !pending.outdated => task.finish_first(),
            StepJudgement::Complete | StepJudgement::Progress => task.note_sent(),
            StepJudgement::Astray if is_last => {
                self.orders.push(TaskEffect::GiveUp(turn, "astray", json!({})));
                self.end_task();
            }
            // The verifier has said as much, and nothing waits on it.
            StepJudgement::Unsure if is_last && !pending.withdrawn => self.end_task(),
            StepJudgement::Astray | StepJudgement::Unsure => {
                pending.doubted = true;
                self.pause_and_say(turn, "in_doubt", now);
            }
        }
    }
}

/// The question that the verifier has just asked about targets that fit equally well.
fn tie(outcome: &Outcome) -> Option<ModelQuery> {
    let ambiguity = outcome.detail.ambiguity()?;
    let name = ambiguity.parameter.as_ref()?;
    let candidate = |choice: &Choice| CandidateCall {
        label: mask(&choice.label),
        value: choice.value.as_str().into(),
    };
    let candidates = ambiguity.choices.iter().map(candidate).collect();
    let (text, tool) = (mask(&outcome.text), outcome.call.tool.clone());
    Some(ModelQuery {
        text,
        tool,
        slot: OpenParameter::Parameter(name.clone()),
        candidates,
    })
}
