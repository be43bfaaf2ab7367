//! The messages that a chat model is sent. Every tool call has its result from the start, as servers insist.

use std::collections::VecDeque;

use sayso_dialogue::toolbox::FunctionCall;
use sayso_tools::call::CallId;
use serde_json::{Value, json};

struct TranscriptEntry {
    message: Value,
    result_of: Option<CallId>,
}

#[derive(Default)]
pub struct Transcript {
    /// One for each request, so that a call and its result are only ever dropped together.
    requests: VecDeque<Vec<TranscriptEntry>>,
}

impl Transcript {
    /// Starts a request, keeping up to `limit` bytes of those before it.
    pub fn begin(&mut self, text: &str, limit: usize) {
        while self.messages().map(|message| message.to_string().len()).sum::<usize>() > limit {
            self.requests.pop_front();
        }
        // Some models' templates refuse two messages in a row from the user.
        self.requests.retain(|entries| entries.len() > 1);
        self.requests.push_back(Vec::new());
        self.push(json!({ "role": "user", "content": text }), None);
    }

    pub fn answered(&mut self, text: &str, calls: &[FunctionCall]) {
        let written = |call: &FunctionCall| {
            // A server refuses a history that holds the model's own broken JSON.
            let is_object = serde_json::from_str::<Value>(&call.arguments).is_ok_and(|value| value.is_object());
            let arguments = if is_object { call.arguments.as_str() } else { "{}" };
            json!({ "id": call.id, "type": "function", "function": { "name": call.name, "arguments": arguments } })
        };
        let mut message = json!({ "role": "assistant", "content": text });
        if !calls.is_empty() {
            message["tool_calls"] = calls.iter().map(written).collect();
        } else if text.trim().is_empty() {
            return;
        }
        self.push(message, None);
    }

    /// `call` is set where the report is to be revised.
    pub fn result(&mut self, function: &FunctionCall, call: Option<CallId>, report: String) {
        self.push(
            json!({ "role": "tool", "tool_call_id": function.id, "content": report }),
            call,
        );
    }

    pub fn revise(&mut self, call: CallId, report: String) {
        if let Some(entry) = self
            .requests
            .iter_mut()
            .flatten()
            .find(|entry| entry.result_of == Some(call))
        {
            entry.message["content"] = report.into();
        }
    }

    pub fn messages(&self) -> impl Iterator<Item = &Value> {
        self.requests.iter().flatten().map(|entry| &entry.message)
    }

    fn push(&mut self, message: Value, result_of: Option<CallId>) {
        if let Some(entries) = self.requests.back_mut() {
            entries.push(TranscriptEntry { message, result_of });
        }
    }
}
