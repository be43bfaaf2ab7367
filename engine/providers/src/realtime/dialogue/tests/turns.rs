use sayso_desktop::Control;
use sayso_pipeline::Expectation;

use super::*;

/// A spoken turn whose call has arrived ahead of its transcript.
fn with_held_call() -> Bench {
    let mut bench = Bench::connected();
    bench.speaks(1, "open male", true);
    bench.commits("own", 1000);
    bench.starts("r1");
    bench.model_calls("r1", "c1", "open_app", json!({ "app": "Mail" }));
    bench.ends("r1", "completed");
    bench
}

fn with_open_question() -> (Bench, Call) {
    let mut bench = Bench::connected();
    bench.types(1, "send it");
    bench.starts("r1");
    bench.model_calls("r1", "c1", "press_hotkey", json!({ "keys": "control+return" }));
    bench.signal(Signal::expecting(turn(1), Expectation::Consent));
    let call = bench.calls().remove(0);
    (bench, call)
}

#[test]
fn a_call_waits_for_the_transcript_of_its_own_item() {
    let mut bench = with_held_call();
    bench.transcribes("another", "Harness, open Mail.");
    bench.wait(1990);
    assert!(bench.calls().is_empty());
    bench.transcribes("own", "Harness, open Mail.");
    assert_eq!((bench.calls().len(), bench.heard()), (1, vec!["open Mail.".to_owned()]));
}

#[test]
fn a_call_whose_transcript_is_late_or_failed_never_runs() {
    let (mut late, mut failed) = (with_held_call(), with_held_call());
    late.wait(2000);
    late.transcribes("own", "Harness, open Mail.");
    failed.server(
        "conversation.item.input_audio_transcription.failed",
        json!({ "item_id": "own" }),
    );
    for bench in [late, failed] {
        assert!(bench.calls().is_empty() && !bench.dialogue.is_busy());
        assert!(bench.errors()[0].contains("did nothing") && bench.items()[0].contains("not_run"));
    }
}

#[test]
fn failure_5_a_turn_transcribed_as_empty_runs_nothing() {
    let mut bench = with_held_call();
    bench.transcribes("own", " ");
    assert!(bench.calls().is_empty() && bench.errors().len() == 1);
}

#[test]
fn a_pause_inside_a_turn_starts_no_answer_and_the_parts_are_joined() {
    let mut bench = Bench::connected();
    (0..3).for_each(|_| bench.speaks(1, "open", false));
    bench.speaks(1, "open Mail", true);
    bench.commits("first", 900);
    assert!(bench.sent("response").is_empty());
    bench.commits("second", 2500);
    bench.transcribes("second", "Mail");
    bench.transcribes("first", "open");
    assert_eq!(
        (bench.sent("response.create").len(), bench.heard()),
        (1, vec!["open Mail".to_owned()])
    );
}

#[test]
fn a_turn_whose_end_the_server_misses_is_committed_by_hand() {
    let mut bench = Bench::connected();
    bench.speaks(1, "open Mail", true);
    bench.wait(1000);
    assert_eq!(bench.sent("input_audio_buffer.commit").len(), 1);
    bench.server("input_audio_buffer.committed", json!({ "item_id": "own" }));
    assert_eq!(bench.sent("response.create").len(), 1);
}

#[test]
fn a_dismissed_turn_is_taken_out_of_the_conversation() {
    let mut bench = Bench::connected();
    bench.speaks(1, "open", false);
    bench.commits("early", 500);
    bench.signal(Signal::Dismissed(turn(1)));
    bench.commits("late", 900);
    let deleted: Vec<_> = bench
        .sent("conversation.item.delete")
        .iter()
        .map(|it| it["item_id"].clone())
        .collect();
    assert_eq!(deleted, ["early", "late"]);
    assert!(bench.sent("response").is_empty());
}

#[test]
fn the_model_is_told_that_the_gate_waits_and_never_hears_the_answer() {
    let (mut bench, call) = with_open_question();
    bench.model_speaks("r1", "m1", "Yes, confirmed.");
    bench.ends("r1", "completed");
    assert!(bench.items()[1].contains("waiting") && bench.played().is_zero() && !bench.dialogue.is_busy());
    bench.speaks(2, "yes go", false);
    bench.signal(Signal::Resume(turn(2)));
    bench.signal(Signal::Settled {
        turn: turn(1),
        what: Expectation::Consent,
    });
    assert_eq!(
        (bench.sent("input_audio").len(), bench.sent("response.create").len()),
        (0, 1)
    );
    bench.outcome(&call, Status::Done);
    assert!(bench.items()[2].contains("has ended"));
    assert_eq!(bench.sent("response.create").len(), 2);
}

