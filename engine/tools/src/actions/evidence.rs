//! Comparing the desktop with how it was: before input, that nothing has changed; after it, that something has.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::{Control, Error, Screen, Text, Window};
use sayso_pipeline::Verdict;

use crate::action::Refusal;
use crate::world::{World, watch};

/// A control whose name ends in an ellipsis opens a window, which takes longer than most changes.
const DIALOG_OPENS_WITHIN: Duration = Duration::from_secs(4);
const SETTLES_WITHIN: Duration = Duration::from_millis(600);
const STILL_FOR: Duration = Duration::from_millis(40);

pub fn still_in_front(window: &Window, world: &World) -> Result<(), Refusal> {
    match world.sight().front_window()? {
        Some(front) if front.id == window.id => Ok(()),
        _ => Err(Error::Changed.into()),
    }
}

/// The control as it is now, provided that it is still the same thing in the same front window.
pub fn still_there(control: &Control, screen: &Screen, world: &World) -> Result<Control, Refusal> {
    still_in_front(&screen.window, world)?;
    let now = world.sight().control(control.id)?;
    let is_same = now.role == control.role && now.reads_as(control) && now.secure == control.secure;
    if is_same && !now.disabled {
        Ok(now)
    } else {
        Err(Error::Changed.into())
    }
}

/// Keys go to the focus, so it must be where it was when they were judged.
pub fn still_focused(screen: &Screen, world: &World) -> Result<(), Refusal> {
    still_in_front(&screen.window, world)?;
    match screen.focused() {
        Some(focused) if !world.sight().control(focused.id)?.focused => Err(Error::Changed.into()),
        _ => Ok(()),
    }
}

pub fn opens_a_window(control: &Control) -> bool {
    control.name.ends_with('…') || control.name.ends_with("...")
}

/// What could be seen of the front window before some input.
pub struct Before {
    pub screen: Arc<Screen>,
    /// The whole text of the focused field, of which the screen holds only the start.
    pub text: Option<Text>,
}

impl Before {
    pub fn note(screen: &Arc<Screen>, world: &World) -> Self {
        Self {
            screen: Arc::clone(screen),
            text: focused_text(screen, world),
        }
    }

    /// The focused field and its text now, if that is no longer what it was.
    pub fn edited_field(&self, world: &World) -> Option<(&Control, Text)> {
        let (field, now) = (self.screen.focused()?, focused_text(&self.screen, world)?);
        (field.editable && now.content != self.text.as_ref()?.content).then_some((field, now))
    }

    /// `Done` once anything is seen to differ, and the window has settled so that a next step finds it ready.
    /// Plenty of input works and shows nothing, so no change is `Unknown` and not `Failed`.
    pub fn await_change(&self, patience: Duration, expects_window: bool, world: &World) -> Verdict {
        let front = || {
            world
                .sight()
                .front_window()
                .ok()
                .map(|window| window.map(|window| window.id))
        };
        let window_changed = || front().is_some_and(|id| id != Some(self.screen.window.id));
        if expects_window {
            watch(DIALOG_OPENS_WITHIN, || window_changed().then_some(()));
        }
        let changed = || {
            window_changed()
                || focused_text(&self.screen, world).is_some_and(|text| Some(&text) != self.text.as_ref())
                || world.fresh_screen().is_ok_and(|now| differ(&self.screen, &now))
        };
        if watch(patience, || changed().then_some(())).is_none() {
            return Verdict::Unknown;
        }
        settle(world);
        Verdict::Done
    }
}

/// Waits until two readings in a row agree.
pub fn settle(world: &World) {
    let mut last = world.fresh_screen().ok();
    watch(SETTLES_WITHIN, || {
        std::thread::sleep(STILL_FOR);
        let earlier = std::mem::replace(&mut last, world.fresh_screen().ok());
        let agree = match (&earlier, &last) {
            (Some(earlier), Some(last)) if last.truncated => earlier.window == last.window && !differ(earlier, last),
            _ => earlier == last,
        };
        agree.then_some(())
    });
}

fn focused_text(screen: &Screen, world: &World) -> Option<Text> {
    let field = screen
        .focused()
        .filter(|control| takes_text(control) && !control.secure)?;
    world.sight().text(field.id).ok()
}

pub fn takes_text(control: &Control) -> bool {
    control.editable || control.secure || control.role == sayso_desktop::Role::Terminal
}

fn differ(before: &Screen, now: &Screen) -> bool {
    // A click gives a button the focus whether or not the button then does anything.
    let seen = |control: &Control| Control {
        focused: control.focused && takes_text(control),
        ..control.clone()
    };
    // Two readings that were cut short need not have reached the same things out of sight.
    let counts = |control: &&Control| control.showing || !(before.truncated || now.truncated);
    before.window.title != now.window.title
        || before.address != now.address
        || !before
            .controls
            .iter()
            .filter(counts)
            .map(seen)
            .eq(now.controls.iter().filter(counts).map(seen))
}
