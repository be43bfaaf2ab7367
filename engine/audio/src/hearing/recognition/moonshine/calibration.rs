//! How later stages weigh this model's scores. `benches/hearing/calibrate.py` fits `confidence.json`.

use std::sync::LazyLock;

use sayso_pipeline::frames::Calibration;

pub static CALIBRATION: LazyLock<Calibration> = LazyLock::new(|| Calibration {
    weights: serde_json::from_str(include_str!("confidence.json")).expect("a test reads it"),
    command_beam: 12.0,
    // One that is further behind cannot bring a command under the confidence to act, and each costs time.
    rival_beam: 2.7,
    // Below this, a third of the commands that were picked were the wrong one.
    least: -5.0,
    least_per_phone: 0.25,
    negated_within: 5.0,
    hopeless: -18.0,
    // Words are dictated far more often than letters.
    word_within: 3.5,
    non_word: 4.5,
    dictated_command_within: 4.0,
    // Nearly all of its training is against the name of a mark inside a sentence.
    punctuation_within: 7.0,
    phonetic_weight: 3.0,
});
