//! Moving, clicking, dragging and scrolling.

use std::thread::sleep;
use std::time::{Duration, Instant};

use sayso_desktop::{Button, Error, InputGuard, Point, Pointer, Rect, Result};
use x11rb::protocol::xproto::{BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, MOTION_NOTIFY_EVENT};
use x11rb::protocol::xtest::ConnectionExt as _;

use super::Display;
use crate::held;

/// Toolkits join two clicks on one spot into a double click for up to this long.
const DOUBLE_CLICK_TIME: Duration = Duration::from_millis(520);
/// Chromium does not join clicks that bear the same time.
const BETWEEN_CLICKS: Duration = Duration::from_millis(30);
/// Apps begin a drag only after several movements, and need a moment over the target before the drop.
const DRAG_STEPS: i32 = 12;
const DRAG_STEP_TIME: Duration = Duration::from_millis(12);
const NOTCH_TIME: Duration = Duration::from_millis(4);
const LEFT: u8 = 1;
const WHEEL_UP: u8 = 4;
const WHEEL_LEFT: u8 = 6;

impl Display {
    /// The pointer is at the start, and the caller has just been given clearance for the first event.
    pub fn point(&self, action: Pointer, clearance: &dyn InputGuard) -> Result<()> {
        match action {
            Pointer::Move { .. } => {}
            Pointer::Click { at, button, count } => self.click(at.point, button, count)?,
            Pointer::Drag { from, to } => self.drag(from.point, to.point)?,
            Pointer::Scroll { down, right, .. } => {
                for (notches, back) in [(down, WHEEL_UP), (right, WHEEL_LEFT)] {
                    for _ in 0..notches.unsigned_abs() {
                        clearance.proceed()?;
                        self.tap_button(back + u8::from(notches > 0))?;
                        self.sync()?;
                        sleep(NOTCH_TIME);
                    }
                }
            }
        }
        self.sync()
    }

    fn click(&self, at: Point, button: Button, count: u8) -> Result<()> {
        let button = match button {
            Button::Left => LEFT,
            Button::Middle => 2,
            Button::Right => 3,
        };
        self.move_to(at)?;
        for nth in 0..count {
            if nth > 0 {
                self.sync().map(|()| sleep(BETWEEN_CLICKS))?;
            }
            self.tap_button(button)?;
        }
        *held(&self.last_click) = Some((at, Instant::now()));
        self.sync()
    }

    /// Waits until a click in `area` would stand alone. A double click opens what a single one only selects.
    pub fn outwait_double_click(&self, area: Rect) {
        let last = *held(&self.last_click);
        if let Some((_, time)) = last.filter(|(last, _)| area.contains(*last)) {
            sleep(DOUBLE_CLICK_TIME.saturating_sub(time.elapsed()));
        }
    }

    fn drag(&self, from: Point, to: Point) -> Result<()> {
        self.require_on_screen(to)?;
        self.move_to(from)?;
        self.fake(BUTTON_PRESS_EVENT, LEFT)?;
        let moved = (0..=DRAG_STEPS + 4)
            .map(|step| step.min(DRAG_STEPS))
            .try_for_each(|step| {
                let between = |from: i32, to: i32| from + (to - from) * step / DRAG_STEPS;
                self.move_to(Point {
                    x: between(from.x, to.x),
                    y: between(from.y, to.y),
                })
                .map(|()| sleep(DRAG_STEP_TIME))
            });
        self.fake(BUTTON_RELEASE_EVENT, LEFT).and(moved)
    }

    pub fn move_to(&self, to: Point) -> Result<()> {
        self.require_on_screen(to)?;
        self.x.xtest_fake_input(
            MOTION_NOTIFY_EVENT,
            0,
            x11rb::CURRENT_TIME,
            self.root,
            to.x as i16,
            to.y as i16,
            0,
        )?;
        self.sync()
    }

    /// The server would move a point beyond the edge onto it, and so onto something else.
    fn require_on_screen(&self, point: Point) -> Result<()> {
        if self.screen_bounds()?.contains(point) {
            Ok(())
        } else {
            Err(Error::failed("that point is off the screen"))
        }
    }

    fn tap_button(&self, button: u8) -> Result<()> {
        self.fake(BUTTON_PRESS_EVENT, button)
            .and(self.fake(BUTTON_RELEASE_EVENT, button))
    }
}
