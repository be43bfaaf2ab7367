//! The sound of one turn, cut into pieces short enough to recognise, with the latest reading of each.

use super::activity::FRAME;
use crate::energy;
use crate::hearing::recognition::{Clip, ClipEnding, Recognition};
use crate::hearing::samples_in;

/// Kept after the last speech of a clip, for endings too soft to be detected.
const TAIL: usize = samples_in(240);
/// A piece this long is cut at the next good pause, and one of the longest size at its quietest recent moment.
const LONG: usize = samples_in(12_000);
const LONGEST: usize = samples_in(24_000);
const CUT_WITHIN: usize = samples_in(5_000);
const CUT_GAP: usize = 8 * FRAME;
/// In a clip up to this long, a long stretch before the first sound with this share of the peak's power is dropped, but for
/// room for a soft first consonant.
const BRIEF: usize = samples_in(1800);
const ONSET_SHARE: f32 = 0.03;
const BEFORE_ONSET: usize = samples_in(256);

#[derive(Default)]
struct Segment {
    samples: Vec<f32>,
    /// How many of the samples lead up to the last speech.
    spoken: usize,
    reading: Recognition,
    /// The `spoken` that the reading covers, and how that ended.
    read: (usize, ClipEnding),
}

impl Segment {
    fn is_read(&self) -> bool {
        self.read == (self.spoken, ClipEnding::Pause)
    }
}

/// Says which sound a reading is of.
#[derive(Clone, Copy, Debug)]
pub struct Ticket {
    piece: usize,
    read: (usize, ClipEnding),
}

#[derive(Default)]
pub struct UtteranceAudio {
    sealed: Vec<Segment>,
    open: Segment,
    /// The start has been dropped, so the readings are of a part only.
    pub is_excerpt: bool,
}

impl UtteranceAudio {
    pub fn push(&mut self, samples: &[f32], is_speech: bool) {
        self.open.samples.extend(samples);
        if is_speech {
            self.open.spoken = self.open.samples.len();
        }
        if is_speech && self.open.spoken >= LONGEST {
            self.cut_at_quietest();
        }
    }

    /// Speech goes on after a good pause, which is the place to cut a long piece or to drop a lone wake phrase.
    pub fn resume(&mut self) {
        if self.open.spoken >= LONG || (self.open.is_read() && self.open.reading.text.is_empty()) {
            self.seal(Segment::default());
        }
    }

    fn cut_at_quietest(&mut self) {
        let samples = &mut self.open.samples;
        let from = samples.len() - CUT_WITHIN;
        let powers: Vec<f32> = samples[from..].chunks(FRAME).map(energy).collect();
        let gaps = powers
            .windows(CUT_GAP / FRAME)
            .map(|gap| gap.iter().sum::<f32>())
            .enumerate();
        let quietest = gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(frame, _)| frame);
        let rest = samples.split_off(from + quietest * FRAME + CUT_GAP / 2);
        self.open.spoken = self.open.samples.len();
        self.seal(Segment {
            spoken: rest.len(),
            samples: rest,
            ..Segment::default()
        });
    }

    fn seal(&mut self, next: Segment) {
        self.sealed.push(std::mem::replace(&mut self.open, next));
    }

    /// Forgets all but the last `length` samples.
    pub fn keep_last(&mut self, length: usize) {
        let surplus = self.open.spoken.saturating_sub(length);
        self.open.samples.drain(..surplus);
        self.open.spoken -= surplus;
        self.open.read = (self.open.read.0.saturating_sub(surplus), self.open.read.1);
        self.open.reading.prefix = None;
        self.sealed.clear();
        self.is_excerpt = true;
    }

    /// The samples of speech in the open piece: all of them, and those since its last reading.
    pub fn spoken(&self) -> (usize, usize) {
        (self.open.spoken, self.open.spoken - self.open.read.0)
    }

    pub fn has_backlog(&self) -> bool {
        self.sealed.iter().any(|piece| !piece.is_read())
    }

    /// Whether all the speech has been read, with at least this much after it.
    pub fn is_read(&self, ending: ClipEnding) -> bool {
        self.open.read >= (self.open.spoken, ending) && !self.has_backlog()
    }

    /// The oldest piece that needs reading.
    pub fn next_clip(&self, ending: ClipEnding) -> (Ticket, Clip) {
        let waiting = self.sealed.iter().enumerate().find(|(_, piece)| !piece.is_read());
        let ending = if waiting.is_some() { ClipEnding::Pause } else { ending };
        let (index, piece) = waiting.unwrap_or((self.sealed.len(), &self.open));
        let clip = Clip {
            samples: without_false_start(&piece.samples[..piece.samples.len().min(piece.spoken + TAIL)]).to_vec(),
            ending,
            opens_turn: !self.is_excerpt && self.sealed[..index].iter().all(|piece| piece.reading.text.is_empty()),
            prefix: piece.reading.prefix.clone(),
            ..Clip::default()
        };
        (
            Ticket {
                piece: index,
                read: (piece.spoken, ending),
            },
            clip,
        )
    }

    pub fn accept(&mut self, ticket: Ticket, reading: Recognition) {
        let piece = self.sealed.get_mut(ticket.piece).unwrap_or(&mut self.open);
        (piece.reading, piece.read) = (reading, ticket.read);
        for piece in self.sealed.iter_mut().filter(|piece| piece.is_read()) {
            (piece.samples, piece.reading.acoustics) = (Vec::new(), None);
        }
    }

    /// The readings of all the pieces as one.
    pub fn reading(&self) -> Recognition {
        let readings = || self.sealed.iter().chain([&self.open]).map(|piece| &piece.reading);
        let worded: Vec<&Recognition> = readings().filter(|reading| !reading.text.is_empty()).collect();
        Recognition {
            text: worded
                .iter()
                .map(|reading| reading.text.as_str())
                .collect::<Vec<_>>()
                .join(" "),
            woke: readings().any(|reading| reading.woke),
            unsure: worded.iter().any(|reading| reading.unsure),
            taught_over: worded.iter().find_map(|reading| reading.taught_over.clone()),
            acoustics: match worded[..] {
                // Half a word would be decoded as some other one.
                _ if self.open.read.1 == ClipEnding::Speech => None,
                [] => self.open.reading.acoustics.clone(),
                [only] => only.acoustics.clone(),
                _ => None,
            },
            prefix: Default::default(),
        }
    }
}

/// A breath or a rustle can begin a turn, and the recogniser then loses a short word behind it.
fn without_false_start(samples: &[f32]) -> &[f32] {
    if samples.len() > BRIEF {
        return samples;
    }
    let least = ONSET_SHARE * samples.chunks(FRAME).map(energy).fold(0.0, f32::max);
    let onset = samples
        .chunks(FRAME)
        .position(|frame| energy(frame) >= least)
        .unwrap_or(0)
        * FRAME;
    if onset > 2 * BEFORE_ONSET {
        &samples[onset - BEFORE_ONSET..]
    } else {
        samples
    }
}
