//! One connection to the stand-in. Events come in the order of the recorded traffic.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use axum::extract::ws::{CloseFrame, Message, WebSocket};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::{Log, MS_PER_WORD};
use crate::stand_ins::script::{Answer, Trouble};

const BYTES_PER_MS: usize = 48;
const LOUD: u16 = 500;

enum Later {
    Send(Value),
    Answer(String, Answer),
    Expire,
}

#[derive(Default)]
struct Ears {
    pause_ms: Option<usize>,
    heard_ms: usize,
    uncommitted_ms: usize,
    unheard: Vec<u8>,
    /// The item to come, and when its speech was last loud.
    speech: Option<(String, usize)>,
}

struct Session {
    log: Arc<Mutex<Log>>,
    number: usize,
    ids: usize,
    outgoing: Vec<Value>,
    later: Vec<(Instant, Later)>,
    is_over: bool,
    ears: Ears,
    /// Each item, with the milliseconds of audio that the model spoke in it.
    items: HashMap<String, usize>,
    unanswered_calls: Vec<String>,
    last_result: String,
    /// The running response, and its output so far.
    response: Option<(String, Vec<Value>)>,
}

pub async fn run(mut socket: WebSocket, log: Arc<Mutex<Log>>, number: usize) {
    let (lifetime, fails_with) = log
        .lock()
        .map(|log| (log.script.lifetime, log.script.fails_with))
        .unwrap();
    let (outgoing, ears, items, unanswered_calls, last_result) = Default::default();
    let later = vec![(Instant::now() + lifetime, Later::Expire)];
    let mut session = Session {
        log,
        number,
        ids: 0,
        outgoing,
        later,
        is_over: false,
        ears,
        items,
        unanswered_calls,
        last_result,
        response: None,
    };
    let expires_at = (SystemTime::now() + lifetime)
        .duration_since(UNIX_EPOCH)
        .unwrap()
        .as_secs();
    session.send(
        "session.created",
        json!({ "session": { "type": "realtime", "expires_at": expires_at } }),
    );
    fails_with.into_iter().for_each(|code| session.end_with(code));
    loop {
        for frame in session.outgoing.drain(..) {
            session
                .log
                .lock()
                .unwrap()
                .frames
                .push((number, "realtime_server", frame.clone()));
            let _ = socket.send(Message::text(frame.to_string())).await;
        }
        if session.is_over {
            let _ = socket
                .send(Message::Close(Some(CloseFrame {
                    code: 1001,
                    reason: "".into(),
                })))
                .await;
            while let Some(Ok(_)) = socket.recv().await {}
            return;
        }
        session.later.sort_by_key(|(at, _)| *at);
        tokio::select! {
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => session.receive(&serde_json::from_str(&text).unwrap()),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
                _ => return,
            },
            () = sleep_until(session.later[0].0) => {
                let (_, due) = session.later.remove(0);
                session.perform(due);
            }
        }
    }
}

impl Session {
    fn id(&mut self, prefix: &str) -> String {
        self.ids += 1;
        format!("{prefix}_{}_{}", self.number, self.ids)
    }

    fn event(&mut self, kind: &str, mut fields: Value) -> Value {
        (fields["type"], fields["event_id"]) = (kind.into(), self.id("event").into());
        fields
    }

    fn send(&mut self, kind: &str, fields: Value) {
        let event = self.event(kind, fields);
        self.outgoing.push(event);
    }

    fn after(&mut self, delay: Duration, what: Later) {
        if delay.is_zero() {
            self.perform(what)
        } else {
            self.later.push((Instant::now() + delay, what))
        }
    }

    fn perform(&mut self, what: Later) {
        match what {
            Later::Send(event) => self.outgoing.push(event),
            Later::Answer(id, answer) if self.response.as_ref().is_some_and(|it| it.0 == id) => {
                self.answer(&id, answer)
            }
            Later::Answer(..) => {}
            Later::Expire => self.end_with("session_expired"),
        }
    }

