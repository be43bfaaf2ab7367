//! Transcribes by taking the likeliest token each time.

use anyhow::Result;

use super::model::{DecoderState, Encoded, Moonshine};
use super::vocabulary::{END, Token};

/// Every place along one wording.
pub struct Path {
    pub places: Vec<DecoderState>,
    /// How many marks, such as the comma after the wake phrase, come before the first word.
    marks: usize,
    /// Where a word was insisted on, the model's own belief that there was none.
    pub no_words: f32,
}

impl Path {
    /// Just before the first word.
    pub fn start(&self) -> &DecoderState {
        &self.places[self.marks]
    }

    pub fn end(&self) -> &DecoderState {
        self.places.last().expect("a path has at least its start")
    }
}

pub struct DecoderWalk<'a> {
    pub model: &'a Moonshine,
    pub clip: &'a Encoded,
    /// Places that are known already, by their number of tokens.
    pub drafted: &'a [DecoderState],
    pub most_tokens: usize,
}

impl DecoderWalk<'_> {
    pub fn to_end_of_word(&self, mut place: DecoderState) -> Result<DecoderState> {
        loop {
            let token = place.likeliest(|_| true);
            if !self.model.vocabulary.joins_word(token) || place.tokens.len() >= self.most_tokens {
                return Ok(place);
            }
            place = self.model.step(self.clip, &place, token)?;
        }
    }

    /// `start` is the beginning of the clip or the end of a word.
    /// The model is too ready to hear nothing in one short word, or after a change of voice: `insist` overrules that.
    pub fn on_from(&self, start: &DecoderState, insist: bool) -> Result<Path> {
        let vocabulary = &self.model.vocabulary;
        let mut path = Path {
            places: vec![start.clone()],
            marks: 0,
            no_words: 0.0,
        };
        while path.end().tokens.len() < self.most_tokens && !goes_in_circles(&path.end().tokens) {
            let (end, is_first) = (path.end().clone(), path.places.len() == 1);
            let may_end = !insist || path.places.len() > path.marks + 1;
            if !may_end {
                path.no_words = end.odds_of([END]);
            }
            let follows_word = is_first && !start.tokens.is_empty();

            let token =
                end.likeliest(|token| !(follows_word && vocabulary.joins_word(token)) && (may_end || token != END));
            if token == END {
                break;
            }
            let is_drafted = |place: &&DecoderState| place.tokens.split_last() == Some((&token, &end.tokens));
            let next = match self.drafted.get(end.tokens.len() + 1).filter(is_drafted) {
                Some(place) => place.clone(),
                None => self.model.step(self.clip, &end, token)?,
            };
            let is_mark = vocabulary
                .decode(&[token])
                .chars()
                .all(|letter| ",.!?:;-–—\"…".contains(letter));
            path.marks += usize::from(is_mark && path.marks + 1 == path.places.len());
            path.places.push(next);
        }
        Ok(path)
    }
}

/// Whether the last tokens are one run said over and over, for longer than a person would.
fn goes_in_circles(tokens: &[Token]) -> bool {
    (1..=8).any(|period: usize| {
        let span = (period * 4).max(16);
        tokens.len() >= span
            && tokens[tokens.len() - span..]
                .windows(period + 1)
                .all(|run| run[0] == run[period])
    })
}
