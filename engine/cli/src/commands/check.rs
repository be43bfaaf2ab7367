//! `sayso check`.

use std::io::Write;

use anyhow::Result;
use sayso_pipeline::Ending;
use sayso_tools::tool::Catalog;

use crate::output;
use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    /// A name or a path [default: `pipeline:` in config.yaml, else local]
    pub pipeline: Option<String>,
    /// Change a stage's setting; may be given several times
    #[arg(long, value_name = "STAGE.KEY=VALUE")]
    pub set: Vec<String>,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    program
        .copies
        .warnings
        .iter()
        .for_each(|warning| output::remark(format!("warning: {warning}")));
    let services = program.services(program.session())?;
    let drawing = program
        .compile(args.pipeline.as_deref(), &args.set, &services)?
        .drawing();
    let (stages, links, tools) = (
        drawing.stages.len(),
        drawing.links.len(),
        Catalog::shared(&services)?.tools().count(),
    );
    writeln!(
        std::io::stdout(),
        "{} is valid: {stages} stages, {links} links, {tools} tools",
        drawing.name
    )?;
    Ok(Ending::AllWentWell)
}
