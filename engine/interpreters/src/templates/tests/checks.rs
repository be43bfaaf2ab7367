//! A user's own tools and wording: what works, and what `check` says about the rest.

use super::Scene;
use crate::templates::grammar::Grammar;

const LAMP: &str = r#"
tools:
  lamp:
    description: A tool with every plain kind of parameter.
    parameters:
      level: { type: number, optional: true }
      lit: { type: boolean, optional: true }
      room: { type: choice, choices: { kitchen: [], living room: [lounge] }, default: kitchen }
    phrases:
      - "dim [{room}] lamp to {level}"
      - "<set> [{room}] lamp {lit}"
    does: { get_status: {} }
"#;

fn problems(files: &[(&str, &str)]) -> Vec<String> {
    let problems = Grammar::shared(&Scene::with_files("Mousepad", files).services)
        .err()
        .unwrap();
    problems
        .0
        .iter()
        .map(|problem| problem.to_string().rsplit_once(".yaml:").unwrap().1.to_owned())
        .collect()
}

#[test]
fn a_users_tool_takes_numbers_booleans_and_choices() {
    Scene::with_files("Mousepad", &[("tools/lamp.yaml", LAMP)]).expect(&[
        ("Could you dim the lamp to twenty five, please?", "lamp 25"),
        ("dim the lounge lamp to minus 0.5", "lamp -0.5 living room"),
        ("turn the kitchen lamp off", "lamp false kitchen"),
        ("dim the garden lamp to five", "nothing"),
        ("dim the lamp to lots", "nothing"),
    ]);
}

#[test]
fn a_users_phrase_wins_over_a_shipped_one() {
    let own = "tools:\n  mine: { description: Mine., phrases: [copy that], does: { get_status: {} } }";
    Scene::with_files("Mousepad", &[("tools/own.yaml", own)])
        .expect(&[("copy that", "mine"), ("copy", "copy_selection")]);
}

#[test]
fn a_users_wording_keeps_the_keys_that_it_leaves_out() {
    let own = "\u{feff}lists:\r\n  click: [smash]\r\n";
    let scene = Scene::with_files("Galculator", &[("tools/rules/wording.yaml", own)]);
    scene.expect(&[
        ("please smash plus", "press_control +"),
        ("launch safari", "open_app Safari"),
    ]);
}

#[test]
fn each_faulty_phrase_is_reported_at_its_line() {
    let tool = r#"tools:
  note:
    description: Faulty.
    parameters: { words: {} }
    phrases:
      - "note (down {words}"
      - "note {word}"
      - "<opn> note {words}"
      - "note [{words}]"
      - "[note] {words}"
    does: { get_status: {} }
"#;
    let expected = [
        "6:9: `(` is not closed",
        "7:9: `note` has no parameter `word`\n  help: did you mean `words`?",
        "8:9: `tools/rules/wording.yaml` has no list `opn`\n  help: did you mean `open`?",
        "9:9: this phrase can be said without giving `words`",
        "10:9: this phrase would fit anything",
    ];
    let found = problems(&[("tools/note.yaml", tool)]);
    assert!(
        found.len() == expected.len()
            && found
                .iter()
                .zip(expected)
                .all(|(found, start)| found.starts_with(start)),
        "{found:#?}"
    );
}

#[test]
fn a_faulty_list_is_reported_at_its_line() {
    let found = problems(&[(
        "tools/rules/wording.yaml",
        "lists:\n  click:\n    - press\n    - \"hit {it}\"\n",
    )]);
    assert!(found[0].starts_with("4:7: a shared list holds only words"), "{found:?}");
}

#[test]
fn a_users_rewordings_are_added_checked_and_cannot_go_round_in_circles() {
    let own = |rewordings: &str| format!("rewordings: {{ {rewordings} }}");
    let good = own(r#""summon {app}": "open {app}", ping: pong, pong: ping"#);
    Scene::with_files("Mousepad", &[("tools/rules/wording.yaml", &good)]).expect(&[
        ("summon Safari", "open_app Safari"),
        ("ping", "nothing"),
        ("close the menu", "press_hotkey escape"),
    ]);
    let bad = own(r#""summon {app}": "open {ap}", "{any}": copy"#);
    let found = problems(&[("tools/rules/wording.yaml", &bad)]);
    assert!(
        found[0].contains("did you mean `app`") && found[1].contains("would fit anything"),
        "{found:?}"
    );
}
