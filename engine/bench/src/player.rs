//! The `clips` stage: a microphone that never stops, with one case after another spoken into it.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use parking_lot::Mutex;
use sayso_pipeline::frames::{Audio, Say, Typed};
use sayso_pipeline::{Context, Event, Frame, Input, Output, Record, Signal, SignalKind, Source, Stage, Turn};
use sayso_tools::call::Outcome;

use crate::clips::{BenchClip, RATE};
use crate::script::Case;
use crate::trial::{Trial, Watch};

pub const OUTCOME: Input<Outcome> = Input::new("outcome");
pub const AUDIO: Output<Audio> = Output::new("audio");
pub const TYPED: Output<Typed> = Output::new("typed");
/// Unused, but the pipeline wires it as it does a microphone's.
pub const SAY: Output<Say> = Output::new("say");

/// 10 ms, as a microphone with a small buffer delivers it.
const FRAME: usize = RATE as usize / 100;
/// Room noise before each clip, and the least that is left after it.
const BREATH: usize = RATE as usize / 4;

/// Where the trials are left. Whoever runs the pipeline provides one to the services.
#[derive(Clone, Default)]
pub struct Results(Arc<Mutex<Vec<Trial>>>);

impl Results {
    pub fn take(&self) -> Vec<Trial> {
        std::mem::take(&mut self.0.lock())
    }
}

pub enum ScriptCue {
    Type(String),
    Play(Box<Case>, BenchClip),
}

struct Playing {
    clip: BenchClip,
    /// The position of the clip's first sample in the stream.
    starts_at: usize,
    watch: Watch,
}

pub struct ClipPlayer {
    cues: VecDeque<ScriptCue>,
    playing: Option<Playing>,
    open_turns: HashSet<Turn>,
    began: Duration,
    sent: usize,
    noise: f32,
    random: fastrand::Rng,
    results: Results,
}

impl ClipPlayer {
    pub fn new(cues: VecDeque<ScriptCue>, noise: f32, results: Results) -> Self {
        let (open_turns, random) = (HashSet::new(), fastrand::Rng::with_seed(0));
        Self {
            cues,
            playing: None,
            open_turns,
            began: Duration::ZERO,
            sent: 0,
            noise,
            random,
            results,
        }
    }

    /// When the stream will have reached this many samples.
    fn time_of(&self, samples: usize) -> Duration {
        self.began + Duration::from_secs_f64(samples as f64 / f64::from(RATE))
    }

    fn sample(&mut self, position: usize) -> f32 {
        let speech = self
            .playing
            .as_ref()
            .and_then(|it| it.clip.samples.get(position.checked_sub(it.starts_at)?));
        speech.copied().unwrap_or_default() + (self.random.f32() * 2.0 - 1.0) * self.noise
    }

    fn is_case_spoken(&self) -> bool {
        let is_over = |playing: &Playing| self.sent >= playing.starts_at + playing.clip.samples.len() + BREATH;
        self.open_turns.is_empty() && self.playing.as_ref().is_some_and(is_over)
    }
}

impl Stage for ClipPlayer {
    type Message = ();
    const SENDS: &[SignalKind] = &[SignalKind::Flowing, SignalKind::Hush, SignalKind::NewScene];
    const HEARS: &[SignalKind] = &[SignalKind::SpeechEnded, SignalKind::SpeechStarted];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.began = cx.now();
        cx.signal(Signal::Flowing(Source::Desk));
        cx.when_idle();
        cx.wake_at(self.time_of(FRAME));
        Ok(())
    }

    /// A frame goes out once its last sample would have reached a real microphone.
    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let samples = (self.sent..self.sent + FRAME)
            .map(|position| self.sample(position))
            .collect();
        self.sent += FRAME;
        cx.send(&AUDIO, Turn::outside(Source::Desk), Audio { rate: RATE, samples });
        if self.is_case_spoken() {
            cx.when_idle();
        }
        cx.wake_at(self.time_of(self.sent + FRAME));
        Ok(())
    }

    fn idle(&mut self, cx: &mut Context<Self>) -> Result<()> {
        if self.playing.is_some() && !self.is_case_spoken() {
            return Ok(());
        }
        if let Some(playing) = self.playing.take() {
            let trial = playing.watch.finish(playing.clip.speaker);
            eprintln!("{trial}");
            self.results.0.lock().push(trial);
        }
        cx.signal(Signal::NewScene);
        match self.cues.pop_front() {
            Some(ScriptCue::Type(text)) => {
                cx.send(&TYPED, Turn::outside(Source::Keyboard), Typed { text });
                cx.when_idle();
            }
            Some(ScriptCue::Play(case, clip)) => {
                let starts_at = self.sent + BREATH;
                let watch = Watch::new(*case, self.time_of(starts_at + clip.speech_length));
                // The same noise under the same clip, in every run.
                self.random.seed(0);
                self.playing = Some(Playing { clip, starts_at, watch });
            }
            None => cx.finish(),
        }
        Ok(())
    }

    fn frame(&mut self, frame: &Frame, _: &mut Context<Self>) -> Result<()> {
        if let (Some(outcome), Some(playing)) = (OUTCOME.read(frame), &mut self.playing) {
            playing.watch.outcome(outcome);
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::SpeechStarted(turn) => _ = self.open_turns.insert(*turn),
            Signal::SpeechEnded(turn) => {
                self.open_turns.remove(turn);
                self.playing
                    .iter_mut()
                    .for_each(|playing| playing.watch.turn_closed(cx.now()));
            }
            _ => {}
        }
        Ok(())
    }

    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        self.playing.iter_mut().for_each(|playing| playing.watch.record(record));
        // Only the start of a reply is timed.
        if let Event::Said { .. } = record.event {
            cx.signal(Signal::Hush(record.turn.source));
        }
        Ok(())
    }
}
