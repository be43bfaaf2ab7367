//! The model's speech, counted item by item, so that the conversation keeps only what the person really heard.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Signal, Turn};

use super::{Dialogue, RealtimeEffect};
use crate::realtime::wire::{self, BYTES_PER_MS, MessageRole, RATE};

pub(super) struct SpokenReply {
    item: String,
    turn: Turn,
    text: String,
    received: usize,
    /// The bytes that went to playback.
    passed_on: usize,
    /// No more of it goes to playback.
    is_ended: bool,
    /// What was heard of it, and whether that was all that playback had.
    delivered: Option<(Duration, bool)>,
    pub is_on_server: bool,
}

fn duration(bytes: usize) -> Duration {
    Duration::from_millis((bytes / BYTES_PER_MS) as u64)
}

impl SpokenReply {
    fn play(&self, pcm: &[u8], text: Option<String>) -> RealtimeEffect {
        let (audio, last) = (Audio::from_pcm16(RATE, pcm), self.is_ended);
        RealtimeEffect::Play {
            turn: self.turn,
            item: self.item.clone(),
            audio,
            text,
            last,
        }
    }

    fn end(&mut self) -> Option<RealtimeEffect> {
        if std::mem::replace(&mut self.is_ended, true) {
            return None;
        } else if self.passed_on == 0 {
            self.delivered = Some((Duration::ZERO, false));
            return None;
        }
        let text = Some(self.text.trim().to_owned()).filter(|text| !text.is_empty() && self.delivered.is_none());
        Some(self.play(&[], text))
    }
}

impl Dialogue {
    fn reply_for(&mut self, response: &str, item: &str) -> Option<&mut SpokenReply> {
        let (turn, is_muted) = self
            .current_response(response)
            .map(|response| (response.turn, response.is_muted))?;
        if self.replies.iter().all(|reply| reply.item != item) {
            self.replies.push(SpokenReply {
                item: item.to_owned(),
                turn,
                text: String::new(),
                received: 0,
                passed_on: 0,
                is_ended: is_muted,
                delivered: is_muted.then_some((Duration::ZERO, false)),
                is_on_server: true,
            });
        }
        self.replies.iter_mut().find(|reply| reply.item == item)
    }

    pub(super) fn model_audio(&mut self, response: &str, item: &str, base64: &str) {
        let (Some(reply), Ok(pcm)) = (self.reply_for(response, item), BASE64_STANDARD.decode(base64)) else {
            return;
        };
        reply.received += pcm.len();
        if !reply.is_ended && !pcm.is_empty() {
            // Its words come later. Empty ones tell the listeners that this is speech, and no tone.
            let order = reply.play(&pcm, (reply.passed_on == 0).then(String::new));
            reply.passed_on += pcm.len();
            self.orders.push(order);
            self.model_spoke();
        }
    }

    pub(super) fn model_words(&mut self, response: &str, item: &str, words: &str) {
        self.reply_for(response, item)
            .into_iter()
            .for_each(|reply| reply.text.push_str(words));
    }

    pub(super) fn finish_reply(&mut self, item: &str, text: String) {
        let Some(id) = self.response.as_ref().and_then(|response| response.id.clone()) else {
            return;
        };
        let Some(reply) = self.reply_for(&id, item) else { return };
        if !text.trim().is_empty() {
            reply.text = text;
        }
        // An answer in text alone is read out by Sayso's own voice.
        let unvoiced = Some((reply.turn, reply.text.trim().to_owned()))
            .filter(|(_, text)| reply.received == 0 && !reply.is_ended && !text.is_empty());
        let last = reply.end();
        self.orders.extend(last);
        if let Some((turn, text)) = unvoiced {
            self.history.push(MessageRole::Assistant, text.clone());
            self.orders.push(RealtimeEffect::Say(turn, text));
            self.model_spoke();
        }
    }

    fn model_spoke(&mut self) {
        self.exchange
            .iter_mut()
            .for_each(|exchange| (exchange.has_spoken, exchange.unreported) = (true, None));
    }

    pub(super) fn end_replies(&mut self) {
        self.orders.extend(self.replies.iter_mut().filter_map(SpokenReply::end));
    }

    pub(super) fn mute_response(&mut self) {
        self.response.iter_mut().for_each(|response| response.is_muted = true);
        self.end_replies();
    }

    /// Cuts the model off. A hush drops every reply for its source, so it is not used while the gate's question is one.
    pub(super) fn hush(&mut self) {
        let playing = self
            .replies
            .iter()
            .find(|reply| reply.delivered.is_none() && reply.passed_on > 0);
        self.orders.extend(
            playing
                .filter(|_| !self.turns.gate_is_asking())
                .map(|it| RealtimeEffect::Signal(Signal::Hush(it.turn.source))),
        );
    }

    pub fn delivered(&mut self, item: &str, played: Duration, whole: bool) {
        if let Some(reply) = self.replies.iter_mut().find(|reply| reply.item == item) {
            reply.delivered = Some((
                if whole { Duration::MAX } else { played }.min(duration(reply.passed_on)),
                whole,
            ));
            self.orders.extend(reply.end());
        }
    }

    /// Settles the replies that are over. One whose response still runs may yet grow, so it waits.
    pub(super) fn truncate_cut_replies(&mut self) {
        let running = self.response.as_ref();
        let is_cancelled = running.is_some_and(|response| response.is_cancelled);
        let mut frames = Vec::new();
        self.replies.retain_mut(|reply| {
            let Some((heard, whole)) = reply.delivered else {
                return true;
            };
            let is_all_heard = whole && reply.passed_on == reply.received;
            if running.is_some() && !is_cancelled && !is_all_heard {
                return true;
            }
            // The server refuses to truncate an item that has no audio.
            if reply.received > 0 && !is_all_heard && std::mem::take(&mut reply.is_on_server) {
                frames.push(wire::truncate(&reply.item, heard));
            }
            let words: Vec<_> = reply.text.split_whitespace().collect();
            let share = if is_all_heard {
                1.0
            } else {
                heard.as_secs_f64() / duration(reply.received).as_secs_f64()
            };
            // With no audio the share is not a number, which counts as no words.
            let heard_words = words.iter().take((words.len() as f64 * share) as usize).copied();
            self.history
                .push(MessageRole::Assistant, heard_words.collect::<Vec<_>>().join(" "));
            // Kept, empty, while its response runs, so that late pieces are not taken for a new reply.
            (reply.text, reply.is_on_server) = (String::new(), false);
            reply.delivered = Some((Duration::ZERO, false));
            running.is_some()
        });
        frames.into_iter().for_each(|frame| self.send(frame));
    }
}
