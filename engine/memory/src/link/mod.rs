//! RocksDB lets one process open a store. That one answers the others over a socket in the store's own folder.
//!
//! A connection carries one [`LinkRequest`] and then its [`LinkReply`] lines, all as JSON Lines.

mod client;
mod server;

use std::io::{self, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sayso_tools::recall::Row;
use serde::{Deserialize, Serialize};
use serde_json::{Value, to_value};

use crate::error::Result;
use crate::record::{MemoryEntry, ProposedTrait};
use crate::rules::Demo;
use crate::store::{Cancel, Folder, MemoryGraph, SparqlQuery, Subject};

pub use client::ask_holder;
pub use server::Holder;

/// macOS has room for 104 bytes in a socket's address, its closing zero among them.
const ADDRESS_LIMIT: usize = 103;
const SOCKET: &str = "socket";

/// Takes the text of an export as it comes.
pub type Sink<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

#[derive(Debug, Serialize, Deserialize)]
pub enum LinkRequest {
    Write(Vec<MemoryEntry>),
    Digest,
    Consider(Vec<ProposedTrait>),
    Import(PathBuf),
    Seed(Demo, usize),
    Forget(Subject),
    Survey(Subject),
    Traverse(String, Row),
    Latest(String, Row, usize),
    Identify(Vec<String>),
    Query(SparqlQuery),
    Export,
}

#[derive(Serialize, Deserialize)]
enum LinkReply {
    /// Shows the client that the holder is alive, and the holder that the client still waits.
    Working,
    Text(String),
    Done(Result<Value>),
}

impl LinkRequest {
    pub fn writes(&self) -> bool {
        use LinkRequest::*;
        matches!(self, Write(_) | Digest | Consider(_) | Import(_) | Seed(..) | Forget(_))
    }

    pub fn answer(&self, graph: &Arc<MemoryGraph>, cancel: &Cancel, sink: Sink) -> Result<Value> {
        if !self.writes() {
            graph.try_digest();
        }
        Ok(match self {
            Self::Write(entries) => to_value(graph.write(entries)?),
            Self::Digest => to_value(graph.digest()?),
            Self::Consider(proposals) => to_value(graph.consider(proposals)?),
            Self::Import(path) => to_value(graph.import(path)?),
            Self::Seed(demo, observations) => to_value(graph.seed(demo, *observations)?),
            Self::Forget(subject) => to_value(graph.forget(subject)?),
            Self::Survey(subject) => to_value(graph.survey(subject)?),
            Self::Traverse(name, values) => to_value(graph.traverse(name, values)?),
            Self::Latest(name, values, count) => to_value(graph.latest(name, values, *count)?),
            Self::Identify(people) => to_value(graph.identify(people)?),
            Self::Query(query) => to_value(graph.query(query, cancel)?),
            Self::Export => to_value(graph.export(sink)?),
        }?)
    }
}

fn send(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    stream.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

/// Calls `open` with the socket's path or, if that is too long for an address, with a short way to the same place.
fn at_socket<T>(folder: &Folder, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let socket = folder.path().join(SOCKET);
    if socket.as_os_str().len() <= ADDRESS_LIMIT {
        return open(&socket);
    }
    let short = tempfile::tempdir_in("/tmp")?;
    let way = short.path().join("memory");
    std::os::unix::fs::symlink(std::path::absolute(folder.path())?, &way)?;
    open(&way.join(SOCKET))
}
