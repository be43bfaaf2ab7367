//! Pressing one control.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::{Control, Error, Role, Screen};
use sayso_pipeline::Verdict;
use serde_json::{Value, json};

use super::evidence::{Before, opens_a_window, settle, still_there, takes_text};
use super::restore_text;
use crate::action::{Action, Effect, Finding, InputHandle, Refusal};
use crate::world::{World, watch};

/// Short, because many buttons show nothing, and the rest of the request waits for this.
const BUTTON_SHOWS_WITHIN: Duration = Duration::from_millis(500);
const OTHERS_SHOW_WITHIN: Duration = Duration::from_millis(1500);

/// A click in the middle of a slider would move it, and keys are what a number is chosen for.
fn wants_focus(control: &Control) -> bool {
    takes_text(control) || control.role == Role::Slider
}

pub struct Press {
    before: Before,
    control: Control,
}

impl Press {
    pub fn new(screen: &Arc<Screen>, control: Control, world: &World) -> Self {
        Self {
            before: Before::note(screen, world),
            control,
        }
    }

    fn becomes(&self, is_as_wanted: impl Fn(&Control) -> bool, world: &World) -> Option<Control> {
        watch(OTHERS_SHOW_WITHIN, || {
            world.sight().control(self.control.id).ok().filter(&is_as_wanted)
        })
    }
}

impl Action for Press {
    fn effects(&self) -> Vec<Effect> {
        let screen = Arc::clone(&self.before.screen);
        if wants_focus(&self.control) {
            return vec![Effect::Navigate {
                window: screen.window.clone(),
            }];
        }
        vec![Effect::Press {
            screen,
            control: Some(self.control.clone()),
        }]
    }

    fn facts(&self) -> Value {
        let name = self.control.name.trim_end_matches(['…', ':']).trim_end_matches("...");
        json!({ "app": self.before.screen.window.app.name, "control": name, "role": self.control.role })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        let now = still_there(&self.control, &self.before.screen, world)?;
        if now.checked == self.control.checked {
            Ok(())
        } else {
            Err(Error::Changed.into())
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        if wants_focus(&self.control) {
            return Ok(hands.desktop.focus(&self.control, hands)?);
        }
        Ok(hands.desktop.press(&self.control, hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        let (control, verdict_of) = (
            &self.control,
            |seen: bool| if seen { Verdict::Done } else { Verdict::Failed },
        );
        if wants_focus(control) {
            return Finding::new(verdict_of(self.becomes(|now| now.focused, world).is_some()), json!({}));
        }
        if let (Role::CheckBox | Role::RadioButton, Some(was)) = (control.role, control.checked) {
            let wanted = control.role == Role::RadioButton || !was;
            let now = self.becomes(|now| now.checked == Some(wanted), world);
            let finding = Finding::new(verdict_of(now.is_some()), json!({ "checked": wanted }));
            settle(world);
            let undo = now
                .filter(|now| now.role == Role::CheckBox)
                .map(|now| Self::new(&self.before.screen, now, world));
            return Finding {
                undo: undo.map(|undo| Box::new(undo) as _),
                ..finding
            };
        }
        let patience = if control.role == Role::Button {
            BUTTON_SHOWS_WITHIN
        } else {
            OTHERS_SHOW_WITHIN
        };
        let verdict = self.before.await_change(patience, opens_a_window(control), world);
        Finding {
            undo: restore_text(&self.before, world),
            ..Finding::new(verdict, json!({}))
        }
    }
}
