//! The conversation with the model, as a state machine: time and events go in, [`RealtimeEffect`]s come out.
//!
//! An `Utterance` is a turn that the person has not finished. Once final it becomes the one `Exchange`, which lasts
//! through the model's responses and the calls that they make.

mod calls;
mod connection;
mod history;
mod listening;
mod responding;
#[cfg(test)]
mod tests;
mod upload;
mod voice;

use std::sync::Arc;
use std::time::Duration;

use sayso_dialogue::toolbox::Toolbox;
use sayso_dialogue::turns::{Outgoing, TurnNotice, TurnTracker};
use sayso_pipeline::data::Prompts;
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Event, Signal, Turn};
use sayso_tools::call::Call;
use serde_json::{Value, json};

use super::settings::RealtimeSettings;
use super::wire::{self, ServerEvent};
use crate::costs::Usage;
use crate::link::{Backoff, Endpoint};
use calls::Dispatched;
use connection::RealtimeLink;
use history::ConversationItems;
use listening::RealtimeUtterance;
use responding::{Exchange, OpenResponse};
use upload::ServerBuffer;
use voice::SpokenReply;

/// How long after a turn has closed the model stays paused for it, if nothing says what became of it.
const PAUSE_OUTLASTS_SPEECH_BY: Duration = Duration::from_secs(5);

/// Something for the stage to do.
#[derive(Debug)]
pub enum RealtimeEffect {
    Connect,
    Disconnect,
    Send(Value),
    /// Answer with [`Dialogue::screen_read`].
    ReadScreen(Turn),
    Call(Turn, Call),
    /// A piece of the model's speech. Answer the whole item with [`Dialogue::delivered`].
    Play {
        turn: Turn,
        item: String,
        audio: Audio,
        text: Option<String>,
        last: bool,
    },
    Say(Turn, String),
    Emit(Turn, Event),
    Signal(Signal),
    Bill(Usage),
}

/// The person is addressing Sayso again, so the model may not start another response.
struct RealtimePause {
    turn: Turn,
    until: Option<Duration>,
}

pub struct Dialogue {
    settings: RealtimeSettings,
    prompts: Arc<Prompts>,
    /// For its name and its faults. Nothing is sent through it from here.
    endpoint: Endpoint,
    toolbox: Toolbox,
    wake_phrase: String,
    woke_in: Option<Turn>,
    now: Duration,
    orders: Vec<RealtimeEffect>,
    link: RealtimeLink,
    backoff: Backoff,
    /// When the server last spoke, or was last asked for something.
    last_progress: Duration,
    buffer: ServerBuffer,
    utterance: Option<RealtimeUtterance>,
    exchange: Option<Exchange>,
    response: Option<OpenResponse>,
    dispatched: Vec<Dispatched>,
    replies: Vec<SpokenReply>,
    history: ConversationItems,
    pause: Option<RealtimePause>,
    turns: TurnTracker,
}

