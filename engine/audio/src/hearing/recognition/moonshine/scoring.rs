//! Lets later stages test their own wordings against the sound of an utterance.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use sayso_language::template::WordGraph;
use sayso_pipeline::frames::{Acoustics, Calibration, Decoding, SpeechFeatures};

use super::capitalised;
use super::model::{DecoderState, Encoded, Moonshine};
use super::vocabulary::{END, Token};
use super::walk::DecoderWalk;
use crate::hearing::recognition::speech_within;

/// A wording is given up once it is this much less likely than the transcript, so wrong ones cost next to nothing.
const HOPELESS: f32 = 18.0;
/// What each token that was not reached is then taken to cost.
const UNREACHED: f32 = 2.0;
/// Another letter case is given up once it is this much less likely than the best one.
const CASE_BEAM: f32 = 2.0;
/// Each place takes a few hundred kilobytes.
const MOST_PLACES: usize = 48;
/// How many first words a continuation is tried with, and how many tokens longer than the transcript it may be.
const OPENINGS: usize = 3;
const EXTRA_TOKENS: usize = 8;

pub struct Scorer {
    pub model: Arc<Moonshine>,
    samples: Vec<f32>,
    clip: Encoded,
    /// After the wake phrase and its punctuation, if there was one.
    pub start: DecoderState,
    transcript: Vec<Token>,
    /// The log probability of the transcript, from `start`.
    pub transcript_score: f32,
    pub most_tokens: usize,
    /// Wordings mostly share their start with the transcript or with each other.
    known: Mutex<HashMap<Vec<Token>, DecoderState>>,
}

impl Scorer {
    /// `transcript` is the places along the likeliest wording.
    pub fn new(
        model: Arc<Moonshine>,
        samples: Vec<f32>,
        clip: Encoded,
        start: DecoderState,
        transcript: Vec<DecoderState>,
    ) -> Self {
        let end = transcript.last().unwrap_or(&start).clone();
        let known = transcript
            .into_iter()
            .take(MOST_PLACES / 2)
            .map(|place| (place.tokens.clone(), place))
            .collect();
        Self {
            model,
            samples,
            clip,
            transcript_score: end.log_probability - start.log_probability,
            most_tokens: end.tokens.len() + EXTRA_TOKENS,
            transcript: end.tokens,
            start,
            known: Mutex::new(known),
        }
    }

    /// The log probability of the text in its likeliest letter case. `beam` gives up sooner than usual.
    pub fn score_one(&self, text: &str, beam: Option<f32>) -> Result<f32> {
        let text = text.trim().trim_end_matches(['.', '?', '!']);
        let cases = [
            capitalised(text),
            text.to_owned(),
            text.to_lowercase(),
            capitalised(&text.to_lowercase()),
        ];
        let mut wordings: Vec<Vec<Token>> = cases.iter().map(|text| self.model.vocabulary.encode(text)).collect();
        let opening = |tokens: &[Token]| tokens.first().map_or(0.0, |token| self.start.with(*token));
        wordings.sort_by(|a, b| opening(b).total_cmp(&opening(a)).then(a.cmp(b)));
        wordings.dedup();
        let floor = self.start.log_probability + self.transcript_score - beam.unwrap_or(HOPELESS);
        let mut total = f64::MIN_POSITIVE;
        for tokens in wordings {
            total += f64::from(self.follow(&tokens, floor.max(total.ln() as f32 - CASE_BEAM))?).exp();
        }
        Ok(total.ln() as f32 - self.start.log_probability)
    }

    fn continue_after(&self, start: &str) -> Result<Vec<String>> {
        let (model, vocabulary) = (&*self.model, &self.model.vocabulary);
        let forced = if start.is_empty() {
            Vec::new()
        } else {
            vocabulary.encode(start)
        };
        let tokens = [self.start.tokens.clone(), forced].concat();
        let place = &model.follow(&self.clip, &tokens)?[tokens.len()];
        let walk = DecoderWalk {
            model,
            clip: &self.clip,
            drafted: &[],
            most_tokens: self.most_tokens,
        };
        let mut tried = vec![END];
        let next = |_| {
            let opening = place.likeliest(|token| !tried.contains(&token) && !vocabulary.joins_word(token));
            tried.push(opening);
            let first = model.step(&self.clip, place, opening)?;
            let path = walk.on_from(&walk.to_end_of_word(first)?, false)?;
            Ok(vocabulary.decode(&path.end().tokens[tokens.len()..]))
        };
        (0..OPENINGS).map(next).collect()
    }

    pub fn is_on_transcript(&self, from: &DecoderState, token: Token) -> bool {
        let rest = self.transcript.strip_prefix(&from.tokens[..]);
        rest.is_some_and(|rest| rest.first() == Some(&token))
    }

    pub fn step(&self, from: &DecoderState, token: Token) -> Result<DecoderState> {
        let mut known = self.known.lock();
        if let Some(next) = known.get(&[&from.tokens[..], &[token]].concat()) {
            return Ok(next.clone());
        }
        let next = self.model.step(&self.clip, from, token)?;
        if known.len() < MOST_PLACES {
            known.insert(next.tokens.clone(), next.clone());
        }
        Ok(next)
    }

    fn follow(&self, tokens: &[Token], floor: f32) -> Result<f32> {
        let mut place = self.start.clone();
        for (at, token) in tokens.iter().enumerate() {
            if place.with(*token) < floor {
                return Ok(place.with(*token) - UNREACHED * (tokens.len() - at) as f32);
            }
            place = self.step(&place, *token)?;
        }
        Ok(place.log_probability + place.odds_of(self.model.vocabulary.endings()).ln())
    }
}

impl Acoustics for Scorer {
    fn calibration(&self) -> &Calibration {
        &super::CALIBRATION
    }

    fn samples(&self) -> &[f32] {
        &self.samples
    }

    fn score(&self, texts: &[String]) -> Vec<f32> {
        let score = |text: &String| {
            self.score_one(text, None)
                .inspect_err(|error| log::error!("scoring: {error}"))
        };
        texts
            .iter()
            .map(|text| score(text).unwrap_or(f32::NEG_INFINITY))
            .collect()
    }

    fn decode(&self, graph: &WordGraph, beam: f32) -> Decoding {
        self.search(graph, beam)
            .inspect_err(|error| log::error!("decoding: {error}"))
            .unwrap_or_default()
    }

    fn features(&self) -> Option<SpeechFeatures> {
        Some(self.model.features(&self.clip, speech_within(&self.samples)))
    }

    fn continuations(&self, start: &str) -> Vec<String> {
        self.continue_after(start)
            .inspect_err(|error| log::error!("decoding: {error}"))
            .unwrap_or_default()
    }
}

impl fmt::Debug for Scorer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Scorer")
    }
}
