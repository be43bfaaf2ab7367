//! A request as words, with its politeness and stumbles marked but kept, since dictated text must stay whole.

use std::ops::Range;

use sayso_language::template::Words;
use sayso_language::words::{self, Word};
use sayso_language::{PhraseSet, numbers};
use sayso_tools::resolve::SpeechWords;

use crate::lexicon::Lexicon;

pub const QUOTES: [char; 3] = ['"', '“', '”'];

pub struct Sentence<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    /// Where the command may start, rising, and where it may end, falling.
    pub starts: Vec<usize>,
    pub ends: Vec<usize>,
    /// How many words may be passed over at each position.
    pub skips: Vec<usize>,
    speech: &'a SpeechWords,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str, lexicon: &'a Lexicon) -> Self {
        let (speech, articles) = (
            &lexicon.resolver.wording.speech,
            &lexicon.resolver.wording.names.articles,
        );
        let mut words = words::split(text);
        // Marks that stand alone at the end may be the whole point, as in "type :)".
        let last = text.trim_end().rsplit(char::is_whitespace).next().unwrap_or("");
        let marks = text.trim_end().len() - last.len()..text.trim_end().len();
        let has_marks = words.last().is_some_and(|word| word.span.end < marks.start);
        words.extend(has_marks.then(|| Word {
            text: last.to_owned(),
            span: marks,
        }));

        let mut starts = vec![0];
        loop {
            let at = starts[starts.len() - 1];
            let before_ing = speech.openings_before_ing.at_start(&words[at..]);
            let plain = [&speech.openings, &speech.fillers]
                .iter()
                .filter_map(|set| set.at_start(&words[at..]))
                .max();
            let Some(length) = before_ing.max(plain) else { break };
            if let Some(verb) = words.get_mut(at + length).filter(|_| before_ing == Some(length)) {
                verb.text = plain_verb(&verb.text, lexicon).unwrap_or_else(|| verb.text.clone());
            }
            starts.push(at + length);
        }
        let mut ends = vec![words.len()];
        ends.extend(has_marks.then(|| words.len() - 1));
        for trailing in [
            &[&speech.fillers, &speech.and, &speech.then][..],
            &[&speech.fillers, &speech.closings],
        ] {
            while let Some(length) = trailing
                .iter()
                .filter_map(|set| set.at_end(&words[..ends[ends.len() - 1]]))
                .max()
            {
                ends.push(ends[ends.len() - 1] - length);
            }
        }
        let skip = |at: usize| {
            let is_repeat =
                at > 0 && words[at].text == words[at - 1].text && numbers::leading(&words[at..=at]).is_none();
            let rest = &words[at..];
            speech
                .fillers
                .at_start(rest)
                .or_else(|| articles.at_start(rest))
                .unwrap_or(usize::from(is_repeat))
        };
        let skips = (0..words.len()).map(skip).collect();
        Self {
            text,
            words,
            starts,
            ends,
            skips,
            speech,
        }
    }

    pub fn texts(&self) -> Vec<&str> {
        self.words.iter().map(|word| word.text.as_str()).collect()
    }

    /// Its `texts`, ready for a template to be laid over them.
    pub fn to_match<'s>(&'s self, texts: &'s [&'s str]) -> Words<'s> {
        Words {
            words: texts,
            starts: &self.starts,
            ends: &self.ends,
            skips: &self.skips,
        }
    }

    /// The positions of the words that are not politeness.
    pub fn core(&self) -> Range<usize> {
        let start = self.starts[self.starts.len() - 1];
        start..self.ends.iter().copied().rfind(|end| *end > start).unwrap_or(start)
    }

    /// These words as they were written, with the punctuation between them.
    pub fn written(&self, span: Range<usize>) -> &'a str {
        &self.text[self.words[span.start].span.start..self.words[span.end - 1].span.end]
    }

    /// These words with all the punctuation that belongs to them.
    pub fn verbatim(&self, span: Range<usize>) -> &'a str {
        let after_verb = span.start.checked_sub(1).map_or(0, |verb| self.words[verb].span.end);
        let end = self.words.get(span.end).map_or(self.text.len(), |next| next.span.start);
        let text = &self.text[after_verb..end];
        // A mark that touches the verb is the verb's, as in "type: hello".
        if span.start > 0 {
            text.trim_start_matches([',', ':', '.', ';', '…']).trim()
        } else {
            text.trim()
        }
    }

    /// Spoken words as text to keep, without what the recogniser and the request put around them.
    pub fn dictated(&self, mut span: Range<usize>) -> &'a str {
        let hesitations = span.len() - self.speech.hesitations.trim_start(&self.words[span.clone()]).len();
        span.start += hesitations % span.len();
        let introduction = self.speech.introductions.at_start(&self.words[span.clone()]);
        span.start += introduction
            .filter(|length| *length < span.len() && self.has_break_before(span.start + length))
            .unwrap_or(0);
        let opening = &self.words[..self.core().start.min(span.start)];
        let closing = self
            .speech
            .closings_after_text
            .at_end(&self.words[span.clone()])
            .filter(|length| *length < span.len());
        let is_polite = opening.len() > 1 && !self.speech.closings_after_text.occurs_in(opening);
        span.end -= closing
            .filter(|_| is_polite && span.end == self.words.len())
            .unwrap_or(0);

        let is_last = span.end == self.words.len();
        let mut text = self.verbatim(span).trim_end_matches(',');
        if let Some(quoted) = text
            .trim_end_matches(['.', '?'])
            .strip_prefix(QUOTES)
            .and_then(|it| it.strip_suffix(QUOTES))
        {
            text = if quoted.contains(QUOTES) {
                text
            } else {
                quoted.trim_end_matches(',')
            };
        }
        // Nobody said the final full stop, but text of several sentences would look cut off without it.
        match text.contains(". ") || text.contains("? ") || text.contains("! ") {
            true => text,
            false if is_polite && is_last => text.trim_end_matches(['.', '?']),
            false => text.trim_end_matches('.'),
        }
    }

    /// Everything before this word.
    pub fn before(&self, position: usize) -> &'a str {
        self.text[..self.words[position].span.start]
            .trim_end()
            .trim_end_matches([',', ';'])
    }

    /// Everything from this word on.
    pub fn from(&self, position: usize) -> &'a str {
        self.words
            .get(position)
            .map_or("", |word| &self.text[word.span.start..])
    }

    /// Whether punctuation parts this word from the one before.
    pub fn has_break_before(&self, position: usize) -> bool {
        let gap = &self.text[self.words[position - 1].span.end..self.words[position].span.start];
        gap.contains(char::is_whitespace) && !gap.trim().is_empty()
    }

    pub fn is_quoted(&self, position: usize) -> bool {
        self.before(position).matches(QUOTES).count() % 2 == 1
    }

    pub fn opens_with(&self, phrases: &PhraseSet) -> bool {
        self.starts
            .iter()
            .any(|start| phrases.at_start(&self.words[*start..]).is_some())
    }

    /// Whether the last word promises more.
    pub fn trails_off(&self) -> bool {
        [&self.speech.and, &self.speech.then, &self.speech.hesitations]
            .iter()
            .any(|set| set.at_end(&self.words).is_some())
    }

    /// A count at the end, as in "three times", and the word at which it starts.
    pub fn final_count(&self) -> Option<(usize, usize)> {
        let count = |words: &[Word]| match self.speech.counts.get(words) {
            Some(count) => count.parse().ok(),
            None => numbers::digits(&words[..words.len() - self.speech.times.at_end(words)?])?
                .parse()
                .ok(),
        };
        let ending_at = |end: &usize| {
            (end.saturating_sub(5)..*end).find_map(|start| Some((count(&self.words[start..*end])?, start)))
        };
        self.ends.iter().find_map(ending_at).filter(|(count, _)| *count > 0)
    }
}

/// "Opening" as "open", if a phrase starts so.
fn plain_verb(word: &str, lexicon: &Lexicon) -> Option<String> {
    let stem = word.strip_suffix("ing")?;
    let undoubled = stem.char_indices().last().map_or("", |(last, _)| &stem[..last]);
    [stem.to_owned(), format!("{stem}e"), undoubled.to_owned()]
        .into_iter()
        .find(|verb| lexicon.starts_a_phrase(verb))
}
