use indexmap::IndexMap;
use sayso_desktop::{App, ControlId};
use sayso_pipeline::data::{Library, Node};
use serde_json::{Value, json};

use super::*;

fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn shipped() -> Risks {
    Risks::load(&library()).unwrap_or_else(|problems| panic!("{problems}"))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

/// Reads the notation of `cases.yaml`. The target is the one control that is `pressable`.
fn add(controls: &mut Vec<Control>, written: &Value, parent: Option<ControlId>) {
    for item in written.as_array().unwrap() {
        let Some(item) = item.as_str() else {
            add(controls, item, controls.last().map(|it| it.id));
            continue;
        };
        let mut parts = item.split("; ").map(first_word);
        let ((role, name), states) = (parts.next().unwrap(), parts.collect::<IndexMap<_, _>>());
        let (has, text) = (
            |state| states.contains_key(state),
            |state| states.get(state).map(|it| (*it).to_owned()),
        );
        controls.push(Control {
            id: ControlId(controls.len() as u64),
            parent,
            role: serde_json::from_value(role.into()).unwrap(),
            name: name.to_owned(),
            description: text("about").unwrap_or_default(),
            caption: text("shows").unwrap_or_default(),
            value: text("value"),
            shortcut: text("keys"),
            showing: !has("hidden"),
            pressable: has("target"),
            focused: has("focused"),
            selected: has("selected"),
            editable: role == "text_field",
            multiline: has("lines"),
            is_default: has("default"),
            ..Control::default()
        });
    }
}

fn screen(window: &str, controls: &Value) -> Screen {
    let mut screen = Screen {
        truncated: window.contains("; truncated"),
        ..Screen::default()
    };
    screen.window.is_dialog = window.contains("; dialog");
    screen.window.app.name = window.split(';').next().unwrap().to_owned();
    add(&mut screen.controls, controls, None);
    screen
}

fn effect(input: &str, screen: Screen) -> Effect {
    let find = |is_it: &dyn Fn(&Control) -> bool| Some(screen.controls.iter().find(|it| is_it(it)).unwrap().clone());
    match first_word(input) {
        ("key", chord) => Effect::Keys {
            screen: screen.into(),
            chord: chord.parse().unwrap(),
        },
        ("type", text) => Effect::Type {
            screen: screen.into(),
            field: None,
            text: text.to_owned(),
        },
        ("click", _) => Effect::Press {
            screen: screen.into(),
            control: None,
        },
        (_, "") => Effect::Press {
            control: find(&|it| it.pressable),
            screen: screen.into(),
        },
        (_, name) => Effect::Press {
            control: find(&|it| it.name == name),
            screen: screen.into(),
        },
    }
}

#[test]
fn each_input_is_judged_by_what_it_would_do_where_it_lands() {
    let (risks, mut wrong) = (shipped(), Vec::new());
    for case in Node::parse(include_str!("cases.yaml"), &"cases".into())
        .unwrap()
        .to_json()
        .as_array()
        .unwrap()
    {
        for (input, expected) in case[2].as_object().unwrap() {
            let hazard = risks.hazard(&effect(input, screen(case[0].as_str().unwrap(), &case[1])));
            let found = hazard.map_or(json!("none"), |hazard| json!(hazard.harm));
            wrong.extend((found != *expected).then(|| format!("{input:?} is {found} in {case}")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn text_is_judged_in_the_field_that_it_is_meant_for() {
    let screen = screen(
        "App",
        &json!(["text_field Notes; lines; focused", "text_field Message"]),
    );
    let typing = Effect::Type {
        field: screen.controls.last().cloned(),
        screen: screen.into(),
        text: "a\n".to_owned(),
    };
    assert_eq!(shipped().hazard(&typing), Some(Harm::Send.into()));
}

#[test]
fn only_settings_known_to_be_harmless_change_unasked() {
    let risks = shipped();
    let harm = |name: &str| {
        risks
            .hazard(&Effect::Setting { name: name.to_owned() })
            .map(|it| it.harm)
    };
    assert_eq!(
        [harm("patience"), harm("gate.open_seconds")],
        [None, Some(Harm::Settings)]
    );
}

#[test]
fn an_app_asks_only_if_it_ends_the_session() {
    let risks = shipped();
    let label = |name: &str| {
        risks.hazard(&Effect::Launch {
            app: App {
                name: name.to_owned(),
                ..App::default()
            },
        })
    };
    assert_eq!(label("Log Out").unwrap().label.unwrap(), "Log Out");
    assert_eq!([label("Send"), label("Editor")], [None, None]);
}

#[test]
fn saysos_settings_are_known_by_title_or_address_and_may_be_looked_through() {
    let (risks, folder) = (shipped(), std::env::home_dir().unwrap().join("my sayso"));
    let touches = |title: &str, address: &str, input| {
        let mut screen = Screen {
            address: Some(address.to_owned()),
            ..Screen::default()
        };
        screen.window.title = title.to_owned();
        risks.touches_settings(&effect(input, screen), &folder)
    };
    assert!(touches("~/my sayso/config.yaml", "", "key a") && !touches("~/my sayso/config.yaml", "", "key down"));
    assert!(touches(
        "",
        &format!("file://{}/tools/a.yaml", folder.display()).replace(' ', "%20"),
        "type a"
    ));
    assert!(!touches("~/other/config.yaml", "", "key a"));
}

#[test]
fn an_example_that_the_rules_contradict_is_reported() {
    let text = library()
        .read("tools/rules/risks.yaml")
        .unwrap()
        .text
        .replace("allow|^grant", "x");
    let files = [
        ("tools/rules/risks.yaml", text),
        (harmless::FILE, library().read(harmless::FILE).unwrap().text),
    ];
    let problems = Risks::load(&Library::new(
        files.map(|(name, text)| (name.to_owned(), text.into_bytes().into())),
    ));
    assert!(
        problems
            .unwrap_err()
            .to_string()
            .contains("\"Allow\" comes out as harmless")
    );
}

#[test]
fn only_a_terminal_can_be_at_a_password_prompt() {
    let risks = shipped();
    for (role, shown, is_prompt) in [
        ("terminal", "Password:", true),
        ("terminal", "$ ", false),
        ("text_field", "Password:", false),
    ] {
        let app =
            json!({ "name": "App", "open": true, "controls": [{ "role": role, "value": shown, "focused": true }] });
        let desktop = sayso_desktop::simulated::Simulated::new(vec![serde_json::from_value(app).unwrap()]);
        let screen = desktop.state().screens[0].clone();
        assert_eq!(risks.asks_for_password(&screen, &desktop), is_prompt, "{role} {shown}");
    }
}
