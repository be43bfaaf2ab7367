//! A stand-in for Deepgram Flux. It follows the loudness of the audio, and "hears" scripted sentences in it.
//! As with the real service, its timers run on audio received, and it refuses what is not in the protocol.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Router, routing};
use serde_json::{Value, json};

use super::Server;
use super::system_one::WRONG_KEY;

const REQUEST_ID: &str = "00000000-0000-4000-8000-000000000001";
const UPDATE_EVERY: f64 = 0.24;
const EAGER_AFTER: f64 = 0.24;

/// What goes wrong with one connection.
#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Status(u16),
    DropMidTurn,
    /// The socket stays open and answers pings.
    SilenceMidTurn,
    NoStartOfTurn,
    RepeatEndOfTurn,
    /// Only `ForceEndTurn` ends the turn.
    NeverSure,
}

#[derive(Default)]
pub struct Behaviour {
    /// Each is used up by the first turn of a connection that reaches its end.
    pub sentences: VecDeque<String>,
    pub faults: VecDeque<Fault>,
    /// Before each message.
    pub delay: Duration,
    pub needs_no_key: bool,
    pub queries: Vec<Vec<(String, String)>>,
    pub open_connections: usize,
    pub audio_bytes: usize,
    /// The text frames of both sides.
    pub frames: Vec<Value>,
}

pub struct Flux {
    server: Server,
    behaviour: Shared,
}

type Shared = Arc<Mutex<Behaviour>>;

impl Flux {
    pub fn start() -> Self {
        let behaviour = Shared::default();
        let router = Router::new()
            .route("/v2/listen", routing::get(upgrade))
            .with_state(behaviour.clone());
        Self {
            server: Server::start(router),
            behaviour,
        }
    }

    /// For `DEEPGRAM_BASE_URL`.
    pub fn url(&self) -> String {
        self.server.url().to_string()
    }

    pub fn behaviour(&self) -> MutexGuard<'_, Behaviour> {
        self.behaviour.lock().unwrap()
    }

    /// The transcripts of the next utterances, in order, wake phrase and all.
    pub fn hears(&self, sentences: &[&str]) -> &Self {
        self.behaviour()
            .sentences
            .extend(sentences.iter().map(|it| it.to_string()));
        self
    }
}

/// Deepgram's answer to an upgrade with a bad key or with a parameter that `is_known` rejects.
pub fn refusal(
    headers: &HeaderMap,
    needs_no_key: bool,
    query: &[(String, String)],
    is_known: impl Fn(&str, &str) -> bool,
) -> Option<Response> {
    let key = headers
        .get("authorization")
        .and_then(|it| it.to_str().ok()?.strip_prefix("Token "));
    let missing = ["model", "encoding", "sample_rate"]
        .into_iter()
        .find(|name| query.iter().all(|(it, _)| it != name));
    let wrong = query
        .iter()
        .find(|(name, value)| !is_known(name, value))
        .map(|(name, _)| name.as_str());
    if key == Some(WRONG_KEY) || (key.is_none() && !needs_no_key) {
        return Some((StatusCode::UNAUTHORIZED, [("dg-error", "Invalid credentials.")]).into_response());
    }
    Some(
        (
            StatusCode::BAD_REQUEST,
            [("dg-error", format!("Bad parameter {}", wrong.or(missing)?))],
        )
            .into_response(),
    )
}

fn is_known(name: &str, value: &str) -> bool {
    let within = |least, most| value.parse::<f64>().is_ok_and(|value| (least..=most).contains(&value));
    match name {
        "model" => ["flux-general-en", "flux-general-multi"].contains(&value),
        "encoding" => value == "linear16",
        "sample_rate" => value == "16000",
        "eot_threshold" => within(0.5, 1.0),
        "eager_eot_threshold" => within(0.3, 0.9),
        "eot_timeout_ms" => within(500.0, 60_000.0),
        "mip_opt_out" | "numerals" | "profanity_filter" => value.parse::<bool>().is_ok(),
        _ => ["keyterm", "tag", "redact"].contains(&name),
    }
}

async fn upgrade(
    State(shared): State<Shared>,
    headers: HeaderMap,
    Query(query): Query<Vec<(String, String)>>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let mut behaviour = shared.lock().unwrap();
    behaviour.queries.push(query.clone());
    let fault = behaviour.faults.pop_front();
    if let Some(Fault::Status(status)) = fault {
        return StatusCode::from_u16(status).unwrap().into_response();
    }
    let is_eager = query.iter().any(|(name, _)| name == "eager_eot_threshold");
    let stream = Stream {
        shared: shared.clone(),
        fault,
        is_eager,
        ..Stream::default()
    };
    refusal(&headers, behaviour.needs_no_key, &query, is_known)
        .unwrap_or_else(|| upgrade.on_upgrade(|it| stream.run(it)))
}

#[derive(Default)]
struct Stream {
    shared: Shared,
    fault: Option<Fault>,
    is_eager: bool,
    outbox: Vec<Value>,
    sequence: u64,
    turn: u64,
    /// In seconds of audio.
    clock: f64,
    window_start: f64,
    last_update: f64,
    /// During a turn, when the last sound was heard.
    last_sound: Option<f64>,
    was_eager: bool,
}

