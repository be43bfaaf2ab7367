//! The `playback` stage: plays replies at the desk, and reports how much of each was heard.

mod queue;
mod recording;
mod speaker;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use sayso_pipeline::data::Prompts;
use sayso_pipeline::frames::{Audio, Played, Speech};
use sayso_pipeline::{
    Blueprint, Context, Frame, Hold, Input, Output, OutputChoice, Port, Services, Signal, SignalKind, Source, Stage,
    Turn,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::device::{self, DeviceChange};
use recording::OutputFile;
use speaker::Speaker;

pub use queue::{PlaybackCue, ReplyQueue};

const SPEECH: Input<Speech> = Input::new("speech");
const PLAYED: Output<Played> = Output::new("played");
/// How often to look at an outlet that sends no messages.
const STEP: Duration = Duration::from_millis(100);
/// Playing silence costs power, so the speaker is closed after this long. Any speech opens it, well ahead of its reply.
const REST_AFTER: Duration = Duration::from_secs(4);

/// Plays replies on the speaker, or wherever `--output` says.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PlaybackSettings {
    /// Part of the speaker's name, as `sayso doctor` lists it. Without it, Sayso follows the system's default.
    device: Option<String>,
}

/// Set while the desk has no working speaker, so that no speech is made for it.
#[derive(Clone, Default)]
pub(crate) struct NoSpeaker(Arc<AtomicBool>);

impl NoSpeaker {
    pub fn of(services: &Services) -> Result<Self> {
        services.shared(|| Ok(Self::default()))
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }
}

impl Blueprint for PlaybackSettings {
    const KIND: &'static str = "playback";
    type Stage = Playback;

    fn ports(&self) -> Vec<Port> {
        vec![SPEECH.port(), PLAYED.port()]
    }

    fn build(&self, services: &Arc<Services>) -> Result<Playback> {
        let outlet = match &services.session.output {
            OutputChoice::Speaker => {
                PlaybackSink::Speaker(Box::new(Speaker::new(device::of(services)?, self.device.clone())))
            }
            OutputChoice::File(path) => PlaybackSink::File(Box::new(OutputFile::create(path)?)),
            OutputChoice::None => PlaybackSink::None,
        };
        Ok(Playback {
            outlet,
            aloud: ReplyQueue::default(),
            unheard: ReplyQueue::default(),
            no_speaker: NoSpeaker::of(services)?,
            prompts: Arc::clone(&services.prompts),
            hold: None,
            last_needed: Duration::ZERO,
        })
    }
}

enum PlaybackSink {
    Speaker(Box<Speaker>),
    File(Box<OutputFile>),
    None,
}

pub(crate) enum PlaybackMessage {
    Played(Audio),
    Device(DeviceChange),
}

pub(crate) struct Playback {
    outlet: PlaybackSink,
    aloud: ReplyQueue,
    /// The console's replies, which are read and so wait for no sound.
    unheard: ReplyQueue,
    no_speaker: NoSpeaker,
    prompts: Arc<Prompts>,
    hold: Option<Hold>,
    last_needed: Duration,
}

impl Stage for Playback {
    type Message = PlaybackMessage;
    const SENDS: &[SignalKind] = &[SignalKind::Delivered, SignalKind::Speaking];
    const HEARS: &[SignalKind] = &[
        SignalKind::Acting,
        SignalKind::Hush,
        SignalKind::SpeechEnded,
        SignalKind::SpeechStarted,
    ];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.rouse(cx);
        Ok(())
    }

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let Some(piece) = SPEECH.read(frame) else { return Ok(()) };
        match frame.turn.source {
            Source::Desk | Source::Keyboard => self.aloud.push(frame.turn, piece, cx.now()),
            Source::Console => self.unheard.push(frame.turn, piece, cx.now()),
            Source::Phone(_) => return Ok(()),
        }
        self.tick(cx)
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::Hush(source) => self.cut(|turn| turn.source == *source, cx),
            Signal::Stop(_) => self.cut(|_| true, cx),
            Signal::SpeechStarted(_) | Signal::SpeechEnded(_) | Signal::Acting(_) => self.rouse(cx),
            _ => {}
        }
        Ok(())
    }

    fn message(&mut self, message: PlaybackMessage, cx: &mut Context<Self>) -> Result<()> {
        match (message, &mut self.outlet) {
            (PlaybackMessage::Played(audio), _) => cx.send(&PLAYED, Turn::outside(Source::Desk), Played(audio)),
            (PlaybackMessage::Device(DeviceChange::Working(rate)), PlaybackSink::Speaker(speaker)) => {
                speaker.tune(rate);
                self.no_speaker.0.store(false, Relaxed);
            }
            (PlaybackMessage::Device(DeviceChange::Lost(cause)), PlaybackSink::Speaker(speaker)) => {
                log::warn!("{}", self.prompts.render("audio.no_speaker", json!({ "cause": cause })));
                // What was half heard is not delivered. From here on, replies pass as they do with no output.
                if speaker.is_open() {
                    self.cut(|turn| turn.source != Source::Console, cx);
                }
                self.no_speaker.0.store(true, Relaxed);
            }
            _ => {}
        }
        self.tick(cx)
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.advance(cx);
        Ok(())
    }
}

