//! The model cache. A file gets its real name only once its checksum is right, and a receipt beside it records that,
//! so a later start needs neither the network nor a hash.

mod catalog;
mod download;
mod spare;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context as _, Error, Result, anyhow};
use sha2::{Digest, Sha256};

pub use catalog::*;
pub(crate) use spare::{fetch_or_spare, lack_of};

const HUGGING_FACE: &str = "https://huggingface.co";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    /// Also the name of its folder in the cache.
    pub name: &'static str,
    pub about: &'static str,
    pub repository: &'static str,
    pub revision: &'static str,
    pub files: &'static [ModelFile],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModelFile {
    /// Within the repository.
    pub path: &'static str,
    pub size: u64,
    pub sha256: &'static str,
}

impl Model {
    pub fn size(&self) -> u64 {
        self.files.iter().map(|file| file.size).sum()
    }

    /// The error for a model that was fetched but does not load.
    pub fn unreadable(&self, cause: impl Display) -> Error {
        anyhow!(
            "The model {0} is damaged ({cause}). Run `sayso models {0}` to fetch it again.",
            self.name
        )
    }
}

impl ModelFile {
    /// Its name in the model's folder.
    pub fn name(&self) -> &'static str {
        self.path.rsplit_once('/').map_or(self.path, |(_, name)| name)
    }

    fn beside(&self, home: &Path, ending: &str) -> PathBuf {
        home.join(format!("{}.{ending}", self.name()))
    }

    /// Changes whenever the file is written to, or another version is pinned.
    fn receipt(&self, home: &Path) -> Option<String> {
        let about = home
            .join(self.name())
            .metadata()
            .ok()
            .filter(|about| about.len() == self.size)?;
        let written = about.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(format!("v1 {} {}\n", self.sha256, written.as_nanos()))
    }

    fn keep_receipt(&self, home: &Path) {
        // A read-only cache still works, at the cost of a hash at each start.
        let _ = self
            .receipt(home)
            .map(|receipt| fs::write(self.beside(home, "checked"), receipt));
    }

    fn is_sound(&self, home: &Path) -> bool {
        let Some(receipt) = self.receipt(home) else {
            return false;
        };
        if fs::read_to_string(self.beside(home, "checked")).is_ok_and(|kept| kept == receipt) {
            return true;
        }
        let is_sound = self.matches(&home.join(self.name())).unwrap_or(false);
        if is_sound {
            self.keep_receipt(home);
        }
        is_sound
    }

    fn matches(&self, path: &Path) -> io::Result<bool> {
        let (mut file, mut hash, mut block) = (File::open(path)?, Sha256::new(), vec![0; 1 << 18]);
        loop {
            match file.read(&mut block)? {
                0 => return Ok(hex::encode(hash.finalize()) == self.sha256),
                read => hash.update(&block[..read]),
            }
        }
    }
}

/// Whether the model is whole in the cache `folder`.
pub fn is_present(model: &Model, folder: &Path) -> bool {
    model.files.iter().all(|file| file.is_sound(&folder.join(model.name)))
}

/// Downloads whatever is missing or damaged, and returns the folder that holds the model's files. Blocks.
pub fn fetch(model: &Model, folder: &Path) -> Result<PathBuf> {
    let mirror = std::env::var("HF_ENDPOINT")
        .ok()
        .filter(|endpoint| !endpoint.trim().is_empty());
    fetch_from(mirror.as_deref().unwrap_or(HUGGING_FACE), model, folder)
}

/// [`fetch`], hashing every file whatever its receipt says.
pub fn repair(model: &Model, folder: &Path) -> Result<PathBuf> {
    for file in model.files {
        let _ = fs::remove_file(file.beside(&folder.join(model.name), "checked"));
    }
    fetch(model, folder)
}

fn fetch_from(endpoint: &str, model: &Model, folder: &Path) -> Result<PathBuf> {
    let home = folder.join(model.name);
    if is_present(model, folder) {
        return Ok(home);
    }
    let _lock = lock(&home).with_context(|| {
        format!(
            "I can't keep models in {}. Set SAYSO_MODELS to a folder that you can write to",
            folder.display()
        )
    })?;
    // Looked at again, since another process may have done the work while this one waited for the lock.
    for file in model.files.iter().filter(|file| !file.is_sound(&home)) {
        let (path, partial) = (home.join(file.name()), file.beside(&home, "part"));
        let state = if path.exists() { "damaged" } else { "missing" };
        let endpoint = endpoint.trim().trim_end_matches('/');
        let url = format!(
            "{endpoint}/{}/resolve/{}/{}",
            model.repository, model.revision, file.path
        );
        download::verified(&url, file, &partial)
            .and_then(|()| Ok(fs::rename(&partial, &path)?))
            .map_err(|cause| {
                anyhow!(
                    "The model {0} is {state}, and I couldn't download it from {endpoint}: {1}. \
                 Check the network, the disk space and HF_ENDPOINT, then run `sayso models {0}`.",
                    model.name,
                    cause.root_cause()
                )
            })?;
        file.keep_receipt(&home);
    }
    Ok(home)
}

/// Held until the file is dropped or the process ends.
fn lock(home: &Path) -> io::Result<File> {
    fs::create_dir_all(home)?;
    let file = File::create(home.join(".lock"))?;
    file.lock()?;
    Ok(file)
}
