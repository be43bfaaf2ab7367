//! An action that only answers.

use crate::action::{Action, Effect, Finding, InputHandle, Refusal};
use crate::world::World;
use sayso_pipeline::Verdict;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

/// An action that was over once it was planned: its facts are the answer.
pub struct Answer(pub Value);

impl Action for Answer {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Read]
    }

    fn facts(&self) -> Value {
        self.0.clone()
    }

    fn perform(&self, _: &InputHandle) -> Result<(), Refusal> {
        Ok(())
    }

    fn verify(&self, _: &World) -> Finding {
        Finding::new(Verdict::Done, json!({}))
    }
}

#[derive(Deserialize, JsonSchema)]
pub struct NoArgs {}
