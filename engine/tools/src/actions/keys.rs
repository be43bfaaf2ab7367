//! Pressing one chord.

use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::{Chord, Error, Key, Modifiers, Screen};
use sayso_pipeline::Verdict;
use serde_json::{Value, json};

use super::evidence::{Before, opens_a_window, still_focused};
use super::{Edit, Removal, discard};
use crate::action::{Action, Effect, Finding, InputHandle, Refusal};
use crate::world::World;

const SHOWS_WITHIN: Duration = Duration::from_millis(800);

pub struct KeyPress {
    before: Before,
    chord: Chord,
    times: usize,
    needs_same_text: bool,
    loss: Option<String>,
}

impl KeyPress {
    pub fn new(screen: &Arc<Screen>, chord: Chord, times: usize, world: &World) -> Self {
        // What Return would run or send is whatever the field holds.
        let (before, needs_same_text) = (Before::note(screen, world), chord.key == Key::Return);
        Self {
            loss: loss(chord, &before, world),
            before,
            chord,
            times,
            needs_same_text,
        }
    }

    /// Refuses if the focused field's text changes first.
    pub fn on_unchanged_text(self) -> Self {
        Self {
            needs_same_text: true,
            ..self
        }
    }
}

/// A key that writes takes the place of the selection, as typing does.
fn loss(chord: Chord, before: &Before, world: &World) -> Option<String> {
    let is_plain = Modifiers {
        shift: false,
        ..chord.modifiers
    } == Modifiers::default();
    let writes = is_plain && matches!(chord.key, Key::Character(_) | Key::Space | Key::Return | Key::Tab);
    let (field, text) = (before.screen.focused()?, before.text.as_ref().filter(|_| writes)?);
    Removal::of_selection(&before.screen, field, Some(text), world).loss(field, text, &text.selection)
}

/// For input that turned out to edit the focused field: the edit that restores it.
pub fn restore_text(before: &Before, world: &World) -> Option<Box<dyn Action>> {
    let ((field, now), earlier) = (before.edited_field(world)?, before.text.as_ref()?);
    Some(Box::new(Edit::restoring(
        Arc::clone(&before.screen),
        field.clone(),
        now,
        &earlier.content,
    )))
}

impl Action for KeyPress {
    fn effects(&self) -> Vec<Effect> {
        let screen = &self.before.screen;
        let loss = screen
            .focused()
            .zip(self.loss.clone())
            .map(|(field, text)| discard(screen, field, text));
        [Effect::Keys {
            screen: Arc::clone(screen),
            chord: self.chord,
        }]
        .into_iter()
        .chain(loss)
        .collect()
    }

    fn facts(&self) -> Value {
        json!({ "app": self.before.screen.window.app.name, "chord": self.chord.to_string().replace('+', " ") })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        still_focused(&self.before.screen, world)?;
        let content = |before: &Before| before.text.as_ref().map(|text| text.content.clone());
        let now = || Before::note(&self.before.screen, world);
        if (self.needs_same_text && content(&now()) != content(&self.before))
            || (self.loss.is_some() && loss(self.chord, &now(), world) != self.loss)
        {
            return Err(Error::Changed.into());
        }
        Ok(())
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        Ok((0..self.times).try_for_each(|_| {
            hands
                .desktop
                .press_chord(&self.before.screen.window, &self.chord, hands)
        })?)
    }

    fn verify(&self, world: &World) -> Finding {
        let has_chord = |shortcut: &str| shortcut.parse() == Ok(self.chord);
        let mut items = self
            .before
            .screen
            .controls
            .iter()
            .filter(|it| it.shortcut.as_deref().is_some_and(has_chord));
        let mut verdict = self.before.await_change(SHOWS_WITHIN, items.any(opens_a_window), world);
        let focus = |screen: &Screen| screen.focused().map(|control| control.id);
        if world
            .screen()
            .is_ok_and(|now| focus(&now) != focus(&self.before.screen))
        {
            verdict = Verdict::Done;
        }
        Finding {
            undo: restore_text(&self.before, world),
            ..Finding::new(verdict, json!({}))
        }
    }
}
