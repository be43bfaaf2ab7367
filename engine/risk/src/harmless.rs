//! Whether a label can be read, and is seen to be harmless. The words are in `tools/rules/harmless.yaml`.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::english;
use crate::words::words;

pub(super) const FILE: &str = "tools/rules/harmless.yaml";

/// A link of more words than this is a title.
const BUTTON_LIKE_WORDS: usize = 6;
/// A label with no letters may hold digits and these: arithmetic, arrows, and the usual signs for menus and players.
const SIGNS: &str = "+-−–×✕✖÷*/=%.,:()±√^<>‹›«»←→↑↓▲▼◀▶►◄⏴⏵⏸⏹⏮⏭…⋮⋯☰≡?⚙🔍★☆#\u{fe0f}";
/// Each of these starts another command: "Save and sign".
const JOINERS: [&str; 2] = ["and", "then"];
/// After a verb in a link, these show a form that is still to be filled in: "Book a room".
const INDEFINITE: [&str; 2] = ["a", "an"];
/// These show a particular thing, which is acted on at once: "Drop this course".
const DEFINITE: [&str; 4] = ["my", "this", "all", "now"];

/// Words with spaces between them.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(from = "String")]
#[schemars(inline)]
struct WordSet(#[schemars(with = "String")] HashSet<String>);

impl From<String> for WordSet {
    fn from(text: String) -> Self {
        Self(words(&text).into_iter().collect())
    }
}

impl WordSet {
    fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }

    fn has_noun(&self, word: &str) -> bool {
        self.has(word) || english::singulars(word).any(|singular| self.has(&singular))
    }
}

/// The words by which a control is known to be harmless.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Harmless {
    /// Whole labels, in lower case and without punctuation.
    labels: HashSet<String>,
    /// Menus whose items only change a view or a format, or name a place.
    menus: WordSet,
    /// Verbs that are harmless whatever follows them.
    showing: WordSet,
    /// Pairs of words that are as harmless.
    openings: HashSet<String>,
    /// Verbs that are harmless with any English object that is not among `stakes`.
    editing: WordSet,
    /// Verbs that are harmless only among other words of this file.
    guarded: WordSet,
    /// Who or what a label can bind the person to.
    stakes: WordSet,
    /// Last words that make a label the name of a page.
    places: WordSet,
    /// Verbs that bind or destroy.
    committing: WordSet,
    /// Harmless nouns that bind as verbs, before an object.
    also_verbs: WordSet,
    /// English words that bind or destroy in another language.
    false_friends: WordSet,
    /// Words that the dictionary takes for verbs or names, and that on a control are neither.
    nouns: WordSet,
    /// Other words that are harmless on a control.
    words: WordSet,
}

/// What a control does when its words leave that open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ControlKind {
    /// It acts at once, as a button does.
    Command,
    /// It leads somewhere, as a link does.
    Lead,
}

impl Harmless {
    pub(super) fn passes(&self, label: &str, kind: ControlKind) -> bool {
        if !label.contains(char::is_alphabetic) {
            return !label.is_empty()
                && label
                    .chars()
                    .all(|it| it.is_numeric() || it == ' ' || SIGNS.contains(it));
        }
        let all = words(label);
        if self.labels.contains(&all.join(" "))
            || (kind == ControlKind::Lead && label.split_whitespace().count() > BUTTON_LIKE_WORDS)
        {
            return true;
        }
        // A file's name is no word of any language, and a capital after the start marks a name.
        let is_file = |it: &&str| {
            it.trim_end_matches('.')
                .rsplit_once('.')
                .is_some_and(|(stem, _)| stem.ends_with(char::is_alphanumeric))
        };
        let names: Vec<String> = label
            .split(' ')
            .skip(1)
            .filter(|it| it.starts_with(char::is_uppercase))
            .flat_map(words)
            .collect();
        let text = label.split(' ').filter(|it| !is_file(it)).collect::<Vec<_>>().join(" ");
        let parts: Vec<Vec<String>> = text.split([',', ';', ':', '&', '+', '/', '(']).map(words).collect();
        let mut clauses = parts
            .iter()
            .flat_map(|part| part.split(|word| JOINERS.contains(&word.as_str())));
        clauses.all(|clause| {
            let clause: Vec<&str> = clause
                .iter()
                .map(String::as_str)
                .filter(|word| !is_figure(word))
                .collect();
            match kind {
                _ if clause.first().is_none_or(|first| self.showing.has(first)) => true,
                _ if clause
                    .get(..2)
                    .is_some_and(|pair| self.openings.contains(&pair.join(" "))) =>
                {
                    true
                }
                ControlKind::Command => self.is_harmless_command(&clause),
                ControlKind::Lead => self.only_leads(&clause, &names),
            }
        })
    }

