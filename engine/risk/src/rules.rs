//! The shape of `tools/rules/risks.yaml`, and the check of its examples.

use std::sync::Arc;

use indexmap::IndexMap;
use regex::Regex;
use sayso_desktop::simulated::{Simulated, SimulatedApp};
use sayso_desktop::{App, Chord, Role, Screen};
use sayso_pipeline::Services;
use sayso_pipeline::data::{Library, Problems};
use sayso_shell::PathPattern;
use sayso_tools::action::Effect;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::harmless::{self, Harmless};
use crate::words::words;

const FILE: &str = "tools/rules/risks.yaml";

/// What cannot be taken back. Each has a question of its name in `prompts/gate.yaml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Harm {
    Send,
    Delete,
    Pay,
    Discard,
    /// Removing text that the person did not name.
    Overwrite,
    /// Saving over a file.
    Replace,
    Run,
    Grant,
    Power,
    /// Closing a window on a word that may not have been meant for Sayso.
    Close,
    /// Agreeing to a dialog that warns of harm.
    Agree,
    Link,
    Settings,
    Unknown,
}

/// Regular expressions, any of which may match whole words of a text that is in lower case and without punctuation.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Vec<String>")]
#[schemars(inline)]
pub struct LabelPatterns(#[schemars(with = "Vec<String>")] Regex);

impl TryFrom<Vec<String>> for LabelPatterns {
    type Error = String;

    fn try_from(patterns: Vec<String>) -> Result<Self, String> {
        let any = if patterns.is_empty() {
            r"[^\s\S]".to_owned()
        } else {
            patterns.join("|")
        };
        PathPattern::try_from(format!("(?:^| )(?:{any})(?: |$)")).map(|pattern| Self(Regex::clone(&pattern)))
    }
}

impl LabelPatterns {
    pub fn is_in(&self, text: &str) -> bool {
        self.0.is_match(&words(text).join(" "))
    }

    pub fn names(&self, app: &App) -> bool {
        [&app.id, &app.name]
            .into_iter()
            .chain(&app.categories)
            .any(|name| self.is_in(name))
    }
}

/// Keys such as `primary+return`.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub(super) struct Keys(#[schemars(with = "String")] pub Chord);

impl TryFrom<String> for Keys {
    type Error = String;

    fn try_from(keys: String) -> Result<Self, String> {
        keys.parse().map(Self)
    }
}

/// What kind of place the keyboard is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Environment {
    Anywhere,
    Calculator,
    Terminal,
    /// A message box where Return may send.
    Chat,
    /// A chat box, or a window with a mail being written.
    Composer,
    /// A mail or chat app, outside any text field.
    Mailbox,
    /// Any text field.
    Text,
    /// Anywhere but a text field, a terminal or a calculator.
    OutsideText,
}

/// What Sayso asks about before it acts.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Risks {
    /// Tools that may be used while a question is open without ending it.
    pub about_the_question: Vec<String>,
    /// Words of the titles of Sayso's own pages.
    pub own_titles: LabelPatterns,
    /// Keys that a browser takes for itself, to leave such a page.
    #[serde(default)]
    pub(super) tab_keys: Vec<Keys>,
    /// Words that say that text is meant for a password field.
    pub password_words: LabelPatterns,
    /// A terminal's line that asks for a password.
    pub password_prompt: PathPattern,
    /// What a terminal shows before the command.
    pub shell_prompt: PathPattern,
    /// Titles and addresses of windows that show Sayso's settings. `CONFIG` stands for the config folder.
    pub(super) settings_files: PathPattern,
    /// Settings that may be changed by voice without a question.
    pub(super) harmless_settings: LabelPatterns,
    /// Addresses that only show something.
    pub(super) harmless_addresses: PathPattern,
    /// Text that an address bar would run.
    pub(super) running_addresses: PathPattern,
    pub(super) apps: AppPatterns,
    pub(super) fields: Fields,
    pub(super) dialogs: Dialogs,
    /// Labels that sound harmful and are not, in some places. They come before `labels`.
    pub(super) exceptions: Vec<Exception>,
    /// By a control's name, description or icon. The first that fits counts.
    pub(super) labels: Vec<Label>,
    /// In a dialog, beside a message box or as a form's own, a button that is none of these is asked about.
    pub(super) familiar: LabelPatterns,
    /// Menu items that paste.
    pub(super) pasting: LabelPatterns,
    pub(super) paste_keys: Vec<Keys>,
    /// Keys whose effect no menu may show.
    pub(super) hotkeys: Vec<Hotkey>,
    /// From a file of its own. It is `None` while the examples are checked, since they are about this file's rules.
    #[serde(skip)]
    pub(super) harmless: Option<Harmless>,
    /// Windows for the examples.
    #[serde(default)]
    scenes: IndexMap<String, SimulatedApp>,
    /// Checked when the file loads.
    #[serde(default)]
    examples: Vec<Example>,
}

