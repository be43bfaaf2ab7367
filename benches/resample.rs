//! The cost of converting one buffer, at the rates that microphones and speakers use.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use sayso_audio::resample::Converter;
use sayso_pipeline::frames::Audio;

fn convert(criterion: &mut Criterion) {
    for (from, to) in [(8_000, 16_000), (44_100, 16_000), (48_000, 16_000), (22_050, 48_000)] {
        let buffer = Audio {
            rate: from,
            samples: (0..from / 50).map(|at| (at as f32 * 0.1).sin()).collect(),
        };
        let mut converter = Converter::new(to);
        criterion.bench_function(&format!("resample 20 ms, {from} to {to} Hz"), |bencher| {
            bencher.iter(|| converter.convert(black_box(&buffer)));
        });
    }
}

criterion_group!(benches, convert);
criterion_main!(benches);
