//! A stand-in for a System One server. It checks requests as the real one does, and picks by a script.
//! What it picks says nothing about any model's accuracy.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router, routing};
use serde_json::{Map, Value, json};

use super::Server;

/// The one key that the stand-ins of these vendors refuse.
pub const WRONG_KEY: &str = "wrong-key-0123";

/// What goes wrong with one request.
pub enum Fault {
    Status(u16),
    Silence,
    /// Changes the `answers` of a good reply.
    Spoil(fn(&mut Value)),
    Reply(u16, Value),
}

struct Rule {
    said: Vec<String>,
    picks: Map<String, Value>,
}

pub struct Behaviour {
    pub delay: Duration,
    pub faults: VecDeque<Fault>,
    /// As a local server does.
    pub needs_no_key: bool,
    /// No `outcome` is answered until a question of this name has been asked.
    pub judges_only_after: Option<&'static str>,
    pub max_options: usize,
    pub max_bytes: usize,
    pub requests: Vec<Value>,
    /// Each good reply, with when it was made.
    pub replies: Vec<(Instant, Value)>,
    rules: Vec<Rule>,
}

pub struct SystemOne {
    server: Server,
    behaviour: Arc<Mutex<Behaviour>>,
}

impl SystemOne {
    pub fn start() -> Self {
        let behaviour = Arc::new(Mutex::new(Behaviour {
            delay: Duration::ZERO,
            faults: VecDeque::new(),
            needs_no_key: false,
            judges_only_after: None,
            max_options: 255,
            max_bytes: 256_000,
            requests: Vec::new(),
            replies: Vec::new(),
            rules: Vec::new(),
        }));
        let router = Router::new()
            .route("/v1/systemone", routing::post(serve))
            .with_state(behaviour.clone());
        Self {
            server: Server::start(router),
            behaviour,
        }
    }

    /// For `TYPESAFE_BASE_URL`.
    pub fn url(&self) -> String {
        self.server.url().to_string()
    }

    pub fn behaviour(&self) -> MutexGuard<'_, Behaviour> {
        self.behaviour.lock().unwrap()
    }

    /// Scripts one instruction: wherever these words come, it picks this tool, and the options that give these `args`.
    /// A list of values splits the probability between them.
    pub fn picks(&self, said: &str, tool: &str, args: Value) -> &Self {
        self.answers(said, args).answers(said, json!({ "tool": tool }))
    }

    /// Scripts any other question about these words by its name, such as `relation`, `answer` or `outcome`.
    pub fn answers(&self, said: &str, picks: Value) -> &Self {
        let (said, rules) = (words(said), &mut self.behaviour().rules);
        let picks = picks.as_object().cloned().unwrap();
        match rules.iter_mut().find(|rule| rule.said == said) {
            Some(rule) => rule.picks.extend(picks),
            None => rules.push(Rule { said, picks }),
        }
        self
    }
}

impl Behaviour {
    fn is_holding_judgements(&self) -> bool {
        self.judges_only_after
            .is_some_and(|name| !self.requests.iter().any(|request| asks(request, name)))
    }
}

fn asks(request: &Value, name: &str) -> bool {
    request["questions"]
        .as_object()
        .is_some_and(|questions| questions.keys().any(|key| key.starts_with(name)))
}

async fn serve(
    State(behaviour): State<Arc<Mutex<Behaviour>>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    let (delay, fault) = {
        let mut behaviour = behaviour.lock().unwrap();
        behaviour.requests.push(request.clone());
        (behaviour.delay, behaviour.faults.pop_front())
    };
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    while asks(&request, "outcome") && behaviour.lock().unwrap().is_holding_judgements() {
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    if matches!(fault, Some(Fault::Silence)) {
        return std::future::pending().await;
    }
    let mut behaviour = behaviour.lock().unwrap();
    let key = headers
        .get("authorization")
        .and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
    let detail = |kind: &str, message: &str| json!({ "detail": { "error_type": kind, "message": message } });
    let (status, body) = match fault {
        Some(Fault::Reply(status, body)) => (status, body),
        Some(Fault::Status(status)) => (status, json!({ "detail": "Try again later" })),
        _ if key == Some(WRONG_KEY) || (key.is_none() && !behaviour.needs_no_key) => {
            (401, detail("authentication_error", "Unknown key"))
        }
        _ if request.to_string().len() > behaviour.max_bytes => (400, detail("max_tokens_exceeded", "Too long")),
        _ if let Some(flaw) = flaw(&request, behaviour.max_options) => (
            422,
            json!({ "detail": [{ "loc": ["body"], "msg": flaw, "type": "value_error" }] }),
        ),
        fault => {
            let questions = request["questions"].as_object().unwrap();
            let answer = |(key, question): (&String, &Value)| {
                (
                    key.clone(),
                    answer(
                        key,
                        question["criteria"].as_object().unwrap(),
                        &request["state"],
                        &behaviour.rules,
                    ),
                )
            };
            let usage = json!({ "input_tokens": request.to_string().len() / 4, "output_tokens": 20 * questions.len() });
            let answers: Map<_, _> = questions.iter().map(answer).collect();
            let mut reply = json!({ "model": "stand-in", "answers": answers, "usage": usage });
            match fault {
                Some(Fault::Spoil(spoil)) => spoil(&mut reply["answers"]),
                _ => behaviour.replies.push((Instant::now(), reply.clone())),
            }
            (200, reply)
        }
    };
    (StatusCode::from_u16(status).unwrap(), Json(body)).into_response()
}

fn flaw(request: &Value, max_options: usize) -> Option<&'static str> {
    let has_only = |it: &Value, keys: &[&str]| {
        it.as_object()
            .is_some_and(|it| it.len() == keys.len() && keys.iter().all(|key| it.contains_key(*key)))
    };
    let is_content = |it: &Value| it.is_string() || it.is_object() || it.is_array();
    if !has_only(request, &["model", "state", "questions"]) || !is_content(&request["state"]) {
        return Some("a request has a model, a state and questions");
    }
    let is_choice = |question: &Value| {
        let options = question["criteria"]
            .as_object()
            .filter(|it| (2..=max_options).contains(&it.len()));
        has_only(question, &["type", "instructions", "criteria"])
            && question["type"] == "choice"
            && is_content(&question["instructions"])
            && options.is_some_and(|options| options.values().all(|it| it.is_null() || is_content(it)))
    };
    let questions = request["questions"]
        .as_object()
        .filter(|questions| !questions.is_empty());
    (!questions.is_some_and(|it| it.values().all(is_choice))).then_some("a choice has too few or too many options")
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace()
        .map(|word| word.trim_matches(|it: char| !it.is_alphanumeric()).to_lowercase())
        .collect()
}

