//! Tells a muted microphone from a pause. Both may be digital silence, but speech that ends by itself fades first.

use super::activity::{FRAME, FRAME_MS, SILENCE, VoiceActivity};
use crate::hearing::samples_in;

/// How much of the last sound is measured, and the amplitude below which a sample is no part of it.
const LAST_SOUND: usize = samples_in(10);
const LEAST_AMPLITUDE: f32 = 1e-4;
/// Speech has faded once it is this many decibels below its peak, or no more than that many above the room's noise.
const FADED: f32 = 18.0;
const ABOVE_NOISE: f32 = 10.0;
/// Shorter silence is a lost packet.
const LEAST_SILENCE_MS: usize = 2 * FRAME_MS;
/// A lone word is often trimmed to its last sound, and is not a part of anything.
const LEAST_SPEECH_MS: usize = 900;
/// A microphone with this much unbroken sound before a turn has no noise gate, so it is muted even between two words.
const UNGATED_MS: usize = 3000;
const BETWEEN_WORDS_MS: usize = 160;

#[derive(Default)]
pub struct MuteWatch {
    /// The last two frames that had sound, since the later may have very little.
    last_frames: Vec<f32>,
    noise: f32,
    silent_ms: usize,
    sounding_ms: usize,
}

/// The speech so far of the turn that is open.
#[derive(Clone, Copy)]
pub struct SpeechLevel {
    pub peak: f32,
    pub length_ms: usize,
    pub pause_ms: usize,
    /// A recording may be trimmed to its last word, noise and all.
    pub is_live: bool,
}

impl MuteWatch {
    /// Whether this frame shows that the speech was cut off.
    pub fn hear(&mut self, samples: &[f32; FRAME], activity: VoiceActivity, speech: Option<SpeechLevel>) -> bool {
        if activity.level <= SILENCE {
            self.silent_ms += FRAME_MS;
            return self.silent_ms == LEAST_SILENCE_MS && speech.is_some_and(|speech| self.cuts(speech));
        }
        if std::mem::take(&mut self.silent_ms) >= LEAST_SILENCE_MS {
            self.sounding_ms = 0;
        }
        self.sounding_ms += FRAME_MS;
        self.noise = activity.floor;
        self.last_frames.drain(..self.last_frames.len().saturating_sub(FRAME));
        self.last_frames.extend(samples);
        false
    }

    fn cuts(&self, speech: SpeechLevel) -> bool {
        let last_sound = self
            .last_frames
            .iter()
            .rev()
            .skip_while(|it| it.abs() < LEAST_AMPLITUDE)
            .take(LAST_SOUND);
        let level = 10.0 * (last_sound.map(|it| it * it).sum::<f32>() / LAST_SOUND as f32).log10();
        let is_loud = level > (speech.peak - FADED).max(self.noise + ABOVE_NOISE);
        let is_ungated = speech.is_live && self.sounding_ms >= speech.length_ms + UNGATED_MS;
        speech.length_ms >= LEAST_SPEECH_MS && (is_loud || (is_ungated && speech.pause_ms <= BETWEEN_WORDS_MS))
    }
}
