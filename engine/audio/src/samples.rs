//! Arithmetic on runs of samples.

use std::time::Duration;

pub(crate) fn samples_in(length: Duration, rate: u32) -> usize {
    (length.as_secs_f64() * f64::from(rate)).round() as usize
}

pub(crate) fn length_of(samples: usize, rate: u32) -> Duration {
    Duration::from_secs_f64(samples as f64 / f64::from(rate.max(1)))
}

pub(crate) fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// The mean of the channels, within -1 and 1. One sample that is not a number would spoil every filter after it.
pub(crate) fn mix_down(interleaved: &[f32], channels: usize) -> Vec<f32> {
    let means = interleaved
        .chunks_exact(channels)
        .map(|instant| instant.iter().sum::<f32>() / channels as f32);
    means
        .map(|mean| if mean.is_nan() { 0.0 } else { mean.clamp(-1.0, 1.0) })
        .collect()
}

pub(crate) fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum()
}
