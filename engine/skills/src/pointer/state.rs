//! The marks that are up now, shared by the primitives, the phrases and the overlay.

use std::convert::Infallible;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::{Mutex, MutexGuard};
use sayso_desktop::{Point, Rect};
use sayso_pipeline::{Services, Turn};
use sayso_tools::conditions::{Condition, Conditions};

use super::aim::Aim;
use super::marks::Marks;

/// What draws marks over the desktop. Without one they are read aloud.
pub trait Overlay: Send + Sync {
    /// Waits a bounded time, and tells whether the picture is on the screen.
    fn show(&self, picture: Picture) -> bool;

    /// Never blocks.
    fn hide(&self);
}

#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// The display to draw on.
    pub screen: Rect,
    pub drawing: MarkLayout,
    /// Where a drag will start.
    pub anchor: Option<Point>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum MarkLayout {
    /// Each number, with the bounds of its control.
    Numbers(Vec<(usize, Rect)>),
    /// The area that is divided in nine.
    Grid(Rect),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum MarkPhase {
    /// On the screen.
    Up,
    /// Off the screen, because what they marked has moved. A number is still taken for one of them, and refused.
    Stale,
    /// Off the screen after a click. The rest of that request may name more of them.
    Used,
    /// Only "again" can mean them.
    #[default]
    Down,
}

#[derive(Default)]
struct ShownMarks {
    marks: Option<Arc<Marks>>,
    phase: MarkPhase,
    anchor: Option<Aim>,
    overlay: Option<Arc<dyn Overlay>>,
}

#[derive(Default)]
pub struct MarkState {
    state: Mutex<ShownMarks>,
    conditions: Arc<Conditions>,
    latest_request: AtomicU64,
}

impl MarkState {
    /// The run's one board.
    pub fn shared(services: &Services) -> Arc<Self> {
        let make = || {
            Ok::<_, Infallible>(Arc::new(Self {
                conditions: Conditions::shared(services),
                ..Self::default()
            }))
        };
        let Ok(board) = services.shared(make);
        board
    }

    pub fn draw_with(&self, overlay: Arc<dyn Overlay>) {
        self.state().overlay = Some(overlay);
    }

    pub fn holds(&self, condition: Condition) -> bool {
        self.conditions.holds(condition)
    }

    fn publish(&self, state: &ShownMarks) {
        let marks = state.marks.as_deref().filter(|_| state.phase != MarkPhase::Down);
        let is_grid = matches!(marks, Some(Marks::Grid(_)));
        // The numbers of a tie answer its question, which keeps the verb that was said.
        let are_numbers = matches!(marks, Some(Marks::Numbers(numbers)) if !numbers.is_tie);
        self.conditions.set(Condition::Grid, is_grid);
        self.conditions.set(Condition::Marks, is_grid || are_numbers);
    }

    pub(super) fn marks(&self) -> Option<Arc<Marks>> {
        self.state().marks.clone()
    }

    pub(super) fn phase(&self) -> MarkPhase {
        self.state().phase
    }

    pub(super) fn anchor(&self) -> Option<Aim> {
        self.state().anchor.clone()
    }

    pub(super) fn set_anchor(&self, anchor: Option<Aim>) {
        self.state().anchor = anchor;
    }

    /// Tells whether they can be seen. It waits for the overlay, so call it from a worker.
    pub(super) fn put_up(&self, marks: Arc<Marks>, screen: Rect) -> bool {
        let mut state = self.state();
        let picture = Picture {
            screen,
            drawing: marks.drawing(),
            anchor: state.anchor.as_ref().map(|it| it.point),
        };
        (state.marks, state.phase) = (Some(marks), MarkPhase::Up);
        self.publish(&state);
        let overlay = state.overlay.clone();
        drop(state);
        overlay.is_some_and(|overlay| overlay.show(picture))
    }

    /// Takes the marks off the screen, if they are on it, and moves on to `phase`.
    pub(super) fn take_down(&self, phase: MarkPhase) {
        let mut state = self.state();
        if std::mem::replace(&mut state.phase, phase) == MarkPhase::Up {
            state.overlay.iter().for_each(|overlay| overlay.hide());
        }
        self.publish(&state);
    }

    pub(super) fn clear(&self) {
        self.take_down(MarkPhase::Down);
        let mut state = self.state();
        (state.marks, state.anchor) = (None, None);
    }

    pub(super) fn note_request(&self, turn: Turn) {
        self.latest_request.fetch_max(turn.number, Ordering::SeqCst);
    }

    /// Rises each time that the person addresses Sayso.
    pub(super) fn latest_request(&self) -> u64 {
        self.latest_request.load(Ordering::SeqCst)
    }

    fn state(&self) -> MutexGuard<'_, ShownMarks> {
        self.state.lock()
    }
}
