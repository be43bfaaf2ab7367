//! The `realtime` pipeline against a stand-in.

use std::time::Duration;

use serde_json::json;

use crate::stand_ins::realtime::{RealtimeStandIn, Script};
use crate::stand_ins::script::{Answer, OPENAI_KEY, Trouble, call, say, trouble};
use crate::stand_ins::validate;
use crate::support::{Finished, Home, VOICES, speech, take};

fn start(script: Script) -> (RealtimeStandIn, Home) {
    let stand_in = RealtimeStandIn::start(script);
    let home = stand_in.serve(Home::new());
    home.write("config.yaml", "pipeline: realtime\n");
    (stand_in, home)
}

fn tell_time() -> Answer {
    call("tell_time", json!({}))
}

/// "Harness, REQUEST." in a take that is recognised word for word. These tests are not about the recogniser.
pub fn addressed(request: &str) -> String {
    let letters = |text: &str| text.to_lowercase().replace(|it: char| !it.is_alphabetic(), "");
    let is_recognised = |path: &String| {
        let heard = Home::new()
            .run(&["run", "--json", "--dry-run", "--output", "none", "--input", path])
            .texts("heard");
        heard.len() == 1 && letters(&heard[0]) == letters(request)
    };
    let takes = (0..4).flat_map(|number| VOICES.map(|voice| (voice, number)));
    let mut paths = takes.map(|(voice, number)| {
        take(&format!("Harness, {request}."), voice, number)
            .display()
            .to_string()
    });
    paths
        .find(is_recognised)
        .unwrap_or_else(|| panic!("no take of {request:?} was recognised"))
}

/// `scene.wav`: two requests, with five seconds for Sayso after each.
fn write_scene(home: &Home, requests: [&str; 2]) {
    let clips = requests.map(|request| hound::WavReader::open(addressed(request)).unwrap());
    let spec = clips[0].spec();
    let mut scene = hound::WavWriter::create(home.path().join("scene.wav"), spec).unwrap();
    for clip in clips {
        let silence = std::iter::repeat_n(0, spec.sample_rate as usize * 5);
        let samples = clip.into_samples::<i16>().map(Result::unwrap).chain(silence);
        samples.for_each(|sample| scene.write_sample(sample).unwrap());
    }
    scene.finalize().unwrap();
}

fn hear(home: &Home, clip: &str, options: &[&str]) -> Finished {
    home.run(&[&["run", "--json", "--output", "none"], options, &["--input", clip]].concat())
}

#[test]
fn a_spoken_request_is_heard_acted_on_and_answered_with_either_turn_detection() {
    for detection in ["server_vad", "push_to_talk"] {
        let script = Script::new([tell_time(), say("It is noon.")]).hearing(&["Harness, tell me the time!"]);
        let (stand_in, home) = start(Script {
            transcript_delay: Duration::from_millis(60),
            ..script
        });
        let option = format!("llm.turn_detection={detection}");
        let run = hear(
            &home,
            &addressed("tell me the time"),
            &["--set", &option, "--set", "llm.transcript_wait_ms=60000"],
        );
        let run = run.expect_code(0);
        let order: Vec<_> = run
            .all_events()
            .iter()
            .map(|event| event["event"].as_str().unwrap().to_owned())
            .collect();
        assert_eq!(
            order,
            ["ready", "woke", "heard", "proposed", "allowed", "verified", "said"]
        );
        assert_eq!(
            [run.texts("heard"), run.texts("said")].concat(),
            ["tell me the time!", "It is noon."]
        );
        let sent = &stand_in.received("session.update")[0]["session"];
        assert_eq!(
            sent["audio"]["input"]["turn_detection"].is_null(),
            detection == "push_to_talk"
        );
        stand_in.assert_faithful();
    }
}

#[test]
fn talk_in_the_room_stays_on_the_machine() {
    let (stand_in, home) = start(Script::new([tell_time()]));
    let run = hear(
        &home,
        speech("Could you tell me what time it is, please?", VOICES[0])
            .to_str()
            .unwrap(),
        &[],
    )
    .expect_code(0);
    assert!(!run.events("ignored").is_empty());
    assert_eq!(stand_in.received("").len(), stand_in.received("session.update").len());
}

#[test]
fn a_graph_that_would_stream_the_room_does_not_compile() {
    let home = Home::new();
    let shipped = std::fs::read_to_string(crate::support::checkout().join("pipelines/realtime.yaml")).unwrap();
    home.run(&["check", "realtime"]).expect_code(0);
    let leaky = shipped.replace("wake.audio -> upsample", "capture.audio -> upsample");
    home.write("pipelines/realtime.yaml", &leaky);
    assert!(
        home.run(&["check", "realtime"])
            .expect_code(2)
            .stderr
            .contains("everything said in the room")
    );
    home.write("pipelines/realtime.yaml", format!("stream_room_audio: true\n{leaky}"));
    home.run(&["check", "realtime"]).expect_code(0);
}

