//! The default wake phrase and pauses in commands, in Sayso's own synthetic voices.

use sayso_audio::hearing::Enrolment;
use sayso_pipeline::frames::Say;
use sayso_pipeline::{Expectation, Mode, Signal};
use serde_json::json;

use super::corpus::{Tally, is_full_run};
use super::room::{DESK, Room, silence, sound, trimmed};
use crate::support::{VOICES, speech, take};

const COMMANDS: [&str; 12] = [
    "open the calculator",
    "scroll down",
    "type good morning",
    "press the save button",
    "what can I say",
    "undo that",
    "switch to the browser",
    "select all",
    "click seven",
    "read the screen",
    "new tab",
    "show numbers",
];

pub fn spoken(text: &str, voice: &str) -> Vec<f32> {
    trimmed(&sound(&speech(text, voice))).to_vec()
}

#[tokio::test]
async fn the_wake_phrase_is_heard_with_and_without_a_pause_after_it() {
    let mut room = Room::new("Harness", Mode::HandsFree).await;
    for pause in [None, Some(0.3), Some(1.6)] {
        let mut tally = Tally::default();
        for voice in VOICES {
            for (number, command) in COMMANDS
                .iter()
                .enumerate()
                .take(if is_full_run() { COMMANDS.len() } else { 2 })
            {
                let samples = match pause {
                    None => spoken(&format!("Harness, {command}."), voice),
                    Some(pause) => {
                        let phrase = sound(&take(["Harness,", "Harness."][number % 2], voice, number / 2));
                        [trimmed(&phrase).to_vec(), silence(pause), spoken(command, voice)].concat()
                    }
                };
                let outcome = room.scene(None, &[silence(0.3), samples].concat()).await;
                let is_clean = |text: &String| !text.to_lowercase().contains("harness");
                let is_right = outcome.woke && matches!(&outcome.requests[..], [text] if is_clean(text));
                tally.add(is_right, &format!("{voice} {command}"), &outcome.summary());
            }
        }
        tally.expect(&format!("woken with one request, pause {pause:?}"), 90);
    }
}

#[tokio::test]
async fn the_wake_tone_sounds_in_a_long_pause_and_never_over_the_command() {
    let mut room = Room::new("Harness", Mode::HandsFree).await;
    for (pause, tones) in [(0.25, 0), (1.0, 1)] {
        let command = spoken("maximize the window on my left", VOICES[1]);
        let outcome = room
            .scene(None, &[spoken("Harness,", VOICES[1]), silence(pause), command].concat())
            .await;
        assert_eq!(
            (outcome.requests.len(), room.rig.take::<Say>("wake.say").len()),
            (1, tones),
            "{pause}"
        );
    }
}

#[tokio::test]
async fn sentences_that_start_like_the_wake_phrase_or_only_hold_it_do_not_wake() {
    let sentences = [
        "Honestly, I have no idea.",
        "He put the harness on the horse.",
        "Harvest time is near.",
        "Hannah is coming over later.",
        "Harold, open the window.",
        "Darkness fell early.",
        "Artists like it.",
        "Honest people pay.",
    ];
    let (mut tally, mut room) = (Tally::default(), Room::new("Harness", Mode::HandsFree).await);
    for (voice, text) in VOICES
        .iter()
        .flat_map(|voice| sentences.map(|text| (voice, text)))
        .step_by(if is_full_run() { 1 } else { 5 })
    {
        let outcome = room.scene(None, &spoken(text, voice)).await;
        tally.add(!outcome.woke, &format!("{voice} {text}"), &outcome.summary());
    }
    tally.expect("near misses that do not wake it", 90);
}

#[tokio::test]
async fn any_phrase_can_be_chosen_and_a_greeting_may_come_before_it() {
    for (phrase, said) in [
        ("Computer", "Hey computer, scroll down."),
        ("Listen, Marvin", "Listen Marvin, scroll down."),
    ] {
        let outcome = Room::new(phrase, Mode::HandsFree)
            .await
            .scene(None, &spoken(said, VOICES[2]))
            .await;
        assert!(
            outcome.woke && outcome.requests[0].to_lowercase().starts_with("scroll down"),
            "{}",
            outcome.summary()
        );
    }
}

