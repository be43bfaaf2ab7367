//! Teaching a voice. Synthetic words that are no command stand in for sounds that the recogniser cannot read.

use std::os::unix::fs::PermissionsExt;

use sayso_audio::hearing::RATE;
use sayso_audio::sound_file;
use sayso_pipeline::frames::Audio;

use super::room::{silence, sound};
use crate::support::{Finished, Home, VOICES, take};

/// One file of these words, each with its take's number and the seconds of quiet after it.
fn talk(home: &Home, parts: &[(&str, usize, f32)]) -> Finished {
    let part = |(text, number, pause): &(&str, usize, f32)| [sound(&take(text, VOICES[2], *number)), silence(*pause)];
    let (samples, path) = (
        parts.iter().flat_map(part).flatten().collect(),
        home.path().join("talk.wav"),
    );
    sound_file::write(&path, &Audio { rate: RATE, samples }).unwrap();
    home.run(&["run", "--json", "--output", "none", "--input", path.to_str().unwrap()])
}

fn three(text: &str) -> [(&str, usize, f32); 3] {
    [(text, 0, 1.5), (text, 1, 1.5), (text, 2, 2.0)]
}

fn tools(run: &Finished, event: &str) -> Vec<String> {
    let names = run
        .events(event)
        .into_iter()
        .map(|it| it["tool"].as_str().unwrap().to_owned());
    names.collect()
}

fn enrol(home: &Home, words: &str, sounds: [&str; 3]) -> Finished {
    let files: Vec<_> = (0..)
        .zip(sounds)
        .map(|(number, text)| take(text, VOICES[2], number))
        .collect();
    let files: Vec<&str> = files.iter().map(|path| path.to_str().unwrap()).collect();
    home.run(&[&["enrol", "--as", words], &files[..]].concat())
}

#[test]
fn any_sound_is_taught_by_voice_and_works_until_it_is_forgotten() {
    let (home, file) = (Home::new(), |home: &Home| home.path().join("voice.json"));
    let uses = [
        ("Harness.", 0, 0.8),
        ("Baloobah.", 3, 6.0),
        ("Harness, baloobah.", 0, 6.0),
        ("Harness, banana.", 0, 2.0),
    ];
    let lesson = [
        &[("Harness, learn how I say what time is it.", 0, 2.0)],
        &three("Baloobah.")[..],
        &uses,
    ]
    .concat();
    let run = talk(&home, &lesson);
    assert_eq!(
        tools(&run, "proposed"),
        ["learn_voice", "tell_time", "tell_time"],
        "{run:?}"
    );
    assert_eq!(file(&home).metadata().unwrap().permissions().mode() & 0o777, 0o600);

    home.typed(&["forget my voice", "yes"]).expect_code(0);
    assert!(!file(&home).exists());
    assert_eq!(tools(&talk(&home, &uses[..2]), "proposed"), [""; 0]);
}

#[test]
fn the_course_goes_on_where_it_was_left_and_its_wake_phrase_wakes() {
    let (home, start) = (Home::new(), [("Harness, learn my voice.", 0, 2.0)]);
    let run = talk(
        &home,
        &[&start, &three("Moonooma.")[..], &[("Cancel.", 0, 1.0)]].concat(),
    );
    let prompts = run.texts("said").join(" ");
    assert!(
        prompts.contains("14 words") && prompts.contains("Say harness. Say yes."),
        "{run:?}"
    );

    let run = talk(&home, &[("Moonooma, learn my voice.", 0, 1.0)]);
    let prompts = run.texts("said").join(" ");
    assert!(prompts.contains("13 words") && prompts.ends_with("Say yes."), "{run:?}");
}

#[test]
fn a_taught_sound_approves_only_as_yes() {
    let home = Home::new();
    enrol(&home, "confirm", ["Baloobah."; 3]).expect_code(0);
    enrol(&home, "yes", ["Moonooma."; 3]).expect_code(0);
    let answered = |answer| talk(&home, &[("Harness, forget my voice.", 0, 2.0), (answer, 3, 2.0)]);
    let run = answered("Baloobah.");
    assert!(run.texts("heard").contains(&"confirm".to_owned()), "{run:?}");
    assert_eq!(tools(&run, "allowed"), [""; 0]);
    assert_eq!(tools(&answered("Moonooma."), "allowed"), ["forget_voice"]);
}

#[test]
fn takes_that_differ_or_are_taken_are_refused_with_the_cause() {
    let home = Home::new();
    enrol(&home, "scroll down", ["Baloobah."; 3]).expect_code(0);
    let refusal = |sounds| enrol(&home, "scroll up", sounds).expect_code(1).stderr;
    assert!(refusal(["Baloobah."; 3]).contains("sounds like your scroll down"));
    assert!(refusal(["Moonooma.", "Cancel.", "Harness."]).contains("the same way three times"));
}
