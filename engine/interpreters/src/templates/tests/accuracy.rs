//! How often wordings lead to the right call, to nothing, or to a wrong one. Run with `--nocapture` for the figures.

use indexmap::IndexMap;
use sayso_desktop::{Control, ControlId, Role};

use super::{NOTHING, Scene, read};

#[derive(Debug, Default)]
struct Tally {
    right: usize,
    nothing: usize,
    wrong: usize,
}

impl Tally {
    fn count(&mut self, is_right: bool, got: &str) -> bool {
        *match got {
            _ if is_right => &mut self.right,
            NOTHING => &mut self.nothing,
            _ => &mut self.wrong,
        } += 1;
        is_right
    }
}

/// The text and label of each row in a file of the public corpus.
fn corpus(file: &str) -> Vec<(String, String)> {
    let path = sayso_pipeline::corpus().join("phrases").join(file);
    let rows = std::fs::read_to_string(path).unwrap();
    let columns = rows.lines().skip(1).map(|row| row.split('\t').map(str::to_owned));
    columns
        .map(|mut row| (row.next().unwrap(), row.next().unwrap_or_default()))
        .collect()
}

fn tally_wordings(yaml: &str, shows_failures: bool) -> Tally {
    let (scenes, mut tally): (IndexMap<String, IndexMap<String, Vec<String>>>, _) = (read(yaml), Tally::default());
    for (front, cases) in &scenes {
        let scene = Scene::new(front);
        for (wanted, text) in cases
            .iter()
            .flat_map(|(wanted, texts)| texts.iter().map(move |text| (wanted, text)))
        {
            let got = scene.said(text);
            if !tally.count(got == *wanted, &got) && (shows_failures || got != NOTHING) {
                println!("{text:?} gave `{got}`, not `{wanted}`");
            }
        }
    }
    tally
}

#[test]
fn varied_wordings_lead_to_the_right_calls() {
    let tally = tally_wordings(include_str!("wordings.yaml"), true);
    println!("wordings: {tally:?}");
    assert!(tally.wrong == 0 && tally.nothing * 50 <= tally.right);
}

#[test]
fn held_out_wordings_mostly_do_too() {
    let tally = tally_wordings(include_str!("held_out.yaml"), false);
    println!("held out: {tally:?}");
    assert!(tally.wrong * 50 <= tally.right && tally.nothing * 8 <= tally.right);
}

/// Each row meets one of three screens, and every fourth is tried unless `SAYSO_CORPUS_ALL` is set.
#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn requests_meant_for_other_assistants_cause_no_wrong_action() {
    let (slurp, clinc) = (corpus("slurp.tsv"), corpus("clinc.tsv"));
    // Some rows ask for things that Sayso does.
    let fair = [
        ("datetime", "tell_time"),
        ("date", "tell_date"),
        ("email", "open_app Thunderbird"),
        ("qa_maths", "press_control AC"),
        ("change_volume", "set_value Volume"),
        ("audio_volume", "set_value Volume"),
        ("cancel", "press_control Cancel"),
        ("cancel", "undo_last_action"),
        ("repeat", "again"),
    ];
    let scenes = ["Mousepad", "Galculator", "Chromium Web Browser"].map(Scene::new);
    let (mut tally, step) = (
        Tally::default(),
        if std::env::var_os("SAYSO_CORPUS_ALL").is_some() {
            1
        } else {
            4
        },
    );
    for ((text, label), scene) in slurp.iter().chain(&clinc).step_by(step).zip(scenes.iter().cycle()) {
        let got = scene.said(text);
        let is_fair = fair
            .iter()
            .any(|(topic, call)| label.starts_with(topic) && got.starts_with(call));
        let is_literal =
            ["open_app Chromium Web Browser", "go_forward"].contains(&got.as_str()) && text.split(' ').count() <= 3;
        if !tally.count(got != NOTHING && (is_fair || is_literal), &got) && got != NOTHING {
            println!("{text:?} ({label}) gave `{got}`");
        }
    }
    println!("other assistants: {tally:?}");
    assert_eq!(tally.wrong, 0);
}

#[test]
#[ignore = "needs SAYSO_CORPUS"]
fn a_button_is_found_by_any_word_that_sounds_like_it() {
    let groups = corpus("homophones.tsv");
    let (scene, mut tally) = (Scene::new("Safari"), Tally::default());
    let groups: Vec<Vec<&str>> = groups.iter().map(|(group, _)| group.split(',').collect()).collect();
    // Twenty labels at a time, taken from far apart in the alphabet.
    for offset in 0..groups.len().div_ceil(20) {
        let shown: Vec<_> = groups.iter().skip(offset).step_by(groups.len().div_ceil(20)).collect();
        let button = |(id, group): (u64, &&Vec<&str>)| Control {
            id: ControlId(id),
            role: Role::Button,
            name: group[0].into(),
            showing: true,
            pressable: true,
            ..Control::default()
        };
        scene.desktop.state().screens[0].controls = (0..).zip(&shown).map(button).collect();
        sayso_tools::world::World::shared(&scene.services).unwrap().outdate();
        for (label, word) in shown
            .iter()
            .flat_map(|group| group[1..].iter().map(|word| (group[0], word)))
        {
            let got = scene.said(&format!("click the {word} button"));
            tally.count(got == format!("press_control {label}"), &got);
        }
    }
    println!("homophones: {tally:?}");
    assert!(tally.wrong == 0 && tally.nothing * 15 <= tally.right);
}
