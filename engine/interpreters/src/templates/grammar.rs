//! Every tool's phrases, checked and ready to match.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use sayso_dialogue::lexicon::Lexicon;
use sayso_language::template::{self, Pattern, SyntaxFault};
use sayso_pipeline::Services;
use sayso_pipeline::data::{Library, Place, Problem, Problems};
use sayso_tools::action::PrimitiveKind;
use sayso_tools::conditions::Conditions;
use sayso_tools::resolve::{Resolver, Want, Wording};
use sayso_tools::tool::{Catalog, ParameterKind, Phrase, Tool};
use sayso_tools::writing::{Orthography, orthography};
use serde_json::{Map, Value};

use super::rewording::Rewording;

/// One phrase of one tool.
pub struct Rule {
    pub tool: Arc<Tool>,
    pub pattern: Pattern,
    pub preset: Map<String, Value>,
    pub slots: BTreeSet<String>,
}

impl Rule {
    /// The runs of buttons that `with` puts a slot's words into, such as `{control} equals`. The first that is there counts.
    pub fn frames(&self, slot: &str) -> impl Iterator<Item = &str> {
        let frames = self
            .preset
            .get(slot)
            .map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        frames.into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn kind(&self, slot: &str) -> ParameterKind {
        self.tool.parameters[slot].kind
    }

    /// What the control in this slot is wanted for, if it holds one.
    pub fn want(&self, slot: &str) -> Option<Want> {
        match self.kind(slot) {
            ParameterKind::Control => Some(Want::Press),
            ParameterKind::Field if self.tool.kind == PrimitiveKind::AddsText => Some(Want::Caret),
            ParameterKind::Field => Some(Want::Field),
            _ => None,
        }
    }
}

pub struct Grammar {
    pub resolver: Arc<Resolver>,
    pub catalog: Arc<Catalog>,
    pub lexicon: Arc<Lexicon>,
    pub orthography: Arc<dyn Orthography>,
    pub rules: Vec<Rule>,
    pub rewordings: Vec<Rewording>,
    pub conditions: Arc<Conditions>,
    /// The rules that can start with each word.
    by_first_word: HashMap<String, Vec<usize>>,
    starting_with_a_slot: Vec<usize>,
}

impl Grammar {
    /// The run's one grammar.
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| {
            let mut problems = Problems::default();
            let writing = problems.keep(orthography(services));
            match (
                problems.keep(Resolver::shared(services)),
                problems.keep(Catalog::shared(services)),
                writing,
            ) {
                (Some(resolver), Some(catalog), Some(writing)) => {
                    Self::load(resolver, catalog, writing, services).map(Arc::new)
                }
                _ => Err(problems),
            }
        })
    }

    fn load(
        resolver: Arc<Resolver>,
        catalog: Arc<Catalog>,
        writing: Arc<dyn Orthography>,
        services: &Services,
    ) -> Result<Self, Problems> {
        let library = &services.library;
        let (mut rules, mut problems) = (Vec::new(), Problems::default());
        let lists = shared_lists(&resolver.wording, library, &mut problems);
        for tool in catalog.tools() {
            for (index, phrase) in tool.phrases.iter().enumerate() {
                let located = |problem| Problem {
                    place: Some(place_of_phrase(tool, index, library)),
                    ..problem
                };
                rules.extend(problems.keep(rule(tool, phrase, &lists).map_err(located)));
            }
        }
        let (mut by_first_word, mut starting_with_a_slot) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for (index, rule) in rules.iter().enumerate() {
            for leaf in rule.pattern.first_leaves() {
                match leaf {
                    Pattern::Word(word) => by_first_word.entry(word.clone()).or_default().push(index),
                    _ => starting_with_a_slot.push(index),
                }
            }
        }
        let mut rewordings = Vec::new();
        for (source, means) in &resolver.wording.rewordings {
            let place = || Some(Wording::tree(library).ok()?.place_of(&["rewordings", source]).clone());
            rewordings
                .extend(problems.keep(rewording(source, means, &lists).map_err(|it| Problem { place: place(), ..it })));
        }
        let (lexicon, conditions) = (Lexicon::shared(services)?, Conditions::shared(services));
        problems.or(Self {
            resolver,
            catalog,
            lexicon,
            orthography: writing,
            rules,
            rewordings,
            conditions,
            by_first_word,
            starting_with_a_slot,
        })
    }

    /// The rules worth trying on a request that starts with one of these words, in the catalog's order.
    pub fn rules_from<'w>(&self, first_words: impl Iterator<Item = &'w str>) -> impl Iterator<Item = &Rule> {
        let by_word = first_words.filter_map(|word| self.by_first_word.get(word)).flatten();
        let mut indices: Vec<usize> = by_word.chain(&self.starting_with_a_slot).copied().collect();
        indices.sort_unstable();
        indices.dedup();
        indices
            .into_iter()
            .map(|index| &self.rules[index])
            .filter(|rule| self.applies(rule))
    }

    pub fn applies(&self, rule: &Rule) -> bool {
        rule.tool
            .only_while
            .is_none_or(|condition| self.conditions.holds(condition))
    }
}

