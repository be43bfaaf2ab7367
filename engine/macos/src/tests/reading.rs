use std::time::Duration;

use sayso_desktop::{DesktopReader, Error, ReadLimits, Role, Screen};

use super::fake::{APP, PID, Value, WINDOW, area, mac, text};
use crate::AxError;

fn names(screen: &Screen) -> Vec<&str> {
    screen.controls.iter().map(|control| control.name.as_str()).collect()
}

#[test]
fn controls_come_in_reading_order_and_keep_their_ids() {
    let mac = mac();
    let toolbar = mac.add(WINDOW, "AXToolbar", "Tools");
    let label = mac.add(WINDOW, "AXStaticText", "Subject");
    let field = mac.add(WINDOW, "AXTextField", "");
    let send = mac.add(toolbar, "AXButton", "Send");
    mac.put(field, "AXTitleUIElement", Value::Element(label));
    mac.put(field, "AXValue", text("Lunch"));
    mac.put(APP, "AXFocusedUIElement", Value::Element(field));
    mac.put(WINDOW, "AXDefaultButton", Value::Element(send));
    mac.put(WINDOW, "AXDocument", text("file:///tmp/a.txt"));

    let screen = mac.screen();
    assert_eq!(names(&screen), ["Untitled", "Tools", "Send", "Subject", "Subject"]);
    assert_eq!(screen.address.as_deref(), Some("file:///tmp/a.txt"));
    let focused = screen.focused().unwrap();
    assert!(focused.editable && focused.value.as_deref() == Some("Lunch") && screen.controls[2].is_default);
    assert_eq!(mac.screen(), screen);
    for control in &screen.controls {
        assert_eq!(&mac.control(control.id).unwrap(), control);
    }
}

#[test]
fn a_value_of_any_type_in_any_slot_leaves_the_rest_readable() {
    let odd = [
        Value::Missing,
        Value::Flag(true),
        Value::Number(f64::NAN),
        Value::Number(-1e300),
        text(""),
        Value::Point(f64::INFINITY, 0.0),
        Value::Size(1e300, -5.0),
        Value::Range(7..usize::MAX),
        Value::Element(WINDOW),
        Value::List(vec![Value::Element(WINDOW), text("x")]),
    ];
    use crate::node::{CONTENT, IDENTITY, MENU, STATE};
    for name in [IDENTITY, STATE, CONTENT, MENU, &["AXSelectedTextRange"]].concat() {
        for (role, value) in ["AXSlider", "AXTextArea", "AXGroup"]
            .iter()
            .flat_map(|role| odd.iter().map(move |it| (role, it)))
        {
            let mac = mac();
            let strange = mac.add(WINDOW, role, "Strange");
            mac.add(WINDOW, "AXButton", "Fine");
            mac.put(strange, name, value.clone());
            let screen = mac.screen();
            assert!(names(&screen).contains(&"Fine"), "{name} = {value:?}");
            for text in screen.controls.iter().filter_map(|control| mac.text(control.id).ok()) {
                assert!(text.selection.end <= text.content.chars().count());
            }
        }
    }
}

#[test]
fn a_stale_element_is_skipped_and_then_gone() {
    let mac = mac();
    let old = mac.add(WINDOW, "AXButton", "Old");
    mac.add(WINDOW, "AXButton", "New");
    let id = mac.named("Old").id;
    mac.state().elements[old].fault = Some(AxError::Stale);
    assert_eq!(names(&mac.screen()), ["Untitled", "New"]);
    assert_eq!(mac.control(id), Err(Error::Gone));
}

#[test]
fn a_hung_app_is_named_and_costs_little_time() {
    let mac = mac();
    let window = mac.front();
    mac.state().elements[APP..]
        .iter_mut()
        .for_each(|element| element.fault = Some(AxError::NoReply));
    assert_eq!(
        mac.read(&window, ReadLimits::default()),
        Err(Error::Hung { app: "Editor".into() })
    );
    assert_eq!(mac.front().app.name, "Editor");
    assert_eq!(mac.windows().unwrap()[0].bounds, window.bounds);
    assert!(mac.state().elapsed < Duration::from_secs(1));

    mac.state().processes.clear();
    assert_eq!(mac.read(&window, ReadLimits::default()), Err(Error::Gone));
}

#[test]
fn an_app_that_hangs_midway_gives_a_truncated_reading() {
    let mac = mac();
    let group = mac.add(WINDOW, "AXGroup", "");
    mac.add(group, "AXButton", "First");
    for _ in 0..50 {
        let button = mac.add(group, "AXButton", "Silent");
        mac.state().elements[button].fault = Some(AxError::NoReply);
    }
    let screen = mac.screen();
    assert!(screen.truncated && names(&screen) == ["Untitled", "First"]);
    assert!(mac.state().elapsed < Duration::from_secs(1));
}

