//! From what a person or a model called something to the one app, control, key or address that they meant.

mod apps;
mod choices;
mod controls;
mod keypad;
mod keys;
mod query;
mod wording;

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use sayso_desktop::{App, Control, Screen};
use sayso_language::names::{Name, Thesaurus};
use sayso_language::{spoken, words};
use sayso_pipeline::Services;
use sayso_pipeline::data::{Problems, Prompts};
use serde_json::json;

use crate::action::{Choice, Planning, Refusal};
use crate::call::Detail;

pub use controls::Controls;
pub use query::Position;
pub use wording::{SpeechWords, Wording};

/// Fits whose costs differ by no more than this are equally good.
const TIE_MARGIN: f32 = 0.035;
/// More than anyone can choose among by ear.
const CHOICES_LIMIT: usize = 9;
const NAMES_KEPT: usize = 50_000;

/// What the control is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Want {
    Press,
    /// Something that holds a value: a text field, slider, check box or combo box.
    Field,
    /// A place to add text. Only here may the window stand for its focused field, since nothing is replaced.
    Caret,
}

/// What some words turned out to name.
#[derive(Debug)]
pub struct Search<T> {
    pub found: Result<T, Refusal>,
    /// How far the words are from the name of what they fit, be it one thing or several. `None` if they fit nothing.
    pub cost: Option<f32>,
    /// More words could make the name of something else.
    pub may_grow: bool,
    /// The words are only the first word of the name that they fit, as "the text" is of "Text Editor".
    pub is_first_word: bool,
}

pub fn app(name: &str, planning: &Planning) -> Result<App, Refusal> {
    let apps = planning.world.apps()?;
    resolver(planning)?
        .app(name, &apps, planning.world.sight())
        .found
        .cloned()
}

/// The frontmost window of the app of that name or, if it has none, of an app of that kind.
pub fn window_of_app(name: &str, planning: &Planning) -> Result<sayso_desktop::Window, Refusal> {
    let (named, windows) = (app(name, planning)?, planning.world.sight().windows()?);
    let own = windows.iter().find(|window| window.app.id == named.id);
    let of_kind = || {
        let (resolver, apps) = (Resolver::shared(planning.services).ok()?, planning.world.apps().ok()?);
        windows.iter().find(|window| {
            apps.iter()
                .any(|app| app.id == window.app.id && resolver.is_a(name, app))
        })
    };
    own.or_else(of_kind)
        .cloned()
        .ok_or_else(|| Refusal::new("reach.not_open", json!({ "app": named.name })))
}

/// `name` may end in an id, as in `Save #12`, which then decides.
pub fn control(name: &str, want: Want, screen: &Screen, planning: &Planning) -> Result<Control, Refusal> {
    Controls::new(&*resolver(planning)?, screen)
        .search(name, want)
        .found
        .cloned()
}

/// Whether the name that was not found may lie in the part of the window that was not read.
pub fn may_be_further(refusal: &Refusal) -> bool {
    refusal.detail == Detail::MayBeOutOfSight
}

fn resolver(planning: &Planning) -> Result<Arc<Resolver>, Refusal> {
    let unreadable =
        |problems: Problems| Refusal::new("phrases.bad_wording", json!({ "cause": problems.0[0].message }));
    Resolver::shared(planning.services).map_err(unreadable)
}

pub struct Resolver {
    pub wording: Wording,
    pub thesaurus: Thesaurus,
    prompts: Arc<Prompts>,
    /// Most labels are the same from one reading of the screen to the next.
    names: Mutex<HashMap<String, Arc<[Name]>>>,
}