fn find(run: &[String], within: &[String]) -> Option<usize> {
    within.windows(run.len()).position(|window| window == run)
}

/// The rule whose words come first in `text`, and where they end.
fn first_rule<'a>(text: &Value, rules: &'a [Rule]) -> Option<(&'a Rule, usize)> {
    let said = words(text.as_str()?);
    let found = rules.iter().filter_map(|rule| Some((rule, find(&rule.said, &said)?)));
    let (rule, start) = found.min_by_key(|(rule, start)| (*start, usize::MAX - rule.said.len()))?;
    Some((rule, start + rule.said.len()))
}

/// The options that the script wants for one question, as ids or as names without their `#id`.
fn wanted(key: &str, state: &Value, rules: &[Rule]) -> Vec<String> {
    let (kind, parameter) = key
        .split_once('.')
        .map(|(kind, rest)| (kind, rest.split('.').next().unwrap()))
        .unwrap_or((key, ""));
    let list = |name: &str| state[name].as_array().cloned().unwrap_or_default();
    let passages: Vec<_> = [state["request"].clone()]
        .into_iter()
        .chain(list("corrections"))
        .collect();
    let scripted = |name: &str| {
        let mut latest_first = [&state["new_words"]].into_iter().chain(passages.iter().rev());
        let value = latest_first.find_map(|text| first_rule(text, rules)?.0.picks.get(name).cloned());
        let values = value
            .map(|value| value.as_array().cloned().unwrap_or(vec![value]))
            .unwrap_or_default();
        values
            .iter()
            .map(|it| it.as_str().map_or(it.to_string(), str::to_owned))
            .collect::<Vec<_>>()
    };
    let word_of = |name: &str, passages: &[Value], is_last: bool| {
        let all = words(&passages.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "));
        let place = |run: Vec<String>| {
            let start = all.windows(run.len()).rposition(|window| window == run)?;
            Some(format!("word {}", start + if is_last { run.len() } else { 1 }))
        };
        scripted(name).iter().filter_map(|text| place(words(text))).collect()
    };
    let or = |name: &str, usual: &str| {
        Some(scripted(name))
            .filter(|it| !it.is_empty())
            .unwrap_or(vec![usual.to_owned()])
    };
    match kind {
        "boundary" => first_rule(&state["request"], rules)
            .map(|(_, end)| format!("word {}", end + 1))
            .into_iter()
            .collect(),
        "argument" => scripted(parameter),
        "first_word" | "last_word" => word_of(parameter, &passages, kind == "last_word"),
        "corrected_word" => word_of(kind, &list("unfinished"), false),
        "added_work" => word_of(kind, &[state["new_words"].clone()], false),
        "relation" => or(kind, "replace"),
        "outcome" => or(kind, "complete"),
        "object" => or(kind, "intended"),
        _ => scripted(kind),
    }
}

fn answer(key: &str, options: &Map<String, Value>, state: &Value, rules: &[Rule]) -> Value {
    let wanted = wanted(key, state, rules);
    let fits = |id: &&String| {
        let name = id.rsplit_once(" #").map_or(id.as_str(), |(name, _)| name);
        wanted
            .iter()
            .any(|it| it.eq_ignore_ascii_case(id) || it.eq_ignore_ascii_case(name))
    };
    let mut leaders: Vec<_> = options.keys().filter(fits).collect();
    if leaders.is_empty() {
        leaders.extend(options.keys().next_back());
    }
    // Two decimals, as the real service gives, so the sum can miss 1.
    let (top, count) = ((99.0 / leaders.len() as f64).floor() / 100.0, options.len() as f64);
    let probabilities: Map<_, _> = options
        .keys()
        .map(|id| (id.clone(), json!(if leaders.contains(&id) { top } else { 0.0 })))
        .collect();
    let confidence = ((count * top - 1.0) / (count - 1.0)).max(0.0);
    json!({ "type": "choice", "choice": leaders[0], "confidence": confidence, "probabilities": probabilities })
}
