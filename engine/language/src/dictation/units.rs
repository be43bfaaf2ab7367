//! Characters, words, sentences, lines and paragraphs, counted from the caret.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Character,
    Word,
    Sentence,
    /// Up to a line break, however the window wraps it.
    Line,
    /// Up to a blank line.
    Paragraph,
    Document,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Which {
    /// Those that end at the caret, or before it.
    Last,
    /// Those before the one that holds the caret.
    Previous,
    #[default]
    This,
    Next,
}

/// In the order of [`Unit`].
static SHAPES: LazyLock<[Regex; 6]> = LazyLock::new(|| {
    let sentence = r#"(?m)\S.*?(?:[.!?]+["”’)]*(?:\s|$)|$)"#;
    [
        r"(?s).\p{M}*",
        r"\S+",
        sentence,
        r"(?m)^.*$",
        r"\S.*(?:\n.*\S.*)*",
        r"(?s)^.*$",
    ]
    .map(|shape| Regex::new(shape).expect("the expressions are valid"))
});

/// The stretch that covers `count` units, or as many as there are.
pub fn stretch(text: &str, caret: &Range<usize>, unit: Unit, which: Which, count: usize) -> Option<Range<usize>> {
    let length = |found: &str| {
        if unit == Unit::Sentence {
            found.trim_end().len()
        } else {
            found.len()
        }
    };
    let all = SHAPES[unit as usize]
        .find_iter(text)
        .map(|it| it.start()..it.start() + length(it.as_str()));
    let all: Vec<_> = all.collect();
    let begun_before = |at: usize| all.partition_point(|it| it.start < at);
    // With everything selected, the last word is the last of the selection.
    let begun = if caret.start == 0 && which == Which::Last {
        begun_before(caret.end)
    } else {
        begun_before(caret.start)
    };
    let here = all.partition_point(|it| it.start <= caret.start).saturating_sub(1);
    let is_small = matches!(unit, Unit::Character | Unit::Word);
    let chosen = match which {
        Which::This => here..here + 1,
        Which::Last if unit == Unit::Document && !text.is_empty() => 0..1,
        Which::Previous if !is_small => here.saturating_sub(count)..here,
        Which::Last | Which::Previous => begun.saturating_sub(count)..begun,
        Which::Next => {
            let first = if is_small {
                all.partition_point(|it| it.start < caret.end)
            } else {
                here + 1
            };
            first..first.saturating_add(count)
        }
    };
    let chosen = all.get(chosen.start..chosen.end.min(all.len()))?;
    Some(chosen.first()?.start..chosen.last()?.end)
}

/// `span` with the space or line break that would be left over without it.
pub fn with_spare_space(text: &str, span: Range<usize>) -> Range<usize> {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let starts_line = before.is_empty() || before.ends_with('\n');
    if before.ends_with(' ') && !after.starts_with(char::is_alphanumeric) {
        span.start - 1..span.end
    } else if starts_line && after.starts_with([' ', '\n']) {
        span.start..span.end + 1
    } else {
        span
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_counted_from_the_caret() {
        let text = "Dear Zoë,\n\nIt costs 3.5 euros. Is that fine?\nI hope so.\n\nAda";
        let caret = text.find("that").unwrap();
        let get = |unit, which, count| stretch(text, &(caret..caret), unit, which, count).map(|span| &text[span]);
        assert_eq!(get(Unit::Word, Which::Last, 2), Some("euros. Is"));
        assert_eq!(get(Unit::Word, Which::Next, 1), Some("that"));
        assert_eq!(get(Unit::Sentence, Which::This, 1), Some("Is that fine?"));
        assert_eq!(get(Unit::Sentence, Which::Previous, 1), Some("It costs 3.5 euros."));
        assert_eq!(get(Unit::Line, Which::Next, 1), Some("I hope so."));
        assert_eq!(get(Unit::Paragraph, Which::Previous, 9), Some("Dear Zoë,"));
        assert_eq!(get(Unit::Paragraph, Which::Next, usize::MAX), Some("Ada"));
        assert_eq!(get(Unit::Document, Which::This, 1), Some(text));
        assert_eq!(get(Unit::Document, Which::Next, 1), None);
        assert_eq!(stretch("to be", &(0..0), Unit::Document, Which::Last, 1), Some(0..5));
        assert_eq!(stretch("to be", &(0..5), Unit::Word, Which::Last, 1), Some(3..5));
        assert_eq!(stretch("", &(0..0), Unit::Word, Which::Last, 1), None);
    }
}
