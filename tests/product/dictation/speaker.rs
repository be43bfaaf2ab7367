//! Plays the person: synthetic speech, joined into one recording so that Sayso's state lasts from line to line.

use std::path::PathBuf;

use sayso_audio::sound_file;
use sayso_language::{numbers, words};
use sayso_pipeline::frames::Audio;

use crate::support::{Finished, Home, VOICES, take};

const RATE: u32 = 16_000;
/// A whole number of the frames of both the file reader and the voice detector, so that a take is cut up as in its trial.
const ALIGNMENT: usize = 2560;
const PAUSE: usize = 20 * ALIGNMENT;

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("takes")
}

fn take_of(line: &str) -> PathBuf {
    folder().join(words::plain(line).join("-") + ".wav")
}

fn samples_of(path: &std::path::Path) -> Vec<f32> {
    sayso_audio::resample::to_rate(&sound_file::read(path).unwrap(), RATE).samples
}

/// Makes a take of each line that is recognised word for word. These tests are not about the recogniser.
fn record(lines: &[&str]) {
    let home = Home::new();
    let gist = |text: &str| numbers::in_digits(&words::plain(text.trim_start_matches("Harness,"))).concat();
    // Sayso knows these ways of writing them.
    let gist = |text: &str| {
        gist(text)
            .replace("commer", "comma")
            .replace("comer", "comma")
            .replace("ctrl+", "control")
    };
    std::fs::create_dir_all(folder()).unwrap();
    for (attempt, voice) in VOICES[..2].iter().cycle().take(16).enumerate() {
        let missing: Vec<_> = lines.iter().filter(|line| !take_of(line).exists()).collect();
        if missing.is_empty() {
            return;
        }
        let names: Vec<String> = (0..missing.len()).map(|index| format!("{index}.wav")).collect();
        for (line, name) in missing.iter().zip(&names) {
            let samples = samples_of(&take(line, voice, attempt / 2));
            sound_file::write(&home.path().join(name), &Audio { rate: RATE, samples }).unwrap();
        }
        let trial = [
            "run",
            "--json",
            "--dry-run",
            "--output",
            "none",
            "--mode",
            "awake",
            "--input",
        ];
        let heard = home
            .run(
                &trial
                    .into_iter()
                    .chain(names.iter().map(String::as_str))
                    .collect::<Vec<_>>(),
            )
            .events("heard");
        for (line, name) in missing.iter().zip(&names) {
            let texts: Vec<_> = heard
                .iter()
                .filter(|it| it["file"] == **name)
                .map(|it| gist(it["text"].as_str().unwrap()))
                .collect();
            if texts == [gist(line)] {
                let draft = tempfile::NamedTempFile::new_in(folder()).unwrap();
                std::fs::copy(home.path().join(name), &draft).unwrap();
                draft.persist(take_of(line)).unwrap();
            }
        }
    }
    let missing: Vec<_> = lines.iter().filter(|line| !take_of(line).exists()).collect();
    assert!(missing.is_empty(), "no take of {missing:?} was recognised");
}

fn with_pauses(lines: &[&str]) -> Vec<f32> {
    record(lines);
    let mut samples = Vec::new();
    for line in lines {
        samples.extend(samples_of(&take_of(line)));
        samples.resize(samples.len().next_multiple_of(ALIGNMENT) + PAUSE, 0.0);
    }
    samples
}

fn play(home: &Home, samples: Vec<f32>) -> Finished {
    sound_file::write(&home.path().join("speech.wav"), &Audio { rate: RATE, samples }).unwrap();
    let run = home.run(&["run", "--json", "--output", "none", "--input", "speech.wav"]);
    println!("{}", run.stdout);
    run
}

/// Wakes Sayso for good, and says these lines.
#[track_caller]
pub fn say(home: &Home, lines: &[&str]) -> Finished {
    play(home, with_pauses(&[&["Harness, start listening."], lines].concat())).expect_code(0)
}

/// Starts dictation, and plays about `seconds` of these recordings back to back.
pub fn dictate_recordings(home: &Home, recordings: &[PathBuf], seconds: usize) -> Finished {
    let mut samples = with_pauses(&["Harness, start dictation."]);
    for recording in recordings {
        if samples.len() < seconds * RATE as usize {
            samples.extend(samples_of(recording));
        }
    }
    play(home, samples).expect_code(0)
}
