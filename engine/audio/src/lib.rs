//! Audio devices, on-device recognition and speech.

mod capture;
pub mod device;
mod echo;
pub mod hearing;
pub mod models;
mod piper;
pub mod playback;
pub mod resample;
mod samples;
pub mod sound_file;
#[cfg(test)]
mod testing;
pub mod tts;

pub use piper::{Voice, VoiceName, sounds_of, synthesiser};
use samples::{energy, length_of, mix_down, peak, samples_in};

/// Adds this crate's stages.
pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly
        .stage::<capture::CaptureSettings>()
        .stage::<resample::ResampleSettings>()
        .stage::<echo::EchoSettings>();
    hearing::register(assembly);
    assembly
        .stage::<piper::PiperSettings>()
        .stage::<playback::PlaybackSettings>();
}
