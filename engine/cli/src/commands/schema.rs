//! `sayso schema`.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use sayso_pipeline::Ending;
use sayso_pipeline::compile::pipeline_schema;
use sayso_pipeline::data::Problem;
use serde_json::Value;

use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    /// The kind of file, such as pipeline, tools, prompts, config or scenario
    #[arg(default_value = "pipeline")]
    kind: String,
    /// List the kinds, each with the files that it describes
    #[arg(long)]
    list: bool,
}

/// Each schema by name, with the start of the names of the files that it describes.
pub fn all(program: &Program) -> BTreeMap<&'static str, (&'static str, Value)> {
    let prompts = schemars::schema_for!(BTreeMap<String, String>).to_value();
    let own = [
        ("pipeline", ("pipelines/", pipeline_schema(&program.assembly.stages))),
        ("prompts", ("prompts/", prompts)),
    ];
    program.assembly.schemas.clone().into_iter().chain(own).collect()
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let (schemas, mut out) = (all(program), std::io::stdout());
    if args.list {
        schemas
            .iter()
            .try_for_each(|(name, (files, _))| writeln!(out, "{name}\t{files}"))?;
    } else {
        let unknown =
            || Problem::new(format!("there is no schema `{}`", args.kind)).suggest(&args.kind, schemas.keys());
        writeln!(out, "{:#}", schemas.get(args.kind.as_str()).ok_or_else(unknown)?.1)?;
    }
    Ok(Ending::AllWentWell)
}
