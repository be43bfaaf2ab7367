//! From a name, a number or a cell to a point, and to what a click there would press.

use std::collections::HashSet;
use std::sync::Arc;

use sayso_desktop::{Control, Error, Expected, Point, ReadLimits, Rect, Role, Screen, Spot, Window, WindowId};
use sayso_tools::action::{Effect, Planning, Refusal};
use sayso_tools::resolve::{self, Want};
use sayso_tools::world::World;
use serde_json::{Value, json};

use super::marks::{Marks, ONE_LINE, describe, is_unmoved, stale};
use super::state::{MarkPhase, MarkState};

/// A point on the desktop, with what is there.
#[derive(Clone)]
pub struct Aim {
    pub point: Point,
    /// The window at the point; or, outside every window, the one in front.
    pub screen: Arc<Screen>,
    /// The window at the point, if any.
    pub window: Option<WindowId>,
    pub is_in_front: bool,
    /// What was named, if it was not just a place.
    pub named: Option<Control>,
    pub under: Vec<Control>,
}

/// What some words pick out.
pub enum PointerTarget {
    Control(Arc<Screen>, Box<Control>),
    Place(Point),
}

impl PointerTarget {
    /// A control by name, or else the mark `number`, or else the middle of the grid.
    pub fn find(name: Option<&str>, number: Option<i64>, planning: &Planning) -> Result<Self, Refusal> {
        let world = planning.world;
        if let Some(name) = name {
            let screen = world.screen()?;
            let control = resolve::control(name, Want::Press, &screen, planning)?;
            return Ok(Self::Control(screen, Box::new(control)));
        }
        match (&*current_marks(planning)?, number) {
            (Marks::Grid(grid), None) => Ok(Self::Place(grid.area().centre())),
            (Marks::Grid(grid), Some(number)) => Ok(Self::Place(grid.narrowed(number)?.area().centre())),
            (Marks::Numbers(_), None) => Err(Refusal::new("reach.which_number", json!({}))),
            (Marks::Numbers(numbers), Some(number)) => {
                let screen = world.screen()?;
                let control = numbers.find(number, &screen)?;
                Ok(Self::Control(screen, Box::new(control)))
            }
        }
    }

    pub fn aim(self, world: &World) -> Result<Aim, Refusal> {
        let (screen, control) = match self {
            Self::Place(point) => return Aim::at(point, world),
            Self::Control(screen, control) => (screen, *control),
        };
        // Menus reach beyond their window, and everything else is cut off by it.
        let is_menu = matches!(control.role, Role::Menu | Role::MenuItem);
        let frame = if is_menu {
            world.sight().screen_bounds()?
        } else {
            screen.window.bounds
        };
        let seen = control
            .bounds
            .filter(|_| control.showing)
            .and_then(|bounds| bounds.intersection(frame));
        let seen = seen.ok_or_else(|| Refusal::new("reach.out_of_sight", describe(&control)))?;
        // An open row of a tree reaches down over its children.
        let height = if control.role == Role::Row {
            seen.height.min(ONE_LINE)
        } else {
            seen.height
        };
        let aim = Aim::at(Rect { height, ..seen }.centre(), world)?;
        let is_under_menu = !is_menu && aim.under.iter().any(|it| it.role == Role::MenuItem);
        if aim.screen.window.id != screen.window.id || is_under_menu {
            return Err(Error::Covered.into());
        }
        Ok(Aim {
            named: Some(control),
            ..aim
        })
    }
}

/// The marks that a number means, unless they were put up over another window.
pub fn current_marks(planning: &Planning) -> Result<Arc<Marks>, Refusal> {
    let board = MarkState::shared(planning.services);
    let marks = board.marks().ok_or_else(|| Refusal::new("reach.no_marks", json!({})))?;
    let is_current =
        board.phase() != MarkPhase::Stale && marks.belong_to(planning.world.sight().front_window()?.as_ref());
    if is_current { Ok(marks) } else { Err(stale()) }
}

