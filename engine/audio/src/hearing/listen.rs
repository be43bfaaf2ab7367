//! The `listen` stage: runs the turn machine of each source, and recognition beside it.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use sayso_language::CommandVerbs;
use sayso_pipeline::data::{Problem, Problems, check_range};
use sayso_pipeline::frames::{Audio, Heard, Typed};
use sayso_pipeline::{
    Blueprint, Context, Frame, Input, InputChoice, Output, Port, Rate, Services, Session, Signal, SignalKind, Source,
    Stage, Turn,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::recognition::{BiasingPhrases, Clip, Recogniser, Recognition};
use super::taught::{TaughtRecogniser, TaughtSounds};
use super::turns::{Detector, Effects, EndpointingOptions, FRAME, Moment, Ticket, Turns, Waits};
use super::{Enrolment, RATE, plain_words};
use crate::hearing::recognition::SpeechModel;
use crate::hearing::recognition::moonshine::Moonshine;
use crate::models::{MOONSHINE_BASE, MOONSHINE_TINY, Model, fetch_or_spare};

const AUDIO: Input<Audio> = Input::new("audio");
const TYPED: Input<Typed> = Input::new("typed");
const HEARD: Output<Heard> = Output::new("heard");
const AUDIO_ON: Output<Audio> = Output::new("audio");

const PATIENCE: RangeInclusive<f32> = 0.5..=5.0;
/// What "more" and "less" patience multiply and divide it by.
const PATIENCE_STEP: f32 = 1.5;
const MOST_WAKE_LETTERS: usize = 60;

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Size {
    MoonshineBase,
    /// Twice as fast, and worse in noise.
    MoonshineTiny,
}

/// Finds turns in the sound and recognises them on this machine.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ListenSettings {
    pub model: Size,
    /// Stretches every pause that ends a turn: from 0.5 to 5.
    pub patience: f32,
    pub waits: Waits,
    /// The log probability at which the wake phrase counts as said. Lower wakes more easily, and more often by mistake.
    pub wake_threshold: f32,
    /// Other ways to write how the wake phrase sounds.
    pub wake_sounds_like: Vec<String>,
    /// Words that may come just before the wake phrase.
    pub lead_ins: Vec<String>,
    /// A wake phrase that is less clear still counts when a tool's verb comes next, or one of these.
    pub command_words: Vec<String>,
    /// Speech that ends with one of these is waited on as unfinished, unless it is a complete command or dictation.
    pub dangling_words: Vec<String>,
    /// One of these alone counts however faint it is.
    pub harmless_words: Vec<String>,
    /// One of these is taken over a sound-alike when it is said alone.
    /// Its number is how much less likely it may be, in log probability.
    pub short_words: BTreeMap<String, f32>,
}

impl Default for ListenSettings {
    fn default() -> Self {
        Self {
            model: Size::MoonshineBase,
            patience: 1.0,
            waits: Waits::default(),
            wake_threshold: -5.5,
            wake_sounds_like: Vec::new(),
            lead_ins: Vec::new(),
            command_words: Vec::new(),
            dangling_words: Vec::new(),
            harmless_words: Vec::new(),
            short_words: BTreeMap::new(),
        }
    }
}

impl Size {
    fn model(self) -> &'static Model {
        match self {
            Self::MoonshineBase => &MOONSHINE_BASE,
            Self::MoonshineTiny => &MOONSHINE_TINY,
        }
    }
}

impl ListenSettings {
    pub fn load_model(&self, session: &Session) -> Result<Arc<dyn SpeechModel>> {
        Ok(Arc::new(Moonshine::load(self.model.model(), &session.models_folder)?))
    }

    fn load_model_or_spare(&self, services: &Services) -> Result<Arc<dyn SpeechModel>> {
        let size = fetch_or_spare(
            self.model,
            &[Size::MoonshineBase, Size::MoonshineTiny],
            Size::model,
            services,
        )?;
        Ok(Arc::new(Moonshine::load(
            size.model(),
            &services.session.models_folder,
        )?))
    }

    pub fn cues(&self, wake_phrase: &str, enrolled: &[String]) -> BiasingPhrases {
        BiasingPhrases {
            wake_phrase: wake_phrase.to_owned(),
            sound_alikes: [&self.wake_sounds_like[..], enrolled].concat(),
            wake_threshold: self.wake_threshold,
            lead_ins: plain_words(&self.lead_ins.join(" ")),
            command_words: plain_words(&self.command_words.join(" ")),
            short_words: self.short_words.clone(),
        }
    }

    /// Refuses a wake phrase that could never be heard.
    pub fn check_wake_phrase(phrase: &str) -> Result<(), Problem> {
        let letters = phrase.chars().filter(|letter| letter.is_alphabetic()).count();
        if (2..=MOST_WAKE_LETTERS).contains(&letters) {
            return Ok(());
        }
        let problem = Problem::new(format!("a wake phrase needs from 2 to {MOST_WAKE_LETTERS} letters"));
        Err(problem.help("choose one to three words, such as `--wake computer`"))
    }
}

