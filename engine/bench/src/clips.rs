//! The sound of each case: a recording, or a synthetic voice with no randomness, so that every run hears the same.

use std::path::{Path, PathBuf};

use anyhow::Result;
use sayso_audio::{Voice, VoiceName, resample, sound_file};
use sayso_pipeline::Session;
use sayso_pipeline::frames::Audio;
use sha2::{Digest, Sha256};

pub const RATE: u32 = 16_000;
/// Speech ends with the last sample within 35 dB of the clip's peak.
const SPEECH_FLOOR: f32 = 0.0178;

pub struct BenchClip {
    /// The voice or the file.
    pub speaker: String,
    pub samples: Vec<f32>,
    /// How many of the samples it takes to reach the end of the speech.
    pub speech_length: usize,
}

impl BenchClip {
    fn new(speaker: String, audio: &Audio) -> Self {
        let samples = resample::to_rate(audio, RATE).samples;
        let floor = SPEECH_FLOOR * samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        let speech_length = samples
            .iter()
            .rposition(|sample| sample.abs() > floor)
            .map_or(0, |last| last + 1);
        Self {
            speaker,
            samples,
            speech_length,
        }
    }
}

pub struct Clips {
    models: PathBuf,
    wake_phrase: String,
    voices: Vec<(VoiceName, Voice)>,
}

impl Clips {
    pub fn new(session: &Session) -> Self {
        Self {
            models: session.models_folder.clone(),
            wake_phrase: session.wake_phrase.clone(),
            voices: Vec::new(),
        }
    }

    pub fn recorded(path: &Path) -> Result<BenchClip> {
        Ok(BenchClip::new(path.display().to_string(), &sound_file::read(path)?))
    }

    pub fn spoken(&mut self, command: &str, voice: VoiceName) -> Result<BenchClip> {
        let (text, speaker) = (
            format!("{}, {command}.", self.wake_phrase),
            format!("{voice:?}").to_lowercase(),
        );
        let folder = self.models.join("bench-clips");
        let path = folder.join(format!("{speaker}-{}.wav", hex::encode(&Sha256::digest(&text)[..8])));
        if !path.exists() {
            std::fs::create_dir_all(&folder)?;
            let mut clip = BenchClip::new(String::new(), &self.voice(voice)?.speak(&text, 1.0)?);
            // Peers' scripts take 16 kHz clips that end with their speech.
            clip.samples.truncate(clip.speech_length);
            let draft = path.with_extension("draft");
            sound_file::write(
                &draft,
                &Audio {
                    rate: RATE,
                    samples: clip.samples,
                },
            )?;
            std::fs::rename(draft, &path)?;
        }
        Ok(BenchClip::new(speaker, &sound_file::read(&path)?))
    }

    fn voice(&mut self, name: VoiceName) -> Result<&Voice> {
        if self.voices.iter().all(|(loaded, _)| *loaded != name) {
            self.voices.push((name, Voice::load(name, &self.models)?.steady()));
        }
        Ok(&self
            .voices
            .iter()
            .find(|(loaded, _)| *loaded == name)
            .expect("it was just loaded")
            .1)
    }
}
