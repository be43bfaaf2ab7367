//! Follows a line through its wrappers and inner commands, and notes a finding for each part.

use std::path::Path;

use super::arguments::Arguments;
use super::file::{ArgumentGrammar, Wrapping};
use super::{Decision, Policy, PolicyFinding, Ruling, expand_home};
use crate::syntax::{self, ShellWord, WordPart};

/// Wrappers inside wrappers.
const DEPTH_LIMIT: usize = 8;

struct LineJudge<'a> {
    policy: &'a Policy,
    findings: Vec<PolicyFinding>,
    deletes: Vec<String>,
    commands: usize,
}

pub(super) fn line(policy: &Policy, line: &str) -> Ruling {
    let mut judge = LineJudge {
        policy,
        findings: Vec::new(),
        deletes: Vec::new(),
        commands: 0,
    };
    if line.len() > Policy::LINE_LIMIT {
        judge.note(Decision::Forbid, "length", Policy::LINE_LIMIT);
    } else {
        judge.line(line, 0);
    }
    if judge.findings.is_empty() {
        judge.note(Decision::Confirm, "unparsed", line);
    }
    let LineJudge {
        mut findings,
        mut deletes,
        commands,
        ..
    } = judge;
    let decision = findings
        .iter()
        .map(|finding| finding.decision)
        .max()
        .unwrap_or(Decision::Confirm);
    findings.retain(|finding| finding.decision == decision);
    if commands > 1 || findings.len() > 1 {
        deletes.clear();
    }
    Ruling {
        decision,
        findings,
        deletes,
    }
}

fn written(words: &[ShellWord]) -> String {
    words
        .iter()
        .map(|word| word.source.as_str())
        .collect::<Vec<_>>()
        .join(" ")
        .trim_end()
        .to_owned()
}

/// The words as a command gets them from a program that fills in `placeholders` and adds arguments.
fn fed(words: &[ShellWord], placeholders: &[&str]) -> Vec<ShellWord> {
    let is_filled = |word: &ShellWord| placeholders.iter().chain(&["{}"]).any(|it| word.text.contains(it));
    let words = words.iter().map(|word| ShellWord {
        is_open: word.is_open || is_filled(word),
        ..word.clone()
    });
    words.chain([ShellWord::open()]).collect()
}

