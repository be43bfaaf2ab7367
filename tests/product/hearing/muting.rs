//! Digital silence in the middle of a sentence, and at its end.

use std::path::PathBuf;

use crate::support::{Finished, Home, PrivateDesktop, VOICES, speech};

use super::room::{silence, sound, trimmed};

const SENTENCE: &str = "Harness, type see you at seven tomorrow in the park";

fn clip(home: &Home, samples: &[f32]) -> PathBuf {
    let bytes: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let (raw, clip) = (home.write("clip.f32", bytes), home.path().join("clip.wav"));
    Finished::of(
        std::process::Command::new("sox")
            .args(["-r", "16000", "-c", "1"])
            .arg(raw)
            .arg(&clip),
    )
    .expect_code(0);
    clip
}

fn hear(samples: &[f32]) -> Finished {
    let home = Home::new();
    home.run(&[
        "run",
        "--json",
        "--dry-run",
        "--output",
        "none",
        "--input",
        clip(&home, samples).to_str().unwrap(),
    ])
}

fn is_lost(run: &Finished) -> bool {
    run.texts("said")
        .iter()
        .any(|text| text.starts_with("I lost part of that"))
        && run.events("heard").is_empty()
}

#[test]
fn a_sentence_cut_by_muting_is_not_acted_on() {
    for voice in &VOICES[..2] {
        let whole = sound(&speech(SENTENCE, voice));
        let muted = hear(&[&whole[..whole.len() * 6 / 10], &silence(2.0)].concat());
        assert!(is_lost(&muted), "{muted:?}");
        let faded = hear(&[trimmed(&whole), &silence(2.0)].concat());
        assert!(faded.texts("heard").concat().contains("park"), "{faded:?}");
    }
}

#[test]
fn a_microphone_with_its_own_noise_is_known_to_be_muted_between_two_words() {
    let whole = sound(&speech(SENTENCE, VOICES[1]));
    let mut samples = [&silence(4.0), &whole[..whole.len() * 6 / 10], &silence(0.06)].concat();
    let hiss = std::iter::successors(Some(1u32), |seed| {
        Some(seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223))
    });
    samples
        .iter_mut()
        .zip(hiss)
        .for_each(|(sample, seed)| *sample += (seed as f32 / u32::MAX as f32 - 0.5) / 300.0);
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    let mut sayso = home.start(&["run", "--json", "--dry-run", "--output", "none"]);
    sayso.wait_for("ready");
    desktop.speak(&clip(&home, &samples));
    assert_eq!(
        sayso.wait_for_any(&["heard", "said"])["text"],
        "I lost part of that. Please say it again."
    );
}
