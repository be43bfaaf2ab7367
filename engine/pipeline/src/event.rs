//! The event stream: what `--json` prints, and what observing stages see.

use std::sync::Arc;
use std::time::Duration;

use sayso_language::mask::{mask, mask_json, mask_keys};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::Turn;

/// What reading the app back showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Done,
    Failed,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Ready {
        pipeline: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        console: Option<String>,
    },
    Woke,
    Heard {
        text: String,
    },
    Ignored {
        why: String,
    },
    /// An addressed turn was not understood.
    Unclear {
        why: String,
    },
    Proposed {
        tool: String,
        args: Value,
    },
    Asked {
        tool: String,
        text: String,
    },
    Allowed {
        tool: String,
        args: Value,
    },
    Denied {
        tool: String,
        args: Value,
        why: String,
    },
    Acted {
        tool: String,
    },
    Verified {
        tool: String,
        outcome: Verdict,
    },
    Said {
        text: String,
    },
    /// Also spoken, so `text` is a sentence for the person.
    Error {
        text: String,
    },
    /// The way of addressing Sayso changed, for instance to `asleep` or `dictation`.
    Mode {
        mode: String,
    },
    /// The words so far of an addressed turn. Only stages see it.
    Hearing {
        text: String,
    },
    /// A stage passed on a frame other than sound. Only stages see it.
    Hop {
        stage: Arc<str>,
        port: &'static str,
    },
}

impl Event {
    /// Whether it belongs in the printed stream.
    pub fn is_public(&self) -> bool {
        !matches!(self, Self::Hearing { .. } | Self::Hop { .. })
    }

    /// Every event passes through here, so that no output, page or history is given a secret.
    pub(crate) fn masked(mut self) -> Self {
        match &mut self {
            Self::Heard { text } | Self::Hearing { text } | Self::Unclear { why: text } => *text = mask(text),
            Self::Asked { text, .. } | Self::Said { text } | Self::Error { text } => *text = mask_keys(text),
            Self::Proposed { args, .. } | Self::Allowed { args, .. } | Self::Denied { args, .. } => {
                *args = mask_json(args);
            }
            Self::Ready { .. }
            | Self::Woke
            | Self::Ignored { .. }
            | Self::Acted { .. }
            | Self::Verified { .. }
            | Self::Mode { .. }
            | Self::Hop { .. } => {}
        }
        self
    }

    /// Whether it makes the run end with exit code 1.
    pub(crate) fn falls_short(&self) -> bool {
        match self {
            Self::Verified { outcome, .. } => *outcome == Verdict::Failed,
            Self::Error { .. } | Self::Unclear { .. } => true,
            _ => false,
        }
    }
}

/// An event with its turn and time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Record {
    #[serde(flatten)]
    pub event: Event,
    #[serde(serialize_with = "turn_number")]
    pub turn: Turn,
    #[serde(rename = "ms", serialize_with = "milliseconds")]
    pub at: Duration,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<Arc<str>>,
}

fn turn_number<S: Serializer>(turn: &Turn, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(turn.number)
}

fn milliseconds<S: Serializer>(at: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(at.as_millis() as u64)
}
