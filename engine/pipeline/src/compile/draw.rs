//! A graph as plain data, and as text, Graphviz or Mermaid.

use serde::Serialize;

use super::Graph;
use crate::{SignalKind, Upload};

/// A running graph provides its own to the services.
#[derive(Clone, Debug, Serialize)]
pub struct Drawing {
    pub name: String,
    pub stages: Vec<DrawnStage>,
    pub links: Vec<DrawnLink>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DrawnStage {
    pub name: String,
    pub kind: String,
    pub sends: &'static [SignalKind],
    pub hears: &'static [SignalKind],
    pub uploads: Vec<Upload>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DrawnLink {
    pub from: String,
    pub output: &'static str,
    pub to: String,
    pub input: &'static str,
    pub carries: &'static str,
}

impl Graph {
    pub fn drawing(&self) -> Drawing {
        let stages = self.stages.iter().map(|stage| DrawnStage {
            name: stage.name.clone(),
            kind: stage.kind.clone(),
            sends: stage.blueprint.sends(),
            hears: stage.blueprint.hears(),
            uploads: stage.blueprint.uploads(),
        });
        let links = self.links.iter().map(|link| DrawnLink {
            from: self.stages[link.from.stage].name.clone(),
            output: self.port(link.from).name,
            to: self.stages[link.to.stage].name.clone(),
            input: self.port(link.to).name,
            carries: self.port(link.from).kind,
        });
        Drawing {
            name: self.name.clone(),
            stages: stages.collect(),
            links: links.collect(),
        }
    }
}

impl Drawing {
    pub fn to_text(&self) -> String {
        let block = |stage: &DrawnStage| {
            let links = self.links.iter().filter(|link| link.from == stage.name);
            let arrows: String = links
                .map(|link| format!("  {} -> {}.{}\n", link.output, link.to, link.input))
                .collect();
            let signals = signal_line("sends", stage.sends) + &signal_line("hears", stage.hears);
            format!("{} ({})\n{arrows}{signals}", stage.name, stage.kind)
        };
        let uploads: String = self
            .uploads()
            .map(|(from, it)| format!("  {from} -> {}: {}\n", it.to, it.what))
            .collect();
        let uploads = if uploads.is_empty() { "  nothing\n" } else { &uploads };
        format!(
            "{}\nSent over the network:\n{uploads}",
            self.stages.iter().map(block).collect::<String>()
        )
    }

    /// Each with the name of its stage.
    fn uploads(&self) -> impl Iterator<Item = (&str, &Upload)> {
        self.stages
            .iter()
            .flat_map(|stage| stage.uploads.iter().map(|upload| (stage.name.as_str(), upload)))
    }

    pub fn to_dot(&self) -> String {
        let stages = self
            .stages
            .iter()
            .map(|it| format!("  {:?} [label={:?}];\n", it.name, it.caption("\n")));
        let links = self
            .links
            .iter()
            .map(|it| format!("  {:?} -> {:?} [label={:?}];\n", it.from, it.to, it.carries));
        let uploads = self
            .uploads()
            .map(|(from, it)| format!("  {from:?} -> {:?} [label={:?}, style=dashed];\n", it.to, it.what));
        let body: String = stages.chain(links).chain(uploads).collect();
        format!("digraph {:?} {{\n  node [shape=box];\n{body}}}\n", self.name)
    }

    pub fn to_mermaid(&self) -> String {
        let id = |name: &str| {
            self.stages
                .iter()
                .position(|stage| stage.name == name)
                .unwrap_or_default()
        };
        let caption = |stage: &DrawnStage| stage.caption(": ").replace('"', "#quot;");
        let stages = self
            .stages
            .iter()
            .map(|it| format!("  s{}[\"{}\"]\n", id(&it.name), caption(it)));
        let links = self
            .links
            .iter()
            .map(|it| format!("  s{} -->|{}| s{}\n", id(&it.from), it.carries, id(&it.to)));
        let uploads = self.uploads().enumerate().map(|(number, (from, it))| {
            format!(
                "  s{} -.->|\"{}\"| u{number}([\"{}\"])\n",
                id(from),
                it.what,
                it.to.replace('"', "#quot;")
            )
        });
        format!(
            "flowchart TD\n{}",
            stages.chain(links).chain(uploads).collect::<String>()
        )
    }
}

fn signal_line(verb: &str, kinds: &[SignalKind]) -> String {
    let names: Vec<String> = kinds.iter().map(SignalKind::to_string).collect();
    if names.is_empty() {
        String::new()
    } else {
        format!("  {verb} {}\n", names.join(", "))
    }
}

impl DrawnStage {
    fn caption(&self, separator: &str) -> String {
        if self.name == self.kind {
            self.name.clone()
        } else {
            format!("{}{separator}{}", self.name, self.kind)
        }
    }
}
