//! Seatbelt, through `sandbox-exec`. Paths are passed as parameters, so they are never read as profile text.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use crate::policy::CredentialPaths;

const LAUNCHER: &str = "/usr/bin/sandbox-exec";
const PROFILE: &str = include_str!("read_only.sb");

pub fn is_available() -> bool {
    Path::new(LAUNCHER).is_file()
}

/// `program`, able to write only under `scratch` and to read anything but `hidden`. All paths are canonical.
pub fn confined(
    program: &str,
    scratch: &Path,
    hidden: &[PathBuf],
    credentials: &CredentialPaths,
) -> io::Result<Command> {
    let (mut command, mut profile) = (Command::new(LAUNCHER), PROFILE.to_owned());
    let mut define = |name: &str, path: &Path| {
        let mut definition = OsString::from(format!("-D{name}="));
        definition.push(path);
        command.arg(definition);
    };
    define("SCRATCH", scratch);
    for (index, path) in hidden.iter().enumerate() {
        define(&format!("HIDDEN_{index}"), path);
        profile += &format!("(deny file-read-data (subpath (param \"HIDDEN_{index}\")))\n");
    }
    let mut exceptions = String::new();
    for (index, pattern) in credentials.readable.iter().enumerate() {
        define(&format!("READABLE_{index}"), Path::new(pattern.as_str()));
        exceptions += &format!(" (require-not (regex (param \"READABLE_{index}\")))");
    }
    for (index, pattern) in credentials.unreadable.iter().enumerate() {
        define(&format!("UNREADABLE_{index}"), Path::new(pattern.as_str()));
        let fits = format!("(vnode-type REGULAR-FILE) (regex (param \"UNREADABLE_{index}\"))");
        profile += &format!("(deny file-read-data (require-all {fits}{exceptions}))\n");
    }
    command.args(["-p", &profile, "--", program]);
    Ok(command)
}

/// The profile already holds every limit.
pub fn spawn(command: &mut Command, _: &CredentialPaths) -> io::Result<Child> {
    command.spawn()
}
