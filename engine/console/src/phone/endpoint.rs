//! Where the link listens, and the certificate that it shows there.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use jiff::{SignedDuration, Timestamp, tz::TimeZone};
use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, CidrSubnet, DnType, ExtendedKeyUsagePurpose, GeneralSubtree,
    IsCa, KeyPair, KeyUsagePurpose, NameConstraints,
};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const DAY: SignedDuration = SignedDuration::from_hours(24);
/// iOS refuses a server certificate that is valid for more than 825 days.
const DAYS_VALID: i32 = 820;
const DAYS_LEFT_AT_RENEWAL: i32 = 60;
/// A constraint binds only the kinds of name that it lists, so an authority for an address lists this name too.
const NO_NAME: &str = "sayso.invalid";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkAddress {
    pub address: SocketAddr,
    /// The name by which phones reach it, if not by the address.
    pub host: Option<String>,
    pub identity: Identity,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Identity {
    /// In PEM. The authority's own key was never stored, so it can vouch for nothing else.
    Issued {
        authority: String,
        certificate: String,
        key: String,
        expires: Timestamp,
    },
    /// The person's own files.
    Own { certificate: PathBuf, key: PathBuf },
}

impl LinkAddress {
    /// As a browser writes it in the Host header.
    pub fn host_and_port(&self) -> String {
        let whole = self.host.as_ref().map_or(self.address.to_string(), |host| {
            format!("{host}:{}", self.address.port())
        });
        whole.strip_suffix(":443").unwrap_or(&whole).to_owned()
    }

    pub fn authority(&self) -> Option<&str> {
        match &self.identity {
            Identity::Issued { authority, .. } => Some(authority),
            Identity::Own { .. } => None,
        }
    }

    /// The authority's SHA-256 fingerprint, as a phone's settings show it.
    pub fn fingerprint(&self) -> Option<String> {
        let der = CertificateDer::from_pem_slice(self.authority()?.as_bytes()).ok()?;
        Some(
            Sha256::digest(der)
                .iter()
                .map(|byte| format!("{byte:02X}"))
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    /// Whether its issued certificate can go on serving there, which spares the phones trusting a new one.
    pub fn still_serves(&self, address: IpAddr, host: Option<&str>, now: Timestamp) -> bool {
        let is_same = self.host.as_deref() == host && (host.is_some() || self.address.ip() == address);
        is_same
            && matches!(self.identity, Identity::Issued { expires, .. } if now + DAY * DAYS_LEFT_AT_RENEWAL < expires)
    }

    pub fn tls(&self) -> Result<Arc<ServerConfig>> {
        let read = |path: &PathBuf| std::fs::read(path).with_context(|| format!("cannot read {}", path.display()));
        let (chain, key) = match &self.identity {
            Identity::Issued { certificate, key, .. } => (certificate.clone().into_bytes(), key.clone().into_bytes()),
            Identity::Own { certificate, key } => (read(certificate)?, read(key)?),
        };
        let chain: Vec<_> = CertificateDer::pem_slice_iter(&chain).map_while(Result::ok).collect();
        anyhow::ensure!(
            !chain.is_empty(),
            "`phone.certificate` holds no certificate in PEM form"
        );
        let key = PrivateKeyDer::from_pem_slice(&key).context("`phone.key` holds no unencrypted key in PEM form")?;
        #[expect(
            deprecated,
            reason = "certificates need ring already, and one crypto library is enough to build"
        )]
        let provider = rustls::crypto::ring::default_provider();
        let config = ServerConfig::builder_with_provider(provider.into()).with_safe_default_protocol_versions()?;
        let config = config.with_no_client_auth().with_single_cert(chain, key);
        Ok(Arc::new(
            config.context("`phone.key` does not go with `phone.certificate`")?,
        ))
    }
}

impl Identity {
    /// A new authority that is restricted to this one host, and a certificate from it.
    pub fn issue(address: IpAddr, host: Option<&str>, now: Timestamp) -> Result<Self> {
        let name = host.map_or(address.to_string(), str::to_owned);
        let expires = now + DAY * DAYS_VALID;
        let date = |at: Timestamp| {
            let date = at.to_zoned(TimeZone::UTC).date();
            rcgen::date_time_ymd(date.year().into(), date.month() as u8, date.day() as u8)
        };
        let params = |names: Vec<String>, title: String| {
            let mut params = CertificateParams::new(names)?;
            params.distinguished_name.push(DnType::CommonName, title);
            (params.not_before, params.not_after) = (date(now - DAY), date(expires));
            Ok::<_, rcgen::Error>(params)
        };

        let mut authority = params(Vec::new(), format!("Sayso on {name}"))?;
        authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let this_address = CidrSubnet::from_addr_prefix(address, if address.is_ipv4() { 32 } else { 128 });
        let permitted_subtrees = vec![
            GeneralSubtree::IpAddress(this_address),
            GeneralSubtree::DnsName(host.unwrap_or(NO_NAME).to_owned()),
        ];
        authority.name_constraints = Some(NameConstraints {
            permitted_subtrees,
            excluded_subtrees: Vec::new(),
        });
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate()?)?;

        let mut server = params(vec![name], "Sayso phone link".to_owned())?;
        server.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        server.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        let certificate = server.signed_by(&key, &authority)?.pem();
        Ok(Self::Issued {
            authority: authority.pem(),
            certificate,
            key: key.serialize_pem(),
            expires,
        })
    }
}

/// This machine's address on the local network.
pub fn local_address() -> Result<IpAddr> {
    let addresses = if_addrs::get_if_addrs()?
        .into_iter()
        .filter(if_addrs::Interface::is_oper_up)
        .map(|it| it.ip());
    likeliest(addresses)
        .map(IpAddr::V4)
        .context("this machine is on no private network; join one, or set `phone.address`")
}

/// Never a public address. Homes mostly use 192.168, and containers mostly use 172.
fn likeliest(addresses: impl Iterator<Item = IpAddr>) -> Option<Ipv4Addr> {
    let private = addresses.filter_map(|address| match address {
        IpAddr::V4(address) if address.is_private() => Some(address),
        _ => None,
    });
    private.min_by_key(|address| [192, 10, 172].iter().position(|first| *first == address.octets()[0]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_address_is_a_private_one_or_none() {
        let pick =
            |addresses: &[&str]| likeliest(addresses.iter().map(|it| it.parse().unwrap())).map(|it| it.to_string());
        assert_eq!(
            pick(&["127.0.0.1", "172.17.0.1", "203.0.113.5", "192.168.1.20"]).unwrap(),
            "192.168.1.20"
        );
        assert_eq!(pick(&["127.0.0.1", "203.0.113.5", "::1"]), None);
    }
}
