//! The bounded queues between stages. Frames leave in the order in which they were sent.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

use crate::compile::Graph;
use crate::{Frame, Overflow, Turn};

struct Inlet {
    stage: usize,
    port: &'static str,
    capacity: usize,
    overflow: Overflow,
    queued: usize,
    /// Set from an overflow until the queue has emptied, so that one jam is reported once.
    jammed: bool,
}

/// A queue that has begun to lose frames.
pub(crate) struct Jam {
    pub stage: usize,
    pub overflow: Overflow,
    pub turn: Turn,
}

pub(crate) struct Queues {
    inlets: Vec<Inlet>,
    /// For each stage, its connected outputs and the inlet that each link leads to.
    routes: Vec<Vec<(&'static str, usize)>>,
    frames: VecDeque<(usize, Frame)>,
    pub jams: Vec<Jam>,
}

impl Queues {
    pub fn new(graph: &Graph) -> Self {
        let (mut inlets, mut routes) = (Vec::<Inlet>::new(), vec![Vec::new(); graph.stages.len()]);
        for link in &graph.links {
            let (stage, port) = (link.to.stage, graph.port(link.to));
            let known = inlets
                .iter()
                .position(|inlet| inlet.stage == stage && inlet.port == port.name);
            let inlet = known.unwrap_or_else(|| {
                let (capacity, overflow) = (port.capacity, port.overflow);
                inlets.push(Inlet {
                    stage,
                    port: port.name,
                    capacity,
                    overflow,
                    queued: 0,
                    jammed: false,
                });
                inlets.len() - 1
            });
            routes[link.from.stage].push((graph.port(link.from).name, inlet));
        }
        Self {
            inlets,
            routes,
            frames: VecDeque::new(),
            jams: Vec::new(),
        }
    }

    pub fn is_connected(&self, stage: usize, port: &str) -> bool {
        self.routes[stage].iter().any(|(output, _)| *output == port)
    }

    pub fn push(&mut self, stage: usize, port: &str, turn: Turn, payload: Arc<dyn Any + Send + Sync>) {
        for &(_, index) in self.routes[stage].iter().filter(|(output, _)| *output == port) {
            let inlet = &mut self.inlets[index];
            if inlet.queued < inlet.capacity {
                inlet.queued += 1;
            } else {
                if !std::mem::replace(&mut inlet.jammed, true) {
                    self.jams.push(Jam {
                        stage: inlet.stage,
                        overflow: inlet.overflow,
                        turn,
                    });
                }
                let oldest = self.frames.iter().position(|(queued_at, _)| *queued_at == index);
                match (inlet.overflow, oldest) {
                    (Overflow::DropOldest, Some(oldest)) => drop(self.frames.remove(oldest)),
                    _ => continue,
                }
            }
            self.frames.push_back((
                index,
                Frame {
                    turn,
                    port: inlet.port,
                    payload: Arc::clone(&payload),
                },
            ));
        }
    }

    /// The oldest frame whose stage can take it. Frames for a stage that is being rebuilt wait.
    pub fn pop(&mut self, is_running: impl Fn(usize) -> bool) -> Option<(usize, Frame)> {
        let position = self
            .frames
            .iter()
            .position(|(index, _)| is_running(self.inlets[*index].stage))?;
        let (index, frame) = self.frames.remove(position)?;
        let inlet = &mut self.inlets[index];
        inlet.queued -= 1;
        inlet.jammed &= inlet.queued > 0;
        Some((inlet.stage, frame))
    }
}
