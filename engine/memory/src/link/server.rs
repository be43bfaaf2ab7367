//! Holds the store, and answers other processes until it is dropped.

use std::io::{self, BufRead, BufReader};
use std::net::Shutdown;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{LinkReply, LinkRequest, SOCKET, at_socket, send};
use crate::error::{Error, Result};
use crate::store::{Cancel, Folder, MemoryGraph};

const FLUSH_WHEN_IDLE_FOR: Timespec = Timespec { tv_sec: 30, tv_nsec: 0 };
const SIGN_OF_LIFE_EVERY: Duration = Duration::from_millis(250);

pub struct Holder {
    pub graph: Arc<MemoryGraph>,
    /// Closing the stream ends the thread.
    serving: Option<(UnixStream, JoinHandle<()>)>,
}

impl Holder {
    pub fn new(graph: MemoryGraph, folder: &Folder) -> Self {
        let graph = Arc::new(graph);
        let start = || {
            let socket = folder.path().join(SOCKET);
            // One may be left from an earlier holder. If it stays, binding says why.
            let _ = std::fs::remove_file(&socket);
            let listener = at_socket(folder, |path| UnixListener::bind(path))?;
            std::fs::set_permissions(&socket, PermissionsExt::from_mode(0o600))?;
            let (graph, (alive, ended)) = (Arc::clone(&graph), UnixStream::pair()?);
            let serve = move || {
                accept(&listener, &ended, &graph);
                let _ = std::fs::remove_file(socket);
            };
            io::Result::Ok((
                alive,
                thread::Builder::new().name("memory-socket".to_owned()).spawn(serve)?,
            ))
        };
        let serving = start().inspect_err(|error| log::warn!("other commands cannot reach the memory store: {error}"));
        Self {
            serving: serving.ok(),
            graph,
        }
    }
}

impl Drop for Holder {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.serving.take() {
            let _ = alive.shutdown(Shutdown::Both);
            let _ = thread.join();
        }
        self.graph.flush();
    }
}

fn accept(listener: &UnixListener, ended: &UnixStream, graph: &Arc<MemoryGraph>) {
    thread::scope(|scope| {
        let mut readers: Vec<Weak<UnixStream>> = Vec::new();
        loop {
            let mut awaited = [PollFd::new(listener, PollFlags::IN), PollFd::new(ended, PollFlags::IN)];
            match poll(&mut awaited, Some(&FLUSH_WHEN_IDLE_FOR)) {
                Ok(0) => graph.flush(),
                Ok(_) if !awaited[1].revents().is_empty() => break,
                Ok(_) => {
                    let Ok((stream, request)) = listener.accept().and_then(|(stream, _)| receive(stream)) else {
                        continue;
                    };
                    readers.retain(|reader| reader.strong_count() > 0);
                    readers.extend((!request.as_ref().is_ok_and(LinkRequest::writes)).then(|| Arc::downgrade(&stream)));
                    scope.spawn(move || answer(&stream, request, graph));
                }
                Err(_) => {}
            }
        }
        // A write is seen through. A reader asks again, of whoever holds the store next.
        readers
            .iter()
            .filter_map(Weak::upgrade)
            .for_each(|reader| _ = reader.shutdown(Shutdown::Both));
    });
}

fn receive(stream: UnixStream) -> io::Result<(Arc<UnixStream>, Result<LinkRequest>)> {
    let mut line = String::new();
    stream.set_read_timeout(Some(Duration::from_secs(5)))?;
    BufReader::new(&stream).read_line(&mut line)?;
    let other_release =
        |_| Error::Unavailable("another release of Sayso holds the memory store; restart it".to_owned());
    Ok((Arc::new(stream), serde_json::from_str(&line).map_err(other_release)))
}

fn answer(stream: &UnixStream, request: Result<LinkRequest>, graph: &Arc<MemoryGraph>) {
    let cancel = Cancel::new();
    thread::scope(|scope| {
        let ((sender, replies), cancel) = (sync_channel(1), &cancel);
        scope.spawn(move || {
            let sink = &mut |text: &str| {
                sender
                    .send(LinkReply::Text(text.to_owned()))
                    .map_err(|_| Error::Cancelled)
            };
            let _ = sender.send(LinkReply::Done(
                request.and_then(|request| request.answer(graph, cancel, sink)),
            ));
        });
        loop {
            let reply = match replies.recv_timeout(SIGN_OF_LIFE_EVERY) {
                Ok(reply) => reply,
                Err(RecvTimeoutError::Timeout) => LinkReply::Working,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            if send(stream, &reply).is_err() {
                break cancel.cancel();
            }
        }
    });
}
