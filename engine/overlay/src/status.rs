//! What the strip says, from events and signals. No I/O: time is an input.

use std::time::Duration;

use sayso_pipeline::{Event, Expectation, Mode, Signal, Turn, Verdict};

/// How long a result stays, and how much longer for each character of it.
const STAYS_FOR: Duration = Duration::from_secs(4);
const PER_CHARACTER: Duration = Duration::from_millis(60);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tint {
    #[default]
    Resting,
    Listening,
    Asking,
    Done,
    Failed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StripButton {
    Listen,
    Console,
    Quit,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StripView {
    pub mode: String,
    pub tint: Tint,
    pub text: String,
    pub is_transcript: bool,
    /// None while Sayso may move the pointer, so that the strip takes none of its clicks.
    pub buttons: Vec<(StripButton, String)>,
}

struct StripMessage {
    text: String,
    tint: Tint,
    is_transcript: bool,
    until: Duration,
}

pub struct StripStatus {
    /// The name of a prompt in the `overlay` set; `None` until input flows.
    mode: Option<String>,
    first_mode: Mode,
    pub console: Option<String>,
    /// The addressed turn that is being spoken.
    speaking: Option<Turn>,
    /// The Listen button was pressed.
    pub is_invited: bool,
    expected: Vec<Expectation>,
    question: Option<String>,
    message: Option<StripMessage>,
    /// The colour of the reply that is about to be spoken.
    next_tint: Tint,
    is_working: bool,
}

impl StripStatus {
    pub fn new(first_mode: Mode) -> Self {
        let (mode, console, speaking, is_invited, expected, question, message, next_tint, is_working) =
            Default::default();
        Self {
            mode,
            first_mode,
            console,
            speaking,
            is_invited,
            expected,
            question,
            message,
            next_tint,
            is_working,
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.message.as_ref().map(|message| message.until)
    }

    pub fn tick(&mut self, now: Duration) {
        self.message.take_if(|message| message.until <= now);
    }

    fn show(&mut self, text: &str, tint: Tint, is_transcript: bool, now: Duration) {
        let until = now + STAYS_FOR + PER_CHARACTER * text.len().min(400) as u32;
        self.message = Some(StripMessage {
            text: text.to_owned(),
            tint,
            is_transcript,
            until,
        });
    }

    /// `done` is the word for a success that is marked only by a tone.
    pub fn observe(&mut self, event: &Event, done: &str, now: Duration) {
        match event {
            Event::Ready { console, .. } => {
                let first = serde_json::json!(self.first_mode).as_str().map(str::to_owned);
                (self.mode, self.console) = (self.mode.take().or(first), console.clone());
            }
            Event::Mode { mode } => self.mode = Some(mode.clone()),
            Event::Hearing { text } | Event::Heard { text } => {
                self.next_tint = Tint::Resting;
                self.show(text, Tint::Listening, true, now);
            }
            Event::Proposed { .. } | Event::Allowed { .. } => (self.is_working, self.question) = (true, None),
            Event::Asked { text, .. } => {
                (self.is_working, self.question, self.message) = (false, Some(text.clone()), None)
            }
            Event::Denied { .. } => (self.is_working, self.question, self.next_tint) = (false, None, Tint::Failed),
            Event::Verified { outcome, .. } => {
                self.is_working = false;
                self.next_tint = match outcome {
                    Verdict::Done => Tint::Done,
                    Verdict::Failed => Tint::Failed,
                    Verdict::Unknown => Tint::Resting,
                };
                if *outcome == Verdict::Done {
                    self.show(done, Tint::Done, false, now);
                }
            }
            Event::Error { text } | Event::Unclear { why: text } => {
                (self.is_working, self.next_tint) = (false, Tint::Failed);
                self.show(text, Tint::Failed, false, now);
            }
            Event::Said { text } if !text.is_empty() && self.question.as_ref() != Some(text) => {
                self.show(text, self.next_tint, false, now);
            }
            _ => {}
        }
    }

    pub fn signal(&mut self, signal: &Signal) {
        match signal {
            Signal::Addressed(turn) => self.speaking = Some(*turn),
            Signal::SpeechEnded(turn) | Signal::Dismissed(turn) | Signal::Resume(turn) => {
                self.speaking.take_if(|speaking| speaking == turn);
            }
            Signal::Expecting { what, .. } => self.expected.push(*what),
            Signal::Settled { what, .. } => {
                self.expected.retain(|it| it != what);
                self.question.take_if(|_| self.expected.is_empty());
            }
            Signal::Stop(_) => (self.speaking, self.question, self.is_working) = (None, None, false),
            _ => {}
        }
    }

    /// `word` gives the prompt of that name.
    pub fn view(&self, word: impl Fn(&str) -> String) -> StripView {
        let expects = |what| self.expected.contains(&what);
        let question = self.question.as_ref().filter(|_| !self.expected.is_empty());
        let (mode, tint) = match self.mode.as_deref() {
            None => ("starting", Tint::Resting),
            _ if expects(Expectation::Consent) => ("consent", Tint::Asking),
            Some("asleep") if self.speaking.is_none() && !self.is_invited => ("asleep", Tint::Resting),
            _ if question.is_some() => ("answer", Tint::Asking),
            _ if expects(Expectation::Dictation) => ("dictation", Tint::Listening),
            _ if self.is_working => ("working", Tint::Resting),
            _ if self.speaking.is_some()
                || self.is_invited
                || expects(Expectation::Answer)
                || expects(Expectation::Take)
                || expects(Expectation::Mark) =>
            {
                ("listening", Tint::Listening)
            }
            Some("awake") => ("awake", Tint::Listening),
            Some("hands-free") if self.message.is_none() => ("how_to_wake", Tint::Resting),
            Some(mode) => (mode, Tint::Resting),
        };
        // The question stays in sight while it waits, whatever else is heard.
        let message = self.message.as_ref().filter(|_| question.is_none());
        let result = message
            .map(|it| it.tint)
            .filter(|it| matches!(it, Tint::Done | Tint::Failed));
        let buttons = [
            (StripButton::Listen, "listen"),
            (StripButton::Console, "console"),
            (StripButton::Quit, "quit"),
        ]
        .into_iter();
        let offered =
            buttons.filter(|(it, _)| !self.is_working && (*it != StripButton::Console || self.console.is_some()));
        StripView {
            mode: word(&mode.replace('-', "_")),
            tint: result.filter(|_| tint == Tint::Resting).unwrap_or(tint),
            text: question.or(message.map(|it| &it.text)).cloned().unwrap_or_default(),
            is_transcript: message.is_some_and(|it| it.is_transcript),
            buttons: offered.map(|(button, name)| (button, word(name))).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use sayso_pipeline::Source;
    use serde_json::json;

    use super::*;

    #[test]
    fn it_follows_a_request_through_its_question_to_its_result() {
        let (mut status, turn) = (
            StripStatus::new(Mode::HandsFree),
            Turn {
                number: 1,
                source: Source::Desk,
            },
        );
        let shown = |status: &StripStatus| {
            let view = status.view(str::to_owned);
            format!("{} {:?} {:?} {}", view.mode, view.tint, view.text, view.buttons.len())
        };
        let after = |status: &mut StripStatus, event| {
            status.observe(&event, "Done.", Duration::ZERO);
            shown(status)
        };
        let (status, tool) = (&mut status, || "press_control".to_owned());
        assert_eq!(
            after(
                status,
                Event::Ready {
                    pipeline: "local".into(),
                    console: None
                }
            ),
            r#"how_to_wake Resting "" 2"#
        );
        status.signal(&Signal::Addressed(turn));
        assert_eq!(
            after(status, Event::Hearing { text: "click".into() }),
            r#"listening Listening "click" 2"#
        );
        status.signal(&Signal::SpeechEnded(turn));
        status.signal(&Signal::expecting(turn, Expectation::Consent));
        after(
            status,
            Event::Asked {
                tool: tool(),
                text: "Send it?".into(),
            },
        );
        status.tick(Duration::from_secs(20));
        assert_eq!(
            after(status, Event::Hearing { text: "um".into() }),
            r#"consent Asking "Send it?" 2"#
        );
        status.signal(&Signal::Settled {
            turn,
            what: Expectation::Consent,
        });
        assert_eq!(
            after(
                status,
                Event::Allowed {
                    tool: tool(),
                    args: json!({})
                }
            ),
            r#"working Resting "um" 0"#
        );
        after(
            status,
            Event::Verified {
                tool: tool(),
                outcome: Verdict::Done,
            },
        );
        assert_eq!(
            after(
                status,
                Event::Said {
                    text: "I pressed Send.".into()
                }
            ),
            r#"hands_free Done "I pressed Send." 2"#
        );
        status.tick(status.deadline().unwrap());
        assert_eq!(
            after(status, Event::Mode { mode: "asleep".into() }),
            r#"asleep Resting "" 2"#
        );
    }
}
