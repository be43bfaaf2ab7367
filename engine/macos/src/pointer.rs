//! Clicks, drags and scrolling at a point.

use sayso_desktop::{Button, InputGuard, Point, Pointer, Result};

use crate::{Mac, MacInput, MouseAction, Permission, System};

/// How long the pointer rests before a press, and a button is held.
const DWELL: u64 = 25;
/// Apps start a drag only after several moves.
const DRAG_STEPS: i32 = 12;
const LINES_PER_NOTCH: i32 = 3;

impl<S: System> Mac<S> {
    pub(super) fn send_pointer(&self, action: Pointer, clearance: &dyn InputGuard) -> Result<()> {
        self.require(Permission::Accessibility)?;
        // A refusal at this stage has sent nothing at all.
        self.require_spots(&action.spots(), None)?;
        self.move_pointer(action.start(), clearance)?;
        self.pause(DWELL);
        match action {
            Pointer::Move { .. } => Ok(()),
            Pointer::Click { at, button, count } => (1..=count).try_for_each(|nth| {
                self.require_spots(&[&at], Some(clearance))?;
                self.click(at.point, button, nth)
            }),
            Pointer::Drag { from, to } => {
                self.require_spots(&[&from, &to], Some(clearance))?;
                self.drag(from.point, to.point)
            }
            Pointer::Scroll { at, down, right } => {
                (0..down.unsigned_abs().max(right.unsigned_abs())).try_for_each(|notch| {
                    let lines =
                        |total: i32| -total.signum() * LINES_PER_NOTCH * i32::from(notch < total.unsigned_abs());
                    clearance.proceed()?;
                    self.system.post(&MacInput::Wheel {
                        at,
                        up: lines(down),
                        left: lines(right),
                    })?;
                    self.pause(DWELL / 5);
                    Ok(())
                })
            }
        }
    }

    pub(super) fn move_pointer(&self, to: Point, clearance: &dyn InputGuard) -> Result<()> {
        clearance.proceed()?;
        self.mouse(MouseAction::Move, to, 0)
    }

    /// `nth` is 2 for the second click of a double click: macOS does not work that out from the timing.
    pub(super) fn click(&self, at: Point, button: Button, nth: u8) -> Result<()> {
        self.mouse(MouseAction::Down(button), at, nth)?;
        self.pause(DWELL);
        self.mouse(MouseAction::Up(button), at, nth)
    }

    fn drag(&self, from: Point, to: Point) -> Result<()> {
        self.mouse(MouseAction::Down(Button::Left), from, 1)?;
        let moved = (1..=DRAG_STEPS).try_for_each(|step| {
            let along = |from: i32, to: i32| from + (to - from) * step / DRAG_STEPS;
            self.pause(DWELL);
            self.mouse(
                MouseAction::Drag,
                Point {
                    x: along(from.x, to.x),
                    y: along(from.y, to.y),
                },
                1,
            )
        });
        self.pause(DWELL);
        moved.and(self.mouse(MouseAction::Up(Button::Left), to, 1))
    }

    fn mouse(&self, action: MouseAction, at: Point, clicks: u8) -> Result<()> {
        self.system.post(&MacInput::Mouse { action, at, clicks })
    }
}
