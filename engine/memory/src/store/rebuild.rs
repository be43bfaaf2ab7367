//! Importing, seeding and forgetting build a whole new store beside the old one, and switch to it in one step.
//! A failure therefore changes nothing, and what was left out is in no file: RocksDB would keep deleted strings.

use std::collections::HashMap;

use jiff::Timestamp;
use oxigraph::model::{NamedNode, Quad};
use oxigraph::store::Store;

use super::infer::{TraitInference, day};
use super::quads::{Changes, Description, subjects};
use super::tally::Tallies;
use super::{DigestProgress, LOG_DEPTH, MemoryGraph, mark, number};
use crate::error::{Error, Result};
use crate::vocabulary::*;

const LOADER_MEGABYTES: usize = 100;

impl MemoryGraph {
    /// `finish` may add to the new store once that has its traits. Returns how many traits had no evidence.
    pub(super) fn rebuild(
        &self,
        progress: &mut DigestProgress,
        quads: impl Iterator<Item = Result<Quad>>,
        finish: impl FnOnce(&Store) -> Result<()>,
    ) -> Result<usize> {
        let generation = progress.generation + 1;
        self.folder.keep_only(progress.generation)?;
        let build = || {
            let draft = Store::open(self.folder.graph(generation)?)?;
            let mut loader = draft
                .bulk_loader()
                .with_num_threads(2)
                .with_max_memory_size_in_megabytes(LOADER_MEGABYTES);
            loader.load_ok_quads::<Error, Error>(quads)?;
            loader.commit()?;
            draft.optimize()?;
            let dropped = self.index(&draft)?;
            finish(&draft)?;
            draft.flush()?;
            self.folder.switch_to(generation).map(|()| (draft, dropped))
        };
        // If the half-built store cannot be deleted now, it is on the next opening.
        let (draft, dropped) = build().inspect_err(|_| _ = self.folder.keep_only(progress.generation))?;
        *self.store.write() = draft;
        self.resume(progress, generation)?;
        self.folder.keep_only(generation).map(|()| dropped)
    }

    /// Makes the tallies, the log and the traits from the observations alone.
    fn index(&self, store: &Store) -> Result<usize> {
        let (mut tallies, mut changes, mut log) = (Tallies::default(), Changes::default(), Vec::new());
        let mut observations: HashMap<Origin, Vec<(Option<Timestamp>, NamedNode)>> = HashMap::new();
        for node in subjects(store, TYPE, OBSERVATION).chain(subjects(store, TYPE, DECISION)) {
            let node = node?;
            let entry = Description::of(store, &node)?;
            let timed = (entry.time(AT), node);
            log.extend((entry.origin() == Origin::Own).then(|| timed.clone()));
            if entry.is_a(OBSERVATION) {
                tallies.count(&entry);
                observations.entry(entry.origin()).or_default().push(timed);
            }
        }
        tallies.save(store, &mut changes)?;

        log.sort();
        log.drain(..log.len().saturating_sub(LOG_DEPTH as usize));
        let today = day(Timestamp::now());
        mark(store, log.len() as i64, today, &mut changes)?;
        changes
            .added
            .extend(log.into_iter().zip(1..).map(|((_, node), place)| number(node, place)));

        let mut inference = TraitInference::new(store, &self.schema, today);
        inference.review_all()?;
        for (origin, mut timed) in observations {
            timed.sort();
            inference.learn(&timed.into_iter().map(|(_, node)| node).collect::<Vec<_>>(), origin)?;
        }
        let dropped = inference.weigh(&mut changes)?;
        changes.commit(store).map(|_| dropped)
    }
}
