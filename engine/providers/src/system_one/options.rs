//! What a parameter could hold, listed by its kind. The model only ever points at one of these.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexMap;
use sayso_desktop::{App, Control, ControlId, Role, Screen};
use sayso_language::mask::{MASK, mask};
use sayso_language::{numbers, words};
use sayso_tools::resolve::Resolver;
use sayso_tools::tool::{Parameter, ParameterKind, Phrase, Tool, for_platform};
use serde_json::{Value, json};

use super::passage::IndexedTranscript;
use super::task::{CandidateCall, TaskInstruction};
use crate::screen::{is_worth_listing, label, line, one_line};

const NUMBER_WORDS: usize = 12;
const ADDRESS_WORDS: usize = 24;
const CHORD_WORDS: usize = 6;
const NOTE_LIMIT: usize = 120;

#[derive(Clone, Debug)]
pub struct OfferedOption {
    pub id: String,
    pub description: Value,
    pub candidate: CandidateCall,
}

impl OfferedOption {
    pub fn new(id: impl Into<String>, description: Value, value: impl Into<Value>) -> Self {
        let id = id.into();
        Self {
            candidate: CandidateCall {
                label: id.clone(),
                value: value.into(),
            },
            id,
            description,
        }
    }
}

/// What there is to choose from.
pub struct OptionSource<'a> {
    pub resolver: &'a Resolver,
    pub tool: &'a Tool,
    pub instruction: &'a TaskInstruction,
    pub apps: &'a [App],
    pub screen: Option<&'a Screen>,
}

/// The options for a parameter, or `None` for one that takes a span of the person's own words.
pub fn offers(name: &str, parameter: &Parameter, scene: &OptionSource) -> Option<Vec<OfferedOption>> {
    let mut offers: Vec<OfferedOption> = match parameter.kind {
        ParameterKind::Text | ParameterKind::Command => return None,
        ParameterKind::App => scene.apps.iter().map(app).collect(),
        ParameterKind::Control => controls(scene.screen, |it| it.pressable || it.editable),
        ParameterKind::Field => controls(scene.screen, holds_a_value),
        // Where a name begins is for the model to say: "visit example dot com" reads as two addresses.
        ParameterKind::Url => spoken(scene, ADDRESS_WORDS, Runs::All, |text| {
            scene.resolver.address(text).map(Value::from)
        }),
        ParameterKind::Number => spoken(scene, NUMBER_WORDS, Runs::Longest, |text| {
            numbers::parse(&words::plain(text)).map(number)
        }),
        ParameterKind::Keys => {
            let mut said = spoken(scene, CHORD_WORDS, Runs::All, |text| {
                scene.resolver.keys(text).map(Value::from)
            });
            said.extend(
                scene
                    .screen
                    .iter()
                    .flat_map(|screen| &screen.controls)
                    .filter_map(shortcut),
            );
            said
        }
        ParameterKind::Boolean => [true, false]
            .map(|it| OfferedOption::new(it.to_string(), Value::Null, it))
            .into(),
        ParameterKind::Choice => parameter
            .choices
            .iter()
            .map(|(value, ways)| OfferedOption::new(value, also(ways), value.as_str()))
            .collect(),
    };
    offers.extend(presets(scene.tool, name));
    // An id names one option, and a repeat would only split its probability.
    let mut unique = IndexMap::new();
    offers
        .into_iter()
        .for_each(|offer: OfferedOption| _ = unique.entry(offer.id.clone()).or_insert(offer));
    Some(unique.into_values().collect())
}

/// Each word of some passages as an option, in order.
pub struct WordOptions<'a>(pub Vec<(&'a IndexedTranscript, usize)>);

impl<'a> WordOptions<'a> {
    pub fn of(passages: impl IntoIterator<Item = &'a IndexedTranscript>) -> Self {
        Self(
            passages
                .into_iter()
                .flat_map(|passage| (0..passage.len()).map(move |index| (passage, index)))
                .collect(),
        )
    }

    pub fn options(&self) -> Vec<(String, Value)> {
        let option = |(number, (passage, index)): (usize, &(&IndexedTranscript, usize))| {
            (format!("word {}", number + 1), passage.in_context(*index).into())
        };
        self.0.iter().enumerate().map(option).collect()
    }

    /// The text from one option to another, if they are in order and from the same turn.
    /// With `signs`, spoken words are read as a command line: "ls dash l".
    pub fn span(&self, first: usize, last: usize, signs: Option<&Resolver>) -> Option<CandidateCall> {
        let (&(passage, start), &(other, end)) = (self.0.get(first)?, self.0.get(last)?);
        let text = passage.copy(start..end + 1).filter(|_| std::ptr::eq(passage, other))?;
        let text = signs
            .filter(|_| !passage.is_typed())
            .map_or(Some(text.to_owned()), |it| it.command(text))?;
        Some(CandidateCall {
            label: passage.show(start..end + 1),
            value: text.into(),
        })
    }
}

