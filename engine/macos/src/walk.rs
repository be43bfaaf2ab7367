//! A breadth-first walk of an accessibility tree, bounded in nodes, depth and time.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_desktop::common::outline::{VALUE_LENGTH, caption, has_caption};
use sayso_desktop::{Control, ControlId, Role};

use crate::node::{AxNode, CONTENT, IDENTITY, MENU, STATE};
use crate::target::{SeenElement, TargetOrigin, TargetPosition};
use crate::value::overlap;
use crate::{AxError, AxResult, Mac, System, apps};

/// Web pages nest far deeper than native windows do.
pub(super) const DEPTH_LIMIT: usize = 80;
/// After this many calls in a row with no reply, the app is taken to be hung.
const SILENCES: usize = 3;
/// Each node costs a round trip, so a long page is not read to its end.
const OUT_OF_VIEW_TIME: Duration = Duration::from_millis(400);

pub(super) struct FoundNode<E> {
    /// For an element that is not shown or that only wraps others, one with no role or name.
    pub control: Control,
    pub node: AxNode<E>,
    pub place: TargetPosition,
}

struct PendingNode<E> {
    element: E,
    /// Its position in [`AxWalk::found`].
    parent: Option<usize>,
    place: TargetPosition,
    depth: usize,
}

pub(super) struct AxWalk<'a, S: System> {
    mac: &'a Mac<S>,
    origin: Arc<TargetOrigin<S::Element>>,
    visited: HashSet<S::Element>,
    default_buttons: HashSet<S::Element>,
    silences: usize,
    pub focused: Option<S::Element>,
    pub found: Vec<FoundNode<S::Element>>,
    pub truncated: bool,
}

#[derive(Clone, Copy)]
pub(super) struct WalkBudget {
    /// Counting those that this walk has already found.
    pub nodes: usize,
    pub depth: usize,
    pub deadline: Instant,
}

impl<'a, S: System> AxWalk<'a, S> {
    pub fn new(mac: &'a Mac<S>, origin: Arc<TargetOrigin<S::Element>>) -> Self {
        let (visited, default_buttons, found) = Default::default();
        let focused = mac.focused_element(origin.pid);
        Self {
            mac,
            origin,
            visited,
            default_buttons,
            silences: 0,
            focused,
            found,
            truncated: false,
        }
    }

