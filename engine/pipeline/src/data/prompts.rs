//! Every sentence that is spoken to the person or sent to a model. `prompts/SET.yaml` holds the keys `SET.name`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Content, Library, Node, Problem, Problems, Template};

#[derive(Debug, Default)]
pub struct Prompts {
    shipped: BTreeMap<String, Template>,
    /// The user's wordings. A key that their file leaves out keeps the shipped one, so upgrades can add keys.
    own: BTreeMap<String, Template>,
}

impl Prompts {
    pub(crate) fn load(library: &Library) -> Result<Self, Problems> {
        let (mut prompts, mut problems) = (Self::default(), Problems::default());
        for name in library.list_yaml("prompts") {
            let set = name
                .trim_start_matches("prompts/")
                .rsplit_once('.')
                .map_or("", |(set, _)| set);
            if let Some(file) = library.shipped(&name).and_then(|file| problems.keep(file.yaml())) {
                prompts.shipped.extend(prompts.read_set(set, &file, &mut problems));
            }
            if let Some(file) = library
                .user_path(&name)
                .and_then(|_| problems.keep(library.yaml(&name)))
            {
                prompts.own.extend(prompts.read_set(set, &file, &mut problems));
            }
        }
        problems.or(prompts)
    }

    /// Reads one file, holding it to the keys and variables of the shipped set of its name if that is loaded.
    fn read_set(&self, set: &str, file: &Node, problems: &mut Problems) -> Vec<(String, Template)> {
        if !matches!(file.content, Content::Map(_) | Content::Scalar(Value::Null)) {
            problems.push(
                file.place
                    .problem("expected keys with values")
                    .help("write each prompt as `name: text`"),
            );
        }
        let known: Vec<&str> = names_in(&self.shipped, set).collect();
        let mut templates = Vec::new();
        for entry in file.entries() {
            let key = format!("{set}.{}", entry.key);
            let Some(template) = problems.keep(entry.value.read::<Template>()) else {
                continue;
            };
            if let Some(shipped) = self.shipped.get(&key) {
                let offered = shipped.variables();
                for name in template.variables().difference(&offered) {
                    let problem = entry
                        .value
                        .place
                        .problem(format!("this prompt has no variable `{name}`"));
                    problems.push(problem.suggest(name, &offered));
                }
            } else if !known.is_empty() {
                problems.push(
                    entry
                        .place
                        .problem(format!("unknown prompt `{key}`"))
                        .suggest(&entry.key, &known),
                );
            }
            templates.push((key, template));
        }
        templates
    }

    /// Checks a stage's `prompts` setting: `set` must hold every key of the shipped set that it stands in for.
    pub fn require(&self, set: &str, like: &str) -> Result<(), Problems> {
        let sets: BTreeSet<&str> = self
            .shipped
            .keys()
            .chain(self.own.keys())
            .filter_map(|key| Some(key.rsplit_once('.')?.0))
            .collect();
        if !sets.contains(set) {
            let problem = Problem::new(format!("the prompt file `prompts/{set}.yaml` is missing"));
            return Err(problem.suggest(set, sets).into());
        }
        let mut problems = Problems::default();
        for name in names_in(&self.shipped, like).filter(|name| !self.contains(&format!("{set}.{name}"))) {
            let problem = Problem::new(format!("the prompt `{name}` is missing from `prompts/{set}.yaml`"));
            problems.push(problem.help(format!("copy it from `prompts/{like}.yaml`")));
        }
        problems.or(())
    }

    pub fn contains(&self, key: &str) -> bool {
        self.own.contains_key(key) || self.shipped.contains_key(key)
    }

    /// Fills in a prompt. The person must always be told something, so a wording that fails gives way to the shipped one.
    pub fn render(&self, key: &str, values: Value) -> String {
        let wordings = self.own.get(key).into_iter().chain(self.shipped.get(key));
        let mut rendered = wordings.filter_map(|template| {
            template
                .render(&values)
                .inspect_err(|error| log::error!("{key}: {error}"))
                .ok()
        });
        let text = rendered.next();
        debug_assert!(text.is_some(), "the prompt `{key}` is missing or does not fit {values}");
        text.map_or_else(|| key.replace(['.', '_'], " "), |text| text.trim().to_owned())
    }
}

fn names_in<'a>(templates: &'a BTreeMap<String, Template>, set: &'a str) -> impl Iterator<Item = &'a str> {
    templates
        .keys()
        .filter_map(move |key| key.strip_prefix(set)?.strip_prefix('.'))
}
