//! Pressing, focusing and sliding.

use sayso_desktop::{Button, Control, Error, InputGuard, Result, Role};

use crate::backend::SETTLING;
use crate::hit::{AxHit, HIT_TEST_WAITS};
use crate::target::AxTarget;
use crate::{Mac, System, Value};

const MOST_STEPS: usize = 100;

impl<S: System> Mac<S> {
    pub(super) fn press_control(&self, chosen: &Control, clearance: &dyn InputGuard) -> Result<()> {
        // Pressing a switch that someone else has just flipped would undo it.
        let recheck = || {
            let target = self.recheck(chosen)?;
            let Control {
                value,
                checked,
                editable,
                ..
            } = &target.control;
            if *editable || (value, checked) == (&chosen.value, &chosen.checked) {
                Ok(target)
            } else {
                Err(Error::Changed)
            }
        };
        if self.click_control(&recheck, clearance)? {
            return Ok(());
        }
        clearance.proceed()?;
        let target = recheck()?;
        let element = &target.node.element;
        let result = if self.offers(element, "AXPress") {
            self.system.perform(element, "AXPress")
        } else if target.control.role == Role::Row {
            self.system.set(element, "AXSelected", Value::Flag(true))
        } else if target.control.editable {
            self.system.set(element, "AXFocused", Value::Flag(true))
        } else {
            return Err(Error::Unsupported);
        };
        // The action was on offer, so even "unsupported" may come after it was done.
        self.sent(result, target.pid()).or_else(|error| {
            if error == Error::Unsupported {
                Ok(())
            } else {
                Err(error)
            }
        })
    }

    /// Whether a click was sent. None is unless a hit test finds the control under the pointer.
    fn click_control(
        &self,
        recheck: &dyn Fn() -> Result<AxTarget<S::Element>>,
        clearance: &dyn InputGuard,
    ) -> Result<bool> {
        let mut target = recheck()?;
        if !target.control.showing && target.seen.place.in_page {
            clearance.proceed()?;
            let _ = self.system.perform(&target.node.element, "AXScrollToVisible");
            self.comes_true(SETTLING, || recheck().is_ok_and(|now| now.control.showing));
            target = recheck()?;
        }
        // The menu bar slides away in full screen and under the notch, and its items always take their action.
        let Some(bounds) = target.control.bounds.filter(|_| !target.seen.place.in_menu_bar) else {
            return Ok(false);
        };
        let (at, mut hit) = (bounds.centre(), AxHit::Unidentified);
        self.move_pointer(at, clearance)?;
        for wait in HIT_TEST_WAITS {
            self.pause(wait);
            clearance.proceed()?;
            hit = self.hit_test(&recheck()?, at);
            if hit == AxHit::Target {
                return self.click(at, Button::Left, 1).map(|()| true);
            }
        }
        if hit == AxHit::Cover {
            Err(Error::Covered)
        } else {
            Ok(false)
        }
    }

    pub(super) fn focus_control(&self, chosen: &Control, clearance: &dyn InputGuard) -> Result<()> {
        let target = self.recheck(chosen)?;
        let element = &target.node.element;
        let has_focus = || {
            let focused = self.focused_element(target.pid());
            focused.is_some_and(|it| it == *element || self.lineage(&it).iter().any(|node| node.element == *element))
        };
        if has_focus() {
            return Ok(());
        }
        clearance.proceed()?;
        let was_taken = self
            .sent(self.system.set(element, "AXFocused", Value::Flag(true)), target.pid())
            .is_ok();
        let is_focused = (was_taken && self.comes_true(SETTLING, has_focus))
            // A click on anything but a text field would press it.
            || (target.control.editable
                && self.click_control(&|| self.recheck(chosen), clearance)?
                && self.comes_true(SETTLING, has_focus));
        if !is_focused {
            return Err(Error::Unsupported);
        }
        // A field may lose the placeholder that named it once it has the focus, so only its kind is compared.
        let now = self.target(chosen.id)?.control;
        if (now.role, now.secure) == (chosen.role, chosen.secure) {
            Ok(())
        } else {
            Err(Error::Changed)
        }
    }

    pub(super) fn set_slider(&self, chosen: &Control, wanted: f64, clearance: &dyn InputGuard) -> Result<()> {
        let target = self.recheck(chosen)?;
        let (element, pid) = (&target.node.element, target.pid());
        let start = target
            .node
            .get("AXValue")
            .number()
            .filter(|_| wanted.is_finite())
            .ok_or(Error::Unsupported)?;
        if target.control.range.is_none() && target.control.role != Role::Slider {
            return Err(Error::Unsupported);
        }
        let wanted = target
            .control
            .range
            .map_or(wanted, |range| wanted.clamp(range.min, range.max));
        let moved_from = |from: f64| {
            self.poll(SETTLING, || {
                self.peek(element, "AXValue").number().filter(|now| *now != from)
            })
        };
        if wanted == start {
            return Ok(());
        }
        clearance.proceed()?;
        let was_taken = self
            .sent(self.system.set(element, "AXValue", Value::Number(wanted)), pid)
            .is_ok();
        if was_taken && moved_from(start).is_some() {
            return Ok(());
        }

        // Some sliders accept the write and ignore it.
        let (action, direction) = if wanted > start {
            ("AXIncrement", 1.0)
        } else {
            ("AXDecrement", -1.0)
        };
        let mut current = start;
        for _ in 0..MOST_STEPS {
            clearance.proceed()?;
            self.require_front(&target.seen.origin.window, pid)?;
            self.sent(self.system.perform(element, action), pid)?;
            let Some(now) = moved_from(current) else { break };
            let (stride, left) = ((now - current) * direction, (wanted - now) * direction);
            if stride <= 0.0 || left <= stride / 2.0 {
                break;
            }
            current = now;
        }
        Ok(())
    }
}
