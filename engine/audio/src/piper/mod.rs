//! The `piper` stage: speech made on this machine.

mod clauses;
mod ipa;
mod spoken_form;
mod system_voice;
#[cfg(test)]
mod tests;
mod vocoder;
mod voice;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use futures::future::BoxFuture;
use sayso_pipeline::data::Problems;
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Blueprint, InputChoice, OutputChoice, Port, Services};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::models;
use crate::tts::{SPEEDS, Synthesiser, Tts};
use system_voice::SystemVoice;
pub use voice::{Voice, VoiceName};

/// Speaks replies and errors with an on-device Piper voice.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct PiperSettings {
    /// Which voice speaks. It is downloaded when it is first used.
    voice: VoiceName,
    /// How fast it speaks, from 0.5 to 2.5.
    speed: f32,
    /// Whether short tones mark ready, wake, done and refused.
    tones: bool,
}

impl Default for PiperSettings {
    fn default() -> Self {
        Self {
            voice: VoiceName::default(),
            speed: 1.0,
            tones: true,
        }
    }
}

impl Blueprint for PiperSettings {
    const KIND: &'static str = "piper";
    type Stage = Tts;

    fn ports(&self) -> Vec<Port> {
        Tts::ports()
    }

    fn check(&self, _: &Arc<Services>) -> Result<(), Problems> {
        Ok(sayso_pipeline::data::check_range("speed", self.speed, SPEEDS)?)
    }

    fn build(&self, services: &Arc<Services>) -> Result<Tts> {
        let session = &services.session;
        // Someone who types can read the replies.
        let is_optional = matches!(session.input, InputChoice::Typed(_)) && session.output == OutputChoice::Speaker;
        let fetch = || models::fetch_or_spare(self.voice, &VoiceName::ALL, VoiceName::model, services);
        Tts::new(services, self.speed, self.tones, || match fetch() {
            Ok(voice) => Ok(Some(synthesiser(voice, &session.models_folder))),
            Err(cause) if session.is_unattended => {
                log::error!("{cause:#}");
                services.announce(models::lack_of(self.voice.model(), true, services));
                Ok(Some(Box::new(SystemVoice)))
            }
            Err(cause) if is_optional => {
                log::warn!(
                    "{}",
                    services
                        .prompts
                        .render("audio.no_voice", json!({ "cause": format!("{cause:#}") }))
                );
                Ok(None)
            }
            Err(cause) => Err(cause),
        })
    }
}

/// The voice in the cache `folder`. Nothing is fetched or loaded until it first speaks or warms up.
pub fn synthesiser(name: VoiceName, folder: &Path) -> Box<dyn Synthesiser> {
    Box::new(Arc::new(Lazy {
        name,
        folder: folder.to_owned(),
        voice: OnceLock::new(),
    }))
}

/// What a voice is given for each clause of the text, in IPA.
pub fn sounds_of(text: &str) -> Vec<String> {
    clauses::split(text)
        .iter()
        .map(|clause| ipa::transcribe(&spoken_form::of(clause)))
        .collect()
}

/// A voice that is loaded in the background, so that Sayso is listening before it can speak.
struct Lazy {
    name: VoiceName,
    folder: PathBuf,
    voice: OnceLock<Result<Voice>>,
}

impl Lazy {
    fn voice(&self) -> Result<&Voice> {
        let loaded = self.voice.get_or_init(|| Voice::load(self.name, &self.folder));
        loaded.as_ref().map_err(|cause| anyhow!("{cause:#}"))
    }
}

impl Synthesiser for Arc<Lazy> {
    fn clauses(&self, text: &str) -> Vec<String> {
        clauses::split(text)
    }

    fn synthesise(&self, clause: String, speed: f32) -> BoxFuture<'static, Result<Audio>> {
        let lazy = Self::clone(self);
        Box::pin(async move { tokio::task::spawn_blocking(move || lazy.voice()?.speak_clause(&clause, speed)).await? })
    }

    fn warm_up(&self) -> BoxFuture<'static, ()> {
        let work = self.synthesise("1".to_owned(), 1.0);
        // A failure comes again with the first reply, and is reported then.
        Box::pin(async { drop(work.await) })
    }
}
