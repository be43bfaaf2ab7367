//! Finds spoken words in a text: by spelling first, then by sound, and of equals the nearest to the caret.

use std::ops::Range;

use super::Style;
use crate::words::{self, Word};
use crate::{numbers, sounds};

/// How many words on each side of the caret are compared by sound.
const EARSHOT: usize = 600;
const LONGEST: usize = 40;
/// How far apart two runs of sounds may be, for each sound.
const LEEWAY: f32 = 0.13;
/// The share of letters that a misspelling has right.
const LIKENESS: f64 = 0.8;

impl Style {
    /// A match that is `selection` itself comes last, so that asking again moves on.
    pub fn find(&self, wanted: &str, text: &str, selection: &Range<usize>) -> Option<Range<usize>> {
        let (said, all) = (words::plain(wanted), words::split(text));
        let nearest = |found: Vec<(f32, Range<usize>)>| {
            let away =
                |it: &Range<usize>| selection.start.saturating_sub(it.end) + it.start.saturating_sub(selection.end);
            let rank = |(cost, it): &(f32, Range<usize>)| ((cost * 4.0).ceil() as u32, it == selection, away(it));
            found.into_iter().min_by_key(rank).map(|(_, span)| span)
        };
        let exactly = |part: &str| {
            text.match_indices(part)
                .map(|(at, _)| (0.0, at..at + part.len()))
                .collect()
        };
        if said.is_empty() || said.len() > LONGEST {
            return nearest(exactly(Some(wanted.trim()).filter(|it| !it.is_empty())?));
        }
        let caret = all.partition_point(|word| word.span.end <= selection.start);
        let near = &all[caret.saturating_sub(EARSHOT)..all.len().min(caret + EARSHOT)];
        let (letters, figures) = (said.concat(), numbers::in_digits(&said).concat());
        let by_spelling = |run: &[Word]| {
            let spells = |whole: &str| run.iter().flat_map(|word| word.text.bytes()).eq(whole.bytes());
            (spells(&letters) || spells(&figures)).then_some(0.0)
        };
        let by_sound = |run: &[Word]| {
            let phones = sounds::pronounce_all(&said);
            let limit = if phones.len() > 3 {
                LEEWAY * phones.len() as f32
            } else {
                0.0
            };
            let written: String = run.iter().map(|word| word.text.as_str()).collect();
            let is_misspelt = || strsim::normalized_damerau_levenshtein(&written, &letters) >= LIKENESS;
            (sounds::distance(&phones, &sounds::pronounce_all(run), limit).filter(|_| !phones.is_empty()))
                .or_else(|| (run.len() == said.len() && is_misspelt()).then_some(limit))
        };
        let mark = self.mark_at(&said).filter(|(_, length)| *length == said.len());
        nearest(runs(&all, said.len(), by_spelling))
            .or_else(|| nearest(exactly(&mark?.0.write)))
            .or_else(|| nearest(runs(near, said.len(), by_sound)))
    }
}

/// Every run of about `length` words that has a cost.
fn runs(all: &[Word], length: usize, cost: impl Fn(&[Word]) -> Option<f32>) -> Vec<(f32, Range<usize>)> {
    let lengths = [length, length + 1]
        .into_iter()
        .chain((length.saturating_sub(3).max(1)..length).rev());
    let priced = |run: &[Word]| Some((cost(run)?, run[0].span.start..run[run.len() - 1].span.end));
    lengths
        .flat_map(|length| all.windows(length))
        .filter_map(priced)
        .collect()
}
