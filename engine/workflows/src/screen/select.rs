//! Selectors. A pattern comes from the tool's own file; text from the screen or the person goes in `has`, as plain text.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use parking_lot::Mutex;
use regex::Regex;
use sayso_desktop::common::outline::tidy_name;
use sayso_desktop::{Control, Role, Screen, Window};
use sayso_tools::action::Refusal;
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// Names and titles are cut short by the apps, so only the start of a longer text is looked for.
const COMPARED: usize = 80;
const PATTERNS_KEPT: usize = 256;
const SHOWS_WITHIN: Duration = Duration::from_secs(2);

/// A regular expression.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct ControlPattern(#[schemars(with = "String")] pub Regex);

impl TryFrom<String> for ControlPattern {
    type Error = regex::Error;

    /// Arguments are read at every call, and compiling would take longer than matching.
    fn try_from(source: String) -> Result<Self, regex::Error> {
        static KEPT: LazyLock<Mutex<HashMap<String, Regex>>> = LazyLock::new(Mutex::default);
        let mut kept = KEPT.lock();
        let regex = kept.get(&source).cloned().map_or_else(|| Regex::new(&source), Ok)?;
        if kept.len() < PATTERNS_KEPT {
            kept.insert(source, regex.clone());
        }
        Ok(Self(regex))
    }
}

impl ControlPattern {
    /// Its named groups, each empty if it took no part.
    pub fn groups(&self, text: &str) -> Option<Map<String, Value>> {
        let found = self.0.captures(text)?;
        let group = |name: &str| {
            (
                name.to_owned(),
                json!(found.name(name).map_or("", |it| it.as_str().trim())),
            )
        };
        Some(self.0.capture_names().flatten().map(group).collect())
    }
}

fn fits(text: &str, pattern: Option<&ControlPattern>, has: &[String]) -> bool {
    let plain = |text: &str| tidy_name(text).to_lowercase();
    pattern.is_none_or(|pattern| pattern.0.is_match(text))
        && has
            .iter()
            .all(|part| plain(text).contains(&plain(part).chars().take(COMPARED).collect::<String>()))
}

/// Controls that are showing and fit every key given.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Selector {
    role: Option<Role>,
    name: Option<ControlPattern>,
    has: Vec<String>,
    selected: Option<bool>,
    focused: Option<bool>,
    inside: Option<Box<Selector>>,
    /// Also those that are out of sight, such as the items of a closed menu.
    hidden: bool,
}

impl Selector {
    pub fn all<'a>(&self, screen: &'a Screen) -> Vec<&'a Control> {
        let within = self.inside.as_ref().map(|outer| below(screen, &outer.all(screen)));
        let candidates = within.unwrap_or_else(|| screen.controls.iter().collect());
        candidates.into_iter().filter(|control| self.fits(control)).collect()
    }

    pub fn first<'a>(&self, screen: &'a Screen) -> Option<&'a Control> {
        self.all(screen).first().copied()
    }

    pub fn fits(&self, control: &Control) -> bool {
        (control.showing || self.hidden)
            && !control.secure
            && self.role.is_none_or(|role| role == control.role)
            && self.selected.is_none_or(|selected| selected == control.selected)
            && self.focused.is_none_or(|focused| focused == control.focused)
            && fits(&control.name, self.name.as_ref(), &self.has)
    }
}

/// Everything inside these controls, in reading order.
pub fn below<'a>(screen: &'a Screen, outer: &[&Control]) -> Vec<&'a Control> {
    let mut parents: HashSet<_> = outer.iter().map(|control| control.id).collect();
    let is_inside = |control: &&Control| {
        let is_inside = control.parent.is_some_and(|parent| parents.contains(&parent));
        parents.extend(is_inside.then_some(control.id));
        is_inside
    };
    screen.controls.iter().filter(is_inside).collect()
}

/// A window in some state.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ScreenView {
    /// The one window that an earlier step gave as its fact `window`.
    window: Option<String>,
    title: Option<ControlPattern>,
    title_has: Vec<String>,
    shows: Vec<Selector>,
}

impl ScreenView {
    pub fn may_be(&self, window: &Window) -> bool {
        self.window.as_ref().is_none_or(|id| *id == handle(window))
            && fits(&window.title, self.title.as_ref(), &self.title_has)
    }

    pub fn is(&self, screen: &Screen) -> bool {
        self.may_be(&screen.window) && self.shows.iter().all(|selector| selector.first(screen).is_some())
    }

    /// The guard of a step that works in one window: that window must be in front.
    pub fn in_front(&self, world: &World) -> Result<Arc<Screen>, Refusal> {
        match world.sight().front_window()? {
            Some(window) if self.may_be(&window) => {}
            other => return Err(wrong_window(other.as_ref())),
        }
        let screen = world.screen()?;
        let later = || watch(SHOWS_WITHIN, || world.fresh_screen().ok().filter(|it| self.is(it)));
        let found = self.is(&screen).then(|| Arc::clone(&screen)).or_else(later);
        found.ok_or_else(|| not_shown(&screen.window))
    }
}

pub fn handle(window: &Window) -> String {
    format!("{}.{}", window.pid, window.id.0)
}

pub fn wrong_window(front: Option<&Window>) -> Refusal {
    Refusal::new(
        "workflow.wrong_window",
        json!({ "app": front.map(|window| &window.app.name) }),
    )
}

pub fn not_shown(window: &Window) -> Refusal {
    Refusal::new("workflow.not_shown", json!({ "app": window.app.name }))
}
