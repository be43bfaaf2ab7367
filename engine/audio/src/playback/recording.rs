//! A WAV file in the speaker's place. It takes sound as fast as a speaker would, so a reply can still be cut off.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use sayso_pipeline::frames::Audio;

use crate::resample::Converter;
use crate::sound_file::SoundWriter;
use crate::{length_of, samples_in};

/// Piper's own rate.
const RATE: u32 = 22_050;

pub(super) struct OutputFile {
    file: SoundWriter,
    converter: Converter,
    waiting: Vec<f32>,
    written_until: Duration,
}

impl OutputFile {
    pub fn create(path: &Path) -> Result<Self> {
        let (file, converter) = (SoundWriter::create(path, RATE)?, Converter::new(RATE));
        Ok(Self {
            file,
            converter,
            waiting: Vec::new(),
            written_until: Duration::ZERO,
        })
    }

    /// Writes what a speaker would have played by now. The silence between replies is left out.
    pub fn catch_up(&mut self, now: Duration) -> Result<()> {
        let passed = now - std::mem::replace(&mut self.written_until, now);
        let due: Vec<f32> = self
            .waiting
            .drain(..samples_in(passed, RATE).min(self.waiting.len()))
            .collect();
        self.file.append(&due)
    }

    pub fn play(&mut self, audio: &Audio) {
        self.waiting.extend(self.converter.convert(audio).samples);
    }

    pub fn unplayed(&self) -> Duration {
        length_of(self.waiting.len(), RATE)
    }

    pub fn silence(&mut self) {
        self.converter.reset();
        self.waiting.clear();
    }
}