impl Blueprint for ListenSettings {
    const KIND: &'static str = "listen";
    type Stage = Listen;

    fn ports(&self) -> Vec<Port> {
        let rate = Rate::Hz(RATE);
        vec![
            AUDIO.port().rate(rate),
            TYPED.port().optional(),
            HEARD.port().must_be_read(),
            AUDIO_ON.port().rate(rate),
        ]
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.keep(check_range("patience", self.patience, PATIENCE));
        problems.keep(check_range("wake_threshold", self.wake_threshold, -20.0..=0.0));
        for margin in self.short_words.values() {
            problems.keep(check_range("short_words", *margin, 0.0..=5.0));
        }
        for phrase in self.wake_sounds_like.iter().chain([&services.session.wake_phrase]) {
            problems.keep(Self::check_wake_phrase(phrase));
        }
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Listen> {
        let session = &services.session;
        let (enrolment, mut recogniser) = (Enrolment::load(services), None);
        if !matches!(session.input, InputChoice::Typed(_)) {
            let mut cues = self.cues(&session.wake_phrase, enrolment.spellings(&session.wake_phrase));
            // The dispatcher reports tools that do not load.
            let verbs: CommandVerbs = services.offered().unwrap_or_default();
            cues.command_words.extend(verbs.0.iter().cloned());
            recogniser = Some(Arc::new(TaughtRecogniser {
                inner: services.shared(|| self.load_model_or_spare(services))?.recogniser(cues),
                sounds: TaughtSounds::shared(services),
                wake_phrase: TaughtSounds::key(&session.wake_phrase),
                refusals: plain_words(&self.harmless_words.join(" ")),
            }) as _);
        }
        let wake_words = plain_words(&session.wake_phrase);
        let dangling_words = plain_words(&self.dangling_words.join(" "));
        let harmless_words = plain_words(&self.harmless_words.join(" "));
        let patience = enrolment
            .patience(self.patience)
            .clamp(*PATIENCE.start(), *PATIENCE.end());
        let manner = EndpointingOptions {
            waits: self.waits,
            patience,
            wake_words,
            dangling_words,
            harmless_words,
            is_acting: false,
            is_live: matches!(session.input, InputChoice::Microphone | InputChoice::Phone),
        };
        Ok(Listen {
            recogniser,
            manner,
            ears: HashMap::new(),
            configured_patience: self.patience,
            session: session.clone(),
        })
    }
}

struct Ear {
    /// Less than a frame, left over from the last audio.
    leftover: Vec<f32>,
    detector: Detector,
    turns: Turns,
}

pub struct Listen {
    recogniser: Option<Arc<dyn Recogniser>>,
    manner: EndpointingOptions,
    ears: HashMap<Source, Ear>,
    configured_patience: f32,
    session: Session,
}

pub enum RecognitionWork {
    Recognised(Turn, Ticket, Result<Recognition>),
    Saved(Turn, Result<()>),
}

struct ListenOutput<'a, 'run> {
    recogniser: Option<&'a Arc<dyn Recogniser>>,
    cx: &'a mut Context<'run, Listen>,
}

impl Effects for ListenOutput<'_, '_> {
    fn begin(&mut self, source: Source) -> Turn {
        let turn = self.cx.new_turn(source);
        self.cx.signal(Signal::SpeechStarted(turn));
        turn
    }

    fn read(&mut self, turn: Turn, ticket: Ticket, clip: Clip) {
        let recogniser = self
            .recogniser
            .cloned()
            .context("sound arrived in a run that takes typed turns");
        self.cx.spawn_blocking(move || {
            RecognitionWork::Recognised(turn, ticket, recogniser.and_then(|it| it.read(&clip)))
        });
    }

    fn report(&mut self, turn: Turn, heard: Heard) {
        if heard.is_final {
            self.cx.signal(Signal::SpeechEnded(turn));
        }
        self.cx.send(&HEARD, turn, heard);
    }
}

impl Listen {
    fn each_ear(&mut self, only: Option<Source>, cx: &mut Context<Self>, mut call: impl FnMut(&mut Ear, &mut Moment)) {
        let now = cx.now();
        let effects = &mut ListenOutput {
            recogniser: self.recogniser.as_ref(),
            cx,
        };
        let mut moment = Moment {
            now,
            manner: &self.manner,
            effects,
        };
        let ears = self
            .ears
            .iter_mut()
            .filter(|(source, _)| only.is_none_or(|only| only == **source));
        ears.for_each(|(_, ear)| call(ear, &mut moment));
        cx.wake_at(self.ears.values().filter_map(|ear| ear.turns.deadline()).min());
    }

