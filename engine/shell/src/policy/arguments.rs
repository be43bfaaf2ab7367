//! Sorts a command's words into options and operands, and holds them against a rule.

use super::Decision;
use super::file::{ArgumentGrammar, PolicyRule};
use crate::syntax::ShellWord;

pub(super) struct Flag<'a> {
    pub name: String,
    pub value: Option<&'a str>,
    /// It is known whether the next word belongs to it.
    pub is_known: bool,
    operands_before: usize,
}

pub(super) struct Arguments<'a> {
    words: &'a [ShellWord],
    pub flags: Vec<Flag<'a>>,
    pub operands: Vec<&'a ShellWord>,
}

impl<'a> Arguments<'a> {
    /// A wrapper's options end at its first operand.
    pub fn read(words: &'a [ShellWord], grammar: &ArgumentGrammar) -> Self {
        let mut read = Self {
            words,
            flags: Vec::new(),
            operands: Vec::new(),
        };
        let (mut rest, mut has_ended) = (words.iter().enumerate(), false);
        while let Some((index, word)) = rest.next() {
            let text = word.text.as_str();
            let is_option = (text.starts_with('-') && text != "-") || (grammar.dashless && index == 0);
            if text == "--" && !has_ended {
                has_ended = true;
            } else if grammar.wraps.is_some() && (has_ended || !is_option) {
                read.operands.extend(&words[index..]);
                break;
            } else if !is_option {
                read.operands.push(word);
            } else {
                // The `--` may have been some option's value, so what follows it counts both ways.
                read.operands.extend(has_ended.then_some(word));
                read.option(text, grammar, || rest.next().map(|(_, word)| word.text.as_str()));
            }
        }
        read
    }

    fn option(&mut self, text: &'a str, grammar: &ArgumentGrammar, mut next: impl FnMut() -> Option<&'a str>) {
        let operands_before = self.operands.len();
        let mut push = |name: String, value| {
            let is_known = grammar.valued.has(&name) || grammar.switches.has(&name);
            self.flags.push(Flag {
                name,
                value,
                is_known,
                operands_before,
            });
        };
        if text.starts_with("--") || grammar.whole_words {
            return match text.split_once('=') {
                Some((name, value)) => push(name.to_owned(), Some(value)),
                None => push(text.to_owned(), grammar.valued.has(text).then(next).flatten()),
            };
        }
        let letters = text.trim_start_matches('-');
        for (at, letter) in letters.char_indices() {
            let (name, attached) = (format!("-{letter}"), &letters[at + letter.len_utf8()..]);
            // Without a dash, values come in later words and every letter is an option.
            if grammar.valued.has(&name) && text.starts_with('-') {
                return push(name, if attached.is_empty() { next() } else { Some(attached) });
            }
            push(name, None);
        }
    }

    pub fn fit(&self, rule: &PolicyRule) -> bool {
        let Some(skipped) = self.subcommand(rule) else {
            return false;
        };
        let operands = &self.operands[skipped..];
        let is_picky = !rule.without.0.is_empty()
            || rule.only.is_some()
            || rule.operands.is_some()
            || [&rule.first, &rule.each_operand, &rule.script, &rule.never]
                .iter()
                .any(|pattern| pattern.is_some());
        let is_unsure = (is_picky && self.words.iter().any(|word| word.is_open))
            || self.operands[..skipped].iter().any(|word| word.is_open)
            || self
                .flags
                .iter()
                .any(|flag| flag.operands_before < skipped && !flag.is_known);
        let is_barred = |flag: &Flag| {
            let abbreviates = |name: &String| flag.name.starts_with("--") && name.starts_with(&flag.name);
            rule.without.has(&flag.name) || (flag.name != "--" && rule.without.0.iter().any(abbreviates))
        };
        let is_listed = |flag: &Flag| {
            let is_global = flag.operands_before < skipped;
            rule.only
                .as_ref()
                .is_none_or(|only| is_global || only.has(&flag.name) || rule.with.has(&flag.name))
        };
        let is_wanted = |flag: &Flag| {
            rule.with.has(&flag.name) && (rule.decision != Decision::Allow || flag.operands_before <= skipped)
        };
        !(is_unsure && rule.decision == Decision::Allow)
            && (rule.with.0.is_empty() || self.flags.iter().any(is_wanted))
            && rule
                .first
                .iter()
                .all(|first| self.words.first().is_some_and(|word| first.is_match(&word.text)))
            && self.flags.iter().all(|flag| is_listed(flag) && !is_barred(flag))
            && rule
                .operands
                .is_none_or(|most| operands.len() <= most && !operands.iter().any(|word| word.is_glob))
            && rule
                .each_operand
                .iter()
                .all(|each| operands.iter().all(|word| each.is_match(&word.text)))
            && rule
                .some_operand
                .iter()
                .all(|some| operands.iter().any(|it| !it.is_open && some.is_match(&it.text)))
            && rule
                .never
                .iter()
                .all(|never| !self.words.iter().any(|word| never.is_match(&word.text)))
            && rule
                .script
                .iter()
                .all(|script| self.scripts(rule).iter().all(|text| script.is_match(text)))
    }

    /// How many operands the rule's subcommand takes up, if the command has it.
    fn subcommand(&self, rule: &PolicyRule) -> Option<usize> {
        let length = |subcommand: &String| {
            let length = subcommand.split_whitespace().count();
            let given = self.operands.get(..length)?.iter().map(|word| word.text.as_str());
            (given.eq(subcommand.split_whitespace()) && (length > 0 || self.operands.is_empty())).then_some(length)
        };
        if rule.subcommands.is_empty() {
            Some(0)
        } else {
            rule.subcommands.iter().filter_map(length).max()
        }
    }

    fn scripts(&self, rule: &PolicyRule) -> Vec<&str> {
        let given = self.flags.iter().filter(|flag| rule.script_options.has(&flag.name));
        let scripts: Vec<&str> = given.map(|flag| flag.value.unwrap_or_default()).collect();
        if scripts.is_empty() {
            self.operands.iter().take(1).map(|word| word.text.as_str()).collect()
        } else {
            scripts
        }
    }
}
