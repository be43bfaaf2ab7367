//! Takes runs from step to step. No I/O: time is an input, and effects are the output.

use std::time::Duration;

use jiff::Zoned;
use sayso_pipeline::{Event, Expectation, Signal, Turn};
use sayso_tools::call::{Call, CallId, Detail, Narration, Outcome, Status};
use sayso_tools::recall::MemoryNote;
use serde_json::{Value, json};

use crate::file::spoken;
use crate::recollect::MemoryQuery;
use crate::run::{Need, Progress, Run};
use crate::state::{Claim, Steering, WorkflowCommand};

/// An unfinished run is forgotten after this: the screen that it knew is long gone.
pub const KEPT_FOR: Duration = Duration::from_secs(12 * 3600);
/// For this long after a pause, a bare "continue" means the run and not a button of that name.
const STEERABLE_FOR: Duration = Duration::from_secs(300);
/// A reply that is not reported as played by then went to a device that has gone.
const SPEECH_LIMIT: Duration = Duration::from_secs(300);
/// How often a call is made while it reports itself `unfinished`.
const MOST_TRIES: usize = 6;

#[derive(Debug)]
pub enum WorkflowEffect {
    /// Comes before the call that it accounts for.
    Save(Progress),
    Forget(String),
    Call(Turn, Call),
    /// The run's own words. The stage answers with [`WorkflowMachine::delivered`].
    Speak(Turn, String),
    /// A prompt of the `workflow` set, or as an error if the flag is set.
    Tell(Turn, &'static str, Value, bool),
    Emit(Turn, Event),
    Signal(Signal),
    Consult(u64, MemoryQuery),
    Note(MemoryNote),
}

enum Wait {
    Outcome { id: CallId, acted: bool, declined: bool },
    Speech,
    Answer,
    Memory(u64),
}

struct Active {
    run: Run,
    /// The turn that last spoke to it.
    turn: Turn,
    wait: Wait,
    deadline: Option<Duration>,
    tries: usize,
    /// What to do once the call in hand has been called off.
    then: Option<(Turn, Option<WorkflowCommand>)>,
}

struct Paused {
    run: Run,
    steerable_until: Option<Duration>,
    kept_until: Duration,
    /// Nothing else has been asked for since.
    is_latest: bool,
}

pub struct WorkflowMachine {
    answer_within: Duration,
    is_rehearsal: bool,
    active: Option<Active>,
    /// The latest last.
    paused: Vec<Paused>,
    errands: u64,
    pub effects: Vec<WorkflowEffect>,
}

impl WorkflowMachine {
    pub fn new(answer_within: Duration, is_rehearsal: bool) -> Self {
        Self {
            answer_within,
            is_rehearsal,
            active: None,
            paused: Vec::new(),
            errands: 0,
            effects: Vec::new(),
        }
    }

    /// Takes in a run that was paused `age` ago.
    pub fn keep(&mut self, run: Run, age: Duration, now: Duration) {
        let kept_until = now + KEPT_FOR.saturating_sub(age);
        self.paused.push(Paused {
            run,
            steerable_until: Some(now + STEERABLE_FOR),
            kept_until,
            is_latest: true,
        });
    }

    pub fn drop_paused(&mut self, is_dropped: impl Fn(&str) -> bool) {
        self.paused.retain(|it| !is_dropped(&it.run.program.name));
    }

