//! How well what someone said fits a name, by spelling, meaning and sound.

use std::collections::HashMap;
use std::sync::OnceLock;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::sounds::{self, Phone};
use crate::{PhraseSet, numbers, words};

/// The cost of each way to fit. 0 is the very name.
pub mod cost {
    /// "plus" for `+`.
    pub const SIGN: f32 = 0.03;
    /// Without an article or a plural ending.
    pub const FORM: f32 = 0.1;
    pub const SYNONYM: f32 = 0.2;
    /// By a later one of the groups that a word is in.
    pub const SECOND_SENSE: f32 = 0.245;
    pub const SOUND: f32 = 0.25;
    pub const SLIP: f32 = 0.35;
    /// Some of its words.
    pub const PART: f32 = 0.45;
}

/// Only the start of a longer name is compared.
const WORDS_COMPARED: usize = 24;
const SHORTEST_PART: usize = 3;
const LONGEST_SYNONYM: usize = 4;
/// One sound for a like one, and no more: beyond that lie other words.
const SOUND_LIMIT: f32 = 0.5;

/// What is known about the words in names.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NameWords {
    /// Groups of words and signs that mean the same.
    pub synonyms: Vec<Vec<String>>,
    /// Words that may be added or left out anywhere.
    pub articles: PhraseSet,
    /// Words too slight to pick out a name by themselves.
    pub small: PhraseSet,
    /// Words that change what a name means, so that it is never picked without them.
    pub weighty: PhraseSet,
    /// Starts of words that turn them into their opposite.
    pub opposites: Vec<String>,
}

#[derive(Debug)]
pub struct Name {
    /// With numbers in digits.
    words: Vec<String>,
    joined: String,
    /// `words` without articles and plural endings.
    stems: Vec<String>,
    /// `stems` with each synonym replaced by its group.
    meaning: Vec<String>,
    /// The groups that the whole name is in.
    groups: Vec<usize>,
    phones: OnceLock<Vec<Phone>>,
}

impl Name {
    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn phones(&self) -> &[Phone] {
        self.phones.get_or_init(|| sounds::pronounce_all(&self.words))
    }

    /// Whether going on from `said` could make this name.
    pub fn continues(&self, said: &Self) -> bool {
        // People pause between the parts of "toolbar", but not after the first letter of "copy".
        let is_part = |rest: &str| {
            !rest.is_empty() && (said.joined.len() >= SHORTEST_PART || self.words.starts_with(&said.words))
        };
        self.joined.strip_prefix(&said.joined).is_some_and(is_part)
            || (self.meaning.len() > said.meaning.len() && self.meaning.starts_with(&said.meaning))
    }

    fn is_sign(&self) -> bool {
        !self.joined.chars().any(char::is_alphabetic)
    }

    fn numerals(&self) -> impl Iterator<Item = &String> {
        self.words.iter().filter(|word| numbers::is_numeral(word))
    }
}

#[derive(Debug, Default)]
pub struct Thesaurus {
    pub words: NameWords,
    groups: HashMap<Vec<String>, Vec<usize>>,
}

impl Thesaurus {
    pub fn new(words: NameWords) -> Self {
        let mut thesaurus = Self {
            words,
            groups: HashMap::new(),
        };
        for (group, entries) in thesaurus.words.synonyms.iter().enumerate() {
            for entry in entries {
                let stems = thesaurus.stems(&numbers::in_digits(&words_or_marks(entry)));
                thesaurus.groups.entry(stems).or_default().push(group);
            }
        }
        thesaurus
    }

    pub fn name(&self, text: &str) -> Name {
        self.name_of(&words_or_marks(text))
    }

    pub fn name_of(&self, words: &[impl AsRef<str>]) -> Name {
        let words = numbers::in_digits(&words[..words.len().min(WORDS_COMPARED)]);
        let stems = self.stems(&words);
        let (mut meaning, mut rest) = (Vec::new(), &stems[..]);
        while let Some(first) = rest.first() {
            let group = |length| Some((format!("#{}", self.groups.get(&rest[..length])?[0]), length));
            let found = (1..=rest.len().min(LONGEST_SYNONYM)).rev().find_map(group);
            let (word, length) = found.unwrap_or_else(|| (first.clone(), 1));
            meaning.push(word);
            rest = &rest[length..];
        }
        let groups = self.groups.get(&stems).cloned().unwrap_or_default();
        Name {
            joined: words.concat(),
            words,
            stems,
            meaning,
            groups,
            phones: OnceLock::new(),
        }
    }

    /// The other ways of saying the whole of `name`.
    pub fn synonyms<'a>(&'a self, name: &'a Name) -> impl Iterator<Item = &'a String> {
        name.groups.iter().flat_map(|group| &self.words.synonyms[*group])
    }

