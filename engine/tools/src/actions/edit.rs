//! Changing a field's text, and reading back exactly what arrived.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use sayso_desktop::{Chord, Control, Error, Key, Modifiers, Role, Screen, Text};
use sayso_language::{numbers, sounds, words};
use sayso_pipeline::Verdict;
use serde_json::{Value, json};

use super::evidence::{still_there, takes_text};
use super::{Removal, discard, is_document};
use crate::action::{Action, Effect, Finding, InputHandle, Refusal};
use crate::world::{World, watch};

const FOCUSES_WITHIN: Duration = Duration::from_secs(2);
/// How long a field's text may stay the same before the keys count as having all arrived.
pub const QUIET_FOR: Duration = Duration::from_millis(1000);
const BACKSPACE: Chord = Chord {
    modifiers: Modifiers {
        control: false,
        alt: false,
        shift: false,
        command: false,
    },
    key: Key::Backspace,
};

/// Refuses text that would act as keys which the gate has not seen.
pub fn check_typable(text: &str, field: &Control) -> Result<(), Refusal> {
    // A tab would carry the rest of the text into a control that nothing has checked.
    let leaves_field = !field.multiline && text.trim_end_matches(['\t', '\n']).contains(['\t', '\n']);
    if text.chars().any(|it| it.is_control() && it != '\n' && it != '\t') {
        Err(Refusal::new("actions.not_text", json!({})))
    } else if leaves_field && field.role != Role::Terminal {
        Err(Refusal::new("actions.one_line", json!({})))
    } else {
        Ok(())
    }
}

pub fn fields(screen: &Screen) -> impl Iterator<Item = &Control> {
    screen
        .controls
        .iter()
        .filter(|control| control.showing && !control.disabled && takes_text(control))
}

/// Such as the month of a date, which takes figures though it has no text.
pub fn is_on_number(screen: &Screen) -> bool {
    screen.focused().is_some_and(|control| control.role == Role::Slider)
}

/// `text` as `field` takes it: one for numbers drops letters. An error gives back text that is no number.
pub fn in_figures(text: String, field: &Control) -> Result<String, String> {
    if field.role != Role::Slider {
        return Ok(text);
    } else if !text.contains(|it: char| it.is_alphabetic() || it == ' ') {
        return Ok(text.trim_end_matches('.').to_owned());
    }
    let said = words::plain(&text);
    let digit = |word: &String| numbers::digits(&[word]).filter(|digits| digits.len() == 1);
    // Alone, "for" and "to" can only be digits.
    let sounds_as =
        |digit: &String| sounds::distance(&sounds::pronounce_all(&said), &sounds::pronounce(digit), 0.0).is_some();
    let whole = numbers::parse(&said).map(|number| number.to_string());
    let figures = whole.or_else(|| said.iter().map(digit).collect());
    figures
        .or_else(|| (0..10).map(|it| it.to_string()).find(sounds_as))
        .ok_or(text)
}

/// The field with the focus, or else the window's only one.
pub fn field_for_typing(screen: &Screen) -> Result<Control, Refusal> {
    let only = || {
        fields(screen)
            .next()
            .filter(|_| fields(screen).count() == 1 && !is_on_number(screen))
    };
    let field = screen
        .focused()
        .filter(|control| takes_text(control))
        .or_else(only)
        .cloned();
    field.ok_or_else(|| {
        let names: Vec<_> = fields(screen)
            .map(|field| &field.name)
            .filter(|name| !name.is_empty())
            .take(3)
            .collect();
        Refusal::new(
            "actions.no_field",
            json!({ "app": screen.window.app.name, "fields": names }),
        )
    })
}

pub fn give_focus(field: &Control, hands: &InputHandle) -> Result<(), Refusal> {
    let is_focused = || {
        hands
            .desktop
            .control(field.id)
            .is_ok_and(|now| now.focused)
            .then_some(())
    };
    if is_focused().is_none() {
        hands.desktop.focus(field, hands)?;
        watch(FOCUSES_WITHIN, is_focused).ok_or_else(|| Refusal::new("actions.no_focus", json!({})))?;
    }
    Ok(())
}

/// Puts `text` in place of some characters of a field. With no text it erases them.
pub struct Edit {
    screen: Arc<Screen>,
    field: Control,
    /// `None` where the field cannot be read.
    before: Option<Text>,
    /// `None` is wherever the caret or the selection is.
    range: Option<Range<usize>>,
    text: String,
    /// It takes the place of all that a field holds which cannot be read.
    wipes: bool,
    removal: Removal,
}

