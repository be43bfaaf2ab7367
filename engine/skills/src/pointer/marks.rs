//! Which controls get numbers, and how the grid divides. No I/O.

use std::collections::HashSet;
use std::sync::Arc;

use sayso_desktop::{Control, Rect, Role, Screen, Window, WindowId};
use sayso_tools::action::{Choice, Refusal};
use sayso_tools::actions::evidence::takes_text;
use serde_json::{Value, json};

use super::state::MarkLayout;

/// Pages hide links for screen readers in a box of a pixel or two.
const SMALLEST_SIDE: i32 = 3;
/// The height of a line of controls.
pub const ONE_LINE: i32 = 28;
/// The most of a name that is read out, in characters.
const SPOKEN_LENGTH: usize = 60;

pub enum Marks {
    Numbers(Numbers),
    Grid(Grid),
}

pub struct Numbers {
    pub screen: Arc<Screen>,
    /// Number 1 comes first.
    pub controls: Vec<Control>,
    pub is_tie: bool,
}

#[derive(Clone)]
pub struct Grid {
    /// The window that was in front when the grid went up.
    pub front: Option<WindowId>,
    pub whole: Rect,
    /// The cells chosen so far, each from 1 to 9.
    pub path: Vec<usize>,
}

impl Marks {
    pub fn drawing(&self) -> MarkLayout {
        match self {
            Self::Grid(grid) => MarkLayout::Grid(grid.area()),
            Self::Numbers(numbers) => {
                let showing = (1..).zip(&numbers.controls).filter(|(_, control)| control.showing);
                MarkLayout::Numbers(
                    showing
                        .filter_map(|(number, control)| Some((number, control.bounds?)))
                        .collect(),
                )
            }
        }
    }

    /// Whether they were put up over this window, where it now is.
    pub fn belong_to(&self, front: Option<&Window>) -> bool {
        match self {
            Self::Grid(grid) => grid.front == front.map(|it| it.id),
            Self::Numbers(Numbers { screen, .. }) => {
                front.is_some_and(|it| (it.id, it.bounds) == (screen.window.id, screen.window.bounds))
            }
        }
    }
}

impl Numbers {
    /// Everything in sight that can be pressed or filled in, named or not. The same screen gets the same numbers.
    pub fn of(screen: &Arc<Screen>, display: Rect) -> Self {
        let usable: Vec<(&Control, Rect)> = (screen.controls.iter())
            .filter(|it| it.showing && !it.disabled && (it.pressable || takes_text(it) || it.role == Role::Slider))
            .filter_map(|it| Some((it, it.bounds?.intersection(display)?)))
            .filter(|(_, seen)| seen.width.min(seen.height) >= SMALLEST_SIDE)
            .collect();
        let rows: HashSet<_> = usable
            .iter()
            .filter(|(it, _)| it.role == Role::Row)
            .map(|(it, _)| it.id)
            .collect();
        let menus: Vec<Rect> = usable
            .iter()
            .filter(|(it, _)| it.role == Role::MenuItem)
            .map(|it| it.1)
            .collect();
        let mut places = HashSet::new();
        let numbered = usable.into_iter().filter(|(control, seen)| {
            let is_part_of_row = control.role == Role::Cell && control.parent.is_some_and(|it| rows.contains(&it));
            let is_under_menu = !matches!(control.role, Role::Menu | Role::MenuItem)
                && menus
                    .iter()
                    .any(|item| item.contains(seen.centre()) && item.height * 2 > seen.height);
            !is_part_of_row && !is_under_menu && places.insert((seen.x, seen.y, seen.width, seen.height))
        });
        Self {
            screen: Arc::clone(screen),
            controls: in_reading_order(numbered.collect()),
            is_tie: false,
        }
    }

