//! Finds the accessible frame behind a window.

use std::sync::Arc;

use futures::future::join_all;
use sayso_desktop::{Rect, Window};

use super::link::{ACCESSIBLE, AtspiElement, AtspiLink};
use super::projection::{Projection, distance};
use super::vocabulary::{AtspiState, Toolkit};
use crate::x11::Outlines;

/// Where a window is at this moment, according to the X server.
#[derive(Clone, Debug, Default)]
pub struct Placement {
    pub outlines: Outlines,
    pub popups: Vec<Rect>,
}

/// One window as it was read.
#[derive(Debug)]
pub struct VisibleTree {
    pub window: Window,
    pub content: Rect,
    /// `None` for a terminal that has no accessible objects.
    pub frame: Option<AtspiElement>,
    pub toolkit: Option<Toolkit>,
    /// Of the bus that the frame was on.
    pub generation: u64,
}

pub struct SceneElement {
    pub link: Arc<AtspiLink>,
    pub frame: AtspiElement,
    pub projection: Projection,
    /// Menus and lists that are open as windows of their own.
    pub popups: Vec<AtspiElement>,
}

struct VisibleElement {
    element: AtspiElement,
    name: String,
    is_active: bool,
    extents: Rect,
}

pub async fn find(links: Vec<Arc<AtspiLink>>, window: &Window, placement: &Placement) -> Option<SceneElement> {
    for link in links {
        let tops = link.children(&link.root).await.unwrap_or_default();
        let candidates: Vec<_> = join_all(tops.into_iter().map(|top| candidate(&link, top)))
            .await
            .into_iter()
            .flatten()
            .collect();
        let projection = |it: &VisibleElement| Projection::measure(it.extents, placement.outlines, link.toolkit);
        let misfit = |it: &VisibleElement| {
            let own = if link.toolkit == Toolkit::Gtk4 {
                projection(it)
            } else {
                projection(it).unmoved()
            };
            let area = own.to_screen(it.extents);
            placement
                .outlines
                .all()
                .into_iter()
                .map(|outline| distance(area, outline))
                .fold(i64::MAX, i64::min)
        };
        let is_titled = |it: &VisibleElement| !window.title.is_empty() && it.name.starts_with(&window.title);
        // A window that has only just opened may not be listed yet, and another must not be taken for it.
        let plausible = candidates.iter().filter(|it| is_titled(it) || misfit(it) <= LOOSE_FIT);
        let Some(frame) = plausible.min_by_key(|it| (!is_titled(it), misfit(it) / SNUG_FIT, !it.is_active)) else {
            continue;
        };
        let projection = projection(frame);
        let floats = |it: &&VisibleElement| {
            let area = projection.to_screen(it.extents);
            it.element != frame.element && placement.popups.iter().any(|popup| distance(*popup, area) <= LOOSE_FIT)
        };
        let popups = candidates.iter().filter(floats).map(|it| it.element.clone()).collect();
        return Some(SceneElement {
            frame: frame.element.clone(),
            projection,
            popups,
            link,
        });
    }
    None
}

/// In pixels, summed over the four edges. Toolkits count borders and shadows in or out as they please.
const SNUG_FIT: i64 = 8;
const LOOSE_FIT: i64 = 240;

async fn candidate(link: &AtspiLink, element: AtspiElement) -> Option<VisibleElement> {
    let (states, name, extents) = tokio::join!(link.states(&element), link.name(&element), link.extents(&element));
    let states = states
        .ok()
        .filter(|states| states.has(AtspiState::Showing) || states.has(AtspiState::Visible))?;
    Some(VisibleElement {
        element,
        name,
        is_active: states.has(AtspiState::Active),
        extents: extents?,
    })
}

/// Chromium builds its tree only for a client that asks what a screen reader would.
pub async fn wake(link: &AtspiLink, frame: &AtspiElement) {
    if link.toolkit == Toolkit::Chromium {
        drop(tokio::join!(
            link.ask(frame, ACCESSIBLE, "GetAttributes", &()),
            link.ask(frame, ACCESSIBLE, "GetRelationSet", &())
        ));
    }
}
