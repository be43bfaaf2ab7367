//! The latest actions of this run, with what would take each back.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use sayso_desktop::Window;
use sayso_pipeline::Services;
use serde_json::{Map, Value};

use crate::action::Action;
use crate::call::Call;
use crate::tool::Tool;

/// How many actions back "undo that" can go.
const DEPTH: usize = 100;

pub struct JournalEntry {
    pub call: Call,
    pub tool: Arc<Tool>,
    pub facts: Map<String, Value>,
    /// The sentence that reported it.
    pub text: String,
    /// The front window once it was done.
    pub left: Option<Window>,
    pub undo: Option<Box<dyn Action>>,
}

#[derive(Default)]
pub struct Journal(Mutex<VecDeque<Arc<JournalEntry>>>);

impl Journal {
    pub fn shared(services: &Services) -> Arc<Self> {
        services.or_default()
    }

    pub fn add(&self, deed: JournalEntry) {
        let mut deeds = self.lock();
        deeds.truncate(DEPTH - 1);
        deeds.push_front(Arc::new(deed));
    }

    /// The newest first.
    pub fn latest(&self, count: usize) -> Vec<Arc<JournalEntry>> {
        self.lock().iter().take(count).cloned().collect()
    }

    pub fn remove(&self, deed: &Arc<JournalEntry>) {
        self.lock().retain(|other| !Arc::ptr_eq(other, deed));
    }

    pub fn clear(&self) {
        self.lock().clear();
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<Arc<JournalEntry>>> {
        self.0.lock()
    }
}
