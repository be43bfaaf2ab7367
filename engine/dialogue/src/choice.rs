//! The answer to "Which one?" and to "Did you mean ...?".

use std::fmt;
use std::sync::Arc;

use sayso_language::template::{VocabularyEntry, WordGraph};
use sayso_language::{numbers, sounds, words};
use sayso_pipeline::ContextGrammar;
use sayso_pipeline::frames::{Clue, Request};
use sayso_tools::resolve::Position;
use sayso_tools::tool::Risk;

use crate::confidence::{Clues, Contest, enough_for};
use crate::lexicon::Lexicon;
use crate::sentence::Sentence;

/// How many choices can be picked by an ordinal that was misheard.
const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChoiceAnswer {
    Picked(usize),
    Neither,
    /// It was an answer, but which cannot be told.
    Unclear,
}

#[derive(Clone)]
pub(crate) struct ChoiceGrammar {
    pub lexicon: Arc<Lexicon>,
    pub labels: Vec<String>,
    /// The labels are what may have been said. They can all be wrong, and a number is one of them or a mark, never a position.
    pub is_about_hearing: bool,
}

impl fmt::Debug for ChoiceGrammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "one of {}", self.labels.len())
    }
}

impl ContextGrammar for ChoiceGrammar {
    fn accepts(&self, request: &Request) -> bool {
        let booleans = &self.lexicon.resolver.wording.speech.booleans;
        // One choice is put as "Did you mean ...?".
        let is_yes_or_no = self.labels.len() == 1 && booleans.get(&words::plain(&request.text)).is_some();
        is_yes_or_no || self.answer(request).is_some()
    }
}

impl ChoiceGrammar {
    /// Takes some milliseconds where the request has its sound.
    pub fn answer(&self, request: &Request) -> Option<ChoiceAnswer> {
        let as_heard = self.read(&request.text);
        let speech = &self.lexicon.resolver.wording.speech;
        let is_negated = speech.negations.occurs_in(&words::plain(&request.text));
        let Some(mut contest) = Contest::new(request, &request.text, true).filter(|_| !is_negated) else {
            return as_heard;
        };
        if let Some(answer) = as_heard {
            enter(&mut contest, answer, &request.text, vec![(Clue::AsHeard, 1.0)]);
        }
        let positions = (1..=self.labels.len()).map(|nth| nth.to_string());
        let words = positions.chain(ORDINALS.map(String::from)).chain(self.labels.clone());
        let answers = VocabularyEntry::all(words.chain(speech.agreements.phrases()).chain(speech.neither.phrases()));
        let (mut graph, padding) = (
            WordGraph::default(),
            VocabularyEntry::all(speech.answer_padding.phrases()),
        );
        graph.one_of(WordGraph::START, &padding, WordGraph::START);
        graph.one_of(WordGraph::START, &answers, WordGraph::END);
        graph.one_of(WordGraph::END, &padding, WordGraph::END);
        for (wording, clues) in contest.decode(&graph, "") {
            if let Some(answer) = self.read(&wording) {
                enter(&mut contest, answer, &wording, clues);
            }
        }
        match contest.rank().first() {
            Some(best) if best.confidence >= enough_for(Risk::Reversible) => Some(best.meaning),
            _ => as_heard.map(|_| ChoiceAnswer::Unclear),
        }
    }

    fn read(&self, text: &str) -> Option<ChoiceAnswer> {
        if !self.is_about_hearing {
            return self.lexicon.choose(text, &self.labels).map(ChoiceAnswer::Picked);
        }
        let (speech, all) = (&self.lexicon.resolver.wording.speech, words::plain(text));
        let is_label = |said: &[String]| {
            let is_same = |label: &String| numbers::in_digits(&words::plain(label)) == numbers::in_digits(said);
            self.labels.iter().position(is_same)
        };
        let is_position = |said: &[String]| match said {
            [nth] | [nth, _] if said[1..].iter().all(|word| speech.answer_padding.has(word)) => {
                numbers::ordinal(&[nth])?
                    .checked_sub(1)
                    .filter(|index| *index < self.labels.len())
            }
            _ => None,
        };
        let bare = speech.answer_padding.trim_start(&all);
        match is_label(&all).or_else(|| is_label(bare)).or_else(|| is_position(bare)) {
            Some(index) => Some(ChoiceAnswer::Picked(index)),
            None if speech.neither.is(&all) => Some(ChoiceAnswer::Neither),
            None if !speech.agreements.is(&all) => None,
            None if self.labels.len() == 1 => Some(ChoiceAnswer::Picked(0)),
            None => Some(ChoiceAnswer::Unclear),
        }
    }
}

