//! The stage: it streams addressed audio to Flux, and passes on its words once this machine agrees that they are a request.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_dialogue::wake::phrase;
use sayso_language::mask::announces_secret;
use sayso_pipeline::frames::{Audio, Request};
use sayso_pipeline::{
    Context, Event, Frame, Hold, Input, Output, Readiness, Record, Services, Signal, SignalKind, Stage, Turn,
};
use sayso_tools::world::{World, may_be_secret};
use serde_json::json;

use super::FluxSettings;
use super::transcription::{Transcription, TranscriptionEffect};
use crate::costs::{Costs, Usage};
use crate::link::{Endpoint, Fault, Socket, SocketEvent, Vendor};

pub const AUDIO: Input<Audio> = Input::new("audio");
pub const ON_DEVICE: Input<Request> = Input::new("request");
pub const REQUEST: Output<Request> = Output::new("request");

/// An utterance whose audio has stopped for this long without its turn closing is dropped, with its connection.
const STALL_LIMIT: Duration = Duration::from_secs(5);
const LONGEST_SECONDS: f64 = 300.0;
const UTTERANCES_AT_ONCE: usize = 8;
const TURNS_REMEMBERED: usize = 128;

enum AudioRoute {
    /// The screen is being read. No audio leaves until that is done.
    Undecided,
    Flux,
    /// A password field is showing or a secret is spoken of, so no more audio leaves and this machine's words are used.
    OnDevice,
    Finished(Result<String, Fault>),
}

struct FluxUtterance {
    turn: Turn,
    route: AudioRoute,
    transcription: Transcription,
    socket: Option<(u64, Socket)>,
    /// The latest that this machine made of it.
    on_device: Option<Arc<Request>>,
    revision: u32,
    last_frame: Duration,
    /// Taken when the turn closes, so that file input waits for the transcript.
    hold: Option<Hold>,
}

pub struct Flux {
    settings: FluxSettings,
    services: Arc<Services>,
    /// A missing key is reported by the first spoken turn, so that typed ones work without it.
    endpoint: Result<Endpoint, Fault>,
    world: Arc<World>,
    costs: Costs,
    /// Oldest first, which is the order in which they are passed on.
    utterances: VecDeque<FluxUtterance>,
    /// Turns that are over here, whose late frames are dropped.
    closed: VecDeque<Turn>,
    /// Those among them whose audio stopped while they were open.
    stalled: VecDeque<Turn>,
    woke: VecDeque<Turn>,
    connections: u64,
}

pub enum FluxMessage {
    Looked { turn: Turn, may_be_secret: bool },
    Socket(u64, SocketEvent),
}

fn remember(turns: &mut VecDeque<Turn>, turn: Turn) {
    turns.push_front(turn);
    turns.truncate(TURNS_REMEMBERED);
}

impl Flux {
    pub fn new(settings: FluxSettings, services: &Arc<Services>) -> Result<Self> {
        Ok(Self {
            endpoint: settings.address().endpoint(),
            settings,
            services: Arc::clone(services),
            world: World::shared(services)?,
            costs: Costs::of(services),
            utterances: VecDeque::new(),
            closed: VecDeque::new(),
            stalled: VecDeque::new(),
            woke: VecDeque::new(),
            connections: 0,
        })
    }

    fn provider(&self) -> &str {
        self.endpoint.as_ref().map_or(Vendor::Deepgram.name(), Endpoint::name)
    }

    fn refuse(&mut self, turn: Turn, prompt: &str, cx: &mut Context<Self>) {
        self.drop_where(|other| other == turn);
        remember(&mut self.closed, turn);
        cx.fail(
            turn,
            self.services
                .prompts
                .render(prompt, json!({ "minutes": (LONGEST_SECONDS / 60.0) as u32 })),
        );
    }

    /// The turn's utterance, begun if this is its first frame.
    fn utterance(&mut self, turn: Turn, cx: &mut Context<Self>) -> Option<&mut FluxUtterance> {
        if !self.closed.contains(&turn) && self.utterances.iter().all(|utterance| utterance.turn != turn) {
            if self.utterances.len() >= UTTERANCES_AT_ONCE {
                self.refuse(turn, "deepgram.behind", cx);
                return None;
            }
            let world = Arc::clone(&self.world);
            cx.spawn_blocking(move || FluxMessage::Looked {
                turn,
                may_be_secret: world.screen().is_ok_and(|screen| may_be_secret(&screen)),
            });
            let patience = Duration::from_millis(self.settings.timeout_ms);
            self.utterances.push_back(FluxUtterance {
                turn,
                route: AudioRoute::Undecided,
                transcription: Transcription::new(patience, self.settings.retries),
                socket: None,
                on_device: None,
                revision: 0,
                last_frame: cx.now(),
                hold: None,
            });
        }
        let utterance = self.utterances.iter_mut().find(|utterance| utterance.turn == turn)?;
        utterance.last_frame = cx.now();
        Some(utterance)
    }

