use super::Pattern;
use crate::words;

const LENGTH_LIMIT: usize = 2000;
const DEPTH_LIMIT: usize = 16;
const SYNTAX: [char; 9] = ['(', ')', '[', ']', '{', '}', '<', '>', '|'];

/// What is wrong with a template, and its cure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxFault {
    pub message: String,
    pub help: &'static str,
}

fn fault<T>(message: impl Into<String>, help: &'static str) -> Result<T, SyntaxFault> {
    Err(SyntaxFault {
        message: message.into(),
        help,
    })
}

pub fn parse(template: &str) -> Result<Pattern, SyntaxFault> {
    if template.len() > LENGTH_LIMIT {
        return fault(
            format!("the phrase is over the limit of {LENGTH_LIMIT} characters"),
            "split it into several",
        );
    }
    let pattern = alternatives(&mut { template }, None, 0)?;
    if pattern.always_has(&|_| true) {
        Ok(pattern)
    } else {
        fault(
            "every part of the phrase is optional",
            "take one word out of its square brackets",
        )
    }
}

/// Reads up to and including the bracket that closes `opened`.
fn alternatives(rest: &mut &str, opened: Option<char>, depth: usize) -> Result<Pattern, SyntaxFault> {
    if depth > DEPTH_LIMIT {
        return fault(
            format!("brackets are nested more than {DEPTH_LIMIT} deep"),
            "split the phrase into several",
        );
    }
    let (mut options, mut parts) = (Vec::new(), Vec::new());
    loop {
        let (text, tail) = rest.split_at(rest.find(SYNTAX).unwrap_or(rest.len()));
        parts.extend(words::plain(text).into_iter().map(Pattern::Word));
        let mark = tail.chars().next();
        *rest = tail.get(1..).unwrap_or("");
        match (opened, mark) {
            (_, Some('(' | '[')) => parts.push(alternatives(rest, mark, depth + 1)?),
            (_, Some('{')) => parts.push(Pattern::Slot(name(rest, '{', '}')?)),
            (_, Some('<')) => parts.push(Pattern::List(name(rest, '<', '>')?)),
            (_, Some('|')) | (None, None) | (Some('('), Some(')')) | (Some('['), Some(']')) => {
                if parts.is_empty() {
                    return fault(
                        "the phrase or one of its alternatives has no words",
                        "write an optional part as `[words]`",
                    );
                }
                options.push(single_or(std::mem::take(&mut parts), Pattern::Sequence));
                if mark != Some('|') {
                    options.extend((opened == Some('[')).then(|| Pattern::Sequence(Vec::new())));
                    return Ok(single_or(options, Pattern::Either));
                }
            }
            (Some(opened), _) => {
                return fault(
                    format!("`{opened}` is not closed"),
                    "close each bracket with its own kind",
                );
            }
            (None, Some(mark)) => {
                return fault(
                    format!("`{mark}` closes nothing"),
                    "remove it, or add its opening bracket",
                );
            }
        }
    }
}

fn name(rest: &mut &str, open: char, close: char) -> Result<String, SyntaxFault> {
    let help = "write a parameter as `{name}` and a shared list as `<name>`, with single brackets";
    let Some((name, tail)) = rest.split_once(close) else {
        return fault(format!("`{open}` is not closed"), help);
    };
    let name = name.trim();
    if name.is_empty()
        || !name
            .chars()
            .all(|character| character.is_alphanumeric() || "_-".contains(character))
    {
        return fault(format!("`{open}{name}{close}` does not hold a name"), help);
    }
    *rest = tail;
    Ok(name.to_owned())
}

fn single_or(mut parts: Vec<Pattern>, group: fn(Vec<Pattern>) -> Pattern) -> Pattern {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        group(parts)
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern::*;
    use super::*;

    #[test]
    fn reads_each_kind_of_part() {
        let word = |text: &str| Word(text.into());
        let parts = vec![
            Either(vec![List("open".into()), Sequence(vec![word("go"), word("to")])]),
            Either(vec![word("my"), Sequence(vec![])]),
            Slot("app".into()),
        ];
        assert_eq!(parse("(<open> | Go to) [my] { app }"), Ok(Sequence(parts)));
    }

    #[test]
    fn names_each_fault() {
        for (template, message) in [
            ("open (a|b", "`(` is not closed"),
            ("open [a)", "`[` is not closed"),
            ("open a]", "`]` closes nothing"),
            ("open {{ app }}", "does not hold a name"),
            ("open (a|)", "has no words"),
            ("", "has no words"),
            ("[open] [it]", "optional"),
            (&"(".repeat(100), "nested"),
            (&"a ".repeat(2000), "over the limit"),
        ] {
            assert!(parse(template).unwrap_err().message.contains(message), "{template}");
        }
    }

    fn print(pattern: &Pattern) -> String {
        let all = |parts: &[Pattern], between| parts.iter().map(print).collect::<Vec<_>>().join(between);
        match pattern {
            Word(word) => word.clone(),
            Slot(name) => format!("{{{name}}}"),
            List(name) => format!("<{name}>"),
            Sequence(parts) => format!("({})", all(parts, " ")),
            Either(parts) if parts.last() == Some(&Sequence(vec![])) => {
                format!("[{}]", all(&parts[..parts.len() - 1], "|"))
            }
            Either(parts) => format!("({})", all(parts, "|")),
        }
    }

    #[test]
    fn random_templates_are_refused_or_survive_printing() {
        let pieces = [
            "(", ")", "[", "]", "{", "}", "<", ">", "|", " ", "go ", "É", "😀", "{a}", "<b>", "(x|y)", "[z]", "'",
        ];
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(2), 0);
        for _ in 0..30_000 {
            let template: String = (0..random.usize(..10))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            if let Ok(pattern) = parse(&template) {
                assert_eq!(parse(&print(&pattern)), Ok(pattern), "{template}");
                accepted += 1;
            }
        }
        assert!(accepted > 1000);
    }
}
