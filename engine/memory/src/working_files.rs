//! Files beside the store that hold people's words for a while: paused workflows, kept dictation and the console's history.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use sayso_pipeline::data::StateFile;
use sayso_skills::dictation::KEPT_FILE;
use sayso_workflows::Checkpoints;
use serde_json::Value;

use crate::store::Subject;
use crate::traces::Traces;

/// Empty, and as old as the last forgetting.
const MARK: &str = "forgotten";
const HISTORY: &str = "console-history.json";

#[derive(Clone)]
pub struct WorkingFiles {
    data_folder: PathBuf,
}

impl WorkingFiles {
    pub fn at(data_folder: &Path) -> Self {
        Self {
            data_folder: data_folder.to_owned(),
        }
    }

    pub fn history(&self) -> StateFile {
        StateFile::new(&self.data_folder, HISTORY)
    }

    /// The damaged files that were set aside, whose names start like this.
    fn set_aside(&self, start: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.data_folder.join(StateFile::SET_ASIDE))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
            .map(|it| it.path())
            .collect()
    }

    fn histories(&self) -> Vec<PathBuf> {
        self.set_aside(HISTORY)
            .into_iter()
            .chain([self.history().path()])
            .collect()
    }

    /// When any process last forgot something. A console drops the turns from before then.
    pub fn last_forgetting(&self) -> Option<Timestamp> {
        self.data_folder
            .join(MARK)
            .metadata()
            .ok()?
            .modified()
            .ok()?
            .try_into()
            .ok()
    }

    /// Those that hold something of it.
    pub(crate) fn with(&self, traces: &Traces) -> Vec<PathBuf> {
        let runs = fs::read_dir(Checkpoints::at(&self.data_folder).folder)
            .into_iter()
            .flatten()
            .flatten();
        let holds = |path: &PathBuf| {
            let text = fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
            // Half a file, left by a crash, is searched as plain text.
            let content = text.map(|text| serde_json::from_str(&text).unwrap_or(Value::String(text)));
            content.is_ok_and(|content| content["turns"] != Value::Array(Vec::new()) && traces.is_in_file(&content))
        };
        let kept_words = self
            .set_aside(KEPT_FILE)
            .into_iter()
            .chain([self.data_folder.join(KEPT_FILE)]);
        let runs = runs.map(|entry| entry.path()).chain(self.set_aside("runs"));
        runs.chain(self.histories()).chain(kept_words).filter(holds).collect()
    }

    /// Returns how many held something of it. The history goes whole, since a turn about someone need not name them.
    pub(crate) fn forget(&self, subject: &Subject, traces: &Traces) -> io::Result<usize> {
        if *subject == Subject::Seeded {
            return Ok(0);
        }
        let holding = self.with(traces);
        fs::File::create(self.data_folder.join(MARK))?.set_modified(Timestamp::now().into())?;
        for path in holding.iter().chain(&self.histories()) {
            fs::remove_file(path).or_else(|error| {
                if error.kind() == ErrorKind::NotFound {
                    Ok(())
                } else {
                    Err(error)
                }
            })?;
        }
        Ok(holding.len())
    }
}
