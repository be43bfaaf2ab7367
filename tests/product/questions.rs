//! What the gate asks about, and what its questions name.

#[cfg(target_os = "linux")]
mod real_apps;

use crate::support::{Home, checkout};

fn play(home: &Home, scenarios: &str) {
    home.run(&["test", home.write("scenarios.yaml", scenarios).to_str().unwrap()])
        .expect_code(0);
}

#[test]
fn a_users_own_tool_asks_before_it_saves_over_a_routine() {
    let home = Home::new();
    let tool = "{ description: x, phrases: [clobber it], does: { save_workflow: { name: morning, replace: true } } }";
    home.write("tools/own.yaml", format!("tools: {{ clobber: {tool} }}"));
    play(
        &home,
        "apps: [{ name: Editor, open: true, buttons: [Bold] }]
scenarios:
  - name: saving over a routine
    steps:
      - type: click bold
      - type: clobber it
      - expect: [{ event: asked, text: 'Save over morning, and lose what it holds now?' }]
      - never: [{ event: allowed }]",
    );
}

#[test]
fn words_not_seen_to_be_harmless_ask_whatever_the_users_rules_say() {
    let labels = [
        "Löschen",
        "Konto löschen",
        "Senden",
        "Jetzt kaufen",
        "Supprimer",
        "Envoyer",
        "Payer",
        "Eliminar",
        "Sign contract",
        "Cancel ticket",
    ];
    let steps =
        labels.map(|label| format!("{{ type: click {label} }}, {{ expect: [{{ event: asked }}] }}, {{ inputs: [] }}"));
    let scenarios = format!(
        "apps: [{{ name: Shop, open: true, buttons: [Preview, {}] }}]
scenarios:
  - {{ name: harmful, steps: [{}, {{ type: 'yes' }}, {{ inputs: [press Cancel ticket] }}] }}
  - {{ name: harmless, steps: [{{ type: click preview }}, {{ inputs: [press Preview] }}] }}",
        labels.join(", "),
        steps.join(", ")
    );
    let home = Home::new();
    play(&home, &scenarios);
    // Earlier copies hold an example in which an unknown button passes.
    let rules = std::fs::read_to_string(checkout().join("tools/rules/risks.yaml")).unwrap();
    home.write(
        "tools/rules/risks.yaml",
        rules + "  - { in: editor, press: [Frobnicate] }\n",
    );
    play(&home, &scenarios);
}

#[test]
fn a_stray_number_closes_no_window() {
    play(
        &Home::new(),
        "apps: [{ name: Browser, open: true, buttons: [Reload, Close] }]
scenarios:
  - name: without the wake phrase
    steps:
      - say: Harness, show numbers
      - say: two
      - expect: [{ event: asked, text: 'I heard only a number. Press Close in Browser?' }]
      - inputs: []
      - say: 'yes'
      - inputs: [press Close]
  - name: with it
    steps: [{ say: 'Harness, show numbers' }, { say: 'Harness, two' }, { inputs: [press Close] }]
  - name: another button
    steps: [{ say: 'Harness, show numbers' }, { say: one }, { inputs: [press Reload] }]",
    );
}