    fn hang_up(&self, utterance: &mut FluxUtterance) {
        if let Some((_, socket)) = utterance.socket.take()
            && utterance.transcription.seconds_sent() > 0.0
        {
            socket.send_json(&json!({ "type": "CloseStream" }));
            let price = self.settings.usd_per_minute.map(|usd| usd / 60.0);
            let usage = Usage::request().with("audio_seconds", utterance.transcription.seconds_sent(), price);
            self.costs.add(self.provider(), usage);
        }
    }

    fn drop_where(&mut self, is_dropped: impl Fn(Turn) -> bool) {
        let (dropped, kept) = self
            .utterances
            .drain(..)
            .partition::<VecDeque<_>, _>(|it| is_dropped(it.turn));
        self.utterances = kept;
        for mut utterance in dropped {
            self.hang_up(&mut utterance);
            remember(&mut self.closed, utterance.turn);
        }
    }

    fn request<'text>(&self, turn: Turn, transcript: &'text str) -> &'text str {
        phrase::strip(
            transcript,
            &self.services.session.wake_phrase,
            self.woke.contains(&turn),
        )
    }

    fn pass_on(utterance: &mut FluxUtterance, text: &str, is_final: bool, cx: &mut Context<Self>) {
        utterance.revision += 1;
        let announced = utterance.on_device.as_ref().is_some_and(|request| request.announced);
        let request = Request {
            text: text.to_owned(),
            revision: utterance.revision,
            is_final,
            announced,
            ..Request::default()
        };
        cx.send(&REQUEST, utterance.turn, request);
    }

    fn carry_out(&mut self, action: TranscriptionEffect, utterance: &mut FluxUtterance, cx: &mut Context<Self>) {
        let turn = utterance.turn;
        // A socket that takes no more frames reports its own end, or else the watchdog does.
        match (action, &utterance.socket) {
            (TranscriptionEffect::Connect, _) => match &self.endpoint {
                Ok(endpoint) => {
                    self.connections += 1;
                    let (number, url) = (
                        self.connections,
                        self.settings.url(endpoint, &self.services.session.wake_phrase),
                    );
                    let socket = Socket::open(endpoint, url, cx, move |event| FluxMessage::Socket(number, event));
                    utterance.socket = Some((number, socket));
                }
                Err(fault) => utterance.route = AudioRoute::Finished(Err(fault.clone())),
            },
            (TranscriptionEffect::SendAudio(frame), Some((_, socket))) => _ = socket.send_binary(frame),
            (TranscriptionEffect::SendForceEndTurn, Some((_, socket))) => {
                _ = socket.send_json(&json!({ "type": "ForceEndTurn" }))
            }
            (TranscriptionEffect::SendAudio(_) | TranscriptionEffect::SendForceEndTurn, None) => {}
            // Input is already held for a turn that has closed, and must not be for one that was dismissed.
            (TranscriptionEffect::Started, _)
                if utterance.on_device.as_ref().is_none_or(|request| request.is_final) => {}
            (TranscriptionEffect::Started, _) => cx.signal(Signal::Addressed(turn)),
            (TranscriptionEffect::Paused { text, is_over }, _) => {
                let text = self.request(turn, &text);
                Self::pass_on(utterance, text, false, cx);
                if let Some(request) = utterance
                    .on_device
                    .as_ref()
                    .filter(|it| is_over && !it.is_final && !text.is_empty())
                {
                    cx.signal(Signal::Assessed {
                        turn,
                        revision: request.revision,
                        readiness: Readiness::Complete,
                    });
                }
            }
            (TranscriptionEffect::Resumed, _) => Self::pass_on(utterance, "", false, cx),
            (TranscriptionEffect::Lost(fault), _) => {
                self.hang_up(utterance);
                fault
                    .iter()
                    .for_each(|it| cx.fail(turn, it.sentence_before_retry(self.provider(), &self.services.prompts)));
            }
            (TranscriptionEffect::Finished(ending), _) => {
                self.hang_up(utterance);
                utterance.route = AudioRoute::Finished(ending);
            }
        }
    }

    /// Passes on the utterance if there is nothing more to wait for. A lost one is not resumed: it may have been a correction.
    fn conclude(&self, utterance: &mut FluxUtterance, cx: &mut Context<Self>) -> bool {
        let turn = utterance.turn;
        let Some(on_device) = utterance.on_device.clone().filter(|request| request.is_final) else {
            return false;
        };
        match &utterance.route {
            AudioRoute::Undecided | AudioRoute::Flux => return false,
            AudioRoute::OnDevice => cx.send(&REQUEST, turn, on_device),
            AudioRoute::Finished(Err(fault)) => cx.fail(turn, fault.sentence(self.provider(), &self.services.prompts)),
            AudioRoute::Finished(Ok(transcript)) => match self.request(turn, transcript).to_owned() {
                text if text.is_empty() => cx.fail(turn, self.services.prompts.render("deepgram.no_words", json!({}))),
                text => Self::pass_on(utterance, &text, true, cx),
            },
        }
        true
    }

    fn advance(&mut self, cx: &mut Context<Self>) {
        let (now, mut deadlines, mut is_next) = (cx.now(), Vec::new(), true);
        for mut utterance in std::mem::take(&mut self.utterances) {
            if matches!(utterance.route, AudioRoute::Flux) {
                for action in utterance.transcription.advance(now) {
                    self.carry_out(action, &mut utterance, cx);
                }
            }
            let stalls_at = utterance.hold.is_none().then_some(utterance.last_frame + STALL_LIMIT);
            let has_stalled = stalls_at.is_some_and(|at| at <= now);
            if has_stalled {
                remember(&mut self.stalled, utterance.turn);
            }
            if has_stalled || (is_next && self.conclude(&mut utterance, cx)) {
                self.hang_up(&mut utterance);
                remember(&mut self.closed, utterance.turn);
            } else {
                is_next &= utterance.hold.is_none();
                deadlines.extend(
                    utterance
                        .transcription
                        .deadline()
                        .filter(|_| matches!(utterance.route, AudioRoute::Flux)),
                );
                deadlines.extend(stalls_at);
                self.utterances.push_back(utterance);
            }
        }
        cx.wake_at(deadlines.into_iter().min());
    }
}

