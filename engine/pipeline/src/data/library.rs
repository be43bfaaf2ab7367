//! The four data folders: the shipped files, with the user's own on top.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Node, Place, Problem};

/// A data file's text, and the name to show in errors.
#[derive(Clone, Debug)]
pub struct DataFile {
    pub shown_as: Arc<str>,
    pub text: String,
}

impl DataFile {
    pub const SIZE_LIMIT: u64 = 4 << 20;

    pub fn read(path: &Path) -> Result<Self, Problem> {
        let place = Place::whole(path.display().to_string());
        if path.metadata().is_ok_and(|about| about.len() > Self::SIZE_LIMIT) {
            let limit = Self::SIZE_LIMIT >> 20;
            return Err(place
                .problem(format!("the file is over the limit of {limit} MiB"))
                .help("split it up"));
        }
        match std::fs::read_to_string(path) {
            Ok(text) => Ok(Self {
                shown_as: place.file,
                text: text.trim_start_matches('\u{feff}').to_owned(),
            }),
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => Err(place
                .problem("the file is not UTF-8 text")
                .help("save it again with the encoding UTF-8")),
            Err(error) => Err(place.problem(format!("cannot read the file: {error}"))),
        }
    }

    pub fn yaml(&self) -> Result<Node, Problem> {
        Node::parse(&self.text, &self.shown_as)
    }
}

/// Files are named by their relative path with forward slashes, such as `tools/apps.yaml`.
#[derive(Clone, Debug, Default)]
pub struct Library {
    shipped: Arc<BTreeMap<String, Cow<'static, [u8]>>>,
    user_folder: Option<PathBuf>,
    /// The user's files that are treated as absent.
    left_out: BTreeSet<String>,
}

impl Library {
    pub const FOLDERS: [&str; 4] = ["pipelines", "tools", "prompts", "graph-schema"];

    pub fn new(shipped: impl IntoIterator<Item = (String, Cow<'static, [u8]>)>) -> Self {
        Self {
            shipped: Arc::new(shipped.into_iter().collect()),
            ..Self::default()
        }
    }

    /// The shipped files as they stand in a checkout, for the tests of crates that do not embed them.
    pub fn from_checkout(root: impl AsRef<Path>) -> Self {
        let names = Self::FOLDERS
            .iter()
            .flat_map(|folder| files_under(root.as_ref(), folder));
        Self::new(names.filter_map(|name| Some((name.clone(), std::fs::read(root.as_ref().join(name)).ok()?.into()))))
    }

    /// A file in this folder wins over a shipped file of the same name.
    pub fn with_user_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            user_folder: Some(folder.into()),
            ..self
        }
    }

    pub fn without(mut self, user_files: impl IntoIterator<Item = String>) -> Self {
        self.left_out.extend(user_files);
        self
    }

    /// The user's files in all the data folders.
    pub fn user_names(&self) -> BTreeSet<String> {
        Self::FOLDERS
            .iter()
            .flat_map(|folder| self.user_names_under(folder))
            .collect()
    }

    fn user_names_under(&self, folder: &str) -> Vec<String> {
        let names = self.user_folder.iter().flat_map(|root| files_under(root, folder));
        names.filter(|name| !self.left_out.contains(name)).collect()
    }

    /// The files directly in `folder` whose names end with `ending` in either case, in order of name.
    pub fn list(&self, folder: &str, ending: &str) -> Vec<String> {
        let names: BTreeSet<String> = self
            .shipped
            .keys()
            .cloned()
            .chain(self.user_names_under(folder))
            .collect();
        let is_wanted = |name: &String| name.rsplit_once('/').is_some_and(|(parent, _)| parent == folder);
        names
            .into_iter()
            .filter(|name| is_wanted(name) && name.to_lowercase().ends_with(ending))
            .collect()
    }

    /// [`Self::list`] for YAML under either of its usual endings.
    pub fn list_yaml(&self, folder: &str) -> Vec<String> {
        [".yaml", ".yml"]
            .iter()
            .flat_map(|ending| self.list(folder, ending))
            .collect()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.shipped.contains_key(name) || self.user_path(name).is_some()
    }

    pub fn read(&self, name: &str) -> Result<DataFile, Problem> {
        match self.user_path(name) {
            Some(path) => DataFile::read(&path),
            None => self
                .shipped(name)
                .ok_or_else(|| Problem::new(format!("there is no data file `{name}`"))),
        }
    }

    pub fn yaml(&self, name: &str) -> Result<Node, Problem> {
        self.read(name)?.yaml()
    }

    /// The file as shipped, whatever the user has put in its place.
    pub fn shipped(&self, name: &str) -> Option<DataFile> {
        let text = String::from_utf8_lossy(self.shipped.get(name)?).into_owned();
        Some(DataFile {
            shown_as: name.into(),
            text,
        })
    }

    pub fn shipped_names(&self) -> impl Iterator<Item = &str> {
        self.shipped.keys().map(String::as_str)
    }

    /// Where the user's own version of the file is, if there is one.
    pub fn user_path(&self, name: &str) -> Option<PathBuf> {
        Some(self.user_folder.as_ref()?.join(name)).filter(|path| path.is_file() && !self.left_out.contains(name))
    }
}

/// Hidden files are left out: editors and macOS put their own there.
fn files_under(root: &Path, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible
        .flat_map(|entry| {
            let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files_under(root, &name)
            } else {
                vec![name]
            }
        })
        .collect()
}
