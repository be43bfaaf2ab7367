//! Loopback stand-ins for the providers, which tests cannot reach. They follow a script, and show nothing about how
//! well a real model does.
#![allow(dead_code, reason = "parts serve only the tests that need a Linux desktop")]

pub mod chat;
pub mod deepgram_speak;
pub mod flux;
pub mod realtime;
pub mod script;
pub mod system_one;

use std::io::{Seek, Write};
use std::net::SocketAddr;
use std::process::Command;
use std::sync::LazyLock;

use axum::serve::ListenerExt;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::support::{Finished, checkout};

/// Serves a router on a free loopback port, from a thread of its own, until it is dropped.
pub struct Server {
    address: SocketAddr,
    _stop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(router: axum::Router) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let (address, (stop, stopped)) = (listener.local_addr().unwrap(), oneshot::channel());
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread()
                .enable_all()
                .build()
                .unwrap()
                .block_on(async {
                    let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
                    tokio::spawn(axum::serve(listener, router).into_future());
                    let _ = stopped.await;
                });
        });
        Self { address, _stop: stop }
    }

    /// `http://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

static PYTHON: LazyLock<String> = LazyLock::new(|| {
    Finished::of(&mut Command::new(checkout().join("tests/fidelity/prepare")))
        .expect_code(0)
        .stdout
        .trim()
        .to_owned()
});

/// Validates each frame against the SDK type that `tests/fidelity/MODULE.py` gives for its kind.
pub fn validate<'a>(module: &str, frames: impl IntoIterator<Item = (&'a str, Value)>) -> Finished {
    let mut lines = tempfile::tempfile().unwrap();
    frames
        .into_iter()
        .for_each(|(kind, frame)| writeln!(lines, "{}", json!({ "kind": kind, "frame": frame })).unwrap());
    assert!(lines.stream_position().unwrap() > 0, "there are no frames to validate");
    lines.rewind().unwrap();
    Finished::of(
        Command::new(&*PYTHON)
            .arg("-B")
            .arg(checkout().join("tests/fidelity/validate.py"))
            .arg(module)
            .stdin(lines),
    )
}

#[track_caller]
pub fn assert_valid<'a>(module: &str, frames: impl IntoIterator<Item = (&'a str, Value)>) {
    validate(module, frames).expect_code(0);
}