#[tokio::test]
async fn a_pause_before_a_command_is_complete_does_not_cut_it_off() {
    let commands: [&[&str]; 10] = [
        &["open", "the", "calendar"],
        &["press the", "cancel button"],
        &["switch to", "the calendar"],
        &["type", "good morning"],
        &["click on", "seven"],
        &["please open the text", "editor"],
        &["could you", "read the screen"],
        &["set the volume to", "forty"],
        &["press control", "shift", "T"],
        &["what is", "on the screen"],
    ];
    let volume = json!({ "role": "slider", "name": "Volume", "value": "10" });
    let front = json!({ "name": "Player", "open": true, "buttons": ["Cancel", "Save", "7"], "controls": [volume] });
    let mut room =
        Room::with_decider(json!([front, { "name": "Calendar", "open": true }, { "name": "Text Editor" }])).await;
    let mut tally = Tally::default();
    let scenes = VOICES.iter().flat_map(|voice| commands.map(|parts| (voice, parts)));
    for (voice, parts) in scenes.step_by(if is_full_run() { 1 } else { 7 }) {
        let clips: Vec<_> = parts.iter().map(|part| spoken(&format!("{part},"), voice)).collect();
        for pause in [0.3, 0.9, 1.5] {
            let outcome = room.scene(None, &clips.join(&silence(pause)[..])).await;
            let is_whole = outcome.requests.len() == 1 && outcome.heard.len() == 1;
            tally.add(is_whole, &format!("{voice} {parts:?} {pause}"), &outcome.summary());
        }
    }
    tally.expect("commands with pauses that stay in one turn", 95);
}

#[tokio::test]
async fn more_patience_bridges_a_longer_pause_and_lasts_until_the_setting_is_changed() {
    let samples = [
        spoken("type good morning", VOICES[0]),
        silence(1.2),
        spoken("select all", VOICES[0]),
    ]
    .concat();
    let mut room = Room::new("Harness", Mode::Awake).await;
    assert_eq!(room.scene(None, &samples).await.requests.len(), 2);
    for value in [json!(1.5), json!("more")] {
        room.rig.signal(Signal::Adjust {
            turn: DESK,
            name: "patience".into(),
            value,
        });
        room.rig.settle().await;
    }
    assert_eq!(room.scene(None, &samples).await.requests.len(), 1);
    let kept = Enrolment::load_or_empty(room.home.path());
    assert_eq!((kept.patience(1.0), kept.patience(3.0)), (2.25, 3.0));
}

#[tokio::test]
async fn in_dictation_the_wake_phrase_is_a_word_unless_a_command_follows() {
    let mut room = Room::new("computer", Mode::HandsFree).await;
    for (text, is_command) in [("Computer games are fun.", false), ("Computer, stop dictation.", true)] {
        let outcome = room.scene(Some(Expectation::Dictation), &spoken(text, VOICES[2])).await;
        assert_eq!(
            (outcome.woke, outcome.requests[0].starts_with("Computer")),
            (is_command, !is_command)
        );
    }
}

#[tokio::test]
async fn an_utterance_carries_its_audio_and_scored_alternatives() {
    let samples = super::room::sound(&crate::support::speech(
        "Open the calculator.",
        crate::support::VOICES[0],
    ));
    let outcome = Room::new("Harness", Mode::Awake).await.scene(None, &samples).await;
    let acoustics = outcome.heard.last().unwrap().acoustics.as_ref().unwrap();
    assert!(acoustics.samples().len() > samples.len() / 2);
    let mut alternatives = acoustics.alternatives();
    alternatives.sort_by(|a, b| b.1.total_cmp(&a.1));
    assert!(alternatives.len() > 1, "{alternatives:?}");
    assert_eq!(
        sayso_language::words::plain(&alternatives[0].0),
        ["open", "the", "calculator"]
    );
}
