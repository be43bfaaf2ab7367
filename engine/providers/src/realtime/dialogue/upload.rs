//! One turn's audio on its way to the server, and the items and transcripts that the server makes of it.

use serde_json::Value;

use crate::realtime::wire::{self, BYTES_PER_MS};

const CHUNK: usize = 100 * BYTES_PER_MS;

/// What is known of the server's input buffer. Positions count bytes over the whole connection.
#[derive(Default)]
pub(super) struct ServerBuffer {
    pub appended: usize,
    pub is_in_speech: bool,
    pub speech_ended_at: usize,
    /// Until these are confirmed, what the server commits belongs to a turn that was dropped.
    pub clears_pending: u32,
}

impl ServerBuffer {
    pub fn append(&mut self, pcm: &[u8]) -> impl Iterator<Item = Value> {
        self.appended += pcm.len();
        pcm.chunks(CHUNK).map(wire::append)
    }

    pub fn cleared(&mut self) {
        (self.clears_pending, self.is_in_speech) = (self.clears_pending.saturating_sub(1), false);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum UploadTranscript {
    Pending,
    /// It failed, or holds no words.
    Missing,
    Known(String),
}

#[derive(Default)]
pub(super) struct AudioUpload {
    /// Kept whole, so that it can be sent again on a new connection.
    pub pcm: Vec<u8>,
    sent: usize,
    starts_at: usize,
    /// The server makes an item at each pause, so one turn can have several.
    items: Vec<(String, Option<Option<String>>)>,
}

impl AudioUpload {
    pub fn has_begun(&self) -> bool {
        self.sent > 0
    }

    pub fn has_items(&self) -> bool {
        !self.items.is_empty()
    }

    /// The frames for what has not been sent of the first `length` bytes.
    pub fn send_up_to(&mut self, length: usize, buffer: &mut ServerBuffer) -> Vec<Value> {
        if !self.has_begun() {
            self.starts_at = buffer.appended;
        }
        let from = self.sent;
        self.sent = from.max(length);
        buffer.append(&self.pcm[from..self.sent]).collect()
    }

    /// Forgets the server's side, and returns the ids of its items.
    pub fn rewind(&mut self) -> Vec<String> {
        self.sent = 0;
        self.items.drain(..).map(|(id, _)| id).collect()
    }

    pub fn committed(&mut self, item: String) {
        self.items.push((item, None));
    }

    pub fn transcribed(&mut self, item: &str, transcript: Option<&str>) {
        let own = self.items.iter_mut().filter(|(id, _)| id == item);
        own.for_each(|(_, result)| *result = Some(transcript.map(str::to_owned)));
    }

    /// Whether the server has ended a turn after the last of the speech, and not merely at a pause inside it.
    pub fn is_all_committed(&self, buffer: &ServerBuffer) -> bool {
        let loudness = |chunk: &[u8]| {
            chunk
                .as_chunks()
                .0
                .iter()
                .map(|pair| u64::from(i16::from_le_bytes(*pair).unsigned_abs()))
                .sum::<u64>()
        };
        let speech_end = || {
            let loudest = self.pcm.chunks(CHUNK).map(loudness).max().unwrap_or_default();
            self.pcm
                .chunks(CHUNK)
                .rposition(|chunk| loudness(chunk) > loudest / 8)
                .unwrap_or_default()
                * CHUNK
        };
        self.has_items() && !buffer.is_in_speech && buffer.speech_ended_at >= self.starts_at + speech_end()
    }

    pub fn transcript(&self) -> UploadTranscript {
        let mut parts = Vec::new();
        for (_, result) in &self.items {
            match result {
                None => return UploadTranscript::Pending,
                Some(None) => return UploadTranscript::Missing,
                Some(Some(part)) => parts.extend(part.split_whitespace()),
            }
        }
        let text = parts.join(" ");
        if text.contains(char::is_alphanumeric) {
            UploadTranscript::Known(text)
        } else {
            UploadTranscript::Missing
        }
    }
}
