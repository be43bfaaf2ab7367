//! The `phone` stage: each paired device is a source of sound, and the place where its own replies are played.

mod allowance;
pub(crate) mod camera;
mod earpiece;
mod endpoint;
mod pairing;
pub mod protocol;
mod routes;
mod server;
mod settings;
pub mod simulated;
mod socket;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
pub use jiff::Timestamp;
use sayso_pipeline::frames::{Audio, Speech};
use sayso_pipeline::{
    Context, Event, Frame, Input, InputChoice, Mode, Output, Record, Services, Signal, SignalKind, Source, Stage, Turn,
};
use serde_json::json;

use camera::Cameras;
use earpiece::Earpiece;
pub use pairing::{CODE_LASTS, Invitation, Pairing};
use protocol::{Down, Farewell, Up};
pub use settings::PhoneSettings;
use socket::PhoneLine;

const AUDIO: Output<Audio> = Output::new("audio");
const SPEECH: Input<Speech> = Input::new("speech");
/// `listen` ends a sentence whose sound stops for this long. What comes next is then only the rest of one.
const STALL: Duration = Duration::from_millis(1500);

pub enum PhoneMessage {
    /// At the start, and whenever either changes.
    Paired {
        devices: Vec<u32>,
        trouble: Option<String>,
    },
    Connected {
        device: u32,
        line: PhoneLine,
    },
    Sound {
        line: u64,
        audio: Audio,
    },
    Told {
        line: u64,
        message: Up,
    },
    Dropped {
        line: u64,
    },
}

/// What is known of a device, which outlasts its connections.
#[derive(Default)]
struct Handset {
    earpiece: Earpiece,
    /// As last set by the switch or by voice.
    hands_free: Option<bool>,
    /// As the `mode` event last named it.
    mode: Option<String>,
    /// When sound last came, unless the person has closed the microphone since.
    last_sound: Option<Duration>,
}

pub struct PhoneStage {
    settings: PhoneSettings,
    services: Arc<Services>,
    cameras: Arc<Cameras>,
    handsets: HashMap<u32, Handset>,
    has_looked: bool,
}

impl PhoneStage {
    fn on_line(&self, line: u64) -> Option<u32> {
        let is_on_it = |handset: &Handset| handset.earpiece.line().is_some_and(|it| it.id == line);
        self.handsets
            .iter()
            .find_map(|(device, handset)| is_on_it(handset).then_some(*device))
    }

    fn paired(&mut self, devices: &[u32], trouble: Option<String>, cx: &mut Context<Self>) {
        let revoked: Vec<u32> = self
            .handsets
            .keys()
            .copied()
            .filter(|device| !devices.contains(device))
            .collect();
        // A device that is told it was revoked forgets its token, which an unreadable file must not cause.
        let why = trouble.is_none().then_some(Farewell::Revoked);
        revoked.into_iter().for_each(|device| self.hang_up(device, why, cx));
        let is_only_input = self.services.session.input == InputChoice::Phone;
        if is_only_input && !std::mem::replace(&mut self.has_looked, true) {
            cx.signal(Signal::Flowing(Source::Phone(0)));
            if devices.is_empty() {
                log::warn!("no phone is paired yet; run `sayso pair`");
            }
        }
        match trouble.map(|cause| {
            self.services
                .prompts
                .render("console.link_down", json!({ "cause": cause }))
        }) {
            Some(text) if is_only_input => cx.fail(Turn::default(), text),
            // A laptop away from home would say this at every start.
            Some(text) => log::warn!("{text}"),
            None => {}
        }
    }

    fn connect(&mut self, device: u32, line: PhoneLine, cx: &mut Context<Self>) {
        self.hang_up(device, Some(Farewell::Replaced), cx);
        let handset = self.handsets.entry(device).or_default();
        line.tell(&Down::Welcome {
            device,
            wake: self.services.session.wake_phrase.clone(),
            mode: handset.mode.clone(),
        });
        self.cameras.connect(device, line.clone());
        handset.earpiece.connect(line);
        cx.signal(Signal::Flowing(Source::Phone(device)));
    }

    fn hang_up(&mut self, device: u32, why: Option<Farewell>, cx: &mut Context<Self>) {
        let connected = self
            .handsets
            .get_mut(&device)
            .filter(|handset| handset.earpiece.line().is_some());
        let Some(line) = connected.and_then(|handset| handset.earpiece.disconnect(cx.now())) else {
            return;
        };
        self.cameras.disconnect(device);
        // In this order, so that the sentence in progress is void before the button's release ends it.
        cx.signal(Signal::AudioLost(Source::Phone(device)));
        cx.signal(Signal::Talk {
            source: Source::Phone(device),
            open: false,
        });
        if let Some(why) = why {
            line.close(why);
        }
    }

    fn hear(&mut self, device: u32, audio: Audio, cx: &mut Context<Self>) {
        let last = self.handsets.entry(device).or_default().last_sound.replace(cx.now());
        if last.is_some_and(|last| cx.now() >= last + STALL) {
            cx.signal(Signal::AudioLost(Source::Phone(device)));
        }
        cx.send(&AUDIO, Turn::outside(Source::Phone(device)), audio);
    }

