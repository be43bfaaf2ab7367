//! A stage that fails is reported and built afresh, sooner at first and then more slowly.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result, anyhow};

use super::{Pace, Scheduler};
use crate::context::{Broadcast, Envelope, Hold};
use crate::stage::{AnyStage, StageCall};
use crate::{Signal, Turn};

const FIRST_BACK_OFF: Duration = Duration::from_millis(100);
const LONGEST_BACK_OFF: Duration = Duration::from_secs(30);
/// A stage that has run this long since its last failure starts again with a clean record.
const HEALTHY_AFTER: Duration = Duration::from_secs(60);
/// Failures in a row that are announced and waited for. Later ones are retried quietly.
const ANNOUNCED_FAILURES: u32 = 3;

pub(super) struct Life {
    /// `None` while it is being rebuilt.
    pub stage: Option<Box<dyn AnyStage>>,
    failures: u32,
    last_failure: Duration,
    /// Keeps the next typed turn back until the stage has returned.
    awaited: Option<Hold>,
    /// The person was told that it did not start, and is to be told when it does.
    is_late: bool,
}

impl Life {
    pub fn new(stage: Option<Box<dyn AnyStage>>) -> Self {
        Self {
            stage,
            failures: 0,
            last_failure: Duration::ZERO,
            awaited: None,
            is_late: false,
        }
    }

    pub fn is_running(&self) -> bool {
        self.stage.is_some()
    }
}

pub(super) fn panic_error(panic: Box<dyn Any + Send>) -> Error {
    let text = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or_else(|| panic.downcast_ref::<&str>().copied());
    anyhow!("{}", text.unwrap_or("it panicked"))
}

impl Scheduler {
    /// Drops a stage with its tasks, and voids its envelopes.
    pub(super) fn retire(&mut self, index: usize) {
        let slot = &mut self.shared.slots[index];
        slot.tasks.drain(..).for_each(|task| task.abort());
        slot.generation += 1;
        slot.deadline = None;
        slot.wants_idle = false;
        self.lives[index].stage = None;
    }

    pub(super) fn restart(&mut self, index: usize, error: &Error) {
        let was_running = self.lives[index].is_running();
        self.retire(index);
        let (now, life) = (self.shared.clock.now(), &mut self.lives[index]);
        life.failures = if was_running && now - life.last_failure > HEALTHY_AFTER {
            1
        } else {
            life.failures + 1
        };
        life.last_failure = now;
        let announced = life.failures <= ANNOUNCED_FAILURES;
        life.awaited = announced.then(|| Hold::new(&self.shared.holds, Pace::Skipping));
        let back_off = FIRST_BACK_OFF
            .saturating_mul(2u32.saturating_pow(life.failures - 1))
            .min(LONGEST_BACK_OFF);
        self.shared.slots[index].deadline = Some(now + back_off);
        if was_running {
            // The stage has forgotten its part in whatever was going on, so the others must not wait for it.
            self.shared.notices.push_back(Broadcast::Signal {
                from: None,
                signal: Signal::Stop(Turn::default()),
            });
        }
        if announced {
            self.report_failure(index, "engine.restarting", &format!("{error:#}"));
        } else {
            log::error!("the {} stage failed again: {error:#}", self.graph.stages[index].name);
        }
    }

    /// For a stage that could not be built at the start: says so once, and then tries again quietly.
    pub(super) fn start_later(&mut self, index: usize, error: &Error) {
        self.report_failure(index, "engine.not_started", &error.to_string());
        self.lives[index].failures = ANNOUNCED_FAILURES;
        self.lives[index].is_late = true;
        self.restart(index, error);
    }

    pub(super) fn rebuild(&mut self, index: usize) {
        let (blueprint, services) = (
            Arc::clone(&self.graph.stages[index].blueprint),
            Arc::clone(&self.services),
        );
        let (post, generation) = (self.shared.post.clone(), self.shared.slots[index].generation);
        let hold = Hold::new(&self.shared.holds, Pace::Still);
        tokio::task::spawn_blocking(move || {
            let build = std::panic::AssertUnwindSafe(|| Box::new(blueprint.build(&services)) as _);
            let content = std::panic::catch_unwind(build);
            let _ = post.blocking_send(Envelope {
                stage: index,
                generation,
                content,
                _hold: Some(hold),
            });
        });
    }

    pub(super) fn revive(&mut self, index: usize, rebuilt: Box<dyn Any + Send>) {
        match *rebuilt
            .downcast::<Result<Box<dyn AnyStage>>>()
            .expect("only `rebuild` writes to a stage that is down")
        {
            Ok(stage) => {
                self.lives[index].stage = Some(stage);
                self.lives[index].awaited = None;
                self.step(index, StageCall::Start);
                self.announce();
                if std::mem::take(&mut self.lives[index].is_late) {
                    self.report_failure(index, "engine.started", "");
                }
            }
            Err(error) => self.restart(index, &error),
        }
    }
}
