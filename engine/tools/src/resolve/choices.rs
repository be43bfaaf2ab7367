//! Labels that tell controls of the same name apart.

use sayso_desktop::{Control, Role};
use serde_json::{Value, json};

use super::Controls;
use super::controls::with_id;
use crate::action::Choice;

/// The most of a name that is read out, in characters.
const SPOKEN_LENGTH: usize = 60;

type Trait<'a> = &'a dyn Fn(&Control) -> Option<String>;

impl Controls<'_> {
    pub(super) fn choices(&self, tied: &[&Control]) -> Vec<Choice> {
        let choice = |control: &&Control| {
            let twins: Vec<&Control> = tied
                .iter()
                .copied()
                .filter(|other| other.name == control.name)
                .collect();
            let mut label =
                json!({ "name": shorten(&control.name), "role": "", "holder": "", "neighbour": "", "nth": 0 });
            if twins.len() > 1 || control.name.is_empty() {
                let (key, value) = self.difference(control, &twins);
                label[key] = value;
            }
            Choice {
                label: self.resolver.prompts.render("phrases.choice", label),
                value: with_id(control),
            }
        };
        tied.iter().map(choice).collect()
    }

    /// The first thing about `control` that none of its twins shares.
    fn difference(&self, control: &Control, twins: &[&Control]) -> (&'static str, Value) {
        let role = |it: &Control| json!(it.role).as_str().map(|role| role.replace('_', " "));
        let holder = |it: &Control| {
            self.ancestors(it)
                .map(|holder| &holder.control.name)
                .find(|name| !name.is_empty())
                .map(|name| shorten(name))
        };
        let neighbour = |it: &Control| {
            let before = self.screen.controls.iter().rev().skip_while(|other| other.id != it.id);
            let mut texts =
                before.filter(|other| matches!(other.role, Role::Heading | Role::Label | Role::Cell | Role::Row));
            texts
                .find(|other| !other.name.is_empty() && other.name != it.name)
                .map(|other| shorten(&other.name))
        };
        let traits: [(_, Trait); 3] = [("role", &role), ("holder", &holder), ("neighbour", &neighbour)];
        let own = traits.into_iter().find_map(|(key, of)| {
            let value = of(control)?;
            twins
                .iter()
                .all(|twin| twin.id == control.id || of(twin).as_ref() != Some(&value))
                .then(|| (key, value.into()))
        });
        own.unwrap_or_else(|| {
            (
                "nth",
                (1 + twins.iter().take_while(|twin| twin.id != control.id).count()).into(),
            )
        })
    }
}

fn shorten(name: &str) -> String {
    name.trim()
        .trim_end_matches(['.', '…', ':'])
        .chars()
        .take(SPOKEN_LENGTH)
        .collect()
}
