//! One minute and ten minutes of dictation into one real document.

use std::time::Duration;

use sayso_audio::sound_file;
use sayso_pipeline::frames::Audio;

use crate::support::{Page, VOICES, speech, wait_until};
use crate::trial::{Trial, say, timed};

/// Ten words each.
const SENTENCES: [&str; 3] = [
    "The garden looks very fine in the early morning light.",
    "We should take the train to the coast next summer.",
    "Please bring the green folder back to the main office.",
];
const RICH_TEXT: &str = "<title>Letter</title><div contenteditable autofocus role=textbox aria-multiline=true \
    aria-label=Letter style='height: 90vh; overflow: auto'></div>";

pub fn typed(trial: &mut Trial) {
    trial.desktop.open("mousepad", &[], "Mousepad");
    write_and_correct(trial, "Mousepad");
    trial.desktop.browse(&Page::serve(RICH_TEXT).url, "Letter");
    let is_built = || {
        trial
            .home
            .run(&["do", "--dry-run", "--output", "none", "click the letter field"])
            .code
            == 0
    };
    wait_until("the field", || is_built().then_some(()));
    write_and_correct(trial, "Chromium's rich text");
}

fn write_and_correct(trial: &mut Trial, app: &str) {
    let mut sayso = trial.typist();
    say(&mut sayso, "start dictation");
    say(&mut sayso, "Dear Alice, here is my news.");
    let (mut times, mut missed) = (Vec::new(), 0);
    for (number, sentence) in SENTENCES.iter().cycle().take(trial.size.phrases).enumerate() {
        let (_, (time, reply)) = say(
            &mut sayso,
            &format!("{sentence}{}", if number % 3 == 2 { " New line" } else { "" }),
        );
        times.push(time);
        missed += usize::from(reply["outcome"] != "done");
    }
    let last = times.split_off(times.len() - 9);
    let remark = if missed > 0 {
        format!("({missed} not verified)")
    } else {
        String::new()
    };
    trial.note(
        &format!("{app}: a phrase, the mean of the last nine"),
        last.iter().sum::<Duration>() / 9,
        &remark,
    );
    for line in [
        "scratch that",
        "replace Alice with Ada",
        "select the last sentence",
        "read that back",
    ] {
        trial.turn(&mut sayso, line);
    }
}

/// As one recording with a second's pause after each phrase, which runs as fast as the machine allows.
pub fn spoken(trial: &mut Trial) {
    let take = |text: &str| sound_file::read(&speech(text, VOICES[0])).unwrap();
    trial.desktop.open("mousepad", &[], "Mousepad");
    let (Audio { rate, mut samples }, takes) = (take("Harness, start dictation."), SENTENCES.map(take));
    let second = vec![0.0; rate as usize];
    samples.extend(second.repeat(3));
    takes
        .iter()
        .cycle()
        .take(trial.size.phrases)
        .for_each(|take| samples.extend(take.samples.iter().chain(&second)));
    let recording = Audio { rate, samples };
    sound_file::write(&trial.home.path().join("long.wav"), &recording).unwrap();
    let (time, _) = timed(|| trial.home.run(&["run", "--output", "none", "--input", "long.wav"]));
    let words = trial.desktop.texts("mousepad").concat().split_whitespace().count();
    let (said, seconds) = (10 * trial.size.phrases, recording.duration().as_secs());
    trial.note(
        "The whole recording",
        time,
        &format!("({words} words written of {said}, said in {seconds} s)"),
    );
}
