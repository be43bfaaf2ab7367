//! Getting an app to show something. Each call looks, and takes at most one step: start, raise, scroll or press.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::{App, Arrangement, ControlId, ReadLimits, Screen, Window, WindowId};
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Primitives, Refusal};
use sayso_tools::actions::{Answer, Arrange, Press};
use sayso_tools::call::Detail;
use sayso_tools::resolve;
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::list::ListScrolling;
use super::select::{ScreenView, Selector, handle};
use super::{common_facts, merged};

/// An app that has just started or changed its view may still be drawing.
const WAY_SHOWS_WITHIN: Duration = Duration::from_secs(5);
const OPTIONAL_WAY_SHOWS_WITHIN: Duration = Duration::from_secs(1);
const GOAL_SHOWS_WITHIN: Duration = Duration::from_secs(10);

pub struct ReachControl;

#[derive(Deserialize, JsonSchema)]
pub struct ReachArgs {
    app: String,
    goal: ScreenView,
    /// The window to start from. With none, the call only looks for the goal and raises it.
    from: Option<ScreenView>,
    /// What to press there: the first of these that shows.
    #[serde(default)]
    press: Vec<Selector>,
    /// The list to scroll if none of them shows.
    scroll: Option<ListScrolling>,
    /// Only a window that the press opens will do.
    #[serde(default)]
    new_window: bool,
    /// Finding no way is not a failure, and leaves the fact `reached` false.
    #[serde(default)]
    optional: bool,
}

enum Move {
    Arrived(Window),
    Launch,
    Raise(Window),
    Press(Arc<Screen>, ControlId),
    Scroll(Arc<Screen>),
}

impl ReachArgs {
    fn way(&self, screen: &Screen) -> Option<ControlId> {
        self.press
            .iter()
            .find_map(|selector| selector.first(screen))
            .map(|control| control.id)
    }

    /// `Err` if there is none, with whether waiting could bring one.
    fn next_move(&self, app: &App, world: &World) -> Result<Result<Move, bool>, Refusal> {
        let (mut windows, front) = (world.sight().windows()?, world.sight().front_window()?.map(|it| it.id));
        windows.retain(|window| window.app.id == app.id);
        let read = |window: &Window| match front == Some(window.id) {
            true => world.screen(),
            false => world.sight().read(window, ReadLimits::default()).map(Arc::new),
        };
        let mut goals = windows
            .iter()
            .filter(|window| !self.new_window && self.goal.may_be(window));
        if let Some(window) = goals
            .clone()
            .find(|it| read(it).is_ok_and(|screen| self.goal.is(&screen)))
            .cloned()
        {
            return Ok(Ok(if front == Some(window.id) {
                Move::Arrived(window)
            } else {
                Move::Raise(window)
            }));
        }
        // A window that is minimised shows nothing until it is raised.
        let start = self
            .from
            .as_ref()
            .and_then(|from| windows.iter().find(|window| from.may_be(window)));
        Ok(match start.or_else(|| goals.next()) {
            None if windows.is_empty() && self.from.is_some() => Ok(Move::Launch),
            None => Err(false),
            Some(window) if front != Some(window.id) => Ok(Move::Raise(window.clone())),
            Some(window) => {
                let screen = read(window)?;
                match self
                    .from
                    .as_ref()
                    .filter(|from| from.is(&screen))
                    .map(|_| self.way(&screen))
                {
                    Some(Some(control)) => Ok(Move::Press(screen, control)),
                    Some(None) if self.scroll.is_some() => Ok(Move::Scroll(screen)),
                    _ => Err(true),
                }
            }
        })
    }
}

impl Primitive for ReachControl {
    const NAME: &'static str = "reach";
    type Args = ReachArgs;

