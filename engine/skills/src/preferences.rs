//! Settings that are changed by voice. The `adjust` primitive takes one through the gate, and the `preferences` stage
//! then tells the stage that owns it, now and at every later start.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use sayso_pipeline::data::{StateError, StateFault, StateFile};
use sayso_pipeline::{Assembly, Blueprint, Context, Frame, Input, Port, Services, Signal, SignalKind, Stage, Turn};
use sayso_tools::action::{Action, Planning, Primitive, Primitives, Refusal};
use sayso_tools::actions::Note;
use sayso_tools::call::{Outcome, Status};
use sayso_tools::tool::Catalog;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const OUTCOME: Input<Outcome> = Input::new("outcome");
/// Values that move a setting by a step, each beside the one that takes it back.
const STEPS: [[&str; 2]; 2] = [["faster", "slower"], ["more", "less"]];
/// Enough steps to reach either end of any range.
const MOST_STEPS: usize = 6;

pub fn register(assembly: &mut Assembly) {
    assembly.stage::<PreferencesSettings>().part::<Primitives>().add(Adjust);
}

struct Adjust;

#[derive(Deserialize, JsonSchema)]
struct Adjustment {
    name: String,
    #[serde(default)]
    value: Value,
}

impl Primitive for Adjust {
    const NAME: &'static str = "adjust";
    type Args = Adjustment;

    fn plan(&self, args: Adjustment, _: &Planning) -> Result<Box<dyn Action>, Refusal> {
        Ok(Box::new(Note {
            setting: args.name,
            facts: json!({}),
            make: || Ok(()),
        }))
    }
}

/// Applies the settings that are changed by voice.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PreferencesSettings {
    /// The settings that hold after a restart. `listen` keeps `patience` itself.
    #[serde(default)]
    keep: Vec<String>,
}

impl Blueprint for PreferencesSettings {
    const KIND: &'static str = "preferences";
    type Stage = Preferences;

    fn ports(&self) -> Vec<Port> {
        vec![OUTCOME.port()]
    }

    fn build(&self, services: &Arc<Services>) -> Result<Preferences> {
        let file = StateFile::new(&services.session.data_folder, "preferences.json");
        let stored = file.load(services).unwrap_or_else(|error| {
            let values = json!({ "file": error.name, "cause": error.fault.to_string() });
            services.announce(match error.fault {
                StateFault::Newer => services.prompts.render("dictation.bad_preferences", values),
                _ => error.to_string(),
            });
            None
        });
        let (catalog, stored) = (Catalog::shared(services)?, stored.unwrap_or_default());
        Ok(Preferences {
            catalog,
            keep: self.keep.clone(),
            file,
            stored,
        })
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct StoredPreferences {
    /// For each setting, the values that lead from the configured one to the present one.
    settings: BTreeMap<String, Vec<Value>>,
}

impl StoredPreferences {
    fn add(&mut self, name: String, value: Value) {
        let values = self.settings.entry(name).or_default();
        match STEPS.iter().find(|pair| pair.iter().any(|step| value == *step)) {
            None => *values = vec![value],
            Some(pair)
                if values
                    .last()
                    .is_some_and(|last| *last != value && pair.iter().any(|it| last == it)) =>
            {
                values.pop();
            }
            Some(_) => values.extend((values.len() < MOST_STEPS).then_some(value)),
        }
    }
}

pub struct Preferences {
    catalog: Arc<Catalog>,
    keep: Vec<String>,
    file: StateFile,
    stored: StoredPreferences,
}

impl Stage for Preferences {
    type Message = (Turn, Result<(), StateError>);
    const SENDS: &[SignalKind] = &[SignalKind::Adjust];

    fn start(&mut self, cx: &mut Context<Self>) -> Result<()> {
        for (name, values) in self.stored.settings.iter().filter(|(name, _)| self.keep.contains(name)) {
            for value in values.iter().cloned() {
                cx.signal(Signal::Adjust {
                    turn: Turn::default(),
                    name: name.clone(),
                    value,
                });
            }
        }
        Ok(())
    }

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        let call = OUTCOME
            .read(frame)
            .filter(|outcome| outcome.status == Status::Done)
            .map(|outcome| &outcome.call);
        let args = call.and_then(|call| self.catalog.get(&call.tool)?.arguments_for(Adjust::NAME, &call.args));
        let Some(Adjustment { name, value }) = args.map(serde_json::from_value).transpose()? else {
            return Ok(());
        };
        let turn = frame.turn;
        cx.signal(Signal::Adjust {
            turn,
            name: name.clone(),
            value: value.clone(),
        });
        if self.keep.contains(&name) {
            self.stored.add(name, value);
            let (stored, file) = (self.stored.clone(), self.file.clone());
            cx.spawn_blocking(move || (turn, file.write(&stored)));
        }
        Ok(())
    }

    fn message(&mut self, (turn, saved): Self::Message, cx: &mut Context<Self>) -> Result<()> {
        saved.unwrap_or_else(|error| cx.fail(turn, error.to_string()));
        Ok(())
    }
}
