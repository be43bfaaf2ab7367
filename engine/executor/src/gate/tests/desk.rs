//! Plays the person, the stage that decides and the speaker.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::simulated::Simulated;
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::{Library, Node};
use sayso_pipeline::frames::{Heard, Say};
use sayso_pipeline::{Assembly, Event, OutputChoice, Rig, Services, Session, Signal, Source, Turn};
use sayso_tools::call::{Call, Outcome, Status};
use serde_json::{Value, json};
use tempfile::TempDir;

pub const FORM: &str = "[{ name: Form, open: true, buttons: [Send, Delete, Bold] }]";
pub const MOMENT: Duration = Duration::from_millis(400);

/// Without the tools whose primitives are in later crates.
pub fn library() -> Library {
    let all = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let own = [
        "apps",
        "confirm",
        "controls",
        "keys",
        "screen",
        "shell",
        "shell-policy",
        "text",
    ];
    let others: Vec<_> = all
        .list_yaml("tools")
        .into_iter()
        .filter(|name| !own.iter().any(|it| *name == format!("tools/{it}.yaml")))
        .collect();
    let names = all
        .shipped_names()
        .filter(|name| !others.iter().any(|other| other == name));
    Library::new(names.map(|name| (name.to_owned(), all.shipped(name).unwrap().text.into_bytes().into())))
}

pub fn simulated(apps: &str) -> Simulated {
    Simulated::new(Node::parse(apps, &"apps".into()).unwrap().read().unwrap())
}

pub struct Desk {
    pub rig: Rig,
    pub desktop: Arc<Simulated>,
    pub folder: TempDir,
    pub turns: u64,
}

impl Desk {
    pub async fn silent(apps: &str) -> Self {
        Self::with(apps, |_| {}).await
    }

    pub async fn aloud(apps: &str) -> Self {
        Self::with(apps, |session| session.output = OutputChoice::Speaker).await
    }

    pub async fn with(apps: &str, adjust: impl FnOnce(&mut Session)) -> Self {
        Self::assembled(apps, adjust, |_| {}).await
    }

    pub async fn assembled(apps: &str, adjust: impl FnOnce(&mut Session), extend: impl FnOnce(&mut Assembly)) -> Self {
        let (folder, desktop, mut assembly) = (
            tempfile::tempdir().unwrap(),
            Arc::new(simulated(apps)),
            Assembly::default(),
        );
        let mut session = Session::scratch(folder.path());
        adjust(&mut session);
        sayso_tools::register(&mut assembly);
        crate::register(&mut assembly);
        sayso_dialogue::register(&mut assembly);
        sayso_interpreters::register(&mut assembly);
        sayso_skills::register(&mut assembly);
        sayso_workflows::register(&mut assembly);
        extend(&mut assembly);
        let services = Arc::new(Services::new(session, library().with_user_folder(folder.path())).unwrap());
        crate::connect(&services, desktop.clone());
        assembly.equip(&services);
        let graph = compile_fragment("include: [parts/hands.yaml]", &assembly.stages, &services);
        let rig = Rig::start(graph.unwrap_or_else(|problems| panic!("{problems}")), services)
            .await
            .unwrap();
        Self {
            rig,
            desktop,
            folder,
            turns: 0,
        }
    }

    pub fn turn(&mut self, source: Source) -> Turn {
        self.turns += 1;
        Turn {
            number: self.turns,
            source,
        }
    }

    pub async fn say(&mut self, text: &str) -> Turn {
        self.say_as(Source::Desk, text, Heard::default()).await
    }

    pub async fn say_as(&mut self, source: Source, text: &str, how: Heard) -> Turn {
        let (turn, began) = (self.turn(source), self.rig.now());
        self.rig.signal(Signal::SpeechStarted(turn));
        self.rig.advance(MOMENT).await;
        self.rig.signal(Signal::SpeechEnded(turn));
        self.rig.send(
            "gate.heard",
            turn,
            Heard {
                text: text.to_owned(),
                is_final: true,
                began,
                ended: self.rig.now(),
                ..how
            },
        );
        self.rig.settle().await;
        turn
    }

    /// Talk that no stage takes up.
    pub async fn chat(&mut self, text: &str) {
        let turn = self.say(text).await;
        self.signal(Signal::Dismissed(turn)).await;
    }

    pub async fn signal(&mut self, signal: Signal) {
        self.rig.signal(signal);
        self.rig.settle().await;
    }

    /// As if another stage had emitted it, in a new turn.
    pub async fn announce(&mut self, event: Event) {
        let turn = self.turn(Source::Desk);
        self.rig.emit(turn, event);
        self.rig.settle().await;
    }

    pub async fn call(&mut self, turn: Turn, tool: &str, args: Value) {
        self.rig.send("dispatcher.call", turn, call(tool, args));
        self.rig.settle().await;
    }

    pub async fn request(&mut self, tool: &str, args: Value) -> Turn {
        let turn = self.say("kindly").await;
        self.call(turn, tool, args).await;
        turn
    }

    pub async fn press(&mut self, control: &str) -> Turn {
        self.request("press_control", json!({ "control": control })).await
    }

    /// Plays what the gate has said, and returns the words.
    pub async fn play(&mut self, whole: bool) -> Vec<String> {
        let says = self.rig.take::<Say>("gate.say");
        for (turn, say) in &says {
            self.rig.signal(Signal::Speaking {
                turn: *turn,
                reply: say.reply,
                text: Some(say.text.clone()),
            });
            self.rig.advance(MOMENT).await;
            self.signal(Signal::Delivered {
                turn: *turn,
                reply: say.reply,
                played: MOMENT,
                whole,
            })
            .await;
        }
        says.iter().map(|(_, say)| say.text.clone()).collect()
    }

    pub fn inputs(&self) -> Vec<String> {
        self.desktop.state().inputs.clone()
    }

    pub fn statuses(&mut self) -> Vec<Status> {
        self.rig
            .take::<Outcome>("verifier.outcome")
            .iter()
            .map(|(_, outcome)| outcome.status)
            .collect()
    }

    /// Why the gate has denied things since this was last asked.
    pub fn denials(&mut self) -> Vec<String> {
        let why = |event| {
            if let Event::Denied { why, .. } = event {
                Some(why)
            } else {
                None
            }
        };
        self.rig
            .take_records()
            .into_iter()
            .filter_map(|record| why(record.event))
            .collect()
    }

    pub fn audit(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("audit.jsonl")).unwrap_or_default()
    }
}

pub fn call(tool: &str, args: Value) -> Call {
    Call::new(tool, args.as_object().unwrap().clone())
}

pub fn add_tools(session: &Session, yaml: &str) {
    std::fs::create_dir(session.config_folder.join("tools")).unwrap();
    std::fs::write(session.config_folder.join("tools/own.yaml"), yaml).unwrap();
}
