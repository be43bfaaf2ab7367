//! From sound to words: voice activity, on-device recognition, and the `listen` stage that makes turns of them.

mod enrolment;
mod listen;
pub mod recognition;
pub mod taught;
mod turns;

use sayso_language::words::plain as plain_words;

pub use enrolment::{Enrolment, Lesson};
pub use listen::ListenSettings;
pub use turns::utterances;

/// The sample rate that everything here works at.
pub const RATE: u32 = 16_000;

const fn samples_in(milliseconds: usize) -> usize {
    milliseconds * RATE as usize / 1000
}

pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly.stage::<ListenSettings>();
}
