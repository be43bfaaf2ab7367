//! Dictation, correction, help and spoken settings. Their finer points are in `tests/scenarios/dictation.yaml`.

mod kept;
mod orders;
mod speaker;
mod vocabulary;
mod working_day;

use serde_json::json;

use crate::stand_ins::chat::ChatStandIn;
use crate::stand_ins::flux::Flux;
use crate::stand_ins::realtime::{RealtimeStandIn, Script};
use crate::stand_ins::script::{call, say};
use crate::stand_ins::system_one::SystemOne;
use crate::support::{Home, Page, PrivateDesktop, checkout, corpus, wait_until};

#[test]
fn the_page_of_what_to_say_is_current() {
    let page = Home::new().run(&["phrases"]).expect_code(0).stdout;
    let kept = std::fs::read_to_string(checkout().join("docs/what-to-say.md")).unwrap();
    assert!(
        page == kept,
        "the tools have changed; run: sayso phrases > docs/what-to-say.md"
    );
}

#[test]
fn dictation_works_under_every_pipeline_and_reaches_no_provider_or_memory() {
    let answers = || {
        [
            call("start_dictation", json!({})),
            say("Go ahead."),
            say("Nothing much."),
        ]
    };
    let (openai, chat) = (
        RealtimeStandIn::start(Script::new(answers())),
        ChatStandIn::start([say("Nothing much.")]),
    );
    let (flux, jev, desktop) = (Flux::start(), SystemOne::start(), PrivateDesktop::start());
    jev.picks("start dictation", "start_dictation", json!({}));
    desktop.open("mousepad", &[], "Mousepad");
    for (index, pipeline) in ["local", "realtime", "deepgram-jev", "hybrid"].into_iter().enumerate() {
        let home = if pipeline == "hybrid" {
            chat.serve(Home::on(&desktop))
        } else {
            openai.serve(Home::on(&desktop))
        };
        let home = (home.with_env("DEEPGRAM_BASE_URL", flux.url()))
            .with_env("DEEPGRAM_API_KEY", "stand-in-deepgram-key")
            .with_env("TYPESAFE_BASE_URL", jev.url())
            .with_env("TYPESAFE_API_KEY", "stand-in-typesafe-key");
        let turns = [
            "start dictation",
            "hello comma zebra period",
            "replace zebra with walrus",
            "read that back",
        ];
        let orders = [
            "select walrus",
            "copy that",
            "bold that",
            "go to the end of the document",
        ];
        let turns = [turns, orders].concat();
        let run = home.typed(
            &[
                &["--pipeline", pipeline],
                &turns[..],
                &["stop dictation", "I wonder what is new"],
            ]
            .concat(),
        );
        let wanted = vec!["Hello, walrus."; index + 1].join(" ");
        assert!(
            desktop.texts("mousepad").contains(&wanted),
            "{pipeline}: {}",
            run.stdout
        );
        let remembered = home.run(&["memory", "export"]).expect_code(0).stdout;
        assert!(
            !remembered.contains("zebra") && !remembered.contains("walrus"),
            "{remembered}"
        );
    }
    for sent in [
        json!(openai.received("")),
        json!(chat.requests()),
        json!(jev.behaviour().requests),
    ]
    .map(|it| it.to_string())
    {
        assert!(sent.contains("what is new") && !sent.contains("zebra"), "{sent}");
    }
}

#[test]
fn dictated_text_is_exact_on_every_layout_and_the_clipboard_is_untouched() {
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    desktop.open("mousepad", &[], "Mousepad");
    desktop.output("sh", &["-c", "printf OLD | xclip -selection clipboard >/dev/null 2>&1"]);
    for (index, layout) in ["us", "de", "fr", "us -variant dvorak"].into_iter().enumerate() {
        desktop.output("sh", &["-c", &format!("setxkbmap {layout}")]);
        home.typed(&[
            "start dictation",
            "Age of Wonders comma déjà twelve @ new line",
            "stop dictation",
        ])
        .expect_code(0);
        let shown = desktop.texts("mousepad");
        assert!(
            shown.contains(&"Age of Wonders, déjà 12 @\n".repeat(index + 1)),
            "{layout}: {shown:?}"
        );
    }
    assert_eq!(desktop.output("xclip", &["-o", "-selection", "clipboard"]), "OLD");
}