impl Edit {
    pub fn at_caret(screen: Arc<Screen>, field: Control, text: String, world: &World) -> Self {
        let before = world.sight().text(field.id).ok().filter(|_| !field.secure);
        // Taking the focus selects a field's whole text in many toolkits, and typing would then wipe it.
        let range = before
            .as_ref()
            .filter(|_| !field.focused && field.role != Role::Terminal)
            .map(|before| {
                let end = before.content.chars().count();
                if field.multiline {
                    before.selection.end..before.selection.end
                } else {
                    end..end
                }
            });
        Self {
            screen,
            field,
            before,
            range,
            text,
            wipes: false,
            removal: Removal::Unnamed,
        }
        .over_selection(world)
    }

    /// Replaces a password, whose length is not known.
    pub fn wiping(screen: Arc<Screen>, field: Control, text: String) -> Self {
        Self {
            screen,
            field,
            before: None,
            range: None,
            text,
            wipes: true,
            removal: Removal::Unnamed,
        }
    }

    /// `range` counts characters of `before`, which the field must still hold when the edit is made.
    pub fn replacing(screen: Arc<Screen>, field: Control, before: Text, range: Range<usize>, text: String) -> Self {
        Self {
            screen,
            field,
            before: Some(before),
            range: Some(range),
            text,
            wipes: false,
            removal: Removal::Unnamed,
        }
    }

    pub fn removing(self, removal: Removal) -> Self {
        Self { removal, ..self }
    }

    /// For text that goes wherever the caret or the selection happens to be.
    pub fn over_selection(self, world: &World) -> Self {
        let removal = Removal::of_selection(&self.screen, &self.field, self.before.as_ref(), world);
        self.removing(removal)
    }

