//! A chat model as the memory's [`Writer`]. It is offered no tools, and must answer in JSON.

use std::num::NonZeroU64;
use std::sync::Arc;

use anyhow::Result;
use sayso_language::mask::mask_json;
use sayso_pipeline::data::{Problems, Prompts};
use sayso_pipeline::{Blueprint, Port, Services, Stage, Upload};
use sayso_tools::recall::Writer;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::{ChatSettings, client};
use crate::costs::{Costs, Prices};
use crate::link::{Fault, Vendor};

/// Lets a chat model draft replies and propose traits. It is sent your habits, earlier replies and latest actions.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WriterSettings {
    /// With none, drafts and traits come from rules alone, and nothing is sent.
    model: Option<String>,
    /// The server, such as `http://localhost:11434/v1`. By default `OPENAI_BASE_URL`, or else OpenAI.
    base_url: Option<String>,
    /// The environment variable that holds the key. A server named in `base_url` gets no key without it.
    key_variable: Option<String>,
    /// How long the server may stay silent.
    timeout_ms: Option<NonZeroU64>,
    /// For the cost totals.
    prices: Prices,
}

impl WriterSettings {
    fn chat(&self) -> Option<ChatSettings> {
        let (
            Self {
                model,
                base_url,
                key_variable,
                timeout_ms,
                prices,
            },
            usual,
        ) = (self.clone(), ChatSettings::default());
        let timeout_ms = timeout_ms.unwrap_or(usual.timeout_ms);
        Some(ChatSettings {
            model: model?,
            base_url,
            key_variable,
            timeout_ms,
            prices,
            ..usual
        })
    }
}

impl Blueprint for WriterSettings {
    const KIND: &'static str = "writer";
    type Stage = Provided;

    fn ports(&self) -> Vec<Port> {
        Vec::new()
    }

    fn uploads(&self) -> Vec<Upload> {
        let uploads = |settings: ChatSettings| {
            settings
                .address()
                .uploads(["your dictated words, subjects, habits, earlier replies and latest actions"])
        };
        self.chat().map(uploads).unwrap_or_default()
    }

    fn check(&self, _: &Arc<Services>) -> Result<(), Problems> {
        self.chat().map_or(Ok(()), |settings| settings.address().check())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Provided> {
        if let Some(settings) = self.chat() {
            let (prompts, costs) = (Arc::clone(&services.prompts), Costs::of(services));
            services.provide::<Arc<dyn Writer>>(Arc::new(ChatWriter {
                settings,
                prompts,
                costs,
                runtime: Handle::try_current()?,
            }));
        }
        Ok(Provided)
    }
}

/// No frames pass through it: the memory calls the model when it needs one.
pub struct Provided;

impl Stage for Provided {
    type Message = ();
}

struct ChatWriter {
    settings: ChatSettings,
    prompts: Arc<Prompts>,
    costs: Costs,
    runtime: Handle,
}

impl Writer for ChatWriter {
    fn write(&self, instructions: &str, material: &Value, schema: &Value) -> Result<Value, String> {
        let Self {
            settings,
            prompts,
            costs,
            runtime,
        } = self;
        let endpoint = settings
            .endpoint()
            .map_err(|fault| fault.sentence(Vendor::OpenAi.name(), prompts))?;
        let body = json!({
            "model": settings.model,
            "messages": [
                { "role": "system", "content": instructions },
                { "role": "user", "content": mask_json(material).to_string() },
            ],
            "response_format": { "type": "json_schema", "json_schema": { "name": "answer", "schema": schema } },
            "stream": true,
            "stream_options": { "include_usage": true },
        });
        let answer = runtime.block_on(client::complete(&endpoint, &body, settings.timeout(), |_| async {}));
        let parsed = answer.and_then(|answer| {
            costs.add(
                endpoint.name(),
                client::usage(&answer.usage, &settings.model, &settings.prices),
            );
            costs.flush();
            serde_json::from_str(&answer.text).map_err(|_| Fault::Garbled {
                cause: "it was not JSON".to_owned(),
            })
        });
        parsed.map_err(|fault| fault.sentence(endpoint.name(), prompts))
    }
}
