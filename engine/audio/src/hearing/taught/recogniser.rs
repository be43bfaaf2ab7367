//! Lets a taught sound take the place of the transcript: alone, after the wake phrase, or as the wake phrase.

use std::sync::Arc;

use anyhow::Result;

use super::TaughtSounds;
use super::warping::Trace;
use crate::hearing::recognition::{Clip, ClipEnding, Recogniser, Recognition, speech_within};
use crate::hearing::samples_in;

/// Inside a longer clip a sound looks less like its takes. Within this distance it is cut out, and compared by itself.
const WORTH_CUTTING: f32 = 0.3;
/// A piece is given the quiet that a take has around it.
static QUIET: [f32; samples_in(200)] = [0.0; _];
const SHORTEST_PIECE: usize = samples_in(200);
const LONGEST_CLIP: usize = samples_in(8000);

pub struct TaughtRecogniser {
    pub inner: Arc<dyn Recogniser>,
    pub sounds: Arc<TaughtSounds>,
    pub wake_phrase: String,
    /// A sound that is clearly one of these words stays that word.
    pub refusals: Vec<String>,
}

impl Recogniser for TaughtRecogniser {
    fn read(&self, clip: &Clip) -> Result<Recognition> {
        let (reading, trace) = self.read_whole(clip)?;
        let Some(cut) = trace.and_then(|trace| self.likely_cut(clip, &reading, &trace)) else {
            return Ok(reading);
        };
        let piece = |samples: &[f32], ending, opens_turn| Clip {
            samples: [&QUIET, samples, &QUIET].concat(),
            ending,
            opens_turn,
            ..Clip::default()
        };
        let (head, _) = self.read_whole(&piece(&clip.samples[..cut], ClipEnding::Pause, true))?;
        if !head.woke || !head.text.is_empty() {
            return Ok(reading);
        }
        let (tail, _) = self.read_whole(&piece(&clip.samples[cut..], clip.ending, false))?;
        Ok(if reading.woke && tail.taught_over.is_none() {
            reading
        } else {
            Recognition {
                woke: true,
                prefix: None,
                ..tail
            }
        })
    }
}

impl TaughtRecogniser {
    /// With the clip's trace, if it is no taught sound as a whole and may hold one.
    fn read_whole(&self, clip: &Clip) -> Result<(Recognition, Option<Trace>)> {
        let reading = self.inner.read(clip)?;
        let is_worth_it = !self.sounds.sounds.read().is_empty() && clip.samples.len() <= LONGEST_CLIP;
        let Some(features) = reading
            .acoustics
            .as_ref()
            .filter(|_| is_worth_it)
            .and_then(|it| it.features())
        else {
            return Ok((reading, None));
        };
        let (trace, is_whole) = (Trace::new(features.rows), clip.ending > ClipEnding::Speech);
        let is_refusal = !reading.unsure && self.refusals.contains(&TaughtSounds::key(&reading.text));
        let taught = is_whole
            .then(|| self.sounds.recognise(&features.model, &trace))
            .flatten();
        let (text, woke) = match taught.filter(|_| !is_refusal) {
            Some(words) if words != self.wake_phrase => (words, false),
            Some(_) if clip.opens_turn && !clip.is_dictation => (String::new(), true),
            _ => return Ok((reading, Some(trace))),
        };
        let taught = Recognition {
            taught_over: (!woke).then_some(reading.text),
            text,
            woke,
            unsure: false,
            acoustics: reading.acoustics,
            prefix: None,
        };
        Ok((taught, None))
    }

    /// Where the wake phrase may end, if it or what follows it may be a taught sound.
    fn likely_cut(&self, clip: &Clip, reading: &Recognition, trace: &Trace) -> Option<usize> {
        let sounds = self.sounds.sounds.read();
        let takes = |is_wake_phrase: bool| {
            let wanted = sounds
                .iter()
                .filter(move |(words, _)| (**words == self.wake_phrase) == is_wake_phrase);
            wanted.flat_map(|(_, sound)| &sound.takes)
        };
        let fits: Vec<(f32, f32)> = if !clip.opens_turn || clip.is_dictation {
            return None;
        } else if !reading.woke {
            takes(true).filter_map(|take| take.to_start_of(trace)).collect()
        } else if clip.ending > ClipEnding::Speech {
            let backwards = trace.reversed();
            let ends = takes(false).filter_map(|take| take.reversed().to_start_of(&backwards));
            ends.map(|(distance, share)| (distance, 1.0 - share)).collect()
        } else {
            return None;
        };
        let (distance, share) = fits.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let speech = speech_within(&clip.samples);
        let cut = speech.start + (speech.len() as f32 * share) as usize;
        let is_inside = (speech.start + SHORTEST_PIECE..speech.end.saturating_sub(SHORTEST_PIECE)).contains(&cut);
        (distance <= WORTH_CUTTING && is_inside).then_some(cut)
    }
}
