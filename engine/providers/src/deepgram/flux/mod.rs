//! Deepgram Flux: turn detection and transcripts for speech that was addressed to Sayso.

mod stage;
#[cfg(test)]
mod tests;
mod transcription;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use futures::{SinkExt, StreamExt};
use sayso_pipeline::data::{Problem, Problems, Prompts, check_range};
use sayso_pipeline::{Blueprint, Port, Rate, Services, Session, Upload};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio_tungstenite::tungstenite::Message;
use url::Url;

use crate::link::{Address, Endpoint, Fault, Vendor};
use stage::{AUDIO, Flux, ON_DEVICE, REQUEST};
use transcription::{RATE, Transcription, TranscriptionEffect};

/// One of Deepgram's hundred is the wake phrase.
const KEYTERM_LIMIT: usize = 99;

/// Has Deepgram Flux transcribe addressed speech and say when a turn is over. Typed turns pass straight through.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FluxSettings {
    model: String,
    /// How sure Flux must be that a turn is over: 0.5 to 1.
    eot_threshold: f64,
    /// How sure it must be for planning to begin early: 0.3 to 0.9, and no more than `eot_threshold`. `null` turns that off.
    eager_eot_threshold: Option<f64>,
    /// The silence that ends a turn whatever Flux thinks: 500 to 60000.
    eot_timeout_ms: u64,
    /// Names and other words to listen out for. The wake phrase is added.
    keyterms: Vec<String>,
    /// Keep the audio out of Deepgram's model improvement programme.
    mip_opt_out: bool,
    /// Another server that speaks this protocol. It is sent no key unless `key_variable` is set.
    base_url: Option<String>,
    /// The environment variable that holds the key, in place of `DEEPGRAM_API_KEY`.
    key_variable: Option<String>,
    /// How long Flux may say nothing once the person has finished.
    timeout_ms: u64,
    /// Further tries after a dropped, silent or rate-limited connection.
    retries: u32,
    /// For the cost totals.
    usd_per_minute: Option<f64>,
}

impl Default for FluxSettings {
    fn default() -> Self {
        Self {
            model: "flux-general-en".to_owned(),
            eot_threshold: 0.7,
            eager_eot_threshold: Some(0.5),
            eot_timeout_ms: 5000,
            keyterms: Vec::new(),
            mip_opt_out: true,
            base_url: None,
            key_variable: None,
            timeout_ms: 4000,
            retries: 2,
            usd_per_minute: Some(0.0077),
        }
    }
}

impl FluxSettings {
    fn address(&self) -> Address {
        Address::of(Vendor::Deepgram).with(self.base_url.as_deref(), self.key_variable.as_deref())
    }

    /// Flux refuses any parameter that is not its own, even those of Deepgram's older endpoint.
    fn url(&self, endpoint: &Endpoint, wake_phrase: &str) -> Url {
        let mut url = endpoint.url("v2/listen");
        let terms = self.keyterms.iter().map(String::as_str).chain([wake_phrase]);
        url.query_pairs_mut()
            .append_pair("model", &self.model)
            .append_pair("encoding", "linear16")
            .append_pair("sample_rate", &RATE.to_string())
            .append_pair("eot_threshold", &self.eot_threshold.to_string())
            .append_pair("eot_timeout_ms", &self.eot_timeout_ms.to_string())
            .append_pair("mip_opt_out", &self.mip_opt_out.to_string())
            .extend_pairs(
                self.eager_eot_threshold
                    .map(|it| ("eager_eot_threshold", it.to_string())),
            )
            .extend_pairs(terms.map(|term| ("keyterm", term)));
        url
    }
}

impl Blueprint for FluxSettings {
    const KIND: &'static str = "deepgram_flux";
    type Stage = Flux;

    fn ports(&self) -> Vec<Port> {
        vec![
            AUDIO.port().rate(Rate::Hz(RATE)).leaves_machine(),
            ON_DEVICE.port(),
            REQUEST.port().must_be_read(),
        ]
    }

    fn uploads(&self) -> Vec<Upload> {
        self.address()
            .uploads(["the audio that reaches it", "the wake phrase and the key terms"])
    }

    fn check(&self, _: &Arc<Services>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.keep(self.address().check());
        problems.keep(check_range("eot_threshold", self.eot_threshold, 0.5..=1.0));
        problems.keep(check_range("eot_timeout_ms", self.eot_timeout_ms, 500..=60_000));
        problems.keep(check_range("timeout_ms", self.timeout_ms, 100..=120_000));
        problems.keep(check_range("retries", self.retries, 0..=8));
        if let Some(eager) = self.eager_eot_threshold {
            problems.keep(check_range(
                "eager_eot_threshold",
                eager,
                0.3..=self.eot_threshold.clamp(0.3, 0.9),
            ));
        }
        if self.keyterms.len() > KEYTERM_LIMIT {
            problems.push(Problem::new("there are too many `keyterms`").help(format!("keep up to {KEYTERM_LIMIT}")));
        }
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<Flux> {
        Flux::new(self.clone(), services)
    }
}

/// Takes a second of silence through the live service, for `sayso selftest --live`.
pub async fn probe(prompts: &Prompts) -> Result<String, Fault> {
    let (settings, started) = (FluxSettings::default(), Instant::now());
    let endpoint = settings.address().endpoint()?;
    let mut socket = endpoint
        .connect(settings.url(&endpoint, Session::DEFAULT_WAKE_PHRASE))
        .await?;
    let mut transcription = Transcription::new(Duration::from_millis(settings.timeout_ms), 0);
    transcription.push(&[0; RATE as usize * 2]);
    transcription.close(started.elapsed());
    loop {
        for action in transcription.advance(started.elapsed()) {
            let frame = match action {
                TranscriptionEffect::SendAudio(frame) => Message::binary(frame),
                TranscriptionEffect::SendForceEndTurn => Message::text(json!({ "type": "ForceEndTurn" }).to_string()),
                TranscriptionEffect::Finished(ending) => {
                    return ending.map(|_| prompts.render("deepgram.flux_passed", json!({ "model": settings.model })));
                }
                _ => continue,
            };
            socket.send(frame).await.map_err(|_| Fault::Dropped)?;
        }
        let wait = transcription
            .deadline()
            .unwrap_or_default()
            .saturating_sub(started.elapsed());
        match tokio::time::timeout(wait, socket.next()).await {
            Ok(Some(Ok(Message::Text(text)))) => {
                let frame = serde_json::from_str(&text).unwrap_or_default();
                transcription.receive(&frame, |words| endpoint.quote(words), started.elapsed());
            }
            Ok(None | Some(Err(_))) => return Err(Fault::Dropped),
            _ => {}
        }
    }
}
