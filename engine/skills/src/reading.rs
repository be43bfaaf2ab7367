//! Answers that need no input: what is on the screen, and how things stand.

use std::sync::Arc;

use sayso_desktop::{Control, Role, Screen};
use sayso_language::mask::mask;
use sayso_pipeline::Services;
use sayso_tools::action::{Action, Planning, Primitive, PrimitiveKind, Refusal};
use sayso_tools::actions::evidence::takes_text;
use sayso_tools::actions::{Answer, NoArgs};
use sayso_tools::journal::{Journal, JournalEntry};
use sayso_tools::recall;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

/// About half a minute of speech.
const SPOKEN_CHARACTERS: usize = 500;
const SPOKEN_CONTROLS: usize = 8;
const SPOKEN_ACTIONS: usize = 3;

pub struct ReadScreen;

impl Primitive for ReadScreen {
    const NAME: &'static str = "read_screen";
    type Args = NoArgs;

    fn plan(&self, _: NoArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let screen = planning.world.screen()?;
        let shown = main_part(&screen);
        let mut passages: Vec<String> = shown
            .iter()
            .filter_map(|control| passage(control, &screen, planning))
            .collect();
        passages.dedup();
        // Masked before it is cut, since half a key is no longer known for one.
        let joined = mask(&passages.join(" "));
        let (text, is_cut) = clip(&joined);
        let mut names: Vec<_> = shown
            .iter()
            .filter(|it| it.pressable && !it.name.is_empty())
            .map(|it| mask(&it.name))
            .collect();
        names.dedup();
        Ok(Box::new(Answer(json!({
            "app": screen.window.app.name,
            "title": mask(&screen.window.title),
            "text": text,
            "is_cut": is_cut,
            "buttons": names[..names.len().min(SPOKEN_CONTROLS)],
            "more_buttons": names.len().saturating_sub(SPOKEN_CONTROLS),
        }))))
    }
}

/// The page where there is one, and otherwise the window without its menus.
fn main_part(screen: &Screen) -> Vec<&Control> {
    let has_page = screen
        .controls
        .iter()
        .any(|control| control.role == Role::Document && control.showing);
    let mut wanted = std::collections::HashSet::new();
    let is_wanted = |control: &&Control| {
        let inherited = control.parent.map_or(!has_page, |parent| wanted.contains(&parent));
        let is_wanted = control.role == Role::Document || (inherited && control.role != Role::MenuBar);
        is_wanted && wanted.insert(control.id) && control.showing
    };
    screen.controls.iter().filter(is_wanted).collect()
}

fn passage(control: &Control, screen: &Screen, planning: &Planning) -> Option<String> {
    let world = planning.world;
    let text = match control.role {
        _ if control.secure => return None,
        // The end of a terminal is its news.
        Role::Terminal => {
            let content = world.sight().text(control.id).ok()?.content;
            let lines: Vec<&str> = content.trim_end().lines().collect();
            lines[lines.len().saturating_sub(5)..].join(". ")
        }
        _ if takes_text(control) && control.multiline => world.sight().text(control.id).ok()?.content,
        Role::Label | Role::Heading | Role::Row | Role::Cell | Role::StatusBar => {
            let parent = control.parent.and_then(|parent| screen.get(parent));
            if parent.is_some_and(|parent| parent.pressable && parent.name.contains(&control.name)) {
                return None;
            }
            control
                .value
                .clone()
                .filter(|value| !value.is_empty())
                .unwrap_or_else(|| control.name.clone())
        }
        Role::CheckBox | Role::RadioButton if control.checked == Some(true) || control.role == Role::CheckBox => {
            let state = json!({ "control": control.name, "checked": control.checked? });
            planning.services.prompts.render("actions.switch_state", state)
        }
        Role::TextField | Role::ComboBox | Role::Slider => {
            format!(
                "{} {}",
                control.name,
                control.value.as_ref().filter(|it| !it.is_empty())?
            )
        }
        _ => return None,
    };
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let stop = if text.ends_with(['.', '!', '?', ':', ',']) {
        ""
    } else {
        "."
    };
    (!text.is_empty()).then(|| text + stop)
}

/// Cuts at a space, and says whether anything was left out.
fn clip(text: &str) -> (&str, bool) {
    match text.char_indices().nth(SPOKEN_CHARACTERS) {
        Some((end, _)) => (
            text[..end].rsplit_once(' ').map_or(&text[..end], |(start, _)| start),
            true,
        ),
        None => (text, false),
    }
}

pub struct GetStatus;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StatusArgs {
    /// Leave out the latest actions, and so leave the memory store alone.
    #[serde(default)]
    without_history: bool,
}

impl Primitive for GetStatus {
    const NAME: &'static str = "get_status";
    const KIND: PrimitiveKind = PrimitiveKind::ReadsOwnState;
    type Args = StatusArgs;

    fn plan(&self, args: StatusArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        // A status is most wanted when something is wrong, so a desktop out of reach is part of the answer.
        let windows = planning.world.sight().windows();
        let trouble = windows
            .clone()
            .err()
            .map(|error| Refusal::from(error).sentence(&planning.services.prompts));
        let apps: indexmap::IndexSet<_> = windows.into_iter().flatten().map(|window| window.app.name).collect();
        let recent = Vec::from_iter((!args.without_history).then(|| lately(planning.services)).flatten());
        let now = jiff::Zoned::now();
        let [time, date] = ["%-I:%M %p", "%A, %B %-d"].map(|format| now.strftime(format).to_string());
        Ok(Box::new(Answer(
            json!({ "apps": apps, "trouble": trouble, "recent": recent, "time": time, "date": date }),
        )))
    }
}

/// The latest actions in a sentence or two. Without a memory, only this run's last is known.
fn lately(services: &Services) -> Option<String> {
    let deed = Journal::shared(services).latest(1).pop();
    let stored = recall::memory(services)
        .and_then(|memory| memory.recent(SPOKEN_ACTIONS).ok())
        .unwrap_or_default();
    let Some(last) = stored.first() else {
        return deed.map(|deed| deed.text.clone());
    };
    // The store keeps no sentences, since they can quote the screen.
    let is_last = |deed: &Arc<JournalEntry>| {
        last.get("tool") == Some(&json!(deed.call.tool)) && last.get("outcome") == Some(&json!("done"))
    };
    let report = deed
        .filter(is_last)
        .map(|deed| deed.text.clone())
        .filter(|text| !text.is_empty());
    let actions = &stored[usize::from(report.is_some())..];
    Some(
        services
            .prompts
            .render("memory.lately", json!({ "report": report, "actions": actions })),
    )
}
