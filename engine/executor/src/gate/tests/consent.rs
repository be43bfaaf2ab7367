//! What does and does not answer a question.

use std::time::Duration;

use sayso_pipeline::frames::{Heard, ReplyId};
use sayso_pipeline::{Blueprint, Ending, Event, Expectation, Services, Session, Signal, Source, Turn};
use sayso_tools::call::{Call, Outcome, Status};
use serde_json::{Value, json};

use super::desk::{Desk, FORM, call, library};
use crate::gate::GateSettings;

const NOTHING: [&str; 0] = [];

#[tokio::test]
async fn a_yes_covers_one_action_once_and_every_verdict_is_logged() {
    let mut desk = Desk::aloud(FORM).await;
    desk.press("Bold").await;
    desk.press("Send").await;
    assert_eq!(desk.play(true).await, ["Send this in Form, by pressing Send?"]);
    assert_eq!(desk.inputs(), ["press Bold"]);
    desk.say("Yes, please.").await;
    desk.chat("yes").await;
    desk.press("Send").await;
    desk.play(true).await;
    desk.say("no").await;
    desk.rig.advance(Duration::from_secs(8)).await;
    desk.chat("yes").await;
    assert_eq!(desk.inputs(), ["press Bold", "press Send"]);
    let outcomes = desk.rig.take::<Outcome>("verifier.outcome");
    let outcomes: Vec<_> = outcomes.iter().map(|(_, it)| (it.status, it.approved)).collect();
    assert_eq!(
        outcomes,
        [(Status::Done, false), (Status::Done, true), (Status::Denied, false)]
    );

    let entry =
        |line: &str| serde_json::from_str::<Value>(line).map(|it| json!([it["version"], it["verdict"], it["why"]]));
    let logged: Value = desk.audit().lines().map(|line| entry(line).unwrap()).collect();
    assert_eq!(
        logged,
        json!([[1, "allowed", null], [1, "approved", "send"], [1, "denied", "declined"]])
    );
    let expectations = desk.rig.take_signals().into_iter().filter_map(|signal| match signal {
        Signal::Expecting {
            what: Expectation::Consent,
            ..
        } => Some(true),
        Signal::Settled {
            what: Expectation::Consent,
            ..
        } => Some(false),
        _ => None,
    });
    assert!(expectations.eq([true, false, true, false]));
    assert_eq!(desk.rig.stop().0, Ending::AllWentWell);
}

#[tokio::test]
async fn a_talking_room_approves_nothing_and_a_real_yes_still_does() {
    let mut desk = Desk::aloud(FORM).await;
    desk.press("Send").await;
    desk.play(true).await;
    for text in [
        "okay",
        "so the remote should be cheap",
        "yeah",
        "mm hmm",
        "yes we could do that",
        "yes but wait",
        "right",
    ] {
        desk.chat(text).await;
        desk.play(true).await;
    }
    desk.say_as(
        Source::Desk,
        "yes",
        Heard {
            doubtful: true,
            ..Heard::default()
        },
    )
    .await;
    desk.say_as(
        Source::Console,
        "yes",
        Heard {
            typed: true,
            ..Heard::default()
        },
    )
    .await;
    assert_eq!(desk.inputs(), NOTHING);
    desk.say("go ahead").await;
    assert_eq!(desk.inputs(), ["press Send"]);
}

#[tokio::test]
async fn its_own_question_approves_nothing_even_unflagged_and_a_stop_over_it_works() {
    let mut desk = Desk::aloud(FORM).await;
    desk.press("Delete").await;
    for echo in ["say yes to delete it", "yes, delete it", "yes"] {
        desk.chat(echo).await;
    }
    let stop = desk.turn(Source::Desk);
    desk.signal(Signal::Stop(stop)).await;
    desk.play(true).await;
    desk.say("yes").await;
    assert_eq!((desk.inputs().len(), desk.statuses()), (0, vec![Status::Interrupted]));
}

#[tokio::test]
async fn the_echo_of_a_re_ask_that_suggests_a_word_approves_nothing() {
    let mut desk = Desk::aloud(FORM).await;
    desk.press("Send").await;
    desk.play(true).await;
    desk.chat("yeah").await;
    desk.chat("confirm").await;
    assert!(desk.play(true).await[0].contains("say confirm") && desk.inputs().is_empty());
}

