//! The stage behind every voice: it takes sentences in order, has them made a clause at a time, and streams the sound.

mod cache;
#[cfg(test)]
mod tests;
mod tones;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::future::BoxFuture;
use sayso_pipeline::data::Prompts;
use sayso_pipeline::frames::{Audio, ReplyId, Say, Speech, Tone};
use sayso_pipeline::{
    Context, Event, Frame, Hold, Input, Output, OutputChoice, Port, Record, Services, Signal, SignalKind, Source,
    Stage, Turn,
};
use serde_json::{Value, json};

use crate::playback::NoSpeaker;
use cache::Cache;

const SAY: Input<Say> = Input::new("say");
const SPEECH: Output<Speech> = Output::new("speech");

pub const SPEEDS: RangeInclusive<f32> = 0.5..=2.5;
const SPEED_STEP: f32 = 1.2;
/// About ten minutes of speech. The rest of a longer reply is only shown.
pub const LONGEST_TEXT: usize = 10_000;
/// A long reply is made at most this far ahead of being heard.
const LEAD: Duration = Duration::from_secs(12);
const MOST_WAITING: usize = 64;
const MOST_EXPECTED: usize = 4;

/// What turns text into sound.
pub trait Synthesiser: Send + 'static {
    /// The pieces in which to make `text`. A short first one lets the reply start soon.
    fn clauses(&self, text: &str) -> Vec<String>;

    fn synthesise(&self, clause: String, speed: f32) -> BoxFuture<'static, Result<Audio>>;

    /// Runs once the pipeline has started, and nothing waits for it.
    fn warm_up(&self) -> BoxFuture<'static, ()> {
        Box::pin(async {})
    }

    /// Something that went wrong although the sound was made, such as a change to a spare voice.
    fn take_warning(&self) -> Option<String> {
        None
    }
}

struct PendingReply {
    turn: Turn,
    id: ReplyId,
    /// Until its first words are sent.
    text: Option<String>,
    tone: Option<Tone>,
    clauses: VecDeque<String>,
}

pub struct Tts {
    /// `None` passes every reply on as text alone.
    voice: Option<Box<dyn Synthesiser>>,
    speed: f32,
    tones: bool,
    replies: VecDeque<PendingReply>,
    /// Clauses that will probably be needed.
    expected: VecDeque<String>,
    cache: Cache,
    is_busy: bool,
    is_failing: bool,
    /// Recognition comes first, so nothing is prepared while someone speaks.
    someone_speaks: bool,
    /// When the sound sent so far will have been played.
    sent_until: Duration,
    /// Keeps the run going while a long reply waits to be made.
    pacing: Option<Hold>,
    /// The latest stop, and the first reply that was numbered after it.
    stop: (Turn, ReplyId),
    last_said: Vec<(Source, String)>,
    no_speaker: NoSpeaker,
    prompts: Arc<Prompts>,
}

pub enum TtsMessage {
    Made {
        clause: String,
        speed: f32,
        audio: Result<Audio>,
    },
    /// Sound is sent only on a message, when no other frame is queued, so that no hush can overtake it.
    Proceed,
}

impl Tts {
    pub fn ports() -> Vec<Port> {
        vec![SAY.port(), SPEECH.port()]
    }

    /// `voice` is called only if the run has somewhere to play sound.
    pub fn new(
        services: &Services,
        speed: f32,
        tones: bool,
        voice: impl FnOnce() -> Result<Option<Box<dyn Synthesiser>>>,
    ) -> Result<Self> {
        Ok(Self {
            voice: if services.session.output == OutputChoice::None {
                None
            } else {
                voice()?
            },
            speed,
            tones,
            replies: VecDeque::new(),
            expected: VecDeque::new(),
            cache: Cache::default(),
            is_busy: false,
            is_failing: false,
            someone_speaks: false,
            sent_until: Duration::ZERO,
            pacing: None,
            stop: Default::default(),
            last_said: Vec::new(),
            no_speaker: NoSpeaker::of(services)?,
            prompts: Arc::clone(&services.prompts),
        })
    }

    fn voice_for(&self, source: Source) -> Option<&dyn Synthesiser> {
        let is_heard = match source {
            Source::Desk | Source::Keyboard => !self.no_speaker.is_set(),
            Source::Console => false,
            Source::Phone(_) => true,
        };
        self.voice.as_deref().filter(|_| is_heard)
    }

