//! The `phone` stage's settings, which `sayso pair` reads too.

use std::collections::HashMap;
use std::net::IpAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use sayso_pipeline::data::{Problem, Problems, check_range};
use sayso_pipeline::{Blueprint, InputChoice, Port, Rate, Services, Upload};
use schemars::JsonSchema;
use serde::Deserialize;

use super::camera::Cameras;
use super::endpoint::Identity;
use super::protocol::UPLINK_RATE;
use super::{AUDIO, Pairing, PhoneStage, SPEECH};
use crate::console::full_path;

/// Paired phones. Nothing listens until `sayso pair`, and a change here takes effect at the next `sayso pair`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PhoneSettings {
    /// The IP address to listen on. By default, this machine's address on the private network.
    pub(super) address: Option<IpAddr>,
    pub(super) port: u16,
    /// The name by which phones reach this machine, such as `studio.local`. By default they use the address.
    pub(super) host: Option<String>,
    /// A certificate chain of your own, in PEM, in place of the one that Sayso issues.
    pub(super) certificate: Option<PathBuf>,
    /// Its private key, in PEM.
    pub(super) key: Option<PathBuf>,
}

impl Default for PhoneSettings {
    fn default() -> Self {
        Self {
            address: None,
            port: 8798,
            host: None,
            certificate: None,
            key: None,
        }
    }
}

impl PhoneSettings {
    pub(super) fn own_identity(&self) -> Result<Option<Identity>, Problem> {
        match (&self.certificate, &self.key) {
            (Some(certificate), Some(key)) => Ok(Some(Identity::Own {
                certificate: full_path("certificate", certificate)?,
                key: full_path("key", key)?,
            })),
            (None, None) => Ok(None),
            _ => Err(Problem::new("`certificate` and `key` go together").help("set both, or neither")),
        }
    }
}

impl Blueprint for PhoneSettings {
    const KIND: &'static str = "phone";
    type Stage = PhoneStage;

    fn ports(&self) -> Vec<Port> {
        vec![AUDIO.port().rate(Rate::Hz(UPLINK_RATE)), SPEECH.port()]
    }

    fn uploads(&self) -> Vec<Upload> {
        vec![Upload {
            what: "replies and events of its own turns",
            to: "a paired phone".to_owned(),
        }]
    }

    fn check(&self, _: &Arc<Services>) -> Result<(), Problems> {
        let mut problems = Problems::default();
        problems.keep(self.own_identity());
        problems.keep(check_range("port", self.port, 1..=u16::MAX));
        if self.host.is_none() && self.address.is_some_and(|address| address.is_unspecified()) {
            problems.push(
                Problem::new("a phone cannot connect to that `address`").help("set `host` to this machine's name"),
            );
        }
        let is_name =
            |host: &str| matches!(url::Host::parse(host), Ok(url::Host::Domain(name)) if name == host.to_lowercase());
        if let Some(host) = self.host.as_ref().filter(|host| !is_name(host)) {
            let problem = Problem::new(format!("`{host}` is not a host name"));
            problems.push(problem.help("write the name alone, as in `studio.local`; an IP address goes in `address`"));
        }
        problems.or(())
    }

    fn build(&self, services: &Arc<Services>) -> Result<PhoneStage> {
        if matches!(services.session.input, InputChoice::Microphone | InputChoice::Phone) {
            Pairing::in_folder(&services.session.data_folder).check(services);
        }
        let (cameras, services) = (Cameras::shared(services)?, Arc::clone(services));
        Ok(PhoneStage {
            settings: self.clone(),
            services,
            cameras,
            handsets: HashMap::new(),
            has_looked: false,
        })
    }
}
