//! Displays, screenshots and the lock screen. Coordinates are points from the top left of the main display.

use sayso_desktop::{Error, Image, InputGuard, Rect, Result};

use crate::{Mac, Permission, System, Value};

fn no_display(cause: &str) -> Error {
    Error::NoDisplay {
        cause: cause.to_owned(),
    }
}

/// The area that holds most of `frame`, or else the first.
fn holding(areas: impl IntoIterator<Item = Rect>, frame: Option<Rect>) -> Result<Rect> {
    let shared = |area: &Rect| {
        frame?
            .intersection(*area)
            .map(|it| i64::from(it.width) * i64::from(it.height))
    };
    areas
        .into_iter()
        .min_by_key(|area| std::cmp::Reverse(shared(area)))
        .ok_or_else(|| no_display("no display is on"))
}

/// A clearance that also fails while the screen is locked, where a key would go into the password field.
pub(super) struct Unlocked<'a, S: System> {
    mac: &'a Mac<S>,
    clearance: &'a dyn InputGuard,
}

impl<S: System> InputGuard for Unlocked<'_, S> {
    fn proceed(&self) -> Result<()> {
        let check = || {
            if self.mac.is_session_locked()? {
                Err(Error::Locked)
            } else {
                Ok(())
            }
        };
        // Again afterwards, since the clearance may have blocked for long.
        check().and_then(|()| self.clearance.proceed()).and_then(|()| check())
    }
}

impl<S: System> Mac<S> {
    pub(super) fn unlocked<'a>(&'a self, clearance: &'a dyn InputGuard) -> Unlocked<'a, S> {
        Unlocked { mac: self, clearance }
    }

    /// The display with the front window. Displays differ in scale and leave gaps, so they are not taken as one.
    pub(super) fn active_display(&self) -> Result<Rect> {
        self.require_desktop()?;
        holding(
            self.system.displays(),
            self.stacking(true).first().map(|(_, frame)| *frame),
        )
    }

    pub(super) fn usable_area_around(&self, frame: Rect) -> Result<Rect> {
        let main = holding(self.system.displays(), None)?;
        let from_top = |area: Rect| Rect {
            y: main.height - area.y - area.height,
            ..area
        };
        holding(self.system.usable_areas()?.into_iter().map(from_top), Some(frame))
    }

    /// One pixel to a point, so that a place in the image is a place to click on a Retina display too.
    pub(super) fn capture_display(&self) -> Result<Image> {
        self.require(Permission::ScreenRecording)?;
        let display = self.active_display()?;
        Ok(Image::from_png(&self.system.capture(display)?)?.fit(display.width.max(display.height).unsigned_abs()))
    }

    pub(super) fn is_session_locked(&self) -> Result<bool> {
        self.require_desktop()?;
        let session = self.system.session();
        if matches!(session, Value::Missing) {
            return Err(no_display("this process is outside any login session"));
        }
        let is_saver = |pid| {
            self.apps
                .known
                .screen_savers
                .contains(&self.apps.of_process(&self.system, pid).id)
        };
        // The first key is there only while the screen is locked; the second is false while another user has it.
        Ok(session.get("CGSSessionScreenIsLocked").is_true()
            || session.get("kCGSSessionOnConsoleKey").flag() == Some(false)
            || self.front_pid().is_some_and(is_saver))
    }
}
