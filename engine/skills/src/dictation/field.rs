//! The field that is being written in, and the actions that change its text or move its caret.

use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use sayso_desktop::{Control, Error, Role, Screen, Text};
use sayso_language::dictation::units::{self, Unit, Which};
use sayso_language::dictation::{Surroundings, TextSurface};
use sayso_pipeline::Verdict;
use sayso_tools::action::{Action, Effect, Finding, InputHandle, Planning, Refusal};
use sayso_tools::actions::evidence::still_there;
use sayso_tools::actions::{Edit, Removal, field_for_typing};
use sayso_tools::call::Detail;
use sayso_tools::journal::Journal;
use sayso_tools::world::{World, may_be_secret, watch};
use serde_json::{Value, json};

use super::history::Written;
use super::keep::{Cut, Kept};
use super::state::{DictationState, refusal};

const SHOWS_WITHIN: Duration = Duration::from_secs(2);
/// How long a field must stay the same before no more late keys are expected.
const SETTLED_AFTER: Duration = Duration::from_millis(60);

/// Positions here are in bytes, where the desktop counts characters.
#[derive(Clone)]
pub struct TextField {
    pub screen: Arc<Screen>,
    pub control: Control,
    pub content: String,
    pub selection: Range<usize>,
    /// Its text can be read and selected, which a terminal's cannot.
    pub is_editable: bool,
}

impl TextField {
    pub fn open(world: &World) -> Result<Self, Refusal> {
        if world.sight().is_locked()? {
            return Err(Error::Locked.into());
        }
        let screen = world.screen()?;
        let control = field_for_typing(&screen)?;
        if control.secure {
            return Err(refusal("password"));
        }
        let text = match world.sight().text(control.id) {
            Err(error @ Error::Hung { .. }) => return Err(error.into()),
            text => text.ok(),
        };
        let is_editable = text.is_some() && control.role != Role::Terminal;
        let Text { content, selection } = text.unwrap_or_default();
        let byte = |position| content.char_indices().nth(position).map_or(content.len(), |(at, _)| at);
        let (start, end) = (byte(selection.start.min(selection.end)), byte(selection.end));
        let selection = match (control.focused && is_editable, control.multiline || !is_editable) {
            (true, _) => start..end,
            (false, true) => end..end,
            (false, false) => content.len()..content.len(),
        };
        Ok(Self {
            screen,
            control,
            content,
            selection,
            is_editable,
        })
    }

    /// Opens it once any keys that an app took in late have arrived.
    pub fn settled(scribe: &DictationState, world: &World) -> Result<Self, Refusal> {
        let (mut field, expects_keys) = (Self::open(world)?, scribe.keep().expects_keys());
        if expects_keys {
            watch(SHOWS_WITHIN, || {
                std::thread::sleep(SETTLED_AFTER);
                let earlier = std::mem::replace(&mut field, Self::open(world).ok()?);
                (earlier.content == field.content).then_some(())
            });
        }
        Ok(field)
    }

    pub fn readable(world: &World) -> Result<Self, Refusal> {
        Some(Self::open(world)?)
            .filter(|field| field.is_editable)
            .ok_or_else(|| refusal("unreadable"))
    }