    fn error(&mut self, code: &str, event_id: &Value) {
        let error = json!({ "type": "invalid_request_error", "code": code, "message": code, "event_id": event_id });
        self.send("error", json!({ "error": error }));
    }

    fn end_with(&mut self, code: &str) {
        self.error(code, &Value::Null);
        self.is_over = true;
    }

    fn receive(&mut self, frame: &Value) {
        self.log
            .lock()
            .unwrap()
            .frames
            .push((self.number, "realtime_client", frame.clone()));
        if let Err(code) = self.obey(frame) {
            // No client can rule these out: what it asks about may end while its frame is on the way.
            if !["response_cancel_not_active", "input_audio_buffer_commit_empty"].contains(&code) {
                self.log.lock().unwrap().complaints.push(format!("{code}: {frame}"));
            }
            self.error(code, &frame["event_id"]);
        }
    }

    fn obey(&mut self, frame: &Value) -> Result<(), &'static str> {
        let item_id = frame["item_id"].as_str().unwrap_or_default();
        match frame["type"].as_str().unwrap_or_default() {
            "session.update" => self.configure(&frame["session"])?,
            "input_audio_buffer.append" => {
                let pcm = BASE64_STANDARD.decode(frame["audio"].as_str().unwrap()).unwrap();
                require(!pcm.is_empty() && pcm.len().is_multiple_of(2), "invalid_value")?;
                self.listen(pcm);
            }
            "input_audio_buffer.commit" => {
                require(self.ears.uncommitted_ms >= 100, "input_audio_buffer_commit_empty")?;
                self.commit();
            }
            "input_audio_buffer.clear" => {
                (self.ears.uncommitted_ms, self.ears.speech) = (0, None);
                self.send("input_audio_buffer.cleared", json!({}));
            }
            "conversation.item.create" => self.create(frame["item"].clone())?,
            "conversation.item.delete" => {
                self.items.remove(item_id).ok_or("item_delete_invalid_item_id")?;
                self.send("conversation.item.deleted", json!({ "item_id": item_id }));
            }
            "conversation.item.truncate" => {
                let (spoken, end) = (
                    *self.items.get(item_id).ok_or("item_truncate_invalid_item_id")?,
                    &frame["audio_end_ms"],
                );
                require(spoken > 0, "unsupported_content_type")?;
                require(end.as_u64().unwrap() <= spoken as u64, "invalid_value")?;
                self.send(
                    "conversation.item.truncated",
                    json!({ "item_id": item_id, "content_index": 0, "audio_end_ms": end }),
                );
            }
            "response.create" => {
                require(self.response.is_none(), "conversation_already_has_active_response")?;
                let (id, answer) = (
                    self.id("resp"),
                    self.log.lock().unwrap().script.answers.next(&self.last_result),
                );
                self.response = Some((id.clone(), Vec::new()));
                self.send(
                    "response.created",
                    json!({ "response": { "id": id, "status": "in_progress", "output": [] } }),
                );
                self.after(answer.delay, Later::Answer(id, answer));
            }
            "response.cancel" => {
                let is_it = |id: &String| frame["response_id"].as_str().is_none_or(|named| named == id);
                require(
                    self.response.as_ref().is_some_and(|(id, _)| is_it(id)),
                    "response_cancel_not_active",
                )?;
                self.finish(
                    "cancelled",
                    json!({ "type": "cancelled", "reason": "client_cancelled" }),
                );
            }
            _ => return Err("invalid_event"),
        }
        Ok(())
    }

    fn configure(&mut self, session: &Value) -> Result<(), &'static str> {
        let (input, output) = (&session["audio"]["input"], &session["audio"]["output"]);
        require(session["type"] == "realtime", "missing_required_parameter")?;
        require(
            [input, output].iter().all(|side| side["format"]["rate"] == 24_000),
            "invalid_value",
        )?;
        require(
            session["output_modalities"]
                .as_array()
                .is_none_or(|list| list.len() == 1),
            "invalid_value",
        )?;
        let is_flat = |tool: &Value| tool["name"].is_string() && tool["parameters"]["type"] == "object";
        require(
            session["tools"].as_array().into_iter().flatten().all(is_flat),
            "missing_required_parameter",
        )?;
        let detection = input["turn_detection"].as_object();
        self.ears.pause_ms =
            detection.map(|it| it.get("silence_duration_ms").and_then(Value::as_u64).unwrap_or(500) as usize);
        self.send("session.updated", json!({ "session": session }));
        Ok(())
    }

    fn create(&mut self, mut item: Value) -> Result<(), &'static str> {
        if item["type"] == "function_call_output" {
            let at = self
                .unanswered_calls
                .iter()
                .position(|id| item["call_id"] == *id)
                .ok_or("invalid_tool_call_id")?;
            self.unanswered_calls.remove(at);
            self.last_result = item["output"].as_str().unwrap().to_owned();
        }
        item["id"] = self.id("item").into();
        self.add(&item);
        self.send("conversation.item.done", json!({ "item": item }));
        Ok(())
    }

    fn add(&mut self, item: &Value) {
        self.items.insert(item["id"].as_str().unwrap().to_owned(), 0);
        self.send("conversation.item.added", json!({ "item": item }));
    }

    fn listen(&mut self, pcm: Vec<u8>) {
        self.ears.unheard.extend(pcm);
        while self.ears.unheard.len() >= 10 * BYTES_PER_MS {
            let slice: Vec<_> = self.ears.unheard.drain(..10 * BYTES_PER_MS).collect();
            let is_loud = slice
                .as_chunks()
                .0
                .iter()
                .any(|pair| i16::from_le_bytes(*pair).unsigned_abs() > LOUD);
            self.ears.heard_ms += 10;
            self.ears.uncommitted_ms += 10;
            let (now, Some(pause)) = (self.ears.heard_ms, self.ears.pause_ms) else {
                continue;
            };
            match self.ears.speech.clone() {
                None if is_loud => {
                    let id = self.id("item");
                    self.send(
                        "input_audio_buffer.speech_started",
                        json!({ "item_id": id, "audio_start_ms": now }),
                    );
                    self.ears.speech = Some((id, now));
                }
                Some((id, _)) if is_loud => self.ears.speech = Some((id, now)),
                Some((id, last_loud)) if now >= last_loud + pause => {
                    self.send(
                        "input_audio_buffer.speech_stopped",
                        json!({ "item_id": id, "audio_end_ms": now }),
                    );
                    self.commit();
                }
                _ => {}
            }
        }
    }

    fn commit(&mut self) {
        let id = self.ears.speech.take().map_or_else(|| self.id("item"), |(id, _)| id);
        let seconds = std::mem::take(&mut self.ears.uncommitted_ms) as f64 / 1000.0;
        self.send("input_audio_buffer.committed", json!({ "item_id": id }));
        let item = json!({ "id": id, "type": "message", "role": "user", "content": [{ "type": "input_audio" }] });
        self.add(&item);
        self.send("conversation.item.done", json!({ "item": item }));
        let mut log = self.log.lock().unwrap();
        let (transcript, delay) = (
            log.script.transcripts.pop_front().unwrap_or(Some("")),
            log.script.transcript_delay,
        );
        drop(log);
        if let Some(transcript) = transcript {
            let usage = json!({ "type": "duration", "seconds": seconds });
            let fields = json!({ "item_id": id, "content_index": 0, "transcript": transcript, "usage": usage });
            let event = self.event("conversation.item.input_audio_transcription.completed", fields);
            self.after(delay, Later::Send(event));
        }
    }

    fn answer(&mut self, response: &str, answer: Answer) {
        if let Some(words) = &answer.words {
            let item = json!({ "type": "message", "role": "assistant", "content": [] });
            let (mut item, place) = self.open_item(response, item);
            self.send(
                "response.content_part.added",
                with(&place, "part", json!({ "type": "audio", "transcript": "" })),
            );
            let hum = BASE64_STANDARD.encode([0, 8, 0, 8, 0, 248, 0, 248].repeat(MS_PER_WORD * BYTES_PER_MS / 8));
            for word in words.split_inclusive(' ') {
                self.send("response.output_audio_transcript.delta", with(&place, "delta", word));
                self.send("response.output_audio.delta", with(&place, "delta", &*hum));
                *self.items.get_mut(item["id"].as_str().unwrap()).unwrap() += MS_PER_WORD;
            }
            if answer.trouble == Some(Trouble::Stalls) {
                return;
            }
            self.send("response.output_audio.done", place.clone());
            self.send(
                "response.output_audio_transcript.done",
                with(&place, "transcript", &**words),
            );
            self.send(
                "response.content_part.done",
                with(&place, "part", json!({ "type": "audio", "transcript": words })),
            );
            item["content"] = json!([{ "type": "output_audio", "transcript": words }]);
            self.close_item(item, &place, "completed");
        }
        for (name, arguments) in &answer.calls {
            let call_id = self.id("call");
            let item = json!({ "type": "function_call", "name": name, "call_id": call_id, "arguments": "" });
            let (item, place) = self.open_item(response, item);
            let place = with(&place, "call_id", &*call_id);
            self.send(
                "response.function_call_arguments.delta",
                with(&place, "delta", &**arguments),
            );
            self.send(
                "response.function_call_arguments.done",
                with(&with(&place, "name", &**name), "arguments", &**arguments),
            );
            self.unanswered_calls.push(call_id);
            let status = if answer.trouble == Some(Trouble::CutOff) {
                "incomplete"
            } else {
                "completed"
            };
            self.close_item(with(&item, "arguments", &**arguments), &place, status);
        }
        match answer.trouble {
            None => self.finish("completed", Value::Null),
            Some(Trouble::Stalls) => {}
            Some(Trouble::Drops) => self.is_over = true,
            Some(Trouble::CutOff) => self.finish(
                "incomplete",
                json!({ "type": "incomplete", "reason": "max_output_tokens" }),
            ),
            Some(Trouble::RateLimited) => {
                self.finish(
                    "failed",
                    json!({ "type": "failed", "error": { "type": "tokens", "code": "rate_limit_exceeded" } }),
                );
            }
        }
    }

    /// Returns the item with its id, and the fields that place an event in it.
    fn open_item(&mut self, response: &str, item: Value) -> (Value, Value) {
        let item = with(&with(&item, "id", self.id("item")), "status", "in_progress");
        let index = self.response.as_ref().unwrap().1.len();
        self.send(
            "response.output_item.added",
            json!({ "response_id": response, "output_index": index, "item": item }),
        );
        self.add(&item);
        let place =
            json!({ "response_id": response, "output_index": index, "item_id": item["id"], "content_index": 0 });
        (item, place)
    }

    fn close_item(&mut self, item: Value, place: &Value, status: &str) {
        let item = with(&item, "status", status);
        self.send("conversation.item.done", json!({ "item": item }));
        let fields =
            json!({ "response_id": place["response_id"], "output_index": place["output_index"], "item": item });
        self.send("response.output_item.done", fields);
        self.response.as_mut().unwrap().1.push(item);
    }

    fn finish(&mut self, status: &str, details: Value) {
        let (id, output) = self.response.take().unwrap();
        let usage = json!({
            "total_tokens": 1100, "input_tokens": 1000, "output_tokens": 100,
            "input_token_details": { "text_tokens": 1000, "audio_tokens": 0, "cached_tokens": 0 },
            "output_token_details": { "text_tokens": 0, "audio_tokens": 100 },
        });
        let response =
            json!({ "id": id, "status": status, "status_details": details, "output": output, "usage": usage });
        self.send("response.done", json!({ "response": response }));
    }
}

fn require(holds: bool, code: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(code) }
}

fn with(object: &Value, name: &str, value: impl Into<Value>) -> Value {
    let mut object = object.clone();
    object[name] = value.into();
    object
}
