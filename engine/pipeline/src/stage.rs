//! The two traits behind every box in the graph, and the registry that YAML picks from.

use std::any::Any;
use std::sync::Arc;

use anyhow::Result;
use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::context::SchedulerState;
use crate::data::{Node, Problems};
use crate::{Context, Frame, Port, Record, Services, Signal, SignalKind};

/// A running stage: a state machine that the scheduler calls, one call at a time, on one thread.
///
/// No method may block. Slow work goes through [`Context::spawn_blocking`] or [`Context::spawn`] and comes back as a
/// [`Stage::Message`]. An error or a panic is reported to the person, and the stage is built afresh.
#[allow(unused_variables)]
pub trait Stage: Send + Sized + 'static {
    type Message: Send + 'static;
    /// The signals that it may send. A debug build fails on any other.
    const SENDS: &[SignalKind] = &[];
    /// The signals that it is given, besides `Stop` and `NewScene`.
    const HEARS: &[SignalKind] = &[];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        Ok(())
    }

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        Ok(())
    }

    fn message(&mut self, message: Self::Message, cx: &mut Context<Self>) -> Result<()> {
        Ok(())
    }

    /// The time set with [`Context::wake_at`] has come.
    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        Ok(())
    }

    /// Nothing is in hand anywhere, as asked for with [`Context::when_idle`].
    fn idle(&mut self, cx: &mut Context<Self>) -> Result<()> {
        Ok(())
    }

    /// Any stage emitted an event.
    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        Ok(())
    }

    /// The run is ending. This one call may block, to flush and release what the stage holds.
    fn stop(&mut self, cx: &mut Context<Self>) -> Result<()> {
        Ok(())
    }
}

/// A stage's settings, as written in YAML. Doc comments on the type and its fields become its schema and its help.
pub trait Blueprint: DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// The key that selects it, as in `tts: { piper: {} }`.
    const KIND: &'static str;
    type Stage: Stage;

    fn ports(&self) -> Vec<Port>;

    /// Everything that it can send to another machine or program over the network.
    fn uploads(&self) -> Vec<Upload> {
        Vec::new()
    }

    /// Validates the data that the stage depends on, with no device, key or network.
    /// A problem without a place is shown at the stage's own line.
    fn check(&self, _services: &Arc<Services>) -> Result<(), Problems> {
        Ok(())
    }

    /// Runs on a thread of its own beside the other stages' builds, so it may block.
    fn build(&self, services: &Arc<Services>) -> Result<Self::Stage>;
}

/// One kind of data that a stage sends over the network.
#[derive(Clone, Debug, Serialize)]
pub struct Upload {
    pub what: &'static str,
    /// A host, or a description where the person chooses the device.
    pub to: String,
}

/// One call from the scheduler into a stage.
pub(crate) enum StageCall<'a> {
    Start,
    Frame(&'a Frame),
    Signal(&'a Signal),
    Message(Box<dyn Any + Send>),
    Tick,
    Idle,
    Observe(&'a Record),
    Stop,
}

pub(crate) trait AnyStage: Send {
    fn step(&mut self, step: StageCall<'_>, shared: &mut SchedulerState, index: usize) -> Result<()>;
}

impl<S: Stage> AnyStage for S {
    fn step(&mut self, step: StageCall<'_>, shared: &mut SchedulerState, index: usize) -> Result<()> {
        let cx = &mut Context::new(shared, index);
        match step {
            StageCall::Start => self.start(cx),
            StageCall::Frame(frame) => self.frame(frame, cx),
            StageCall::Signal(signal) => {
                let kind = SignalKind::from(signal);
                if kind.reaches_every_stage() || S::HEARS.contains(&kind) {
                    self.signal(signal, cx)
                } else {
                    Ok(())
                }
            }
            StageCall::Message(message) => self.message(*message.downcast().expect("mailboxes are typed by stage"), cx),
            StageCall::Tick => self.tick(cx),
            StageCall::Idle => self.idle(cx),
            StageCall::Observe(record) => self.observe(record, cx),
            StageCall::Stop => self.stop(cx),
        }
    }
}

pub(crate) trait AnyBlueprint: Send + Sync {
    fn ports(&self) -> Vec<Port>;
    fn sends(&self) -> &'static [SignalKind];
    fn hears(&self) -> &'static [SignalKind];
    fn uploads(&self) -> Vec<Upload>;
    fn check(&self, services: &Arc<Services>) -> Result<(), Problems>;
    fn build(&self, services: &Arc<Services>) -> Result<Box<dyn AnyStage>>;
}

impl<B: Blueprint> AnyBlueprint for B {
    fn ports(&self) -> Vec<Port> {
        Blueprint::ports(self)
    }

    fn sends(&self) -> &'static [SignalKind] {
        B::Stage::SENDS
    }

    fn hears(&self) -> &'static [SignalKind] {
        B::Stage::HEARS
    }

    fn uploads(&self) -> Vec<Upload> {
        Blueprint::uploads(self)
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        Blueprint::check(self, services)
    }

    fn build(&self, services: &Arc<Services>) -> Result<Box<dyn AnyStage>> {
        Ok(Box::new(Blueprint::build(self, services)?))
    }
}

pub(crate) struct StageKind {
    pub read: fn(&Node) -> Result<Arc<dyn AnyBlueprint>, Problems>,
    pub schema: fn(&mut SchemaGenerator) -> Schema,
}

/// The kinds of stage that a pipeline may name.
#[derive(Default)]
pub struct Registry {
    pub(crate) kinds: IndexMap<&'static str, StageKind>,
}

impl Registry {
    pub fn add<B: Blueprint>(&mut self) -> &mut Self {
        let kind = StageKind {
            read: |node| Ok(Arc::new(node.read::<B>()?)),
            schema: SchemaGenerator::subschema_for::<B>,
        };
        self.kinds.insert(B::KIND, kind);
        self
    }
}
