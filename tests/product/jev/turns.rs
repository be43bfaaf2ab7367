//! The `deepgram_flux` stage, fed as `wake` feeds it.

use std::time::Duration;

use sayso_pipeline::frames::{Audio, Request};
use sayso_pipeline::{Readiness, Signal, Source, Turn};
use serde_json::{Value, json};

use super::graph::{Graph, apps, settings};
use crate::stand_ins::flux::{Fault, Flux};
use crate::support::PATIENCE;

pub fn flux(faults: &[Fault]) -> Flux {
    let flux = Flux::start();
    flux.hears(&["Harness, open Mail.", "Reply."]);
    flux.behaviour().faults.extend(faults);
    flux.behaviour().needs_no_key = true;
    flux
}

pub async fn start(flux: &Flux, apps: Value) -> Graph {
    let stage = settings(flux.url(), json!({ "timeout_ms": 2500, "keyterms": ["Grüße & co"] }));
    Graph::start(
        &json!({ "stages": { "turns": { "deepgram_flux": stage } } }).to_string(),
        apps,
        |_| {},
    )
    .await
}

/// Sound and silence by turns, in seconds.
fn stream(graph: &mut Graph, turn: Turn, lengths: &[f32]) {
    for (index, seconds) in lengths.iter().enumerate() {
        let samples = vec![if index % 2 == 0 { 0.3 } else { 0.0 }; (seconds * 16_000.0) as usize];
        graph.rig.send("turns.audio", turn, Audio { rate: 16_000, samples });
    }
}

fn on_device(graph: &mut Graph, turn: Turn, is_final: bool) {
    graph.rig.send(
        "turns.request",
        turn,
        Request {
            text: "on device".into(),
            revision: 3,
            is_final,
            ..Request::default()
        },
    );
}

fn requests(graph: &mut Graph) -> Vec<(String, bool)> {
    graph
        .rig
        .take::<Request>("turns.request")
        .iter()
        .map(|(_, it)| (it.text.clone(), it.is_final))
        .collect()
}

/// One whole utterance. Returns the final requests that came of it.
pub async fn utter(graph: &mut Graph, lengths: &[f32]) -> Vec<String> {
    let turn = graph.rig.new_turn(Source::Desk);
    stream(graph, turn, lengths);
    on_device(graph, turn, true);
    graph.settle().await;
    requests(graph)
        .into_iter()
        .filter(|(_, is_final)| *is_final)
        .map(|(text, _)| text)
        .collect()
}

/// Lets the sockets work, with the graph's own clock standing still.
async fn until(graph: &mut Graph, mut is_so: impl FnMut(&mut Graph) -> bool) {
    let waited = tokio::time::timeout(PATIENCE, async {
        while !is_so(graph) {
            tokio::time::sleep(Duration::from_millis(10)).await;
            graph.settle().await;
        }
    });
    waited.await.unwrap();
}

#[tokio::test]
async fn flux_suspends_prepares_discards_and_closes_the_turn() {
    let flux = flux(&[]);
    let mut graph = start(&flux, apps()).await;
    let (turn, mut signals) = (graph.rig.new_turn(Source::Desk), Vec::new());
    on_device(&mut graph, turn, false);
    stream(&mut graph, turn, &[0.48, 0.4, 0.48, 0.64]);
    until(&mut graph, |graph| {
        signals.extend(graph.rig.take_signals());
        signals.len() == 2
    })
    .await;
    let complete = Readiness::Complete;
    assert!(
        matches!(signals[..], [Signal::Addressed(_), Signal::Assessed { revision: 3, readiness, .. }] if readiness == complete)
    );
    let texts = ["open Mail.", "", "open Mail.", "open Mail."];
    assert_eq!(requests(&mut graph), texts.map(|text| (text.to_owned(), false)));
    on_device(&mut graph, turn, true);
    graph.settle().await;
    assert_eq!(requests(&mut graph), [("open Mail.".to_owned(), true)]);
}

#[tokio::test]
async fn a_turn_that_this_machine_takes_for_itself_is_dropped() {
    for signal in [Signal::Stop, Signal::Resume] {
        let flux = flux(&[]);
        let mut graph = start(&flux, apps()).await;
        let turn = graph.rig.new_turn(Source::Desk);
        stream(&mut graph, turn, &[0.5, 1.0]);
        until(&mut graph, |_| flux.behaviour().sentences.len() == 1).await;
        graph.rig.signal(signal(turn));
        until(&mut graph, |_| flux.behaviour().open_connections == 0).await;
        assert!(requests(&mut graph).iter().all(|(_, is_final)| !is_final));
    }
}

#[tokio::test]
async fn typed_turns_and_speech_beside_a_password_field_stay_on_this_machine() {
    let flux = flux(&[]);
    let login = json!([{ "name": "Login", "open": true, "controls": [{ "role": "text_field", "secure": true }] }]);
    let mut graph = start(&flux, login).await;
    let typed = Request {
        text: "typed".into(),
        is_final: true,
        typed: true,
        ..Request::default()
    };
    graph.rig.send(
        "turns.request",
        Turn {
            number: 9,
            source: Source::Keyboard,
        },
        typed,
    );
    assert_eq!(utter(&mut graph, &[1.0]).await, ["typed", "on device"]);
    assert!(flux.behaviour().queries.is_empty());
}

