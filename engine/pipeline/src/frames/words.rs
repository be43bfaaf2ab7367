use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use super::{Acoustics, Payload};

/// A turn that the person typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Typed {
    pub text: String,
}

impl Payload for Typed {
    const KIND: &'static str = "typed";
}

/// What a person said or typed, known on this machine, whether or not it was meant for Sayso.
#[derive(Clone, Debug, Default)]
pub struct Heard {
    /// Without the wake phrase.
    pub text: String,
    /// Rises each time the same turn is recognised again.
    pub revision: u32,
    /// Until this is set the person may still go on.
    pub is_final: bool,
    /// When the first and the last of the speech were heard.
    pub began: Duration,
    pub ended: Duration,
    /// It opened with the wake phrase.
    pub woke: bool,
    pub typed: bool,
    /// The words may not be the person's: faint, unsure, or like Sayso's own voice. They cannot approve anything.
    pub doubtful: bool,
    /// Where `text` is what a sound was taught to stand for, the recogniser's own words for it.
    pub taught_over: Option<String>,
    /// Audio was lost in the middle of it, so it must not be acted on.
    pub broken: bool,
    pub acoustics: Option<Arc<dyn Acoustics>>,
}

impl Payload for Heard {
    const KIND: &'static str = "heard";
    const RULE: Option<&'static str> =
        Some("only a person approves at the gate, so `heard` takes their own words, straight from the `listen` stage");
}

/// Words addressed to Sayso, for a stage that decides. One that is not final may be prepared, never acted on.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub text: String,
    pub revision: u32,
    pub is_final: bool,
    pub typed: bool,
    /// It opened with the wake phrase.
    pub woke: bool,
    /// An earlier stage has already emitted the `heard` event for it.
    pub announced: bool,
    pub acoustics: Option<Arc<dyn Acoustics>>,
}

impl From<&Heard> for Request {
    fn from(heard: &Heard) -> Self {
        let Heard {
            text,
            revision,
            is_final,
            typed,
            woke,
            acoustics,
            ..
        } = heard.clone();
        Self {
            text,
            revision,
            is_final,
            typed,
            woke,
            announced: false,
            // A taught sound need be nothing like its words.
            acoustics: acoustics.filter(|_| heard.taught_over.is_none()),
        }
    }
}

impl Payload for Request {
    const KIND: &'static str = "request";
}

/// Names one reply, so that its sender can learn how much of it was delivered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ReplyId(pub u64);

/// Short sounds that mark a change of state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Ready,
    Wake,
    Done,
    Refused,
}

/// Something to tell the person at the source of the frame's turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Say {
    pub reply: ReplyId,
    /// Empty for a tone alone.
    pub text: String,
    /// Played before the words.
    pub tone: Option<Tone>,
}

impl Payload for Say {
    const KIND: &'static str = "say";
}
