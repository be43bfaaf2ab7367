//! Rescoring: tests other wordings of a request against its sound.

use sayso_dialogue::sentence::Sentence;
use sayso_language::{Glossary, PhraseSet, words};
use sayso_pipeline::frames::{Acoustics, Calibration};

/// Text with more lone letters than this is about letters.
const MOST_LETTERS: usize = 2;

/// The sound of the whole request that a sentence is part of.
#[derive(Clone, Copy)]
pub struct Rescorer<'a> {
    pub acoustics: &'a dyn Acoustics,
    pub transcript: &'a str,
}

impl Rescorer<'_> {
    pub fn calibration(&self) -> &Calibration {
        self.acoustics.calibration()
    }

    /// The transcript with a word for each lone letter among words, where the audio allows: "C you" as "see you".
    pub fn with_words_for_letters(&self, letter_words: &Glossary) -> Option<String> {
        let heard = words::split(self.transcript);
        let word_for = |pair: &[words::Word]| {
            let (letter, next) = (&pair[0], &pair[1]);
            let (before, after) = (
                &self.transcript[..letter.span.start],
                &self.transcript[letter.span.end..],
            );
            let is_among_words = before.ends_with(' ')
                && next.text.len() > 1
                && after
                    .strip_prefix(' ')
                    .is_some_and(|rest| rest.starts_with(char::is_lowercase));
            let word = letter_words.get(&[letter]).filter(|_| is_among_words)?;
            Some((letter.span.clone(), word))
        };
        let letters: Vec<_> = heard.windows(2).filter_map(word_for).collect();
        let mut text = self.transcript.to_owned();
        for (span, word) in letters.iter().rev().filter(|_| letters.len() <= MOST_LETTERS) {
            let mut worded = text.clone();
            worded.replace_range(span.clone(), word);
            let [as_word, as_letter] = self.acoustics.score(&[worded.clone(), text.clone()])[..] else {
                return None;
            };
            if as_letter - as_word <= self.calibration().word_within {
                text = worded;
            }
        }
        (text != self.transcript).then_some(text)
    }

    /// Whether the word before the command may really have been one of `negations`: "and close it" for "don't close it".
    pub fn may_be_negated(&self, sentence: &Sentence, negations: &PhraseSet) -> bool {
        let Some(last_opening) = sentence.core().start.checked_sub(1) else {
            return false;
        };
        let (before, command) = (sentence.before(last_opening), sentence.from(last_opening + 1));
        let texts: Vec<String> = negations
            .phrases()
            .map(|negation| format!("{before} {negation} {command}"))
            .collect();
        let negated = self
            .acoustics
            .score(&texts)
            .into_iter()
            .fold(f32::NEG_INFINITY, f32::max);
        let is_near = |transcript: f32| transcript - negated <= self.calibration().negated_within;
        negated > self.calibration().hopeless
            && self
                .acoustics
                .score(&[self.transcript.to_owned()])
                .into_iter()
                .any(is_near)
    }
}
