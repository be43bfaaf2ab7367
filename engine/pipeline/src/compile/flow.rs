//! Flow lines: `a -> b.port -> c`. An arrow joins each output on its left to the input on its right of the same kind.

use super::draft::GraphDraft;
use super::{Graph, Link, LinkEnd};
use crate::data::{Place, Problem, Problems};
use crate::port::PortDirection;

/// Adds the links of every flow line. Returns the stages beside an arrow that could not be linked.
pub(super) fn link(graph: &mut Graph, draft: &GraphDraft, problems: &mut Problems) -> Vec<String> {
    let mut doubtful = Vec::new();
    for (place, line) in &draft.flow {
        let line = line.replace('→', "->");
        let steps: Vec<FlowStep> = line.split("->").map(FlowStep::parse).collect();
        if steps.len() < 2 || steps.iter().any(|step| step.stage.is_empty()) {
            let problem = place.problem(format!(
                "`{line}` is not a flow: it needs a stage on each side of every `->`"
            ));
            problems.push(problem.help("write it as `first -> second` or `first.output -> second.input`"));
            doubtful.extend(draft.stages.keys().filter(|name| line.contains(name.as_str())).cloned());
            continue;
        }
        for step in steps
            .iter()
            .filter(|step| !draft.stages.contains_key(step.stage) && !draft.is_partial)
        {
            let known = || draft.stages.keys().map(String::as_str);
            problems.push(
                place
                    .problem(format!("unknown stage `{}`", step.stage))
                    .suggest(step.stage, known()),
            );
            doubtful.extend(crate::data::nearest(step.stage, known()).map(str::to_owned));
        }
        for (position, pair) in steps.windows(2).enumerate() {
            // In the middle of a line, a port is the one that the arrow enters.
            let from = if position == 0 {
                pair[0]
            } else {
                FlowStep { port: None, ..pair[0] }
            };
            match join(graph, from, pair[1], place).and_then(|joined| problems.keep(joined)) {
                Some(links) => links.into_iter().for_each(|link| add(graph, link)),
                None => doubtful.extend(pair.iter().map(|step| step.stage.to_owned())),
            }
        }
    }
    link_the_rest(graph);
    doubtful
}

fn link_the_rest(graph: &mut Graph) {
    let is_unfed = |to: &LinkEnd| graph.port(*to).links_itself && graph.links.iter().all(|link| link.to != *to);
    let mut links = Vec::new();
    for to in graph.ends().filter(is_unfed) {
        let feeds = |from: &LinkEnd| {
            (graph.port(*from).direction, graph.port(*from).kind) == (PortDirection::Out, graph.port(to).kind)
        };
        links.extend(graph.ends().filter(feeds).map(|from| Link {
            from,
            to,
            place: graph.stages[to.stage].place.clone(),
        }));
    }
    graph.links.extend(links);
}

#[derive(Clone, Copy)]
struct FlowStep<'line> {
    stage: &'line str,
    port: Option<&'line str>,
}

impl<'line> FlowStep<'line> {
    fn parse(text: &'line str) -> Self {
        match text.split_once('.') {
            Some((stage, port)) => Self {
                stage: stage.trim(),
                port: Some(port.trim()),
            },
            None => Self {
                stage: text.trim(),
                port: None,
            },
        }
    }

    /// The ports that it may mean. `None` if the stage is unknown or did not compile.
    fn ends(self, graph: &Graph, direction: PortDirection, place: &Place) -> Option<Result<Vec<LinkEnd>, Problem>> {
        let stage = graph.stages.iter().position(|stage| stage.name == self.stage)?;
        let all = (0..graph.stages[stage].ports.len()).map(|port| LinkEnd { stage, port });
        let facing: Vec<LinkEnd> = all.filter(|end| graph.port(*end).direction == direction).collect();
        let Some(name) = self.port else { return Some(Ok(facing)) };
        let named = facing
            .iter()
            .find(|end| graph.port(**end).name == name)
            .map(|end| vec![*end]);
        Some(named.ok_or_else(|| {
            let side = if direction == PortDirection::In {
                "input"
            } else {
                "output"
            };
            let problem = place.problem(format!("`{}` has no {side} `{name}`", self.stage));
            problem.suggest(name, facing.iter().map(|end| graph.port(*end).name))
        }))
    }
}

fn join(graph: &Graph, from: FlowStep, to: FlowStep, place: &Place) -> Option<Result<Vec<Link>, Problem>> {
    let (outputs, inputs) = (
        from.ends(graph, PortDirection::Out, place)?,
        to.ends(graph, PortDirection::In, place)?,
    );
    Some(outputs.and_then(|outputs| {
        let (inputs, mut links) = (inputs?, Vec::<Link>::new());
        for &from in &outputs {
            let fits = |to: &&LinkEnd| graph.port(**to).kind == graph.port(from).kind;
            // Where a stage has several ports of one kind, a bare arrow means the first.
            if let Some(&to) = inputs
                .iter()
                .find(fits)
                .filter(|to| links.iter().all(|link| link.to != **to))
            {
                links.push(Link {
                    from,
                    to,
                    place: place.clone(),
                });
            }
        }
        if links.is_empty() {
            Err(mismatch(graph, (from, &outputs), (to, &inputs), place))
        } else {
            Ok(links)
        }
    }))
}

fn mismatch(
    graph: &Graph,
    (from, outputs): (FlowStep, &[LinkEnd]),
    (to, inputs): (FlowStep, &[LinkEnd]),
    place: &Place,
) -> Problem {
    let kinds = |ends: &[LinkEnd]| match ends {
        [] => "nothing".to_owned(),
        ends => ends
            .iter()
            .map(|end| graph.port(*end).kind)
            .collect::<Vec<_>>()
            .join(", "),
    };
    let (left, right, gives, takes) = (from.stage, to.stage, kinds(outputs), kinds(inputs));
    let problem = place.problem(format!(
        "`{left}` cannot feed `{right}`: it gives {gives}, and `{right}` takes {takes}"
    ));
    if let Some(rule) = inputs.iter().find_map(|end| graph.port(*end).rule) {
        return problem.help(rule);
    }
    let has = |ports: &[crate::Port], direction, ends: &[LinkEnd]| {
        ports
            .iter()
            .any(|port| port.direction == direction && ends.iter().any(|end| graph.port(*end).kind == port.kind))
    };
    let bridge = graph
        .stages
        .iter()
        .find(|stage| has(&stage.ports, PortDirection::In, outputs) && has(&stage.ports, PortDirection::Out, inputs));
    match bridge {
        Some(stage) => problem.help(format!("put `{}` between them", stage.name)),
        None => problem.help("`sayso graph` shows how the shipped pipelines are wired"),
    }
}

fn add(graph: &mut Graph, link: Link) {
    if !graph
        .links
        .iter()
        .any(|known| (known.from, known.to) == (link.from, link.to))
    {
        graph.links.push(link);
    }
}
