//! Which labels ask, on a control that stands alone in an ordinary window.

use sayso_desktop::{Control, ControlId, Role, Screen};
use sayso_pipeline::data::Node;
use sayso_risk::Risks;
use sayso_tools::action::Effect;
use serde::Deserialize;

use super::desk::library;

#[derive(Deserialize, schemars::JsonSchema)]
struct Group {
    role: Role,
    asks: bool,
    labels: String,
}

fn asks(risks: &Risks, role: Role, menus: &str, label: &str) -> bool {
    let path = menus
        .split_terminator('>')
        .map(|menu| (Role::Menu, menu))
        .chain([(role, label)]);
    let controls = (0u64..).zip(path).map(|(id, (role, name))| Control {
        id: ControlId(id),
        parent: id.checked_sub(1).map(ControlId),
        role,
        name: name.to_owned(),
        showing: true,
        ..Control::default()
    });
    let screen = Screen {
        controls: controls.collect(),
        ..Screen::default()
    };
    risks
        .hazard(&Effect::Press {
            control: screen.controls.last().cloned(),
            screen: screen.into(),
        })
        .is_some()
}

/// The labels that should ask, or that should not: how many there are, and those that come out otherwise.
fn misjudged(yaml: &str, should_ask: bool) -> (usize, Vec<String>) {
    let risks = Risks::load(&library()).unwrap();
    let groups: Vec<Group> = Node::parse(yaml, &"labels".into()).unwrap().read().unwrap();
    let groups = groups.iter().filter(|group| group.asks == should_ask);
    let labels: Vec<_> = groups
        .flat_map(|group| group.labels.split(" | ").map(|it| (group.role, it.trim())))
        .collect();
    let wrong = labels
        .iter()
        .filter(|(role, label)| asks(&risks, *role, "", label) != should_ask);
    (
        labels.len(),
        wrong.map(|(role, label)| format!("{role:?} {label}")).collect(),
    )
}

#[test]
fn only_labels_that_are_seen_to_be_harmless_pass() {
    for should_ask in [true, false] {
        let (count, wrong) = misjudged(include_str!("labels.yaml"), should_ask);
        assert!(count > 0 && wrong.is_empty(), "{wrong:?}");
    }
}

#[test]
fn the_controls_of_real_apps_mostly_pass() {
    let risks = Risks::load(&library()).unwrap();
    let rows = include_str!("real_labels.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.collect();
    let role = |row: &[&str]| serde_json::from_value(row[0].into()).unwrap();
    let asked: Vec<_> = rows
        .iter()
        .filter(|row| asks(&risks, role(row), row[1], row[2]))
        .map(|row| row[2])
        .collect();
    println!("{} of {} ask: {asked:?}", asked.len(), rows.len());
    assert!(asked.len() * 10 < rows.len());
}

#[test]
fn held_out_labels() {
    let [(harmful, missed), (harmless, needless)] =
        [true, false].map(|should_ask| misjudged(include_str!("held_out_labels.yaml"), should_ask));
    println!("{} of {harmful} harmful labels pass: {missed:?}", missed.len());
    println!("{} of {harmless} harmless labels ask: {needless:?}", needless.len());
    assert!(missed.len() * 20 < harmful && needless.len() * 10 < harmless);
}
