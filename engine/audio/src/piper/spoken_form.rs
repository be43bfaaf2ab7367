//! Text as a reader would say it: numbers, times, addresses and signs become words, and other scripts become Latin.
//! A capital that stands alone in the result is the name of a letter.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use sayso_language::{numbers, sounds};

#[rustfmt::skip]
const SIGNS: [(char, &str); 36] = [
    ('&', "and"), ('@', "at"), ('%', "percent"), ('+', "plus"), ('=', "equals"), ('/', "slash"), ('\\', "backslash"),
    ('*', "star"), ('#', "hash"), ('_', "underscore"), ('~', "tilde"), ('|', "pipe"), ('^', "caret"), ('$', "dollar"),
    ('<', "less than"), ('>', "greater than"), ('`', "back tick"), ('×', "times"), ('÷', "divided by"), ('−', "minus"),
    ('±', "plus or minus"), ('≈', "about"), ('√', "square root"), ('²', "squared"), ('°', "degrees"), ('€', "euro"),
    ('£', "pound"), ('→', "to"), ('⌘', "command"), ('⌥', "option"), ('⇧', "shift"), ('⌃', "control"), ('•', ","),
    ('—', ","), ('…', ","), ('©', "copyright"),
];
#[rustfmt::skip]
const ABBREVIATIONS: [(&str, &str); 11] = [
    ("mr.", "mister"), ("mrs.", "missus"), ("ms.", "miz"), ("dr.", "doctor"), ("prof.", "professor"), ("vs.", "versus"),
    ("e.g.", "for example"), ("i.e.", "that is"), ("etc.", "et cetera"), ("ctrl", "control"), ("cmd", "command"),
];
#[rustfmt::skip]
const UNITS: [(&str, &str); 10] = [
    ("kB", "kilobyte"), ("KB", "kilobyte"), ("MB", "megabyte"), ("GB", "gigabyte"), ("TB", "terabyte"),
    ("ms", "millisecond"), ("km", "kilometer"), ("kg", "kilogram"), ("cm", "centimeter"), ("px", "pixel"),
];
const MONTHS: &str = "january february march april may june july august september october november december";
const SCALES: [(u64, &str); 4] = [
    (1_000_000_000, "billion"),
    (1_000_000, "million"),
    (1_000, "thousand"),
    (100, "hundred"),
];
/// Short words that are letters when they are written in capitals.
const INITIALS: [&str; 9] = ["AI", "AM", "ID", "IT", "US", "OS", "UI", "IP", "EU"];

type SpokenFormRule = fn(&Captures) -> String;

/// In order. Each leaves spaces around what it writes.
const RULES: [(&str, SpokenFormRule); 16] = [
    (r"(?i)\bhttps?://(www\.)?", |_| String::new()),
    (
        r"(?i)\b(mrs?\.|ms\. [A-Z]|dr\.|prof\.|vs\.|e\.g\.|i\.e\.|etc\.|ctrl\b|cmd\b)",
        |found| {
            let (short, rest) = found[0].split_once(' ').unwrap_or((&found[0], ""));
            format!(" {} {rest}", abbreviation(short).unwrap_or(short))
        },
    ),
    (r"\b(\d{4})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])\b", |found| {
        let month = MONTHS.split(' ').nth(value(&found[2]) as usize - 1).unwrap_or_default();
        format!(" {month} {}th, {} ", value(&found[3]), year(value(&found[1])))
    }),
    (r"(?i)(\d) ?([ap])(m\b|\.m\b)", |found| {
        format!("{} {} M ", &found[1], found[2].to_uppercase())
    }),
    (r"\b([01]?\d|2[0-3]):([0-5]\d)\b( [AP] M )?", time),
    (
        r"([$€£])(\d+(?:,\d{3})*)(?:\.(\d+))?( (?:thousand|million|billion)\b)?",
        money,
    ),
    (r"\b(\d+(?:\.\d+)?) ?(kB|KB|MB|GB|TB|ms|km|kg|cm|px)\b", |found| {
        let unit = UNITS
            .iter()
            .find(|(short, _)| *short == &found[2])
            .map_or("", |(_, unit)| unit);
        format!("{} {unit}{}", &found[1], if &found[1] == "1" { "" } else { "s" })
    }),
    (r"(^|[\s(=])-(\d)|(\d) - (\d)", |found| match found.get(1) {
        Some(before) => format!("{} minus {}", before.as_str(), &found[2]),
        None => format!("{} minus {}", &found[3], &found[4]),
    }),
    (r"(^|\s)(--?)([A-Za-z])", |found| {
        format!(" {}{}", "dash ".repeat(found[2].len()), &found[3])
    }),
    (r"\b\d{1,9}(?:st|nd|rd|th)\b", |found| {
        format!(" {} ", numbers::in_words(&found[0]))
    }),
    (r"\d+(?:,\d{3}\b)*(?:\.\d+)*", |found| {
        format!(" {} ", number(&found[0]))
    }),
    (r"\.+[A-Za-z]|\. +\.", |found| found[0].replace('.', " dot ")),
    (r"\s-+\s|[()\[\]{}]", |_| " , ".to_owned()),
    (r"[a-z][A-Z]", |found| format!("{} {}", &found[0][..1], &found[0][1..])),
    // The article, as against the letter.
    (r"^\s*A ([A-Za-z]{2})", |found| format!("a {}", &found[1])),
    (r"[A-Za-z]+(?:'[A-Za-z]+)*", |found| word(&found[0])),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    RULES
        .iter()
        .map(|(pattern, _)| Regex::new(pattern).expect("the rules are tested"))
        .collect()
});

