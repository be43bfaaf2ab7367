//! Time since the start, real or simulated, and the holds that set its pace.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Notify;

/// How simulated time moves. The first of these that anything holds applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pace {
    Still,
    Real,
    Skipping,
}

#[derive(Default)]
pub(crate) struct Holds {
    counts: [AtomicUsize; 3],
    pub released: Notify,
}

impl Holds {
    pub fn take(&self, pace: Pace) {
        self.counts[pace as usize].fetch_add(1, Ordering::SeqCst);
    }

    pub fn release(&self, pace: Pace) {
        self.counts[pace as usize].fetch_sub(1, Ordering::SeqCst);
        self.released.notify_one();
    }

    /// `None` when nothing is held.
    pub fn pace(&self) -> Option<Pace> {
        [Pace::Still, Pace::Real, Pace::Skipping]
            .into_iter()
            .find(|pace| self.counts[*pace as usize].load(Ordering::SeqCst) > 0)
    }
}

pub(crate) struct Clock {
    simulated: bool,
    banked: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    pub fn new(simulated: bool) -> Self {
        Self {
            simulated,
            banked: Duration::ZERO,
            running_since: (!simulated).then(Instant::now),
        }
    }

    pub fn now(&self) -> Duration {
        self.banked + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Applies the pace, and says how long to really wait for `deadline`; `None` is until something else happens.
    pub fn wait_for(&mut self, deadline: Option<Duration>, pace: Pace) -> Option<Duration> {
        if self.simulated {
            self.banked = self.now();
            self.running_since = (pace == Pace::Real).then(Instant::now);
            match pace {
                Pace::Still => return None,
                Pace::Skipping => self.banked = self.banked.max(deadline?),
                Pace::Real => {}
            }
        }
        Some(deadline?.saturating_sub(self.now()))
    }
}