    /// The edit that turns the field's text from `now` back into `earlier`.
    pub fn restoring(screen: Arc<Screen>, field: Control, now: Text, earlier: &str) -> Self {
        let (new, old): (Vec<char>, Vec<char>) = (now.content.chars().collect(), earlier.chars().collect());
        let start = new.iter().zip(&old).take_while(|(a, b)| a == b).count();
        let tail = new[start..]
            .iter()
            .rev()
            .zip(old[start..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        Self::replacing(
            screen,
            field,
            now,
            start..new.len() - tail,
            old[start..old.len() - tail].iter().collect(),
        )
        .removing(Removal::Named)
    }

    /// What would be lost, were this the field's text.
    fn loss(&self, text: Option<&Text>) -> Option<String> {
        let text = text.filter(|_| self.range.is_some() || !self.text.is_empty())?;
        self.removal
            .loss(&self.field, text, self.range.as_ref().unwrap_or(&text.selection))
    }

    fn is_terminal(&self) -> bool {
        self.field.role == Role::Terminal
    }

    fn has_arrived(&self, before: &Text, now: &Text) -> bool {
        let range = self.range.clone().unwrap_or_else(|| before.selection.clone());
        let (head, tail) = (
            before.content.chars().take(range.start),
            before.content.chars().skip(range.end),
        );
        let expected: String = head.chain(self.text.chars()).chain(tail).collect();
        // An address bar completes what was typed, and selects its addition.
        let without_suggestion = now
            .content
            .chars()
            .enumerate()
            .filter(|(index, _)| !now.selection.contains(index))
            .map(|(_, it)| it);
        // Editors indent, and terminals wrap and pad.
        let bare = |text: &str| text.replace(char::is_whitespace, "");
        let count = |content: &str| bare(content).matches(&bare(&self.text)).count();
        now.content == expected
            || (now.content != before.content
                && (without_suggestion.eq(expected.chars())
                    || (self.text.contains(['\n', '\t']) && bare(&now.content) == bare(&expected))
                    || (self.is_terminal() && count(&now.content) > count(&before.content))))
    }

    /// Types `body` and a tab, and fails unless the field took that tab. On a web page it moves the focus instead, and
    /// the keys after it would land on a control that the gate has not seen.
    fn type_through_tab(&self, body: &str, hands: &InputHandle) -> Result<(), Refusal> {
        let (desktop, window, id) = (hands.desktop, &self.screen.window, self.field.id);
        desktop.type_text(window, body, hands)?;
        let ending = body
            .rsplit_once('\n')
            .map(|(_, line)| line)
            .filter(|line| !line.is_empty())
            .unwrap_or(body);
        let has_body = |now: &Text| {
            now.content
                .chars()
                .take(now.selection.end)
                .collect::<String>()
                .ends_with(ending)
        };
        let before = watch(FOCUSES_WITHIN, || desktop.text(id).ok().filter(has_body)).or_else(|| desktop.text(id).ok());
        desktop.type_text(window, "\t", hands)?;
        let took_it = || {
            desktop
                .text(id)
                .ok()
                .filter(|now| before.as_ref().is_some_and(|it| it.content != now.content))
        };
        match watch(FOCUSES_WITHIN, took_it).is_some() && desktop.control(id)?.focused {
            true => Ok(()),
            false => Err(Refusal::new("actions.tab_left", json!({}))),
        }
    }

    /// `has_arrived` ignores white space, so it would not wait for a line break at the very end.
    fn awaits_last_break(&self, now: &Text) -> bool {
        let before_caret: String = now.content.chars().take(now.selection.start).collect();
        self.text.ends_with('\n') && !self.is_terminal() && !before_caret.trim_end_matches([' ', '\t']).ends_with('\n')
    }

    /// Reads until the text is right or has stopped changing. `None` if the app does not answer.
    fn read_back(&self, before: &Text, world: &World) -> Option<Text> {
        let mut last = world.sight().text(self.field.id).ok()?;
        while !self.has_arrived(before, &last) || self.awaits_last_break(&last) {
            match watch(QUIET_FOR, || {
                Some(world.sight().text(self.field.id)).filter(|now| now.as_ref() != Ok(&last))
            }) {
                Some(Err(Error::Hung { .. })) => return None,
                // A terminal's output may never end.
                Some(Ok(now)) if self.is_terminal() && self.text.contains('\n') => return Some(now),
                Some(Ok(now)) => last = now,
                Some(Err(_)) | None => break,
            }
        }
        Some(last)
    }
}

impl Action for Edit {
    fn effects(&self) -> Vec<Effect> {
        let (screen, field) = (&self.screen, &self.field);
        let typing = Effect::Type {
            screen: Arc::clone(screen),
            field: Some(field.clone()),
            text: self.text.clone(),
        };
        let loss = self.loss(self.before.as_ref()).map(|text| discard(screen, field, text));
        [typing].into_iter().chain(loss).collect()
    }

    fn facts(&self) -> Value {
        json!({ "app": self.screen.window.app.name, "control": self.field.name, "secret": self.field.secure })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        still_there(&self.field, &self.screen, world)?;
        let loss_now = || self.loss(world.sight().text(self.field.id).ok().as_ref());
        if self.range.is_none() && is_document(&self.field) && loss_now() != self.loss(self.before.as_ref()) {
            return Err(Error::Changed.into());
        }
        // What a line break would run or send is whatever the field holds.
        let depends_on_text = self.range.is_some() || self.text.contains('\n');
        match &self.before {
            Some(before) if depends_on_text && world.sight().text(self.field.id)?.content != before.content => {
                Err(Error::Changed.into())
            }
            _ => Ok(()),
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let (desktop, window) = (hands.desktop, &self.screen.window);
        give_focus(&self.field, hands)?;
        if self.wipes {
            desktop.press_chord(window, &"primary+a".parse().expect("it is a chord"), hands)?;
            desktop.press_chord(window, &BACKSPACE, hands)?;
        }
        if let Some(range) = &self.range {
            let is_selected = || {
                desktop
                    .text(self.field.id)
                    .is_ok_and(|now| now.selection == *range)
                    .then_some(())
            };
            if is_selected().is_none() {
                desktop.select(&self.field, range.clone(), hands)?;
                watch(FOCUSES_WITHIN, is_selected).ok_or_else(|| Refusal::new("actions.no_selection", json!({})))?;
            }
            if self.text.is_empty() && !range.is_empty() {
                desktop.press_chord(window, &BACKSPACE, hands)?;
            }
        }
        let mut rest = self.text.as_str();
        while let Some((body, after)) = rest
            .split_once('\t')
            .filter(|it| !it.1.is_empty() && !self.is_terminal())
        {
            self.type_through_tab(body, hands)?;
            rest = after;
        }
        Ok(desktop.type_text(window, rest, hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        let Some((before, now)) = self
            .before
            .as_ref()
            .and_then(|it| Some((it, self.read_back(it, world)?)))
        else {
            return Finding::new(Verdict::Unknown, json!({ "blind": true }));
        };
        let submits = self.text.contains('\n') && !self.field.multiline;
        let verdict = match self.has_arrived(before, &now) {
            true => Verdict::Done,
            false if now.content == before.content && !submits && !self.is_terminal() => Verdict::Failed,
            false => Verdict::Unknown,
        };
        let (screen, field) = (Arc::clone(&self.screen), self.field.clone());
        let undo: Option<Box<dyn Action>> = match self.is_terminal() {
            _ if submits || now.content == before.content => None,
            true if verdict == Verdict::Done && !self.text.contains(['\n', '\t']) => {
                let times = self.text.chars().count();
                Some(Box::new(
                    super::KeyPress::new(&screen, BACKSPACE, times, world).on_unchanged_text(),
                ))
            }
            true => None,
            false => Some(Box::new(Self::restoring(screen, field, now, &before.content))),
        };
        Finding {
            undo,
            ..Finding::new(verdict, json!({}))
        }
    }
}
