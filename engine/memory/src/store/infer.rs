//! Distils traits. A habit is a question, such as "which app in the morning?", and each trait is one answer to it.
//!
//! An observation is evidence for one answer, and thereby against the others. A habit goes by its latest observations
//! alone, so the work does not grow with history. Every trait is written by [`TraitInference::weigh`].

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;
use oxigraph::model::vocab::xsd;
use oxigraph::model::{Literal, LiteralRef, NamedNode, Quad, Term};
use oxigraph::store::Store;
use serde_json::{Value, json};

use super::quads::{Changes, Description, quad, quads_to, subjects};
use crate::error::Result;
use crate::record::ProposedTrait;
use crate::schema::{Schema, iri, plain, values};
use crate::text::keepable;
use crate::vocabulary::*;

/// Of a long run of new observations, only the latest are shown to the rules.
pub const SHOWN_TO_RULES: usize = 2_000;
/// Few enough that the query planner starts from them.
const BOUND_AT_ONCE: usize = 64;
/// What an observation weighs beside the next one of the same habit.
const EARLIER_WEIGHS: f64 = 0.9;
/// Stands for what has not been seen, so that one observation is never certainty.
const DOUBT: f64 = 1.0;
const PROPOSED: &str = "proposed";
/// Code can check that a model's evidence exists, but not that it shows what the model says.
const PROPOSED_AT_MOST: f64 = 0.5;

pub fn day(time: Timestamp) -> i64 {
    time.as_second().div_euclid(24 * 60 * 60)
}

struct CandidateTrait {
    stored: Description,
    /// All but its evidence and what follows from that.
    statement: Description,
    evidence: BTreeSet<NamedNode>,
}

type Rivals = BTreeMap<NamedNode, CandidateTrait>;

pub struct TraitInference<'a> {
    store: &'a Store,
    schema: &'a Schema,
    today: i64,
    habits: BTreeMap<String, Rivals>,
    /// `None` for a node that is no observation.
    observations: HashMap<NamedNode, Option<(Origin, Timestamp)>>,
}

impl<'a> TraitInference<'a> {
    pub fn new(store: &'a Store, schema: &'a Schema, today: i64) -> Self {
        Self {
            store,
            schema,
            today,
            habits: BTreeMap::new(),
            observations: HashMap::new(),
        }
    }

    /// Runs each rule in `graph-schema/habits` over these observations.
    pub fn learn(&mut self, observations: &[NamedNode], origin: Origin) -> Result<()> {
        for some in observations[observations.len().saturating_sub(SHOWN_TO_RULES)..].chunks(BOUND_AT_ONCE) {
            let bound = values([("observation", some.iter().map(|node| iri(node.as_str())).collect())]);
            for (kind, rule) in &self.schema.habits {
                for vote in rule.solutions(self.store, &bound)? {
                    if let (Some(Term::NamedNode(observation)), Some(value)) =
                        (vote.get("observation"), vote.get("value"))
                    {
                        self.answer(kind, vote.get("scope"), value, origin)?
                            .evidence
                            .insert(observation.clone());
                    }
                }
            }
        }
        Ok(())
    }

    /// Takes a model's trait only if everything that it cites is an observation of the person's own.
    pub fn consider(&mut self, proposal: &ProposedTrait) -> Result<bool> {
        let cited: Vec<_> = proposal.evidence.iter().map(NamedNode::new_unchecked).collect();
        for node in &cited {
            if !matches!(self.observed(node)?, Some((Origin::Own, _))) {
                return Ok(false);
            }
        }
        let Some(statement) = keepable(&proposal.statement).filter(|_| !cited.is_empty()) else {
            return Ok(false);
        };
        let statement = Term::from(Literal::from(statement.trim_end_matches('.')));
        self.answer(PROPOSED, Some(&statement), &statement, Origin::Own)?
            .evidence
            .extend(cited);
        Ok(true)
    }

    /// Takes up every stored trait, so that it is weighed again.
    pub fn review_all(&mut self) -> Result<()> {
        for node in subjects(self.store, TYPE, TRAIT) {
            let node = node?;
            let candidate = self.stored(&node)?;
            let habit = candidate.stored.text(HABIT).unwrap_or(node.as_str()).to_owned();
            self.habits.entry(habit).or_default().entry(node).or_insert(candidate);
        }
        Ok(())
    }

    fn stored(&self, node: &NamedNode) -> Result<CandidateTrait> {
        let stored = Description::of(self.store, node)?;
        let is_weighed = |quad: &&Quad| [EVIDENCED_BY, CONFIDENCE, SUPPORT].contains(&quad.predicate.as_ref());
        let statement = Description(stored.0.iter().filter(|quad| !is_weighed(quad)).cloned().collect());
        Ok(CandidateTrait {
            evidence: stored.nodes(EVIDENCED_BY).cloned().collect(),
            statement,
            stored,
        })
    }

