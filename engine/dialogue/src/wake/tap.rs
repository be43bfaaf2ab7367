//! Holds back each turn's sound until the turn is known to be a request, and drops it otherwise.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use sayso_pipeline::Turn;
use sayso_pipeline::frames::Audio;

/// Kept from before a turn is noticed, so that it has its first sound.
const LEAD: Duration = Duration::from_millis(300);
/// A turn is judged long before this.
const MOST_HELD: Duration = Duration::from_secs(8);

/// One source's sound.
#[derive(Default)]
pub struct Tap {
    held: VecDeque<Arc<Audio>>,
    length: Duration,
    turn: Option<Turn>,
    is_open: bool,
}

impl Tap {
    pub fn begin(&mut self, turn: Turn) {
        self.keep_last(LEAD);
        (self.turn, self.is_open) = (Some(turn), false);
    }

    /// The turn to send it on with, if the tap is open.
    pub fn pour(&mut self, audio: &Arc<Audio>) -> Option<Turn> {
        if !self.is_open && !audio.samples.is_empty() {
            self.length += audio.duration();
            self.held.push_back(Arc::clone(audio));
            self.keep_last(if self.turn.is_some() { MOST_HELD } else { LEAD });
        }
        self.turn.filter(|_| self.is_open)
    }

    /// Gives all that was held of the turn, as one frame.
    pub fn open(&mut self, turn: Turn) -> Option<Audio> {
        self.turn.filter(|current| *current == turn)?;
        (self.is_open, self.length) = (true, Duration::ZERO);
        let rate = self.held.front()?.rate;
        Some(Audio {
            rate,
            samples: self.held.drain(..).flat_map(|audio| audio.samples.clone()).collect(),
        })
    }

    /// Holds the turn's sound back again.
    pub fn shut(&mut self, turn: Turn) {
        self.is_open &= self.turn != Some(turn);
    }

    pub fn end(&mut self, turn: Turn) {
        self.shut(turn);
        self.turn.take_if(|current| *current == turn);
    }

    fn keep_last(&mut self, length: Duration) {
        while let Some(oldest) = self
            .held
            .pop_front_if(|oldest| self.length >= length + oldest.duration())
        {
            self.length -= oldest.duration();
        }
    }
}
