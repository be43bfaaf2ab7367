//! The files that a plain `rm` would delete, so that the question can count them and the yes covers only those.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sayso_shell::{End, Job, Policy, Trust};
use serde_json::{Value, json};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FolderEntry {
    path: PathBuf,
    is_folder: bool,
    inode: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct FileListing(BTreeSet<FolderEntry>);

impl FileListing {
    /// `None` unless the line does nothing but delete files that exist.
    pub fn deleted_by(line: &str, policy: &Policy, folder: &Path) -> Option<Self> {
        let operands = policy.judge(line).deletes;
        // Bash itself expands the patterns, in the sandbox.
        let line = format!("printf '%s\\0' {}", operands.first().map(|_| operands.join(" "))?);
        let ran = Job {
            policy,
            line: &line,
            folder,
            trust: Trust::Confined,
        }
        .run(|| false)
        .ok()?;
        // A name that is not UTF-8 could not be looked up, and so would not be counted.
        if ran.end != End::Exited(0) || ran.output.contains(char::REPLACEMENT_CHARACTER) {
            return None;
        }
        let entry = |name: &str| {
            let path = folder.join(name);
            let about = path.symlink_metadata().ok()?;
            Some(FolderEntry {
                path,
                is_folder: about.is_dir(),
                inode: about.ino(),
            })
        };
        let entries: BTreeSet<_> = ran
            .output
            .split('\0')
            .filter(|name| !name.is_empty())
            .filter_map(entry)
            .collect();
        (!entries.is_empty()).then_some(Self(entries))
    }

    pub fn any_is_left(&self) -> bool {
        self.0.iter().any(|entry| entry.path.symlink_metadata().is_ok())
    }

    pub fn facts(&self) -> Value {
        let name = |path: &Path| {
            path.file_name()
                .unwrap_or(path.as_os_str())
                .to_string_lossy()
                .into_owned()
        };
        let parents: BTreeSet<_> = self.0.iter().filter_map(|entry| entry.path.parent()).collect();
        let folders = self.0.iter().filter(|entry| entry.is_folder).count();
        json!({
            "name": self.0.first().filter(|_| self.0.len() == 1).map(|entry| name(&entry.path)),
            "count": self.0.len() - folders,
            "folders": folders,
            "place": parents.first().filter(|_| parents.len() == 1).map(|parent| name(parent)),
        })
    }
}
