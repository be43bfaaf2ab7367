//! `sayso enrol`, and settings that are refused.

use crate::support::{Home, VOICES, speech};

#[test]
fn a_phrase_that_is_missed_wakes_it_once_it_is_enrolled_and_until_it_is_forgotten() {
    let home = Home::new();
    // Its owner says the name as "computer", which the recogniser would never spell this way.
    let (sample, other) = (speech("Computer.", VOICES[2]), speech("What time is it?", VOICES[2]));
    let (sample, other) = (sample.to_str().unwrap(), other.to_str().unwrap());
    let wakes = |file| {
        !home
            .run(&[
                "run", "--json", "--output", "none", "--wake", "Kompjuta", "--input", file,
            ])
            .events("woke")
            .is_empty()
    };
    assert!(!wakes(sample));
    let enrolled = home
        .run(&["enrol", "--wake", "Kompjuta", sample, other])
        .expect_code(0)
        .stdout;
    assert!(
        enrolled.contains("1: sounds like \"computer\"") && enrolled.contains("2: left out"),
        "{enrolled}"
    );
    assert!(wakes(sample) && !wakes(other));
    home.run(&["enrol", "--wake", "kompjuta", "--forget"]).expect_code(0);
    assert!(!wakes(sample));
}

#[test]
fn bad_samples_and_settings_name_their_cure() {
    let (home, other) = (Home::new(), speech("What time is it?", VOICES[2]));
    home.write("notes.wav", "not sound");
    let cases: [(&[&str], i32, &str); 5] = [
        (&["enrol", "notes.wav"], 2, "notes.wav"),
        (
            &["enrol", other.to_str().unwrap()],
            1,
            "None of that sounded like \"Harness\"",
        ),
        (&["enrol", "--wake", "7"], 2, "one to three words"),
        (&["do", "--set", "listen.patience=0", "hello"], 2, "from 0.5 to 5"),
        (
            &["do", "--set", "wake.chord=control+q", "hello"],
            2,
            "such as `control+alt`",
        ),
    ];
    for (args, code, cure) in cases {
        let stderr = home.run(args).expect_code(code).stderr;
        assert!(stderr.contains(cure), "{stderr}");
    }
    assert!(!home.path().join("enrolment.json").exists());
}

#[test]
fn a_typed_wake_phrase_is_stripped_and_typing_loads_no_model() {
    let home = Home::new();
    let empty = home.path().join("no-models");
    let home = home.with_env("SAYSO_MODELS", empty.to_str().unwrap());
    assert_eq!(
        home.typed(&["harness, never mind", "Stop"])
            .expect_code(0)
            .texts("heard"),
        ["never mind", "Stop"]
    );
    assert!(!empty.join("moonshine-base").exists());
}
