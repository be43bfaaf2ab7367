//! No button goes down until a hit test, made with the pointer in place, finds what was judged.

use std::sync::Arc;
use std::thread::sleep;
use std::time::Duration;

use sayso_desktop::{Button, Control, DesktopReader, Error, Expected, InputGuard, Point, Pointer, Result, Spot};

use crate::atspi::{AtspiHit, Known};
use crate::controls::wait_until;
use crate::x11::PixelSource;
use crate::{Linux, cleared};

/// A page puts buttons under a pointer that arrives, and LibreOffice then corrects its coordinates.
const NOTICED_WITHIN: Duration = Duration::from_millis(60);

impl Linux {
    pub(super) fn send_pointer(&self, action: Pointer, clearance: &dyn InputGuard) -> Result<()> {
        // A refusal at this stage has sent nothing at all. A tooltip leaves once the pointer moves, so it is no cause.
        let mut clear = action.spots().into_iter().filter(|spot| !self.is_under_tooltip(spot));
        clear.try_for_each(|spot| self.require_spot(spot))?;
        self.move_and_send(action, clearance)
    }

    /// For a caller that has just made a hit test.
    pub(super) fn click_on(&self, control: &Control, point: Point, clearance: &dyn InputGuard) -> Result<()> {
        self.move_and_send(
            Pointer::Click {
                at: Spot::on(control, point),
                button: Button::Left,
                count: 1,
            },
            clearance,
        )
    }

    fn move_and_send(&self, action: Pointer, clearance: &dyn InputGuard) -> Result<()> {
        let display = self.display()?;
        cleared(clearance, || self.require_unlocked())?;
        display.move_to(action.start())?;
        if let Some(start) = action.spots().first() {
            sleep(self.time_to_notice(start));
            wait_until(|| Ok(!self.is_under_tooltip(start)))?;
            cleared(clearance, || {
                action.spots().into_iter().try_for_each(|spot| self.require_spot(spot))
            })?;
        }
        display.point(action, clearance)
    }

    fn time_to_notice(&self, spot: &Spot) -> Duration {
        let control = match &spot.expected {
            Expected::Control(control) => Some(&**control),
            Expected::Place { controls, .. } => controls.last(),
        };
        let reacts = control.is_some_and(|it| self.accessibility.recall(it.id).is_ok_and(|it| it.reacts_to_pointer()));
        if reacts { NOTICED_WITHIN } else { Duration::ZERO }
    }

    fn is_under_tooltip(&self, spot: &Spot) -> bool {
        let Expected::Control(control) = &spot.expected else {
            return false;
        };
        let surface = |known: Arc<Known>| self.display()?.surface_at(spot.point, known.window().id);
        self.accessibility.recall(control.id).and_then(surface) == Ok(PixelSource::Incidental)
    }

    fn require_spot(&self, Spot { point, expected }: &Spot) -> Result<()> {
        match expected {
            Expected::Control(control) => self.require_control(control, *point),
            Expected::Place { window, controls } => {
                self.require_unlocked()?;
                if self.window_at(*point)?.map(|it| it.id) != *window {
                    return Err(Error::Covered);
                }
                let (Some(window), Some(innermost)) = (*window, controls.last()) else {
                    return Ok(());
                };
                let known = self.accessibility.recall(innermost.id)?;
                // An app's hit test does not see into its popups, whose items the gate has judged by their places.
                let is_other = self.display()?.surface_at(*point, window)? == PixelSource::Intended
                    && self
                        .accessibility
                        .finds_other_than(&known, controls, self.placement(&known)?, *point)?;
                if is_other { Err(Error::Changed) } else { Ok(()) }
            }
        }
    }

    fn require_control(&self, control: &Control, point: Point) -> Result<()> {
        let known = self.accessibility.recall(control.id)?;
        let now = self.confirm(&known, control)?;
        if !now.bounds.is_some_and(|bounds| now.showing && bounds.contains(point)) {
            return Err(Error::Changed);
        }
        if self.hit_test(&known, &now, point)? == AtspiHit::Target {
            Ok(())
        } else {
            Err(Error::Covered)
        }
    }

    /// Asks the X server which window has the point, and then the app which control.
    pub(super) fn hit_test(&self, known: &Arc<Known>, now: &Control, point: Point) -> Result<AtspiHit> {
        let (display, window) = (self.display()?, known.window().id);
        let is_in_popup = match display.surface_at(point, window)? {
            PixelSource::Intended => false,
            PixelSource::Popup if known.is_in_popup() => true,
            _ => return Ok(AtspiHit::Covered),
        };
        self.accessibility
            .hit_test(known, now.role, self.placement(known)?, point, is_in_popup)
    }
}
