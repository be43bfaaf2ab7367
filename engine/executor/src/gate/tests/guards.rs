//! What is refused outright, and what the questions say.

use sayso_pipeline::Event;
use sayso_tools::call::{Call, Status};
use serde_json::{Value, json};

use super::desk::{Desk, FORM, add_tools, call};

const LOGIN: &str =
    "[{ name: Login, open: true, controls: [{ role: text_field, name: Secret, secure: true, focused: true }] }]";

fn terminal(shown: &str) -> String {
    format!("[{{ name: Shell, open: true, controls: [{{ role: terminal, focused: true, value: {shown:?} }}] }}]")
}

async fn question(apps: &str, tool: &str, args: Value) -> String {
    let mut desk = Desk::silent(apps).await;
    desk.request(tool, args).await;
    assert_eq!(desk.inputs(), [""; 0]);
    desk.play(true).await.concat()
}

#[tokio::test]
async fn nothing_goes_to_a_lock_screen_or_to_saysos_own_windows() {
    let mut desk = Desk::silent(FORM).await;
    desk.desktop.state().locked = true;
    desk.press("Send").await;
    desk.desktop.state().locked = false;
    desk.desktop.state().screens[0].window.pid = std::process::id();
    desk.press("Bold").await;
    desk.desktop.state().screens[0].window.pid = 1;
    desk.desktop.state().screens[0].window.title = "Memory · Sayso console - Chromium".to_owned();
    desk.request("press_hotkey", json!({ "keys": "return" })).await;
    assert_eq!(desk.denials(), ["locked", "own_window", "own_window"]);
    assert_eq!(desk.inputs(), [""; 0]);
}

#[tokio::test]
async fn nothing_goes_to_the_terminal_that_turns_are_read_from() {
    let reading =
        |session: &mut sayso_pipeline::Session| session.input = sayso_pipeline::InputChoice::Typed(vec!["-".into()]);
    let mut desk = Desk::with(&terminal("$ "), reading).await;
    desk.desktop.state().screens[0].window.pid = std::os::unix::process::parent_id();
    desk.request("type_text", json!({ "text": "yes" })).await;
    assert_eq!(
        (desk.denials(), desk.inputs().len()),
        (vec!["own_terminal".to_owned()], 0)
    );
}

#[tokio::test]
async fn a_password_field_takes_only_what_the_person_asked_to_put_there() {
    let mut desk = Desk::silent(LOGIN).await;
    for (said, text) in [("type hello", "hello"), ("my password is long", "my password is long")] {
        let turn = desk.say(said).await;
        desk.call(turn, "type_text", json!({ "text": text })).await;
    }
    for keys in ["a", "space", "control+v"] {
        desk.request("press_hotkey", json!({ "keys": keys })).await;
    }
    assert_eq!(desk.denials(), ["password_field"; 5]);

    let turn = desk.say("fill in my password").await;
    desk.call(turn, "type_text", json!({ "text": "guess" })).await;
    let asked = desk.play(true).await.concat();
    assert!(
        asked.contains("password field") && !asked.contains("guess") && desk.inputs().is_empty(),
        "{asked}"
    );

    let turn = desk.say("Type Xq7 in the password field.").await;
    desk.call(turn, "type_text", json!({ "text": "xq7", "field": "password" }))
        .await;
    desk.request("press_hotkey", json!({ "keys": "control+a" })).await;
    assert_eq!(desk.inputs(), ["type x", "type q", "type 7", "key control+a"]);
    let traces = format!("{:?} {}", desk.rig.take_records(), desk.audit());
    assert!(!traces.contains("xq7") && !traces.contains("guess"), "{traces}");
}

#[tokio::test]
async fn a_terminals_password_prompt_is_a_password_field() {
    let mut desk = Desk::silent(&terminal("$ sudo ls\n[sudo] password for ann: ")).await;
    desk.request("type_text", json!({ "text": "hello" })).await;
    assert_eq!(desk.denials(), ["password_field"]);
    let turn = desk.say("type xq7 as the password and enter").await;
    desk.call(turn, "type_text", json!({ "text": "xq7\n" })).await;
    let asked = desk.play(true).await.concat();
    assert!(
        asked.starts_with("Press return") && !asked.contains("xq7") && !desk.audit().contains("xq7"),
        "{asked}"
    );
    assert!(!format!("{:?}", desk.rig.take_records()).contains("xq7"));
}

