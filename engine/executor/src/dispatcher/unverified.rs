//! A step whose effect could not be seen bars the later steps of its request that count on it.

use sayso_desktop::{Chord, Control, Key, Screen};
use sayso_pipeline::Turn;
use sayso_tools::action::{Effect, Refusal};
use sayso_tools::call::{Outcome, Status};
use serde_json::json;

pub struct Unverified {
    turn: Turn,
    effects: Vec<Effect>,
    /// What the verifier made of it. In a chain that has not been spoken.
    report: String,
}

impl Unverified {
    /// Keeps `latest` up to date with one more outcome.
    pub fn note(latest: &mut Option<Self>, turn: Turn, effects: Vec<Effect>, outcome: &Outcome) {
        if !effects.iter().any(redirects_input) {
            return;
        }
        match outcome.status {
            Status::Unknown => {
                *latest = Some(Self {
                    turn,
                    effects,
                    report: outcome.text.clone(),
                })
            }
            Status::Done => *latest = None,
            _ => {}
        }
    }

    pub fn bars(&self, turn: Turn, later: &[Effect]) -> Option<Refusal> {
        let counts_on_it = |later: &Effect| self.effects.iter().any(|earlier| depends_on(later, earlier));
        (turn == self.turn && later.iter().any(counts_on_it))
            .then(|| Refusal::new("dispatcher.unverified", json!({ "report": self.report })))
    }
}

/// Whether it may be meant to send later input somewhere else.
fn redirects_input(effect: &Effect) -> bool {
    match effect {
        Effect::Keys { chord, .. } => !stays_in_field(*chord),
        Effect::Launch { .. }
        | Effect::OpenUrl { .. }
        | Effect::Press { .. }
        | Effect::CloseWindow { .. }
        | Effect::Navigate { .. } => true,
        _ => false,
    }
}

/// Moving the caret, erasing, select all, copy and save often change nothing, and open nothing.
fn stays_in_field(chord: Chord) -> bool {
    match chord.key {
        Key::Up | Key::Down | Key::Left | Key::Right | Key::Home | Key::End | Key::Backspace | Key::Delete => {
            !chord.modifiers.alt
        }
        Key::Character('a' | 'c' | 's') => !chord.modifiers.shift,
        _ => false,
    }
}

fn depends_on(later: &Effect, earlier: &Effect) -> bool {
    let window = match later {
        Effect::CloseWindow { window } => window,
        _ if let Some(screen) = later.screen() => &screen.window,
        _ => return false,
    };
    match earlier {
        Effect::Launch { app } => window.app.id != app.id,
        Effect::Navigate { window: wanted } => window.id != wanted.id,
        Effect::OpenUrl { .. } => true,
        // The app is asking something, which a named button may answer.
        Effect::CloseWindow { .. } => !matches!(later, Effect::Press { control: Some(_), .. }),
        Effect::Press { screen, .. } | Effect::Keys { screen, .. } => goes_to_same_field(later, screen),
        _ => false,
    }
}

/// Whether keys would go into the text that had the focus `before`, as when a new tab or a search bar did not open.
fn goes_to_same_field(later: &Effect, before: &Screen) -> bool {
    let target = match later {
        Effect::Type { field, .. } => field.as_ref(),
        Effect::Keys { screen, chord } if chord.key != Key::Escape => screen.focused(),
        _ => None,
    };
    let holds_text = |field: &&Control| field.editable && field.value.as_deref() != Some("");
    let at_risk = before
        .focused()
        .filter(holds_text)
        .filter(|field| field.value.is_some() || field.multiline);
    target.zip(at_risk).is_some_and(|(target, field)| target.id == field.id)
}
