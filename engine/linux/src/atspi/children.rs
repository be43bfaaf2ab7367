//! Which of an object's children are worth reading, without listing all of a long table or page.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use futures::future::join_all;
use sayso_desktop::{Control, Point, Role};

use super::crowd;
use super::link::{ACCESSIBLE, AtspiElement, AtspiLink};
use super::visit::{VisitContext, Visitor};
use super::vocabulary::{AtspiState, States, Toolkit, role};

/// A table with more cells than this is searched for its visible part.
const SHORT_TABLE: i32 = 200;
/// Outside pages, so is anything with more children than this.
const CROWD: usize = 500;
/// A branch whose search was under way when the budget ran out still gives this many.
const FEW: usize = 8;
const PROBES: i32 = 8;
/// Headers come first among a table's children, wherever it is scrolled to.
const MOST_COLUMNS: i32 = 32;
/// What a person might ask for on a part of a page that they cannot see.
const SOUGHT_OFF_SCREEN: [u32; 13] = {
    use role::*;
    [
        PUSH_BUTTON,
        TOGGLE_BUTTON,
        LINK,
        ENTRY,
        PASSWORD_TEXT,
        CHECK_BOX,
        RADIO_BUTTON,
        COMBO_BOX,
        SLIDER,
        SPIN_BUTTON,
        PAGE_TAB,
        HEADING,
        FORM,
    ]
};

/// What keeps its own use inside a page's editable area. The rest is the area's text.
const SOUGHT_IN_EDITOR: [u32; 6] = {
    use role::*;
    [PUSH_BUTTON, TOGGLE_BUTTON, CHECK_BOX, SWITCH, RADIO_BUTTON, COMBO_BOX]
};
const SHOWING: i32 = 1 << AtspiState::Showing as u32;

/// How many of the controls that a page has scrolled away one read takes in, and what it left out.
pub struct ChildBudget {
    whole: usize,
    spent: AtomicUsize,
    fell_short: AtomicBool,
    met_a_crowd: AtomicBool,
}

impl ChildBudget {
    pub fn new(whole: usize) -> Self {
        Self {
            whole,
            spent: AtomicUsize::new(0),
            fell_short: false.into(),
            met_a_crowd: false.into(),
        }
    }

    pub fn fell_short(&self) -> bool {
        self.fell_short.load(Relaxed) || self.spent.load(Relaxed) > self.whole
    }

    pub fn met_a_crowd(&self) -> bool {
        self.met_a_crowd.load(Relaxed)
    }
}

pub async fn of(
    visitor: &Visitor<'_>,
    element: &AtspiElement,
    control: &Control,
    native: u32,
    states: States,
    inner: &VisitContext,
) -> Vec<AtspiElement> {
    let link = visitor.link;
    let is_named = !control.name.is_empty();
    let is_whole = match control.role {
        Role::TextField | Role::Terminal | Role::Slider | Role::ScrollBar | Role::Image => true,
        Role::Button | Role::CheckBox | Role::RadioButton => is_named && link.toolkit != Toolkit::Gtk4,
        Role::Link => is_named,
        Role::Cell => is_named && !link.toolkit.is_web(),
        Role::Label => native == role::STATIC || !link.toolkit.is_web(),
        _ => false,
    };
    if control.multiline && control.showing && link.toolkit.is_web() {
        controls_within(link, element, &SOUGHT_IN_EDITOR, SHOWING, CROWD).await
    } else if is_whole {
        Vec::new()
    } else if !states.has(AtspiState::Showing)
        && inner.document.is_some()
        && inner.menu_depth == 0
        && link.toolkit != Toolkit::Gtk4
    {
        if is_named && control.role == Role::Heading {
            Vec::new()
        } else {
            out_of_sight(visitor, element).await
        }
    } else if states.has(AtspiState::ManagesDescendants) && !link.toolkit.is_web() {
        visible_cells(link, element).await.unwrap_or_default()
    } else if let Some(children) = visitor.snapshot.children(element) {
        children
    } else {
        listed(visitor, element, inner.document.is_some()).await
    }
}