impl LineJudge<'_> {
    fn note(&mut self, decision: Decision, rule: &str, part: impl ToString) {
        self.add(PolicyFinding {
            decision,
            rule: rule.to_owned(),
            would: None,
            part: part.to_string(),
        });
    }

    fn add(&mut self, finding: PolicyFinding) {
        if !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }

    fn line(&mut self, line: &str, depth: usize) {
        let file = &self.policy.file;
        for part in syntax::parts(line) {
            match part {
                WordPart::Run(words) => {
                    self.command(&words, depth);
                    words.iter().for_each(|word| self.mention(word));
                }
                WordPart::Mention(word) => self.mention(&word),
                WordPart::Write(word) if !word.is_open && file.harmless_outputs.has(&word.text) => {}
                WordPart::Write(word) => {
                    let is_forbidden = file.forbidden_outputs.is_match(&word.text);
                    self.note(
                        if is_forbidden {
                            Decision::Forbid
                        } else {
                            Decision::Confirm
                        },
                        "redirection",
                        word.source,
                    );
                }
                WordPart::Assign(name) => self.assign(&name),
                WordPart::Variable(name) if file.credentials.variables.is_match(&name) => {
                    self.note(Decision::Confirm, "credentials", name);
                }
                WordPart::Variable(_) => {}
                WordPart::Unknown(source) => self.note(Decision::Confirm, "unparsed", source),
            }
        }
    }

    fn assign(&mut self, name: &str) {
        if !self.policy.file.harmless_variables.is_match(name) {
            self.note(Decision::Confirm, "variable", name);
        }
    }

    fn mention(&mut self, word: &ShellWord) {
        let path = word.text.rsplit('=').next().unwrap_or_default();
        let full = expand_home(path);
        // A path from the home folder counts wherever it appears, since the line may first change folder.
        let names = |store: &String| {
            let store = store.trim_start_matches("~/").trim_start_matches('/');
            Path::new(path).ancestors().any(|it| it.ends_with(store))
        };
        let is_hidden_name = |name: &str| name.starts_with('.') && name.contains(['*', '?', '[', '{']);
        let credentials = &self.policy.file.credentials;
        if credentials.files.is_match(&word.text)
            || credentials.is_unreadable(&format!("/{}", path.replace(':', "/")))
            || credentials.paths.iter().any(names)
            || self.policy.hidden.iter().any(|store| full.starts_with(store))
            || ((word.is_glob || word.is_open) && path.split('/').any(is_hidden_name))
        {
            self.note(Decision::Confirm, "credentials", &word.source);
        }
    }

    fn command(&mut self, words: &[ShellWord], depth: usize) {
        let Some((program, rest)) = words.split_first().filter(|(program, _)| !program.source.is_empty()) else {
            return;
        };
        self.commands += 1;
        if program.is_open || program.is_glob || depth > DEPTH_LIMIT {
            return self.note(Decision::Confirm, "unparsed", written(words));
        }
        let (file, plain) = (&self.policy.file, ArgumentGrammar::default());
        let (folder, name) = program
            .text
            .rsplit_once('/')
            .map_or((None, &*program.text), |(it, name)| (Some(it), name));
        let grammar = file
            .grammars
            .iter()
            .find(|grammar| grammar.programs.has(name))
            .unwrap_or(&plain);
        let own = self.inner_commands(rest, grammar, depth);
        let arguments = Arguments::read(&own, grammar);
        let mut is_trusted = folder.is_none_or(|folder| file.program_folders.has(folder));
        let wrapped = grammar
            .wraps
            .as_ref()
            .map(|wrapping| (wrapping, &own[own.len() - arguments.operands.len()..]));
        if let Some((_, command)) = wrapped {
            let options = &own[..own.len() - command.len()];
            is_trusted &= arguments.flags.iter().all(|flag| flag.is_known) && options.iter().all(|word| !word.is_open);
        }
        let fitting = file
            .rules
            .iter()
            .filter(|rule| rule.programs.has(name) && arguments.fit(rule));
        let part = written(words);
        // Of equally strict rules the first speaks, so the more exact ones come first in the file.
        match fitting
            .filter(|it| is_trusted || it.decision != Decision::Allow)
            .rev()
            .max_by_key(|it| it.decision)
        {
            Some(rule) => {
                if rule.deletes && rest.iter().all(|word| !word.is_open && !word.source.contains('(')) {
                    self.deletes = arguments.operands.iter().map(|word| word.source.clone()).collect();
                }
                self.add(PolicyFinding {
                    decision: rule.decision,
                    rule: rule.name.clone(),
                    would: rule.would.clone(),
                    part,
                });
            }
            None => self.note(Decision::Confirm, "unlisted", part),
        }
        if let Some((wrapping, command)) = wrapped {
            self.wrapped(command, wrapping, &arguments, depth + 1);
        }
    }

    /// Judges the commands after options such as `-exec`, and returns the other words.
    fn inner_commands(&mut self, mut words: &[ShellWord], grammar: &ArgumentGrammar, depth: usize) -> Vec<ShellWord> {
        let mut own = Vec::new();
        while let Some(at) = words.iter().position(|word| grammar.runs_after.has(&word.text)) {
            let (before, inner) = (&words[..at], &words[at + 1..]);
            let ends = |at: &usize| inner[*at].text == ";" || (inner[*at].text == "+" && inner[at - 1].text == "{}");
            let end = (1..inner.len()).find(ends).unwrap_or(inner.len());
            // A word that is not known yet could end the inner command early.
            if end == 0
                || inner[..end]
                    .iter()
                    .any(|word| word.is_open || word.text.starts_with("-exec"))
            {
                self.note(Decision::Confirm, "unparsed", written(words));
            }
            self.command(&fed(&inner[..end], &["{.", "{/"]), depth + 1);
            own.extend_from_slice(before);
            words = inner.get(end + 1..).unwrap_or_default();
        }
        own.extend_from_slice(words);
        own
    }

    fn wrapped(&mut self, operands: &[ShellWord], wrapping: &Wrapping, arguments: &Arguments, depth: usize) {
        let (skipped, mut command) = operands.split_at(wrapping.skip.min(operands.len()));
        if skipped.iter().any(|word| word.is_open) {
            self.note(Decision::Confirm, "unparsed", written(operands));
        }
        while wrapping.assignments
            && let Some((first, rest)) = command.split_first().filter(|(first, _)| !first.is_open)
            && let Some((name, _)) = first.text.split_once('=')
        {
            self.assign(name);
            command = rest;
        }
        match (&wrapping.line_after, command.first()) {
            (Some(option), Some(line)) if arguments.flags.iter().any(|flag| flag.name == *option) => {
                if line.is_open || line.is_glob || line.source.contains("$HOME") {
                    self.note(Decision::Confirm, "unparsed", &line.source);
                }
                self.line(&line.text, depth);
            }
            (None, None) if wrapping.feeds => self.note(Decision::Confirm, "unparsed", "…"),
            (Some(_), _) | (None, None) => {}
            // The program's own name would come from the input.
            (None, Some(program)) if program.source.is_empty() => self.note(Decision::Confirm, "unparsed", "…"),
            (None, Some(_)) if wrapping.feeds => {
                let values: Vec<&str> = arguments.flags.iter().filter_map(|flag| flag.value).collect();
                self.command(&fed(command, &values), depth);
            }
            (None, Some(_)) => self.command(command, depth),
        }
    }
}
