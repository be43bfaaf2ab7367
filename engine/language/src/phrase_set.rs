//! Short lists of fixed phrases, as a data file gives them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::words;

/// Longest first.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "Vec<String>")]
#[schemars(inline, description = "")]
pub struct PhraseSet(Vec<Vec<String>>);

impl From<Vec<String>> for PhraseSet {
    fn from(phrases: Vec<String>) -> Self {
        let mut phrases: Vec<_> = phrases
            .iter()
            .map(|phrase| words::plain(phrase))
            .filter(|it| !it.is_empty())
            .collect();
        phrases.sort_by_key(|phrase| std::cmp::Reverse(phrase.len()));
        Self(phrases)
    }
}

impl PhraseSet {
    /// The length of the longest phrase that `words` start with.
    pub fn at_start(&self, words: &[impl AsRef<str>]) -> Option<usize> {
        self.0
            .iter()
            .find(|phrase| words::starts_with(words, phrase))
            .map(Vec::len)
    }

    pub fn at_end(&self, words: &[impl AsRef<str>]) -> Option<usize> {
        let ends =
            |phrase: &&Vec<String>| words::starts_with(&words[words.len().saturating_sub(phrase.len())..], phrase);
        self.0.iter().find(ends).map(Vec::len)
    }

    pub fn is(&self, words: &[impl AsRef<str>]) -> bool {
        self.at_start(words) == Some(words.len())
    }

    pub fn has(&self, word: &str) -> bool {
        self.is(&[word])
    }

    pub fn occurs_in(&self, words: &[impl AsRef<str>]) -> bool {
        (0..words.len()).any(|start| self.at_start(&words[start..]).is_some())
    }

    /// `words` without any of these phrases at their start.
    pub fn trim_start<'a, W: AsRef<str>>(&self, mut words: &'a [W]) -> &'a [W] {
        while let Some(length) = self.at_start(words) {
            words = &words[length..];
        }
        words
    }

    pub fn phrases(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|phrase| phrase.join(" "))
    }
}

/// Things as they are written, each with the ways of saying it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Glossary(BTreeMap<String, PhraseSet>);

impl Glossary {
    /// What the longest phrase at the start of `words` stands for, and its length.
    pub fn at_start(&self, words: &[impl AsRef<str>]) -> Option<(&str, usize)> {
        let found = self
            .0
            .iter()
            .filter_map(|(written, said)| Some((written.as_str(), said.at_start(words)?)));
        found.max_by_key(|(_, length)| *length)
    }

    /// What all of `words` stand for.
    pub fn get(&self, words: &[impl AsRef<str>]) -> Option<&str> {
        self.0
            .iter()
            .find(|(_, said)| said.is(words))
            .map(|(written, _)| written.as_str())
    }

    pub fn phrases(&self) -> impl Iterator<Item = String> {
        self.0.values().flat_map(PhraseSet::phrases)
    }
}
