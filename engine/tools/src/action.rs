//! The Rust behind a tool. A [`Primitive`] plans an [`Action`] by reading alone; the action then needs [`InputHandle`].

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use sayso_desktop::{App, Chord, Control, Desktop, InputGuard, Screen, Window};
use sayso_pipeline::data::{Library, Node, Place, Problem, Prompts};
use sayso_pipeline::{Services, Turn, Verdict};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::call::{Ambiguity, Detail, Status};
use crate::tool::Tool;
use crate::world::World;
use crate::writing::{Orthography, orthography};

/// What an action would do. The gate judges these, whatever the tool is called.
#[derive(Clone, Debug)]
pub enum Effect {
    /// Only reads, or shows something of Sayso's own.
    Read,
    Launch {
        app: App,
    },
    OpenUrl {
        url: String,
    },
    /// By its own action or by any kind of click. `control` is `None` where nothing is known to be under the pointer.
    Press {
        screen: Arc<Screen>,
        control: Option<Control>,
    },
    Keys {
        screen: Arc<Screen>,
        chord: Chord,
    },
    /// A line break in `text` counts as Return.
    Type {
        screen: Arc<Screen>,
        field: Option<Control>,
        text: String,
    },
    SetValue {
        screen: Arc<Screen>,
        control: Control,
    },
    /// Removes or overwrites `text` in a field, although the person's words did not name that text.
    Discard {
        screen: Arc<Screen>,
        field: Control,
        text: String,
    },
    CloseWindow {
        window: Window,
    },
    /// Scrolling, selecting, focusing, or moving a window: input that changes no data.
    Navigate {
        window: Window,
    },
    Shell {
        command: String,
    },
    /// Changes one of Sayso's own settings.
    Setting {
        name: String,
    },
    /// Sayso itself changes a file, or makes one in a folder.
    File {
        path: PathBuf,
        change: FileChange,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileChange {
    Create,
    Replace,
    /// Removes a file that Sayso has just made, and that nobody has changed since.
    TakeBack,
}

impl Effect {
    pub fn touches_desktop(&self) -> bool {
        !matches!(
            self,
            Self::Read | Self::Shell { .. } | Self::Setting { .. } | Self::File { .. }
        )
    }

    /// The reading that it was planned against, if it sends input into a window.
    pub fn screen(&self) -> Option<&Arc<Screen>> {
        match self {
            Self::Press { screen, .. }
            | Self::Keys { screen, .. }
            | Self::Type { screen, .. }
            | Self::SetValue { screen, .. }
            | Self::Discard { screen, .. } => Some(screen),
            _ => None,
        }
    }
}

/// Why a call cannot go ahead: a key in `prompts/` and the values for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub prompt: String,
    pub values: Value,
    pub status: Status,
    pub detail: Detail,
}

/// One of several targets that fit equally well.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Choice {
    /// How to say it, so that it differs from the others.
    pub label: String,
    /// The argument that picks it.
    pub value: String,
}

impl Refusal {
    pub fn new(prompt: impl Into<String>, values: Value) -> Self {
        Self {
            prompt: prompt.into(),
            values,
            status: Status::Refused,
            detail: Detail::None,
        }
    }

    pub fn with(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Asks which of the `choices` the argument `given` means.
    pub fn tie(given: &str, choices: &[Choice]) -> Self {
        let ambiguity = Ambiguity {
            given: given.to_owned(),
            choices: choices.to_vec(),
            parameter: None,
        };
        let question = Self::new("dispatcher.tie", json!({ "given": given, "choices": choices }));
        Self {
            status: Status::Tie,
            ..question.with(Detail::Ambiguous(Box::new(ambiguity)))
        }
    }

    pub fn sentence(&self, prompts: &Prompts) -> String {
        prompts.render(&self.prompt, self.values.clone())
    }
}

impl From<sayso_desktop::Error> for Refusal {
    fn from(error: sayso_desktop::Error) -> Self {
        let values = json!(error);
        let status = if error == sayso_desktop::Error::Halted {
            Status::Interrupted
        } else {
            Status::Refused
        };
        let prompt = format!("desktop.{}", values["kind"].as_str().unwrap_or_default());
        Self {
            prompt,
            values,
            status,
            detail: Detail::Desktop(Box::new(error)),
        }
    }
}

/// What reading back showed.
pub struct Finding {
    pub verdict: Verdict,
    /// A JSON object, added to the action's facts for the tool's sentences and for the caller.
    pub facts: Value,
    /// What would take the action back. It is checked, gated and verified like any other.
    pub undo: Option<Box<dyn Action>>,
    pub detail: Detail,
}

impl Finding {
    pub fn new(verdict: Verdict, facts: Value) -> Self {
        Self {
            verdict,
            facts,
            undo: None,
            detail: Detail::None,
        }
    }
}

/// One exact thing to do. Each method runs on a worker thread and may block.
pub trait Action: Send + Sync {
    /// The gate asks about an action that declares none.
    fn effects(&self) -> Vec<Effect>;

    /// A JSON object of what the tool's sentences may mention, with `app` if it touches one. Never a secret.
    fn facts(&self) -> Value;

    /// Whether the target is still as it was when planned. Called just before [`Self::perform`], so also after a yes.
    fn recheck(&self, _world: &World) -> Result<(), Refusal> {
        Ok(())
    }

    /// Called at most once.
    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal>;

