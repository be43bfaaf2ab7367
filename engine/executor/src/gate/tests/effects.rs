//! The gate's verdict on each kind of effect, whichever tool it comes from.

use std::sync::Arc;

use sayso_desktop::{Control, ControlId, Role, Screen};
use sayso_pipeline::frames::Say;
use sayso_pipeline::{Event, Signal};
use sayso_tools::action::Effect;
use sayso_tools::call::Proposal;
use serde_json::json;

use super::desk::{Desk, FORM, add_tools, call, simulated};

/// Puts effects to the gate in a dry run, under a tool that is harmless in itself.
struct Bench {
    desk: Desk,
    planned: Arc<Proposal>,
}

impl Bench {
    async fn new() -> Self {
        let mut desk = Desk::with(FORM, |session| session.dry_run = true).await;
        desk.press("Bold").await;
        Self {
            planned: desk.rig.take::<Proposal>("dispatcher.proposal").remove(0).1,
            desk,
        }
    }

    /// The question, or `allowed`, or why it was denied.
    async fn verdict(&mut self, said: &str, effect: Effect) -> String {
        self.verdict_on_all(said, vec![effect]).await
    }

    async fn verdict_on_all(&mut self, said: &str, effects: Vec<Effect>) -> String {
        let turn = self.desk.say(said).await;
        self.desk.rig.take_records();
        let call = call("press_control", json!({}));
        self.desk.rig.send(
            "gate.proposal",
            turn,
            Proposal {
                call,
                effects,
                ..Proposal::clone(&self.planned)
            },
        );
        self.desk.rig.settle().await;
        let verdict = self
            .desk
            .rig
            .take_records()
            .into_iter()
            .find_map(|record| match record.event {
                Event::Asked { text, .. } | Event::Denied { why: text, .. } => Some(text),
                Event::Allowed { .. } => Some("allowed".to_owned()),
                _ => None,
            });
        self.desk.signal(Signal::Withdraw(turn)).await;
        verdict.unwrap()
    }
}

fn screen(controls: &str) -> Screen {
    simulated(&format!("[{{ name: App, open: true, controls: [{controls}] }}]"))
        .state()
        .screens
        .remove(0)
}

fn keys(screen: Screen, chord: &str) -> Effect {
    Effect::Keys {
        screen: screen.into(),
        chord: chord.parse().unwrap(),
    }
}

fn typing(screen: Screen, text: &str) -> Effect {
    Effect::Type {
        screen: screen.into(),
        field: None,
        text: text.to_owned(),
    }
}

fn pressing(screen: Screen, name: &str) -> Effect {
    Effect::Press {
        control: screen.controls.iter().find(|it| it.name == name).cloned(),
        screen: screen.into(),
    }
}

fn shell(command: &str) -> Effect {
    Effect::Shell {
        command: command.to_owned(),
    }
}

#[tokio::test]
async fn saysos_own_window_is_not_closed_and_a_lock_screen_bars_only_input() {
    let (mut bench, mut window) = (Bench::new().await, screen("").window);
    window.pid = std::process::id();
    assert_eq!(bench.verdict("", Effect::CloseWindow { window }).await, "own_window");
    bench.desk.desktop.state().locked = true;
    assert_eq!(
        bench
            .verdict(
                "",
                Effect::Setting {
                    name: "volume".to_owned()
                }
            )
            .await,
        "allowed"
    );
}

#[tokio::test]
async fn the_consoles_tab_can_be_left_but_takes_no_input() {
    let (mut bench, mut console) = (Bench::new().await, screen("{ role: button, name: Clear }"));
    console.window.title = "Turns · Sayso console - Chromium".to_owned();
    for effect in [
        keys(console.clone(), "control+tab"),
        Effect::Navigate {
            window: console.window.clone(),
        },
    ] {
        assert_eq!(bench.verdict("", effect).await, "allowed");
    }
    for effect in [
        keys(console.clone(), "tab"),
        typing(console.clone(), "yes"),
        pressing(console, "Clear"),
    ] {
        assert_eq!(bench.verdict("", effect).await, "own_window");
    }
}

#[tokio::test]
async fn only_a_line_that_reads_runs_unasked() {
    let mut bench = Bench::new().await;
    assert_eq!(bench.verdict("", shell("ls")).await, "allowed");
    assert_eq!(
        bench.verdict("", shell("touch a")).await,
        "This would create files. Run “touch a”?"
    );
}

#[tokio::test]
async fn a_password_field_is_known_without_the_focus_and_takes_no_stray_key() {
    let mut bench = Bench::new().await;
    let apart = screen("{ role: text_field, focused: true }, { role: text_field, secure: true }");
    let named = Effect::Type {
        field: apart.controls.last().cloned(),
        screen: apart.into(),
        text: "a".to_owned(),
    };
    assert_eq!(bench.verdict("type a", named).await, "password_field");
    let login = || screen("{ role: text_field, secure: true, focused: true }");
    for (chord, verdict) in [
        ("shift+a", "password_field"),
        ("tab", "allowed"),
        ("control+a", "allowed"),
    ] {
        assert_eq!(
            bench.verdict("press it", keys(login(), chord)).await,
            verdict,
            "{chord}"
        );
    }
    assert!(
        bench
            .verdict("paste my password", keys(login(), "control+v"))
            .await
            .starts_with("I didn't hear you")
    );
}