    /// The cost of taking `said` for `name` by spelling or meaning.
    pub fn fit(&self, said: &Name, name: &Name) -> Option<f32> {
        if said.words.is_empty() {
            None
        } else if said.joined == name.joined && (said.words.len() == name.words.len() || !name.is_sign()) {
            Some(0.0)
        } else if said.stems == name.stems {
            Some(cost::FORM)
        } else if said.meaning == name.meaning {
            Some(if name.is_sign() || said.is_sign() {
                cost::SIGN
            } else {
                cost::SYNONYM
            })
        } else if said.groups.iter().any(|group| name.groups.contains(group)) {
            Some(cost::SECOND_SENSE)
        } else {
            None
        }
    }

    /// The cost of taking `said` for `name` misheard or mistyped.
    pub fn fit_by_sound(&self, said: &Name, name: &Name) -> Option<f32> {
        let has_other_number = said.numerals().next().is_some()
            && name.numerals().next().is_some()
            && !said.numerals().eq(name.numerals());
        if said.phones().is_empty() || has_other_number {
            return None;
        }
        // A sign has no sound, so "C++" would pass for "C".
        let is_all_spoken = |name: &Name| {
            name.joined
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "'.".contains(it))
        };
        let limit = SOUND_LIMIT.min(0.1 * said.phones().len() as f32);
        let heard =
            || sounds::distance(said.phones(), name.phones(), limit).map(|distance| cost::SOUND + distance / 5.0);
        let is_slip = || {
            said.joined.len() >= 6
                && said.joined.len().abs_diff(name.joined.len()) <= 1
                // One slip cannot change both ends, and this spares a large window most of the comparing.
                && (said.joined.chars().next() == name.joined.chars().next()
                    || said.joined.chars().next_back() == name.joined.chars().next_back())
                && strsim::osa_distance(&said.joined, &name.joined) == 1
                && !said.words.iter().all(|word| sounds::is_known(word) || numbers::is_numeral(word))
        };
        let heard = (is_all_spoken(said) && is_all_spoken(name)).then(heard).flatten();
        heard
            .or_else(|| is_slip().then_some(cost::SLIP))
            .filter(|_| !self.are_opposite(&said.words, &name.words))
    }

    /// The share of `name` that `said` gives, if it gives some of its words in order and leaves out none that matter.
    pub fn share(&self, said: &Name, name: &Name) -> Option<f32> {
        let is_within = |part: &[String], whole: &[String]| {
            let mut rest = whole.iter();
            part.iter().all(|word| rest.any(|other| other == word))
        };
        let fits = (is_within(&said.stems, &name.stems)
            || is_within(&said.meaning, &name.meaning)
            || name.words.contains(&said.joined))
            && said
                .words
                .iter()
                .any(|word| word.len() > 1 && !self.words.small.has(word) && !self.words.articles.has(word))
            && name
                .words
                .iter()
                .all(|word| said.words.contains(word) || !self.words.weighty.has(word));
        fits.then(|| said.stems.len() as f32 / name.stems.len() as f32)
    }

    /// Whether a word of one is a word of the other turned round, as "unlock" is "lock", and "decrease" "increase".
    pub fn are_opposite(&self, one: &[String], other: &[String]) -> bool {
        let stems = |these: &[String], those: &[String]| -> Vec<String> {
            let own = these.iter().filter(|word| !those.contains(word));
            let bare = own.flat_map(|word| self.words.opposites.iter().filter_map(|start| word.strip_prefix(start)));
            bare.filter(|stem| stem.len() > 3).map(str::to_owned).collect()
        };
        let (ours, theirs) = (stems(one, other), stems(other, one));
        ours.iter().any(|stem| other.contains(stem) || theirs.contains(stem))
            || theirs.iter().any(|stem| one.contains(stem))
    }

    fn stems(&self, words: &[String]) -> Vec<String> {
        let singular = |word: &String| match word.strip_suffix("'s").or_else(|| word.strip_suffix('s')) {
            Some(stem) if stem.len() > 3 && !stem.ends_with('s') => stem.to_owned(),
            _ => word.replace('\'', ""),
        };
        // At the end, "a" is a letter.
        let kept = words
            .iter()
            .enumerate()
            .filter(|(index, word)| index + 1 == words.len() || !self.words.articles.has(word));
        kept.map(|(_, word)| singular(word)).collect()
    }
}

/// A name such as `.` or `(` has no words, and stands for itself.
fn words_or_marks(text: &str) -> Vec<String> {
    let words = words::plain(text);
    if words.is_empty() {
        text.split_whitespace().map(str::to_owned).collect()
    } else {
        words
    }
}
