//! Branches of a window that have coordinates of their own, measured against what holds them.

use std::collections::HashMap;

use sayso_desktop::{Point, Rect};

use super::link::{ACCESSIBLE, AtspiElement, AtspiLink};
use super::projection::{Projection, ROUNDING, distance};
use super::vocabulary::{Toolkit, role};

/// A window at this moment.
pub struct Mapping {
    pub window: Projection,
    /// In pixels.
    pub popups: Vec<Rect>,
}

#[derive(Clone, Debug, Default)]
pub enum Space {
    #[default]
    Window,
    /// Chromium's pages are in pixels, whatever the scale of the window around them.
    Pixels,
    /// LibreOffice's own controls, which ignore the menu bar above their pane until the pointer has crossed it.
    Pane {
        root: AtspiElement,
        holder: AtspiElement,
        projection: Projection,
    },
    /// A GTK widget within such a pane, which goes by the window.
    Widget { root: AtspiElement },
    /// GTK 4 places a popover at the corner of its parent, wherever it has popped up.
    Popover { root: AtspiElement, projection: Projection },
}

impl Space {
    /// The space that starts at `element`, if one does. `parent`, under which it was found, is in this one.
    pub async fn starting_at(
        &self,
        link: &AtspiLink,
        element: &AtspiElement,
        native: u32,
        parent: &AtspiElement,
        now: &Mapping,
    ) -> Option<Self> {
        match (self, native) {
            (Self::Window, role::DOCUMENT_WEB) if now.window.scale != 1.0 => of_page(link, element, parent, now).await,
            (Self::Window, role::ROOT_PANE) if link.role(parent).await == Ok(role::PANEL) => {
                of_pane(link, element, parent, now).await
            }
            (Self::Pane { .. }, role::PANEL) => of_widget(link, element).await,
            (_, role::MENU | role::FILLER | role::PANEL | role::DIALOG) if link.toolkit == Toolkit::Gtk4 => {
                of_popover(link, element, now).await
            }
            _ => None,
        }
    }

    /// Measured again, since the window or the branch may have moved. `None` if that can no longer be done.
    pub async fn renewed(&self, link: &AtspiLink, now: &Mapping) -> Option<Self> {
        match self {
            Self::Pane { root, holder, .. } => of_pane(link, root, holder, now).await,
            Self::Popover { root, .. } => of_popover(link, root, now).await,
            _ => Some(self.clone()),
        }
    }

    pub fn root(&self) -> Option<&AtspiElement> {
        match self {
            Self::Window | Self::Pixels => None,
            Self::Pane { root, .. } | Self::Widget { root } | Self::Popover { root, .. } => Some(root),
        }
    }

    pub fn is_popover(&self) -> bool {
        matches!(self, Self::Popover { .. })
    }

    pub fn projection(&self, now: &Mapping) -> Projection {
        match self {
            Self::Window | Self::Widget { .. } => now.window,
            Self::Pixels => Projection::PIXELS,
            Self::Pane { projection, .. } | Self::Popover { projection, .. } => *projection,
        }
    }
}

/// A page fills its parent.
async fn of_page(link: &AtspiLink, page: &AtspiElement, parent: &AtspiElement, now: &Mapping) -> Option<Space> {
    let (own, parent) = extents_of_both(link, page, parent).await?;
    let parent = now.window.to_screen(parent);
    (distance(own, parent) < distance(now.window.to_screen(own), parent)).then_some(Space::Pixels)
}

/// A pane starts at the corner of the panel that holds it.
async fn of_pane(link: &AtspiLink, pane: &AtspiElement, holder: &AtspiElement, now: &Mapping) -> Option<Space> {
    let (own, around) = extents_of_both(link, pane, holder).await?;
    let shift = Point {
        x: around.x.saturating_sub(own.x),
        y: around.y.saturating_sub(own.y),
    };
    Some(Space::Pane {
        root: pane.clone(),
        holder: holder.clone(),
        projection: now.window.shifted(shift),
    })
}

async fn of_widget(link: &AtspiLink, panel: &AtspiElement) -> Option<Space> {
    let attributes: HashMap<String, String> = link.call(panel, ACCESSIBLE, "GetAttributes", &()).await.ok()?;
    attributes
        .contains_key("toolkit")
        .then(|| Space::Widget { root: panel.clone() })
}

/// A popover is the one popup of its size.
async fn of_popover(link: &AtspiLink, element: &AtspiElement, now: &Mapping) -> Option<Space> {
    let own = if now.popups.is_empty() {
        return None;
    } else {
        link.extents(element).await?
    };
    let mut fitting = now
        .popups
        .iter()
        .filter(|popup| is_sized_as(now.window.to_screen(own), **popup));
    let popup = fitting.next().filter(|_| fitting.next().is_none())?;
    Some(Space::Popover {
        root: element.clone(),
        projection: Projection::centring(own, *popup, now.window.scale),
    })
}

fn is_sized_as(one: Rect, other: Rect) -> bool {
    distance(
        Rect {
            x: other.x,
            y: other.y,
            ..one
        },
        other,
    ) as f64
        <= ROUNDING
}

async fn extents_of_both(link: &AtspiLink, one: &AtspiElement, other: &AtspiElement) -> Option<(Rect, Rect)> {
    let (one, other) = tokio::join!(link.extents(one), link.extents(other));
    one.zip(other)
        .filter(|(one, other)| !one.is_empty() && !other.is_empty())
}
