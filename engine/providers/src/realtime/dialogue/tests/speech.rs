use super::*;

fn speaking(text: &str) -> Bench {
    let mut bench = Bench::connected();
    bench.types(1, "tell me");
    bench.starts("r1");
    bench.model_speaks("r1", "m1", text);
    bench
}

fn truncations(bench: &Bench) -> Vec<Value> {
    bench
        .sent("conversation.item.truncate")
        .iter()
        .map(|it| json!([it["item_id"], it["audio_end_ms"]]))
        .collect()
}

#[test]
fn barge_in_cancels_truncates_at_what_was_played_and_drops_the_rest() {
    let mut bench = speaking("one two three");
    bench.signal(Signal::Addressed(turn(2)));
    assert!(
        bench
            .orders
            .iter()
            .any(|order| matches!(order, RealtimeEffect::Signal(Signal::Hush(Source::Desk))))
    );
    bench.step(|dialogue| dialogue.delivered("m1", ms(1234), false));
    bench.model_speaks("r1", "m1", " four");
    bench.model_calls("r1", "c1", "open_app", json!({ "app": "Mail" }));
    bench.ends("r1", "cancelled");
    assert_eq!(bench.sent("response.cancel")[0]["response_id"], "r1");
    assert_eq!(truncations(&bench), [json!(["m1", 1234])]);
    assert_eq!(
        (bench.played(), bench.calls().len(), bench.sent("response.create").len()),
        (ms(3000), 0, 1)
    );
}

#[test]
fn failure_1_a_response_is_asked_for_only_when_none_is_running() {
    let mut bench = Bench::connected();
    bench.types(1, "first");
    bench.types(2, "second");
    assert!(
        bench.sent("response.cancel").is_empty(),
        "a cancel before the start would do nothing"
    );
    bench.starts("r1");
    assert_eq!(
        (bench.sent("response.cancel").len(), bench.sent("response.create").len()),
        (1, 1)
    );
    bench.ends("r1", "cancelled");
    assert_eq!(bench.sent("response.create").len(), 2);
    bench.server(
        "error",
        json!({ "error": { "code": "conversation_already_has_active_response" } }),
    );
    bench.ends("unseen", "completed");
    assert_eq!((bench.sent("response.create").len(), bench.errors().len()), (3, 0));
}

#[test]
fn failure_2_played_time_is_counted_by_item_and_capped() {
    let mut bench = speaking("one two three");
    bench.ends("r1", "completed");
    bench.step(|dialogue| dialogue.delivered("m1", ms(3000), true));
    bench.types(2, "more");
    bench.starts("r2");
    bench.model_speaks("r2", "m2", "four five");
    bench.ends("r2", "completed");
    bench.step(|dialogue| dialogue.delivered("m2", ms(57_000), false));
    assert_eq!(truncations(&bench), [json!(["m2", 2000])]);
}

#[test]
fn failure_3_an_item_with_no_audio_is_not_truncated() {
    let mut bench = Bench::connected();
    bench.types(1, "tell me");
    bench.starts("r1");
    bench.server(
        "response.output_audio_transcript.delta",
        json!({ "response_id": "r1", "item_id": "m1", "delta": "So" }),
    );
    bench.signal(Signal::Stop(turn(2)));
    bench.ends("r1", "cancelled");
    assert_eq!(
        (
            bench.sent("response.cancel").len(),
            truncations(&bench).len(),
            bench.said().len()
        ),
        (1, 0, 0)
    );
    assert!(!bench.dialogue.is_busy());
}

#[test]
fn failure_5_history_keeps_only_the_words_that_were_played() {
    let mut bench = speaking("one two three four");
    bench.ends("r1", "completed");
    bench.signal(Signal::Stop(turn(2)));
    bench.step(|dialogue| dialogue.delivered("m1", ms(2100), false));
    bench.orders.clear();
    bench.drop_connection();
    bench.accept_connection();
    assert_eq!(bench.items(), ["tell me", "one two"]);
}

#[test]
fn an_interruption_that_comes_to_nothing_lets_the_model_go_on() {
    let mut bench = speaking("one");
    bench.signal(Signal::Addressed(turn(2)));
    bench.ends("r1", "cancelled");
    bench.signal(Signal::Resume(turn(2)));
    assert_eq!(bench.sent("response.create").len(), 2);
}
