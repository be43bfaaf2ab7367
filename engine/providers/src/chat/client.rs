//! One streamed chat completion.

use sayso_dialogue::toolbox::{FunctionCall, Toolbox};
use sayso_pipeline::Services;
use serde_json::{Value, json};

use super::assembly::CallAssembly;
use super::sentences::SentenceSplitter;
use super::settings::ChatSettings;
use crate::costs::{Prices, Usage};
use crate::link::{Endpoint, Fault, Vendor};

pub const PATH: &str = "chat/completions";
/// A model that never stops is cut off here: some 30,000 streamed tokens.
const STREAM_LIMIT: usize = 8 << 20;

#[derive(Debug, Default)]
pub struct Completion {
    pub text: String,
    pub calls: Vec<FunctionCall>,
    /// It ran into a limit or a filter, so its calls may be half of what was meant.
    pub is_cut_off: bool,
    pub usage: Value,
}

pub fn usage(usage: &Value, model: &str, prices: &Prices) -> Usage {
    let cached = usage["prompt_tokens_details"]["cached_tokens"]
        .as_f64()
        .unwrap_or_default();
    let amounts = [
        ("input_tokens", usage["prompt_tokens"].as_f64().map(|all| all - cached)),
        ("cached_tokens", Some(cached)),
        ("output_tokens", usage["completion_tokens"].as_f64()),
    ];
    prices.usage(model, amounts)
}

pub fn body<'a>(
    settings: &ChatSettings,
    toolbox: &Toolbox,
    services: &Services,
    messages: impl Iterator<Item = &'a Value>,
) -> Value {
    let rules = services
        .prompts
        .render("providers.rules", json!({ "system": std::env::consts::OS }));
    let instructions = services
        .prompts
        .render(&format!("{}.instructions", settings.prompts), json!({ "rules": rules }));
    let messages: Vec<_> = [json!({ "role": "system", "content": instructions })]
        .into_iter()
        .chain(messages.cloned())
        .collect();
    let is_offered = |it: &Value| {
        settings
            .tools
            .as_ref()
            .is_none_or(|names| names.iter().any(|name| it["name"] == *name))
    };
    let tools: Vec<_> = toolbox
        .functions()
        .filter(is_offered)
        .map(|it| json!({ "type": "function", "function": it }))
        .collect();
    let mut body = json!({
        "model": settings.model, "messages": messages, "stream": true, "stream_options": { "include_usage": true },
    });
    let limit_field = json!(settings.max_tokens_field);
    let optional = [
        ("tools", json!(Some(tools).filter(|tools| !tools.is_empty()))),
        (limit_field.as_str().unwrap_or_default(), json!(settings.max_tokens)),
        ("temperature", json!(settings.temperature)),
        ("reasoning_effort", json!(settings.reasoning_effort)),
    ];
    optional
        .into_iter()
        .filter(|(_, value)| !value.is_null())
        .for_each(|(name, value)| body[name] = value);
    body
}

#[derive(Default)]
struct StreamReader {
    answer: Completion,
    sentences: SentenceSplitter,
    calls: CallAssembly,
    is_finished: bool,
}

impl StreamReader {
    /// Takes a chunk, or a whole reply from a server that does not stream. Returns the sentences that it completes.
    fn take(&mut self, chunk: &Value, endpoint: &Endpoint) -> Result<Vec<String>, Fault> {
        if let Some(error) = chunk.get("error").filter(|error| !error.is_null()) {
            let message = error["message"].as_str().or(error.as_str());
            return Err(endpoint.fault_for_error(&[error["code"].as_str(), error["type"].as_str()], message));
        }
        if chunk["usage"].is_object() {
            self.answer.usage = chunk["usage"].clone();
        }
        let choice = &chunk["choices"][0];
        // Calls are trusted over the reason: some servers say `stop` after making them.
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            (self.is_finished, self.answer.is_cut_off) = (true, matches!(reason, "length" | "content_filter"));
        }
        let delta = choice.get("delta").unwrap_or(&choice["message"]);
        delta["tool_calls"]
            .as_array()
            .into_iter()
            .flatten()
            .for_each(|fragment| self.calls.add(fragment));
        let text = delta["content"]
            .as_str()
            .or(delta["refusal"].as_str())
            .unwrap_or_default();
        self.answer.text.push_str(text);
        Ok(self.sentences.push(text))
    }
}

