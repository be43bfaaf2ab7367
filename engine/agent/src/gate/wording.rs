//! The facts that a question mentions. All of them come from the action and the screen, and none from a model's summary.

use sayso_desktop::{Control, Role, Screen};
use serde_json::{Value, json};

use super::judge::focus_of;
use super::risk::{Harm, Hazard, Risks};
use crate::action::Effect;
use crate::call::Proposal;
use crate::mask::mask;
use crate::world::World;

pub(super) struct Wording<'a> {
    effect: &'a Effect,
    /// The line that would be run, or the message that would be sent.
    pub text: String,
    pub is_at_password_prompt: bool,
}

impl<'a> Wording<'a> {
    pub fn new(effect: &'a Effect, risks: &Risks, world: &World) -> Self {
        let typed = if let Effect::Type { text, .. } = effect { text.as_str() } else { "" };
        if let Effect::Discard { text, .. } = effect {
            return Self { effect, text: text.trim().to_owned(), is_at_password_prompt: false };
        }
        let focus = focus_of(effect);
        let line = effect.screen().and_then(|screen| risks.terminal_line(screen, focus, world.sight()));
        let is_at_password_prompt = line.as_ref().is_some_and(|line| risks.password_prompt.is_match(line));
        let present = match line {
            Some(line) => risks.shell_prompt.replace(&line, "").into_owned(),
            None => effect.screen().and_then(|screen| draft(screen, focus)?.value.clone()).unwrap_or_default(),
        };
        Self { effect, text: (present + typed).trim().to_owned(), is_at_password_prompt }
    }

    pub fn values(&self, hazard: Option<&Hazard>, is_secret: bool) -> Value {
        let screen = self.effect.screen();
        let is_chosen = |it: &&Control| it.selected && matches!(it.role, Role::Row | Role::Cell | Role::Image);
        let chosen = screen.iter().flat_map(|screen| {
            screen.controls.iter().filter(is_chosen).filter(|it| !screen.ancestors(it).any(|it| is_chosen(&it)))
        });
        let (keys, name) = match self.effect {
            Effect::Keys { chord, .. } => (Some(chord.to_string().replace('+', " ")), None),
            Effect::Type { .. } => (Some("return".to_owned()), None),
            Effect::OpenUrl { url: name } | Effect::Setting { name } => (None, Some(name.clone())),
            Effect::File { path, .. } => (None, path.file_stem().map(|it| it.to_string_lossy().replace('_', " "))),
            _ => (None, None),
        };
        let window = screen.map(|it| if it.window.title.is_empty() { &it.window.app.name } else { &it.window.title });
        // A command is read out whole: what looks like a secret in it could be the part that does harm.
        let is_command = hazard.is_some_and(|it| it.harm == Harm::Run);
        let text = (!is_secret).then(|| if is_command { self.text.clone() } else { mask(&self.text) });
        json!({
            "window": window.map(|title| short(title)),
            "label": hazard.and_then(|it| it.label.as_deref()).map(|it| short(it.trim_end_matches(['…', '.']))),
            "warning": hazard.and_then(|it| it.warning.as_deref()).map(short),
            "keys": keys,
            "name": name,
            "text": text,
            "selected": chosen.map(|it| short(&it.name)).collect::<Vec<_>>(),
        })
    }

    pub fn of_guess(proposal: &Proposal) -> Value {
        let fact = |name: &str| proposal.facts.get(name).and_then(Value::as_str).map(short);
        json!({ "control": fact("control"), "text": fact("text"), "value": fact("value") })
    }

    pub fn of_call(proposal: &Proposal) -> Value {
        let text = |value: &Value| mask(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let args: Vec<_> =
            proposal.call.args.iter().map(|(name, value)| [name.replace('_', " "), text(value)]).collect();
        json!({ "tool": proposal.tool.name.replace('_', " "), "args": args, "doubted": proposal.call.doubted })
    }
}

/// The field with the focus, or else the window's one box of several lines.
fn draft<'a>(screen: &'a Screen, focus: Option<&'a Control>) -> Option<&'a Control> {
    let mut boxes = screen.controls.iter().filter(|it| it.editable && it.multiline && it.showing);
    focus.filter(|it| it.editable).or_else(|| boxes.next().filter(|_| boxes.next().is_none()))
}

/// Text from the screen is anyone's, so only so much of it is read out.
fn short(text: &str) -> String {
    const MOST_WORDS: usize = 24;
    mask(text).split_whitespace().take(MOST_WORDS).collect::<Vec<_>>().join(" ")
}