#[test]
fn limits_hold_and_the_focus_and_menus_are_still_read() {
    let mac = mac();
    let group = mac.add(WINDOW, "AXGroup", "");
    (0..2000).for_each(|_| _ = mac.add(group, "AXButton", "Many"));
    let field = mac.add(group, "AXTextField", "Last");
    mac.put(APP, "AXFocusedUIElement", Value::Element(field));
    let bar = mac.add(APP, "AXMenuBar", "");
    mac.put(APP, "AXMenuBar", Value::Element(bar));
    mac.add(bar, "AXMenuBarItem", "File");

    let few = ReadLimits {
        nodes: 100,
        ..ReadLimits::default()
    };
    for limits in [
        few,
        ReadLimits {
            time: Duration::from_millis(20),
            ..ReadLimits::default()
        },
    ] {
        let (window, before) = (mac.front(), mac.state().reads);
        let screen = mac.read(&window, limits).unwrap();
        assert!(screen.truncated && screen.controls.len() <= 100 && mac.state().reads - before <= 100);
        assert!(screen.focused().unwrap().name == "Last" && names(&screen).contains(&"File"));
    }
}

#[test]
fn closed_menus_give_their_items_and_shortcuts() {
    let mac = mac();
    mac.add(WINDOW, "AXButton", "Go");
    let bar = mac.add(APP, "AXMenuBar", "");
    mac.put(APP, "AXMenuBar", Value::Element(bar));
    let file = mac.add(bar, "AXMenuBarItem", "File");
    let menu = mac.add(file, "AXMenu", "");
    let cases = [
        ("Save As", text("S"), 0.0, 3.0, Some("alt+shift+command+s")),
        ("Move to Trash", text(""), 23.0, 0.0, Some("command+backspace")),
        ("Send", text("\r"), 0.0, 12.0, Some("control+return")),
        ("Full Screen", text("F"), 0.0, 24.0, None),
        ("Revert", Value::Missing, 0.0, 0.0, None),
    ];
    for (title, character, glyph, modifiers, shortcut) in cases {
        let item = mac.add(menu, "AXMenuItem", title);
        mac.put(item, "AXMenuItemCmdChar", character);
        mac.put(item, "AXMenuItemCmdGlyph", Value::Number(glyph));
        mac.put(item, "AXMenuItemCmdModifiers", Value::Number(modifiers));
        let control = mac.named(title);
        assert_eq!(control.shortcut.as_deref(), shortcut);
        assert_eq!(
            (control.showing, control.bounds, control.parent),
            (false, None, Some(mac.named("File").id))
        );
    }
    mac.add(menu, "AXMenuItem", "");
    assert_eq!(
        mac.screen()
            .controls
            .iter()
            .filter(|it| it.role == Role::MenuItem)
            .count(),
        5
    );
    mac.put(file, "AXSelected", Value::Flag(true));
    assert!(mac.named("Send").showing);
}

#[test]
fn an_app_with_no_window_still_offers_its_menu_bar() {
    let mac = mac();
    ["AXFocusedWindow", "AXWindows"]
        .iter()
        .for_each(|name| mac.put(APP, name, Value::Missing));
    let bar = mac.add(APP, "AXMenuBar", "");
    mac.put(APP, "AXMenuBar", Value::Element(bar));
    mac.add(bar, "AXMenuBarItem", "File");
    assert_eq!(names(&mac.screen()), ["", "File"]);
}

#[test]
fn tables_give_their_visible_rows_unless_that_list_is_empty() {
    let mac = mac();
    let table = mac.add(WINDOW, "AXTable", "Mail");
    let rows = ["Ann", "Bob"].map(|name| {
        let row = mac.add(table, "AXRow", "");
        mac.add(mac.add(row, "AXCell", ""), "AXStaticText", name);
        row
    });
    mac.put(table, "AXVisibleRows", Value::List(Vec::new()));
    assert_eq!(names(&mac.screen()), ["Untitled", "Mail", "Ann", "Bob"]);
    mac.state().append(table, "AXVisibleRows", rows[1]);
    assert_eq!(names(&mac.screen()), ["Untitled", "Mail", "Bob"]);
}

#[test]
fn what_is_scrolled_away_is_left_out_and_bounds_are_the_visible_part() {
    let mac = mac();
    let scroller = mac.add(WINDOW, "AXScrollArea", "");
    mac.state().frame(scroller, area(0, 0, 140, 200));
    let wrapper = mac.add(scroller, "AXGroup", "");
    mac.state().frame(wrapper, area(0, 0, 0, 0));
    let [_, away] = ["Half", "Away"].map(|name| mac.add(wrapper, "AXButton", name));
    mac.state().frame(away, area(0, 300, 50, 20));
    assert_eq!(names(&mac.screen()), ["Untitled", "Half"]);
    assert_eq!(mac.named("Half").bounds, Some(area(100, 100, 40, 20)));
}

#[test]
fn secrets_are_never_read_out() {
    let mac = mac();
    let [password, editor] =
        [("AXTextField", "Password"), ("AXTextArea", "Body")].map(|it| mac.add(WINDOW, it.0, it.1));
    mac.put(password, "AXSubrole", text("AXSecureTextField"));
    mac.put(password, "AXValue", text("hunter2"));
    mac.put(editor, "AXValue", text("KEY=hunter2"));
    mac.put(WINDOW, "AXTitle", text(".env — project"));
    assert!(!format!("{:?}", mac.screen()).contains("hunter2"));
    assert!(mac.named("Password").secure);
    assert_eq!(mac.text(mac.named("Password").id), Err(Error::Unsupported));
}

