//! What can be said: a spoken answer for the app in front, and a written page. Both come from the tools' own phrases.

use indexmap::{IndexMap, IndexSet};
use sayso_desktop::{Control, Role};
use sayso_interpreters::templates::{Grammar, Rule};
use sayso_language::dictation::capitalised;
use sayso_language::template::Pattern;
use sayso_language::{PhraseSet, words};
use sayso_pipeline::data::Problems;
use sayso_pipeline::{Assembly, Services};
use sayso_tools::action::{Action, Planning, Primitive, Primitives, Refusal};
use sayso_tools::actions::Answer;
use sayso_tools::actions::evidence::takes_text;
use sayso_tools::tool::{ParameterKind, Tool};
use sayso_tools::writing::orthography;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

/// As many as can be held in mind by ear.
const SPOKEN: usize = 5;
const WRITTEN: usize = 12;

pub fn register(assembly: &mut Assembly) {
    assembly.part::<Primitives>().add(Suggest);
}

/// The plainest way to say a pattern, with `mark` around the name of each slot. Of its optional words, only articles stay.
fn example(pattern: &Pattern, tool: &Tool, mark: &str, articles: &PhraseSet) -> Vec<String> {
    match pattern {
        Pattern::Word(word) if word == "i" || word.starts_with("i'") => vec![capitalised(word)],
        Pattern::Word(word) => vec![word.clone()],
        Pattern::List(_) => Vec::new(),
        Pattern::Slot(name) if tool.parameters[name].kind == ParameterKind::Choice => tool.parameters[name]
            .choices
            .keys()
            .take(1)
            .map(|value| value.replace('_', " "))
            .collect(),
        Pattern::Slot(name) => vec![format!("{mark}{}{mark}", name.replace('_', " "))],
        Pattern::Sequence(parts) => parts
            .iter()
            .flat_map(|part| example(part, tool, mark, articles))
            .collect(),
        Pattern::Either(parts) => {
            let first = parts
                .first()
                .map(|part| example(part, tool, mark, articles))
                .unwrap_or_default();
            if pattern.always_has(&|_| true) || articles.is(&first) {
                first
            } else {
                Vec::new()
            }
        }
    }
}

/// Each tool that has phrases, with an example of each.
fn examples<'g>(grammar: &'g Grammar, mark: &str) -> Vec<(&'g Tool, IndexSet<String>)> {
    let articles = &grammar.resolver.wording.names.articles;
    let of_tool = |rules: &'g [Rule]| {
        (
            &*rules[0].tool,
            rules
                .iter()
                .map(|rule| example(&rule.pattern, &rule.tool, mark, articles).join(" "))
                .collect(),
        )
    };
    grammar
        .rules
        .chunk_by(|a, b| a.tool.name == b.tool.name)
        .map(of_tool)
        .collect()
}

/// The name of the file that defines it.
fn topic(tool: &Tool) -> String {
    let name = std::path::Path::new(&*tool.place.file).file_stem().unwrap_or_default();
    name.to_string_lossy().replace(['_', '-'], " ")
}

/// The Markdown page of everything that can be said.
pub fn page(services: &Services) -> Result<String, Problems> {
    let (grammar, orthography) = (Grammar::shared(services)?, orthography(services)?);
    let mut topics = IndexMap::<String, Vec<Value>>::new();
    for (tool, phrases) in examples(&grammar, "*") {
        let choices = tool
            .parameters
            .values()
            .map(|it| it.choices.keys().map(|it| it.replace('_', " ")).collect());
        topics.entry(topic(tool)).or_default().push(json!({
            "phrases": phrases.iter().take(WRITTEN).collect::<Vec<_>>(),
            "description": tool.description.split_inclusive(". ").next().unwrap_or_default().trim(),
            "choices": choices.filter(|values: &Vec<String>| !values.is_empty()).collect::<Vec<_>>(),
            "in_dictation": orthography.is_correction(&tool.name),
        }));
    }
    let topics: Vec<Value> = topics
        .into_iter()
        .map(|(name, tools)| json!({ "name": name, "tools": tools }))
        .collect();
    let marks: Vec<Value> = orthography
        .style()
        .marks
        .iter()
        .map(|it| json!({ "write": it.write, "say": it.say }))
        .collect();
    let orders = services.library.yaml("tools/rules/listening.yaml")?.to_json();
    Ok(services.prompts.render(
        "help.page",
        json!({ "topics": topics, "marks": marks, "orders": orders }),
    ))
}

struct Suggest;

#[derive(Deserialize, JsonSchema)]
struct SuggestArgs {
    /// A word that the tools wanted have in their file's name, their own name or their description.
    topic: Option<String>,
}

impl Primitive for Suggest {
    const NAME: &'static str = "suggest_phrases";
    type Args = SuggestArgs;

    fn plan(&self, args: SuggestArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let grammar = Grammar::shared(planning.services).map_err(|_| Refusal::new("dictation.bad_rules", json!({})))?;
        let all = examples(&grammar, "");
        let stems = |text: &str| -> Vec<String> {
            let stem = |word: String| word.trim_end_matches("ing").trim_end_matches(['s', 'e']).to_owned();
            words::plain(text)
                .into_iter()
                .map(stem)
                .filter(|stem| stem.len() > 2)
                .collect()
        };
        let wanted = stems(args.topic.as_deref().unwrap_or_default());
        let mentions = |text: &str| stems(text).iter().any(|stem| wanted.contains(stem));
        let by_name = all
            .iter()
            .filter(|(tool, _)| mentions(&topic(tool)) || mentions(&tool.name));
        let fitting = by_name.chain(all.iter().filter(|(tool, _)| mentions(&tool.description)));

        // While numbers or the grid are up, their own phrases are the answer.
        let is_for_now = |rule: &&Rule| rule.tool.only_while.is_some() && grammar.applies(rule);
        let for_now: Vec<&str> = grammar
            .rules
            .iter()
            .filter(is_for_now)
            .map(|rule| rule.tool.name.as_str())
            .collect();
        let of_marks = all
            .iter()
            .filter(|(tool, _)| wanted.is_empty() && for_now.contains(&tool.name.as_str()));
        let phrases: IndexSet<&String> = fitting
            .chain(of_marks)
            .filter_map(|(_, phrases)| phrases.first())
            .collect();

        // Help is most wanted when nothing works, so a window that cannot be read still gets an answer.
        let screen = planning.world.screen().unwrap_or_default();
        let is_in_page = |control: &Control| screen.ancestors(control).any(|it| it.role == Role::Document);
        let names = |is_wanted: &dyn Fn(&Control) -> bool| {
            let is_usable = |it: &&Control| it.showing && !it.disabled && !it.name.is_empty() && is_wanted(it);
            let mut usable: Vec<&Control> = screen.controls.iter().filter(is_usable).collect();
            usable.sort_by_cached_key(|control| !is_in_page(control));
            let names: IndexSet<&String> = usable.into_iter().map(|control| &control.name).collect();
            names.into_iter().take(SPOKEN).collect::<Vec<_>>()
        };
        Ok(Box::new(Answer(json!({
            "phrases": phrases.iter().take(2 * SPOKEN).collect::<Vec<_>>(),
            "topics": all.iter().map(|(tool, _)| topic(tool)).collect::<IndexSet<_>>(),
            "app": screen.window.app.name,
            "buttons": names(&|control| control.pressable && !takes_text(control)),
            "fields": names(&takes_text),
            "in_text": screen.focused().is_some_and(|control| takes_text(control) && !control.secure),
            "dictating": planning.orthography()?.is_dictating(planning.turn.source),
        }))))
    }
}
