//! A pipeline with its includes and overrides folded in, before any stage is looked up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::schema::PipelineFile;
use crate::data::{Content, DataFile, Entry, Library, Node, Place, Problem, Problems};

pub(super) struct DraftStage {
    pub kind: String,
    pub place: Place,
    pub settings: Node,
}

#[derive(Default)]
pub(super) struct GraphDraft {
    pub name: String,
    pub stages: IndexMap<String, DraftStage>,
    pub flow: Vec<(Place, String)>,
    pub streams_room_audio: bool,
    /// A file could not be read, so what seems to be missing may not be.
    pub is_partial: bool,
    /// Each file is read once, however often it is included.
    opened: Vec<Arc<str>>,
    /// The files whose includes are being read.
    opening: Vec<Arc<str>>,
}

/// One change to a stage's settings, from `--set` or `config.yaml`.
#[derive(Clone, Debug)]
pub struct Override {
    stage: String,
    place: Place,
    settings: Node,
    /// `config.yaml` serves every pipeline, so it may name a stage that this one lacks.
    may_be_absent: bool,
}

impl Override {
    /// Reads `STAGE.KEY=VALUE`, where the value is YAML.
    pub fn from_option(option: &str) -> Result<Self, Problem> {
        let place = Place::whole(format!("--set {option}"));
        let value = option.split_once('=').map_or("", |(_, value)| value);
        let parsed = Node::parse(value, &place.file).map(|node| node.to_json());
        // Text that only looks like YAML, such as "note: #1", stays text.
        let is_plain =
            |parsed: &Value| !(parsed.is_string() || parsed.is_object()) || value.starts_with(['{', '"', '\'']);
        let value = parsed.ok().filter(is_plain).unwrap_or_else(|| value.into());
        let path = option.split_once('=').map_or("", |(path, _)| path);
        Self::new(path, &place, Node::from_json(&value, &place))
    }

    /// Reads an entry `STAGE.KEY: VALUE`, or `STAGE: { KEY: VALUE }`, of `set` in `config.yaml`.
    pub fn from_config(entry: &Entry) -> Result<Self, Problem> {
        Ok(Self {
            may_be_absent: true,
            ..Self::new(&entry.key, &entry.place, entry.value.clone())?
        })
    }

    fn new(path: &str, place: &Place, value: Node) -> Result<Self, Problem> {
        let keys: Vec<&str> = path.split('.').map(str::trim).collect();
        let wrap = |value: Node, key: &&str| Node {
            place: place.clone(),
            content: Content::Map(vec![Entry {
                key: (*key).to_owned(),
                place: place.clone(),
                value,
            }]),
        };
        let settings = keys[1..].iter().rev().fold(value, wrap);
        if keys.contains(&"") || settings.entries().is_empty() {
            return Err(place
                .problem("expected a stage, a key and a value")
                .help("write it as `resample.rate=16000`"));
        }
        Ok(Self {
            stage: keys[0].to_owned(),
            place: place.clone(),
            settings,
            may_be_absent: false,
        })
    }

    pub fn stage(&self) -> &str {
        &self.stage
    }

    pub fn place(&self) -> &Place {
        &self.place
    }
}

/// The names that `sayso run` takes.
pub fn pipeline_names(library: &Library) -> Vec<String> {
    library.list_yaml("pipelines").iter().map(|name| stem(name)).collect()
}

/// The names of a pipeline's stages, as far as it can be read.
pub fn stage_names(pipeline: &str, library: &Library) -> Vec<String> {
    GraphDraft::open(pipeline, library, &mut Problems::default())
        .unwrap_or_default()
        .stages
        .into_keys()
        .collect()
}

