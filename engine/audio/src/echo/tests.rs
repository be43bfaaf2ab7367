use std::path::Path;
use std::sync::LazyLock;

use sayso_pipeline::Turn;

use super::*;
use crate::testing::{Bench, is_measuring, level, pieces, session, silence, spoken, transcript, voice};
use crate::{VoiceName, resample, sound_file};

const SECOND: usize = RATE as usize;
const TWELVE_DB_DOWN: f32 = 0.25;
/// 150 ms late.
const ONE_ECHO: &[(usize, f32)] = &[(2400, TWELVE_DB_DOWN)];

static QUESTION: LazyLock<Audio> = LazyLock::new(|| {
    spoken(
        "Delete three files in the downloads folder? Say yes to delete them.",
        RATE,
    )
});

/// What the microphone gets: faint noise, each of the echoes of `reply`, and `speech` from the sample `at`.
fn room(reply: &Audio, echoes: &[(usize, f32)], speech: &[f32], at: usize) -> Audio {
    let mut random = fastrand::Rng::with_seed(1);
    let mut samples: Vec<f32> = (0..reply.samples.len() + SECOND)
        .map(|_| (random.f32() - 0.5) * 1e-3)
        .collect();
    for (from, gain, sound) in echoes
        .iter()
        .map(|(at, gain)| (*at, *gain, &reply.samples[..]))
        .chain([(at, 1.0, speech)])
    {
        samples[from..]
            .iter_mut()
            .zip(sound)
            .for_each(|(sample, added)| *sample += gain * added);
    }
    Audio { rate: RATE, samples }
}

async fn start() -> Bench {
    let mut bench = Bench::start("stages: { echo: { echo: {} } }", session()).await;
    let quiet = silence(RATE, 0.1);
    assert_eq!(through(&mut bench, &silence(RATE, 0.0), &quiet).await, quiet.samples);
    bench
}

async fn through(bench: &mut Bench, reply: &Audio, heard: &Audio) -> Vec<f32> {
    let mut played = pieces(reply, 16);
    for piece in pieces(heard, 16) {
        if let Some(audio) = played.next() {
            bench.rig.send(
                "echo.reference",
                sayso_pipeline::Turn::outside(Source::Desk),
                sayso_pipeline::frames::Played(audio),
            );
        }
        bench.rig.send("echo.audio", Turn::default(), piece);
        bench.rig.settle().await;
    }
    bench
        .rig
        .take::<Audio>("echo.audio")
        .iter()
        .flat_map(|(_, audio)| audio.samples.clone())
        .collect()
}

/// People saying "stop", all brought to one ordinary level; without the corpus, another synthetic voice.
fn stops() -> Vec<Vec<f32>> {
    let clips: Vec<Audio> = match std::env::var_os("SAYSO_CORPUS") {
        Some(corpus) => {
            let files = Path::new(&corpus)
                .join("speech/words")
                .read_dir()
                .unwrap()
                .map(|entry| entry.unwrap().path());
            let mut files: Vec<_> = files.filter(|path| path.to_string_lossy().contains("/stop_")).collect();
            files.sort();
            files.truncate(if is_measuring() { usize::MAX } else { 8 });
            files.iter().map(|path| sound_file::read(path).unwrap()).collect()
        }
        None => vec![voice(VoiceName::John).speak("Stop.", 1.0).unwrap()],
    };
    let levelled = |clip: &Audio| {
        let gain = 0.4 / crate::peak(&clip.samples);
        resample::to_rate(clip, RATE)
            .samples
            .iter()
            .map(|sample| sample * gain)
            .collect()
    };
    clips.iter().map(levelled).collect()
}

