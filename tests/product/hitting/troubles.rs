//! A frozen app in front, and a Sayso that is killed while it types.

use std::time::{Duration, Instant};

use super::Session;
use crate::support::{Home, PrivateDesktop, wait_until};

#[test]
fn a_frozen_app_is_waited_for_once_and_only_by_what_needs_it() {
    let desktop = PrivateDesktop::start();
    let editor = desktop.open("mousepad", &[], "Mousepad").to_string();
    let mut session = Session::start(&desktop);
    session.act("type one");
    session.sayso.wait_for("said");
    desktop.output("kill", &["-STOP", &editor]);
    for (line, reply, most) in [
        ("what time is it", "It's", 1900),
        ("click file", "not responding", 3000),
        ("type two", "not responding", 1900),
        ("show numbers", "not responding", 1900),
    ] {
        let started = Instant::now();
        session.sayso.type_line(line);
        let said = session.sayso.wait_for("said");
        println!("{line}: {:?}", started.elapsed());
        assert!(said["text"].as_str().unwrap().contains(reply), "{line}: {said}");
        assert!(
            started.elapsed() < Duration::from_millis(most),
            "{line} took {:?}",
            started.elapsed()
        );
    }
    desktop.output("kill", &["-CONT", &editor]);
    assert_eq!(desktop.texts("mousepad")[0], "one");
    session.act("type three");
}

#[test]
fn keys_that_a_killed_sayso_had_borrowed_are_given_back_at_the_next_start() {
    let desktop = PrivateDesktop::start();
    desktop.open("mousepad", &[], "Mousepad");
    let keymap = || {
        desktop.output(
            "sh",
            &["-c", "xkbcomp -w 0 $DISPLAY - | sed -n '/^xkb_symbols/,/^};/p'"],
        )
    };
    let mut session = Session::start(&desktop);
    session.act("type one");
    let before = keymap();
    session.sayso.type_line(&format!("type {}", "привет мир ".repeat(150)));
    wait_until("keys to be borrowed", || (keymap() != before).then_some(()));
    drop(session);
    assert_ne!(keymap(), before, "it had finished typing");
    Home::on(&desktop).typed(&["what time is it"]).expect_code(0);
    assert_eq!(keymap(), before);
}
