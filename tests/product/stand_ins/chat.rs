//! A stand-in for OpenAI's chat completions.

use std::convert::identity;
use std::sync::{Arc, Mutex};

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use axum::{Json, Router};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::Server;
use super::script::{Answer, Answers, OPENAI_KEY, Trouble};
use crate::support::Home;

/// The most tools that the service takes in one request.
const TOOL_LIMIT: usize = 128;

#[derive(Default)]
pub struct Log {
    answers: Answers,
    /// Every frame of either side, with its kind in `tests/fidelity/openai_models.py`.
    pub frames: Vec<(&'static str, Value)>,
    pub keys: Vec<Option<String>>,
}

pub struct ChatStandIn {
    server: Server,
    pub log: Arc<Mutex<Log>>,
}

impl ChatStandIn {
    pub fn start(answers: impl IntoIterator<Item = Answer>) -> Self {
        let (route, log) = route(answers);
        Self {
            server: Server::start(Router::new().route("/v1/chat/completions", route)),
            log,
        }
    }

    /// Replaces the script, and forgets what was logged.
    pub fn start_over(&self, answers: Vec<Answer>) {
        *self.log.lock().unwrap() = Log {
            answers: Answers(answers.into()),
            ..Log::default()
        };
    }

    pub fn url(&self) -> String {
        format!("{}/v1", self.server.url())
    }

    pub fn serve(&self, home: Home) -> Home {
        home.with_env("OPENAI_BASE_URL", self.url())
            .with_env("OPENAI_API_KEY", OPENAI_KEY)
    }

    pub fn requests(&self) -> Vec<Value> {
        let log = self.log.lock().unwrap();
        log.frames
            .iter()
            .filter(|(kind, _)| *kind == "chat_request")
            .map(|(_, frame)| frame.clone())
            .collect()
    }

