//! Installed apps, by name, generic name or kind.

use sayso_desktop::{App, DesktopReader};
use sayso_language::names::{Name, cost};
use sayso_language::words;
use serde_json::json;

use super::{Resolver, Search, ask, best};
use crate::action::{Choice, Refusal};

/// What a generic name or a kind costs beside the app's own name.
const GENERIC: f32 = 0.1;

impl Resolver {
    pub fn app<'a>(&self, text: &str, apps: &'a [App], sight: &dyn DesktopReader) -> Search<&'a App> {
        let said = self.app_names(text);
        let kinds = self.kinds_named(&said);
        let fits = |loosely: bool| {
            let fit = |app: &'a App| Some((self.app_fit(&said, &kinds, app, loosely)?, app));
            best(apps.iter().filter_map(fit).collect())
        };
        let (mut cost, mut found) = Some(fits(false))
            .filter(|(cost, _)| cost.is_some())
            .unwrap_or_else(|| fits(true));
        // An id is how one of several apps of the same name is picked.
        if let Some(app) = apps.iter().find(|app| app.id == text) {
            (cost, found) = (Some(0.0), vec![app]);
        }
        // With a calculator open, "the calculator" is that one, though another may bear the very name.
        let is_by_kind = !kinds.is_empty() && self.wording.names.articles.at_start(&words::plain(text)).is_some();
        if found.len() > 1 || is_by_kind {
            let windows = sight.windows().unwrap_or_default();
            let is_open = |app: &&App| windows.iter().any(|it| it.app.id == app.id);
            let of_kind = apps
                .iter()
                .filter(|app| is_by_kind && kinds.iter().any(|(_, members)| is_of(app, members)));
            let open = [
                found.iter().copied().filter(is_open).collect(),
                of_kind.filter(is_open).collect::<Vec<_>>(),
            ];
            found = open.into_iter().find(|open| !open.is_empty()).unwrap_or(found);
        }
        let grows = |name: &Name| said.iter().any(|said| name.continues(said));
        let others = apps
            .iter()
            .filter(|app| !matches!(found[..], [only] if only.id == app.id));
        let may_grow = { others }.any(|app| self.names(&app.name).iter().any(grows))
            || cost.is_some_and(|cost| cost >= cost::PART);
        let mut labels = found.iter().flat_map(|app| app.aliases.iter().chain([&app.name]));
        let is_first_word = labels.any(|label| said.iter().any(|said| self.is_first_word_of(said, label)));
        let found = match found[..] {
            [] => Err(Refusal::new("phrases.no_app", json!({ "name": text }))),
            [only] => Ok(only),
            _ => Err(ask(text, found.len(), || app_choices(&found))),
        };
        Search {
            found,
            cost,
            may_grow,
            is_first_word,
        }
    }

    /// Whether `text` names a kind of app, and `app` is one.
    pub(super) fn is_a(&self, text: &str, app: &App) -> bool {
        self.kinds_named(&self.app_names(text))
            .iter()
            .any(|(_, members)| is_of(app, members))
    }

    /// Every way to call one of `apps`.
    pub fn ways_to_call(&self, apps: &[App]) -> Vec<String> {
        let own = apps.iter().flat_map(|app| app.aliases.iter().chain([&app.name]));
        let kinds = self
            .wording
            .apps
            .kinds
            .iter()
            .filter(|kind| apps.iter().any(|app| is_of(app, &kind.are)));
        let first_words = apps
            .iter()
            .filter_map(|app| Some(app.name.split_once(' ')?.0.to_owned()));
        own.chain(kinds.flat_map(|kind| &kind.say))
            .cloned()
            .chain(first_words)
            .collect()
    }

    fn app_names(&self, text: &str) -> Vec<Name> {
        let (padding, mut names) = (&self.wording.apps.padding, Vec::new());
        for words in self.versions(text) {
            let mut bare = self.wording.names.articles.trim_start(&words);
            let mut forms = vec![&words[..], bare];
            bare = padding.trim_start(bare);
            forms.extend([bare, &bare[..bare.len() - padding.at_end(bare).unwrap_or(0)]]);
            forms.dedup();
            names.extend(
                forms
                    .into_iter()
                    .filter(|form| !form.is_empty())
                    .map(|form| self.thesaurus.name_of(form)),
            );
        }
        names
    }

    /// The members of each kind of app that was named, with the cost of taking it so.
    fn kinds_named(&self, said: &[Name]) -> Vec<(f32, &[String])> {
        let kinds = self.wording.apps.kinds.iter();
        kinds
            .filter_map(|kind| Some((self.least(said, &kind.say, false)?, &kind.are[..])))
            .collect()
    }

    fn app_fit(&self, said: &[Name], kinds: &[(f32, &[String])], app: &App, loosely: bool) -> Option<f32> {
        let own = self.least(said, std::slice::from_ref(&app.name), loosely);
        let of_kind = kinds
            .iter()
            .filter(|(_, members)| is_of(app, members))
            .map(|(cost, _)| *cost);
        let generic = self
            .least(said, &app.aliases, loosely)
            .into_iter()
            .chain(of_kind)
            .map(|cost| cost + GENERIC);
        generic.chain(own).min_by(f32::total_cmp)
    }

    fn least(&self, said: &[Name], labels: &[String], loosely: bool) -> Option<f32> {
        let fit = |said: &Name, name: &Name| match loosely {
            false => self.thesaurus.fit(said, name),
            true => self
                .thesaurus
                .fit_by_sound(said, name)
                .or_else(|| self.thesaurus.share(said, name).map(|_| cost::PART)),
        };
        let fits = labels.iter().filter_map(|label| {
            self.names(label)
                .iter()
                .flat_map(|name| said.iter().filter_map(|said| fit(said, name)))
                .min_by(f32::total_cmp)
        });
        fits.min_by(f32::total_cmp)
    }
}

fn is_of(app: &App, members: &[String]) -> bool {
    let mut own = app.categories.iter().chain(&app.aliases).chain([&app.name]);
    own.any(|name| members.iter().any(|member| member.eq_ignore_ascii_case(name)))
}

fn app_choices(apps: &[&App]) -> Vec<Choice> {
    let choice = |app: &&App| {
        let is_shared = apps.iter().filter(|other| other.name == app.name).count() > 1;
        let label = if is_shared {
            format!("{}, {}", app.name, app.id.trim_end_matches(".desktop"))
        } else {
            app.name.clone()
        };
        Choice {
            label,
            value: app.id.clone(),
        }
    };
    apps.iter().map(choice).collect()
}
