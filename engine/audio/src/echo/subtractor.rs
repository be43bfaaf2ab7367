//! Learns how the room changes the speaker's sound, and subtracts that. It is a Kalman filter in the frequency domain:
//! it learns fast while it is unsure, and hardly at all while the person talks.

use std::collections::VecDeque;

use sonora_fft::fft4g::Fft4g;

use super::BLOCK;

const SIZE: usize = 512;
const BINS: usize = SIZE / 2;
/// Each covers one block of the room's response: 120 ms in all.
const PARTS: usize = 12;
/// The share of what is known of the room that still holds a block later.
const STEADINESS: f32 = 0.999;
const OVERLAP: f32 = SIZE as f32 / BLOCK as f32;

/// Real and imaginary parts in turn. The first pair holds only 0 Hz and the top frequency, and is ignored.
type Spectrum = [f32; SIZE];

struct FilterPartition {
    response: Spectrum,
    doubt: [f32; BINS],
}

pub(super) struct Subtractor {
    fft: Fft4g,
    parts: Vec<FilterPartition>,
    /// The latest is first.
    played: VecDeque<Spectrum>,
    window: [f32; SIZE],
    /// The power that the echo does not explain.
    rest: [f32; BINS],
}

impl Subtractor {
    pub fn new() -> Self {
        // A room's response dies away.
        let part = |at| FilterPartition {
            response: [0.0; SIZE],
            doubt: [0.6f32.powi(at as i32); BINS],
        };
        let (parts, played) = ((0..PARTS).map(part).collect(), vec![[0.0; SIZE]; PARTS].into());
        Self {
            fft: Fft4g::new(SIZE),
            parts,
            played,
            window: [0.0; SIZE],
            rest: [0.0; BINS],
        }
    }

    /// One block of each. `played` must be delayed to just ahead of its echo.
    /// Also returns the power of the echo that may be left, going by how unsure the filter still is.
    pub fn subtract(&mut self, played: &[f32], heard: &[f32]) -> ([f32; BLOCK], f32) {
        self.window.copy_within(BLOCK.., 0);
        self.window[SIZE - BLOCK..].copy_from_slice(played);
        let mut latest = self.window;
        self.fft.rdft(&mut latest);
        self.played.pop_back();
        self.played.push_front(latest);

        let (mut echo, mut doubt) = ([0.0; SIZE], [1e-9; BINS]);
        for (part, x) in self.parts.iter().zip(&self.played) {
            for (bin, re, im) in bins() {
                echo[re] += part.response[re] * x[re] - part.response[im] * x[im];
                echo[im] += part.response[re] * x[im] + part.response[im] * x[re];
                doubt[bin] += part.doubt[bin] * (x[re] * x[re] + x[im] * x[im]);
            }
        }
        self.fft.irdft(&mut echo);
        let left: [f32; BLOCK] = std::array::from_fn(|at| heard[at] - echo[SIZE - BLOCK + at] / BINS as f32);
        self.learn(&left, doubt);
        (left, doubt.iter().sum::<f32>() / (BINS * SIZE) as f32)
    }

    fn learn(&mut self, left: &[f32; BLOCK], mut doubt: [f32; BINS]) {
        let mut error = [0.0; SIZE];
        error[SIZE - BLOCK..].copy_from_slice(left);
        self.fft.rdft(&mut error);
        for (bin, re, im) in bins() {
            self.rest[bin] = 0.5 * (self.rest[bin] + error[re] * error[re] + error[im] * error[im]);
            doubt[bin] += OVERLAP * self.rest[bin];
        }
        for (
            FilterPartition {
                response,
                doubt: own_doubt,
            },
            x,
        ) in self.parts.iter_mut().zip(&self.played)
        {
            for (bin, re, im) in bins() {
                let gain = own_doubt[bin] / doubt[bin];
                response[re] += OVERLAP / 2.0 * gain * (x[re] * error[re] + x[im] * error[im]);
                response[im] += OVERLAP / 2.0 * gain * (x[re] * error[im] - x[im] * error[re]);
                let learnt = gain * (x[re] * x[re] + x[im] * x[im]) / OVERLAP;
                let drift = (1.0 - STEADINESS) * (response[re] * response[re] + response[im] * response[im]);
                own_doubt[bin] = STEADINESS * (1.0 - learnt) * own_doubt[bin] + drift;
            }
            // A part may not reach beyond its own block of the response.
            self.fft.irdft(response);
            response[BLOCK..].fill(0.0);
            response[..BLOCK].iter_mut().for_each(|tap| *tap /= BINS as f32);
            self.fft.rdft(response);
        }
    }
}

fn bins() -> impl Iterator<Item = (usize, usize, usize)> {
    (1..BINS).map(|bin| (bin, 2 * bin, 2 * bin + 1))
}
