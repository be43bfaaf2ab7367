//! Turns pipeline YAML into a checked graph, or into every fault that it has.

mod draft;
mod draw;
mod flow;
mod rules;
mod schema;

use std::sync::Arc;

use serde_json::Value;

use crate::data::{DataFile, Node, Place, Problems};
use crate::stage::AnyBlueprint;
use crate::{Blueprint, Port, Registry, Services};
use draft::GraphDraft;
pub use draft::{Override, pipeline_names, stage_names};
pub use draw::{Drawing, DrawnLink, DrawnStage};
pub use schema::pipeline_schema;

/// A pipeline that is ready to run.
#[derive(Clone)]
pub struct Graph {
    pub name: String,
    pub(crate) stages: Vec<CompiledStage>,
    pub(crate) links: Vec<Link>,
}

#[derive(Clone)]
pub(crate) struct CompiledStage {
    pub name: String,
    pub kind: String,
    pub settings: Value,
    pub place: Place,
    pub ports: Vec<Port>,
    pub blueprint: Arc<dyn AnyBlueprint>,
}

/// One port of one stage, by position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LinkEnd {
    pub stage: usize,
    pub port: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Link {
    pub from: LinkEnd,
    pub to: LinkEnd,
    pub place: Place,
}

impl Graph {
    /// The names of the stages of one kind.
    pub fn stages_of_kind<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a str> {
        self.stages
            .iter()
            .filter(move |stage| stage.kind == kind)
            .map(|stage| stage.name.as_str())
    }

    /// Each stage's kind, and the settings that were given for it.
    pub fn settings(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.stages.iter().map(|stage| (stage.kind.as_str(), &stage.settings))
    }

    pub(crate) fn add<B: Blueprint>(&mut self, name: &str, blueprint: B) {
        let (name, kind, ports) = (name.to_owned(), B::KIND.to_owned(), Blueprint::ports(&blueprint));
        self.stages.push(CompiledStage {
            name,
            kind,
            settings: Value::Null,
            place: Place::default(),
            ports,
            blueprint: Arc::new(blueprint),
        });
    }

    pub(crate) fn ends(&self) -> impl Iterator<Item = LinkEnd> {
        self.stages
            .iter()
            .enumerate()
            .flat_map(|(stage, it)| (0..it.ports.len()).map(move |port| LinkEnd { stage, port }))
    }

    pub(crate) fn port(&self, end: LinkEnd) -> &Port {
        &self.stages[end.stage].ports[end.port]
    }

    /// `stage.port`, as YAML names it.
    pub(crate) fn label(&self, end: LinkEnd) -> String {
        format!("{}.{}", self.stages[end.stage].name, self.port(end).name)
    }
}

/// Compiles the pipeline with this name or path. Later overrides win.
pub fn compile(
    pipeline: &str,
    overrides: &[Override],
    registry: &Registry,
    services: &Arc<Services>,
) -> Result<Graph, Problems> {
    let mut problems = Problems::default();
    let mut draft = GraphDraft::open(pipeline, &services.library, &mut problems)?;
    overrides.iter().for_each(|change| draft.apply(change, &mut problems));
    let (graph, doubtful) = assemble(&draft, registry, services, &mut problems);
    if !draft.is_partial {
        rules::check_connected(&graph, &doubtful, &mut problems);
    }
    problems.or(graph)
}

/// Compiles YAML whose inputs may be left unfed, for a [`crate::Rig`].
pub fn compile_fragment(yaml: &str, registry: &Registry, services: &Arc<Services>) -> Result<Graph, Problems> {
    let mut problems = Problems::default();
    let file = DataFile {
        shown_as: "fragment".into(),
        text: yaml.to_owned(),
    };
    let draft = GraphDraft::from_text(&file, &services.library, &mut problems);
    let (graph, _) = assemble(&draft, registry, services, &mut problems);
    problems.or(graph)
}

/// Also returns the stages whose links are in doubt because of a fault that is already reported.
fn assemble(
    draft: &GraphDraft,
    registry: &Registry,
    services: &Arc<Services>,
    problems: &mut Problems,
) -> (Graph, Vec<String>) {
    let mut graph = Graph {
        name: draft.name.clone(),
        stages: Vec::new(),
        links: Vec::new(),
    };
    for (name, stage) in &draft.stages {
        let Some(kind) = registry.kinds.get(stage.kind.as_str()) else {
            let problem = stage.place.problem(format!("unknown kind of stage `{}`", stage.kind));
            problems.push(problem.suggest(&stage.kind, registry.kinds.keys()));
            continue;
        };
        // With its default settings, a stage whose own are wrong can still have its links checked.
        let defaults = || (kind.read)(&Node::from_json(&Value::Null, &stage.place)).ok();
        let Some(blueprint) = problems.keep((kind.read)(&stage.settings)).or_else(defaults) else {
            continue;
        };
        for mut problem in blueprint.check(services).err().unwrap_or_default().0 {
            problem.place.get_or_insert_with(|| stage.place.clone());
            problems.push(problem);
        }
        let (name, kind, place) = (name.clone(), stage.kind.clone(), stage.place.clone());
        graph.stages.push(CompiledStage {
            name,
            kind,
            settings: stage.settings.to_json(),
            place,
            ports: blueprint.ports(),
            blueprint,
        });
    }
    let doubtful = flow::link(&mut graph, draft, problems);
    rules::check_rates(&graph, problems);
    rules::check_loops(&graph, problems);
    if !draft.streams_room_audio {
        rules::check_privacy(&graph, problems);
    }
    (graph, doubtful)
}
