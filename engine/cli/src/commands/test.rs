//! `sayso test`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use sayso_pipeline::Ending;
use sayso_pipeline::data::{DataFile, Node, Problems};

use crate::program::Program;
use crate::scenario::ScenarioFile;

#[derive(clap::Args)]
pub struct Args {
    /// Scenario files; `sayso schema scenario` describes them
    #[arg(required = true)]
    file: Vec<PathBuf>,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let read = |path: &PathBuf| -> Result<(ScenarioFile, Node), Problems> {
        let root = DataFile::read(path)?.yaml()?;
        Ok((root.read()?, root))
    };
    let mut problems = Problems::default();
    let files: Vec<_> = args.file.iter().filter_map(|path| problems.keep(read(path))).collect();
    let (mut passed, mut failed, mut out) = (0, 0, std::io::stdout());
    for (file, root) in problems.or(files)? {
        for (index, scenario) in file.scenarios.iter().enumerate() {
            if let Some(failure) = program.block_on(file.play(scenario, program))? {
                let place = root.place_of(&["scenarios", &index.to_string(), "steps", &failure.step.to_string()]);
                writeln!(out, "FAIL  {}\n  {place}: {}", scenario.name, failure.why)?;
                failed += 1;
            } else {
                writeln!(out, "ok    {}", scenario.name)?;
                passed += 1;
            }
        }
    }
    writeln!(out, "{passed} passed, {failed} failed")?;
    Ok(if failed == 0 {
        Ending::AllWentWell
    } else {
        Ending::FellShort
    })
}
