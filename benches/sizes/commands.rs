//! The commands, and the kinds of tool that need no large window, with few and with many tools and apps.

use serde_json::json;

use crate::trial::Trial;

pub fn commands(trial: &mut Trial) {
    let count = trial.size.tools;
    let steps = [
        json!({ "type": "what time is it" }),
        json!({ "expect": [{ "event": "verified" }] }),
    ];
    let steps: Vec<_> = steps.iter().cycle().take(2 * count).collect();
    trial.home.write(
        "scenario.yaml",
        json!({ "scenarios": [{ "name": "long", "steps": steps }] }).to_string(),
    );
    let line = vec!["ls -l | wc -l"; count].join("; ");
    let reply = "This is a sentence to be read. ".repeat(count.div_ceil(30));
    for (name, args) in [
        ("`check`", &["check"][..]),
        ("`graph`", &["graph"]),
        ("`schema`", &["schema"]),
        ("`phrases`", &["phrases"]),
        ("`init`", &["init", "copy"]),
        ("`test`, a turn for each tool", &["test", "scenario.yaml"]),
        ("`policy`, a pipe for each tool", &["policy", &line]),
        (
            "`say`, a sentence for each 30 tools",
            &["say", &reply, "--output", "said.wav"],
        ),
        ("`models --list`", &["models", "--list"]),
        ("`costs`", &["costs"]),
        ("`pair --list`", &["pair", "--list"]),
        (
            "`do`, from start to exit",
            &["do", "--output", "none", "what time is it"],
        ),
    ] {
        trial.command(name, args, &[0]);
    }
    trial.command("`doctor`", &["doctor"], &[0, 1]);
    let (time, _sayso) = crate::trial::timed(|| {
        let mut sayso = trial.home.start(&["run", "--json"]);
        sayso.wait_for("ready");
        sayso
    });
    trial.note("`run`, until it is ready", time, "");
}

pub fn tools(trial: &mut Trial) {
    trial.desktop.open("mousepad", &[], "Mousepad");
    let mut sayso = trial.typist();
    for line in [
        "what time is it",
        "sort red report now",
        "open Mousepad",
        "open the text editer",
        "type hello there",
        "press enter",
        "undo that",
        "select all",
        "maximize the window",
        "what can I say",
        "status",
        "run command echo hello",
        "take a screenshot",
        "save that as my greeting routine",
        "remind me to water the plants tomorrow",
    ] {
        trial.turn(&mut sayso, line);
    }
}
