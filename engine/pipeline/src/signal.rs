//! Control: broadcast to every other stage, ahead of any queued frame.

use std::sync::Arc;
use std::time::Duration;

use crate::frames::{Audio, ReplyId};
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
    /// A mark, or the answer to what was [`Signal::Offered`]. Words that fit arrive as a request.
    Answer,
    /// The answer to a workflow's question, which `wake` takes straight to it.
    WorkflowAnswer,
    /// Dictated text, for as long as it takes.
    Dictation,
}

/// What answers a question.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offer {
    /// One of these labels, by its words or its number.
    Choices(Vec<String>),
    FreeText,
}

#[derive(Clone, Debug)]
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
    Assessed { turn: Turn, revision: u32, readiness: Readiness },
    /// The person was asked a question that takes these answers.
    Offered { turn: Turn, offer: Offer },
    /// Sayso began to wait for this from the turn's source.
    Expecting { turn: Turn, what: Expectation },
    /// That wait is over.
    Settled { turn: Turn, what: Expectation },
    /// For a moment after a no, the gate takes a yes from this source as a change of mind.
    Reconsidering { source: Source, open: bool },
    /// The actuator began or finished an action.
    Acting(bool),
    /// This sentence will probably be needed soon, so a voice may prepare it.
    MaySay(String),
    /// A reply began to play.
    Speaking { turn: Turn, reply: ReplyId, text: Option<String> },
    /// What the source's speaker is playing now: the reference for echo cancellation.
    Played { source: Source, audio: Arc<Audio> },
    /// A reply is over, because it was all played (`whole`) or was cut off or dropped.
    Delivered { turn: Turn, reply: ReplyId, played: Duration, whole: bool },
    /// Cut off and drop the replies for this source.
    Hush(Source),
    /// How this source is to address Sayso from now on.
    SetMode { source: Source, mode: Mode },
    /// Push-to-talk went down (`open`) or up.
    Talk { source: Source, open: bool },
    /// Listen for one utterance with no wake phrase, as after a tap of the talk keys.
    Invite(Source),
    /// The person changed a setting by voice; the stage that owns `name` applies it.
    Adjust { turn: Turn, name: String, value: serde_json::Value },
}
