//! The gate and the shell through the binary, on real files and apps.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Finished, Home};
#[cfg(target_os = "linux")]
use crate::support::{PrivateDesktop, VOICES, speech, wait_until};

const DO: [&str; 5] = ["do", "--json", "--output", "none", "-"];

#[test]
fn files_are_removed_only_after_a_yes() {
    let home = Home::new();
    let files = ["a.tmp", "b.tmp", "c.tmp"].map(|name| home.write(&format!("Downloads/{name}"), "x"));
    let (kept, remove) = (
        home.write("Downloads/kept.txt", "x"),
        "run the command rm Downloads/*.tmp",
    );

    let unanswered = home.typed(&[remove, "uh huh", "great", "yes but wait"]).expect_code(1);
    let question = "Delete 3 files in Downloads?";
    assert_eq!(
        unanswered.texts("asked"),
        [question, &format!("To be sure, say confirm, or no. {question}")]
    );
    assert_eq!(unanswered.events("denied")[0]["why"], "unanswered");
    let declined = home.typed(&[remove, "no, run the command echo spared", "yes"]);
    assert_eq!(declined.events("denied")[0]["why"], "declined");
    assert!(declined.texts("said").contains(&"spared".to_owned()), "{declined:?}");
    home.run(&["do", "--dry-run", "--output", "none", remove, "yes"])
        .expect_code(0);
    assert!(files.iter().all(|file| file.exists()));

    let approved = home.typed(&[remove, "lovely weather we are having", "zebra crossing", "yes"]);
    assert_eq!(approved.events("verified")[0]["outcome"], "done");
    assert!(files.iter().all(|file| !file.exists()) && kept.exists());

    let log = home.path().join("audit.jsonl");
    assert_eq!(std::fs::read_to_string(&log).unwrap().lines().count(), 4);
    assert_eq!(log.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_yes_straight_after_a_no_still_approves() {
    let home = Home::new();
    let file = home.write("a.tmp", "x");
    home.typed(&["run the command rm a.tmp", "no"]).expect_code(0);
    assert!(file.exists());
    let approved = home.typed(&["run the command rm a.tmp", "no", "yes"]).expect_code(0);
    assert_eq!(approved.texts("said")[1..], ["All right, I won't.", "Deleted."]);
    assert!(!file.exists());
}

#[test]
fn a_search_that_meets_credentials_reports_the_rest() {
    let home = Home::new();
    home.write("project/.env", "PLACE=hush");
    home.write("project/notes", "PLACE=open");
    let ran = home.typed(&[
        "run the command grep -rh PLACE project",
        "run the command cat project/.env",
        "yes",
    ]);
    assert_eq!(ran.texts("said")[0], "It was kept out of 1 file. The rest: PLACE=open");
    assert_eq!((ran.events("asked").len(), &*ran.texts("said")[2]), (1, "PLACE=hush"));
}

#[test]
fn a_yes_does_not_cover_a_file_that_came_after_the_question() {
    let home = Home::new();
    let first = home.write("a.tmp", "x");
    let mut sayso = home.start(&DO);
    sayso.type_line("run the command rm *.tmp");
    sayso.wait_for("asked");
    let second = home.write("b.tmp", "x");
    sayso.type_line("yes");
    assert_eq!(
        sayso.wait_for("error")["text"],
        "Those files have changed since I asked, so I deleted nothing."
    );
    assert!(first.exists() && second.exists());
}

#[test]
fn a_command_that_only_reads_runs_unasked_without_the_keys_and_is_summarised() {
    let home = Home::new().with_env("OPENAI_API_KEY", "short");
    let ran = home.typed(&[
        "run the command seq 12",
        "run the command printenv | grep -c API_KEY",
        "run the command printenv >seen",
        "yes",
    ]);
    let said = ran.texts("said");
    assert_eq!(
        said[..2],
        ["12 lines. The first 5: 1; 2; 3; 4; 5", "It failed, with code 1. 0"]
    );
    assert_eq!(ran.events("asked").len(), 1);
    assert!(
        !std::fs::read_to_string(home.path().join("seen"))
            .unwrap()
            .contains("API_KEY")
    );
}

#[test]
fn a_named_commands_arguments_stay_data() {
    let home = Home::new();
    let tool = |does: &str| {
        let head =
            "description: x, parameters: { words: {} }, phrases: ['parrot {words}'], say: { done: '{{ output }}' }";
        home.write(
            "tools/own.yaml",
            format!("tools: {{ parrot: {{ {head}, does: {does} }} }}"),
        );
    };
    tool("{ run_program: { program: echo, arguments: ['{{ words }}'] } }");
    assert_eq!(
        home.typed(&["parrot x$(touch made)x"]).expect_code(0).texts("said"),
        ["x$(touch made)x"]
    );
    assert!(!home.path().join("made").exists());
    tool("{ run_shell: { command: 'echo {{ words }}' } }");
    assert!(
        home.run(&["check"])
            .expect_code(2)
            .stderr
            .contains("puts a parameter into a shell line")
    );
}

#[test]
fn policy_explains_each_line_and_runs_none() {
    let home = Home::new();
    assert_eq!(
        home.run(&["policy", "ls", "-la"]).expect_code(0).stdout,
        "allow\tread-only: ls -la\n"
    );
    let lines = home.write("lines", b"\xef\xbb\xbfls\r\n\ntouch made\nsayso do yes\ncat \xff\"\n");
    let explained = Finished::of(
        home.command(&["policy", "-"])
            .stdin(std::fs::File::open(lines).unwrap()),
    )
    .expect_code(0);
    let decisions: Vec<_> = explained
        .stdout
        .lines()
        .map(|line| line.split_once('\t').unwrap().0)
        .collect();
    assert_eq!(decisions, ["allow", "confirm", "confirm", "forbid", "confirm"]);
    assert!(!home.path().join("made").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn mousepad_discards_work_only_after_a_yes() {
    let desktop = PrivateDesktop::start();
    let home = Home::on(&desktop);
    desktop.open("mousepad", &[], "Mousepad");
    let editing = home.typed(&["type hello", "press return", "press delete", "press control q"]);
    assert_eq!((editing.events("allowed").len(), editing.texts("asked")), (4, vec![]));
    desktop.wait_for_front("Save Changes");

    let declined = home.typed(&["click don't save", "no"]).expect_code(0);
    assert_eq!(
        declined.texts("asked"),
        ["Press Don't Save, and lose the unsaved work?"]
    );
    assert_eq!(home.typed(&["press alt d"]).events("asked").len(), 1);
    assert!(desktop.front_title().contains("Save Changes"));
    home.typed(&["click don't save", "yes"]).expect_code(0);
    wait_until("Mousepad to close", || desktop.front_title().is_empty().then_some(()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_real_terminal_runs_a_line_only_after_a_yes() {
    let desktop = PrivateDesktop::start();
    let (home, made) = (Home::on(&desktop), desktop.home().join("made"));
    desktop.open("xterm", &["-T", "Shell", "-e", "sh"], "Shell");
    desktop.output("xdotool", &["type", "touch made"]);
    for keys in ["press return", "press control m", "press shift insert"] {
        let declined = home.typed(&[keys, "no"]);
        assert_eq!(
            (declined.events("asked").len(), declined.events("acted").len()),
            (1, 0),
            "{declined:?}"
        );
    }
    assert!(!made.exists());
    home.typed(&["press return", "yes"]);
    wait_until("the line to run", || made.exists().then_some(()));
}

#[test]
fn a_paused_workflow_that_holds_a_forgotten_name_does_not_come_back() {
    let home = Home::new();
    let steps =
        "[{ ask: 'Who?', as: who }, { ask: 'What for {{ who }}?', as: what }, { say: '{{ who }} gets {{ what }}.' }]";
    home.write(
        "tools/workflows/gift.yaml",
        format!("{{ description: x, phrases: [plan a gift], steps: {steps} }}"),
    );
    let turns = [
        "plan a gift",
        "Quixwell",
        "pause",
        "forget everything about Quixwell",
        "yes",
        "continue",
    ];
    let said = home.typed(&turns).texts("said");
    let after = &said[said
        .iter()
        .position(|text| text == "It's forgotten.")
        .expect("it forgot")..];
    assert!(
        !after.concat().contains("Quixwell") && !home.path().join("runs/gift.json").exists(),
        "{said:?}"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_spoken_stop_halts_long_typing_with_no_key_left_down() {
    let desktop = PrivateDesktop::start();
    let (home, text) = (Home::on(&desktop), "A".repeat(2000));
    let tool = format!("{{ description: x, phrases: [write my essay], does: {{ type_text: {{ text: {text} }} }} }}");
    home.write("tools/own.yaml", format!("tools: {{ essay: {tool} }}"));
    desktop.open("mousepad", &[], "Mousepad");
    let stops = VOICES.map(|voice| speech("Stop!", voice));
    let mut sayso = home.start(&["run", "--json", "--output", "none"]);
    sayso.wait_for("ready");
    let mut is_taken = |clip: &std::path::Path, events: &[&str]| {
        desktop.speak(clip);
        sayso.wait_for_any(events)["event"] == events[0]
    };
    let begins = |voice| {
        is_taken(
            &speech("Harness, write my essay.", voice),
            &["acted", "unclear", "ignored"],
        )
    };
    assert!(VOICES.into_iter().any(begins));
    assert!(stops.iter().any(|stop| is_taken(stop, &["heard", "ignored"])));
    sayso.wait_for("verified");
    desktop.output("xdotool", &["key", "38"]);
    let typed = wait_until("a small letter", || {
        desktop.texts("mousepad").into_iter().find(|it| it.ends_with('a'))
    });
    assert!((2..text.len()).contains(&typed.len()), "{}", typed.len());
}