/// The values that the tool's own phrases imply, such as the keys behind "select all".
fn presets<'a>(tool: &'a Tool, name: &'a str) -> impl Iterator<Item = OfferedOption> {
    tool.phrases.iter().filter_map(move |phrase| {
        let Phrase::Preset { say, with } = phrase else {
            return None;
        };
        let value = for_platform(with.get(name)?);
        let id = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        (!value.is_null() && !id.contains('{')).then(|| OfferedOption::new(id, say.as_str().into(), value))
    })
}

fn also(names: &[String]) -> Value {
    if names.is_empty() {
        Value::Null
    } else {
        names.join(", ").into()
    }
}

fn app(app: &App) -> OfferedOption {
    OfferedOption::new(&app.name, also(&app.aliases), app.name.as_str())
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 {
        json!(value as i64)
    } else {
        json!(value)
    }
}

fn note(text: &str) -> String {
    one_line(&mask(text), NOTE_LIMIT)
}

fn shortcut(control: &Control) -> Option<OfferedOption> {
    let keys = control.shortcut.as_deref().filter(|_| !control.disabled)?;
    Some(OfferedOption::new(keys, note(&control.name).into(), keys))
}

#[derive(PartialEq)]
enum Runs {
    All,
    /// "Twenty five" is offered, and its "five" is not.
    Longest,
}

/// The runs of the person's words that `read` understands.
fn spoken(
    scene: &OptionSource,
    longest: usize,
    runs: Runs,
    read: impl Fn(&str) -> Option<Value>,
) -> Vec<OfferedOption> {
    let mut offers = Vec::new();
    for passage in scene.instruction.passages() {
        let readings = passage.readings(longest, &read);
        let is_inside = |run: &Range<usize>| {
            readings
                .iter()
                .any(|(other, _)| other != run && other.start <= run.start && run.end <= other.end)
        };
        offers.extend(
            readings
                .iter()
                .filter(|(run, _)| runs == Runs::All || !is_inside(run))
                .map(|(run, value)| {
                    let (said, read) = (
                        passage.show(run.clone()),
                        value.as_str().map_or_else(|| value.to_string(), mask),
                    );
                    let id = if said.contains(MASK) {
                        format!("{MASK} from word {}", run.start + 1)
                    } else {
                        read
                    };
                    OfferedOption::new(id, said.into(), value.clone())
                }),
        );
    }
    offers
}

fn holds_a_value(control: &Control) -> bool {
    control.editable || control.range.is_some() || control.checked.is_some() || control.role == Role::ComboBox
}

/// One option a control, whatever can be done with it, grouped by the region that it lies in.
fn controls(screen: Option<&Screen>, fits: impl Fn(&Control) -> bool) -> Vec<OfferedOption> {
    let all = screen.map_or(&[][..], |screen| &screen.controls);
    let (mut regions, mut groups) = (HashMap::<ControlId, &Control>::new(), IndexMap::<_, Vec<_>>::new());
    let mut text_before: Option<&Control> = None;
    for control in all {
        let region = control.parent.and_then(|parent| regions.get(&parent)).copied();
        regions.extend(
            Some(control)
                .filter(|it| is_region(it))
                .or(region)
                .map(|region| (control.id, region)),
        );
        if matches!(control.role, Role::Label | Role::Heading) && !control.name.is_empty() {
            text_before = Some(control);
        }
        let is_described = is_worth_listing(control) || !control.description.is_empty();
        if fits(control) && !control.disabled && is_described {
            let after = text_before.filter(|text| text.parent == control.parent && text.name != control.name);
            groups
                .entry(region.map(|it| it.id))
                .or_default()
                .push(offer(control, region, after));
        }
    }
    groups.into_values().flatten().collect()
}

fn is_region(control: &Control) -> bool {
    use Role::{Dialog, Document, Form, Group, List, Menu, MenuBar, Row, StatusBar, Table, Toolbar};
    matches!(
        control.role,
        Dialog | Document | Form | Toolbar | MenuBar | Menu | List | Table | StatusBar
    ) || (matches!(control.role, Group | Row) && !control.name.is_empty())
}

fn offer(control: &Control, region: Option<&Control>, after: Option<&Control>) -> OfferedOption {
    let id = label(control);
    let mut description = json!({ "is": line(control).strip_prefix(&id).unwrap_or_default().trim() });
    let place = |region: &Control| {
        format!(
            "{} {}",
            note(&region.name),
            json!(region.role).as_str().unwrap_or_default()
        )
    };
    let notes = [
        ("in", region.map(place)),
        ("after", after.map(|it| note(&it.name))),
        ("help", Some(note(&control.description))),
    ];
    for (key, text) in notes {
        text.filter(|text| !text.is_empty())
            .into_iter()
            .for_each(|text| description[key] = text.trim().into());
    }
    // Two controls of one name are told apart aloud by where they are.
    let said = [Some(control), after.or(region)]
        .into_iter()
        .flatten()
        .map(|it| note(&it.name));
    let label = said.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(", ");
    let value = format!("{} #{}", control.name, control.id.0).trim_start().into();
    OfferedOption {
        id,
        description,
        candidate: CandidateCall { label, value },
    }
}
