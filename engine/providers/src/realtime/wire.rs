//! The frames of the Realtime protocol that Sayso sends and reads.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::settings::{RealtimeSettings, TurnDetection};
use crate::costs::Usage;

pub const RATE: u32 = 24_000;
pub const BYTES_PER_MS: usize = 48;
/// The pause after which the server ends a turn. A long one keeps a hesitant request in one piece, and costs no time:
/// the silence that follows a turn is sent all at once.
pub const SERVER_PAUSE_MS: usize = 1200;
/// Marks a frame that only tidies up, so that an error about it can be told from one that matters.
pub const TIDYING: &str = "tidying";

pub fn configure(settings: &RealtimeSettings, instructions: &str, functions: impl Iterator<Item = Value>) -> Value {
    let format = json!({ "type": "audio/pcm", "rate": RATE });
    let turn_detection = match settings.turn_detection {
        // Sayso starts and stops every answer itself: only it knows whether a turn is final, and for the model.
        TurnDetection::ServerVad => json!({
            "type": "server_vad", "silence_duration_ms": SERVER_PAUSE_MS,
            "create_response": false, "interrupt_response": false,
        }),
        TurnDetection::PushToTalk => Value::Null,
    };
    let flat = |mut function: Value| {
        function["type"] = "function".into();
        function
    };
    let transcription = json!({ "model": settings.transcription_model });
    json!({ "type": "session.update", "session": {
        "type": "realtime",
        "instructions": instructions,
        "output_modalities": ["audio"],
        "audio": {
            "input": { "format": format, "transcription": transcription, "turn_detection": turn_detection },
            "output": { "format": format, "voice": settings.voice },
        },
        "tools": functions.map(flat).collect::<Vec<_>>(),
    }})
}

pub fn append(pcm: &[u8]) -> Value {
    json!({ "type": "input_audio_buffer.append", "audio": BASE64_STANDARD.encode(pcm) })
}

pub fn commit() -> Value {
    json!({ "type": "input_audio_buffer.commit" })
}

pub fn clear() -> Value {
    json!({ "type": "input_audio_buffer.clear" })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageRole {
    User,
    Assistant,
    System,
}

pub fn message(role: MessageRole, text: &str) -> Value {
    let (role, part) = match role {
        MessageRole::User => ("user", "input_text"),
        MessageRole::Assistant => ("assistant", "output_text"),
        MessageRole::System => ("system", "input_text"),
    };
    let item = json!({ "type": "message", "role": role, "content": [{ "type": part, "text": text }] });
    json!({ "type": "conversation.item.create", "item": item })
}

pub fn function_output(call_id: &str, output: &str) -> Value {
    let item = json!({ "type": "function_call_output", "call_id": call_id, "output": output });
    json!({ "type": "conversation.item.create", "item": item })
}

pub fn respond() -> Value {
    json!({ "type": "response.create" })
}

pub fn cancel(response: &str) -> Value {
    json!({ "type": "response.cancel", "event_id": TIDYING, "response_id": response })
}

pub fn truncate(item: &str, played: Duration) -> Value {
    json!({
        "type": "conversation.item.truncate", "event_id": TIDYING,
        "item_id": item, "content_index": 0, "audio_end_ms": played.as_millis() as u64,
    })
}

pub fn delete(item: &str) -> Value {
    json!({ "type": "conversation.item.delete", "event_id": TIDYING, "item_id": item })
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type")]
pub enum ServerEvent {
    #[serde(rename = "session.created")]
    Created { session: SessionFacts },
    #[serde(rename = "session.updated")]
    Configured,
    #[serde(rename = "input_audio_buffer.speech_started")]
    SpeechStarted,
    #[serde(rename = "input_audio_buffer.speech_stopped")]
    SpeechStopped { audio_end_ms: usize },
    #[serde(rename = "input_audio_buffer.committed")]
    Committed { item_id: String },
    #[serde(rename = "input_audio_buffer.cleared")]
    Cleared,
    #[serde(rename = "conversation.item.input_audio_transcription.completed")]
    Transcribed {
        item_id: String,
        transcript: String,
        #[serde(default)]
        usage: Value,
    },
    #[serde(rename = "conversation.item.input_audio_transcription.failed")]
    NotTranscribed { item_id: String },
    #[serde(rename = "response.created")]
    ResponseStarted { response: Response },
    #[serde(rename = "response.output_audio.delta")]
    Audio {
        response_id: String,
        item_id: String,
        delta: String,
    },
    #[serde(
        rename = "response.output_audio_transcript.delta",
        alias = "response.output_text.delta"
    )]
    Words {
        response_id: String,
        item_id: String,
        delta: String,
    },
    #[serde(rename = "response.output_item.done")]
    ItemDone {
        response_id: String,
        item: ConversationItem,
    },
    #[serde(rename = "response.done")]
    ResponseDone { response: Response },
    #[serde(rename = "error")]
    Error { error: ServerError },
    #[serde(other)]
    Other,
}

