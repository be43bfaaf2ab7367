//! After an action: read the app again, and judge whether it did what was asked, to the thing that was meant.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::Screen;
use sayso_pipeline::Verdict;
use serde_json::{Value, json};

use super::context::ModelContext;
use super::task::{PendingCall, StepJudgement, TaskInstruction};
use crate::link::Fault;
use crate::screen::{is_worth_listing, line};
use sayso_language::mask::{mask, mask_json};

/// The pause before each look, in milliseconds, while the app is still at work.
const LOOKS: [u64; 5] = [0, 200, 400, 800, 1500];
const OUTCOMES: [&str; 4] = ["complete", "progress", "contradicted", "pending"];
const OBJECTS: [&str; 2] = ["intended", "other"];

impl ModelContext<'_> {
    /// The model may find fault with what code verified, and may settle what code could not. It cannot undo a failure.
    pub async fn judge(
        &self,
        instruction: &TaskInstruction,
        pending: &PendingCall,
    ) -> Result<(StepJudgement, Option<Arc<Screen>>), Fault> {
        let is_verified = pending.verdict == Some(Verdict::Done);
        let (mut judged, mut screen) = (None, None);
        for pause in LOOKS.into_iter().filter(|_| pending.verdict != Some(Verdict::Failed)) {
            tokio::time::sleep(Duration::from_millis(pause)).await;
            screen = self.look(|world| world.fresh_screen().ok()).await;
            let evidence = changes(
                pending.before.as_deref(),
                screen.as_deref(),
                self.settings.screen_controls,
            );
            if evidence.is_none() && is_verified {
                break;
            }
            if evidence == judged {
                continue;
            }
            judged = evidence;
            let Some(evidence) = &judged else { continue };
            let mut state = instruction.describe();
            state["action"] = json!({ "tool": pending.call.tool });
            if !instruction.passages().any(|words| words.has_secret()) {
                state["action"]["arguments"] = mask_json(&pending.shown_args.clone().into());
                state["action"]["report"] = json!(pending.report);
            }
            state["evidence"] = evidence.clone();
            let ballots = [
                self.fixed_ballot("outcome", &OUTCOMES),
                self.fixed_ballot("object", &OBJECTS),
            ];
            let picks = self.chooser.choose(&state, &ballots).await?;
            let sure = |index: usize| picks[index].sure(self.settings.min_confidence);
            let (outcome, object) = (sure(0).map(|it| OUTCOMES[it]), sure(1).map(|it| OBJECTS[it]));
            let is_on_target = object == Some("intended") || is_verified;
            let judgement = match (outcome, object) {
                (Some("contradicted"), _) | (_, Some("other")) => StepJudgement::Astray,
                (Some("pending"), _) => continue,
                (Some("complete"), _) if is_on_target => StepJudgement::Complete,
                (Some("progress"), _) if is_on_target => StepJudgement::Progress,
                _ => break,
            };
            return Ok((judgement, screen));
        }
        Ok((
            if is_verified {
                StepJudgement::Complete
            } else {
                StepJudgement::Unsure
            },
            screen,
        ))
    }
}

/// How two readings differ, with up to `limit` controls on each side. `None` if they do not.
fn changes(before: Option<&Screen>, after: Option<&Screen>, limit: usize) -> Option<Value> {
    let window = |screen: Option<&Screen>| {
        let Screen { window, address, .. } = screen?;
        Some(json!({ "app": window.app.name, "title": mask(&window.title), "address": address.as_deref().map(mask) }))
    };
    let only_in = |screen: Option<&Screen>, other: Option<&Screen>| -> Vec<String> {
        let others: HashMap<_, _> = other.iter().flat_map(|it| &it.controls).map(|it| (it.id, it)).collect();
        let listed = screen
            .iter()
            .flat_map(|it| &it.controls)
            .filter(|it| is_worth_listing(it));
        let differing = listed.filter(|it| others.get(&it.id).is_none_or(|old| old != it && line(old) != line(it)));
        differing.map(line).collect()
    };
    let (gone, new) = (only_in(before, after), only_in(after, before));
    let windows: HashSet<_> = [before, after].map(|screen| screen.map(|it| it.window.id)).into();
    let is_same = windows.len() == 1 && window(before) == window(after) && gone.is_empty() && new.is_empty();
    let side = |screen, lines: &[String]| {
        let shown = &lines[..lines.len().min(limit)];
        json!({ "window": window(screen), "controls_that_differ": shown, "not_listed": lines.len() - shown.len() })
    };
    (!is_same).then(
        || json!({ "another_window": windows.len() > 1, "before": side(before, &gone), "after": side(after, &new) }),
    )
}