#[test]
fn the_model_may_answer_a_question_while_the_gate_waits() {
    let (mut bench, call) = with_open_question();
    bench.ends("r1", "completed");
    bench.types(2, "who is it for");
    bench.starts("r2");
    bench.model_speaks("r2", "m2", "For Ann.");
    bench.ends("r2", "completed");
    bench.outcome(&call, Status::Done);
    assert_eq!(bench.said(), ["For Ann.", "It is so."]);
    assert!(
        !bench
            .orders
            .iter()
            .any(|order| matches!(order, RealtimeEffect::Signal(Signal::Withdraw(_))))
    );
}

#[test]
fn a_new_request_withdraws_the_old_one_before_input_resumes() {
    let mut bench = Bench::connected();
    bench.types(1, "type a long text");
    bench.starts("r1");
    bench.model_calls("r1", "c1", "type_text", json!({ "text": "long" }));
    bench.orders.clear();
    bench.types(2, "no, wait");
    let signals = bench.pick(|order| {
        if let RealtimeEffect::Signal(signal) = order {
            Some(signal.clone())
        } else {
            None
        }
    });
    assert!(matches!(signals[..], [Signal::Withdraw(old), Signal::Resume(new)] if (old, new) == (turn(1), turn(2))));
}

#[test]
fn an_action_that_may_have_worked_is_not_sent_again() {
    let mut bench = Bench::connected();
    bench.types(1, "press it");
    for id in ["1", "2"] {
        bench.starts(id);
        bench.model_calls(id, id, "press_hotkey", json!({ "keys": "f5" }));
        bench.ends(id, "completed");
        bench.outcome(&bench.calls()[0], Status::Unknown);
    }
    assert_eq!(bench.calls().len(), 1);
    assert!(bench.items()[2].contains("not sent twice"));
}

#[test]
fn a_spoken_password_leaves_neither_as_sound_nor_as_text() {
    let field = Control {
        name: "Password".into(),
        secure: true,
        showing: true,
        focused: true,
        ..Control::default()
    };
    let login = Arc::new(Screen {
        controls: vec![field],
        ..Screen::default()
    });
    for (screen, said) in [(None, "my password is hunter2"), (Some(login), "hunter2")] {
        let mut bench = Bench {
            screen,
            ..Bench::connected()
        };
        // Unlike `speaks`, no revision without the words comes after the audio.
        bench.request(1, said, false, false);
        bench.step(|dialogue| {
            dialogue.audio(
                turn(1),
                &Audio {
                    rate: 24_000,
                    samples: vec![0.2; 24_000],
                },
            )
        });
        bench.request(1, said, false, false);
        bench.request(1, said, true, false);
        bench.starts("r1");
        bench.model_calls("r1", "c1", "type_text", json!({ "text": "[secret 1]" }));
        bench.model_calls("r1", "c2", "open_url", json!({ "url": "example.com/[secret 1]" }));
        let calls = bench.calls();
        assert_eq!((calls.len(), &calls[0].args["text"]), (1, &json!("hunter2")));
        bench.outcome(&calls[0], Status::Done);
        bench.drop_connection();
        bench.accept_connection();
        assert!(bench.sent("input_audio").is_empty());
        assert!(!format!("{:?}{:?}", bench.sent(""), bench.heard()).contains("hunter2"));
    }
}

#[test]
fn beside_a_password_field_the_words_of_commands_stay_readable() {
    let field = Control {
        name: "Code".into(),
        secure: true,
        showing: true,
        focused: true,
        ..Control::default()
    };
    let screen = Some(Arc::new(Screen {
        controls: vec![field],
        ..Screen::default()
    }));
    let mut bench = Bench {
        screen,
        ..Bench::connected()
    };
    bench.types(1, "Please type marmalade the zebra and open Thunar.");
    assert_eq!(bench.items(), ["Please type [secret 1] and open [secret 2]."]);
}
