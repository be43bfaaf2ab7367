//! What the user has added to the shipped program, cut into pieces that can be left out one by one.

use std::path::Path;

use sayso_pipeline::data::{Content, DataFile, Entry, Node, Place, Problem, Problems};

use crate::config::Config;
use crate::program::Program;

pub enum ConfigPiece {
    /// A data file, by its name in the library.
    File(String),
    /// A key of `config.yaml`, other than `set`.
    Choice(Entry),
    /// One `STAGE.KEY: VALUE` under `set`.
    Setting(Entry),
}

impl ConfigPiece {
    /// The parts of `config.yaml` that are not even YAML go to `unread`. `pipeline` is the command line's choice.
    pub fn all(program: &Program, pipeline: Option<&str>, unread: &mut Problems) -> Vec<Self> {
        let mut pieces: Vec<_> = program.copies.edited.iter().cloned().map(Self::File).collect();
        let file = Config::path(&program.folders.config).and_then(|path| unread.keep(DataFile::read(&path)));
        let mut entries = file.map(|file| readable_entries(&file, unread)).unwrap_or_default();
        if let Some(pipeline) = pipeline {
            let place = Place::whole(pipeline);
            entries.retain(|entry| entry.key != "pipeline");
            entries.push(Entry {
                key: "pipeline".to_owned(),
                value: Node::from_json(&pipeline.into(), &place),
                place,
            });
        }
        for entry in entries {
            match entry.value.entries() {
                settings @ [_, ..] if entry.key == "set" => {
                    pieces.extend(settings.iter().flat_map(one_key_each).map(Self::Setting));
                }
                _ => pieces.push(Self::Choice(entry)),
            }
        }
        pieces
    }

    pub fn is_choice_of(&self, key: &str) -> bool {
        matches!(self, Self::Choice(entry) if entry.key == key)
    }

    /// Its file, as problems name it.
    pub fn file(&self, folder: &Path) -> String {
        match self {
            Self::File(name) => folder.join(name).display().to_string(),
            Self::Choice(entry) | Self::Setting(entry) => entry.place.file.to_string(),
        }
    }

    pub fn is_place_of(&self, problem: &Problem, folder: &Path) -> bool {
        let Some(place) = problem.place.as_ref().filter(|place| *place.file == self.file(folder)) else {
            return false;
        };
        match self {
            Self::File(_) => true,
            Self::Choice(entry) | Self::Setting(entry) => entry.place.line == place.line,
        }
    }

    /// Whether words could go to another server without it. `calling` has the stages that call a provider.
    pub fn may_choose_a_server(&self, calling: &[&str]) -> bool {
        match self {
            Self::File(name) => name.starts_with("pipelines/"),
            Self::Choice(entry) | Self::Setting(entry) => {
                let stage = entry.key.split('.').next().unwrap_or_default().trim();
                // An address under a misspelt name is still a choice of server.
                stage == "pipeline" || calling.contains(&stage) || entry.value.to_json().to_string().contains("://")
            }
        }
    }
}

/// The program with only those pieces that are marked as kept.
pub fn program_of(whole: &Program, pieces: &[ConfigPiece], kept: &[bool]) -> Result<Program, Problems> {
    let (mut choices, mut settings, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for pair in pieces.iter().zip(kept) {
        match pair {
            (ConfigPiece::File(name), false) => left_out.push(name.clone()),
            (ConfigPiece::Choice(entry), true) => choices.push(entry.clone()),
            (ConfigPiece::Setting(entry), true) => settings.push(entry.clone()),
            _ => {}
        }
    }
    let place = Place::whole(Config::FILE);
    let map = |entries| Node {
        place: place.clone(),
        content: Content::Map(entries),
    };
    if !settings.is_empty() {
        choices.insert(
            0,
            Entry {
                key: "set".to_owned(),
                place: place.clone(),
                value: map(settings),
            },
        );
    }
    let config = Config::read(&map(choices), &whole.folders.config)?;
    Ok(Program {
        config,
        library: whole.library.clone().without(left_out),
        ..whole.clone()
    })
}

/// A slip of syntax costs only the top-level key that it is under, so the wake phrase outlives a broken `set`.
fn readable_entries(file: &DataFile, unread: &mut Problems) -> Vec<Entry> {
    if let Some(root) = unread.keep(file.yaml()) {
        if root.entries().is_empty() {
            unread.keep(root.read::<Config>());
        }
        return root.entries().to_vec();
    }
    let lines: Vec<_> = file.text.split_inclusive(['\n', '\r']).collect();
    let blocks = lines.chunk_by(|_, next| !next.starts_with(char::is_alphanumeric));
    let roots = blocks.filter_map(|block| Node::parse(&block.concat(), &file.shown_as).ok());
    roots.flat_map(|root| root.entries().to_vec()).collect()
}

/// `tts: { voice: john, speed: 2 }` is two settings.
fn one_key_each(entry: &Entry) -> Vec<Entry> {
    match entry.value.entries() {
        keys @ [_, ..] if !entry.key.contains('.') => keys
            .iter()
            .map(|inner| Entry {
                key: format!("{}.{}", entry.key, inner.key),
                ..inner.clone()
            })
            .collect(),
        _ => vec![entry.clone()],
    }
}
