//! The person's own names and terms, which take the place of whatever sounds like them.

use std::collections::HashSet;
use std::fmt;

use super::starts_with_capital;
use crate::sounds::{self, Phone};
use crate::words::{self, Word};

/// How far apart two runs of sounds may be, for each sound: where the recogniser made up a word, where it heard a
/// name, and where it heard ordinary words.
const LEEWAY_FOR_NONSENSE: f32 = 0.2;
const LEEWAY_FOR_NAMES: f32 = 0.14;
const LEEWAY_FOR_WORDS: f32 = 0.06;
/// Anything shorter sounds like too much else to be allowed any leeway.
const FEWEST_SOUNDS: usize = 5;
const FEWEST_LETTERS: usize = 8;
const MOST_FROM_FIELD: usize = 200;

/// One line of the file: `Siobhan`, or `Siobhan = shiv on, Chevonne`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub written: String,
    /// What the recogniser writes for it.
    pub heard_as: Vec<String>,
}

impl Term {
    pub const MOST_WORDS: usize = 5;

    /// `None` for a blank line or a comment.
    pub fn parse(line: &str) -> Option<Self> {
        let (written, heard_as) = line.split_once('=').unwrap_or((line, ""));
        let heard_as = heard_as
            .split(',')
            .map(str::trim)
            .filter(|it| !it.is_empty())
            .map(str::to_owned)
            .collect();
        let written = written.trim().to_owned();
        (!written.is_empty() && !written.starts_with('#')).then_some(Self { written, heard_as })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.heard_as[..] {
            [] => write!(out, "{}", self.written),
            heard_as => write!(out, "{} = {}", self.written, heard_as.join(", ")),
        }
    }
}

struct Pronunciation {
    written: String,
    words: Vec<String>,
    phones: Vec<Phone>,
    /// The person asked for this very word to be replaced, though it is an ordinary one.
    is_ordinary: bool,
    /// It is only a name that the field holds already.
    is_from_field: bool,
}

#[derive(Default)]
pub struct Vocabulary(Vec<Pronunciation>);

impl Vocabulary {
    /// Of two terms that fit equally, the later wins.
    pub fn of(terms: impl IntoIterator<Item = Term, IntoIter: DoubleEndedIterator>) -> Self {
        let mut ways = Vec::new();
        for term in terms.into_iter().rev() {
            for said in term.heard_as.iter().chain([&term.written]) {
                let (words, phones) = (words::plain(said), sounds::pronounce(said));
                let is_ordinary = *said != term.written && !starts_with_capital(said);
                ways.push(Pronunciation {
                    written: term.written.clone(),
                    words,
                    phones,
                    is_ordinary,
                    is_from_field: false,
                });
            }
        }
        Self(ways)
    }

    /// Adds the names in `text`, so that one which is said again is spelt as it is there. The person's own terms win.
    pub fn with_names_in(mut self, text: &str) -> Self {
        let mut seen = HashSet::new();
        let all = words::split(text);
        let names = all
            .iter()
            .rev()
            .filter(|word| is_name_in(text, word) && seen.insert(&word.text));
        self.0.extend(names.take(MOST_FROM_FIELD).map(|word| Pronunciation {
            written: text[word.span.clone()].to_owned(),
            words: vec![word.text.clone()],
            phones: sounds::pronounce(&text[word.span.clone()]),
            is_ordinary: false,
            is_from_field: true,
        }));
        self
    }

