//! The `hybrid` pipeline with a chat stand-in, the cost totals and the live check.

use serde_json::{Value, json};

use crate::stand_ins::chat::ChatStandIn;
use crate::stand_ins::deepgram_speak::DeepgramSpeak;
use crate::stand_ins::flux::Flux;
use crate::stand_ins::realtime::{RealtimeStandIn, Script};
use crate::stand_ins::script::{Answer, OPENAI_KEY, Trouble, call, say, trouble};
use crate::stand_ins::system_one::SystemOne;
use crate::support::{Home, checkout};

/// No template fits it.
const OPEN_QUESTION: &str = "how long until the shops shut";

fn hybrid(home: Home) -> Home {
    home.write("config.yaml", "pipeline: hybrid\n");
    home
}

fn start(answers: impl IntoIterator<Item = Answer>) -> (ChatStandIn, Home) {
    let stand_in = ChatStandIn::start(answers);
    let home = hybrid(stand_in.serve(Home::new()));
    (stand_in, home)
}

fn tell_time() -> Answer {
    call("tell_time", json!({}))
}

#[test]
fn what_templates_settle_needs_neither_network_nor_key() {
    let (stand_in, home) = start([]);
    assert_eq!(
        home.typed(&["what time is it"]).expect_code(0).events("verified").len(),
        1
    );
    assert!(stand_in.requests().is_empty());
    let keyless = hybrid(Home::new());
    let run = keyless
        .typed(&[
            "--set",
            "llm.key_variable=OPENAI_API_KEY",
            "what time is it",
            OPEN_QUESTION,
        ])
        .expect_code(1);
    assert!(
        run.events("verified").len() == 1 && run.texts("error")[0].contains("OPENAI_API_KEY"),
        "{}",
        run.stdout
    );
}

