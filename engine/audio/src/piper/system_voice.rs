//! The operating system's own voice, for when no Piper voice is whole.

use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use futures::future::BoxFuture;
use sayso_pipeline::frames::Audio;

use super::clauses;
use crate::sound_file;
use crate::tts::Synthesiser;

const WORDS_A_MINUTE: f32 = 175.0;

pub struct SystemVoice;

impl Synthesiser for SystemVoice {
    fn clauses(&self, text: &str) -> Vec<String> {
        clauses::split(text)
    }

    fn synthesise(&self, clause: String, speed: f32) -> BoxFuture<'static, Result<Audio>> {
        Box::pin(async move { tokio::task::spawn_blocking(move || speak(&clause, speed)).await? })
    }
}

fn speak(clause: &str, speed: f32) -> Result<Audio> {
    let folder = tempfile::tempdir()?;
    let (text, sound) = (folder.path().join("clause.txt"), folder.path().join("clause.wav"));
    // In a file, so that the words are neither read as options nor shown among the processes.
    std::fs::write(&text, clause)?;
    let rate = format!("{:.0}", WORDS_A_MINUTE * speed);
    let (program, options) = match cfg!(target_os = "macos") {
        true => ("/usr/bin/say", vec!["--data-format=LEI16@22050", "-r", &rate, "-o"]),
        false => ("espeak-ng", vec!["-s", &rate, "-w"]),
    };
    let mut command = Command::new(program);
    command
        .args(options)
        .arg(&sound)
        .arg("-f")
        .arg(&text)
        .stdin(Stdio::null())
        .stdout(Stdio::null());
    ensure!(
        command
            .status()
            .with_context(|| format!("I can't run {program}"))?
            .success(),
        "{program} failed"
    );
    sound_file::read(&sound)
}
