//! Typing into one particular window, and sending what was typed. Both look first at what is already there.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use sayso_desktop::{Control, ControlId, Error, Screen, Window};
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Primitive, Refusal};
use sayso_tools::actions::{Answer, Edit, Press};
use sayso_tools::world::{World, watch};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::read::{RecordField, read_all};
use super::select::{ControlPattern, ScreenView, Selector, not_shown, wrong_window};
use super::{common_facts, merged};
use crate::fingerprint;

/// The characters typed between two looks at the window.
const GROUP: usize = 16;
const NAMED_WITHIN: Duration = Duration::from_secs(1);
const ARRIVES_WITHIN: Duration = Duration::from_secs(3);
const LEAVES_WITHIN: Duration = Duration::from_secs(20);

/// Editors wrap lines, add capitals and curl quotes as they please.
fn bare(text: &str) -> Vec<char> {
    let plain = |character: char| match character {
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        other => other.to_lowercase().next().unwrap_or(other),
    };
    text.chars().filter(|it| !it.is_whitespace()).map(plain).collect()
}

/// Stands for a field's text without giving it away.
pub fn mark(text: &str) -> String {
    let text = bare(text);
    format!("{}:{:x}", text.len(), fingerprint(text))
}

/// What of `text` is still to be typed, provided that `now` is the text marked `blank` plus the start of `text`.
fn remainder<'a>(now: &str, blank: &str, text: &'a str) -> Option<&'a str> {
    let ((length, hash), now, wanted) = (blank.split_once(':')?, bare(now), bare(text));
    let (length, hash) = (length.parse().ok()?, u64::from_str_radix(hash, 16).ok()?);
    let typed = wanted.get(..now.len().checked_sub(length)?)?;
    let is_at = |at: usize| {
        now[at..].starts_with(typed) && fingerprint(now[..at].iter().chain(&now[at + typed.len()..]).copied()) == hash
    };
    let last = text
        .char_indices()
        .filter(|(_, it)| !it.is_whitespace())
        .take(typed.len())
        .last();
    let found = if typed.is_empty() {
        is_at(0)
    } else {
        (0..=length).any(is_at)
    };
    found.then(|| &text[last.map_or(0, |(at, it)| at + it.len_utf8())..])
}

/// A field that held `blank` and is to hold `text` besides.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Body {
    at: Selector,
    /// From `take: fingerprint`, before anything was typed.
    blank: String,
    text: String,
}

impl Body {
    fn find(&self, screen: &Screen) -> Result<Control, Refusal> {
        self.at.first(screen).cloned().ok_or_else(|| not_shown(&screen.window))
    }

    fn remainder(&self, field: ControlId, world: &World) -> Result<&str, Refusal> {
        remainder(&world.sight().text(field)?.content, &self.blank, self.text.trim()).ok_or_else(altered)
    }

    fn expect_whole(&self, field: ControlId, world: &World) -> Result<(), Refusal> {
        if self.remainder(field, world)?.is_empty() {
            Ok(())
        } else {
            Err(altered())
        }
    }
}

fn altered() -> Refusal {
    Refusal::new("workflow.draft_altered", json!({}))
}

pub struct WriteText;

#[derive(Deserialize, JsonSchema)]
pub struct WriteArgs {
    view: ScreenView,
    body: Body,
}

impl Primitive for WriteText {
    const NAME: &'static str = "write_text";
    type Args = WriteArgs;

    fn plan(&self, WriteArgs { view, body }: WriteArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (world, screen) = (planning.world, view.in_front(planning.world)?);
        let (field, facts) = (body.find(&screen)?, common_facts(&screen.window.app.name, planning));
        // A tab would carry the rest into a control that nothing has checked.
        let mut rest = body.remainder(field.id, world)?.replace('\t', " ");
        if body.text.trim().is_empty() || rest.contains(|it: char| it.is_control() && !(it == '\n' && field.multiline))
        {
            return Err(Refusal::new("actions.not_text", json!({})));
        } else if rest.is_empty() {
            return Ok(Box::new(Answer(facts)));
        }
        let now = world.sight().text(field.id)?;
        if !now.selection.is_empty() {
            return Err(altered());
        } else if now
            .content
            .chars()
            .take(now.selection.start)
            .last()
            .is_some_and(|it| it == ' ' || it == '\u{a0}')
        {
            rest = rest.trim_start_matches(' ').to_owned();
        }
        // With nothing to type, it only puts the focus and the caret in place.
        let focusing = Edit::at_caret(Arc::clone(&screen), field.clone(), String::new(), world);
        Ok(Box::new(Writing {
            view,
            body,
            screen,
            field,
            rest,
            focusing,
            facts,
        }))
    }
}

struct Writing {
    view: ScreenView,
    body: Body,
    screen: Arc<Screen>,
    field: Control,
    rest: String,
    focusing: Edit,
    facts: Value,
}

