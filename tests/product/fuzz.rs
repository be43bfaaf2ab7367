//! A quick, seeded turn of each fuzz target. `scripts/fuzz` is the long one.

#[path = "../fuzz/targets/mod.rs"]
mod targets;

use std::panic::catch_unwind;

use fastrand::Rng;
use futures::{SinkExt, StreamExt};
use sayso_console::phone::protocol::{Down, Up};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{Home, PATIENCE, phone};
use targets::TARGETS;

const TRIES: usize = 400;
const ODD: [&str; 12] = [
    "\0",
    "\r",
    "\n",
    " ",
    "İ",
    "ß",
    "😀",
    "\u{301}",
    "\u{feff}",
    "-",
    "0",
    "99999999999999999999",
];

/// A seed with a few stretches dropped, repeated, or taken from another seed.
fn mutant(seeds: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let stretch = |bytes: &[u8], random: &mut Rng| {
        let start = random.usize(..=bytes.len());
        start..bytes.len().min(start + random.usize(..12))
    };
    let mut input = random.choice(seeds).unwrap().clone();
    for _ in 0..random.usize(..4) {
        let (span, other) = (stretch(&input, random), random.choice(seeds).unwrap());
        let new = match random.usize(..4) {
            0 => Vec::new(),
            1 => input[span.clone()].repeat(random.usize(2..40)),
            2 => other[stretch(other, random)].to_vec(),
            _ => random.choice(ODD).unwrap().into(),
        };
        input.splice(span, new);
    }
    input
}

#[test]
fn every_parser_keeps_its_promises_on_damaged_input() {
    for target in TARGETS {
        let (seeds, mut random) = ((target.seeds)(), Rng::with_seed(1));
        let is_accepted = |input: &Vec<u8>| {
            let shown = String::from_utf8_lossy(input);
            catch_unwind(|| (target.check)(input)).unwrap_or_else(|_| panic!("{} failed on {shown:?}", target.name))
        };
        let accepted = (0..TRIES)
            .map(|_| mutant(&seeds, &mut random))
            .filter(is_accepted)
            .count();
        assert!(accepted > TRIES / 20, "only {accepted} inputs got into {}", target.name);
    }
}

#[test]
fn an_endless_request_is_refused() {
    let run = Home::new()
        .typed(&[&"fish ".repeat(3000), &["what time is it"; 300].join(" then ")])
        .expect_code(1);
    assert_eq!(
        (run.events("unclear").len(), run.events("proposed").len()),
        (2, 0),
        "{}",
        run.stderr
    );
    assert!(
        run.texts("said")[1].contains("more than 50 commands"),
        "{:?}",
        run.texts("said")
    );
}

/// Each connection ends with a damaged frame, or else with a ping that must still be answered.
#[tokio::test]
async fn a_running_sayso_outlasts_phone_frames_in_any_order() {
    let (home, mut random) = (Home::new(), Rng::with_seed(1));
    phone::configure_link(&home);
    let mut sayso = home.start(&["run", "--json", "--dry-run", "--input", "phone", "--output", "none"]);
    sayso.wait_for("ready");
    let seeds = (TARGETS.iter().find(|target| target.name == "phone").unwrap().seeds)();
    let credentials = phone::pair(&home).await;
    for round in 0..8 {
        let mut socket = credentials.open_socket().await.unwrap();
        let mut frames: Vec<_> = std::iter::repeat_with(|| mutant(&seeds, &mut random))
            .take(600)
            .collect();
        let is_valid = |frame: &Vec<u8>| serde_json::from_slice::<Up>(frame).is_ok();
        let damaged = frames
            .iter()
            .find(|frame| !is_valid(frame))
            .filter(|_| round % 2 == 0)
            .cloned();
        frames.retain(is_valid);
        for frame in frames.iter().chain(&damaged) {
            let noise: Vec<_> = (0..2 * random.usize(..400)).map(|_| random.u8(..)).collect();
            socket.feed(Message::binary(noise)).await.unwrap();
            socket
                .feed(Message::text(String::from_utf8_lossy(frame).into_owned()))
                .await
                .unwrap();
        }
        socket
            .send(Message::text(serde_json::to_string(&Up::Ping { id: 7 }).unwrap()))
            .await
            .unwrap();
        let is_closed = loop {
            match tokio::time::timeout(PATIENCE, socket.next())
                .await
                .unwrap()
                .unwrap()
                .unwrap()
            {
                Message::Close(_) => break true,
                Message::Text(text) if serde_json::from_str(&text).ok() == Some(Down::Pong { id: 7 }) => break false,
                _ => {}
            }
        };
        assert_eq!(is_closed, damaged.is_some(), "{damaged:?}");
    }
    let errors: Vec<_> = sayso
        .stop()
        .into_iter()
        .filter(|event| event["event"] == "error")
        .collect();
    assert!(errors.is_empty(), "{errors:?}");
}
