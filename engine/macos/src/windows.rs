//! Which app and window are in front, and which others there are. A sheet counts as a dialog window, as on Linux.

use std::collections::HashSet;
use std::time::Duration;

use sayso_desktop::{ControlId, Error, Point, Rect, Result, Role, Window, WindowId};

use crate::node::{AxNode, IDENTITY};
use crate::value::rect;
use crate::{AxError, AxResult, Mac, Permission, System};

/// An app that has just come to the front may not have its window yet.
const WINDOW_WAITS: &[u64] = &[50, 50, 50, 50, 100, 100, 100, 100, 200, 200, 200, 200];
const LISTING_TIME: Duration = Duration::from_secs(3);
const MOST_WINDOWS: usize = 200;
const MOST_CHILDREN: usize = 500;
/// A save sheet can carry a "replace it?" sheet, and so on.
const MOST_SHEETS: usize = 4;

impl<S: System> Mac<S> {
    /// Not from `NSWorkspace`, whose answer lags behind the main run loop.
    pub(super) fn front_pid(&self) -> Option<u32> {
        let focused = self.peek(&self.system.system_wide(), "AXFocusedApplication");
        focused
            .element()
            .and_then(|app| self.system.pid(app).ok())
            .filter(is_another)
            .or_else(|| {
                let denies_it =
                    |pid: &u32| self.peek(&self.system.application(*pid), "AXFrontmost").flag() == Some(false);
                self.stacking(true)
                    .into_iter()
                    .map(|(pid, _)| pid)
                    .find(|pid| !denies_it(pid))
            })
    }

    /// The window server's ordinary windows, each as its owner and frame. It answers even for a hung app.
    pub(super) fn stacking(&self, only_on_screen: bool) -> Vec<(u32, Rect)> {
        let list = self.system.window_list(only_on_screen);
        let ordinary = list.items().iter().filter(|window| {
            window.get("kCGWindowLayer").number() == Some(0.0) && window.get("kCGWindowAlpha").number() != Some(0.0)
        });
        let placed = ordinary.filter_map(|window| {
            let side = |name| window.get("kCGWindowBounds").get(name).number();
            let frame = rect(side("X")?, side("Y")?, side("Width")?, side("Height")?)?;
            Some((window.get("kCGWindowOwnerPID").number()? as u32, frame))
        });
        placed.filter(|(pid, _)| is_another(pid)).collect()
    }

    pub(super) fn window_in_front(&self) -> Result<Option<Window>> {
        self.require(Permission::Accessibility)?;
        let Some(pid) = self.front_pid() else { return Ok(None) };
        let waits = if self.last_front.lock().replace(pid) == Some(pid) {
            &[]
        } else {
            WINDOW_WAITS
        };
        let key = self.poll(waits, || self.key_window(pid).transpose());
        // An app that is hung or has no window stands for itself: it can be left, and its menu bar used.
        let window = key.and_then(|key| self.describe_window(&key.ok()?, pid).ok());
        Ok(Some(window.unwrap_or_else(|| self.bare_app(pid))))
    }

    /// Never a part of Sayso's own strip or numbers.
    pub(super) fn element_under(&self, point: Point) -> Option<S::Element> {
        self.system
            .element_at(point)
            .ok()
            .filter(|under| self.system.pid(under).is_ok_and(|pid| is_another(&pid)))
    }