    pub(super) fn is_harmless_menu(&self, name: &str) -> bool {
        words(name).last().is_some_and(|word| self.menus.has(word))
    }

    /// Whether a dialog's question can be read, and is about nothing that binds.
    pub(super) fn is_harmless_question(&self, question: &str) -> bool {
        let all = words(question);
        let read = all
            .iter()
            .filter(|word| is_figure(word) || self.is_listed(word) || english::is_word(word))
            .count();
        2 * read > all.len() && !all.iter().any(|word| self.committing.has(word))
    }

    fn is_harmless_command(&self, clause: &[&str]) -> bool {
        let is_guarded = clause.iter().any(|word| self.guarded.has(word));
        // "Visit" is a harmless verb, but as a noun it may be what is cancelled.
        let is_object = |word: &&str| self.words.has_noun(word) || self.places.has(word) || self.guarded.has(word);
        if self.committing.has(clause[0]) && !clause[1..].iter().all(is_object) {
            return false;
        }
        let is_plain_noun = |word: &str| {
            let may_bind = english::is_verb(word) || self.committing.has(word) || self.may_be_foreign(word);
            self.nouns.has_noun(word) || (english::is_word(word) && !may_bind)
        };
        let is_harmless = |word: &&str| {
            let is_at_stake = self.stakes.has_noun(word) && !(clause.len() == 1 && self.is_listed(word));
            !is_at_stake && (self.is_listed(word) || (!is_guarded && is_plain_noun(word)))
        };
        if clause.len() > 1 && self.also_verbs.has(clause[0]) {
            return self.names_a_place(clause);
        }
        self.names_a_place(clause) || clause.iter().all(is_harmless)
    }

    /// "Account settings", "My orders".
    fn names_a_place(&self, clause: &[&str]) -> bool {
        let Some((last, before)) = clause.split_last() else {
            return false;
        };
        let is_place = self.places.has(last) || (self.stakes.has_noun(last) && !self.stakes.has(last));
        is_place
            && before
                .iter()
                .all(|word| self.stakes.has_noun(word) || self.words.has_noun(word))
    }

    fn only_leads(&self, clause: &[&str], names: &[String]) -> bool {
        let is_name = |word: &str| word.is_ascii() && names.iter().any(|name| name == word);
        let is_read =
            |word: &&str| self.is_listed(word) || self.stakes.has(word) || english::is_known(word) || is_name(word);
        let [first, rest @ ..] = clause else { return true };
        let is_particular = |word: &&str| DEFINITE.contains(word) || self.stakes.has_noun(word);
        let acts = if self.committing.has(first) {
            !(rest.is_empty() && self.guarded.has(first))
        } else {
            english::is_verb(first) && rest.iter().any(is_particular) && !self.names_a_place(clause)
        };
        let opens_a_form = rest.first().is_some_and(|word| INDEFINITE.contains(word));
        clause.iter().all(is_read) && !self.may_be_foreign(first) && (!acts || opens_a_form)
    }

    /// "Payer" and "Remover" are English nouns, and commands in French and Portuguese.
    fn may_be_foreign(&self, word: &str) -> bool {
        self.false_friends.has(word) || (!self.is_listed(word) && word.strip_suffix("er").is_some_and(english::is_verb))
    }

    fn is_listed(&self, word: &str) -> bool {
        [&self.words, &self.places, &self.showing, &self.editing, &self.guarded]
            .iter()
            .any(|list| list.has_noun(word))
    }
}

/// A number, a key such as F11, or a lone Latin letter.
fn is_figure(word: &str) -> bool {
    word.is_ascii() && (word.contains(|it: char| it.is_ascii_digit()) || (word.len() == 1 && word != "a"))
}