    /// Adds `root` and what is under it. Fails only if `root` itself cannot be read.
    pub fn add(
        &mut self,
        root: &S::Element,
        parent: Option<usize>,
        place: TargetPosition,
        budget: WalkBudget,
    ) -> AxResult<()> {
        if !self.visited.insert(root.clone()) {
            return Ok(());
        }
        // What lies under a node that is not in view is rarely visible, so it waits until all else is read.
        let (mut likely, mut unlikely) = (VecDeque::new(), VecDeque::new());
        let root = PendingNode {
            element: root.clone(),
            parent,
            place,
            depth: 0,
        };
        let first = match self.visit(&root, budget) {
            Err(AxError::NoReply) => self.visit(&root, budget),
            first => first,
        };
        likely.extend(first?.1);
        let mut out_of_view = Duration::ZERO;
        while let Some(next) = likely.pop_front().or_else(|| unlikely.pop_front()) {
            let began = self.mac.system.now();
            if self.found.len() >= budget.nodes || began >= budget.deadline || self.silences >= SILENCES {
                self.truncated = true;
                break;
            }
            if !self.visited.insert(next.element.clone()) {
                continue;
            }
            match self.visit(&next, budget) {
                Ok((true, children)) => likely.extend(children),
                Ok((false, children)) => {
                    out_of_view += self.mac.system.now() - began;
                    if out_of_view < OUT_OF_VIEW_TIME || !next.place.in_page {
                        unlikely.extend(children);
                    } else {
                        self.truncated |= !(children.is_empty() && unlikely.is_empty());
                        unlikely.clear();
                    }
                }
                Err(AxError::NoReply) => (self.silences, self.truncated) = (self.silences + 1, true),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Whether the node is in view, and the children to read next.
    fn visit(
        &mut self,
        pending: &PendingNode<S::Element>,
        budget: WalkBudget,
    ) -> AxResult<(bool, Vec<PendingNode<S::Element>>)> {
        let PendingNode { element, place, .. } = pending;
        let extra = if place.in_menu_bar { MENU } else { CONTENT };
        let node = AxNode::read(&self.mac.system, element, &[IDENTITY, STATE, extra])?;
        self.silences = 0;
        self.default_buttons
            .extend(node.get("AXDefaultButton").element().cloned());

        let parent = pending.parent.map(|parent| &self.found[parent]);
        let is_shut = node.native_role() == "AXMenu"
            && place.in_menu_bar
            && parent.is_some_and(|parent| !parent.node.get("AXSelected").is_true());
        let frame = node.frame();
        let bounds = place.clip.zip(frame).filter(|_| !is_shut);
        let bounds = bounds.and_then(|(clip, frame)| overlap(if node.is_surface() { frame } else { clip }, frame));
        let showing = bounds.is_some() || (frame.is_none() && place.clip.is_some() && !is_shut);
        let focused = self.focused.as_ref() == Some(element);

        let mut control = Control::default();
        if showing || focused || place.in_menu_bar || place.in_page {
            control = Control {
                bounds,
                showing,
                focused,
                ..self.describe(&node, place)
            };
        }
        if !focused && is_clutter(&node, &control, place, parent.map(|parent| &parent.control)) {
            control = Control::default();
        }
        (control.id, control.parent) = (self.id_of(&node, *place), parent.map(|parent| parent.control.id));

        let is_scrolled_away = !showing && !place.in_page && frame.and_then(|frame| overlap(frame, frame)).is_some();
        let is_closed = !showing && node.native_role() == "AXMenu";
        let children = match (place.in_menu_bar, is_scrolled_away || is_closed) {
            (true, _) => node.get("AXChildren").elements().cloned().collect(),
            (false, true) => Vec::new(),
            (false, false) => self.children(&node, budget),
        };
        let clips = node.is_surface() || matches!(node.native_role(), "AXScrollArea" | "AXWebArea");
        let clip = if is_shut {
            None
        } else {
            bounds.filter(|_| clips).or(place.clip)
        };
        let place = TargetPosition {
            clip,
            in_page: place.in_page || node.native_role() == "AXWebArea",
            ..*place
        };
        let (parent, depth) = (Some(self.found.len()), pending.depth + 1);
        self.found.push(FoundNode {
            control,
            node,
            place: pending.place,
        });

        self.truncated |= depth > DEPTH_LIMIT && !children.is_empty();
        let children = children.into_iter().filter(|_| depth <= budget.depth);
        Ok((
            showing,
            children
                .map(|element| PendingNode {
                    element,
                    parent,
                    place,
                    depth,
                })
                .collect(),
        ))
    }

    /// Adds what takes a further call to learn, for the few roles that need it.
    fn describe(&self, node: &AxNode<S::Element>, place: &TargetPosition) -> Control {
        let (mac, element) = (self.mac, &node.element);
        let label = node
            .get("AXTitleUIElement")
            .element()
            .filter(|_| node.get("AXTitle").words().is_none());
        let label = label.and_then(|label| mac.system.attributes(label, &["AXValue", "AXTitle"]).ok());
        let mut control = node.control(label.iter().flatten().find_map(|slot| slot.words()));
        control.is_default = self.default_buttons.contains(element);

        let is_settable = || mac.system.is_settable(element, "AXValue");
        let terminal_classes = &mac.apps.known.terminal_classes;
        let is_terminal = (control.multiline && apps::is_in(&self.origin.app, "TerminalEmulator"))
            || node
                .get("AXDOMClassList")
                .texts()
                .any(|class| terminal_classes.iter().any(|it| it == class));
        match control.role {
            _ if is_terminal => {
                (control.role, control.editable) = (Role::Terminal, true);
                control.value = control
                    .value
                    .and(node.get("AXValue").text())
                    .map(|text| end_of(text).to_owned());
            }
            Role::TextField => control.editable = control.secure || is_settable() != Ok(false),
            Role::ComboBox => control.editable = node.native_role() == "AXComboBox" && is_settable() == Ok(true),
            // The body of a message in Mail is an editable web page.
            Role::Document if is_settable() == Ok(true) => (control.editable, control.multiline) = (true, true),
            Role::Group | Role::Image | Role::Other if node.native_role() != "AXScrollArea" => {
                control.pressable = mac.offers(element, "AXPress");
            }
            Role::MenuItem if place.in_menu_bar && node.get("AXChildren").elements().next().is_some() => {
                control.role = Role::Menu;
            }
            _ => {}
        }
        // A page's link has its words as children. Its button has none, so the page is asked what the button spans.
        if place.in_page && has_caption(control.role) && control.role != Role::Link && !control.name.is_empty() {
            control.caption = caption(&mac.text_within(element).unwrap_or_default(), &control.name);
        }
        if self.origin.holds_secrets && (control.editable || control.multiline) {
            control.value = None;
        }
        control
    }

    fn children(&mut self, node: &AxNode<S::Element>, budget: WalkBudget) -> Vec<S::Element> {
        // The lists of visible rows can be wrongly empty, so each falls back on the next.
        let lists: &[&str] = match node.role() {
            Role::Label | Role::ScrollBar | Role::Slider => &[],
            // A column repeats the cells of the rows.
            _ if node.native_role() == "AXColumn" => &[],
            Role::Table => &["AXVisibleRows", "AXVisibleChildren", "AXChildren"],
            Role::List => &["AXVisibleChildren", "AXChildren"],
            _ => &["AXChildren"],
        };
        let most = if budget.depth == 0 {
            return Vec::new();
        } else {
            budget.nodes.saturating_add(1)
        };
        for list in lists {
            let reply = self.mac.system.list(&node.element, list, most);
            self.truncated |= matches!(reply, Err(AxError::NoReply));
            let children: Vec<_> = reply.unwrap_or_default().elements().cloned().collect();
            if !children.is_empty() {
                // The buttons that sort a table are not among its rows.
                let header = (node.role() == Role::Table).then(|| self.mac.peek(&node.element, "AXHeader"));
                return header
                    .iter()
                    .filter_map(|header| header.element())
                    .cloned()
                    .chain(children)
                    .collect();
            }
        }
        Vec::new()
    }

    /// What is remembered of a known element stays until the whole window has been read.
    fn id_of(&self, node: &AxNode<S::Element>, place: TargetPosition) -> ControlId {
        let mut controls = self.mac.controls.lock();
        let known = controls.find(&node.element);
        known.unwrap_or_else(|| controls.id(node.element.clone(), SeenElement::new(node, place, &self.origin)))
    }
}

/// A terminal's prompt is after its scrollback.
fn end_of(text: &str) -> &str {
    let text = text.trim_end();
    &text[text.char_indices().nth_back(VALUE_LENGTH - 1).map_or(0, |(at, _)| at)..]
}

/// Separators, the wrapper inside each menu title, and a button nested in one of the same name.
fn is_clutter<E: Clone>(node: &AxNode<E>, control: &Control, place: &TargetPosition, parent: Option<&Control>) -> bool {
    let repeats = |parent: &Control| parent.pressable && parent.role == control.role && parent.name == control.name;
    match node.native_role() {
        "AXMenu" => place.in_menu_bar,
        "AXMenuItem" => control.name.is_empty() && (place.in_menu_bar || control.disabled),
        "AXSplitter" | "AXColumn" => true,
        _ => control.pressable && parent.is_some_and(repeats),
    }
}
