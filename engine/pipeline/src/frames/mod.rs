//! What travels between stages. Each frame carries the turn that caused it.

mod acoustics;
mod sound;
mod words;

use std::any::Any;
use std::sync::Arc;

use serde::Serialize;

pub use acoustics::{Acoustics, Calibration, Clue, Decoding, SpeechFeatures};
pub use sound::{Audio, Played, Speech};
pub use words::{Heard, ReplyId, Request, Say, Tone, Typed};

/// Where the person is. A reply and a pending question belong to the source that asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The machine's own microphone and speaker, or files in their place.
    #[default]
    Desk,
    /// `sayso do`.
    Keyboard,
    Console,
    /// A paired device, by its number.
    Phone(u32),
}

/// One utterance and everything that follows from it. Numbers rise from 1 across all sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Turn {
    pub number: u64,
    pub source: Source,
}

impl Turn {
    /// The stamp for what belongs to no utterance, such as room audio.
    pub const fn outside(source: Source) -> Self {
        Self { number: 0, source }
    }
}

/// A type that ports can carry.
pub trait Payload: Any + Send + Sync {
    /// Its name in errors and drawings. Ports connect only when these are equal.
    const KIND: &'static str;
    /// Why nothing else will do, shown when a graph wires another kind into a port of this one.
    const RULE: Option<&'static str> = None;
}

/// A payload on its way to one input port. Read it with [`crate::Input::read`].
#[derive(Clone)]
pub struct Frame {
    pub turn: Turn,
    pub(crate) port: &'static str,
    pub(crate) payload: Arc<dyn Any + Send + Sync>,
}
