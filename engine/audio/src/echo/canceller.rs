//! Echo cancellation for one speaker and microphone. It runs only around a reply.

use std::collections::VecDeque;

use anyhow::Result;
use sayso_pipeline::frames::Audio;

use super::filter::Filter;
use super::{BLOCK, RATE};
use crate::resample::Converter;

/// Blocks for which a reply can still be ringing in the room or in a Bluetooth link.
const RINGING: u32 = 60;
/// More than this has piled up only if the microphone stopped.
const MOST_PLAYED: usize = RATE as usize;
/// The two devices deliver out of step. Padding what is late would move the echo's delay, so the microphone's samples
/// wait for it. With this many waiting, the reply is taken to be over.
const MOST_WAITING: usize = 6 * BLOCK;

pub(super) struct Canceller {
    converter: Converter,
    /// Played, and not yet matched with what was heard.
    played: VecDeque<f32>,
    /// Heard, and not yet matched with what was played.
    heard: Vec<f32>,
    ringing: u32,
    /// Made for the first reply, and kept so that what it learns of the room serves the next.
    filter: Option<Filter>,
}

impl Default for Canceller {
    fn default() -> Self {
        Self {
            converter: Converter::new(RATE),
            played: VecDeque::new(),
            heard: Vec::new(),
            ringing: 0,
            filter: None,
        }
    }
}

impl Canceller {
    pub fn play(&mut self, audio: &Audio) {
        if let Some(filter) = self.filter.as_mut().filter(|_| self.ringing < RINGING) {
            filter.begin_reply();
        }
        self.played.extend(self.converter.convert(audio).samples);
        self.played.drain(..self.played.len().saturating_sub(MOST_PLAYED));
        self.ringing = RINGING;
    }

    /// `None` when the samples are to pass as they are.
    pub fn hear(&mut self, samples: &[f32]) -> Result<Option<Vec<f32>>> {
        if self.ringing == 0 {
            return Ok(None);
        }
        let filter = self.filter.get_or_insert_with(Filter::new);
        self.heard.extend_from_slice(samples);
        let mut out = Vec::with_capacity(self.heard.len());
        for heard in self.heard.as_chunks::<BLOCK>().0 {
            if self.played.len() < BLOCK {
                if self.ringing == RINGING && self.heard.len() - out.len() < MOST_WAITING {
                    break;
                }
                self.ringing = self.ringing.saturating_sub(1);
            }
            let played: [f32; BLOCK] = std::array::from_fn(|_| self.played.pop_front().unwrap_or(0.0));
            out.extend(filter.clean(&played, heard)?);
        }
        self.heard.drain(..out.len());
        if self.ringing == 0 {
            out.append(&mut self.heard);
        }
        Ok(Some(out))
    }
}
