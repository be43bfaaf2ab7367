//! Starting a program that is the person's and not Sayso's.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use crate::{Error, Result};

/// Starts `command` so that it outlives Sayso, holds none of its pipes and sees none of its keys.
pub fn detach(command: &mut Command) -> Result<()> {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.to_string_lossy().ends_with("_API_KEY")) {
        command.env_remove(name);
    }
    let started = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn();
    let program = command.get_program().to_string_lossy();
    let mut child = started.map_err(|error| Error::failed(format!("{program} did not start: {error}")))?;
    // Left unwaited, it would stay as a zombie for as long as Sayso runs.
    std::thread::Builder::new()
        .name("launched app".into())
        .spawn(move || child.wait())
        .map_err(Error::failed)?;
    Ok(())
}
