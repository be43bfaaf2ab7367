//! The same on real apps, which are read back without Sayso.

use std::path::PathBuf;

use crate::stand_ins::chat::ChatStandIn;
use crate::stand_ins::realtime::{RealtimeStandIn, Script};
use crate::support::{Finished, Home, Page, PrivateDesktop, VOICES, corpus, speech, wait_until};

const ESSAY: &str = "my essay\nhas two lines";

fn open_essay(desktop: &PrivateDesktop, text: &str) {
    std::fs::write(desktop.home().join("essay.txt"), text).unwrap();
    desktop.open("mousepad", &["essay.txt"], "essay.txt");
    wait_until("the essay", || {
        desktop.texts("mousepad").contains(&text.into()).then_some(())
    });
}

#[test]
fn words_about_the_window_and_a_name_with_a_place_leave_a_document_alone() {
    let desktop = PrivateDesktop::start();
    open_essay(&desktop, ESSAY);
    let turns = [
        "move this window to workspace two",
        "change the document to landscape",
        "move the window to the next monitor",
        "set the page to A4",
        "clear the screen",
        "save this as repairs letter in my Letters folder",
    ];
    let run = Home::on(&desktop).typed(&turns).expect_code(1);
    assert_eq!(
        (run.events("acted").len(), run.texts("said").len()),
        (0, turns.len()),
        "{run:?}"
    );
    assert!(run.texts("said")[5].contains("“in my Letters folder”"), "{run:?}");
    assert!(desktop.texts("mousepad").contains(&ESSAY.into()));
}

#[test]
fn a_chain_stops_when_its_app_does_not_come_to_the_front() {
    let desktop = PrivateDesktop::start();
    let entry = "[Desktop Entry]\nType=Application\nName=Wall Clock\nExec=xclock\n";
    std::fs::write(desktop.home().join(".local/share/applications/clock.desktop"), entry).unwrap();
    open_essay(&desktop, "my essay");
    let run = Home::on(&desktop)
        .typed(&["open wall clock and select all and type private note"])
        .expect_code(1);
    assert_eq!(
        run.texts("said"),
        ["Wall Clock has started, but it isn't in front. So I stopped there."]
    );
    assert!(desktop.texts("mousepad").contains(&"my essay".into()));
}

#[test]
fn the_screen_is_read_without_its_keys_and_card_numbers() {
    let desktop = PrivateDesktop::start();
    open_essay(
        &desktop,
        "Pay with 4111 1111 1111 1111 today.\nUse sk-proj-abcdefghijklmnopqrstuvwx there.",
    );
    let said = Home::on(&desktop)
        .typed(&["read the screen"])
        .expect_code(0)
        .texts("said")
        .concat();
    assert!(said.contains("Pay with [hidden] today. Use [hidden] there."), "{said}");
}

#[test]
fn a_page_gets_what_was_named_in_full() {
    let page = Page::serve(
        "<title>Receipt</title><button aria-label='Order form' onclick=\"fetch('/button')\">Continue</button> \
         <a href=#y onclick=\"fetch('/link')\">Continue shopping</a> <a href=/news>News</a>",
    );
    let desktop = PrivateDesktop::start();
    desktop.browse(&page.url, "Receipt");
    // Its hidden name speaks of an order, so the gate asks.
    let run = Home::on(&desktop).typed(&["click continue", "yes", "open news in a new tab"]);
    let wanted = ["/button", "/news"].map(String::from);
    wait_until("both", || {
        wanted.iter().all(|path| page.requests().contains(path)).then_some(())
    });
    assert!(!page.requests().contains(&"/link".into()));
    assert_eq!(run.events("acted")[1]["tool"], "click_control", "{run:?}");
}