    fn obey(&mut self, device: u32, message: Up, cx: &mut Context<Self>) {
        let (source, handset) = (Source::Phone(device), self.handsets.entry(device).or_default());
        handset
            .last_sound
            .take_if(|_| matches!(message, Up::Talk { .. } | Up::Mode { hands_free: false }));
        match message {
            // A device repeats its mode when it reconnects, which must not wake a Sayso that was put to sleep.
            Up::Mode { hands_free } if handset.hands_free == Some(hands_free) => {}
            Up::Mode { hands_free } => {
                let mode = match (hands_free, self.services.session.mode) {
                    (false, _) => Mode::PushToTalk,
                    (true, Mode::Awake) => Mode::Awake,
                    (true, _) => Mode::HandsFree,
                };
                cx.signal(Signal::SetMode { source, mode });
            }
            Up::Talk { open } => {
                if open {
                    self.obey(device, Up::Flush, cx);
                }
                cx.signal(Signal::Talk { source, open });
            }
            Up::Flush => {
                handset.earpiece.hush(cx.now());
                cx.signal(Signal::Hush(source));
            }
            Up::Stop => {
                let turn = cx.new_turn(source);
                cx.signal(Signal::Stop(turn));
                self.obey(device, Up::Flush, cx);
            }
            Up::Played { frames } => handset.earpiece.played(frames),
            Up::Gap => cx.signal(Signal::AudioLost(source)),
            Up::NoPhoto { id } => _ = self.cameras.answer(device, id, None),
            Up::Ping { id } => _ = handset.earpiece.line().map(|line| line.tell(&Down::Pong { id })),
        }
    }
}

impl Stage for PhoneStage {
    type Message = PhoneMessage;
    const SENDS: &[SignalKind] = &[
        SignalKind::AudioLost,
        SignalKind::Delivered,
        SignalKind::Flowing,
        SignalKind::Hush,
        SignalKind::SetMode,
        SignalKind::Speaking,
        SignalKind::Stop,
        SignalKind::Talk,
    ];
    const HEARS: &[SignalKind] = &[SignalKind::Hush];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        let session = &self.services.session;
        if matches!(session.input, InputChoice::Microphone | InputChoice::Phone) {
            let (pairing, cameras) = (Pairing::in_folder(&session.data_folder), Arc::clone(&self.cameras));
            let link = routes::PhoneLink {
                pairing,
                cameras,
                mailbox: cx.mailbox(),
            };
            cx.spawn_service(server::keep(link, self.settings.clone()));
        }
        Ok(())
    }

    fn message(&mut self, news: PhoneMessage, cx: &mut Context<Self>) -> Result<()> {
        match news {
            PhoneMessage::Paired { devices, trouble } => self.paired(&devices, trouble, cx),
            PhoneMessage::Connected { device, line } => self.connect(device, line, cx),
            PhoneMessage::Sound { line, audio } => {
                if let Some(device) = self.on_line(line) {
                    self.hear(device, audio, cx);
                }
            }
            PhoneMessage::Told { line, message } => {
                if let Some(device) = self.on_line(line) {
                    self.obey(device, message, cx);
                }
            }
            PhoneMessage::Dropped { line } => self
                .on_line(line)
                .into_iter()
                .for_each(|device| self.hang_up(device, None, cx)),
        }
        self.tick(cx)
    }

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let (Some(piece), Source::Phone(device)) = (SPEECH.read(frame), frame.turn.source) else {
            return Ok(());
        };
        self.handsets
            .entry(device)
            .or_default()
            .earpiece
            .push(frame.turn, piece, cx.now());
        self.tick(cx)
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        let only = match signal {
            Signal::Hush(Source::Phone(device)) => Some(device),
            Signal::Stop(_) => None,
            _ => return Ok(()),
        };
        let hushed = self
            .handsets
            .iter_mut()
            .filter(|(device, _)| only.is_none_or(|only| only == *device));
        hushed.for_each(|(_, handset)| handset.earpiece.hush(cx.now()));
        self.tick(cx)
    }

    fn observe(&mut self, record: &Record, _: &mut Context<Self>) -> Result<()> {
        let Source::Phone(device) = record.turn.source else {
            return Ok(());
        };
        let handset = self.handsets.entry(device).or_default();
        if let Event::Mode { mode } = &record.event {
            if let Ok(mode) = serde_json::from_value::<Mode>(json!(mode)) {
                handset.hands_free = Some(mode != Mode::PushToTalk);
            }
            handset.mode = Some(mode.clone());
        }
        if let Some(line) = handset
            .earpiece
            .line()
            .filter(|_| !matches!(record.event, Event::Hop { .. }))
        {
            line.tell(&Down::Event { event: json!(record) });
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.handsets
            .values_mut()
            .for_each(|handset| handset.earpiece.advance(cx.now()));
        while let Some(device) = self
            .handsets
            .iter()
            .find_map(|(device, it)| it.earpiece.is_jammed().then_some(*device))
        {
            self.hang_up(device, None, cx);
        }
        for cue in self
            .handsets
            .values_mut()
            .flat_map(|handset| handset.earpiece.cues.drain(..))
        {
            cue.announce(cx);
        }
        cx.wake_at(
            self.handsets
                .values()
                .filter_map(|handset| handset.earpiece.deadline())
                .min(),
        );
        Ok(())
    }
}

impl Drop for PhoneStage {
    /// The cameras outlive a restart of the stage, and would keep sockets open that nobody reads.
    fn drop(&mut self) {
        self.handsets.keys().for_each(|device| self.cameras.disconnect(*device));
    }
}
