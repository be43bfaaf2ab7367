//! Splits text into words that compare equal however they were capitalised, accented or punctuated.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Marks that shape a sentence. Any other sign, such as `+` or `%`, is a word by itself.
const PUNCTUATION: &str = ".,;:!?…\"'`“”‘’«»()[]{}_–—。、，！？";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    /// In lower case and without accents.
    pub text: String,
    /// Its bytes in the original.
    pub span: Range<usize>,
}

impl AsRef<str> for Word {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

/// "Don't", "3.5" and "1,000" are one word each; "sign-in" is two.
pub fn split(text: &str) -> Vec<Word> {
    let characters: Vec<(usize, char)> = text.char_indices().collect();
    let at = |index: usize| characters.get(index).map_or(' ', |(_, character)| *character);
    let offset = |index: usize| characters.get(index).map_or(text.len(), |(offset, _)| *offset);
    let is_inside_word = |index: usize| {
        let (before, after) = (at(index.wrapping_sub(1)), at(index + 1));
        match at(index) {
            '\'' | '’' => before.is_alphanumeric() && after.is_alphabetic(),
            '.' => before.is_ascii_digit() && after.is_ascii_digit(),
            ',' => before.is_ascii_digit() && (1..=4).all(|ahead| at(index + ahead).is_ascii_digit() == (ahead < 4)),
            character => character.is_alphanumeric() || is_combining_mark(character),
        }
    };
    let (mut words, mut index) = (Vec::new(), 0);
    while index < characters.len() {
        let start = index;
        while is_inside_word(index) {
            index += 1;
        }
        if index == start {
            index += 1;
            let (before, character, after) = (at(start.wrapping_sub(1)), at(start), at(index));
            let is_hyphen = character == '-' && (before.is_alphabetic() || after.is_alphabetic());
            if is_hyphen || is_blank(character) || PUNCTUATION.contains(character) {
                continue;
            }
        }
        let span = offset(start)..offset(index);
        words.push(Word {
            text: fold(&text[span.clone()]),
            span,
        });
    }
    words
}

/// [`split`] without the positions.
pub fn plain(text: &str) -> Vec<String> {
    split(text).into_iter().map(|word| word.text).collect()
}

pub fn join(words: &[impl AsRef<str>]) -> String {
    words.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" ")
}

pub fn starts_with(words: &[impl AsRef<str>], phrase: &[impl AsRef<str>]) -> bool {
    words.len() >= phrase.len()
        && words
            .iter()
            .zip(phrase)
            .all(|(word, wanted)| word.as_ref() == wanted.as_ref())
}

/// Includes the invisible marks that set the direction of text.
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn fold(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase().replace(',', "");
    }
    let is_accent = |character: &char| ('\u{300}'..='\u{36f}').contains(character);
    let bare = word
        .nfd()
        .filter(|character| !is_accent(character) && *character != ',');
    bare.flat_map(char::to_lowercase)
        .map(|character| if character == '’' { '\'' } else { character })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_accents_and_punctuation_make_no_difference() {
        assert_eq!(plain("Don’t sign-in, Zoë… OK?"), ["don't", "sign", "in", "zoe", "ok"]);
        assert_eq!(plain("\u{feff}Cafe\u{301}"), plain("café"));
    }

    #[test]
    fn numbers_stay_whole_and_signs_stand_alone() {
        assert_eq!(
            plain("1,000+3.5-2 = 4,2."),
            ["1000", "+", "3.5", "-", "2", "=", "4", "2"]
        );
    }

    #[test]
    fn spans_point_into_the_original() {
        let text = "Écris «Déjà» 😀";
        let originals: Vec<_> = split(text).into_iter().map(|word| &text[word.span]).collect();
        assert_eq!(originals, ["Écris", "Déjà", "😀"]);
    }
}
