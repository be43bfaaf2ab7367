//! Clicks and drags, by name, number or grid.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::{Arrangement, Button, Pointer, Role, WindowId};
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Refusal};
use sayso_tools::actions::evidence::Before;
use sayso_tools::actions::{Arrange, Press};
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::aim::{Aim, PointerTarget};
use super::marks::{Grid, Marks};
use super::state::{MarkPhase, MarkState};

const SHOWS_WITHIN: Duration = Duration::from_millis(800);

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum How {
    #[default]
    Click,
    DoubleClick,
    TripleClick,
    RightClick,
    MiddleClick,
    Hover,
}

pub struct Click;

/// With neither `control` nor `number`, the middle of the grid.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ClickArgs {
    pub control: Option<String>,
    pub number: Option<i64>,
    pub how: How,
}

impl Primitive for Click {
    const NAME: &'static str = "click";
    type Args = ClickArgs;

    fn plan(&self, args: ClickArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (world, by_mark) = (planning.world, args.control.is_none());
        let aim = match PointerTarget::find(args.control.as_deref(), args.number, planning)? {
            // A click in the middle of a slider would move it.
            PointerTarget::Control(screen, control) if args.how == How::Click && control.role != Role::Slider => {
                return Ok(Marked::around(Press::new(&screen, *control, world), by_mark, planning));
            }
            PointerTarget::Control(screen, control) if args.how == How::Click => {
                return Ok(Marked::around(
                    Focus {
                        window: screen.window.clone(),
                        slider: *control,
                    },
                    by_mark,
                    planning,
                ));
            }
            target => target.aim(world)?,
        };
        let click = |button, count| Pointer::Click {
            at: aim.spot(),
            button,
            count,
        };
        let pointer = match args.how {
            How::Click => click(Button::Left, 1),
            How::DoubleClick => click(Button::Left, 2),
            How::TripleClick => click(Button::Left, 3),
            How::RightClick => click(Button::Right, 1),
            How::MiddleClick => click(Button::Middle, 1),
            How::Hover => Pointer::Move { to: aim.point },
        };
        Ok(Pointing::plan(pointer, vec![aim], by_mark, planning))
    }
}

pub struct Drag;

/// Each end is a control or a mark. With no start, it is where `start_drag` put it; with no end, the grid's middle.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct DragArgs {
    control: Option<String>,
    onto: Option<String>,
    from: Option<i64>,
    to: Option<i64>,
}

impl Primitive for Drag {
    const NAME: &'static str = "drag";
    type Args = DragArgs;

    fn plan(&self, args: DragArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let aim =
            |name: &Option<String>, number| PointerTarget::find(name.as_deref(), number, planning)?.aim(planning.world);
        let start = match (&args.control, args.from) {
            (None, None) => {
                let anchor = MarkState::shared(planning.services).anchor();
                let anchor = anchor.ok_or_else(|| Refusal::new("reach.no_drag", json!({})))?;
                anchor.recheck(planning.world)?;
                // The gate judges the window as it is now.
                Aim {
                    named: anchor.named.clone(),
                    ..Aim::at(anchor.point, planning.world)?
                }
            }
            (name, number) => aim(name, number)?,
        };
        let end = aim(&args.onto, args.to)?;
        let pointer = Pointer::Drag {
            from: start.spot(),
            to: end.spot(),
        };
        Ok(Pointing::plan(pointer, vec![start, end], args.onto.is_none(), planning))
    }
}

/// Pointer input at one point, or from one to another.
struct Pointing {
    pointer: Pointer,
    aims: Vec<Aim>,
    before: Before,
}

impl Pointing {
    fn plan(pointer: Pointer, aims: Vec<Aim>, by_mark: bool, planning: &Planning) -> Box<dyn Action> {
        let screen = Arc::clone(&aims[0].screen);
        if !aims[0].is_in_front {
            let arrange = Arrange::new(screen.window.clone(), Arrangement::Activate, planning.world);
            let board = MarkState::shared(planning.services);
            return Box::new(Raise {
                arrange,
                window: screen.window.id,
                marks: board.marks(),
                board,
            });
        }
        Marked::around(
            Self {
                pointer,
                aims,
                before: Before::note(&screen, planning.world),
            },
            by_mark,
            planning,
        )
    }
}

impl Action for Pointing {
    fn effects(&self) -> Vec<Effect> {
        match self.pointer {
            Pointer::Move { .. } => vec![Effect::Navigate {
                window: self.before.screen.window.clone(),
            }],
            _ => self.aims.iter().flat_map(Aim::effects).collect(),
        }
    }

    fn facts(&self) -> Value {
        let onto = self.aims.get(1).map(Aim::name);
        json!({ "app": self.before.screen.window.app.name, "control": self.aims[0].name(), "onto": onto })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        world.outdate();
        self.aims.iter().try_for_each(|aim| aim.recheck(world))
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        Ok(hands.desktop.point(self.pointer.clone(), hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        Finding::new(self.before.await_change(SHOWS_WITHIN, false, world), json!({}))
    }
}

/// Gives a slider the keyboard, so that the arrow keys move it.
struct Focus {
    window: sayso_desktop::Window,
    slider: sayso_desktop::Control,
}

impl Action for Focus {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Navigate {
            window: self.window.clone(),
        }]
    }

    fn facts(&self) -> Value {
        json!({ "app": self.window.app.name, "control": self.slider.name })
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        Ok(hands.desktop.focus(&self.slider, hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        let has_focus = world.sight().control(self.slider.id).is_ok_and(|now| now.focused);
        Finding::new(if has_focus { Verdict::Done } else { Verdict::Failed }, json!({}))
    }
}

/// An action on a mark. The marks leave the screen as it starts, and still serve the rest of its request.
struct Marked<A> {
    action: A,
    board: Arc<MarkState>,
}

impl<A: Action + 'static> Marked<A> {
    fn around(action: A, by_mark: bool, planning: &Planning) -> Box<dyn Action> {
        if by_mark {
            Box::new(Self {
                action,
                board: MarkState::shared(planning.services),
            })
        } else {
            Box::new(action)
        }
    }
}

impl<A: Action> Action for Marked<A> {
    fn effects(&self) -> Vec<Effect> {
        self.action.effects()
    }

    fn facts(&self) -> Value {
        self.action.facts()
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        self.action.recheck(world)
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        self.board.take_down(MarkPhase::Used);
        self.board.set_anchor(None);
        self.action.perform(hands)
    }

    fn verify(&self, world: &World) -> Finding {
        self.action.verify(world)
    }
}

/// A yes can only cover the window in front, so a click on another brings it there and leaves the grid up.
struct Raise {
    arrange: Arrange,
    window: WindowId,
    marks: Option<Arc<Marks>>,
    board: Arc<MarkState>,
}

impl Action for Raise {
    fn effects(&self) -> Vec<Effect> {
        self.arrange.effects()
    }

    fn facts(&self) -> Value {
        let mut facts = self.arrange.facts();
        facts["raised"] = true.into();
        facts
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        self.arrange.recheck(world)
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        self.arrange.perform(hands)
    }

    fn verify(&self, world: &World) -> Finding {
        let finding = self.arrange.verify(world);
        if let (Some(Marks::Grid(grid)), Ok(display)) = (self.marks.as_deref(), world.sight().screen_bounds()) {
            self.board.put_up(
                Arc::new(Marks::Grid(Grid {
                    front: Some(self.window),
                    ..grid.clone()
                })),
                display,
            );
        }
        finding
    }
}
