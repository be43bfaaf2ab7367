//! The shipped phrases and wording, on a stand-in desktop.

mod accuracy;
mod checks;
mod meaning;
mod naming;
mod turns;

use std::sync::Arc;

use indexmap::IndexMap;
use sayso_desktop::simulated::{Simulated, SimulatedApp};
use sayso_desktop::{Control, ControlId, Role};
use sayso_dialogue::confidence::enough_for;
use sayso_pipeline::data::{Library, Node};
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Assembly, Services, Session};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::Decider;
use super::meaning::{First, Meaning};

/// Other tools may need the primitives of later crates.
const TOOLS: [&str; 7] = ["apps", "controls", "hotkeys", "keys", "screen", "shell", "text"];
const NOTHING: &str = "nothing";

#[derive(Deserialize, JsonSchema)]
struct DesktopFile {
    apps: Vec<SimulatedApp>,
    menus: IndexMap<String, IndexMap<String, Vec<String>>>,
}

fn read<T: DeserializeOwned + JsonSchema>(yaml: &str) -> T {
    Node::parse(yaml, &"test data".into()).unwrap().read().unwrap()
}

struct Scene {
    desktop: Arc<Simulated>,
    services: Arc<Services>,
    assembly: Assembly,
    _home: tempfile::TempDir,
}

impl Scene {
    fn new(front: &str) -> Self {
        Self::with_files(front, &[])
    }

    /// `files` are the user's own data files. Controls are numbered from 0, so that tests can name them.
    fn with_files(front: &str, files: &[(&str, &str)]) -> Self {
        let DesktopFile { mut apps, menus } = read(include_str!("desktop.yaml"));
        apps.iter_mut().for_each(|app| app.open |= app.name == front);
        apps.sort_by_key(|app| app.name != front);
        let desktop = Arc::new(Simulated::new(apps));
        if let Some(screen) = desktop.state().screens.first_mut() {
            for (menu, items) in menus.get(front).into_iter().flatten() {
                let parent = Some(ControlId(screen.controls.len() as u64));
                let control = |role, name: &String| Control {
                    role,
                    name: name.clone(),
                    pressable: true,
                    ..Control::default()
                };
                screen.controls.push(Control {
                    showing: true,
                    ..control(Role::Menu, menu)
                });
                screen.controls.extend(items.iter().map(|item| Control {
                    parent,
                    ..control(Role::MenuItem, item)
                }));
            }
            (0..)
                .zip(&mut screen.controls)
                .for_each(|(id, control)| control.id = ControlId(id));
        }
        let home = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::create_dir_all(home.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(home.path().join(name), text).unwrap();
        }
        let all = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
        let tools = all.list_yaml("tools");
        let names = all.shipped_names().filter(|name| {
            TOOLS.iter().any(|file| *name == format!("tools/{file}.yaml")) || !tools.iter().any(|file| file == name)
        });
        let library =
            Library::new(names.map(|name| (name.to_owned(), all.shipped(name).unwrap().text.into_bytes().into())))
                .with_user_folder(home.path());
        let (services, mut assembly) = (
            Services::new(Session::scratch(home.path()), library).unwrap(),
            Assembly::default(),
        );
        sayso_tools::register(&mut assembly);
        sayso_executor::register(&mut assembly);
        sayso_dialogue::register(&mut assembly);
        crate::register(&mut assembly);
        sayso_skills::register(&mut assembly);
        sayso_workflows::register(&mut assembly);

        assembly.equip(&services);
        sayso_executor::connect(&services, desktop.clone());
        Self {
            desktop,
            services: Arc::new(services),
            assembly,
            _home: home,
        }
    }

    fn decider(&self) -> Decider {
        Decider::new(&self.services).unwrap()
    }

    /// Every call that the request leads to unasked if the screen does not change, as `tool argument ...; tool ...`.
    fn calls(&self, request: &Request) -> String {
        let decider = self.decider();
        let (mut calls, mut meaning): (Vec<String>, Meaning) = (Vec::new(), decider.decide(request).meaning);
        let is_sure = |it: &super::decoding::Certainty| it.confidence >= enough_for(Default::default());
        while let Some(plan) = meaning.ok().filter(|plan| plan.certainty.as_ref().is_none_or(is_sure)) {
            match plan.first {
                First::Command(reading) => {
                    calls.extend(reading.steps.iter().map(|step| show(&step.tool.name, &step.args)))
                }
                First::Again(count) => calls.push(format!("again {count}")),
            }
            let Some(rest) = plan.rest else { break };
            meaning = decider.go_on(request, &rest, false);
        }
        if calls.is_empty() {
            NOTHING.to_owned()
        } else {
            calls.join("; ")
        }
    }

    fn said(&self, text: &str) -> String {
        self.calls(&spoken(text))
    }

    #[track_caller]
    fn expect(&self, cases: &[(&str, &str)]) {
        let got: Vec<_> = cases.iter().map(|(text, _)| (*text, self.said(text))).collect();
        let wrong: Vec<_> = got
            .iter()
            .zip(cases)
            .filter(|(got, wanted)| got.1 != wanted.1)
            .map(|(got, _)| got)
            .collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}

fn spoken(text: &str) -> Request {
    Request {
        text: text.to_owned(),
        is_final: true,
        ..Request::default()
    }
}

fn show(tool: &str, args: &Map<String, Value>) -> String {
    let values = args
        .values()
        .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
    [tool.to_owned()]
        .into_iter()
        .chain(values)
        .collect::<Vec<_>>()
        .join(" ")
        .trim_end()
        .to_owned()
}
