//! Tells a dead microphone from a quiet one. A real microphone always has some noise, so exact zeros mean that it is
//! muted or refused. But a virtual or noise-gated one gives zeros between utterances, and must not be nagged about.

use std::time::Duration;

const NOTICE_AFTER: Duration = Duration::from_secs(8);
/// Sound on both sides of a silence this long shows a gate.
const GATE_PAUSE: Duration = Duration::from_millis(300);
/// Nobody talks for this long without a gate closing, so the next silence is worth a notice again.
const NO_GATE_AFTER: Duration = Duration::from_secs(45);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SilenceChange {
    /// The first real sound, or the first since `Silent`.
    Alive,
    Silent,
}

#[derive(Default)]
pub(super) struct SilenceWatch {
    silent_for: Duration,
    sounding_for: Duration,
    /// `Alive` is the latest news.
    is_alive: bool,
    /// Silence is to be expected, or has been mentioned already.
    is_excused: bool,
}

impl SilenceWatch {
    pub fn hear(&mut self, length: Duration, is_silent: bool) -> Option<SilenceChange> {
        if is_silent {
            self.silent_for += length;
            if self.silent_for < NOTICE_AFTER || std::mem::replace(&mut self.is_excused, true) {
                return None;
            }
            (self.is_alive, self.sounding_for) = (false, Duration::ZERO);
            return Some(SilenceChange::Silent);
        }
        if std::mem::take(&mut self.silent_for) >= GATE_PAUSE {
            self.is_excused |= self.is_alive;
            self.sounding_for = Duration::ZERO;
        }
        self.sounding_for += length;
        self.is_excused &= self.sounding_for < NO_GATE_AFTER;
        (!std::mem::replace(&mut self.is_alive, true)).then_some(SilenceChange::Alive)
    }
}

#[cfg(test)]
mod tests {
    use super::SilenceChange::{Alive, Silent};
    use super::*;

    /// Seconds of zeros and of sound in turn, zeros first.
    fn news(spans: &[u64]) -> Vec<SilenceChange> {
        let mut watch = SilenceWatch::default();
        let ticks = spans
            .iter()
            .enumerate()
            .flat_map(|(at, seconds)| (0..seconds * 10).map(move |_| at % 2 == 0));
        ticks
            .filter_map(|is_silent| watch.hear(Duration::from_millis(100), is_silent))
            .collect()
    }

    #[test]
    fn a_gated_microphone_gets_one_notice_at_most() {
        assert_eq!(news(&[2, 3, 4, 2, 600, 3, 600]), [Alive]);
        assert_eq!(news(&[600, 3, 600, 3, 600]), [Silent, Alive]);
        assert_eq!(news(&[1, 3, 600, 3, 600]), [Alive, Silent, Alive]);
    }

    #[test]
    fn a_real_microphone_is_reported_each_time_it_dies() {
        assert_eq!(news(&[2, 60, 20, 60, 20]), [Alive, Silent, Alive, Silent]);
    }
}
