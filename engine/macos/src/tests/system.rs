use sayso_desktop::{App, Arrangement, Desktop, DesktopReader, Error, Point, Pointer};

use super::fake::{APP, GO, PID, SYSTEM, Value, WINDOW, area, mac, mac_with_apps_in, map, text};
use crate::{AxError, Permission};

#[test]
fn apps_get_generic_names_and_categories_by_id_or_by_what_they_declare() {
    let folder = tempfile::tempdir().unwrap();
    let mac = mac_with_apps_in(vec![folder.path().to_owned(), "/nowhere".into()]);
    let list = |key, item| Value::List(vec![map([(key, Value::List(vec![text(item)]))])]);
    for (path, id, scheme, extension) in [
        ("Surf.app", "test.surf", "https", "html"),
        ("Surf.app/Contents/Helper.app", "test.helper", "", ""),
        ("TextEdit.app", "com.apple.TextEdit", "", "html"),
        ("Tube.app", "test.tube", "https", "mp4"),
        ("Utilities/iTerm.app", "com.googlecode.iterm2", "https", "html"),
        ("Z copy.app", "test.tube", "", ""),
        ("Z broken.app", "", "", ""),
    ] {
        let path = folder.path().join(path);
        std::fs::create_dir_all(&path).unwrap();
        let (links, files) = (
            list("CFBundleURLSchemes", scheme),
            list("CFBundleTypeExtensions", extension),
        );
        let info = map([
            ("CFBundleIdentifier", text(id)),
            ("CFBundleURLTypes", links),
            ("CFBundleDocumentTypes", files),
        ]);
        mac.state().bundles.insert(path, info);
    }
    let apps = mac.installed_apps().unwrap();
    let shown = apps
        .iter()
        .map(|app| format!("{}: {}: {}", app.name, app.aliases.join(","), app.categories.join(",")));
    let expected = [
        "Surf: Web Browser: Network,WebBrowser",
        "TextEdit: Text Editor: Utility,TextEditor",
        "Tube: : ",
        "iTerm: Terminal,Terminal Emulator: System,TerminalEmulator",
    ];
    assert_eq!(shown.collect::<Vec<_>>(), expected);
    mac.launch(&apps[1], &GO).unwrap();
    assert_eq!(mac.take_log(), ["open -b com.apple.TextEdit"]);
}

#[test]
fn only_web_and_mail_addresses_are_opened() {
    let mac = mac();
    for url in [
        "-a Terminal",
        "file:///tmp/run.command",
        "/bin/sh",
        "HTTPS://example.test/a b",
    ] {
        let _ = mac.open_url(url, &GO);
    }
    assert_eq!(mac.take_log(), ["open HTTPS://example.test/a b"]);
}

#[test]
fn a_missing_permission_is_named_and_prompted_for_once() {
    let mac = mac();
    let window = mac.front();
    mac.state().denied = [
        Permission::Accessibility,
        Permission::InputMonitoring,
        Permission::ScreenRecording,
    ]
    .into();
    let missing = |name: &str| {
        Err(Error::NotPermitted {
            permission: name.into(),
        })
    };
    assert_eq!(mac.front_window().map(drop), missing("Accessibility"));
    assert_eq!(mac.type_text(&window, "a", &GO), missing("Accessibility"));
    assert_eq!(
        mac.point(Pointer::Move { to: Point::default() }, &GO),
        missing("Accessibility")
    );
    assert_eq!(mac.screenshot().map(drop), missing("Screen Recording"));
    assert_eq!(
        mac.watch_chord("shift".parse().unwrap(), Box::new(|| ())),
        missing("Input Monitoring")
    );
    assert_eq!(
        mac.take_log(),
        [
            "request Accessibility",
            "request Screen Recording",
            "request Input Monitoring"
        ]
    );
    assert!(mac.state().events.is_empty());
}

#[test]
fn cut_off_it_reads_nothing_and_sends_nothing() {
    let mac = mac().cut_off();
    let outcomes = [
        mac.front_window().map(drop),
        mac.screenshot().map(drop),
        mac.launch(&App::default(), &GO),
        mac.open_url("https://example.test/", &GO),
        mac.point(Pointer::Move { to: Point::default() }, &GO),
    ];
    assert!(
        outcomes
            .iter()
            .all(|outcome| matches!(outcome, Err(Error::NoDisplay { .. }))),
        "{outcomes:?}"
    );
    assert!(mac.take_log().is_empty() && mac.state().events.is_empty());
}

#[test]
fn the_front_app_falls_back_on_the_window_list_and_its_window_is_waited_for() {
    let mac = mac();
    let other = mac.state().add_app(PID + 1, "Other", area(9, 9, 99, 99));
    mac.state().elements[SYSTEM].fault = Some(AxError::NoReply);
    assert_eq!(mac.front().app.name, "Editor");

    mac.put(APP, "AXFrontmost", Value::Flag(false));
    ["AXFocusedWindow", "AXWindows"]
        .iter()
        .for_each(|name| mac.put(other, name, Value::Missing));
    mac.react(move |state, _| state.put(other, "AXMainWindow", Value::Element(other + 1)));
    assert_eq!(
        (mac.front().app.name, mac.front().title),
        ("Other".into(), "Untitled".into())
    );
}

