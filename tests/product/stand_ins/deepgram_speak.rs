//! A stand-in for Deepgram's two voice endpoints. Its speech is a steady level, 10 ms for each character.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Router, routing};
use serde_json::{Value, json};

use super::Server;
use super::flux::refusal;

/// Every sample of its speech.
pub const LEVEL: i16 = 0x1234;
pub const SAMPLES_PER_CHARACTER: usize = 240;
const AURA_FLUSH_LIMIT: usize = 20;
const ID: &str = "00000000-0000-4000-8000-000000000002";

/// What goes wrong with one connection.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Status(u16),
    Silence,
    DropAfterOneReply,
}

#[derive(Default)]
pub struct Behaviour {
    pub faults: VecDeque<Fault>,
    /// Before each reply.
    pub delay: Duration,
    pub needs_no_key: bool,
    pub connections: usize,
    /// The text frames of both sides, each with the endpoint's version.
    pub frames: Vec<(String, Value)>,
}

pub struct DeepgramSpeak {
    server: Server,
    behaviour: Shared,
}

type Shared = Arc<Mutex<Behaviour>>;

impl DeepgramSpeak {
    pub fn start() -> Self {
        let behaviour = Shared::default();
        let router = Router::new()
            .route("/{version}/speak", routing::get(upgrade))
            .with_state(behaviour.clone());
        Self {
            server: Server::start(router),
            behaviour,
        }
    }

    pub fn url(&self) -> String {
        self.server.url().to_string()
    }

    pub fn behaviour(&self) -> MutexGuard<'_, Behaviour> {
        self.behaviour.lock().unwrap()
    }

    /// Every text that it was given to speak.
    pub fn texts(&self) -> Vec<String> {
        self.behaviour()
            .frames
            .iter()
            .filter_map(|(_, frame)| Some(frame["text"].as_str()?.to_owned()))
            .collect()
    }
}

async fn upgrade(
    State(shared): State<Shared>,
    Path(version): Path<String>,
    headers: HeaderMap,
    Query(query): Query<Vec<(String, String)>>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let mut behaviour = shared.lock().unwrap();
    behaviour.connections += 1;
    let fault = behaviour.faults.pop_front();
    if let Some(Fault::Status(status)) = fault {
        return StatusCode::from_u16(status).unwrap().into_response();
    }
    let is_known = |name: &str, value: &str| match name {
        "model" => value.starts_with(if version == "v2" { "flux-" } else { "aura-" }),
        "encoding" => value == "linear16",
        "sample_rate" => value == "24000",
        "speed" => value.parse::<f64>().is_ok_and(|speed| (0.5..=1.5).contains(&speed)),
        _ => name == "mip_opt_out",
    };
    let (refused, shared) = (
        refusal(&headers, behaviour.needs_no_key, &query, is_known),
        shared.clone(),
    );
    refused.unwrap_or_else(|| {
        upgrade.on_upgrade(move |socket| async move { _ = speak(socket, shared, version, fault).await })
    })
}

async fn speak(mut socket: WebSocket, shared: Shared, version: String, fault: Option<Fault>) -> Option<()> {
    let note = |frame: Value| {
        shared.lock().unwrap().frames.push((version.clone(), frame.clone()));
        Message::text(frame.to_string())
    };
    let is_flux = version == "v2";
    let mut hello = json!({ "type": if is_flux { "Connected" } else { "Metadata" }, "request_id": ID, "model_name": "stand-in", "model_version": "1" });
    hello[if is_flux { "model_uuids" } else { "model_uuid" }] = if is_flux { json!([ID]) } else { json!(ID) };
    socket.send(note(hello)).await.ok()?;
    let (mut characters, mut flushes) = (0, 0);
    loop {
        let Message::Text(text) = socket.recv().await?.ok()? else {
            continue;
        };
        let frame: Value = serde_json::from_str(&text).ok()?;
        note(frame.clone());
        match frame["type"].as_str()? {
            "Speak" => characters += frame["text"].as_str()?.chars().count(),
            "Flush" if fault == Some(Fault::Silence) => {}
            "Flush" if is_flux || flushes < AURA_FLUSH_LIMIT => {
                let delay = shared.lock().unwrap().delay;
                tokio::time::sleep(delay).await;
                let (count, speech) = (
                    std::mem::take(&mut characters),
                    |kind| json!({ "type": kind, "speech_id": ID }),
                );
                let pcm = LEVEL.to_le_bytes().repeat(count * SAMPLES_PER_CHARACTER);
                // Nothing promises that a frame holds whole samples.
                let (first, rest) = pcm.split_at(pcm.len().min(101));
                let (first, rest) = (Message::binary(first.to_vec()), Message::binary(rest.to_vec()));
                let messages = if is_flux {
                    let controls =
                        json!({ "pronunciations_applied": 0, "breaks_applied": 0, "pronunciation_warnings": 0 });
                    let metadata = json!({
                        "type": "SpeechMetadata", "speech_id": ID, "audio_duration_ms": count * 10,
                        "input_character_count": count, "billable_character_count": count, "controls_applied": controls,
                    });
                    vec![
                        note(speech("SpeechStarted")),
                        first,
                        note(speech("Flushed")),
                        rest,
                        note(metadata),
                    ]
                } else {
                    vec![first, rest, note(json!({ "type": "Flushed", "sequence_id": flushes }))]
                };
                for message in messages {
                    socket.send(message).await.ok()?;
                }
                flushes += 1;
                if fault == Some(Fault::DropAfterOneReply) {
                    return None;
                }
            }
            _ => return None,
        }
    }
}
