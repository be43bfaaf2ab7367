//! Takes a bash line apart into everything that it would run, read, write or set. Unknown syntax is reported as such.

use brush_parser::ast::{
    self, AndOr, AssignmentName, AssignmentValue, Command, CommandPrefixOrSuffixItem as Item, CompoundCommand,
    CompoundList, IoFileRedirectKind as Direction, IoFileRedirectTarget as Target, IoRedirect,
};
use brush_parser::word::{self, Parameter, ParameterExpr, TildeExpr, WordPiece, WordPieceWithSource};
use brush_parser::{Parser, ParserOptions};

/// The parser recurses, and backtracks at each level, so deeper lines are not given to it.
const NESTING_LIMIT: usize = 6;
const KEYWORD_LIMIT: usize = 24;

/// One word of a command, with its quoting removed.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShellWord {
    /// As it was written.
    pub source: String,
    pub text: String,
    /// Its value is known only when it runs, so it could be any options or operands.
    pub is_open: bool,
    pub is_glob: bool,
}

impl ShellWord {
    pub fn open() -> Self {
        Self {
            is_open: true,
            ..Self::default()
        }
    }
}

#[derive(Debug)]
pub(crate) enum WordPart {
    Run(Vec<ShellWord>),
    /// A file, list item or value that is no command's argument.
    Mention(ShellWord),
    Write(ShellWord),
    Assign(String),
    Variable(String),
    /// Syntax whose effect is not worked out here.
    Unknown(String),
}

/// `text` as one word that bash takes literally.
pub fn quote(text: &str) -> String {
    let is_plain = !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || "-_./:,+@%".contains(it));
    if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

pub(crate) fn parts(line: &str) -> Vec<WordPart> {
    let mut walk = SyntaxWalk {
        parts: Vec::new(),
        options: ParserOptions::default(),
    };
    // As in a bash that is not interactive.
    walk.options.enable_extended_globbing = false;
    walk.script(line);
    walk.parts
}

