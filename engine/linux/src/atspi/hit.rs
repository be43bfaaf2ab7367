//! Asks an app what lies at a point, since its dialogs, banners and overlays are not all windows.

use std::time::Duration;

use futures::future::join_all;
use sayso_desktop::{Point, Rect, Role};

use super::link::{ACCESSIBLE, AtspiElement, AtspiLink};
use super::vocabulary::{AtspiState, States, Toolkit, meaning, role};

/// Chromium first answers from a guess, while it asks the page.
const RETRIES: [Duration; 4] = [
    Duration::ZERO,
    Duration::from_millis(15),
    Duration::from_millis(50),
    Duration::from_millis(100),
];
const DEEPEST: usize = 64;
/// More children than this are a list, whose items do not overlap.
const MOST_LAYERS: i32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtspiHit {
    Target,
    /// The app names something else there, such as a label or a button within the target.
    Unclear,
    Covered,
}

/// One point, in the coordinates that the app takes for the branch under `root`.
pub struct HitProbe<'a> {
    pub link: &'a AtspiLink,
    pub root: &'a AtspiElement,
    pub point: Point,
}

impl HitProbe<'_> {
    /// Whether a click would reach a control with this role, which is made of `parts`.
    pub async fn test(&self, parts: &[AtspiElement], role: Role) -> AtspiHit {
        match self.link.toolkit {
            Toolkit::Chromium | Toolkit::Gecko => self.test_page(parts, role).await,
            Toolkit::Gtk4 => match self.deepest(self.root).await {
                // It cannot name a widget that nobody has read, such as the inside of a field.
                None => AtspiHit::Target,
                Some(found) => self
                    .reaches(&self.lineage(found).await, parts, role)
                    .await
                    .unwrap_or(AtspiHit::Unclear),
            },
            Toolkit::Plain | Toolkit::Qt => {
                let (hit, is_overlapped) = tokio::join!(self.test_siblings(parts, role), self.is_overlapped(&parts[0]));
                if is_overlapped { AtspiHit::Unclear } else { hit }
            }
        }
    }

    /// Asks only the control's parent, such as its menu or table. One that names no child has no objection.
    pub async fn test_siblings(&self, parts: &[AtspiElement], role: Role) -> AtspiHit {
        let Some(parent) = self.link.parent(&parts[0]).await else {
            return AtspiHit::Unclear;
        };
        let Some(found) = self.deepest(&parent).await else {
            return AtspiHit::Target;
        };
        let line = HitProbe { root: &parent, ..*self }.lineage(found).await;
        let names_sibling = line.len() > 1 && line.last() == Some(&parent);
        self.reaches(&line, parts, role).await.unwrap_or(if names_sibling {
            AtspiHit::Unclear
        } else {
            AtspiHit::Target
        })
    }

    /// Whether a click would press something that is none of `seen`.
    pub async fn finds_other_than(&self, seen: &[(AtspiElement, Role)]) -> bool {
        let Some(found) = self.deepest(self.root).await else {
            return false;
        };
        let line = self.lineage(found).await;
        let role_of = |element: &AtspiElement| seen.iter().find(|(it, _)| it == element).map(|(_, role)| *role);
        let holder = line
            .iter()
            .enumerate()
            .find_map(|(depth, element)| Some((depth, role_of(element)?)));
        let (depth, role) = holder.unwrap_or((line.len(), Role::Window));
        self.takes_click(&line[..depth], role).await
    }

    async fn test_page(&self, parts: &[AtspiElement], role: Role) -> AtspiHit {
        // This one only prompts Chromium to look: its guess knows nothing of what is drawn over what.
        self.deepest(self.root).await;
        let mut outcome = AtspiHit::Unclear;
        for pause in RETRIES {
            tokio::time::sleep(pause).await;
            let Some(found) = self.deepest(self.root).await else {
                continue;
            };
            let found = self.lineage(found).await;
            if let Some(hit) = self.reaches(&found, parts, role).await {
                return hit;
            }
            let above_target = self.lineage(parts[0].clone()).await;
            outcome = match found.iter().rfind(|element| !above_target.contains(element)) {
                Some(branch) if self.covers(branch, &parts[0]).await => AtspiHit::Covered,
                _ => AtspiHit::Unclear,
            };
        }
        outcome
    }

    /// `None` unless `line` passes through the control.
    async fn reaches(&self, line: &[AtspiElement], parts: &[AtspiElement], role: Role) -> Option<AtspiHit> {
        let depth = line.iter().position(|element| parts.contains(element))?;
        Some(if self.takes_click(&line[..depth], role).await {
            AtspiHit::Unclear
        } else {
            AtspiHit::Target
        })
    }

    /// A click on a button within a row would press the button. One within a stepper or a combo box is part of it.
    async fn takes_click(&self, inside: &[AtspiElement], holder: Role) -> bool {
        use Role::*;
        if !self.link.toolkit.is_web() && matches!(holder, Button | ComboBox | Slider | TextField) {
            return false;
        }
        let roles = join_all(inside.iter().map(|element| self.link.role(element))).await;
        roles
            .into_iter()
            .flatten()
            .any(|native| match meaning(native, States::default()) {
                Link => holder != TextField,
                role => matches!(role, Button | CheckBox | RadioButton),
            })
    }

    /// GTK 3 and Qt name the first child that has the point, be it on top or not, so every other one is asked too.
    async fn is_overlapped(&self, target: &AtspiElement) -> bool {
        let (link, line) = (self.link, self.lineage(target.clone()).await);
        let others = async |pair: &[AtspiElement]| {
            let count = link.property(&pair[1], ACCESSIBLE, "ChildCount").await.unwrap_or(0);
            let children = if (2..=MOST_LAYERS).contains(&count) {
                link.children(&pair[1]).await.ok()
            } else {
                None
            };
            children
                .into_iter()
                .flatten()
                .filter(|child| *child != pair[0])
                .collect::<Vec<_>>()
        };
        let others = join_all(line.windows(2).map(others).collect::<Vec<_>>()).await.concat();
        join_all(others.iter().map(|other| self.has_control(other)).collect::<Vec<_>>())
            .await
            .contains(&true)
    }

    /// Whether this branch shows something at the point that would take a click.
    async fn has_control(&self, branch: &AtspiElement) -> bool {
        let has_point = |it: Rect| {
            it.intersection(Rect {
                x: self.point.x,
                y: self.point.y,
                width: 1,
                height: 1,
            })
        };
        if self.link.extents(branch).await.and_then(has_point).is_none() {
            return false;
        }
        let found = self.deepest(branch).await.unwrap_or_else(|| branch.clone());
        let is_showing = self
            .link
            .states(&found)
            .await
            .is_ok_and(|states| states.has(AtspiState::Showing));
        is_showing
            && self
                .takes_click(&HitProbe { root: branch, ..*self }.lineage(found).await, Role::Window)
                .await
    }

    /// `None` if `from` gives no answer.
    async fn deepest(&self, from: &AtspiElement) -> Option<AtspiElement> {
        let mut found = self.link.child_at(from, self.point).await?;
        for _ in 0..DEEPEST {
            match self.link.child_at(&found, self.point).await {
                Some(inner) if inner != found => found = inner,
                _ => break,
            }
        }
        Some(found)
    }

    /// `element` and its ancestors, up to the root.
    async fn lineage(&self, element: AtspiElement) -> Vec<AtspiElement> {
        let mut line = vec![element];
        while let Some(last) = line.last().filter(|last| *last != self.root && line.len() < DEEPEST) {
            let Some(parent) = self.link.parent(last).await.filter(|it| *it != self.link.root) else {
                break;
            };
            line.push(parent);
        }
        line
    }

    /// Pages often draw a check box or field as a label or a small shape over the real, perhaps tiny, one.
    async fn covers(&self, branch: &AtspiElement, target: &AtspiElement) -> bool {
        let link = self.link;
        let (native, over, under) = tokio::join!(link.role(branch), link.extents(branch), link.extents(target));
        let area = |extents: Option<Rect>| extents.map_or(0, |it| i64::from(it.width) * i64::from(it.height));
        native != Ok(role::LABEL) && area(under) > 16 && area(over) > 2 * area(under)
    }
}
