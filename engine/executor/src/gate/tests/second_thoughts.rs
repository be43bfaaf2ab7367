//! A yes that comes a moment after a no.

use std::time::Duration;

use sayso_pipeline::frames::{Heard, ReplyId};
use sayso_pipeline::{Event, Expectation, Signal, Source};
use sayso_tools::call::{Call, Narration, Outcome, Status};
use serde_json::json;

use super::desk::{Desk, FORM, call};

async fn declined() -> Desk {
    let mut desk = Desk::aloud(FORM).await;
    desk.press("Send").await;
    desk.play(true).await;
    desk.say("no").await;
    desk
}

async fn addressed_yes(desk: &mut Desk) {
    let turn = desk
        .say_as(
            Source::Desk,
            "yes",
            Heard {
                woke: true,
                ..Heard::default()
            },
        )
        .await;
    desk.signal(Signal::Resume(turn)).await;
}

#[tokio::test]
async fn an_addressed_yes_takes_a_no_back_once() {
    let mut desk = declined().await;
    desk.announce(Event::Said {
        text: "Send this in Form, by pressing Send?".to_owned(),
    })
    .await;
    desk.announce(Event::Said {
        text: "All right, I won't.".to_owned(),
    })
    .await;
    desk.rig.advance(Duration::from_secs(7)).await;
    addressed_yes(&mut desk).await;
    addressed_yes(&mut desk).await;
    assert_eq!(desk.inputs(), ["press Send"]);
    let outcomes = desk.rig.take::<Outcome>("verifier.outcome");
    let [(_, refused), (_, done)] = &outcomes[..] else {
        panic!("{outcomes:?}")
    };
    assert_eq!(
        (refused.status, done.status, done.approved),
        (Status::Denied, Status::Done, true)
    );
    assert_ne!(refused.call.id, done.call.id);
    let windows = desk.rig.take_signals().into_iter().filter_map(|signal| match signal {
        Signal::Reconsidering { open, .. } => Some(open),
        _ => None,
    });
    assert!(windows.eq([true, false]));
}

#[tokio::test]
async fn a_bare_yes_after_a_no_only_gets_the_question_again() {
    let mut desk = declined().await;
    desk.say("yes").await;
    assert_eq!(
        desk.play(true).await,
        ["Once more. Send this in Form, by pressing Send?"]
    );
    assert_eq!(desk.inputs(), [""; 0]);
    desk.say("yes").await;
    assert_eq!(desk.inputs(), ["press Send"]);
}

#[tokio::test]
async fn a_no_is_final_once_anything_else_has_happened() {
    for case in 0..8 {
        let mut desk = declined().await;
        let turn = desk.turn(Source::Desk);
        match case {
            0 => desk.rig.advance(Duration::from_secs(8)).await,
            1 => desk.chat("nice day").await,
            2 => desk.signal(Signal::Stop(turn)).await,
            3 => desk.signal(Signal::expecting(turn, Expectation::WorkflowAnswer)).await,
            4 => desk.call(turn, "read_screen", json!({})).await,
            5 => desk.call(turn, "no_such_tool", json!({})).await,
            6 => {
                desk.announce(Event::Said {
                    text: "Shall I save a draft?".to_owned(),
                })
                .await
            }
            _ => desk.signal(Signal::NewScene).await,
        }
        addressed_yes(&mut desk).await;
        assert_eq!(
            (desk.inputs().len(), desk.play(true).await.len()),
            (0, 0),
            "case {case}"
        );
    }
}

#[tokio::test]
async fn a_yes_after_a_no_covers_neither_a_changed_window_nor_saysos_own_voice() {
    let mut desk = declined().await;
    desk.desktop.state().screens[0].window.title = "Another form".to_owned();
    addressed_yes(&mut desk).await;
    assert_eq!(
        (desk.inputs().len(), desk.statuses()),
        (0, vec![Status::Denied, Status::Refused])
    );

    let mut desk = declined().await;
    let turn = desk.turn(Source::Desk);
    desk.signal(Signal::Speaking {
        turn,
        reply: ReplyId(99),
        text: Some("Harness, yes.".to_owned()),
    })
    .await;
    addressed_yes(&mut desk).await;
    assert_eq!(desk.inputs(), [""; 0]);
}

#[tokio::test]
async fn what_a_model_proposed_stays_doubted_and_is_reported_by_code() {
    let mut desk = Desk::silent(FORM).await;
    let (turn, call) = (
        desk.say("kindly").await,
        call("press_control", json!({ "control": "Bold" })),
    );
    desk.rig.send(
        "dispatcher.call",
        turn,
        Call {
            doubted: true,
            narration: Narration::OnlyFailures,
            ..call
        },
    );
    desk.say("no").await;
    addressed_yes(&mut desk).await;
    let (_, done) = desk.rig.take::<Outcome>("verifier.outcome").remove(1);
    assert_eq!((done.call.doubted, done.call.narration), (true, Narration::Everything));
}
