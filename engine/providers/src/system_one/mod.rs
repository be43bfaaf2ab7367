//! Deciding by choice: code lists what is possible, a System One model such as Jev picks, and code checks the pick.
//!
//! `conductor` holds the state. `planner`, `judge` and `relate` are its three kinds of question, asked through `chooser`.

mod chooser;
mod client;
mod conductor;
mod context;
mod judge;
mod options;
mod passage;
mod planner;
mod relate;
mod stage;
mod task;
mod wire;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_dialogue::host::{self, Hosted};
use sayso_dialogue::toolbox::Toolbox;
use sayso_pipeline::data::{Problems, Prompts, check_range};
use sayso_pipeline::{Assembly, Blueprint, Port, Services, Upload};
use sayso_tools::resolve::Resolver;
use sayso_tools::tool::Catalog;
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::costs::Costs;
use crate::link::{Address, Endpoint, Fault, Vendor};
use context::ModelPrompts;
use stage::{SharedContext, SystemOne};

pub use client::{Client, RetryNotice};
pub use wire::{ChoiceAnswer, ChoiceQuestion, ModelCall};

const SHIPPED_PROMPTS: &str = "jev";

pub fn register(assembly: &mut Assembly) {
    assembly.stage::<SystemOneSettings>();
}

/// Turns requests into calls by having a System One model pick among options. The model never writes anything.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SystemOneSettings {
    model: String,
    /// The file in `prompts/` that words its questions and its replies.
    prompts: String,
    /// Another server that speaks `/v1/systemone`, without the `/v1`. It is sent no key unless `key_variable` is set.
    base_url: Option<String>,
    /// The environment variable that holds the key, in place of `TYPESAFE_API_KEY`.
    key_variable: Option<String>,
    /// Options in one question, counting "none": 3 to 255. Longer lists are split, and the winners compared.
    max_options: usize,
    /// Questions in one request.
    max_questions: usize,
    /// Controls shown as context, and as evidence after an action. Every control is still offered as an option.
    screen_controls: usize,
    /// A pick with a lower probability is put to the person instead of being acted on.
    min_confidence: f64,
    /// Instructions in one request.
    max_steps: usize,
    /// Actions for one instruction.
    max_actions_per_step: usize,
    /// How long one try at a request may take.
    timeout_ms: u64,
    /// Further tries after a dropped, silent or rate-limited request.
    retries: u32,
    /// For the cost totals.
    usd_per_million_tokens: Option<f64>,
}

impl Default for SystemOneSettings {
    fn default() -> Self {
        Self {
            model: "jev-latest".to_owned(),
            prompts: SHIPPED_PROMPTS.to_owned(),
            base_url: None,
            key_variable: None,
            max_options: 64,
            max_questions: 32,
            screen_controls: 40,
            min_confidence: 0.55,
            max_steps: 32,
            max_actions_per_step: 6,
            timeout_ms: 5000,
            retries: 2,
            usd_per_million_tokens: None,
        }
    }
}

impl SystemOneSettings {
    const JEV_USD_PER_MILLION_TOKENS: f64 = 0.042;

    fn address(&self) -> Address {
        Address::of(Vendor::TypeSafe).with(self.base_url.as_deref(), self.key_variable.as_deref())
    }

    fn client(&self, endpoint: Endpoint, costs: Option<Costs>) -> Client {
        let listed = self.base_url.is_none().then_some(Self::JEV_USD_PER_MILLION_TOKENS);
        let costs = costs.map(|costs| (costs, self.usd_per_million_tokens.or(listed).map(|usd| usd / 1e6)));
        let (model, patience) = (self.model.clone(), Duration::from_millis(self.timeout_ms));
        Client {
            endpoint,
            model,
            patience,
            retries: self.retries,
            costs,
        }
    }
}

impl Blueprint for SystemOneSettings {
    const KIND: &'static str = "system_one";
    type Stage = Hosted<SystemOne>;

    fn ports(&self) -> Vec<Port> {
        host::remote_ports()
    }

    fn uploads(&self) -> Vec<Upload> {
        self.address().uploads([
            "the text of requests",
            "the names of tools and apps",
            "the arguments and results of calls",
            "the window's title, address and controls, with their values",
        ])
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.keep(services.prompts.require(&self.prompts, SHIPPED_PROMPTS));
        problems.keep(self.address().check());
        problems.keep(check_range("max_options", self.max_options, 3..=255));
        problems.keep(check_range("max_questions", self.max_questions, 1..=400));
        problems.keep(check_range("screen_controls", self.screen_controls, 1..=500));
        problems.keep(check_range("min_confidence", self.min_confidence, 0.0..=1.0));
        problems.keep(check_range("max_steps", self.max_steps, 1..=256));
        problems.keep(check_range("max_actions_per_step", self.max_actions_per_step, 1..=32));
        problems.keep(check_range("timeout_ms", self.timeout_ms, 100..=120_000));
        problems.keep(check_range("retries", self.retries, 0..=8));
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Self::Stage> {
        let endpoint = self.address().endpoint_with_optional_key();
        let planner = SystemOne::new(SharedContext {
            settings: self.clone(),
            provider: endpoint
                .as_ref()
                .map_or(Vendor::TypeSafe.name(), Endpoint::name)
                .to_owned(),
            client: endpoint.map(|endpoint| self.client(endpoint, Some(Costs::of(services)))),
            wording: ModelPrompts {
                prompts: Arc::clone(&services.prompts),
                set: self.prompts.clone(),
            },
            catalog: Catalog::shared(services)?,
            toolbox: Toolbox::new(services)?,
            resolver: Resolver::shared(services)?,
            world: World::shared(services)?,
        });
        Ok(Hosted::new(planner, services)?)
    }
}

/// Asks the live service one question, for `sayso selftest --live`.
pub async fn probe(prompts: &Prompts) -> Result<String, Fault> {
    let settings = SystemOneSettings {
        retries: 0,
        ..SystemOneSettings::default()
    };
    let client = settings.client(settings.address().endpoint_with_optional_key()?, None);
    let text = |name: &str| prompts.render(&format!("{SHIPPED_PROMPTS}.{name}"), json!({}));
    let criteria = ["calculator", "calendar"]
        .map(|app| (app.to_owned(), json!(null)))
        .into();
    let questions = [(
        "probe".to_owned(),
        ChoiceQuestion::Choice {
            instructions: text("probe").into(),
            criteria,
        },
    )]
    .into();
    let answers = client
        .ask(
            json!({ "request": text("probe_request") }),
            questions,
            &RetryNotice::new(|_| {}),
        )
        .await?;
    let Some(ChoiceAnswer::Choice(ranked)) = answers.get("probe") else {
        unreachable!("a checked answer fits its question")
    };
    Ok(prompts.render(
        "jev.probe_passed",
        json!({ "model": client.model, "choice": ranked[0].0 }),
    ))
}
