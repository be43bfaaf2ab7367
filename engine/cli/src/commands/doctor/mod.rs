//! `sayso doctor`: everything that a run depends on, with the cure for what is wrong.

mod desktop;
mod memory;
mod pipeline;
mod sound;

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use sayso_pipeline::compile::Graph;
use sayso_pipeline::data::Problems;
use sayso_pipeline::{Ending, Services};
use serde_json::Value;

use crate::program::Program;

/// In the order shown. A check may find several things, or nothing that applies.
const CHECKS: &[(&str, DoctorCheck)] = &[
    ("pipeline", pipeline::compiles),
    ("copies", pipeline::copies),
    ("keys", pipeline::keys),
    ("models", pipeline::models),
    ("folders", pipeline::folders),
    ("memory", memory::store),
    #[cfg(target_os = "macos")]
    ("permissions", desktop::permissions),
    ("display", desktop::display),
    ("accessibility", desktop::accessibility),
    ("microphone", sound::microphone),
    ("speaker", sound::speaker),
];

type DoctorCheck = fn(&Examination) -> Vec<Diagnosis>;

#[derive(clap::Args)]
pub struct Args {
    /// A name or a path [default: `pipeline:` in config.yaml, else local]
    pipeline: Option<String>,
    /// Change a stage's setting; may be given several times
    #[arg(long, value_name = "STAGE.KEY=VALUE")]
    set: Vec<String>,
}

/// What is being examined.
struct Examination<'a> {
    program: &'a Program,
    services: Arc<Services>,
    graph: Result<Graph, Problems>,
}

enum Diagnosis {
    Fine(String),
    /// Worth knowing, and no obstacle to a run.
    Note(String),
    /// What is wrong, and then its cure.
    Failure(String),
}

impl Examination<'_> {
    /// Each stage's kind and its settings as written; none if the pipeline does not compile.
    fn stages(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.graph.iter().flat_map(Graph::settings)
    }

    fn setting(&self, kind: &str, key: &str) -> Option<&str> {
        self.stages()
            .filter(|(own, _)| *own == kind)
            .find_map(|(_, settings)| settings[key].as_str())
    }
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let services = program.services(program.session())?;
    let setup = Examination {
        program,
        graph: program.compile(args.pipeline.as_deref(), &args.set, &services),
        services,
    };
    let (mut out, mut failures) = (std::io::stdout(), 0);
    for (subject, check) in CHECKS {
        for finding in check(&setup) {
            failures += usize::from(matches!(finding, Diagnosis::Failure(_)));
            let (mark, text) = match finding {
                Diagnosis::Fine(text) => ("ok", text),
                Diagnosis::Note(text) => ("note", text),
                Diagnosis::Failure(text) => ("FAIL", text),
            };
            let heading = format!("{mark:5} {subject:14}");
            writeln!(
                out,
                "{heading}{}",
                text.replace('\n', &format!("\n{}", " ".repeat(heading.len())))
            )?;
        }
    }
    match failures {
        0 => writeln!(out, "\nSayso is ready."),
        1 => writeln!(out, "\n1 thing needs fixing."),
        _ => writeln!(out, "\n{failures} things need fixing."),
    }?;
    Ok(if failures == 0 {
        Ending::AllWentWell
    } else {
        Ending::FellShort
    })
}
