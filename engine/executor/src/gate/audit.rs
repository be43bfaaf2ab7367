//! The record of every verdict: `audit.jsonl` in the data folder, for its owner's eyes alone.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use sayso_pipeline::Services;
use sayso_pipeline::data::write_atomically;
use sayso_tools::action::add_facts;
use serde_json::{Value, json};

/// The `version` of each line.
const VERSION: u32 = 1;
/// Lines kept in memory while the file cannot be written. Beyond it the newest are dropped.
const UNWRITTEN_LIMIT: usize = 4096;
const OWNER_ONLY: u32 = 0o600;

pub struct Audit {
    folder: PathBuf,
    unwritten: Mutex<Vec<String>>,
}

impl Audit {
    pub const FILE: &str = "audit.jsonl";

    /// The log in this data folder, for a process in which no gate runs.
    pub fn at(data_folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: data_folder.into(),
            unwritten: Mutex::default(),
        }
    }

    /// The run's one log.
    pub fn shared(services: &Services) -> Arc<Self> {
        let Ok(audit) =
            services.shared::<_, std::convert::Infallible>(|| Ok(Arc::new(Self::at(&services.session.data_folder))));
        audit
    }

    /// Never touches the disk.
    pub(super) fn note(&self, entry: Value) {
        let mut line = serde_json::Map::new();
        add_facts(&mut line, json!({ "version": VERSION, "time": jiff::Timestamp::now() }));
        add_facts(&mut line, entry);
        let mut unwritten = self.unwritten.lock();
        if unwritten.len() < UNWRITTEN_LIMIT {
            unwritten.push(format!("{}\n", Value::Object(line)));
        }
    }

    /// Appends what has been noted. Blocks.
    pub(super) fn flush(&self) -> io::Result<()> {
        let _lock = self.lock()?;
        self.append()
    }

    /// Rewrites the log without the lines for which `is_forgotten` holds, and returns how many those were.
    /// Each line is JSON text. Safe beside a running Sayso. Blocks.
    pub fn forget(&self, is_forgotten: impl Fn(&str) -> bool) -> io::Result<usize> {
        let _lock = self.lock()?;
        // Waiting lines are not appended first, since forgetting must work on a full disk.
        let mut unwritten = self.unwritten.lock();
        let mut forgotten = unwritten.extract_if(.., |line| is_forgotten(line.trim_end())).count();
        drop(unwritten);
        let (path, mut kept) = (self.folder.join(Self::FILE), Vec::new());
        for line in BufReader::new(open(&path)?).split(b'\n') {
            let line = line?;
            if is_forgotten(&String::from_utf8_lossy(&line)) {
                forgotten += 1;
            } else {
                kept.extend(line.into_iter().chain(*b"\n"));
            }
        }
        write_atomically(&path, kept)?;
        Ok(forgotten)
    }

    /// A file of its own, since forgetting replaces the log.
    fn lock(&self) -> io::Result<File> {
        std::fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(&self.folder)?;
        let lock = open(&self.folder.join("audit.lock"))?;
        lock.lock().map(|()| lock)
    }

    fn append(&self) -> io::Result<()> {
        let mut log = open(&self.folder.join(Self::FILE))?;
        let lines = self.unwritten.lock().clone();
        // A crash or a full disk may have left half a line.
        let mut last = *b"\n";
        log.read_at(&mut last, log.metadata()?.len().saturating_sub(1))?;
        log.write_all((if last == *b"\n" { String::new() } else { "\n".to_owned() } + &lines.concat()).as_bytes())?;
        self.unwritten.lock().drain(..lines.len());
        Ok(())
    }
}

fn open(path: &Path) -> io::Result<File> {
    let file = OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .mode(OWNER_ONLY)
        .open(path)?;
    file.set_permissions(PermissionsExt::from_mode(OWNER_ONLY))
        .map(|()| file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_wait_are_bounded_and_start_on_a_line_of_their_own() {
        let folder = tempfile::tempdir().unwrap();
        let (audit, path) = (Audit::at(folder.path()), folder.path().join(Audit::FILE));
        std::fs::write(&path, "{\"half").unwrap();
        (0..=UNWRITTEN_LIMIT).for_each(|_| audit.note(json!({})));
        audit.flush().unwrap();
        assert_eq!(
            std::fs::read_to_string(path).unwrap().lines().count(),
            1 + UNWRITTEN_LIMIT
        );
    }

    #[test]
    fn forgetting_beside_a_writer_removes_only_what_it_should() {
        let folder = tempfile::tempdir().unwrap();
        let (running, other) = (Audit::at(folder.path()), Audit::at(folder.path()));
        std::fs::write(folder.path().join(Audit::FILE), "{\"half\":\"Zoë").unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for number in 0..100 {
                    running.note(json!({ "number": number, "who": if number % 2 == 0 { "Ann" } else { "Zoë" } }));
                    running.flush().unwrap();
                }
            });
            (0..10).for_each(|_| _ = other.forget(|line| line.contains("Zoë")).unwrap());
        });
        running.note(json!({ "who": "Zoë" }));
        assert!(running.forget(|line| line.contains("Zoë")).unwrap() >= 1);
        running.flush().unwrap();

        let path = folder.path().join(Audit::FILE);
        let lines = std::fs::read_to_string(&path).unwrap();
        let numbers = lines
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()["number"].as_u64());
        assert!(numbers.eq((0..100).step_by(2).map(Some)), "{lines}");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
