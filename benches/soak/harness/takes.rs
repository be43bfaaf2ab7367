//! One recording of each sentence that the recogniser is known to hear rightly: a soak does not measure recognition.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use sayso_audio::resample::to_rate;
use sayso_audio::sound_file;
use sayso_language::{numbers, words};
use sayso_pipeline::frames::Audio;

use super::plan::Step;
use super::room::{RATE, in_noise};
use crate::support::{Home, VOICES, speech};

pub fn are_same_words(one: &str, other: &str) -> bool {
    let letters = |text| numbers::in_digits(&words::plain(text)).concat();
    letters(one) == letters(other)
}

/// The take as a recording holds it, between two seconds of the room.
fn staged(take: &Path, home: &Home) -> PathBuf {
    let (speech, quiet) = (
        to_rate(&sound_file::read(take).unwrap(), RATE),
        vec![in_noise(&[]).remove(0); 8],
    );
    let slices = [&quiet[..], &in_noise(&speech.samples), &quiet].concat();
    let (samples, file) = (
        slices.into_iter().flat_map(|it| it.samples),
        home.path().join(take.file_name().unwrap()),
    );
    sound_file::write(
        &file,
        &Audio {
            rate: RATE,
            samples: samples.collect(),
        },
    )
    .unwrap();
    file
}

/// By sentence.
pub fn choose(steps: &[Step], binary: &Path) -> HashMap<String, PathBuf> {
    let mut wanted: BTreeSet<_> = steps.iter().map(|step| (step.sentence(), step.words)).collect();
    let (mut chosen, home) = (HashMap::new(), Home::new().with_binary(binary));
    for voice in VOICES {
        if wanted.is_empty() {
            break;
        }
        let files: Vec<_> = wanted
            .iter()
            .map(|(sentence, _)| staged(&speech(sentence, voice), &home))
            .collect();
        let options = [
            "run",
            "--json",
            "--dry-run",
            "--mode",
            "awake",
            "--output",
            "none",
            "--input",
        ];
        let args: Vec<_> = options
            .into_iter()
            .chain(files.iter().map(|file| file.to_str().unwrap()))
            .collect();
        let (heard, mut files) = (home.run(&args).events("heard"), files.into_iter());
        wanted.retain(|(sentence, words)| {
            let file = files.next().unwrap();
            let turns: Vec<_> = heard
                .iter()
                .filter(|event| event["file"] == file.to_str().unwrap())
                .collect();
            let is_right = matches!(turns[..], [turn] if are_same_words(turn["text"].as_str().unwrap(), words));
            if is_right {
                chosen.insert(sentence.clone(), speech(sentence, voice));
            }
            !is_right
        });
    }
    assert!(wanted.is_empty(), "no voice is heard rightly saying {wanted:?}");
    chosen
}
