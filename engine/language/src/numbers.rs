//! Numbers in words or digits. Every function takes words as [`crate::words`] gives them.

use text2num::{Language, text2digits};

use crate::words;

/// The longest number that is looked for inside a sentence, in words.
const LONGEST: usize = 14;

/// The number that all of `words` spell: "twenty one", "a hundred and five", "minus 3.5", "two point oh five".
pub fn parse(words: &[impl AsRef<str>]) -> Option<f64> {
    match words.split_first()? {
        (sign, rest) if matches!(sign.as_ref(), "minus" | "negative" | "-") => {
            Some(-digits(rest)?.parse::<f64>().ok()?)
        }
        _ => digits(words)?.parse().ok(),
    }
}

/// Like [`parse`] for a number with no sign, as it would be written.
pub fn digits(words: &[impl AsRef<str>]) -> Option<String> {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    let Some(point) = words.iter().position(|word| *word == "point") else {
        return whole(&words);
    };
    let decimal = |word: &&str| {
        if matches!(*word, "oh" | "o") {
            Some("0".to_owned())
        } else {
            whole(&[word])
        }
    };
    let after = &words[point + 1..];
    let decimals = after.iter().map(decimal).collect::<Option<String>>();
    let decimals = whole(after).or(decimals).filter(|decimals| !decimals.is_empty())?;
    Some(format!("{}.{decimals}", whole(&words[..point])?))
}

/// The longest unsigned number at the start of `words`, as it would be written, and how many words it takes.
pub fn leading(words: &[impl AsRef<str>]) -> Option<(String, usize)> {
    let first = words.first()?.as_ref();
    if first != "a" && whole(&[first]).is_none() {
        return None;
    }
    (1..=words.len().min(LONGEST))
        .rev()
        .find_map(|length| Some((digits(&words[..length])?, length)))
}

/// The position that all of `words` name, from 1: "second", "twenty first", "3rd".
pub fn ordinal(words: &[impl AsRef<str>]) -> Option<usize> {
    let text = words::join(words);
    let written = if text.starts_with(|first: char| first.is_ascii_digit()) {
        text
    } else {
        convert(&text)?
    };
    ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|ending| written.strip_suffix(ending))?
        .parse()
        .ok()
}

/// `words` with each spoken number in digits.
pub fn in_digits(words: &[impl AsRef<str>]) -> Vec<String> {
    let (mut written, mut rest) = (Vec::new(), words);
    while let Some(first) = rest.first() {
        let (word, length) = leading(rest).unwrap_or_else(|| (first.as_ref().to_owned(), 1));
        written.push(word);
        rest = &rest[length..];
    }
    written
}

/// `text` with each string of digits in one piece. A recogniser groups them at random: "683-6027", "1, 5, 2, 2, 4".
pub fn with_digit_strings_joined(text: &str) -> String {
    let is_figures = |word: &words::Word| text[word.span.clone()].bytes().all(|it| it.is_ascii_digit());
    let go_together = |a: &words::Word, b: &words::Word| {
        let gap = &text[a.span.end..b.span.start];
        let are_single = a.text.len() == 1 && b.text.len() == 1;
        is_figures(a) && is_figures(b) && (matches!(gap, " " | "-") || (are_single && gap == ", "))
    };
    let mut all = words::split(text);
    all.retain(|word| word.text != "-");
    let mut joined = text.to_owned();
    for run in all.chunk_by(go_together).rev() {
        let digits: String = run.iter().map(|word| word.text.as_str()).collect();
        let lengths: Vec<usize> = run.iter().map(|word| word.text.len()).collect();
        let is_range = run.iter().all(|word| word.text.ends_with(['0', '5']));
        let is_telephone = matches!(lengths[..], [3, 3, 4] | [1, 3, 3, 4]) || (lengths == [3, 4] && !is_range);
        // Fewer may be a list or a count.
        if is_telephone || (run.len() >= 5 && digits.len() == run.len()) {
            joined.replace_range(run[0].span.start..run[run.len() - 1].span.end, &digits);
        }
    }
    joined
}

/// `text` with its digits written out as words.
pub fn in_words(text: &str) -> String {
    piper_plus_g2p::english::normalize_numbers(text)
}

/// Whether `word` is a number that a further word often extends, as "twenty" starts "twenty one".
pub fn may_grow(word: &str) -> bool {
    whole(&[word])
        .and_then(|digits| digits.parse().ok())
        .is_some_and(|value: u64| value >= 20)
}

pub fn is_numeral(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit()) && word.bytes().all(|it| it.is_ascii_digit() || it == b'.')
}

fn whole(words: &[&str]) -> Option<String> {
    match words {
        [only] if is_numeral(only) => Some((*only).to_owned()),
        ["a", rest @ ..] if matches!(rest.first(), Some(&("hundred" | "thousand" | "million"))) => whole(rest),
        // The library reads these as part of a number even where they only stand beside one.
        [] | ["and" | "o" | "oh", ..] | [.., "and"] => None,
        // It also takes "tens" and "ones" for numbers.
        _ if words.iter().any(|word| word.ends_with('s')) => None,
        _ => convert(&words.join(" ")).filter(|written| is_numeral(written)),
    }
}

fn convert(text: &str) -> Option<String> {
    text2digits(text, &Language::english()).ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::words::plain;

    #[test]
    fn reads_numbers_as_they_are_said() {
        for (text, value) in [
            ("seven", 7.0),
            ("Twenty-one", 21.0),
            ("a hundred and five", 105.0),
            ("two point oh five", 2.05),
            ("minus 3.5", -3.5),
            ("1,200", 1200.0),
            ("zero", 0.0),
        ] {
            assert_eq!(parse(&plain(text)), Some(value), "{text}");
        }
        for text in [
            "",
            "and",
            "a",
            "oh",
            "point",
            "seven and",
            "four two",
            "second",
            "seven times",
            "inf",
        ] {
            assert_eq!(parse(&plain(text)), None, "{text}");
        }
    }

    #[test]
    fn finds_numbers_inside_a_sentence() {
        assert_eq!(
            in_digits(&plain("twenty one plus four two and a bit")).join(" "),
            "21 plus 4 2 and a bit"
        );
    }

    #[test]
    fn a_string_of_digits_is_written_one_way() {
        assert_eq!(
            with_digit_strings_joined("Call 683-6027, 412 268 4142 or 1, 5, 2, 2, 4."),
            "Call 6836027, 4122684142 or 15224."
        );
        let others = "In 1999-2000, 10-12 people paid 1,250 3.5 times, or 12, 14, 16, or 100-1000 on 2024-03-15 in steps 1, 2, 3.";
        assert_eq!(with_digit_strings_joined(others), others);
    }

    #[test]
    fn reads_positions() {
        let read = |text| ordinal(&plain(text));
        assert_eq!(
            [read("second"), read("twenty first"), read("3rd"), read("two")],
            [Some(2), Some(21), Some(3), None]
        );
    }
}
