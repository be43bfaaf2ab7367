//! What the stage and the primitives of dictation share: the rules, the vocabulary and the notebook.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use sayso_language::dictation::{Style, Vocabulary};
use sayso_language::{PhraseSet, numbers};
use sayso_pipeline::data::Problems;
use sayso_pipeline::{Services, Source, Turn};
use sayso_tools::action::{Planning, Refusal};
use sayso_tools::tool::Requirement;
use sayso_tools::world::World;
use sayso_tools::writing::Orthography;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::english::{self, English};
use super::field::TextField;
use super::history::EditHistory;
use super::keep::Keep;
use super::vocabulary_file::VocabularyFile;

pub const FILE: &str = "tools/rules/dictation.yaml";
/// Copies that `sayso init` once wrote give these as names of the comma. They are words, and only the sound can tell.
const RETIRED_NAMES: [&str; 5] = ["comer", "commer", "kama", "kamma", "komma"];

/// How dictation is written down, and how it takes commands.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DictationRules {
    /// The tool that types a phrase, given as `text`.
    pub types_with: String,
    /// The tools for working on text. They are done in silence, and a phrase of theirs counts whatever words it takes.
    pub commands: Vec<String>,
    /// Those of them that say so when they are done, as any other tool does.
    pub answered_aloud: Vec<String>,
    /// Commands that also count when they are slightly misheard.
    pub by_sound: PhraseSet,
    /// One-word names of marks that are also looked for in words which sound like them.
    pub marks_by_sound: PhraseSet,
    /// Words that may stand inside or around a command.
    pub padding: PhraseSet,
    pub style: Style,
}

pub struct DictationState {
    pub rules: DictationRules,
    pub(super) english: English,
    pub(super) vocabulary_file: VocabularyFile,
    keep: Mutex<Keep>,
    notebook: Mutex<EditHistory>,
}

impl DictationState {
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| {
            let (library, session) = (&services.library, &services.session);
            let mut rules: DictationRules = library.yaml(FILE)?.read()?;
            for mark in &mut rules.style.marks {
                mark.say.retain(|name| !RETIRED_NAMES.contains(&name.as_str()));
            }
            Ok(Arc::new(Self {
                rules,
                english: library.yaml(english::FILE)?.read()?,
                vocabulary_file: VocabularyFile::at(session.config_folder.join("vocabulary.txt")),
                keep: Mutex::new(Keep::new(services)),
                notebook: Mutex::default(),
            }))
        })
    }

    pub(crate) fn of(planning: &Planning) -> Result<Arc<Self>, Refusal> {
        Self::shared(planning.services).map_err(|_| refusal("bad_rules"))
    }

    pub(super) fn notebook(&self) -> MutexGuard<'_, EditHistory> {
        self.notebook.lock()
    }

    pub(super) fn keep(&self) -> MutexGuard<'_, Keep> {
        self.keep.lock()
    }

    pub(super) fn vocabulary(&self) -> Vocabulary {
        self.vocabulary_file.read()
    }
}

impl Orthography for DictationState {
    fn style(&self) -> &Style {
        &self.rules.style
    }

    fn in_own_words(&self, text: String, field: &str, turn: Turn) -> String {
        if is_heard(turn) {
            self.vocabulary()
                .with_names_in(field)
                .apply(&numbers::with_digit_strings_joined(&text))
        } else {
            text
        }
    }

    fn meets(&self, requirement: Requirement, words: &str, world: &World) -> bool {
        match requirement {
            Requirement::InText => TextField::readable(world).is_ok_and(|field| field.find(words, self).is_ok()),
            Requirement::Letters => self.rules.style.spell(words).is_ok(),
        }
    }

    fn is_dictating(&self, source: Source) -> bool {
        self.notebook().dictating.contains(&source)
    }

    fn is_correction(&self, tool: &str) -> bool {
        self.rules.commands.iter().any(|name| name == tool)
    }
}

pub(super) fn refusal(name: &str) -> Refusal {
    Refusal::new(format!("dictation.{name}"), json!({}))
}

pub(super) fn is_heard(turn: Turn) -> bool {
    !matches!(turn.source, Source::Keyboard | Source::Console)
}
