//! The controls of one screen, by name, kind, position and place.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use sayso_desktop::{Control, ControlId, Role, Screen};
use sayso_language::names::{Name, cost};
use sayso_language::words;
use serde_json::json;

use super::query::{Position, Query};
use super::{Resolver, Search, Want, ask, best};
use crate::action::Refusal;
use crate::call::Detail;

// What counts against a control whose name fits. Each is more than the margin of a tie.
const DISABLED: f32 = 0.06;
const BEHIND_DIALOG: f32 = 0.05;
const OTHER_ROLE: f32 = 0.1;
const IN_CLOSED_MENU: f32 = 0.12;
const BY_DESCRIPTION: f32 = 0.15;
const BY_ROLE_ALONE: f32 = 0.15;
const PLAIN_TEXT: f32 = 0.3;

/// The most words by which a longer name is listened for.
const LONGEST_START: usize = 3;
/// With this share of the only name that fits, the rest could change nothing.
const MOST_OF_A_NAME: f32 = 0.5;

pub(super) struct NamedControl<'a> {
    pub control: &'a Control,
    pub names: Arc<[Name]>,
    captions: Arc<[Name]>,
    descriptions: Arc<[Name]>,
}

pub struct Controls<'a> {
    pub(super) resolver: &'a Resolver,
    pub(super) screen: &'a Screen,
    pub(super) entries: Vec<NamedControl<'a>>,
    positions: HashMap<ControlId, usize>,
    has_dialog: bool,
}

