//! Tells speech from silence, a frame at a time.

use crate::hearing::samples_in;

pub const FRAME_MS: usize = 16;
pub const FRAME: usize = samples_in(FRAME_MS);

/// Decibels. Quieter than this is digital silence.
pub const SILENCE: f32 = -85.0;
/// How fast the estimate of the room's noise may climb, in decibels a frame.
const FLOOR_RISE: f32 = 0.05;

/// Whatever the detector says, a frame no louder than the room is not a voice.
const ABOVE_FLOOR: f32 = 3.0;
/// A voice below this level is listened for with this gain, if it stands this far above the room's noise.
const SOFT: f32 = -35.0;
const SOFT_GAIN: f32 = 16.0;
const SOFT_ABOVE_FLOOR: f32 = 12.0;

/// One frame, as measured.
#[derive(Clone, Copy, Debug)]
pub struct VoiceActivity {
    pub is_voice: bool,
    /// In decibels below full scale.
    pub level: f32,
    /// The level of the room's own noise.
    pub floor: f32,
}

pub struct Detector {
    voice: Box<earshot::Detector>,
    /// Hears the same sound amplified, since the detector misses soft and distant voices.
    soft_voice: Box<earshot::Detector>,
    floor: f32,
}

impl Default for Detector {
    fn default() -> Self {
        Self {
            voice: earshot::Detector::default_boxed(),
            soft_voice: earshot::Detector::default_boxed(),
            floor: -50.0,
        }
    }
}

impl Detector {
    pub fn measure(&mut self, frame: &[f32; FRAME]) -> VoiceActivity {
        let power = frame.iter().map(|sample| sample * sample).sum::<f32>() / FRAME as f32;
        let level = (10.0 * power.log10()).max(SILENCE);
        let amplified = frame.map(|sample| (sample * SOFT_GAIN).clamp(-1.0, 1.0));
        let is_soft_voice =
            self.soft_voice.predict_f32(&amplified) >= 0.5 && (self.floor + SOFT_ABOVE_FLOOR..SOFT).contains(&level);
        let is_voice = self.voice.predict_f32(frame) >= 0.5 || is_soft_voice;
        let rise = if is_voice {
            FLOOR_RISE
        } else {
            FLOOR_RISE.max((level - self.floor) * 0.03)
        };
        self.floor = level.min(self.floor + rise);
        VoiceActivity {
            is_voice: is_voice && level >= self.floor + ABOVE_FLOOR,
            level,
            floor: self.floor,
        }
    }
}
