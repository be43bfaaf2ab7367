//! The devices outside a pipeline, for `sayso doctor` and `sayso say`.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::{Context as _, Result};

use sayso_pipeline::frames::Audio;

use super::{Devices, SystemDevices};
use crate::resample::to_rate;

const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    pub rate: u32,
    /// The loudest sample, from 0 to 1. Exactly 0 means muted, gated, or refused by macOS.
    pub peak: f32,
}

/// Records a second from the microphone of this name, or the default one, and keeps only its level.
pub fn listen_briefly(name: Option<&str>) -> Result<Level> {
    let (sender, buffers) = mpsc::channel();
    let line = SystemDevices.open_microphone(name, Arc::default(), Box::new(move |audio| drop(sender.send(audio))))?;
    let (mut heard, mut peak) = (Duration::ZERO, 0.0f32);
    while heard < Duration::from_secs(1) {
        let audio = buffers
            .recv_timeout(PATIENCE)
            .ok()
            .context("it opens but sends nothing")?;
        heard += audio.duration();
        peak = peak.max(crate::peak(&audio.samples));
    }
    Ok(Level {
        rate: line.rate(),
        peak,
    })
}

/// Plays a clip on the speaker of this name, or the default one. An empty clip just tries the speaker.
pub fn play(name: Option<&str>, clip: &Audio) -> Result<()> {
    /// Lets the device play out what it has taken.
    const TAIL: Duration = Duration::from_millis(300);

    let ((to_device, converted), (beat, beats)) = (mpsc::channel::<Vec<f32>>(), mpsc::channel());
    let mut samples = None;
    let fill = move |buffer: &mut Audio, _| {
        samples = samples.take().or_else(|| converted.try_recv().ok().map(Vec::into_iter));
        buffer
            .samples
            .fill_with(|| samples.as_mut().and_then(Iterator::next).unwrap_or(0.0));
        let _ = beat.send(samples.as_ref().is_some_and(|rest| rest.len() == 0));
    };
    let line = SystemDevices.open_speaker(name, Arc::default(), Box::new(fill))?;
    let mut samples = to_rate(clip, line.rate()).samples;
    samples.resize(samples.len() + crate::samples_in(TAIL, line.rate()), 0.0);
    to_device.send(samples)?;
    while !beats
        .recv_timeout(PATIENCE)
        .ok()
        .context("it opens but takes no sound")?
    {}
    Ok(())
}
