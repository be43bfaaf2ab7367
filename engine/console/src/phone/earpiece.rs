//! The replies for one device. Sound counts as heard only when the device says that it has played it.

use std::collections::VecDeque;
use std::time::Duration;

use sayso_audio::playback::{PlaybackCue, ReplyQueue};
use sayso_pipeline::Turn;
use sayso_pipeline::frames::Speech;

use super::protocol::Down;
use super::socket::PhoneLine;

/// One connection's share of the bookkeeping.
struct EarpieceSink {
    line: PhoneLine,
    rate: u32,
    sent: u64,
    /// The lengths of the last frames sent, which have not been played yet.
    unplayed: VecDeque<Duration>,
    /// Something could not be sent, so the count of frames can no longer be trusted.
    is_jammed: bool,
}

impl EarpieceSink {
    fn flush(&mut self) {
        if !std::mem::take(&mut self.unplayed).is_empty() {
            self.is_jammed |= !self.line.tell(&Down::Flush);
        }
    }
}

#[derive(Default)]
pub struct Earpiece {
    replies: ReplyQueue,
    outlet: Option<EarpieceSink>,
    /// For the rest of the graph. Never [`PlaybackCue::Sound`].
    pub cues: Vec<PlaybackCue>,
}

impl Earpiece {
    pub fn line(&self) -> Option<&PhoneLine> {
        self.outlet.as_ref().map(|outlet| &outlet.line)
    }

    pub fn is_jammed(&self) -> bool {
        self.outlet.as_ref().is_some_and(|outlet| outlet.is_jammed)
    }

    pub fn connect(&mut self, line: PhoneLine) {
        self.outlet = Some(EarpieceSink {
            line,
            rate: 0,
            sent: 0,
            unplayed: VecDeque::new(),
            is_jammed: false,
        });
    }

    /// What was playing is not delivered. Later replies wait a while for the device to come back.
    pub fn disconnect(&mut self, now: Duration) -> Option<PhoneLine> {
        self.hush(now);
        self.outlet.take().map(|outlet| outlet.line)
    }

    pub fn push(&mut self, turn: Turn, piece: &Speech, now: Duration) {
        self.replies.push(turn, piece, now);
    }

    pub fn played(&mut self, frames: u64) {
        if let Some(outlet) = &mut self.outlet {
            let left = outlet.sent.saturating_sub(frames) as usize;
            outlet.unplayed.drain(..outlet.unplayed.len().saturating_sub(left));
        }
    }

    pub fn hush(&mut self, now: Duration) {
        self.replies.cut(|_| true, self.unplayed(), now);
        self.outlet.iter_mut().for_each(EarpieceSink::flush);
        self.cues
            .extend(std::iter::from_fn(|| self.replies.next(Duration::ZERO, now)));
    }

    pub fn deadline(&self) -> Option<Duration> {
        self.replies.deadline()
    }

    /// Sends what is due.
    pub fn advance(&mut self, now: Duration) {
        if self.outlet.is_none() && self.deadline().is_some_and(|deadline| deadline <= now) {
            self.hush(now);
        }
        while let Some(outlet) = self.outlet.as_mut().filter(|outlet| !outlet.is_jammed)
            && let Some(cue) = self.replies.next(outlet.unplayed.iter().sum(), now)
        {
            match cue {
                PlaybackCue::Sound(audio) => {
                    let is_tuned = std::mem::replace(&mut outlet.rate, audio.rate) == audio.rate
                        || outlet.line.tell(&Down::Rate { hz: audio.rate });
                    outlet.is_jammed |= !(is_tuned && outlet.line.play(&audio));
                    outlet.sent += 1;
                    outlet.unplayed.push_back(audio.duration());
                }
                PlaybackCue::Ended { .. } => {
                    outlet.flush();
                    self.cues.push(cue);
                }
                _ => self.cues.push(cue),
            }
        }
    }

    fn unplayed(&self) -> Duration {
        self.outlet.iter().flat_map(|outlet| &outlet.unplayed).sum()
    }
}

#[cfg(test)]
mod tests {
    use sayso_pipeline::frames::{Audio, ReplyId};

    use super::*;

    const NOW: Duration = Duration::ZERO;

    /// Ten frames long.
    fn ask(earpiece: &mut Earpiece, reply: u64) {
        let audio = Audio {
            rate: 16_000,
            samples: vec![0.1; 3200],
        };
        let piece = Speech {
            reply: ReplyId(reply),
            text: Some("Send it?".into()),
            audio,
            last: true,
        };
        earpiece.push(Turn::default(), &piece, NOW);
    }

    fn endings(earpiece: &mut Earpiece, now: Duration) -> Vec<(u64, bool)> {
        earpiece.advance(now);
        let ending = |cue| {
            if let PlaybackCue::Ended { reply, whole, .. } = cue {
                Some((reply.0, whole))
            } else {
                None
            }
        };
        earpiece.cues.drain(..).filter_map(ending).collect()
    }

    #[test]
    fn a_reply_is_delivered_only_when_its_last_frame_was_played() {
        let (mut earpiece, (line, _queued)) = (Earpiece::default(), PhoneLine::new());
        earpiece.connect(line);
        ask(&mut earpiece, 1);
        assert_eq!(endings(&mut earpiece, NOW), []);
        earpiece.played(9);
        assert_eq!(endings(&mut earpiece, NOW), []);
        earpiece.played(10);
        assert_eq!(endings(&mut earpiece, NOW), [(1, true)]);
        ask(&mut earpiece, 2);
        assert_eq!(endings(&mut earpiece, NOW), []);
        assert_eq!(endings(&mut earpiece, Duration::from_secs(31)), [(2, false)]);
    }

    #[test]
    fn frames_that_were_flushed_do_not_count_for_the_next_reply() {
        let (mut earpiece, (line, _queued)) = (Earpiece::default(), PhoneLine::new());
        earpiece.connect(line);
        ask(&mut earpiece, 1);
        earpiece.advance(NOW);
        earpiece.hush(NOW);
        ask(&mut earpiece, 2);
        earpiece.advance(NOW);
        earpiece.played(10);
        assert_eq!(endings(&mut earpiece, NOW), [(1, false)]);
    }

    #[test]
    fn a_reply_waits_for_a_device_that_dropped_but_not_for_ever() {
        let (mut earpiece, (line, _queued)) = (Earpiece::default(), PhoneLine::new());
        ask(&mut earpiece, 1);
        assert_eq!(endings(&mut earpiece, Duration::from_secs(31)), [(1, false)]);
        ask(&mut earpiece, 2);
        assert_eq!(endings(&mut earpiece, NOW), []);
        earpiece.connect(line);
        earpiece.advance(NOW);
        earpiece.played(10);
        assert_eq!(endings(&mut earpiece, NOW), [(2, true)]);
    }
}
