//! A stand-in for the time that a cloud stage takes.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Blueprint, Context, Frame, Hold, Input, Output, Port, Services, Stage, Turn};
use schemars::JsonSchema;
use serde::Deserialize;

const IN: Input<Request> = Input::new("request");
const OUT: Output<Request> = Output::new("request");

/// Holds each request back, as a stand-in for a cloud stage. It says nothing about that stage's accuracy.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DelaySettings {
    #[schemars(range(max = 60_000))]
    ms: u64,
}

impl Blueprint for DelaySettings {
    const KIND: &'static str = "delay";
    type Stage = Delay;

    fn ports(&self) -> Vec<Port> {
        vec![IN.port(), OUT.port()]
    }

    fn build(&self, _: &Arc<Services>) -> Result<Delay> {
        Ok(Delay {
            by: Duration::from_millis(self.ms),
            held: VecDeque::new(),
        })
    }
}

pub struct Delay {
    by: Duration,
    held: VecDeque<(Duration, Turn, Arc<Request>, Hold)>,
}

impl Stage for Delay {
    type Message = ();

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        self.held.extend(
            IN.share(frame)
                .map(|request| (cx.now() + self.by, frame.turn, request, cx.hold())),
        );
        self.tick(cx)
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        while let Some((_, turn, request, _hold)) = self.held.pop_front_if(|(due, ..)| *due <= cx.now()) {
            cx.send(&OUT, turn, request);
        }
        cx.wake_at(self.held.front().map(|(due, ..)| *due));
        Ok(())
    }
}