    pub fn around(&self, span: &Range<usize>) -> Surroundings<'_> {
        let surface = match self.control.role {
            Role::Terminal => TextSurface::Terminal,
            _ if self.control.multiline => TextSurface::Prose,
            _ => TextSurface::Line,
        };
        let (before, replaced) = (&self.content[..span.start], &self.content[span.clone()]);
        let after = if self.is_editable {
            &self.content[span.end..]
        } else {
            ""
        };
        Surroundings {
            before,
            replaced,
            after,
            surface,
            follows_guess: false,
        }
    }

    /// About a page on either side.
    pub fn near_caret(&self) -> &str {
        const REACH: usize = 4000;
        let start = self
            .content
            .floor_char_boundary(self.selection.start.saturating_sub(REACH));
        &self.content[start..self.content.floor_char_boundary(self.selection.start + REACH)]
    }

    pub fn find(&self, words: &str, scribe: &DictationState) -> Result<Range<usize>, Refusal> {
        let find = |words: &str| scribe.rules.style.find(words, &self.content, &self.selection);
        find(words)
            .or_else(|| find(&scribe.vocabulary().apply(words)))
            .ok_or_else(|| Refusal::new("dictation.not_found", json!({ "words": words })))
    }

    /// What "that" means: the selection, else what was last written, else the word before the caret.
    pub fn that(&self, scribe: &DictationState, planning: &Planning) -> Result<Range<usize>, Refusal> {
        let typed = || {
            let deed = Journal::shared(planning.services).latest(1).pop()?;
            let head = self.content[..self.selection.end].strip_suffix(deed.call.args.get("text")?.as_str()?)?;
            Some(head.len()..self.selection.end)
        };
        let written = scribe
            .notebook()
            .latest(self.control.id, &self.content)
            .map(Written::span);
        let is_at_caret = |span: &Range<usize>| span.end == self.selection.end;
        let span = (Some(self.selection.clone()).filter(|it| !it.is_empty()))
            .or_else(|| written.clone().filter(is_at_caret).or_else(typed).or(written))
            .or_else(|| units::stretch(&self.content, &self.selection, Unit::Word, Which::Last, 1))
            .ok_or_else(|| refusal("no_text"))?;
        let text = &self.content[span.clone()];
        let start = span.end - text.trim_start().len();
        Ok(start..start + text.trim().len())
    }

    fn in_characters(&self, span: &Range<usize>) -> Range<usize> {
        self.content[..span.start].chars().count()..self.content[..span.end].chars().count()
    }

    fn text(&self) -> Text {
        Text {
            content: self.content.clone(),
            selection: self.in_characters(&self.selection),
        }
    }
}

/// Selects a span, or moves the caret to an empty one.
pub struct Select {
    pub field: TextField,
    pub span: Range<usize>,
}

impl Action for Select {
    fn effects(&self) -> Vec<Effect> {
        vec![Effect::Navigate {
            window: self.field.screen.window.clone(),
        }]
    }

    fn facts(&self) -> Value {
        json!({ "app": self.field.screen.window.app.name })
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        let TextField {
            screen,
            control,
            content,
            ..
        } = &self.field;
        still_there(control, screen, world)?;
        if world.sight().text(control.id)?.content == *content {
            Ok(())
        } else {
            Err(Error::Changed.into())
        }
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        let (desktop, control) = (hands.desktop, &self.field.control);
        if !control.focused {
            desktop.focus(control, hands)?;
            watch(SHOWS_WITHIN, || {
                desktop.control(control.id).ok().filter(|now| now.focused)
            });
        }
        Ok(desktop.select(control, self.field.in_characters(&self.span), hands)?)
    }

    fn verify(&self, world: &World) -> Finding {
        let wanted = self.field.in_characters(&self.span);
        let shows = || {
            world
                .sight()
                .text(self.field.control.id)
                .ok()
                .filter(|now| now.selection == wanted)
        };
        Finding::new(
            watch(SHOWS_WITHIN, shows).map_or(Verdict::Failed, |_| Verdict::Done),
            json!({}),
        )
    }
}

/// Why some text is written, which decides what happens if only part of it arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Dictation,
    KeptText,
    Correction,
    Undo,
}

/// Puts text in place of a span. Away from the caret, it then puts the caret back, so that dictation can go on.
pub struct FieldRewrite {
    scribe: Arc<DictationState>,
    edit: Edit,
    /// The field as it should be afterwards.
    result: TextField,
    caret_before: usize,
    purpose: Purpose,
    /// Why typing stopped before the end.
    stopped: OnceLock<Refusal>,
    pub written: Written,
}

impl FieldRewrite {
    pub fn new(
        field: &TextField,
        span: Range<usize>,
        text: String,
        purpose: Purpose,
        scribe: &Arc<DictationState>,
        world: &World,
    ) -> Self {
        let (screen, control) = (Arc::clone(&field.screen), field.control.clone());
        let edit = match field.is_editable {
            true => Edit::replacing(screen, control, field.text(), field.in_characters(&span), text.clone()),
            false => Edit::at_caret(screen, control, text.clone(), world),
        };
        let edit = match purpose {
            Purpose::Dictation | Purpose::KeptText => edit.over_selection(world),
            Purpose::Correction | Purpose::Undo => edit.removing(Removal::Named),
        };
        let (mut result, caret_before) = (field.clone(), field.selection.end);
        result.content.replace_range(span.clone(), &text);
        let caret = if caret_before < span.start {
            caret_before
        } else {
            caret_before.max(span.end) - span.len() + text.len()
        };
        (result.selection, result.control.focused) = (caret..caret, true);
        let replaced = field.content[span.clone()].to_owned();
        let written = Written {
            field: field.control.id,
            start: span.start,
            text,
            replaced,
            ..Written::default()
        };
        Self {
            scribe: Arc::clone(scribe),
            edit,
            result,
            caret_before,
            purpose,
            stopped: OnceLock::new(),
            written,
        }
    }