/// One try. Calls are returned only from a stream that ended properly.
pub async fn complete<Spoken: Future>(
    endpoint: &Endpoint,
    body: &Value,
    patience: std::time::Duration,
    speak: impl Fn(String) -> Spoken,
) -> Result<Completion, Fault> {
    let mut response = endpoint.post(PATH, body, patience).await?;
    let (mut reader, mut unread, mut total, mut is_stream) = (StreamReader::default(), Vec::new(), 0, false);
    let mut other_lines = Vec::new();
    'stream: loop {
        let chunk = tokio::time::timeout(patience, response.chunk())
            .await
            .map_err(|_| Fault::Silent)?;
        let chunk = chunk.or_else(|_| {
            if reader.is_finished {
                Ok(None)
            } else {
                Err(Fault::Dropped)
            }
        })?;
        unread.extend_from_slice(chunk.as_deref().unwrap_or(b"\n"));
        while let Some(end) = unread.iter().position(|byte| *byte == b'\n') {
            let line: Vec<_> = unread.drain(..=end).collect();
            let Some(data) = line
                .strip_prefix(b"data:")
                .map(<[u8]>::trim_ascii)
                .filter(|it| !it.is_empty())
            else {
                other_lines.extend(line);
                continue;
            };
            is_stream = true;
            if data == b"[DONE]" {
                reader.is_finished = true;
                break 'stream;
            }
            for sentence in reader.take(&parse(data, endpoint)?, endpoint)? {
                speak(sentence).await;
            }
        }
        let Some(chunk) = chunk else { break };
        total += chunk.len();
        if total > STREAM_LIMIT {
            return Err(Fault::Garbled {
                cause: format!("it is over the limit of {} MiB", STREAM_LIMIT >> 20),
            });
        }
    }
    let last = match (is_stream, reader.is_finished) {
        (true, false) => return Err(Fault::Dropped),
        (true, true) => Vec::new(),
        (false, _) if other_lines.trim_ascii().is_empty() => return Err(Fault::Dropped),
        (false, _) => reader.take(&parse(&other_lines, endpoint)?, endpoint)?,
    };
    for sentence in last.into_iter().chain(reader.sentences.finish()) {
        speak(sentence).await;
    }
    Ok(Completion {
        calls: reader.calls.finish(),
        ..reader.answer
    })
}

fn parse(data: &[u8], endpoint: &Endpoint) -> Result<Value, Fault> {
    serde_json::from_slice(data).map_err(|error| Fault::Garbled {
        cause: endpoint.quote(&error.to_string()),
    })
}

/// Checks that the server takes Sayso's tools and streams an answer. No tool is run.
/// Returns what was checked, or the sentence that says what failed.
pub async fn probe(settings: &ChatSettings, services: &Services) -> Result<String, String> {
    let endpoint = settings
        .endpoint()
        .map_err(|fault| fault.sentence(Vendor::OpenAi.name(), &services.prompts))?;
    let toolbox = Toolbox::new(services).map_err(|problems| problems.to_string())?;
    let question = json!({ "role": "user", "content": services.prompts.render("providers.probe", json!({})) });
    let body = body(settings, &toolbox, services, [&question].into_iter());
    let empty = Fault::Garbled {
        cause: "it was empty".to_owned(),
    };
    let answer = complete(&endpoint, &body, settings.timeout(), |_| async {}).await;
    let answer = answer.and_then(|it| {
        if it.text.is_empty() && it.calls.is_empty() {
            Err(empty)
        } else {
            Ok(())
        }
    });
    answer.map_err(|fault| fault.sentence(endpoint.name(), &services.prompts))?;
    Ok(format!("{} took the tools and answered", settings.model))
}
