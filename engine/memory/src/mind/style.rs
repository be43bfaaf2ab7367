//! Finds the greeting and the sign-off in a reply.

use sayso_language::words::{plain, split};

use crate::rules::MemoryRules;

/// Each is empty if the reply has none.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct WritingStyle {
    pub greeting: String,
    pub sign_off: String,
}

impl WritingStyle {
    pub fn of(reply: &str, rules: &MemoryRules) -> Self {
        let words = plain(reply);
        // A signature may follow the sign-off, on a line of its own or after a comma.
        let unsigned = reply
            .trim()
            .rsplit_once(['\n', ','])
            .filter(|(_, name)| split(name).len() <= 2);
        let ending = |text: &str| longest(&rules.sign_offs, &plain(text), <[String]>::ends_with);
        Self {
            greeting: longest(&rules.greetings, &words, <[String]>::starts_with).unwrap_or_default(),
            sign_off: ending(reply).or_else(|| ending(unsigned?.0)).unwrap_or_default(),
        }
    }
}

/// The longest of the phrases that `words` has, with a capital letter.
fn longest(phrases: &[String], words: &[String], has: fn(&[String], &[String]) -> bool) -> Option<String> {
    let phrase = phrases
        .iter()
        .filter(|phrase| has(words, &plain(phrase)))
        .max_by_key(|phrase| phrase.len())?;
    let mut letters = phrase.chars();
    Some(letters.next()?.to_uppercase().chain(letters).collect())
}