/// Words and the marks `,.!?`, with a space between each two words.
pub(super) fn of(text: &str) -> String {
    let mut text = in_latin(text);
    for (pattern, (_, rewrite)) in PATTERNS.iter().zip(RULES) {
        text = pattern.replace_all(&text, rewrite).into_owned();
    }
    let mut spoken = String::new();
    for character in text.chars() {
        match (sign(character), character) {
            (Some(name), _) => spoken.extend([" ", name, " "]),
            (_, ',' | ';' | ':') => spoken.push_str(" , "),
            (_, '.' | '!' | '?') => spoken.extend([' ', character, ' ']),
            (_, 'a'..='z' | 'A'..='Z' | '\'') => spoken.push(character),
            _ => spoken.push(' '),
        }
    }
    let mut tidy = String::new();
    for word in spoken
        .split_whitespace()
        .map(|word| word.trim_matches('\''))
        .filter(|word| !word.is_empty())
    {
        if word.starts_with(char::is_alphabetic) {
            tidy.extend([if tidy.is_empty() { "" } else { " " }, word]);
        } else if !tidy.is_empty() {
            tidy.truncate(tidy.trim_end_matches([',', '.', '!', '?']).len());
            tidy.push_str(word);
        }
    }
    tidy
}

pub(super) fn abbreviation(word: &str) -> Option<&'static str> {
    ABBREVIATIONS
        .iter()
        .find(|(short, _)| short.eq_ignore_ascii_case(word))
        .map(|(_, long)| *long)
}

fn sign(character: char) -> Option<&'static str> {
    SIGNS.iter().find(|(sign, _)| *sign == character).map(|(_, name)| *name)
}

fn in_latin(text: &str) -> String {
    let mut latin = String::new();
    for character in text.chars() {
        if character.is_ascii() || sign(character).is_some() {
            latin.push(character);
        } else {
            latin.push_str(deunicode::deunicode_char(character).unwrap_or(" "));
        }
    }
    latin
}

fn word(written: &str) -> String {
    let lower = written.to_ascii_lowercase();
    let is_capitals = written.bytes().all(|letter| letter.is_ascii_uppercase());
    let is_letters = match written.len() {
        _ if written.contains('\'') => false,
        1 => written != "a",
        _ if !lower.contains(['a', 'e', 'i', 'o', 'u', 'y']) => lower != "hmm",
        2..=4 => is_capitals && (INITIALS.contains(&written) || !sounds::is_known(&lower)),
        _ => false,
    };
    if is_letters {
        written
            .chars()
            .flat_map(|letter| [letter.to_ascii_uppercase(), ' '])
            .collect()
    } else {
        lower
    }
}

fn value(digits: &str) -> u64 {
    digits.replace(',', "").parse().unwrap_or(u64::MAX)
}

