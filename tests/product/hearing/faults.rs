//! Faults that people have reported against other voice software. Clips are joined or mixed to make each scene.

use std::time::Duration;

use sayso_audio::hearing::RATE;
use sayso_language::words;
use sayso_pipeline::frames::{ReplyId, Say};
use sayso_pipeline::{Expectation, Mode, Signal};

use super::corpus::{Tally, recordings, word_errors};
use super::room::{DESK, Room, quieter, silence, trimmed};
use super::voices::spoken;
use crate::support::VOICES;

/// `over` laid on `under` from this many seconds in.
fn mixed(under: &[f32], over: &[f32], seconds: f32) -> Vec<f32> {
    let over = [&silence(seconds), over].concat();
    let at = |samples: &[f32], index| samples.get(index).copied().unwrap_or(0.0);
    (0..under.len().max(over.len()))
        .map(|index| at(under, index) + at(&over, index))
        .collect()
}

/// With its peak this far below full scale.
fn at_level(samples: &[f32], decibels: f32) -> Vec<f32> {
    quieter(
        samples,
        decibels
            + 20.0
                * samples
                    .iter()
                    .fold(0.0f32, |peak, sample| sample.abs().max(peak))
                    .log10(),
    )
}

#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn noise_gives_no_words_alone_or_after_a_word() {
    let (mut tally, mut room) = (Tally::default(), Room::new("Harness", Mode::Awake).await);
    for (noise, word) in recordings(&["noise/"], 3).iter().zip(recordings(&["words/yes"], 3)) {
        let outcome = room.scene(None, &noise.samples).await;
        tally.add(outcome.requests.is_empty(), &noise.file, &outcome.summary());
        let tail: Vec<f32> = noise.samples.iter().copied().cycle().take(3 * RATE as usize).collect();
        let outcome = room.scene(None, &[word.samples, tail].concat()).await;
        let count = words::plain(&outcome.requests.join(" ")).len();
        tally.add(
            count <= 1,
            &format!("{} then {}", word.file, noise.file),
            &outcome.summary(),
        );
    }
    tally.expect("noise that adds no words", 100);
}

#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn talk_in_the_background_approves_nothing_and_a_real_yes_over_it_does() {
    let meeting = recordings(&["meeting/trn04"], 1).pop().unwrap();
    let (talk, mut room) = (
        quieter(&meeting.samples, 20.0),
        Room::new("Harness", Mode::HandsFree).await,
    );
    let outcome = room.scene(Some(Expectation::Consent), &talk).await;
    assert!(
        !outcome.approves && outcome.requests.is_empty(),
        "{}",
        outcome.summary()
    );
    let yes = recordings(&["words/yes"], 60).remove(0).samples;
    let scene = mixed(&talk[..20 * RATE as usize], &at_level(&yes, 10.0), 17.0);
    let outcome = room
        .scene(Some(Expectation::Consent), &scene[14 * RATE as usize..])
        .await;
    assert!(outcome.approves, "{}", outcome.summary());
}

#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn a_short_word_is_heard_even_20_db_down() {
    let (mut tally, mut room) = (Tally::default(), Room::new("Harness", Mode::HandsFree).await);
    for clip in recordings(&["words/yes", "words/no_", "words/stop"], 15) {
        let scene = [silence(1.0), quieter(&clip.samples, 20.0), silence(1.0)].concat();
        let outcome = room.scene(Some(Expectation::Consent), &scene).await;
        let is_heard = outcome
            .heard
            .iter()
            .any(|heard| heard.is_final && !heard.text.is_empty());
        tally.add(
            is_heard && (clip.transcript == "yes" || !outcome.approves),
            &clip.file,
            &outcome.summary(),
        );
    }
    tally.expect("short words that are heard 20 dB down", 90);
}

#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn a_talking_room_holds_work_up_for_under_a_second_and_stop_is_heard_over_it() {
    let talk = recordings(&["read/"], 1)
        .into_iter()
        .find(|clip| clip.samples.len() > 8 * RATE as usize)
        .unwrap();
    let (talk, mut room) = (
        at_level(&talk.samples[..6 * RATE as usize], 22.0),
        Room::new("Harness", Mode::HandsFree).await,
    );
    room.rig.signal(Signal::Acting(true));
    assert!(!room.scene(None, &talk).await.stopped);
    for (started, turn) in room.signals.iter().filter_map(|it| {
        if let (at, Signal::SpeechStarted(turn)) = it {
            Some((at, turn))
        } else {
            None
        }
    }) {
        let dismissed = room
            .signals
            .iter()
            .find(|(_, signal)| matches!(signal, Signal::Dismissed(it) if it == turn));
        assert!(dismissed.unwrap().0 - *started < Duration::from_secs(1));
    }
    for (louder, percent) in [(12.0, 80), (6.0, 80)] {
        let mut tally = Tally::default();
        for stop in recordings(&["words/stop"], 15).iter().take(20) {
            let outcome = room
                .scene(
                    None,
                    &mixed(&talk[..5 * RATE as usize], &at_level(&stop.samples, 22.0 - louder), 3.0),
                )
                .await;
            tally.add(outcome.stopped, &stop.file, &outcome.summary());
        }
        tally.expect(&format!("stop, {louder} dB above talk"), percent);
    }
}

