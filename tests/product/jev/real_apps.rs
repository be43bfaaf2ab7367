//! The shipped pipeline in the binary, on real apps.

use serde_json::json;

use crate::stand_ins::deepgram_speak::DeepgramSpeak;
use crate::stand_ins::flux::Flux;
use crate::stand_ins::system_one::{SystemOne, WRONG_KEY};
use crate::support::{Home, Page, PrivateDesktop, VOICES, speech, wait_until};

const TYPED: [&str; 6] = ["do", "--json", "--output", "none", "--pipeline", "deepgram-jev"];

fn with_jev(home: Home, jev: &SystemOne) -> Home {
    home.with_env("TYPESAFE_BASE_URL", jev.url())
        .with_env("TYPESAFE_API_KEY", "typesafe-test-key")
}

#[test]
fn three_spoken_steps_with_a_correction_in_the_middle() {
    let said = [
        "Harness, open Mousepad, type good morning, and then type everyone.",
        "Harness, no, type good evening instead.",
    ];
    let clips = said.map(|text| speech(text, VOICES[0]));
    let (flux, jev, desktop) = (Flux::start(), SystemOne::start(), PrivateDesktop::start());
    flux.hears(&said);
    jev.picks("open Mousepad", "open_app", json!({ "app": "Mousepad" }))
        .picks("type good morning", "type_text", json!({ "text": "good morning" }))
        .picks("type everyone", "type_text", json!({ "text": "everyone" }))
        .picks("type good evening", "type_text", json!({ "text": "good evening" }))
        .answers(
            "type good evening",
            json!({ "relation": "revise", "corrected_word": "morning" }),
        );
    // The first step is still being judged when the correction comes, however slow the machine is.
    jev.behaviour().judges_only_after = Some("relation");
    let home = with_jev(Home::on(&desktop), &jev).with_env("DEEPGRAM_BASE_URL", flux.url());
    let args = [
        "run",
        "deepgram-jev",
        "--json",
        "--output",
        "none",
        "--set",
        "llm.timeout_ms=90000",
    ];
    let mut sayso = home.with_env("DEEPGRAM_API_KEY", "deepgram-test-key").start(&args);
    sayso.wait_for("ready");
    desktop.speak(&clips[0]);
    assert_eq!(sayso.wait_for("verified")["tool"], "open_app");
    desktop.speak(&clips[1]);
    for _ in 0..2 {
        assert_eq!(sayso.wait_for("verified")["outcome"], "done");
    }
    let texts = desktop.texts("mousepad");
    assert!(
        texts.iter().any(|text| text.replace(' ', "") == "goodeveningeveryone"),
        "{texts:?}"
    );
    assert_eq!(sayso.stop().iter().filter(|event| event["event"] == "acted").count(), 3);
}

#[test]
fn one_control_among_a_thousand_in_chromium() {
    let button = |number| {
        format!("<button onclick=\"fetch('/pressed/{number}'); document.title = 'Chosen'\">Item {number}</button>")
    };
    let style = "<style>button { font-size: 5px; padding: 0; width: 26px; height: 12px; overflow: hidden }</style>";
    let page = Page::serve(format!(
        "<title>Shop</title>{style}{}",
        (1..=1000).map(button).collect::<String>()
    ));
    let (jev, desktop) = (SystemOne::start(), PrivateDesktop::start());
    jev.picks("click item 737", "press_control", json!({ "control": "Item 737" }));
    desktop.browse(&page.url, "Shop");
    with_jev(Home::on(&desktop), &jev)
        .run(&[&TYPED[..], &["click item 737"]].concat())
        .expect_code(0);
    let presses = || {
        page.requests()
            .into_iter()
            .filter(|path| path.starts_with("/pressed"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        wait_until("a press", || Some(presses()).filter(|it| !it.is_empty())),
        ["/pressed/737"]
    );
    let sent = json!(jev.behaviour().requests).to_string();
    assert!(
        (1..=1000).all(|number| sent.contains(&format!("\"Item {number} #"))),
        "a control was never offered"
    );
}

#[test]
fn a_model_cannot_confirm_and_words_aside_leave_the_gates_question_open() {
    let (jev, aside) = (
        SystemOne::start(),
        ["the train leaves at noon", "handle the pending action"],
    );
    jev.picks("run touch made", "run_shell", json!({ "command": "touch made" }));
    jev.picks(aside[1], "confirm_pending_action", json!({ "confirmed": true }));
    for (answer, approvals) in [("no", 0), ("yes", 1)] {
        let turns = [&TYPED[..], &["--dry-run", "run touch made"], &aside, &[answer]].concat();
        let run = with_jev(Home::new(), &jev).run(&turns);
        let allowed = |tool: &str| {
            run.events("allowed")
                .iter()
                .filter(|event| event["tool"] == tool)
                .count()
        };
        assert_eq!(
            (allowed("confirm_pending_action"), allowed("run_shell")),
            (1, approvals),
            "{run:?}"
        );
    }
}

#[test]
fn a_refused_key_is_reported_once_and_never_shown() {
    let jev = SystemOne::start();
    let home = with_jev(Home::new(), &jev).with_env("TYPESAFE_API_KEY", WRONG_KEY);
    let run = home.run(&[&TYPED[..], &["open mail"]].concat()).expect_code(1);
    assert!(run.texts("said").concat().contains("Check TYPESAFE_API_KEY"), "{run:?}");
    assert!(!format!("{run:?}").contains(WRONG_KEY));
    assert_eq!(jev.behaviour().requests.len(), 1);
}

#[test]
fn settings_that_the_services_would_refuse_fail_the_check() {
    Home::new().run(&["check", "deepgram-jev"]).expect_code(0);
    for setting in [
        "llm.max_options=300",
        "llm.prompts=jef",
        "turns.eager_eot_threshold=0.8",
    ] {
        Home::new()
            .run(&["check", "deepgram-jev", "--set", setting])
            .expect_code(2);
    }
}

#[test]
fn the_live_selftest_exercises_each_service() {
    let (flux, voice, jev) = (Flux::start(), DeepgramSpeak::start(), SystemOne::start());
    jev.answers("twelve times twelve", json!({ "probe": "calculator" }));
    // Each Deepgram stand-in serves one of the two endpoints.
    for (url, passed) in [(flux.url(), "closed the turn"), (voice.url(), "ms of speech")] {
        let home = with_jev(Home::new(), &jev).with_env("DEEPGRAM_BASE_URL", url);
        let run = home
            .with_env("DEEPGRAM_API_KEY", "deepgram-test-key")
            .run(&["selftest", "--live"]);
        assert!(
            run.stdout.contains(passed) && run.stdout.contains("picked the calculator"),
            "{run:?}"
        );
    }
}
