//! What Sayso adds to an instant provider: from its decision to the gate's verdict, and from its first audio to playback.
//!
//! Each span runs from the stand-in's choice of an answer to the event on the program's standard output, so it includes
//! the stand-in's own work, the socket and the pipe.
#![allow(deprecated, reason = "it starts a private desktop, and is run only on Linux")]

#[path = "../tests/product/stand_ins/mod.rs"]
mod stand_ins;
#[path = "../tests/product/support/mod.rs"]
mod support;

use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use serde_json::json;

use stand_ins::chat::ChatStandIn;
use stand_ins::realtime::{RealtimeStandIn, Script};
use stand_ins::script::{Answer, call, react, say};
use support::{Home, PrivateDesktop};

const TURNS: usize = 100;

/// A key press and a one-word reply for each turn, and the moment at which each was chosen.
fn script() -> (Vec<Answer>, Receiver<Instant>) {
    let (sender, moments) = channel();
    let answers = (0..TURNS).flat_map(|_| [call("press_hotkey", json!({ "keys": "control+a" })), say("Selected.")]);
    let timed = answers.map(|answer| {
        let sender = sender.clone();
        react(move |_| {
            sender.send(Instant::now()).unwrap();
            answer
        })
    });
    (timed.collect(), moments)
}

fn measure(pipeline: &str, home: &Home, moments: &Receiver<Instant>) {
    let mut running = home.start(&[
        "do",
        "--json",
        "--dry-run",
        "--output",
        "none",
        "--pipeline",
        pipeline,
        "-",
    ]);
    let mut spans: [Vec<Duration>; 2] = Default::default();
    for _ in 0..TURNS {
        running.type_line("I fancy having the lot highlighted");
        for (event, spans) in ["allowed", "said"].iter().zip(&mut spans) {
            running.wait_for(event);
            spans.push(Instant::now().duration_since(moments.recv().unwrap()));
        }
    }
    for (name, mut spans) in ["decision to verdict", "first reply to playback"]
        .into_iter()
        .zip(spans)
    {
        spans.sort();
        let (median, p95) = (spans[TURNS / 2], spans[TURNS * 95 / 100]);
        println!("{pipeline:<9}{name:<25}median {median:>9.2?}   95% {p95:>9.2?}   n = {TURNS}");
    }
}

fn main() {
    // The gate judges a key press by the window that would get it.
    let desktop = PrivateDesktop::start();
    desktop.open("mousepad", &[], "Mousepad");
    let (answers, moments) = script();
    let realtime = RealtimeStandIn::start(Script::new(answers));
    measure("realtime", &realtime.serve(Home::on(&desktop)), &moments);
    let (answers, moments) = script();
    let chat = ChatStandIn::start(answers);
    measure("hybrid", &chat.serve(Home::on(&desktop)), &moments);
}