    fn answer(
        &mut self,
        kind: &str,
        scope: Option<&Term>,
        value: &Term,
        origin: Origin,
    ) -> Result<&mut CandidateTrait> {
        let key = |term: &Term| match term {
            Term::Literal(literal) => literal.value().to_owned(),
            other => other.to_string().replace(PREFIX, "").replace(['<', '>'], ""),
        };
        let question = format!("{kind} {}", scope.map(key).unwrap_or_default());
        let habit = origin.node("habit", &question).into_string();
        if !self.habits.contains_key(&habit) {
            let nodes = subjects(self.store, HABIT, LiteralRef::from(habit.as_str()));
            let rivals = nodes.map(|node| node.and_then(|node| Ok((node.clone(), self.stored(&node)?))));
            self.habits.insert(habit.clone(), rivals.collect::<Result<_>>()?);
        }
        let node = origin.node("trait", &format!("{question} {}", key(value)));
        if !self.habits[&habit].contains_key(&node) {
            let texts = [(KIND, kind), (HABIT, &habit), (NAME, &self.name(kind, scope, value)?)];
            let mut statement = Vec::from(texts.map(|(predicate, text)| quad(&node, predicate, Literal::from(text))));
            statement.extend([quad(&node, TYPE, TRAIT), quad(&node, VALUE, value.clone())]);
            statement.extend(scope.map(|scope| quad(&node, SCOPE, scope.clone())));
            statement.extend((origin == Origin::Seeded).then(|| quad(&node, SEEDED, Literal::from(true))));
            let candidate = CandidateTrait {
                statement: Description(statement),
                ..self.stored(&node)?
            };
            self.habits
                .entry(habit.clone())
                .or_default()
                .insert(node.clone(), candidate);
        }
        Ok(self
            .habits
            .get_mut(&habit)
            .and_then(|rivals| rivals.get_mut(&node))
            .expect("it was just added"))
    }

    fn name(&self, kind: &str, scope: Option<&Term>, value: &Term) -> Result<String> {
        let spoken = |term: &Term| -> Result<Value> {
            let Term::NamedNode(node) = term else {
                return Ok(plain(term));
            };
            Ok(Description::of(self.store, node)?
                .text(NAME)
                .unwrap_or(node.as_str())
                .into())
        };
        let own = Some(format!("memory.trait_{kind}")).filter(|key| self.schema.prompts.contains(key));
        let values = json!({ "kind": kind, "scope": scope.map(spoken).transpose()?, "value": spoken(value)? });
        Ok(self
            .schema
            .prompts
            .render(own.as_deref().unwrap_or("memory.trait"), values))
    }

    fn observed(&mut self, node: &NamedNode) -> Result<Option<(Origin, Timestamp)>> {
        if !self.observations.contains_key(node) {
            let known = Description::of(self.store, node)?;
            let observed = known
                .is_a(OBSERVATION)
                .then(|| (known.origin(), known.time(AT).unwrap_or_default()));
            self.observations.insert(node.clone(), observed);
        }
        Ok(self.observations[node])
    }

    /// Gives each trait in hand its confidence. Returns how many stored traits were dropped for want of evidence.
    pub fn weigh(mut self, changes: &mut Changes) -> Result<usize> {
        let (rules, mut dropped) = (&self.schema.rules, 0);
        for rivals in std::mem::take(&mut self.habits).values() {
            let mut votes = Vec::new();
            for (node, candidate) in rivals {
                for evidence in &candidate.evidence {
                    let observed = self
                        .observed(evidence)?
                        .filter(|it| it.0 == candidate.statement.origin());
                    votes.extend(observed.map(|(_, time)| (time, evidence, node)));
                }
            }
            votes.sort_by(|one, other| other.cmp(one));
            let (mut weighed, mut standing) = (Vec::new(), 1.0);
            for same in votes
                .chunk_by(|one, other| one.1 == other.1)
                .take(rules.window.get() as usize)
            {
                let half_lives = (self.today - day(same[0].0)).max(0) as f64 / f64::from(rules.half_life_days.get());
                weighed.extend(
                    same.iter()
                        .map(|(_, evidence, node)| (*node, *evidence, standing * 0.5_f64.powf(half_lives))),
                );
                standing *= EARLIER_WEIGHS;
            }
            let total = weighed.iter().map(|vote| vote.2).sum::<f64>() + DOUBT;
            for (node, candidate) in rivals {
                let own: Vec<_> = weighed.iter().filter(|vote| vote.0 == node).collect();
                if own.is_empty() {
                    dropped += usize::from(!candidate.stored.0.is_empty());
                    changes.removed.extend(
                        candidate
                            .stored
                            .0
                            .iter()
                            .cloned()
                            .chain(quads_to(self.store, None, node)?),
                    );
                    continue;
                }
                let most = if candidate.statement.text(KIND) == Some(PROPOSED) {
                    PROPOSED_AT_MOST
                } else {
                    1.0
                };
                let confidence = (own.iter().map(|vote| vote.2).sum::<f64>() / total).min(most);
                let confidence =
                    Literal::new_typed_literal(((confidence * 100.0).round() / 100.0).to_string(), xsd::DECIMAL);
                let mut quads = candidate.statement.0.clone();
                quads.extend(own.iter().map(|vote| quad(node, EVIDENCED_BY, vote.1.clone())));
                quads.extend([
                    quad(node, CONFIDENCE, confidence),
                    quad(node, SUPPORT, Literal::from(own.len() as i64)),
                ]);
                changes.replace(&candidate.stored.0, &quads);
            }
        }
        Ok(dropped)
    }
}
