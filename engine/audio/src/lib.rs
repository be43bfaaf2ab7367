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

use std::fmt::Display;
use std::ops::RangeInclusive;

use sayso_pipeline::data::Problem;

pub use piper::{Voice, VoiceName, sounds_of, synthesiser};
use samples::{length_of, mix_down, peak, samples_in};

/// Adds this crate's stages.
pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly.stage::<capture::Settings>().stage::<resample::Settings>().stage::<echo::Settings>();
    hearing::register(assembly);
    assembly.stage::<piper::Settings>().stage::<playback::Settings>();
}

/// Refuses a setting that is outside its range.
pub fn check_range<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<(), Problem> {
    let help = format!("choose from {} to {}", range.start(), range.end());
    if range.contains(&value) { Ok(()) } else { Err(Problem::new(format!("`{name}` cannot be {value}")).help(help)) }
}
