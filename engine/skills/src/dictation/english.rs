//! A little grammar: enough to know an order about "that" when no tool has a phrase for it.

use sayso_language::PhraseSet;
use sayso_language::words::Word;
use schemars::JsonSchema;
use serde::Deserialize;

pub const FILE: &str = "tools/rules/english.yaml";

const LONGEST: usize = 8;
/// Endings that no plain verb has, each with the length up to which it may be part of the stem, as in "bring".
const INFLECTIONS: [(&str, usize); 4] = [("ing", 5), ("ed", 4), ("ly", 5), ("s", 0)];

/// Classes of words, by which dictation tells orders and marks from prose.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct English {
    /// What such an order is about.
    pub objects: PhraseSet,
    /// No order starts with one of these.
    pub subjects: PhraseSet,
    /// Words that make a statement or a question wherever they stand.
    statements: PhraseSet,
    /// Those that seldom end a clause.
    pub prepositions: PhraseSet,
    /// Other words that are no verb.
    not_verbs: PhraseSet,
    /// What may follow the object of an order.
    complements: PhraseSet,
    /// Verbs after whose object any word may follow.
    resultatives: PhraseSet,
}

impl English {
    pub fn may_be_verb(&self, word: &str) -> bool {
        ![
            &self.objects,
            &self.subjects,
            &self.statements,
            &self.prepositions,
            &self.not_verbs,
        ]
        .iter()
        .any(|set| set.has(word))
    }

    /// Whether the words could be a verb with "that" somewhere after it.
    pub fn may_be_order(&self, words: &[Word]) -> bool {
        let Some((Word { text: verb, .. }, rest)) = words.split_first() else {
            return false;
        };
        let is_inflected = INFLECTIONS
            .iter()
            .any(|(ending, stem)| verb.ends_with(ending) && verb.len() > *stem);
        words.len() <= LONGEST
            && self.may_be_verb(verb)
            && verb.chars().all(char::is_alphabetic)
            && (!is_inflected || verb.ends_with("ss") || verb.ends_with("eed"))
            && self.objects.occurs_in(rest)
            && !self.subjects.occurs_in(rest)
            && !self.statements.occurs_in(rest)
    }

    /// Whether they can hardly be anything else. Only a verb of Sayso's own may stand far from its object, since "Ann
    /// runs it" has the same shape.
    pub fn is_order(&self, words: &[Word], is_known_verb: impl Fn(&str) -> bool) -> bool {
        let object = words.iter().position(|word| self.objects.has(&word.text));
        let Some(at) = object.filter(|_| self.may_be_order(words)) else {
            return false;
        };
        let (verb, between, after) = (words[0].text.as_str(), &words[1..at], &words[at + 1..]);
        let is_particle = |word: &Word| word.text == "the" || self.complements.has(&word.text);
        (between.iter().all(is_particle) || is_known_verb(verb))
            && (after.is_empty() || self.complements.at_start(after).is_some() || self.resultatives.has(verb))
    }
}
