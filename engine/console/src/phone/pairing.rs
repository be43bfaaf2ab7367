//! The paired devices. `sayso pair` and a running Sayso share them through one file, so neither needs the other.

use std::fs::File;
use std::net::SocketAddr;
use std::path::Path;

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp};
use sayso_pipeline::Services;
use sayso_pipeline::data::StateFile;
use serde::{Deserialize, Serialize};

use super::PhoneSettings;
use super::endpoint::{Identity, LinkAddress, local_address};
use super::protocol::{PairAnswer, PairRequest};
use crate::secret::{self, Hashed};

pub const CODE_LASTS: SignedDuration = SignedDuration::from_mins(15);
const LONGEST_NAME: usize = 60;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Device {
    /// Never given to another device, even after this one is revoked.
    pub number: u32,
    pub name: String,
    pub paired: Timestamp,
    token: Hashed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Paired {
    pub endpoint: Option<LinkAddress>,
    pub devices: Vec<Device>,
    /// The one code that can be used, and when it expires.
    code: Option<(Hashed, Timestamp)>,
    pub(super) last_number: u32,
}

impl Paired {
    /// Where to listen, if anyone could connect.
    pub fn open_endpoint(&self, now: Timestamp) -> Option<&LinkAddress> {
        let is_awaited = self.code.as_ref().is_some_and(|(_, expires)| now < *expires);
        self.endpoint
            .as_ref()
            .filter(|_| is_awaited || !self.devices.is_empty())
    }

    pub fn device_with(&self, token: &str) -> Option<u32> {
        let token = Hashed::of(token);
        self.devices
            .iter()
            .find(|device| device.token == token)
            .map(|device| device.number)
    }
}

pub struct Invitation {
    /// The code is in the fragment, which a browser sends to nobody.
    pub url: String,
    pub endpoint: LinkAddress,
    /// Devices that were paired before have a new address to use or a new authority to trust.
    pub strands_devices: bool,
}

impl Invitation {
    /// In block characters, where a filled block is a dark module.
    pub fn qr_code(&self) -> Result<String> {
        Ok(qrcode::QrCode::new(&self.url)
            .map_err(anyhow::Error::msg)?
            .render::<qrcode::render::unicode::Dense1x2>()
            .build())
    }
}

/// Every method blocks on the disk.
#[derive(Clone)]
pub struct Pairing {
    file: StateFile,
}

impl Pairing {
    pub fn in_folder(data_folder: &Path) -> Self {
        Self {
            file: StateFile::new(data_folder, "phones.json"),
        }
    }

    /// Sets a damaged file aside, and tells the person, so that phones can be paired again.
    pub(super) fn check(&self, services: &Services) {
        if let Err(error) = self.file.load::<Paired>(services) {
            services.announce(error.to_string());
        }
    }

    pub fn read(&self) -> Result<Paired> {
        Ok(self.file.read()?.unwrap_or_default())
    }

    /// Makes a new code, which replaces any earlier one.
    pub fn invite(&self, settings: &PhoneSettings, now: Timestamp) -> Result<Invitation> {
        let address = SocketAddr::new(settings.address.map_or_else(local_address, Ok)?, settings.port);
        let (host, own, code) = (
            settings.host.as_ref().map(|it| it.to_lowercase()),
            settings.own_identity()?,
            secret::generate()?,
        );
        self.update(|paired| {
            let kept = paired
                .endpoint
                .as_ref()
                .filter(|old| old.still_serves(address.ip(), host.as_deref(), now));
            let identity = own.or(kept.map(|old| old.identity.clone()));
            let identity = identity.map_or_else(|| Identity::issue(address.ip(), host.as_deref(), now), Ok)?;
            let endpoint = LinkAddress {
                address,
                host,
                identity,
            };
            endpoint.tls()?;
            let has_moved = paired.endpoint.replace(endpoint.clone()).is_some_and(|old| {
                (old.host_and_port(), old.authority()) != (endpoint.host_and_port(), endpoint.authority())
            });
            paired.code = Some((Hashed::of(&code), now + CODE_LASTS));
            let url = format!("https://{}/#code={code}", endpoint.host_and_port());
            Ok(Invitation {
                url,
                endpoint,
                strands_devices: has_moved && !paired.devices.is_empty(),
            })
        })
    }

    /// Trades the code for a token. `None` if it is wrong, used or expired.
    pub fn redeem(&self, request: &PairRequest, now: Timestamp) -> Result<Option<PairAnswer>> {
        let given = Hashed::of(request.code.trim());
        let fits = |(code, expires): &(Hashed, Timestamp)| *code == given && now < *expires;
        // A stranger's guess costs no write.
        if !self.read()?.code.as_ref().is_some_and(fits) {
            return Ok(None);
        }
        let token = secret::generate()?;
        self.update(|paired| {
            Ok(paired.code.take_if(|code| fits(code)).map(|_| {
                paired.last_number += 1;
                // The name is shown in a terminal.
                let name = request
                    .name
                    .chars()
                    .filter(|it| !it.is_control())
                    .take(LONGEST_NAME)
                    .collect();
                paired.devices.push(Device {
                    number: paired.last_number,
                    name,
                    paired: now,
                    token: Hashed::of(&token),
                });
                PairAnswer {
                    device: paired.last_number,
                    token,
                }
            }))
        })
    }

    /// One device, or with `None` all of them and any unused code. Returns those that were revoked.
    pub fn revoke(&self, number: Option<u32>) -> Result<Vec<Device>> {
        self.update(|paired| {
            paired.code.take_if(|_| number.is_none());
            Ok(paired
                .devices
                .extract_if(.., |device| number.is_none_or(|number| number == device.number))
                .collect())
        })
    }

    fn update<T>(&self, change: impl FnOnce(&mut Paired) -> Result<T>) -> Result<T> {
        let path = self.file.path();
        let folder = path.parent().unwrap_or(&path);
        let lock = std::fs::create_dir_all(folder).and_then(|()| File::create(path.with_extension("lock")));
        let _lock = lock
            .and_then(|file| file.lock().map(|()| file))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let mut paired: Paired = self.file.read_or_set_aside()?.unwrap_or_default();
        let result = change(&mut paired)?;
        Ok(self.file.write(&paired).map(|()| result)?)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn invite(pairing: &Pairing, now: Timestamp) -> (PairRequest, Invitation) {
        let settings = PhoneSettings {
            address: Some([127, 0, 0, 1].into()),
            ..PhoneSettings::default()
        };
        let invitation = pairing.invite(&settings, now).unwrap();
        let code = invitation.url.split_once("#code=").unwrap().1.to_owned();
        (
            PairRequest {
                code,
                name: "Mine\x1b[2J".into(),
            },
            invitation,
        )
    }

    #[test]
    fn a_code_works_once_and_only_in_time_and_no_secret_is_stored() {
        let (folder, now) = (tempfile::tempdir().unwrap(), Timestamp::now());
        let pairing = Pairing::in_folder(folder.path());
        let (request, _) = invite(&pairing, now);
        assert!(pairing.redeem(&request, now + CODE_LASTS).unwrap().is_none());
        assert!(pairing.read().unwrap().open_endpoint(now + CODE_LASTS).is_none());
        let answer = pairing.redeem(&request, now).unwrap().unwrap();
        assert!(pairing.redeem(&request, now).unwrap().is_none());
        let (text, paired) = (
            std::fs::read_to_string(pairing.file.path()).unwrap(),
            pairing.read().unwrap(),
        );
        assert!(!text.contains(&answer.token) && !text.contains(&request.code));
        assert_eq!(
            text.matches("BEGIN PRIVATE KEY").count(),
            1,
            "the authority's key is not kept"
        );
        assert_eq!(
            pairing.file.path().metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
        assert_eq!(
            (paired.device_with(&answer.token), paired.devices[0].name.as_str()),
            (Some(1), "Mine[2J")
        );
    }

    #[test]
    fn the_authority_is_kept_until_it_nears_its_end_and_numbers_are_never_reused() {
        let (folder, now) = (tempfile::tempdir().unwrap(), Timestamp::now());
        let pairing = Pairing::in_folder(folder.path());
        let (request, first) = invite(&pairing, now);
        pairing.redeem(&request, now).unwrap();
        pairing.revoke(Some(1)).unwrap();
        let (request, second) = invite(&pairing, now);
        assert_eq!(
            (pairing.redeem(&request, now).unwrap().unwrap().device, &second.endpoint),
            (2, &first.endpoint)
        );
        assert!(
            invite(&pairing, now + SignedDuration::from_hours(24 * 800))
                .1
                .strands_devices
        );
    }
}
