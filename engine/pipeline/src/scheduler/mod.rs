//! Runs a compiled graph on one thread: control first, then frames, then messages, deadlines and idle work.

mod clock;
mod queues;
mod restart;

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use tokio::sync::mpsc;

use crate::compile::Graph;
use crate::context::{Broadcast, Envelope, SchedulerState, StageSlot};
use crate::stage::StageCall;
use crate::{ConsoleUrl, Event, Overflow, Record, Services, Signal, Turn};
pub(crate) use clock::{Clock, Holds, Pace};
pub(crate) use queues::Queues;
use restart::{Life, panic_error};

/// Messages from background work that may wait at once. Senders beyond it wait, or drop by their own choice.
const MAILBOX_CAPACITY: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    AllWentWell,
    /// Something failed or was not understood.
    FellShort,
}

pub struct Scheduler {
    graph: Graph,
    services: Arc<Services>,
    lives: Vec<Life>,
    pub(crate) shared: SchedulerState,
    envelopes: mpsc::Receiver<Envelope>,
    report: Box<dyn FnMut(&Record) + Send>,
    announced: bool,
}

impl Scheduler {
    /// Builds all the stages side by side and starts them. `report` gets every public event.
    pub async fn start(
        graph: Graph,
        services: Arc<Services>,
        report: impl FnMut(&Record) + Send + 'static,
    ) -> Result<Self> {
        let clock = Clock::new(services.session.simulated_time);
        services.provide(graph.drawing());
        // Compiles the patterns now, so that the first turn does not wait for them.
        std::thread::spawn(|| sayso_language::mask::mask(""));
        let builds = graph.stages.iter().map(|stage| {
            let (blueprint, services) = (Arc::clone(&stage.blueprint), Arc::clone(&services));
            tokio::task::spawn_blocking(move || blueprint.build(&services))
        });
        let built = futures::future::try_join_all(builds).await?;
        let (mut lives, mut unbuilt) = (Vec::new(), Vec::new());
        for (index, stage) in built.into_iter().enumerate() {
            lives.push(Life::new(match stage {
                Err(error) if services.session.is_unattended => {
                    unbuilt.push((index, error));
                    None
                }
                stage => Some(stage?),
            }));
        }
        let (post, envelopes) = mpsc::channel(MAILBOX_CAPACITY);
        let slot = |name: &str| StageSlot {
            name: name.into(),
            generation: 0,
            deadline: None,
            wants_idle: false,
            tasks: Vec::new(),
        };
        let shared = SchedulerState {
            clock,
            holds: Arc::default(),
            slots: graph.stages.iter().map(|stage| slot(&stage.name)).collect(),
            queues: Queues::new(&graph),
            notices: VecDeque::new(),
            post,
            file: None,
            turns: 0,
            replies: 0,
            finishing: false,
            fell_short: false,
        };
        let mut scheduler = Self {
            graph,
            services,
            lives,
            shared,
            envelopes,
            report: Box::new(report),
            announced: false,
        };
        (0..scheduler.lives.len()).for_each(|index| scheduler.step(index, StageCall::Start));
        scheduler.announce();
        unbuilt
            .iter()
            .for_each(|(index, error)| scheduler.start_later(*index, error));
        Ok(scheduler)
    }

    /// Runs until a stage finishes the run or `interrupt` resolves, and then stops every stage.
    pub async fn run(mut self, interrupt: impl Future<Output = ()>) -> Ending {
        tokio::select! {
            () = self.run_until(None) => {}
            () = interrupt => {}
        }
        self.stop()
    }

    pub(crate) fn stop(mut self) -> Ending {
        for index in 0..self.lives.len() {
            self.step(index, StageCall::Stop);
            self.drain();
            self.retire(index);
        }
        if self.shared.fell_short {
            Ending::FellShort
        } else {
            Ending::AllWentWell
        }
    }

