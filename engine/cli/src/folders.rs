//! Where Sayso's files are, and the keys kept beside them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sayso_pipeline::Session;
use sayso_pipeline::data::{DataFile, Place, Problems};

#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
    pub models: PathBuf,
}

impl Folders {
    /// Also takes the keys from the config folder's `.env`, and returns its faults. Call it before any thread is started.
    /// The working folder's is never read: it may be another project's, and could send the user's key elsewhere.
    pub fn find_and_load_keys() -> Result<(Self, Problems)> {
        let faults = load_keys(&Self::find()?.key_file());
        Ok((Self::find()?, faults))
    }

    pub fn key_file(&self) -> PathBuf {
        self.config.join(".env")
    }

    fn find() -> Result<Self> {
        let home = std::env::var_os("SAYSO_HOME")
            .filter(|home| !home.is_empty())
            .map(PathBuf::from);
        let choose = |own: Option<PathBuf>, platform: Option<PathBuf>, name: &str| {
            let folder = own.or(platform.map(|folder| folder.join(name)));
            Ok::<_, anyhow::Error>(std::path::absolute(
                folder.context("there is no home folder; set HOME")?,
            )?)
        };
        Ok(Self {
            config: choose(home.clone(), dirs::config_dir(), "sayso")?,
            data: choose(home, dirs::data_dir(), "sayso")?,
            models: choose(
                Session::models_folder_from_environment(),
                dirs::cache_dir(),
                "sayso/models",
            )?,
        })
    }
}

/// Takes only Sayso's own variables, since the apps that it opens would inherit the rest.
fn load_keys(path: &Path) -> Problems {
    let mut faults = Problems::default();
    let Some(file) = path.is_file().then(|| faults.keep(DataFile::read(path))).flatten() else {
        return faults;
    };
    let mut taken = Vec::<String>::new();
    for (line, text) in (1..).zip(file.text.replace("\r\n", "\n").split(['\n', '\r'])) {
        let mut words = text.split(|it: char| it.is_whitespace() || "=:".contains(it));
        let name = words.find(|word| !["", "export"].contains(word)).unwrap_or_default();
        let is_ours = name.starts_with("SAYSO_") || name.ends_with("_API_KEY") || name.ends_with("_BASE_URL");
        let is_placeholder = text
            .split_once('=')
            .is_some_and(|(_, value)| ["", "''", "\"\""].contains(&value.trim()));
        if !is_ours || name.starts_with('#') || is_placeholder {
            continue;
        }
        if std::env::var_os(name).is_some() {
            if taken.iter().any(|earlier| earlier == name) {
                log::warn!(
                    "{}:{line}: {name} is set twice, and the first counts; remove one",
                    file.shown_as
                );
            }
            continue;
        }
        taken.push(name.to_owned());
        // The library's own message would repeat the line, key and all.
        if text.contains('\0') || dotenvy::from_read(text.trim().as_bytes()).is_err() {
            let place = Place {
                line,
                column: 1,
                ..Place::whole(file.shown_as.clone())
            };
            let problem = place.problem(format!("cannot read the value of {name}"));
            faults.push(problem.help(format!("write it as {name}=\"value\"")));
        }
    }
    faults
}