    /// Frames alone do not tell: minimised and hidden windows keep theirs, and the Dock lies over the rest.
    pub(super) fn window_under(&self, point: Point) -> Result<Option<Window>> {
        self.require(Permission::Accessibility)?;
        let lineage = self
            .element_under(point)
            .map(|under| self.lineage(&under))
            .unwrap_or_default();
        let find = |roles: &[&str]| lineage.iter().find(|node| roles.contains(&node.native_role()));
        let owner = |node: &AxNode<S::Element>| self.system.pid(&node.element).ok();
        match (find(&["AXWindow", "AXSheet"]), find(&["AXApplication"])) {
            (Some(window), _) => {
                if let Some(window) = owner(window).and_then(|pid| self.describe_window(&window.element, pid).ok()) {
                    return Ok(Some(window));
                }
            }
            // A menu goes with the window in front. The Dock and the desktop are in no window.
            (None, Some(app)) if find(&["AXMenu", "AXMenuBar"]).is_some() && owner(app) == self.front_pid() => {
                return self.window_in_front();
            }
            (None, Some(_)) => return Ok(None),
            (None, None) => {}
        }
        // An app that does not answer is still known to the window server.
        let on_top = self.stacking(true).into_iter().find(|(_, frame)| frame.contains(point));
        Ok(on_top.map(|(pid, frame)| {
            let mut windows = self.windows_of(pid).into_iter().flatten().flatten();
            windows
                .find(|window| window.bounds == frame)
                .unwrap_or_else(|| self.bare_app(pid))
        }))
    }

    /// The window or sheet of this app that would receive a key.
    pub(super) fn key_window(&self, pid: u32) -> AxResult<Option<S::Element>> {
        let app = self.system.application(pid);
        let slots = self
            .system
            .attributes(&app, &["AXFocusedWindow", "AXMainWindow", "AXWindows"])?;
        let is_window = |window: &&S::Element| {
            let node = AxNode::read(&self.system, window, &[&["AXRole", "AXSubrole", "AXMinimized"]]);
            // Finder lists the desktop among its windows.
            node.map_or(true, |node| node.is_surface() && !node.get("AXMinimized").is_true())
        };
        let listed = slots
            .last()
            .into_iter()
            .flat_map(|windows| windows.elements())
            .filter(is_window);
        let Some(window) = slots.iter().filter_map(|slot| slot.element()).chain(listed).next() else {
            return Ok(None);
        };
        Ok(self.with_sheets(window)?.pop())
    }

    /// The window, then each sheet that lies over it.
    fn with_sheets(&self, window: &S::Element) -> AxResult<Vec<S::Element>> {
        let mut stack = vec![window.clone()];
        while stack.len() <= MOST_SHEETS {
            let children = match self.system.list(&stack[stack.len() - 1], "AXChildren", MOST_CHILDREN) {
                Err(AxError::NoReply) => return Err(AxError::NoReply),
                children => children.unwrap_or_default(),
            };
            let mut sheet = None;
            for child in children.elements() {
                match self.attribute(child, "AXRole") {
                    Ok(role) if role.text() == Some("AXSheet") => sheet = Some(child.clone()),
                    Err(AxError::NoReply) => return Err(AxError::NoReply),
                    _ => {}
                }
            }
            let Some(sheet) = sheet else { break };
            stack.push(sheet);
        }
        Ok(stack)
    }

    /// Fails unless a key would go to `window`, or to a menu or popover of it.
    pub(super) fn require_front(&self, window: &S::Element, pid: u32) -> Result<()> {
        if self.front_pid() != Some(pid) {
            return Err(Error::Changed);
        }
        // A busy app misses a reply now and then, above all while it takes in what was just typed.
        let answer = self.poll(&[50, 100, 200, 400], || {
            Some(self.key_window(pid)).filter(|key| !is_silence(key))
        });
        let key = match answer.unwrap_or(Err(AxError::NoReply)) {
            Err(AxError::NotImplemented | AxError::Unsupported) => None,
            key => key.map_err(|error| self.explain(error, pid))?,
        };
        let key = key.unwrap_or_else(|| self.system.application(pid));
        if key == *window {
            return Ok(());
        }
        let is_modal = self.describe_window(&key, pid).is_ok_and(|key| key.is_dialog);
        Err(if is_modal { Error::Covered } else { Error::Changed })
    }