#[tokio::test]
async fn its_own_voice_is_removed() {
    let reverberant: Vec<_> = (0..40)
        .map(|at| (900 + at * at * 2 + at * 13, TWELVE_DB_DOWN * (-0.85f32).powi(at as i32)))
        .collect();
    for (name, echoes) in [("one echo", ONE_ECHO), ("a room", &reverberant)] {
        let mut bench = start().await;
        // Devices do not keep the same delay from one reply to the next.
        for (reply, later) in [("first", 0), ("second", 0), ("third", 171)] {
            let echoes: Vec<_> = echoes.iter().map(|(delay, gain)| (delay + later, *gain)).collect();
            let heard = room(&QUESTION, &echoes, &[], 0);
            let out = through(&mut bench, &QUESTION, &heard).await;
            let removed = |from: usize| level(&heard.samples[from..]) - level(&out[from..]);
            println!(
                "{name}, {reply} reply: {:.1} dB removed, {:.1} dB after 0.5 s",
                removed(0),
                removed(SECOND / 2)
            );
            assert_eq!(out.len(), heard.samples.len());
            assert!(removed(SECOND / 2) > 15.0);
        }
    }
}

#[test]
fn a_speaker_that_delivers_late_now_and_then_does_not_move_the_echo() {
    let heard = room(&QUESTION, ONE_ECHO, &[], 0);
    let cleaned = |is_late: fn(usize) -> bool| {
        let (mut canceller, mut played, mut owed, mut out) =
            (Canceller::default(), pieces(&QUESTION, 16), 0, Vec::new());
        for (index, piece) in pieces(&heard, 16).enumerate() {
            owed += 1;
            if !is_late(index) {
                played
                    .by_ref()
                    .take(std::mem::take(&mut owed))
                    .for_each(|audio| canceller.play(&audio));
            }
            out.extend(canceller.hear(&piece.samples).unwrap().unwrap_or(piece.samples));
        }
        out
    };
    assert!(cleaned(|index| index > 40 && index % 50 < 2) == cleaned(|_| false));
}

#[tokio::test]
async fn with_no_echo_path_speech_passes_untouched() {
    let mut bench = start().await;
    // The same voice is the hardest to tell from an echo.
    let same_voice = spoken("Open the downloads folder, and say what is in it.", RATE).samples;
    for speech in stops()
        .iter()
        .take(if is_measuring() { usize::MAX } else { 2 })
        .chain([&same_voice])
    {
        let heard = room(&QUESTION, &[], speech, SECOND / 4);
        assert!(through(&mut bench, &QUESTION, &heard).await == heard.samples);
    }
}

#[test]
fn speech_that_begins_out_of_silence_as_a_reply_does_is_no_echo() {
    let reply = spoken("I pressed equals.", RATE);
    let speech = voice(VoiceName::John).speak("Harness, click seven.", 1.0).unwrap();
    let speech = resample::to_rate(&speech, RATE).samples;
    for lead in (0..1600).step_by(40) {
        let heard = Audio {
            rate: RATE,
            samples: [vec![0.0; lead], speech.clone(), vec![0.0; SECOND]].concat(),
        };
        let (mut canceller, mut played, mut out) = (Canceller::default(), pieces(&reply, 16), Vec::new());
        for piece in pieces(&heard, 16) {
            played.next().inspect(|audio| canceller.play(audio));
            out.extend(canceller.hear(&piece.samples).unwrap().unwrap_or(piece.samples));
        }
        assert!(
            out[..lead + speech.len()] == heard.samples[..lead + speech.len()],
            "{lead} samples in"
        );
    }
}

#[tokio::test]
async fn a_stop_over_the_reply_is_heard() {
    let is_stop = |samples: &[f32]| {
        transcript(&Audio {
            rate: RATE,
            samples: samples.to_vec(),
        }) == "stop"
    };
    let (mut clean, mut raw, mut cancelled, stops) = (0, 0, 0, stops());
    for (index, stop) in stops.iter().enumerate() {
        let at = SECOND * (3 + index % 6) / 4;
        let (heard, span) = (room(&QUESTION, ONE_ECHO, stop, at), at..at + SECOND);
        let out = through(&mut start().await, &QUESTION, &heard).await;
        clean += usize::from(is_stop(stop));
        raw += usize::from(is_stop(&heard.samples[span.clone()]));
        cancelled += usize::from(is_stop(&out[span]));
    }
    println!(
        "of {}: {clean} with no echo, {raw} over the echo, {cancelled} after cancelling",
        stops.len()
    );
    assert!(cancelled * 8 >= clean * 7 && cancelled > raw);
}
