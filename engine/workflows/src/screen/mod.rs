//! Primitives that find their way about an app by selectors. The selectors are data, so none of this knows any app.

mod draft;
mod list;
mod reach;
mod read;
mod select;

use sayso_tools::action::{Planning, Primitives};
use serde_json::{Value, json};

use crate::state::WorkflowState;

pub fn register(primitives: &mut Primitives) {
    primitives
        .add(reach::ReachControl)
        .add(list::ReadList)
        .add(read::ReadFields)
        .add(draft::WriteText)
        .add(draft::Submit);
}

/// The facts that all their actions have.
fn common_facts(app: &str, planning: &Planning) -> Value {
    match WorkflowState::shared(planning.services)
        .ok()
        .and_then(|board| board.claim().running.clone())
    {
        Some(workflow) => json!({ "app": app, "workflow": workflow }),
        None => json!({ "app": app }),
    }
}

fn merged(mut facts: Value, more: Value) -> Value {
    if let Value::Object(facts) = &mut facts {
        sayso_tools::action::add_facts(facts, more);
    }
    facts
}
