//! The answer to "Which one?".

use std::fmt;
use std::sync::Arc;

use sayso_language::{numbers, sounds, words};
use sayso_pipeline::ContextGrammar;
use sayso_pipeline::frames::Request;
use sayso_tools::resolve::Position;

use crate::lexicon::Lexicon;
use crate::sentence::Sentence;

pub(crate) struct ChoiceGrammar {
    pub lexicon: Arc<Lexicon>,
    pub labels: Vec<String>,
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
        is_yes_or_no || self.lexicon.choose(&request.text, &self.labels).is_some()
    }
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
