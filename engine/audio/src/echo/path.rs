//! Finds out whether the microphone hears the speaker at all. With headphones it does not, and a canceller would then
//! only damage the person's speech.

use sonora_fft::fft4g::Fft4g;

use super::BLOCK;

/// About a second.
const WINDOW: usize = 16_384;
/// Half a second, which covers Bluetooth.
const LONGEST_DELAY: usize = 8_000;
/// The bins from 300 to 3400 Hz, which every speaker and microphone passes.
const BAND: std::ops::Range<usize> = 300..3_500;
const LOOK_EVERY: usize = 800;
/// How far the best delay must stand above the others. Unrelated speech stays well under it.
const PROMINENCE: f32 = 12.0;
const LEAD_UP: std::ops::Range<usize> = 32..432;
/// Looks at a sounding speaker with no trace of it before the path is forgotten: two seconds.
const FORGET_AFTER: u32 = 40;
const AUDIBLE: f32 = 0.02;

pub(super) struct PathFinder {
    fft: Fft4g,
    /// Reaches [`LONGEST_DELAY`] further back than `heard`.
    played: Vec<f32>,
    heard: Vec<f32>,
    unseen: usize,
    /// Counts down from [`FORGET_AFTER`].
    belief: u32,
    /// What the last look found.
    last_delay: Option<usize>,
}

impl Default for PathFinder {
    fn default() -> Self {
        Self {
            fft: Fft4g::new(WINDOW),
            played: vec![0.0; LONGEST_DELAY],
            heard: Vec::new(),
            unseen: 0,
            belief: 0,
            last_delay: None,
        }
    }
}

impl PathFinder {
    pub fn has_path(&self) -> bool {
        self.belief > 0
    }

    pub fn forget_sound(&mut self) {
        self.played = vec![0.0; LONGEST_DELAY];
        self.heard.clear();
        self.unseen = 0;
    }

    /// Takes what was played and what was heard over the same moment. Now and then it finds the echo's delay.
    pub fn push(&mut self, played: &[f32], heard: &[f32]) -> Option<usize> {
        self.played.extend_from_slice(played);
        self.heard.extend_from_slice(heard);
        self.unseen += heard.len();
        if self.unseen < LOOK_EVERY {
            return None;
        }
        let is_sounding = crate::peak(&self.played[self.played.len() - self.unseen..]) > AUDIBLE;
        self.unseen = 0;
        let old = self.heard.len().saturating_sub(WINDOW);
        self.played.drain(..old);
        self.heard.drain(..old);
        let seen = self.delay();
        // Two sounds that begin together can pass for an echo once, so a new path has to show twice running.
        let is_again = |delay: &usize| self.last_delay.is_some_and(|last| last.abs_diff(*delay) <= 2);
        let delay = seen.filter(|delay| self.has_path() || is_again(delay));
        self.last_delay = seen;
        self.belief = if delay.is_some() {
            FORGET_AFTER
        } else {
            self.belief.saturating_sub(is_sounding.into())
        };
        delay
    }

    /// The last few blocks that were heard, oldest first, each after what was played `delay` before it.
    pub fn latest(&self, blocks: usize, delay: usize) -> impl Iterator<Item = (&[f32], &[f32])> {
        let played = self.played[..self.played.len() - delay].rchunks_exact(BLOCK);
        played.zip(self.heard.rchunks_exact(BLOCK)).take(blocks).rev()
    }

    /// Cross-correlation with every frequency weighted alike, so that an echo shows as one sharp peak at its delay.
    fn delay(&self) -> Option<usize> {
        let (played, heard) = (self.spectrum(&self.played[LONGEST_DELAY..]), self.spectrum(&self.heard));
        let mut cross = vec![0.0; WINDOW];
        for at in BAND.map(|bin| 2 * bin) {
            let real = heard[at] * played[at] + heard[at + 1] * played[at + 1];
            let imaginary = heard[at + 1] * played[at] - heard[at] * played[at + 1];
            let size = real.hypot(imaginary).max(1e-12);
            (cross[at], cross[at + 1]) = (real / size, imaginary / size);
        }
        self.fft.irdft(&mut cross);
        let delay = (0..LONGEST_DELAY).max_by(|a, b| cross[*a].abs().total_cmp(&cross[*b].abs()))?;
        // Unrelated phases give a variance of half the band's bins, and short sounds crowd it into fewer delays.
        // Nothing of a real echo comes before its peak, so the variance there shows how crowded it is.
        let before = LEAD_UP.map(|ahead| cross[(WINDOW + delay - ahead) % WINDOW].powi(2));
        let chance = (before.sum::<f32>() / LEAD_UP.len() as f32)
            .max(BAND.len() as f32 / 2.0)
            .sqrt();
        (cross[delay].abs() > PROMINENCE * chance).then_some(delay)
    }

    fn spectrum(&self, history: &[f32]) -> Vec<f32> {
        const FADE: usize = 256;
        let mut samples = history.to_vec();
        // A hard edge on both signals would look like an echo with no delay.
        for at in 0..FADE {
            let gain = (at as f32 / FADE as f32).powi(2);
            samples[at] *= gain;
            samples[history.len() - 1 - at] *= gain;
        }
        samples.resize(WINDOW, 0.0);
        self.fft.rdft(&mut samples);
        samples
    }
}
