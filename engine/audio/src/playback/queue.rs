//! The replies for one listener, in order: what to play next, and how each one ended. It does no I/O, so any outlet can
//! use it: push the pieces, and take cues until there are none, saying each time how much the outlet still holds.

use std::collections::VecDeque;
use std::time::Duration;

use sayso_pipeline::frames::{Audio, ReplyId, Speech};
use sayso_pipeline::{Context, Event, Signal, Stage, Turn};

use crate::samples_in;

/// How much sound the outlet is given ahead of time. It has to cover a Bluetooth speaker's own delay.
const LEAD: Duration = Duration::from_millis(600);
const SLICE: Duration = Duration::from_millis(20);
/// A reply whose next piece is this late is given up, so that those behind it are heard.
const STARVED_AFTER: Duration = Duration::from_secs(30);
/// Unfinished replies that were cut off, and whose late pieces are still recognised.
const REMEMBERED: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub enum PlaybackCue {
    Began {
        turn: Turn,
        reply: ReplyId,
        text: Option<String>,
    },
    /// A cloud model begins with empty text, and sends the words after some of the sound.
    Words {
        turn: Turn,
        reply: ReplyId,
        text: String,
    },
    Sound(Audio),
    Ended {
        turn: Turn,
        reply: ReplyId,
        played: Duration,
        whole: bool,
    },
}

impl PlaybackCue {
    /// Tells the rest of the graph. Sound is the outlet's business, so it is handed back.
    pub fn announce<S: Stage>(self, cx: &mut Context<S>) -> Option<Audio> {
        match self {
            Self::Began { turn, reply, text } => {
                cx.signal(Signal::Speaking {
                    turn,
                    reply,
                    text: text.clone(),
                });
                if let Some(text) = text.filter(|text| !text.is_empty()) {
                    cx.emit(turn, Event::Said { text });
                }
            }
            Self::Words { turn, reply, text } => {
                return Self::Began {
                    turn,
                    reply,
                    text: Some(text),
                }
                .announce(cx);
            }
            Self::Ended {
                turn,
                reply,
                played,
                whole,
            } => cx.signal(Signal::Delivered {
                turn,
                reply,
                played,
                whole,
            }),
            Self::Sound(audio) => return Some(audio),
        }
        None
    }
}

struct QueuedReply {
    turn: Turn,
    id: ReplyId,
    /// Until it has been announced.
    text: Option<String>,
    slices: VecDeque<Audio>,
    has_begun: bool,
    is_complete: bool,
    handed_out: Duration,
}

#[derive(Default)]
pub struct ReplyQueue {
    replies: VecDeque<QueuedReply>,
    ended: VecDeque<PlaybackCue>,
    cut_off: VecDeque<ReplyId>,
    /// When the first reply last moved on.
    progressed: Duration,
}

impl ReplyQueue {
    pub fn is_empty(&self) -> bool {
        self.replies.is_empty() && self.ended.is_empty()
    }

    pub fn push(&mut self, turn: Turn, piece: &Speech, now: Duration) {
        if self.cut_off.contains(&piece.reply) {
            self.cut_off.retain(|id| !(piece.last && *id == piece.reply));
            return;
        }
        let at = self
            .replies
            .iter()
            .position(|reply| reply.id == piece.reply)
            .unwrap_or_else(|| {
                self.replies.push_back(QueuedReply {
                    turn,
                    id: piece.reply,
                    text: None,
                    slices: VecDeque::new(),
                    has_begun: false,
                    is_complete: false,
                    handed_out: Duration::ZERO,
                });
                self.replies.len() - 1
            });
        if at == 0 {
            self.progressed = now;
        }
        let (reply, rate) = (&mut self.replies[at], piece.audio.rate);
        reply.text = piece.text.clone().or(reply.text.take());
        let slices = piece.audio.samples.chunks(samples_in(SLICE, rate).max(1));
        reply.slices.extend(slices.map(|samples| Audio {
            rate,
            samples: samples.to_vec(),
        }));
        reply.is_complete |= piece.last;
    }

    /// `unplayed` is how much of the sound handed out is still to be heard.
    pub fn next(&mut self, unplayed: Duration, now: Duration) -> Option<PlaybackCue> {
        if let Some(ended) = self.ended.pop_front() {
            return Some(ended);
        }
        let first = self.replies.front_mut()?;
        let turn = first.turn;
        if !first.has_begun && (!first.slices.is_empty() || (first.is_complete && first.text.is_some())) {
            first.has_begun = true;
            return Some(PlaybackCue::Began {
                turn,
                reply: first.id,
                text: first.text.take(),
            });
        }
        if let Some(text) = first.text.take_if(|_| first.has_begun).filter(|text| !text.is_empty()) {
            return Some(PlaybackCue::Words {
                turn,
                reply: first.id,
                text,
            });
        }
        if let Some(slice) = first.slices.pop_front_if(|_| unplayed < LEAD) {
            first.handed_out += slice.duration();
            self.progressed = now;
            return Some(PlaybackCue::Sound(slice));
        }
        let is_finished = first.is_complete && first.slices.is_empty() && unplayed.is_zero();
        if !is_finished && now < self.progressed + STARVED_AFTER {
            return None;
        }
        self.progressed = now;
        let first = self.replies.pop_front()?;
        // One that ends with neither words nor sound was dropped before it was made.
        let whole = is_finished && first.has_begun;
        Some(self.end(&first, unplayed, whole))
    }

    /// When to call [`Self::next`] even if nothing has happened.
    pub fn deadline(&self) -> Option<Duration> {
        (!self.replies.is_empty()).then_some(self.progressed + STARVED_AFTER)
    }

    /// Drops the replies that `is_unwanted` picks, with any pieces still to come.
    /// True if the first was among them, in which case the outlet must fall silent.
    pub fn cut(&mut self, is_unwanted: impl Fn(Turn) -> bool, unplayed: Duration, now: Duration) -> bool {
        let silenced = self.replies.front().is_some_and(|first| is_unwanted(first.turn));
        for reply in std::mem::take(&mut self.replies) {
            if is_unwanted(reply.turn) {
                let ended = self.end(&reply, unplayed, false);
                self.ended.push_back(ended);
            } else {
                self.replies.push_back(reply);
            }
        }
        self.progressed = now;
        silenced
    }

    fn end(&mut self, reply: &QueuedReply, unplayed: Duration, whole: bool) -> PlaybackCue {
        if !reply.is_complete {
            self.cut_off.truncate(REMEMBERED - 1);
            self.cut_off.push_front(reply.id);
        }
        PlaybackCue::Ended {
            turn: reply.turn,
            reply: reply.id,
            played: reply.handed_out.saturating_sub(unplayed),
            whole,
        }
    }
}
