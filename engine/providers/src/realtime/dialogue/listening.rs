//! From the first addressed word to a turn that the server has whole. Decides what of it may leave the machine.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::Screen;
use sayso_dialogue::wake::phrase;
use sayso_language::mask::announces_secret;
use sayso_pipeline::Turn;
use sayso_pipeline::frames::{Audio, Request};
use sayso_tools::world::may_be_secret;

use super::connection::RealtimeLink;
use super::responding::{Exchange, ResponsePhase};
use super::upload::{AudioUpload, UploadTranscript};
use super::{Dialogue, RealtimeEffect};
use crate::realtime::settings::TurnDetection;
use crate::realtime::wire::{self, BYTES_PER_MS, MessageRole};

/// How long the server has to find the end of a turn before it is told.
const SERVER_FINDS_END_WITHIN: Duration = Duration::from_secs(1);
/// The server refuses to commit less.
const SHORTEST_TURN: usize = 100 * BYTES_PER_MS;
/// Five minutes. A longer turn is sent as its on-device transcript.
const LONGEST_TURN: usize = 300_000 * BYTES_PER_MS;

pub(super) struct RealtimeUtterance {
    pub turn: Turn,
    is_closed: bool,
    pub upload: AudioUpload,
    pub request: Request,
    /// The bytes that the on-device recogniser has been over without hearing of a secret.
    vetted: usize,
    /// `None` until it has been read; then `None` inside if it could not be.
    screen: Option<Option<Arc<Screen>>>,
}

impl Dialogue {
    fn utterance_of(&mut self, turn: Turn) -> &mut RealtimeUtterance {
        if self.utterance.as_ref().is_none_or(|utterance| utterance.turn != turn) {
            self.drop_utterance();
            self.barge_in(turn);
            self.orders.push(RealtimeEffect::ReadScreen(turn));
        }
        self.utterance.get_or_insert_with(|| RealtimeUtterance {
            turn,
            is_closed: false,
            upload: AudioUpload::default(),
            request: Request::default(),
            vetted: 0,
            screen: None,
        })
    }

    pub fn request(&mut self, turn: Turn, request: &Request) {
        let utterance = self.utterance_of(turn);
        utterance.request = request.clone();
        if !announces_secret(&request.text) {
            utterance.vetted = utterance.upload.pcm.len();
        }
    }

    /// The final request and all of the audio are in.
    pub fn close_turn(&mut self, turn: Turn) {
        self.utterance
            .iter_mut()
            .filter(|utterance| utterance.turn == turn)
            .for_each(|it| it.is_closed = true);
    }

    pub fn audio(&mut self, turn: Turn, audio: &Audio) {
        if let Some(utterance) = self
            .utterance
            .as_mut()
            .filter(|it| it.turn == turn && it.upload.pcm.len() < LONGEST_TURN)
        {
            utterance.upload.pcm.extend(audio.to_pcm16());
        }
    }

    /// The turn opened with the wake phrase, so the server's transcript will too, in some spelling.
    pub fn woke(&mut self, turn: Turn) {
        self.woke_in = Some(turn);
    }

    pub fn screen_read(&mut self, turn: Turn, screen: Option<Arc<Screen>>) {
        if let Some(utterance) = self.utterance.as_mut().filter(|utterance| utterance.turn == turn) {
            utterance.screen = Some(screen);
        }
    }

    pub(super) fn drop_utterance(&mut self) {
        if let Some(mut utterance) = self.utterance.take() {
            self.take_back(&mut utterance.upload);
        }
    }

    /// Removes a turn's audio from the server's conversation.
    pub(super) fn take_back(&mut self, upload: &mut AudioUpload) {
        if upload.has_begun() {
            self.buffer.clears_pending += 1;
            self.send(wire::clear());
            upload.rewind().iter().for_each(|item| self.send(wire::delete(item)));
        }
    }

    pub(super) fn advance_utterance(&mut self) {
        if let Some(utterance) = self.utterance.take_if(|it| it.is_closed && it.screen.is_some()) {
            return self.begin_exchange(utterance);
        }
        let is_buffer_free = self
            .exchange
            .as_ref()
            .is_none_or(|exchange| exchange.phase == ResponsePhase::Answering);
        // While the gate asks, the turn may be a yes or a no, which the model must not hear.
        if matches!(self.link, RealtimeLink::Ready { .. })
            && is_buffer_free
            && !self.turns.gate_is_asking()
            && let Some(RealtimeUtterance {
                screen: Some(screen),
                upload,
                vetted,
                ..
            }) = &mut self.utterance
            && !screen.as_deref().is_some_and(may_be_secret)
        {
            self.orders.extend(
                upload
                    .send_up_to(*vetted, &mut self.buffer)
                    .into_iter()
                    .map(RealtimeEffect::Send),
            );
        }
    }