#[tokio::test]
async fn a_model_can_neither_call_nor_speak_its_own_approval() {
    let mut desk = Desk::aloud(FORM).await;
    let turn = desk.press("Send").await;
    desk.play(true).await;
    desk.call(turn, "confirm_pending_action", json!({ "confirmed": true }))
        .await;
    desk.request("confirm_pending_action", json!({ "confirmed": true }))
        .await;
    let outcomes = desk.rig.take::<Outcome>("verifier.outcome");
    assert!(outcomes.len() == 2 && outcomes.iter().all(|(_, it)| it.text.ends_with("by pressing Send?")));

    let (reply, played) = (ReplyId(999), Duration::from_secs(1));
    desk.rig.signal(Signal::Speaking {
        turn,
        reply,
        text: Some("Yes.".to_owned()),
    });
    desk.say("yes").await;
    desk.signal(Signal::Delivered {
        turn,
        reply,
        played,
        whole: true,
    })
    .await;
    assert_eq!(desk.inputs(), NOTHING);
    assert!(desk.play(true).await[0].starts_with("Once more."));
    desk.say("yes").await;
    assert_eq!(desk.inputs(), ["press Send"]);
    desk.request("confirm_pending_action", json!({})).await;
    assert_eq!(
        desk.rig.take::<Outcome>("verifier.outcome")[1].1.text,
        "Nothing is waiting for an answer."
    );
}

#[tokio::test]
async fn a_question_that_was_cut_off_is_asked_again() {
    let mut desk = Desk::aloud(FORM).await;
    desk.press("Send").await;
    desk.play(false).await;
    desk.say("yes").await;
    desk.rig.advance(Duration::from_secs(2)).await;
    assert_eq!((desk.inputs().len(), desk.play(true).await.len()), (0, 1));
    desk.say("yes").await;
    assert_eq!(desk.inputs(), ["press Send"]);
}

#[tokio::test]
async fn a_late_yes_needs_the_wake_phrase_and_then_the_question_lapses() {
    let woke = || Heard {
        woke: true,
        ..Heard::default()
    };
    let mut desk = Desk::silent(FORM).await;
    desk.press("Send").await;
    desk.rig.advance(Duration::from_secs(16)).await;
    desk.say("yes").await;
    assert!(desk.play(true).await[1].contains("say Harness first") && desk.inputs().is_empty());
    desk.say_as(Source::Desk, "yes", woke()).await;
    desk.press("Delete").await;
    desk.rig.advance(Duration::from_secs(61)).await;
    desk.say_as(Source::Desk, "yes", woke()).await;
    assert_eq!(desk.inputs(), ["press Send"]);
    assert_eq!(desk.denials(), ["expired"]);
    assert_eq!(desk.rig.stop().0, Ending::FellShort);
}

#[tokio::test]
async fn a_new_request_ends_the_question_and_a_models_look_does_not() {
    let mut desk = Desk::silent(FORM).await;
    let first = desk.press("Send").await;
    desk.call(first, "read_screen", json!({})).await;
    let vague = desk.say("uh huh").await;
    desk.call(vague, "read_screen", json!({})).await;
    assert_eq!((desk.denials().len(), desk.statuses()), (0, vec![Status::Done; 2]));
    desk.press("Delete").await;
    desk.say("yes").await;
    desk.press("Send").await;
    desk.request("read_screen", json!({})).await;
    desk.chat("yes").await;
    assert_eq!(desk.inputs(), ["press Delete"]);
    assert_eq!(desk.denials(), ["superseded"; 2]);
}

#[tokio::test]
async fn the_same_turn_cannot_swap_the_question_for_another() {
    let mut desk = Desk::silent(FORM).await;
    let turn = desk.press("Send").await;
    desk.rig.send(
        "dispatcher.call",
        turn,
        Call {
            doubted: true,
            ..call("read_screen", json!({}))
        },
    );
    desk.say("yes").await;
    assert_eq!(desk.denials(), ["busy"]);
    assert_eq!(desk.inputs(), ["press Send"]);
}

#[tokio::test]
async fn a_yes_does_not_cover_a_draft_that_has_changed() {
    let chat =
        "[{ name: Talk, open: true, buttons: [Send], controls: [{ role: text_field, value: hi, focused: true }] }]";
    let mut desk = Desk::silent(chat).await;
    desk.press("Send").await;
    desk.desktop.state().screens[0].controls[1].value = Some("something else".to_owned());
    desk.say("yes").await;
    assert_eq!((desk.inputs().len(), desk.statuses()), (0, vec![Status::Refused]));
}

