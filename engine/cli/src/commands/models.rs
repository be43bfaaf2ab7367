//! `sayso models`.

use std::io::Write;

use anyhow::Result;
use sayso_audio::models::{self, Model};
use sayso_pipeline::Ending;
use sayso_pipeline::data::Problem;

use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    /// The models to download, or to check and repair [default: those that the shipped pipelines use]
    names: Vec<String>,
    /// Every model
    #[arg(long, conflicts_with = "names")]
    all: bool,
    /// Download nothing
    #[arg(long, conflicts_with_all = ["names", "all"])]
    list: bool,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let folder = &program.folders.models;
    let wanted = match args {
        Args { list: true, .. } => Vec::new(),
        Args { all: true, .. } => models::ALL.to_vec(),
        Args { names, .. } if names.is_empty() => models::DEFAULTS.to_vec(),
        Args { names, .. } => names.iter().map(|name| named(name)).collect::<Result<_, _>>()?,
    };
    for model in &wanted {
        models::repair(model, folder)?;
    }
    let mut out = std::io::stdout().lock();
    writeln!(out, "Models in {}", folder.display())?;
    for model in models::ALL {
        let state = if models::is_present(&model, folder) {
            "ready"
        } else {
            "missing"
        };
        writeln!(
            out,
            "{:16} {state:8} {:4} MB  {}",
            model.name,
            model.size().div_ceil(1_000_000),
            model.about
        )?;
    }
    Ok(Ending::AllWentWell)
}

fn named(name: &str) -> Result<Model, Problem> {
    let unknown = || Problem::new(format!("unknown model `{name}`")).suggest(name, models::ALL.map(|model| model.name));
    models::ALL
        .into_iter()
        .find(|model| model.name == name)
        .ok_or_else(unknown)
}
