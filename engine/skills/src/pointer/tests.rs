use std::sync::Arc;

use sayso_desktop::{Arrangement, Control, ControlId, Point, Rect, Role, Screen, Window};
use sayso_tools::action::Choice;

use super::aim::under;
use super::marks::{Grid, Numbers, grid_cell};
use super::scroll::resting_place;
use super::windows::WindowChange;

const DISPLAY: Rect = Rect {
    x: 0,
    y: 0,
    width: 1280,
    height: 800,
};

fn control(id: u64, role: Role, name: &str, [x, y, width, height]: [i32; 4]) -> Control {
    let pressable = matches!(
        role,
        Role::Button | Role::Link | Role::MenuItem | Role::Row | Role::Cell
    );
    let bounds = Some(Rect { x, y, width, height });
    Control {
        id: ControlId(id),
        role,
        name: name.into(),
        bounds,
        showing: true,
        pressable,
        ..Control::default()
    }
}

fn inside(parent: u64, control: Control) -> Control {
    Control {
        parent: Some(ControlId(parent)),
        ..control
    }
}

fn screen(controls: Vec<Control>) -> Arc<Screen> {
    Arc::new(Screen {
        window: Window {
            bounds: DISPLAY,
            ..Window::default()
        },
        controls,
        ..Screen::default()
    })
}

fn ids(controls: &[Control]) -> Vec<u64> {
    controls.iter().map(|control| control.id.0).collect()
}

#[test]
fn numbers_go_to_what_can_be_used_whether_or_not_it_has_a_name() {
    let page = screen(vec![
        control(
            11,
            Role::Button,
            "Last, though the app gives it first",
            [400, 197, 60, 24],
        ),
        control(1, Role::Heading, "Inbox", [0, 0, 200, 30]),
        control(2, Role::Button, "", [0, 40, 30, 30]),
        Control {
            disabled: true,
            ..control(3, Role::Button, "Undo", [40, 40, 30, 30])
        },
        Control {
            showing: false,
            ..control(4, Role::Link, "Imprint", [0, 900, 60, 20])
        },
        control(5, Role::Link, "Skip to content", [0, 0, 1, 1]),
        control(6, Role::Row, "Letter", [0, 100, 400, 20]),
        inside(6, control(7, Role::Cell, "Letter", [0, 100, 200, 20])),
        control(8, Role::Button, "Beneath the menu", [500, 100, 60, 20]),
        control(9, Role::MenuItem, "Open", [480, 95, 200, 30]),
        Control {
            editable: true,
            ..control(10, Role::TextField, "", [0, 200, 300, 20])
        },
    ]);
    assert_eq!(ids(&Numbers::of(&page, DISPLAY).controls), [2, 6, 9, 10, 11]);
}

#[test]
fn a_number_is_refused_once_its_control_has_moved_or_changed() {
    let button = control(1, Role::Button, "Archive", [0, 40, 30, 30]);
    let numbers = Numbers::of(&screen(vec![button.clone()]), DISPLAY);
    assert_eq!(numbers.find(1, &numbers.screen), Ok(button.clone()));
    let elsewhere = Screen {
        address: Some("https://example.com".into()),
        ..Screen::clone(&numbers.screen)
    };
    for now in [
        screen(vec![control(1, Role::Button, "Archive", [0, 10, 30, 30])]),
        screen(vec![Control {
            name: "Delete".into(),
            ..button.clone()
        }]),
        screen(vec![Control {
            id: ControlId(2),
            ..button
        }]),
        Arc::new(elsewhere),
    ] {
        assert_eq!(numbers.find(1, &now).unwrap_err().prompt, "reach.stale");
    }
    for number in [0, 2, -1] {
        assert_eq!(
            numbers.find(number, &numbers.screen).unwrap_err().prompt,
            "reach.no_such_number"
        );
    }
}

#[test]
fn a_tie_is_numbered_in_the_order_of_its_question() {
    let page = screen(
        [1, 2, 3]
            .map(|id| control(id, Role::Button, "Edit", [0, 40 * id as i32, 30, 30]))
            .into(),
    );
    let choice = |value: &str| Choice {
        label: String::new(),
        value: value.into(),
    };
    assert_eq!(
        ids(&Numbers::of_tie(&page, &[choice("Edit #3"), choice("Edit #1")])
            .unwrap()
            .controls),
        [3, 1]
    );
    assert!(Numbers::of_tie(&page, &[choice("A window #1"), choice("Another #2")]).is_none());
}

#[test]
fn the_grid_reaches_every_pixel() {
    for point in [(0, 0), (1279, 799), (427, 266), (640, 400), (853, 1)].map(|(x, y)| Point { x, y }) {
        let mut grid = Grid {
            front: None,
            whole: DISPLAY,
            path: Vec::new(),
        };
        for _ in 0..7 {
            let cell = (1..=9)
                .find(|cell| grid_cell(grid.area(), *cell).contains(point))
                .unwrap();
            grid = grid.narrowed(cell as i64).unwrap();
        }
        assert_eq!(grid.area().centre(), point);
    }
    let grid = Grid {
        front: None,
        whole: DISPLAY,
        path: vec![1],
    };
    assert_eq!(grid.narrowed(53).unwrap().path, [1, 5, 3]);
    assert!([0, 10, -5].iter().all(|number| grid.narrowed(*number).is_err()));
}

#[test]
fn a_point_gives_everything_that_a_click_there_could_press() {
    let page = screen(vec![
        control(1, Role::Document, "Mail", [0, 0, 1280, 800]),
        inside(1, control(2, Role::Link, "Help", [10, 10, 20, 20])),
        inside(1, control(3, Role::Button, "Send", [0, 0, 100, 40])),
        inside(3, control(4, Role::Image, "", [0, 0, 40, 40])),
    ]);
    assert_eq!(ids(&under(&page, Point { x: 15, y: 15 })), [2, 3]);
    assert!(under(&page, Point { x: 500, y: 500 }).is_empty());
}

#[test]
fn the_wheel_keeps_clear_of_sliders() {
    let pane = control(1, Role::Document, "", [0, 0, 1280, 800]);
    assert_eq!(
        resting_place(&screen(vec![pane.clone()]), DISPLAY),
        Some(DISPLAY.centre())
    );
    let with_slider = screen(vec![pane, control(2, Role::Slider, "Volume", [300, 700, 700, 20])]);
    assert!(!(300..1000).contains(&resting_place(&with_slider, DISPLAY).unwrap().x));
}

#[test]
fn a_window_never_leaves_the_display_or_shrinks_to_nothing() {
    let display = Rect { x: -1280, ..DISPLAY };
    for change in [
        WindowChange::Left,
        WindowChange::Down,
        WindowChange::Bigger,
        WindowChange::Smaller,
        WindowChange::BottomRight,
    ] {
        let mut window = Rect {
            x: -900,
            y: 100,
            width: 600,
            height: 400,
        };
        for _ in 0..20 {
            let Arrangement::Place(placed) = change.applied_to(window, display) else {
                panic!("{change:?}")
            };
            window = placed;
        }
        assert_eq!(window.intersection(display), Some(window), "{change:?}");
        assert!(window.width >= 160 && window.height >= 160, "{change:?}");
    }
}