    fn plan(&self, args: ReachArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (world, unreached) = (planning.world, || {
            Box::new(Answer(json!({ "reached": false }))) as Box<dyn Action>
        });
        let app = match resolve::app(&args.app, planning) {
            Err(refusal) if args.optional && refusal.detail.desktop_error().is_none() => return Ok(unreached()),
            app => app?,
        };
        let look = || match args.next_move(&app, world) {
            Ok(Err(true)) => {
                world.outdate();
                None
            }
            other => Some(other),
        };
        let patience = if args.optional {
            OPTIONAL_WAY_SHOWS_WITHIN
        } else {
            WAY_SHOWS_WITHIN
        };
        let facts = common_facts(&app.name, planning);
        let (inner, pressed): (Box<dyn Action>, _) = match watch(patience, look).transpose()? {
            Some(Ok(Move::Arrived(window))) => return Ok(Box::new(Answer(merged(facts, arrival(&window))))),
            Some(Ok(Move::Launch)) => {
                let primitives = planning
                    .services
                    .get::<Arc<Primitives>>()
                    .map_err(sayso_desktop::Error::failed)?;
                (
                    primitives.plan("open_app", &json!({ "app": args.app }), planning)?,
                    None,
                )
            }
            Some(Ok(Move::Raise(window))) => (Box::new(Arrange::new(window, Arrangement::Activate, world)), None),
            Some(Ok(Move::Press(screen, id))) => {
                let control = screen.get(id).cloned().expect("it was found on that screen");
                (Box::new(Press::new(&screen, control, world)), Some((screen, id)))
            }
            Some(Ok(Move::Scroll(screen))) => return Ok(Box::new(ScreenSearch { args, screen, facts })),
            _ if args.optional => return Ok(unreached()),
            _ => return Err(Refusal::new("workflow.not_shown", json!({ "app": app.name }))),
        };
        let known = world.sight().windows()?.iter().map(|window| window.id).collect();
        Ok(Box::new(Stride {
            inner,
            args,
            pressed,
            known,
            facts,
        }))
    }
}

fn arrival(window: &Window) -> Value {
    json!({ "reached": true, "window": handle(window) })
}

fn under_way() -> Finding {
    Finding {
        detail: Detail::Unfinished,
        ..Finding::new(Verdict::Done, json!({ "reached": false }))
    }
}

/// One step on the way. Its fact `unfinished` makes a workflow call the tool again.
struct Stride {
    inner: Box<dyn Action>,
    args: ReachArgs,
    pressed: Option<(Arc<Screen>, ControlId)>,
    known: Vec<WindowId>,
    facts: Value,
}

impl Action for Stride {
    fn effects(&self) -> Vec<Effect> {
        self.inner.effects()
    }

    fn facts(&self) -> Value {
        self.facts.clone()
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        self.inner.recheck(world)
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        self.inner.perform(hands)
    }

    fn verify(&self, world: &World) -> Finding {
        let Some((before, pressed)) = &self.pressed else {
            let finding = self.inner.verify(world);
            return if finding.verdict == Verdict::Failed {
                finding
            } else {
                under_way()
            };
        };
        let args = &self.args;
        let rank = |screen: &Screen| args.press.iter().position(|selector| selector.first(screen).is_some());
        let progress = || {
            let now = world.fresh_screen().ok()?;
            if args.goal.is(&now) && !(args.new_window && self.known.contains(&now.window.id)) {
                return Some(Finding::new(Verdict::Done, arrival(&now.window)));
            }
            let has_new_way = args.way(&now).is_some_and(|way| way != *pressed) && rank(&now) != rank(before);
            (now.window.id == before.window.id && has_new_way).then(under_way)
        };
        let patience = if args.optional {
            WAY_SHOWS_WITHIN
        } else {
            GOAL_SHOWS_WITHIN
        };
        let verdict = if args.optional {
            Verdict::Unknown
        } else {
            Verdict::Failed
        };
        watch(patience, progress).unwrap_or_else(|| Finding::new(verdict, json!({ "reached": false })))
    }

    fn is_a_deed(&self) -> bool {
        self.pressed.is_some() && self.args.new_window
    }
}

/// Scrolls until there is something to press.
struct ScreenSearch {
    args: ReachArgs,
    screen: Arc<Screen>,
    facts: Value,
}

impl Action for ScreenSearch {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Navigate {
            window: self.screen.window.clone(),
        }]
    }

    fn facts(&self) -> Value {
        self.facts.clone()
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let is_found = |screen: &Screen, _| self.args.way(screen).is_some();
        self.args
            .scroll
            .iter()
            .try_for_each(|scrolling| scrolling.sweep(&self.screen, hands, is_found))
    }

    fn verify(&self, world: &World) -> Finding {
        match world.screen().ok().and_then(|screen| self.args.way(&screen)) {
            Some(_) => under_way(),
            None => Finding::new(Verdict::Failed, json!({ "reached": false })),
        }
    }
}
