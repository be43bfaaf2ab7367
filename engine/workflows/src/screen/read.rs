//! Reading named pieces of text off a window.

use std::time::Duration;

use indexmap::IndexMap;
use sayso_desktop::{Control, Role, Screen};
use sayso_tools::action::{Action, Planning, Primitive, Refusal};
use sayso_tools::actions::Answer;
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::select::{ControlPattern, ScreenView, Selector};
use super::{common_facts, draft, merged};

/// About a minute of speech.
const LONGEST_TEXT: usize = 1000;
const LOADS_WITHIN: Duration = Duration::from_millis(1500);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordField {
    at: Selector,
    #[serde(default)]
    take: Take,
    /// Whatever matches is left out.
    without: Option<ControlPattern>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Take {
    /// The first match's name.
    #[default]
    Name,
    /// A list of every match's name.
    Names,
    /// What it holds.
    Text,
    /// A mark of what it holds, for `write_text` and `submit`.
    Fingerprint,
}

impl RecordField {
    /// An app shows a message's header before its body. What the person can type in may simply be empty.
    fn may_be_loading(&self, screen: &Screen, world: &World) -> bool {
        let is_blank = |it: &Control| !it.editable && text_of(it, screen, world).trim().is_empty();
        self.take == Take::Text && self.at.first(screen).is_none_or(is_blank)
    }

    /// Empty if nothing matches.
    pub fn read(&self, screen: &Screen, world: &World) -> Value {
        let cleaned = |text: &str| {
            let text = self
                .without
                .as_ref()
                .map_or(text.into(), |it| it.0.replace_all(text, " "));
            let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
            line.char_indices()
                .nth(LONGEST_TEXT)
                .map_or(line.clone(), |(end, _)| format!("{}…", &line[..end]))
        };
        match (self.take, self.at.first(screen)) {
            (Take::Names, _) => self.at.all(screen).iter().map(|it| cleaned(&it.name)).collect(),
            (_, None) => json!(""),
            (Take::Name, Some(control)) => json!(cleaned(&control.name)),
            (Take::Text, Some(control)) => json!(cleaned(&text_of(control, screen, world))),
            (Take::Fingerprint, Some(control)) => json!(draft::mark(&text_of(control, screen, world))),
        }
    }
}

/// Its own text or, where it has none, that of the labels inside it.
pub fn text_of(control: &Control, screen: &Screen, world: &World) -> String {
    let own = world
        .sight()
        .text(control.id)
        .ok()
        .map(|text| text.content)
        .or_else(|| control.value.clone());
    own.filter(|text| control.editable || !text.trim().is_empty())
        .unwrap_or_else(|| {
            let labels = super::select::below(screen, &[control])
                .into_iter()
                .filter(|it| it.role == Role::Label);
            labels
                .map(|it| it.value.as_deref().unwrap_or(&it.name))
                .collect::<Vec<_>>()
                .join("\n")
        })
}

pub fn read_all(fields: &IndexMap<String, RecordField>, screen: &Screen, world: &World) -> Value {
    fields
        .iter()
        .map(|(name, field)| (name.clone(), field.read(screen, world)))
        .collect()
}

pub struct ReadFields;

#[derive(Deserialize, JsonSchema)]
pub struct ReadArgs {
    #[serde(default)]
    view: ScreenView,
    fields: IndexMap<String, RecordField>,
}

impl Primitive for ReadFields {
    const NAME: &'static str = "read_fields";
    type Args = ReadArgs;

    fn plan(&self, args: ReadArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let mut screen = args.view.in_front(planning.world)?;
        let is_loaded = |screen: &Screen| !args.fields.values().any(|it| it.may_be_loading(screen, planning.world));
        if !is_loaded(&screen) {
            let again = || {
                planning.world.outdate();
                args.view
                    .in_front(planning.world)
                    .ok()
                    .filter(|screen| is_loaded(screen))
            };
            screen = watch(LOADS_WITHIN, again).unwrap_or(screen);
        }
        let read = read_all(&args.fields, &screen, planning.world);
        Ok(Box::new(Answer(merged(
            read,
            common_facts(&screen.window.app.name, planning),
        ))))
    }
}
