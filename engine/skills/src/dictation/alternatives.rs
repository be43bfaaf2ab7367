//! "Correct that": numbered words that the person may have meant.

use std::ops::Range;
use std::sync::Arc;

use sayso_desktop::Error;
use sayso_language::dictation::{capitalised, starts_with_capital};
use sayso_language::words;
use sayso_pipeline::frames::Request;
use sayso_tools::action::{Action, Choice, Planning, Primitive, Refusal};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::field::{FieldRewrite, Purpose, TextField};
use super::history::Written;
use super::state::{DictationState, refusal};

/// As many as can be held in mind by ear.
const OFFERED: usize = 5;
/// Each takes the recogniser some milliseconds.
const SCORED: usize = 40;
/// Of a longer passage, only the last words get alternatives.
const MOST_WORDS: usize = 30;

pub struct OfferedAlternatives {
    field: TextField,
    alternatives: Vec<Alternative>,
}

struct Alternative {
    span: Range<usize>,
    word: String,
    cost: f32,
}

pub struct Correct;

#[derive(Deserialize, JsonSchema)]
pub struct CorrectArgs {
    words: Option<String>,
    /// The number of an alternative that was offered. Anything else asks for an offer.
    pick: String,
}

impl Primitive for Correct {
    const NAME: &'static str = "correct";
    type Args = CorrectArgs;

    fn plan(&self, args: CorrectArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (scribe, field) = (DictationState::of(planning)?, TextField::readable(planning.world)?);
        if let Ok(number) = args.pick.parse::<usize>() {
            let offer = scribe.notebook().offer.clone().ok_or_else(|| refusal("no_offer"))?;
            let chosen = offer
                .alternatives
                .get(number.wrapping_sub(1))
                .ok_or_else(|| refusal("no_offer"))?;
            if (field.control.id, &field.content) != (offer.field.control.id, &offer.field.content) {
                return Err(Error::Changed.into());
            }
            let (span, word) = (chosen.span.clone(), chosen.word.clone());
            return Ok(Box::new(FieldRewrite::new(
                &field,
                span,
                word,
                Purpose::Correction,
                &scribe,
                planning.world,
            )));
        }
        let target = args
            .words
            .map_or_else(|| field.that(&scribe, planning), |words| field.find(&words, &scribe))?;
        let alternatives = alternatives(&field, &target, &scribe);
        let (text, prompts) = (field.content[target.clone()].to_owned(), &planning.services.prompts);
        let choice = |(number, it): (usize, &Alternative)| {
            let letters: Vec<char> = it.word.to_uppercase().chars().filter(|it| it.is_alphabetic()).collect();
            let old = Some(&field.content[it.span.clone()]).filter(|old| *old != text);
            let label = prompts.render(
                "dictation.alternative",
                json!({ "word": it.word, "letters": letters, "old": old }),
            );
            Choice {
                label,
                value: number.to_string(),
            }
        };
        let choices: Vec<Choice> = (1..).zip(&alternatives).map(choice).collect();
        // So that "spell that" means the same words.
        let request = scribe
            .notebook()
            .latest(field.control.id, &field.content)
            .and_then(|it| it.request.clone());
        scribe.notebook().note(Written {
            field: field.control.id,
            start: target.start,
            text,
            request,
            ..Written::default()
        });
        scribe.notebook().offer = Some(Arc::new(OfferedAlternatives { field, alternatives }));
        Err(match choices.is_empty() {
            true => refusal("no_alternatives"),
            false => Refusal {
                prompt: "dictation.which".into(),
                ..Refusal::tie(&args.pick, &choices)
            },
        })
    }
}

fn alternatives(field: &TextField, target: &Range<usize>, scribe: &DictationState) -> Vec<Alternative> {
    let mut found = Vec::new();
    for word in words::split(&field.content[target.clone()])
        .iter()
        .rev()
        .take(MOST_WORDS)
    {
        let span = target.start + word.span.start..target.start + word.span.end;
        let has_capital = starts_with_capital(&field.content[span.clone()]) && word.text != "i";
        for (other, cost) in scribe.rules.style.sound_alikes(&word.text) {
            let word = if has_capital { capitalised(&other) } else { other };
            found.push(Alternative {
                span: span.clone(),
                word,
                cost,
            });
        }
    }
    // Small words have many twins, and are seldom the one that is wrong.
    found.sort_by(|a, b| a.cost.total_cmp(&b.cost).then(b.span.len().cmp(&a.span.len())));
    found.truncate(SCORED);
    let written = scribe.notebook().latest(field.control.id, &field.content).cloned();
    let request = written
        .filter(|it| it.span().contains(&target.start))
        .and_then(|it| it.request);
    if let Some(scores) = request.and_then(|request| scores(&found, field, &request)) {
        found.iter_mut().zip(scores).for_each(|(it, score)| it.cost -= score);
        found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    }
    found.truncate(OFFERED);
    found
}

/// How well the recording bears out its transcript with each alternative put in, in units of phonetic cost.
fn scores(alternatives: &[Alternative], field: &TextField, request: &Request) -> Option<Vec<f32>> {
    let heard = words::split(&request.text);
    let with = |it: &Alternative| {
        let old = &field.content[it.span.clone()];
        let span = &heard
            .iter()
            .find(|word| request.text[word.span.clone()].eq_ignore_ascii_case(old))?
            .span;
        Some(format!(
            "{}{}{}",
            &request.text[..span.start],
            it.word,
            &request.text[span.end..]
        ))
    };
    let texts: Vec<Option<String>> = alternatives.iter().map(with).collect();
    let acoustics = request.acoustics.as_ref()?;
    let weight = acoustics.calibration().phonetic_weight;
    let mut scores = acoustics
        .score(&texts.iter().flatten().cloned().collect::<Vec<_>>())
        .into_iter()
        .map(|score| score / weight);
    Some(
        texts
            .iter()
            .map(|text| text.as_ref().and_then(|_| scores.next()).unwrap_or(f32::MIN))
            .collect(),
    )
}