    pub(super) fn all_windows(&self) -> Result<Vec<Window>> {
        self.require(Permission::Accessibility)?;
        let deadline = self.system.now() + LISTING_TIME;
        let on_screen = self.stacking(true);
        // Hidden apps, and those with only minimised windows, are found among the windows that are off screen.
        let in_dock = |(pid, _): &(u32, Rect)| self.system.process(*pid).is_some_and(|process| process.is_regular);
        let mut owners = HashSet::new();
        let stacked = on_screen
            .iter()
            .copied()
            .chain(self.stacking(false).into_iter().filter(in_dock));
        let mut ranked = Vec::new();
        for (pid, _) in stacked.filter(|(pid, _)| owners.insert(*pid)) {
            let depth_of = |frame: Option<Rect>| {
                let is_it = |(owner, at): &(u32, Rect)| *owner == pid && frame.is_none_or(|frame| frame == *at);
                on_screen.iter().position(is_it).unwrap_or(usize::MAX)
            };
            let stacks = if self.system.now() < deadline {
                self.windows_of(pid)
            } else {
                Err(AxError::NoReply)
            };
            let Ok(stacks) = stacks else {
                ranked.push((depth_of(None), self.bare_app(pid)));
                continue;
            };
            for stack in stacks {
                let depth = depth_of(stack.first().map(|window| window.bounds));
                ranked.extend(stack.into_iter().rev().map(|window| (depth, window)));
            }
        }
        ranked.sort_by_key(|(depth, _)| *depth);
        Ok(ranked.into_iter().map(|(_, window)| window).collect())
    }

    /// Each of an app's windows, followed by its sheets.
    fn windows_of(&self, pid: u32) -> AxResult<Vec<Vec<Window>>> {
        let listed = self.attribute(&self.system.application(pid), "AXWindows")?;
        let mut stacks = Vec::new();
        for window in listed.elements().take(MOST_WINDOWS) {
            let role = self.attribute(window, "AXRole");
            if is_silence(&role) {
                return Err(AxError::NoReply);
            }
            if role.is_ok_and(|role| role.text() == Some("AXWindow")) {
                let stack = self.with_sheets(window)?;
                stacks.push(
                    stack
                        .iter()
                        .filter_map(|element| self.describe_window(element, pid).ok())
                        .collect(),
                );
            }
        }
        Ok(stacks)
    }

    pub(super) fn describe_window(&self, element: &S::Element, pid: u32) -> AxResult<Window> {
        let node = AxNode::read(&self.system, element, &[IDENTITY, &["AXModal", "AXMinimized"]])?;
        let own_title = node
            .get("AXTitle")
            .words()
            .filter(|_| node.native_role() != "AXApplication");
        let title = own_title
            .or(node.get("AXDescription").words())
            .unwrap_or_default()
            .to_owned();
        // A minimised window reports itself as a dialog.
        let is_dialog =
            node.get("AXModal").is_true() || (node.role() == Role::Dialog && !node.get("AXMinimized").is_true());
        Ok(Window {
            title,
            is_dialog,
            ..self.untitled(element, pid, node.frame())
        })
    }

    fn bare_app(&self, pid: u32) -> Window {
        let frame = self
            .stacking(true)
            .into_iter()
            .find(|(owner, _)| *owner == pid)
            .map(|(_, frame)| frame);
        self.untitled(&self.system.application(pid), pid, frame)
    }

    fn untitled(&self, element: &S::Element, pid: u32, frame: Option<Rect>) -> Window {
        let id = WindowId(self.windows.lock().id(element.clone(), ()).0);
        let app = self.apps.of_process(&self.system, pid);
        Window {
            id,
            app,
            pid,
            bounds: frame.unwrap_or_default(),
            ..Window::default()
        }
    }

    pub(super) fn window_element(&self, window: &Window) -> Result<S::Element> {
        self.require(Permission::Accessibility)?;
        self.windows
            .lock()
            .get(ControlId(window.id.0))
            .map(|(element, ())| element)
            .ok_or(Error::Gone)
    }
}

/// macOS answers a question about Sayso's own elements by running AppKit on the asking thread, which can crash.
fn is_another(pid: &u32) -> bool {
    *pid != std::process::id()
}

pub(super) fn is_silence<T>(result: &AxResult<T>) -> bool {
    matches!(result, Err(AxError::NoReply))
}
