//! Words that could not be typed.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use crate::support::{Home, PrivateDesktop, Running, wait_until};

/// Long enough to be under way when the app stops, and with no stretch that repeats.
fn long_phrase() -> String {
    (100..220)
        .map(|number| format!("Item{number}"))
        .collect::<Vec<_>>()
        .join(" ")
}

/// Dictates `text` into a new Mousepad, and stops that process once the first keys have arrived.
fn hang_while_typing(desktop: &PrivateDesktop, home: &Home, text: &str) -> (Running, String) {
    let app = desktop.open("mousepad", &["--disable-server"], "Mousepad").to_string();
    let mut sayso = home.start(&["do", "--json", "--output", "none", "-"]);
    sayso.type_line("start dictation");
    sayso.wait_for("said");
    sayso.type_line(text);
    sayso.wait_for("acted");
    desktop.output("kill", &["-STOP", &app]);
    (sayso, app)
}

#[test]
fn a_short_hang_has_no_word_typed_twice() {
    let (desktop, text) = (PrivateDesktop::start(), long_phrase());
    let home = Home::on(&desktop);
    let (mut sayso, app) = hang_while_typing(&desktop, &home, &text);
    std::thread::sleep(Duration::from_millis(4500));
    desktop.output("kill", &["-CONT", &app]);
    assert!(
        sayso.wait_for("said")["text"]
            .as_str()
            .unwrap()
            .contains("I kept the rest")
    );
    sayso.type_line("type what you kept");
    assert_eq!(sayso.wait_for("verified")["outcome"], "done");
    let shown = desktop.texts("mousepad");
    assert!(shown.contains(&text), "{shown:?}");
}

#[test]
fn dictating_on_after_a_hang_keeps_the_words_in_order() {
    let (desktop, text) = (PrivateDesktop::start(), long_phrase());
    let home = Home::on(&desktop);
    let (mut sayso, app) = hang_while_typing(&desktop, &home, &text);
    std::thread::sleep(Duration::from_secs(3));
    desktop.output("kill", &["-CONT", &app]);
    sayso.wait_for("verified");
    sayso.type_line("and one more");
    assert_eq!(sayso.wait_for("verified")["outcome"], "done");
    let shown = desktop.texts("mousepad");
    assert!(shown.contains(&format!("{text} and one more")), "{shown:?}");
}

#[test]
fn a_long_hang_is_told_of_and_the_rest_is_typed_after_a_restart() {
    let (desktop, text) = (PrivateDesktop::start(), long_phrase());
    let home = Home::on(&desktop);
    let (mut sayso, app) = hang_while_typing(&desktop, &home, &text);
    sayso.wait_for("verified");
    let said = sayso.wait_for("said")["text"].as_str().unwrap().to_owned();
    assert!(
        said.contains("not responding") && said.contains("I kept the rest") && said.contains("Item219"),
        "{said}"
    );
    let file = home.path().join("kept-words.json");
    assert_eq!(
        wait_until("the file", || file.metadata().ok()).permissions().mode() & 0o777,
        0o600
    );
    drop(sayso);
    desktop.output("kill", &["-CONT", &app]);
    home.typed(&["type what you kept"]).expect_code(0);
    let shown = desktop.texts("mousepad");
    assert!(shown.contains(&text) && !file.exists(), "{shown:?}");
}

#[test]
fn kept_words_hold_no_secret_and_go_when_everything_is_forgotten() {
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    desktop.open("mousepad", &[], "Mousepad");
    let secret = "my password is blue horse";
    home.typed(&[
        "start dictation",
        "one new line two",
        "select all",
        "walrus",
        "no",
        secret,
        "no",
    ]);
    let file = home.path().join("kept-words.json");
    let stored = std::fs::read_to_string(&file).unwrap();
    assert!(
        stored.contains(r#""version": 1"#) && stored.contains("walrus") && !stored.contains("horse"),
        "{stored}"
    );
    home.run(&["memory", "forget", "--all", "--yes"]).expect_code(0);
    assert_eq!(
        home.typed(&["type what you kept"]).texts("error"),
        ["I have kept no words."]
    );

    home.write("kept-words.json", &stored[..stored.len() / 2]);
    assert!(
        home.typed(&["type what you kept"])
            .stdout
            .contains("kept-words.json was damaged")
    );
    home.run(&["memory", "forget", "--all", "--yes"]).expect_code(0);
    assert_eq!(home.path().join("damaged").read_dir().unwrap().count(), 0);
}

#[test]
fn typing_in_a_terminal_that_cannot_be_read_says_so() {
    let desktop = PrivateDesktop::start();
    desktop.open(
        "xterm",
        &[
            "-T",
            "Plain",
            "-e",
            "sh",
            "-c",
            "stty -icanon; head -c 5 > typed; sleep 60",
        ],
        "Plain",
    );
    let said = Home::on(&desktop).typed(&["type hello"]).texts("said");
    assert_eq!(said, ["I sent the keys, but I can't read this window."]);
    wait_until("the keys", || {
        std::fs::read(desktop.home().join("typed"))
            .ok()
            .filter(|keys| keys == b"hello")
    });
}
