//! The dialogue on a clock that the test moves, against server events that the test writes.

mod connection;
mod recordings;
mod speech;
mod turns;

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use sayso_desktop::Screen;
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::{Audio, Request};
use sayso_pipeline::{Assembly, Event, Services, Session, Signal, Source, Turn};
use sayso_tools::call::{Call, Outcome, Status};
use serde_json::{Value, json};

use super::{Dialogue, RealtimeEffect};
use crate::link::{Address, Fault, Vendor};
use crate::realtime::RealtimeSettings;

struct Bench {
    dialogue: Dialogue,
    now: Duration,
    orders: Vec<RealtimeEffect>,
    screen: Option<Arc<Screen>>,
}

fn turn(number: u64) -> Turn {
    Turn {
        number,
        source: Source::Desk,
    }
}

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

impl Bench {
    fn opening() -> Self {
        let mut assembly = Assembly::default();
        sayso_tools::register(&mut assembly);
        sayso_executor::register(&mut assembly);
        sayso_dialogue::register(&mut assembly);
        sayso_interpreters::register(&mut assembly);
        sayso_skills::register(&mut assembly);
        sayso_workflows::register(&mut assembly);
        crate::register(&mut assembly);
        let all = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
        // These tools' primitives are in later crates.
        let names = all
            .shipped_names()
            .filter(|name| !["tools/capture.yaml", "tools/memory.yaml"].contains(name));
        let library = Library::new(names.map(|it| (it.to_owned(), all.shipped(it).unwrap().text.into_bytes().into())));
        let services = Services::new(Session::scratch("unused"), library).unwrap();
        assembly.equip(&services);
        let endpoint = Address::of(Vendor::OpenAi)
            .with(Some("http://127.0.0.1:1"), None)
            .endpoint()
            .unwrap();
        let dialogue = Dialogue::new(RealtimeSettings::default(), endpoint, &services).unwrap();
        let mut bench = Self {
            dialogue,
            now: Duration::ZERO,
            orders: Vec::new(),
            screen: None,
        };
        bench.wait(0);
        bench
    }

    fn connected() -> Self {
        let mut bench = Self::opening();
        bench.accept_connection();
        bench.orders.clear();
        bench
    }

    fn step(&mut self, input: impl FnOnce(&mut Dialogue)) {
        self.orders.extend(self.dialogue.step(self.now, input));
        assert!(
            !self.dialogue.is_busy() || self.dialogue.deadline().is_some(),
            "it would wait for ever"
        );
    }

    /// Steps at each deadline, as the scheduler would.
    fn wait(&mut self, milliseconds: u64) {
        let end = self.now + ms(milliseconds);
        loop {
            self.now = self.dialogue.deadline().unwrap_or(end).min(end);
            self.step(|_| {});
            if self.now == end {
                return;
            }
        }
    }

    fn server(&mut self, kind: &str, mut fields: Value) {
        fields["type"] = kind.into();
        self.step(|dialogue| dialogue.receive(&fields, 0));
    }

    fn accept_connection(&mut self) {
        self.server("session.created", json!({ "session": { "expires_at": 3600 } }));
        self.server("session.updated", json!({}));
    }

    fn drop_connection(&mut self) {
        self.step(|dialogue| dialogue.lost(Fault::Dropped));
        self.wait(1000);
    }

    fn signal(&mut self, signal: Signal) {
        self.step(|dialogue| dialogue.signal(&signal));
    }

    fn request(&mut self, number: u64, text: &str, is_final: bool, typed: bool) {
        let (request, screen) = (
            Request {
                text: text.into(),
                is_final,
                typed,
                ..Request::default()
            },
            self.screen.clone(),
        );
        self.step(|dialogue| dialogue.request(turn(number), &request));
        self.step(|dialogue| dialogue.screen_read(turn(number), screen));
        if is_final {
            self.step(|dialogue| dialogue.close_turn(turn(number)));
        }
    }

    fn types(&mut self, number: u64, text: &str) {
        self.request(number, text, true, true);
    }

    /// Half a second more of a turn, after which the on-device recogniser has made out `text`.
    fn speaks(&mut self, number: u64, text: &str, is_final: bool) {
        self.request(number, "", false, false);
        self.step(|dialogue| {
            dialogue.audio(
                turn(number),
                &Audio {
                    rate: 24_000,
                    samples: vec![0.2; 12_000],
                },
            )
        });
        self.request(number, text, is_final, false);
    }

