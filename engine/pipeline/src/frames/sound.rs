use std::time::Duration;

use super::{Payload, ReplyId};

/// Mono samples between -1 and 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audio {
    pub rate: u32,
    pub samples: Vec<f32>,
}

impl Audio {
    pub fn duration(&self) -> Duration {
        Duration::from_secs_f64(self.samples.len() as f64 / f64::from(self.rate.max(1)))
    }

    /// From headerless little-endian 16-bit PCM, as sockets carry it.
    pub fn from_pcm16(rate: u32, bytes: &[u8]) -> Self {
        let samples = bytes
            .as_chunks()
            .0
            .iter()
            .map(|pair| f32::from(i16::from_le_bytes(*pair)) / 32768.0)
            .collect();
        Self { rate, samples }
    }

    pub fn to_pcm16(&self) -> Vec<u8> {
        self.samples
            .iter()
            .flat_map(|sample| ((sample * 32768.0) as i16).to_le_bytes())
            .collect()
    }
}

impl Payload for Audio {
    const KIND: &'static str = "audio";
}

/// A piece of a spoken reply, at any rate, for the source of the frame's turn.
#[derive(Clone, Debug, PartialEq)]
pub struct Speech {
    pub reply: ReplyId,
    /// The reply's words, on the one piece that announces them. A tone has none.
    pub text: Option<String>,
    /// Empty when nobody is listening.
    pub audio: Audio,
    pub last: bool,
}

impl Payload for Speech {
    const KIND: &'static str = "speech";
}

/// What the speaker at the frame's source is playing now: the reference for echo cancellation.
#[derive(Clone, Debug)]
pub struct Played(pub Audio);

impl Payload for Played {
    const KIND: &'static str = "played audio";
}
