//! Finds a nearer speaker over other talk, by level: where they begin, and which frames are theirs.

use std::collections::VecDeque;

use super::activity::{FRAME, FRAME_MS};

/// A voice this many decibels above other talk is taken for someone else's.
pub const LOUDER: f32 = 6.0;
/// A syllable takes this long to reach its peak, so it is compared with what came before that.
const RISE: usize = 160 / FRAME_MS;
const REMEMBERED: usize = 2500 / FRAME_MS;
/// Over talk, the speaker's strong frames are those within this range of decibels below their peak: the far end if the
/// talk is faint enough.
const BELOW_PEAK: [f32; 2] = [16.0, 9.0];
/// Their weak sounds are no louder than the talk, so all that follows a strong frame this closely counts as theirs. Less
/// is needed once the talk is the first of these decibels below them, and none at the second.
const HANGOVER_MS: f32 = 320.0;
const WELL_BELOW: [f32; 2] = [14.0, 20.0];

/// The latest frames, each with its level.
#[derive(Default)]
pub struct History {
    frames: VecDeque<([f32; FRAME], f32)>,
    /// How many have ever been heard.
    pub count: usize,
}

/// Where a louder voice came in.
#[derive(Clone, Copy, Debug)]
pub struct Onset {
    /// The `count` of frames before it.
    pub start: usize,
    pub talk: f32,
}

impl History {
    pub fn push(&mut self, samples: &[f32; FRAME], level: f32) {
        if self.frames.len() == REMEMBERED {
            self.frames.pop_front();
        }
        self.frames.push_back((*samples, level));
        self.count += 1;
    }

    pub fn clear(&mut self) {
        self.frames.clear();
    }

    pub fn last(&self, count: usize) -> impl DoubleEndedIterator<Item = &([f32; FRAME], f32)> {
        self.frames.iter().skip(self.frames.len().saturating_sub(count))
    }

    /// Whether the last frame rises clear of the speech that began at frame `since`.
    pub fn onset(&self, since: usize) -> Option<Onset> {
        let mut levels = self.last(self.count - since).rev().map(|(_, level)| *level);
        let level = levels.next()?;
        let talk = levels.skip(RISE).reduce(f32::max)?;
        (level >= talk + LOUDER).then_some(Onset {
            start: self.count.saturating_sub(RISE + 2),
            talk,
        })
    }
}

/// Follows one speaker over the talk that was going on when they began.
#[derive(Clone, Copy, Debug)]
pub struct Foreground {
    /// The level of that talk.
    pub talk: f32,
    /// What is left of the hangover.
    margin_ms: f32,
}

impl Foreground {
    pub fn over(talk: f32) -> Self {
        Self { talk, margin_ms: 0.0 }
    }

    pub fn hear(&mut self, level: f32, peak: f32) {
        let [least, most] = BELOW_PEAK.map(|below| peak - below);
        let is_strong = peak < self.talk + LOUDER || level > (self.talk + 1.0).clamp(least, most);
        let need = ((WELL_BELOW[1] - (peak - self.talk)) / (WELL_BELOW[1] - WELL_BELOW[0])).clamp(0.0, 1.0);
        self.margin_ms = if is_strong {
            need * HANGOVER_MS
        } else {
            self.margin_ms - FRAME_MS as f32
        };
    }

    /// Only the talk is heard now.
    pub fn is_silent(&self) -> bool {
        self.margin_ms < 0.0
    }
}
