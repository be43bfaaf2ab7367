//! Working a control: check that it is as it was and within reach, then click it or ask it, never both.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_desktop::{
    Chord, Control, Error, InputGuard, Key, Modifiers, Point, ReadLimits, Rect, Result, Role, Screen, Window,
};

use crate::atspi::{AtspiHit, AtspiRequest, Known, Placement};
use crate::x11::PixelSource;
use crate::{Linux, cleared};

/// How long a control gets to scroll into view or take the focus.
const TIME_TO_REACT: Duration = Duration::from_millis(800);

const ONE_LINE: i32 = 28;

#[derive(Clone, Copy)]
enum PressMethod {
    Click(Point),
    /// By its own action; if it turns out to have none, by a click here if that would reach it.
    Ask(Option<Point>),
}

impl Linux {
    pub(super) fn read_window(&self, window: &Window, limits: ReadLimits) -> Result<Screen> {
        let display = self.display()?;
        let placement = Placement {
            outlines: display.outlines(window.id)?,
            popups: display.popups(window.id)?,
        };
        self.accessibility.read(
            Window {
                bounds: placement.outlines.framed,
                ..window.clone()
            },
            placement,
            limits,
        )
    }

    pub(super) fn reread(&self, known: &Arc<Known>) -> Result<Control> {
        self.accessibility.control(known, self.placement(known)?)
    }

    /// Only a popover is placed by the popups, so they are not listed for other controls.
    pub(super) fn placement(&self, known: &Known) -> Result<Placement> {
        let (display, window) = (self.display()?, known.window().id);
        let popups = if known.is_in_popover() {
            display.popups(window)?
        } else {
            Vec::new()
        };
        Ok(Placement {
            outlines: display.outlines(window)?,
            popups,
        })
    }

    pub(super) fn press_control(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        let known = self.accessibility.recall(control.id)?;
        if known.is_in_popup() && known.is_safer_clicked() && !self.confirm(&known, control)?.showing {
            return self.press_once(&self.open_menus_to(&known, control, clearance)?, clearance);
        }
        if !control.showing && known.is_on_page() && !known.is_in_popup() {
            cleared(clearance, || self.confirm(&known, control))?;
            if self.accessibility.request(&known, AtspiRequest::ScrollIntoView).is_ok() {
                // A page that scrolls smoothly reports the control before it comes to rest.
                let mut last = None;
                self.wait_for(&known, |now| {
                    now.showing && std::mem::replace(&mut last, now.bounds) == now.bounds
                })?;
            }
        }
        self.press_once(control, clearance)
    }

    /// Opens the menu that holds `item`, and those around it. Returns the item as it then is.
    fn open_menus_to(&self, known: &Arc<Known>, item: &Control, clearance: &dyn InputGuard) -> Result<Control> {
        let menu = known
            .parent()
            .map(|menu| self.reread(&self.accessibility.recall(menu)?))
            .transpose()?;
        let Some(menu) = menu.filter(|menu| matches!(menu.role, Role::Menu | Role::ComboBox)) else {
            return Ok(item.clone());
        };
        self.press_control(&menu, clearance)?;
        let is_same =
            |it: &Control| it.showing && it.parent == item.parent && it.role == item.role && it.name == item.name;
        let mut shown = None;
        wait_until(|| {
            shown = match self.reread(known) {
                // Some menus are built anew each time they open.
                Err(Error::Gone) => self
                    .read_window(known.window(), ReadLimits::default())?
                    .controls
                    .into_iter()
                    .find(is_same),
                now => Some(now?).filter(|now| now.showing),
            };
            let surface = |bounds: Rect| self.display()?.surface_at(bounds.centre(), known.window().id);
            Ok(shown.as_ref().and_then(|it| it.bounds).map(surface) == Some(Ok(PixelSource::Popup)))
        })?;
        Ok(Control {
            name: item.name.clone(),
            ..shown.unwrap_or_else(|| item.clone())
        })
    }

    fn press_once(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        let (known, display) = (self.accessibility.recall(control.id)?, self.display()?);
        if let Some(bounds) = control
            .bounds
            .filter(|_| matches!(control.role, Role::Row | Role::Cell | Role::Tab | Role::TextField))
        {
            display.outwait_double_click(bounds);
        }
        match cleared(clearance, || self.way_to_press(&known, &self.confirm(&known, control)?))? {
            PressMethod::Click(point) => self.click_on(control, point, clearance),
            PressMethod::Ask(point) => match (self.accessibility.request(&known, AtspiRequest::DefaultAction), point) {
                (Err(Error::Unsupported), Some(point)) => self.click_on(control, point, clearance),
                (outcome, _) => outcome,
            },
        }
    }

