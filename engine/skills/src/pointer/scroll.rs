//! Scrolling with the wheel: a step, to an end, or until the person speaks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use sayso_desktop::{Control, ControlId, Error, InputGuard, Point, Pointer, Rect, Role, Screen};
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Refusal};
use sayso_tools::actions::evidence::{settle, still_in_front};
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::state::MarkState;

const MOST_NOTCHES: i32 = 1000;
/// Scrolling to an end doubles its stride, in notches, between these.
const FIRST_STRIDE: i32 = 30;
const LONGEST_STRIDE: i32 = 240;
/// How many strides are taken where movement cannot be seen.
const UNSEEN_STRIDES: u32 = 3;
/// A feed has no end.
const END_WITHIN: Duration = Duration::from_secs(20);
const KEEPS_ON_FOR: Duration = Duration::from_secs(180);
const SHOWS_WITHIN: Duration = Duration::from_millis(800);
const LOOKS_EVERY: Duration = Duration::from_secs(1);
/// Steady scrolling ends once this many seconds' worth of notches have moved nothing. A pause for speech sends none.
const AT_REST_AFTER: u32 = 3;
/// Where across the area the pointer may rest, in sixteenths, best first.
const COLUMNS: [i32; 7] = [8, 11, 5, 13, 3, 15, 1];

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum ScrollDirection {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Until {
    /// The notches are sent once.
    #[default]
    Once,
    End,
    /// The notches are sent each second, until Sayso is addressed.
    Stopped,
}

pub struct Scroll;

#[derive(Deserialize, JsonSchema)]
pub struct ScrollArgs {
    direction: ScrollDirection,
    /// Of the mouse wheel.
    notches: Option<i32>,
    #[serde(default)]
    until: Until,
}

impl Primitive for Scroll {
    const NAME: &'static str = "scroll";
    type Args = ScrollArgs;

    fn plan(&self, args: ScrollArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let notches = args.notches.unwrap_or(1);
        if !(1..=MOST_NOTCHES).contains(&notches) {
            return Err(Refusal::new("reach.too_far", json!({})));
        }
        let screen = planning.world.screen_or_bare_window()?;
        let at = resting_place(&screen, planning.world.sight().screen_bounds()?).ok_or(Error::Covered)?;
        if planning
            .world
            .sight()
            .window_at(at)?
            .is_some_and(|window| window.id != screen.window.id)
        {
            return Err(Error::Covered.into());
        }
        let (direction, until, board) = (args.direction, args.until, MarkState::shared(planning.services));
        Ok(Box::new(Scrolling {
            screen,
            at,
            direction,
            notches,
            until,
            board,
            is_at_end: false.into(),
        }))
    }
}

/// A point in the pane that has the focus, or else in the largest. The wheel changes a slider or a list of choices
/// that passes under the pointer, so it rests in a column that holds none.
pub(super) fn resting_place(screen: &Screen, display: Rect) -> Option<Point> {
    let window = screen.window.bounds.intersection(display)?;
    let pane = |it: &Control| {
        let scrolls = matches!(
            it.role,
            Role::Document | Role::List | Role::Table | Role::Terminal | Role::Dialog
        );
        it.bounds
            .filter(|_| it.showing && (scrolls || it.multiline))?
            .intersection(window)
    };
    let size = |area: &Rect| i64::from(area.width) * i64::from(area.height);
    let largest = screen
        .controls
        .iter()
        .filter_map(pane)
        .max_by_key(size)
        .unwrap_or(window);
    // A comment box or a bar of links has the focus more often than it is meant.
    let around_focus = screen
        .focused()
        .into_iter()
        .flat_map(|it| [it].into_iter().chain(screen.ancestors(it)));
    let area = around_focus
        .filter_map(pane)
        .find(|it| it.height * 2 > largest.height)
        .unwrap_or(largest);
    let turned = screen
        .controls
        .iter()
        .filter(|it| matches!(it.role, Role::Slider | Role::ComboBox));
    let turned: Vec<Rect> = turned.filter_map(|it| it.bounds).collect();
    let columns = COLUMNS.map(|sixteenths| area.x + area.width * sixteenths / 16);
    let x = columns
        .into_iter()
        .min_by_key(|x| turned.iter().filter(|it| (it.x..it.x + it.width).contains(x)).count())?;
    Some(Point { x, ..area.centre() })
}

/// What scrolling changes.
fn position(screen: &Screen) -> Vec<(ControlId, Option<Rect>, Option<f64>)> {
    let showing = screen.controls.iter().filter(|it| it.showing);
    showing
        .map(|it| {
            (
                it.id,
                it.bounds,
                it.range.filter(|_| it.role == Role::ScrollBar).map(|it| it.current),
            )
        })
        .collect()
}

/// Whether standing still means the end. Across a picture or an empty stretch, nothing is seen to move either.
fn shows_movement(screen: &Screen) -> bool {
    let window = screen.window.bounds;
    let middle = Rect {
        y: window.y + window.height / 4,
        height: window.height * 5 / 8,
        ..window
    };
    let is_witness = |bounds: Rect| bounds.height < window.height / 2 && middle.contains(bounds.centre());
    let tells = |it: &Control| {
        if it.role == Role::ScrollBar {
            it.range.is_some()
        } else {
            it.bounds.is_some_and(is_witness)
        }
    };
    screen.controls.iter().filter(|it| it.showing).any(tells)
}

/// Whether the window now shows another part than `earlier` does.
fn has_moved(earlier: &Screen, world: &World) -> Option<Arc<Screen>> {
    world
        .fresh_screen()
        .ok()
        .filter(|now| position(now) != position(earlier))
}

struct Scrolling {
    screen: Arc<Screen>,
    at: Point,
    direction: ScrollDirection,
    notches: i32,
    until: Until,
    board: Arc<MarkState>,
    is_at_end: AtomicBool,
}

impl Scrolling {
    fn turn(&self, notches: i32, hands: &InputHandle) -> Result<(), Refusal> {
        let (down, right) = match self.direction {
            ScrollDirection::Up => (-notches, 0),
            ScrollDirection::Down => (notches, 0),
            ScrollDirection::Left => (0, -notches),
            ScrollDirection::Right => (0, notches),
        };
        hands.proceed()?;
        still_in_front(&self.screen.window, hands.world)?;
        Ok(hands.desktop.point(
            Pointer::Scroll {
                at: self.at,
                down,
                right,
            },
            hands,
        )?)
    }

    /// The nearest bar beside or below the pointer, with its value at the end that is wanted.
    fn scroll_bar(&self) -> Option<(&Control, f64)> {
        let distance = |bar: Rect| match self.direction {
            ScrollDirection::Up | ScrollDirection::Down => {
                bar.contains(Point { x: bar.x, ..self.at }).then(|| bar.x - self.at.x)
            }
            ScrollDirection::Left | ScrollDirection::Right => {
                bar.contains(Point { y: bar.y, ..self.at }).then(|| bar.y - self.at.y)
            }
        };
        let bars = self
            .screen
            .controls
            .iter()
            .filter(|it| it.role == Role::ScrollBar && it.showing && !it.disabled);
        let placed = bars.filter_map(|bar| Some((distance(bar.bounds?).filter(|it| *it >= 0)?, bar)));
        let (_, bar) = placed.min_by_key(|(distance, _)| *distance)?;
        let is_back = matches!(self.direction, ScrollDirection::Up | ScrollDirection::Left);
        Some((bar, bar.range.map(|range| if is_back { range.min } else { range.max })?))
    }

    fn go_to_end(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let (started, mut stride, mut last) = (Instant::now(), FIRST_STRIDE, Arc::clone(&self.screen));
        if let Some((bar, end)) = self.scroll_bar() {
            match hands.desktop.set_number(bar, end, hands) {
                // The wheel then only has to show that this is the end.
                Ok(()) => stride = 1,
                Err(Error::Unsupported) => {}
                Err(error) => return Err(error.into()),
            }
            last = hands.world.fresh_screen()?;
        }
        let mut unseen = 0;
        while started.elapsed() < END_WITHIN && unseen < UNSEEN_STRIDES {
            self.turn(stride, hands)?;
            match watch(SHOWS_WITHIN, || has_moved(&last, hands.world)) {
                Some(now) => (last, unseen) = (now, 0),
                None if shows_movement(&last) => {
                    self.is_at_end.store(true, Ordering::SeqCst);
                    break;
                }
                None => unseen += 1,
            }
            stride = (stride * 2).clamp(FIRST_STRIDE, LONGEST_STRIDE);
        }
        Ok(())
    }

    fn keep_on(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let (started, request, is_over) = (Instant::now(), self.board.latest_request(), AtomicBool::new(false));
        let (world, pause) = (hands.world, Duration::from_secs(1) / self.notches.unsigned_abs());
        let sent = AtomicU32::new(0);
        let goes_on = || self.board.latest_request() == request && !self.is_at_end.load(Ordering::SeqCst);
        std::thread::scope(|scope| {
            // Reading takes long enough to make the scrolling jerk.
            scope.spawn(|| self.watch_for_end(&sent, &is_over, world));
            let mut result = Ok(());
            while result.is_ok() && started.elapsed() < KEEPS_ON_FOR {
                result = hands.proceed().map_err(Refusal::from);
                if result.is_err() || !goes_on() {
                    break;
                }
                result = self.turn(1, hands);
                sent.fetch_add(1, Ordering::SeqCst);
                std::thread::sleep(pause);
            }
            is_over.store(true, Ordering::SeqCst);
            result
        })
    }

    fn watch_for_end(&self, sent: &AtomicU32, is_over: &AtomicBool, world: &World) {
        let has_ended = || is_over.load(Ordering::SeqCst).then_some(());
        let (mut last, mut moved) = (Arc::clone(&self.screen), 0);
        while watch(LOOKS_EVERY, has_ended).is_none() {
            let sent = sent.load(Ordering::SeqCst);
            if let Some(now) = has_moved(&last, world) {
                (last, moved) = (now, sent);
            } else if shows_movement(&last) && sent - moved > AT_REST_AFTER * self.notches.unsigned_abs() {
                return self.is_at_end.store(true, Ordering::SeqCst);
            }
        }
    }
}

impl Action for Scrolling {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Navigate {
            window: self.screen.window.clone(),
        }]
    }

    fn facts(&self) -> Value {
        json!({ "app": self.screen.window.app.name })
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        match self.until {
            Until::Once => self.turn(self.notches, hands),
            Until::End => self.go_to_end(hands),
            Until::Stopped => self.keep_on(hands),
        }
    }

    fn verify(&self, world: &World) -> Finding {
        let moved = watch(SHOWS_WITHIN, || has_moved(&self.screen, world));
        settle(world);
        let facts = json!({ "is_at_end": self.is_at_end.load(Ordering::SeqCst) });
        Finding::new(moved.map_or(Verdict::Unknown, |_| Verdict::Done), facts)
    }
}
