//! Decodes a request's sound against every command that is possible now, with the transcript as their rival.

use sayso_dialogue::confidence::{Clues, Contest, WORTH_ASKING, Weighed};
use sayso_dialogue::sentence::Sentence;
use sayso_language::template::{VocabularyEntry, WordGraph};
use sayso_language::{PhraseSet, words};
use sayso_pipeline::frames::{Clue, Request};
use sayso_tools::conditions::Condition;
use serde_json::{Value, json};

use super::meaning::{First, MatchedChain, Matcher, Meaning, Rest};
use super::phonetic_correction::may_be_a_start;
use super::reading::CommandMatch;
use super::slots::When;

/// A longer request is mostly free text.
const LONGEST: usize = 30;

/// How sure the words behind a meaning are.
#[derive(Clone, Debug)]
pub struct Certainty {
    pub wording: String,
    pub confidence: f32,
    /// They are not the transcript.
    pub is_corrected: bool,
    pub rival: Option<Box<MatchedChain>>,
}

impl Matcher<'_> {
    /// `part` is the request or the rest of its chain. `None` if there is no sound to go by.
    pub fn decode(&self, request: &Request, part: &Rest) -> Option<Meaning> {
        let sentence = Sentence::new(&part.text, &self.view.grammar.lexicon);
        let has_marks = self.view.grammar.conditions.holds(Condition::Marks);
        let mut contest = Contest::new(request, &part.text, has_marks).filter(|_| sentence.words.len() <= LONGEST)?;
        let earlier = request.text.strip_suffix(&part.text)?;
        let before = words::plain(earlier);
        let read = |text: &str| self.as_heard(text, part.verb.as_ref(), When::Now);
        let as_heard = read(&part.text);
        let is_begun = as_heard.as_ref().is_err_and(|doubt| doubt.is_begun) && !sentence.core().is_empty();
        let trusted = match &as_heard {
            Ok(plan) => Some(plan).filter(|plan| !self.may_be_one_command(&sentence, plan, When::Now)),
            Err(doubt) if doubt.forbids_correction() => return Some(as_heard),
            Err(_) => None,
        };
        match trusted {
            Some(plan) => enter(&mut contest, plan.clone(), &part.text, vec![(Clue::AsHeard, 1.0)]),
            None if is_begun => contest.note_begun(),
            None => {}
        }
        for (wording, clues) in self.with_graph(&before, |graph| contest.decode(graph, &before.join(" "))) {
            let wording = with_ending_as_heard(&wording, &sentence);
            let keeps_sense = trusted.is_some()
                || self
                    .corrector
                    .keeps_sense(&sentence.texts(), &words::plain(&wording), true);
            if let Some(plan) = read(&wording).ok().filter(|_| keeps_sense) {
                enter(&mut contest, plan, &wording, clues);
            }
        }
        for alike in trusted
            .is_none()
            .then(|| self.corrector.candidates(&sentence, When::Now))
            .into_iter()
            .flatten()
        {
            // The search takes one way through free text, which need not be the transcript's.
            if alike.reading.has_free_text() {
                let clues = contest.rescore(earlier, &alike.text);
                enter(&mut contest, alike.reading.clone().into(), &alike.text, clues);
            }
            let clues = vec![
                (Clue::SoundAlike, 1.0),
                (Clue::SoundAlikeDistance, alike.guess.distance),
                (Clue::SoundAlikeLength, (alike.guess.phones.max(1) as f32).ln()),
            ];
            enter(&mut contest, alike.reading.into(), &alike.text, clues);
        }
        let mut ranked = contest.rank().into_iter();
        let Some(best) = ranked
            .next()
            .filter(|best| best.confidence >= WORTH_ASKING || trusted.is_some())
        else {
            // The parts of a chain are corrected one by one.
            let chain = self.interpret(&part.text, part.verb.as_ref(), When::Now);
            return Some(chain.ok().filter(|plan| plan.rest.is_some()).map_or(as_heard, Ok));
        };
        let settle = |weighed, rival| with_certainty(weighed, rival, &sentence, is_begun);
        let rival = ranked.next().map(|rival| Box::new(settle(rival, None)));
        Some(Ok(settle(best, rival)))
    }

    /// The graph of `before` and then any command, politely put or not, which another may follow.
    fn with_graph<T>(&self, before: &[String], use_graph: impl FnOnce(&WordGraph) -> T) -> T {
        let (vocabularies, wording) = (&self.corrector.vocabularies, &self.view.resolver.wording);
        let entries = |sets: &[&PhraseSet]| VocabularyEntry::all(sets.iter().flat_map(|set| set.phrases()));
        let (openings, closings) = (
            entries(&[&wording.speech.openings]),
            entries(&[&wording.speech.closings]),
        );
        let joints = entries(&[&wording.speech.and, &wording.speech.then]);
        let articles = entries(&[&wording.names.articles]);

        let mut graph = WordGraph::default();
        let start = before.iter().fold(WordGraph::START, |at, word| graph.word(at, word));
        graph.one_of(start, &openings, start);
        for (number, rule) in vocabularies.rules() {
            let end = graph.pattern(start, &rule.pattern, &articles, &|slot| {
                vocabularies.of(number, slot, When::Now)
            });
            graph.skip(end, WordGraph::END);
        }
        graph.one_of(WordGraph::END, &closings, WordGraph::END);
        let next = graph.junction();
        graph.one_of(WordGraph::END, &joints, next);
        graph.anything(next);
        use_graph(&graph)
    }
}

