//! Several buttons in a row, on a window that has a button for every digit: "twelve plus thirty".

use sayso_desktop::Control;
use sayso_language::{numbers, words};

use super::controls::{NamedControl, is_wanted};
use super::{Controls, Want, best};

/// The most words in the name of one key.
const LONGEST_NAME: usize = 3;

impl<'a> Controls<'a> {
    /// The buttons that all of `text` names, and the cost of the one that fits worst.
    pub fn run(&self, text: &str) -> Option<(Vec<&'a Control>, f32)> {
        let keys = self.keypad()?;
        let (speech, articles) = (&self.resolver.wording.speech, &self.resolver.wording.names.articles);
        let words: Vec<String> = words::plain(text).iter().flat_map(|word| split_sum(word)).collect();
        let (mut pressed, mut worst, mut rest) = (Vec::new(), 0.0f32, &words[..]);
        while !rest.is_empty() {
            let digits = || {
                let (number, length) = numbers::leading(rest)?;
                Some((
                    number
                        .chars()
                        .map(|digit| self.key(&keys, &digit.to_string(), false))
                        .collect::<Option<_>>()?,
                    length,
                ))
            };
            let named = |loosely| {
                let key = |length| Some((vec![self.key(&keys, &rest[..length].join(" "), loosely)?], length));
                (1..=rest.len().min(LONGEST_NAME))
                    .rev()
                    .filter(|length| *length == 1 || !articles.has(&rest[0]))
                    .find_map(key)
            };
            let padding = || {
                [&speech.fillers, articles]
                    .iter()
                    .find_map(|set| Some((Vec::new(), set.at_start(rest)?)))
            };
            let (found, length) = digits()
                .or_else(|| named(false))
                .or_else(padding)
                .or_else(|| named(true))?;
            for (cost, control) in found {
                worst = worst.max(cost);
                pressed.push(control);
            }
            rest = &rest[length..];
        }
        let is_figure = |control: &&Control| !control.name.contains(char::is_alphabetic);
        (pressed.len() > 1
            && (pressed.iter().any(is_figure) || words.iter().any(|it| numbers::leading(&[it]).is_some())))
        .then_some((pressed, worst))
    }

    pub fn has_keypad(&self) -> bool {
        self.keypad().is_some()
    }

    /// Every way to say a button that a run may hold. Empty without a keypad.
    pub fn ways_to_run(&self) -> Vec<String> {
        let Some(keys) = self.keypad() else { return Vec::new() };
        let signs = keys
            .iter()
            .filter(|key| !key.control.name.contains(char::is_alphanumeric))
            .flat_map(|key| &*key.names);
        let signs = signs.flat_map(|name| self.resolver.thesaurus.synonyms(name)).cloned();
        (0..20)
            .chain((20..=100).step_by(10))
            .map(|number| number.to_string())
            .chain(signs)
            .collect()
    }

    /// A calendar or a list of pages has no 0, and there "forty two" is not a 4 and a 2.
    fn keypad(&self) -> Option<Vec<&NamedControl<'a>>> {
        let is_key = |entry: &&NamedControl| {
            let is_short = entry
                .names
                .first()
                .is_some_and(|name| name.words().len() <= LONGEST_NAME);
            is_short
                && entry.control.showing
                && !entry.control.disabled
                && !entry.control.editable
                && is_wanted(entry.control, Want::Press)
        };
        let keys: Vec<_> = self.entries.iter().filter(is_key).collect();
        ('0'..='9')
            .all(|digit| self.key(&keys, &digit.to_string(), false).is_some())
            .then_some(keys)
    }

    fn key(&self, keys: &[&NamedControl<'a>], text: &str, by_sound: bool) -> Option<(f32, &'a Control)> {
        let (thesaurus, said) = (&self.resolver.thesaurus, self.resolver.thesaurus.name(text));
        let fit = |entry: &&NamedControl<'a>| match by_sound {
            false => Some((self.fit_names(&said, entry, false)?, entry.control)),
            true => Some((thesaurus.fit_by_sound(&said, entry.names.first()?)?, entry.control)),
        };
        match best(keys.iter().filter_map(fit).collect()) {
            (Some(cost), found) if found.len() == 1 => Some((cost, found[0])),
            _ => None,
        }
    }
}

/// A recogniser may write "seven times six" as "7x6".
fn split_sum(word: &str) -> Vec<String> {
    if !word.is_ascii() || !word.starts_with(|first: char| first.is_ascii_digit()) {
        return vec![word.to_owned()];
    }
    let runs = word
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
    runs.map(|run| String::from_utf8_lossy(run).into_owned()).collect()
}
