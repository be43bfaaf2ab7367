//! Who may answer the gate's question, and when. It does no I/O, and takes time as an input.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use sayso_pipeline::frames::{Heard, ReplyId};
use sayso_pipeline::{Signal, Source, Turn};
use serde::Serialize;

use super::consent::Reply;

/// The quiet after which a question that was cut off is put again.
const PAUSE: Duration = Duration::from_secs(1);
/// A talking room could otherwise keep one question going for ever.
const MOST_ASKINGS: u8 = 4;
/// A sound with no text that lasts longer than this is taken for speech rather than a tone.
const LONGEST_TONE: Duration = Duration::from_millis(500);
/// How long after a no the person can take it back.
const SECOND_THOUGHT: Duration = Duration::from_secs(8);

#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    /// How long after the question a reply needs no wake phrase.
    pub open_for: Duration,
    pub expires_after: Duration,
    /// Whether Sayso makes any sound.
    pub is_aloud: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum QuestionEnding {
    Approved,
    Declined,
    Expired,
    /// The run or the input file ended first.
    Unanswered,
    Stopped,
    Superseded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum AskingKind {
    First,
    /// It was not heard to its end.
    Again,
    /// The reply was not clear.
    Clearly,
}

/// What the stage must do next.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum QuestionStep {
    /// Put the question, and report that with [`Question::asked`].
    Ask(AskingKind),
    /// Tell the person that it still stands.
    Reassure,
    /// Tell them that a reply now needs the wake phrase.
    Remind,
    End(QuestionEnding),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Delivery {
    Playing(ReplyId),
    /// It is to be put again once the person has been quiet from this time on.
    Owed(Duration),
    Whole,
}

/// When Sayso's own voice was in each room. Whatever was heard over it may be its echo.
#[derive(Default)]
pub(super) struct RecentReplies {
    /// With when each began, and whether it is known to have words.
    playing: HashMap<ReplyId, (Source, Duration, bool)>,
    fell_silent: HashMap<Source, Duration>,
}

impl RecentReplies {
    pub fn note(&mut self, signal: &Signal, now: Duration) {
        match signal {
            Signal::Speaking { turn, reply, text } => {
                let has_words = text.as_ref().is_some_and(|text| !text.is_empty());
                self.playing.entry(*reply).or_insert((room(turn.source), now, false)).2 |= has_words;
            }
            Signal::Delivered { reply, played, .. } => {
                if let Some((room, _, has_words)) = self.playing.remove(reply)
                    && (has_words || *played > LONGEST_TONE)
                {
                    self.fell_silent.insert(room, now);
                }
            }
            // A restart may have lost a reply in the middle.
            Signal::Stop(_) | Signal::NewScene => {
                self.fell_silent
                    .extend(self.playing.drain().map(|(_, (room, ..))| (room, now)));
            }
            _ => {}
        }
    }

    pub fn overlaps(&self, source: Source, heard: &Heard) -> bool {
        let is_over = |(room, since, has_words): &(Source, Duration, bool)| {
            *room == source && *since + if *has_words { Duration::ZERO } else { LONGEST_TONE } < heard.ended
        };
        self.playing.values().any(is_over) || self.fell_silent.get(&source).is_some_and(|at| heard.began < *at)
    }
}

/// Replies to typed turns come out of the desk's speaker.
fn room(source: Source) -> Source {
    if is_typed(source) { Source::Desk } else { source }
}

fn is_typed(source: Source) -> bool {
    matches!(source, Source::Keyboard | Source::Console)
}

/// One open question.
#[derive(Debug)]
pub(super) struct Question {
    /// The turn that asked for the action.
    pub turn: Turn,
    terms: Terms,
    delivery: Delivery,
    /// When it was last put, or else last heard to its end.
    since: Duration,
    askings: u8,
    has_asked_clearly: bool,
    has_reminded: bool,
    /// A yes came before its end, so the person believes that they have answered.
    was_talked_over: bool,
    /// Turns in progress at its source.
    talking: HashSet<Turn>,
}

impl Question {
    pub fn new(turn: Turn, terms: Terms, now: Duration) -> Self {
        Self {
            turn,
            terms,
            delivery: Delivery::Owed(now),
            since: now,
            askings: 0,
            has_asked_clearly: false,
            has_reminded: false,
            was_talked_over: false,
            talking: HashSet::new(),
        }
    }

    pub fn asked(&mut self, reply: ReplyId, now: Duration) {
        // Someone who types has the question in writing at once.
        let is_heard = self.terms.is_aloud && !is_typed(self.turn.source);
        self.delivery = if is_heard {
            Delivery::Playing(reply)
        } else {
            Delivery::Whole
        };
        (self.since, self.was_talked_over) = (now, false);
        self.askings += 1;
    }

    pub fn deadline(&self) -> Duration {
        let expiry = self.since + self.terms.expires_after;
        match self.delivery {
            Delivery::Owed(quiet) if self.talking.is_empty() => expiry.min(quiet + PAUSE),
            _ => expiry,
        }
    }

    pub fn tick(&mut self, now: Duration) -> Option<QuestionStep> {
        if now >= self.since + self.terms.expires_after {
            Some(QuestionStep::End(QuestionEnding::Expired))
        } else {
            (now >= self.deadline()).then(|| self.ask(AskingKind::Again))
        }
    }

    pub fn signal(&mut self, signal: &Signal, now: Duration) -> Option<QuestionStep> {
        match signal {
            Signal::Stop(_) => return Some(QuestionStep::End(QuestionEnding::Stopped)),
            Signal::Withdraw(turn) if *turn == self.turn => return Some(QuestionStep::End(QuestionEnding::Stopped)),
            Signal::NewScene => return Some(QuestionStep::End(QuestionEnding::Unanswered)),
            // A yes could now be meant for the other question, or be dictated.
            Signal::Expecting { turn, .. } if turn.source == self.turn.source => {
                return Some(QuestionStep::End(QuestionEnding::Superseded));
            }
            Signal::Delivered { reply, whole, .. } if self.delivery == Delivery::Playing(*reply) => {
                self.delivery = if *whole && !self.was_talked_over {
                    Delivery::Whole
                } else {
                    Delivery::Owed(now)
                };
                self.since = now;
            }
            Signal::SpeechStarted(turn) if turn.source == self.turn.source => _ = self.talking.insert(*turn),
            Signal::SpeechEnded(turn) if self.talking.remove(turn) => {
                if let Delivery::Owed(quiet) = &mut self.delivery {
                    *quiet = now;
                }
            }
            _ => {}
        }
        None
    }

    /// `may_be_echo`: it was heard while Sayso spoke.
    pub fn hear(&mut self, turn: Turn, heard: &Heard, reply: Reply, may_be_echo: bool) -> Option<QuestionStep> {
        if !heard.is_final || turn.source != self.turn.source || turn.number <= self.turn.number {
            return None;
        }
        let is_sound = !heard.doubtful && !heard.broken;
        match reply {
            Reply::NotAReply => None,
            Reply::Refusal => is_sound.then_some(QuestionStep::End(QuestionEnding::Declined)),
            _ if self.delivery != Delivery::Whole || heard.began < self.since => {
                if is_sound && reply == Reply::Consent {
                    self.was_talked_over = true;
                    return (self.delivery == Delivery::Whole).then(|| self.ask(AskingKind::Again));
                }
                None
            }
            _ if heard.began > self.since + self.terms.open_for && !heard.woke && !heard.typed => {
                let is_due = is_sound && reply == Reply::Consent && !self.has_reminded;
                self.has_reminded |= is_due;
                is_due.then_some(QuestionStep::Remind)
            }
            Reply::Doubt => is_sound.then_some(QuestionStep::Reassure),
            Reply::Consent if is_sound && !may_be_echo => Some(QuestionStep::End(QuestionEnding::Approved)),
            Reply::Consent if is_sound => Some(self.ask(AskingKind::Again)),
            Reply::Vague if !is_sound => None,
            Reply::Consent | Reply::Vague => {
                (!std::mem::replace(&mut self.has_asked_clearly, true)).then(|| self.ask(AskingKind::Clearly))
            }
        }
    }

    /// Until when a no that ended it now can be taken back.
    pub fn declined(&mut self, now: Duration) -> Duration {
        self.since = now;
        now + SECOND_THOUGHT
    }

    /// The first words after a no. A yes may be meant for someone else, so it approves only if it is addressed.
    pub fn hear_after_no(&self, turn: Turn, heard: &Heard, reply: Reply, may_be_echo: bool) -> Option<QuestionStep> {
        if !heard.is_final || turn.source != self.turn.source || heard.doubtful || heard.text.is_empty() {
            return None;
        }
        let is_addressed = heard.typed || (heard.woke && !may_be_echo);
        Some(if reply != Reply::Consent || heard.broken || heard.began < self.since {
            QuestionStep::End(QuestionEnding::Declined)
        } else if is_addressed && self.delivery == Delivery::Whole {
            QuestionStep::End(QuestionEnding::Approved)
        } else {
            self.ask(AskingKind::Again)
        })
    }

    fn ask(&self, how: AskingKind) -> QuestionStep {
        if self.askings < MOST_ASKINGS {
            QuestionStep::Ask(how)
        } else {
            QuestionStep::End(QuestionEnding::Expired)
        }
    }
}

#[cfg(test)]
#[path = "machine_tests.rs"]
mod tests;
