//! Actions on Sayso itself.

use sayso_pipeline::Verdict;
use serde_json::{Value, json};

use crate::action::{Action, Effect, Finding, InputHandle, Refusal};
use crate::world::World;

/// A change to Sayso's own state, which sends no input.
pub struct Note<F> {
    pub setting: String,
    pub facts: Value,
    pub make: F,
}

impl<F: Fn() -> Result<(), Refusal> + Send + Sync> Action for Note<F> {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Setting {
            name: self.setting.clone(),
        }]
    }

    fn facts(&self) -> Value {
        self.facts.clone()
    }

    fn perform(&self, _: &InputHandle) -> Result<(), Refusal> {
        (self.make)()
    }

    fn verify(&self, _: &World) -> Finding {
        Finding::new(Verdict::Done, json!({}))
    }

    fn is_a_deed(&self) -> bool {
        false
    }
}