    fn way_to_press(&self, known: &Arc<Known>, now: &Control) -> Result<PressMethod> {
        let (display, window) = (self.display()?, known.window().id);
        let Some(bounds) = now.bounds.filter(|_| now.showing) else {
            return Ok(PressMethod::Ask(None));
        };
        // An open row of a tree reaches down over its children.
        let bounds = if now.role == Role::Row {
            Rect {
                height: bounds.height.min(ONE_LINE),
                ..bounds
            }
        } else {
            bounds
        };
        // The last click may have left a tooltip over the middle.
        let spots = [4, 1, 7].map(|eighths| Point {
            x: bounds.x + bounds.width * eighths / 8,
            ..bounds.centre()
        });
        let is_clear = |spot: &Point| display.surface_at(*spot, window) != Ok(PixelSource::Incidental);
        let point = spots.into_iter().find(is_clear).unwrap_or(bounds.centre());
        match display.surface_at(point, window)? {
            PixelSource::Popup if known.is_in_popup() => match self.hit_test(known, now, point)? {
                AtspiHit::Target if !known.is_better_asked(now.role) => Ok(PressMethod::Click(point)),
                _ => Ok(PressMethod::Ask(Some(point))),
            },
            PixelSource::Popup if now.role == Role::ComboBox => Ok(PressMethod::Ask(None)),
            PixelSource::Popup | PixelSource::OtherWindow => Err(Error::Covered),
            // A closed list shows its chosen item, where a click would only open the list.
            PixelSource::Intended if known.is_in_popup() && now.role == Role::MenuItem => Ok(PressMethod::Ask(None)),
            PixelSource::Incidental if now.role != Role::Row && now.role != Role::Cell => Ok(PressMethod::Ask(None)),
            PixelSource::Incidental => Err(Error::Covered),
            PixelSource::Intended => match self.hit_test(known, now, point)? {
                AtspiHit::Covered => Err(Error::Covered),
                AtspiHit::Target if known.is_better_asked(now.role) => Ok(PressMethod::Ask(Some(point))),
                // An open popup would swallow the click.
                AtspiHit::Target if display.popups(window)?.is_empty() => Ok(PressMethod::Click(point)),
                AtspiHit::Target | AtspiHit::Unclear => Ok(PressMethod::Ask(Some(point))),
            },
        }
    }

    pub(super) fn focus_control(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        let known = self.accessibility.recall(control.id)?;
        if self.confirm(&known, control)?.focused {
            return Ok(());
        }
        cleared(clearance, || self.confirm(&known, control))?;
        match self.accessibility.request(&known, AtspiRequest::TakeFocus) {
            Ok(()) => {}
            // GTK 4 gives the focus only to a click, which on anything but a field would also press it.
            Err(Error::Unsupported) if matches!(control.role, Role::TextField | Role::Terminal | Role::Row) => {
                match cleared(clearance, || self.way_to_press(&known, &self.confirm(&known, control)?))? {
                    PressMethod::Click(point) => self.click_on(control, point, clearance)?,
                    PressMethod::Ask(_) => return Err(Error::Covered),
                }
            }
            Err(error) => return Err(error),
        }
        self.wait_for(&known, |now| now.focused)?;
        // Taking the focus selects all of a one-line field, and the next key would wipe it.
        match self.accessibility.text(&known) {
            Ok(text) if !control.multiline && !text.selection.is_empty() => self
                .accessibility
                .select(&known, text.selection.end..text.selection.end)
                .map(drop),
            _ => Ok(()),
        }
    }

    pub(super) fn set_control_number(&self, control: &Control, value: f64, clearance: &dyn InputGuard) -> Result<()> {
        let known = self.accessibility.recall(control.id)?;
        let range = cleared(clearance, || {
            self.confirm(&known, control)?
                .range
                .filter(|_| value.is_finite())
                .ok_or(Error::Unsupported)
        })?;
        let value = if range.min < range.max {
            value.clamp(range.min, range.max)
        } else {
            value
        };
        self.accessibility.request(&known, AtspiRequest::SetNumber(value))
    }

    pub(super) fn select_in_control(
        &self,
        control: &Control,
        range: Range<usize>,
        clearance: &dyn InputGuard,
    ) -> Result<()> {
        let known = self.accessibility.recall(control.id)?;
        cleared(clearance, || self.confirm(&known, control))?;
        let remaining = self.accessibility.select(&known, range.clone())?;
        // A page applies the request a moment after it answers, and a key sent now would overtake it.
        let expected = range.start..range.end - remaining;
        wait_until(|| Ok(self.accessibility.text(&known)?.selection == expected))?;
        if remaining == 0 {
            return Ok(());
        }
        let extend = Chord {
            modifiers: Modifiers {
                shift: true,
                ..Modifiers::default()
            },
            key: Key::Right,
        };
        self.with_keyboard(known.window(), clearance, |keyboard| {
            keyboard.press_chord(&extend, remaining)
        })
    }

    /// The control as it is now, if it is still the one that was chosen and nothing stands in front of its window.
    pub(super) fn confirm(&self, known: &Arc<Known>, chosen: &Control) -> Result<Control> {
        self.require_unlocked()?;
        let now = self.reread(known)?;
        if self.display()?.front_id()? != Some(known.window().id) {
            Err(Error::Covered)
        } else if now.role != chosen.role || !now.reads_as(chosen) {
            Err(Error::Changed)
        } else if now.disabled {
            Err(Error::Unsupported)
        } else {
            Ok(now)
        }
    }

    fn wait_for(&self, known: &Arc<Known>, mut is_ready: impl FnMut(&Control) -> bool) -> Result<()> {
        wait_until(|| Ok(is_ready(&self.reread(known)?)))
    }
}

/// Gives up quietly: whether input worked is for the caller to read.
pub(super) fn wait_until(mut has_happened: impl FnMut() -> Result<bool>) -> Result<()> {
    let (started, mut pause) = (Instant::now(), Duration::from_millis(4));
    while !has_happened()? && started.elapsed() < TIME_TO_REACT {
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(40));
    }
    Ok(())
}