impl<'a> Controls<'a> {
    pub fn new(resolver: &'a Resolver, screen: &'a Screen) -> Self {
        let entry = |control: &'a Control| NamedControl {
            control,
            names: resolver.names(&control.name),
            captions: resolver.names(&control.caption),
            descriptions: resolver.names(&control.description),
        };
        Self {
            resolver,
            screen,
            entries: screen.controls.iter().map(entry).collect(),
            positions: screen
                .controls
                .iter()
                .enumerate()
                .map(|(position, control)| (control.id, position))
                .collect(),
            has_dialog: screen
                .controls
                .iter()
                .any(|control| control.role == Role::Dialog && control.showing),
        }
    }

    pub fn search(&self, text: &str, want: Want) -> Search<&'a Control> {
        let queries = self.resolver.queries(text);
        let (cost, found) = match self.by_id(text) {
            Some(control) => (Some(0.0), vec![control]),
            None if want == Want::Field && self.is_whole_window(text) => self.by_own_name(&queries),
            None => self.by_words(&queries, want),
        };
        let whole: Vec<_> = queries
            .iter()
            .filter(|it| it.within.is_empty() && !it.name.words().is_empty())
            .collect();
        let may_grow = self
            .entries
            .iter()
            .filter(|entry| is_wanted(entry.control, want))
            .any(|entry| {
                let is_found = matches!(found[..], [only] if only.id == entry.control.id);
                let longer = |query: &&Query| {
                    query.role.is_none() && entry.names.first().is_some_and(|it| it.continues(&query.name))
                };
                // On a calculator, "4" is not half of "4×3" among the results.
                let is_figures = || !entry.control.name.contains(char::is_alphabetic) && self.has_keypad();
                !is_found && whole.iter().any(longer) && !is_figures()
            });
        let is_most = |control: &Control| {
            let (names, thesaurus) = (self.resolver.names(&control.name), &self.resolver.thesaurus);
            let share = |said: &Name| thesaurus.share(said, names.last()?).filter(|_| said.words().len() > 1);
            whole
                .iter()
                .filter_map(|it| share(&it.name))
                .any(|share| share >= MOST_OF_A_NAME)
        };
        let is_part = cost.is_some_and(|cost| cost >= cost::PART);
        let may_grow = may_grow || (is_part && !found.iter().copied().all(is_most));
        let is_first_word = found.iter().any(|control| {
            whole
                .iter()
                .any(|it| self.resolver.is_first_word_of(&it.name, &control.name))
        });
        let found = match found[..] {
            [] => {
                let (is_field, is_partial) = (want != Want::Press, self.screen.truncated);
                // A menu may not say that an item is a switch until it is on.
                let is_item = |it: &NamedControl| {
                    it.control.role == Role::MenuItem
                        && whole
                            .iter()
                            .any(|query| self.fit_names(&query.name, it, false).is_some())
                };
                let is_item = is_field && self.entries.iter().any(is_item);
                let values =
                    json!({ "name": text, "is_field": is_field, "is_item": is_item, "is_partial": is_partial });
                let detail = if is_partial {
                    Detail::MayBeOutOfSight
                } else {
                    Detail::None
                };
                Err(Refusal::new("phrases.no_control", values).with(detail))
            }
            [only] if only.disabled => {
                Err(Refusal::new("phrases.disabled", json!({ "name": only.name })).with(Detail::Disabled))
            }
            [only] => Ok(only),
            _ => Err(ask(text, found.len(), || self.choices(&found))),
        };
        Search {
            found,
            cost,
            may_grow,
            is_first_word,
        }
    }

    /// The argument that picks `control`: its name, with its id where the name alone would not do.
    pub fn argument(&self, control: &Control, want: Want) -> String {
        let (_, found) = self.by_words(&self.resolver.queries(&control.name), want);
        match found[..] {
            [only] if only.id == control.id && self.by_id(&control.name).is_none() => control.name.clone(),
            _ => with_id(control),
        }
    }

    /// The argument for a menu that has no items until it is opened, if `text` ends with its name or names it as the place.
    pub fn unbuilt_menu_in(&self, text: &str) -> Option<String> {
        let (queries, controls) = (self.resolver.queries(text), &self.screen.controls);
        let ends = queries
            .iter()
            .filter(|it| it.role.is_none())
            .filter_map(|it| it.name.words().last());
        let ends = ends.filter(|_| queries.iter().all(|it| it.role.is_none() || it.role_leads));
        let places = queries.iter().flat_map(|it| &it.within).filter(|it| it.role.is_some());
        let said: Vec<&String> = ends.chain(places.flat_map(|it| it.name.words())).collect();
        let is_named = |name: &Name| matches!(name.words(), [word] if said.contains(&word));
        let mut menus = self
            .entries
            .iter()
            .filter(|it| it.control.role == Role::Menu && it.control.showing);
        let menu = menus.rfind(|it| it.names.iter().any(is_named))?.control;
        controls
            .iter()
            .all(|it| it.parent != Some(menu.id))
            .then(|| with_id(menu))
    }

    /// Every way to say the name of a control, or the start of a long one.
    pub fn ways_to_call(&self, want: Want) -> Vec<String> {
        let wanted = self.entries.iter().filter(|entry| is_wanted(entry.control, want));
        let ways = |name: &Name| {
            let is_content =
                |word: &String| word.contains(char::is_alphanumeric) && !self.resolver.wording.names.small.has(word);
            let starts = (2..name.words().len().min(LONGEST_START + 1)).map(|length| &name.words()[..length]);
            let said = starts
                .filter(|start| start.last().is_some_and(is_content))
                .chain([name.words()]);
            self.resolver
                .thesaurus
                .synonyms(name)
                .cloned()
                .chain(said.map(words::join))
                .collect::<Vec<_>>()
        };
        wanted
            .flat_map(|entry| entry.names.last().into_iter().chain(entry.captions.last()))
            .flat_map(ways)
            .collect()
    }

    /// From the parent outwards.
    pub(super) fn ancestors(&self, control: &Control) -> impl Iterator<Item = &NamedControl<'a>> {
        let parent = |control: &Control| Some(&self.entries[*self.positions.get(&control.parent?)?]);
        std::iter::successors(parent(control), move |entry| parent(entry.control)).take(self.entries.len())
    }

    /// A label may itself end in a number, as "Order #12" does, so the name before an id has to agree with it.
    fn by_id(&self, text: &str) -> Option<&'a Control> {
        let (name, id) = text.rsplit_once('#')?;
        let control = self.entries[*self.positions.get(&ControlId(id.trim().parse().ok()?))?].control;
        let is_a_label = || self.screen.controls.iter().any(|other| other.name == text);
        (name.trim() == control.name.trim() || !is_a_label()).then_some(control)
    }

    /// Whether the words stand for all that the window shows, as "the whole document" and "it" do.
    fn is_whole_window(&self, text: &str) -> bool {
        let (wording, said) = (&self.resolver.wording, words::plain(text));
        let is_noun = |word: &String| wording.controls.window.has(word) || wording.controls.whole.has(word);
        !said.is_empty()
            && said
                .iter()
                .all(|word| is_noun(word) || wording.names.articles.has(word))
    }

    /// Only a control that bears the very name and is no text area, such as a viewer's "Page" box.
    fn by_own_name(&self, queries: &[Query]) -> (Option<f32>, Vec<&'a Control>) {
        let (cost, mut found) = self.by_words(queries, Want::Field);
        let is_named = |name: &Name| {
            queries
                .iter()
                .any(|it| self.resolver.thesaurus.fit(&it.name, name).is_some())
        };
        found.retain(|control| {
            !control.multiline
                && control.role != Role::Terminal
                && self.resolver.names(&control.name).iter().any(is_named)
        });
        (cost.filter(|_| !found.is_empty()), found)
    }

    /// Whether the words call `control` by its name, by the noun that ends its name, or "the field".
    pub fn is_plainly_named(&self, text: &str, control: &Control) -> bool {
        let (thesaurus, names) = (&self.resolver.thesaurus, self.resolver.names(&control.name));
        let is_name = |said: &Name, name: &Name| {
            thesaurus.fit(said, name).is_some()
                || (thesaurus.share(said, name).is_some() && said.words().last() == name.words().last())
        };
        let is_called_a_field = self
            .resolver
            .wording
            .controls
            .fields
            .at_end(&words::plain(text))
            .is_some();
        is_called_a_field
            || self
                .resolver
                .queries(text)
                .iter()
                .any(|it| names.iter().any(|name| is_name(&it.name, name)))
    }

    fn by_words(&self, queries: &[Query], want: Want) -> (Option<f32>, Vec<&'a Control>) {
        let pass = |loosely| {
            let fits = queries.iter().filter_map(|query| self.answer(query, want, loosely));
            fits.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let best = match pass(false) {
            Some(best) if best.0 < cost::SOUND => Some(best),
            _ => pass(true),
        };
        best.map_or((None, Vec::new()), |(cost, found)| (Some(cost), found))
    }

    fn answer(&self, query: &Query, want: Want, loosely: bool) -> Option<(f32, Vec<&'a Control>)> {
        let fit = |entry: &NamedControl<'a>| Some((self.fit(query, entry, want, loosely)? + query.cost, entry.control));
        let (cost, found) = best(self.entries.iter().filter_map(fit).collect());
        let mut found = self.distinct(found);
        if want != Want::Press
            && query.name.words().is_empty()
            && found.iter().any(|control| control.focused)
            && query.position.is_none()
        {
            found.retain(|control| control.focused);
        }
        let picked = match query.position {
            None => return Some((cost?, found)),
            // "The first one" is not the button 1.
            Some(_) if found.len() < 2 && query.role.is_none() => None,
            Some(Position::Last) => found.last(),
            Some(Position::Nth(nth)) => found.get(nth.checked_sub(1)?),
        };
        Some((cost?, vec![picked?]))
    }

    fn fit(&self, query: &Query, entry: &NamedControl, want: Want, loosely: bool) -> Option<f32> {
        let control = entry.control;
        let is_plain_text = !is_wanted(control, want);
        if is_plain_text
            && (want != Want::Press || !control.showing || control.bounds.is_none() || is_container(control.role))
        {
            return None;
        }
        let has_role = query.role.is_none_or(|role| role.are.contains(&control.role));
        let by_name = if query.name.words().is_empty() {
            (has_role && query.role.is_some() && control.showing && !control.disabled && !is_plain_text)
                .then_some(BY_ROLE_ALONE)
        } else if want == Want::Caret && control.focused && self.is_window(query) {
            Some(BY_ROLE_ALONE)
        } else if control.secure && self.resolver.wording.speech.secrets.is(query.name.words()) {
            // It is "the password field" whatever its label says.
            self.fit_names(&query.name, entry, loosely).or(Some(BY_ROLE_ALONE))
        } else if has_role || query.role.is_some_and(|role| role.loosely && !query.role_leads) {
            // Out of sight, of another kind and only partly named is too many liberties: "page numbers" for Line Numbers.
            // So is a part of a name after a position or a kind: "the first tab" for Close Tab.
            let may_be_part = control.showing || (has_role && !query.role_leads && query.position.is_none());
            self.fit_names(&query.name, entry, loosely && !is_plain_text)
                .filter(|cost| may_be_part || *cost < cost::PART)
        } else {
            None
        }?;
        let holds =
            |place: &Query| self.is_window(place) || self.ancestors(control).any(|holder| self.is_place(place, holder));
        if !query.within.is_empty() && !query.within.iter().any(holds) {
            return None;
        }
        let is_behind_dialog = self.has_dialog && !self.ancestors(control).any(|it| it.control.role == Role::Dialog);
        let against = [
            (is_plain_text, PLAIN_TEXT),
            (!has_role, OTHER_ROLE),
            (!control.showing, IN_CLOSED_MENU),
            (control.disabled, DISABLED),
            (is_behind_dialog, BEHIND_DIALOG),
        ];
        Some(
            by_name
                + against
                    .iter()
                    .filter(|(applies, _)| *applies)
                    .map(|(_, cost)| cost)
                    .sum::<f32>(),
        )
    }

    pub(super) fn fit_names(&self, said: &Name, entry: &NamedControl, loosely: bool) -> Option<f32> {
        let thesaurus = &self.resolver.thesaurus;
        // What the person cannot see, they are less likely to call by a few of its words.
        let least_share = if entry.control.showing { 0.0 } else { 0.5 };
        let loose = |name: &Name| {
            let part = || {
                thesaurus
                    .share(said, entry.names.last()?)
                    .filter(|share| *share >= least_share)
                    .map(|_| cost::PART)
            };
            thesaurus.fit_by_sound(said, name).or_else(part)
        };
        let labels = entry.names.iter().chain(&*entry.captions);
        let named = labels.filter_map(|name| thesaurus.fit(said, name).or_else(|| loosely.then(|| loose(name))?));
        let described = entry
            .descriptions
            .iter()
            .filter_map(|name| Some(thesaurus.fit(said, name)? + BY_DESCRIPTION));
        named.chain(described).min_by(f32::total_cmp)
    }

    fn is_window(&self, place: &Query) -> bool {
        let app = &self.screen.window.app;
        let is_named = |label: &String| {
            self.resolver
                .names(label)
                .iter()
                .any(|name| self.resolver.thesaurus.fit(&place.name, name).is_some())
        };
        self.resolver.wording.controls.window.is(place.name.words())
            || app.aliases.iter().chain([&app.name]).any(is_named)
    }

    fn is_place(&self, place: &Query, holder: &NamedControl) -> bool {
        match place.name.words() {
            [] => place.role.is_some_and(|role| role.are.contains(&holder.control.role)),
            _ => self.fit_names(&place.name, holder, false).is_some(),
        }
    }

    /// One control often shows in the tree as several, nested in each other or lying on the same spot.
    fn distinct(&self, found: Vec<&'a Control>) -> Vec<&'a Control> {
        let holders = found
            .iter()
            .filter(|control| control.pressable || control.editable)
            .flat_map(|control| {
                self.ancestors(control)
                    .map(|it| it.control)
                    .filter(|holder| {
                        holder.name == control.name || (control.role == Role::Cell && control.parent == Some(holder.id))
                    })
                    .map(|holder| holder.id)
            });
        let holders: HashSet<ControlId> = holders.collect();
        let mut seen = HashSet::new();
        let is_new = |control: &&Control| match control.bounds {
            Some(at) if control.showing => seen.insert((at.x, at.y, at.width, at.height)),
            _ => true,
        };
        found
            .into_iter()
            .filter(|control| !holders.contains(&control.id))
            .filter(is_new)
            .collect()
    }
}

pub(super) fn with_id(control: &Control) -> String {
    format!("{} #{}", control.name, control.id.0).trim_start().to_owned()
}

pub(super) fn is_wanted(control: &Control, want: Want) -> bool {
    use Role::*;
    let holds_value = control.editable
        || (control.range.is_some() && control.role != ScrollBar)
        || control.checked.is_some()
        || matches!(control.role, TextField | Terminal | ComboBox | Slider);
    match want {
        Want::Field | Want::Caret => holds_value || control.role == List,
        Want::Press => {
            holds_value || control.pressable || matches!(control.role, Button | Link | Menu | MenuItem | Tab)
        }
    }
}

fn is_container(role: Role) -> bool {
    !matches!(role, Role::Row | Role::Cell | Role::Label | Role::Image | Role::Heading)
}
