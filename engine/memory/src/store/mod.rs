//! The store itself, in the one process that holds it.

mod encode;
mod folder;
mod forget;
mod import;
mod infer;
mod quads;
mod query;
mod rebuild;
mod results;
mod seed;
mod tally;

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::Timestamp;
use oxigraph::model::{Literal, NamedNode, Quad};
use oxigraph::store::Store;
use parking_lot::{Mutex, MutexGuard, RwLock};
use sayso_tools::recall::Row;

use crate::error::Result;
use crate::record::{MemoryEntry, ProposedTrait};
use crate::schema::Schema;
use crate::text::Contact;
use crate::vocabulary::*;
use encode::Encoder;
use infer::{TraitInference, day};
use quads::{Changes, Description};
use tally::{Tallies, set_number};

pub use encode::logged_node;
pub use folder::{FORMAT_VERSION, Folder};
pub use forget::{Subject, Survey};
pub use import::Imported;
pub use query::{Cancel, SparqlQuery};
pub use results::{GraphFormat, QueryAnswer, ResultsFormat};

/// What was not flushed is replayed on opening and sits in RAM until then, so this bounds both.
const FLUSH_AFTER_QUADS: usize = 8_000;
/// How far back "that" and "lately" reach, in observations and decisions.
const LOG_DEPTH: i64 = 1_024;
const LOG_STRIDE: usize = 16;

/// What only one writer may change at a time.
#[derive(Default)]
struct DigestProgress {
    generation: u64,
    /// The number of the last entry that has been tallied and shown to the rules.
    digested: i64,
    /// The day on which all traits were last weighed.
    assessed_on: i64,
    unflushed: usize,
}

pub struct MemoryGraph {
    store: RwLock<Store>,
    progress: Mutex<DigestProgress>,
    /// The number of the person's latest observation or decision.
    last: AtomicI64,
    schema: Arc<Schema>,
    folder: Folder,
    /// Last, so that it is released after the store has closed.
    _lock: Option<File>,
}

impl MemoryGraph {
    pub fn open(folder: &Folder, lock: File, schema: &Arc<Schema>) -> Result<Self> {
        let generation = match folder.generation()? {
            Some(generation) => generation,
            None => folder.switch_to(1).map(|()| 1)?,
        };
        let store = Store::open(folder.graph(generation)?)?;
        folder.keep_only(generation)?;
        let graph = Self::over(store, folder, Some(lock), schema);
        graph.resume(&mut graph.progress(), generation)?;
        Ok(graph)
    }

    /// Answers reads while there is no store, so that they do not make one.
    pub fn empty(folder: &Folder, schema: &Arc<Schema>) -> Result<Self> {
        Ok(Self::over(Store::new()?, folder, None, schema))
    }

    fn over(store: Store, folder: &Folder, lock: Option<File>, schema: &Arc<Schema>) -> Self {
        let (schema, folder) = (Arc::clone(schema), folder.clone());
        Self {
            store: store.into(),
            progress: Mutex::default(),
            last: 0.into(),
            schema,
            folder,
            _lock: lock,
        }
    }

    fn resume(&self, progress: &mut DigestProgress, generation: u64) -> Result<()> {
        let store = self.store();
        let marks = Description::within(&store, &INDEX.into_owned(), INDEX)?;
        let (digested, assessed_on) = (marks.number(DIGESTED), marks.number(ASSESSED_ON));
        *progress = DigestProgress {
            generation,
            digested,
            assessed_on,
            unflushed: 0,
        };
        let mut last = digested;
        while numbered(&store, last + 1)?.is_some() {
            last += 1;
        }
        self.last.store(last, Ordering::SeqCst);
        Ok(())
    }

    fn store(&self) -> Store {
        self.store.read().clone()
    }

