//! The microphone and speaker that the pipeline would use. A second is recorded, and only its level is kept.

use anyhow::Result;
use sayso_audio::device::{listen_briefly, microphones, play, speakers};
use sayso_pipeline::frames::Audio;

use super::{Diagnosis, Examination};

const SILENCE_CURE: &str = if cfg!(target_os = "macos") {
    "Unmute it, and allow Sayso under System Settings, Privacy & Security, Microphone."
} else {
    "Unmute it and raise its volume in your sound settings."
};

pub fn microphone(setup: &Examination) -> Vec<Diagnosis> {
    let chosen = setup.setting("capture", "device");
    let name = chosen.unwrap_or("the default microphone");
    let finding = match listen_briefly(chosen) {
        Ok(level) if level.peak > 0.0 => Diagnosis::Fine(format!(
            "{name} hears, at {} Hz with a peak of {:.0} dB",
            level.rate,
            20.0 * level.peak.log10()
        )),
        Ok(_) => Diagnosis::Failure(format!(
            "{name} sends only silence\n{SILENCE_CURE}\nIf it shuts out noise by itself, speak while this runs."
        )),
        Err(error) => unusable(name, &error, "capture"),
    };
    [finding].into_iter().chain(choices(microphones())).collect()
}

pub fn speaker(setup: &Examination) -> Vec<Diagnosis> {
    let chosen = setup.setting("playback", "device");
    let name = chosen.unwrap_or("the default speaker");
    let finding = match play(
        chosen,
        &Audio {
            rate: 16_000,
            samples: Vec::new(),
        },
    ) {
        Ok(()) => Diagnosis::Fine(format!("{name} takes sound; hear it with `sayso say hello`")),
        Err(error) => unusable(name, &error, "playback"),
    };
    [finding].into_iter().chain(choices(speakers())).collect()
}

fn unusable(name: &str, error: &anyhow::Error, stage: &str) -> Diagnosis {
    let cure = format!("Connect one, or name another in config.yaml with `set: {{ {stage}.device: NAME }}`.");
    Diagnosis::Failure(format!("cannot use {name}: {error:#}\n{cure}"))
}

fn choices(names: Result<Vec<String>>) -> Option<Diagnosis> {
    Some(Diagnosis::Note(format!(
        "to choose from:\n{}",
        names.ok().filter(|names| !names.is_empty())?.join("\n")
    )))
}
