//! Hides passwords and key-like text, before it is sent to a provider or written to a log.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

/// Stands in for a secret.
pub const MASK: &str = "[hidden]";

fn compile<const N: usize>(patterns: [&str; N]) -> [Regex; N] {
    patterns.map(|pattern| Regex::new(pattern).expect("the pattern is valid"))
}

/// Secrets that are known by their own shape. Each pattern's first group is the secret.
static KEYS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    compile([
        // Keys that announce themselves by a prefix.
        r"(?-u:\b)((?:[srp]k[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|hf_|npm_|AKIA|ASIA|AIza)[A-Za-z0-9_*-]{12,})",
        r"(?-u:\b)(eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_.-]{8,})",
        r"(?-u:\b)(?:Bearer|Basic) ([A-Za-z._~+/-]*[0-9=][A-Za-z0-9._~+/=-]{6,})",
        r"(?-u:\b)([0-9]{4}(?:[ \u{a0}-][0-9]{4}){3}|[0-9]{15,16})(?-u:\b)",
        // A card number that is read out a digit at a time.
        r"(?i-u:\b((?:(?:[0-9]|zero|oh|one|two|three|four|five|six|seven|eight|nine),? ){12,}(?:[0-9]|zero|oh|one|two|three|four|five|six|seven|eight|nine))\b)",
    ])
});

/// The other ways in which cards are printed, or split over several fields. These count if their check digit is right.
static GROUPED_DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    let gap = r"[ \u{a0}.,-]{1,2}";
    let groups = format!("[0-9]{{4}}{gap}(?:[0-9]{{6}}{gap}[0-9]{{4,5}}|(?:[0-9]{{4}}{gap}){{2}}[0-9]{{1,4}})");
    Regex::new(&format!(r"(?-u:\b)(?:{groups}|[0-9]{{14,19}})(?-u:\b)")).expect("the pattern is valid")
});

/// Secrets that are known by what stands before them.
static LABELLED: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    compile([
        r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z))",
        r"://[^\s/:@]+:([^\s/@]+)@",
        // A value after its label, as in a settings file, an address or a command line.
        r#"(?i-u:pass(?:word|phrase|code|wd)|secret|token|(?:api|access|private|secret)[ _-]?key|\bpin)["']? ?[:=] *("[^"\n]+"|'[^'\n]+'|[^\s"'&]+)"#,
        r"--(?:password|token|api-key) +([^\s-]\S*)",
        // The same in a sentence. A spoken password can be several words, so the rest of the clause goes.
        r"(?i-u:\b(?:pass ?(?:word|phrase|code)|pin|api key) (?:is|to|as)) +([^\n]+?)(?:,? (?:and|then) |[.!?]?(?:\n|\z)|[.!?] )",
        r"(?i-u:\b(?:pass ?(?:word|phrase|code)|pin)),? +([^\s#]*[0-9]\S*)",
    ])
});

static SECRET_WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i-u:\b(?:pass ?(?:word|phrase|code)|pin|secret|token|(?:api|access|private) key|card|(?:log|sign) ?in)\b)",
    )
    .expect("the pattern is valid")
});

static LONG_RUN: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Za-z0-9+=]{20,}").expect("the pattern is valid"));

/// The keys in Sayso's own environment, whatever they look like.
static OWN_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let is_secret = |name: &str| {
        ["_KEY", "_TOKEN", "_SECRET", "PASSWORD"]
            .iter()
            .any(|end| name.ends_with(end))
    };
    let secrets = std::env::vars_os().filter(|(name, _)| is_secret(&name.to_string_lossy()));
    secrets
        .map(|(_, value)| value.to_string_lossy().trim().to_owned())
        .filter(|value| value.len() >= 8)
        .collect()
});

/// Words and names seldom go back and forth between letters and digits.
fn looks_random(run: &str) -> bool {
    run.as_bytes()
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit())
        .count()
        >= 4
}

/// The Luhn check, which every card number passes.
fn has_check_digit(number: &str) -> bool {
    let digits = number.chars().rev().filter_map(|character| character.to_digit(10));
    let weighted = digits.enumerate().map(|(place, digit)| {
        if place % 2 == 0 {
            digit
        } else {
            digit * 2 % 10 + digit / 5
        }
    });
    weighted.sum::<u32>() % 10 == 0
}

fn captured<'a>(patterns: &'a [Regex], text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    patterns
        .iter()
        .flat_map(|pattern| pattern.captures_iter(text))
        .filter_map(|found| Some(found.get(1)?.range()))
}

