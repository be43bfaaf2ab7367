use super::*;

#[test]
fn failure_4_a_connection_is_renewed_while_quiet_and_keeps_the_conversation() {
    let mut bench = Bench::connected();
    bench.wait(2_999_000);
    bench.types(1, "my colour is teal");
    bench.starts("r1");
    bench.model_speaks("r1", "m1", "Noted.");
    bench.ends("r1", "completed");
    bench.wait(2000);
    assert_eq!(bench.connections(), 0, "the reply is still playing");
    bench.orders.clear();
    bench.step(|dialogue| dialogue.delivered("m1", ms(1000), true));
    bench.accept_connection();
    assert_eq!((bench.connections(), bench.sent("session.update").len()), (1, 1));
    assert_eq!(bench.items(), ["my colour is teal", "Noted."]);
    assert!(bench.said().is_empty() && bench.errors().is_empty() && bench.sent("response").is_empty());
}

#[test]
fn failure_4_expiry_is_survived_without_a_word() {
    let mut bench = Bench::connected();
    bench.wait(600_000);
    bench.server("error", json!({ "error": { "code": "session_expired" } }));
    assert_eq!(
        (bench.connections(), bench.said().len(), bench.errors().len()),
        (1, 0, 0)
    );
}

#[test]
fn a_turn_that_led_to_no_action_is_sent_again() {
    let mut bench = Bench::connected();
    bench.speaks(1, "open Mail", true);
    let audio = bench.sent("input_audio_buffer.append");
    bench.orders.clear();
    bench.drop_connection();
    bench.accept_connection();
    assert_eq!(bench.sent("input_audio_buffer.append"), audio);
    assert!(bench.said()[0].contains("trying again"));
}

#[test]
fn a_turn_that_led_to_an_action_is_not() {
    let mut bench = Bench::connected();
    bench.types(1, "open Mail");
    bench.starts("r1");
    bench.model_calls("r1", "c1", "open_app", json!({ "app": "Mail" }));
    let call = bench.calls().remove(0);
    bench.orders.clear();
    bench.drop_connection();
    bench.accept_connection();
    bench.outcome(&call, Status::Done);
    assert!(bench.sent("response").is_empty() && bench.errors()[0].contains("won't repeat"));
    assert!(
        bench.sent("").iter().all(|frame| frame["item"]["call_id"].is_null()),
        "the old call's id is void"
    );
    assert_eq!(bench.said().last().unwrap(), "It is so.");
}

#[test]
fn a_silent_server_is_retried_and_then_given_up() {
    let mut bench = Bench::connected();
    bench.types(1, "hello");
    bench.wait(120_000);
    assert_eq!(
        (bench.connections(), bench.said().len(), bench.errors().len()),
        (3, 1, 1)
    );
    assert!(!bench.dialogue.is_busy());
    bench.types(2, "hello again");
    assert_eq!(bench.connections(), 4);
}

#[test]
fn a_key_that_is_refused_after_the_socket_opened_is_never_tried_again() {
    let mut bench = Bench::connected();
    bench.server(
        "error",
        json!({ "error": { "type": "invalid_request_error", "code": "invalid_api_key" } }),
    );
    bench.types(1, "hello");
    bench.wait(120_000);
    assert_eq!((bench.connections(), bench.errors().len()), (0, 2));
    assert!(bench.errors().iter().all(|text| text.contains("OPENAI_API_KEY")));
}
