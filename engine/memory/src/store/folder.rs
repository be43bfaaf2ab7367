//! The folder `memory`: `store.json` gives the format version, and names the one `graph-N` that counts.

use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use sayso_pipeline::data::write_atomically;
use serde_json::{Value, json};

use crate::error::{Error, Result};

pub const FORMAT_VERSION: u64 = 1;
const MANIFEST: &str = "store.json";

#[derive(Clone, Debug)]
pub struct Folder(PathBuf);

impl Folder {
    pub fn within(data_folder: &Path) -> Self {
        Self(data_folder.join("memory"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn is_absent(&self) -> bool {
        self.0.try_exists().is_ok_and(|exists| !exists)
    }

    /// `None` while another process holds the store. The lock goes with the file, or with the process.
    pub fn try_lock(&self) -> Result<Option<File>> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
        let lock = private_file(&self.0.join("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(std::fs::set_permissions(&self.0, PermissionsExt::from_mode(0o700)).map(|()| Some(lock))?),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// The generation that counts, or `None` for a store that has never been written.
    pub fn generation(&self) -> Result<Option<u64>> {
        let damaged = || {
            Error::Unavailable(format!(
                "the memory store's {MANIFEST} is missing or damaged; restore it, or erase the memory to start afresh"
            ))
        };
        let manifest: Value = match std::fs::read(self.0.join(MANIFEST)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return if self.graphs()?.is_empty() {
                    Ok(None)
                } else {
                    Err(damaged())
                };
            }
            bytes => serde_json::from_slice(&bytes?).map_err(|_| damaged())?,
        };
        match manifest["version"].as_u64().ok_or_else(damaged)? {
            ..=FORMAT_VERSION => manifest["generation"].as_u64().map(Some).ok_or_else(damaged),
            newer => Err(Error::Unavailable(format!(
                "the memory store has format version {newer}, and this Sayso reads up to {FORMAT_VERSION}; upgrade Sayso"
            ))),
        }
    }

    /// Makes this generation the one that counts, in one step.
    pub fn switch_to(&self, generation: u64) -> Result<()> {
        let manifest = json!({ "version": FORMAT_VERSION, "generation": generation });
        Ok(write_atomically(&self.0.join(MANIFEST), format!("{manifest}\n"))?)
    }

    /// Whether a later release wrote it, so that this one cannot know all that belongs to it.
    pub fn is_newer(&self) -> bool {
        let manifest = std::fs::read(self.0.join(MANIFEST)).unwrap_or_default();
        serde_json::from_slice::<Value>(&manifest).is_ok_and(|it| it["version"].as_u64() > Some(FORMAT_VERSION))
    }

    pub fn is_empty(&self) -> Result<bool> {
        Ok(self.graphs()?.is_empty() && !self.0.join(MANIFEST).exists())
    }

    /// Deletes every generation and the manifest. It needs no room on the disk, and no store that opens.
    pub fn erase(&self) -> Result<()> {
        self.graphs()?.iter().try_for_each(std::fs::remove_dir_all)?;
        match std::fs::remove_file(self.0.join(MANIFEST)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
            _ => Ok(()),
        }
    }

    /// Makes the generation's folder if it is not there.
    pub fn graph(&self, generation: u64) -> Result<PathBuf> {
        let path = self.0.join(format!("graph-{generation}"));
        DirBuilder::new().recursive(true).mode(0o700).create(&path)?;
        Ok(path)
    }

    /// Deletes earlier generations, and later ones that were never finished.
    pub fn keep_only(&self, generation: u64) -> Result<()> {
        let kept = self.graph(generation)?;
        for other in self.graphs()?.iter().filter(|path| **path != kept) {
            // The switch must be on the disk before what it replaced is gone.
            File::open(&self.0)?.sync_all()?;
            std::fs::remove_dir_all(other)?;
        }
        Ok(())
    }

    fn graphs(&self) -> Result<Vec<PathBuf>> {
        let entries = std::fs::read_dir(&self.0)?.collect::<Result<Vec<_>, _>>()?;
        let graphs = entries
            .iter()
            .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"graph-"));
        Ok(graphs.map(|entry| entry.path()).collect())
    }
}

fn private_file(path: &Path) -> std::io::Result<File> {
    OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(true)
        .mode(0o600)
        .open(path)
}
