//! Running counts of the observations, so that an analysis reads no history. They lie in two named graphs.

use std::collections::HashMap;

use oxigraph::model::{Literal, NamedNode, NamedNodeRef, Quad, Term};
use oxigraph::store::Store;

use super::quads::{Changes, Description};
use crate::error::Result;
use crate::vocabulary::*;

#[derive(Default)]
pub struct Tallies {
    /// Degree, approvals and denials.
    totals: HashMap<(Origin, NamedNode), [i64; 3]>,
    /// How often a node came with an hour, and a topic with a person or an app.
    pairs: HashMap<(Origin, NamedNode, Term), i64>,
}

impl Tallies {
    pub fn count(&mut self, observation: &Description) {
        let (origin, history) = (observation.origin(), HISTORY.into_owned());
        let approved = observation.text(APPROVED);
        let amounts = [true, approved == Some("true"), approved == Some("false")];
        let hour = observation
            .text(AT)
            .and_then(|at| at.split_once('T')?.1.get(..2)?.parse::<i64>().ok());
        let company = distinct(observation.nodes(INVOLVES).chain(observation.nodes(IN_APP)));
        for node in distinct(
            company
                .iter()
                .copied()
                .chain(observation.nodes(ABOUT))
                .chain([&history]),
        ) {
            let totals = self.totals.entry((origin, node.clone())).or_default();
            totals
                .iter_mut()
                .zip(amounts)
                .for_each(|(total, counts)| *total += i64::from(counts));
            let is_topic = observation.nodes(ABOUT).any(|topic| topic == node);
            let company = company
                .iter()
                .filter(|_| is_topic)
                .map(|other| Term::from((*other).clone()));
            for with in company.chain(hour.map(|hour| Literal::from(hour).into())) {
                *self.pairs.entry((origin, node.clone(), with)).or_default() += 1;
            }
        }
    }

    /// Adds them to those in the store.
    pub fn save(self, store: &Store, changes: &mut Changes) -> Result<()> {
        for ((origin, node), amounts) in self.totals {
            let old = Description::within(store, &node, origin.index())?;
            for (predicate, amount) in [DEGREE, APPROVALS, DENIALS].into_iter().zip(amounts) {
                set_number(&old, &node, predicate, old.number(predicate) + amount, origin, changes);
            }
        }
        for ((origin, node, with), amount) in self.pairs {
            let pair = origin.node("pair", &format!("{} {with}", node.as_str()));
            let old = Description::within(store, &pair, origin.index())?;
            set_number(&old, &pair, COUNT, old.number(COUNT) + amount, origin, changes);
            if old.0.is_empty() {
                let links = [(OF, node.into()), (WITH, with)];
                changes
                    .added
                    .extend(links.map(|(link, to)| Quad::new(pair.clone(), link, to, origin.index())));
            }
        }
        Ok(())
    }
}

/// `old` is what the index says about `node`.
pub fn set_number(
    old: &Description,
    node: &NamedNode,
    predicate: NamedNodeRef,
    number: i64,
    origin: Origin,
    changes: &mut Changes,
) {
    let old: Vec<_> = old
        .0
        .iter()
        .filter(|quad| quad.predicate == predicate)
        .cloned()
        .collect();
    changes.replace(
        &old,
        &[Quad::new(
            node.clone(),
            predicate,
            Literal::from(number),
            origin.index(),
        )],
    );
}

fn distinct<'a>(nodes: impl Iterator<Item = &'a NamedNode>) -> Vec<&'a NamedNode> {
    let mut nodes: Vec<_> = nodes.collect();
    nodes.sort();
    nodes.dedup();
    nodes
}
