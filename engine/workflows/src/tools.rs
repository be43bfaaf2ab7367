//! The primitives that start and steer workflows.

use std::sync::Arc;

use sayso_pipeline::data::{Library, Problem, Problems};
use sayso_tools::action::{Action, Planning, Primitive, Refusal};
use sayso_tools::actions::Answer;
use sayso_tools::resolve::Resolver;
use sayso_tools::tool::{Catalog, Phrase, Tool};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::file::{self, WorkflowFile};
use crate::program::Workflow;
use crate::state::{Steering, WorkflowCommand, WorkflowState};

const TOOL: &str = "run_workflow";

pub fn gives_orders(tool: &Tool) -> bool {
    tool.does.contains_key(StartWorkflow::NAME) || tool.does.contains_key(Steer::NAME)
}

/// The workflows that need no inputs. One that cannot be read is reported by the stage's check.
fn standing_alone(library: &Library) -> impl Iterator<Item = (String, WorkflowFile)> {
    let read = |(name, path): (String, String)| Some((name, library.yaml(&path).ok()?.read::<WorkflowFile>().ok()?));
    file::paths(library)
        .into_iter()
        .filter_map(read)
        .filter(|(_, file)| file.inputs.is_empty())
}

/// What is wrong with a workflow's phrase, and the cure.
pub fn phrase_fault(phrase: &str) -> Option<(String, String)> {
    match sayso_language::template::parse(phrase) {
        Err(fault) => Some((fault.message.to_string(), fault.help.to_string())),
        Ok(_) if phrase.contains('{') => Some((
            "a workflow's phrase takes no parameters".to_owned(),
            "write a tool that does `start_workflow`, as `tools/mail.yaml` does".to_owned(),
        )),
        Ok(_) => None,
    }
}

pub fn unreadable(problems: Problems) -> Refusal {
    let problem = &problems.0[0];
    let (file, line) = problem
        .place
        .as_ref()
        .map_or(("", 0), |it| (it.file.rsplit('/').next().unwrap_or(""), it.line));
    Refusal::new(
        "workflow.faulty",
        json!({ "file": file, "line": line, "cause": problem.message }),
    )
}

pub struct StartWorkflow;

#[derive(Deserialize, JsonSchema)]
pub struct StartArgs {
    name: String,
    #[serde(default)]
    with: Map<String, Value>,
}

impl Primitive for StartWorkflow {
    const NAME: &'static str = "start_workflow";
    type Args = StartArgs;

    /// Gives `run_workflow` the name, description and phrases of each workflow.
    fn bind(tool: &mut Tool, library: &Library) -> Result<(), Problem> {
        if tool.name != TOOL {
            return Ok(());
        }
        for (name, file) in standing_alone(library) {
            let with = Map::from_iter([("name".to_owned(), json!(name))]);
            let phrases = file.phrases.into_iter().filter(|phrase| phrase_fault(phrase).is_none());
            tool.phrases.extend(phrases.map(|say| Phrase::Preset {
                say,
                with: with.clone(),
            }));
            tool.description.push_str(&format!(" {name}: {}", file.description));
        }
        Ok(())
    }

    fn plan(&self, args: StartArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (services, library) = (planning.services, &planning.services.library);
        let (board, resolver) = (
            WorkflowState::shared(services).map_err(unreadable)?,
            Resolver::shared(services),
        );
        let (thesaurus, paths) = (
            &resolver.as_ref().map_err(|it| unreadable(it.clone()))?.thesaurus,
            file::paths(library),
        );
        let said = thesaurus.name_of(&board.wording.bare_name(&args.name));
        let cost = |name: &String| {
            let known = thesaurus.name_of(&board.wording.bare_name(&file::spoken(name)));
            let cost = thesaurus
                .fit(&said, &known)
                .or_else(|| thesaurus.fit_by_sound(&said, &known));
            if *name == args.name { Some(-1.0) } else { cost }
        };
        let nearest = paths
            .keys()
            .filter_map(|name| Some((cost(name)?, name)))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, name)) = nearest else {
            let known: Vec<_> = standing_alone(library).map(|(name, _)| file::spoken(&name)).collect();
            return Err(Refusal::new(
                "workflow.unknown",
                json!({ "name": args.name, "known": known }),
            ));
        };
        let catalog = Catalog::shared(services).map_err(unreadable)?;
        let program = Workflow::load(name, library, &catalog).map_err(unreadable)?;
        if let Some(input) = program.inputs.iter().find(|input| !args.with.contains_key(*input)) {
            return Err(Refusal::new(
                "workflow.needs_input",
                json!({ "name": file::spoken(name), "input": input }),
            ));
        }
        board.plan(planning.turn, WorkflowCommand::Start(Arc::new(program), args.with));
        Ok(Box::new(Answer(json!({ "workflow": name }))))
    }
}

pub struct Steer;

#[derive(Deserialize, JsonSchema)]
pub struct SteerArgs {
    how: Steering,
}

impl Primitive for Steer {
    const NAME: &'static str = "steer_workflow";
    type Args = SteerArgs;

    fn plan(&self, args: SteerArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        WorkflowState::shared(planning.services)
            .map_err(unreadable)?
            .plan(planning.turn, WorkflowCommand::Steer(args.how));
        Ok(Box::new(Answer(json!({}))))
    }
}
