//! Which spoken numbers are written in figures.

use super::NumberStyle;
use crate::numbers;
use crate::words::Word;

/// This many single digits in a row are one number, such as a telephone's.
const DIGIT_RUN: usize = 3;

impl NumberStyle {
    /// The figures for the number that `words` of `text` start with, and how many words they stand for.
    pub(super) fn at_start(&self, text: &str, words: &[Word], earlier: &[Word]) -> Option<(String, usize)> {
        let asked = self.numeral.at_start(words).unwrap_or(0);
        let said = &words[asked..];
        if self.vague.at_start(said).is_some() {
            return None;
        }
        let (first, length) = numbers::leading(said)?;
        let is_written = numbers::is_numeral(&said[0].text);
        if let Some(nth) = said.get(..=length).filter(|_| !is_written).and_then(numbers::ordinal) {
            return Some((format!("{nth}{}", ordinal_ending(nth)), asked + length + 1));
        }
        let joined = if is_written {
            None
        } else {
            self.joined(&first, length, said, earlier)
        };
        let is_large = !first.parse().is_ok_and(|value: u32| value < self.figures_from);
        let is_wanted = asked > 0 || joined.is_some() || (is_large && !is_written);
        let first = if is_written && length == 1 {
            text[said[0].span.clone()].to_owned()
        } else {
            first
        };
        let (figures, length) = joined.unwrap_or((first, length));
        let rest = &said[length..];
        match (self.signs_before.at_start(rest), self.signs_after.at_start(rest)) {
            (Some((sign, more)), _) => Some((format!("{sign}{figures}"), asked + length + more)),
            (_, Some((sign, more))) => Some((format!("{figures}{sign}"), asked + length + more)),
            _ => is_wanted.then_some((figures, asked + length)),
        }
    }

    /// Several numbers that are said for one: a run of digits, a time or a year.
    fn joined(&self, first: &str, length: usize, said: &[Word], earlier: &[Word]) -> Option<(String, usize)> {
        let digit = |word: &Word| match word.text.as_str() {
            "oh" => Some("0".to_owned()),
            _ => numbers::digits(&[word]).filter(|digits| digits.len() == 1),
        };
        let run: String = said.iter().map_while(digit).collect();
        if run.len() >= DIGIT_RUN {
            return Some((run.clone(), run.len()));
        }
        let rest = &said[length..];
        let (second, more) = match rest {
            [oh, last, ..] if oh.text == "oh" => (format!("0{}", digit(last)?), 2),
            _ => numbers::leading(rest).filter(|(digits, _)| digits.len() == 2)?,
        };
        let between = match (first.parse::<u32>().ok()?, second.parse::<u32>().ok()?) {
            (1..=12, 0..60) if self.before_times.at_end(earlier).is_some() => ":",
            (13..=20, _) => "",
            _ => " ",
        };
        Some((format!("{first}{between}{second}"), length + more))
    }
}

fn ordinal_ending(nth: usize) -> &'static str {
    match (nth % 100, nth % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}
