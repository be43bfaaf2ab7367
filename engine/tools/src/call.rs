//! A tool call on its way from the stage that decides to the verifier, and what comes back.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use sayso_pipeline::{Payload, Signal, Turn};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::action::{Action, Choice, Effect, Refusal};
use crate::tool::Tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallId(u64);

impl CallId {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// What the verifier says aloud about a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Narration {
    #[default]
    Everything,
    /// The caller reports success itself. Failures are always worded and spoken by code.
    OnlyFailures,
}

/// A request to use a tool. It carries no authority, and gets exactly one [`Outcome`].
#[derive(Clone, Debug)]
pub struct Call {
    pub id: CallId,
    pub tool: String,
    pub args: Map<String, Value>,
    pub narration: Narration,
    /// A model proposed it after reading text that anyone could have written, so the gate asks whatever its effect.
    pub doubted: bool,
    /// The person's words may have meant something else, so the gate asks whatever its effect.
    pub is_guess: bool,
}

impl Call {
    pub fn new(tool: impl Into<String>, args: Map<String, Value>) -> Self {
        Self {
            id: CallId::next(),
            tool: tool.into(),
            args,
            narration: Narration::default(),
            doubted: false,
            is_guess: false,
        }
    }
}

impl Payload for Call {
    const KIND: &'static str = "call";
}

/// A call that has been checked and tied to exact targets on the screen. Nothing has been sent yet.
#[derive(Clone)]
pub struct Proposal {
    /// Secret arguments are masked here; only `action` has them.
    pub call: Call,
    pub tool: Arc<Tool>,
    pub action: Arc<dyn Action>,
    pub effects: Vec<Effect>,
    /// The call's arguments and the action's own facts: what the tool's sentences may mention.
    pub facts: Map<String, Value>,
}

impl Payload for Proposal {
    const KIND: &'static str = "proposal";
}

/// A call that ended before any input was sent.
#[derive(Clone, Debug)]
pub struct Refused {
    pub call: Call,
    pub status: Status,
    /// `None` when the person needs no telling, as after their own "stop".
    pub why: Option<Refusal>,
}

impl Payload for Refused {
    const KIND: &'static str = "refusal";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// Read back from the app.
    Done,
    /// Input was sent, and reading back shows that it did not work.
    Failed,
    /// Input was sent, and its effect cannot be told. It must not be sent again.
    Unknown,
    /// Nothing was sent: the call was invalid or its target is not there.
    Refused,
    /// Nothing was sent: several targets fit, and the person has been asked which.
    Tie,
    /// Nothing was sent: the gate or the person said no.
    Denied,
    /// Stopped or withdrawn, before or during input.
    Interrupted,
    /// Nothing was sent: the gate allowed it, and this is a dry run.
    Rehearsed,
}

impl Status {
    /// Whether the next step of the same request may follow. A calculator's "times" shows nothing, so `Unknown` counts:
    /// each later step is found on the screen, and judged, afresh.
    pub fn lets_work_go_on(self) -> bool {
        matches!(self, Self::Done | Self::Unknown | Self::Rehearsed)
    }
}

/// Several targets fit one argument equally well.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ambiguity {
    pub given: String,
    pub choices: Vec<Choice>,
    /// The parameter that holds `given`, once the dispatcher has found it.
    pub parameter: Option<String>,
}

impl Ambiguity {
    pub fn locate(&mut self, tool: &Tool, args: &Map<String, Value>) {
        let mut holders = args
            .iter()
            .filter(|(_, value)| **value == self.given)
            .map(|(name, _)| name);
        // "Type name into name" holds the words twice, and only the name is in doubt.
        let is_name = |name: &&String| tool.parameters.get(*name).is_some_and(|it| !it.kind.is_free());
        self.parameter = holders.clone().find(is_name).or_else(|| holders.next_back()).cloned();
    }

    /// Puts the choice in the place of the words that fitted several.
    pub fn settle(&self, choice: usize, args: &mut Map<String, Value>) {
        let argument = self.parameter.as_ref().and_then(|name| args.get_mut(name));
        if let Some(argument) = argument.filter(|argument| **argument == self.given) {
            *argument = self.choices[choice].value.as_str().into();
        }
    }

    pub fn labels(&self) -> Vec<String> {
        self.choices.iter().map(|choice| choice.label.clone()).collect()
    }
}

/// What code needs to know of how a call ended. Facts are only for sentences, models and a workflow's templates.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Detail {
    #[default]
    None,
    Ambiguous(Box<Ambiguity>),
    Desktop(Box<sayso_desktop::Error>),
    /// The name fits nothing that was read, but part of the window was not.
    MayBeOutOfSight,
    Disabled,
    /// Only some of the text arrived.
    CutShort {
        is_rest_kept: bool,
    },
    /// It went part of the way, and the same call takes the next step.
    Unfinished,
}

impl Detail {
    pub fn ambiguity(&self) -> Option<&Ambiguity> {
        if let Self::Ambiguous(ambiguity) = self {
            Some(ambiguity)
        } else {
            None
        }
    }

    pub fn desktop_error(&self) -> Option<&sayso_desktop::Error> {
        if let Self::Desktop(error) = self {
            Some(error)
        } else {
            None
        }
    }
}

/// How a call ended.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub call: Call,
    pub status: Status,
    /// The sentence that reports it, whether or not that was spoken.
    pub text: String,
    /// What is known of the action and what was read back. `app` names the app that it touched.
    pub facts: Map<String, Value>,
    pub detail: Detail,
    /// The person was asked, and said yes.
    pub approved: bool,
}

impl Payload for Outcome {
    const KIND: &'static str = "outcome";
}

/// Work that was stopped or withdrawn. Control overtakes frames, so its calls and permits may still be on the way.
#[derive(Default)]
pub struct VoidTurns {
    /// Every turn before this one.
    before: u64,
    /// Each signal that drops calls, with the first call made after it.
    recalls: VecDeque<(Signal, CallId)>,
}

impl VoidTurns {
    /// Far more than can overtake one frame.
    const RECALLS_KEPT: usize = 64;

    pub fn note(&mut self, signal: &Signal) {
        if let Signal::Stop(turn) = signal {
            self.before = self.before.max(turn.number);
        }
        if matches!(signal, Signal::Stop(_) | Signal::Withdraw(_) | Signal::NewScene) {
            self.recalls.push_front((signal.clone(), CallId::next()));
            self.recalls.truncate(Self::RECALLS_KEPT);
        }
    }

    pub fn contains(&self, turn: Turn) -> bool {
        turn.number < self.before
    }

    pub fn covers(&self, turn: Turn, call: CallId) -> bool {
        let drops = |signal: &Signal| match signal {
            Signal::Withdraw(withdrawn) => *withdrawn == turn,
            // A stage may answer the stop itself with a call.
            Signal::Stop(stop) => *stop != turn,
            _ => true,
        };
        self.contains(turn)
            || self
                .recalls
                .iter()
                .any(|(signal, next)| call.0 < next.0 && drops(signal))
    }
}
