use sayso_pipeline::Session;
use sayso_pipeline::frames::ReplyId;

use super::*;
use crate::testing::{Bench, session, sine};

const DESK: Turn = Turn {
    number: 1,
    source: Source::Desk,
};

fn piece(reply: u64, text: Option<&str>, seconds: f32, last: bool) -> Speech {
    Speech {
        reply: ReplyId(reply),
        text: text.map(str::to_owned),
        audio: sine(440.0, 24_000, seconds),
        last,
    }
}

/// Every cue but sound, for an outlet that plays in no time.
fn cues(queue: &mut ReplyQueue, seconds: u64) -> Vec<String> {
    let brief = |cue| match cue {
        PlaybackCue::Began { reply, text, .. } => Some(format!("began {}{}", reply.0, text.unwrap_or_default())),
        PlaybackCue::Words { text, .. } => Some(text),
        PlaybackCue::Ended {
            reply, played, whole, ..
        } => Some(format!("ended {} {played:?} {whole}", reply.0)),
        PlaybackCue::Sound(_) => None,
    };
    std::iter::from_fn(|| queue.next(Duration::ZERO, Duration::from_secs(seconds)))
        .filter_map(brief)
        .collect()
}

#[test]
fn interleaved_replies_are_kept_apart_and_late_words_are_announced() {
    let mut queue = ReplyQueue::default();
    queue.push(DESK, &piece(1, None, 0.1, false), Duration::ZERO);
    queue.push(DESK, &piece(2, Some(": two"), 0.1, true), Duration::ZERO);
    assert_eq!(cues(&mut queue, 0), ["began 1"]);
    queue.push(DESK, &piece(1, Some("one"), 0.1, true), Duration::ZERO);
    assert_eq!(
        cues(&mut queue, 0),
        ["one", "ended 1 200ms true", "began 2: two", "ended 2 100ms true"]
    );
}

#[test]
fn late_pieces_of_a_cut_reply_are_ignored() {
    let mut queue = ReplyQueue::default();
    queue.push(DESK, &piece(1, None, 0.1, false), Duration::ZERO);
    cues(&mut queue, 0);
    assert!(!queue.cut(|turn| turn.source == Source::Keyboard, Duration::ZERO, Duration::ZERO));
    assert!(queue.cut(
        |turn| turn.source == Source::Desk,
        Duration::from_millis(40),
        Duration::ZERO
    ));
    queue.push(DESK, &piece(1, None, 0.1, false), Duration::ZERO);
    queue.push(DESK, &piece(1, Some("one"), 0.1, true), Duration::ZERO);
    assert_eq!(cues(&mut queue, 0), ["ended 1 60ms false"]);
    assert!(queue.is_empty());
}

#[test]
fn a_reply_that_never_ends_gives_way() {
    let mut queue = ReplyQueue::default();
    queue.push(DESK, &piece(1, None, 0.1, false), Duration::ZERO);
    queue.push(DESK, &piece(2, None, 0.1, true), Duration::ZERO);
    assert_eq!(cues(&mut queue, 0), ["began 1"]);
    let deadline = queue.deadline().unwrap().as_secs();
    assert_eq!(
        cues(&mut queue, deadline),
        ["ended 1 100ms false", "began 2", "ended 2 100ms true"]
    );
}

async fn play(bench: &mut Bench, speech: Speech) -> (Duration, bool) {
    bench.rig.send("playback.speech", DESK, speech);
    bench.settle().await;
    match bench
        .signals
        .iter()
        .rfind(|signal| matches!(signal, Signal::Delivered { .. }))
    {
        Some(Signal::Delivered { played, whole, .. }) => (*played, *whole),
        _ => panic!("nothing was delivered"),
    }
}

#[tokio::test]
async fn the_speaker_may_be_missing_come_change_its_rate_and_go() {
    let session = Session {
        output: OutputChoice::Speaker,
        simulated_time: false,
        ..session()
    };
    let mut bench = Bench::start_with("stages: { playback: { playback: {} } }", session, |_, it| {
        it.change(None)
    })
    .await;
    assert_eq!(
        play(&mut bench, piece(1, Some("shown"), 5.0, true)).await,
        (Duration::ZERO, true)
    );

    for rate in [48_000, 8_000] {
        bench.devices.change(Some(rate));
        // Silence for as long as the keeper needs to find the new device working.
        let before = bench.devices.played().len();
        bench
            .until(|bench| bench.devices.played().len() > before + rate as usize / 2)
            .await;
        bench.signals.clear();
        assert_eq!(
            play(&mut bench, piece(2, None, 0.2, true)).await,
            (Duration::from_millis(200), true)
        );
        let played = bench.devices.played().split_off(before);
        let cycles = played
            .windows(2)
            .filter(|pair| pair[0] < 0.25 && pair[1] >= 0.25)
            .count();
        assert!(cycles.abs_diff(88) <= 2, "{cycles} cycles at {rate}");
        assert!(
            bench
                .rig
                .take::<super::Played>("playback.played")
                .iter()
                .any(|(_, played)| played.0.rate == rate)
        );
    }

    bench.devices.change(None);
    assert!(!play(&mut bench, piece(3, Some("half heard"), 20.0, true)).await.1);
    assert_eq!(bench.texts("error"), [""; 0]);
}

#[tokio::test]
async fn an_unused_speaker_is_closed_and_opens_again_for_speech_or_a_reply() {
    let session = Session {
        output: OutputChoice::Speaker,
        simulated_time: false,
        ..session()
    };
    let mut bench = Bench::start_with("stages: { playback: { playback: {} } }", session, |_, _| {}).await;
    bench.until(|bench| bench.devices.open_streams() == 1).await;
    bench.until(|bench| bench.devices.open_streams() == 0).await;
    assert_eq!(
        play(&mut bench, piece(1, None, 0.2, true)).await,
        (Duration::from_millis(200), true)
    );
    assert!(bench.devices.played().iter().any(|sample| *sample > 0.25));

    bench.until(|bench| bench.devices.open_streams() == 0).await;
    bench.rig.signal(Signal::SpeechStarted(DESK));
    bench.until(|bench| bench.devices.open_streams() == 1).await;
}
