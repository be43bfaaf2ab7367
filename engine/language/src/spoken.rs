//! Web addresses and command lines, from the way that they are said.

use crate::{Glossary, PhraseSet, numbers, words};

/// More words in a row than this are a sentence, not a name run together.
const RUN_TOGETHER: usize = 3;

enum SpokenPiece<'a> {
    Sign(&'a str),
    Text(String),
}

/// Cuts `text` at its spaces, turning the names of signs into signs and numbers into digits.
fn pieces<'a>(text: &str, signs: &'a Glossary) -> Vec<SpokenPiece<'a>> {
    let written: Vec<&str> = text
        .split_whitespace()
        .map(|chunk| chunk.trim_end_matches(','))
        .collect();
    let lower: Vec<String> = written.iter().map(|chunk| chunk.to_lowercase()).collect();
    let (mut pieces, mut index) = (Vec::new(), 0);
    while index < written.len() {
        let sign = signs
            .at_start(&lower[index..])
            .map(|(sign, length)| (SpokenPiece::Sign(sign), length));
        let number = || numbers::leading(&lower[index..]).map(|(digits, length)| (SpokenPiece::Text(digits), length));
        let (piece, length) = sign
            .or_else(number)
            .unwrap_or_else(|| (SpokenPiece::Text(written[index].to_owned()), 1));
        pieces.push(piece);
        index += length;
    }
    pieces
}

/// The address that all of `text` gives: "example dot com slash x". One that is written out is kept as it is.
pub fn address(text: &str, signs: &Glossary, small: &PhraseSet, file_endings: &[String]) -> Option<String> {
    let pieces = pieces(text.trim().trim_end_matches(['.', '?', '!']), signs);
    let runs_on = |run: &[SpokenPiece]| {
        let texts = run.iter().filter_map(|piece| {
            if let SpokenPiece::Text(text) = piece {
                Some(text)
            } else {
                None
            }
        });
        let long: Vec<String> = texts
            .filter(|text| text.len() > 1)
            .map(|text| text.to_lowercase())
            .collect();
        long.len() > RUN_TOGETHER || (long.len() > 1 && long.iter().any(|text| small.has(text) || text.contains('.')))
    };
    if pieces.split(|piece| matches!(piece, SpokenPiece::Sign(_))).any(runs_on) {
        return None;
    }
    let address: String = match &pieces[..] {
        [SpokenPiece::Text(written)] => written.clone(),
        _ => pieces.iter().map(|piece| piece.as_str().to_lowercase()).collect(),
    };
    let host = address.split(['/', ':', '?', '#']).next()?.to_lowercase();
    let labels: Vec<&str> = host.split('.').collect();
    let is_label = |label: &&str| !label.is_empty() && label.chars().all(|it| it.is_alphanumeric() || it == '-');
    let is_domain = |last: &str| {
        last.len() > 1 && last.chars().all(char::is_alphabetic) && !file_endings.iter().any(|it| it == last)
    };
    let is_address = address.contains("://")
        || host == "localhost"
        || host.parse::<std::net::Ipv4Addr>().is_ok()
        || (labels.len() > 1 && labels.iter().all(is_label) && is_domain(labels[labels.len() - 1]));
    is_address.then_some(address)
}

/// The command line that `text` dictates: "ls dash l".
pub fn command(text: &str, signs: &Glossary) -> String {
    let pieces = pieces(text, signs);
    let mut line = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let before = index.checked_sub(1).map(|before| &pieces[before]);
        let is_letter = |piece: &SpokenPiece| matches!(piece, SpokenPiece::Text(text) if text.len() == 1 && words::plain(text).len() == 1);
        let is_attached = match (before, piece) {
            (None, _) => true,
            (Some(SpokenPiece::Sign("|" | "&" | ">" | "<" | ";")), _)
            | (_, SpokenPiece::Sign("|" | "&" | ">" | "<" | "~" | "$")) => false,
            (Some(SpokenPiece::Sign(_)), _) => true,
            (_, SpokenPiece::Sign("-" | "*")) => false,
            // Straight after the program's name, or last of all, a dot or a slash starts a path.
            (_, SpokenPiece::Sign(sign)) => {
                !matches!(*sign, "." | "/") || (line.contains(' ') && index + 1 < pieces.len())
            }
            (Some(before), _) => is_letter(before) && is_letter(piece),
        };
        if !is_attached {
            line.push(' ');
        }
        // A recogniser capitalises the first word, and whatever sounds spelt out.
        let text = piece.as_str();
        line += &if index == 0 || !text.contains(char::is_lowercase) {
            text.to_lowercase()
        } else {
            text.to_owned()
        };
    }
    line
}

impl SpokenPiece<'_> {
    fn as_str(&self) -> &str {
        match self {
            Self::Sign(sign) => sign,
            Self::Text(text) => text,
        }
    }
}
