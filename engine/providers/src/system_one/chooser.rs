//! Picks from lists of any length within a server's budgets. A long list is split, and the winners are compared.

use futures::{StreamExt, TryStreamExt, stream};
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::client::{Client, RetryNotice, is_too_large};
use super::wire::{ChoiceAnswer, ChoiceQuestion};
use crate::link::Fault;

/// Offered with every list, since a model always picks something. No tool, app or control gets this id.
const NONE: &str = "(none of these)";
/// Similar options dilute each other, so more than one goes on from each part.
const WINNERS_PER_PART: usize = 3;
const REQUESTS_AT_ONCE: usize = 4;
const REQUEST_BYTES: usize = 120_000;
/// A server that refuses lists this short will not take shorter ones either.
const SHORTEST_RETRIED_LIST: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct OptionBudget {
    /// In one question, counting "none".
    pub options: usize,
    /// In one request.
    pub questions: usize,
}

/// A question whose options are ids with descriptions.
pub struct Ballot {
    pub name: String,
    pub instructions: String,
    pub options: Vec<(String, Value)>,
}

/// Positions in a ballot's options with their probabilities, the chosen one first. `None` stands for "none of these".
#[derive(Clone, Debug, PartialEq)]
pub struct Pick(Vec<(Option<usize>, f64)>);

impl Pick {
    fn nothing() -> Self {
        Self(vec![(None, 1.0)])
    }

    pub fn chosen(&self) -> Option<usize> {
        self.0[0].0
    }

    /// The chosen option's own probability. Servers differ in what they call confidence.
    pub fn probability(&self) -> f64 {
        self.0[0].1
    }

    /// The chosen option, if it is at least this likely.
    pub fn sure(&self, least: f64) -> Option<usize> {
        self.chosen().filter(|_| self.probability() >= least)
    }

    /// The options that are at least this likely, best first.
    pub fn contenders(&self, least: f64) -> impl Iterator<Item = usize> {
        self.0
            .iter()
            .filter(move |(_, probability)| *probability >= least)
            .filter_map(|(option, _)| *option)
    }
}

/// Some of one ballot's options, few enough for one question.
struct QuestionPart {
    ballot: usize,
    options: Vec<usize>,
}

pub struct Chooser<'a> {
    pub client: &'a Client,
    pub budget: OptionBudget,
    /// How "none of these" is described.
    pub none: String,
    pub notice: RetryNotice,
}

impl Chooser<'_> {
    /// A pick for each ballot. The ballots are asked side by side, and cannot see one another.
    pub async fn choose(&self, state: &Value, ballots: &[Ballot]) -> Result<Vec<Pick>, Fault> {
        let mut budget = self.budget;
        loop {
            let fault = match self.tournament(state, ballots, budget).await {
                Err(fault) if is_too_large(&fault) => fault,
                ending => return ending,
            };
            let questions = ballots
                .iter()
                .map(|it| it.options.len().div_ceil(budget.options - 1))
                .sum::<usize>();
            if budget.questions.min(questions) > 1 {
                budget.questions = budget.questions.min(questions) / 2;
            } else if budget.options > SHORTEST_RETRIED_LIST {
                budget = OptionBudget {
                    options: budget.options / 2,
                    questions: 1,
                };
            } else {
                return Err(fault);
            }
        }
    }

    pub async fn choose_one(&self, state: &Value, ballot: Ballot) -> Result<Pick, Fault> {
        Ok(self.choose(state, &[ballot]).await?.remove(0))
    }

    async fn tournament(&self, state: &Value, ballots: &[Ballot], budget: OptionBudget) -> Result<Vec<Pick>, Fault> {
        let part_size = budget.options - 1;
        let winners_per_part = WINNERS_PER_PART.min(part_size / 2);
        let mut running: Vec<Vec<usize>> = ballots.iter().map(|it| (0..it.options.len()).collect()).collect();
        let mut picks = vec![Pick::nothing(); ballots.len()];
        while running.iter().any(|options| !options.is_empty()) {
            let mut parts = Vec::new();
            for (ballot, options) in running.iter().enumerate() {
                parts.extend(options.chunks(part_size).map(|options| QuestionPart {
                    ballot,
                    options: options.to_vec(),
                }));
            }
            let results = self.round(state, ballots, &parts, budget).await?;
            for (ballot, options) in running.iter_mut().enumerate() {
                let own = parts.iter().zip(&results).filter(|(part, _)| part.ballot == ballot);
                let own: Vec<&Pick> = own.map(|(_, pick)| pick).collect();
                options.clear();
                if let [only] = own[..] {
                    picks[ballot] = only.clone();
                } else if own.iter().any(|pick| pick.chosen().is_some()) {
                    // A part that abstained still sends its best, in case they only split the vote.
                    options.extend(
                        own.iter()
                            .flat_map(|it| it.contenders(f64::MIN_POSITIVE).take(winners_per_part)),
                    );
                    options.sort_unstable();
                }
            }
        }
        Ok(picks)
    }

    async fn round(
        &self,
        state: &Value,
        ballots: &[Ballot],
        parts: &[QuestionPart],
        budget: OptionBudget,
    ) -> Result<Vec<Pick>, Fault> {
        let key = |number: usize| format!("{}.{number}", ballots[parts[number].ballot].name);
        let (mut requests, mut bytes) = (Vec::<IndexMap<String, ChoiceQuestion>>::new(), 0);
        for (number, part) in parts.iter().enumerate() {
            let ballot = &ballots[part.ballot];
            let offered = part.options.iter().map(|option| ballot.options[*option].clone());
            let criteria = offered.chain([(NONE.to_owned(), self.none.as_str().into())]).collect();
            let question = ChoiceQuestion::Choice {
                instructions: ballot.instructions.as_str().into(),
                criteria,
            };
            let size = json!(question).to_string().len();
            match requests
                .last_mut()
                .filter(|last| last.len() < budget.questions && bytes + size <= REQUEST_BYTES)
            {
                Some(last) => (_, bytes) = (last.insert(key(number), question), bytes + size),
                None => ((), bytes) = (requests.push([(key(number), question)].into()), size),
            }
        }
        let asked: Vec<_> = requests
            .into_iter()
            .map(|it| self.client.ask(state.clone(), it, &self.notice))
            .collect();
        let replies: Vec<_> = stream::iter(asked).buffered(REQUESTS_AT_ONCE).try_collect().await?;
        let pick = |(part, answer): (&QuestionPart, ChoiceAnswer)| {
            let ChoiceAnswer::Choice(ranked) = answer else {
                return Pick::nothing();
            };
            let offered = &ballots[part.ballot].options;
            let position = |id: &str| part.options.iter().copied().find(|option| offered[*option].0 == id);
            Pick(
                ranked
                    .iter()
                    .map(|(id, probability)| (position(id), *probability))
                    .collect(),
            )
        };
        Ok(parts
            .iter()
            .zip(replies.into_iter().flat_map(IndexMap::into_values))
            .map(pick)
            .collect())
    }
}
