//! The primitives that act on text which is already there.

use std::ops::Range;

use sayso_language::dictation::units::{self, Unit, Which};
use sayso_language::dictation::{ComposeOptions, capitalised};
use sayso_tools::action::{Action, Effect, Planning, Primitive, Refusal};
use sayso_tools::actions::{Answer, NoArgs, Note, Removal, Undo};
use sayso_tools::journal::Journal;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::field::{FieldRewrite, Purpose, Select, TextField};
use super::state::{DictationState, is_heard, refusal};
use super::writing::write;

/// About two minutes of speech.
const READ_LIMIT: usize = 2000;

pub struct EditText;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Select,
    Unselect,
    /// Puts the caret, and any `text`, before the target.
    Before,
    After,
    /// Puts `text` in its place.
    Replace,
    Delete,
    Capitalise,
    Uppercase,
    Lowercase,
    Read,
}

/// The target is `words`, else `count` of `unit`, else "that".
#[derive(Deserialize, JsonSchema)]
pub struct EditArgs {
    action: Operation,
    words: Option<String>,
    /// Extends the target to these words.
    through: Option<String>,
    unit: Option<Unit>,
    #[serde(default)]
    which: Which,
    count: Option<usize>,
    text: Option<String>,
}

impl EditArgs {
    fn target(&self, field: &TextField, scribe: &DictationState, planning: &Planning) -> Result<Range<usize>, Refusal> {
        let span = match (&self.words, self.unit) {
            _ if self.action == Operation::Unselect => field.selection.clone(),
            (Some(words), _) => field.find(words, scribe)?,
            (None, Some(unit)) => {
                let stretch = units::stretch(
                    &field.content,
                    &field.selection,
                    unit,
                    self.which,
                    self.count.unwrap_or(1),
                );
                stretch.ok_or_else(|| refusal("no_text"))?
            }
            (None, None) => field.that(scribe, planning)?,
        };
        let Some(words) = &self.through else { return Ok(span) };
        let last = TextField {
            selection: span.end..span.end,
            ..field.clone()
        }
        .find(words, scribe)?;
        Ok(span.start.min(last.start)..span.end.max(last.end))
    }
}

impl Primitive for EditText {
    const NAME: &'static str = "edit_text";
    type Args = EditArgs;

    fn plan(&self, args: EditArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (scribe, field) = (DictationState::of(planning)?, TextField::readable(planning.world)?);
        let target = args.target(&field, &scribe, planning)?;
        let old = &field.content[target.clone()];
        // "The document" may as well mean the file, or the window.
        let is_all = args.words.is_none() && args.unit == Some(Unit::Document);
        let removes = matches!(args.action, Operation::Delete | Operation::Replace);
        let removal = || {
            if is_all && removes {
                Removal::Unnamed
            } else {
                Removal::Named
            }
        };
        let rewrite = |span: Range<usize>, new: String| -> Result<Box<dyn Action>, Refusal> {
            if new == field.content[span.clone()] {
                return Err(refusal("no_change"));
            }
            Ok(Box::new(
                FieldRewrite::new(&field, span, new, Purpose::Correction, &scribe, planning.world).removing(removal()),
            ))
        };
        let span = match args.action {
            Operation::Read => {
                let passage: String = old.chars().take(READ_LIMIT).collect();
                let is_cut = passage.len() < old.len();
                return Ok(Box::new(Answer(json!({ "passage": passage.trim(), "is_cut": is_cut }))));
            }
            Operation::Delete if args.unit == Some(Unit::Character) => return rewrite(target, String::new()),
            Operation::Delete => return rewrite(units::with_spare_space(&field.content, target), String::new()),
            Operation::Capitalise => {
                return rewrite(
                    target,
                    old.split_inclusive(char::is_whitespace).map(capitalised).collect(),
                );
            }
            Operation::Uppercase => return rewrite(target, old.to_uppercase()),
            Operation::Lowercase => return rewrite(target, old.to_lowercase()),
            Operation::Select | Operation::Replace => target,
            Operation::Before => target.start..target.start,
            Operation::After | Operation::Unselect => target.end..target.end,
        };
        let Some(said) = &args.text else {
            return Ok(Box::new(Select { field, span }));
        };
        let manner = ComposeOptions {
            is_heard: is_heard(planning.turn),
            is_excerpt: true,
            says_marks: true,
        };
        let fitted = scribe
            .rules
            .style
            .compose(said, &scribe.vocabulary(), field.around(&span), manner);
        if fitted.text == field.content[span.clone()] {
            return Err(Refusal::new("dictation.same_words", json!({ "words": fitted.text })));
        }
        Ok(Box::new(
            write(&field, span, fitted, Purpose::Correction, &scribe, planning)?.removing(removal()),
        ))
    }
}

/// An undo that goes no further back than the text.
pub struct Scratch;

impl Primitive for Scratch {
    const NAME: &'static str = "scratch";
    type Args = NoArgs;

    fn plan(&self, args: NoArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let scribe = DictationState::of(planning)?;
        if scribe.keep().is_keeping() {
            let make = move || {
                scribe.keep().drop_last_phrase();
                Ok(())
            };
            return Ok(Box::new(Note {
                setting: "dictation".into(),
                facts: json!({}),
                make,
            }));
        }
        if let Some(field) = TextField::readable(planning.world)
            .ok()
            .filter(|field| !field.selection.is_empty())
        {
            let span = units::with_spare_space(&field.content, field.selection.clone());
            return Ok(Box::new(FieldRewrite::new(
                &field,
                span,
                String::new(),
                Purpose::Correction,
                &scribe,
                planning.world,
            )));
        }
        let deed = Journal::shared(planning.services).latest(1).pop();
        let effects = deed
            .and_then(|deed| Some(deed.undo.as_ref()?.effects()))
            .unwrap_or_default();
        match effects[..] {
            [Effect::Type { .. } | Effect::Keys { .. }] => Undo.plan(args, planning),
            _ => Err(refusal("nothing_to_scratch")),
        }
    }
}
