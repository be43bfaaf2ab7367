//! Control overtakes frames, so withdrawn work must be known wherever it is queued.

use std::sync::Arc;

use sayso_pipeline::{Signal, Source, Turn};
use sayso_tools::call::{Proposal, Status};
use serde_json::json;

use super::desk::{Desk, FORM, call};
use crate::gate::Permit;

#[tokio::test]
async fn a_signal_that_overtakes_a_call_a_proposal_or_a_permit_still_drops_it() {
    let mut desk = Desk::silent(FORM).await;
    desk.press("Bold").await;
    let (_, planned) = desk.rig.take::<Proposal>("dispatcher.proposal").remove(0);
    desk.statuses();
    let drops: [fn(Turn) -> Signal; 4] = [
        Signal::Withdraw,
        |_| Signal::NewScene,
        // After a restart, and from speech that began before the request.
        |_| Signal::Stop(Turn::default()),
        |turn| {
            Signal::Stop(Turn {
                number: turn.number - 1,
                ..turn
            })
        },
    ];
    let spares: [fn(Turn) -> Signal; 2] = [
        |turn| {
            Signal::Withdraw(Turn {
                number: turn.number - 1,
                ..turn
            })
        },
        Signal::Stop,
    ];
    let cases = drops
        .map(|it| (it, true))
        .into_iter()
        .chain(spares.map(|it| (it, false)));
    for ((signal, is_dropped), port) in cases.flat_map(|case| ["call", "proposal", "permit"].map(|port| (case, port))) {
        let (turn, call) = (
            desk.turn(Source::Desk),
            call("press_control", json!({ "control": "Bold" })),
        );
        let proposal = Proposal {
            call: call.clone(),
            ..Proposal::clone(&planned)
        };
        match port {
            "call" => desk.rig.send("dispatcher.call", turn, call),
            "proposal" => desk.rig.send("gate.proposal", turn, proposal),
            _ => desk
                .rig
                .send("actuator.permit", turn, Permit::mint(Arc::new(proposal), false)),
        }
        desk.desktop.state().inputs.clear();
        desk.signal(signal(turn)).await;
        let found = (desk.inputs().is_empty(), desk.statuses() == [Status::Interrupted]);
        assert_eq!(found, (is_dropped, is_dropped), "{:?} before a {port}", signal(turn));
        let was_denied = port == "proposal" && is_dropped;
        assert_eq!(desk.denials(), ["stopped"][..usize::from(was_denied)]);
    }
}

#[tokio::test]
async fn a_call_made_after_a_withdrawal_goes_ahead() {
    let mut desk = Desk::silent(FORM).await;
    let turn = desk.press("Send").await;
    desk.signal(Signal::Withdraw(turn)).await;
    desk.call(turn, "press_control", json!({ "control": "Bold" })).await;
    assert_eq!(desk.inputs(), ["press Bold"]);
}

#[tokio::test]
async fn a_permit_is_spent_once() {
    let mut desk = Desk::silent(FORM).await;
    desk.press("Bold").await;
    assert!(desk.rig.take::<Permit>("gate.permit")[0].1.spend().is_none());
}
