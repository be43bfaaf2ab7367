//! The `wake` stage: passes on only what is addressed to Sayso, and obeys "stop" and the changes of mode itself.

mod attention;
mod judge;
mod machine;
mod orders;
pub mod phrase;
mod tap;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_desktop::Modifiers;
use sayso_executor::gate::consent::Consent;
use sayso_language::mask::{MASK, announces_secret};
use sayso_pipeline::data::{Problem, Problems};
use sayso_pipeline::frames::{Audio, Heard, Request, Say};
use sayso_pipeline::{
    Assembly, Blueprint, Context, Event, Frame, Input, InputChoice, Mode, Output, Port, Rate, Record, Services, Signal,
    SignalKind, Source, Stage, Turn,
};
use sayso_tools::world::{World, may_be_secret};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::contexts::Route;
use judge::AddressClassifier;
use machine::{WakeEffect, WakeMachine, Windows};
use orders::Orders;
use tap::Tap;

const HEARD: Input<Heard> = Input::new("heard");
const AUDIO: Input<Audio> = Input::new("audio");
const REQUEST: Output<Request> = Output::new("request");
/// Where this is connected, dictated turns go here and not to `request`, and their sound goes nowhere.
const DICTATION: Output<Request> = Output::new("dictation");
/// Answers to a workflow, and the words that steer one.
const CLAIMED: Output<Request> = Output::new("claimed");
/// The takes of a sound that is being taught.
const TAKES: Output<Request> = Output::new("takes");
const ADDRESSED_AUDIO: Output<Audio> = Output::new("audio");
const SAY: Output<Say> = Output::new("say");

/// In words. Anything longer is neither a mark nor a choice.
const LONGEST_ANSWER: usize = 16;

pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<WakeSettings>()
        .schema::<orders::ListeningFile>("listening", "tools/rules/listening");
}

/// Decides which speech is for Sayso.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WakeSettings {
    /// For how many seconds after a reply the next request needs no wake phrase. 0 turns this off.
    follow_up: u8,
    /// For how many seconds Sayso listens after the talk keys, or after the wake phrase alone.
    invitation: u8,
    /// The talk keys: modifiers that are pressed together and released with no other key.
    chord: String,
}

impl Default for WakeSettings {
    fn default() -> Self {
        Self {
            follow_up: 4,
            invitation: 5,
            chord: "control+alt".to_owned(),
        }
    }
}

impl WakeSettings {
    fn modifiers(&self) -> Result<Modifiers, Problem> {
        let cure = "name one or more modifiers, such as `control+alt`";
        let modifiers = self
            .chord
            .parse()
            .map_err(|cause| Problem::new(format!("`chord`: {cause}")).help(cure))?;
        Some(modifiers)
            .filter(|it| *it != Modifiers::default())
            .ok_or(Problem::new("`chord` is empty").help(cure))
    }
}

impl Blueprint for WakeSettings {
    const KIND: &'static str = "wake";
    type Stage = Wake;

    fn ports(&self) -> Vec<Port> {
        let addressed_audio = ADDRESSED_AUDIO.port().rate(Rate::SameAs("audio")).addressed_only();
        let outputs = [
            REQUEST.port(),
            addressed_audio,
            SAY.port(),
            DICTATION.port(),
            CLAIMED.port(),
            TAKES.port(),
        ];
        [HEARD.port(), AUDIO.port().optional()]
            .into_iter()
            .chain(outputs)
            .collect()
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.keep(Orders::load(&services.library));
        problems.keep(self.modifiers());
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Wake> {
        let judge = AddressClassifier {
            orders: Orders::load(&services.library)?,
            consent: Consent::shared(services)?,
        };
        let seconds = |count: u8| Duration::from_secs(count.into());
        let windows = Windows {
            follow_up: seconds(self.follow_up),
            invitation: seconds(self.invitation),
        };
        Ok(Wake {
            way_to_wake: judge.orders.way_to_wake.clone(),
            machine: WakeMachine::new(judge, windows, services.session.mode),
            taps: HashMap::new(),
            holds_sound: false,
            being_fitted: HashMap::new(),
            to_show: HashMap::new(),
            chord: (self.chord.clone(), self.modifiers().map_err(Problems::from)?),
            services: Arc::clone(services),
        })
    }
}

pub struct Wake {
    machine: WakeMachine,
    taps: HashMap<Source, Tap>,
    holds_sound: bool,
    /// The latest words of each turn that a worker is testing against the open question.
    being_fitted: HashMap<Turn, Arc<Heard>>,
    /// The latest words of each open turn.
    to_show: HashMap<Turn, String>,
    chord: (String, Modifiers),
    way_to_wake: String,
    services: Arc<Services>,
}

pub enum WakeMessage {
    Fitted { turn: Turn, heard: Arc<Heard>, fits: bool },
    KeysTapped,
    KeysUnwatchable(sayso_desktop::Error),
    Checked { turn: Turn, text: String, is_secret: bool },
}

impl Wake {
    fn sentence(&self, name: &str, cause: &str) -> String {
        let keys: Vec<&str> = self.chord.0.split('+').map(str::trim).collect();
        let wake_phrase = &self.services.session.wake_phrase;
        let values = json!({ "wake_phrase": wake_phrase, "wake": self.way_to_wake, "keys": keys, "cause": cause });
        self.services.prompts.render(&format!("wake.{name}"), values)
    }