    /// Returns once the graph is idle, and either the run is finishing or `limit` has passed.
    pub(crate) async fn run_until(&mut self, limit: Option<Duration>) {
        loop {
            self.drain();
            // Read before the mailbox is, so that an envelope sent just ahead of its sender's last hold is not missed.
            let pace = self.shared.holds.pace();
            if let Ok(envelope) = self.envelopes.try_recv() {
                self.deliver(envelope);
                continue;
            }
            let now = self.shared.clock.now();
            let slots = &mut self.shared.slots;
            let next = slots
                .iter()
                .enumerate()
                .filter_map(|(index, slot)| Some((slot.deadline?, index)))
                .min();
            if let Some((_, index)) = next.filter(|(deadline, _)| *deadline <= now) {
                slots[index].deadline = None;
                self.tick(index);
                continue;
            }
            if pace.is_none() {
                if let Some(index) = slots.iter().position(|slot| slot.wants_idle) {
                    slots[index].wants_idle = false;
                    self.step(index, StageCall::Idle);
                    continue;
                }
                if self.shared.finishing || limit.is_some_and(|limit| limit <= now) {
                    return;
                }
            }
            let deadline = next
                .map(|(deadline, _)| deadline)
                .into_iter()
                .chain(limit.filter(|limit| *limit > now))
                .min();
            match self.shared.clock.wait_for(deadline, pace.unwrap_or(Pace::Skipping)) {
                // Simulated time has skipped. Yielding now and then lets an interrupt through.
                Some(Duration::ZERO) => tokio::task::coop::consume_budget().await,
                wait => self.wait(wait).await,
            }
        }
    }

    async fn wait(&mut self, longest: Option<Duration>) {
        let holds = Arc::clone(&self.shared.holds);
        tokio::select! {
            biased;
            Some(envelope) = self.envelopes.recv() => self.deliver(envelope),
            () = holds.released.notified() => {}
            () = tokio::time::sleep(longest.unwrap_or_default()), if longest.is_some() => {}
        }
    }

    /// Delivers everything that is queued, with control ahead of each frame.
    fn drain(&mut self) {
        loop {
            if let Some(notice) = self.shared.notices.pop_front() {
                self.broadcast(notice);
            } else if let Some(jam) = self.shared.queues.jams.pop() {
                match jam.overflow {
                    Overflow::DropOldest => {
                        self.step(jam.stage, StageCall::Signal(&Signal::AudioLost(jam.turn.source)))
                    }
                    Overflow::Refuse => self.report_failure(jam.stage, "engine.overflow", ""),
                }
            } else if let Some((index, frame)) = self.shared.queues.pop(|index| self.lives[index].is_running()) {
                self.step(index, StageCall::Frame(&frame));
            } else {
                return;
            }
        }
    }

    fn broadcast(&mut self, notice: Broadcast) {
        match notice {
            Broadcast::Record(record) => {
                if record.event.is_public() {
                    (self.report)(&record);
                }
                (0..self.lives.len()).for_each(|index| self.step(index, StageCall::Observe(&record)));
            }
            Broadcast::Signal { from, signal } => {
                if matches!(signal, Signal::Flowing(_)) && !std::mem::replace(&mut self.announced, true) {
                    let console = self.services.get::<ConsoleUrl>().ok().map(|url| url.0);
                    let ready = Event::Ready {
                        pipeline: self.graph.name.clone(),
                        console,
                    };
                    self.shared.record(Turn::default(), self.shared.clock.now(), ready);
                }
                for index in (0..self.lives.len()).filter(|index| Some(*index) != from) {
                    self.step(index, StageCall::Signal(&signal));
                }
            }
        }
    }

    fn deliver(&mut self, envelope: Envelope) {
        if envelope.generation != self.shared.slots[envelope.stage].generation {
            return;
        }
        match envelope.content {
            Ok(message) if self.lives[envelope.stage].is_running() => {
                self.step(envelope.stage, StageCall::Message(message))
            }
            Ok(rebuilt) => self.revive(envelope.stage, rebuilt),
            Err(panic) => self.restart(envelope.stage, &panic_error(panic)),
        }
    }

    fn tick(&mut self, index: usize) {
        if self.lives[index].is_running() {
            self.step(index, StageCall::Tick);
        } else {
            self.rebuild(index);
        }
    }

    fn step(&mut self, index: usize, step: StageCall<'_>) {
        let Some(stage) = &mut self.lives[index].stage else {
            return;
        };
        let result = catch_unwind(AssertUnwindSafe(|| stage.step(step, &mut self.shared, index)));
        if let Err(error) = result.unwrap_or_else(|panic| Err(panic_error(panic))) {
            self.restart(index, &error);
        }
    }

    fn announce(&mut self) {
        for text in self.services.take_announcements() {
            self.shared
                .record(Turn::default(), self.shared.clock.now(), Event::Error { text });
        }
    }

    fn report_failure(&mut self, index: usize, prompt: &str, cause: &str) {
        let text = self.services.prompts.render(
            prompt,
            json!({ "stage": self.graph.stages[index].name, "cause": cause }),
        );
        self.shared
            .record(Turn::default(), self.shared.clock.now(), Event::Error { text });
    }
}
