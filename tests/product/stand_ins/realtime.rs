//! A stand-in for OpenAI Realtime. It refuses what the service refuses, and finds turns by loudness.

mod session;

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::Router;
use axum::extract::{Query, State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use axum::routing::get;
use serde_json::Value;

use super::script::{Answer, Answers, OPENAI_KEY};
use super::{Server, chat};
use crate::support::Home;

/// The stand-in's voice is a hum of this length for each word.
pub const MS_PER_WORD: usize = 100;

pub struct Script {
    pub answers: Answers,
    /// What each committed turn is transcribed as. `None` is a transcript that never comes.
    pub transcripts: VecDeque<Option<&'static str>>,
    pub transcript_delay: Duration,
    pub lifetime: Duration,
    /// An error code with which every connection fails once it has opened.
    pub fails_with: Option<&'static str>,
}

impl Script {
    pub fn new(answers: impl IntoIterator<Item = Answer>) -> Self {
        Self {
            answers: Answers(answers.into_iter().collect()),
            transcripts: VecDeque::new(),
            transcript_delay: Duration::ZERO,
            lifetime: Duration::from_secs(3600),
            fails_with: None,
        }
    }

    pub fn hearing(self, transcripts: &[&'static str]) -> Self {
        Self {
            transcripts: transcripts.iter().copied().map(Some).collect(),
            ..self
        }
    }
}

pub struct Log {
    script: Script,
    pub attempts: usize,
    /// Every frame of either side, with its connection and its kind in `tests/fidelity/openai_models.py`.
    pub frames: Vec<(usize, &'static str, Value)>,
    /// What the client did that the service would refuse.
    pub complaints: Vec<String>,
}

pub struct RealtimeStandIn {
    server: Server,
    log: Arc<Mutex<Log>>,
}

impl RealtimeStandIn {
    /// The same address also answers one chat completion, as OpenAI's does.
    pub fn start(script: Script) -> Self {
        let log = Arc::new(Mutex::new(Log {
            script,
            attempts: 0,
            frames: Vec::new(),
            complaints: Vec::new(),
        }));
        let router = Router::new().route("/v1/realtime", get(upgrade).with_state(log.clone()));
        let router = router.route("/v1/chat/completions", chat::route([super::script::say("Ready.")]).0);
        Self {
            server: Server::start(router),
            log,
        }
    }

    pub fn url(&self) -> String {
        format!("{}/v1", self.server.url())
    }

    pub fn serve(&self, home: Home) -> Home {
        home.with_env("OPENAI_BASE_URL", self.url())
            .with_env("OPENAI_API_KEY", OPENAI_KEY)
    }

    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap()
    }

    /// The client's frames whose type starts with this.
    pub fn received(&self, kind: &str) -> Vec<Value> {
        let is_wanted = |frame: &Value| frame["type"].as_str().unwrap().starts_with(kind);
        let log = self.log();
        log.frames
            .iter()
            .filter(|(_, side, it)| *side == "realtime_client" && is_wanted(it))
            .map(|it| it.2.clone())
            .collect()
    }

    #[track_caller]
    pub fn assert_no_complaints(&self) {
        assert_eq!(self.log().complaints, [""; 0]);
    }

    #[track_caller]
    pub fn assert_faithful(&self) {
        self.assert_no_complaints();
        super::assert_valid(
            "openai_models",
            self.log().frames.iter().map(|(_, kind, frame)| (*kind, frame.clone())),
        );
    }
}

async fn upgrade(
    State(log): State<Arc<Mutex<Log>>>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let number = {
        let mut log = log.lock().unwrap();
        log.attempts += 1;
        log.attempts
    };
    if let Some(refusal) = chat::refuse_key(&headers) {
        return refusal;
    } else if !headers.contains_key("authorization")
        || headers.contains_key("openai-beta")
        || !query.contains_key("model")
    {
        return chat::refuse(
            StatusCode::BAD_REQUEST,
            "invalid_request",
            "a key and a model, and no beta header",
        );
    }
    upgrade.on_upgrade(move |socket| session::run(socket, log, number))
}
