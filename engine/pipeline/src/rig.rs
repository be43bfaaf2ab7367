//! Runs a few stages for a test: push frames and signals in, move time, and look at what came out.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::compile::{Graph, Link, LinkEnd};
use crate::context::Broadcast;
use crate::port::PortDirection;
use crate::{
    Blueprint, Context, Ending, Frame, Payload, Port, Record, Scheduler, Services, Signal, SignalKind, Source, Stage,
    Turn,
};

#[derive(Default)]
struct Captured {
    frames: Vec<Frame>,
    signals: Vec<Signal>,
    records: Vec<Record>,
}

/// Stands outside the graph: it feeds every input and receives every output, under the name `stage.port`.
#[derive(Clone, Deserialize, JsonSchema)]
struct Probe {
    #[serde(skip)]
    ports: Vec<Port>,
    #[serde(skip)]
    seen: Arc<Mutex<Captured>>,
}

impl Probe {
    fn seen(&self) -> parking_lot::MutexGuard<'_, Captured> {
        self.seen.lock()
    }
}

impl Blueprint for Probe {
    const KIND: &'static str = "probe";
    type Stage = Self;

    fn ports(&self) -> Vec<Port> {
        self.ports.clone()
    }

    fn build(&self, _: &Arc<Services>) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Stage for Probe {
    type Message = ();
    const HEARS: &[SignalKind] = SignalKind::ALL;

    fn frame(&mut self, frame: &Frame, _: &mut Context<Self>) -> Result<()> {
        self.seen().frames.push(frame.clone());
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, _: &mut Context<Self>) -> Result<()> {
        self.seen().signals.push(signal.clone());
        Ok(())
    }

    fn observe(&mut self, record: &Record, _: &mut Context<Self>) -> Result<()> {
        if record.event.is_public() {
            self.seen().records.push(record.clone());
        }
        Ok(())
    }
}

impl Graph {
    /// Makes the stages of one kind do nothing, so that a [`Rig`] can speak for them. Returns their names.
    pub fn silence(&mut self, kind: &str) -> Vec<String> {
        let silenced = self.stages.iter_mut().filter(|stage| stage.kind == kind).map(|stage| {
            stage.blueprint = Arc::new(Silent);
            stage.name.clone()
        });
        silenced.collect()
    }
}

#[derive(Deserialize, JsonSchema)]
struct Silent;

impl Blueprint for Silent {
    const KIND: &'static str = "silent";
    type Stage = Self;

    fn ports(&self) -> Vec<Port> {
        Vec::new()
    }

    fn build(&self, _: &Arc<Services>) -> Result<Self> {
        Ok(Self)
    }
}

impl Stage for Silent {
    type Message = ();
}

/// Drives a graph from outside. Make the graph with [`crate::compile::compile_fragment`], which lets inputs go unfed.
pub struct Rig {
    scheduler: Scheduler,
    probe: Probe,
    probe_index: usize,
}

impl Rig {
    pub async fn start(graph: Graph, services: Arc<Services>) -> Result<Self> {
        let tapped = graph.stages.len();
        Self::tapping(tapped, graph, services).await
    }

    /// Adds no link, so each stage behaves just as in a real run. Frames go in by [`Self::send_from`] alone.
    pub async fn start_untapped(graph: Graph, services: Arc<Services>) -> Result<Self> {
        Self::tapping(0, graph, services).await
    }

