//! Asks the process that holds the store.

use std::io::{BufRead, BufReader, ErrorKind};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{LinkReply, LinkRequest, Sink, at_socket, send};
use crate::error::{Error, Result};
use crate::store::{Cancel, Folder};

/// A holder at work says so several times a second.
const SILENCE_LIMIT: Duration = Duration::from_secs(15);
const CANCEL_WITHIN: Duration = Duration::from_millis(100);

/// `None` if the holder is not there or went before answering, so that the request can be made again.
pub fn ask_holder(folder: &Folder, request: &LinkRequest, cancel: &Cancel, sink: Sink) -> Result<Option<Value>> {
    let connect = || {
        let stream = at_socket(folder, |path| UnixStream::connect(path))?;
        stream.set_read_timeout(Some(CANCEL_WITHIN))?;
        stream.set_write_timeout(Some(SILENCE_LIMIT))?;
        send(&stream, request).map(|()| BufReader::new(stream))
    };
    let Ok(mut replies) = connect() else { return Ok(None) };
    let (mut line, mut has_text, mut heard) = (Vec::new(), false, Instant::now());
    while !cancel.is_cancelled() {
        match replies.read_until(b'\n', &mut line) {
            Ok(_) if line.ends_with(b"\n") => {
                match serde_json::from_slice(&std::mem::take(&mut line))? {
                    LinkReply::Working => {}
                    LinkReply::Text(text) => sink(&text).map(|()| has_text = true)?,
                    LinkReply::Done(result) => return result.map(Some),
                }
                heard = Instant::now();
            }
            Err(error) if error.kind() == ErrorKind::WouldBlock && heard.elapsed() < SILENCE_LIMIT => {}
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Err(Error::silent_holder()),
            _ if has_text => {
                return Err(Error::Unavailable(
                    "the Sayso that held the store ended part of the way; try again".to_owned(),
                ));
            }
            _ => return Ok(None),
        }
    }
    Err(Error::Cancelled)
}
