//! How a stage sends frames, signals and events, and starts background work.

use std::any::Any;
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinHandle};

use crate::frames::{Audio, Played, ReplyId, Say, Speech};
use crate::scheduler::{Clock, Holds, Pace, Queues};
use crate::{Event, Output, Payload, Record, Signal, Source, Stage, Turn};

/// Something from background work, for one generation of one stage.
pub(crate) struct Envelope {
    pub stage: usize,
    pub generation: u32,
    /// `Err` holds what the work panicked with.
    pub content: Result<Box<dyn Any + Send>, Box<dyn Any + Send>>,
    /// Released only once the stage has read the envelope, so that the graph never looks idle in between.
    pub _hold: Option<Hold>,
}

/// The scheduler's bookkeeping for one stage.
pub(crate) struct StageSlot {
    pub name: Arc<str>,
    /// Counts restarts, so that messages from work begun before one are dropped.
    pub generation: u32,
    pub deadline: Option<Duration>,
    pub wants_idle: bool,
    pub tasks: Vec<AbortHandle>,
}

/// Control, which is delivered before any frame.
pub(crate) enum Broadcast {
    Signal { from: Option<usize>, signal: Signal },
    Record(Record),
}

/// The part of the scheduler that stages write to.
pub(crate) struct SchedulerState {
    pub clock: Clock,
    pub holds: Arc<Holds>,
    pub slots: Vec<StageSlot>,
    pub queues: Queues,
    pub notices: VecDeque<Broadcast>,
    pub post: mpsc::Sender<Envelope>,
    pub file: Option<Arc<str>>,
    pub turns: u64,
    pub replies: u64,
    pub finishing: bool,
    pub fell_short: bool,
}

impl SchedulerState {
    pub fn record(&mut self, turn: Turn, at: Duration, event: Event) {
        self.fell_short |= event.falls_short();
        self.notices.push_back(Broadcast::Record(Record {
            event: event.masked(),
            turn,
            at,
            file: self.file.clone(),
        }));
    }
}

/// Keeps the graph from counting as idle until it is dropped.
#[must_use]
pub struct Hold {
    holds: Arc<Holds>,
    pace: Pace,
}

impl Hold {
    pub(crate) fn new(holds: &Arc<Holds>, pace: Pace) -> Self {
        holds.take(pace);
        Self {
            holds: Arc::clone(holds),
            pace,
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.holds.release(self.pace);
    }
}

/// Lets a long-lived task or a device thread send messages to its stage. All stages share one bounded queue.
pub struct Mailbox<M> {
    post: mpsc::Sender<Envelope>,
    stage: usize,
    generation: u32,
    carries: PhantomData<fn(M)>,
}

impl<M> Clone for Mailbox<M> {
    fn clone(&self) -> Self {
        Self {
            post: self.post.clone(),
            ..*self
        }
    }
}

impl<M: Send + 'static> Mailbox<M> {
    /// Waits for room. False when the run has ended.
    pub async fn send(&self, message: M) -> bool {
        self.post.send(self.envelope(message)).await.is_ok()
    }

    /// [`Self::send`] for a plain thread.
    pub fn send_blocking(&self, message: M) -> bool {
        self.post.blocking_send(self.envelope(message)).is_ok()
    }

    /// Never waits. False when the queue is full or the run has ended.
    pub fn try_send(&self, message: M) -> bool {
        self.post.try_send(self.envelope(message)).is_ok()
    }

    fn envelope(&self, message: M) -> Envelope {
        Envelope {
            stage: self.stage,
            generation: self.generation,
            content: Ok(Box::new(message)),
            _hold: None,
        }
    }
}

pub struct Context<'run, S> {
    shared: &'run mut SchedulerState,
    index: usize,
    stage: PhantomData<fn(S)>,
}

impl<'run, S: Stage> Context<'run, S> {
    pub(crate) fn new(shared: &'run mut SchedulerState, index: usize) -> Self {
        Self {
            shared,
            index,
            stage: PhantomData,
        }
    }

    /// Time since the start. With files as input it is the audio's own.
    pub fn now(&self) -> Duration {
        self.shared.clock.now()
    }

    pub fn new_turn(&mut self, source: Source) -> Turn {
        self.shared.turns += 1;
        Turn {
            number: self.shared.turns,
            source,
        }
    }

    pub fn new_reply(&mut self) -> ReplyId {
        self.shared.replies += 1;
        ReplyId(self.shared.replies)
    }

    pub fn send<T: Payload>(&mut self, port: &Output<T>, turn: Turn, payload: impl Into<Arc<T>>) {
        if ![Audio::KIND, Speech::KIND, Played::KIND].contains(&T::KIND) {
            let stage = Arc::clone(&self.shared.slots[self.index].name);
            self.emit(turn, Event::Hop { stage, port: port.name });
        }
        self.shared.queues.push(self.index, port.name, turn, payload.into());
    }

