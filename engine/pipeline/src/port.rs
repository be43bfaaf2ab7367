//! Typed ports: handles that stages read and send through, and the descriptions that the compiler checks.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::{Frame, Payload};

/// The sample rate that an audio port takes or gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    /// An input takes every rate; an output's rate is not known until it runs.
    Any,
    Hz(u32),
    /// An output that passes on what the named input receives.
    SameAs(&'static str),
}

/// What a full queue does with one more frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overflow {
    /// For streams, where fresh data is worth more than old. The receiver gets [`crate::Signal::AudioLost`].
    DropOldest,
    /// The new frame is dropped and the person is told.
    Refuse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PortDirection {
    In,
    Out,
}

/// A port as the compiler sees it. Make one with [`Input::port`] or [`Output::port`].
#[derive(Clone, Debug)]
pub struct Port {
    pub(crate) name: &'static str,
    pub(crate) direction: PortDirection,
    pub(crate) kind: &'static str,
    pub(crate) rule: Option<&'static str>,
    pub(crate) rate: Rate,
    pub(crate) optional: bool,
    pub(crate) links_itself: bool,
    pub(crate) must_be_read: bool,
    pub(crate) capacity: usize,
    pub(crate) overflow: Overflow,
    pub(crate) leaves_machine: bool,
    pub(crate) addressed_only: bool,
}

impl Port {
    const DEFAULT_CAPACITY: usize = 1024;

    fn new<T: Payload>(name: &'static str, direction: PortDirection) -> Self {
        Self {
            name,
            direction,
            kind: T::KIND,
            rule: T::RULE,
            rate: Rate::Any,
            optional: false,
            links_itself: false,
            must_be_read: false,
            capacity: Self::DEFAULT_CAPACITY,
            overflow: if T::KIND == crate::frames::Audio::KIND {
                Overflow::DropOldest
            } else {
                Overflow::Refuse
            },
            leaves_machine: false,
            addressed_only: false,
        }
    }

    pub fn rate(self, rate: Rate) -> Self {
        Self { rate, ..self }
    }

    /// An input that the graph need not feed.
    pub fn optional(self) -> Self {
        Self { optional: true, ..self }
    }

    /// An input that, unless a flow line feeds it, is joined to every output of its kind.
    pub fn links_itself(self) -> Self {
        Self {
            links_itself: true,
            optional: true,
            ..self
        }
    }

    /// An output that the graph must connect, since the person would otherwise miss something.
    pub fn must_be_read(self) -> Self {
        Self {
            must_be_read: true,
            ..self
        }
    }

    pub fn queue(self, capacity: usize, overflow: Overflow) -> Self {
        Self {
            capacity,
            overflow,
            ..self
        }
    }

    /// An input whose frames are sent to a provider.
    pub fn leaves_machine(self) -> Self {
        Self {
            leaves_machine: true,
            ..self
        }
    }

    /// An output that carries only what was addressed to Sayso.
    pub fn addressed_only(self) -> Self {
        Self {
            addressed_only: true,
            ..self
        }
    }
}

/// A stage's handle on one of its inputs.
pub struct Input<T> {
    pub(crate) name: &'static str,
    carries: PhantomData<fn() -> T>,
}

impl<T: Payload> Input<T> {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            carries: PhantomData,
        }
    }

    pub fn port(&self) -> Port {
        Port::new::<T>(self.name, PortDirection::In)
    }

    /// The payload, if the frame arrived at this port.
    pub fn read<'frame>(&self, frame: &'frame Frame) -> Option<&'frame T> {
        (frame.port == self.name)
            .then(|| frame.payload.downcast_ref())
            .flatten()
    }

    /// Like [`Self::read`], for a payload that is to be kept or passed on.
    pub fn share(&self, frame: &Frame) -> Option<Arc<T>> {
        (frame.port == self.name)
            .then(|| Arc::clone(&frame.payload).downcast().ok())
            .flatten()
    }
}

/// A stage's handle on one of its outputs.
pub struct Output<T> {
    pub(crate) name: &'static str,
    carries: PhantomData<fn(T)>,
}

impl<T: Payload> Output<T> {
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            carries: PhantomData,
        }
    }

    pub fn port(&self) -> Port {
        Port::new::<T>(self.name, PortDirection::Out)
    }
}
