//! Every YAML example in the manual of the first release, word for word.

use serde_json::Value;

use crate::support::{Home, VOICES, speech};

fn checked(file: &str, yaml: &str) -> Home {
    let home = Home::new();
    home.write(file, yaml);
    home.run(&["check"]).expect_code(0);
    home
}

/// The kind of each stage, by its name.
fn kind(home: &Home, pipeline: &[&str], stage: &str) -> Value {
    let drawn = home
        .run(&[&["graph", "--format", "json"], pipeline].concat())
        .expect_code(0)
        .stdout;
    let drawing: Value = serde_json::from_str(&drawn).unwrap();
    drawing["stages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["name"] == stage)
        .unwrap()["kind"]
        .clone()
}

/// Runs the steps of a scenario on the stand-in desktop.
fn play(home: &Home, steps: &str) {
    let apps = "[{ name: Calculator, buttons: ['4', '7', '×', '='] }, { name: Browser }]";
    home.write(
        "played.yaml",
        format!("apps: {apps}\nscenarios: [{{ name: played, steps: [{steps}] }}]"),
    );
    home.run(&["test", "played.yaml"]).expect_code(0);
}

#[test]
fn the_config_file() {
    let yaml = "\
pipeline: local       # local, realtime, deepgram-jev, hybrid, or a file of your own
mode: hands-free      # or push-to-talk, or awake
wake: Harness
set:                  # stage settings, for every pipeline that has the stage
  tts.voice: john
  verifier.brief: true
";
    let run = checked("config.yaml", yaml).typed(&["what time is it"]).expect_code(0);
    assert_eq!(run.events("verified")[0]["tool"], "tell_time");
}

#[test]
fn choosing_a_provider() {
    let home = checked("config.yaml", "pipeline: realtime   # or hybrid, deepgram-jev, local\n");
    assert_eq!(kind(&home, &[], "llm"), "openai_realtime");
}

#[test]
fn a_chat_server_of_ones_own() {
    let yaml = "\
pipeline: hybrid
set:
  llm.base_url: http://localhost:11434/v1
  llm.model: qwen3
";
    let drawn = checked("config.yaml", yaml).run(&["graph"]).expect_code(0).stdout;
    assert!(drawn.contains("llm -> localhost: the text of requests"), "{drawn}");
}

#[test]
fn a_pipeline_of_ones_own() {
    let yaml = "\
include: [parts/common.yaml]
stages:
  llm: { phrases: {} }                # name: { kind: settings }
  tts: { piper: { voice: john } }
flow:
  - wake -> llm -> dispatcher
  - verifier.outcome -> llm.outcome
  - llm.say -> tts
";
    let run = checked("mine.yaml", yaml)
        .typed(&["--pipeline", "mine.yaml", "what time is it"])
        .expect_code(0);
    assert_eq!(run.events("verified")[0]["tool"], "tell_time");
}

#[test]
fn other_stages_in_the_deepgram_pipeline() {
    let examples = [
        (
            "llm",
            "system_one",
            r#"llm: { system_one: { base_url: "http://localhost:11434", model: nimble, max_options: 26, screen_controls: 15 } }"#,
        ),
        (
            "tts",
            "deepgram_speak",
            "tts: { deepgram_speak: { model: flux-haley-en } }    # or an Aura voice, such as aura-2-thalia-en",
        ),
    ];
    for (stage, wanted, line) in examples {
        let home = Home::new();
        home.write(
            "mine.yaml",
            format!("include: [deepgram-jev.yaml]\nstages:\n  {line}\n"),
        );
        home.run(&["check", "mine.yaml"]).expect_code(0);
        assert_eq!(kind(&home, &["mine.yaml"], stage), wanted);
    }
}

#[test]
fn a_benchmark_of_ones_own_recordings() {
    let yaml = "\
include: [bench/local.yaml]
stages:
  capture:
    clips:
      scenes:
        - before: [open Mousepad]          # typed, and not timed
          cases:
            - { say: press enter, file: clips/enter.wav, facts: { chord: return } }
";
    let home = Home::new();
    home.write(
        "clips/enter.wav",
        std::fs::read(speech("Press enter.", VOICES[0])).unwrap(),
    );
    home.write("mine.yaml", yaml);
    home.run(&["check", "mine.yaml"]).expect_code(0);
    assert_eq!(kind(&home, &["mine.yaml"], "capture"), "clips");
}

#[test]
fn a_reworded_prompt() {
    let home = checked("prompts/verifier.yaml", "# prompts/verifier.yaml\ndone: \"All set.\"\n");
    home.write(
        "tools/mine.yaml",
        "tools: { look: { description: Look., phrases: [have look], does: { get_status: {} } } }",
    );
    assert_eq!(home.typed(&["have a look"]).expect_code(0).texts("said"), ["All set."]);
}

#[test]
fn a_scenario() {
    let yaml = r#"apps:
  - { name: Calculator, buttons: ["4", "7"] }
scenarios:
  - name: a misheard digit still presses its button
    steps:
      - say: Harness, open the calculator and click the for button
      - inputs: [launch Calculator, press 4]
      - expect: [{ event: verified, tool: press_control, outcome: done }]
      - wait: 30
      - say: click seven
      - never: [{ event: acted }]
"#;
    let report = checked("mine.yaml", yaml)
        .run(&["test", "mine.yaml"])
        .expect_code(0)
        .stdout;
    assert!(report.contains("a misheard digit still presses its button"), "{report}");
}

#[test]
fn a_named_command() {
    let yaml = r#"tools:
  count_lines:
    description: Count the lines of a file.
    parameters: { file: {} }
    phrases: ["count lines in {file}"]
    does: { run_program: { program: wc, arguments: [-l, --, "{{ file }}"] } }
    say: { done: "{{ summary }}", failed: "{{ summary }}" }
"#;
    let home = checked("tools/mine.yaml", yaml);
    let path = home.write("three", "a\nb\nc\n");
    let run = home
        .typed(&[&format!("count lines in {}", path.display())])
        .expect_code(0);
    assert!(run.texts("said")[0].starts_with('3'), "{run:?}");
}

#[test]
fn a_tool_of_ones_own() {
    let yaml = r#"tools:
  search_docs:
    description: Search the Rust documentation.
    parameters:
      words: { description: What to look for. }
    phrases:
      - "(search|look in) rust docs for {words}"
      - "look up {words} in rust docs"
    does: { open_url: { url: "https://doc.rust-lang.org/std/?search={{ words | urlencode }}" } }
    say: { done: "Here is what I found." }
"#;
    let steps = "{ say: 'Harness, look up vectors in the rust docs' }, \
                 { expect: [{ event: allowed, tool: search_docs, args: { words: vectors } }] }";
    play(&checked("tools/mine.yaml", yaml), steps);
}

#[test]
fn rewordings() {
    let example = r#"rewordings:
  "multiply {first} by {second}": calculate {first} times {second}
  "summon {app}": open {app} then maximize the window
"#;
    let home = Home::new();
    home.run(&["init"]).expect_code(0);
    let copy = std::fs::read_to_string(home.path().join("tools/rules/wording.yaml")).unwrap();
    // The first of the two is shipped, so the copy has it already.
    let shipped = example.lines().nth(1).unwrap();
    let others: Vec<&str> = copy.lines().filter(|line| *line != shipped).collect();
    home.write(
        "tools/rules/wording.yaml",
        others.join("\n").replacen("rewordings:\n", example, 1),
    );
    play(
        &home,
        "{ say: 'Harness, summon the calculator' }, { expect: [{ event: allowed, tool: open_app }] }",
    );
}

#[test]
fn a_workflow_of_ones_own() {
    let yaml = r#"description: Ask for a note, and type it.
phrases: ["(jot|note) something down"]   # besides "do my NAME routine"; read at start
steps:
  - { ask: "What shall I write down?", as: words }
  - { guard: "{{ words }}", otherwise: "I wrote nothing." }
  - { call: open_app, with: { app: text editor }, repeatable: true }
  - { call: type_text, with: { text: "{{ today }}: {{ words }}" } }
"#;
    let run = checked("tools/workflows/jot.yaml", yaml).typed(&["note something down", "buy milk"]);
    assert_eq!(run.texts("asked")[0], "What shall I write down?");
    assert_eq!(run.events("proposed")[1]["tool"], "open_app", "{run:?}");
}
