//! Cuts text into the pieces that Piper makes one at a time. It cannot stream, and its time and memory grow with the
//! length of a piece, so the first is short and none is long.

use std::time::Duration;

use super::spoken_form::abbreviation;

/// In letters; a digit or a sign counts for several.
const FIRST_LIMIT: usize = 56;
const LIMIT: usize = 120;
const SIGN_WEIGHT: usize = 4;
/// Less than this before a comma sounds better joined to what follows.
const SHORTEST: usize = 16;
/// A reader would breathe before these.
const JOINTS: [&str; 20] = [
    "and", "but", "or", "so", "because", "that", "which", "when", "while", "if", "to", "in", "on", "at", "with", "for",
    "from", "about", "into", "then",
];
const CLOSERS: [char; 7] = ['"', '\'', '”', '’', ')', ']', '»'];

pub(super) fn split(text: &str) -> Vec<String> {
    let mut clauses = Vec::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split_whitespace().flat_map(in_parts).collect();
        let mut rest = words.as_slice();
        while !rest.is_empty() {
            let (clause, after) = rest.split_at(length(rest, if clauses.is_empty() { FIRST_LIMIT } else { LIMIT }));
            // Without a mark at its end, Piper clips the last word.
            let mark = match last_mark(clause[clause.len() - 1]) {
                Some(_) => "",
                None if after.is_empty() => ".",
                None => ",",
            };
            clauses.push(clause.join(" ") + mark);
            rest = after;
        }
    }
    clauses
}

pub(super) fn pause_after(clause: &str) -> Duration {
    Duration::from_millis(if matches!(last_mark(clause), Some('.' | '!' | '?')) {
        160
    } else {
        40
    })
}

fn weight(text: &str) -> usize {
    let is_letter = |character: char| character.is_ascii_alphabetic() || ",'".contains(character);
    text.chars()
        .map(|character| if is_letter(character) { 1 } else { SIGN_WEIGHT })
        .sum()
}

/// A run with no spaces, such as a long address, is cut up as well.
fn in_parts(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut so_far = 0;
        let over = word.char_indices().find(|(_, character)| {
            so_far += weight(character.encode_utf8(&mut [0; 4]));
            so_far > LIMIT
        });
        let at_sign = |end: usize| {
            word[..end]
                .rfind(['/', '?', '&', '_', '-'])
                .filter(|at| *at > 0)
                .unwrap_or(end)
        };
        let part;
        (part, word) = word.split_at(over.map_or(word.len(), |(end, _)| at_sign(end)));
        Some(part).filter(|part| !part.is_empty())
    })
}

fn last_mark(text: &str) -> Option<char> {
    text.trim_end_matches(CLOSERS)
        .chars()
        .next_back()
        .filter(|mark| ".!?,;:".contains(*mark))
}

/// How many of the words make the next clause.
fn length(words: &[&str], limit: usize) -> usize {
    let (mut so_far, mut comma, mut joint) = (0, None, None);
    for (at, word) in words.iter().enumerate() {
        if so_far >= SHORTEST && JOINTS.contains(word) {
            joint = Some(at);
        }
        so_far += weight(word.trim_end_matches(['.', '!', '?'])) + 1;
        // One or two words are not left to stand alone.
        if so_far > limit && at > 0 && (words.len() - at > 2 || so_far > limit + SHORTEST) {
            return comma.or(joint).unwrap_or(at);
        }
        match last_mark(word) {
            Some('.') if abbreviation(word).is_some() || word.len() == 2 && words.len() - at > 1 => {}
            Some('.' | '!' | '?') => return at + 1,
            Some(_) if so_far >= SHORTEST => comma = Some(at + 1),
            _ => {}
        }
    }
    words.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_and_lines_are_cut_apart_but_not_abbreviations() {
        assert_eq!(
            split("Done. Mail Dr. Rao?\r\n\r\nInbox"),
            ["Done.", "Mail Dr. Rao?", "Inbox."]
        );
        assert_eq!(split("Harness, open Mousepad"), ["Harness, open Mousepad."]);
        assert!(split(" \n").is_empty());
    }

    #[test]
    fn the_first_clause_is_short_none_is_long_and_nothing_is_lost() {
        let text = "I could not find a button of that name in the window that is in front of you now";
        assert_eq!(split(text)[0], "I could not find a button of that name in the window,");
        for text in [
            "word ".repeat(300),
            "7".repeat(500),
            "語".repeat(200),
            "a/b".repeat(200),
        ] {
            let clauses = split(&text);
            assert!(clauses.iter().all(|clause| weight(clause) <= 2 * LIMIT), "{clauses:?}");
            assert_eq!(clauses.concat().replace([' ', ',', '.'], ""), text.replace(' ', ""));
        }
    }
}