impl Writing {
    fn guard(&self, world: &World) -> Result<(), Refusal> {
        match world.sight().front_window()? {
            Some(front) if front.id == self.screen.window.id && self.view.may_be(&front) => Ok(()),
            other => Err(wrong_window(other.as_ref())),
        }
    }
}

impl Action for Writing {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Type {
            screen: Arc::clone(&self.screen),
            field: Some(self.field.clone()),
            text: self.rest.clone(),
        }]
    }

    fn facts(&self) -> Value {
        self.facts.clone()
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        self.guard(world).and_then(|()| self.focusing.recheck(world))
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        self.focusing.perform(hands)?;
        for group in self.rest.chars().collect::<Vec<_>>().chunks(GROUP) {
            self.guard(hands.world)?;
            let typed = match hands.desktop.control(self.field.id)?.focused {
                true => hands
                    .desktop
                    .type_text(&self.screen.window, &String::from_iter(group), hands),
                false => Err(Error::Changed),
            };
            if typed == Err(Error::Changed) {
                // The focus moves a moment before the new window is named as the front one.
                watch(NAMED_WITHIN, || self.guard(hands.world).err());
            }
            self.guard(hands.world)?;
            typed?;
        }
        Ok(())
    }

    fn verify(&self, world: &World) -> Finding {
        let arrived = watch(ARRIVES_WITHIN, || self.body.expect_whole(self.field.id, world).ok());
        Finding::new(arrived.map_or(Verdict::Failed, |()| Verdict::Done), json!({}))
    }
}

pub struct Submit;

#[derive(Deserialize, JsonSchema)]
pub struct SubmitArgs {
    view: ScreenView,
    body: Body,
    press: Selector,
    /// Read for the question, and again after the yes. None of them may be empty.
    fields: IndexMap<String, RecordField>,
    /// The title of the window by which the app reports a failure.
    trouble: Option<ControlPattern>,
}

impl Primitive for Submit {
    const NAME: &'static str = "submit";
    type Args = SubmitArgs;

    fn plan(&self, args: SubmitArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let world = planning.world;
        world.outdate();
        let screen = args.view.in_front(world)?;
        let (field, read) = (args.body.find(&screen)?.id, read_all(&args.fields, &screen, world));
        args.body.expect_whole(field, world)?;
        let is_whole = args
            .fields
            .keys()
            .all(|name| read[name] != json!("") && read[name] != json!([]));
        let button = args
            .press
            .first(&screen)
            .filter(|_| is_whole)
            .ok_or_else(|| not_shown(&screen.window))?;
        let (press, window) = (Press::new(&screen, button.clone(), world), screen.window.clone());
        let facts = merged(read.clone(), common_facts(&window.app.name, planning));
        Ok(Box::new(Submission {
            args,
            press,
            window,
            field,
            read,
            facts,
        }))
    }
}

struct Submission {
    args: SubmitArgs,
    press: Press,
    window: Window,
    field: ControlId,
    read: Value,
    facts: Value,
}

impl Action for Submission {
    fn effects(&self) -> Vec<Effect> {
        self.press.effects()
    }

    fn facts(&self) -> Value {
        self.facts.clone()
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        self.press.recheck(world)?;
        self.args.body.expect_whole(self.field, world)?;
        let screen = self.args.view.in_front(world)?;
        if read_all(&self.args.fields, &screen, world) == self.read {
            Ok(())
        } else {
            Err(altered())
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        self.press.perform(hands)
    }

    /// An app closes a draft once it has taken it.
    fn verify(&self, world: &World) -> Finding {
        let reports_trouble = |it: &Window| {
            it.pid == self.window.pid && self.args.trouble.iter().any(|title| title.0.is_match(&it.title))
        };
        let verdict = watch(LEAVES_WITHIN, || match world.sight().windows().ok()? {
            windows if windows.iter().any(reports_trouble) => Some(Verdict::Failed),
            windows if windows.iter().any(|it| it.id == self.window.id) => None,
            // An app that has crashed has closed it too.
            windows if windows.iter().any(|it| it.pid == self.window.pid) => Some(Verdict::Done),
            _ => Some(Verdict::Unknown),
        });
        Finding::new(verdict.unwrap_or(Verdict::Unknown), json!({}))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_missing_is_typed_wherever_the_app_put_the_caret() {
        let blank = mark("Ada wrote:\n> Seven?\n\n");
        let rest = |now: &str| remainder(now, &blank, "Seven it's é.");
        assert_eq!(rest("Ada wrote:\n> Seven?\n\n"), Some("Seven it's é."));
        assert_eq!(rest("Ada wrote:\n> Seven?\nSeven i"), Some("t's é."));
        assert_eq!(rest("seven it’s\né.\nAda wrote:\n> Seven?"), Some(""));
        assert_eq!(rest("Ada wrote:\n> Seven?\nEight"), None);
        assert_eq!(rest("Ada wrote:\n> Never?\nSeven it's é."), None);
        assert_eq!(rest("Ada wrote:\n> Seven?\nSeven it's é. And more"), None);
    }
}