#[test]
fn a_window_that_leaves_in_the_middle_of_a_phrase_loses_no_word() {
    let desktop = PrivateDesktop::start();
    let (home, text) = (Home::on(&desktop), "Walk on and on. ".repeat(150));
    desktop.open("mousepad", &[], "Mousepad");
    let mut sayso = home.start(&["do", "--json", "--output", "none", "-"]);
    sayso.type_line("start dictation");
    sayso.wait_for("said");
    sayso.type_line(&text);
    sayso.wait_for("acted");
    wait_until("the first words", || {
        desktop.front_title().starts_with('*').then_some(())
    });
    desktop.output("xdotool", &["getactivewindow", "windowminimize"]);
    assert!(
        sayso.wait_for("said")["text"]
            .as_str()
            .unwrap()
            .contains("I kept the rest")
    );
    desktop.output("xdotool", &["search", "--name", "Untitled.*Mousepad", "windowactivate"]);
    desktop.wait_for_front("Mousepad");
    sayso.type_line("type what you kept");
    assert_eq!(sayso.wait_for("verified")["outcome"], "done");
    assert!(desktop.texts("mousepad").iter().any(|shown| shown == text.trim()));
}

#[test]
fn nothing_is_typed_after_a_tab_that_left_the_field() {
    let page = Page::serve(
        "<title>Notes</title><textarea aria-label=Notes autofocus></textarea><button onclick=\"fetch('/sent')\">Send</button>",
    );
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    desktop.browse(&page.url, "Notes");
    wait_until("the field", || {
        (home.typed(&["click the notes field"]).code == 0).then_some(())
    });
    let click = "click the notes field";
    let turns = [
        "hello tab key see you soon",
        "stop dictation",
        click,
        "type what you kept",
        "type s\t b",
        click,
        "read everything back",
    ];
    let said = home.typed(&[&["start dictation"], &turns[..]].concat()).texts("said");
    assert!(said.iter().any(|it| it.contains("A tab leaves")), "{said:?}");
    assert_eq!(said.last().unwrap(), "Hello see you soons");
    assert!(!page.requests().contains(&"/sent".to_owned()));
    desktop.open("mousepad", &[], "Mousepad");
    home.typed(&["start dictation", "one tab key tab key more"])
        .expect_code(0);
    assert!(desktop.texts("mousepad").contains(&"One\t\tmore".to_owned()));
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn minutes_of_unbroken_speech_are_typed_whole() {
    let corpus = corpus();
    let mut clips: Vec<_> = std::fs::read_dir(corpus.join("speech/read"))
        .unwrap()
        .flatten()
        .map(|it| it.path())
        .collect();
    clips.retain(|path| path.extension().is_some_and(|ending| ending == "flac"));
    clips.sort();
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    desktop.open("mousepad", &[], "Mousepad");
    let run = speaker::dictate_recordings(&home, &clips, 120);
    let words = |text: &str| sayso_language::numbers::in_digits(&sayso_language::words::plain(text));
    let (heard, typed) = (
        words(&run.texts("heard")[1..].join(" ")),
        words(&desktop.texts("mousepad").concat()),
    );
    assert!(heard.len() > 250, "{}", run.stdout);
    assert_eq!(typed, heard);
}

#[test]
fn speed_and_brevity_outlast_a_restart_and_a_reply_can_be_repeated() {
    let home = Home::new();
    let length = || {
        home.run(&["do", "--output", "reply.wav", "what can I say about tabs"])
            .expect_code(0);
        sayso_audio::sound_file::read(&home.path().join("reply.wav"))
            .unwrap()
            .duration()
    };
    let usual = length();
    home.typed(&[
        "speak faster",
        "speak faster",
        "speak slower",
        "speak faster",
        "speak faster",
        "be brief",
    ])
    .expect_code(0);
    assert!(length() < usual.mul_f32(0.85));
    assert_eq!(home.typed(&["be more patient"]).expect_code(0).texts("said"), [""; 0]);
    let said = home
        .typed(&["what can I say about tabs", "repeat that"])
        .expect_code(0)
        .texts("said");
    assert!(said[0].contains("next tab") && said[1] == said[0], "{said:?}");
}