    /// The candidates of a tie, in the order that its question speaks them. `None` unless they are all controls.
    pub fn of_tie(screen: &Arc<Screen>, choices: &[Choice]) -> Option<Self> {
        let control = |choice: &Choice| {
            let (name, id) = choice.value.rsplit_once('#')?;
            let control = screen.get(sayso_desktop::ControlId(id.parse().ok()?))?;
            (control.name.trim() == name.trim()).then(|| control.clone())
        };
        let controls = choices.iter().map(control).collect::<Option<_>>()?;
        Some(Self {
            screen: Arc::clone(screen),
            controls,
            is_tie: true,
        })
    }

    pub fn get(&self, number: i64) -> Result<&Control, Refusal> {
        let control = usize::try_from(number)
            .ok()
            .and_then(|it| self.controls.get(it.checked_sub(1)?));
        control.ok_or_else(|| Refusal::new("reach.no_such_number", json!({ "last": self.controls.len() })))
    }

    /// The control with this number as `now` shows it, provided that it is still what and where its label says.
    pub fn find(&self, number: i64, now: &Screen) -> Result<Control, Refusal> {
        let marked = self.get(number)?;
        let is_same_page = (now.window.id, &now.address) == (self.screen.window.id, &self.screen.address);
        let found = now
            .get(marked.id)
            .filter(|it| is_same_page && is_unmoved(marked, it) && !it.disabled);
        found.cloned().ok_or_else(stale)
    }
}

/// Line by line as the eye goes, since an app's own order may put its menu bar last.
fn in_reading_order(mut controls: Vec<(&Control, Rect)>) -> Vec<Control> {
    let level = |seen: &Rect| seen.y + seen.height.min(ONE_LINE) / 2;
    controls.sort_by_key(|(_, seen)| level(seen));
    let mut line = i32::MIN;
    let mut placed: Vec<_> = Vec::new();
    for (control, seen) in controls {
        if level(&seen) > line.saturating_add(ONE_LINE / 3) {
            line = level(&seen);
        }
        placed.push(((line, seen.x), control));
    }
    placed.sort_by_key(|(place, _)| *place);
    placed.into_iter().map(|(_, control)| control.clone()).collect()
}

pub fn is_unmoved(was: &Control, now: &Control) -> bool {
    (was.id, was.role, was.bounds, was.showing) == (now.id, now.role, now.bounds, now.showing) && was.reads_as(now)
}

pub fn stale() -> Refusal {
    Refusal::new("reach.stale", json!({}))
}

/// How a control is spoken of.
pub fn describe(control: &Control) -> Value {
    let name: String = control
        .name
        .trim()
        .trim_end_matches(['.', '…', ':'])
        .chars()
        .take(SPOKEN_LENGTH)
        .collect();
    json!({ "name": name, "role": json!(control.role).as_str().map(|role| role.replace('_', " ")) })
}

impl Grid {
    pub fn area(&self) -> Rect {
        self.path.iter().fold(self.whole, |area, cell| grid_cell(area, *cell))
    }

    /// Each digit of `number` picks a cell of the one before, so "five three" is two steps.
    pub fn narrowed(&self, number: i64) -> Result<Self, Refusal> {
        let cell = |digit: char| digit.to_digit(10).filter(|it| *it > 0).map(|it| it as usize);
        let cells: Option<Vec<usize>> = number.to_string().chars().map(cell).collect();
        let cells = cells.ok_or_else(|| Refusal::new("reach.no_such_number", json!({ "last": 9 })))?;
        Ok(Self {
            path: [&self.path[..], &cells].concat(),
            ..*self
        })
    }
}

/// Cell `number` of nine, counted as on a telephone. It is never less than a pixel.
pub fn grid_cell(area: Rect, number: usize) -> Rect {
    let (column, row) = ((number as i32 - 1) % 3, (number as i32 - 1) / 3);
    let third = |start: i32, length: i32, nth: i32| {
        let (from, to) = (length * nth / 3, length * (nth + 1) / 3);
        (start + from, (to - from).max(1))
    };
    let ((x, width), (y, height)) = (third(area.x, area.width, column), third(area.y, area.height, row));
    Rect { x, y, width, height }
}
