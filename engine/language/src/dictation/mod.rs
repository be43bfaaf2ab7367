//! From dictated words to written text, and finding one's way about that text. Positions are in bytes.

mod alike;
mod compose;
mod figures;
mod find;
mod spelling;
pub mod units;
mod vocabulary;

use schemars::JsonSchema;
use serde::Deserialize;

pub use compose::{ComposeOptions, Fitted, Surroundings, TextSurface};
pub use vocabulary::{Term, Vocabulary};

use crate::{Glossary, PhraseSet};

/// How speech is written down.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Style {
    /// Punctuation, signs and line breaks.
    pub marks: Vec<Mark>,
    /// After one of these, a mark's name is an ordinary word: "a period".
    pub before_nouns: PhraseSet,
    /// Expressions that start with a mark's name and are ordinary words.
    pub not_marks: PhraseSet,
    /// First in a phrase, it has the rest typed as words. Elsewhere it does so for the mark that follows.
    pub literally: PhraseSet,
    /// Sounds that are left out.
    pub hesitations: PhraseSet,
    /// Words that end no sentence and start no name.
    pub small_words: PhraseSet,
    /// Words that keep their capital inside a sentence.
    pub names: PhraseSet,
    /// Words whose full stop ends no sentence.
    pub abbreviations: PhraseSet,
    pub numbers: NumberStyle,
    pub spelling: SpellingStyle,
    /// Groups of words that sound the same, each as one line.
    pub homophones: Vec<String>,
    /// Groups of letters that can spell the same sound, each as one line.
    pub spellings: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub write: String,
    pub say: Vec<String>,
    /// The side on which it takes no space.
    #[serde(default)]
    pub joins: Joins,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Joins {
    #[default]
    Neither,
    Left,
    Right,
    Both,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct NumberStyle {
    /// Smaller whole numbers stay words.
    pub figures_from: u32,
    /// Asks for the next number in figures.
    pub numeral: PhraseSet,
    /// Words after a number that are written as a sign before it.
    pub signs_before: Glossary,
    /// Words after a number that are written as a sign after it.
    pub signs_after: Glossary,
    /// After one of these, two numbers are a time of day.
    pub before_times: PhraseSet,
    /// A number that starts with one of these stays in words: "a few hundred".
    pub vague: PhraseSet,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SpellingStyle {
    /// Each letter or sign with its names.
    pub letters: Glossary,
    /// Makes the next letter a capital.
    pub capital: PhraseSet,
    /// Makes all the rest capitals.
    pub all_capitals: PhraseSet,
    /// Writes the next letter twice.
    pub double: PhraseSet,
}

impl Style {
    pub fn starts_with_mark(&self, words: &[impl AsRef<str>]) -> bool {
        self.mark_at(words).is_some()
    }

    /// The mark with the longest name that `words` start with, and the length of that name.
    fn mark_at(&self, words: &[impl AsRef<str>]) -> Option<(&Mark, usize)> {
        let length = |name: &String| {
            let name = crate::words::plain(name);
            (!name.is_empty() && crate::words::starts_with(words, &name)).then_some(name.len())
        };
        let first = words.first()?.as_ref();
        let may_fit = |name: &&String| name.get(..first.len()).is_some_and(|it| it.eq_ignore_ascii_case(first));
        let longest = |mark: &Mark| mark.say.iter().filter(may_fit).filter_map(length).max();
        self.marks
            .iter()
            .filter_map(|mark| Some((mark, longest(mark)?)))
            .max_by_key(|(_, length)| *length)
    }
}

/// `text` with its first letter as a capital.
pub fn capitalised(text: &str) -> String {
    match text.char_indices().find(|(_, it)| it.is_alphanumeric()) {
        Some((at, first)) => format!(
            "{}{}{}",
            &text[..at],
            first.to_uppercase(),
            &text[at + first.len_utf8()..]
        ),
        None => text.to_owned(),
    }
}

pub fn starts_with_capital(text: &str) -> bool {
    text.chars()
        .find(|it| it.is_alphanumeric())
        .is_some_and(char::is_uppercase)
}
