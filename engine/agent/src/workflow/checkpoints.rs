//! Unfinished runs on disk: one file a workflow, for its owner's eyes alone, and gone when the run ends.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::run::Progress;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<P> {
    version: u32,
    progress: P,
}

pub struct Checkpoints {
    pub folder: PathBuf,
}

impl Checkpoints {
    pub fn at(data_folder: &Path) -> Self {
        Self { folder: data_folder.join("runs") }
    }

    /// Only the mark that a call was sent must outlast a power cut, so only that waits for the disk.
    pub(super) fn save(&self, progress: &Progress) -> io::Result<()> {
        let bytes = serde_json::to_vec(&Stored { version: VERSION, progress })?;
        write_privately(&self.path(&progress.workflow), &bytes, progress.sent)
    }

    pub fn remove(&self, workflow: &str) {
        for path in [self.path(workflow), draft_of(&self.path(workflow))] {
            if let Some(error) = fs::remove_file(&path).err().filter(|it| it.kind() != io::ErrorKind::NotFound) {
                log::warn!("{} could not be removed: {error}", path.display());
            }
        }
    }

    pub(super) fn has(&self, workflow: &str) -> bool {
        self.path(workflow).exists()
    }

    /// Each with its age, oldest first. Those of another version are left alone.
    pub(super) fn load(&self) -> Vec<(Progress, Duration)> {
        let read = |path: PathBuf| {
            let stored: Stored<Progress> = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
            let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            (stored.version == VERSION && path == self.path(&stored.progress.workflow))
                .then_some((stored.progress, age))
        };
        let mut runs: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(|it| read(it.path())).collect();
        runs.sort_by_key(|(_, age)| std::cmp::Reverse(*age));
        runs
    }

    fn path(&self, workflow: &str) -> PathBuf {
        self.folder.join(format!("{workflow}.json"))
    }
}

fn draft_of(path: &Path) -> PathBuf {
    path.with_extension("part")
}

/// Whole or not at all.
pub fn write_privately(path: &Path, bytes: &[u8], durably: bool) -> io::Result<()> {
    let (folder, draft) = (path.parent().unwrap_or(path), draft_of(path));
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let mut file = File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
    file.write_all(bytes)?;
    if durably {
        file.sync_data()?;
    }
    fs::rename(&draft, path)?;
    if durably { File::open(folder)?.sync_all() } else { Ok(()) }
}
