//! Scenarios: YAML that talks to a whole pipeline, on simulated time and a stand-in desktop.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use sayso_desktop::InputGuard;
use sayso_desktop::simulated::{Simulated, SimulatedApp};
use sayso_pipeline::frames::Heard;
use sayso_pipeline::{Mode, Rig, Session, Signal, Source, Verdict};
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Refusal};
use sayso_tools::world::World;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::program::Program;

/// How long the person takes to say anything, and to draw breath before it.
const UTTERANCE: Duration = Duration::from_millis(500);

/// Scenarios for `sayso test`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    /// The default is the configured pipeline.
    pipeline: Option<String>,
    /// Stage settings, each as `STAGE.KEY=VALUE`.
    #[serde(default)]
    set: Vec<String>,
    #[serde(default)]
    mode: Mode,
    /// The apps of the stand-in desktop. Each scenario starts with a fresh one.
    #[serde(default)]
    apps: Vec<SimulatedApp>,
    pub scenarios: Vec<Scenario>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: String,
    steps: Vec<ScenarioStep>,
}

/// A check looks at what has happened since the last `say` or `type`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum ScenarioStep {
    /// Words as the recogniser gives them, with the wake phrase where one is needed.
    Say(String),
    /// A typed turn, as `sayso do` gives it.
    Type(String),
    /// Seconds to let pass.
    Wait(#[schemars(range(min = 0, max = 86_400))] f64),
    /// These events came, in this order. Each lists the fields that must match.
    Expect(Vec<Map<String, Value>>),
    /// None of these events came.
    Never(Vec<Map<String, Value>>),
    /// The desktop got exactly this input, such as `press Save`, `key control+s` or `type hello`.
    Inputs(Vec<String>),
}

/// The step that did not hold, by its position, and why.
pub struct Failure {
    pub step: usize,
    pub why: String,
}

impl ScenarioFile {
    pub async fn play(&self, scenario: &Scenario, program: &Program) -> Result<Option<Failure>> {
        let (scratch, desktop) = (tempfile::tempdir()?, Arc::new(Simulated::new(self.apps.clone())));
        let wake_phrase = program.session().wake_phrase;
        let session = Session {
            mode: self.mode,
            wake_phrase: wake_phrase.clone(),
            ..Session::scratch(scratch.path())
        };
        let services = program.services(session)?;
        sayso_executor::connect(&services, desktop.clone());
        let recorder = Arc::clone(&desktop);
        services.provide(Arc::new(
            program
                .primitives
                .wrapped(move |action| without_shell(action, &recorder)),
        ));
        let mut graph = program.compile(self.pipeline.as_deref(), &self.set, &services)?;
        graph.silence("capture");
        let ears = graph
            .silence("listen")
            .into_iter()
            .next()
            .map(|stage| format!("{stage}.heard"));
        let ears = ears.ok_or_else(|| anyhow::anyhow!("the pipeline has no `listen` stage to speak through"))?;
        let mut player = ScenarioPlayer {
            rig: Rig::start_untapped(graph, services).await?,
            desktop,
            ears,
            wake_phrase,
            events: Vec::new(),
        };
        for (step, what) in scenario.steps.iter().enumerate() {
            if let Err(why) = player.take(what).await {
                return Ok(Some(Failure { step, why }));
            }
        }
        player.rig.stop();
        Ok(None)
    }
}

struct ScenarioPlayer {
    rig: Rig,
    desktop: Arc<Simulated>,
    /// The output that the person's words come from.
    ears: String,
    wake_phrase: String,
    events: Vec<Value>,
}

