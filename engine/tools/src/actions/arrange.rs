//! Activating, closing or moving one window.

use crate::action::{Action, Effect, Finding, InputHandle, Refusal};
use crate::world::{World, watch};
use sayso_desktop::{Arrangement, Window};
use sayso_pipeline::Verdict;
use serde_json::{Value, json};
use std::time::Duration;

pub const MOVES_WITHIN: Duration = Duration::from_secs(2);

/// Activates, closes or moves one window.
pub struct Arrange {
    window: Window,
    how: Arrangement,
    was_in_front: Option<Window>,
}

impl Arrange {
    pub fn new(window: Window, how: Arrangement, world: &World) -> Self {
        Self {
            window,
            how,
            was_in_front: world.sight().front_window().ok().flatten(),
        }
    }

    fn shows(&self, world: &World) -> Option<bool> {
        let now = world
            .sight()
            .windows()
            .ok()?
            .into_iter()
            .find(|window| window.id == self.window.id);
        let in_front = world.sight().front_window().ok()?;
        Some(match self.how {
            // The app may put a dialog of its own ahead of the window.
            Arrangement::Activate => in_front
                .is_some_and(|front| front.id == self.window.id || (front.is_dialog && front.pid == self.window.pid)),
            Arrangement::Close => now.is_none(),
            Arrangement::Minimize => in_front.is_none_or(|front| front.id != self.window.id),
            _ => now.is_some_and(|now| now.bounds != self.window.bounds),
        })
    }
}

impl Action for Arrange {
    fn effects(&self) -> Vec<Effect> {
        let window = self.window.clone();
        vec![if self.how == Arrangement::Close {
            Effect::CloseWindow { window }
        } else {
            Effect::Navigate { window }
        }]
    }

    fn facts(&self) -> Value {
        json!({ "app": self.window.app.name, "title": self.window.title })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        let is_there = world
            .sight()
            .windows()?
            .iter()
            .any(|window| window.id == self.window.id);
        if is_there {
            Ok(())
        } else {
            Err(sayso_desktop::Error::Gone.into())
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        Ok(hands.desktop.arrange(&self.window, self.how, hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        if watch(MOVES_WITHIN, || self.shows(world)?.then_some(())).is_none() {
            // A window that is asked to close may be asking about unsaved work.
            let is_asking = world
                .sight()
                .front_window()
                .is_ok_and(|front| front.is_some_and(|it| it.is_dialog));
            return Finding::new(if is_asking { Verdict::Unknown } else { Verdict::Failed }, json!({}));
        }
        let back = match self.how {
            Arrangement::Close => None,
            Arrangement::Activate => self.was_in_front.clone().map(|window| (window, Arrangement::Activate)),
            Arrangement::Minimize => Some((self.window.clone(), Arrangement::Activate)),
            _ => {
                let now = world
                    .sight()
                    .windows()
                    .into_iter()
                    .flatten()
                    .find(|window| window.id == self.window.id);
                now.map(|now| (now, Arrangement::Place(self.window.bounds)))
            }
        };
        let undo = back.map(|(window, how)| Box::new(Self::new(window, how, world)) as _);
        Finding {
            undo,
            ..Finding::new(Verdict::Done, json!({}))
        }
    }
}
