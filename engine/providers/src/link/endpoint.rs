//! One server and the key that goes with it.

use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue};
use sayso_language::mask::{MASK, mask};
use sayso_pipeline::Upload;
use sayso_pipeline::data::{Problem, Problems};
use url::{Host, Url};

use super::vendor::variable;
use super::{ApiKey, Fault, Vendor};

/// The longest piece of a server's own words that is shown or spoken, in characters.
const CAUSE_LIMIT: usize = 200;

/// Where a stage's settings say to connect. Reading it needs no key and no network.
#[derive(Clone, Debug)]
pub struct Address {
    vendor: Vendor,
    base_url: Option<String>,
    key_variable: Option<String>,
}

impl Address {
    /// The vendor's service, or wherever its `*_BASE_URL` points, with its `*_API_KEY`.
    pub fn of(vendor: Vendor) -> Self {
        Self {
            vendor,
            base_url: None,
            key_variable: None,
        }
    }

    /// With a stage's own settings on top. A server named here never gets the vendor's key, only `key_variable`.
    pub fn with(self, base_url: Option<&str>, key_variable: Option<&str>) -> Self {
        Self {
            base_url: base_url.map(str::to_owned),
            key_variable: key_variable.map(str::to_owned),
            ..self
        }
    }

    /// For [`sayso_pipeline::Blueprint::check`].
    pub fn check(&self) -> Result<(), Problems> {
        let is_name = |name: &str| {
            name.chars()
                .all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_')
        };
        if self.base_url.as_deref().is_some_and(|url| parse(url).is_none()) {
            let problem = Problem::new("`base_url` is not a web address");
            Err(problem.help("write it like `http://localhost:11434/v1`").into())
        } else if self.key_variable.as_deref().is_some_and(|name| !is_name(name)) {
            let problem = Problem::new("`key_variable` takes the name of an environment variable, not the key itself");
            Err(problem
                .help("write it like `MY_SERVER_API_KEY`, and set that in `.env`")
                .into())
        } else {
            Ok(())
        }
    }

    /// For [`sayso_pipeline::Blueprint::uploads`]. Only the host is shown, since the rest of an address may hold a key.
    pub fn uploads(&self, kinds: impl IntoIterator<Item = &'static str>) -> Vec<Upload> {
        let base = self.base();
        let host = base
            .as_ref()
            .and_then(Url::host_str)
            .unwrap_or(self.vendor.url_variable());
        kinds
            .into_iter()
            .map(|what| Upload {
                what,
                to: host.to_owned(),
            })
            .collect()
    }

    fn base(&self) -> Option<Url> {
        let given = self.base_url.clone().or_else(|| variable(self.vendor.url_variable()));
        parse(given.as_deref().unwrap_or(self.vendor.own_url()))
    }

    /// For a service that always wants a key. It loads the system's certificates, so call it from `build`.
    pub fn endpoint(&self) -> Result<Endpoint, Fault> {
        self.resolve(true)
    }

    /// [`Self::endpoint`], but a server other than the vendor's own may do without a key.
    pub fn endpoint_with_optional_key(&self) -> Result<Endpoint, Fault> {
        self.resolve(false)
    }

    fn resolve(&self, always_needs_key: bool) -> Result<Endpoint, Fault> {
        let vendor = self.vendor;
        let base = self.base().ok_or_else(|| Fault::BadUrl {
            variable: vendor.url_variable().to_owned(),
        })?;
        let is_vendors_own = parse(vendor.own_url()).is_some_and(|own| own.origin() == base.origin());
        let key_variable = self.key_variable.as_deref().unwrap_or(vendor.key_variable()).to_owned();
        let is_named_elsewhere = self.base_url.is_some() && !is_vendors_own;
        let may_have_key = !is_named_elsewhere || self.key_variable.is_some();
        let key = variable(&key_variable).filter(|_| may_have_key).map(ApiKey);
        if key.is_none() && may_have_key && (always_needs_key || is_vendors_own || self.key_variable.is_some()) {
            return Err(Fault::MissingKey { variable: key_variable });
        }
        let mut headers = HeaderMap::new();
        if let Some(ApiKey(key)) = &key {
            let mut value =
                HeaderValue::try_from(format!("{} {key}", vendor.authorization_scheme())).map_err(|_| {
                    Fault::BadKey {
                        variable: key_variable.clone(),
                    }
                })?;
            value.set_sensitive(true);
            headers.insert(AUTHORIZATION, value);
        }
        let name = if is_named_elsewhere {
            base.host_str().unwrap_or_default()
        } else {
            vendor.name()
        }
        .to_owned();
        Ok(Endpoint {
            client: client(&base, headers)?,
            name,
            base,
            key,
            key_variable,
        })
    }
}

/// A socket address means the same server as its `http` twin.
fn parse(text: &str) -> Option<Url> {
    let text = text.trim();
    let url = Url::parse(
        &text
            .strip_prefix("ws")
            .map_or_else(|| text.to_owned(), |rest| format!("http{rest}")),
    )
    .ok()?;
    matches!(url.scheme(), "http" | "https").then_some(url)
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn client(base: &Url, headers: HeaderMap) -> Result<reqwest::Client, Fault> {
    // An error means that it is installed already.
    #[allow(deprecated, reason = "the other back end needs CMake and minutes of C to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // A redirect would take the person's words to a server that they did not name.
    let mut builder = reqwest::Client::builder()
        .default_headers(headers)
        .redirect(reqwest::redirect::Policy::none());
    // A WebSocket starts as an HTTP/1.1 request.
    builder = builder.http1_only();
    if is_loopback(base) {
        builder = builder.no_proxy();
        if base.scheme() == "http" {
            builder = builder.tls_certs_only([]);
        }
    }
    builder.build().map_err(|error| Fault::Unreachable {
        cause: error.to_string(),
    })
}

/// A server, ready to be called. Clones share their connections.
#[derive(Clone)]
pub struct Endpoint {
    pub(super) client: reqwest::Client,
    pub(super) key_variable: String,
    name: String,
    base: Url,
    key: Option<ApiKey>,
}

impl Endpoint {
    /// What to call it aloud and in the cost totals.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The base address followed by `path`, such as `v2/listen`.
    pub fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{path}", self.base.path().trim_end_matches('/')));
        url
    }

    /// Makes a server's own words fit to show and speak: servers quote the key that they were sent.
    pub fn quote(&self, words: &str) -> String {
        let words = self
            .key
            .as_ref()
            .map_or_else(|| words.to_owned(), |ApiKey(key)| words.replace(key, MASK));
        crate::screen::one_line(&mask(&words), CAUSE_LIMIT)
            .trim_end_matches('.')
            .to_owned()
    }
}