fn is_tractable(line: &str) -> bool {
    // A quoted bracket can hide depth from this count, so their number is limited too.
    let (mut depth, mut deepest, mut opened) = (0_usize, 0, 0);
    for character in line.chars() {
        match character {
            '(' | '{' => (depth, opened) = (depth + 1, opened + 1),
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    let is_keyword = |word: &&str| ["if", "for", "while", "until", "case", "coproc", "function", "!"].contains(word);
    let keywords = line
        .split(|it: char| !it.is_alphanumeric() && it != '!')
        .filter(is_keyword)
        .count();
    let has_hidden = line.chars().any(|it| it.is_control() && !"\n\t".contains(it));
    deepest <= NESTING_LIMIT && opened + keywords <= KEYWORD_LIMIT && !has_hidden
}

struct SyntaxWalk {
    parts: Vec<WordPart>,
    options: ParserOptions,
}

impl SyntaxWalk {
    fn unknown(&mut self, source: impl ToString) {
        self.parts.push(WordPart::Unknown(source.to_string()));
    }

    fn script(&mut self, line: &str) {
        let parse = || Parser::new(line.as_bytes(), &self.options).parse_program().ok();
        // The parser panics on a few lines, such as one with a descriptor number that overflows.
        match is_tractable(line)
            .then(|| std::panic::catch_unwind(parse).ok()?)
            .flatten()
        {
            Some(program) => program.complete_commands.iter().for_each(|list| self.list(list)),
            None => self.unknown(line),
        }
    }

    fn list(&mut self, list: &CompoundList) {
        for ast::CompoundListItem(chain, _) in &list.0 {
            let rest = chain
                .additional
                .iter()
                .map(|(AndOr::And(pipeline) | AndOr::Or(pipeline))| pipeline);
            std::iter::once(&chain.first)
                .chain(rest)
                .flat_map(|it| &it.seq)
                .for_each(|it| self.command(it));
        }
    }

    fn command(&mut self, command: &Command) {
        match command {
            Command::Simple(simple) => self.simple(simple),
            Command::Compound(compound, redirects) => {
                self.compound(compound);
                redirects
                    .iter()
                    .flat_map(|list| &list.0)
                    .for_each(|redirect| self.redirect(redirect));
            }
            Command::Function(function) => {
                self.unknown(command);
                self.compound(&function.body.0);
            }
            Command::ExtendedTest(..) => self.unknown(command),
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) {
        match compound {
            CompoundCommand::BraceGroup(group) => self.list(&group.list),
            CompoundCommand::Subshell(subshell) => self.list(&subshell.list),
            CompoundCommand::ForClause(clause) => {
                self.parts.push(WordPart::Assign(clause.variable_name.clone()));
                clause.values.iter().flatten().for_each(|value| self.mention(value));
                self.list(&clause.body.list);
            }
            CompoundCommand::IfClause(clause) => {
                let elses = clause
                    .elses
                    .iter()
                    .flatten()
                    .flat_map(|it| it.condition.iter().chain([&it.body]));
                [&clause.condition, &clause.then]
                    .into_iter()
                    .chain(elses)
                    .for_each(|list| self.list(list));
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.list(&clause.0);
                self.list(&clause.1.list);
            }
            CompoundCommand::CaseClause(clause) => {
                self.unknown(compound);
                clause
                    .cases
                    .iter()
                    .flat_map(|case| &case.cmd)
                    .for_each(|list| self.list(list));
            }
            _ => self.unknown(compound),
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) {
        let mut words = Vec::new();
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            match item {
                Item::AssignmentWord(assignment, source) => match (&assignment.name, &assignment.value) {
                    (AssignmentName::VariableName(name), AssignmentValue::Scalar(value)) => {
                        self.parts.push(WordPart::Assign(name.clone()));
                        self.mention(value);
                    }
                    _ => self.unknown(source),
                },
                _ => words.extend(self.item(item)),
            }
        }
        words.extend(simple.word_or_name.as_ref().map(|name| self.word(name)));
        words.extend(
            simple
                .suffix
                .iter()
                .flat_map(|suffix| &suffix.0)
                .filter_map(|item| self.item(item)),
        );
        if !words.is_empty() {
            self.parts.push(WordPart::Run(words));
        }
    }

    fn item(&mut self, item: &Item) -> Option<ShellWord> {
        match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => Some(self.word(word)),
            Item::IoRedirect(redirect) => {
                self.redirect(redirect);
                None
            }
            Item::ProcessSubstitution(_, subshell) => {
                self.list(&subshell.list);
                Some(ShellWord {
                    source: item.to_string(),
                    text: "/dev/fd/63".to_owned(),
                    ..ShellWord::default()
                })
            }
        }
    }

    fn redirect(&mut self, redirect: &IoRedirect) {
        let is_descriptor = |word: &ast::Word| word.value.chars().all(|it| it.is_ascii_digit() || it == '-');
        match redirect {
            IoRedirect::File(_, _, Target::Fd(_)) => {}
            IoRedirect::File(_, _, Target::Duplicate(word)) if is_descriptor(word) => {}
            IoRedirect::File(_, _, Target::ProcessSubstitution(_, subshell)) => self.list(&subshell.list),
            IoRedirect::File(_, Direction::Read, Target::Filename(word)) | IoRedirect::HereString(_, word) => {
                self.mention(word);
            }
            IoRedirect::File(_, _, Target::Filename(word) | Target::Duplicate(word))
            | IoRedirect::OutputAndError(word, _) => {
                let target = self.word(word);
                self.parts.push(WordPart::Write(target));
            }
            IoRedirect::HereDocument(_, here) if here.requires_expansion && here.doc.value.contains(['$', '`']) => {
                self.unknown(redirect);
            }
            IoRedirect::HereDocument(..) => {}
        }
    }

    fn mention(&mut self, word: &ast::Word) {
        let word = self.word(word);
        self.parts.push(WordPart::Mention(word));
    }

    fn word(&mut self, source: &ast::Word) -> ShellWord {
        let mut word = ShellWord {
            source: source.value.clone(),
            ..ShellWord::default()
        };
        let mut unquoted = String::new();
        match word::parse(&source.value, &self.options) {
            Ok(pieces) => self.pieces(&pieces, &mut word, Some(&mut unquoted)),
            Err(_) => self.unknown(source),
        }
        let has_braces = unquoted.contains('{') && (unquoted.contains(',') || unquoted.contains(".."));
        word.is_glob = unquoted.contains(['*', '?']) || (unquoted.contains('[') && unquoted.contains(']'));
        word.is_open |= has_braces || (word.is_glob && word.text.starts_with('-'));
        word
    }

    fn pieces(&mut self, pieces: &[WordPieceWithSource], word: &mut ShellWord, mut unquoted: Option<&mut String>) {
        for piece in pieces {
            match &piece.piece {
                // Bash may read an expansion where the parser gave up and saw text.
                WordPiece::Text(text) if ["$(", "${", "$[", "`"].iter().any(|it| text.contains(it)) => {
                    self.unknown(&word.source);
                }
                WordPiece::Text(text) => {
                    if word.text.ends_with('$') && text.starts_with(['(', '{', '[']) {
                        self.unknown(&word.source);
                    }
                    word.text += text;
                    unquoted.iter_mut().for_each(|unquoted| unquoted.push_str(text));
                }
                WordPiece::SingleQuotedText(text) => word.text += text,
                WordPiece::EscapeSequence(text) => word.text += text.strip_prefix('\\').unwrap_or(text),
                WordPiece::DoubleQuotedSequence(inner) => self.pieces(inner, word, None),
                WordPiece::TildeExpansion(TildeExpr::Home) => word.text.push('~'),
                WordPiece::ParameterExpansion(ParameterExpr::Parameter {
                    parameter,
                    indirect: false,
                }) => match parameter {
                    Parameter::Named(name) if name == "HOME" => word.text.push('~'),
                    Parameter::Named(name) => {
                        self.parts.push(WordPart::Variable(name.clone()));
                        word.is_open = true;
                    }
                    Parameter::Positional(_) | Parameter::Special(_) => word.is_open = true,
                    _ => self.unknown(&word.source),
                },
                WordPiece::CommandSubstitution(line) => {
                    self.script(line);
                    word.is_open = true;
                }
                // Between backquotes a backslash changes what is run.
                WordPiece::BackquotedCommandSubstitution(line) if !word.source.contains('\\') => {
                    self.script(line);
                    word.is_open = true;
                }
                // A name in arithmetic is evaluated, and its value can run a command.
                WordPiece::ArithmeticExpression(sum)
                    if sum
                        .value
                        .chars()
                        .all(|it| it.is_ascii_digit() || " +-*/%()".contains(it)) =>
                {
                    word.is_open = true;
                }
                _ => self.unknown(&word.source),
            }
        }
    }
}