impl Resolver {
    /// The run's one resolver.
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| {
            let wording: Wording = Wording::tree(&services.library)?.read()?;
            let thesaurus = Thesaurus::new(wording.names.clone());
            Ok(Arc::new(Self {
                wording,
                thesaurus,
                prompts: Arc::clone(&services.prompts),
                names: Mutex::default(),
            }))
        })
    }

    /// The web address that all of `text` gives, spoken or written.
    pub fn address(&self, text: &str) -> Option<String> {
        spoken::address(
            text,
            &self.wording.signs,
            &self.wording.names.small,
            &self.wording.file_endings,
        )
    }

    /// The command line that spoken `text` dictates.
    pub fn command(&self, text: &str) -> Option<String> {
        Some(spoken::command(text, &self.wording.signs)).filter(|line| !line.is_empty())
    }

    /// A label as it stands, and then without its decoration if it has any. Nothing for an empty one.
    fn names(&self, label: &str) -> Arc<[Name]> {
        let mut kept = self.names.lock();
        if let Some(names) = kept.get(label) {
            return Arc::clone(names);
        }
        let mut forms = vec![label.trim().to_owned(), undecorated(label)];
        forms.dedup();
        let names: Arc<[Name]> = forms
            .iter()
            .filter(|form| !form.is_empty())
            .map(|form| self.thesaurus.name(form))
            .collect();
        if kept.len() >= NAMES_KEPT {
            kept.clear();
        }
        kept.insert(label.to_owned(), Arc::clone(&names));
        names
    }

    /// Whether `said` is no more than the first of several words in `label`.
    fn is_first_word_of(&self, said: &Name, label: &str) -> bool {
        let starts = |name: &Name| name.words().len() > 1 && name.words()[..1] == *said.words();
        self.names(label).last().is_some_and(starts)
    }

    /// The words of `text` without hesitations and stumbles, after the words as they are if those differ.
    fn versions(&self, text: &str) -> Vec<Vec<String>> {
        let said = words::plain(text);
        let mut fluent = said.clone();
        fluent.retain(|word| !self.wording.speech.fillers.has(word));
        fluent.dedup_by(|a, b| a == b && sayso_language::numbers::leading(&[a]).is_none());
        // A written name has no word for its dot: "notes dot txt".
        let is_dot = |at: &usize| self.wording.signs.get(&fluent[*at..=*at]) == Some(".");
        let undotted = (0..fluent.len()).filter(|at| *at == 0 || at + 1 == fluent.len() || !is_dot(at));
        let undotted = undotted.map(|at| fluent[at].clone()).collect();
        let mut versions = vec![said, fluent, undotted];
        versions.dedup();
        versions
    }
}

/// A label without its mnemonic, its hotkey, a remark in brackets, or signs at its ends: `&Save (Ctrl+S)`, `Name *`.
fn undecorated(label: &str) -> String {
    let main = label
        .split(['\t', '\n'])
        .next()
        .and_then(|line| line.split(['(', '[']).next())
        .unwrap_or(label);
    let is_mnemonic = |(index, _): &(usize, &str)| main[index + 1..].starts_with(char::is_alphabetic);
    let main = match main.match_indices('&').find(is_mnemonic) {
        Some((index, _)) => [&main[..index], &main[index + 1..]].concat(),
        None => main.to_owned(),
    };
    let bare = main.trim_matches(|character: char| !character.is_alphanumeric());
    if bare.chars().filter(|character| character.is_alphabetic()).count() > 1 {
        bare
    } else {
        label.trim()
    }
    .to_owned()
}

/// The least cost, and everything that is as good, in the order given.
fn best<T>(fits: Vec<(f32, T)>) -> (Option<f32>, Vec<T>) {
    let least = fits.iter().map(|(cost, _)| *cost).min_by(f32::total_cmp);
    let is_best = |(cost, _): &(f32, T)| least.is_some_and(|least| *cost <= least + TIE_MARGIN);
    (
        least,
        fits.into_iter().filter(is_best).map(|(_, thing)| thing).collect(),
    )
}

/// Asks which of `count` things `given` means, unless they are too many to list.
fn ask(given: &str, count: usize, choices: impl FnOnce() -> Vec<Choice>) -> Refusal {
    match count {
        0..=CHOICES_LIMIT => Refusal::tie(given, &choices()),
        _ => Refusal::new("phrases.too_many_fit", json!({ "name": given, "count": count })),
    }
}