    async fn tapping(stages: usize, mut graph: Graph, services: Arc<Services>) -> Result<Self> {
        let (probe_index, mut ports) = (graph.stages.len(), Vec::new());
        for (stage, compiled) in graph.stages.iter().enumerate().take(stages) {
            for (port, inner) in compiled.ports.iter().enumerate() {
                let (inside, outside) = (
                    LinkEnd { stage, port },
                    LinkEnd {
                        stage: probe_index,
                        port: ports.len(),
                    },
                );
                let (direction, from, to) = match inner.direction {
                    PortDirection::In => (PortDirection::Out, outside, inside),
                    PortDirection::Out => (PortDirection::In, inside, outside),
                };
                let name = format!("{}.{}", compiled.name, inner.name).leak();
                ports.push(Port {
                    name,
                    direction,
                    capacity: usize::MAX,
                    ..inner.clone()
                });
                graph.links.push(Link {
                    from,
                    to,
                    place: compiled.place.clone(),
                });
            }
        }
        let probe = Probe {
            ports,
            seen: Arc::default(),
        };
        graph.add("probe", probe.clone());
        Ok(Self {
            scheduler: Scheduler::start(graph, services, |_| {}).await?,
            probe,
            probe_index,
        })
    }

    pub fn now(&self) -> Duration {
        self.scheduler.shared.clock.now()
    }

    /// Queues a frame at the input `stage.port`. Nothing runs until [`Self::settle`] or [`Self::advance`].
    pub fn send<T: Payload>(&mut self, input: &str, turn: Turn, payload: T) {
        let fits = |port: &Port| port.name == input && port.direction == PortDirection::Out && port.kind == T::KIND;
        assert!(
            self.probe.ports.iter().any(fits),
            "the graph has no input `{input}` that takes {}",
            T::KIND
        );
        self.scheduler
            .shared
            .queues
            .push(self.probe_index, input, turn, Arc::new(payload));
    }

    /// Queues a frame as if the output `stage.port` had sent it.
    pub fn send_from<T: Payload>(&mut self, output: &str, turn: Turn, payload: T) {
        let shared = &mut self.scheduler.shared;
        let (stage, port) = output.rsplit_once('.').expect("an output is named as `stage.port`");
        let stage = shared
            .slots
            .iter()
            .position(|slot| *slot.name == *stage)
            .expect("the graph has that stage");
        shared.queues.push(stage, port, turn, Arc::new(payload));
    }

    pub fn new_turn(&mut self, source: Source) -> Turn {
        Context::<Probe>::new(&mut self.scheduler.shared, self.probe_index).new_turn(source)
    }

    pub fn signal(&mut self, signal: Signal) {
        self.scheduler.shared.notices.push_back(Broadcast::Signal {
            from: Some(self.probe_index),
            signal,
        });
    }

    pub fn emit(&mut self, turn: Turn, event: crate::Event) {
        Context::<Probe>::new(&mut self.scheduler.shared, self.probe_index).emit(turn, event);
    }

    /// Runs until nothing is in hand.
    pub async fn settle(&mut self) {
        self.advance(Duration::ZERO).await;
    }

    /// Lets at least this much time pass, and settles.
    pub async fn advance(&mut self, by: Duration) {
        self.scheduler.run_until(Some(self.now() + by)).await;
    }

    /// Removes and returns what the output `stage.port` has sent.
    pub fn take<T: Payload>(&mut self, output: &str) -> Vec<(Turn, Arc<T>)> {
        let typed = |payload: Arc<dyn Any + Send + Sync>| payload.downcast().expect("the output carries another type");
        let frames = &mut self.probe.seen().frames;
        frames
            .extract_if(.., |frame| frame.port == output)
            .map(|frame| (frame.turn, typed(frame.payload)))
            .collect()
    }

    pub fn take_signals(&mut self) -> Vec<Signal> {
        std::mem::take(&mut self.probe.seen().signals)
    }

    /// Removes and returns the public events so far.
    pub fn take_records(&mut self) -> Vec<Record> {
        std::mem::take(&mut self.probe.seen().records)
    }

    /// Stops every stage, and returns the events not yet taken.
    pub fn stop(self) -> (Ending, Vec<Record>) {
        (self.scheduler.stop(), std::mem::take(&mut self.probe.seen().records))
    }
}

/// The folder of public test data. A test that needs it is marked as ignored, and `scripts/test` runs it where it can.
pub fn corpus() -> std::path::PathBuf {
    std::env::var_os("SAYSO_CORPUS")
        .expect("SAYSO_CORPUS names the folder of public test data")
        .into()
}