fn stem(name: &str) -> String {
    Path::new(name)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Where a file was found, which is where its own includes are looked for first.
enum FileOrigin {
    Disk(PathBuf),
    Library(String),
}

impl FileOrigin {
    fn find(name: &str, beside: Option<&Self>, library: &Library) -> Option<Self> {
        let on_disk = |folder: &Path| Some(folder.join(name)).filter(|path| path.is_file()).map(Self::Disk);
        let in_library = |folder: &Path| {
            let path = tidy(&folder.join(name));
            ["", ".yaml", ".yml"]
                .iter()
                .map(|ending| format!("{path}{ending}"))
                .find(|name| library.contains(name))
        };
        let near = match beside {
            Some(Self::Disk(path)) => on_disk(path.parent()?),
            Some(Self::Library(path)) => in_library(Path::new(path).parent()?).map(Self::Library),
            None => on_disk(Path::new("")).filter(|_| name.contains(['/', '.'])),
        };
        near.or_else(|| {
            in_library(Path::new("pipelines"))
                .or_else(|| in_library(Path::new("")))
                .map(Self::Library)
        })
        .or_else(|| on_disk(Path::new("/")).filter(|_| Path::new(name).is_absolute()))
    }

    fn read(&self, library: &Library) -> Result<DataFile, Problem> {
        match self {
            Self::Disk(path) => DataFile::read(path),
            Self::Library(name) => library.read(name),
        }
    }

    /// The same for every spelling of one file's path.
    fn identity(&self) -> Arc<str> {
        match self {
            Self::Disk(path) => path.canonicalize().as_ref().unwrap_or(path).to_string_lossy().into(),
            Self::Library(name) => name.as_str().into(),
        }
    }
}

/// Resolves `.` and `..`, which the names of shipped files never hold.
fn tidy(path: &Path) -> String {
    let mut parts = Vec::new();
    for part in path.to_string_lossy().split('/') {
        match part {
            "." | "" => {}
            ".." => drop(parts.pop()),
            part => parts.push(part.to_owned()),
        }
    }
    parts.join("/")
}

impl GraphDraft {
    pub fn open(pipeline: &str, library: &Library, problems: &mut Problems) -> Result<Self, Problem> {
        let origin = FileOrigin::find(pipeline, None, library).ok_or_else(|| {
            Problem::new(format!("there is no pipeline or file named `{pipeline}`"))
                .suggest(pipeline, pipeline_names(library))
        })?;
        let mut draft = Self {
            name: stem(pipeline),
            ..Self::default()
        };
        let file = origin.read(library)?;
        draft.fold(&file, &origin, library, problems);
        if draft.stages.is_empty() && problems.0.is_empty() {
            let problem = Place::whole(file.shown_as).problem("the pipeline has no stages");
            return Err(problem.help("start from a shipped one with `include: [local.yaml]`"));
        }
        Ok(draft)
    }

    pub fn from_text(file: &DataFile, library: &Library, problems: &mut Problems) -> Self {
        let mut draft = Self {
            name: file.shown_as.to_string(),
            ..Self::default()
        };
        draft.fold(
            file,
            &FileOrigin::Library(format!("pipelines/{}", file.shown_as)),
            library,
            problems,
        );
        draft
    }

    fn fold(&mut self, file: &DataFile, origin: &FileOrigin, library: &Library, problems: &mut Problems) {
        let Some(root) = problems.keep(file.yaml()) else {
            self.is_partial = true;
            return;
        };
        let settings = problems.keep(root.read::<PipelineFile>());
        self.is_partial |= settings.is_none();
        self.opened.push(origin.identity());
        self.opening.push(origin.identity());
        let texts = |key| {
            let items = root.get(key).map_or(&[][..], Node::items);
            items
                .iter()
                .filter_map(|item| Some((item.place.clone(), item.as_str()?.to_owned())))
        };
        texts("include").for_each(|(place, name)| self.include(&name, &place, origin, library, problems));
        self.opening.pop();
        root.get("stages")
            .map_or(&[][..], Node::entries)
            .iter()
            .for_each(|entry| self.define(entry, problems));
        self.flow.extend(texts("flow"));
        self.streams_room_audio = settings
            .and_then(|it| it.stream_room_audio)
            .unwrap_or(self.streams_room_audio);
    }

    fn include(&mut self, name: &str, place: &Place, beside: &FileOrigin, library: &Library, problems: &mut Problems) {
        let is_open = |origin: &FileOrigin| self.opening.contains(&origin.identity());
        // A file on disk named `local.yaml` may build on the shipped pipeline of that name.
        let found = FileOrigin::find(name, Some(beside), library).map(|near| match is_open(&near) {
            true => {
                FileOrigin::find(name, Some(&FileOrigin::Library("pipelines/_".to_owned())), library).unwrap_or(near)
            }
            false => near,
        });
        let file = match found {
            None => {
                let known = ["pipelines", "pipelines/parts"]
                    .into_iter()
                    .flat_map(|folder| library.list_yaml(folder));
                let known = known.map(|name| name.trim_start_matches("pipelines/").to_owned());
                Err(place
                    .problem(format!("cannot find the included file `{name}`"))
                    .suggest(name, known))
            }
            Some(origin) if is_open(&origin) => Err(place
                .problem(format!("`{name}` includes itself"))
                .help("remove this include, or rename the file")),
            Some(origin) if self.opened.contains(&origin.identity()) => return,
            Some(origin) => origin.read(library).map(|file| (file, origin)),
        };
        match problems.keep(file) {
            Some((file, origin)) => self.fold(&file, &origin, library, problems),
            None => self.is_partial = true,
        }
    }

    /// A stage of the same name and kind gets these settings on top of its own; one of another kind is replaced.
    fn define(&mut self, entry: &Entry, problems: &mut Problems) {
        let name = &entry.key;
        let (kind, place, settings) = match (entry.value.entries(), entry.value.as_str()) {
            ([only], _) => (only.key.as_str(), &only.place, only.value.clone()),
            (_, Some(kind)) => (kind, &entry.value.place, Node::from_json(&json!({}), &entry.place)),
            _ => {
                let help =
                    format!("write it as `{name}: {{ KIND: {{ KEY: VALUE }} }}`, with the settings inside the kind");
                problems.push(
                    entry
                        .place
                        .problem(format!("the stage `{name}` must name exactly one kind"))
                        .help(help),
                );
                self.is_partial = true;
                return;
            }
        };
        match self.stages.get_mut(name).filter(|known| known.kind == kind) {
            Some(known) => {
                known.settings.merge(settings);
                known.place = place.clone();
            }
            None => {
                self.stages.insert(
                    name.clone(),
                    DraftStage {
                        kind: kind.to_owned(),
                        place: place.clone(),
                        settings,
                    },
                );
            }
        }
    }

    pub fn apply(&mut self, change: &Override, problems: &mut Problems) {
        match self.stages.get_mut(&change.stage) {
            Some(stage) => stage.settings.merge(change.settings.clone()),
            None if change.may_be_absent => {}
            None => {
                let problem = change.place.problem(format!("unknown stage `{}`", change.stage));
                problems.push(problem.suggest(&change.stage, self.stages.keys()));
            }
        }
    }
}
