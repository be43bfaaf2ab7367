//! Synthetic speech for tests, from Sayso's own voices.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use super::Home;

pub const VOICES: [&str; 3] = ["en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high"];

/// A WAV file of `text`, the same on every run, made once and kept in the target folder.
pub fn speech(text: &str, voice: &str) -> PathBuf {
    take(text, voice, 0)
}

/// Takes differ in speed: 0 is the voice's own, and the next ones are in turn a little slower and faster.
pub fn take(text: &str, voice: &str, number: usize) -> PathBuf {
    let speed = (1.0 + 0.04 * number.div_ceil(2) as f32 * if number % 2 == 1 { -1.0 } else { 1.0 }).to_string();
    let mut hasher = DefaultHasher::new();
    (text, voice, &speed).hash(&mut hasher);
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("steady-{:x}.wav", hasher.finish()));
    if !path.exists() {
        let draft = tempfile::Builder::new()
            .suffix(".wav")
            .tempfile_in(env!("CARGO_TARGET_TMPDIR"))
            .unwrap();
        let output = draft.path().to_str().unwrap();
        Home::new()
            .run(&[
                "say", text, "--voice", voice, "--speed", &speed, "--steady", "--output", output,
            ])
            .expect_code(0);
        draft.persist(&path).unwrap();
    }
    path
}