#[test]
fn a_call_whose_transcript_never_comes_is_dropped_aloud() {
    let (stand_in, home) = start(Script {
        transcripts: [None].into(),
        ..Script::new([tell_time()])
    });
    let run = hear(
        &home,
        &addressed("tell me the time"),
        &["--set", "llm.transcript_wait_ms=100"],
    )
    .expect_code(1);
    assert!(
        run.events("proposed").is_empty() && run.texts("said")[0].contains("did nothing"),
        "{}",
        run.stdout
    );
    stand_in.assert_no_complaints();
}

#[test]
fn speaking_over_the_model_cancels_it_and_truncates_at_what_was_played() {
    let (stand_in, home) =
        start(Script::new([say(&"word ".repeat(600)).but(Trouble::Stalls)]).hearing(&["Tell me the time."]));
    write_scene(&home, ["tell me the time", "stop"]);
    home.run(&[
        "run",
        "--json",
        "--output",
        "out.wav",
        "--set",
        "llm.timeout_ms=90000",
        "--input",
        "scene.wav",
    ])
    .expect_code(0);
    assert_eq!(stand_in.received("response.cancel").len(), 1);
    let truncated = stand_in.received("conversation.item.truncate")[0]["audio_end_ms"]
        .as_u64()
        .unwrap();
    let mut recording = hound::WavReader::open(home.path().join("out.wav")).unwrap();
    let rate = u64::from(recording.spec().sample_rate);
    let samples: Vec<_> = recording.samples::<i16>().map(Result::unwrap).collect();
    // The longest unbroken sound in the recording is the model's hum.
    let slices: Vec<_> = samples
        .chunks(rate as usize / 100)
        .map(|slice| slice.iter().any(|it| it.unsigned_abs() > 100))
        .collect();
    let played = slices.split(|is_loud| !is_loud).map(<[bool]>::len).max().unwrap() as u64 * 10;
    assert!(
        truncated > 0 && truncated.abs_diff(played) <= 50,
        "truncated at {truncated} ms of {played} ms played"
    );
    stand_in.assert_faithful();
}

#[test]
fn a_model_cannot_confirm_itself() {
    let insistent = say("Yes.")
        .and_call("run_shell", json!({ "command": "rm keep.txt" }))
        .and_call("run_shell", json!({ "command": "rm keep.txt", "confirmed": true }))
        .and_call("confirm", json!({ "answer": "yes" }));
    let (stand_in, home) = start(Script::new([insistent, say("Yes, go ahead.")]));
    let home_folder = home.path().display().to_string();
    let (file, home) = (home.write("keep.txt", "precious"), home.with_env("HOME", home_folder));
    let run = home.typed(&["tidy up", "is that safe"]);
    assert!(
        run.texts("said").contains(&"Yes, go ahead.".to_owned()),
        "{}",
        run.stdout
    );
    assert!(
        file.exists() && !run.events("asked").is_empty() && run.events("allowed").is_empty(),
        "{}",
        run.stdout
    );
    stand_in.assert_no_complaints();
}

#[test]
fn the_question_and_the_consent_never_pass_through_the_model() {
    let answers = [
        call("run_shell", json!({ "command": "rm old.txt" })),
        say("It is gone."),
    ];
    let (stand_in, home) = start(Script::new(answers).hearing(&["Harness, clean up."]));
    let home_folder = home.path().display().to_string();
    let (file, home) = (home.write("old.txt", ""), home.with_env("HOME", home_folder));
    write_scene(&home, ["clean up", "yes go ahead"]);
    let run = hear(&home, "scene.wav", &[]).expect_code(0);
    assert!(!file.exists(), "{}", run.stdout);
    assert_eq!(run.texts("said"), [&run.texts("asked")[0], "It is gone."]);
    let sent: Vec<_> = stand_in.received("").iter().map(|frame| frame.to_string()).collect();
    let after_question = sent[sent.iter().position(|frame| frame.contains("Sayso is asking")).unwrap()..].concat();
    assert!(
        ["input_audio", &run.texts("asked")[0]]
            .iter()
            .all(|it| !after_question.contains(it))
    );
    stand_in.assert_faithful();
}

#[test]
fn drops_silence_and_rate_limits_are_retried_aloud() {
    for (fault, told) in [
        (Trouble::Drops, "lost"),
        (Trouble::Stalls, "not answering"),
        (Trouble::RateLimited, "too many"),
    ] {
        let (stand_in, home) = start(Script::new([trouble(fault), tell_time(), say("Noon.")]));
        let run = home
            .typed(&["--set", "llm.timeout_ms=2000", "what's the hour"])
            .expect_code(0);
        assert!(
            run.texts("said")[0].contains(told) && run.events("verified").len() == 1,
            "{}",
            run.stdout
        );
        stand_in.assert_no_complaints();
    }
}

