//! Versioned JSON files in the data folder. One that cannot be understood is never written over.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::{error, fmt};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::write_atomically;
use crate::Services;

const VERSION: u64 = 1;

#[derive(Clone, Debug)]
pub struct StateFile {
    data_folder: PathBuf,
    name: String,
}

/// Its text is a sentence for the person, with the cure.
#[derive(Debug)]
pub struct StateError {
    pub name: String,
    pub fault: StateFault,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateFault {
    Damaged,
    Newer,
    Unreadable(ErrorKind),
    Unwritable(ErrorKind),
}

impl StateFile {
    /// The folder, within the data folder, that damaged files are moved to.
    pub const SET_ASIDE: &str = "damaged";

    pub fn new(data_folder: &Path, name: impl Into<String>) -> Self {
        Self {
            data_folder: data_folder.to_owned(),
            name: name.into(),
        }
    }

    pub fn path(&self) -> PathBuf {
        self.data_folder.join(&self.name)
    }

    /// `None` if there is no such file.
    pub fn read<T: DeserializeOwned>(&self) -> Result<Option<T>, StateError> {
        let bytes = match fs::read(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| self.error(StateFault::Unreadable(error.kind())))?,
        };
        let content: Value = serde_json::from_slice(&bytes).unwrap_or_default();
        match content["version"].as_u64() {
            Some(..=VERSION) => serde_json::from_value(content)
                .map(Some)
                .map_err(|_| self.error(StateFault::Damaged)),
            Some(_) => Err(self.error(StateFault::Newer)),
            None => Err(self.error(StateFault::Damaged)),
        }
    }

    /// [`Self::read`], but a damaged file is set aside and counts as absent.
    pub fn read_or_set_aside<T: DeserializeOwned>(&self) -> Result<Option<T>, StateError> {
        self.read_or_else(|| {
            log::warn!(
                "{} was damaged, and is now in the folder `{}`",
                self.name,
                Self::SET_ASIDE
            )
        })
    }

    /// [`Self::read_or_set_aside`] for a stage that is being built: the person is told aloud.
    pub fn load<T: DeserializeOwned>(&self, services: &Services) -> Result<Option<T>, StateError> {
        self.read_or_else(|| {
            services.announce(
                services
                    .prompts
                    .render("engine.set_aside", json!({ "file": self.name })),
            );
        })
    }

    fn read_or_else<T: DeserializeOwned>(&self, tell: impl FnOnce()) -> Result<Option<T>, StateError> {
        match self.read() {
            Err(StateError {
                fault: StateFault::Damaged,
                ..
            }) => self.set_aside().map(|()| {
                tell();
                None
            }),
            read => read,
        }
    }

    /// `content` must be written as a JSON object.
    pub fn write<T: Serialize + DeserializeOwned>(&self, content: &T) -> Result<(), StateError> {
        self.read_or_set_aside::<T>()?;
        let write = || {
            let mut object = Map::from_iter([("version".to_owned(), Value::from(VERSION))]);
            object.extend(serde_json::from_value::<Map<String, Value>>(serde_json::to_value(
                content,
            )?)?);
            write_atomically(&self.path(), serde_json::to_vec_pretty(&object)?)
        };
        write().map_err(|error| self.unwritable(&error))
    }

    /// Moves the file to a name that no earlier one has.
    pub fn set_aside(&self) -> Result<(), StateError> {
        let (folder, name) = (self.data_folder.join(Self::SET_ASIDE), self.name.replace('/', "-"));
        let mut names = (1_u32..).map(|number| folder.join(format!("{name}.{number}")));
        let free = names.find(|path| !path.exists()).expect("the numbers never end");
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
        made.and_then(|()| fs::rename(self.path(), free))
            .map_err(|error| self.unwritable(&error))
    }

    /// Removes the file, and any copy of it that was set aside.
    pub fn erase(&self) -> Result<(), StateError> {
        let stem = format!("{}.", self.name.replace('/', "-"));
        let aside = fs::read_dir(self.data_folder.join(Self::SET_ASIDE))
            .into_iter()
            .flatten()
            .flatten();
        let copies = aside.filter(|entry| entry.file_name().to_string_lossy().starts_with(&stem));
        let mut paths = copies
            .map(|entry| entry.path())
            .chain(Some(self.path()).filter(|path| path.exists()));
        paths
            .try_for_each(fs::remove_file)
            .map_err(|error| self.unwritable(&error))
    }

    fn unwritable(&self, error: &io::Error) -> StateError {
        self.error(StateFault::Unwritable(error.kind()))
    }

    fn error(&self, fault: StateFault) -> StateError {
        StateError {
            name: self.name.clone(),
            fault,
        }
    }
}

impl fmt::Display for StateFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => write!(out, "it is damaged"),
            Self::Newer => write!(out, "a newer Sayso wrote it"),
            Self::Unreadable(cause) | Self::Unwritable(cause) => write!(out, "{cause}"),
        }
    }
}

impl fmt::Display for StateError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let (verb, cure) = match self.fault {
            StateFault::Damaged => ("use", "Move it away to start afresh"),
            StateFault::Newer => ("use", "Upgrade Sayso, or move that file away"),
            StateFault::Unreadable(_) => ("read", "Check its permissions"),
            StateFault::Unwritable(StorageFull | QuotaExceeded | FileTooLarge) => ("save", "Free some disk space"),
            StateFault::Unwritable(_) => ("save", "Check the folder's permissions"),
        };
        write!(
            out,
            "I can't {verb} {} in my data folder: {}. {cure}.",
            self.name, self.fault
        )
    }
}

impl error::Error for StateError {}
