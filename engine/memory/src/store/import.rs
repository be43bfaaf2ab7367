//! Export as N-Quads, and import from any RDF syntax.

use std::fmt::Write;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use oxigraph::io::{RdfFormat, RdfParser};
use oxigraph::model::{GraphName, Quad, Term};
use serde::{Deserialize, Serialize};

use super::MemoryGraph;
use super::quads::{contents, is_index};
use crate::error::{Error, Result};
use crate::vocabulary::{PREFIX, TYPE};

const IMPORT_LIMIT: u64 = 4 << 30;
const EXPORT_CHUNK: usize = 64 << 10;

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Imported {
    pub statements: usize,
    /// Traits that were left with no observation as evidence.
    pub discarded_traits: usize,
}

impl MemoryGraph {
    /// Gives `sink` whole lines.
    pub fn export(&self, sink: &mut dyn FnMut(&str) -> Result<()>) -> Result<()> {
        let mut lines = String::new();
        for quad in contents(&self.store()) {
            writeln!(lines, "{} .", quad?).expect("a string takes any text");
            if lines.len() >= EXPORT_CHUNK {
                sink(&std::mem::take(&mut lines))?;
            }
        }
        sink(&lines)
    }

    /// Adds the file's statements. Its ending gives the syntax, which is otherwise N-Quads.
    pub fn import(&self, path: &Path) -> Result<Imported> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::BadRequest(format!(
                "cannot import {}: {cause}; nothing was changed",
                path.display()
            ))
        };
        let file = File::open(path).map_err(|error| refuse(&error))?;
        if file.metadata()?.len() > IMPORT_LIMIT {
            return Err(refuse(&format!("it is over the limit of {} GiB", IMPORT_LIMIT >> 30)));
        }
        let (mut reader, mark) = (BufReader::new(file), "\u{feff}".as_bytes());
        if reader.fill_buf().map_err(|error| refuse(&error))?.starts_with(mark) {
            reader.consume(mark.len());
        }
        let format = path
            .extension()
            .and_then(|ending| RdfFormat::from_extension(ending.to_str()?));
        let parser = RdfParser::from_format(format.unwrap_or(RdfFormat::NQuads)).rename_blank_nodes();
        let mut statements = 0;
        let read = parser.for_reader(reader).map(|quad| {
            statements += 1;
            admit(quad.map_err(|error| refuse(&error))?).map_err(|cause| refuse(&cause))
        });
        let mut progress = self.progress();
        let discarded_traits = self.rebuild(&mut progress, read.chain(contents(&self.store())), |_| Ok(()))?;
        Ok(Imported {
            statements,
            discarded_traits,
        })
    }
}

/// Whatever uses Sayso's vocabulary goes into the default graph, where its evidence is checked.
fn admit(quad: Quad) -> Result<Quad, String> {
    let has_own_class =
        quad.predicate == TYPE && matches!(&quad.object, Term::NamedNode(it) if it.as_str().starts_with(PREFIX));
    if is_index(quad.graph_name.as_ref()) {
        Err(format!("the graph {} is Sayso's own", quad.graph_name))
    } else if has_own_class && quad.subject.is_blank_node() {
        Err(format!("a {} needs an IRI, and one in it is a blank node", quad.object))
    } else if has_own_class || quad.predicate.as_str().starts_with(PREFIX) {
        Ok(Quad {
            graph_name: GraphName::DefaultGraph,
            ..quad
        })
    } else {
        Ok(quad)
    }
}