    fn tap(&mut self, turn: Turn) -> &mut Tap {
        self.taps.entry(turn.source).or_default()
    }

    /// Words on their way to a password field must not appear on the status strip, so the screen is looked at first.
    fn show_unless_secret(&mut self, turn: Turn, text: String, cx: &mut Context<Self>) {
        self.to_show.insert(turn, text.clone());
        let world = World::shared(&self.services);
        cx.spawn_blocking(move || {
            let screen = world.map(|world| world.screen());
            let is_safe = match screen {
                Ok(Ok(screen)) => !may_be_secret(&screen),
                other => matches!(other, Ok(Err(sayso_desktop::Error::NoWindow))),
            };
            WakeMessage::Checked {
                turn,
                is_secret: !text.is_empty() && (!is_safe || announces_secret(&text)),
                text,
            }
        });
    }

    /// Words that must fit an open question are first tested on a worker, since that reads the screen.
    fn hear(&mut self, turn: Turn, heard: Arc<Heard>, cx: &mut Context<Self>) -> Result<()> {
        self.being_fitted.remove(&turn);
        let Some(grammars) = self.machine.must_fit(turn, &heard, cx.now()) else {
            return self.judge(turn, &heard, false, cx);
        };
        // "Stop" waits for nothing.
        if self.machine.is_order(&heard.text) || heard.text.split_whitespace().count() > LONGEST_ANSWER {
            self.machine.note_fit(turn, false);
            return self.judge(turn, &heard, true, cx);
        }
        self.being_fitted.insert(turn, Arc::clone(&heard));
        cx.spawn_blocking(move || {
            // A reading that is final would look through all of a large window.
            let request = Request {
                is_final: false,
                ..Request::from(&*heard)
            };
            WakeMessage::Fitted {
                turn,
                fits: grammars.iter().any(|grammar| grammar.accepts(&request)),
                heard,
            }
        });
        Ok(())
    }

    fn judge(&mut self, turn: Turn, heard: &Heard, must_fit: bool, cx: &mut Context<Self>) -> Result<()> {
        // Talk may start like an answer, so its sound stays here until all of it is known to be one.
        self.holds_sound = must_fit && !heard.is_final;
        self.machine.heard(turn, heard, cx.now());
        self.carry_out(cx)?;
        if heard.is_final {
            self.tap(turn).end(turn);
            self.to_show.remove(&turn);
        }
        Ok(())
    }

