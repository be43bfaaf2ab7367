//! The person's words, numbered so that a model can point at them. Whatever is typed is copied from here.

use std::ops::Range;
use std::sync::Arc;

use sayso_language::mask::MASK;

/// Words shown on each side of one that is offered as an option.
const CONTEXT: usize = 3;
const QUOTES: [(char, char); 4] = [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’')];

/// Names one word of one turn, however its passage is split later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordId {
    turn: u64,
    offset: usize,
}

#[derive(Clone, Debug, PartialEq)]
struct IndexedWord {
    bytes: Range<usize>,
    /// A secret: the model sees its place alone, so it can still be typed.
    hidden: bool,
}

/// An unbroken run of words from one turn.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexedTranscript {
    turn: u64,
    source: Arc<str>,
    typed: bool,
    words: Vec<IndexedWord>,
}

impl IndexedTranscript {
    /// `secrets` are byte ranges of `text`. A word that touches one is hidden.
    pub fn new(turn: u64, text: &str, secrets: &[Range<usize>], typed: bool) -> Self {
        let words = text.split_whitespace().map(|word| {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let end = start + word.len();
            IndexedWord {
                bytes: start..end,
                hidden: secrets.iter().any(|secret| secret.start < end && start < secret.end),
            }
        });
        Self {
            turn,
            source: text.into(),
            typed,
            words: words.collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn is_typed(&self) -> bool {
        self.typed
    }

    pub fn id(&self, index: usize) -> WordId {
        WordId {
            turn: self.turn,
            offset: self.words[index].bytes.start,
        }
    }

    pub fn holds(&self, word: WordId) -> bool {
        (0..self.len()).any(|index| self.id(index) == word)
    }

    /// Whether it is the very text of `other`.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.source == other.source && self.words == other.words
    }

    pub fn has_secret(&self) -> bool {
        self.words.iter().any(|word| word.hidden)
    }

    /// Keeps the words before `index`, and returns the others.
    pub fn split_off(&mut self, index: usize) -> Self {
        let words = self.words.split_off(index.min(self.len()));
        Self {
            turn: self.turn,
            source: Arc::clone(&self.source),
            typed: self.typed,
            words,
        }
    }

    /// As a model or a listener may have it.
    pub fn shown(&self) -> String {
        self.show(0..self.len())
    }

    pub fn show(&self, range: Range<usize>) -> String {
        let shown = |word: &IndexedWord| {
            if word.hidden {
                MASK
            } else {
                &self.source[word.bytes.clone()]
            }
        };
        self.words[range].iter().map(shown).collect::<Vec<_>>().join(" ")
    }

    /// One word between its neighbours, as in `type «hello» and save`.
    pub fn in_context(&self, index: usize) -> String {
        let before = self.show(index.saturating_sub(CONTEXT)..index);
        let after = self.show(index + 1..self.len().min(index + 1 + CONTEXT));
        format!("{before} «{}» {after}", self.show(index..index + 1))
            .trim()
            .to_owned()
    }

    /// These words exactly as they were given, less the quotes and punctuation that set them off in the sentence.
    pub fn copy(&self, range: Range<usize>) -> Option<&str> {
        let words = self.words.get(range)?;
        let bytes = words.first()?.bytes.start..words.last()?.bytes.end;
        // A recogniser ends every sentence with a stop of its own; one that was typed is meant.
        let keeps_its_end = self.typed && self.source[bytes.end..].trim().is_empty();
        let text = &self.source[bytes];
        let bare = text
            .strip_suffix(['.', ',', ';'])
            .filter(|rest| !rest.is_empty() && !rest.ends_with(['.', ' ']));
        let bare = bare.unwrap_or(text);
        let unquoted = QUOTES.iter().find_map(|(open, close)| {
            bare.strip_prefix(*open)?
                .strip_suffix(*close)
                .filter(|inner| !inner.contains([*open, *close]))
        });
        Some(unquoted.unwrap_or(if keeps_its_end { text } else { bare }))
    }

    /// What `read` makes of each run of up to `longest` words.
    pub fn readings<T>(&self, longest: usize, read: impl Fn(&str) -> Option<T>) -> Vec<(Range<usize>, T)> {
        let runs =
            (0..self.len()).flat_map(|start| (start + 1..=self.len().min(start + longest)).map(move |end| start..end));
        runs.filter_map(|run| Some((run.clone(), read(self.copy(run)?)?)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spoken(text: &str) -> IndexedTranscript {
        IndexedTranscript::new(1, text, &[], false)
    }

    #[test]
    fn a_copy_keeps_inner_spacing_and_punctuation_and_loses_the_sentences_own() {
        assert_eq!(
            spoken("Type Grüße,  world, then save.").copy(1..3),
            Some("Grüße,  world")
        );
        assert_eq!(spoken("Type “see you at 7.”").copy(1..5), Some("see you at 7."));
        assert_eq!(spoken("run cd ..").copy(1..3), Some("cd .."));
        assert_eq!(
            IndexedTranscript::new(1, "type Bye.", &[], true).copy(1..2),
            Some("Bye.")
        );
    }

    #[test]
    fn a_span_that_is_backwards_empty_or_outside_gives_nothing() {
        let passage = spoken("type hello");
        for (start, end) in [(2, 1), (1, 1), (1, 3)] {
            assert_eq!(passage.copy(start..end), None);
        }
    }

    #[test]
    fn a_secret_keeps_its_place_and_can_be_copied_but_is_never_shown() {
        let passage = IndexedTranscript::new(1, "type open sesame and save", &[5..9, 10..16], false);
        assert_eq!(passage.shown(), format!("type {MASK} {MASK} and save"));
        assert!(!passage.in_context(3).contains("sesame"));
        assert_eq!(passage.copy(1..3), Some("open sesame"));
    }

    #[test]
    fn a_word_keeps_its_id_when_its_passage_is_split() {
        let mut passage = spoken("open mail then save");
        let save = passage.id(3);
        assert!(passage.split_off(2).holds(save));
        assert!(!passage.holds(save));
    }
}