    #[track_caller]
    pub fn assert_faithful(&self) {
        super::assert_valid("openai_models", self.log.lock().unwrap().frames.clone());
    }
}

pub(super) fn route(answers: impl IntoIterator<Item = Answer>) -> (MethodRouter, Arc<Mutex<Log>>) {
    let log = Arc::new(Mutex::new(Log {
        answers: Answers(answers.into_iter().collect()),
        ..Log::default()
    }));
    (post(complete).with_state(log.clone()), log)
}

pub(super) fn refuse(status: StatusCode, code: &str, message: &str) -> Response {
    let error = json!({ "message": message, "type": "invalid_request_error", "param": null, "code": code });
    (status, [("retry-after-ms", "20")], Json(json!({ "error": error }))).into_response()
}

/// The real service quotes the key that it was sent. A server of the user's own may take none.
pub(super) fn refuse_key(headers: &HeaderMap) -> Option<Response> {
    let given = headers.get("authorization")?.to_str().unwrap();
    let message = format!("Incorrect API key provided: {given}");
    (given != format!("Bearer {OPENAI_KEY}")).then(|| refuse(StatusCode::UNAUTHORIZED, "invalid_api_key", &message))
}

/// Each call must be followed by its result, and each result must follow its call.
fn are_calls_answered(messages: &[Value]) -> bool {
    let mut open: Vec<&Value> = Vec::new();
    let each = messages.iter().map(|message| {
        if message["role"] == "tool" {
            return open
                .iter()
                .position(|id| **id == message["tool_call_id"])
                .map(|at| open.remove(at))
                .is_some();
        }
        let calls = message["tool_calls"].as_array().into_iter().flatten();
        std::mem::replace(&mut open, calls.map(|call| &call["id"]).collect()).is_empty()
    });
    each.collect::<Vec<_>>().into_iter().all(identity) && open.is_empty()
}

async fn complete(State(log): State<Arc<Mutex<Log>>>, headers: HeaderMap, Json(request): Json<Value>) -> Response {
    let (answer, number) = {
        let mut log = log.lock().unwrap();
        log.frames.push(("chat_request", request.clone()));
        log.keys
            .push(headers.get("authorization").map(|key| key.to_str().unwrap().to_owned()));
        let messages = request["messages"].as_array().unwrap();
        if let Some(refusal) = refuse_key(&headers) {
            return refusal;
        } else if !are_calls_answered(messages) {
            return refuse(
                StatusCode::BAD_REQUEST,
                "invalid_value",
                "tool calls and results do not pair up",
            );
        } else if request["tools"]
            .as_array()
            .is_some_and(|tools| !(1..=TOOL_LIMIT).contains(&tools.len()))
        {
            return refuse(
                StatusCode::BAD_REQUEST,
                "array_above_max_length",
                "wrong number of tools",
            );
        }
        (
            log.answers
                .next(messages.last().unwrap()["content"].as_str().unwrap_or_default()),
            log.keys.len(),
        )
    };
    if !answer.delay.is_zero() {
        tokio::time::sleep(answer.delay).await;
    }
    if answer.trouble == Some(Trouble::RateLimited) {
        return refuse(
            StatusCode::TOO_MANY_REQUESTS,
            "rate_limit_exceeded",
            "Rate limit reached",
        );
    }
    let envelope = |object: &str, choices: Value| json!({ "id": format!("chatcmpl-{number}"), "object": object, "created": 1, "model": request["model"], "choices": choices });
    let usage = json!({ "prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100 });
    if request["stream"] != true {
        let message = json!({ "role": "assistant", "content": answer.words });
        let mut whole = envelope(
            "chat.completion",
            json!([{ "index": 0, "message": message, "finish_reason": "stop" }]),
        );
        whole["usage"] = usage;
        log.lock().unwrap().frames.push(("chat_completion", whole.clone()));
        return Json(whole).into_response();
    }
    let chunk = |delta: Value, reason: Option<&str>| {
        envelope(
            "chat.completion.chunk",
            json!([{ "index": 0, "delta": delta, "finish_reason": reason }]),
        )
    };
    let mut chunks: Vec<_> = deltas(&answer, number)
        .into_iter()
        .map(|delta| chunk(delta, None))
        .collect();
    let ends_properly = matches!(answer.trouble, None | Some(Trouble::CutOff));
    if ends_properly {
        let usual = if answer.calls.is_empty() { "stop" } else { "tool_calls" };
        chunks.push(chunk(
            json!({}),
            Some(if answer.trouble.is_some() { "length" } else { usual }),
        ));
        chunks.push(envelope("chat.completion.chunk", json!([])));
        chunks.last_mut().unwrap()["usage"] = usage;
    }
    log.lock()
        .unwrap()
        .frames
        .extend(chunks.iter().map(|chunk| ("chat_chunk", chunk.clone())));
    let lines = chunks
        .iter()
        .map(Value::to_string)
        .chain(ends_properly.then(|| "[DONE]".to_owned()));
    let lines = stream::iter(
        lines
            .map(|data| Ok::<_, std::io::Error>(format!("data: {data}\n\n")))
            .collect::<Vec<_>>(),
    );
    let rest = if answer.trouble == Some(Trouble::Stalls) {
        stream::pending().boxed()
    } else {
        stream::empty().boxed()
    };
    (
        [("content-type", "text/event-stream")],
        Body::from_stream(lines.chain(rest)),
    )
        .into_response()
}

fn deltas(answer: &Answer, number: usize) -> Vec<Value> {
    let mut deltas = vec![json!({ "role": "assistant", "content": "" })];
    deltas.extend(
        answer
            .words
            .iter()
            .flat_map(|words| words.split_inclusive(' '))
            .map(|word| json!({ "content": word })),
    );
    for (index, (name, arguments)) in answer.calls.iter().enumerate() {
        let (id, function) = (
            format!("call_{number}_{index}"),
            json!({ "name": name, "arguments": "" }),
        );
        deltas.push(json!({ "tool_calls": [{ "index": index, "id": id, "type": "function", "function": function }] }));
        let piece = |piece| json!({ "tool_calls": [{ "index": index, "function": { "arguments": piece } }] });
        deltas.extend(arguments.split_inclusive(':').map(piece));
    }
    deltas
}