    fn accept(&mut self, turn: Turn, say: Say, cx: &mut Context<Self>) {
        let text = Some(say.text).filter(|text| !text.trim().is_empty());
        let mut reply = PendingReply {
            turn,
            id: say.reply,
            text,
            tone: say.tone.filter(|_| self.tones),
            clauses: [].into(),
        };
        // The stop overtook this sentence on its way here.
        if reply.id.0 < self.stop.1.0 && turn.number < self.stop.0.number {
            reply.text = None;
            return reply.send(Audio::default(), true, cx);
        }
        if let Some(text) = &reply.text {
            self.last_said.retain(|(source, _)| *source != turn.source);
            self.last_said.push((turn.source, text.clone()));
        }
        let Some(voice) = self
            .voice_for(turn.source)
            .filter(|_| self.replies.len() < MOST_WAITING)
        else {
            return reply.send(Audio::default(), true, cx);
        };
        let text = reply.text.as_deref().unwrap_or_default();
        let end = text.char_indices().nth(LONGEST_TEXT).map(|(end, _)| end);
        reply.clauses = voice.clauses(&text[..end.unwrap_or(text.len())]).into();
        if end.is_some() {
            reply
                .clauses
                .extend(voice.clauses(&self.prompts.render("audio.too_long_to_say", json!({}))));
        }
        self.replies.push_back(reply);
        cx.spawn(async { TtsMessage::Proceed });
    }

    fn say(&mut self, turn: Turn, text: String, cx: &mut Context<Self>) {
        let reply = cx.new_reply();
        self.accept(
            turn,
            Say {
                reply,
                text,
                tone: None,
            },
            cx,
        );
    }

    /// Sends all that is ready, and starts on the first clause that is not.
    fn proceed(&mut self, cx: &mut Context<Self>) {
        self.pacing = None;
        while let Some(reply) = self.replies.front_mut() {
            if self.sent_until > cx.now() + LEAD {
                self.pacing = Some(cx.hold());
                return cx.wake_at(self.sent_until - LEAD);
            }
            let audio = match (reply.tone.take(), reply.clauses.front()) {
                (Some(tone), _) => tones::sound_of(tone),
                (None, None) => Audio::default(),
                (None, Some(clause)) => {
                    let Some(audio) = self.cache.get(clause) else {
                        let clause = clause.clone();
                        return self.make(clause, cx);
                    };
                    reply.clauses.pop_front();
                    audio
                }
            };
            self.sent_until = self.sent_until.max(cx.now()) + audio.duration();
            reply.send(audio, reply.clauses.is_empty(), cx);
            self.replies.pop_front_if(|reply| reply.clauses.is_empty());
        }
        self.expected.retain(|clause| !self.cache.contains(clause));
        if let Some(clause) = self.expected.pop_back_if(|_| !self.is_busy && !self.someone_speaks) {
            self.make(clause, cx);
        }
    }

    fn make(&mut self, clause: String, cx: &mut Context<Self>) {
        if let Some(voice) = self.voice.as_ref().filter(|_| !self.is_busy) {
            let (work, speed) = (voice.synthesise(clause.clone(), self.speed), self.speed);
            self.is_busy = true;
            cx.spawn(async move {
                TtsMessage::Made {
                    clause,
                    speed,
                    audio: work.await,
                }
            });
        }
    }

    /// The reply goes on as text, so that it is still shown. The failure is reported once, until the voice recovers.
    fn give_up(&mut self, clause: &str, cause: &anyhow::Error, cx: &mut Context<Self>) {
        let failed = self
            .replies
            .pop_front_if(|reply| reply.clauses.front().is_some_and(|next| next == clause));
        let Some(mut reply) = failed else { return };
        reply.send(Audio::default(), true, cx);
        if !std::mem::replace(&mut self.is_failing, true) {
            cx.fail(
                reply.turn,
                self.prompts
                    .render("audio.no_voice", json!({ "cause": format!("{cause:#}") })),
            );
        }
    }

    fn cut(&mut self, is_unwanted: impl Fn(&PendingReply) -> bool, cx: &mut Context<Self>) {
        for mut reply in std::mem::take(&mut self.replies) {
            if is_unwanted(&reply) {
                reply.text = None;
                reply.send(Audio::default(), true, cx);
            } else {
                self.replies.push_back(reply);
            }
        }
        self.sent_until = Duration::ZERO;
        self.pacing = None;
        if !self.replies.is_empty() {
            cx.spawn(async { TtsMessage::Proceed });
        }
    }

