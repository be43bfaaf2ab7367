//! Putting numbers and the grid up, narrowing the grid, and saying what they show. None of it sends input.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use sayso_desktop::Error;
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, PrimitiveKind, Refusal};
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::aim::{Aim, PointerTarget, current_marks};
use super::clicks::{Click, ClickArgs};
use super::marks::{Grid, Marks, Numbers, describe};
use super::state::MarkState;

/// How many numbers are read out at a time.
const SPOKEN_NUMBERS: usize = 10;

type PlannedMarks = Result<Box<dyn Action>, Refusal>;

/// Changes what the board holds.
struct Show {
    board: Arc<MarkState>,
    /// `None` takes everything down.
    marks: Option<Arc<Marks>>,
    anchor: Option<Aim>,
    facts: Value,
    is_seen: AtomicBool,
}

impl Show {
    fn new(marks: Option<Arc<Marks>>, facts: Value, planning: &Planning) -> Self {
        Self {
            board: MarkState::shared(planning.services),
            marks,
            anchor: None,
            facts,
            is_seen: false.into(),
        }
    }

    fn numbers(numbers: Numbers, first: usize, count: usize, planning: &Planning) -> PlannedMarks {
        let listed = (1..).zip(&numbers.controls).skip(first - 1).take(count);
        let listed: Vec<_> = listed
            .map(|(number, it): (usize, _)| json!({ "number": number, "is": describe(it) }))
            .collect();
        let facts = json!({
            "count": numbers.controls.len(),
            "next": Some(first + listed.len()).filter(|next| count > 1 && *next <= numbers.controls.len()),
            "listed": listed,
            "is_partial": numbers.screen.truncated,
        });
        Ok(Box::new(Self::new(
            Some(Arc::new(Marks::Numbers(numbers))),
            facts,
            planning,
        )))
    }

    fn grid(grid: Grid, planning: &Planning) -> PlannedMarks {
        // The grid is most needed where an app cannot be read.
        let middle = Aim::at(grid.area().centre(), planning.world).map_or_else(|_| "".into(), |aim| aim.name());
        let facts = json!({ "middle": middle, "is_grid": true });
        Ok(Box::new(Self::new(Some(Arc::new(Marks::Grid(grid))), facts, planning)))
    }
}

impl Action for Show {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Read]
    }

    fn facts(&self) -> Value {
        self.facts.clone()
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let Some(marks) = self.marks.clone() else {
            self.board.clear();
            return Ok(());
        };
        if self.anchor.is_some() {
            self.board.set_anchor(self.anchor.clone());
        }
        self.is_seen.store(
            self.board.put_up(marks, hands.desktop.screen_bounds()?),
            Ordering::SeqCst,
        );
        Ok(())
    }

    fn verify(&self, _: &World) -> Finding {
        Finding::new(Verdict::Done, json!({ "is_seen": self.is_seen.load(Ordering::SeqCst) }))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NoMarkArgs {}

fn number_front_window(planning: &Planning) -> Result<Numbers, Refusal> {
    let nothing = || Refusal::new("reach.nothing_to_number", json!({}));
    let screen = planning.world.screen().map_err(|it| {
        if matches!(it, Error::Opaque { .. }) {
            nothing()
        } else {
            it.into()
        }
    })?;
    let numbers = Numbers::of(&screen, planning.world.sight().screen_bounds()?);
    if numbers.controls.is_empty() {
        Err(nothing())
    } else {
        Ok(numbers)
    }
}

pub struct ShowNumbers;

impl Primitive for ShowNumbers {
    const NAME: &'static str = "show_numbers";
    const KIND: PrimitiveKind = PrimitiveKind::ManagesMarks;
    type Args = NoMarkArgs;

    fn plan(&self, _: NoMarkArgs, planning: &Planning) -> PlannedMarks {
        Show::numbers(number_front_window(planning)?, 1, SPOKEN_NUMBERS, planning)
    }
}

pub struct ReadNumbers;

#[derive(Deserialize, JsonSchema)]
pub struct ReadMarksArgs {
    from: Option<i64>,
    /// Read no others.
    #[serde(default)]
    alone: bool,
}

impl Primitive for ReadNumbers {
    const NAME: &'static str = "read_numbers";
    const KIND: PrimitiveKind = PrimitiveKind::ManagesMarks;
    type Args = ReadMarksArgs;

    fn plan(&self, args: ReadMarksArgs, planning: &Planning) -> PlannedMarks {
        let (numbers, first) = (number_front_window(planning)?, args.from.unwrap_or(1));
        numbers.get(first)?;
        Show::numbers(
            numbers,
            first as usize,
            if args.alone { 1 } else { SPOKEN_NUMBERS },
            planning,
        )
    }
}

pub struct ShowGrid;

#[derive(Deserialize, JsonSchema)]
pub struct GridArgs {
    over: Extent,
}

#[derive(Deserialize, JsonSchema, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Extent {
    Screen,
    Window,
}