impl ServerEvent {
    pub fn read(frame: &Value) -> Self {
        let unreadable = |_| {
            log::warn!(
                "a Realtime event of the type {} was not in its usual form",
                frame["type"]
            )
        };
        Self::deserialize(frame).map_err(unreadable).unwrap_or(Self::Other)
    }
}

#[derive(Debug, Deserialize)]
pub struct SessionFacts {
    /// In seconds since 1970.
    pub expires_at: Option<i64>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Response {
    pub id: String,
    pub status: String,
    pub status_details: Option<StatusDetails>,
    pub output: Vec<ConversationItem>,
    pub usage: Value,
}

#[derive(Debug, Default, Deserialize)]
pub struct StatusDetails {
    pub reason: Option<String>,
    pub error: Option<ServerError>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct ConversationItem {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub status: String,
    pub name: String,
    pub call_id: String,
    pub arguments: String,
    content: Vec<ContentPart>,
}

#[derive(Debug, Deserialize)]
struct ContentPart {
    text: Option<String>,
    transcript: Option<String>,
}

impl ConversationItem {
    pub fn words(&self) -> String {
        self.content
            .iter()
            .filter_map(|part| part.text.as_deref().or(part.transcript.as_deref()))
            .collect()
    }
}

#[derive(Debug, Default, Deserialize)]
pub struct ServerError {
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub code: Option<String>,
    pub message: Option<String>,
    pub event_id: Option<String>,
}

impl ServerError {
    pub fn fault(&self, endpoint: &crate::link::Endpoint) -> crate::link::Fault {
        endpoint.fault_for_error(&[self.code.as_deref(), self.kind.as_deref()], self.message.as_deref())
    }
}

pub fn response_usage(usage: &Value, settings: &RealtimeSettings) -> Usage {
    let (input, output) = (&usage["input_token_details"], &usage["output_token_details"]);
    let cached = |kind: &str| input["cached_tokens_details"][kind].as_f64().unwrap_or_default();
    let uncached = |kind: &str| Some(input[kind].as_f64()? - cached(kind));
    let amounts = [
        ("input_text_tokens", uncached("text_tokens")),
        ("input_audio_tokens", uncached("audio_tokens")),
        ("cached_text_tokens", Some(cached("text_tokens"))),
        ("cached_audio_tokens", Some(cached("audio_tokens"))),
        ("output_text_tokens", output["text_tokens"].as_f64()),
        ("output_audio_tokens", output["audio_tokens"].as_f64()),
    ];
    settings.prices.usage(&settings.model, amounts)
}

pub fn transcription_usage(usage: &Value, settings: &RealtimeSettings) -> Usage {
    let amount = match usage["seconds"].as_f64() {
        Some(seconds) => ("transcribed_seconds", Some(seconds)),
        None => ("transcription_tokens", usage["total_tokens"].as_f64()),
    };
    settings.prices.usage(&settings.transcription_model, [amount])
}
