//! Reads a window, its app's open menus and its menu bar into one [`Screen`].

use std::collections::HashMap;
use std::sync::Arc;

use sayso_desktop::common::outline::outline;
use sayso_desktop::{Control, ControlId, Error, ReadLimits, Result, Role, Screen, Window};

use crate::target::{SeenElement, TargetOrigin, TargetPosition};
use crate::waking::is_bare;
use crate::walk::{AxWalk, DEPTH_LIMIT, FoundNode, WalkBudget};
use crate::{AxError, Mac, System, Value};

impl<S: System> Mac<S> {
    pub(super) fn read_window(&self, window: &Window, limits: ReadLimits) -> Result<Screen> {
        let (element, pid) = (self.window_element(window)?, window.pid);
        let start = self.system.now();
        let window = self
            .describe_window(&element, pid)
            .or_else(|_| self.describe_window(&element, pid));
        let window = window.map_err(|error| self.explain(error, pid))?;
        let origin = Arc::new(TargetOrigin::new(element, &window));

        // A quarter is kept back for the menus, so that an endless page cannot crowd them out.
        let whole = WalkBudget {
            nodes: limits.nodes,
            depth: DEPTH_LIMIT,
            deadline: start + limits.time,
        };
        let share = WalkBudget {
            nodes: limits.nodes - limits.nodes / 4,
            deadline: start + limits.time * 3 / 4,
            ..whole
        };
        let (mut walk, waited) = self.walk_awake(&origin, &window, share)?;
        let whole = WalkBudget {
            deadline: whole.deadline + waited,
            ..whole
        };
        let is_bare = is_bare(&walk.found);
        self.add_focus(&mut walk, &origin, whole);
        let before_menus = walk.found.len();
        self.add_menus(&mut walk, pid, whole);
        if is_bare && walk.found.len() == before_menus && !walk.truncated {
            return Err(Error::Opaque { app: window.app.name });
        }

        let page = walk.found.iter().find(|found| found.node.native_role() == "AXWebArea");
        let source = page.map_or((origin.window.clone(), "AXDocument"), |page| {
            (page.node.element.clone(), "AXURL")
        });
        let address = self.peek(&source.0, source.1).words().map(str::to_owned);
        let origin = Arc::new(TargetOrigin {
            document: Some((source, address.clone())),
            ..TargetOrigin::clone(&origin)
        });
        let controls = outline(walk.found.iter().map(|found| found.control.clone()).collect());
        self.remember(&walk.found, &controls, &origin);
        Ok(Screen {
            window,
            controls,
            address,
            truncated: walk.truncated,
            ..Screen::default()
        })
    }

    /// What has the focus decides what a key will do, so it is read even when the walk did not reach it.
    fn add_focus(&self, walk: &mut AxWalk<S>, origin: &TargetOrigin<S::Element>, budget: WalkBudget) {
        let position = |element: &S::Element| walk.found.iter().position(|found| found.node.element == *element);
        let Some(focused) = walk.focused.clone().filter(|focused| position(focused).is_none()) else {
            return;
        };
        let lineage = self.lineage(&focused);
        if lineage.iter().any(|node| node.element == origin.window) {
            let parent = lineage.iter().find_map(|node| position(&node.element));
            let _ = walk.add(
                &focused,
                parent,
                TargetPosition::WINDOW,
                WalkBudget { depth: 0, ..budget },
            );
        }
    }

    /// Neither the menu bar nor, in some apps, a context menu is under the window.
    fn add_menus(&self, walk: &mut AxWalk<S>, pid: u32, budget: WalkBudget) {
        let Ok(slots) = self
            .system
            .attributes(&self.system.application(pid), &["AXChildren", "AXMenuBar"])
        else {
            walk.truncated = true;
            return;
        };
        let children = slots.first().into_iter().flat_map(|children| children.elements());
        let in_time = children.take_while(|_| self.system.now() < budget.deadline);
        let open = in_time.filter(|child| self.peek(child, "AXRole").text() == Some("AXMenu"));
        let bar = slots
            .get(1)
            .and_then(Value::element)
            .map(|bar| (bar, TargetPosition::MENU_BAR));
        for (menu, place) in open.map(|menu| (menu, TargetPosition::WINDOW)).chain(bar) {
            walk.truncated |= walk.add(menu, None, place, budget) == Err(AxError::NoReply);
        }
    }

    fn remember(&self, found: &[FoundNode<S::Element>], controls: &[Control], origin: &Arc<TargetOrigin<S::Element>>) {
        let found: HashMap<ControlId, _> = found.iter().map(|found| (found.control.id, found)).collect();
        let mut rows: HashMap<ControlId, (ControlId, Arc<str>)> = HashMap::new();
        let mut known = self.controls.lock();
        for control in controls {
            let row = control.parent.and_then(|parent| rows.get(&parent)).cloned();
            let own = (control.role == Role::Row).then(|| (control.id, control.name.as_str().into()));
            rows.extend(own.or(row.clone()).map(|row| (control.id, row)));
            let FoundNode { node, place, .. } = found[&control.id];
            let (parent, is_default) = (control.parent, control.is_default);
            known.id(
                node.element.clone(),
                SeenElement {
                    parent,
                    is_default,
                    row,
                    ..SeenElement::new(node, *place, origin)
                },
            );
        }
    }
}