    fn begin_exchange(
        &mut self,
        RealtimeUtterance {
            turn,
            mut upload,
            request,
            screen,
            ..
        }: RealtimeUtterance,
    ) {
        let screen = screen.flatten();
        let words = self.toolbox.words(turn, &request.text, screen.as_deref());
        self.end_exchange();
        self.pause = None;
        self.backoff.reset();
        self.turns.take_over(turn);
        // Sound cannot be masked, so where it may hold a secret the on-device transcript goes in its place.
        let goes_as_sound =
            !request.typed && !words.is_sensitive && (SHORTEST_TURN..LONGEST_TURN).contains(&upload.pcm.len());
        if !goes_as_sound {
            self.take_back(&mut upload);
        }
        self.exchange = Some(Exchange::new(words, goes_as_sound.then_some(upload), request.announced));
        if !goes_as_sound {
            self.announce();
        }
    }

    /// Moves the exchange on to the point where the server has all of the turn.
    pub(super) fn hand_over(&mut self) {
        let Some(exchange) = &mut self.exchange else { return };
        match (exchange.phase, &mut exchange.upload) {
            (ResponsePhase::Unsent, None) => {
                exchange.phase = ResponsePhase::Answering;
                let text = exchange.words.text.clone();
                self.send(wire::message(MessageRole::User, &text));
                self.history.push(MessageRole::User, text);
            }
            (ResponsePhase::Unsent, Some(upload)) => {
                self.orders.extend(
                    upload
                        .send_up_to(upload.pcm.len(), &mut self.buffer)
                        .into_iter()
                        .map(RealtimeEffect::Send),
                );
                if self.settings.turn_detection == TurnDetection::PushToTalk {
                    exchange.phase = ResponsePhase::Committing;
                    return self.ask(wire::commit());
                }
                // The server's pause is counted in audio, and the on-device turn may have closed sooner.
                let silence = vec![0; (wire::SERVER_PAUSE_MS + 200) * BYTES_PER_MS];
                self.orders
                    .extend(self.buffer.append(&silence).map(RealtimeEffect::Send));
                exchange.phase = ResponsePhase::Detecting {
                    until: self.now + SERVER_FINDS_END_WITHIN,
                };
                self.hand_over();
            }
            (ResponsePhase::Detecting { .. }, Some(upload)) if upload.is_all_committed(&self.buffer) => {
                exchange.phase = ResponsePhase::Answering;
            }
            (ResponsePhase::Detecting { until }, _) if until <= self.now => {
                exchange.phase = ResponsePhase::Committing;
                self.ask(wire::commit());
            }
            _ => {}
        }
    }

    pub(super) fn committed(&mut self, item: String) {
        self.buffer.is_in_speech = false;
        let speaking = self
            .utterance
            .as_mut()
            .map(|utterance| &mut utterance.upload)
            .filter(|it| it.has_begun());
        match (speaking, &mut self.exchange) {
            _ if self.buffer.clears_pending > 0 => self.send(wire::delete(&item)),
            (Some(upload), _) => upload.committed(item),
            (
                None,
                Some(Exchange {
                    upload: Some(upload),
                    phase,
                    ..
                }),
            ) if upload.has_begun() => {
                upload.committed(item);
                if *phase == ResponsePhase::Committing {
                    *phase = ResponsePhase::Answering;
                }
            }
            _ => self.send(wire::delete(&item)),
        }
    }

    /// The server had taken all of the audio already, or found none in it.
    pub(super) fn nothing_to_commit(&mut self) {
        let Some(exchange) = self.exchange.as_mut().filter(|exchange| exchange.awaits_commit()) else {
            return;
        };
        if exchange.upload.as_ref().is_some_and(AudioUpload::has_items) {
            exchange.phase = ResponsePhase::Answering;
        } else {
            (exchange.phase, exchange.upload) = (ResponsePhase::Unsent, None);
            self.announce();
        }
    }

    pub(super) fn transcribed(&mut self, item: &str, transcript: Option<String>) {
        let speaking = self.utterance.iter_mut().map(|utterance| &mut utterance.upload);
        let answered = self.exchange.iter_mut().filter_map(|exchange| exchange.upload.as_mut());
        speaking
            .chain(answered)
            .for_each(|upload| upload.transcribed(item, transcript.as_deref()));
    }

    /// Once the server's transcript of the whole turn is in, it stands for the turn and the audio is let go.
    pub(super) fn accept_transcript(&mut self) {
        let Some(exchange) = self
            .exchange
            .as_mut()
            .filter(|exchange| exchange.phase == ResponsePhase::Answering)
        else {
            return;
        };
        let Some(UploadTranscript::Known(text)) = exchange.upload.as_ref().map(AudioUpload::transcript) else {
            return;
        };
        let (turn, is_near_password) = (exchange.turn(), exchange.words.is_near_password);
        let text = phrase::strip(&text, &self.wake_phrase, self.woke_in == Some(turn));
        exchange.words = self.toolbox.words(turn, text, None);
        exchange.words.is_near_password = is_near_password;
        exchange.upload = None;
        self.history.push(MessageRole::User, exchange.words.text.clone());
        self.announce();
    }

    pub(super) fn announce(&mut self) {
        if let Some(exchange) = &mut self.exchange {
            let was_announced = std::mem::replace(&mut exchange.is_announced, true);
            self.turns
                .announce(exchange.turn(), was_announced, exchange.words.shown());
        }
    }
}