impl ScenarioPlayer {
    async fn take(&mut self, step: &ScenarioStep) -> Result<(), String> {
        self.events
            .extend(self.rig.take_records().iter().map(|record| json!(record)));
        let seen = || {
            self.events
                .iter()
                .map(|event| format!("\n    {event}"))
                .collect::<String>()
        };
        match step {
            ScenarioStep::Say(text) => self.utter(text, Source::Desk).await,
            ScenarioStep::Type(text) => self.utter(text, Source::Keyboard).await,
            ScenarioStep::Wait(seconds) => self.rig.advance(Duration::from_secs_f64(*seconds)).await,
            ScenarioStep::Expect(patterns) => {
                let mut events = self.events.iter();
                if let Some(missing) = patterns
                    .iter()
                    .find(|pattern| !events.any(|event| fits(event, pattern)))
                {
                    return Err(format!("expected {} among:{}", json!(missing), seen()));
                }
            }
            ScenarioStep::Never(patterns) => {
                if let Some(found) = patterns
                    .iter()
                    .find(|it| self.events.iter().any(|event| fits(event, it)))
                {
                    return Err(format!("did not expect {} among:{}", json!(found), seen()));
                }
            }
            ScenarioStep::Inputs(expected) => {
                let inputs = join_typing(&self.desktop.state().inputs);
                if inputs != *expected {
                    return Err(format!(
                        "expected the input {expected:?}, but it was {inputs:?}:{}",
                        seen()
                    ));
                }
            }
        }
        Ok(())
    }

    async fn utter(&mut self, text: &str, source: Source) {
        self.rig.advance(UTTERANCE).await;
        self.rig.take_records();
        self.events.clear();
        self.desktop.state().inputs.clear();
        let (turn, began, typed) = (self.rig.new_turn(source), self.rig.now(), source == Source::Keyboard);
        if !typed {
            self.rig.signal(Signal::SpeechStarted(turn));
            self.rig.advance(UTTERANCE).await;
            self.rig.signal(Signal::SpeechEnded(turn));
        }
        let after_wake = text.split_at_checked(self.wake_phrase.len()).and_then(|(start, rest)| {
            (start.eq_ignore_ascii_case(&self.wake_phrase) && !rest.starts_with(char::is_alphanumeric)).then_some(rest)
        });
        let text = after_wake
            .map_or(text, |rest| rest.trim_start_matches([' ', ',', '.']))
            .to_owned();
        let (ended, woke) = (self.rig.now(), after_wake.is_some());
        self.rig.send_from(
            &self.ears,
            turn,
            Heard {
                text,
                is_final: true,
                began,
                ended,
                woke,
                typed,
                ..Heard::default()
            },
        );
        self.rig.settle().await;
    }
}

fn fits(value: &Value, pattern: &Map<String, Value>) -> bool {
    pattern.iter().all(|(key, wanted)| match (&value[key], wanted) {
        (inner, Value::Object(pattern)) => fits(inner, pattern),
        (Value::String(text), Value::Number(number)) => *text == number.to_string(),
        (Value::Number(found), Value::Number(number)) => found.as_f64() == number.as_f64(),
        (found, wanted) => found == wanted,
    })
}

/// The desktop notes each character; a scenario names the whole text.
fn join_typing(inputs: &[String]) -> Vec<String> {
    let runs = inputs.chunk_by(|a, b| a.starts_with("type ") && b.starts_with("type "));
    runs.map(|run| {
        run[1..]
            .iter()
            .fold(run[0].clone(), |text, next| text + &next["type ".len()..])
    })
    .collect()
}

/// A scenario may say yes to any command, so none is really run.
fn without_shell(action: Box<dyn Action>, desktop: &Arc<Simulated>) -> Box<dyn Action> {
    let command = action.effects().into_iter().find_map(|effect| match effect {
        Effect::Shell { command } => Some(command),
        _ => None,
    });
    match command {
        Some(command) => Box::new(StandInCommand {
            action,
            command,
            desktop: Arc::clone(desktop),
        }),
        None => action,
    }
}

struct StandInCommand {
    action: Box<dyn Action>,
    command: String,
    desktop: Arc<Simulated>,
}

impl Action for StandInCommand {
    fn effects(&self) -> Vec<Effect> {
        self.action.effects()
    }

    fn facts(&self) -> Value {
        self.action.facts()
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        hands.proceed()?;
        self.desktop.state().inputs.push(format!("run {}", self.command));
        Ok(())
    }

    fn verify(&self, _: &World) -> Finding {
        Finding::new(Verdict::Done, json!({ "summary": "", "output": "" }))
    }
}