impl Dialogue {
    pub fn new(
        settings: RealtimeSettings,
        endpoint: Endpoint,
        services: &sayso_pipeline::Services,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            backoff: Backoff::new(settings.retries),
            settings,
            prompts: Arc::clone(&services.prompts),
            endpoint,
            toolbox: Toolbox::new(services)?,
            wake_phrase: services.session.wake_phrase.clone(),
            woke_in: None,
            now: Duration::ZERO,
            orders: Vec::new(),
            // Connected from the start, so that the first request does not wait and a bad key shows at once.
            link: RealtimeLink::Waiting { until: Duration::ZERO },
            last_progress: Duration::ZERO,
            buffer: ServerBuffer::default(),
            utterance: None,
            exchange: None,
            response: None,
            dispatched: Vec::new(),
            replies: Vec::new(),
            history: ConversationItems::default(),
            pause: None,
            turns: TurnTracker::new(services)?,
        })
    }

    /// The only way in: gives it `input` at the time `now`, does all that has become due, and returns the orders.
    pub fn step(&mut self, now: Duration, input: impl FnOnce(&mut Self)) -> Vec<RealtimeEffect> {
        self.now = now;
        input(self);
        self.pause
            .take_if(|pause| pause.until.is_some_and(|until| until <= now));
        self.turns.tick(now);
        self.advance_utterance();
        self.advance_link();
        self.truncate_cut_replies();
        self.advance_exchange();
        self.renew_if_quiet();
        let protocol = self.turns.take_outgoing().into_iter().map(|outgoing| match outgoing {
            Outgoing::Signal(signal) => RealtimeEffect::Signal(signal),
            Outgoing::Event(turn, event) => RealtimeEffect::Emit(turn, event),
        });
        protocol.chain(self.orders.drain(..)).collect()
    }

    /// When [`Self::step`] is next due, with no input.
    pub fn deadline(&self) -> Option<Duration> {
        let pause = self.pause.as_ref().and_then(|pause| pause.until);
        let deadlines = [
            self.link_deadline(),
            self.exchange_deadline(),
            self.turns.deadline(),
            pause,
        ];
        deadlines
            .into_iter()
            .flatten()
            .filter(|deadline| *deadline > self.now)
            .min()
    }

    /// Whether it waits on the server. Every such wait has a deadline.
    pub fn is_busy(&self) -> bool {
        matches!(self.link, RealtimeLink::Waiting { .. } | RealtimeLink::Opening { .. })
            || self.response.is_some()
            || self.exchange_deadline().is_some()
            || self.awaits_server()
    }

    /// `epoch_seconds` is the wall clock, which the server's expiry time is on.
    pub fn receive(&mut self, frame: &Value, epoch_seconds: i64) {
        self.last_progress = self.now;
        match ServerEvent::read(frame) {
            ServerEvent::Created { session } => self.configure(session.expires_at.map(|at| at - epoch_seconds)),
            ServerEvent::Configured => self.resume_conversation(),
            ServerEvent::SpeechStarted => self.buffer.is_in_speech = true,
            ServerEvent::SpeechStopped { audio_end_ms } => {
                self.buffer.speech_ended_at = audio_end_ms * wire::BYTES_PER_MS
            }
            ServerEvent::Committed { item_id } => self.committed(item_id),
            ServerEvent::Cleared => self.buffer.cleared(),
            ServerEvent::Transcribed {
                item_id,
                transcript,
                usage,
            } => {
                self.orders
                    .push(RealtimeEffect::Bill(wire::transcription_usage(&usage, &self.settings)));
                self.transcribed(&item_id, Some(transcript));
            }
            ServerEvent::NotTranscribed { item_id } => self.transcribed(&item_id, None),
            ServerEvent::ResponseStarted { response } => self.response_started(response.id),
            ServerEvent::Audio {
                response_id,
                item_id,
                delta,
            } => self.model_audio(&response_id, &item_id, &delta),
            ServerEvent::Words {
                response_id,
                item_id,
                delta,
            } => self.model_words(&response_id, &item_id, &delta),
            ServerEvent::ItemDone { response_id, item } => self.item_done(&response_id, &item),
            ServerEvent::ResponseDone { response } => self.response_done(response),
            ServerEvent::Error { error } => self.server_error(&error),
            ServerEvent::Other => {}
        }
    }

    pub fn signal(&mut self, signal: &Signal) {
        match *signal {
            Signal::Addressed(turn) => self.barge_in(turn),
            Signal::SpeechEnded(turn) => {
                let paused = self.pause.iter_mut().filter(|pause| pause.turn == turn);
                paused.for_each(|pause| pause.until = Some(self.now + PAUSE_OUTLASTS_SPEECH_BY));
            }
            // The turn went to another stage, or to none.
            Signal::Dismissed(turn) | Signal::Resume(turn) => {
                self.pause.take_if(|pause| pause.turn == turn);
                if self
                    .utterance
                    .as_ref()
                    .is_some_and(|utterance| utterance.turn == turn && !utterance.request.is_final)
                {
                    self.drop_utterance();
                }
            }
            _ => {}
        }
        match self.turns.note(signal) {
            Some(TurnNotice::Stopped(_)) => self.stop(),
            Some(TurnNotice::Restarted) => {
                self.stop();
                self.dispatched.clear();
            }
            Some(TurnNotice::NewScene) => self.new_scene(),
            Some(TurnNotice::GateAsks(_)) => self.gate_asks(),
            Some(TurnNotice::GateSettled(_)) => self.pause = None,
            _ => {}
        }
    }

    fn barge_in(&mut self, turn: Turn) {
        let is_newer = self
            .exchange
            .as_ref()
            .is_none_or(|exchange| exchange.turn().number < turn.number);
        if !is_newer || self.pause.as_ref().is_some_and(|pause| pause.turn == turn) {
            return;
        }
        self.pause = Some(RealtimePause { turn, until: None });
        if self.cancel_response() {
            // If the interruption comes to nothing, the model picks up where it was cut off.
            self.exchange
                .iter_mut()
                .for_each(|exchange| exchange.wants_response = true);
        }
        self.hush();
    }

    fn stop(&mut self) {
        self.drop_utterance();
        self.end_exchange();
        self.pause = None;
    }

    fn new_scene(&mut self) {
        self.stop();
        self.toolbox.forget_conversation();
        if !std::mem::take(&mut self.history).is_empty() && matches!(self.link, RealtimeLink::Ready { .. }) {
            self.reconnect_at(self.now);
        }
    }

    fn send(&mut self, frame: Value) {
        if matches!(self.link, RealtimeLink::Ready { .. }) {
            self.orders.push(RealtimeEffect::Send(frame));
        }
    }

    /// Sends a frame that the server must answer in time.
    fn ask(&mut self, frame: Value) {
        self.last_progress = self.now;
        self.send(frame);
    }

    /// A prompt from this stage's own file.
    fn prompt(&self, name: &str, values: Value) -> String {
        self.prompts
            .render(&format!("{}.{name}", self.settings.prompts), values)
    }

    /// Reports a failure that has a sentence in `prompts/providers.yaml`.
    fn fail(&mut self, turn: Turn, name: &str) {
        let text = self.prompts.render(
            &format!("providers.{name}"),
            json!({ "provider": self.endpoint.name() }),
        );
        self.orders.push(RealtimeEffect::Emit(turn, Event::Error { text }));
    }
}
