//! What is an order in dictation, and what is prose. The sentences are model-written and model-labelled.

use serde_json::{Value, json};

use crate::support::{Home, PrivateDesktop, wait_until};

const PROSE: [&str; 22] = [
    "I like that",
    "thanks for this",
    "open the door slowly",
    "type faster",
    "write to me soon",
    "forget about the money",
    "please save it for later in the year",
    "save your work",
    "is that right",
    "hope this helps",
    "got it",
    "note that prices rose",
    "Ann runs it",
    "call this number",
    "looking into it",
    "that was close",
    "the time",
    "I need help",
    "put the milk in the box",
    "change the body to something else",
    "add salt and pepper",
    "help",
];
const UNKNOWN_ORDERS: [&str; 9] = [
    "bold that",
    "underline it",
    "make this a heading",
    "make that red",
    "cross that out",
    "translate this into French",
    "put quotes around that",
    "italicise this sentence",
    "bold the selection",
];
/// With nothing selected, these are typed.
const LIKELY_ORDERS: [&str; 6] = [
    "please bold that",
    "centre this heading",
    "please save",
    "click italic",
    "replace oak with ash",
    "bold",
];

/// Dictates each sentence after `first`, and checks `checks` each time.
#[track_caller]
fn dictate_each(home: &Home, first: &[&str], sentences: &[&str], checks: &[Value]) {
    let mut steps = vec![json!({ "type": "start dictation" })];
    for sentence in sentences {
        steps.extend(first.iter().chain([sentence]).map(|turn| json!({ "type": turn })));
        steps.extend_from_slice(checks);
    }
    let text = "Elm Road, Elm Lane or Elm Court";
    let body = json!({ "role": "text_field", "name": "Body", "focused": true, "multiline": true, "value": text });
    let apps = json!([{ "name": "Notes", "open": true, "buttons": ["Bold", "Help"], "controls": [body] }]);
    home.write(
        "orders.yaml",
        json!({ "apps": apps, "scenarios": [{ "name": "all", "steps": steps }] }).to_string(),
    );
    assert!(
        home.run(&["test", "orders.yaml"])
            .expect_code(0)
            .stdout
            .contains("1 passed")
    );
}

fn done_by(tool: &str) -> [Value; 1] {
    [json!({ "expect": [{ "event": "verified", "tool": tool }] })]
}

fn refused() -> [Value; 2] {
    [
        json!({ "inputs": [] }),
        json!({ "expect": [{ "event": "unclear" }, { "event": "said" }] }),
    ]
}

#[test]
fn prose_is_written_though_it_looks_like_an_order() {
    let home = Home::new();
    dictate_each(&home, &[], &PROSE, &done_by("dictate_text"));
    dictate_each(
        &home,
        &["select Elm"],
        &["I like that", "thanks for this", "type faster"],
        &done_by("dictate_text"),
    );
}

#[test]
fn an_unknown_order_is_refused_and_none_is_typed_over_the_selection() {
    let home = Home::new();
    dictate_each(&home, &[], &UNKNOWN_ORDERS, &refused());
    dictate_each(
        &home,
        &["select Elm"],
        &[&UNKNOWN_ORDERS[..], &LIKELY_ORDERS].concat(),
        &refused(),
    );
}

#[test]
fn a_tool_of_ones_own_is_a_command_with_an_old_copy_of_the_rules_too() {
    let home = Home::new();
    home.write("tools/rules/dictation.yaml", super::vocabulary::old_rules());
    let tool = json!({
        "description": "Sign a letter.",
        "parameters": { "name": { "default": "Ada" } },
        "phrases": ["sign off", "sign as {name}"],
        "does": { "type_text": { "text": "Yours, {{ name }}" } },
    });
    home.write("tools/mine.yaml", json!({ "tools": { "sign": tool } }).to_string());
    dictate_each(&home, &[], &["sign off", "sign as Ada King"], &done_by("sign"));
    dictate_each(&home, &["select Elm"], &["copy that"], &done_by("copy_selection"));
    dictate_each(&home, &["select Elm"], &["bold that"], &refused());
}

#[test]
fn a_selected_file_is_copied_and_is_replaced_only_after_a_yes() {
    let (desktop, text) = (PrivateDesktop::start(), "let total = 1;\nprint(total);");
    let (home, file) = (Home::on(&desktop), desktop.home().join("sum.txt"));
    std::fs::write(&file, text).unwrap();
    desktop.open("mousepad", &[file.to_str().unwrap()], "sum.txt");
    let run = home.typed(&[
        "start dictation",
        "select all",
        "copy that",
        "bold that",
        "a fresh start",
        "no",
    ]);
    assert!(desktop.texts("mousepad").contains(&text.to_owned()), "{}", run.stdout);
    assert_eq!(desktop.output("xclip", &["-o", "-selection", "clipboard"]), text);
    let run = home
        .typed(&["start dictation", "type what you kept", "yes", "save"])
        .expect_code(0);
    assert_eq!(run.events("asked").len(), 1, "{}", run.stdout);
    assert_eq!(std::fs::read_to_string(&file).unwrap().trim_end(), "a fresh start");
}

/// Writer shows each paragraph as a field, and here the one with the caret is blank.
#[test]
fn a_selection_of_several_paragraphs_is_seen_in_a_word_processor() {
    let desktop = PrivateDesktop::start();
    let (home, settings) = (Home::on(&desktop), desktop.home().join(".config/libreoffice/4/user"));
    std::fs::create_dir_all(&settings).unwrap();
    std::fs::write(
        settings.join("registrymodifications.xcu"),
        include_str!("../hitting/libreoffice.xcu"),
    )
    .unwrap();
    desktop.open("soffice", &["--writer", "--norestore", "--nologo"], "Writer");
    wait_until("the document", || {
        (home.typed(&["start dictation"]).code == 0).then_some(())
    });
    let copy_all = || {
        desktop.output("xdotool", &["key", "ctrl+a", "ctrl+c", "sleep", "0.5"]);
        desktop.output("xclip", &["-o", "-selection", "clipboard"])
    };
    let letter = "we live on Elm Road period new line come soon period";
    let turns = [
        "start dictation",
        letter,
        "new line",
        "select all",
        "bold that",
        "a fresh start",
        "no",
        "press space",
        "no",
    ];
    let run = home.typed(&turns);
    let asked = run.texts("asked");
    assert!(
        asked.len() == 2 && asked.iter().all(|it| it.contains("We live on Elm Road. Come soon.")),
        "{}",
        run.stdout
    );
    assert!(!run.stdout.contains("kept the rest"), "{}", run.stdout);
    let shown = copy_all();
    assert!(
        shown.contains("We live on Elm Road.") && shown.contains("Come soon."),
        "{shown}"
    );
    let run = home.typed(&["type what you kept", "yes"]);
    let shown = copy_all();
    assert!(
        shown.contains("A fresh start") && !run.stdout.contains("kept the rest"),
        "{shown}\n{}",
        run.stdout
    );
}
