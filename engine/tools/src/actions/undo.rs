//! Taking back the latest action, and then the one before.

use std::sync::Arc;

use sayso_pipeline::Verdict;
use serde_json::{Value, json};

use super::NoArgs;
use super::evidence::still_in_front;
use crate::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Primitives, Refusal};
use crate::journal::{Journal, JournalEntry};
use crate::tool::{fill, for_platform};
use crate::world::World;

pub struct Undo;

impl Primitive for Undo {
    const NAME: &'static str = "undo";
    type Args = NoArgs;

    fn plan(&self, _: NoArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (journal, world) = (Journal::shared(planning.services), planning.world);
        let deed = journal
            .latest(1)
            .pop()
            .ok_or_else(|| Refusal::new("actions.nothing_to_undo", json!({})))?;
        let refuse = |prompt| Refusal::new(prompt, json!({ "what": deed.text, "app": deed.facts.get("app") }));
        let needs_window = |effect: &Effect| effect.screen().is_some();
        let needs_window =
            deed.tool.undo.is_some() || deed.undo.iter().flat_map(|it| it.effects()).any(|it| needs_window(&it));
        if let Some(left) = deed.left.as_ref().filter(|_| needs_window)
            && still_in_front(left, world).is_err()
            && world.sight().windows()?.iter().any(|window| window.id == left.id)
        {
            return Err(refuse("actions.undo_elsewhere"));
        }
        let undoing = Undoing {
            declared: declared_undo(&deed, planning),
            deed: Arc::clone(&deed),
            journal: Arc::clone(&journal),
        };
        let obstacle = match undoing.action() {
            None if deed.tool.undo.is_none() => "actions.cannot_undo",
            Some(action) if action.recheck(world).is_ok() => return Ok(Box::new(undoing)),
            _ => "actions.changed_since",
        };
        // It will never be undone, so the next "undo that" goes on to the action before it.
        journal.remove(&deed);
        Err(refuse(obstacle))
    }
}

/// The tool's own `undo`, provided that the window is as the tool left it.
fn declared_undo(deed: &JournalEntry, planning: &Planning) -> Option<Box<dyn Action>> {
    let (primitive, templates) = deed.tool.undo.as_ref()?.first()?;
    let front = planning.world.sight().front_window().ok().flatten();
    if front.map(|it| (it.id, it.title)) != deed.left.clone().map(|it| (it.id, it.title)) {
        return None;
    }
    let args = fill(&for_platform(templates), &deed.facts.clone().into()).ok()?;
    planning
        .services
        .get::<Arc<Primitives>>()
        .ok()?
        .plan(primitive, &args, planning)
        .ok()
}

struct Undoing {
    deed: Arc<JournalEntry>,
    declared: Option<Box<dyn Action>>,
    journal: Arc<Journal>,
}

impl Undoing {
    fn action(&self) -> Option<&dyn Action> {
        if self.deed.tool.undo.is_some() {
            self.declared.as_deref()
        } else {
            self.deed.undo.as_deref()
        }
    }

    fn inner(&self) -> &dyn Action {
        self.action().expect("only a deed that can be undone is proposed")
    }
}

impl Action for Undoing {
    fn effects(&self) -> Vec<Effect> {
        self.inner().effects()
    }

    fn facts(&self) -> Value {
        json!({ "app": self.deed.facts.get("app"), "undone": self.deed.call.tool })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        self.inner().recheck(world)
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        self.inner().perform(hands)
    }

    fn verify(&self, world: &World) -> Finding {
        let verdict = self.inner().verify(world).verdict;
        // When unsure it is never sent again.
        if verdict != Verdict::Failed {
            self.journal.remove(&self.deed);
        }
        Finding::new(verdict, json!({}))
    }

    fn is_a_deed(&self) -> bool {
        false
    }
}