impl Aim {
    pub fn at(point: Point, world: &World) -> Result<Self, Refusal> {
        let front = match world.screen_or_bare_window() {
            Err(Error::NoWindow) => Arc::default(),
            screen => screen?,
        };
        let in_front = under(&front, point);
        let is_in_menu = in_front.iter().any(|it| it.role == Role::MenuItem);
        let there = world.sight().window_at(point)?;
        let window = there.as_ref().map(|it| it.id);
        let other = there.filter(|it| it.id != front.window.id && !is_in_menu);
        let Some(other) = other else {
            return Ok(Self {
                point,
                screen: front,
                window,
                is_in_front: true,
                named: None,
                under: in_front,
            });
        };
        let screen = Arc::new(read(other, world)?);
        Ok(Self {
            point,
            under: under(&screen, point),
            screen,
            window,
            is_in_front: false,
            named: None,
        })
    }

    /// Where controls overlap, which is on top cannot be known, so the gate judges a press of each.
    pub fn effects(&self) -> Vec<Effect> {
        let press = |control: Option<&Control>| Effect::Press {
            screen: self.screen.clone(),
            control: control.cloned(),
        };
        let others = self
            .under
            .iter()
            .filter(|it| self.named.as_ref().is_none_or(|named| named.id != it.id));
        let presses: Vec<_> = self.named.iter().chain(others).map(Some).map(press).collect();
        if presses.is_empty() { vec![press(None)] } else { presses }
    }

    /// What the desktop's hit test must find at the point.
    pub fn spot(&self) -> Spot {
        if let Some(named) = &self.named {
            return Spot::on(named, self.point);
        }
        let controls = self
            .screen
            .controls
            .iter()
            .filter(|it| is_at(it, self.point))
            .cloned()
            .collect();
        Spot {
            point: self.point,
            expected: Expected::Place {
                window: self.window,
                controls,
            },
        }
    }

    /// The name of what is there, which may be empty.
    pub fn name(&self) -> Value {
        let named = self
            .named
            .iter()
            .chain(self.under.iter().rev())
            .find(|it| !it.name.is_empty());
        named.map_or_else(|| "".into(), |control| describe(control)["name"].take())
    }

    /// Whether the same things are still at the point, by the world's latest reading.
    pub fn recheck(&self, world: &World) -> Result<(), Refusal> {
        let now = Self::at(self.point, world)?;
        let stays = |was: &Control| now.screen.get(was.id).is_some_and(|now| is_unmoved(was, now));
        let place = |aim: &Self| {
            (
                aim.screen.window.id,
                aim.screen.window.bounds,
                aim.is_in_front,
                aim.under.len(),
            )
        };
        let is_same = place(self) == place(&now) && self.named.iter().chain(&self.under).all(stays);
        if is_same { Ok(()) } else { Err(Error::Changed.into()) }
    }
}

fn read(window: Window, world: &World) -> Result<Screen, Error> {
    match world.sight().read(&window, ReadLimits::glance()) {
        Err(Error::Opaque { .. }) => Ok(Screen {
            window,
            truncated: true,
            ..Screen::default()
        }),
        screen => screen,
    }
}

fn is_at(control: &Control, point: Point) -> bool {
    control.showing && control.bounds.is_some_and(|bounds| bounds.contains(point))
}

/// The controls at `point` that take a click or say something. Mere containers tell nothing of what a click would do.
pub fn under(screen: &Screen, point: Point) -> Vec<Control> {
    let is_telling = |it: &&Control| match it.role {
        Role::Label | Role::Heading | Role::Image | Role::Group | Role::Other => it.pressable || !it.name.is_empty(),
        Role::TextField | Role::Terminal | Role::Slider | Role::Cell | Role::Row | Role::ScrollBar => true,
        _ => it.pressable,
    };
    let mut there: Vec<&Control> = screen
        .controls
        .iter()
        .filter(|it| is_at(it, point))
        .filter(is_telling)
        .collect();
    if there.iter().any(|it| it.role == Role::MenuItem) {
        there.retain(|it| it.role == Role::MenuItem);
    }
    let holders: HashSet<_> = there
        .iter()
        .flat_map(|it| screen.ancestors(it))
        .map(|it| it.id)
        .collect();
    there
        .into_iter()
        .filter(|it| it.pressable || !holders.contains(&it.id))
        .cloned()
        .collect()
}