    /// Reads back, waiting a bounded time. Also called after `perform` failed or was halted part of the way.
    fn verify(&self, world: &World) -> Finding;

    /// Whether "undo that" should mean this, even if it has no undo. Moving about does not count.
    fn is_a_deed(&self) -> bool {
        self.effects()
            .iter()
            .any(|effect| !matches!(effect, Effect::Read | Effect::Navigate { .. } | Effect::File { .. }))
    }
}

/// The means of sending input. The actuator lends it to one action, for as long as that action's permit holds.
pub struct InputHandle<'a> {
    pub desktop: &'a dyn Desktop,
    pub world: &'a World,
    /// The person was asked about this very action, and said yes.
    pub approved: bool,
    pub guard: &'a dyn InputGuard,
}

impl InputGuard for InputHandle<'_> {
    fn proceed(&self) -> sayso_desktop::Result<()> {
        self.guard.proceed()
    }

    fn is_halted(&self) -> bool {
        self.guard.is_halted()
    }
}

/// What a primitive may look at while it plans. The services hold the desktop's input half only in a type that the
/// executor alone can open.
pub struct Planning<'a> {
    pub world: &'a World,
    pub services: &'a Services,
    pub turn: Turn,
}

impl Planning<'_> {
    pub fn orthography(&self) -> Result<Arc<dyn Orthography>, Refusal> {
        orthography(self.services).map_err(|_| Refusal::new("dictation.bad_rules", json!({})))
    }
}

/// What those who choose tools must know of a primitive before it has planned anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PrimitiveKind {
    #[default]
    Other,
    AddsText,
    ReplacesValue,
    PressesKeys,
    /// Puts marks up, reads them out or takes them down.
    ManagesMarks,
    RunsCommand,
    OpensAddress,
    /// Reads nothing that a stranger could have written.
    ReadsOwnState,
}

/// Something that a tool's `does` can name.
pub trait Primitive: Send + Sync + 'static {
    const NAME: &'static str;
    const KIND: PrimitiveKind = PrimitiveKind::Other;
    type Args: DeserializeOwned + JsonSchema;

    /// Checks and completes a tool that binds to it, as the catalog loads.
    fn bind(_tool: &mut Tool, _library: &Library) -> Result<(), Problem> {
        Ok(())
    }

    fn plan(&self, args: Self::Args, planning: &Planning) -> Result<Box<dyn Action>, Refusal>;
}

type PlanFn = dyn Fn(&Value, &Planning) -> Result<Box<dyn Action>, Refusal> + Send + Sync;

#[derive(Clone)]
struct Registered {
    schema: Value,
    kind: PrimitiveKind,
    bind: fn(&mut Tool, &Library) -> Result<(), Problem>,
    plan: Arc<PlanFn>,
}

/// Every primitive by name. The program provides one `Arc<Primitives>` to [`Services`].
#[derive(Clone, Default)]
pub struct Primitives(IndexMap<&'static str, Registered>);

impl Primitives {
    pub fn add<P: Primitive>(&mut self, primitive: P) -> &mut Self {
        let plan = move |args: &Value, planning: &Planning| {
            let args = Node::from_json(args, &Place::default()).read().map_err(|problems| {
                Refusal::new("dispatcher.bad_arguments", json!({ "cause": problems.0[0].message }))
            })?;
            primitive.plan(args, planning)
        };
        let schema = schemars::schema_for!(P::Args).to_value();
        self.0.insert(
            P::NAME,
            Registered {
                schema,
                kind: P::KIND,
                bind: P::bind,
                plan: Arc::new(plan),
            },
        );
        self
    }

    /// The same primitives, with each action that they plan passed through `wrap`.
    pub fn wrapped(&self, wrap: impl Fn(Box<dyn Action>) -> Box<dyn Action> + Send + Sync + 'static) -> Self {
        let (mut wrapped, wrap) = (self.clone(), Arc::new(wrap));
        for registered in wrapped.0.values_mut() {
            let (plan, wrap) = (Arc::clone(&registered.plan), Arc::clone(&wrap));
            registered.plan = Arc::new(move |args, planning| plan(args, planning).map(&*wrap));
        }
        wrapped
    }

    pub(crate) fn bind(&self, tool: &mut Tool, library: &Library) -> Result<(), Problem> {
        tool.kind = tool
            .does
            .keys()
            .find_map(|name| self.0.get(name.as_str()))
            .map(|it| it.kind)
            .unwrap_or_default();
        let is_bound = |name: &str| tool.does.contains_key(name) || tool.undo.iter().any(|it| it.contains_key(name));
        let bound: Vec<_> = self.0.iter().filter(|(name, _)| is_bound(name)).collect();
        bound
            .into_iter()
            .try_for_each(|(_, registered)| (registered.bind)(tool, library))
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.keys().copied()
    }

    pub fn schema(&self, name: &str) -> Option<&Value> {
        self.0.get(name).map(|registered| &registered.schema)
    }

    pub fn plan(&self, name: &str, args: &Value, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let unknown = || Refusal::new("dispatcher.unknown_tool", json!({ "tool": name }));
        (self.0.get(name).ok_or_else(unknown)?.plan)(args, planning)
    }
}

/// Lays a JSON object of facts over `facts`.
pub fn add_facts(facts: &mut Map<String, Value>, more: Value) {
    if let Value::Object(more) = more {
        facts.extend(more);
    }
}
