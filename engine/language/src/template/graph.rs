//! Every sentence that can be said now, as a graph of words that a decoder follows a few letters at a time.

use std::rc::Rc;

use super::{Pattern, SlotVocabulary, VocabularyEntry};

/// A place between words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Junction(usize);

enum Transition<'a> {
    Skip(Junction),
    Word(&'a str, Junction),
    OneOf(&'a [VocabularyEntry], Junction),
    /// Free text, to the end.
    Anything,
}

pub struct WordGraph<'a>(Vec<Vec<Transition<'a>>>);

impl Default for WordGraph<'_> {
    fn default() -> Self {
        Self(vec![Vec::new(), Vec::new()])
    }
}

impl<'a> WordGraph<'a> {
    pub const START: Junction = Junction(0);
    pub const END: Junction = Junction(1);

    pub fn junction(&mut self) -> Junction {
        self.0.push(Vec::new());
        Junction(self.0.len() - 1)
    }

    pub fn skip(&mut self, from: Junction, to: Junction) {
        self.0[from.0].push(Transition::Skip(to));
    }

    pub fn word(&mut self, from: Junction, word: &'a str) -> Junction {
        let to = self.junction();
        self.0[from.0].push(Transition::Word(word, to));
        to
    }

    /// Where `to` is `from`, any number of them.
    pub fn one_of(&mut self, from: Junction, entries: &'a [VocabularyEntry], to: Junction) {
        self.0[from.0].push(Transition::OneOf(entries, to));
    }

    pub fn anything(&mut self, from: Junction) {
        self.0[from.0].push(Transition::Anything);
    }

    /// `extras`, such as articles, may follow any of the pattern's own words.
    pub fn pattern(
        &mut self,
        from: Junction,
        pattern: &'a Pattern,
        extras: &'a [VocabularyEntry],
        vocabulary: &impl Fn(&str) -> SlotVocabulary<'a>,
    ) -> Junction {
        match pattern {
            Pattern::List(_) => self.junction(),
            Pattern::Word(word) => {
                let to = self.word(from, word);
                self.one_of(to, extras, to);
                to
            }
            Pattern::Sequence(parts) => parts
                .iter()
                .fold(from, |at, part| self.pattern(at, part, extras, vocabulary)),
            Pattern::Either(parts) => {
                let to = self.junction();
                for part in parts {
                    let end = self.pattern(from, part, extras, vocabulary);
                    self.skip(end, to);
                }
                to
            }
            Pattern::Slot(name) => {
                let to = self.junction();
                match vocabulary(name) {
                    SlotVocabulary::Anything => self.anything(from),
                    SlotVocabulary::Names { before, names, after } => {
                        let (leading, named) = (self.junction(), self.junction());
                        self.skip(from, leading);
                        self.one_of(leading, before, leading);
                        self.one_of(leading, names, named);
                        self.one_of(named, after, to);
                        self.skip(named, to);
                    }
                }
                to
            }
        }
    }

    pub fn speller(&'a self) -> Speller<'a> {
        let mut speller = Speller {
            graph: self,
            inside: Vec::new(),
            between: Vec::new(),
            free: None,
            letters: String::new(),
            is_after_gap: true,
        };
        speller.arrive(Self::START, &Rc::from(""));
        speller
    }
}

/// A word or name that is partly spelt.
#[derive(Clone)]
struct OpenWord<'a> {
    before: Rc<str>,
    word: &'a str,
    rest: &'a str,
    to: Junction,
}

/// Where some text has got to in a graph. Letter case and punctuation make no difference, nor do spaces inside a name.
#[derive(Clone)]
pub struct Speller<'a> {
    graph: &'a WordGraph<'a>,
    inside: Vec<OpenWord<'a>>,
    /// Each with the graph's own words that lead to it.
    between: Vec<(Junction, Rc<str>)>,
    free: Option<String>,
    letters: String,
    is_after_gap: bool,
}

fn is_gap(letter: char) -> bool {
    letter.is_whitespace() || ".,;:!?…-–—\"“”".contains(letter)
}

fn is_silent(letter: char) -> bool {
    is_gap(letter) || "'’".contains(letter)
}