fn enter(contest: &mut Contest<ChoiceAnswer>, answer: ChoiceAnswer, wording: &str, mut clues: Clues) {
    clues.push((Clue::Expected, 1.0));
    contest.add(format!("{answer:?}"), answer, wording, clues);
}

impl Lexicon {
    /// Which of `labels` the words pick: "the second one", "two", or words of the label.
    pub fn choose(&self, text: &str, labels: &[String]) -> Option<usize> {
        // An answer needs no wake phrase, so it arrives even when one was said and misheard.
        let bare = || crate::wake::phrase::strip(text, &self.wake_phrase, true);
        self.choice_in(text, labels).or_else(|| self.choice_in(bare(), labels))
    }

    fn choice_in(&self, text: &str, labels: &[String]) -> Option<usize> {
        let (resolver, sentence) = (&self.resolver, Sentence::new(text, self));
        let (thesaurus, padding) = (&resolver.thesaurus, &resolver.wording.speech.answer_padding);
        let all = words::plain(text);
        let by_number = |said: &[String]| {
            let sounds_like = |nth: &usize| {
                sounds::distance(&sounds::pronounce_all(said), &sounds::pronounce(&nth.to_string()), 0.0).is_some()
            };
            match resolver.position(said).filter(|(_, length)| *length == said.len()) {
                Some((Position::Nth(nth), _)) => Some(nth),
                Some((Position::Last, _)) => Some(labels.len()),
                None => numbers::digits(said)
                    .and_then(|digits| digits.parse().ok())
                    .or_else(|| (1..=labels.len()).find(sounds_like)),
            }
        };
        let by_label = |said: &[String]| {
            let (said, labels) = (
                thesaurus.name_of(said),
                labels.iter().map(|label| thesaurus.name(label)).collect::<Vec<_>>(),
            );
            let only = |fits: &dyn Fn(usize) -> bool| {
                let mut fitting = (0..labels.len()).filter(|index| fits(*index));
                fitting.next().filter(|_| fitting.next().is_none())
            };
            only(&|index| {
                thesaurus
                    .fit(&said, &labels[index])
                    .or_else(|| thesaurus.fit_by_sound(&said, &labels[index]))
                    .is_some()
            })
            .or_else(|| only(&|index| thesaurus.share(&said, &labels[index]).is_some()))
        };
        // Padding is set aside a word at a time, since "one" and "first" may be padding or the answer.
        let ends = |end: &usize| padding.at_end(&all[..*end]).map(|length| end - length);
        let starts = |start: &usize| padding.at_start(&all[*start..]).map(|length| start + length);
        let starts: Vec<usize> = sentence
            .starts
            .iter()
            .filter(|it| **it <= all.len())
            .flat_map(|start| std::iter::successors(Some(*start), starts))
            .collect();
        let ends: Vec<usize> = sentence
            .ends
            .iter()
            .filter(|it| **it <= all.len())
            .flat_map(|end| std::iter::successors(Some(*end), ends))
            .collect();
        let mut spans = starts
            .iter()
            .flat_map(|start| ends.iter().filter(move |end| *end > start).map(move |end| *start..*end));
        spans.find_map(|span| {
            by_number(&all[span.clone()])
                .and_then(|nth| nth.checked_sub(1))
                .filter(|index| *index < labels.len())
                .or_else(|| by_label(&all[span]))
        })
    }
}
