//! Changes the rate of a stream of sound, holding back only the few milliseconds that the filter needs.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler, Resizable, SincInterpolationParameters, SincInterpolationType, WindowFunction,
};
use sayso_pipeline::frames::Audio;

/// The filter's length, in samples of the lower rate. Half of it is the delay: 1.5 ms at 16 kHz.
const TAPS: f64 = 48.0;
const LONGEST_CHUNK: usize = 1024;

pub struct Converter {
    rate: u32,
    /// With the input rate that it was made for.
    filter: Option<(u32, Async<f32>)>,
}

impl Converter {
    pub fn new(rate: u32) -> Self {
        Self { rate, filter: None }
    }

    /// The next piece of the stream, whose rate may differ from the last piece's.
    pub fn convert(&mut self, audio: &Audio) -> Audio {
        if audio.rate == self.rate || audio.rate == 0 {
            self.filter = None;
            return Audio {
                rate: self.rate,
                samples: audio.samples.clone(),
            };
        }
        self.filter.take_if(|(from, _)| *from != audio.rate);
        let (_, filter) = self
            .filter
            .get_or_insert_with(|| (audio.rate, filter(audio.rate, self.rate)));
        let mut samples = Vec::new();
        for chunk in audio.samples.chunks(LONGEST_CHUNK) {
            filter
                .set_chunk_size(chunk.len())
                .expect("no chunk is empty or over the limit");
            let input = InterleavedSlice::new(chunk, 1, chunk.len()).expect("the slice is its own length");
            samples.extend(
                filter
                    .process(&input, None)
                    .expect("the chunk size was just set")
                    .take_data(),
            );
        }
        Audio {
            rate: self.rate,
            samples,
        }
    }

    /// Forgets the sound so far, so that none of it comes out later.
    pub fn reset(&mut self) {
        self.filter.iter_mut().for_each(|(_, filter)| filter.reset());
    }
}

fn filter(from: u32, to: u32) -> Async<f32> {
    let ratio = f64::from(to) / f64::from(from);
    let parameters = SincInterpolationParameters {
        interpolation: SincInterpolationType::Linear,
        oversampling_factor: 64,
        ..SincInterpolationParameters::new((TAPS / ratio.min(1.0)) as usize, WindowFunction::Blackman)
    };
    Async::new_sinc(ratio, 1.0, &parameters, LONGEST_CHUNK, 1, FixedAsync::Input).expect("both rates are above zero")
}

/// A whole clip at another rate, with its timing and length kept.
pub fn to_rate(audio: &Audio, rate: u32) -> Audio {
    let mut converter = Converter::new(rate);
    let mut samples = converter.convert(audio).samples;
    if let Some(delay) = converter.filter.as_ref().map(|(_, filter)| filter.output_delay()) {
        let tail = Audio {
            rate: audio.rate,
            samples: vec![0.0; audio.rate as usize / 20],
        };
        samples.extend(converter.convert(&tail).samples);
        samples.drain(..delay.min(samples.len()));
        samples.truncate(crate::samples_in(audio.duration(), rate));
    }
    Audio { rate, samples }
}
