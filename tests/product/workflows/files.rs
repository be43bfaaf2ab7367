//! Workflow files: checked, saved by voice, and rehearsed.

use crate::support::{Home, PrivateDesktop};

#[test]
fn check_gives_the_line_of_every_fault() {
    let faults = [
        ("  - call: open_ap", "did you mean `open_app`?"),
        ("  - call: open_app", "`open_app` needs `app`"),
        ("  - { call: tell_time, with: { zone: x } }", "has no parameter `zone`"),
        ("  - { say: Hello, ask: Why }", "`ask` does not go with `say`"),
        ("  - { if: count > 1, say: Many }", "expected one expression"),
        ("  - run: mine", "would run itself"),
        (
            "  - { call: run_shell, with: { command: \"ls {{ today }}\" } }",
            "part of a shell line",
        ),
    ];
    let home = Home::new();
    home.write(
        "tools/workflows/mine.yaml",
        format!("steps:\n{}", faults.map(|(step, _)| step).join("\n")),
    );
    home.write(
        "tools/workflows/other.yaml",
        "steps:\n  - { ask: Who, as: person }\n  - say: \"{{ persn }}\"\n",
    );
    let report = home.run(&["check"]).expect_code(2).stderr;
    for (line, (_, message)) in (2..).zip(faults) {
        let after = report
            .split_once(&format!("mine.yaml:{line}:"))
            .unwrap_or_else(|| panic!("{line}: {report}"))
            .1;
        assert!(
            after.lines().take(2).any(|it| it.contains(message)),
            "{message}: {report}"
        );
    }
    assert!(
        report.contains("other.yaml:3:") && report.contains("did you mean `person`?"),
        "{report}"
    );
}

#[test]
fn a_workflow_brings_its_own_phrase_and_a_dry_run_keeps_nothing() {
    let home = Home::new();
    let steps = "phrases: [count the sheep]\nsteps:\n  - call: tell_time\n  - for: { n: \"{{ [1, 2] }}\" }\n    do:\n\
                 \x20     - { if: \"{{ n > 1 }}\", do: [say: more], else: [say: one] }\n  - { ask: Asleep, as: state }\n";
    home.write("tools/workflows/sheep.yaml", steps);
    let run = home.typed(&["--dry-run", "count the sheep"]).expect_code(0);
    assert_eq!(run.texts("said"), ["one", "more", "Asleep"]);
    assert!(!home.path().join("runs").exists());
    home.typed(&["count the sheep"]).expect_code(0);
    let mode = std::os::unix::fs::MetadataExt::mode(&home.path().join("runs/sheep.json").metadata().unwrap());
    assert_eq!(mode & 0o777, 0o600);
    assert_eq!(
        home.typed(&["continue"]).texts("said"),
        ["Picking up your sheep routine.", "Asleep"]
    );
}

#[test]
fn a_saved_routine_runs_at_once_keeps_no_secret_and_is_replaced_only_on_a_yes() {
    let desktop = PrivateDesktop::start();
    let (home, save) = (Home::on(&desktop), "save that as my standup routine");
    let secret = format!("type sk-{}", "a1B2c3D4".repeat(5));
    let turns = [
        "open Mousepad",
        "type done {{ 7 * 7 }}: x",
        &secret,
        save,
        "do my stand up routine",
    ];
    let run = home.typed(&[&turns[..], &[save, "replace my standup routine with that", "no"]].concat());
    let said = run.texts("said").join(" ");
    assert!(
        said.contains("I saved 2 steps as your standup routine. I left out 1"),
        "{said}"
    );
    assert!(
        said.contains("That was your standup routine.") && said.contains("You already have"),
        "{said}"
    );
    assert_eq!(
        desktop
            .texts("mousepad")
            .concat()
            .matches("done {{ 7 * 7 }}: x")
            .count(),
        2,
        "{said}"
    );
    let file = std::fs::read_to_string(home.path().join("tools/workflows/standup.yaml")).unwrap();
    assert!(file.matches("- call:").count() == 2 && !file.contains("sk-"), "{file}");
}
