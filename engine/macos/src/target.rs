//! What is remembered of a control, and the checks that it is still the same one just before input.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::common::outline::{is_named_by_content, outline};
use sayso_desktop::{App, Control, ControlId, Error, Rect, Result, Window};

use crate::node::AxNode;
use crate::walk::{AxWalk, DEPTH_LIMIT, WalkBudget};
use crate::{Mac, Permission, System};

const EVERYWHERE: Rect = Rect {
    x: -(1 << 28),
    y: -(1 << 28),
    width: 1 << 29,
    height: 1 << 29,
};
/// Enough to find the words that name a row or button.
const NAMING_DEPTH: usize = 4;
const NAMING_NODES: usize = 400;
const LOOKING_TIME: Duration = Duration::from_secs(1);

/// The window in which controls were read.
#[derive(Clone)]
pub(super) struct TargetOrigin<E> {
    pub window: E,
    pub pid: u32,
    pub app: App,
    /// It shows a `.env` file, whose text is kept out of readings.
    pub holds_secrets: bool,
    /// The element and attribute that give its address, and what they gave.
    pub document: Option<((E, &'static str), Option<String>)>,
}

impl<E> TargetOrigin<E> {
    pub fn new(element: E, window: &Window) -> Self {
        let mut words = window.title.split(|it: char| it.is_whitespace() || it == '/');
        let holds_secrets = words.any(|word| word.ends_with(".env") || word.starts_with(".env."));
        Self {
            window: element,
            pid: window.pid,
            app: window.app.clone(),
            holds_secrets,
            document: None,
        }
    }
}

/// What an element inherits from those above it.
#[derive(Clone, Copy)]
pub(super) struct TargetPosition {
    /// Where it can be seen; nowhere in a closed menu.
    pub clip: Option<Rect>,
    pub in_menu_bar: bool,
    pub in_page: bool,
}

impl TargetPosition {
    pub const WINDOW: Self = Self {
        clip: Some(EVERYWHERE),
        in_menu_bar: false,
        in_page: false,
    };
    pub const MENU_BAR: Self = Self {
        in_menu_bar: true,
        ..Self::WINDOW
    };
}

#[derive(Clone)]
pub(super) struct SeenElement<E> {
    pub origin: Arc<TargetOrigin<E>>,
    pub place: TargetPosition,
    pub identifier: Option<String>,
    pub native_parent: Option<E>,
    pub parent: Option<ControlId>,
    pub is_default: bool,
    /// The row that it sits in, and that row's words. Lists reuse a row's views for other items.
    pub row: Option<(ControlId, Arc<str>)>,
}

impl<E: Clone> SeenElement<E> {
    pub fn new(node: &AxNode<E>, place: TargetPosition, origin: &Arc<TargetOrigin<E>>) -> Self {
        Self {
            origin: Arc::clone(origin),
            place,
            identifier: node.get("AXIdentifier").text().map(str::to_owned),
            native_parent: node.get("AXParent").element().cloned(),
            parent: None,
            is_default: false,
            row: None,
        }
    }
}

/// A control as it is now.
pub(super) struct AxTarget<E> {
    pub control: Control,
    pub node: AxNode<E>,
    pub seen: SeenElement<E>,
}

impl<E> AxTarget<E> {
    pub fn pid(&self) -> u32 {
        self.seen.origin.pid
    }
}

impl<S: System> Mac<S> {
    pub(super) fn target(&self, id: ControlId) -> Result<AxTarget<S::Element>> {
        self.require(Permission::Accessibility)?;
        let (element, seen) = self.controls.lock().get(id).ok_or(Error::Gone)?;
        let mut walk = self.walk_below(&element, &seen, 0, 1)?;
        let mut control = walk.found[0].control.clone();
        if control.name.is_empty() && is_named_by_content(control.role) {
            walk = self.walk_below(&element, &seen, NAMING_DEPTH, NAMING_NODES)?;
            let named = outline(walk.found.iter().map(|found| found.control.clone()).collect());
            control = named.into_iter().find(|named| named.id == id).unwrap_or(control);
        }
        let node = walk.found.swap_remove(0).node;
        if node.native_role().is_empty() {
            return Err(Error::Gone);
        }
        Ok(AxTarget {
            control: Control {
                parent: seen.parent,
                is_default: seen.is_default,
                ..control
            },
            node,
            seen,
        })
    }

    pub(super) fn walk_below(
        &self,
        element: &S::Element,
        seen: &SeenElement<S::Element>,
        depth: usize,
        nodes: usize,
    ) -> Result<AxWalk<'_, S>> {
        let mut walk = AxWalk::new(self, Arc::clone(&seen.origin));
        let budget = WalkBudget {
            nodes,
            depth,
            deadline: self.system.now() + LOOKING_TIME,
        };
        walk.add(element, None, seen.place, budget)
            .map_err(|error| self.explain(error, seen.origin.pid))?;
        Ok(walk)
    }

    /// The control, if it is still what was chosen and its window would take the input.
    pub(super) fn recheck(&self, chosen: &Control) -> Result<AxTarget<S::Element>> {
        let target = self.target(chosen.id)?;
        let AxTarget { control, node, seen } = &target;
        self.require_front(&seen.origin.window, target.pid())?;
        let is_same = (control.role, control.secure) == (chosen.role, chosen.secure)
            && control.reads_as(chosen)
            && node.get("AXIdentifier").text() == seen.identifier.as_deref()
            && node.get("AXParent").element() == seen.native_parent.as_ref()
            && seen
                .row
                .as_ref()
                .is_none_or(|(row, name)| self.target(*row).is_ok_and(|row| row.control.name == **name))
            && (seen.origin.document.as_ref())
                .is_none_or(|((holder, name), address)| self.peek(holder, name).words() == address.as_deref());
        match (is_same, control.disabled) {
            (false, _) => Err(Error::Changed),
            (true, true) => Err(if chosen.disabled {
                Error::Unsupported
            } else {
                Error::Changed
            }),
            (true, false) => Ok(target),
        }
    }

    /// The element, then each of its ancestors.
    pub(super) fn lineage(&self, element: &S::Element) -> Vec<AxNode<S::Element>> {
        let read = |element: &S::Element| AxNode::identify(&self.system, element).ok();
        std::iter::successors(read(element), |node| read(node.get("AXParent").element()?))
            .take(DEPTH_LIMIT)
            .collect()
    }

    /// The app's own word is trusted over each element's `AXFocused`.
    pub(super) fn focused_element(&self, pid: u32) -> Option<S::Element> {
        self.peek(&self.system.application(pid), "AXFocusedUIElement")
            .element()
            .cloned()
    }

    pub(super) fn offers(&self, element: &S::Element, action: &str) -> bool {
        self.system
            .actions(element)
            .is_ok_and(|actions| actions.texts().any(|offered| offered == action))
    }
}
