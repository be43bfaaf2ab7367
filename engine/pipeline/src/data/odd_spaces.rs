//! No-break spaces and their kin, which come with pasted text. YAML takes them for letters, and nobody can see them.

use std::sync::Arc;

use super::{Content, Node, Place, Problem};

fn is_odd(character: char) -> bool {
    character.is_whitespace() && !character.is_ascii()
}

/// The problem, if such a space stands where YAML needs a plain one. One within a text is left alone.
pub(super) fn find(text: &str, file: &Arc<str>, parse: impl Fn(&str) -> Option<Node>) -> Option<Problem> {
    let (place, space) = (1..)
        .zip(text.replace("\r\n", "\n").split(['\n', '\r']))
        .find_map(|(line, text)| {
            let is_syntax =
                |before: &str| before.trim_end().ends_with([':', '-', ',', '{']) || before.trim().is_empty();
            let is_beside_syntax =
                |at: usize| is_syntax(&text[..at]) || text[at..].trim_start().starts_with([':', '#']);
            let mut characters = (1..).zip(text.char_indices());
            let (column, (_, space)) = characters.find(|(_, (at, it))| is_odd(*it) && is_beside_syntax(*at))?;
            Some((
                Place {
                    file: Arc::clone(file),
                    line,
                    column,
                },
                space,
            ))
        })?;
    let meant = parse(&text.replace(is_odd, " "))?;
    if parse(text).is_some_and(|written| has_same_shape(&written, &meant)) {
        return None;
    }
    let kind = if matches!(space, '\u{a0}' | '\u{202f}') {
        "a no-break space"
    } else {
        "a special space"
    };
    let problem = place.problem(format!(
        "there is {kind} (U+{:04X}) here, which YAML reads as text",
        u32::from(space)
    ));
    Some(problem.help("replace each one with an ordinary space"))
}

fn has_same_shape(written: &Node, meant: &Node) -> bool {
    match (&written.content, &meant.content) {
        (Content::Scalar(a), Content::Scalar(b)) => a.is_null() == b.is_null(),
        (Content::List(a), Content::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| has_same_shape(a, b))
        }
        (Content::Map(a), Content::Map(b)) => {
            let mut pairs = a.iter().zip(b);
            a.len() == b.len()
                && pairs.all(|(a, b)| a.key.replace(is_odd, " ") == b.key && has_same_shape(&a.value, &b.value))
        }
        _ => false,
    }
}
