//! Reads a tree of objects with many calls in flight, within limits, and makes controls of it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use sayso_desktop::common::outline::{is_named_by_content, outline};
use sayso_desktop::{Control, ControlId, Error, ReadLimits, Rect, Result, Role};
use tokio::time::{Instant, timeout_at};

use super::details::could_be_button;
use super::link::AtspiElement;
use super::visit::{Facts, VisitContext, Visitor};
use super::vocabulary::Toolkit;
use super::{AtspiTarget, Known};
use crate::PATIENCE;

/// Enough to keep both sides busy, and far below the bus's limit on unanswered calls.
const IN_FLIGHT: usize = 48;

/// Until it is finished, a control's id is its position in [`AtspiWalk::nodes`].
struct AtspiNode {
    control: Control,
    target: AtspiTarget,
    facts: Facts,
    setting: VisitContext,
    /// Among its siblings.
    rank: usize,
}

pub struct AtspiWalk {
    nodes: Vec<AtspiNode>,
    pub is_truncated: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum WalkExtent {
    Everything,
    /// Only as far below the roots as it takes to name them.
    Roots,
}

struct WalkStep {
    element: AtspiElement,
    setting: VisitContext,
    parent: Option<ControlId>,
    rank: usize,
}

impl AtspiWalk {
    pub async fn from(
        visitor: &Visitor<'_>,
        roots: Vec<(AtspiElement, VisitContext)>,
        reach: WalkExtent,
        limits: ReadLimits,
    ) -> Result<Self> {
        let deadline = Instant::now() + limits.time;
        let mut seen: HashSet<_> = roots.iter().map(|(element, _)| element.clone()).collect();
        let first = |(rank, (element, setting))| WalkStep {
            element,
            setting,
            parent: None,
            rank,
        };
        let mut waiting: VecDeque<_> = roots.into_iter().enumerate().map(first).collect();
        // What is on show is read first, so that the limits cut only the rest.
        let mut out_of_sight = VecDeque::new();
        let take = async |step: WalkStep| {
            let wants_children: fn(&Control) -> bool = match (reach, step.parent) {
                (WalkExtent::Roots, None) => is_told_by_content,
                _ => |_| true,
            };
            (visitor.visit(&step.element, &step.setting, wants_children).await, step)
        };
        let (mut nodes, mut in_flight, mut forms) = (Vec::new(), FuturesUnordered::new(), HashMap::new());
        loop {
            let room = IN_FLIGHT
                .min(limits.nodes.saturating_sub(nodes.len()))
                .saturating_sub(in_flight.len());
            in_flight.extend(waiting.drain(..room.min(waiting.len())).map(&take));
            if in_flight.is_empty() && waiting.is_empty() && !out_of_sight.is_empty() {
                std::mem::swap(&mut waiting, &mut out_of_sight);
                continue;
            }
            let silence = Instant::now() + PATIENCE;
            let (visit, step) = match timeout_at(deadline.min(silence), in_flight.next()).await {
                Ok(Some((Some(visit), step))) => (visit, step),
                Ok(Some((None, _))) => continue,
                Err(_) if silence < deadline || nodes.is_empty() => {
                    return Err(Error::Hung {
                        app: visitor.scene.window.app.name.clone(),
                    });
                }
                Ok(None) | Err(_) => break,
            };
            let id = ControlId(nodes.len() as u64);
            for (rank, element) in visit.children.into_iter().enumerate() {
                // A search of an off-screen branch lists a form's fields beside the form.
                if visit.control.role == Role::Form {
                    forms.insert(element.clone(), id);
                }
                if seen.insert(element.clone()) {
                    let queue = if visit.control.showing {
                        &mut waiting
                    } else {
                        &mut out_of_sight
                    };
                    queue.push_back(WalkStep {
                        element,
                        setting: visit.inner.clone(),
                        parent: Some(id),
                        rank,
                    });
                }
            }
            let control = Control {
                id,
                parent: step.parent,
                ..visit.control
            };
            nodes.push(AtspiNode {
                control,
                target: AtspiTarget::Element(step.element),
                facts: visit.facts,
                setting: VisitContext {
                    space: visit.inner.space,
                    ..step.setting
                },
                rank: step.rank,
            });
            if Instant::now() > deadline {
                break;
            }
        }
        for node in nodes.iter_mut().filter(|_| !forms.is_empty()) {
            node.control.parent = node
                .target
                .element()
                .and_then(|it| forms.get(it))
                .copied()
                .or(node.control.parent);
        }
        Ok(Self {
            nodes,
            is_truncated: waiting.len() + out_of_sight.len() + in_flight.len() > 0,
        })
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    /// The page that fills most of the window.
    pub fn main_document(&self) -> Option<&AtspiElement> {
        let area = |node: &&AtspiNode| {
            node.control
                .bounds
                .map_or(0, |it| i64::from(it.width) * i64::from(it.height))
        };
        self.nodes
            .iter()
            .filter(|node| node.control.role == Role::Document)
            .rev()
            .max_by_key(area)?
            .target
            .element()
    }

    /// GTK 3 and Qt list a table's cells with no rows between. Cells at one height make a row.
    /// GTK 4 has rows of its own, so its loose cells are the items of a grid, and each stands alone.
    pub fn gather_rows(&mut self, toolkit: Toolkit) {
        let mut rows: HashMap<_, Vec<usize>> = HashMap::new();
        for (at, AtspiNode { control, .. }) in self
            .nodes
            .iter()
            .enumerate()
            .filter(|(_, node)| node.control.role == Role::Cell)
        {
            let is_loose = control
                .parent
                .is_none_or(|it| matches!(self.nodes[it.0 as usize].control.role, Role::Table | Role::List));
            if let Some(bounds) = control.bounds.filter(|_| is_loose) {
                rows.entry((control.parent, bounds.y, (toolkit == Toolkit::Gtk4).then_some(at)))
                    .or_default()
                    .push(at);
            }
        }
        for mut cells in rows.into_values() {
            cells.sort_by_key(|cell| self.nodes[*cell].rank);
            let (id, first) = (ControlId(self.nodes.len() as u64), &self.nodes[cells[0]]);
            let controls = || cells.iter().map(|cell| &self.nodes[*cell].control);
            let control = Control {
                id,
                role: Role::Row,
                name: if cells.len() == 1 {
                    first.control.name.clone()
                } else {
                    String::new()
                },
                bounds: controls().filter_map(|cell| cell.bounds).reduce(side_by_side),
                focused: controls().any(|cell| cell.focused),
                ..first.control.clone()
            };
            let target = AtspiTarget::Row(
                cells
                    .iter()
                    .filter_map(|cell| self.nodes[*cell].target.element().cloned())
                    .collect(),
            );
            self.nodes.push(AtspiNode {
                control,
                target,
                facts: Facts::default(),
                setting: first.setting.clone(),
                rank: first.rank,
            });
            for cell in cells {
                self.nodes[cell].control.parent = Some(id);
            }
        }
        // GTK gives the focus to every part of every cell in the row.
        for node in self
            .nodes
            .iter_mut()
            .filter(|node| node.control.role == Role::Cell && node.setting.document.is_none())
        {
            node.control.focused = false;
        }
    }

    /// The controls in reading order, still with their passing ids.
    pub fn outline(&mut self) -> Vec<Control> {
        self.note_choices();
        let mut ranked: Vec<_> = self
            .nodes
            .iter_mut()
            .map(|node| (node.rank, std::mem::take(&mut node.control)))
            .collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        outline(ranked.into_iter().map(|(_, control)| control).collect())
    }

    /// The outline with lasting ids, by which each control can be found again.
    pub fn finish(mut self, visitor: &Visitor<'_>) -> Vec<Control> {
        let mut controls = self.outline();
        let mut parents = vec![None; self.nodes.len()];
        controls
            .iter()
            .for_each(|control| parents[control.id.0 as usize] = control.parent);
        // A parent is read before its children, except a gathered row, which is added last.
        let mut nodes: Vec<_> = self.nodes.into_iter().map(Some).collect();
        let mut ids = vec![ControlId::default(); nodes.len()];
        for at in controls
            .iter()
            .map(|control| control.id.0 as usize)
            .chain(0..nodes.len())
        {
            if let Some(AtspiNode {
                target, facts, setting, ..
            }) = nodes[at].take()
            {
                let parent = parents[at].map(|parent| ids[parent.0 as usize]);
                ids[at] = visitor.accessibility.remember(Known {
                    scene: Arc::clone(visitor.scene),
                    target,
                    facts,
                    setting,
                    parent,
                });
            }
        }
        for control in &mut controls {
            (control.id, control.parent) = (ids[control.id.0 as usize], control.parent.map(|it| ids[it.0 as usize]));
        }
        controls
    }

    /// A page's combo box tells its choice only by which of its items is selected.
    fn note_choices(&mut self) {
        let chosen =
            |node: &&AtspiNode| node.control.selected && node.setting.menu_depth > 0 && node.setting.document.is_some();
        let mut choices = Vec::new();
        for AtspiNode { control, .. } in self.nodes.iter().filter(chosen) {
            let mut ancestors = std::iter::successors(control.parent, |it| self.nodes[it.0 as usize].control.parent);
            let combo_box = ancestors.find(|it| self.nodes[it.0 as usize].control.role == Role::ComboBox);
            choices.extend(combo_box.map(|id| (id, control.name.clone())));
        }
        for (id, choice) in choices {
            self.nodes[id.0 as usize].control.value.get_or_insert(choice);
        }
    }
}

fn is_told_by_content(control: &Control) -> bool {
    control.role == Role::ComboBox
        || control.name.is_empty()
            && (is_named_by_content(control.role) || control.role == Role::Cell || could_be_button(control))
}

fn side_by_side(one: Rect, other: Rect) -> Rect {
    let x = one.x.min(other.x);
    Rect {
        x,
        width: (one.x + one.width).max(other.x + other.width) - x,
        ..one
    }
}