impl Primitive for ShowGrid {
    const NAME: &'static str = "show_grid";
    const KIND: PrimitiveKind = PrimitiveKind::ManagesMarks;
    type Args = GridArgs;

    fn plan(&self, args: GridArgs, planning: &Planning) -> PlannedMarks {
        let (display, front) = (
            planning.world.sight().screen_bounds()?,
            planning.world.sight().front_window()?,
        );
        let whole = match args.over {
            Extent::Screen => display,
            Extent::Window => front
                .as_ref()
                .and_then(|it| it.bounds.intersection(display))
                .ok_or(Error::NoWindow)?,
        };
        Show::grid(
            Grid {
                front: front.map(|it| it.id),
                whole,
                path: Vec::new(),
            },
            planning,
        )
    }
}

pub struct WidenGrid;

impl Primitive for WidenGrid {
    const NAME: &'static str = "widen_grid";
    type Args = NoMarkArgs;

    fn plan(&self, _: NoMarkArgs, planning: &Planning) -> PlannedMarks {
        let Marks::Grid(grid) = &*current_marks(planning)? else {
            return Err(Refusal::new("reach.no_marks", json!({})));
        };
        let mut grid = grid.clone();
        grid.path.pop();
        Show::grid(grid, planning)
    }
}

pub struct HideMarks;

impl Primitive for HideMarks {
    const NAME: &'static str = "hide_marks";
    const KIND: PrimitiveKind = PrimitiveKind::ManagesMarks;
    type Args = NoMarkArgs;

    fn plan(&self, _: NoMarkArgs, planning: &Planning) -> PlannedMarks {
        Ok(Box::new(Show::new(None, json!({}), planning)))
    }
}

/// A number with no verb: it narrows the grid, or presses the control that bears it.
pub struct ChooseMark;

#[derive(Deserialize, JsonSchema)]
pub struct MarkArgs {
    number: i64,
}

impl Primitive for ChooseMark {
    const NAME: &'static str = "choose_mark";
    type Args = MarkArgs;

    fn plan(&self, MarkArgs { number }: MarkArgs, planning: &Planning) -> PlannedMarks {
        match &*current_marks(planning)? {
            Marks::Grid(grid) => Show::grid(grid.narrowed(number)?, planning),
            Marks::Numbers(_) => Click.plan(
                ClickArgs {
                    number: Some(number),
                    ..ClickArgs::default()
                },
                planning,
            ),
        }
    }
}

/// Notes where a drag will start. No button is held meanwhile, so nothing is left down if the person stops here.
pub struct StartDrag;

#[derive(Deserialize, JsonSchema)]
pub struct StartDragArgs {
    number: Option<i64>,
}

impl Primitive for StartDrag {
    const NAME: &'static str = "start_drag";
    type Args = StartDragArgs;

    fn plan(&self, args: StartDragArgs, planning: &Planning) -> PlannedMarks {
        let anchor = PointerTarget::find(None, args.number, planning)?.aim(planning.world)?;
        let marks = current_marks(planning)?;
        let marks = match &*marks {
            Marks::Grid(grid) => Arc::new(Marks::Grid(Grid {
                path: Vec::new(),
                ..*grid
            })),
            Marks::Numbers(_) => marks,
        };
        let facts = json!({ "control": anchor.name() });
        Ok(Box::new(Show {
            anchor: Some(anchor),
            ..Show::new(Some(marks), facts, planning)
        }))
    }
}