/// The words that end both are written as the transcript has them, since they may be free text.
fn with_ending_as_heard(wording: &str, heard: &Sentence) -> String {
    let said = words::split(wording);
    let pairs = said.iter().rev().zip(heard.words.iter().rev());
    match pairs.take_while(|(said, heard)| said.text == heard.text).last() {
        Some((said, first)) => format!("{}{}", &wording[..said.span.start], &heard.text[first.span.start..]),
        None => wording.to_owned(),
    }
}

fn enter(contest: &mut Contest<MatchedChain>, plan: MatchedChain, wording: &str, mut clues: Clues) {
    let key = match &plan.first {
        First::Again(count) => json!(count),
        First::Command(reading) if reading.has_free_text() => {
            clues.push((Clue::FreeText, f32::from(clues[0].0 != Clue::AsHeard)));
            reading.steps.iter().map(|step| json!([step.tool.name])).collect()
        }
        First::Command(reading) => {
            clues.extend([
                (Clue::Looseness, reading.cost.max(0.0)),
                (Clue::Expected, f32::from(is_mark(reading))),
            ]);
            reading
                .steps
                .iter()
                .map(|step| json!([step.tool.name, step.args]))
                .collect()
        }
    };
    contest.add(key.to_string(), plan, wording, clues);
}

fn is_mark(reading: &CommandMatch) -> bool {
    reading
        .steps
        .iter()
        .all(|step| step.tool.only_while.is_some() && step.args.values().any(Value::is_number))
}

fn with_certainty(
    weighed: Weighed<MatchedChain>,
    rival: Option<Box<MatchedChain>>,
    heard: &Sentence,
    is_begun: bool,
) -> MatchedChain {
    let (mut plan, is_corrected) = (weighed.meaning, weighed.wording != heard.text);
    if is_corrected && let First::Command(reading) = &mut plan.first {
        let (may_grow, stops_short) = may_be_a_start(heard, &weighed.wording);
        // While marks are up, one word is what is expected.
        reading.stops_short |= (stops_short || is_begun) && !is_mark(reading);
        plan.may_grow |= may_grow;
    }
    plan.certainty = Some(Certainty {
        wording: weighed.wording,
        confidence: weighed.confidence,
        is_corrected,
        rival,
    });
    plan
}