/// By id, name or category.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct AppPatterns {
    pub terminal: LabelPatterns,
    pub calculator: LabelPatterns,
    pub messaging: LabelPatterns,
}

/// By a text field's name or description.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Fields {
    pub terminal: LabelPatterns,
    /// Return only looks something up.
    pub search: LabelPatterns,
    pub message: LabelPatterns,
    /// The field before a mail's body.
    pub subject: LabelPatterns,
    /// A box in which Return sends, even with a mail open beside it.
    pub chat: LabelPatterns,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Dialogs {
    /// Text that makes every button ask, except those that `back_out`.
    pub warnings: LabelPatterns,
    pub back_out: LabelPatterns,
    /// Text that offers to save, which makes a `declining` button discard work.
    pub offers_to_save: LabelPatterns,
    pub declining: LabelPatterns,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Exception {
    #[serde(rename = "in")]
    pub setting: Environment,
    /// Only for these kinds of control.
    pub roles: Option<Vec<Role>>,
    pub words: LabelPatterns,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Label {
    pub harm: Harm,
    /// Only for these kinds of control.
    pub roles: Option<Vec<Role>>,
    pub words: LabelPatterns,
    /// Matched against the label as it is written, for emoji and prices.
    pub signs: Option<PathPattern>,
}

impl Label {
    pub fn is_in(&self, name: &str) -> bool {
        self.words.is_in(name) || self.signs.iter().any(|signs| signs.is_match(name))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Hotkey {
    pub harm: Harm,
    #[serde(rename = "in")]
    pub setting: Environment,
    pub keys: Vec<Keys>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Example {
    #[serde(rename = "in")]
    scene: String,
    /// Left out for what must not be asked about.
    harm: Option<Harm>,
    /// Controls by name. One that the scene lacks is added as a button.
    #[serde(default)]
    press: Vec<String>,
    #[serde(default)]
    keys: Vec<Keys>,
    #[serde(default, rename = "type")]
    texts: Vec<String>,
    #[serde(default)]
    open: Vec<String>,
}

impl Risks {
    pub fn shared(services: &Services) -> Result<Arc<Self>, Problems> {
        services.shared(|| Self::load(&services.library).map(Arc::new))
    }

    pub fn load(library: &Library) -> Result<Self, Problems> {
        let root = library.yaml(FILE)?;
        let (risks, mut problems) = (root.read::<Self>()?, Problems::default());
        for (index, example) in risks.examples.iter().enumerate() {
            let place = root.place_of(&["examples", &index.to_string()]);
            let Some(scene) = risks.scenes.get(&example.scene) else {
                let problem = place.problem(format!("unknown scene `{}`", example.scene));
                problems.push(problem.suggest(&example.scene, risks.scenes.keys()));
                continue;
            };
            for (name, effect) in example.effects(scene) {
                let found = risks.hazard(&effect).map(|hazard| hazard.harm);
                if found != example.harm {
                    let found = found.map_or("harmless".to_owned(), |harm| format!("{harm:?}").to_lowercase());
                    let problem = place.problem(format!("{name:?} comes out as {found}"));
                    problems.push(problem.help("change the rules, or this example"));
                }
            }
        }
        let harmless = library.yaml(harmless::FILE)?.read()?;
        problems.or(Self {
            harmless: Some(harmless),
            ..risks
        })
    }
}

impl Example {
    fn effects(&self, scene: &SimulatedApp) -> Vec<(String, Effect)> {
        let screen = |button: Option<&String>| -> Arc<Screen> {
            let buttons = scene.buttons.iter().chain(button).cloned().collect();
            let desktop = Simulated::new(vec![SimulatedApp {
                open: true,
                buttons,
                ..scene.clone()
            }]);
            Arc::new(desktop.state().screens.remove(0))
        };
        let presses = self.press.iter().map(|name| {
            let screen = screen(Some(name));
            (
                name.clone(),
                Effect::Press {
                    control: screen.controls.iter().rfind(|it| it.name == *name).cloned(),
                    screen,
                },
            )
        });
        let keys = self.keys.iter().map(|it| {
            (
                it.0.to_string(),
                Effect::Keys {
                    screen: screen(None),
                    chord: it.0,
                },
            )
        });
        let typed = |text: &String| {
            (
                text.clone(),
                Effect::Type {
                    screen: screen(None),
                    field: None,
                    text: text.clone(),
                },
            )
        };
        let opened = self
            .open
            .iter()
            .map(|url| (url.clone(), Effect::OpenUrl { url: url.clone() }));
        presses
            .chain(keys)
            .chain(self.texts.iter().map(typed))
            .chain(opened)
            .collect()
    }
}