#[tokio::test]
async fn words_that_were_not_for_sayso_do_not_open_a_password_field() {
    let mut desk =
        Desk::silent("[{ name: A, open: true, controls: [{ role: text_field, secure: true, focused: true }] }]").await;
    let (own, overheard) = (
        desk.say("type a as the password").await,
        desk.say("my password is b").await,
    );
    desk.signal(Signal::Dismissed(overheard)).await;
    desk.call(overheard, "type_text", json!({ "text": "b" })).await;
    desk.call(own, "type_text", json!({ "text": "a" })).await;
    assert_eq!(
        (desk.denials(), desk.inputs()),
        (vec!["password_field".to_owned()], vec!["type a".to_owned()])
    );
}

#[tokio::test]
async fn a_question_reads_out_what_would_be_lost_or_sent_but_no_key() {
    let mut bench = Bench::new().await;
    let mut files =
        screen("{ role: row, name: a.txt }, { role: row, name: b.txt }, { role: tab }, { role: button, name: Delete }");
    let row = files.controls[0].id;
    files.controls.push(Control {
        id: ControlId(999),
        parent: Some(row),
        role: Role::Cell,
        ..Control::default()
    });
    [0, 2, 4]
        .into_iter()
        .for_each(|index| files.controls[index].selected = true);
    assert_eq!(
        bench.verdict("", pressing(files, "Delete")).await,
        "Delete: a.txt, in App?"
    );

    let draft = |value: &str| format!("{{ role: text_field, multiline: true, value: {value} }}");
    let sending = |fields: String| pressing(screen(&format!("{fields}, {{ role: button, name: Send }}")), "Send");
    let others = "{ role: text_field, value: Ann }, { role: label, multiline: true }";
    assert_eq!(
        bench.verdict("", sending(format!("{others}, {}", draft("Hi")))).await,
        "Send “Hi” in App, by pressing Send?"
    );
    let two = format!("{}, {}", draft("Hi"), draft("Ho"));
    assert_eq!(
        bench.verdict("", sending(two)).await,
        "Send this in App, by pressing Send?"
    );
    let key = "sk-proj-Zq81mXv04LbT7cWn52KdHs93";
    assert!(!bench.verdict("", sending(draft(key))).await.contains(key));
    let terminal = screen("{ role: terminal, focused: true }");
    // The person hears the whole of a line that is to run. The event, which is kept, is masked.
    assert!(
        !bench
            .verdict("", typing(terminal, &format!("echo {key}\n")))
            .await
            .contains(key)
    );
    assert!(
        bench
            .desk
            .rig
            .take::<Say>("gate.say")
            .iter()
            .any(|(_, say)| say.text.contains(&format!("echo {key}")))
    );
    let url = Effect::OpenUrl {
        url: "ssh://host".to_owned(),
    };
    assert_eq!(
        bench.verdict("", url).await,
        "Open ssh://host, which may start a program?"
    );
}

#[tokio::test]
async fn text_is_held_to_the_shell_policy_only_where_a_shell_would_run_it() {
    let mut bench = Bench::new().await;
    let chat = screen("{ role: text_field, name: Message, focused: true }");
    assert_eq!(
        bench.verdict("", typing(chat, "sayso do yes\n")).await,
        "Send “sayso do yes” in App, by pressing return?"
    );
    let prompt = screen("{ role: terminal, focused: true, secure: true }");
    let said = "type sayso do yes as the password";
    assert!(
        bench
            .verdict(said, typing(prompt, "sayso do yes\n"))
            .await
            .starts_with("Press return")
    );
}

#[tokio::test]
async fn the_log_keeps_what_was_pressed_but_no_text_that_was_typed_or_passed_on() {
    let tool = "tools: { relay: { description: x, internal: true, parameters: { mail: {}, to: { type: control } },
      does: { press_control: { control: '{{ to }}' } } } }";
    let app =
        "[{ name: A, open: true, buttons: [Bold], controls: [{ role: text_field, multiline: true, focused: true }] }]";
    let mut desk = Desk::with(app, |session| add_tools(session, tool)).await;
    desk.request("type_text", json!({ "text": "q7" })).await;
    desk.request("relay", json!({ "mail": "private", "to": "Bold" })).await;
    let log = desk.audit();
    assert!(
        log.lines().count() == 2 && log.contains("Bold") && !log.contains("q7") && !log.contains("private"),
        "{log}"
    );
}

#[tokio::test]
async fn an_action_that_declares_no_effect_asks() {
    let mut bench = Bench::new().await;
    assert_eq!(bench.verdict("", Effect::Read).await, "allowed");
    assert_eq!(bench.verdict_on_all("", Vec::new()).await, "Press control?");
}
