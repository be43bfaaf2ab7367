//! Apps and controls by the names that people and models give them.

use sayso_desktop::{Control, ControlId, Rect, Role, Screen};
use sayso_pipeline::Turn;
use sayso_tools::action::{Planning, Refusal};
use sayso_tools::resolve::{self, Want};
use sayso_tools::world::World;

use super::Scene;

fn control(id: u64, parent: Option<u64>, role: Role, name: &str) -> Control {
    let pressable = !matches!(role, Role::Group | Role::Heading | Role::Label);
    let bounds = Some(Rect {
        x: id as i32,
        ..Rect::default()
    });
    Control {
        id: ControlId(id),
        parent: parent.map(ControlId),
        role,
        name: name.into(),
        showing: true,
        pressable,
        bounds,
        ..Control::default()
    }
}

/// What was found, or the sentence that says why not.
fn resolved(scene: &Scene, find: impl Fn(&Planning) -> Result<String, Refusal>) -> String {
    let world = World::shared(&scene.services).unwrap();
    let found = find(&Planning {
        world: &world,
        services: &scene.services,
        turn: Turn::default(),
    });
    found.unwrap_or_else(|refusal| refusal.sentence(&scene.services.prompts))
}

#[track_caller]
fn expect(controls: Vec<Control>, cases: &[(&str, &str)]) {
    let (scene, screen) = (
        Scene::new("Safari"),
        Screen {
            controls,
            ..Screen::default()
        },
    );
    for (name, wanted) in cases {
        let found = resolved(&scene, |planning| {
            Ok(resolve::control(name, Want::Press, &screen, planning)?.id.0.to_string())
        });
        assert_eq!(found, *wanted, "{name}");
    }
}

#[test]
fn a_file_is_named_with_its_dot_spoken() {
    let rows = (1..)
        .zip(["notes.txt", "notes.pdf", "Polka dot dress"])
        .map(|(id, name)| control(id, None, Role::Row, name));
    expect(
        rows.collect(),
        &[("notes dot txt", "1"), ("notes dot pdf", "2"), ("polka dot dress", "3")],
    );
}

#[test]
fn decoration_is_no_part_of_a_name() {
    let labels = [
        "Sa_ve As…",
        "&Print\tCtrl+P",
        "Reload (F5)",
        "Next ›",
        "C++",
        "C",
        "Café",
    ];
    let controls = (0..)
        .zip(labels)
        .map(|(id, label)| control(id, None, Role::Button, label))
        .collect();
    expect(
        controls,
        &[
            ("save as", "0"),
            ("print", "1"),
            ("reload", "2"),
            ("next", "3"),
            ("c plus plus", "4"),
            ("c", "5"),
            ("cafe", "6"),
        ],
    );
}

#[test]
fn what_shows_comes_before_a_closed_menu_and_plain_text() {
    let controls = vec![
        control(1, None, Role::Menu, "File"),
        Control {
            showing: false,
            ..control(2, Some(1), Role::MenuItem, "Save")
        },
        control(3, None, Role::Heading, "Save"),
        control(4, None, Role::Button, "Save"),
        control(5, None, Role::Link, "Home"),
        control(6, Some(5), Role::Button, "Home"),
        Control {
            description: "Make the text bold".into(),
            ..control(7, None, Role::Button, "")
        },
    ];
    expect(
        controls,
        &[
            ("save", "4"),
            ("save in the file menu", "2"),
            ("home", "6"),
            ("make the text bold", "7"),
        ],
    );
}

#[test]
fn an_id_decides_unless_it_is_part_of_a_label() {
    let controls = vec![
        control(1, None, Role::Link, "Order #12"),
        control(12, None, Role::Button, "Delete"),
        control(13, None, Role::Button, "Delete"),
    ];
    expect(
        controls,
        &[
            ("#12", "12"),
            ("Delete #13", "13"),
            ("Order #12", "1"),
            ("Delete #99", "I can't find Delete #99 in this window."),
        ],
    );
}

#[test]
fn a_tie_is_asked_with_labels_that_differ() {
    let controls = vec![
        control(1, None, Role::Group, "Billing"),
        control(2, Some(1), Role::Button, "Edit"),
        control(3, None, Role::Heading, "Shipping"),
        control(4, None, Role::Button, "Edit"),
        control(5, None, Role::Link, "Edit"),
        control(6, None, Role::Button, "Go"),
        control(7, None, Role::Button, "Go"),
    ];
    expect(
        controls,
        &[
            (
                "edit",
                "Which one? 1: Edit in Billing. 2: Edit number 2 from the top. 3: Edit link.",
            ),
            (
                "go",
                "Which one? 1: Go number 1 from the top. 2: Go number 2 from the top.",
            ),
            ("edit in billing", "2"),
        ],
    );
}

#[test]
fn a_near_name_with_another_meaning_is_never_taken() {
    let labels = [
        "Don't Save",
        "Lock",
        "Item 15",
        "Delete all",
        "Turn on",
        "Unsubscribe from the weekly newsletter",
    ];
    let controls: Vec<_> = (0..)
        .zip(labels)
        .map(|(id, label)| control(id, None, Role::Button, label))
        .collect();
    for name in [
        "save",
        "unlock",
        "item fifty",
        "delete",
        "turn off",
        "subscribe from the weekly newsletter",
        "the",
        "",
    ] {
        expect(
            controls.clone(),
            &[(name, &format!("I can't find {name} in this window."))],
        );
    }
}

#[test]
fn a_disabled_control_says_so_and_its_neighbour_is_left_alone() {
    let controls = vec![
        Control {
            disabled: true,
            ..control(1, None, Role::Button, "Save")
        },
        control(2, None, Role::Button, "Save As"),
    ];
    expect(controls, &[("save", "Save is disabled.")]);
}

#[test]
fn of_two_apps_of_a_kind_the_open_one_is_meant() {
    let scene = Scene::new("Mousepad");
    let find = |name| resolved(&scene, |planning| Ok(resolve::app(name, planning)?.name));
    assert_eq!(find("the browser"), "Chromium Web Browser");
    scene.desktop.state().screens.clear();
    assert_eq!(find("the browser"), "Which one? 1: Chromium Web Browser. 2: Safari.");
    assert_eq!(find("photoshop"), "I can't find photoshop among your apps.");
}
