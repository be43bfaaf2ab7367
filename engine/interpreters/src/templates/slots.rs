//! What the words in a slot stand for, given the apps and the screen.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use sayso_desktop::{App, Control, Key, Modifiers, Screen};
use sayso_dialogue::sentence::Sentence;
use sayso_language::names::cost;
use sayso_language::{numbers, words};
use sayso_tools::action::Refusal;
use sayso_tools::call::Status;
use sayso_tools::resolve::{Controls, Resolver, Search, Want};
use sayso_tools::tool::{Parameter, ParameterKind, Requirement};
use sayso_tools::world::World;
use serde_json::{Value, json};

use super::grammar::{Grammar, Rule};

/// Each word of free text costs this, so that a phrase which explains more of the request wins.
const FREE_WORD: f32 = 0.3;
/// An app comes before a control of the same name, and a control in sight before a key.
pub const CONTROL: f32 = 0.02;
const LONE_KEY: f32 = 0.08;
const ADDRESS_WORD: f32 = 0.003;
const DANGLING_SIGN: f32 = 0.02;
const UNSEEN_CONTROL: f32 = 0.5;
const LONGEST_NAME: usize = 40;
/// More words than this that fit nothing were hardly meant as a name.
const LONGEST_MISS: usize = 6;

/// When a step would run. What will be on the screen later cannot be known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum When {
    Now,
    Later,
}

#[derive(Clone, Debug, Default)]
pub struct Filled {
    /// Several for a run of buttons.
    pub values: Vec<Value>,
    pub cost: f32,
    pub may_grow: bool,
    /// It names something by no more than the first word of its name.
    pub stops_short: bool,
    /// Why the words name nothing.
    pub miss: Option<Refusal>,
    pub control: Option<Control>,
    /// It may stand with no verb: a chord with a modifier, or a control called by its very name.
    pub stands_alone: bool,
}

impl Filled {
    fn new(value: impl Into<Value>, cost: f32, may_grow: bool) -> Self {
        Self {
            values: vec![value.into()],
            cost,
            may_grow,
            ..Self::default()
        }
    }
}

/// One look at the desktop, for one request.
pub struct SlotView<'a> {
    pub grammar: &'a Grammar,
    pub resolver: &'a Resolver,
    pub screen: sayso_desktop::Result<&'a Screen>,
    pub typed: bool,
    world: &'a World,
    apps: OnceCell<sayso_desktop::Result<Arc<Vec<App>>>>,
    controls: OnceCell<Option<Controls<'a>>>,
    /// Many phrases put the same words in the same kind of slot.
    named: RefCell<HashMap<(Option<Want>, String), Filled>>,
}

impl<'a> SlotView<'a> {
    pub fn new(grammar: &'a Grammar, world: &'a World, screen: sayso_desktop::Result<&'a Screen>, typed: bool) -> Self {
        let (apps, controls, named) = Default::default();
        Self {
            grammar,
            resolver: &grammar.resolver,
            screen,
            typed,
            world,
            apps,
            controls,
            named,
        }
    }

    pub fn apps(&self) -> &sayso_desktop::Result<Arc<Vec<App>>> {
        self.apps.get_or_init(|| self.world.apps())
    }