#[test]
fn terminals_are_known_by_their_app_or_their_web_class() {
    let mac = mac();
    let [shell, web] = ["Shell", "Web"].map(|name| mac.add(WINDOW, "AXTextArea", name));
    mac.put(web, "AXDOMClassList", Value::List(vec![text("xterm-helper-textarea")]));
    assert_eq!(
        [mac.named("Shell").role, mac.named("Web").role],
        [Role::TextField, Role::Terminal]
    );
    mac.state().identify_as("com.apple.Terminal");
    mac.put(shell, "AXValue", text(&format!("{}$ ls\n\n", "é".repeat(5000))));
    let shell = mac.named("Shell");
    assert!(shell.role == Role::Terminal && shell.value.unwrap().ends_with("é$ ls"));
}

#[test]
fn electron_is_woken_even_when_it_reports_an_error() {
    let mac = mac();
    mac.state().elements[APP].reports = Some(AxError::Unsupported);
    mac.react(|state, line| {
        if line == "pause" && state.get(APP, "AXManualAccessibility").is_true() && state.elapsed.as_millis() > 250 {
            let page = state.add(WINDOW, "AXWebArea", "Chat");
            state.put(page, "AXURL", text("https://example.test/"));
        }
    });
    assert_eq!(mac.screen().address.as_deref(), Some("https://example.test/"));
    assert_eq!(mac.take_log(), ["AXManualAccessibility = Flag(true)"]);
    mac.screen();
    assert!(mac.take_log().is_empty());
}

#[test]
fn a_browser_with_no_page_is_waited_for_once_in_each_run() {
    let mac = mac();
    mac.state().identify_as("com.google.Chrome");
    mac.state().elements[APP].read_only = vec!["AXManualAccessibility"];
    mac.add(WINDOW, "AXButton", "Reload");
    let waits = || {
        let before = mac.state().elapsed;
        mac.screen();
        mac.state().elapsed - before > Duration::from_secs(1)
    };
    assert_eq!([waits(), waits()], [true, false]);
    assert_eq!(mac.take_log(), ["AXEnhancedUserInterface = Flag(true)"]);
    mac.state().elapsed += Duration::from_secs(60);
    assert!(!waits());
    assert_eq!(mac.take_log(), ["AXEnhancedUserInterface = Flag(true)"]);
    mac.state().processes.get_mut(&PID).unwrap().launched = Some(2);
    assert!(waits());
}

#[test]
fn the_first_read_outlasts_a_countdown_that_each_request_restarts() {
    let mac = mac();
    mac.state().identify_as("com.google.Chrome");
    mac.state().elements[APP].read_only = vec!["AXManualAccessibility"];
    mac.add(WINDOW, "AXButton", "Reload");
    let mut due = None;
    mac.react(move |state, line| {
        if line.starts_with("AXEnhancedUserInterface") {
            due = Some(state.elapsed + Duration::from_millis(2200));
        } else if due.take_if(|due| *due <= state.elapsed).is_some() {
            state.add(WINDOW, "AXWebArea", "Page");
        }
    });
    assert_eq!(mac.named("Page").role, Role::Document);
}

#[test]
fn the_second_switch_is_tried_when_the_first_was_taken_in_vain() {
    let mac = mac();
    for expected in [1, 0, 2] {
        assert!(mac.read(&mac.front(), ReadLimits::default()).is_err());
        assert_eq!(mac.take_log().len(), expected);
        mac.state().elapsed += Duration::from_secs(5);
    }
}

#[test]
fn a_browser_that_needs_no_waking_is_left_alone() {
    let mac = mac();
    mac.state().identify_as("com.apple.Safari");
    mac.add(WINDOW, "AXButton", "Reload");
    mac.screen();
    assert!(mac.take_log().is_empty());
}

#[test]
fn a_window_with_nothing_to_show_is_opaque() {
    let mac = mac();
    assert_eq!(
        mac.read(&mac.front(), ReadLimits::default()),
        Err(Error::Opaque { app: "Editor".into() })
    );
}

#[test]
fn a_long_page_is_read_beyond_the_view_for_a_short_time_only() {
    let mac = mac();
    let page = mac.add(WINDOW, "AXWebArea", "Page");
    for _ in 0..100 {
        let section = mac.add(page, "AXGroup", "");
        let links: Vec<_> = (0..60)
            .map(|_| mac.add(section, "AXLink", "Below"))
            .chain([section])
            .collect();
        links
            .into_iter()
            .for_each(|link| mac.state().frame(link, area(0, 5000, 50, 20)));
    }
    mac.add(mac.add(page, "AXGroup", ""), "AXLink", "Here");
    let screen = mac.screen();
    let is_showing = |name| screen.controls.iter().find(|it| it.name == name).unwrap().showing;
    assert!(screen.truncated && is_showing("Here") && !is_showing("Below"));
    assert!(mac.state().elapsed < Duration::from_millis(500));
}
