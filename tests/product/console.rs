//! The console and the phone link. Everything binds and connects on loopback alone.

mod api;
#[cfg(target_os = "linux")]
mod browser;
mod link;
#[cfg(target_os = "linux")]
mod pages;
mod sparql;

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

use crate::support::phone::{choose_crypto, configure_link, invite};
use crate::support::{Home, Running};

/// A command that the gate asks about, and that does no harm.
const RISKY: &str = "launch the rocket";
const RISKY_TOOL: &str = "tools:
  rocket:
    description: A test's tool.
    phrases: [launch rocket]
    risk: irreversible
    does: { get_status: {} }
    say: { ask: Launch it?, done: Launched. }
";

/// `sayso run --input phone`.
pub struct Served {
    sayso: Running,
    #[cfg_attr(
        not(target_os = "linux"),
        expect(dead_code, reason = "only the tests in Chromium open it")
    )]
    url: String,
    origin: String,
    token: String,
}

impl Served {
    pub fn start(home: &Home, options: &[&str]) -> Self {
        choose_crypto();
        let mut sayso = home.start(&[&["run", "--json", "--input", "phone", "--output", "desk.wav"], options].concat());
        let url = sayso.wait_for("ready")["console"].as_str().unwrap().to_owned();
        let (origin, token) = url.split_once("/?token=").unwrap();
        Self {
            origin: origin.to_owned(),
            token: token.to_owned(),
            url,
            sayso,
        }
    }

    fn anonymous(&self, method: Method, path: &str) -> RequestBuilder {
        reqwest::Client::builder()
            .no_proxy()
            .build()
            .unwrap()
            .request(method, format!("{}{path}", self.origin))
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.anonymous(method, path).bearer_auth(&self.token)
    }

    pub async fn get(&self, path: &str) -> Value {
        self.request(Method::GET, path)
            .send()
            .await
            .unwrap()
            .json()
            .await
            .unwrap()
    }

    async fn type_command(&self, text: &str) {
        assert_eq!(
            status(self.request(Method::POST, "/api/turns").json(&json!({ "text": text }))).await,
            202
        );
    }
}

async fn status(request: RequestBuilder) -> u16 {
    request.send().await.unwrap().status().as_u16()
}

/// The pictures in the workspace, each with its note.
fn captures(home: &Home) -> Vec<(Vec<u8>, String)> {
    let files = home
        .path()
        .join("workspace")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let pictures = files.filter(|path| path.extension().is_some_and(|extension| extension != "md"));
    pictures
        .map(|path| {
            (
                std::fs::read(&path).unwrap(),
                std::fs::read_to_string(path.with_extension("md")).unwrap(),
            )
        })
        .collect()
}
