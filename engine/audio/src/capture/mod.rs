//! The `capture` stage: where a run's input comes from, be it the microphone, files or the keyboard.

mod files;
mod microphone;
mod silence;
#[cfg(test)]
mod tests;
mod typed;

use std::sync::Arc;

use anyhow::Result;
use sayso_pipeline::frames::{Audio, Say, Typed};
use sayso_pipeline::{
    Blueprint, Context, InputChoice, Output, Port, Services, Signal, SignalKind, Source, Stage, Turn,
};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::device::{self, DeviceChange};
use files::FileInput;
use microphone::Microphone;
use typed::{TypedInput, TypedLine};

const AUDIO: Output<Audio> = Output::new("audio");
const TYPED: Output<Typed> = Output::new("typed");
/// The ready tone, and news of the microphone.
const SAY: Output<Say> = Output::new("say");
const ROOM: Turn = Turn::outside(Source::Desk);

/// The run's input: the microphone, the files given to `--input`, or the turns given to `sayso do`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CaptureSettings {
    /// Part of the microphone's name, as `sayso doctor` lists it. Without it, Sayso follows the system's default.
    device: Option<String>,
}

impl Blueprint for CaptureSettings {
    const KIND: &'static str = "capture";
    type Stage = Capture;

    fn ports(&self) -> Vec<Port> {
        vec![AUDIO.port(), TYPED.port(), SAY.port()]
    }

    fn build(&self, services: &Arc<Services>) -> Result<Capture> {
        let prompts = Arc::clone(&services.prompts);
        Ok(match &services.session.input {
            InputChoice::Microphone => {
                let waits = services.session.is_unattended;
                Capture::Microphone(Microphone::new(
                    device::of(services)?,
                    self.device.clone(),
                    waits,
                    prompts,
                ))
            }
            InputChoice::Files(paths) => Capture::Files(FileInput::new(paths, prompts)),
            InputChoice::Typed(turns) => {
                Capture::Keyboard(TypedInput::new(turns, services.session.simulated_time, prompts))
            }
            InputChoice::Phone | InputChoice::Scripted => Capture::Elsewhere,
        })
    }
}

pub(crate) enum Capture {
    Microphone(Microphone),
    Files(FileInput),
    Keyboard(TypedInput),
    /// Another stage brings the input.
    Elsewhere,
}

pub(crate) enum CaptureMessage {
    /// `after_gap` is set when the buffers before it did not fit in the mailbox.
    Sound {
        audio: Audio,
        after_gap: bool,
    },
    Device(DeviceChange),
    Line(TypedLine),
}

impl Stage for Capture {
    type Message = CaptureMessage;
    const SENDS: &[SignalKind] = &[SignalKind::AudioLost, SignalKind::Flowing, SignalKind::NewScene];
    const HEARS: &[SignalKind] = &[SignalKind::SpeechEnded, SignalKind::SpeechStarted];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        match self {
            Self::Microphone(microphone) => microphone.open(cx),
            Self::Files(_) => begin_when_idle(Source::Desk, cx),
            Self::Keyboard(_) => begin_when_idle(Source::Keyboard, cx),
            Self::Elsewhere => {}
        }
        Ok(())
    }

    fn message(&mut self, message: CaptureMessage, cx: &mut Context<Self>) -> Result<()> {
        match (self, message) {
            (Self::Microphone(microphone), CaptureMessage::Sound { audio, after_gap }) => {
                microphone.hear(audio, after_gap, cx)
            }
            (Self::Microphone(microphone), CaptureMessage::Device(change)) => microphone.changed(change, cx),
            (Self::Keyboard(keyboard), CaptureMessage::Line(line)) => keyboard.take_line(line, cx),
            _ => {}
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, _: &mut Context<Self>) -> Result<()> {
        if let Self::Files(files) = self {
            files.notice(signal);
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        if let Self::Files(files) = self {
            files.send_frame(cx);
        }
        Ok(())
    }

    fn idle(&mut self, cx: &mut Context<Self>) -> Result<()> {
        match self {
            Self::Files(files) => files.next_scene(cx),
            Self::Keyboard(keyboard) => keyboard.next_turn(cx),
            Self::Microphone(_) | Self::Elsewhere => {}
        }
        Ok(())
    }
}

fn begin_when_idle(source: Source, cx: &mut Context<Capture>) {
    cx.signal(Signal::Flowing(source));
    cx.when_idle();
}