    pub fn controls(&self) -> Option<&Controls<'a>> {
        self.controls
            .get_or_init(|| Some(Controls::new(self.resolver, self.screen.clone().ok()?)))
            .as_ref()
    }

    pub fn fill(&self, rule: &Rule, slot: &str, sentence: &Sentence, span: Range<usize>, when: When) -> Option<Filled> {
        let parameter = &rule.tool.parameters[slot];
        if parameter.kind.is_free() {
            // What a field will hold later cannot be known.
            let requirement = parameter
                .must_be
                .filter(|it| when == When::Now || *it != Requirement::InText);
            let is_met = |it| {
                self.grammar
                    .orthography
                    .meets(it, sentence.written(span.clone()), self.world)
            };
            return requirement
                .is_none_or(is_met)
                .then(|| self.free(parameter, sentence, span))?;
        }
        let (words, written) = (&sentence.words[span.clone()], sentence.written(span.clone()));
        let speech = &self.resolver.wording.speech;
        let bare = self
            .resolver
            .wording
            .names
            .articles
            .trim_start(speech.fillers.trim_start(words));
        match parameter.kind {
            _ if words.len() > LONGEST_NAME && parameter.kind != ParameterKind::Url => None,
            ParameterKind::Url => {
                let address = self.resolver.address(sentence.verbatim(span))?;
                // A final "please" is politeness, unless it follows a slash.
                let cost = ADDRESS_WORD * words.len() as f32
                    + if address.ends_with(char::is_alphanumeric) {
                        0.0
                    } else {
                        DANGLING_SIGN
                    };
                Some(Filled::new(address, cost, true))
            }
            ParameterKind::Keys => {
                let exact = self
                    .typed
                    .then(|| sentence.verbatim(span.clone()).parse().ok())
                    .flatten();
                let chord = exact.or_else(|| self.resolver.chord(written))?;
                let stands_alone = chord.modifiers != Modifiers::default();
                // "F" may become "F five", and "F six" "F sixteen".
                // A last plus may be what joins the keys.
                let may_grow = words
                    .last()
                    .is_some_and(|last| last.text == "f" || numbers::may_grow(&last.text))
                    || chord.key == Key::Character('+');
                // "The home key" is not the Home button, though "the seven key" may well be a button.
                let is_called_a_key = !matches!(chord.key, Key::Character(_))
                    && self
                        .resolver
                        .wording
                        .keys
                        .called
                        .occurs_in(&sentence.words[span.start..]);
                let cost = if stands_alone || is_called_a_key { 0.0 } else { LONE_KEY };
                Some(Filled {
                    stands_alone,
                    ..Filled::new(chord.to_string(), cost, may_grow)
                })
            }
            ParameterKind::Number => Some(Filled::new(
                number(numbers::parse(words).or_else(|| numbers::parse(bare))?),
                0.0,
                true,
            )),
            ParameterKind::Boolean => Some(Filled::new(speech.booleans.get(bare)? == "true", 0.0, false)),
            ParameterKind::Choice => self.choice(parameter, bare),
            kind => {
                let is_figures = numbers::leading(words).is_some();
                let is_one_name = (words.len() <= LONGEST_MISS || is_figures)
                    && !speech.and.occurs_in(words)
                    && !speech.then.occurs_in(words);
                if rule.preset.contains_key(slot) && !is_figures {
                    return None;
                } else if when == When::Later && kind != ParameterKind::App {
                    return is_one_name.then(|| Filled::new(written, UNSEEN_CONTROL, true));
                }
                if rule.preset.contains_key(slot) && self.controls().is_some_and(|controls| !controls.has_keypad()) {
                    return Some(Filled {
                        miss: Some(Refusal::new("phrases.no_keypad", json!({}))),
                        ..Filled::default()
                    });
                }
                let want = rule.want(slot);
                let framed = rule
                    .frames(slot)
                    .map(|frame| self.named(want, frame.replace(&format!("{{{slot}}}"), written)));
                let filled = { framed }
                    .find(|filled| filled.miss.is_none())
                    .unwrap_or_else(|| self.named(want, written.to_owned()));
                let may_grow = filled.may_grow
                    || (rule.preset.contains_key(slot)
                        && self.resolver.wording.controls.run_ends.at_end(words).is_none());
                (filled.miss.is_none() || is_one_name).then_some(Filled { may_grow, ..filled })
            }
        }
    }

    fn free(&self, parameter: &Parameter, sentence: &Sentence, span: Range<usize>) -> Option<Filled> {
        let is_cut_short = span.end < sentence.words.len() && sentence.ends.contains(&span.end);
        if is_cut_short || sentence.opens_with(&self.resolver.wording.speech.not_dictation) {
            return None;
        }
        let text = match parameter.kind {
            _ if self.typed => sentence.verbatim(span.clone()).to_owned(),
            ParameterKind::Command => self.resolver.command(sentence.dictated(span.clone()))?,
            _ if parameter.marks => self.with_marks(sentence.dictated(span.clone())),
            _ => sentence.dictated(span.clone()).to_owned(),
        };
        (!text.is_empty()).then(|| Filled::new(text, FREE_WORD * span.len() as f32, true))
    }

    fn with_marks(&self, said: &str) -> String {
        let Some(written) = self.grammar.orthography.style().with_marks(said) else {
            return said.to_owned();
        };
        let is_at_terminal = self
            .screen
            .as_ref()
            .is_ok_and(|screen| self.world.is_at_terminal(screen));
        is_at_terminal
            .then(|| self.resolver.command(said))
            .flatten()
            .unwrap_or(written)
    }

    fn choice(&self, parameter: &Parameter, words: &[words::Word]) -> Option<Filled> {
        let thesaurus = &self.resolver.thesaurus;
        let said = thesaurus.name_of(words);
        let ways = parameter
            .choices
            .iter()
            .flat_map(|(value, others)| others.iter().chain([value]).map(move |way| (value, way)));
        let names: Vec<_> = ways.map(|(value, way)| (value, thesaurus.name(way))).collect();
        let fits = names
            .iter()
            .filter_map(|(value, name)| Some((thesaurus.fit(&said, name)?, *value)));
        let (cost, value) = fits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Filled::new(
            value.as_str(),
            cost,
            names
                .iter()
                .any(|(other, name)| *other != value && name.continues(&said)),
        ))
    }

    /// With no `want`, an app.
    fn named(&self, want: Option<Want>, text: String) -> Filled {
        let look_up = |(_, text): &(Option<Want>, String)| {
            let found = want.map_or_else(|| self.app(text), |want| self.control(text, want));
            found.unwrap_or_else(|error| Filled {
                miss: Some(error.into()),
                ..Filled::new(text.as_str(), 0.0, false)
            })
        };
        self.named
            .borrow_mut()
            .entry((want, text))
            .or_insert_with_key(look_up)
            .clone()
    }

    fn app(&self, text: &str) -> sayso_desktop::Result<Filled> {
        let apps = self.apps().clone()?;
        let is_alone = |app: &App| {
            apps.iter()
                .all(|other| other.id == app.id || !other.name.eq_ignore_ascii_case(&app.name))
        };
        let argument = |app: &App| {
            if is_alone(app) {
                app.name.clone()
            } else {
                app.id.clone()
            }
        };
        let found = filled(text, self.resolver.app(text, &apps, self.world.sight()), argument);
        // Beside a link called "Calculator", "open the calculator" means the app, even by its generic name.
        Ok(Filled {
            cost: if found.cost < cost::SYNONYM { 0.0 } else { found.cost },
            ..found
        })
    }

    fn control(&self, text: &str, want: Want) -> sayso_desktop::Result<Filled> {
        self.screen.clone()?;
        let controls = self.controls().expect("the screen was read");
        let (search, words) = (controls.search(text, want), words::plain(text));
        let is_half_a_number = words.last().is_some_and(|last| numbers::may_grow(last));
        let run = (want == Want::Press).then(|| controls.run(text)).flatten();
        let mut found = match run.filter(|(_, cost)| search.cost.is_none_or(|whole| *cost < whole)) {
            Some((run, cost)) => Filled {
                values: run
                    .iter()
                    .map(|control| controls.argument(control, want).into())
                    .collect(),
                cost,
                may_grow: self.resolver.wording.controls.run_ends.at_end(&words).is_none(),
                stands_alone: cost < cost::FORM && words.iter().any(|word| numbers::leading(&[word]).is_some()),
                ..Filled::default()
            },
            None => {
                let control = search.found.as_ref().ok().map(|control| (*control).clone());
                let limit = match &control {
                    Some(control) if control.editable || control.range.is_some() => 0.0,
                    Some(control) if control.showing && control.pressable => cost::SECOND_SENSE,
                    Some(_) if words.len() > 1 => cost::SOUND,
                    _ => cost::FORM / 2.0,
                };
                let stands_alone = search.cost.is_some_and(|cost| cost < limit);
                Filled {
                    control,
                    stands_alone,
                    ..filled(text, search, |control| controls.argument(control, want))
                }
            }
        };
        found.cost += CONTROL;
        found.may_grow |= is_half_a_number;
        Ok(found)
    }
}

/// Words that fit several things, or a disabled one, are passed on as they are, for the tool to ask or explain.
fn filled<T>(text: &str, search: Search<&T>, argument: impl Fn(&T) -> String) -> Filled {
    let is_tie = search
        .found
        .as_ref()
        .is_err_and(|refusal| refusal.status == Status::Tie);
    let value = search
        .found
        .as_ref()
        .map_or_else(|_| text.to_owned(), |found| argument(found));
    let is_part = search.cost.is_some_and(|cost| cost >= cost::PART);
    let miss = search.found.err().filter(|_| search.cost.is_none());
    let stops_short = is_part && search.is_first_word;
    Filled {
        miss,
        stops_short,
        ..Filled::new(value, search.cost.unwrap_or(0.0), search.may_grow || is_tie)
    }
}

pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        json!(value as i64)
    } else {
        json!(value)
    }
}
