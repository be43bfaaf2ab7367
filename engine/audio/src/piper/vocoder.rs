//! The half of a voice that turns frames into samples. It needs 28 MB for each second that it makes at once, so it is
//! given a window of frames at a time.

use anyhow::Result;
use rten::RunOptions;
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};

/// The value between the two halves of the network.
pub const FRAMES: &str = "/Mul_7_output_0";
/// A second and a half.
pub const WINDOW: usize = 128;
/// No sample depends on a frame further away than this, so windows that overlap by it join with no seam.
const REACH: usize = 14;

pub fn samples(
    network: &rten::Model,
    frames: &NdTensor<f32, 3>,
    window: usize,
    options: &RunOptions,
) -> Result<Vec<f32>> {
    let (count, mut samples, mut done) = (frames.size(2), Vec::new(), 0usize);
    while done < count {
        let start = done.saturating_sub(REACH);
        let end = count.min(start + window);
        let inputs = vec![(
            network.node_id(FRAMES)?,
            frames.slice_axis(2, start..end).to_tensor().into(),
        )];
        let [sound] = network.run_n(inputs, [network.node_id("output")?], Some(options.clone()))?;
        let sound = Tensor::<f32>::try_from(sound)?.into_data();
        let (each, whole_until) = (
            sound.len() / (end - start),
            if end == count { end } else { end - REACH },
        );
        samples.extend(&sound[(done - start) * each..(whole_until - start) * each]);
        done = whole_until;
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::VoiceName;
    use crate::testing::voice;

    #[test]
    fn windows_give_the_same_samples_as_one_run() {
        let mut random = fastrand::Rng::with_seed(0);
        let frames = NdTensor::from_simple_fn([1, 192, 70], || random.f32() * 2.0 - 1.0);
        for name in VoiceName::ALL {
            let (voice, options) = (voice(name), RunOptions::default());
            let [whole, joined] = [70, 50].map(|window| samples(&voice.network, &frames, window, &options).unwrap());
            let differences: Vec<_> = whole.iter().zip(&joined).map(|(one, other)| one - other).collect();
            assert!(
                whole.len() == joined.len() && crate::peak(&differences) < crate::peak(&whole) / 1000.0,
                "{name:?}"
            );
        }
    }
}
