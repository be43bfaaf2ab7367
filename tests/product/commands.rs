//! `check`, `graph`, `schema`, `init` and `test`, and the files that users edit.

use serde_json::Value;

use crate::support::{Home, checkout};

#[test]
fn every_shipped_pipeline_compiles_with_no_device_or_key() {
    let home = Home::new();
    for folder in ["pipelines", "pipelines/bench"] {
        let files = std::fs::read_dir(checkout().join(folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        for file in files.filter(|path| path.is_file()) {
            let name = file
                .strip_prefix(checkout().join("pipelines"))
                .unwrap()
                .with_extension("");
            assert!(
                home.run(&["check", name.to_str().unwrap()])
                    .expect_code(0)
                    .stdout
                    .contains("is valid")
            );
        }
    }
    assert!(home.run(&["check"]).expect_code(0).stdout.starts_with("local is valid"));
}

#[test]
fn there_is_no_way_around_the_gate() {
    let home = Home::new();
    for bypass in [
        "dispatcher -> actuator",
        "llm -> actuator",
        "dispatcher.proposal -> actuator.permit",
        "llm -> gate.heard",
    ] {
        home.write("mine.yaml", format!("include: [local.yaml]\nflow:\n  - {bypass}\n"));
        let stderr = home.run(&["check", "mine.yaml"]).expect_code(2).stderr;
        assert!(
            stderr.contains("mine.yaml:3:") && stderr.contains("the gate"),
            "{bypass}: {stderr}"
        );
    }
    home.write(
        "mine.yaml",
        "include: [local.yaml]\nstages:\n  gate: { verifier: {} }\n",
    );
    assert!(
        home.run(&["run", "mine.yaml"])
            .expect_code(2)
            .stderr
            .contains("no way around the gate")
    );
}

#[test]
fn faults_in_several_files_come_together() {
    let home = Home::new();
    home.write("config.yaml", "set:\n  resample.rate: 24000\n  resampel.rate: 1\n");
    home.write(
        "tools/mine.yaml",
        "tools:\n  wave:\n    description: Wave.\n    does: { pres_keys: { keys: a } }\n",
    );
    let stderr = home.run(&["check", "--set", "tts.sped=2"]).expect_code(2).stderr;
    let expected = [
        "config.yaml:3:3: unknown stage `resampel`",
        "gives 24 kHz audio",
        "mine.yaml:4:13: unknown primitive `pres_keys`\n  help: did you mean `press_keys`?",
        "--set tts.sped=2: unknown key `sped`\n  help: did you mean `speed`?",
    ];
    expected
        .iter()
        .for_each(|fault| assert!(stderr.contains(fault), "{fault} is not in:\n{stderr}"));
}

#[test]
fn a_wrong_pipeline_name_is_traced_to_where_it_was_given() {
    let home = Home::new();
    home.write("config.yaml", "\u{feff}mode: awake\r\npipeline: locl\r\n");
    let stderr = home.run(&["check"]).expect_code(2).stderr;
    assert!(
        stderr.contains("config.yaml:2:11") && stderr.contains("did you mean `local`?"),
        "{stderr}"
    );
}

#[test]
fn init_writes_files_that_load_point_at_their_schemas_and_are_never_overwritten() {
    let home = Home::new();
    let mine = home.write("prompts/verifier.yaml", "done: All set.\n");
    home.run(&["init"]).expect_code(0);
    assert_eq!(std::fs::read_to_string(mine).unwrap(), "done: All set.\n");
    home.run(&["check"]).expect_code(0);
    for (file, title) in [
        ("pipelines/parts/hands.yaml", "Pipeline"),
        ("tools/apps.yaml", "ToolFile"),
        ("config.yaml", "Config"),
    ] {
        let path = home.path().join(file);
        let text = std::fs::read_to_string(&path).unwrap();
        let schema = text
            .lines()
            .next()
            .unwrap()
            .strip_prefix("# yaml-language-server: $schema=")
            .unwrap();
        let schema: Value = serde_json::from_slice(&std::fs::read(path.with_file_name(schema)).unwrap()).unwrap();
        assert_eq!(schema["title"], title);
    }
}

#[test]
fn graph_and_schema_describe_the_stages() {
    let home = Home::new();
    assert!(
        home.run(&["graph"])
            .expect_code(0)
            .stdout
            .contains("gate (gate)\n  permit -> actuator.permit")
    );
    assert!(
        home.run(&["graph", "--format", "dot"])
            .stdout
            .contains("\"gate\" -> \"actuator\"")
    );
    let schema: Value = serde_json::from_str(&home.run(&["schema"]).expect_code(0).stdout).unwrap();
    assert_eq!(
        schema["$defs"]["VerifierSettings"]["properties"]["brief"]["type"],
        "boolean"
    );
    home.run(&["schema", "tols"]).expect_code(2);
}

#[test]
fn the_shipped_scenarios_pass() {
    let files: Vec<_> = std::fs::read_dir(checkout().join("tests/scenarios"))
        .unwrap()
        .flatten()
        .map(|it| it.path())
        .collect();
    let args: Vec<_> = ["test"]
        .into_iter()
        .chain(files.iter().map(|path| path.to_str().unwrap()))
        .collect();
    let stdout = Home::new().run(&args).expect_code(0).stdout;
    assert!(stdout.contains("ok    ") && stdout.ends_with(" 0 failed\n"), "{stdout}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_its_own_hotkeys() {
    let file = checkout().join("tests/product/data/terminal-keys.yaml");
    assert!(
        Home::new()
            .run(&["test", file.to_str().unwrap()])
            .expect_code(0)
            .stdout
            .contains("1 passed")
    );
}

#[test]
fn a_scenario_that_does_not_hold_fails_at_its_line_and_runs_no_command() {
    let home = Home::new();
    let precious = home.write("precious.txt", "kept");
    let steps = "      - type: run the command rm precious.txt\n      - type: \"yes\"\n      - inputs: [run rm precious.txt]\n      - never: [{ event: acted }]\n";
    home.write("mine.yaml", format!("scenarios:\n  - name: mine\n    steps:\n{steps}"));
    let stdout = home.run(&["test", "mine.yaml"]).expect_code(1).stdout;
    assert!(
        stdout.contains("mine.yaml:7:") && stdout.ends_with("0 passed, 1 failed\n"),
        "{stdout}"
    );
    assert!(precious.exists());
}

#[test]
fn a_missing_desktop_is_named_with_its_cure() {
    let headless = Home::new().typed(&["read the screen"]).expect_code(1);
    assert!(headless.texts("said")[0].contains("DISPLAY"), "{headless:?}");
    if cfg!(target_os = "linux") {
        let home = Home::new()
            .with_env("WAYLAND_DISPLAY", "wayland-0")
            .with_env("XDG_SESSION_TYPE", "wayland");
        assert!(home.typed(&["read the screen"]).expect_code(1).texts("error")[0].contains("choose an X11"));
    }
}

#[test]
fn only_saysos_own_variables_are_taken_from_a_dot_env_file() {
    let home = Home::new();
    home.write(
        ".env",
        "\u{feff}THEIRS=not valid 'at all\r\nOPENAI_API_KEY='sk-unclosed\r\n",
    );
    let stderr = home.run(&["check"]).expect_code(2).stderr;
    assert!(
        stderr.contains(".env:2:1: cannot read the value of OPENAI_API_KEY") && !stderr.contains("sk-"),
        "{stderr}"
    );
}
