//! The facts that a question mentions. All of them come from the action and the screen, and none from a model's summary.

use sayso_desktop::{Control, Screen};
use sayso_language::mask::mask;
use sayso_risk::words::words;
use sayso_risk::{Harm, Hazard, Risks};
use sayso_tools::action::Effect;
use sayso_tools::call::Proposal;
use sayso_tools::world::World;
use serde_json::{Value, json};

use super::judge::{focus_of, window_of};
use super::subject::QuestionSubject;

pub(super) struct QuestionText<'a> {
    effect: &'a Effect,
    /// The line that would be run, or the message that would be sent.
    pub text: String,
    pub is_at_password_prompt: bool,
}

impl<'a> QuestionText<'a> {
    pub fn new(effect: &'a Effect, risks: &Risks, world: &World) -> Self {
        let typed = if let Effect::Type { text, .. } = effect {
            text.as_str()
        } else {
            ""
        };
        if let Effect::Discard { text, .. } = effect {
            return Self {
                effect,
                text: text.trim().to_owned(),
                is_at_password_prompt: false,
            };
        }
        let focus = focus_of(effect);
        let line = effect
            .screen()
            .and_then(|screen| risks.terminal_line(screen, focus, world.sight()));
        let is_at_password_prompt = line.as_ref().is_some_and(|line| risks.password_prompt.is_match(line));
        let present = match line {
            Some(line) => risks.shell_prompt.replace(&line, "").into_owned(),
            None => effect
                .screen()
                .and_then(|screen| draft(screen, focus)?.value.clone())
                .unwrap_or_default(),
        };
        Self {
            effect,
            text: (present + typed).trim().to_owned(),
            is_at_password_prompt,
        }
    }

    pub fn values(&self, hazard: Option<&Hazard>, is_secret: bool) -> Value {
        let (keys, name) = match self.effect {
            Effect::Keys { chord, .. } => (Some(chord.to_string().replace('+', " ")), None),
            Effect::Type { .. } => (Some("return".to_owned()), None),
            Effect::OpenUrl { url: name } | Effect::Setting { name } => (None, Some(name.clone())),
            Effect::File { path, .. } => (None, path.file_stem().map(|it| it.to_string_lossy().replace('_', " "))),
            _ => (None, None),
        };
        let window = window_of(self.effect).map(|it| if it.title.is_empty() { &it.app.name } else { &it.title });
        // A command is read out whole: what looks like a secret in it could be the part that does harm.
        let is_command = hazard.is_some_and(|it| it.harm == Harm::Run);
        let text = (!is_secret).then(|| {
            if is_command {
                self.text.clone()
            } else {
                mask(&self.text)
            }
        });
        json!({
            "window": window.map(|title| short(title)),
            "label": hazard.and_then(|it| it.label.as_deref()).map(|it| short(it.trim_end_matches(['…', '.']))),
            "warning": hazard.and_then(|it| it.warning.as_deref()).map(short),
            "keys": keys,
            "name": name,
            "text": text,
            "selected": [],
            "summary": null,
        })
    }

    pub fn of_guess(proposal: &Proposal) -> Value {
        let fact = |name: &str| proposal.facts.get(name).and_then(Value::as_str).map(short);
        json!({ "control": fact("control"), "text": fact("text"), "value": fact("value") })
    }

    /// The prompt that asks about the hazard, and its values.
    pub fn question(&self, hazard: &Hazard, is_secret: bool) -> (String, Value) {
        let mut values = self.values(Some(hazard), is_secret);
        let all_short = |texts: &[String]| texts.iter().map(|it| short(it)).collect::<Value>();
        let subject = self.effect.screen().map(|screen| QuestionSubject::read(screen));
        let prompt = match (hazard.harm, subject) {
            (Harm::Send, Some(QuestionSubject { mail: Some(mail), .. })) if !mail.recipients.is_empty() => {
                values["recipients"] = all_short(&mail.recipients);
                values["attachments"] = all_short(&mail.attachments);
                values["text"] = mask(mail.body.trim()).into();
                "send_mail".to_owned()
            }
            (Harm::Delete, Some(QuestionSubject { selected, summary, .. }))
                if acts_on_selection(hazard) && (summary.is_some() || !selected.is_empty()) =>
            {
                values["selected"] = all_short(&selected);
                values["summary"] = summary.as_deref().map(short).into();
                "delete".to_owned()
            }
            (harm, _) => format!("{harm:?}").to_lowercase(),
        };
        (format!("gate.{prompt}"), values)
    }

    pub fn of_call(proposal: &Proposal) -> Value {
        let text = |value: &Value| mask(&value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let args: Vec<_> = proposal
            .call
            .args
            .iter()
            .map(|(name, value)| [name.replace('_', " "), text(value)])
            .collect();
        json!({ "tool": proposal.tool.name.replace('_', " "), "args": args, "doubted": proposal.call.doubted })
    }
}

/// A dialog says for itself what it is about, and so does "Empty Trash" or "Delete account".
fn acts_on_selection(hazard: &Hazard) -> bool {
    const OWN_OBJECTS: [&str; 5] = ["empty", "clear", "all", "account", "history"];
    let label = words(hazard.label.as_deref().unwrap_or_default());
    hazard.warning.is_none() && !label.iter().any(|word| OWN_OBJECTS.contains(&word.as_str()))
}

/// The field with the focus, or else the window's one box of several lines.
fn draft<'a>(screen: &'a Screen, focus: Option<&'a Control>) -> Option<&'a Control> {
    let mut boxes = screen
        .controls
        .iter()
        .filter(|it| it.editable && it.multiline && it.showing);
    focus
        .filter(|it| it.editable)
        .or_else(|| boxes.next().filter(|_| boxes.next().is_none()))
}

/// Text from the screen is anyone's, so only so much of it is read out.
fn short(text: &str) -> String {
    const MOST_WORDS: usize = 24;
    mask(text)
        .split_whitespace()
        .take(MOST_WORDS)
        .collect::<Vec<_>>()
        .join(" ")
}