    /// The term that `run`, some words of `text`, starts with, and how many words it takes.
    pub(super) fn at_start(&self, text: &str, run: &[Word]) -> Option<(&str, usize)> {
        let mut best: Option<(f32, &str, usize)> = None;
        for length in (1..=run.len().min(Term::MOST_WORDS))
            .rev()
            .filter(|_| !self.0.is_empty())
        {
            let said = &run[..length];
            let is_namelike =
                |word: &Word| starts_with_capital(&text[word.span.clone()]) || !sounds::is_known(&word.text);
            let (is_name, phones) = (said.iter().all(is_namelike), sounds::pronounce_all(said));
            let leeway = match is_name {
                true if said.iter().any(|word| !sounds::is_known(&word.text)) => LEEWAY_FOR_NONSENSE,
                true => LEEWAY_FOR_NAMES,
                false => LEEWAY_FOR_WORDS,
            };
            let is_surely_name = is_name && (leeway == LEEWAY_FOR_NONSENSE || is_name_in(text, &said[0]));
            // A name that the field has as it was heard is not made into another that it has.
            let is_there = self
                .0
                .iter()
                .any(|way| way.is_from_field && words::starts_with(said, &way.words));
            for way in self
                .0
                .iter()
                .filter(|way| !way.is_from_field || (is_surely_name && !is_there))
            {
                let is_same = way.words.len() == length && words::starts_with(said, &way.words);
                let is_long = way.phones.len() >= FEWEST_SOUNDS;
                let cost = match (is_same, is_name) {
                    // Knowing a Mark or a Will must not change every "mark" and "will".
                    (_, false) if length == 1 => (is_same && way.is_ordinary).then_some(0.0),
                    (true, _) => Some(0.0),
                    // How a coined word sounds is only a guess, but its letters show where it was split in two.
                    _ if is_split_from(said, &way.words) => Some(0.0),
                    _ if phones.is_empty() || !(is_name || is_long) => None,
                    _ => sounds::distance(
                        &phones,
                        &way.phones,
                        if is_long { leeway * phones.len() as f32 } else { 0.0 },
                    ),
                };
                if let Some(cost) = cost.filter(|cost| best.is_none_or(|(least, ..)| *cost < least)) {
                    best = Some((cost, &way.written, length));
                }
            }
        }
        best.map(|(_, written, length)| (written, length))
    }

    /// `text` with each term in place of what was heard for it.
    pub fn apply(&self, text: &str) -> String {
        let (all, mut written, mut done, mut at) = (words::split(text), String::new(), 0, 0);
        while at < all.len() {
            let is_unbroken = |pair: &&[Word]| &text[pair[0].span.end..pair[1].span.start] == " ";
            let more = all[at..]
                .windows(2)
                .take(Term::MOST_WORDS)
                .take_while(is_unbroken)
                .count();
            let found = self.at_start(text, &all[at..=at + more]);
            if let Some((term, length)) = found {
                written.extend([&text[done..all[at].span.start], term]);
                done = all[at + length - 1].span.end;
            }
            at += found.map_or(1, |(_, length)| length);
        }
        written + &text[done..]
    }
}

/// Whether the word has a capital that the start of a sentence does not explain.
fn is_name_in(text: &str, word: &Word) -> bool {
    let is_inside_sentence = text[..word.span.start]
        .trim_end_matches(' ')
        .ends_with(|it: char| it.is_alphanumeric() || it == ',');
    word.text.len() > 2 && is_inside_sentence && starts_with_capital(&text[word.span.clone()])
}

fn is_split_from(said: &[Word], term: &[String]) -> bool {
    let ([_, _], [term]) = (said, term) else { return false };
    let joined: String = said.iter().map(|word| word.text.as_str()).collect();
    term.len() >= FEWEST_LETTERS && joined.len() == term.len() && strsim::levenshtein(&joined, term) <= 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_replace_what_sounds_like_them_and_spare_ordinary_words() {
        let file = "# Mine\r\nSiobhan = shiv on\r\n\r\nMarc\nKatharine\nOxigraph\ncolour=color";
        let vocabulary = Vocabulary::of(file.lines().filter_map(Term::parse));
        assert_eq!(
            vocabulary.apply("Ask shiv on, Mark and Catherine to mark the color in oxy graph."),
            "Ask Siobhan, Marc and Katharine to mark the colour in Oxigraph."
        );
        let untouched = "The ship on the left will park, shiv, on time.";
        assert_eq!(vocabulary.apply(untouched), untouched);
    }

    #[test]
    fn a_name_in_the_field_is_spelt_as_it_is_there() {
        let vocabulary = Vocabulary::default().with_names_in("We met Katharine Wright, Jon and John. Recieve them.");
        assert_eq!(vocabulary.apply("Tell Catherine."), "Tell Katharine.");
        let untouched = "Right, ask John or Jon. Receive the right one.";
        assert_eq!(vocabulary.apply(untouched), untouched);
    }
}