async fn listed(
    Visitor { link, budget, .. }: &Visitor<'_>,
    element: &AtspiElement,
    is_on_page: bool,
) -> Vec<AtspiElement> {
    // The others call a child showing wherever it is scrolled to.
    if link.toolkit == Toolkit::Plain || link.toolkit.is_web() {
        let count = link
            .property::<i32>(element, ACCESSIBLE, "ChildCount")
            .await
            .unwrap_or(1)
            .max(0);
        budget.met_a_crowd.fetch_or(count as usize > CROWD, Relaxed);
        if count == 0 {
            return Vec::new();
        } else if count as usize > if is_on_page { budget.whole } else { CROWD } {
            budget.fell_short.fetch_or(is_on_page, Relaxed);
            return crowd::in_sight(link, element, count).await;
        }
    }
    link.children(element).await.unwrap_or_default()
}

/// Once the budget is spent, only what the branch has put in sight from afar, as a dialog can be.
async fn out_of_sight(Visitor { link, budget, .. }: &Visitor<'_>, element: &AtspiElement) -> Vec<AtspiElement> {
    let Some(left) = budget.whole.checked_sub(budget.spent.load(Relaxed)) else {
        return controls_within(link, element, &SOUGHT_OFF_SCREEN, SHOWING, usize::MAX).await;
    };
    let mut found = controls_within(link, element, &SOUGHT_OFF_SCREEN, 0, left.saturating_add(1)).await;
    found.truncate(
        budget
            .whole
            .saturating_sub(budget.spent.fetch_add(found.len(), Relaxed))
            .max(FEW),
    );
    found
}

/// One call has the app search the whole branch, for up to `most` that have one of these roles and all of these states.
async fn controls_within(
    link: &AtspiLink,
    element: &AtspiElement,
    sought: &[u32],
    states: i32,
    most: usize,
) -> Vec<AtspiElement> {
    let (all, any, in_reading_order, no_limit) = (1_i32, 2_i32, 1_u32, 0);
    let most = i32::try_from(most).unwrap_or(no_limit);
    let mut roles = vec![0_i32; 5];
    sought
        .iter()
        .for_each(|role| roles[*role as usize / 32] |= 1 << (role % 32));
    let rule = (
        vec![states, 0],
        all,
        HashMap::<&str, &str>::new(),
        all,
        roles,
        any,
        Vec::<&str>::new(),
        all,
        false,
    );
    link.elements(
        element,
        "org.a11y.atspi.Collection",
        "GetMatches",
        &(rule, in_reading_order, most, true),
    )
    .await
    .unwrap_or_default()
}

async fn visible_cells(link: &AtspiLink, table: &AtspiElement) -> Option<Vec<AtspiElement>> {
    let count: i32 = link.property(table, ACCESSIBLE, "ChildCount").await.ok()?;
    if count <= SHORT_TABLE {
        return link.children(table).await.ok();
    }
    let area = link.extents(table).await?;
    let index_at = async |step: i32| {
        let point = Point {
            x: area.x + area.width.min(60) / 2,
            y: area.y + area.height * (2 * step + 1) / (2 * PROBES),
        };
        let cell = link.child_at(table, point).await.filter(|cell| cell != table)?;
        link.call::<i32>(&cell, ACCESSIBLE, "GetIndexInParent", &())
            .await
            .ok()
            .filter(|index| *index >= 0)
    };
    let found: BTreeSet<_> = join_all((0..PROBES).map(index_at))
        .await
        .into_iter()
        .flatten()
        .collect();
    let (first, last) = (
        found.first().copied().unwrap_or(0),
        found.last().copied().unwrap_or(SHORT_TABLE),
    );
    let margin = (last - first) / 4 + MOST_COLUMNS;
    let indices: BTreeSet<_> = (0..MOST_COLUMNS)
        .chain((first - margin).max(0)..(last + margin).min(count))
        .collect();
    let child = async |index: i32| link.element(table, ACCESSIBLE, "GetChildAtIndex", &index).await;
    Some(
        join_all(indices.into_iter().map(child))
            .await
            .into_iter()
            .flatten()
            .collect(),
    )
}
