//! Dumps from real Macs: a chat window from MacPaw's Screen2AX, and five windows from Nikita Bobko's AeroSpace.

use sayso_desktop::{Arrangement, Desktop, DesktopReader, Role};
use serde_json::Value as Json;

use super::fake::{APP, GO, State, Value, WINDOW, area, mac, text};

fn dump(name: &str) -> Json {
    let path = sayso_pipeline::corpus().join("macos-trees").join(name);
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn plain(json: &Json) -> Value {
    let number = |after: &str, text: &str| text.split(after).nth(1)?.split(' ').next()?.parse().ok();
    let pair = |a, b, text| number(a, text).zip(number(b, text));
    match json {
        Json::Number(number) => Value::Number(number.as_f64().unwrap()),
        Json::String(it) if it.contains("CGPointType") => {
            pair(" x:", " y:", it).map(|(x, y)| Value::Point(x, y)).unwrap()
        }
        Json::String(it) if it.contains("CGSizeType") => {
            pair(" w:", " h:", it).map(|(w, h)| Value::Size(w, h)).unwrap()
        }
        Json::String(it) => text(it),
        _ => Value::Missing,
    }
}

fn load_screen2ax(state: &mut State, element: usize, json: &Json, corner: (f64, f64)) {
    let pair = |key: &str| {
        let (first, second) = json[key].as_str()?.split_once(';')?;
        first.parse::<f64>().ok().zip(second.parse::<f64>().ok())
    };
    for (name, key) in [
        ("AXTitle", "name"),
        ("AXDescription", "description"),
        ("AXValue", "value"),
    ] {
        state.put(element, name, plain(&json[key]));
    }
    let position = pair("position").map(|(x, y)| (x + corner.0, y + corner.1));
    state.put(
        element,
        "AXPosition",
        position.map_or(Value::Missing, |(x, y)| Value::Point(x, y)),
    );
    state.put(
        element,
        "AXSize",
        pair("size").map_or(Value::Missing, |(width, height)| Value::Size(width, height)),
    );
    for child in json["children"].as_array().into_iter().flatten() {
        let id = state.add(element, child["role"].as_str().unwrap(), "");
        load_screen2ax(
            state,
            id,
            child,
            if element == WINDOW { position.unwrap() } else { corner },
        );
    }
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn a_chat_window_reads_as_a_person_sees_it() {
    let json = dump("screen2ax-chat-app.json");
    let mac = mac();
    load_screen2ax(&mut mac.state(), WINDOW, &json, (0.0, 0.0));
    let screen = mac.screen();
    let with_role = |role| screen.controls.iter().filter(move |control| control.role == role);
    let buttons = |name| with_role(Role::Button).filter(|control| control.name == name).count();

    assert_eq!(
        [buttons("Delete Chat"), buttons("Settings"), buttons("Arrow Up Circle")],
        [1, 1, 1]
    );
    assert!(
        ["AI Pro", "Help", "About"]
            .iter()
            .all(|name| with_role(Role::Row).any(|row| row.name == *name))
    );
    assert_eq!(
        with_role(Role::TextField)
            .filter(|field| field.editable && field.multiline)
            .count(),
        1
    );
    // Seven suggestions lie in a strip that is wider than its scroll area.
    let suggestions = with_role(Role::Button)
        .filter(|button| button.name.ends_with('.'))
        .count();
    assert!((1..7).contains(&suggestions), "{suggestions}");
    for control in &screen.controls {
        let bounds = control.bounds.unwrap();
        assert!(bounds.width >= 2 && bounds.height >= 2 && screen.window.bounds.contains(bounds.centre()));
        assert_eq!(&mac.control(control.id).unwrap(), control);
    }

    let inner = mac
        .state()
        .elements
        .iter()
        .rposition(|it| it.attributes.get("AXDescription") == Some(&text("Pin Chat")));
    mac.state().hits = vec![inner.unwrap()];
    let pin = mac.named("Pin Chat");
    mac.press(&pin, &GO).unwrap();
    let centre = pin.bounds.unwrap().centre();
    assert_eq!(mac.take_log(), [format!("click {},{}", centre.x, centre.y)]);
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn real_windows_are_described_and_closed() {
    for (file, title, category) in [
        ("calculator", "Calculator", "Calculator"),
        ("safari", "Start Page", "WebBrowser"),
        ("chrome", "New Tab - Google Chrome", "WebBrowser"),
        ("system-settings", "", "Settings"),
        ("apple-calendar-settings", "General", "Calendar"),
    ] {
        let json = dump(&format!("aerospace-{file}.json"));
        let mac = mac();
        mac.state().identify_as(json["Aero.App.appBundleId"].as_str().unwrap());
        mac.state().frame(WINDOW, area(0, 0, 0, 0));
        json.as_object()
            .unwrap()
            .iter()
            .for_each(|(name, value)| mac.put(WINDOW, name, plain(value)));
        mac.put(WINDOW, "AXParent", Value::Element(APP));
        assert_eq!(json["AXCloseButton"]["AXSubrole"], "AXCloseButton");
        mac.put(
            WINDOW,
            "AXCloseButton",
            Value::Element(mac.add(WINDOW, "AXButton", "close")),
        );

        let window = mac.front();
        assert_eq!(
            (window.title.as_str(), window.is_dialog, window.bounds.is_empty()),
            (title, false, false)
        );
        assert!(window.app.categories.iter().any(|it| it == category), "{file}");
        mac.arrange(&window, Arrangement::Close, &GO).unwrap();
        assert_eq!(mac.take_log(), ["AXPress close"]);
    }
}
