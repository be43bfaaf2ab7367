//! Words as the answer to what is open: "Which one?", the numbers or the grid.

use sayso_language::{numbers, sounds, words};
use sayso_pipeline::frames::Request;

use super::decider::Decider;
use super::meaning::First;
use super::reading::Step;
use super::sentence::Sentence;
use crate::action::Choice;
use crate::reach::{Condition, MANAGE_MARKS};
use crate::resolve::Position;

impl Decider {
    /// Whether all of the words pick one of `labels` or are about the marks that are up.
    pub fn fits_open_question(&self, request: &Request, labels: &[String]) -> bool {
        let choice = |label: &String| Choice { label: label.clone(), value: String::new() };
        let choices: Vec<Choice> = labels.iter().map(choice).collect();
        let booleans = &self.grammar.resolver.wording.speech.booleans;
        // One choice is put as "Did you mean ...?".
        let is_yes_or_no = labels.len() == 1 && booleans.get(&words::plain(&request.text)).is_some();
        is_yes_or_no || self.answer(&request.text, &choices).is_some() || self.is_about_marks(request)
    }

    fn is_about_marks(&self, request: &Request) -> bool {
        if !self.grammar.board.holds(Condition::Marks) {
            return false;
        }
        let is_for_marks = |step: &Step| {
            step.tool.only_while.is_some() || MANAGE_MARKS.iter().any(|name| step.tool.does.contains_key(*name))
        };
        let mut meaning = self.decide(request).meaning;
        while let Ok(plan) = meaning {
            if !matches!(&plan.first, First::Command(reading) if reading.steps.iter().all(is_for_marks)) {
                return false;
            }
            let Some(rest) = plan.rest else { return true };
            meaning = self.go_on(request, &rest, false);
        }
        false
    }

    /// Which of `choices` the words pick: "the second one", "two", or words of its label.
    pub(crate) fn answer(&self, text: &str, choices: &[Choice]) -> Option<usize> {
        // An answer needs no wake phrase, so it arrives even when one was said and misheard.
        let bare = || crate::wake::phrase::strip(text, &self.wake_phrase, true);
        self.choice_in(text, choices).or_else(|| self.choice_in(bare(), choices))
    }

    fn choice_in(&self, text: &str, choices: &[Choice]) -> Option<usize> {
        let (resolver, sentence) = (&self.grammar.resolver, Sentence::new(text, &self.grammar));
        let (thesaurus, padding) = (&resolver.thesaurus, &resolver.wording.speech.answer_padding);
        let all = words::plain(text);
        let by_number = |said: &[String]| {
            let sounds_like = |nth: &usize| {
                sounds::distance(&sounds::pronounce_all(said), &sounds::pronounce(&nth.to_string()), 0.0).is_some()
            };
            match resolver.position(said).filter(|(_, length)| *length == said.len()) {
                Some((Position::Nth(nth), _)) => Some(nth),
                Some((Position::Last, _)) => Some(choices.len()),
                None => numbers::digits(said)
                    .and_then(|digits| digits.parse().ok())
                    .or_else(|| (1..=choices.len()).find(sounds_like)),
            }
        };
        let by_label = |said: &[String]| {
            let (said, labels) = (
                thesaurus.name_of(said),
                choices.iter().map(|choice| thesaurus.name(&choice.label)).collect::<Vec<_>>(),
            );
            let only = |fits: &dyn Fn(usize) -> bool| {
                let mut fitting = (0..labels.len()).filter(|index| fits(*index));
                fitting.next().filter(|_| fitting.next().is_none())
            };
            only(&|index| {
                thesaurus.fit(&said, &labels[index]).or_else(|| thesaurus.fit_by_sound(&said, &labels[index])).is_some()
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
        let mut spans =
            starts.iter().flat_map(|start| ends.iter().filter(move |end| *end > start).map(move |end| *start..*end));
        spans.find_map(|span| {
            by_number(&all[span.clone()])
                .and_then(|nth| nth.checked_sub(1))
                .filter(|index| *index < choices.len())
                .or_else(|| by_label(&all[span]))
        })
    }
}