    /// For a correction whose words did not name the text that it removes.
    pub fn removing(self, removal: Removal) -> Self {
        Self {
            edit: self.edit.removing(removal),
            ..self
        }
    }

    pub fn over_selection(self, world: &World) -> Self {
        Self {
            edit: self.edit.over_selection(world),
            ..self
        }
    }

    fn inverse(&self, world: &World) -> Self {
        let old = self.written.replaced.clone();
        let mut inverse = Self::new(
            &self.result,
            self.written.span(),
            old,
            Purpose::Undo,
            &self.scribe,
            world,
        );
        inverse.result.selection = self.caret_before..self.caret_before;
        inverse
    }

    /// The text, if some of it may not have arrived. `now` is what the field holds.
    fn cut(&self, verdict: Verdict, now: &Result<String, Error>) -> Option<Cut> {
        let (span, content) = (self.written.span(), &self.result.content);
        let (before, after) = (
            content[..span.start].chars().count(),
            content[span.end..].chars().count(),
        );
        let is_held_up = self
            .stopped
            .get()
            .map_or(matches!(now, Err(Error::Hung { .. })), is_hang);
        let mut cut = Cut {
            text: self.written.text.clone(),
            arrived: 0,
            before,
            after,
            is_held_up,
        };
        now.iter().for_each(|now| cut.compare(now, ""));
        let is_in_doubt = match (verdict, self.stopped.get()) {
            (Verdict::Done, _) => false,
            _ if is_held_up => true,
            (Verdict::Failed, _) => false,
            (Verdict::Unknown, Some(_)) => true,
            // What follows a line break may be in the next paragraph, which can be a field of its own.
            (Verdict::Unknown, None) => cut.arrived > 0 && !cut.rest().starts_with('\n'),
        };
        (is_in_doubt && !cut.rest().is_empty()).then_some(cut)
    }
}

impl Action for FieldRewrite {
    fn effects(&self) -> Vec<Effect> {
        self.edit.effects()
    }

    fn facts(&self) -> Value {
        self.edit.facts()
    }

    fn recheck(&self, world: &World) -> Result<(), Refusal> {
        self.edit.recheck(world)
    }

    fn perform(&self, hands: &InputHandle) -> Result<(), Refusal> {
        self.edit
            .perform(hands)
            .inspect_err(|why| _ = self.stopped.set(why.clone()))?;
        let TextField {
            control,
            content,
            selection,
            is_editable,
            ..
        } = &self.result;
        // Keys that are still on their way would land at the new caret.
        let has_arrived = || {
            hands
                .desktop
                .text(control.id)
                .ok()
                .filter(|now| now.content == *content)
        };
        if *is_editable && selection.end != self.written.span().end && watch(SHOWS_WITHIN, has_arrived).is_some() {
            hands
                .desktop
                .select(control, self.result.in_characters(selection), hands)?;
        }
        Ok(())
    }

    fn verify(&self, world: &World) -> Finding {
        let mut finding = self.edit.verify(world);
        let now = match self.result.is_editable {
            true => world.sight().text(self.written.field).map(|it| it.content),
            false => Err(Error::Unsupported),
        };
        if now.as_ref() == Ok(&self.result.content) && finding.undo.is_some() {
            finding.undo = Some(Box::new(self.inverse(world)));
        }
        let is_dictated = matches!(self.purpose, Purpose::Dictation | Purpose::KeptText);
        let cut = self.cut(finding.verdict, &now).filter(|_| is_dictated);
        if (finding.verdict == Verdict::Failed && cut.is_none()) || self.purpose == Purpose::Undo {
            return finding;
        }
        self.scribe.notebook().note(self.written.clone());
        let mut keep = self.scribe.keep();
        if self.purpose == Purpose::KeptText {
            keep.drop_latest();
        }
        keep.end_run();
        if let Some(cut) = cut {
            let is_kept = !may_be_secret(&self.result.screen) && keep.add(Kept::Cut(cut));
            finding.detail = Detail::CutShort { is_rest_kept: is_kept };
        }
        finding
    }
}

pub fn is_hang(refusal: &Refusal) -> bool {
    matches!(refusal.detail.desktop_error(), Some(Error::Hung { .. }))
}
