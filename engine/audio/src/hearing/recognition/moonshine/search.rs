//! Decodes against a graph of what can be said: a best-first search in which only tokens that the graph allows are tried.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use sayso_language::template::{Speller, WordGraph};
use sayso_pipeline::frames::Decoding;

use super::CALIBRATION;
use super::model::DecoderState;
use super::scoring::Scorer;
use super::vocabulary::{END, Token};

/// Bounds the search on sound that fits nothing well. Steps along the transcript cost nothing, and are not counted.
const MOST_STEPS: usize = 28;

/// A whole sentence is tried before starts that score this much better, since few of those lead anywhere.
const HEAD_START: f32 = 4.0;

/// A token that may come next.
struct Branch<'a> {
    /// Of all the tokens there that spell the same.
    score: f32,
    from: DecoderState,
    token: Token,
    speller: Speller<'a>,
}

impl Branch<'_> {
    fn promise(&self) -> f32 {
        self.score + if self.speller.is_whole() { HEAD_START } else { 0.0 }
    }
}

impl Scorer {
    pub fn search(&self, graph: &WordGraph, beam: f32) -> Result<Decoding> {
        let mut floor = self.transcript_score - beam;
        let mut open = self.branches(&self.start, 0.0, &graph.speller(), floor);
        let (mut visited, mut wordings, mut steps) = (HashSet::new(), BTreeMap::<String, f32>::new(), 0);
        while steps < MOST_STEPS {
            open.retain(|branch| branch.score >= floor);
            open.sort_by(|a, b| a.promise().total_cmp(&b.promise()));
            let Some(branch) = open.pop() else {
                break;
            };
            let (letters, is_after_gap) = branch.speller.progress();
            // Each token of free text is the likeliest, so there is only one way through it.
            let is_likeliest = branch.token == branch.from.likeliest(|_| true);
            let is_new = visited.insert((letters.to_owned(), is_after_gap));
            if !(is_new || is_likeliest && is_after_gap) || branch.from.tokens.len() >= self.most_tokens {
                continue;
            }
            steps += usize::from(!self.is_on_transcript(&branch.from, branch.token));
            let place = self.step(&branch.from, branch.token)?;
            let score = branch.score + place.odds_of([END]).ln();
            if let Some(wording) = branch.speller.wording().filter(|_| score >= floor) {
                *wordings.entry(wording).or_default() += score.exp();
                floor = floor.max(score - CALIBRATION.rival_beam.max(beam / 2.0));
            }
            open.extend(self.branches(&place, branch.score, &branch.speller, floor));
        }
        Ok(Decoding {
            transcript: self.transcript_score,
            wordings: wordings.into_iter().map(|(text, odds)| (text, odds.ln())).collect(),
        })
    }

    fn branches<'a>(&self, from: &DecoderState, score: f32, speller: &Speller<'a>, floor: f32) -> Vec<Branch<'a>> {
        let least = (floor - score).exp();
        let tokens = (0..).zip(from.odds()).filter(|(_, odds)| **odds >= least);
        let mut tokens: Vec<(Token, &f32)> = tokens.collect();
        tokens.sort_by(|a, b| b.1.total_cmp(a.1));
        let mut branches: Vec<Branch> = Vec::new();
        for (rank, (token, odds)) in tokens.into_iter().enumerate() {
            let piece = self.model.vocabulary.text_of(token);
            let Some(speller) = piece.and_then(|piece| speller.after(&piece, rank == 0)) else {
                continue;
            };
            match branches
                .iter_mut()
                .find(|it| it.speller.progress() == speller.progress())
            {
                Some(same) => same.score = score + ((same.score - score).exp() + odds).ln(),
                None => branches.push(Branch {
                    score: score + odds.ln(),
                    from: from.clone(),
                    token,
                    speller,
                }),
            }
        }
        branches
    }
}
