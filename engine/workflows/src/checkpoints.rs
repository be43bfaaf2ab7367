//! Unfinished runs on disk: one file a workflow, for its owner's eyes alone, and gone when the run ends.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use sayso_pipeline::Services;
use sayso_pipeline::data::{StateFile, write_atomically};
use serde::{Deserialize, Serialize};

use crate::run::Progress;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredRun<P> {
    version: u32,
    progress: P,
}

pub struct Checkpoints {
    pub folder: PathBuf,
}

impl Checkpoints {
    pub fn at(data_folder: &Path) -> Self {
        Self {
            folder: data_folder.join("runs"),
        }
    }

    pub(super) fn save(&self, progress: &Progress) -> io::Result<()> {
        write_atomically(
            &self.path(&progress.workflow),
            serde_json::to_vec(&StoredRun {
                version: VERSION,
                progress,
            })?,
        )
    }

    pub fn remove(&self, workflow: &str) {
        let path = self.path(workflow);
        if let Some(error) = fs::remove_file(&path)
            .err()
            .filter(|it| it.kind() != io::ErrorKind::NotFound)
        {
            log::warn!("{} could not be removed: {error}", path.display());
        }
    }

    pub(super) fn has(&self, workflow: &str) -> bool {
        self.path(workflow).exists()
    }

    /// Each with its age, oldest first. Those of another version are left alone, and damaged ones are set aside.
    pub(super) fn load(&self, services: &Services) -> Vec<(Progress, Duration)> {
        let read = |path: PathBuf| {
            let name = path.strip_prefix(&services.session.data_folder).ok()?.to_str()?;
            let file = name
                .ends_with(".json")
                .then(|| StateFile::new(&services.session.data_folder, name))?;
            let stored: StoredRun<Progress> = file.load(services).ok()??;
            let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
            (path == self.path(&stored.progress.workflow)).then_some((stored.progress, age))
        };
        let mut runs: Vec<_> = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|it| read(it.path()))
            .collect();
        runs.sort_by_key(|(_, age)| std::cmp::Reverse(*age));
        runs
    }

    fn path(&self, workflow: &str) -> PathBuf {
        self.folder.join(format!("{workflow}.json"))
    }
}
