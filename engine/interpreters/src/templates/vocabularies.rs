//! What each slot of each phrase can hold now, given the apps and the screen.

use std::cell::OnceCell;

use sayso_language::template::{SlotVocabulary, VocabularyEntry};
use sayso_tools::resolve::Want;
use sayso_tools::tool::ParameterKind;

use super::grammar::Rule;
use super::slots::{SlotView, When};

type Entries = Vec<VocabularyEntry>;

/// Each list is made when it is first wanted.
pub struct Vocabularies<'a> {
    view: &'a SlotView<'a>,
    apps: OnceCell<Entries>,
    /// What may come before the name of a control, the names, and what may follow one.
    controls: OnceCell<[Entries; 3]>,
    fields: OnceCell<Entries>,
    keys: OnceCell<[Entries; 3]>,
    numbers: OnceCell<Entries>,
    /// By rule.
    choices: Vec<OnceCell<Entries>>,
}

impl<'a> Vocabularies<'a> {
    pub fn new(view: &'a SlotView<'a>) -> Self {
        let (apps, controls, fields, keys, numbers) = Default::default();
        Self {
            view,
            apps,
            controls,
            fields,
            keys,
            numbers,
            choices: vec![OnceCell::new(); view.grammar.rules.len()],
        }
    }

    /// The rules that count now, each with its number.
    pub fn rules(&self) -> impl Iterator<Item = (usize, &'a Rule)> {
        let grammar = self.view.grammar;
        grammar
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| grammar.applies(rule))
    }

    pub fn of(&self, number: usize, slot: &str, when: When) -> SlotVocabulary<'_> {
        let (view, rule) = (self.view, &self.view.grammar.rules[number]);
        let wording = &view.resolver.wording;
        let (before, names, after): (&[_], &[_], &[_]) = match rule.kind(slot) {
            ParameterKind::Text | ParameterKind::Command | ParameterKind::Url => return SlotVocabulary::Anything,
            ParameterKind::Control | ParameterKind::Field if when == When::Later => return SlotVocabulary::Anything,
            ParameterKind::App => {
                let apps = || VocabularyEntry::all(view.apps().iter().flat_map(|it| view.resolver.ways_to_call(it)));
                (&[], self.apps.get_or_init(apps), &[])
            }
            ParameterKind::Control => {
                let [before, names, after] = self.controls();
                (before, names, after)
            }
            ParameterKind::Field => (
                &[],
                self.fields.get_or_init(|| self.on_screen(Want::Field)),
                &self.controls()[2],
            ),
            ParameterKind::Keys => {
                let [before, names, after] = self.keys.get_or_init(|| {
                    let (keys, letters) = (&wording.keys, ('a'..='z').map(String::from));
                    [
                        VocabularyEntry::all(keys.modifiers.phrases().chain(wording.speech.and.phrases())),
                        VocabularyEntry::all(keys.names.phrases().chain(letters)),
                        VocabularyEntry::all(keys.called.phrases()),
                    ]
                });
                (before, names, after)
            }
            ParameterKind::Number => {
                let numbers = || VocabularyEntry::all((0..=100).map(|it| it.to_string()));
                (&[], self.numbers.get_or_init(numbers), &[])
            }
            ParameterKind::Boolean | ParameterKind::Choice => {
                let names = self.choices[number].get_or_init(|| {
                    let choices = rule.slots.iter().flat_map(|slot| &rule.tool.parameters[slot].choices);
                    let ways = choices.flat_map(|(value, others)| others.iter().chain([value]).cloned());
                    VocabularyEntry::all(ways.chain(wording.speech.booleans.phrases()))
                });
                (&[], names, &[])
            }
        };
        SlotVocabulary::Names { before, names, after }
    }

    fn controls(&self) -> &[Entries; 3] {
        self.controls.get_or_init(|| {
            let (controls, known) = (self.view.controls(), &self.view.resolver.wording.controls);
            let runs = controls.into_iter().flat_map(|controls| controls.ways_to_run());
            [
                VocabularyEntry::all(runs.chain(known.called.phrases())),
                self.on_screen(Want::Press),
                VocabularyEntry::all(known.roles.iter().flat_map(|role| role.say.phrases())),
            ]
        })
    }

    fn on_screen(&self, want: Want) -> Entries {
        VocabularyEntry::all(self.view.controls().into_iter().flat_map(|it| it.ways_to_call(want)))
    }
}