    fn commits(&mut self, item: &str, audio_end_ms: u64) {
        self.server("input_audio_buffer.speech_started", json!({}));
        self.server(
            "input_audio_buffer.speech_stopped",
            json!({ "audio_end_ms": audio_end_ms }),
        );
        self.server("input_audio_buffer.committed", json!({ "item_id": item }));
    }

    fn transcribes(&mut self, item: &str, text: &str) {
        self.server(
            "conversation.item.input_audio_transcription.completed",
            json!({ "item_id": item, "transcript": text }),
        );
    }

    fn starts(&mut self, response: &str) {
        self.server("response.created", json!({ "response": { "id": response } }));
    }

    fn ends(&mut self, response: &str, status: &str) {
        self.server(
            "response.done",
            json!({ "response": { "id": response, "status": status } }),
        );
    }

    fn model_calls(&mut self, response: &str, call_id: &str, name: &str, arguments: Value) {
        let item = json!({
            "type": "function_call", "status": "completed", "call_id": call_id, "name": name, "arguments": arguments.to_string(),
        });
        self.server(
            "response.output_item.done",
            json!({ "response_id": response, "item": item }),
        );
    }

    /// A second of audio for each word.
    fn model_speaks(&mut self, response: &str, item: &str, text: &str) {
        let audio = BASE64_STANDARD.encode(vec![0; 48_000 * text.split_whitespace().count()]);
        self.server(
            "response.output_audio_transcript.delta",
            json!({ "response_id": response, "item_id": item, "delta": text }),
        );
        self.server(
            "response.output_audio.delta",
            json!({ "response_id": response, "item_id": item, "delta": audio }),
        );
    }

    fn outcome(&mut self, call: &Call, status: Status) {
        let outcome = Outcome {
            call: call.clone(),
            status,
            text: "It is so.".into(),
            facts: Default::default(),
            detail: Default::default(),
            approved: false,
        };
        self.step(|dialogue| dialogue.outcome(&outcome));
    }

    fn pick<T>(&self, pick: impl FnMut(&RealtimeEffect) -> Option<T>) -> Vec<T> {
        self.orders.iter().filter_map(pick).collect()
    }

    fn sent(&self, kind: &str) -> Vec<Value> {
        self.pick(|order| match order {
            RealtimeEffect::Send(frame) if frame["type"].as_str()?.starts_with(kind) => Some(frame.clone()),
            _ => None,
        })
    }

    /// The text of each item that was created.
    fn items(&self) -> Vec<String> {
        let text = |item: &Value| {
            item["output"]
                .as_str()
                .or(item["content"][0]["text"].as_str())
                .unwrap()
                .to_owned()
        };
        self.sent("conversation.item.create")
            .iter()
            .map(|frame| text(&frame["item"]))
            .collect()
    }

    fn calls(&self) -> Vec<Call> {
        self.pick(|order| {
            if let RealtimeEffect::Call(_, call) = order {
                Some(call.clone())
            } else {
                None
            }
        })
    }

    fn errors(&self) -> Vec<String> {
        self.pick(|order| {
            if let RealtimeEffect::Emit(_, Event::Error { text }) = order {
                Some(text.clone())
            } else {
                None
            }
        })
    }

    fn heard(&self) -> Vec<String> {
        self.pick(|order| {
            if let RealtimeEffect::Emit(_, Event::Heard { text }) = order {
                Some(text.clone())
            } else {
                None
            }
        })
    }

    fn said(&self) -> Vec<String> {
        self.pick(|order| match order {
            RealtimeEffect::Say(_, text)
            | RealtimeEffect::Play {
                text: Some(text),
                last: true,
                ..
            } => Some(text.clone()),
            _ => None,
        })
    }

    fn played(&self) -> Duration {
        self.pick(|order| {
            if let RealtimeEffect::Play { audio, .. } = order {
                Some(audio.duration())
            } else {
                None
            }
        })
        .iter()
        .sum()
    }

    fn connections(&self) -> usize {
        self.orders
            .iter()
            .filter(|order| matches!(order, RealtimeEffect::Connect))
            .count()
    }
}
