//! Deepgram's voices. The on-device voice stands by, since a failure of Deepgram must be spoken too.

mod connection;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures::future::BoxFuture;
use parking_lot::Mutex;
use sayso_audio::VoiceName;
use sayso_audio::tts::{Synthesiser, Tts};
use sayso_language::mask::mask;
use sayso_pipeline::data::check_range;
use sayso_pipeline::data::{Problems, Prompts};
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Blueprint, Port, Services, Upload};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::costs::{Costs, Usage};
use crate::link::{Address, Backoff, Endpoint, Fault, Vendor};
use connection::Connection;

/// How long the on-device voice speaks after a passing fault before Deepgram is tried again.
const REST: Duration = Duration::from_secs(60);

/// Speaks replies and errors with a Deepgram voice, and with the on-device one whenever Deepgram cannot.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SpeakSettings {
    /// A Flux voice such as `flux-haley-en`, or an Aura one such as `aura-2-thalia-en`.
    model: String,
    /// How fast it speaks, from 0.5 to 1.5.
    speed: f32,
    /// Whether short tones mark ready, wake, done and refused.
    tones: bool,
    /// Keep the text out of Deepgram's model improvement programme.
    mip_opt_out: bool,
    /// Another server that speaks this protocol. It is sent no key unless `key_variable` is set.
    base_url: Option<String>,
    /// The environment variable that holds the key, in place of `DEEPGRAM_API_KEY`.
    key_variable: Option<String>,
    /// How long one try at a clause may take.
    timeout_ms: u64,
    /// For the cost totals.
    usd_per_thousand_characters: Option<f64>,
}

impl Default for SpeakSettings {
    fn default() -> Self {
        Self {
            model: "flux-haley-en".to_owned(),
            speed: 1.0,
            tones: true,
            mip_opt_out: true,
            base_url: None,
            key_variable: None,
            timeout_ms: 4000,
            usd_per_thousand_characters: None,
        }
    }
}

impl SpeakSettings {
    fn address(&self) -> Address {
        Address::of(Vendor::Deepgram).with(self.base_url.as_deref(), self.key_variable.as_deref())
    }

    /// One try, on the kept connection if it will serve. A connection is kept only after it has worked.
    async fn speak(
        &self,
        endpoint: &Endpoint,
        kept: &mut Option<Connection>,
        text: &str,
        speed: f32,
    ) -> Result<Audio, Fault> {
        let url = connection::url(endpoint, &self.model, speed, self.mip_opt_out);
        let exchange = async {
            let mut connection = match kept.take().filter(|connection| connection.can_serve(&url)) {
                Some(connection) => connection,
                None => Connection::open(endpoint, url).await?,
            };
            let audio = connection.speak(text, endpoint).await?;
            *kept = Some(connection);
            Ok(audio)
        };
        tokio::time::timeout(Duration::from_millis(self.timeout_ms), exchange)
            .await
            .unwrap_or(Err(Fault::Silent))
    }
}

impl Blueprint for SpeakSettings {
    const KIND: &'static str = "deepgram_speak";
    type Stage = Tts;

    fn ports(&self) -> Vec<Port> {
        Tts::ports()
    }

    fn uploads(&self) -> Vec<Upload> {
        self.address().uploads(["the text of replies"])
    }