    /// Whether the graph takes this output anywhere.
    pub fn is_connected<T>(&self, port: &Output<T>) -> bool {
        self.shared.queues.is_connected(self.index, port.name)
    }

    /// Sends a plain sentence to be spoken.
    pub fn say(&mut self, port: &Output<Say>, turn: Turn, text: impl Into<String>) -> ReplyId {
        let reply = self.new_reply();
        self.send(
            port,
            turn,
            Say {
                reply,
                text: text.into(),
                tone: None,
            },
        );
        reply
    }

    pub fn signal(&mut self, signal: Signal) {
        debug_assert!(
            S::SENDS.contains(&(&signal).into()),
            "{signal:?} is missing from the stage's `SENDS`"
        );
        self.shared.notices.push_back(Broadcast::Signal {
            from: Some(self.index),
            signal,
        });
    }

    pub fn emit(&mut self, turn: Turn, event: Event) {
        self.shared.record(turn, self.now(), event);
    }

    /// Reports a failure in the event stream and aloud. `text` names the cause and the cure.
    pub fn fail(&mut self, turn: Turn, text: impl Into<String>) {
        self.emit(turn, Event::Error { text: text.into() });
    }

    /// Makes the run end with exit code 1, for a failure that no event shows.
    pub fn fall_short(&mut self) {
        self.shared.fell_short = true;
    }

    /// Sets the `file` of the events that follow.
    pub fn set_file(&mut self, file: &str) {
        self.shared.file = Some(file.into());
    }

    /// Sets or clears this stage's one deadline, for [`Stage::tick`].
    pub fn wake_at(&mut self, deadline: impl Into<Option<Duration>>) {
        self.shared.slots[self.index].deadline = deadline.into();
    }

    /// Asks for one call of [`Stage::idle`], once no frame is queued and no work or [`Hold`] is out.
    pub fn when_idle(&mut self) {
        self.shared.slots[self.index].wants_idle = true;
    }

    /// Ends the run once it is idle.
    pub fn finish(&mut self) {
        self.shared.finishing = true;
    }

    /// Runs blocking work on another thread. Simulated time stands still until its message has been read.
    pub fn spawn_blocking(&mut self, work: impl FnOnce() -> S::Message + Send + 'static) {
        let (mailbox, hold) = (self.mailbox(), Hold::new(&self.shared.holds, Pace::Still));
        tokio::task::spawn_blocking(move || {
            let content = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| Box::new(work()) as _));
            let envelope = Envelope {
                stage: mailbox.stage,
                generation: mailbox.generation,
                content,
                _hold: Some(hold),
            };
            // An error means that the run has ended.
            let _ = mailbox.post.blocking_send(envelope);
        });
    }

    /// Runs a future, such as a request to a server. Simulated time stands still until its message has been read.
    pub fn spawn(&mut self, work: impl Future<Output = S::Message> + Send + 'static) -> AbortHandle {
        let hold = Hold::new(&self.shared.holds, Pace::Still);
        self.watch(tokio::spawn(async { Some(Box::new(work.await) as _) }), Some(hold))
    }

    /// Runs a task that lives as long as the stage and reports through a [`Mailbox`]. It does not count as work.
    pub fn spawn_service(&mut self, service: impl Future<Output = ()> + Send + 'static) -> AbortHandle {
        let task = tokio::spawn(async {
            service.await;
            None
        });
        self.watch(task, None)
    }

    fn watch(&mut self, task: JoinHandle<Option<Box<dyn Any + Send>>>, hold: Option<Hold>) -> AbortHandle {
        let (mailbox, handle) = (self.mailbox(), task.abort_handle());
        let tasks = &mut self.shared.slots[self.index].tasks;
        tasks.retain(|task| !task.is_finished());
        tasks.push(task.abort_handle());
        tokio::spawn(async move {
            let content = match task.await.map_err(tokio::task::JoinError::try_into_panic) {
                Ok(Some(message)) => Ok(message),
                Err(Ok(panic)) => Err(panic),
                Ok(None) | Err(Err(_)) => return,
            };
            let _ = mailbox
                .post
                .send(Envelope {
                    stage: mailbox.stage,
                    generation: mailbox.generation,
                    content,
                    _hold: hold,
                })
                .await;
        });
        handle
    }

    pub fn mailbox(&self) -> Mailbox<S::Message> {
        let generation = self.shared.slots[self.index].generation;
        Mailbox {
            post: self.shared.post.clone(),
            stage: self.index,
            generation,
            carries: PhantomData,
        }
    }

    /// For a wait on the outside world, such as a socket or a speaker: simulated time runs at the real rate meanwhile.
    pub fn hold_in_real_time(&self) -> Hold {
        Hold::new(&self.shared.holds, Pace::Real)
    }

    /// For a wait on this stage's own deadline: the graph is not idle, but simulated time may skip ahead.
    pub fn hold(&self) -> Hold {
        Hold::new(&self.shared.holds, Pace::Skipping)
    }
}