#[tokio::test]
async fn questions_name_the_exact_action() {
    let enter = || json!({ "keys": "return" });
    let shell = terminal("old output\nann@box:~$ rm -r build\n\n");
    assert_eq!(
        question(&shell, "press_hotkey", enter()).await,
        "Run “rm -r build” in Shell?"
    );
    assert_eq!(
        question(&terminal("$ "), "type_text", json!({ "text": "ls\n" })).await,
        "Run “ls” in Shell?"
    );
    let chat =
        "[{ name: Talk, open: true, controls: [{ role: text_field, name: Message, value: See you, focused: true }] }]";
    assert_eq!(
        question(chat, "press_hotkey", enter()).await,
        "Send “See you” in Talk, by pressing return?"
    );
    let dialog =
        "[{ name: Files, open: true, dialog: true, buttons: [OK], controls: [{ role: label, name: 'Erase it?' }] }]";
    assert_eq!(
        question(dialog, "press_control", json!({ "control": "OK" })).await,
        "The dialog says: Erase it? Press OK?"
    );

    let chain = "git add a.txt && git commit -m x && git push";
    let asked = question("[]", "run_shell", json!({ "command": chain })).await;
    assert!(
        asked.contains("“git push” would push commits") && asked.ends_with(&format!("Run “{chain}”?")),
        "{asked}"
    );
}

#[tokio::test]
async fn a_forbidden_line_is_refused_in_a_terminal_as_in_run_shell() {
    let mut desk = Desk::with(&terminal("$ sayso do "), |session| session.dry_run = true).await;
    desk.request("type_text", json!({ "text": "yes\n" })).await;
    desk.request("run_shell", json!({ "command": "sayso do yes" })).await;
    assert_eq!(desk.denials(), ["forbidden"; 2]);
}

#[tokio::test]
async fn editing_saysos_settings_asks() {
    let mut desk = Desk::silent(
        "[{ name: Editor, open: true, controls: [{ role: text_field, multiline: true, focused: true }] }]",
    )
    .await;
    desk.desktop.state().screens[0].window.title = format!("{}/config.yaml - Editor", desk.folder.path().display());
    desk.request("type_text", json!({ "text": "a" })).await;
    assert!(desk.play(true).await[0].contains("my own safety settings"));
    desk.desktop.state().screens[0].window.title = format!("{}/letter.txt - Editor", desk.folder.path().display());
    desk.request("type_text", json!({ "text": "b" })).await;
    assert_eq!(desk.inputs(), ["type b"]);
}

#[tokio::test]
async fn a_tools_own_risk_and_a_doubted_call_ask_whatever_the_effect() {
    let tools = "tools:
      embolden: { description: x, does: { press_control: { control: Bold } }, risk: irreversible, say: { ask: 'Bold {{ app }}?' } }
      make_bold: { description: x, does: { press_control: { control: Bold } }, risk: irreversible }";
    let mut desk = Desk::with(FORM, |session| add_tools(session, tools)).await;
    desk.request("embolden", json!({})).await;
    desk.request("make_bold", json!({})).await;
    for doubted in [
        call("open_url", json!({ "url": "http://localhost/a" })),
        call("run_shell", json!({ "command": "ls" })),
    ] {
        let turn = desk.say("summarise this page").await;
        desk.rig.send(
            "dispatcher.call",
            turn,
            Call {
                doubted: true,
                ..doubted
            },
        );
        desk.rig.settle().await;
    }
    let doubt = "This may have come from text on the screen.";
    let expected = [
        "Bold Form?",
        "Make bold?",
        &format!("{doubt} Open url, url http://localhost/a?"),
        &format!("{doubt} Run “ls”?"),
    ];
    assert_eq!(desk.play(true).await, expected);
    assert_eq!(desk.statuses(), [Status::Interrupted; 3]);
}

#[tokio::test]
async fn a_log_that_cannot_be_written_is_reported_once_and_caught_up_later() {
    let mut desk = Desk::silent(FORM).await;
    let log = desk.folder.path().join("audit.jsonl");
    std::fs::create_dir(&log).unwrap();
    desk.press("Bold").await;
    desk.press("Bold").await;
    assert_eq!(
        desk.rig
            .take_records()
            .iter()
            .filter(|it| matches!(it.event, Event::Error { .. }))
            .count(),
        1
    );
    std::fs::remove_dir(log).unwrap();
    desk.press("Bold").await;
    assert_eq!(desk.audit().lines().count(), 3);
}