impl Stage for Flux {
    type Message = FluxMessage;
    const SENDS: &[SignalKind] = &[SignalKind::Addressed, SignalKind::Assessed];
    const HEARS: &[SignalKind] = &[SignalKind::AudioLost, SignalKind::Dismissed, SignalKind::Resume];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let turn = frame.turn;
        if let Some(request) = ON_DEVICE.share(frame) {
            if request.typed {
                cx.send(&REQUEST, turn, request);
            } else if request.is_final && self.stalled.contains(&turn) {
                self.refuse(turn, "deepgram.audio_lost", cx);
            } else if let Some(utterance) = self.utterance(turn, cx) {
                if request.is_final {
                    utterance.transcription.close(cx.now());
                    utterance.hold = Some(cx.hold_in_real_time());
                }
                if announces_secret(&request.text) {
                    utterance.route = AudioRoute::OnDevice;
                }
                utterance.on_device = Some(request);
            }
        } else if let Some(audio) = AUDIO.read(frame)
            && let Some(utterance) = self.utterance(turn, cx)
        {
            utterance.transcription.push(&audio.to_pcm16());
            if utterance.transcription.seconds() > LONGEST_SECONDS {
                self.refuse(turn, "deepgram.too_long", cx);
            }
        }
        self.advance(cx);
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        match signal {
            Signal::Stop(turn) => {
                self.drop_where(|_| true);
                remember(&mut self.closed, *turn);
            }
            Signal::NewScene => self.drop_where(|_| true),
            // Another stage has taken the turn. Control overtakes data, so some of its audio may still come.
            Signal::Resume(turn) => {
                self.drop_where(|other| other == *turn);
                remember(&mut self.closed, *turn);
            }
            // Later words can still make it a request, and the rest of its audio then follows.
            Signal::Dismissed(turn) => {
                self.utterances
                    .iter_mut()
                    .filter(|it| it.turn == *turn)
                    .for_each(|it| it.on_device = None);
            }
            Signal::AudioLost(source) => {
                let open = self
                    .utterances
                    .iter()
                    .filter(|it| it.turn.source == *source && it.hold.is_none());
                for turn in open.map(|utterance| utterance.turn).collect::<Vec<_>>() {
                    self.refuse(turn, "deepgram.audio_lost", cx);
                }
            }
            _ => return Ok(()),
        }
        self.advance(cx);
        Ok(())
    }

    fn message(&mut self, message: FluxMessage, cx: &mut Context<Self>) -> Result<()> {
        match message {
            FluxMessage::Looked { turn, may_be_secret } => {
                let undecided = self
                    .utterances
                    .iter_mut()
                    .filter(|it| it.turn == turn && matches!(it.route, AudioRoute::Undecided));
                undecided.for_each(|it| {
                    it.route = if may_be_secret {
                        AudioRoute::OnDevice
                    } else {
                        AudioRoute::Flux
                    }
                });
            }
            FluxMessage::Socket(number, event) => {
                let is_its = |it: &&mut FluxUtterance| it.socket.as_ref().is_some_and(|(own, _)| *own == number);
                match (self.utterances.iter_mut().find(is_its), &self.endpoint, event) {
                    (Some(it), Ok(endpoint), SocketEvent::Json(frame)) => {
                        it.transcription
                            .receive(&frame, |words| endpoint.quote(words), cx.now());
                    }
                    (Some(it), _, SocketEvent::Closed(fault)) => it.transcription.lose(fault, cx.now()),
                    _ => {}
                }
            }
        }
        self.advance(cx);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.advance(cx);
        Ok(())
    }

    fn observe(&mut self, record: &Record, _: &mut Context<Self>) -> Result<()> {
        if record.event == Event::Woke {
            remember(&mut self.woke, record.turn);
        }
        Ok(())
    }

    fn stop(&mut self, _: &mut Context<Self>) -> Result<()> {
        self.drop_where(|_| true);
        self.costs.flush();
        Ok(())
    }
}
