//! How words sound, in ARPAbet with stress, and how alike two of them are.

mod dictionary;
mod distance;
mod guess;
mod phone;

use std::collections::HashMap;
use std::sync::LazyLock;

use parking_lot::Mutex;

use crate::{numbers, words};

pub use distance::distance;
pub(crate) use distance::{gap, swap};
pub use phone::{Phone, Sound};

/// No English word is this long, and guessing at more would only take time.
const LONGEST_WORD: usize = 40;
const WORDS_KEPT: usize = 30_000;

static KEPT: LazyLock<Mutex<HashMap<String, Vec<Phone>>>> = LazyLock::new(Mutex::default);

/// Reads the dictionary now, so that the first word does not wait for it.
pub fn load() {
    LazyLock::force(&dictionary::DICTIONARY);
}

/// The sounds of a word as it is written. Case matters only in names such as "FeatherPad" and "GTK".
///
/// Digits are read as numbers, and small words such as "the" and "to" carry no stress. What has no Latin letter or
/// digit has no sounds.
pub fn pronounce(word: &str) -> Vec<Phone> {
    let kept = || KEPT.lock();
    if let Some(phones) = kept().get(word) {
        return phones.clone();
    }
    let phones: Vec<Phone> = words::split(word)
        .iter()
        .flat_map(|part| sound_out(&word[part.span.clone()], &part.text))
        .collect();
    let mut kept = kept();
    if kept.len() >= WORDS_KEPT {
        kept.clear();
    }
    kept.insert(word.to_owned(), phones.clone());
    phones
}

pub fn pronounce_all(words: &[impl AsRef<str>]) -> Vec<Phone> {
    words.iter().flat_map(|word| pronounce(word.as_ref())).collect()
}

/// Whether the dictionary has this lower-case word.
pub fn is_known(word: &str) -> bool {
    word.bytes()
        .all(|letter| letter.is_ascii_lowercase() || letter == b'\'')
        && dictionary::look_up(word).is_some()
}

fn sound_out(written: &str, folded: &str) -> Vec<Phone> {
    let is_spoken = |character: &char| character.is_ascii_alphanumeric() || "'.".contains(*character);
    let word: String = folded.chars().filter(is_spoken).take(LONGEST_WORD).collect();
    if word.contains(|character: char| character.is_ascii_digit()) {
        let is_number = numbers::ordinal(&[&word]).is_some();
        let runs = word
            .as_bytes()
            .chunk_by(|a, b| is_number || a.is_ascii_alphabetic() == b.is_ascii_alphabetic());
        let spoken = runs.flat_map(|run| words::plain(&numbers::in_words(&String::from_utf8_lossy(run))));
        return spoken
            .flat_map(|word| dictionary::look_up(&word).unwrap_or_else(|| guess::guess(&word)))
            .collect();
    }
    if let Some(phones) = dictionary::look_up(&word) {
        return phones;
    }
    let starts_part = |index: &usize| matches!(written.as_bytes()[index - 1..=*index], [b'a'..=b'z', b'A'..=b'Z']);
    match (1..written.len().min(LONGEST_WORD)).find(starts_part) {
        Some(cut) if written.len() <= LONGEST_WORD => pronounce_all(&[&written[..cut], &written[cut..]]),
        _ if written.len() <= 4 && written.bytes().all(|letter| letter.is_ascii_uppercase()) => guess::spell(&word),
        _ => guess::guess(&word),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arpabet(word: &str) -> String {
        pronounce(word)
            .iter()
            .map(Phone::to_string)
            .collect::<Vec<_>>()
            .join(" ")
    }

    #[test]
    fn pronounces_listed_derived_and_invented_words() {
        for (word, sounds) in [
            ("Open", "OW1 P AH0 N"),
            ("choice", "CH OY1 S"),
            ("scrolled", "S K R OW1 L D"),
            ("Featherpad", "F EH1 DH ER0 P AE2 D"),
            ("leafpads", "L IY1 F P AE2 D Z"),
            ("unmuted", "AH0 N M Y UW1 T IH0 D"),
            ("GTK", "JH IY1 T IY1 K EY1"),
            ("xterm", "EH1 K S T ER1 M"),
            ("Thunar", "TH UW1 N AH0 R"),
            ("F5", "EH1 F F AY1 V"),
            ("42", "F AO1 R T IY0 T UW1"),
            ("×", ""),
        ] {
            assert_eq!(arpabet(word), sounds, "{word}");
        }
    }

    #[test]
    fn sound_alikes_are_nearer_than_other_words() {
        let apart = |one, other| distance(&pronounce(one), &pronounce(other), 9.0).unwrap();
        assert_eq!(apart("for", "4"), 0.0);
        assert!(apart("on do", "undo") < 0.5);
        assert!(apart("lock", "unlock") > 1.0);
        assert_eq!(distance(&pronounce("save"), &pronounce("delete"), 1.0), None);
    }
}
