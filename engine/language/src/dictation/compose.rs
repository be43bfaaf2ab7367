//! Writes a phrase so that it fits its place, and settles between spoken punctuation and the recogniser's own.

use super::{Joins, Mark, Style, Vocabulary, capitalised, starts_with_capital};
use crate::sounds;
use crate::words::{self, Word};

/// What a recogniser puts between words unasked.
const GUESSES: [char; 7] = [',', '.', ';', ':', '!', '?', '…'];
const SENTENCE_ENDS: [char; 3] = ['.', '!', '?'];
/// No space follows these.
const OPENERS: &str = "([{“‘/\\@#$€£_-—";
const CLOSERS: [char; 6] = [')', ']', '"', '”', '’', '\''];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TextSurface {
    #[default]
    Prose,
    /// A field of one line, which seldom holds a sentence.
    Line,
    Terminal,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings<'a> {
    pub before: &'a str,
    /// What the phrase takes the place of.
    pub replaced: &'a str,
    pub after: &'a str,
    pub surface: TextSurface,
    /// The last mark of `before` was the recogniser's, so a spoken one may take its place.
    pub follows_guess: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ComposeOptions {
    /// Its punctuation is a recogniser's guess, where typed punctuation is meant.
    pub is_heard: bool,
    /// It was cut out of a longer utterance, so a capital at its start is meant.
    pub is_excerpt: bool,
    /// The person says their punctuation, so a pause ends no sentence.
    pub says_marks: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fitted {
    /// How many bytes at the end of `before` it also replaces.
    pub erases: usize,
    pub text: String,
    pub has_spoken_marks: bool,
    pub ends_in_guess: bool,
}

enum ComposedPiece<'a> {
    Word { written: String, is_settled: bool },
    Mark(&'a Mark),
}

/// A piece, and what stood between it and the one before.
type Spaced<'a> = (&'a str, ComposedPiece<'a>);

impl Mark {
    fn is_punctuation(&self) -> bool {
        self.joins == Joins::Left && self.write.starts_with(GUESSES)
    }
}

impl ComposedPiece<'_> {
    fn ends_clause(&self) -> bool {
        matches!(self, Self::Mark(mark) if mark.is_punctuation() || mark.write.starts_with('\n'))
    }
}

impl Style {
    pub fn compose(&self, said: &str, vocabulary: &Vocabulary, around: Surroundings, manner: ComposeOptions) -> Fitted {
        // A recogniser may take the names of marks for a quotation.
        let has_mark = |(_, piece): &Spaced| matches!(piece, ComposedPiece::Mark(_));
        let is_misquoted =
            manner.is_heard && said.contains('"') && self.pieces(said, vocabulary, manner).0.iter().any(has_mark);
        let said = if is_misquoted { &said.replace('"', "") } else { said };
        let (pieces, tail) = self.pieces(said.trim(), vocabulary, manner);
        let has_spoken_marks = pieces
            .iter()
            .any(|(_, it)| matches!(it, ComposedPiece::Mark(mark) if mark.is_punctuation()));
        let manner = ComposeOptions {
            says_marks: manner.says_marks || has_spoken_marks,
            ..manner
        };
        let kept = match pieces.first() {
            Some((_, ComposedPiece::Mark(mark))) if matches!(mark.joins, Joins::Left | Joins::Both) => {
                let replaces_guess = around.follows_guess && (mark.is_punctuation() || mark.write == ".");
                around
                    .before
                    .strip_suffix(GUESSES)
                    .filter(|_| replaces_guess)
                    .unwrap_or(around.before)
            }
            _ => around.before,
        };
        let is_punctuated = matches!(pieces.first(), Some((_, ComposedPiece::Mark(mark))) if mark.joins == Joins::Left);
        let kept = if is_punctuated && around.surface != TextSurface::Terminal {
            kept.trim_end_matches(' ')
        } else {
            kept
        };

        let mut all = kept.to_owned();
        for (index, (gap, piece)) in pieces.iter().enumerate() {
            let previous = index.checked_sub(1).map(|index| &pieces[index].1);
            self.write_gap(&mut all, gap, previous, piece, around, manner);
            match piece {
                ComposedPiece::Mark(mark) => all += &mark.write,
                ComposedPiece::Word { written, is_settled }
                    if *is_settled || matches!(previous, Some(ComposedPiece::Word { .. })) =>
                {
                    let starts = *is_settled && around.surface == TextSurface::Prose && self.starts_sentence(&all);
                    all += &if starts && !written.contains(char::is_uppercase) {
                        capitalised(written)
                    } else {
                        written.clone()
                    };
                }
                ComposedPiece::Word { written, .. } => {
                    let was_raised = manner.is_heard && (index > 0 || !manner.is_excerpt);
                    let lowers = was_raised && !self.is_name(written, pieces.get(index + 1), around);
                    all += &self.cased(written, &all, index == 0, lowers, has_spoken_marks, around);
                }
            }
        }
        let ending = self.ending(&pieces, tail, around, manner);
        if pieces.is_empty() && !ending.trim_matches(GUESSES).is_empty() && wants_space(&all) {
            all.push(' ');
        }
        all += &ending;
        let last_joins = matches!(pieces.last(), Some((_, ComposedPiece::Mark(it))) if matches!(it.joins, Joins::Right | Joins::Both));
        let is_inside_word = around.replaced.ends_with(char::is_alphanumeric);
        if around.after.starts_with(char::is_alphanumeric) && !last_joins && !is_inside_word && all.len() > kept.len() {
            all.push(' ');
        }
        let (erases, text) = (around.before.len() - kept.len(), all.split_off(kept.len()));
        Fitted {
            erases,
            text,
            has_spoken_marks,
            ends_in_guess: manner.is_heard && ending.ends_with(GUESSES),
        }
    }

    /// The text of a request such as "type report dot txt" with its marks written, if it names any.
    pub fn with_marks(&self, said: &str) -> Option<String> {
        let (vocabulary, manner) = (
            Vocabulary::default(),
            ComposeOptions {
                is_heard: true,
                is_excerpt: true,
                says_marks: true,
            },
        );
        let has_marks = self
            .pieces(said, &vocabulary, manner)
            .0
            .iter()
            .any(|(_, it)| matches!(it, ComposedPiece::Mark(_)));
        // In the middle of a line, so that no capital is added at the start.
        let around = Surroundings {
            before: "a ",
            surface: TextSurface::Line,
            ..Surroundings::default()
        };
        has_marks.then(|| self.compose(said, &vocabulary, around, manner).text)
    }

    /// The phrase as words and marks, and what follows the last of them.
    fn pieces<'a>(
        &'a self,
        said: &'a str,
        vocabulary: &Vocabulary,
        manner: ComposeOptions,
    ) -> (Vec<Spaced<'a>>, &'a str) {
        let all = words::split(said);
        let literal = self
            .literally
            .at_start(&all)
            .filter(|length| *length < all.len() && !manner.is_excerpt);
        let (mut pieces, mut at) = (Vec::new(), literal.unwrap_or(0));
        let gap_before = |at: usize| &said[at.checked_sub(1).map_or(0, |it| all[it].span.end)..all[at].span.start];
        let mut carried = None;
        while at < all.len() {
            let gap = carried.take().unwrap_or_else(|| gap_before(at));
            let is_unbroken = |next: &usize| gap_before(*next).chars().all(|it| it == ' ' || it == '-');
            let run = &all[at..=at + (at + 1..all.len()).take(20).take_while(is_unbroken).count()];
            let written = |words: &[Word]| said[words[0].span.start..words[words.len() - 1].span.end].to_owned();
            let word = |written, length| {
                (
                    ComposedPiece::Word {
                        written,
                        is_settled: false,
                    },
                    length,
                )
            };
            let escaped = self
                .literally
                .at_start(run)
                .and_then(|skip| Some((skip, self.mark_at(&run[skip..])?.1)));
            let is_noun = (gap == " " && self.before_nouns.at_end(&all[..at]).is_some())
                || self.not_marks.at_start(run).is_some()
                || (gap == "-" && !manner.is_heard);
            let (piece, length) = if literal.is_some() {
                word(written(&run[..1]), 1)
            } else if let Some(length) = self
                .hesitations
                .at_start(run)
                .filter(|_| manner.is_heard && run.len() == 1)
            {
                (at, carried) = (at + length, Some(gap));
                continue;
            } else if let Some((skip, length)) = escaped {
                word(written(&run[skip..skip + length]), skip + length)
            } else if let Some((mark, length)) = self.mark_at(run).filter(|_| !is_noun) {
                (ComposedPiece::Mark(mark), length)
            } else if let Some((term, length)) = vocabulary.at_start(said, run) {
                (
                    ComposedPiece::Word {
                        written: term.to_owned(),
                        is_settled: true,
                    },
                    length,
                )
            } else if let Some((figures, length)) = self.numbers.at_start(said, run, &all[..at]) {
                word(figures, length)
            } else {
                word(written(&run[..1]), 1)
            };
            pieces.push((gap, piece));
            at += length;
        }
        (pieces, all.last().map_or(said, |last| &said[last.span.end..]))
    }

    fn write_gap(
        &self,
        all: &mut String,
        gap: &str,
        previous: Option<&ComposedPiece>,
        next: &ComposedPiece,
        around: Surroundings,
        manner: ComposeOptions,
    ) {
        let joins = |piece: &ComposedPiece, side| matches!(piece, ComposedPiece::Mark(it) if it.joins == side || it.joins == Joins::Both);
        let meant = |gap: &str| {
            if manner.is_heard {
                gap.replace(GUESSES, "").replace('-', "")
            } else {
                gap.to_owned()
            }
        };
        let (closing, opening) = gap.split_once(char::is_whitespace).unwrap_or(("", gap));
        // A named mark takes the place of one that is written beside it, though not of the last dot in "p.m.".
        let is_initial =
            matches!(previous, Some(ComposedPiece::Word { written, .. }) if written.len() == 1) && closing == ".";
        let is_replaced = previous.is_some_and(ComposedPiece::ends_clause)
            || (matches!(next, ComposedPiece::Mark(mark) if mark.is_punctuation()) && !is_initial);
        let closing = if is_replaced {
            closing.trim_matches(GUESSES)
        } else {
            closing
        };
        match (previous, next) {
            (Some(ComposedPiece::Word { .. }), ComposedPiece::Word { .. }) => return *all += gap,
            (Some(ComposedPiece::Word { .. }), ComposedPiece::Mark(mark))
                if mark.write.starts_with('\n') && !manner.says_marks =>
            {
                *all += if manner.is_heard {
                    closing.trim_end_matches(',')
                } else {
                    closing
                };
            }
            (Some(_), _) => *all += &meant(closing),
            (None, _) => {}
        }
        let is_inside_word = around.replaced.starts_with(char::is_alphanumeric) && all.ends_with(char::is_alphanumeric);
        let is_joined = previous.map_or_else(|| is_inside_word || !wants_space(all), |it| joins(it, Joins::Right));
        if !is_joined && !joins(next, Joins::Left) {
            all.push(' ');
        }
        *all += &meant(opening.trim_start());
    }

    /// A word that starts the phrase or follows a mark, where only its place can decide its first letter.
    fn cased(
        &self,
        word: &str,
        before: &str,
        is_first: bool,
        lowers: bool,
        is_sentence: bool,
        around: Surroundings,
    ) -> String {
        let starts = self.starts_sentence(before);
        let raises = match around.surface {
            TextSurface::Terminal => false,
            _ if is_first && around.replaced.contains(char::is_alphabetic) => {
                starts_with_capital(around.replaced) && (starts || lowers)
            }
            TextSurface::Line if before.is_empty() && !is_sentence => return word.to_owned(),
            _ => starts,
        };
        match (raises, lowers) {
            (true, _) if !word.contains(char::is_uppercase) => capitalised(word),
            (false, true) => word.to_lowercase(),
            _ => word.to_owned(),
        }
    }

    fn starts_sentence(&self, before: &str) -> bool {
        let open = before.trim_end_matches(|it: char| it == ' ' || it == '\t' || "([“‘\"".contains(it));
        let closed = open.trim_end_matches(CLOSERS);
        let last = closed.rsplit(char::is_whitespace).next().unwrap_or_default();
        let is_short_form =
            closed.ends_with("..") || (closed.ends_with('.') && self.abbreviations.is(&words::plain(last)));
        let is_spaced = open.len() < before.len();
        open.is_empty() || open.ends_with('\n') || (closed.ends_with(SENTENCE_ENDS) && is_spaced && !is_short_form)
    }

    /// Whether a word that the recogniser began with a capital would have one anywhere.
    fn is_name(&self, word: &str, next: Option<&Spaced>, around: Surroundings) -> bool {
        let lower = word.to_lowercase();
        let is_in_text = |text: &str| {
            let stands_alone = |at: usize| !text[at + word.len()..].starts_with(char::is_alphanumeric);
            let is_inside_sentence = |at: usize| text[..at].ends_with(' ') && !self.starts_sentence(&text[..at]);
            text.match_indices(word)
                .any(|(at, _)| stands_alone(at) && is_inside_sentence(at))
        };
        let leads_a_name = matches!(next, Some((" ", ComposedPiece::Word { written, .. }))
            if starts_with_capital(written) && !self.names.has(&written.to_lowercase()));
        let is_odd = || word.chars().skip(1).any(char::is_uppercase) || !sounds::is_known(&lower.replace('’', "'"));
        around.surface != TextSurface::Terminal
            && !self.small_words.has(&lower)
            && (self.names.has(&lower)
                || leads_a_name
                || is_in_text(around.before)
                || is_in_text(around.after)
                || is_odd())
    }

    /// What follows the last piece. A recogniser ends nearly everything with a full stop, even half a sentence.
    fn ending(&self, pieces: &[Spaced], tail: &str, around: Surroundings, manner: ComposeOptions) -> String {
        let goes_on = !around.after.lines().next().unwrap_or_default().trim().is_empty();
        let may_end =
            around.surface == TextSurface::Prose && !manner.says_marks && !goes_on && around.replaced.is_empty();
        let keeps_guess = match pieces.last() {
            Some((".", ComposedPiece::Word { written, .. })) => written.len() == 1,
            Some((_, ComposedPiece::Word { written, .. })) => may_end && !self.small_words.has(&written.to_lowercase()),
            _ => false,
        };
        if manner.is_heard && (!keeps_guess || tail.contains("..")) {
            tail.replace(GUESSES, "")
        } else if pieces.last().is_some_and(|(_, last)| last.ends_clause()) {
            tail.trim_start_matches(GUESSES).to_owned()
        } else {
            tail.to_owned()
        }
    }
}

/// Whether a word that follows `before` needs a space.
pub(super) fn wants_space(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let opens_quote = line.ends_with('"') && line.matches('"').count() % 2 == 1;
    line.ends_with(|last: char| !last.is_whitespace() && !OPENERS.contains(last)) && !opens_quote
}
