//! What planning, judging and relating have in common: the model, the prompts and a view of the desktop.

use std::sync::Arc;

use sayso_pipeline::data::Prompts;
use sayso_tools::resolve::Resolver;
use sayso_tools::tool::Catalog;
use sayso_tools::world::World;
use serde_json::{Value, json};

use super::SystemOneSettings;
use super::chooser::{Ballot, Chooser};

/// The prompts of the set that the stage's settings name.
#[derive(Clone)]
pub struct ModelPrompts {
    pub prompts: Arc<Prompts>,
    pub set: String,
}

impl ModelPrompts {
    pub fn fill(&self, name: &str, values: Value) -> String {
        self.prompts.render(&format!("{}.{name}", self.set), values)
    }

    pub fn text(&self, name: &str) -> String {
        self.fill(name, json!({}))
    }
}

/// One piece of background work. It can read the desktop, and has no way to act on it.
pub struct ModelContext<'a> {
    pub chooser: Chooser<'a>,
    pub settings: &'a SystemOneSettings,
    pub wording: &'a ModelPrompts,
    pub catalog: &'a Catalog,
    pub resolver: &'a Resolver,
    pub world: &'a Arc<World>,
}

impl ModelContext<'_> {
    /// A ballot worded by the prompt of its own name.
    pub fn ballot(&self, name: &str, options: Vec<(String, Value)>) -> Ballot {
        Ballot {
            name: name.to_owned(),
            instructions: self.wording.text(name),
            options,
        }
    }

    /// A ballot whose options are described by the prompts `NAME_OPTION`.
    pub fn fixed_ballot(&self, name: &str, options: &[&str]) -> Ballot {
        let described = |id: &&str| (id.to_string(), self.wording.text(&format!("{name}_{id}")).into());
        self.ballot(name, options.iter().map(described).collect())
    }

    /// Reading the desktop blocks, so it gets a thread.
    pub async fn look<T: Send + 'static>(&self, read: impl FnOnce(&World) -> T + Send + 'static) -> T {
        let world = Arc::clone(self.world);
        let reading = tokio::task::spawn_blocking(move || read(&world)).await;
        reading.unwrap_or_else(|error| std::panic::resume_unwind(Box::new(error.to_string())))
    }
}
