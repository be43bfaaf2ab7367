//! `sayso selftest --live`: one short exchange with each provider that has a key.

use std::time::{Duration, Instant};

use anyhow::Result;
use futures::future::{FutureExt, LocalBoxFuture, join_all};
use sayso_pipeline::compile::Graph;
use sayso_pipeline::data::{Node, Place, Problem};
use sayso_pipeline::{Blueprint, Ending};
use sayso_providers::chat::{self, ChatSettings};
use sayso_providers::link::{Fault, Vendor};
use sayso_providers::realtime::{self, RealtimeSettings};
use sayso_providers::{deepgram, system_one};

use crate::program::Program;

/// The checks run side by side, so this is also the longest that the command takes.
const PATIENCE: Duration = Duration::from_secs(45);

struct ProviderCheck<'a> {
    name: &'static str,
    vendor: Vendor,
    can_run: bool,
    probe: LocalBoxFuture<'a, Result<String, String>>,
}

impl<'a> ProviderCheck<'a> {
    fn new(name: &'static str, vendor: Vendor, probe: impl Future<Output = Result<String, String>> + 'a) -> Self {
        Self {
            name,
            vendor,
            can_run: vendor.has_key(),
            probe: probe.boxed_local(),
        }
    }
}

pub fn run(program: &Program) -> Result<Ending> {
    let services = program.services(program.session())?;
    let graph = program.compile(None, &[], &services)?;
    let (realtime, chat) = (
        configured::<RealtimeSettings>(&graph),
        configured::<ChatSettings>(&graph),
    );
    let prompts = &*services.prompts;
    let worded =
        |vendor: Vendor| move |it: Result<String, Fault>| it.map_err(|fault| fault.sentence(vendor.name(), prompts));
    let checks = [
        ProviderCheck::new("OpenAI Realtime", Vendor::OpenAi, realtime::probe(&realtime, &services)),
        ProviderCheck {
            can_run: chat.can_connect(),
            ..ProviderCheck::new("Chat", Vendor::OpenAi, chat::probe(&chat, &services))
        },
        ProviderCheck::new(
            "Deepgram Flux",
            Vendor::Deepgram,
            deepgram::probe_flux(prompts).map(worded(Vendor::Deepgram)),
        ),
        ProviderCheck::new(
            "Deepgram voice",
            Vendor::Deepgram,
            deepgram::probe_voice(prompts).map(worded(Vendor::Deepgram)),
        ),
        ProviderCheck::new(
            "System One",
            Vendor::TypeSafe,
            system_one::probe(prompts).map(worded(Vendor::TypeSafe)),
        ),
    ];
    if !checks.iter().any(|check| check.can_run) {
        let variables = Vendor::ALL.map(Vendor::key_variable).join(", ");
        return Err(Problem::new("no provider has a key")
            .help(format!(
                "set one of {variables}, or put it in {}",
                program.folders.key_file().display()
            ))
            .into());
    }
    let reports = program.block_on(join_all(checks.map(perform)));
    reports.iter().for_each(|(Ok(line) | Err(line))| show!("{line}"));
    Ok(if reports.iter().all(Result::is_ok) {
        Ending::AllWentWell
    } else {
        Ending::FellShort
    })
}

/// The settings that the person's own pipeline gives this kind of stage, or else its defaults.
fn configured<Settings: Blueprint + Default>(graph: &Graph) -> Settings {
    let given = graph.settings().find(|(kind, _)| *kind == Settings::KIND);
    given
        .and_then(|(_, settings)| Node::from_json(settings, &Place::default()).read().ok())
        .unwrap_or_default()
}

async fn perform(
    ProviderCheck {
        name,
        vendor,
        can_run,
        probe,
    }: ProviderCheck<'_>,
) -> Result<String, String> {
    if !can_run {
        return Ok(format!("skipped  {name}: {} is not set", vendor.key_variable()));
    }
    let started = Instant::now();
    match tokio::time::timeout(PATIENCE, probe).await {
        Ok(Ok(checked)) => Ok(format!(
            "ok       {name}: {checked} ({} ms)",
            started.elapsed().as_millis()
        )),
        Ok(Err(why)) => Err(format!("FAILED   {name}: {why}")),
        Err(_) => Err(format!(
            "FAILED   {name}: no result within {} seconds",
            PATIENCE.as_secs()
        )),
    }
}
