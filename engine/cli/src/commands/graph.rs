//! `sayso graph`.

use std::io::Write;

use anyhow::Result;
use sayso_pipeline::Ending;

use crate::program::Program;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    which: super::check::Args,
    #[arg(long, value_enum, default_value = "text")]
    format: DrawingFormat,
}

#[derive(Clone, clap::ValueEnum)]
enum DrawingFormat {
    Text,
    Dot,
    Mermaid,
    Json,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let services = program.services(program.session())?;
    let drawing = program
        .compile(args.which.pipeline.as_deref(), &args.which.set, &services)?
        .drawing();
    let text = match args.format {
        DrawingFormat::Text => drawing.to_text(),
        DrawingFormat::Dot => drawing.to_dot(),
        DrawingFormat::Mermaid => drawing.to_mermaid(),
        DrawingFormat::Json => serde_json::to_string_pretty(&drawing)? + "\n",
    };
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(Ending::AllWentWell)
}