impl Stream {
    /// The real service drops a stream that gets no audio, pings or not.
    const IDLE_LIMIT: Duration = Duration::from_secs(20);
    const END_AFTER: f64 = 0.56;

    async fn run(mut self, mut socket: WebSocket) {
        self.shared.lock().unwrap().open_connections += 1;
        self.say(json!({ "type": "Connected", "request_id": REQUEST_ID }));
        let mut is_open = true;
        loop {
            let delay = self.shared.lock().unwrap().delay;
            for frame in std::mem::take(&mut self.outbox) {
                tokio::time::sleep(delay).await;
                is_open &= socket.send(Message::text(frame.to_string())).await.is_ok();
            }
            let is_mid_turn = self.last_sound.is_some();
            if !is_open || (is_mid_turn && self.fault == Some(Fault::DropMidTurn)) {
                break;
            }
            is_open = match tokio::time::timeout(Self::IDLE_LIMIT, socket.recv()).await {
                Ok(Some(Ok(_))) if is_mid_turn && self.fault == Some(Fault::SilenceMidTurn) => true,
                Ok(Some(Ok(Message::Binary(pcm)))) => self.listen(&pcm),
                Ok(Some(Ok(Message::Text(text)))) => self.obey(serde_json::from_str(&text).unwrap_or_default()),
                Ok(Some(Ok(Message::Ping(_) | Message::Pong(_)))) => true,
                _ => false,
            };
        }
        self.shared.lock().unwrap().open_connections -= 1;
    }

    fn say(&mut self, mut frame: Value) {
        frame["sequence_id"] = self.sequence.into();
        self.sequence += 1;
        self.shared.lock().unwrap().frames.push(frame.clone());
        self.outbox.push(frame);
    }

    fn fail(&mut self, description: &str) -> bool {
        self.say(json!({ "type": "Error", "code": "UNPARSABLE_CLIENT_MESSAGE", "description": description }));
        false
    }

    fn obey(&mut self, frame: Value) -> bool {
        self.shared.lock().unwrap().frames.push(frame.clone());
        match frame["type"].as_str() {
            Some("CloseStream") => return false,
            Some("ForceEndTurn") if self.last_sound.is_some() => self.end_turn("manual"),
            Some("ForceEndTurn") => self.say(json!({
                "type": "Warning", "request_id": REQUEST_ID, "code": "FORCE_END_TURN_NO_ACTIVE_TURN", "description": "No turn",
            })),
            _ => return self.fail("Unknown message"),
        }
        true
    }

    fn listen(&mut self, pcm: &[u8]) -> bool {
        let (samples, []) = pcm.as_chunks::<2>() else {
            return self.fail("Half a sample");
        };
        if samples.is_empty() {
            return self.fail("Empty audio");
        }
        self.shared.lock().unwrap().audio_bytes += pcm.len();
        self.clock += samples.len() as f64 / 16_000.0;
        if samples
            .iter()
            .any(|sample| i16::from_le_bytes(*sample).unsigned_abs() > 1000)
        {
            if self.last_sound.replace(self.clock).is_none() && self.fault != Some(Fault::NoStartOfTurn) {
                self.report("StartOfTurn", None);
            } else if std::mem::take(&mut self.was_eager) {
                self.report("TurnResumed", None);
            }
        }
        let quiet = self.last_sound.map_or(0.0, |last| self.clock - last) + 0.001;
        if quiet >= Self::END_AFTER && self.fault != Some(Fault::NeverSure) {
            self.end_turn("model");
        } else if quiet >= EAGER_AFTER && self.is_eager && !self.was_eager {
            self.was_eager = true;
            self.report("EagerEndOfTurn", None);
        } else if self.clock - self.last_update + 0.001 >= UPDATE_EVERY {
            self.last_update = self.clock;
            self.report("Update", None);
        }
        true
    }

    fn end_turn(&mut self, trigger: &str) {
        for _ in 0..=usize::from(self.fault == Some(Fault::RepeatEndOfTurn)) {
            self.report("EndOfTurn", Some(trigger));
        }
        if self.turn == 0 {
            self.shared.lock().unwrap().sentences.pop_front();
        }
        (self.turn, self.window_start, self.last_sound, self.was_eager) = (self.turn + 1, self.clock, None, false);
    }

    fn report(&mut self, event: &str, trigger: Option<&str>) {
        let sentence = self
            .shared
            .lock()
            .unwrap()
            .sentences
            .front()
            .cloned()
            .filter(|_| self.turn == 0);
        let sentence = sentence.filter(|_| self.last_sound.is_some()).unwrap_or_default();
        let count = if self.was_eager || trigger.is_some() {
            usize::MAX
        } else {
            1
        };
        let words: Vec<_> = sentence.split_whitespace().take(count).collect();
        let mut frame = json!({
            "type": "TurnInfo", "request_id": REQUEST_ID, "event": event, "turn_index": self.turn,
            "audio_window_start": self.window_start, "audio_window_end": self.clock, "transcript": words.join(" "),
            "words": words.iter().map(|word| json!({ "word": word, "confidence": 0.9 })).collect::<Vec<_>>(),
            "end_of_turn_confidence": if trigger.is_some() { 0.9 } else { 0.1 },
        });
        trigger
            .into_iter()
            .for_each(|trigger| frame["trigger"] = trigger.into());
        self.say(frame);
    }
}
