//! Joins the dialogue to the socket and to the graph.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use sayso_desktop::Screen;
use sayso_pipeline::data::{Problem, Problems};
use sayso_pipeline::frames::{Audio, ReplyId, Request, Say, Speech};
use sayso_pipeline::{
    Blueprint, Context, Event, Frame, Hold, Input, Mode, Output, Overflow, Port, Rate, Record, Services, Signal,
    SignalKind, Stage, Turn, Upload,
};
use sayso_tools::call::{Call, Outcome};
use sayso_tools::tool::Catalog;
use sayso_tools::world::World;
use url::Url;

use super::dialogue::{Dialogue, RealtimeEffect};
use super::settings::{RealtimeSettings, TurnDetection};
use super::wire::RATE;
use crate::costs::Costs;
use crate::link::{Address, Endpoint, Socket, SocketEvent, Vendor};
use crate::look::Vision;

const AUDIO: Input<Audio> = Input::new("audio");
const REQUEST: Input<Request> = Input::new("request");
const OUTCOME: Input<Outcome> = Input::new("outcome");
const CALL: Output<Call> = Output::new("call");
const SPEECH: Output<Speech> = Output::new("speech");
const SAY: Output<Say> = Output::new("say");

/// The start of an utterance arrives all at once, when the wake phrase has been heard.
const AUDIO_QUEUE: usize = 8192;

impl Blueprint for RealtimeSettings {
    const KIND: &'static str = "openai_realtime";
    type Stage = Realtime;

    fn ports(&self) -> Vec<Port> {
        vec![
            AUDIO
                .port()
                .rate(Rate::Hz(RATE))
                .queue(AUDIO_QUEUE, Overflow::DropOldest)
                .leaves_machine(),
            REQUEST.port().leaves_machine(),
            OUTCOME.port(),
            CALL.port().must_be_read(),
            SPEECH.port().must_be_read(),
            SAY.port().must_be_read(),
        ]
    }

    fn uploads(&self) -> Vec<Upload> {
        let screenshots = self.vision_model.as_ref().map(|_| Vision::UPLOAD);
        let always = [
            "the audio that reaches it",
            "the text of requests",
            "the wake phrase",
            "the tool definitions",
            "the results of calls, with text from the screen",
        ];
        Address::of(Vendor::OpenAi).uploads(always.into_iter().chain(screenshots))
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        services.prompts.require(&self.prompts, "realtime")?;
        Catalog::shared(services).map(drop)
    }

    fn build(&self, services: &Arc<Services>) -> Result<Realtime> {
        let address = Address::of(Vendor::OpenAi);
        let endpoint = address
            .endpoint()
            .map_err(|fault| Problem::new(fault.sentence(Vendor::OpenAi.name(), &services.prompts)))?;
        Vision::provide(
            self.vision_model.as_deref(),
            &Ok(endpoint.clone()),
            &self.prices,
            services,
        );
        // Finding a misspelt wake phrase in a transcript needs it, and must not wait for it.
        std::thread::spawn(sayso_language::sounds::load);
        let mut settings = self.clone();
        if services.session.mode == Mode::PushToTalk {
            settings.turn_detection = TurnDetection::PushToTalk;
        }
        Ok(Realtime {
            url: settings.url(&endpoint),
            dialogue: Dialogue::new(settings, endpoint.clone(), services)?,
            endpoint,
            world: World::shared(services)?,
            costs: Costs::of(services),
            socket: None,
            connections: 0,
            replies: HashMap::new(),
            hold: None,
        })
    }
}

pub struct Realtime {
    dialogue: Dialogue,
    endpoint: Endpoint,
    url: Url,
    world: Arc<World>,
    costs: Costs,
    socket: Option<Socket>,
    /// Numbers the sockets, so that a late event from an old one is known.
    connections: u64,
    /// By the server's item id.
    replies: HashMap<String, ReplyId>,
    hold: Option<Hold>,
}

pub enum RealtimeMessage {
    Socket(u64, SocketEvent),
    Screen(Turn, Option<Arc<Screen>>),
    /// Follows a final request by way of the mailbox, so that the turn's last audio, which has further to go, is in.
    Closed(Turn),
}

