//! Chooses, block by block, what to pass on.
//!
//! sonora, which is WebRTC's canceller, mutes whatever might be echo. That copes with any speaker, but it also takes
//! most of a short word spoken over a reply, which is the one thing that Sayso has to hear. So while the person speaks,
//! the echo is only subtracted.

use anyhow::{Result, anyhow};
use sonora::config::EchoCanceller;
use sonora::{AudioProcessing, Config, StreamConfig};

use super::path::PathFinder;
use super::subtractor::Subtractor;
use super::{BLOCK, RATE};

/// Samples by which the subtractor starts ahead of the echo's peak.
const HEADROOM: usize = 48;
/// Subtraction works when it leaves less than this share of the power, and has gone wrong when it leaves more than that.
const WORKING: f32 = 0.15;
const WRONG: f32 = 1.6;
/// Blocks of working before it is trusted.
const TRUSTED_AFTER: u32 = 8;
/// What is left is the person when it has this share of the echo's power, and is louder than a quiet room.
const PERSON: f32 = 0.15;
const QUIET: f32 = 1e-5;
/// Blocks that bridge the quiet parts of a word.
const PERSON_FOR: u32 = 25;

pub(super) struct Filter {
    suppressor: AudioProcessing,
    path: PathFinder,
    subtraction: Option<Subtraction>,
}

struct Subtraction {
    subtractor: Subtractor,
    delay: usize,
    /// Smoothed powers.
    heard: f32,
    left: f32,
    /// The power of the predicted echo, which falls slowly after a peak.
    echo: f32,
    worked_for: u32,
    person_for: u32,
}

impl Filter {
    pub fn new() -> Self {
        let stream = StreamConfig::new(RATE, 1);
        let config = Config {
            echo_canceller: Some(EchoCanceller::default()),
            ..Config::default()
        };
        let suppressor = AudioProcessing::builder()
            .config(config)
            .capture_config(stream)
            .render_config(stream)
            .build();
        Self {
            suppressor,
            path: PathFinder::default(),
            subtraction: None,
        }
    }

    /// The delay differs from one reply to the next.
    pub fn begin_reply(&mut self) {
        self.path.forget_sound();
        self.subtraction = None;
    }

    pub fn clean(&mut self, played: &[f32; BLOCK], heard: &[f32; BLOCK]) -> Result<[f32; BLOCK]> {
        let mut suppressed = [0.0; BLOCK];
        self.suppressor
            .process_render_f32(&[played], &mut [&mut suppressed])
            .and_then(|()| self.suppressor.process_capture_f32(&[heard], &mut [&mut suppressed]))
            .map_err(|error| anyhow!("{error}"))?;
        let found = self
            .path
            .push(played, heard)
            .map(|delay| delay.saturating_sub(HEADROOM));
        if !self.path.has_path() {
            self.subtraction = None;
            return Ok(*heard);
        }
        let fits = |now: &Subtraction, delay: usize| now.is_trusted() || now.delay.abs_diff(delay) < HEADROOM / 4;
        let blocks = match found.filter(|delay| !self.subtraction.as_ref().is_some_and(|now| fits(now, *delay))) {
            // A new subtractor learns from the last second at once.
            Some(delay) => {
                self.subtraction = Some(Subtraction::new(delay));
                usize::MAX
            }
            None => 1,
        };
        let Some(subtraction) = &mut self.subtraction else {
            return Ok(suppressed);
        };
        let mut person = None;
        for (played, heard) in self.path.latest(blocks, subtraction.delay) {
            person = subtraction.person(played, heard);
        }
        Ok(person.unwrap_or(suppressed))
    }
}

impl Subtraction {
    fn new(delay: usize) -> Self {
        Self {
            subtractor: Subtractor::new(),
            delay,
            heard: 0.0,
            left: 0.0,
            echo: 0.0,
            worked_for: 0,
            person_for: 0,
        }
    }

    fn is_trusted(&self) -> bool {
        self.worked_for >= TRUSTED_AFTER
    }

    /// What was heard less the echo, if the person is speaking.
    fn person(&mut self, played: &[f32], heard: &[f32]) -> Option<[f32; BLOCK]> {
        let (left, doubt) = self.subtractor.subtract(played, heard);
        let predicted: [f32; BLOCK] = std::array::from_fn(|at| heard[at] - left[at]);
        self.heard += 0.2 * (power(heard) - self.heard);
        self.left += 0.2 * (power(&left) - self.left);
        self.echo = power(&predicted).max(self.echo * 0.8);
        self.worked_for += u32::from(self.left < WORKING * self.heard);
        if self.left > WRONG * self.heard + QUIET {
            (self.worked_for, self.person_for) = (0, 0);
        }
        let is_person = self.is_trusted() && power(&left) > PERSON * self.echo + doubt + QUIET;
        self.person_for = if is_person {
            PERSON_FOR
        } else {
            self.person_for.saturating_sub(1)
        };
        (self.person_for > 0).then_some(left)
    }
}

fn power(samples: &[f32]) -> f32 {
    samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32
}