fn shared_lists(wording: &Wording, library: &Library, problems: &mut Problems) -> HashMap<String, Pattern> {
    let mut lists = HashMap::new();
    for (name, entries) in &wording.lists {
        let mut options = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let only_words =
                |pattern: Pattern| match pattern.leaves().iter().all(|leaf| matches!(leaf, Pattern::Word(_))) {
                    true => Ok(pattern),
                    false => {
                        Err(Problem::new("a shared list holds only words")
                            .help("write parameters and lists in the phrase"))
                    }
                };
            let place = || {
                Some(
                    Wording::tree(library)
                        .ok()?
                        .place_of(&["lists", name, &index.to_string()])
                        .clone(),
                )
            };
            options.extend(
                problems.keep(
                    parse(entry)
                        .and_then(only_words)
                        .map_err(|it| Problem { place: place(), ..it }),
                ),
            );
        }
        lists.insert(name.clone(), Pattern::Either(options));
    }
    lists
}

fn parse(source: &str) -> Result<Pattern, Problem> {
    template::parse(source).map_err(|SyntaxFault { message, help }| Problem::new(message).help(help))
}

fn parse_with(source: &str, lists: &HashMap<String, Pattern>) -> Result<Pattern, Problem> {
    parse(source)?.expand(&|name| lists.get(name).cloned()).map_err(|name| {
        let mut known: Vec<_> = lists.keys().collect();
        known.sort();
        Problem::new(format!("`tools/rules/wording.yaml` has no list `{name}`")).suggest(&name, known)
    })
}

fn slot_name(leaf: &Pattern) -> Option<String> {
    if let Pattern::Slot(name) = leaf {
        Some(name.clone())
    } else {
        None
    }
}

fn rewording(source: &str, means: &str, lists: &HashMap<String, Pattern>) -> Result<Rewording, Problem> {
    let pattern = parse_with(source, lists)?;
    if !pattern.always_has(&|leaf| matches!(leaf, Pattern::Word(_))) {
        return Err(Problem::new("this rewording would fit anything that is said").help("put a word in it"));
    }
    let slots: Vec<String> = pattern.leaves().into_iter().filter_map(slot_name).collect();
    match means
        .split(['{', '}'])
        .skip(1)
        .step_by(2)
        .find(|name| !slots.iter().any(|slot| slot == name))
    {
        Some(name) => {
            Err(Problem::new(format!("`{{{name}}}` is not in the words that are said")).suggest(name, &slots))
        }
        None => Ok(Rewording {
            pattern,
            means: means.to_owned(),
        }),
    }
}

fn rule(tool: &Arc<Tool>, phrase: &Phrase, lists: &HashMap<String, Pattern>) -> Result<Rule, Problem> {
    let (source, preset) = match phrase {
        Phrase::Plain(source) => (source, Map::new()),
        Phrase::Preset { say, with } => (say, with.clone()),
    };
    let pattern = parse_with(source, lists)?;
    let slots: BTreeSet<String> = pattern.leaves().into_iter().filter_map(slot_name).collect();
    if let Some(name) = slots
        .iter()
        .chain(preset.keys())
        .find(|name| !tool.parameters.contains_key(*name))
    {
        return Err(
            Problem::new(format!("`{}` has no parameter `{name}`", tool.name)).suggest(name, tool.parameters.keys())
        );
    }
    let is_given =
        |name: &String| preset.contains_key(name) || pattern.always_has(&|leaf| slot_name(leaf).as_ref() == Some(name));
    if let Some((name, _)) = tool
        .parameters
        .iter()
        .find(|(name, it)| it.is_required() && !is_given(name))
    {
        let help =
            format!("add `{{{name}}}` outside any square brackets, give it under `with`, or give it a `default`");
        return Err(Problem::new(format!("this phrase can be said without giving `{name}`")).help(help));
    }
    if !pattern.always_has(&|leaf| slot_name(leaf).is_none_or(|name| !tool.parameters[&name].kind.is_free())) {
        return Err(Problem::new("this phrase would fit anything that is said").help("put a word before the text"));
    }
    Ok(Rule {
        tool: Arc::clone(tool),
        pattern,
        preset,
        slots,
    })
}

/// The catalog keeps only each tool's own place, so a faulty phrase is looked up in its file again.
fn place_of_phrase(tool: &Tool, index: usize, library: &Library) -> Place {
    let in_file = |name: String| {
        let root = library.yaml(&name).ok()?;
        let entry = root
            .get("tools")?
            .entries()
            .iter()
            .find(|entry| entry.place == tool.place)?;
        Some(entry.value.place_of(&["phrases", &index.to_string()]).clone())
    };
    library
        .list_yaml("tools")
        .into_iter()
        .find_map(in_file)
        .unwrap_or_else(|| tool.place.clone())
}
