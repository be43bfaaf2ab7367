//! What must hold of a linked graph: fed inputs, matching rates, no audio loop, and no room audio leaving unasked.

use super::{Graph, Link, LinkEnd};
use crate::data::Problems;
use crate::frames::Audio;
use crate::port::PortDirection;
use crate::{Payload, Rate};

pub(super) fn check_connected(graph: &Graph, doubtful: &[String], problems: &mut Problems) {
    for end in graph
        .ends()
        .filter(|end| !doubtful.contains(&graph.stages[end.stage].name))
    {
        let (port, label, place) = (graph.port(end), graph.label(end), &graph.stages[end.stage].place);
        if graph.links.iter().any(|link| link.from == end || link.to == end) {
            continue;
        }
        let is_partner = |other: &LinkEnd| {
            let theirs = graph.port(*other);
            other.stage != end.stage && theirs.kind == port.kind && theirs.direction != port.direction
        };
        let partner = graph
            .ends()
            .filter(is_partner)
            .min_by_key(|other| other.stage.abs_diff(end.stage));
        let partner = partner.map(|other| graph.label(other));
        let (fault, line) = match port.direction {
            PortDirection::In if !port.optional => ("nothing feeds", partner.map(|from| format!("{from} -> {label}"))),
            PortDirection::Out if port.must_be_read => ("nothing reads", partner.map(|to| format!("{label} -> {to}"))),
            _ => continue,
        };
        let cure = match line {
            Some(line) => format!("add a flow line such as `{line}`"),
            None => format!("add a stage that handles {}", port.kind),
        };
        let help = port.rule.map_or(cure.clone(), |rule| format!("{rule}; {cure}"));
        problems.push(place.problem(format!("{fault} `{label}`")).help(help));
    }
}

pub(super) fn check_rates(graph: &Graph, problems: &mut Problems) {
    for link in &graph.links {
        let Rate::Hz(wanted) = graph.port(link.to).rate else {
            continue;
        };
        let origins = upstream(graph, link.from, |output, input| {
            graph.port(output).rate == Rate::SameAs(input)
        });
        let given = origins.into_iter().find_map(|end| match graph.port(end).rate {
            Rate::Hz(rate) if rate != wanted => Some(kilohertz(rate)),
            Rate::Any => Some("audio at any rate".to_owned()),
            _ => None,
        });
        if let Some(given) = given {
            let (from, to) = (graph.label(link.from), graph.label(link.to));
            let problem = link.place.problem(format!(
                "`{from}` gives {given}, but `{to}` takes {}",
                kilohertz(wanted)
            ));
            problems.push(problem.help(format!("put a stage `{{ resample: {{ rate: {wanted} }} }}` before it")));
        }
    }
}

/// Audio that comes round again would never let the scheduler rest.
pub(super) fn check_loops(graph: &Graph, problems: &mut Problems) {
    let comes_round = |link: &&Link| {
        upstream(graph, link.from, |_, _| true)
            .iter()
            .any(|end| end.stage == link.to.stage)
    };
    if let Some(link) = graph
        .links
        .iter()
        .rev()
        .filter(|link| carries_audio(graph, link))
        .find(comes_round)
    {
        let problem = link
            .place
            .problem(format!("audio flows in a circle through `{}`", graph.label(link.to)));
        problems.push(problem.help("remove one of the arrows"));
    }
}

pub(super) fn check_privacy(graph: &Graph, problems: &mut Problems) {
    for link in graph
        .links
        .iter()
        .filter(|link| graph.port(link.to).leaves_machine && carries_audio(graph, link))
    {
        let is_source = |end: &LinkEnd| {
            !graph
                .links
                .iter()
                .any(|link| link.to.stage == end.stage && carries_audio(graph, link))
        };
        let origins = upstream(graph, link.from, |output, _| !graph.port(output).addressed_only);
        if origins
            .iter()
            .any(|end| is_source(end) && !graph.port(*end).addressed_only)
        {
            let to = graph.label(link.to);
            let problem = link
                .place
                .problem(format!("`{to}` would send everything said in the room to a provider"));
            problems.push(problem.help("put `wake` ahead of it, or allow this with `stream_room_audio: true`"));
        }
    }
}

/// `start`, and every output whose audio reaches it through stages where `passes(output, input name)`.
fn upstream(graph: &Graph, start: LinkEnd, passes: impl Fn(LinkEnd, &'static str) -> bool) -> Vec<LinkEnd> {
    let (mut found, mut next) = (vec![start], 0);
    while let Some(&output) = found.get(next) {
        for link in graph
            .links
            .iter()
            .filter(|link| link.to.stage == output.stage && carries_audio(graph, link))
        {
            if passes(output, graph.port(link.to).name) && !found.contains(&link.from) {
                found.push(link.from);
            }
        }
        next += 1;
    }
    found
}

fn carries_audio(graph: &Graph, link: &Link) -> bool {
    graph.port(link.from).kind == Audio::KIND
}

fn kilohertz(rate: u32) -> String {
    format!("{} kHz audio", f64::from(rate) / 1000.0)
}