    fn adjust_speed(&mut self, value: &Value) {
        let wanted = match value.as_str() {
            Some("faster" | "more") => self.speed * SPEED_STEP,
            Some("slower" | "less") => self.speed / SPEED_STEP,
            Some("normal") => 1.0,
            _ => value.as_f64().map_or(self.speed, |speed| speed as f32),
        };
        self.speed = wanted.clamp(*SPEEDS.start(), *SPEEDS.end());
        self.cache = Cache::default();
    }
}

impl PendingReply {
    fn send(&mut self, audio: Audio, last: bool, cx: &mut Context<Tts>) {
        cx.send(
            &SPEECH,
            self.turn,
            Speech {
                reply: self.id,
                text: self.text.take(),
                audio,
                last,
            },
        );
    }
}

impl Stage for Tts {
    type Message = TtsMessage;
    const HEARS: &[SignalKind] = &[
        SignalKind::Adjust,
        SignalKind::Delivered,
        SignalKind::Hush,
        SignalKind::MaySay,
        SignalKind::SpeechEnded,
        SignalKind::SpeechStarted,
    ];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        if let Some(voice) = &self.voice {
            cx.spawn_service(voice.warm_up());
        }
        Ok(())
    }

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        if let Some(say) = SAY.read(frame) {
            self.accept(frame.turn, say.clone(), cx);
        }
        Ok(())
    }

    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        let Event::Error { text } = &record.event else {
            return Ok(());
        };
        let is_same = |reply: &PendingReply| reply.turn == record.turn && reply.text.as_ref() == Some(text);
        if !self.replies.iter().any(is_same) {
            // A tone needs no voice, so it is still a sign that something is wrong.
            let say = Say {
                reply: cx.new_reply(),
                text: text.clone(),
                tone: self.is_failing.then_some(Tone::Refused),
            };
            self.accept(record.turn, say, cx);
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::Hush(source) => self.cut(|reply| reply.turn.source == *source, cx),
            Signal::Stop(turn) => {
                self.stop = (*turn, cx.new_reply());
                self.expected.clear();
                self.cut(|_| true, cx);
            }
            Signal::Delivered { reply: id, .. } if self.replies.iter().any(|reply| reply.id == *id) => {
                self.cut(|reply| reply.id == *id, cx);
            }
            Signal::MaySay(text) => {
                let voice = self.voice_for(Source::Desk).filter(|_| text.len() < LONGEST_TEXT);
                if let Some(first) = voice.and_then(|voice| voice.clauses(text).into_iter().next()) {
                    self.expected.push_back(first);
                    self.expected.drain(..self.expected.len().saturating_sub(MOST_EXPECTED));
                    cx.spawn(async { TtsMessage::Proceed });
                }
            }
            Signal::SpeechStarted(_) => self.someone_speaks = true,
            Signal::SpeechEnded(_) => {
                self.someone_speaks = false;
                if !self.expected.is_empty() {
                    cx.spawn(async { TtsMessage::Proceed });
                }
            }
            Signal::NewScene => self.last_said.clear(),
            Signal::Adjust { name, value, .. } if name == "speed" => self.adjust_speed(value),
            Signal::Adjust {
                name,
                value: Value::Bool(tones),
                ..
            } if name == "tones" => self.tones = *tones,
            Signal::Adjust { name, turn, .. } if name == "repeat" => {
                let said = self
                    .last_said
                    .iter()
                    .find(|(source, _)| *source == turn.source)
                    .map(|(_, text)| text.clone());
                self.say(
                    *turn,
                    said.unwrap_or_else(|| self.prompts.render("audio.nothing_to_repeat", json!({}))),
                    cx,
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn message(&mut self, message: TtsMessage, cx: &mut Context<Self>) -> Result<()> {
        if let TtsMessage::Made { clause, speed, audio } = message {
            self.is_busy = false;
            if let Some(text) = self.voice.as_ref().and_then(|voice| voice.take_warning()) {
                cx.fail(
                    self.replies.front().map_or_else(Turn::default, |reply| reply.turn),
                    text,
                );
            }
            match audio {
                Ok(_) if speed != self.speed => {}
                Ok(audio) => {
                    self.is_failing = false;
                    self.cache.put(clause, audio);
                }
                Err(cause) => self.give_up(&clause, &cause, cx),
            }
        }
        self.tick(cx)
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.proceed(cx);
        Ok(())
    }
}