    fn progress(&self) -> MutexGuard<'_, DigestProgress> {
        self.progress.lock()
    }

    /// Writes all the entries or none, and returns the number of the person's latest entry.
    pub fn write(&self, entries: &[MemoryEntry]) -> Result<i64> {
        let mut progress = self.progress();
        let (store, mut last) = (self.store(), self.last.load(Ordering::SeqCst));
        let mut encoder = Encoder::new(&store, Origin::Own);
        for entry in entries {
            if let Some(node) = logged_node(entry, Origin::Own) {
                if !Description::of(&store, &node)?.0.is_empty() {
                    continue;
                }
                last += 1;
                encoder.changes.added.push(number(node, last));
            }
            encoder.encode(entry)?;
        }
        self.commit(encoder.changes, &mut progress)?;
        self.last.store(last, Ordering::SeqCst);
        Ok(last)
    }

    fn commit(&self, changes: Changes, progress: &mut DigestProgress) -> Result<()> {
        // Flushing first means that a write which is reported as failed has not happened.
        if progress.unflushed >= FLUSH_AFTER_QUADS {
            self.store().flush()?;
            progress.unflushed = 0;
        }
        progress.unflushed += changes.commit(&self.store())?;
        Ok(())
    }

    /// For an idle moment: what has been written then also survives a power cut.
    pub fn flush(&self) {
        if let Some(mut progress) = self.progress.try_lock()
            && std::mem::take(&mut progress.unflushed) > 0
            && let Err(error) = self.store().flush()
        {
            log::warn!("the memory store could not be flushed: {error}");
        }
    }

    /// Brings tallies and traits up to date with the observations, and with the calendar.
    pub fn digest(&self) -> Result<()> {
        self.digest_with(&mut self.progress())
    }

    /// [`Self::digest`] before a read, which neither waits for a writer nor fails for a full disk.
    pub fn try_digest(&self) {
        if let Some(Err(error)) = self
            .progress
            .try_lock()
            .map(|mut progress| self.digest_with(&mut progress))
        {
            log::warn!("the latest observations are not counted yet: {error}");
        }
    }

    fn digest_with(&self, progress: &mut DigestProgress) -> Result<()> {
        let (store, last, today) = (self.store(), self.last.load(Ordering::SeqCst), day(Timestamp::now()));
        if (last, today) == (progress.digested, progress.assessed_on) {
            return Ok(());
        }
        let (mut tallies, mut observations, mut changes) = (Tallies::default(), Vec::new(), Changes::default());
        for number in progress.digested + 1..=last {
            let Some(node) = numbered(&store, number)? else {
                continue;
            };
            let entry = Description::of(&store, &node)?;
            if entry.is_a(OBSERVATION) {
                tallies.count(&entry);
                observations.push(node);
            }
        }
        tallies.save(&store, &mut changes)?;
        let mut inference = TraitInference::new(&store, &self.schema, today);
        if today != progress.assessed_on {
            inference.review_all()?;
        }
        inference.learn(&observations, Origin::Own)?;
        inference.weigh(&mut changes)?;
        mark(&store, last, today, &mut changes)?;
        self.commit(changes, progress)?;
        (progress.digested, progress.assessed_on) = (last, today);
        Ok(())
    }

    /// Returns how many of a model's traits were taken.
    pub fn consider(&self, proposals: &[ProposedTrait]) -> Result<usize> {
        let mut progress = self.progress();
        let (store, mut changes, mut taken) = (self.store(), Changes::default(), 0);
        let mut inference = TraitInference::new(&store, &self.schema, day(Timestamp::now()));
        for proposal in proposals {
            taken += usize::from(inference.consider(proposal)?);
        }
        inference.weigh(&mut changes)?;
        self.commit(changes, &mut progress).map(|()| taken)
    }

    pub fn traverse(&self, name: &str, values: &Row) -> Result<Vec<Row>> {
        self.schema.traversal(name)?.rows(&self.store(), values)
    }

    /// Runs a traversal over ever earlier values of `?number`, until it has given `count` rows.
    pub fn latest(&self, name: &str, values: &Row, count: usize) -> Result<Vec<Row>> {
        let last = self.last.load(Ordering::SeqCst);
        let numbers: Vec<_> = ((last - LOG_DEPTH).max(0) + 1..=last).rev().collect();
        let (mut values, mut rows) = (values.clone(), Vec::new());
        for numbers in numbers.chunks(LOG_STRIDE) {
            values.insert("number".to_owned(), numbers.into());
            rows.extend(self.traverse(name, &values)?);
            if rows.len() >= count {
                break;
            }
        }
        rows.truncate(count);
        Ok(rows)
    }

    /// The node of each person who is known.
    pub fn identify(&self, people: &[String]) -> Result<Vec<Option<String>>> {
        let store = self.store();
        let find = |person: &String| encode::find_person(&store, &Contact::parse(person), Origin::Own);
        people
            .iter()
            .map(|person| Ok(find(person)?.map(NamedNode::into_string)))
            .collect()
    }
}

fn number(node: NamedNode, number: i64) -> Quad {
    Quad::new(node, NUMBER, Literal::from(number), INDEX)
}

fn numbered(store: &Store, number: i64) -> Result<Option<NamedNode>> {
    let number = Literal::from(number);
    let found = store
        .quads_for_pattern(None, Some(NUMBER), Some((&number).into()), Some(INDEX.into()))
        .next();
    Ok(found.transpose()?.and_then(|quad| quads::named(quad.subject)))
}

fn mark(store: &Store, digested: i64, today: i64, changes: &mut Changes) -> Result<()> {
    let node = INDEX.into_owned();
    let marks = Description::within(store, &node, INDEX)?;
    set_number(&marks, &node, DIGESTED, digested, Origin::Own, changes);
    set_number(&marks, &node, ASSESSED_ON, today, Origin::Own, changes);
    Ok(())
}
