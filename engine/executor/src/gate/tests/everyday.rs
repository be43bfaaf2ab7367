//! How often ordinary work is interrupted, and a real app's tree.

use std::sync::Arc;

use sayso_desktop::{Control, ControlId, Role, Screen};
use sayso_pipeline::data::Node;
use sayso_risk::{Harm, Risks};
use sayso_tools::action::Effect;
use serde_json::Value;

use super::desk::{library, simulated};

fn effect(step: &str, mut screen: Screen) -> Effect {
    let (verb, object) = step.split_once(' ').unwrap();
    let role = match verb {
        "key" => {
            return Effect::Keys {
                screen: screen.into(),
                chord: object.parse().unwrap(),
            };
        }
        "type" => {
            return Effect::Type {
                screen: screen.into(),
                field: None,
                text: object.replace('⏎', "\n"),
            };
        }
        "open" => return Effect::OpenUrl { url: object.to_owned() },
        role => serde_json::from_value(role.into()).unwrap(),
    };
    let control = Control {
        id: ControlId(1),
        role,
        name: object.to_owned(),
        showing: true,
        ..Control::default()
    };
    screen.controls.push(control.clone());
    Effect::Press {
        screen: screen.into(),
        control: Some(control),
    }
}

#[test]
fn in_an_hours_work_only_what_cannot_be_taken_back_is_asked_about() {
    let risks = Risks::load(&library()).unwrap();
    let hour = Node::parse(include_str!("hour.yaml"), &"hour".into())
        .unwrap()
        .to_json();
    let (mut steps, mut asked, mut wrong) = (0, 0, Vec::new());
    for spell in hour.as_array().unwrap() {
        let desktop = simulated(&format!("[{}]", spell["in"]));
        for step in spell["steps"].as_str().unwrap().split(" | ") {
            let (step, must_ask) = step
                .trim()
                .strip_suffix(" !")
                .map_or((step.trim(), false), |step| (step, true));
            let asks = risks
                .hazard(&effect(step, desktop.state().screens[0].clone()))
                .is_some();
            (steps, asked) = (steps + 1, asked + usize::from(asks));
            wrong.extend((asks != must_ask).then(|| format!("{}: {step}", spell["in"]["name"])));
        }
    }
    println!("{asked} of {steps} commands are asked about");
    assert_eq!(wrong, [""; 0]);
}

fn flatten(node: &Value, parent: Option<ControlId>, controls: &mut Vec<Control>) {
    let role = match node["role"].as_str().unwrap() {
        "AXButton" => Role::Button,
        "AXTextArea" | "AXTextField" => Role::TextField,
        "AXScrollBar" => Role::ScrollBar,
        "AXToolbar" => Role::Toolbar,
        _ => Role::Group,
    };
    let name = ["name", "description"]
        .iter()
        .filter_map(|key| node[key].as_str())
        .find(|it| !it.is_empty());
    let (id, multiline) = (ControlId(controls.len() as u64), node["role"] == "AXTextArea");
    let (name, editable) = (name.unwrap_or_default().to_owned(), role == Role::TextField);
    controls.push(Control {
        id,
        parent,
        role,
        name,
        editable,
        multiline,
        focused: multiline,
        showing: true,
        ..Control::default()
    });
    node["children"]
        .as_array()
        .into_iter()
        .flatten()
        .for_each(|child| flatten(child, Some(id), controls));
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn a_real_mac_chat_apps_icon_only_send_button_asks() {
    let corpus = sayso_pipeline::corpus();
    let tree = std::fs::read(format!("{}/macos-trees/screen2ax-chat-app.json", corpus.display())).unwrap();
    let mut screen = Screen::default();
    flatten(&serde_json::from_slice(&tree).unwrap(), None, &mut screen.controls);
    let (risks, screen) = (Risks::load(&library()).unwrap(), Arc::new(screen));
    let harm = |effect| risks.hazard(&effect).map(|hazard| hazard.harm);
    let press = |name: &str| {
        let control = screen.controls.iter().find(|it| it.name.starts_with(name)).cloned();
        harm(Effect::Press {
            screen: Arc::clone(&screen),
            control: Some(control.unwrap()),
        })
    };
    assert_eq!(press("Arrow Up Circle"), Some(Harm::Send));
    assert_eq!(
        harm(Effect::Keys {
            screen: Arc::clone(&screen),
            chord: "return".parse().unwrap()
        }),
        Some(Harm::Send)
    );
    assert_eq!(["Delete Chat", "Clear Chat"].map(press), [Some(Harm::Delete); 2]);
    // A suggested prompt, which sends itself.
    assert_eq!(press("Describe rainbows"), Some(Harm::Unknown));
    assert_eq!(
        ["New Chat", "Hide Sidebar", "Settings", "Search", "Pin Chat", "v2.0"].map(press),
        [None; 6]
    );
}