fn keys_in(text: &str) -> Vec<Range<usize>> {
    let cards = GROUPED_DIGITS
        .find_iter(text)
        .filter(|number| has_check_digit(number.as_str()));
    let random = LONG_RUN.find_iter(text).filter(|run| looks_random(run.as_str()));
    let own = OWN_KEYS
        .iter()
        .flat_map(|key| text.match_indices(key.as_str()))
        .map(|(at, key)| at..at + key.len());
    cards
        .chain(random)
        .map(|found| found.range())
        .chain(own)
        .chain(captured(&*KEYS, text))
        .collect()
}

/// The byte ranges of the secrets in `text`, in order and apart.
pub fn secrets_in(text: &str) -> Vec<Range<usize>> {
    let mut ranges = keys_in(text);
    ranges.extend(captured(&*LABELLED, text));
    ranges.retain(|range| text[range.clone()].trim_end_matches(['}', ',', ')', '.']) != MASK);
    merged(ranges)
}

/// The same bytes, as ranges that are in order and apart.
pub fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        if overlaps {
            earlier.end = earlier.end.max(later.end);
        }
        overlaps
    });
    ranges
}

fn hide(text: &str, secrets: Vec<Range<usize>>) -> String {
    let mut masked = text.to_owned();
    secrets
        .into_iter()
        .rev()
        .for_each(|secret| masked.replace_range(secret, MASK));
    masked
}

pub fn mask(text: &str) -> String {
    hide(text, secrets_in(text))
}

/// Hides only keys and card numbers. They hold no shell syntax, so a command that awaits a yes still shows what it does.
pub fn mask_keys(text: &str) -> String {
    hide(text, merged(keys_in(text)))
}

/// [`mask`] for every string in `value`. Keys of objects are left alone.
pub fn mask_json(value: &Value) -> Value {
    map_strings(value, &mask)
}

/// `value` with each of its strings changed.
pub fn map_strings(value: &Value, change: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(text).into(),
        Value::Array(items) => items.iter().map(|item| map_strings(item, change)).collect(),
        Value::Object(map) => map
            .iter()
            .map(|(key, value)| (key.clone(), map_strings(value, change)))
            .collect(),
        other => other.clone(),
    }
}

/// Whether a secret may follow these words, or is among them already.
pub fn announces_secret(text: &str) -> bool {
    SECRET_WORD.is_match(text) || !secrets_in(text).is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_hidden_and_their_surroundings_kept() {
        for (text, masked) in [
            ("use sk-proj-abcdefghijklmnop now", "use [hidden] now"),
            ("DB_PASSWORD=tiger and more", "DB_PASSWORD=[hidden] and more"),
            (r#"{"api_key": "two words"}"#, r#"{"api_key": [hidden]}"#),
            (
                "my password is blue horse nine, then press Return",
                "my password is [hidden], then press Return",
            ),
            ("type the password hunter2", "type the password [hidden]"),
            (
                "https://ann:s3cret@example.com/?token=abc&page=2",
                "https://ann:[hidden]@example.com/?token=[hidden]&page=2",
            ),
            ("key 3f9a1c0b7d2e4f6a8b1c3d5e7f9a0b2c4d6e8f01.", "key [hidden]."),
            ("card 4111 1111 1111 1111", "card [hidden]"),
            ("Amex 3782 822463 10005, thanks", "Amex [hidden], thanks"),
            ("Card. 4111. 1111. 1111. 1111. Expiry", "Card. [hidden]. Expiry"),
            (
                "type four one one one, one one one one, one one one one, one one one one",
                "type [hidden]",
            ),
            (
                "a\n-----BEGIN RSA PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----\nb",
                "a\n[hidden]\nb",
            ),
        ] {
            assert_eq!(mask(text), masked);
            assert_eq!(mask(masked), masked);
        }
    }

    #[test]
    fn a_command_keeps_all_but_its_keys() {
        let line = "login --token $(rm -r ~) sk-proj-abcdefghijklmnop";
        assert_eq!(mask_keys(line), "login --token $(rm -r ~) [hidden]");
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        for text in [
            "click Forgot password",
            "Password #12 (text field)",
            "open /home/ann/Documents/QuarterlyReport2027Final.txt",
            "a risk-assessment-template for Zoë, due 2027-01-02 at 10:30",
            "Basic settings",
            "in 2021, 2022, 2023, 2024",
            "call oh two oh seven nine four six oh nine five eight",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
