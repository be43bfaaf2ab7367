use super::*;
use crate::testing::{Bench, level, pieces, session, silence, sine};

const STAGES: &str = "stages: { resample: { resample: {} } }";

async fn through(bench: &mut Bench, turn: Turn, audio: &Audio) -> Vec<f32> {
    pieces(audio, 13).for_each(|piece| bench.rig.send("resample.audio", turn, piece));
    bench.settle().await;
    let out = bench.rig.take::<Audio>("resample.audio");
    assert!(out.iter().all(|(stamp, audio)| *stamp == turn && audio.rate == 16_000));
    out.iter().flat_map(|(_, audio)| audio.samples.clone()).collect()
}

#[tokio::test]
async fn pitch_level_and_length_survive_as_the_rate_changes() {
    let mut bench = Bench::start(STAGES, session()).await;
    for rate in [48_000, 16_000, 8_000, 44_100, 11_025, 96_000] {
        let out = through(&mut bench, Turn::default(), &sine(3000.0, rate, 0.5)).await;
        let cycles = out[1000..5000]
            .windows(2)
            .filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0)
            .count();
        assert!(
            out.len().abs_diff(8000) < 16 && cycles.abs_diff(750) <= 1,
            "{rate}: {} {cycles}",
            out.len()
        );
        assert!(
            (level(&out[1000..]) + 9.03).abs() < 0.2,
            "{rate}: {}",
            level(&out[1000..])
        );
    }
}

#[test]
fn sound_above_the_new_limit_does_not_fold_back() {
    assert!(level(&to_rate(&sine(9000.0, 48_000, 0.3), 16_000).samples[400..4000]) < -65.0);
}

#[test]
fn a_whole_clip_keeps_its_timing() {
    let (out, wanted) = (to_rate(&sine(100.0, 44_100, 0.25), 16_000), sine(100.0, 16_000, 0.25));
    assert_eq!(out.samples.len(), wanted.samples.len());
    assert!(
        out.samples
            .iter()
            .zip(&wanted.samples)
            .all(|(one, other)| (one - other).abs() < 0.03)
    );
}

#[tokio::test]
async fn nothing_leaks_into_another_source_or_the_next_turn() {
    let mut bench = Bench::start(STAGES, session()).await;
    through(
        &mut bench,
        Turn {
            number: 1,
            source: Source::Desk,
        },
        &sine(440.0, 24_000, 0.1),
    )
    .await;
    for turn in [
        Turn {
            number: 1,
            source: Source::Phone(1),
        },
        Turn {
            number: 2,
            source: Source::Desk,
        },
    ] {
        assert_eq!(
            crate::peak(&through(&mut bench, turn, &silence(24_000, 0.1)).await),
            0.0
        );
    }
}
