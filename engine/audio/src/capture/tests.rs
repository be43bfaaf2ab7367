use std::time::Duration;

use sayso_pipeline::frames::Tone;
use sayso_pipeline::{Ending, Session};

use super::*;
use crate::sound_file;
use crate::testing::{Bench, pieces, session, silence, sine, spoken, transcript};

const STAGES: &str =
    "{ stages: { capture: { capture: {} }, resample: { resample: {} } }, flow: [capture -> resample] }";

fn live() -> Session {
    Session {
        input: InputChoice::Microphone,
        simulated_time: false,
        ..session()
    }
}

/// Sends sound from the mock microphone, and returns what reaches the recogniser.
async fn feed(bench: &mut Bench, audio: &Audio) -> Audio {
    bench.until(|bench| bench.devices.is_listening()).await;
    pieces(audio, 20).for_each(|piece| bench.devices.feed(piece));
    bench.settle().await;
    let frames = bench.rig.take::<Audio>("resample.audio");
    Audio {
        rate: 16_000,
        samples: frames.iter().flat_map(|(_, audio)| audio.samples.clone()).collect(),
    }
}

async fn expect_next_command_works(bench: &mut Bench, rate: u32) {
    assert_eq!(
        transcript(&feed(bench, &spoken("Open the calendar.", rate)).await),
        "open the calendar"
    );
}

fn told(bench: &mut Bench) -> Vec<(String, Option<Tone>)> {
    bench
        .rig
        .take::<Say>("capture.say")
        .iter()
        .map(|(_, say)| (say.text.clone(), say.tone))
        .collect()
}

fn count(bench: &Bench, is_it: fn(&Signal) -> bool) -> usize {
    bench.signals.iter().filter(|signal| is_it(signal)).count()
}

#[tokio::test]
async fn the_ready_tone_waits_for_real_sound() {
    let mut bench = Bench::start(STAGES, live()).await;
    feed(&mut bench, &silence(48_000, 2.0)).await;
    assert_eq!((bench.texts("ready").len(), told(&mut bench)), (1, vec![]));
    expect_next_command_works(&mut bench, 48_000).await;
    assert_eq!(told(&mut bench), [(String::new(), Some(Tone::Ready))]);
}

#[tokio::test]
async fn a_stream_of_zeros_is_mentioned_once_and_still_listened_to() {
    let mut bench = Bench::start(STAGES, live()).await;
    let mut said = Vec::new();
    for _ in 0..2 {
        feed(&mut bench, &silence(16_000, 15.0)).await;
        expect_next_command_works(&mut bench, 16_000).await;
        said.extend(told(&mut bench));
    }
    assert!(
        matches!(&said[..], [(text, None), (_, Some(Tone::Ready))] if text.contains("unmute it")),
        "{said:?}"
    );
}

#[tokio::test]
async fn a_change_of_rate_voids_the_utterance_and_spares_the_next() {
    let mut bench = Bench::start(STAGES, live()).await;
    feed(&mut bench, &sine(200.0, 48_000, 0.2)).await;
    for rate in [16_000, 8_000] {
        bench.signals.clear();
        bench.devices.change(Some(rate));
        expect_next_command_works(&mut bench, rate).await;
        assert_eq!(
            count(&bench, |signal| matches!(signal, Signal::AudioLost(Source::Desk))),
            1
        );
    }
    assert_eq!(bench.texts("error"), [""; 0]);
}

#[tokio::test]
async fn an_unplugged_microphone_is_reported_and_taken_up_again() {
    let mut bench = Bench::start(STAGES, live()).await;
    feed(&mut bench, &sine(200.0, 48_000, 0.2)).await;
    bench.devices.change(None);
    bench.until(|bench| !bench.texts("error").is_empty()).await;
    bench.devices.change(Some(44_100));
    bench
        .until(|bench| count(bench, |signal| matches!(signal, Signal::Flowing(_))) == 2)
        .await;
    assert_eq!(told(&mut bench).last().unwrap().0, "The microphone is back.");
    expect_next_command_works(&mut bench, 44_100).await;
    assert!(matches!(&bench.texts("error")[..], [text] if text.contains("Reconnect it")));
}

#[tokio::test]
async fn no_microphone_at_the_start_ends_the_run() {
    let mut bench = Bench::start_with(STAGES, live(), |_, devices| devices.change(None)).await;
    bench.until(|bench| !bench.texts("error").is_empty()).await;
    assert!(bench.texts("error")[0].contains("none is connected. Connect one") && bench.texts("ready").is_empty());
    assert_eq!(bench.rig.stop().0, Ending::FellShort);
}

#[tokio::test]
async fn at_login_a_missing_microphone_is_reported_once_and_waited_for() {
    let session = Session {
        is_unattended: true,
        ..live()
    };
    let mut bench = Bench::start_with(STAGES, session, |_, devices| devices.change(None)).await;
    bench.until(|bench| !bench.texts("error").is_empty()).await;
    bench.devices.change(Some(16_000));
    expect_next_command_works(&mut bench, 16_000).await;
    assert_eq!(count(&bench, |signal| matches!(signal, Signal::Flowing(_))), 1);
    assert!(matches!(&bench.texts("error")[..], [text] if text.contains("I will start listening")));
}

#[tokio::test]
async fn files_run_on_their_own_time_and_a_bad_one_spoils_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["one.wav", "missing.wav", "two.wav"].map(|name| folder.path().join(name));
    sound_file::write(&paths[0], &sine(440.0, 44_100, 1.0)).unwrap();
    sound_file::write(&paths[2], &sine(440.0, 8_000, 0.5)).unwrap();
    let mut bench = Bench::start(
        STAGES,
        Session {
            input: InputChoice::Files(paths.to_vec()),
            ..session()
        },
    )
    .await;
    bench.advance(Duration::from_secs(60)).await;
    let frames = bench.rig.take::<Audio>("capture.audio");
    let sounding = |rate| {
        frames
            .iter()
            .filter(|(_, it)| it.rate == rate && crate::peak(&it.samples) > 0.0)
            .count()
    };
    assert_eq!((sounding(44_100), sounding(8_000)), (50, 25));
    assert_eq!(bench.rig.now(), frames.iter().map(|(_, audio)| audio.duration()).sum());
    assert_eq!(count(&bench, |signal| matches!(signal, Signal::NewScene)), 3);
    assert!(matches!(&bench.texts("error")[..], [text] if text.contains("missing.wav: No such file")));
}

#[tokio::test]
async fn typed_turns_come_in_order_from_the_keyboard() {
    let input = InputChoice::Typed(vec!["one".into(), "two".into()]);
    let mut bench = Bench::start(STAGES, Session { input, ..session() }).await;
    bench.settle().await;
    let turns: Vec<_> = bench
        .rig
        .take::<Typed>("capture.typed")
        .iter()
        .map(|(turn, it)| (*turn, it.text.clone()))
        .collect();
    assert_eq!(
        turns,
        ["one", "two"].map(|text| (Turn::outside(Source::Keyboard), text.to_owned()))
    );
}
