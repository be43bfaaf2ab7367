//! Damaged state files, and a disk that takes no more.

use std::process::Command;

use crate::support::{Finished, Home};

fn read(home: &Home, name: &str) -> String {
    std::fs::read_to_string(home.path().join(name)).unwrap()
}

fn names_in(home: &Home, folder: &str) -> Vec<String> {
    let entries = home.path().join(folder).read_dir().unwrap().flatten();
    entries.map(|entry| entry.file_name().into_string().unwrap()).collect()
}

/// No file can grow, while the pipes still take output.
fn with_no_room(home: &Home, args: &[&str]) -> Finished {
    let (usual, mut limited) = (home.command(args), Command::new("/bin/sh"));
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"])
        .arg(usual.get_program())
        .args(args);
    for (name, value) in usual.get_envs() {
        match value {
            Some(value) => limited.env(name, value),
            None => limited.env_remove(name),
        };
    }
    Finished::of(limited.current_dir(home.path()))
}

#[test]
fn damaged_preferences_are_set_aside_once_and_settings_are_saved_again() {
    let home = Home::new();
    for (number, content) in [(1, ""), (2, "{\"version\": 1, \"sett")] {
        home.write("preferences.json", content);
        let errors = home.typed(&["speak faster"]).texts("error");
        assert_eq!(
            errors,
            ["preferences.json was damaged, so I set it aside and started it afresh."]
        );
        assert_eq!(read(&home, &format!("damaged/preferences.json.{number}")), content);
        assert!(read(&home, "preferences.json").contains("faster"));
    }
    home.typed(&["what time is it"]).expect_code(0);
}

#[test]
fn a_newer_releases_files_are_not_written_over_and_that_is_said() {
    let (home, newer) = (Home::new(), "{\"version\": 2}");
    let names = ["preferences.json", "enrolment.json"];
    names.iter().for_each(|name| _ = home.write(name, newer));
    let errors = home.typed(&["speak faster", "be more patient"]).texts("error");
    for name in names {
        assert_eq!(
            errors.iter().filter(|it| it.contains(name)).count(),
            2,
            "at the start and the change: {errors:?}"
        );
        assert_eq!(read(&home, name), newer);
    }
}

#[test]
fn a_setting_that_cannot_be_saved_names_the_disk_and_loses_nothing() {
    let home = Home::new();
    home.typed(&["speak slower", "be more patient"]).expect_code(0);
    let before = (read(&home, "preferences.json"), read(&home, "enrolment.json"));
    let run = with_no_room(
        &home,
        &["do", "--json", "--output", "none", "speak slower", "be more patient"],
    );
    for name in ["preferences.json", "enrolment.json"] {
        let is_told = |text: &String| text.contains(name) && text.ends_with("Free some disk space.");
        assert!(run.texts("said").iter().any(is_told), "{run:?}");
    }
    assert_eq!((read(&home, "preferences.json"), read(&home, "enrolment.json")), before);
    let names = names_in(&home, "");
    assert!(
        !names
            .iter()
            .any(|name| name.starts_with(".tmp") || name.ends_with(".new")),
        "{names:?}"
    );
}

#[test]
fn each_damaged_file_is_said_aloud_and_kept_until_it_is_forgotten() {
    let home = Home::new();
    let names = ["phones.json", "enrolment.json", "console-history.json", "runs/jot.json"];
    names.iter().for_each(|name| _ = home.write(name, "{\"Quixley"));
    let options = [
        "run",
        "--json",
        "--input",
        "phone",
        "--output",
        "none",
        "--set",
        "console.save_history=true",
    ];
    let mut sayso = home.start(&options);
    sayso.wait_for("ready");
    let events = sayso.stop();
    for name in names {
        let is_told = |it: &&serde_json::Value| it["event"] == "said" && it["text"].as_str().unwrap().contains(name);
        assert_eq!(events.iter().filter(is_told).count(), 1, "{name}: {events:?}");
        assert_eq!(
            read(&home, &format!("damaged/{}.1", name.replace('/', "-"))),
            "{\"Quixley"
        );
    }
    home.run(&["memory", "forget", "--yes", "Quixley"]).expect_code(0);
    let left = names_in(&home, "damaged");
    assert!(
        left.iter()
            .all(|name| name.starts_with("phones") || name.starts_with("enrolment")),
        "{left:?}"
    );
}

#[test]
fn revoking_all_phones_and_resetting_costs_clear_a_damaged_file_and_keep_it() {
    let home = Home::new();
    for (name, args) in [
        ("phones.json", &["pair", "--revoke", "all"][..]),
        ("costs.json", &["costs", "--reset"]),
    ] {
        home.write(name, "{");
        home.run(args).expect_code(0);
        assert_eq!(read(&home, &format!("damaged/{name}.1")), "{");
    }
    assert_eq!(
        home.run(&["pair", "--list"]).expect_code(0).stdout,
        "No device is paired.\n"
    );
}

#[test]
fn everything_is_forgotten_though_the_store_does_not_open_or_the_disk_is_full() {
    let home = Home::new();
    let is_on_disk = || {
        let mut grep = Command::new("grep");
        grep.args(["-rqaF", "--devices=skip", "quixley"])
            .arg(home.path())
            .status()
            .unwrap()
            .success()
    };
    let remember = || {
        home.typed(&["run command touch quixley", "yes"]).expect_code(0);
        assert!(is_on_disk());
    };
    remember();
    home.write("memory/store.json", "");
    let asked = home.typed(&["erase your memory", "yes"]).texts("asked");
    assert!(
        !is_on_disk() && asked[0].contains("all that my memory holds"),
        "{asked:?}"
    );
    remember();
    with_no_room(&home, &["memory", "forget", "--all", "--yes"]).expect_code(0);
    assert!(!is_on_disk());
    remember();
}
