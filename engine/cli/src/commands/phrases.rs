//! `sayso phrases`: the page of what to say, from the tools as they are configured.

use std::io::Write;

use anyhow::Result;
use sayso_pipeline::Ending;

use crate::program::Program;

pub fn run(program: &Program) -> Result<Ending> {
    let page = sayso_skills::help::page(&*program.services(program.session())?)?;
    match writeln!(std::io::stdout(), "{}", page.trim_end()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Ending::AllWentWell),
    }
}
