//! What must still hold just before input, whatever the action: time has passed since the gate judged it.

use sayso_desktop::{Control, Error, Screen};
use sayso_tools::action::{Effect, Refusal};
use sayso_tools::call::Proposal;
use sayso_tools::world::World;
use serde_json::json;

use crate::gate::QuestionSubject;

pub(super) fn check(proposal: &Proposal, approved: bool, world: &World) -> Result<(), Refusal> {
    check_unlocked(proposal, world)?;
    // A yes covers what was on the screen when the question was put: that draft, those selected files.
    if approved && let Some(judged) = proposal.effects.iter().find_map(Effect::screen) {
        world.outdate();
        if !has_same_content(judged, world.screen_or_bare_window()?.as_ref()) {
            return Err(Error::Changed.into());
        }
    }
    proposal.action.recheck(world)
}

/// For an action that was suspended part of the way through.
pub(super) fn may_resume(proposal: &Proposal, world: &World) -> bool {
    let keeps_focus = |effect: &Effect| match effect {
        Effect::Type { field: Some(field), .. } => world.sight().control(field.id).is_ok_and(|now| now.focused),
        _ => true,
    };
    check_unlocked(proposal, world).is_ok() && proposal.effects.iter().all(keeps_focus)
}

fn check_unlocked(proposal: &Proposal, world: &World) -> Result<(), Refusal> {
    let sends_input = proposal.effects.iter().any(Effect::touches_desktop);
    if sends_input && world.sight().is_locked()? {
        Err(Refusal::new("actions.locked", json!({})))
    } else {
        Ok(())
    }
}

fn has_same_content(judged: &Screen, now: &Screen) -> bool {
    fn content(screen: &Screen) -> impl Iterator<Item = impl PartialEq> {
        let holds_content = |it: &&Control| it.editable || it.selected || it.focused || it.checked == Some(true);
        screen
            .controls
            .iter()
            .filter(holds_content)
            .map(|it| (it.id, &it.name, &it.value, it.selected, it.focused))
    }
    (judged.window.id, &judged.window.title, &judged.address) == (now.window.id, &now.window.title, &now.address)
        && content(judged).eq(content(now))
        && QuestionSubject::read(judged) == QuestionSubject::read(now)
}
