//! The `phrases` stage: decides on this machine, by whichever interpreters its settings list.

mod hypothesis;
mod job;
mod planner;
mod question;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use indexmap::IndexMap;
use sayso_pipeline::data::{Problem, Problems};
use sayso_pipeline::{Assembly, Blueprint, Port, Services};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::host::{self, Hosted, UNSETTLED};
use crate::turns::ANSWER_WITHIN;
pub use hypothesis::{
    Continuation, EarlierCommand, Hypothesis, Intent, Interpreter, Snapshot, Step, arbitrate, repeat,
};
use planner::Interpreting;

type InterpreterFactory = fn(&Services) -> Result<Arc<dyn Interpreter>, Problems>;

/// The interpreters that YAML can name. Making one must need no device, key or network.
#[derive(Clone, Default)]
pub struct Interpreters(IndexMap<&'static str, InterpreterFactory>);

impl Interpreters {
    pub fn add(&mut self, name: &'static str, make: InterpreterFactory) {
        self.0.insert(name, make);
    }
}

pub(crate) fn register(assembly: &mut Assembly) {
    assembly.stage::<PhrasesSettings>().part::<Interpreters>();
}

/// Turns requests into calls with no model. What cannot be settled goes to `unsettled`, if that is connected.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct PhrasesSettings {
    /// Each is given every request, and the most confident hypothesis is taken. `templates` matches the tools' phrases.
    interpreters: Vec<String>,
    /// Seconds for which "Which one?" can be answered.
    #[schemars(range(min = 1, max = 3600))]
    answer_within: u32,
}

impl Default for PhrasesSettings {
    fn default() -> Self {
        Self {
            interpreters: vec!["templates".to_owned()],
            answer_within: ANSWER_WITHIN,
        }
    }
}

impl PhrasesSettings {
    fn interpreters(&self, services: &Services) -> Result<Vec<Arc<dyn Interpreter>>, Problems> {
        let known: Arc<Interpreters> = services.or_default();
        let make = |name: &String| match known.0.get(name.as_str()) {
            Some(make) => make(services),
            None => Err(Problem::new(format!("unknown interpreter `{name}`"))
                .suggest(name, known.0.keys())
                .into()),
        };
        self.interpreters.iter().map(make).collect()
    }
}

impl Blueprint for PhrasesSettings {
    const KIND: &'static str = "phrases";
    type Stage = Hosted<Interpreting>;

    fn ports(&self) -> Vec<Port> {
        host::ports()
            .into_iter()
            .chain([UNSETTLED.port().addressed_only()])
            .collect()
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        self.interpreters(services).map(drop)
    }

    fn build(&self, services: &Arc<Services>) -> Result<Self::Stage> {
        // Most requests never need the dictionary, so none waits for it.
        std::thread::spawn(sayso_language::sounds::load);
        let mut stage = Hosted::new(Interpreting::new(self.interpreters(services)?, services)?, services)?;
        stage.turns.answer_within = Duration::from_secs(self.answer_within.into());
        Ok(stage)
    }
}