    fn check(&self, _: &Arc<Services>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.keep(self.address().check());
        problems.keep(check_range("speed", self.speed, 0.5..=1.5));
        problems.keep(check_range("timeout_ms", self.timeout_ms, 100..=120_000));
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Tts> {
        Tts::new(services, self.speed, self.tones, || {
            Ok(Some(Box::new(DeepgramVoice(Arc::new(SpeakState {
                settings: self.clone(),
                endpoint: self.address().endpoint(),
                standby: Mutex::new(sayso_audio::synthesiser(
                    VoiceName::default(),
                    &services.session.models_folder,
                )),
                costs: Costs::of(services),
                prompts: Arc::clone(&services.prompts),
                line: tokio::sync::Mutex::default(),
                warning: Mutex::default(),
            })))))
        })
    }
}

#[derive(Default)]
struct SpeakConnection {
    connection: Option<Connection>,
    /// The fault that has been reported and not yet recovered from, and when it last happened.
    fault: Option<(Fault, Instant)>,
}

struct SpeakState {
    settings: SpeakSettings,
    endpoint: Result<Endpoint, Fault>,
    standby: Mutex<Box<dyn Synthesiser>>,
    costs: Costs,
    prompts: Arc<Prompts>,
    line: tokio::sync::Mutex<SpeakConnection>,
    warning: Mutex<Option<String>>,
}

impl SpeakState {
    /// `None` when Deepgram cannot speak it.
    async fn speak(&self, text: &str, speed: f32) -> Option<Audio> {
        let mut line = self.line.lock().await;
        if line
            .fault
            .as_ref()
            .is_some_and(|(fault, at)| !fault.is_passing() || at.elapsed() < REST)
        {
            return None;
        }
        let spoken = self.speak_with_retry(&mut line.connection, text, speed).await;
        if let (Err(fault), None) = (&spoken, &line.fault) {
            let provider = self.endpoint.as_ref().map_or(Vendor::Deepgram.name(), Endpoint::name);
            let warning = self.prompts.render(
                "deepgram.own_voice",
                json!({ "why": fault.sentence(provider, &self.prompts) }),
            );
            *self.warning.lock() = Some(warning);
        }
        line.fault = spoken.as_ref().err().map(|fault| (fault.clone(), Instant::now()));
        spoken.ok()
    }

    async fn speak_with_retry(&self, kept: &mut Option<Connection>, text: &str, speed: f32) -> Result<Audio, Fault> {
        let (endpoint, mut backoff) = (self.endpoint.as_ref().map_err(Fault::clone)?, Backoff::new(1));
        loop {
            match self.settings.speak(endpoint, kept, text, speed).await {
                Err(fault) => tokio::time::sleep(backoff.after(&fault).ok_or(fault)?).await,
                Ok(audio) => {
                    let price = self.settings.usd_per_thousand_characters.map(|usd| usd / 1000.0);
                    self.costs.add(
                        endpoint.name(),
                        Usage::request().with("characters", text.chars().count() as f64, price),
                    );
                    return Ok(audio);
                }
            }
        }
    }

    fn standby(&self) -> parking_lot::MutexGuard<'_, Box<dyn Synthesiser>> {
        self.standby.lock()
    }
}

impl Drop for SpeakState {
    fn drop(&mut self) {
        self.costs.flush();
    }
}

struct DeepgramVoice(Arc<SpeakState>);

impl Synthesiser for DeepgramVoice {
    /// Masked whole, since a secret may be known only by the words before it.
    fn clauses(&self, text: &str) -> Vec<String> {
        self.0.standby().clauses(&mask(text))
    }

    fn synthesise(&self, clause: String, speed: f32) -> BoxFuture<'static, Result<Audio>> {
        let shared = Arc::clone(&self.0);
        Box::pin(async move {
            if let Some(audio) = shared.speak(&clause, speed).await {
                return Ok(audio);
            }
            let on_device = shared.standby().synthesise(clause, speed);
            on_device.await
        })
    }

    /// The on-device voice is fetched now, since it is needed just when the network is down.
    fn warm_up(&self) -> BoxFuture<'static, ()> {
        self.0.standby().warm_up()
    }

    fn take_warning(&self) -> Option<String> {
        self.0.warning.lock().take()
    }
}

/// Has the live service speak one word, for `sayso selftest --live`.
pub async fn probe(prompts: &Prompts) -> Result<String, Fault> {
    let (settings, text) = (
        SpeakSettings::default(),
        prompts.render("deepgram.speak_probe", json!({})),
    );
    let audio = settings
        .speak(&settings.address().endpoint()?, &mut None, &text, 1.0)
        .await?;
    if audio.samples.is_empty() {
        return Err(Fault::Silent);
    }
    let values = json!({ "model": settings.model, "ms": audio.duration().as_millis() as u64 });
    Ok(prompts.render("deepgram.speak_passed", values))
}