#[tokio::test]
async fn speech_that_announces_a_password_stays_on_this_machine() {
    let (flux, text) = (flux(&[]), "my password is swordfish");
    let mut graph = start(&flux, apps()).await;
    let turn = graph.rig.new_turn(Source::Desk);
    stream(&mut graph, turn, &[1.0]);
    graph.rig.send(
        "turns.request",
        turn,
        Request {
            text: text.into(),
            is_final: true,
            ..Request::default()
        },
    );
    graph.settle().await;
    assert_eq!(
        (requests(&mut graph), flux.behaviour().queries.len()),
        (vec![(text.to_owned(), true)], 0)
    );
}

#[tokio::test]
async fn failure_6_no_connection_is_left_idle_and_none_is_sent_a_keep_alive() {
    let flux = flux(&[]);
    let mut graph = start(&flux, apps()).await;
    assert_eq!(utter(&mut graph, &[1.0, 0.3]).await, ["open Mail."]);
    let stalled = graph.rig.new_turn(Source::Desk);
    stream(&mut graph, stalled, &[0.5]);
    until(&mut graph, |_| {
        flux.behaviour().queries.len() == 2 && flux.behaviour().open_connections == 1
    })
    .await;
    graph.rig.advance(Duration::from_secs(6)).await;
    until(&mut graph, |_| flux.behaviour().open_connections == 0).await;
    graph.rig.advance(Duration::from_secs(600)).await;
    assert_eq!(utter(&mut graph, &[1.0, 0.3]).await, ["Reply."]);
    assert!(graph.errors().is_empty() && flux.behaviour().frames.iter().all(|frame| frame["type"] != "Error"));
}

#[tokio::test]
async fn failure_7_a_turn_ends_when_the_audio_stops_with_the_speech() {
    for faults in [&[][..], &[Fault::NeverSure]] {
        assert_eq!(
            utter(&mut start(&flux(faults), apps()).await, &[1.0]).await,
            ["open Mail."]
        );
    }
}

#[tokio::test]
async fn failure_8_a_stream_that_goes_quiet_or_skips_its_start_still_gives_one_request() {
    let faults = [
        Fault::SilenceMidTurn,
        Fault::DropMidTurn,
        Fault::Status(429),
        Fault::NoStartOfTurn,
        Fault::RepeatEndOfTurn,
    ];
    for (fault, told) in faults.into_iter().zip([1, 1, 1, 0, 0]) {
        let flux = flux(&[fault]);
        let mut graph = start(&flux, apps()).await;
        assert_eq!(utter(&mut graph, &[1.0, 0.7]).await, ["open Mail."]);
        assert_eq!(
            graph.errors().iter().filter(|it| it.contains("trying again")).count(),
            told
        );
    }
}

#[tokio::test]
async fn failure_9_only_parameters_of_flux_are_sent() {
    let flux = flux(&[]);
    utter(&mut start(&flux, apps()).await, &[1.0]).await;
    let query = flux.behaviour().queries[0]
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect::<Vec<_>>();
    let expected = "model=flux-general-en encoding=linear16 sample_rate=16000 eot_threshold=0.7 eot_timeout_ms=5000 \
        mip_opt_out=true eager_eot_threshold=0.5 keyterm=Grüße & co keyterm=Harness";
    assert_eq!(query.join(" "), expected);
}

#[tokio::test]
async fn when_flux_cannot_be_used_the_person_is_told_and_nothing_is_requested() {
    for (faults, ending) in [
        (&[Fault::Status(401)][..], "refused my key"),
        (&[Fault::DropMidTurn; 3], "ask again"),
    ] {
        let flux = flux(faults);
        let mut graph = start(&flux, apps()).await;
        assert!(utter(&mut graph, &[1.0]).await.is_empty());
        assert!(graph.errors().last().unwrap().contains(ending));
        assert_eq!(flux.behaviour().queries.len(), faults.len());
    }
}

#[tokio::test]
async fn an_utterance_with_a_hole_in_it_is_never_a_request() {
    for is_stall in [true, false] {
        let flux = flux(&[]);
        let mut graph = start(&flux, apps()).await;
        let turn = graph.rig.new_turn(Source::Desk);
        stream(&mut graph, turn, &[0.5]);
        graph.settle().await;
        if is_stall {
            graph.rig.advance(Duration::from_secs(6)).await;
        } else {
            graph.rig.signal(Signal::AudioLost(Source::Desk));
        }
        stream(&mut graph, turn, &[0.5, 1.0]);
        on_device(&mut graph, turn, true);
        graph.settle().await;
        assert!(requests(&mut graph).is_empty() && graph.errors()[0].contains("audio was lost"));
    }
}
