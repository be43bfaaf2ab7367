//! Plays sound files into the pipeline, each as a scene of its own.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use sayso_pipeline::data::Prompts;
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Context, Signal, Source};
use serde_json::json;

use super::{AUDIO, Capture, ROOM};
use crate::samples_in;
use crate::sound_file::SoundReader;

const FRAME: Duration = Duration::from_millis(20);
/// The silence after a file lasts this long, and then for as long as a turn is still open.
const LEAST_SILENCE: Duration = Duration::from_secs(2);
const MOST_SILENCE: Duration = Duration::from_secs(60);

pub(crate) struct FileInput {
    waiting: VecDeque<PathBuf>,
    scene: Option<OpenFile>,
    prompts: Arc<Prompts>,
}

struct OpenFile {
    name: String,
    /// `None` once the file is over.
    reader: Option<SoundReader>,
    rate: u32,
    /// When the next frame will have been spoken.
    due: Duration,
    silence: Duration,
    turn_is_open: bool,
}

impl FileInput {
    pub fn new(paths: &[PathBuf], prompts: Arc<Prompts>) -> Self {
        Self {
            waiting: paths.iter().cloned().collect(),
            scene: None,
            prompts,
        }
    }

    pub fn next_scene(&mut self, cx: &mut Context<Capture>) {
        let Some(path) = self.waiting.pop_front() else {
            return cx.finish();
        };
        let name = path.display().to_string();
        cx.set_file(&name);
        cx.signal(Signal::NewScene);
        match SoundReader::open(&path) {
            Ok(reader) => {
                let (rate, due) = (reader.rate(), cx.now() + FRAME);
                let reader = Some(reader);
                self.scene = Some(OpenFile {
                    name,
                    reader,
                    rate,
                    due,
                    silence: Duration::ZERO,
                    turn_is_open: false,
                });
                cx.wake_at(due);
            }
            Err(cause) => {
                complain(&self.prompts, &name, &cause, cx);
                cx.when_idle();
            }
        }
    }

    pub fn notice(&mut self, signal: &Signal) {
        match (&mut self.scene, signal) {
            (Some(scene), Signal::SpeechStarted(turn)) if turn.source == Source::Desk => scene.turn_is_open = true,
            (Some(scene), Signal::SpeechEnded(turn)) if turn.source == Source::Desk => scene.turn_is_open = false,
            _ => {}
        }
    }

    pub fn send_frame(&mut self, cx: &mut Context<Capture>) {
        let Some(scene) = &mut self.scene else { return };
        let read = scene
            .reader
            .as_mut()
            .map(|reader| reader.next(FRAME))
            .transpose()
            .unwrap_or_else(|cause| {
                // Half a command must not be acted on.
                cx.signal(Signal::AudioLost(Source::Desk));
                complain(&self.prompts, &scene.name, &cause, cx);
                None
            });
        let (mut samples, length) = (read.unwrap_or_default().samples, samples_in(FRAME, scene.rate));
        if samples.len() < length {
            samples.resize(length, 0.0);
            scene.reader = None;
            scene.silence += FRAME;
        }
        let audio = Audio {
            rate: scene.rate,
            samples,
        };
        scene.due += audio.duration();
        cx.send(&AUDIO, ROOM, audio);
        if scene.silence
            < if scene.turn_is_open {
                MOST_SILENCE
            } else {
                LEAST_SILENCE
            }
        {
            cx.wake_at(scene.due);
        } else {
            self.scene = None;
            cx.when_idle();
        }
    }
}

fn complain(prompts: &Prompts, file: &str, cause: &anyhow::Error, cx: &mut Context<Capture>) {
    cx.fail(
        ROOM,
        prompts.render("audio.bad_file", json!({ "file": file, "cause": cause.to_string() })),
    );
}