    fn carry_out(&mut self, cx: &mut Context<Self>) -> Result<()> {
        for effect in std::mem::take(&mut self.machine.effects) {
            match effect {
                WakeEffect::Signal(signal) => {
                    if let Signal::Dismissed(turn) = signal {
                        self.tap(turn).shut(turn);
                    }
                    cx.signal(signal);
                }
                WakeEffect::Emit(turn, Event::Hearing { text }) => self.show_unless_secret(turn, text, cx),
                WakeEffect::Emit(turn, event) => cx.emit(turn, event),
                WakeEffect::Request(turn, request, Route::Lesson) => cx.send(&TAKES, turn, request),
                WakeEffect::Request(turn, request, Route::Workflows) => cx.send(&CLAIMED, turn, request),
                WakeEffect::Request(turn, request, Route::Dictation) if cx.is_connected(&DICTATION) => {
                    cx.send(&DICTATION, turn, request)
                }
                WakeEffect::Request(turn, request, _) => {
                    if !self.holds_sound
                        && let Some(audio) = self.tap(turn).open(turn).filter(|_| !request.typed)
                    {
                        cx.send(&ADDRESSED_AUDIO, turn, audio);
                    }
                    cx.send(&REQUEST, turn, request);
                }
                WakeEffect::Tone(turn, tone) => {
                    let reply = cx.new_reply();
                    cx.send(
                        &SAY,
                        turn,
                        Say {
                            reply,
                            text: String::new(),
                            tone: Some(tone),
                        },
                    );
                }
                WakeEffect::Say(turn, name) => _ = cx.say(&SAY, turn, self.sentence(&name, "")),
            }
        }
        cx.wake_at(self.machine.deadline());
        Ok(())
    }
}

impl Stage for Wake {
    type Message = WakeMessage;
    const SENDS: &[SignalKind] = &[
        SignalKind::Addressed,
        SignalKind::Dismissed,
        SignalKind::Hush,
        SignalKind::Resume,
        SignalKind::Stop,
    ];
    const HEARS: &[SignalKind] = &[
        SignalKind::Acting,
        SignalKind::Delivered,
        SignalKind::Expecting,
        SignalKind::Invite,
        SignalKind::Reconsidering,
        SignalKind::SetMode,
        SignalKind::Settled,
        SignalKind::Speaking,
        SignalKind::SpeechStarted,
        SignalKind::Steerable,
        SignalKind::Talk,
    ];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        if self.services.session.input == InputChoice::Microphone {
            let (world, modifiers, mailbox) = (World::shared(&self.services)?, self.chord.1, cx.mailbox());
            tokio::task::spawn_blocking(move || {
                let taps = mailbox.clone();
                let on_tap = Box::new(move || _ = taps.try_send(WakeMessage::KeysTapped));
                if let Err(error) = world.sight().watch_chord(modifiers, on_tap) {
                    mailbox.send_blocking(WakeMessage::KeysUnwatchable(error));
                }
            });
        }
        Ok(())
    }

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        if let Some(heard) = HEARD.share(frame) {
            self.hear(frame.turn, heard, cx)?;
        } else if let Some(audio) = AUDIO.share(frame).filter(|_| cx.is_connected(&ADDRESSED_AUDIO))
            && let Some(turn) = self.tap(frame.turn).pour(&audio)
        {
            cx.send(&ADDRESSED_AUDIO, turn, audio);
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::SpeechStarted(turn) => self.tap(*turn).begin(*turn),
            Signal::NewScene => {
                self.taps.clear();
                self.being_fitted.clear();
            }
            _ => {}
        }
        self.machine.signal(signal, cx.now());
        self.carry_out(cx)
    }

    fn observe(&mut self, record: &Record, _: &mut Context<Self>) -> Result<()> {
        if matches!(record.event, Event::Proposed { .. }) {
            self.machine.proposed(record.turn, record.at);
        }
        Ok(())
    }

    fn message(&mut self, news: WakeMessage, cx: &mut Context<Self>) -> Result<()> {
        match news {
            WakeMessage::Checked { turn, text, is_secret } => {
                if self.to_show.get(&turn) == Some(&text) {
                    cx.emit(
                        turn,
                        Event::Hearing {
                            text: if is_secret { MASK.to_owned() } else { text },
                        },
                    );
                }
            }
            WakeMessage::Fitted { turn, heard, fits } => {
                if self
                    .being_fitted
                    .get(&turn)
                    .is_some_and(|latest| Arc::ptr_eq(latest, &heard))
                {
                    self.being_fitted.remove(&turn);
                    self.machine.note_fit(turn, fits);
                    self.judge(turn, &heard, true, cx)?;
                }
            }
            WakeMessage::KeysTapped => self.machine.tap(Source::Desk, cx.now()),
            WakeMessage::KeysUnwatchable(error) if matches!(self.services.session.mode, Mode::PushToTalk) => {
                let cause = sayso_tools::action::Refusal::from(error).sentence(&self.services.prompts);
                cx.fail(Turn::default(), self.sentence("no_chord", &cause));
            }
            WakeMessage::KeysUnwatchable(error) => log::debug!("the talk keys are not watched: {error}"),
        }
        self.carry_out(cx)
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.machine.tick(cx.now());
        self.carry_out(cx)
    }
}
