//! How speech is written down. Dictation implements it; typing, the interpreters and help use it.

use std::sync::Arc;

use sayso_language::dictation::Style;
use sayso_pipeline::data::Problems;
use sayso_pipeline::{Services, Source, Turn};

use crate::tool::Requirement;
use crate::world::World;

pub trait Orthography: Send + Sync {
    fn style(&self) -> &Style;

    /// `text` with the person's own terms and the names that `field` holds, if it was spoken.
    fn in_own_words(&self, text: String, field: &str, turn: Turn) -> String;

    /// Whether `words` are what a parameter's `must_be` asks for. It may read the desktop.
    fn meets(&self, requirement: Requirement, words: &str, world: &World) -> bool;

    fn is_dictating(&self, source: Source) -> bool;

    /// Whether the tool works on the text that is being dictated.
    fn is_correction(&self, tool: &str) -> bool;
}

pub fn orthography(services: &Services) -> Result<Arc<dyn Orthography>, Problems> {
    services.offered()
}