#[tokio::test]
async fn a_run_that_ends_on_a_question_denies_it_and_falls_short() {
    let mut desk = Desk::silent(FORM).await;
    desk.press("Send").await;
    let Desk { rig, folder, .. } = desk;
    assert_eq!(rig.stop().0, Ending::FellShort);
    assert!(
        std::fs::read_to_string(folder.path().join("audit.jsonl"))
            .unwrap()
            .contains("unanswered")
    );
}

#[tokio::test]
async fn a_dry_run_asks_but_sends_and_logs_nothing() {
    let mut desk = Desk::with(FORM, |session| session.dry_run = true).await;
    desk.press("Bold").await;
    desk.press("Send").await;
    desk.say("yes").await;
    assert_eq!((desk.statuses(), desk.inputs().len()), (vec![Status::Rehearsed; 2], 0));
    assert_eq!(desk.folder.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_reply_is_no_echo_if_it_is_typed_or_sayso_is_silent() {
    for typed in [true, false] {
        let mut desk = if typed {
            Desk::aloud(FORM).await
        } else {
            Desk::silent(FORM).await
        };
        let turn = desk.press("Send").await;
        desk.play(true).await;
        desk.rig.signal(Signal::Speaking {
            turn,
            reply: ReplyId(999),
            text: Some("Yes.".to_owned()),
        });
        desk.say_as(
            Source::Desk,
            "yes",
            Heard {
                typed,
                ..Heard::default()
            },
        )
        .await;
        assert_eq!(desk.inputs(), ["press Send"]);
    }
}

#[tokio::test]
async fn only_a_finished_reply_lets_suspended_work_go_on() {
    let mut desk = Desk::silent(FORM).await;
    desk.press("Send").await;
    for (text, is_final, resumes) in [
        ("wait", false, false),
        ("scroll down", true, false),
        ("wait", true, true),
    ] {
        desk.rig.take_signals();
        let turn = desk.turn(Source::Desk);
        desk.rig.send(
            "gate.heard",
            turn,
            Heard {
                text: text.to_owned(),
                is_final,
                ..Heard::default()
            },
        );
        desk.rig.settle().await;
        assert_eq!(
            desk.rig.take_signals().iter().any(|it| matches!(it, Signal::Resume(_))),
            resumes,
            "{text}"
        );
    }
}

#[tokio::test]
async fn a_later_turns_question_or_failure_ends_the_question() {
    let (mut desk, text) = (Desk::silent(FORM).await, String::new);
    for event in [
        Event::Asked {
            tool: text(),
            text: text(),
        },
        Event::Error { text: text() },
    ] {
        let turn = desk.press("Send").await;
        for number in [turn.number - 1, turn.number] {
            desk.rig.emit(Turn { number, ..turn }, event.clone());
        }
        desk.announce(Event::Said { text: text() }).await;
        assert_eq!(desk.denials(), NOTHING);
        desk.announce(event).await;
        assert_eq!(desk.denials(), ["superseded"]);
    }
}

#[tokio::test]
async fn an_action_after_a_vague_reply_is_a_new_request() {
    let mut desk = Desk::silent(FORM).await;
    desk.press("Send").await;
    let vague = desk.say("uh huh").await;
    desk.call(vague, "press_control", json!({ "control": "Bold" })).await;
    desk.say("yes").await;
    assert_eq!(
        (desk.denials(), desk.inputs()),
        (vec!["superseded".to_owned()], vec!["press Bold".to_owned()])
    );
}

#[test]
fn rules_that_do_not_load_are_reported_by_the_gates_check() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("tools/rules")).unwrap();
    let text = library()
        .read("tools/rules/consent.yaml")
        .unwrap()
        .text
        .replace("[yeah, ", "[yes, yeah, ");
    std::fs::write(folder.path().join("tools/rules/consent.yaml"), text).unwrap();
    let services = Services::new(
        Session::scratch(folder.path()),
        library().with_user_folder(folder.path()),
    )
    .unwrap();
    services.provide(std::sync::Arc::new(sayso_tools::action::Primitives::default()));
    let problems = GateSettings::default().check(&services.into()).unwrap_err().to_string();
    assert!(
        problems.contains("`yes` is in two lists") && problems.contains("`Yes.` comes out as Vague"),
        "{problems}"
    );
}