impl Playback {
    fn rouse(&mut self, cx: &mut Context<Self>) {
        self.last_needed = cx.now();
        if let PlaybackSink::Speaker(speaker) = &mut self.outlet {
            speaker.rouse(cx.mailbox());
        }
    }

    /// Closes a speaker that is not needed, or says when to look again. One that is lost is still searched for.
    fn rest(&mut self, now: Duration) -> Option<Duration> {
        let PlaybackSink::Speaker(speaker) = &mut self.outlet else {
            return None;
        };
        let due = (speaker.is_open() && !self.no_speaker.is_set()).then_some(self.last_needed + REST_AFTER)?;
        if due <= now {
            speaker.rest();
        }
        (due > now).then_some(due)
    }

    fn cut(&mut self, is_unwanted: impl Fn(Turn) -> bool, cx: &mut Context<Self>) {
        self.catch_up(cx);
        self.unheard.cut(&is_unwanted, Duration::ZERO, cx.now());
        if self.aloud.cut(&is_unwanted, self.unplayed(), cx.now()) {
            match &mut self.outlet {
                PlaybackSink::Speaker(speaker) => speaker.silence(),
                PlaybackSink::File(recording) => recording.silence(),
                PlaybackSink::None => {}
            }
        }
        self.advance(cx);
    }

    fn advance(&mut self, cx: &mut Context<Self>) {
        self.catch_up(cx);
        pass_unheard(&mut self.unheard, cx);
        if !self.aloud.is_empty() {
            self.rouse(cx);
        }
        let mut step = None;
        match &mut self.outlet {
            PlaybackSink::Speaker(_) if self.no_speaker.is_set() => pass_unheard(&mut self.aloud, cx),
            PlaybackSink::Speaker(speaker) if speaker.is_open() => {
                while let Some(cue) = self.aloud.next(speaker.unplayed(), cx.now()) {
                    cue.announce(cx).inspect(|audio| speaker.play(audio));
                }
            }
            PlaybackSink::Speaker(_) => step = Some(STEP),
            PlaybackSink::File(recording) => {
                while let Some(cue) = self.aloud.next(recording.unplayed(), cx.now()) {
                    cue.announce(cx).inspect(|audio| recording.play(audio));
                }
                step = Some(recording.unplayed().min(STEP)).filter(|step| !step.is_zero());
            }
            PlaybackSink::None => pass_unheard(&mut self.aloud, cx),
        }
        let aloud = self
            .aloud
            .deadline()
            .map(|deadline| step.map_or(deadline, |step| cx.now() + step));
        let rest = self.rest(cx.now());
        cx.wake_at([aloud, self.unheard.deadline(), rest].into_iter().flatten().min());
        let is_real = matches!(self.outlet, PlaybackSink::Speaker(_));
        let is_busy = !(self.aloud.is_empty() && self.unheard.is_empty());
        self.hold = is_busy.then(|| {
            self.hold
                .take()
                .unwrap_or_else(|| if is_real { cx.hold_in_real_time() } else { cx.hold() })
        });
    }

    fn catch_up(&mut self, cx: &mut Context<Self>) {
        if let PlaybackSink::File(recording) = &mut self.outlet
            && let Err(cause) = recording.catch_up(cx.now())
        {
            // A restart would begin the file afresh, and lose what it holds.
            self.outlet = PlaybackSink::None;
            cx.fail(
                Turn::default(),
                self.prompts
                    .render("audio.cannot_record", json!({ "cause": cause.to_string() })),
            );
        }
    }

    fn unplayed(&self) -> Duration {
        match &self.outlet {
            PlaybackSink::Speaker(speaker) => speaker.unplayed(),
            PlaybackSink::File(recording) => recording.unplayed(),
            PlaybackSink::None => Duration::ZERO,
        }
    }
}

/// Announces replies and plays none of their sound.
fn pass_unheard(queue: &mut ReplyQueue, cx: &mut Context<Playback>) {
    while let Some(mut cue) = queue.next(Duration::ZERO, cx.now()) {
        if let PlaybackCue::Ended { played, .. } = &mut cue {
            *played = Duration::ZERO;
        }
        cue.announce(cx);
    }
}
