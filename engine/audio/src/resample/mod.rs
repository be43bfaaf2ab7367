//! The `resample` stage.

mod converter;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use sayso_pipeline::data::Problems;
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Blueprint, Context, Frame, Input, Output, Port, Rate, Services, Signal, Source, Stage, Turn};
use schemars::JsonSchema;
use serde::Deserialize;

pub use converter::{Converter, to_rate};

const AUDIO_IN: Input<Audio> = Input::new("audio");
const AUDIO_OUT: Output<Audio> = Output::new("audio");

/// Brings audio of any rate, even one that changes, to one rate.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ResampleSettings {
    /// The rate that comes out, in hertz, from 8000 to 192000.
    rate: u32,
}

impl Default for ResampleSettings {
    fn default() -> Self {
        Self { rate: 16_000 }
    }
}

impl Blueprint for ResampleSettings {
    const KIND: &'static str = "resample";
    type Stage = Resample;

    fn ports(&self) -> Vec<Port> {
        vec![AUDIO_IN.port(), AUDIO_OUT.port().rate(Rate::Hz(self.rate))]
    }

    fn check(&self, _: &Arc<Services>) -> Result<(), Problems> {
        Ok(sayso_pipeline::data::check_range("rate", self.rate, 8_000..=192_000)?)
    }

    fn build(&self, _: &Arc<Services>) -> Result<Resample> {
        Ok(Resample {
            rate: self.rate,
            streams: HashMap::new(),
        })
    }
}

pub(crate) struct Resample {
    rate: u32,
    /// With the turn whose sound each converter still holds.
    streams: HashMap<Source, (Turn, Converter)>,
}

impl Stage for Resample {
    type Message = ();

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let Some(audio) = AUDIO_IN.share(frame) else {
            return Ok(());
        };
        if audio.rate == self.rate {
            self.streams.remove(&frame.turn.source);
            cx.send(&AUDIO_OUT, frame.turn, audio);
            return Ok(());
        }
        let stream = self.streams.entry(frame.turn.source);
        let (turn, converter) = stream.or_insert_with(|| (frame.turn, Converter::new(self.rate)));
        if std::mem::replace(turn, frame.turn) != frame.turn {
            converter.reset();
        }
        let converted = converter.convert(&audio);
        if !converted.samples.is_empty() {
            cx.send(&AUDIO_OUT, frame.turn, converted);
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, _: &mut Context<Self>) -> Result<()> {
        if matches!(signal, Signal::NewScene) {
            self.streams.values_mut().for_each(|(_, converter)| converter.reset());
        }
        Ok(())
    }
}
