//! Asks what lies under the pointer, just before a button goes down.

use sayso_desktop::{Control, Error, Expected, InputGuard, Point, Result, Spot};

use crate::node::AxNode;
use crate::target::AxTarget;
use crate::{Mac, System};

/// Before each hit test. A web view may at first report a stale container.
pub(super) const HIT_TEST_WAITS: [u64; 4] = [25, 50, 80, 120];

#[derive(PartialEq)]
pub(super) enum AxHit {
    Target,
    /// Another window, sheet, dialog or menu.
    Cover,
    Unidentified,
}

impl<S: System> Mac<S> {
    /// Returns once each spot holds what it expects, by a test made after any wait for `clearance`.
    pub(super) fn require_spots(&self, spots: &[&Spot], clearance: Option<&dyn InputGuard>) -> Result<()> {
        for wait in [0].into_iter().chain(HIT_TEST_WAITS) {
            self.pause(wait);
            clearance.map_or(Ok(()), InputGuard::proceed)?;
            if spots
                .iter()
                .try_fold(true, |so_far, spot| Result::Ok(so_far && self.holds(spot)?))?
            {
                return Ok(());
            }
        }
        Err(Error::Covered)
    }

    fn holds(&self, Spot { point, expected }: &Spot) -> Result<bool> {
        Ok(match expected {
            Expected::Control(control) => self.hit_test(&self.recheck(control)?, *point) == AxHit::Target,
            Expected::Place { window, controls } => {
                self.window_under(*point)?.map(|it| it.id) == *window
                    && (controls.is_empty() || !self.finds_other_than(controls, *point))
            }
        })
    }

    /// Whether a click would press something that is none of `seen`.
    fn finds_other_than(&self, seen: &[Control], at: Point) -> bool {
        let lineage = self
            .element_under(at)
            .map(|under| self.lineage(&under))
            .unwrap_or_default();
        let holder = lineage.iter().enumerate().find_map(|(depth, node)| {
            let id = self.controls.lock().find(&node.element)?;
            Some((depth, seen.iter().find(|it| it.id == id)?))
        });
        match holder {
            Some((depth, holder)) => has_another_control(&lineage[..depth], holder),
            None => has_another_control(&lineage, &Control::default()),
        }
    }

    pub(super) fn hit_test(&self, target: &AxTarget<S::Element>, at: Point) -> AxHit {
        let Some(under) = self.element_under(at) else {
            return AxHit::Unidentified;
        };
        let lineage = self.lineage(&under);
        if let Some(depth) = lineage.iter().position(|node| node.element == target.node.element) {
            return if has_another_control(&lineage[..depth], &target.control) {
                AxHit::Unidentified
            } else {
                AxHit::Target
            };
        }
        let owner = self.system.pid(&under).ok();
        let is_covered = match lineage.iter().find(|node| node.is_surface()) {
            Some(surface) => !self
                .lineage(&target.node.element)
                .iter()
                .any(|node| node.element == surface.element),
            None => owner.is_some_and(|owner| owner != target.pid()),
        };
        if is_covered { AxHit::Cover } else { AxHit::Unidentified }
    }
}

/// The middle of a row or tab may hold a button of its own, such as Delete.
fn has_another_control<E: Clone>(inside: &[AxNode<E>], holder: &Control) -> bool {
    let is_another = |inner: Control| inner.pressable && (inner.role, &inner.name) != (holder.role, &holder.name);
    inside.iter().map(|node| node.control(None)).any(is_another)
}
