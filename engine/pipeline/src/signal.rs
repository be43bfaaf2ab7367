//! Control: sent to every other stage that hears it, ahead of any queued frame.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use strum::{Display, EnumDiscriminants, VariantArray};

use crate::frames::{ReplyId, Request};
use crate::{Mode, Source, Turn};

/// How finished an utterance sounds to the stage that decides. It sets how long a pause ends the turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Readiness {
    /// A whole command that no further words could turn into another one.
    Complete,
    /// A command as it stands, but it may go on: free text, or "Save" where there is a "Save As".
    Extensible,
    /// The start of a command.
    Unfinished,
    /// Nothing that this stage knows.
    Unknown,
}

/// What Sayso is waiting to hear. While it waits, no wake phrase is needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    /// A yes or no, which the gate alone reads.
    Consent,
    /// The answer to a question from a stage that decides; it arrives as a request.
    Answer,
    /// One of the numbers or grid cells on the screen; it arrives as a request.
    Mark,
    /// The answer to a workflow's question, which `wake` takes straight to it.
    WorkflowAnswer,
    /// Dictated text, for as long as it takes.
    Dictation,
    /// A take of a sound that is being taught. Its grammar accepts the words that the sound will stand for.
    Take,
}

/// The words that a context takes. It is tested on this machine, before anything is passed on.
pub trait ContextGrammar: Debug + Send + Sync {
    fn accepts(&self, request: &Request) -> bool;
}

#[derive(Clone, Debug, EnumDiscriminants)]
#[strum_discriminants(name(SignalKind), derive(Serialize, Display, VariantArray))]
#[strum_discriminants(serde(rename_all = "snake_case"), strum(serialize_all = "snake_case"))]
pub enum Signal {
    /// Input is really arriving from this source.
    Flowing(Source),
    /// Audio from this source was lost, so the utterance in progress is void.
    AudioLost(Source),
    /// Another input file begins: forget the last one and start asleep.
    NewScene,
    /// Someone began to speak. Input is suspended until `Dismissed`, `Resume` or `Stop`.
    SpeechStarted(Turn),
    /// The turn has closed on this machine.
    SpeechEnded(Turn),
    /// The turn is for Sayso, so input stays suspended. Sent as soon as that is known, which may be before it ends.
    Addressed(Turn),
    /// The turn is not for Sayso, so suspended work goes on. Later words can still make it `Addressed` or `Stop`.
    Dismissed(Turn),
    /// From whichever stage took an addressed turn: it has been understood, and work that was not withdrawn goes on.
    Resume(Turn),
    /// From the stage that decides: drop the calls that it made for this turn, and halt the one in progress.
    Withdraw(Turn),
    /// The person said to stop: drop all work, questions and speech.
    Stop(Turn),
    /// From the stage that decides, about a request that is not final.
    Assessed {
        turn: Turn,
        revision: u32,
        readiness: Readiness,
    },
    /// Sayso began to wait for this from the turn's source. With no grammar, any words will do.
    Expecting {
        turn: Turn,
        what: Expectation,
        grammar: Option<Arc<dyn ContextGrammar>>,
    },
    /// From now on, addressed words that fit steer a workflow, whatever their source. `None` ends that.
    Steerable(Option<Arc<dyn ContextGrammar>>),
    /// That wait is over.
    Settled { turn: Turn, what: Expectation },
    /// For a moment after a no, the gate takes a yes from this source as a change of mind.
    Reconsidering { source: Source, open: bool },
    /// The actuator began or finished an action.
    Acting(bool),
    /// This sentence will probably be needed soon, so a voice may prepare it.
    MaySay(String),
    /// A reply began to play.
    Speaking {
        turn: Turn,
        reply: ReplyId,
        text: Option<String>,
    },
    /// A reply is over, because it was all played (`whole`) or was cut off or dropped.
    Delivered {
        turn: Turn,
        reply: ReplyId,
        played: Duration,
        whole: bool,
    },
    /// Cut off and drop the replies for this source.
    Hush(Source),
    /// How this source is to address Sayso from now on.
    SetMode { source: Source, mode: Mode },
    /// Push-to-talk went down (`open`) or up.
    Talk { source: Source, open: bool },
    /// Listen for one utterance with no wake phrase, as after a tap of the talk keys.
    Invite(Source),
    /// The person changed a setting by voice; the stage that owns `name` applies it.
    Adjust {
        turn: Turn,
        name: String,
        value: serde_json::Value,
    },
}

impl SignalKind {
    pub const ALL: &[Self] = Self::VARIANTS;

    /// These void work in hand, so no stage can opt out of them.
    pub(crate) fn reaches_every_stage(self) -> bool {
        matches!(self, Self::Stop | Self::NewScene)
    }
}

impl Signal {
    /// [`Self::Expecting`], for any words.
    pub fn expecting(turn: Turn, what: Expectation) -> Self {
        Self::Expecting {
            turn,
            what,
            grammar: None,
        }
    }
}
