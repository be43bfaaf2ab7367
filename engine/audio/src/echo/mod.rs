//! The `echo` stage: takes Sayso's own voice out of what the microphone hears.

mod canceller;
mod filter;
mod path;
mod subtractor;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use sayso_pipeline::frames::{Audio, Played};
use sayso_pipeline::{Blueprint, Context, Frame, Input, Output, Port, Rate, Services, Signal, Source, Stage};
use schemars::JsonSchema;
use serde::Deserialize;

use canceller::Canceller;

const RATE: u32 = 16_000;
/// sonora takes 10 ms at a time.
const BLOCK: usize = 160;
const AUDIO_IN: Input<Audio> = Input::new("audio");
const REFERENCE: Input<Played> = Input::new("reference");
const AUDIO_OUT: Output<Audio> = Output::new("audio");

/// Removes the echo of Sayso's replies, so that "stop" is heard over them on open speakers.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct EchoSettings {}

impl Blueprint for EchoSettings {
    const KIND: &'static str = "echo";
    type Stage = Echo;

    fn ports(&self) -> Vec<Port> {
        vec![
            AUDIO_IN.port().rate(Rate::Hz(RATE)),
            REFERENCE.port().links_itself(),
            AUDIO_OUT.port().rate(Rate::Hz(RATE)),
        ]
    }

    fn build(&self, _: &Arc<Services>) -> Result<Echo> {
        Ok(Echo { rooms: HashMap::new() })
    }
}

pub(crate) struct Echo {
    rooms: HashMap<Source, Canceller>,
}

impl Stage for Echo {
    type Message = ();

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        // A source that has sent no sound has no microphone to echo into.
        if let Some((Played(audio), room)) = REFERENCE.read(frame).zip(self.rooms.get_mut(&frame.turn.source)) {
            room.play(audio);
        }
        let Some(audio) = AUDIO_IN.share(frame) else {
            return Ok(());
        };
        match self.rooms.entry(frame.turn.source).or_default().hear(&audio.samples)? {
            None => cx.send(&AUDIO_OUT, frame.turn, audio),
            Some(samples) if samples.is_empty() => {}
            Some(samples) => cx.send(&AUDIO_OUT, frame.turn, Audio { rate: RATE, samples }),
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, _: &mut Context<Self>) -> Result<()> {
        if let Signal::NewScene = signal {
            self.rooms.clear();
        }
        Ok(())
    }
}