    pub fn claim(&self) -> Claim {
        let active = self.active.as_ref();
        Claim {
            running: active.map(|it| it.run.program.name.clone()),
            steerable: active.is_some() || self.paused.iter().any(|it| it.steerable_until.is_some()),
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        let paused = self.paused.iter().map(|it| it.steerable_until.unwrap_or(it.kept_until));
        paused.chain(self.active.as_ref().and_then(|it| it.deadline)).min()
    }

    pub fn tick(&mut self, now: Duration) {
        if let Some(active) = self.active.take_if(|it| it.deadline.is_some_and(|at| at <= now)) {
            self.tell(active.turn, "waiting", &active.run);
            self.park(active, now);
        }
        self.paused
            .iter_mut()
            .for_each(|it| _ = it.steerable_until.take_if(|until| *until <= now));
        let expired: Vec<_> = self.paused.extract_if(.., |it| it.kept_until <= now).collect();
        expired.iter().for_each(|it| self.close(&it.run, "abandoned"));
    }

    /// Someone is there again, after a restart or a lost connection.
    pub fn remind(&mut self, turn: Turn, now: Duration) {
        if let Some(paused) = self
            .paused
            .last_mut()
            .filter(|it| self.active.is_none() && !it.run.program.afresh)
        {
            paused.steerable_until = Some(now + STEERABLE_FOR);
            self.effects
                .push(WorkflowEffect::Tell(turn, "unfinished", about(&paused.run), false));
        }
    }

    /// With no order, the run in hand is paused without a word.
    pub fn obey(&mut self, turn: Turn, order: Option<WorkflowCommand>, date: &Zoned, now: Duration) {
        if let Some(mut active) = self.active.take() {
            if let Wait::Outcome { .. } = active.wait {
                if !matches!(order, Some(WorkflowCommand::Steer(Steering::Resume))) {
                    self.effects.push(WorkflowEffect::Signal(Signal::Withdraw(active.turn)));
                    active.then = Some((turn, order.or(active.then.and_then(|(_, order)| order))));
                }
                self.active = Some(active);
                return;
            }
            self.park(active, now);
        }
        let run = match order {
            None => return,
            Some(WorkflowCommand::Start(program, inputs)) => {
                let earlier = self
                    .paused
                    .extract_if(.., |it| it.run.program.name == program.name)
                    .last();
                let is_same = |it: &Progress| it.fingerprint == program.fingerprint && it.inputs == inputs;
                match earlier.map(|it| it.run) {
                    Some(run) if !program.afresh && is_same(&run.progress) => self.pick_up(turn, run),
                    earlier => {
                        earlier.iter().for_each(|run| self.close(run, "abandoned"));
                        Run::new(program, inputs, date.timestamp())
                    }
                }
            }
            Some(WorkflowCommand::Steer(how)) => match (how, self.paused.pop()) {
                (_, None) => {
                    return self
                        .effects
                        .push(WorkflowEffect::Tell(turn, "none_under_way", json!({}), false));
                }
                (Steering::Resume, Some(paused)) => self.pick_up(turn, paused.run),
                (Steering::Skip, Some(mut paused)) => {
                    paused.run.skip();
                    paused.run.progress.has_spoken = false;
                    paused.run
                }
                (Steering::Pause, Some(paused)) => {
                    self.tell(turn, "paused", &paused.run);
                    return self.keep(paused.run, Duration::ZERO, now);
                }
                (Steering::Cancel, Some(paused)) => {
                    self.tell(turn, "cancelled", &paused.run);
                    return self.close(&paused.run, "cancelled");
                }
            },
        };
        let mut active = Active {
            run,
            turn,
            wait: Wait::Speech,
            deadline: None,
            tries: 0,
            then: None,
        };
        active.run.set("today", json!(date.date().to_string()));
        self.advance(active, now);
    }

    /// Pauses at once, for when the call in hand may never be heard of again.
    pub fn halt(&mut self, now: Duration) {
        self.active.take().into_iter().for_each(|active| self.park(active, now));
    }

    /// The run could not be saved, so its next call was not made.
    pub fn cannot_save(&mut self, values: Value, now: Duration) {
        if let Some(active) = self.active.take() {
            self.effects
                .push(WorkflowEffect::Tell(active.turn, "cannot_write", values, true));
            self.keep(active.run, Duration::ZERO, now);
        }
    }

    fn pick_up(&mut self, turn: Turn, mut run: Run) -> Run {
        let mut values = about(&run);
        values["passed_over"] = json!(run.pick_up().as_deref().map(spoken));
        self.effects.push(WorkflowEffect::Tell(turn, "resuming", values, false));
        run
    }

    fn advance(&mut self, mut active: Active, now: Duration) {
        let (turn, mut notes) = (active.turn, Vec::new());
        let need = active.run.need(&mut notes);
        self.effects.extend(notes.into_iter().map(WorkflowEffect::Note));
        self.effects.push(WorkflowEffect::Save(active.run.progress.clone()));
        active.deadline = None;
        active.wait = match need {
            Ok(Need::Call(step, args)) => {
                let is_for_the_ear = step.only_reads && active.run.instruction().is_some_and(|it| it.result.is_none());
                let narration = if is_for_the_ear {
                    Narration::Everything
                } else {
                    Narration::OnlyFailures
                };
                let call = Call {
                    narration,
                    ..Call::new(step.tool, args)
                };
                active.run.progress.has_spoken |= is_for_the_ear;
                let wait = Wait::Outcome {
                    id: call.id,
                    acted: false,
                    declined: false,
                };
                self.effects.push(WorkflowEffect::Call(turn, call));
                wait
            }
            Ok(Need::Say(text)) if text.is_empty() => return self.complete(active, Value::Null, now),
            Ok(Need::Say(text)) => self.speak(&mut active, text, Wait::Speech, now),
            Ok(Need::Ask(text)) => {
                self.effects.push(WorkflowEffect::Signal(Signal::expecting(
                    turn,
                    Expectation::WorkflowAnswer,
                )));
                self.effects.push(WorkflowEffect::Emit(
                    turn,
                    Event::Asked {
                        tool: "run_workflow".into(),
                        text: text.clone(),
                    },
                ));
                self.speak(&mut active, text, Wait::Answer, now)
            }
            Ok(Need::Memory(errand)) => {
                self.errands += 1;
                self.effects.push(WorkflowEffect::Consult(self.errands, errand));
                Wait::Memory(self.errands)
            }
            Ok(Need::End) => {
                if !active.run.progress.has_spoken {
                    self.tell(turn, "finished", &active.run);
                }
                return self.close(&active.run, "done");
            }
            Err(cause) => return self.give_up(&active, &cause),
        };
        self.active = Some(active);
    }

    fn speak(&mut self, active: &mut Active, text: String, wait: Wait, now: Duration) -> Wait {
        self.effects.push(WorkflowEffect::Speak(active.turn, text));
        (active.deadline, active.run.progress.has_spoken) = (Some(now + SPEECH_LIMIT), true);
        wait
    }

    fn complete(&mut self, mut active: Active, result: Value, now: Duration) {
        active.run.complete(result);
        self.advance(Active { tries: 0, ..active }, now);
    }

    fn give_up(&mut self, active: &Active, cause: &str) {
        let place = active.run.instruction().map(|it| it.place.clone()).unwrap_or_default();
        let values = json!({ "file": place.file.rsplit('/').next(), "line": place.line, "cause": cause });
        self.effects
            .push(WorkflowEffect::Tell(active.turn, "faulty", values, true));
        self.close(&active.run, "failed");
    }

    pub fn delivered(&mut self, whole: bool, now: Duration) {
        if let Some(active) = self.active.take_if(|it| matches!(it.wait, Wait::Speech)) {
            if whole {
                self.complete(active, Value::Null, now)
            } else {
                self.park(active, now)
            }
        } else {
            self.prolong(now);
        }
    }

    /// Gives an open question its full time again.
    pub fn prolong(&mut self, now: Duration) {
        if let Some(active) = self.active.as_mut().filter(|it| matches!(it.wait, Wait::Answer)) {
            active.deadline = Some(now + self.answer_within);
        }
    }

    pub fn answer(&mut self, turn: Turn, text: &str, now: Duration) {
        if let Some(active) = self.active.take_if(|it| matches!(it.wait, Wait::Answer)) {
            self.effects.push(WorkflowEffect::Signal(Signal::Settled {
                turn: active.turn,
                what: Expectation::WorkflowAnswer,
            }));
            self.complete(Active { turn, ..active }, json!(text), now);
        }
    }

    pub fn recalled(&mut self, errand: u64, result: Result<Value, String>, now: Duration) {
        match (
            self.active
                .take_if(|it| matches!(it.wait, Wait::Memory(awaited) if awaited == errand)),
            result,
        ) {
            (Some(active), Ok(value)) => self.complete(active, value, now),
            (Some(active), Err(cause)) => self.give_up(&active, &cause),
            (None, _) => {}
        }
    }

    /// Whether a call of this turn belongs to some other request.
    pub fn is_anothers(&self, turn: Turn) -> bool {
        self.active.as_ref().is_none_or(|it| turn.number > it.turn.number)
    }

    /// Another request has come since the pause. Once one `acts`, single words are about that.
    pub fn give_way(&mut self, acts: bool) {
        for paused in &mut self.paused {
            paused.is_latest = false;
            paused.steerable_until.take_if(|_| acts);
        }
    }

    /// Whether "never mind" can only mean a run.
    pub fn is_in_mind(&self) -> bool {
        self.active.is_some()
            || self
                .paused
                .last()
                .is_some_and(|it| it.is_latest && it.steerable_until.is_some())
    }

    /// Follows the call in hand through the gate and the actuator.
    pub fn follow(&mut self, turn: Turn, event: &Event) {
        let Some(Active {
            run,
            wait: Wait::Outcome { acted, declined, .. },
            ..
        }) = self.active.as_mut().filter(|it| it.turn == turn)
        else {
            return;
        };
        let Some(step) = run.tool_step() else { return };
        match event {
            Event::Allowed { tool, .. } if *tool == step.tool && !step.repeatable => {
                run.progress.sent = true;
                self.effects.push(WorkflowEffect::Save(run.progress.clone()));
            }
            Event::Acted { tool } if *tool == step.tool => *acted = true,
            Event::Denied { tool, why, .. } if *tool == step.tool => *declined = why == "declined",
            _ => {}
        }
    }

    pub fn outcome(&mut self, outcome: &Outcome, date: &Zoned, now: Duration) {
        let is_awaited = |it: &mut Active| matches!(it.wait, Wait::Outcome { id, .. } if id == outcome.call.id);
        let Some(mut active) = self.active.take_if(is_awaited) else {
            return;
        };
        let Wait::Outcome { acted, declined, .. } = std::mem::replace(&mut active.wait, Wait::Speech) else {
            return;
        };
        let (status, then) = (outcome.status, active.then.take());
        active.run.progress.sent &= acted || matches!(status, Status::Done | Status::Failed | Status::Unknown);
        active.tries += 1;
        let is_kept = active.run.instruction().is_some_and(|it| it.result.is_some());
        let is_unfinished = outcome.detail == Detail::Unfinished;
        let is_optional = active.run.tool_step().is_some_and(|step| step.optional);
        let is_over = match status {
            Status::Done | Status::Unknown | Status::Rehearsed => !is_unfinished,
            Status::Failed | Status::Refused => is_optional,
            Status::Denied => declined && active.run.tool_step().is_some_and(|step| step.may_decline),
            Status::Tie | Status::Interrupted => false,
        };
        let mut result = Value::Object(outcome.facts.clone());
        (result["status"], result["report"]) = (json!(status), json!(outcome.text));
        if let Some((turn, order)) = then {
            if is_over && !matches!(order, Some(WorkflowCommand::Steer(Steering::Skip))) {
                active.run.complete(result);
            }
            self.park(active, now);
            self.obey(turn, order, date, now);
        } else if self.is_rehearsal && is_kept {
            self.tell(active.turn, "rehearsed", &active.run);
        } else if is_over {
            if status == Status::Unknown && !is_kept {
                self.effects.push(WorkflowEffect::Tell(
                    active.turn,
                    "unsure",
                    json!({ "report": outcome.text }),
                    false,
                ));
            }
            self.complete(active, result, now);
        } else if status.lets_work_go_on() && active.tries < MOST_TRIES {
            active.run.progress.sent = false;
            self.advance(active, now);
        } else {
            if status.lets_work_go_on() {
                self.effects.push(WorkflowEffect::Tell(
                    active.turn,
                    "stuck",
                    json!({ "step": spoken(&outcome.call.tool) }),
                    true,
                ));
            }
            if !matches!(status, Status::Tie | Status::Interrupted) {
                self.tell(active.turn, "stopped", &active.run);
            }
            self.park(active, now);
        }
    }

    fn park(&mut self, active: Active, now: Duration) {
        if let Wait::Answer = active.wait {
            self.effects.push(WorkflowEffect::Signal(Signal::Settled {
                turn: active.turn,
                what: Expectation::WorkflowAnswer,
            }));
        }
        self.effects.push(WorkflowEffect::Save(active.run.progress.clone()));
        self.note(&active.run, "paused");
        self.keep(active.run, Duration::ZERO, now);
    }

    fn close(&mut self, run: &Run, outcome: &str) {
        // "Cancel" said twice must not reach an older run.
        self.give_way(false);
        self.effects.push(WorkflowEffect::Forget(run.program.name.clone()));
        self.note(run, outcome);
    }

    fn note(&mut self, run: &Run, outcome: &str) {
        let (workflow, started) = (run.program.name.clone(), run.progress.started);
        self.effects.push(WorkflowEffect::Note(MemoryNote::WorkflowRun {
            workflow,
            started,
            outcome: outcome.to_owned(),
        }));
    }

    fn tell(&mut self, turn: Turn, prompt: &'static str, run: &Run) {
        self.effects.push(WorkflowEffect::Tell(turn, prompt, about(run), false));
    }
}

fn about(run: &Run) -> Value {
    json!({ "name": spoken(&run.program.name) })
}