#[test]
fn the_rest_goes_to_the_model_which_takes_steps_and_is_spoken_by_sentence() {
    let (stand_in, home) = start([
        tell_time().and_call("tell_time", json!("")),
        say("Two hours. You have time!"),
    ]);
    let run = home.typed(&[OPEN_QUESTION]).expect_code(0);
    assert_eq!((run.texts("heard").len(), run.events("verified").len()), (1, 2));
    assert_eq!(run.texts("said"), ["Two hours.", "You have time!"]);
    let last = stand_in.requests().pop().unwrap();
    let roles: Vec<_> = last["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|message| message["role"].clone())
        .collect();
    assert_eq!(roles, ["system", "user", "assistant", "tool", "tool"]);
    stand_in.assert_faithful();
}

#[test]
fn one_line_hands_the_rest_to_system_one_instead() {
    let jev = SystemOne::start();
    jev.picks(OPEN_QUESTION, "tell_time", json!({}));
    let home = hybrid(
        Home::new()
            .with_env("TYPESAFE_BASE_URL", jev.url())
            .with_env("TYPESAFE_API_KEY", "stand-in-key"),
    );
    let shipped = std::fs::read_to_string(checkout().join("pipelines/hybrid.yaml")).unwrap();
    let switched = shipped.lines().map(|line| {
        if line.starts_with("  llm:") {
            "  llm: { system_one: {} }"
        } else {
            line
        }
    });
    home.write("pipelines/hybrid.yaml", switched.collect::<Vec<_>>().join("\n"));
    let run = home.typed(&[OPEN_QUESTION]).expect_code(0);
    assert_eq!(
        (run.texts("heard").len(), &run.events("verified")[0]["tool"]),
        (1, &json!("tell_time"))
    );
}

#[test]
fn a_sentence_is_spoken_before_the_answer_ends() {
    let (_stand_in, home) = start([say("Quite soon. They shut at").but(Trouble::Stalls)]);
    let mut running = home.start(&[
        "do",
        "--json",
        "--output",
        "none",
        "--set",
        "llm.timeout_ms=600000",
        OPEN_QUESTION,
    ]);
    assert_eq!(running.wait_for("said")["text"], "Quite soon.");
}

#[test]
fn faults_are_retried_aloud_and_a_call_from_a_broken_stream_never_runs() {
    for fault in [Trouble::Drops, Trouble::Stalls, Trouble::RateLimited] {
        let (_stand_in, home) = start([tell_time(), tell_time().but(fault), say("Soon.")]);
        let run = home
            .typed(&["--set", "llm.timeout_ms=1500", OPEN_QUESTION])
            .expect_code(0);
        assert!(
            run.texts("said")[0].contains("trying again") && run.events("proposed").len() == 1,
            "{}",
            run.stdout
        );
    }
    let (stand_in, home) = start([Trouble::RateLimited; 9].map(trouble));
    assert!(home.typed(&[OPEN_QUESTION]).expect_code(1).texts("said")[1].contains("Wait a minute"));
    assert_eq!(stand_in.requests().len(), 3);
}

#[test]
fn a_bad_key_is_tried_once_and_a_named_server_is_not_given_openais() {
    let (stand_in, home) = start([say("Soon.")]);
    let home = home.with_env("OPENAI_API_KEY", "not-the-right-one");
    let run = home.typed(&[OPEN_QUESTION, OPEN_QUESTION]).expect_code(1);
    assert!(run.texts("error").len() == 2 && !format!("{run:?}").contains("not-the-right-one"));
    home.typed(&["--set", &format!("llm.base_url={}", stand_in.url()), OPEN_QUESTION])
        .expect_code(0);
    assert_eq!(
        stand_in.log.lock().unwrap().keys,
        [Some("Bearer not-the-right-one".to_owned()), None]
    );
}

#[test]
fn steps_and_history_are_bounded() {
    let (stand_in, home) = start((0..3).map(|_| tell_time()).chain([say("Soon.")]));
    let run = home.typed(&[
        "--set",
        "llm.max_steps=3",
        "--set",
        "llm.history_bytes=200",
        OPEN_QUESTION,
        OPEN_QUESTION,
    ]);
    assert!(run.texts("error")[0].contains("too many steps") && run.events("verified").len() == 3);
    assert_eq!(stand_in.requests()[3]["messages"].as_array().unwrap().len(), 2);
}

#[test]
fn after_a_no_the_model_gets_no_second_try() {
    let remove = || call("run_shell", json!({ "command": "rm keep.txt" }));
    let (stand_in, home) = start([remove(), remove()]);
    let folder = home.path().display().to_string();
    let (file, home) = (home.write("keep.txt", ""), home.with_env("HOME", folder));
    let run = home.typed(&[OPEN_QUESTION, "no"]);
    assert_eq!(
        (
            run.events("asked").len(),
            run.events("denied").len(),
            stand_in.requests().len()
        ),
        (1, 1, 1)
    );
    assert!(file.exists());
}

#[test]
fn costs_are_opt_in_persist_mark_missing_usage_and_reset() {
    let (_stand_in, home) = start([say("A."), say("B."), say("C."), trouble(Trouble::Drops), say("D.")]);
    let totals = || serde_json::from_str::<Value>(&home.run(&["costs", "--json"]).expect_code(0).stdout).unwrap();
    let ask = || home.typed(&[OPEN_QUESTION]).expect_code(0);
    ask();
    assert_eq!(totals()["providers"], json!({}));
    home.run(&["costs", "--on"]).expect_code(0);
    _ = (ask(), ask());
    assert_eq!(
        totals()["providers"]["OpenAI"]["units"],
        json!({ "input_tokens": 2000.0, "output_tokens": 200.0 })
    );
    assert!(home.run(&["costs"]).stdout.contains("OpenAI: $0.0024\n"));
    ask();
    assert!(home.run(&["costs"]).stdout.contains("$0.0036 or more (incomplete"));
    home.write("costs.json", "{");
    assert!(home.run(&["costs"]).expect_code(1).stderr.contains("--reset"));
    home.run(&["costs", "--reset"]).expect_code(0);
    assert_eq!(
        (&totals()["providers"], &totals()["counting"]),
        (&json!({}), &json!(true))
    );
}

#[test]
fn the_live_check_tries_each_provider_that_has_a_key() {
    assert!(
        Home::new()
            .run(&["selftest", "--live"])
            .expect_code(2)
            .stderr
            .contains("DEEPGRAM_API_KEY")
    );
    let stand_in = RealtimeStandIn::start(Script::new([say("Ready.")]));
    let verdicts = |home: &Home, code| {
        let run = home.run(&["selftest", "--live"]).expect_code(code);
        assert!(!run.stdout.contains(OPENAI_KEY));
        run.stdout
            .lines()
            .map(|line| line.split(' ').next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let home = stand_in.serve(Home::new());
    assert_eq!(verdicts(&home, 0), ["ok", "ok", "skipped", "skipped", "skipped"]);
    let home = home
        .with_env("OPENAI_API_KEY", "wrong")
        .with_env("TYPESAFE_API_KEY", "for-a-closed-port");
    assert_eq!(verdicts(&home, 1), ["FAILED", "FAILED", "skipped", "skipped", "FAILED"]);
    stand_in.assert_no_complaints();
    // Each stand-in serves one of Deepgram's two paths, so the other check fails.
    let (flux, voice, jev) = (Flux::start(), DeepgramSpeak::start(), SystemOne::start());
    let home = Home::new()
        .with_env("DEEPGRAM_API_KEY", "stand-in-key")
        .with_env("TYPESAFE_API_KEY", "stand-in-key");
    let home = home
        .with_env("DEEPGRAM_BASE_URL", flux.url())
        .with_env("TYPESAFE_BASE_URL", jev.url());
    assert_eq!(verdicts(&home, 1), ["skipped", "skipped", "ok", "FAILED", "ok"]);
    assert_eq!(
        verdicts(&home.with_env("DEEPGRAM_BASE_URL", voice.url()), 1)[2..],
        ["FAILED", "ok", "ok"]
    );
}