impl<'a> Speller<'a> {
    /// `None` if no sentence goes on so. Free text takes the piece only if `may_be_free`.
    pub fn after(&self, piece: &str, may_be_free: bool) -> Option<Self> {
        let mut next = self.clone();
        next.free = next.free.filter(|_| may_be_free);
        for letter in piece.chars() {
            if next.free.is_none() && may_be_free && next.is_after_gap && !is_silent(letter) {
                next.free = next.before_free_text().map(|said| format!("{said} "));
            }
            next.free.iter_mut().for_each(|text| text.push(letter));
            if is_silent(letter) {
                next.is_after_gap |= is_gap(letter);
            } else {
                letter.to_lowercase().for_each(|letter| next.take(letter));
            }
        }
        (next.free.is_some() || !next.inside.is_empty() || !next.between.is_empty()).then_some(next)
    }

    /// The sentence, if the text so far is a whole one.
    pub fn wording(&self) -> Option<String> {
        let whole = self.between.iter().find(|(at, _)| *at == WordGraph::END);
        whole.map(|(_, said)| said.to_string()).or_else(|| self.free.clone())
    }

    pub fn is_whole(&self) -> bool {
        self.between.iter().any(|(at, _)| *at == WordGraph::END)
    }

    /// The same for all ways of writing the same start.
    pub fn progress(&self) -> (&str, bool) {
        (&self.letters, self.is_after_gap)
    }

    fn before_free_text(&self) -> Option<&str> {
        let is_open = |at: &Junction| self.graph.0[at.0].iter().any(|it| matches!(it, Transition::Anything));
        let open = self.between.iter().find(|(at, said)| is_open(at) && !said.is_empty());
        open.map(|(_, said)| &**said)
    }

    fn take(&mut self, letter: char) {
        let (mut open, between) = (std::mem::take(&mut self.inside), std::mem::take(&mut self.between));
        if self.is_after_gap {
            // "3.5" and "3 5" are not 35.
            if letter.is_numeric() && self.letters.ends_with(char::is_numeric) {
                open.clear();
            }
            for (at, before) in &between {
                let mut begin = |word: &'a str, to| {
                    open.extend(word.starts_with(letter).then(|| OpenWord {
                        before: Rc::clone(before),
                        word,
                        rest: word,
                        to,
                    }));
                };
                for transition in &self.graph.0[at.0] {
                    match *transition {
                        Transition::Word(word, to) => begin(word, to),
                        Transition::OneOf(entries, to) => entries.iter().for_each(|it| begin(&it.text, to)),
                        Transition::Skip(_) | Transition::Anything => {}
                    }
                }
            }
        }
        for word in open {
            match word
                .rest
                .strip_prefix(letter)
                .map(|rest| rest.trim_start_matches(is_silent))
            {
                Some("") => self.arrive(word.to, &format!("{} {}", word.before, word.word).trim().into()),
                Some(rest) => self.inside.push(OpenWord { rest, ..word }),
                None => {}
            }
        }
        self.letters.push(letter);
        self.is_after_gap = false;
    }

    fn arrive(&mut self, at: Junction, said: &Rc<str>) {
        if self.between.iter().all(|(other, _)| *other != at) {
            self.between.push((at, Rc::clone(said)));
            for transition in &self.graph.0[at.0] {
                if let Transition::Skip(to) = transition {
                    self.arrive(*to, said);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::template::parse;

    fn wording(text: &str) -> Option<String> {
        let pattern = parse("(open [up] {name}|type {text})").unwrap();
        let names = ["mousepad", "35", "don't save"].map(VocabularyEntry::new);
        let (mut graph, articles) = (WordGraph::default(), [VocabularyEntry::new("the")]);
        let end = graph.pattern(WordGraph::START, &pattern, &articles, &|slot| match slot {
            "text" => SlotVocabulary::Anything,
            _ => SlotVocabulary::Names {
                before: &[],
                names: &names,
                after: &[],
            },
        });
        graph.skip(end, WordGraph::END);
        graph.speller().after(text, true)?.wording()
    }

    #[test]
    fn any_way_of_writing_a_sentence_gives_the_graphs_own_words() {
        assert_eq!(wording("Open, the Mouse Pad.").unwrap(), "open the mousepad");
        assert_eq!(wording("open up Dont-Save").unwrap(), "open up don't save");
        assert_eq!(wording("Type: Hello, you.").unwrap(), "type Hello, you.");
    }

    #[test]
    fn half_a_sentence_more_than_one_and_other_figures_are_none() {
        for text in ["open", "open mouse", "open mousepad now", "opens", "open 3.5", "type"] {
            assert_eq!(wording(text), None, "{text}");
        }
    }
}
