//! `config.yaml`: what the user wants on every run.

use std::path::{Path, PathBuf};

use sayso_pipeline::Mode;
use sayso_pipeline::compile::Override;
use sayso_pipeline::data::{DataFile, Node, Place, Problems};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};

/// Sayso's settings. Options on the command line win over them.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// A name in `pipelines/`, or a path from this file's folder. The default is `local`.
    pub pipeline: Option<String>,
    /// How Sayso is addressed.
    pub mode: Mode,
    /// The wake phrase. The default is "Harness".
    pub wake: Option<String>,
    /// Stage settings for every pipeline that has the stage, as `STAGE.KEY: VALUE`.
    #[serde(rename = "set")]
    _set: Map<String, Value>,
    #[serde(skip)]
    pub overrides: Vec<Override>,
    #[serde(skip)]
    pub pipeline_place: Option<Place>,
}

impl Config {
    pub const FILE: &str = "config.yaml";

    pub fn path(folder: &Path) -> Option<PathBuf> {
        [Self::FILE, "config.yml"]
            .iter()
            .map(|name| folder.join(name))
            .find(|it| it.exists())
    }

    pub fn load(folder: &Path) -> Result<Self, Problems> {
        let Some(path) = Self::path(folder) else {
            return Ok(Self::default());
        };
        Self::read(&DataFile::read(&path)?.yaml()?, folder)
    }

    pub fn read(root: &Node, folder: &Path) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let mut config: Self = problems.keep(root.read()).unwrap_or_default();
        let entries = root.get("set").into_iter().flat_map(Node::entries);
        config.overrides = entries
            .filter_map(|entry| problems.keep(Override::from_config(entry)))
            .collect();
        config.pipeline_place = root.get("pipeline").map(|node| node.place.clone());
        if let Some(beside) = config
            .pipeline
            .as_ref()
            .map(|name| folder.join(name))
            .filter(|path| path.is_file())
        {
            config.pipeline = Some(beside.display().to_string());
        }
        problems.or(config)
    }
}