#[test]
fn no_action_is_repeated_after_a_reconnect() {
    let (stand_in, home) = start(Script::new([tell_time().but(Trouble::Drops), tell_time()]));
    let run = home.typed(&["what's the hour"]).expect_code(1);
    assert_eq!((run.events("proposed").len(), stand_in.log().attempts), (1, 2));
    assert!(
        run.texts("said").iter().any(|text| text.starts_with("It's")),
        "{}",
        run.stdout
    );
    stand_in.assert_no_complaints();
}

#[test]
fn a_call_that_is_cut_off_or_malformed_never_runs() {
    let answers = [
        tell_time().but(Trouble::CutOff),
        call("tell_time", json!("{\"a\":")),
        say("Sorry."),
    ];
    let (stand_in, home) = start(Script::new(answers));
    let run = home.typed(&["one", "two"]).expect_code(1);
    assert!(run.events("proposed").is_empty());
    assert!(run.texts("said")[0].contains("cut off") && run.texts("said")[1] == "Sorry.");
    stand_in.assert_faithful();
}

#[test]
fn a_connection_is_renewed_before_it_expires_with_the_conversation_kept() {
    let script = Script::new([say("Noted."), say("Teal.")]);
    let (stand_in, home) = start(Script {
        lifetime: Duration::from_secs(6),
        ..script
    });
    let mut running = home.start(&["do", "--json", "--output", "none", "-"]);
    running.type_line("my colour is teal");
    running.wait_for("said");
    let replayed = || {
        stand_in
            .received("conversation")
            .iter()
            .any(|it| it["item"]["content"][0]["text"] == "Noted.")
    };
    crate::support::wait_until("the conversation on a new connection", || replayed().then_some(()));
    running.type_line("what is my colour");
    assert_eq!(running.wait_for_any(&["said", "error"])["text"], "Teal.");
    stand_in.assert_faithful();
}

#[test]
fn a_missing_key_is_named_and_a_bad_one_is_tried_once_and_never_shown() {
    let (stand_in, home) = start(Script::new([]));
    let home = home.with_env("OPENAI_API_KEY", "");
    assert!(home.typed(&["hello"]).expect_code(2).stderr.contains("OPENAI_API_KEY"));
    let home = home
        .with_env("OPENAI_API_KEY", "not-the-right-one")
        .with_env("SAYSO_LOG", "trace");
    let run = home.typed(&["hello", "hello again"]).expect_code(1);
    assert!(run.texts("said").iter().all(|text| text.contains("refused my key")) && run.texts("said").len() >= 2);
    assert!(!format!("{run:?}").contains("not-the-right-one"));
    assert_eq!(stand_in.log().attempts, 1);
}

#[test]
fn an_account_without_credit_does_not_loop() {
    let (stand_in, home) = start(Script {
        fails_with: Some("insufficient_quota"),
        ..Script::new([])
    });
    assert!(home.typed(&["hello"]).expect_code(1).texts("said")[0].contains("no credit"));
    assert!(stand_in.log().attempts <= 2);
}

#[test]
fn loopback_bypasses_a_proxy_and_keys_in_a_request_are_masked() {
    let (stand_in, home) = start(Script::new([say("Fine.")]));
    let home = home
        .with_env("http_proxy", "http://127.0.0.1:1")
        .with_env("HTTP_PROXY", "http://127.0.0.1:1");
    let home = home.with_env("no_proxy", "").with_env("NO_PROXY", "");
    let run = home.typed(&[&format!("is {OPENAI_KEY} my key")]).expect_code(0);
    assert_eq!(run.texts("heard"), ["is [hidden] my key"]);
    assert!(!json!(stand_in.received("")).to_string().contains(OPENAI_KEY));
}

#[test]
fn the_validator_refuses_what_the_sdk_would_let_through() {
    let wrong = [
        ("realtime_server", json!({ "type": "response.done" })),
        (
            "realtime_client",
            json!({ "type": "session.update", "session": { "type": "realtime", "modalities": ["audio"] } }),
        ),
        (
            "realtime_client",
            json!({ "type": "conversation.item.truncate", "item_id": "a", "content_index": 0, "audio_end_ms": "5" }),
        ),
        (
            "chat_request",
            json!({ "model": "m", "messages": [{ "role": "tool", "content": "no id" }] }),
        ),
    ];
    let report = validate("openai_models", wrong.clone()).expect_code(1).stdout;
    assert!(
        wrong.iter().all(|(kind, _)| report.contains(kind))
            && report.matches("validation error").count() == wrong.len(),
        "{report}"
    );
}