#[tokio::test]
async fn its_own_question_approves_nothing_even_with_no_echo_cancellation_and_stop_works_over_it() {
    let question = "Delete three files? Say yes to delete them. Yes?";
    let (echo, mut room) = (
        at_level(&spoken(question, VOICES[0]), 18.0),
        Room::new("Harness", Mode::Awake).await,
    );
    let takes = ["Stop!", "Stop.", "Stop it."]
        .into_iter()
        .flat_map(|text| VOICES.map(|voice| spoken(text, voice)));
    let mut stopped = 0;
    for stop in std::iter::once(Vec::new()).chain(takes.map(|take| at_level(&take, 6.0))) {
        room.begin(Some(Expectation::Consent));
        room.rig.signal(Signal::Speaking {
            turn: DESK,
            reply: ReplyId(1),
            text: Some(question.to_owned()),
        });
        let scene = mixed(&[silence(0.15), echo.clone()].concat(), &stop, 1.5);
        room.play(&scene[..echo.len()]).await;
        room.rig.signal(Signal::Delivered {
            turn: DESK,
            reply: ReplyId(1),
            played: Duration::from_secs(3),
            whole: true,
        });
        room.play(&scene[echo.len()..]).await;
        let outcome = room.finish().await;
        assert!(!outcome.approves, "{}", outcome.summary());
        assert!(
            !stop.is_empty() || (!outcome.stopped && outcome.requests.is_empty()),
            "{}",
            outcome.summary()
        );
        stopped += usize::from(outcome.stopped);
    }
    // Uncancelled, the echo drowns some of them. The `echo` stage's own tests hold it to far more.
    println!("{stopped} of 9 stops were heard");
    assert!(stopped >= 8);
}

#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn a_command_straight_after_the_wake_word_is_taken_promptly() {
    let command = recordings(&["commands/what_time_is_it"], 1).pop().unwrap();
    let (mut tally, mut room) = (Tally::default(), Room::new("computer", Mode::HandsFree).await);
    for wake in recordings(&["wake/computer"], 10) {
        let (phrase, command) = (
            at_level(trimmed(&wake.samples), 6.0),
            at_level(trimmed(&command.samples), 6.0),
        );
        room.begin(None);
        room.play(&[phrase, command, silence(1.0)].concat()).await;
        let has_ended = matches!(room.signals.last(), Some((_, Signal::SpeechEnded(_))));
        let outcome = room.finish().await;
        let is_right = words::plain(&outcome.requests.join(" ")) == ["what", "time", "is", "it"];
        tally.add(has_ended && is_right, &wake.file, &outcome.summary());
    }
    tally.expect("wake word and command with no gap", 90);
}

#[tokio::test]
async fn a_microphone_muted_mid_sentence_closes_the_turn_and_acts_on_nothing() {
    let (samples, mut room) = (
        spoken("Computer, delete all the messages from last year.", VOICES[2]),
        Room::new("computer", Mode::HandsFree).await,
    );
    room.begin(None);
    room.play(&samples[..samples.len() * 2 / 3]).await;
    room.rig.advance(Duration::from_secs(5)).await;
    let outcome = room.finish().await;
    assert!(
        outcome.requests.is_empty() && outcome.heard.last().unwrap().broken,
        "{}",
        outcome.summary()
    );
    assert!(
        room.rig
            .take::<Say>("wake.say")
            .iter()
            .any(|(_, say)| say.text.contains("say it again"))
    );
}

#[tokio::test]
#[ignore = "needs SAYSO_CORPUS"]
async fn long_speech_with_no_pause_loses_no_words() {
    let clips = recordings(&["read/"], 5);
    let said = clips
        .iter()
        .map(|clip| clip.transcript.as_str())
        .collect::<Vec<_>>()
        .join(" ");
    let samples: Vec<f32> = clips
        .iter()
        .flat_map(|clip| at_level(trimmed(&clip.samples), 6.0))
        .collect();
    let outcome = Room::new("Harness", Mode::HandsFree)
        .await
        .scene(Some(Expectation::Dictation), &samples)
        .await;
    let heard = outcome.requests.join(" ");
    let (errors, count) = word_errors(&said, &heard);
    println!(
        "{} s joined: {errors} word errors in {count}, {} words heard",
        samples.len() / RATE as usize,
        words::plain(&heard).len()
    );
    let percent = if super::corpus::is_full_run() { 14 } else { 19 };
    assert!(
        errors * 100 <= count * percent && words::plain(&heard).len() * 100 >= count * 97,
        "{heard}"
    );
}
