use std::sync::Arc;

use sayso_desktop::simulated::{Simulated, SimulatedApp};
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::{DataFile, Library};
use sayso_pipeline::{Assembly, Rig, Services, Session, Signal, Source};
use sayso_tools::call::{Call, Outcome, Status};
use serde_json::{Value, json};

/// The shipped dispatcher, gate, actuator and verifier, over a window with two buttons.
async fn hands(home: &std::path::Path) -> (Rig, Arc<Simulated>) {
    let checkout = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
    let is_needed =
        |name: &&str| !name.starts_with("tools/") || name.starts_with("tools/rules/") || name.ends_with("policy.yaml");
    let names = checkout
        .shipped_names()
        .filter(is_needed)
        .chain(["tools/controls.yaml"]);
    let text = |file: DataFile| file.text.into_bytes().into();
    let library = Library::new(names.map(|name| (name.to_owned(), text(checkout.shipped(name).unwrap()))));
    let buttons = vec!["Bold".to_owned(), "Italic".to_owned()];
    let desktop = Arc::new(Simulated::new(vec![SimulatedApp {
        name: "Notes".into(),
        open: true,
        buttons,
        ..Default::default()
    }]));
    let (mut assembly, services) = (
        Assembly::default(),
        Arc::new(Services::new(Session::scratch(home), library).unwrap()),
    );
    sayso_tools::register(&mut assembly);
    crate::register(&mut assembly);
    sayso_dialogue::register(&mut assembly);
    sayso_interpreters::register(&mut assembly);
    sayso_skills::register(&mut assembly);
    sayso_workflows::register(&mut assembly);
    crate::connect(&services, desktop.clone());
    assembly.equip(&services);
    let graph = compile_fragment("include: [parts/hands.yaml]", &assembly.stages, &services).unwrap();
    (Rig::start(graph, services).await.unwrap(), desktop)
}

fn call(tool: &str, args: Value) -> Call {
    Call::new(tool, args.as_object().unwrap().clone())
}

fn statuses(rig: &mut Rig) -> Vec<Status> {
    rig.take::<Outcome>("verifier.outcome")
        .iter()
        .map(|(_, outcome)| outcome.status)
        .collect()
}

#[tokio::test]
async fn a_call_for_a_turn_that_is_still_being_spoken_waits_for_its_end() {
    let home = tempfile::tempdir().unwrap();
    let (mut rig, desktop) = hands(home.path()).await;
    let turn = rig.new_turn(Source::Desk);
    rig.signal(Signal::SpeechStarted(turn));
    rig.send(
        "dispatcher.call",
        turn,
        call("press_control", json!({ "control": "Bold" })),
    );
    rig.settle().await;
    assert!(desktop.state().inputs.is_empty());
    rig.signal(Signal::SpeechEnded(turn));
    rig.settle().await;
    assert_eq!(desktop.state().inputs, ["press Bold"]);
}

#[tokio::test]
async fn a_call_that_arrives_after_the_stop_is_void() {
    let home = tempfile::tempdir().unwrap();
    let (mut rig, desktop) = hands(home.path()).await;
    let (order, stop) = (rig.new_turn(Source::Desk), rig.new_turn(Source::Desk));
    rig.signal(Signal::Stop(stop));
    rig.send(
        "dispatcher.call",
        order,
        call("press_control", json!({ "control": "Bold" })),
    );
    rig.settle().await;
    assert_eq!(
        (statuses(&mut rig), desktop.state().inputs.len()),
        (vec![Status::Interrupted], 0)
    );
}

#[tokio::test]
async fn a_bad_call_is_refused_and_takes_the_rest_of_its_request_with_it() {
    let home = tempfile::tempdir().unwrap();
    let (mut rig, desktop) = hands(home.path()).await;
    let too_long = "x".repeat(sayso_tools::tool::Tool::TEXT_LIMIT + 1);
    let bad = [
        json!({}),
        json!({ "control": ["Bold"] }),
        json!({ "control": "Bold", "sure": true }),
        json!({ "control": too_long }),
    ];
    for bad in bad
        .map(|args| call("press_control", args))
        .into_iter()
        .chain([call("fly", json!({}))])
    {
        let turn = rig.new_turn(Source::Desk);
        rig.send("dispatcher.call", turn, bad);
        rig.send(
            "dispatcher.call",
            turn,
            call("press_control", json!({ "control": "Italic" })),
        );
        rig.settle().await;
        assert_eq!(statuses(&mut rig), [Status::Refused, Status::Interrupted]);
    }
    assert!(desktop.state().inputs.is_empty());
}
