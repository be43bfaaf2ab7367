//! Chromium, Electron and Firefox build their trees only once asked, and take a moment over it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_desktop::{Result, Role, Window};

use crate::target::{TargetOrigin, TargetPosition};
use crate::walk::{AxWalk, FoundNode, WalkBudget};
use crate::{AxError, Mac, System, Value, apps};

/// The first wakes Electron and is harmless. The second wakes Chrome and Firefox, and disturbs window moves.
const MANUAL: &str = "AXManualAccessibility";
pub(super) const ENHANCED: &str = "AXEnhancedUserInterface";
/// Chromium starts only after two seconds with no further request.
const WAKES_WITHIN: Duration = Duration::from_secs(3);
/// An app may switch itself off again. Asking sooner would restart Chromium's countdown.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(10);
/// For an app that refused both, and may only be slow to fill its window.
const FILLS_WITHIN: Duration = Duration::from_millis(300);
const LOOK_GAP: u64 = 150;

/// When one run of an app took the request.
#[derive(Clone, Copy)]
pub(super) struct Asked {
    first: Instant,
    last: Instant,
}

impl<S: System> Mac<S> {
    /// Also returns how long it waited for the tree, which is not taken from `budget`.
    pub(super) fn walk_awake(
        &self,
        origin: &Arc<TargetOrigin<S::Element>>,
        window: &Window,
        budget: WalkBudget,
    ) -> Result<(AxWalk<'_, S>, Duration)> {
        let (pid, began) = (window.pid, self.system.now());
        if origin.window == self.system.application(pid) {
            return Ok((AxWalk::new(self, Arc::clone(origin)), Duration::ZERO));
        }
        let walk_after = |waited: Duration| {
            let mut walk = AxWalk::new(self, Arc::clone(origin));
            let budget = WalkBudget {
                deadline: budget.deadline + waited,
                ..budget
            };
            walk.add(&origin.window, None, TargetPosition::WINDOW, budget)
                .map_err(|error| self.explain(error, pid))?;
            Result::Ok((walk, waited))
        };
        let hides_pages = apps::is_in(&window.app, "WebBrowser")
            && !window.is_dialog
            && !self.apps.known.always_readable.contains(&window.app.id);
        let is_asleep = |walk: &AxWalk<S>| {
            let has_page = walk.found.iter().any(|found| found.node.native_role() == "AXWebArea");
            !walk.truncated && (is_bare(&walk.found) || (hides_pages && !has_page))
        };

        let mut latest = walk_after(Duration::ZERO)?;
        if is_asleep(&latest.0) {
            let until = self.ask_to_wake(pid);
            while is_asleep(&latest.0) && self.system.now() < until {
                self.pause(LOOK_GAP);
                latest = walk_after(self.system.now() - began)?;
            }
        }
        Ok(latest)
    }

    /// Until when its tree is worth waiting for. A refusal is never remembered.
    fn ask_to_wake(&self, pid: u32) -> Instant {
        let (app, now) = (self.system.application(pid), self.system.now());
        let run = (pid, self.system.process(pid).and_then(|process| process.launched));
        let earlier = self.woken.lock().get(&run).copied();
        if let Some(asked) = earlier.filter(|asked| now < asked.last + ASK_AGAIN_AFTER) {
            return asked.first + WAKES_WITHIN;
        }
        // Chromium takes a look at its role as the sign of an assistive program.
        self.peek(&app, "AXRole");
        // Some report an error although the write worked.
        let switch_on = |name| match self.system.set(&app, name, Value::Flag(true)) {
            Ok(()) => true,
            Err(AxError::NoReply) => false,
            Err(_) => self.peek(&app, name).is_true(),
        };
        // The harmless one gets a first try by itself.
        let is_manual = switch_on(MANUAL);
        let is_enhanced = (!is_manual || earlier.is_some()) && switch_on(ENHANCED);
        if !is_manual && !is_enhanced {
            return now + FILLS_WITHIN;
        }
        let first = earlier.map_or(now, |asked| asked.first);
        self.woken.lock().insert(run, Asked { first, last: now });
        first + WAKES_WITHIN
    }
}

/// Nothing but a frame, its title and the buttons of its title bar.
pub(super) fn is_bare<E: Clone>(found: &[FoundNode<E>]) -> bool {
    let title = found.first().map(|window| &window.control.name);
    !found.iter().skip(1).any(|FoundNode { control, node, .. }| {
        let is_content = control.pressable || control.editable || control.value.is_some() || control.range.is_some();
        let is_text = control.role == Role::Label && Some(&control.name) != title;
        (is_content || is_text || control.role == Role::Document) && !node.is_title_bar_button()
    })
}
