//! Phrase templates: `(one|other)`, `[optional]`, `{slot}` and `<shared list>` among plain words.

mod graph;
mod nearest;
mod parse;
mod walk;

pub use graph::{Junction, Speller, WordGraph};
pub use nearest::{Guess, PhoneticSearch, SlotVocabulary, VocabularyEntry};
pub use parse::{SyntaxFault, parse};
pub use walk::{Fit, Words};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pattern {
    Word(String),
    /// Words that fill the parameter of this name.
    Slot(String),
    /// Any entry of the shared list of this name. It matches nothing until [`Pattern::expand`] has replaced it.
    List(String),
    /// Empty for the missing side of an optional part.
    Sequence(Vec<Pattern>),
    Either(Vec<Pattern>),
}

impl Pattern {
    /// Every word, slot and list in it, in order.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Sequence(parts) | Self::Either(parts) => parts.iter().flat_map(Self::leaves).collect(),
            leaf => vec![leaf],
        }
    }

    /// The words and slots that it can start with.
    pub fn first_leaves(&self) -> Vec<&Self> {
        match self {
            Self::Either(parts) => parts.iter().flat_map(Self::first_leaves).collect(),
            Self::Sequence(parts) => {
                let optional = parts.iter().take_while(|part| !part.always_has(&|_| true)).count();
                parts.iter().take(optional + 1).flat_map(Self::first_leaves).collect()
            }
            leaf => vec![leaf],
        }
    }

    /// Whether every way through it meets a word, slot or list that `is_wanted`.
    pub fn always_has(&self, is_wanted: &impl Fn(&Self) -> bool) -> bool {
        match self {
            Self::Sequence(parts) => parts.iter().any(|part| part.always_has(is_wanted)),
            Self::Either(parts) => parts.iter().all(|part| part.always_has(is_wanted)),
            leaf => is_wanted(leaf),
        }
    }

    /// Puts each shared list in the place of its name, or gives the name that `list` does not know.
    pub fn expand(self, list: &impl Fn(&str) -> Option<Self>) -> Result<Self, String> {
        let all = |parts: Vec<Self>| {
            parts
                .into_iter()
                .map(|part| part.expand(list))
                .collect::<Result<_, _>>()
        };
        match self {
            Self::List(name) => list(&name).ok_or(name),
            Self::Sequence(parts) => all(parts).map(Self::Sequence),
            Self::Either(parts) => all(parts).map(Self::Either),
            leaf => Ok(leaf),
        }
    }
}
