//! One utterance on its way through Flux: a state machine with no I/O that takes time as an input.
//!
//! Each utterance has a connection of its own. Flux has no keep-alive and bills for silence, so none is ever left idle,
//! and a retry is simply the same audio on a new connection.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::link::{Backoff, Fault};

pub const RATE: u32 = 16_000;
const BYTES_PER_SECOND: f64 = RATE as f64 * 2.0;
/// 80 ms, as Deepgram advises.
const FRAME_BYTES: usize = 2560;
/// Flux's timers run on audio received, so silence follows the speech.
const TRAILING_FRAMES: usize = 8;
/// How far into that silence Flux must have listened before its transcript counts as whole, in seconds.
const SETTLING: f64 = 0.25;
/// With no word of Flux's progress for this long, the turn is ended anyway.
const FORCE_AFTER: Duration = Duration::from_secs(1);
/// An end of turn further behind the audio than this, in seconds, says nothing about whether the person has stopped.
const CURRENT_WITHIN: f64 = 0.6;

#[derive(Debug, Deserialize)]
#[serde(tag = "type")]
enum ServerMessage {
    Connected,
    TurnInfo {
        event: String,
        turn_index: u64,
        audio_window_end: f64,
        transcript: String,
    },
    Warning {
        code: String,
    },
    Error {
        code: String,
        description: String,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum TranscriptionEffect {
    /// Drop any connection, and open a new one.
    Connect,
    SendAudio(Vec<u8>),
    SendForceEndTurn,
    Started,
    /// The words so far may be all. With `is_over`, Flux holds that they are.
    Paused {
        text: String,
        is_over: bool,
    },
    Resumed,
    /// The connection is of no more use. The first fault of an utterance comes with it, to be told.
    Lost(Option<Fault>),
    Finished(Result<String, Fault>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum FluxLink {
    DownUntil(Duration),
    Opening,
    Open,
    Over,
}

/// What one connection has been sent and has said.
#[derive(Default)]
struct UploadProgress {
    bytes_sent: usize,
    seconds_heard: f64,
    /// The transcripts of the turns that Flux has ended. A pause can split one utterance into several.
    ended: Vec<String>,
    next_turn: u64,
    is_in_turn: bool,
    has_forced: bool,
}

pub struct Transcription {
    pcm: Vec<u8>,
    /// The length of the speech in seconds, once it is all in.
    length: Option<f64>,
    link: FluxLink,
    progress: UploadProgress,
    last_progress: Duration,
    patience: Duration,
    backoff: Backoff,
    actions: Vec<TranscriptionEffect>,
}

impl Transcription {
    pub fn new(patience: Duration, retries: u32) -> Self {
        Self {
            pcm: Vec::new(),
            length: None,
            link: FluxLink::DownUntil(Duration::ZERO),
            progress: UploadProgress::default(),
            last_progress: Duration::ZERO,
            patience,
            backoff: Backoff::new(retries),
            actions: Vec::new(),
        }
    }

    pub fn push(&mut self, pcm: &[u8]) {
        if self.length.is_none() {
            self.pcm.extend_from_slice(pcm);
        }
    }

    pub fn seconds(&self) -> f64 {
        self.pcm.len() as f64 / BYTES_PER_SECOND
    }

    pub fn seconds_sent(&self) -> f64 {
        self.progress.bytes_sent as f64 / BYTES_PER_SECOND
    }

    /// No more audio will come.
    pub fn close(&mut self, now: Duration) {
        if self.length.is_none() {
            (self.length, self.last_progress) = (Some(self.seconds()), now);
            self.pcm.resize(
                (self.pcm.len().div_ceil(FRAME_BYTES) + TRAILING_FRAMES) * FRAME_BYTES,
                0,
            );
        }
    }

    /// `quote` makes the server's own words fit to be spoken. Frames of an unknown type are ignored.
    pub fn receive(&mut self, frame: &Value, quote: impl Fn(&str) -> String, now: Duration) {
        match ServerMessage::deserialize(frame) {
            _ if !matches!(self.link, FluxLink::Opening | FluxLink::Open) => {}
            Ok(ServerMessage::Connected) if self.link == FluxLink::Opening => {
                (self.link, self.last_progress) = (FluxLink::Open, now)
            }
            Ok(ServerMessage::TurnInfo {
                event,
                turn_index,
                audio_window_end,
                transcript,
            }) => {
                let heard = audio_window_end.min(self.seconds_sent());
                if heard > self.progress.seconds_heard {
                    (self.progress.seconds_heard, self.last_progress) = (heard, now);
                }
                if turn_index >= self.progress.next_turn {
                    self.turn_event(&event, turn_index, transcript.trim(), frame["trigger"] == "manual");
                }
            }
            Ok(ServerMessage::Warning { code })
                if code == "FORCE_END_TURN_NO_ACTIVE_TURN" && self.progress.has_forced =>
            {
                // Words that were heard and never ended cannot be trusted to be all of them.
                if self.progress.is_in_turn {
                    self.lose(Fault::Dropped, now)
                } else {
                    self.finish()
                }
            }
            Ok(ServerMessage::Error { code, description }) => {
                let cause = quote(&description);
                let is_ours = code == "UNPARSABLE_CLIENT_MESSAGE";
                self.lose(
                    if is_ours {
                        Fault::Rejected { cause }
                    } else {
                        Fault::Overloaded { cause }
                    },
                    now,
                );
            }
            _ => {}
        }
    }

    fn turn_event(&mut self, event: &str, index: u64, transcript: &str, was_forced: bool) {
        let text = format!("{} {transcript}", self.progress.ended.join(" "))
            .trim()
            .to_owned();
        // A turn may begin without its start being announced.
        if !self.progress.is_in_turn && (event == "StartOfTurn" || !transcript.is_empty()) {
            self.progress.is_in_turn = true;
            self.actions.push(if self.progress.ended.is_empty() {
                TranscriptionEffect::Started
            } else {
                TranscriptionEffect::Resumed
            });
        }
        match event {
            "EagerEndOfTurn" => self.actions.push(TranscriptionEffect::Paused { text, is_over: false }),
            "TurnResumed" => self.actions.push(TranscriptionEffect::Resumed),
            "EndOfTurn" => {
                self.progress
                    .ended
                    .extend((!transcript.is_empty()).then(|| transcript.to_owned()));
                (self.progress.next_turn, self.progress.is_in_turn) = (index.saturating_add(1), false);
                if was_forced && self.progress.has_forced {
                    self.finish();
                } else {
                    let is_over = self.seconds() - self.progress.seconds_heard <= CURRENT_WITHIN;
                    self.actions.push(TranscriptionEffect::Paused { text, is_over });
                }
            }
            _ => {}
        }
    }

    pub fn lose(&mut self, fault: Fault, now: Duration) {
        if !matches!(self.link, FluxLink::Opening | FluxLink::Open) {
            return;
        }
        if let Some(wait) = self.backoff.after(&fault) {
            self.link = FluxLink::DownUntil(now + wait);
            self.actions.push(TranscriptionEffect::Lost(
                self.backoff.is_first_retry().then_some(fault),
            ));
        } else {
            self.link = FluxLink::Over;
            self.actions.push(TranscriptionEffect::Finished(Err(fault)));
        }
    }

    fn finish(&mut self) {
        self.link = FluxLink::Over;
        self.actions
            .push(TranscriptionEffect::Finished(Ok(self.progress.ended.join(" "))));
    }

    /// Goes as far as it can, and returns what is to be done.
    pub fn advance(&mut self, now: Duration) -> Vec<TranscriptionEffect> {
        if self.length.is_some() && now >= self.last_progress + self.patience {
            self.lose(Fault::Silent, now);
        }
        match self.link {
            FluxLink::DownUntil(until) if until <= now => {
                (self.link, self.progress, self.last_progress) = (FluxLink::Opening, UploadProgress::default(), now);
                self.actions.push(TranscriptionEffect::Connect);
            }
            FluxLink::Open => self.stream(now),
            _ => {}
        }
        std::mem::take(&mut self.actions)
    }

    fn stream(&mut self, now: Duration) {
        for frame in self.pcm[self.progress.bytes_sent..].as_chunks::<FRAME_BYTES>().0 {
            self.actions.push(TranscriptionEffect::SendAudio(frame.to_vec()));
            self.progress.bytes_sent += FRAME_BYTES;
        }
        let Some(length) = self.length else { return };
        // Forcing the end before Flux has caught up with a burst of audio could cut off the last words.
        let has_caught_up = self.progress.seconds_heard >= length + SETTLING;
        if has_caught_up && !self.progress.is_in_turn {
            self.finish();
        } else if !self.progress.has_forced && (has_caught_up || now >= self.last_progress + FORCE_AFTER) {
            self.progress.has_forced = true;
            self.actions.push(TranscriptionEffect::SendForceEndTurn);
        }
    }

    pub fn deadline(&self) -> Option<Duration> {
        match self.link {
            FluxLink::DownUntil(until) => Some(until),
            FluxLink::Open if !self.progress.has_forced => {
                self.length.map(|_| self.last_progress + FORCE_AFTER.min(self.patience))
            }
            FluxLink::Open | FluxLink::Opening => self.length.map(|_| self.last_progress + self.patience),
            FluxLink::Over => None,
        }
    }
}
