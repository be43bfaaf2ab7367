//! Loads `tools/*.yaml` and checks each tool against the primitive that it binds to.

use std::sync::Arc;

use indexmap::IndexMap;
use sayso_pipeline::Services;
use sayso_pipeline::data::{Content, Library, Node, Problem, Problems, Template};
use serde_json::{Map, Value};

use super::{ParameterKind, Tool, ToolFile};
use crate::action::Primitives;

/// The one file directly in `tools/` that holds no tools. Other rules live in `tools/rules/`.
const SHELL_POLICY: &str = "tools/shell-policy.yaml";

#[derive(Debug, Default)]
pub struct Catalog {
    tools: IndexMap<String, Arc<Tool>>,
}

impl Catalog {
    /// The run's one catalog.
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| {
            let primitives = services
                .get::<Arc<Primitives>>()
                .map_err(|error| Problem::new(error.to_string()))?;
            Self::load(&services.library, &primitives).map(Arc::new)
        })
    }

    pub fn load(library: &Library, primitives: &Primitives) -> Result<Self, Problems> {
        let (mut catalog, mut problems) = (Self::default(), Problems::default());
        let mut names = library.list_yaml("tools");
        names.retain(|name| name != SHELL_POLICY);
        // Files of the user's own naming come last, so that a tool of theirs replaces a shipped one.
        names.sort_by_key(|name| library.shipped(name).is_none());
        for name in names {
            let Some(root) = problems.keep(library.yaml(&name)) else {
                continue;
            };
            let Some(file) = problems.keep(root.read::<ToolFile>()) else {
                continue;
            };
            for (entry, (name, tool)) in root.get("tools").into_iter().flat_map(Node::entries).zip(file.tools) {
                let mut tool = Tool {
                    name: name.clone(),
                    place: entry.place.clone(),
                    ..tool
                };
                check(&tool, &entry.value, primitives, &mut problems);
                problems.keep(primitives.bind(&mut tool, library));
                catalog.tools.insert(name, Arc::new(tool));
            }
        }
        problems.or(catalog)
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Tool>> {
        self.tools.get(name)
    }

    /// Those that are on offer.
    pub fn tools(&self) -> impl Iterator<Item = &Arc<Tool>> {
        self.all().filter(|tool| !tool.internal)
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Tool>> {
        self.tools.values()
    }
}

fn check(tool: &Tool, node: &Node, primitives: &Primitives, problems: &mut Problems) {
    // The rule that model providers set for a function's name.
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    if !(1..=64).contains(&tool.name.len()) || !tool.name.chars().all(is_plain) {
        let problem = tool.place.problem(format!("`{}` cannot name a tool", tool.name));
        problems.push(problem.help("use up to 64 letters, digits, `_` and `-`"));
    }
    for (name, _) in tool
        .parameters
        .iter()
        .filter(|(_, it)| (it.kind == ParameterKind::Choice) == it.choices.is_empty())
    {
        let problem = node
            .place_of(&["parameters", name])
            .problem("`type: choice` and `choices` go together");
        problems.push(problem.help("write `type: choice` with `choices: { up: [upwards], down: [] }`"));
    }
    for binding in ["does", "undo"].iter().filter_map(|key| node.get(key)) {
        check_binding(binding, primitives, problems);
    }
    // `undo` may also mention the primitive's facts, which are known only once it has run.
    node.get("does")
        .into_iter()
        .for_each(|does| check_variables(does, tool, problems));
}

fn check_binding(binding: &Node, primitives: &Primitives, problems: &mut Problems) {
    let [entry] = binding.entries() else {
        let problem = binding.place.problem("expected exactly one primitive");
        return problems
            .push(problem.help("write it as `{ press_keys: { keys: control+s } }`; a workflow can do several"));
    };
    let Some(schema) = primitives.schema(&entry.key) else {
        let problem = entry.place.problem(format!("unknown primitive `{}`", entry.key));
        return problems.push(problem.suggest(&entry.key, primitives.names()));
    };
    // Values may be templates, so only the keys can be checked before a call.
    let mut keys_only = schema.clone();
    let any = |(key, _): (&String, &Value)| (key.clone(), Value::Bool(true));
    keys_only["properties"] = schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .map(any)
        .collect::<Map<_, _>>()
        .into();
    keys_only["additionalProperties"] = false.into();
    problems.keep(entry.value.conform_to(&keys_only));
}

fn check_variables(node: &Node, tool: &Tool, problems: &mut Problems) {
    match &node.content {
        Content::Map(entries) => entries
            .iter()
            .for_each(|entry| check_variables(&entry.value, tool, problems)),
        Content::List(items) => items.iter().for_each(|item| check_variables(item, tool, problems)),
        Content::Scalar(Value::String(source)) if source.contains('{') => {
            let names = problems
                .keep(node.read::<Template>())
                .map(|template| template.variables());
            for name in names
                .iter()
                .flatten()
                .filter(|name| !tool.parameters.contains_key(*name))
            {
                let problem = node.place.problem(format!("`{}` has no parameter `{name}`", tool.name));
                problems.push(problem.suggest(name, tool.parameters.keys()));
            }
        }
        Content::Scalar(_) => {}
    }
}