    fn open_ear(&mut self, source: Source) {
        let new = || Ear {
            leftover: Vec::new(),
            detector: Detector::default(),
            turns: Turns::new(source),
        };
        self.ears.entry(source).or_insert_with(new);
    }

    fn pass_typed(&self, source: Source, typed: &Typed, cx: &mut Context<Self>) {
        let (now, text) = (cx.now(), typed.text.trim());
        let rest = after_wake_phrase(text, &self.manner.wake_words);
        let (text, woke) = (rest.unwrap_or(text).to_owned(), rest.is_some());
        let heard = Heard {
            text,
            woke,
            revision: 1,
            is_final: true,
            began: now,
            ended: now,
            typed: true,
            ..Heard::default()
        };
        let mut outlet = ListenOutput { recogniser: None, cx };
        let turn = outlet.begin(source);
        outlet.report(turn, heard);
    }

    /// Takes a number, "more" or "less".
    fn adjust_patience(&mut self, turn: Turn, value: &Value, cx: &mut Context<Self>) {
        let now = self.manner.patience;
        let wanted = match value.as_str() {
            Some("more") => Some(now * PATIENCE_STEP),
            Some("less") => Some(now / PATIENCE_STEP),
            _ => value.as_f64().map(|number| number as f32),
        };
        let patience = wanted.unwrap_or(now).clamp(*PATIENCE.start(), *PATIENCE.end());
        self.manner.patience = patience;
        if !self.session.dry_run {
            let (folder, configured) = (self.session.data_folder.clone(), self.configured_patience);
            cx.spawn_blocking(move || {
                let mut enrolment = Enrolment::load_or_empty(&folder);
                enrolment.set_patience(configured, patience);
                RecognitionWork::Saved(turn, enrolment.save(&folder))
            });
        }
    }
}

fn after_wake_phrase<'text>(text: &'text str, wake_words: &[String]) -> Option<&'text str> {
    let is_separator = |letter: char| letter.is_whitespace() || ",.:;!?".contains(letter);
    let mut ends = text
        .match_indices(is_separator)
        .map(|(at, _)| at)
        .chain([text.len()])
        .take(2 * wake_words.len());
    ends.find(|end| plain_words(&text[..*end]) == wake_words)
        .map(|end| text[end..].trim_start_matches(is_separator))
}

impl Stage for Listen {
    type Message = RecognitionWork;
    const SENDS: &[SignalKind] = &[SignalKind::SpeechEnded, SignalKind::SpeechStarted];
    const HEARS: &[SignalKind] = &[
        SignalKind::Acting,
        SignalKind::Addressed,
        SignalKind::Adjust,
        SignalKind::Assessed,
        SignalKind::AudioLost,
        SignalKind::Delivered,
        SignalKind::Dismissed,
        SignalKind::Expecting,
        SignalKind::Settled,
        SignalKind::Speaking,
        SignalKind::Talk,
    ];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let source = frame.turn.source;
        if let Some(typed) = TYPED.read(frame) {
            self.pass_typed(source, typed, cx);
        } else if let Some(audio) = AUDIO.share(frame) {
            cx.send(&AUDIO_ON, frame.turn, Arc::clone(&audio));
            self.open_ear(source);
            self.each_ear(Some(source), cx, |ear, at| {
                let in_range = |sample: &f32| if sample.is_nan() { 0.0 } else { sample.clamp(-1.0, 1.0) };
                ear.leftover.extend(audio.samples.iter().map(in_range));
                let (frames, _) = ear.leftover.as_chunks::<FRAME>();
                frames
                    .iter()
                    .for_each(|frame| ear.turns.frame(frame, ear.detector.measure(frame), at));
                ear.leftover.drain(..frames.len() * FRAME);
            });
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::Acting(is_acting) => self.manner.is_acting = *is_acting,
            Signal::Adjust { turn, name, value } if name == "patience" => self.adjust_patience(*turn, value, cx),
            Signal::NewScene => {
                self.each_ear(None, cx, |ear, at| ear.turns.abandon(at));
                self.ears.clear();
            }
            _ => {
                if let Signal::Talk { source, .. }
                | Signal::Expecting {
                    turn: Turn { source, .. },
                    ..
                } = signal
                {
                    self.open_ear(*source);
                }
                self.each_ear(None, cx, |ear, at| ear.turns.signal(signal, at));
            }
        }
        Ok(())
    }

    fn message(&mut self, work: RecognitionWork, cx: &mut Context<Self>) -> Result<()> {
        match work {
            RecognitionWork::Recognised(turn, ticket, reading) => {
                let reading = reading?;
                self.each_ear(Some(turn.source), cx, |ear, at| {
                    ear.turns.accept(turn, ticket, reading.clone(), at)
                });
            }
            RecognitionWork::Saved(turn, saved) => saved.unwrap_or_else(|error| cx.fail(turn, error.to_string())),
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.each_ear(None, cx, |ear, at| ear.turns.tick(at));
        Ok(())
    }
}