impl Realtime {
    fn step(&mut self, cx: &mut Context<Self>, input: impl FnOnce(&mut Dialogue)) {
        for order in self.dialogue.step(cx.now(), input) {
            match order {
                RealtimeEffect::Connect => {
                    self.connections += 1;
                    let number = self.connections;
                    let numbered = move |event| RealtimeMessage::Socket(number, event);
                    self.socket = Some(Socket::open(&self.endpoint, self.url.clone(), cx, numbered));
                }
                RealtimeEffect::Disconnect => self.socket = None,
                // A socket that takes no more either reports its end or falls silent, and both are handled.
                RealtimeEffect::Send(frame) => self.socket.iter().for_each(|socket| _ = socket.send_json(&frame)),
                RealtimeEffect::ReadScreen(turn) => {
                    let world = Arc::clone(&self.world);
                    cx.spawn_blocking(move || RealtimeMessage::Screen(turn, world.screen().ok()));
                }
                RealtimeEffect::Call(turn, call) => cx.send(&CALL, turn, call),
                RealtimeEffect::Play {
                    turn,
                    item,
                    audio,
                    text,
                    last,
                } => {
                    let reply = *self.replies.entry(item).or_insert_with(|| cx.new_reply());
                    cx.send(
                        &SPEECH,
                        turn,
                        Speech {
                            reply,
                            text,
                            audio,
                            last,
                        },
                    );
                }
                RealtimeEffect::Say(turn, text) => _ = cx.say(&SAY, turn, text),
                RealtimeEffect::Emit(turn, event) => cx.emit(turn, event),
                RealtimeEffect::Signal(signal) => cx.signal(signal),
                RealtimeEffect::Bill(usage) => self.costs.add(self.endpoint.name(), usage),
            }
        }
        cx.wake_at(self.dialogue.deadline());
        self.hold = self.dialogue.is_busy().then(|| cx.hold_in_real_time());
    }
}

impl Stage for Realtime {
    type Message = RealtimeMessage;
    const SENDS: &[SignalKind] = &[
        SignalKind::Expecting,
        SignalKind::Hush,
        SignalKind::Resume,
        SignalKind::Settled,
        SignalKind::Withdraw,
    ];
    const HEARS: &[SignalKind] = &[
        SignalKind::Addressed,
        SignalKind::Delivered,
        SignalKind::Dismissed,
        SignalKind::Expecting,
        SignalKind::Resume,
        SignalKind::Settled,
        SignalKind::SpeechEnded,
        SignalKind::SpeechStarted,
        SignalKind::Withdraw,
    ];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.tick(cx)
    }

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let turn = frame.turn;
        if let Some(audio) = AUDIO.read(frame) {
            self.step(cx, |dialogue| dialogue.audio(turn, audio));
        } else if let Some(request) = REQUEST.read(frame) {
            self.step(cx, |dialogue| dialogue.request(turn, request));
            if request.is_final {
                cx.spawn(std::future::ready(RealtimeMessage::Closed(turn)));
            }
        } else if let Some(outcome) = OUTCOME.read(frame) {
            self.step(cx, |dialogue| dialogue.outcome(outcome));
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::Delivered {
                reply, played, whole, ..
            } => {
                if let Some(item) = self
                    .replies
                    .iter()
                    .find(|(_, it)| *it == reply)
                    .map(|(item, _)| item.clone())
                {
                    self.step(cx, |dialogue| dialogue.delivered(&item, *played, *whole));
                    self.replies.remove(&item);
                }
            }
            _ => self.step(cx, |dialogue| dialogue.signal(signal)),
        }
        Ok(())
    }

    fn message(&mut self, news: RealtimeMessage, cx: &mut Context<Self>) -> Result<()> {
        match news {
            RealtimeMessage::Closed(turn) => self.step(cx, |dialogue| dialogue.close_turn(turn)),
            RealtimeMessage::Screen(turn, screen) => self.step(cx, |dialogue| dialogue.screen_read(turn, screen)),
            RealtimeMessage::Socket(number, _) if number != self.connections || self.socket.is_none() => {}
            RealtimeMessage::Socket(_, SocketEvent::Json(frame)) => {
                self.step(cx, |dialogue| {
                    dialogue.receive(&frame, jiff::Timestamp::now().as_second())
                });
            }
            RealtimeMessage::Socket(_, SocketEvent::Closed(fault)) => self.step(cx, |dialogue| dialogue.lost(fault)),
            RealtimeMessage::Socket(_, SocketEvent::Opened | SocketEvent::Binary(_)) => {}
        }
        Ok(())
    }

    fn observe(&mut self, record: &Record, cx: &mut Context<Self>) -> Result<()> {
        if record.event == Event::Woke {
            self.step(cx, |dialogue| dialogue.woke(record.turn));
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.step(cx, |_| {});
        Ok(())
    }

    fn stop(&mut self, _: &mut Context<Self>) -> Result<()> {
        self.costs.flush();
        Ok(())
    }
}
