//! `sayso init`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sayso_pipeline::Ending;

use crate::config::Config;
use crate::copies::{SCHEMA_POINTER, stamped};
use crate::program::Program;

const STARTING_CONFIG: &str = "\
# local, realtime, deepgram-jev, hybrid, or a file of your own.
pipeline: local
# hands-free, push-to-talk or awake.
mode: hands-free
wake: Harness
# Stage settings, as STAGE.KEY: VALUE. `sayso schema` describes them all.
set: {}
";

#[derive(clap::Args)]
pub struct Args {
    /// Where to write [default: the config folder, where the files take effect]
    dir: Option<PathBuf>,
}

pub fn run(args: Args, program: &Program) -> Result<Ending> {
    let folder = args.dir.unwrap_or_else(|| program.folders.config.clone());
    let schemas = super::schema::all(program);
    write_schemas(program, &folder)?;
    let library = &program.library;
    let shipped = library
        .shipped_names()
        .filter_map(|name| Some((name, library.shipped(name)?.text)));
    let (mut written, mut kept) = (0, 0);
    for (name, text) in shipped.chain([(Config::FILE, STARTING_CONFIG.to_owned())]) {
        let path = folder.join(name);
        if path.symlink_metadata().is_ok() {
            kept += 1;
            continue;
        }
        let fitting = schemas
            .iter()
            .filter(|(_, (files, _))| name.starts_with(files) && name.ends_with(".yaml"));
        let way_up = "../".repeat(name.matches('/').count());
        let schema = fitting.max_by_key(|(_, (files, _))| files.len());
        let pointer = schema.map(|(schema, _)| format!("{SCHEMA_POINTER}{way_up}schemas/{schema}.json\n"));
        let pointer = pointer.unwrap_or_default();
        write(
            &path,
            &if name == Config::FILE {
                pointer + &text
            } else {
                stamped(name, &pointer, &text)
            },
        )?;
        written += 1;
    }
    let mut out = std::io::stdout();
    writeln!(
        out,
        "Wrote {written} files to {}, and left {kept} that were there as they are.",
        folder.display()
    )?;
    if std::path::absolute(&folder)? != program.folders.config {
        writeln!(out, "To use them, set SAYSO_HOME to that folder.")?;
    }
    writeln!(out, "A file follows new releases until you edit it.")?;
    Ok(Ending::AllWentWell)
}

/// So that an editor does not hold refreshed copies to an earlier release's schemas.
pub fn refresh_schemas(program: &Program) {
    let folder = &program.folders.config;
    if program.copies.has_refreshed && folder.join("schemas").is_dir() {
        write_schemas(program, folder).unwrap_or_else(|error| log::warn!("{error:#}"));
    }
}

fn write_schemas(program: &Program, folder: &Path) -> Result<()> {
    for (name, (_, schema)) in super::schema::all(program) {
        write(&folder.join(format!("schemas/{name}.json")), &format!("{schema:#}\n"))?;
    }
    Ok(())
}

fn write(path: &Path, text: &str) -> Result<()> {
    let written = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))
}
