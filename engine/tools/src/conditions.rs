//! What a tool's `while` can name, and which of those hold now.

use std::sync::Arc;

use parking_lot::Mutex;
use sayso_pipeline::Services;
use schemars::JsonSchema;
use serde::Deserialize;

/// When a tool's phrases count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// Numbers or the grid are up.
    Marks,
    /// The grid is up.
    Grid,
}

/// The skill that owns a condition sets it, and interpreters read it.
#[derive(Default)]
pub struct Conditions(Mutex<Vec<Condition>>);

impl Conditions {
    pub fn shared(services: &Services) -> Arc<Self> {
        services.or_default()
    }

    pub fn holds(&self, condition: Condition) -> bool {
        self.0.lock().contains(&condition)
    }

    pub fn set(&self, condition: Condition, holds: bool) {
        let mut holding = self.0.lock();
        holding.retain(|other| *other != condition);
        holding.extend(holds.then_some(condition));
    }
}
