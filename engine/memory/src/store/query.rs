//! Anyone's SPARQL: read-only, and bounded in time and memory. Oxigraph is built without its HTTP client.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use oxigraph::model::{GraphName, NamedNode, NamedOrBlankNode};
use oxigraph::sparql::SparqlEvaluator;
use serde::{Deserialize, Serialize};

use super::MemoryGraph;
use super::quads::is_index;
use super::results::{GraphFormat, QueryAnswer, ResultsFormat, serialise};
use crate::error::{Error, Result};
use crate::schema::parse;

pub use oxigraph::sparql::CancellationToken as Cancel;

/// The parser and the evaluator recurse, once for each bracket or operator. Unused stack costs nothing.
const STACK: usize = 1 << 30;
const PEAK_MEMORY_LIMIT: u64 = 1 << 30;
const WATCH_EVERY: Duration = Duration::from_millis(20);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SparqlQuery {
    pub text: String,
    /// For SELECT and ASK.
    pub solutions: ResultsFormat,
    /// For CONSTRUCT and DESCRIBE.
    pub graphs: GraphFormat,
    /// The protocol's `default-graph-uri`. With `named_graphs`, it replaces the query's own FROM.
    pub default_graphs: Vec<String>,
    pub named_graphs: Vec<String>,
    pub timeout: Duration,
}

impl SparqlQuery {
    /// In bytes.
    pub const TEXT_LIMIT: usize = 64 << 10;

    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            solutions: ResultsFormat::Json,
            graphs: GraphFormat::Turtle,
            default_graphs: Vec::new(),
            named_graphs: Vec::new(),
            timeout: Duration::from_secs(10),
        }
    }
}

impl MemoryGraph {
    /// Runs it on a thread of its own, since the evaluator notices a cancellation only when it reads the store.
    pub fn query(self: &Arc<Self>, query: &SparqlQuery, cancel: &Cancel) -> Result<QueryAnswer> {
        let (started, peak_before) = (Instant::now(), peak_memory());
        let (halt, (sender, answer)) = (Cancel::new(), channel());
        let (graph, own_query, own_halt) = (Arc::clone(self), query.clone(), halt.clone());
        let worker = std::thread::Builder::new().name("sparql".to_owned()).stack_size(STACK);
        worker.spawn(move || {
            let answer = graph.evaluate(&own_query, &own_halt);
            drop(graph);
            // An error means that nobody waits any more.
            let _ = sender.send(answer);
        })?;
        let error = loop {
            match answer.recv_timeout(WATCH_EVERY) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Disconnected) => break Error::BadRequest("the query broke down".to_owned()),
                _ if cancel.is_cancelled() => break Error::Cancelled,
                _ if started.elapsed() > query.timeout => break Error::TimedOut(query.timeout),
                _ if peak_memory() > peak_before.max(PEAK_MEMORY_LIMIT) => {
                    break Error::BadRequest("the query needs over 1 GiB of memory; narrow it".to_owned());
                }
                _ => {}
            }
        };
        halt.cancel();
        // Nearly always it ends at once, and then the store can close cleanly.
        let _ = answer.recv_timeout(Duration::from_secs(1));
        Err(error)
    }

    fn evaluate(&self, query: &SparqlQuery, halt: &Cancel) -> Result<QueryAnswer> {
        let store = self.store();
        let mut prepared = SparqlEvaluator::new()
            .with_cancellation_token(halt.clone())
            .for_query(parse(&query.text)?);
        let dataset = prepared.dataset_mut();
        if !query.default_graphs.is_empty() || !query.named_graphs.is_empty() {
            dataset.set_default_graph(graph_names(&query.default_graphs)?);
            dataset.set_available_named_graphs(graph_names(&query.named_graphs)?);
        } else if dataset.is_default_dataset() {
            let mut imported = store.named_graphs().collect::<Result<Vec<NamedOrBlankNode>, _>>()?;
            imported.retain(|graph| !is_index(graph.as_ref().into()));
            let all = imported
                .iter()
                .cloned()
                .map(GraphName::from)
                .chain([GraphName::DefaultGraph]);
            dataset.set_default_graph(all.collect());
            dataset.set_available_named_graphs(imported);
        }
        serialise(prepared.on_store(&store).execute()?, query, halt)
    }
}

fn graph_names<T: From<NamedNode>>(iris: &[String]) -> Result<Vec<T>> {
    let refuse = |iri: &String| Error::BadRequest(format!("the graph name {iri:?} is not an IRI"));
    iris.iter()
        .map(|iri| NamedNode::new(iri).map(T::from).map_err(|_| refuse(iri)))
        .collect()
}

/// The most that this process has had resident, in bytes.
#[allow(unsafe_code)]
fn peak_memory() -> u64 {
    // SAFETY: `rusage` is all integers, so zero is a value of it, and the call writes only into it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        usage
    };
    usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 }
}
