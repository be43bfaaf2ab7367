//! The real stages in this process, over a simulated desktop and the stand-ins.

use std::sync::Arc;

use sayso_desktop::simulated::Simulated;
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::{Request, Say};
use sayso_pipeline::{Assembly, Event, Record, Rig, Services, Session, Signal, Source, Turn};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::stand_ins::system_one::SystemOne;
use crate::support::{checkout, models_folder};

pub struct Graph {
    pub rig: Rig,
    pub desktop: Arc<Simulated>,
    pub records: Vec<Record>,
    _home: TempDir,
}

/// An editor in front, and two more apps installed.
pub fn apps() -> Value {
    let controls = json!([
        { "role": "text_field", "name": "Body", "focused": true, "multiline": true },
        { "role": "slider", "name": "Zoom", "range": { "current": 100, "min": 0, "max": 400 } },
    ]);
    json!([
        { "name": "Notes", "open": true, "buttons": ["Bold", "Italic", "Underline"], "controls": controls },
        { "name": "Calculator", "buttons": ["7", "8"] },
        { "name": "Browser", "categories": ["WebBrowser"] },
    ])
}

/// A stage's settings for a stand-in, with `more` on top.
pub fn settings(url: String, mut more: Value) -> Value {
    more["base_url"] = url.into();
    more
}

impl Graph {
    pub async fn start(yaml: &str, apps: Value, adjust: impl FnOnce(&mut Session)) -> Self {
        let (home, mut assembly) = (tempfile::tempdir().unwrap(), Assembly::default());
        crate::parts::register(&mut assembly);
        let mut session = Session {
            models_folder: models_folder(),
            ..Session::scratch(home.path())
        };
        adjust(&mut session);
        let services = Arc::new(Services::new(session, Library::from_checkout(checkout())).unwrap());
        let desktop = Arc::new(Simulated::new(serde_json::from_value(apps).unwrap()));
        sayso_executor::connect(&services, desktop.clone());
        assembly.equip(&services);
        let graph = compile_fragment(yaml, &assembly.stages, &services).unwrap_or_else(|problems| panic!("{problems}"));
        Self {
            rig: Rig::start(graph, services).await.unwrap(),
            desktop,
            records: Vec::new(),
            _home: home,
        }
    }

    /// `llm` and everything from the dispatcher on.
    pub fn planner_yaml(jev: &SystemOne, more: Value) -> String {
        jev.behaviour().needs_no_key = true;
        let stages = json!({ "llm": { "system_one": settings(jev.url(), more) } });
        let flow = ["llm -> dispatcher", "verifier.outcome -> llm.outcome"];
        json!({ "include": ["parts/hands.yaml"], "stages": stages, "flow": flow }).to_string()
    }

    pub async fn planner(jev: &SystemOne, more: Value, apps: Value) -> Self {
        Self::start(&Self::planner_yaml(jev, more), apps, |_| {}).await
    }

    /// Begins a turn as `wake` would.
    pub fn begin_turn(&mut self) -> Turn {
        let turn = self.rig.new_turn(Source::Desk);
        self.rig.signal(Signal::Addressed(turn));
        turn
    }

    pub async fn request(&mut self, turn: Turn, text: &str, is_final: bool) {
        self.rig.send(
            "llm.request",
            turn,
            Request {
                text: text.into(),
                is_final,
                ..Request::default()
            },
        );
        self.settle().await;
    }

    pub async fn say(&mut self, text: &str) {
        let turn = self.begin_turn();
        self.request(turn, text, true).await;
    }

    pub async fn settle(&mut self) {
        self.rig.settle().await;
        self.records.extend(self.rig.take_records());
    }

    /// Each call that reached the dispatcher, as its tool and its values.
    pub fn proposed(&self) -> Vec<String> {
        let call = |record: &Record| {
            let Event::Proposed { tool, args } = &record.event else {
                return None;
            };
            let values = args
                .as_object()?
                .values()
                .map(|it| it.as_str().map_or(it.to_string(), str::to_owned));
            Some(values.fold(tool.clone(), |line, value| format!("{line} {value}")))
        };
        self.records.iter().filter_map(call).collect()
    }

    pub fn errors(&self) -> Vec<String> {
        let text = |record: &Record| {
            if let Event::Error { text } = &record.event {
                Some(text.clone())
            } else {
                None
            }
        };
        self.records.iter().filter_map(text).collect()
    }

    /// What `llm` has said since the last call.
    pub fn replies(&mut self) -> String {
        self.rig
            .take::<Say>("llm.say")
            .iter()
            .map(|(_, say)| say.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn inputs(&self) -> Vec<String> {
        self.desktop.state().inputs.clone()
    }

    pub fn typed(&self) -> String {
        self.inputs()
            .iter()
            .filter_map(|input| input.strip_prefix("type "))
            .collect()
    }
}