/// One recording: the request, a pause that outlasts the follow-up window, and then each clip of talk.
fn scene(home: &Home, request: &str, talk: &[PathBuf]) -> Finished {
    let mut parts = Vec::new();
    for (number, clip) in [speech(request, VOICES[1])].iter().chain(talk).enumerate() {
        let (part, pause) = (format!("{number}.wav"), if number == 0 { "12" } else { "2" });
        let mut sox = std::process::Command::new("sox");
        sox.arg(clip)
            .args(["-r", "16000", "-c", "1", &part, "pad", "0.3", pause])
            .current_dir(home.path());
        Finished::of(&mut sox).expect_code(0);
        parts.push(part);
    }
    Finished::of(
        std::process::Command::new("sox")
            .args(parts)
            .arg("all.wav")
            .current_dir(home.path()),
    )
    .expect_code(0);
    home.run(&["run", "--json", "--output", "none", "--input", "all.wav"])
}

const LIST: &str = "<title>List</title><input aria-label=Notes autofocus oninput=\"fetch('/typed')\">\
    <button onclick=\"fetch('/next')\">Next</button>\
    <h2>Billing</h2><button onclick=\"fetch('/billing')\">Edit</button>\
    <h2>Shipping</h2><button onclick=\"fetch('/shipping')\">Edit</button>";

/// The talk must do nothing and reach no model, with numbers up and after "Which one?".
fn assert_talk_is_ignored(talk: &[PathBuf]) {
    let (desktop, page) = (PrivateDesktop::start(), Page::serve(LIST));
    desktop.browse(&page.url, "List");
    let model = ChatStandIn::start([]);
    let home = model.serve(Home::on(&desktop));
    home.write("config.yaml", "pipeline: hybrid\n");
    for request in ["Harness, show numbers.", "Harness, click the edit button."] {
        let run = scene(&home, request, talk);
        assert_eq!(
            (run.events("heard").len(), run.events("proposed").len()),
            (1, 1),
            "{run:?}"
        );
        assert!(run.events("ignored").len() >= talk.len(), "{run:?}");
    }
    assert!(model.requests().is_empty());
    assert!(
        !page
            .requests()
            .iter()
            .any(|path| ["/typed", "/next", "/billing", "/shipping"].contains(&path.as_str()))
    );
}

#[test]
fn talk_that_fits_no_open_question_does_nothing_and_stays_here() {
    let talk = ["Type up the minutes by Friday please.", "Click next."];
    assert_talk_is_ignored(&talk.map(|words| speech(words, VOICES[0])));
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn nor_does_peoples_real_talk() {
    let talk = ["commands/next.flac", "read/1998-15444-0001.flac"];
    assert_talk_is_ignored(&talk.map(|clip| corpus().join("speech").join(clip)));
}

#[test]
fn the_sound_of_talk_that_starts_like_an_answer_is_not_sent_to_a_provider() {
    use crate::stand_ins::script::call;

    let (desktop, page) = (PrivateDesktop::start(), Page::serve(LIST));
    desktop.browse(&page.url, "List");
    let uploaded = |talk: &[PathBuf]| {
        let script = Script::new([call("press_control", serde_json::json!({ "control": "Edit" }))]);
        let model = RealtimeStandIn::start(script.hearing(&["Harness, click the edit button."]));
        let home = model.serve(Home::on(&desktop));
        home.write("config.yaml", "pipeline: realtime\n");
        assert_eq!(
            scene(&home, "Harness, click the edit button.", talk)
                .events("asked")
                .len(),
            1
        );
        let frames = model.received("input_audio_buffer.append");
        frames
            .iter()
            .map(|frame| frame["audio"].as_str().unwrap().len())
            .sum::<usize>()
    };
    let (alone, with_talk) = (
        uploaded(&[]),
        uploaded(&[speech("Two, of the guests have left already.", VOICES[0])]),
    );
    // A tenth of a second, in base64.
    assert!(
        alone > 0 && with_talk.abs_diff(alone) < 6400,
        "{alone} and {with_talk} bytes"
    );
}
