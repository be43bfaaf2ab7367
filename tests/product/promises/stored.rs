//! A data folder that the first release wrote, with every stored format at version 1.
//!
//! It holds 40 demo observations and a few real turns. `expected.nq` is that release's own export of the memory.

use std::process::Command;

use serde_json::Value;

use crate::support::phone::configure_link;
use crate::support::{Finished, Home, VOICES, checkout, speech};

fn old_home() -> Home {
    let home = Home::new();
    let archive = checkout().join("tests/product/data/data-folder-v1.tar.gz");
    // With the time of extraction, since a paused run is kept for only 12 hours.
    Finished::of(Command::new("tar").arg("-xmzf").arg(archive).current_dir(home.path())).expect_code(0);
    home
}

fn read(home: &Home, name: &str) -> String {
    std::fs::read_to_string(home.path().join(name)).unwrap()
}

fn read_json(home: &Home, name: &str) -> Value {
    serde_json::from_str(&read(home, name)).unwrap()
}

#[test]
fn its_memory_opens_whole() {
    let home = old_home();
    let exported = home.run(&["memory", "export"]).expect_code(0).stdout;
    let expected = read(&home, "expected.nq");
    // A trait's confidence fades with the calendar, so it need only be there.
    let is_kept = |quad: &&str| exported.contains(quad.split_inclusive("<urn:sayso:confidence>").next().unwrap());
    let lost: Vec<&str> = expected.lines().filter(|quad| !is_kept(quad)).collect();
    assert!(expected.lines().count() > 1000 && lost.is_empty(), "{lost:#?}");
}

#[test]
fn its_paused_run_goes_on_and_its_audit_log_and_preferences_are_added_to() {
    let home = old_home();
    let log = read(&home, "audit.jsonl");
    let run = home.typed(&["continue", "pause", "speak faster"]);
    assert_eq!(run.texts("asked"), ["What shall I write down?"], "{run:?}");
    let longer = read(&home, "audit.jsonl");
    assert!(longer.starts_with(&log) && longer.len() > log.len());
    let settings = &read_json(&home, "preferences.json")["settings"];
    assert_eq!(
        (&settings["brief"][0], &settings["speed"][1]),
        (&true.into(), &"faster".into())
    );
    assert!(!home.path().join("damaged").exists());
}

#[test]
fn its_phones_costs_and_enrolment_hold() {
    let home = old_home();
    assert!(
        home.run(&["pair", "--list"])
            .expect_code(0)
            .stdout
            .contains("Simulated phone")
    );
    let costs: Value = serde_json::from_str(&home.run(&["costs", "--json"]).expect_code(0).stdout).unwrap();
    assert_eq!(costs["providers"]["127.0.0.1"]["units"]["input_tokens"], 1200.0);
    let clip = speech("Computer.", VOICES[2]);
    let run = home.run(&[
        "run",
        "--json",
        "--output",
        "none",
        "--wake",
        "Kompjuta",
        "--input",
        clip.to_str().unwrap(),
    ]);
    assert_eq!(run.events("woke").len(), 1, "{run:?}");
}

#[tokio::test]
async fn its_console_history_is_shown() {
    let home = old_home();
    let stored = read_json(&home, "console-history.json");
    configure_link(&home);
    std::fs::remove_file(home.path().join("phones.json")).unwrap();
    let served = crate::console::Served::start(&home, &["--set", "console.save_history=true"]);
    assert!(stored["turns"][0]["text"].is_string());
    assert_eq!(served.get("/api/turns").await["turns"], stored["turns"]);
}