#[test]
fn windows_are_listed_from_the_front_with_sheets_as_dialogs() {
    let mac = mac();
    mac.state().add_app(PID + 1, "Other", area(9, 9, 99, 99));
    let minimised = mac.add(APP, "AXWindow", "Minimised");
    mac.state().append(APP, "AXWindows", minimised);
    mac.add(WINDOW, "AXSheet", "Save");
    let windows = mac.windows().unwrap();
    let listed: Vec<_> = windows
        .iter()
        .map(|it| (it.title.as_str(), it.pid - PID, it.is_dialog))
        .collect();
    assert_eq!(
        listed,
        [
            ("Save", 0, true),
            ("Untitled", 0, false),
            ("Untitled", 1, false),
            ("Minimised", 0, false)
        ]
    );
    assert_eq!(mac.front(), windows[0]);
}

#[test]
fn a_point_is_in_the_window_that_a_click_would_reach() {
    let mac = mac();
    let other = mac.state().add_app(PID + 1, "Other", area(700, 0, 400, 400));
    let minimised = mac.add(APP, "AXWindow", "Minimised");
    mac.state().frame(minimised, area(1200, 0, 200, 200));
    mac.state().append(APP, "AXWindows", minimised);
    let (button, menu) = (mac.add(other + 1, "AXButton", "Go"), mac.add(APP, "AXMenu", ""));
    let dock_item = mac.add(other, "AXDockItem", "Bin");
    let owner = |x, hits: &[usize]| {
        mac.state().hits = hits.to_vec();
        mac.window_at(Point { x, y: 50 })
            .unwrap()
            .map(|window| (window.pid - PID, window.bounds.x))
    };
    assert_eq!(
        [owner(750, &[button]), owner(900, &[menu])],
        [Some((1, 700)), Some((0, 0))]
    );
    assert_eq!([owner(750, &[dock_item]), owner(1250, &[])], [None, None]);
    // With no answer to the hit test, the window server's order decides.
    assert_eq!([owner(750, &[]), owner(900, &[])], [Some((0, 0)), Some((1, 700))]);
}

#[test]
fn saysos_own_windows_are_never_read_or_clicked() {
    let mac = mac();
    mac.add(WINDOW, "AXButton", "Save");
    let own = mac.state().add_app(std::process::id(), "Sayso", area(0, 0, 1440, 900));
    mac.state().hits = vec![own + 1];
    mac.put(SYSTEM, "AXFocusedApplication", Value::Element(own));
    assert_eq!(mac.window_at(Point { x: 5, y: 5 }), Ok(Some(mac.front())));
    mac.press(&mac.named("Save"), &GO).unwrap();
    assert_eq!(mac.take_log(), ["AXPress Save"]);
}

#[test]
fn a_refused_activation_goes_through_open() {
    let mac = mac();
    mac.state().identify_as("test.editor");
    let window = mac.front();
    mac.arrange(&window, Arrangement::Activate, &GO).unwrap();
    assert_eq!(mac.take_log().pop().unwrap(), "AXRaise Untitled");
    let other = mac.state().add_app(PID + 1, "Other", area(9, 9, 99, 99));
    mac.put(SYSTEM, "AXFocusedApplication", Value::Element(other));
    mac.arrange(&window, Arrangement::Activate, &GO).unwrap();
    assert_eq!(mac.take_log().pop().unwrap(), "open -a /nowhere/Known.app");
}

#[test]
fn maximising_fills_the_usable_area_and_can_be_undone() {
    let mac = mac();
    mac.state().usable = vec![area(-900, 0, 900, 500), area(0, 70, 1440, 805)];
    mac.put(APP, "AXEnhancedUserInterface", Value::Flag(true));
    let window = mac.front();
    (0..2).for_each(|_| mac.arrange(&window, Arrangement::Maximize, &GO).unwrap());
    assert_eq!(mac.front().bounds, area(0, 25, 1440, 805));
    let log = mac.take_log();
    assert_eq!(
        [&log[0], &log[4]],
        [
            "AXEnhancedUserInterface = Flag(false)",
            "AXEnhancedUserInterface = Flag(true)"
        ]
    );
    mac.arrange(&window, Arrangement::Restore, &GO).unwrap();
    assert_eq!(mac.front().bounds, window.bounds);
}

#[test]
fn a_screenshot_is_of_the_display_in_use_and_in_points() {
    let mac = mac();
    mac.state().displays = vec![area(-500, 0, 500, 500), area(0, 0, 64, 40)];
    let image = mac.screenshot().unwrap();
    assert_eq!(
        (mac.screen_bounds().unwrap(), image.width, image.height),
        (area(0, 0, 64, 40), 64, 40)
    );
}

#[test]
fn the_lock_screen_another_user_and_a_screen_saver_all_count_as_locked() {
    let mac = mac();
    mac.state().session = Value::Missing;
    assert!(matches!(mac.is_locked(), Err(Error::NoDisplay { .. })));
    for (key, value, is_locked) in [
        ("CGSSessionScreenIsLocked", true, true),
        ("kCGSSessionOnConsoleKey", false, true),
        ("kCGSSessionOnConsoleKey", true, false),
    ] {
        mac.state().session = map([(key, Value::Flag(value))]);
        assert_eq!(mac.is_locked(), Ok(is_locked));
    }
    mac.state().identify_as("com.apple.ScreenSaver.Engine");
    assert_eq!(mac.is_locked(), Ok(true));
}

#[test]
fn typing_stops_when_the_screen_locks() {
    let mac = mac();
    mac.react(|state, _| state.session = map([("CGSSessionScreenIsLocked", Value::Flag(true))]));
    assert_eq!(mac.type_text(&mac.front(), &"x".repeat(60), &GO), Err(Error::Locked));
    assert_eq!(
        mac.point(Pointer::Move { to: Point::default() }, &GO),
        Err(Error::Locked)
    );
    assert_eq!(mac.state().events.len(), 2);
}
