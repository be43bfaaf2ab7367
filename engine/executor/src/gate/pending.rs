//! What `confirm_pending_action` does: it reports the open question. It has no way to answer it.

use std::sync::Arc;

use parking_lot::Mutex;
use sayso_pipeline::Services;
use sayso_tools::action::{Action, Planning, Primitive, PrimitiveKind, Refusal};
use sayso_tools::actions::Answer;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

/// A copy of the open question's words.
#[derive(Clone, Default)]
pub(super) struct PendingNotice(Arc<Mutex<Option<String>>>);

impl PendingNotice {
    pub fn shared(services: &Services) -> Self {
        services.or_default()
    }

    pub fn post(&self, question: Option<String>) {
        *self.0.lock() = question;
    }
}

pub(super) struct PendingQuestion;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Nothing {}

impl Primitive for PendingQuestion {
    const NAME: &'static str = "pending_question";
    const KIND: PrimitiveKind = PrimitiveKind::ReadsOwnState;
    type Args = Nothing;

    fn plan(&self, _: Nothing, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let question = PendingNotice::shared(planning.services).0.lock().clone();
        Ok(Box::new(Answer(json!({ "question": question }))))
    }
}
