//! The words that commands start with.

use std::collections::BTreeSet;
use std::sync::Arc;

/// Derived from the tools' phrases, so a verb of the user's own is among them.
#[derive(Clone, Debug, Default)]
pub struct CommandVerbs(pub Arc<BTreeSet<String>>);

impl CommandVerbs {
    pub fn start(&self, words: &[impl AsRef<str>]) -> bool {
        words.first().is_some_and(|word| self.0.contains(word.as_ref()))
    }
}