/// The library alone would read 1,204 as a year.
fn cardinal(number: u64) -> String {
    match SCALES.iter().find(|(scale, _)| number >= *scale) {
        Some((scale, name)) if number.is_multiple_of(*scale) => format!("{} {name}", cardinal(number / scale)),
        Some((scale, name)) => format!("{} {name} {}", cardinal(number / scale), cardinal(number % scale)),
        None => numbers::in_words(&number.to_string()),
    }
}

fn one_by_one(digits: &str) -> String {
    digits
        .matches(char::is_numeric)
        .map(numbers::in_words)
        .collect::<Vec<_>>()
        .join(" ")
}

/// As in "nineteen oh five" and "three forty".
fn in_pairs(first: u64, second: u64) -> String {
    format!(
        "{} {}{}",
        cardinal(first),
        if second < 10 { "oh " } else { "" },
        cardinal(second)
    )
}

fn year(year: u64) -> String {
    if year.is_multiple_of(100) || year % 1000 < 10 {
        cardinal(year)
    } else {
        in_pairs(year / 100, year % 100)
    }
}

fn number(written: &str) -> String {
    // A code or a phone number is not an amount.
    let whole = |digits: &str| match value(digits) {
        number if number >= 1_000_000_000_000 || digits.len() > 1 && digits.starts_with('0') => one_by_one(digits),
        _ if digits.len() > 7 && !digits.contains(',') => one_by_one(digits),
        number => cardinal(number),
    };
    match written.split('.').collect::<Vec<_>>().as_slice() {
        [digits] if digits.len() == 4 && (1900..2100).contains(&value(digits)) => year(value(digits)),
        [digits, fraction] => format!("{} point {}", whole(digits), one_by_one(fraction)),
        parts => parts
            .iter()
            .map(|digits| whole(digits))
            .collect::<Vec<_>>()
            .join(" dot "),
    }
}

fn time(found: &Captures) -> String {
    let (hour, half) = (value(&found[1]), found.get(3).map(|half| half.as_str()));
    match (value(&found[2]), half) {
        (0, Some(half)) => format!(" {}{half}", cardinal(hour)),
        (0, None) => format!(" {} {} ", cardinal(hour), if hour > 12 { "hundred" } else { "o'clock" }),
        (minute, half) => format!(" {}{}", in_pairs(hour, minute), half.unwrap_or(" ")),
    }
}

fn money(found: &Captures) -> String {
    let (unit, whole) = (found[1].chars().find_map(sign).unwrap_or_default(), &found[2]);
    let amount = format!(" {whole} {unit}{} ", if whole == "1" { "" } else { "s" });
    match (found.get(3).map(|fraction| fraction.as_str()), found.get(4)) {
        (None | Some("00"), None) => amount,
        (Some(cents), None) if cents.len() == 2 => {
            format!(
                "{amount}{} {} ",
                value(cents),
                if unit == "pound" { "pence" } else { "cents" }
            )
        }
        _ => format!(" {} {unit}s ", &found[0][found[1].len()..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_as_a_person_would_read_it() {
        for (written, spoken) in [
            ("Delete 1,204 files?", "delete one thousand two hundred four files?"),
            (
                "7 × -3.05 = 12%",
                "seven times minus three point zero five equals twelve percent",
            ),
            ("It's 3:05pm, or 15:00.", "it's three oh five P M, or fifteen hundred."),
            ("At 9:00 a.m. on the 22nd", "at nine A M. on the twenty second"),
            ("2027-01-02", "january second, twenty twenty seven"),
            (
                "$1.50, £1 and €2.5 million",
                "one dollar fifty cents, one pound and two point five million euros",
            ),
            (
                "Call 07700900123",
                "call zero seven seven zero zero nine zero zero one two three",
            ),
            ("v1.2.10 is 1 GB", "V one dot two dot ten is one gigabyte"),
            ("https://www.example.com/a_b", "example dot com slash a underscore B"),
            ("ana@mail.org", "ana at mail dot org"),
            ("rm -rf ~/notes.txt", "R M dash R F tilde slash notes dot T X T"),
            ("A PDF in the US, SAVE it", "a P D F in the U S, save it"),
            (
                "Press Ctrl+A (e.g. in FeatherPad).",
                "press control plus A, for example in feather pad.",
            ),
            ("“Zoë Łukasz” — Иван", "zoe lukasz, ivan"),
            ("... \u{0}", ""),
        ] {
            assert_eq!(of(written), spoken, "{written}");
        }
    }
}
