//! Where Sayso's files are, and the keys kept beside them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use sayso_pipeline::Session;
use sayso_pipeline::data::{DataFile, Place};

#[derive(Clone, Debug)]
pub struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
    pub models: PathBuf,
}

impl Folders {
    /// Also reads `.env` in the working folder and then in the config folder. Call it before any thread is started.
    pub fn find_and_load_keys() -> Result<Self> {
        load_keys(Path::new(".env"))?;
        load_keys(&Self::find()?.config.join(".env"))?;
        Self::find()
    }

    fn find() -> Result<Self> {
        let home = std::env::var_os("SAYSO_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
        let choose = |own: Option<PathBuf>, platform: Option<PathBuf>, name: &str| {
            let folder = own.or(platform.map(|folder| folder.join(name)));
            Ok::<_, anyhow::Error>(std::path::absolute(folder.context("there is no home folder; set HOME")?)?)
        };
        Ok(Self {
            config: choose(home.clone(), dirs::config_dir(), "sayso")?,
            data: choose(home, dirs::data_dir(), "sayso")?,
            models: choose(Session::models_folder_from_environment(), dirs::cache_dir(), "sayso/models")?,
        })
    }
}

/// Takes only Sayso's own variables: the file may be another project's, and apps that Sayso opens inherit the rest.
fn load_keys(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let file = DataFile::read(path)?;
    for (line, text) in (1..).zip(file.text.lines()) {
        let name = text.trim().trim_start_matches("export ").split(['=', ':', ' ']).next().unwrap_or_default();
        let is_ours = name.starts_with("SAYSO_") || name.ends_with("_API_KEY") || name.ends_with("_BASE_URL");
        if !is_ours || name.starts_with('#') || std::env::var_os(name).is_some() {
            continue;
        }
        // The library's own message would repeat the line, key and all.
        dotenvy::from_read(text.as_bytes()).map_err(|_| {
            let place = Place { line, column: 1, ..Place::whole(file.shown_as.clone()) };
            place.problem(format!("cannot read the value of {name}")).help(format!("write it as {name}=\"value\""))
        })?;
    }
    Ok(())
}
