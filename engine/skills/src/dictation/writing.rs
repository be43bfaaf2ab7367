//! The primitives that put new words at the caret.

use std::ops::Range;
use std::sync::Arc;

use sayso_desktop::Role;
use sayso_language::dictation::{ComposeOptions, Fitted, Style, Surroundings};
use sayso_language::numbers;
use sayso_tools::action::{Action, Planning, Primitive, Refusal};
use sayso_tools::actions::{Answer, Note, check_typable, in_figures};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::field::{FieldRewrite, Purpose, TextField};
use super::keep::Kept;
use super::state::{DictationState, is_heard, refusal};

/// The `dictation` stage acts on its outcome.
pub struct SetDictation;

#[derive(Deserialize, JsonSchema)]
pub struct SetArgs {
    dictating: bool,
}

impl Primitive for SetDictation {
    const NAME: &'static str = "set_dictation";
    type Args = SetArgs;

    fn plan(&self, args: SetArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let scribe = DictationState::of(planning)?;
        if args.dictating {
            TextField::open(planning.world)?;
        }
        let facts = json!({ "has_kept": scribe.keep().latest().is_some() });
        Ok(Box::new(Note {
            setting: "dictation".into(),
            facts,
            make: || Ok(()),
        }))
    }
}

pub struct Dictate;

#[derive(Deserialize, JsonSchema)]
pub struct DictateArgs {
    text: String,
}

impl Primitive for Dictate {
    const NAME: &'static str = "dictate";
    type Args = DictateArgs;

    fn plan(&self, args: DictateArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let scribe = DictationState::of(planning)?;
        let mut field = TextField::settled(&scribe, planning.world)?;
        // New text would hide how much of a phrase that was cut short has arrived.
        scribe.keep().compare(&field.content, "");
        if scribe
            .notebook()
            .begun_in
            .get(&planning.turn)
            .is_some_and(|window| *window != field.screen.window.id)
        {
            return Err(refusal("other_window"));
        }
        // Where a hang left off, perhaps inside a word, the words that it held up go first.
        let is_same_field = field.is_editable && scribe.notebook().last_text_in(field.control.id).is_some();
        let held_up = scribe.keep().held_up_at(&field.content[..field.selection.start]);
        if let Some(mut run) = held_up.filter(|_| is_same_field) {
            run.push(Kept::Phrase {
                said: args.text,
                is_heard: is_heard(planning.turn),
            });
            return write_kept(run, &field, &scribe, planning);
        }
        let vocabulary = scribe.vocabulary().with_names_in(field.near_caret());
        let mut notebook = scribe.notebook();
        if field.content.is_empty() && !field.is_editable {
            field.content = notebook.last_text_in(field.control.id).unwrap_or_default();
            field.selection = field.content.len()..field.content.len();
        }
        let latest = notebook
            .latest(field.control.id, &field.content)
            .filter(|_| field.is_editable);
        let follows_guess = latest.is_some_and(|it| it.ends_in_guess && it.span().end == field.selection.start);
        let around = Surroundings {
            follows_guess,
            ..field.around(&field.selection)
        };
        let manner = ComposeOptions {
            is_heard: is_heard(planning.turn),
            is_excerpt: false,
            says_marks: notebook.says_marks,
        };
        let fitted = if field.control.role == Role::Slider {
            let text = in_figures(args.text, &field.control).map_err(|_| refusal("only_numbers"))?;
            Fitted {
                text,
                ..Fitted::default()
            }
        } else if manner.is_heard {
            let said = numbers::with_digit_strings_joined(&args.text);
            scribe.rules.style.compose(&said, &vocabulary, around, manner)
        } else {
            scribe.rules.style.compose(&args.text, &vocabulary, around, manner)
        };
        notebook.says_marks |= fitted.has_spoken_marks;
        let request = notebook.requests.get(&planning.turn).cloned();
        drop(notebook);
        if fitted.text.is_empty() {
            return Ok(Box::new(Answer(json!({}))));
        }
        let mut rewrite = write(
            &field,
            field.selection.clone(),
            fitted,
            Purpose::Dictation,
            &scribe,
            planning,
        )?;
        rewrite.written.request = request;
        Ok(Box::new(rewrite))
    }
}

pub(super) fn write(
    field: &TextField,
    span: Range<usize>,
    fitted: Fitted,
    purpose: Purpose,
    scribe: &Arc<DictationState>,
    planning: &Planning,
) -> Result<FieldRewrite, Refusal> {
    check_typable(&fitted.text, &field.control)?;
    let span = span.start - fitted.erases..span.end;
    let mut rewrite = FieldRewrite::new(field, span, fitted.text, purpose, scribe, planning.world);
    rewrite.written.ends_in_guess = fitted.ends_in_guess;
    Ok(rewrite)
}

pub struct TypeKept;

#[derive(Deserialize, JsonSchema)]
pub struct KeptArgs {
    /// Drop the text instead of typing it.
    #[serde(default)]
    forget: bool,
}

impl Primitive for TypeKept {
    const NAME: &'static str = "type_kept";
    type Args = KeptArgs;

    fn plan(&self, args: KeptArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let scribe = DictationState::of(planning)?;
        let runs = Some(scribe.keep().count())
            .filter(|runs| *runs > 0)
            .ok_or_else(|| refusal("nothing_kept"))?;
        if args.forget {
            let make = move || {
                scribe.keep().drop_latest();
                Ok(())
            };
            return Ok(Box::new(Note {
                setting: "dictation".into(),
                facts: json!({}),
                make,
            }));
        }
        let field = TextField::settled(&scribe, planning.world)?;
        scribe
            .keep()
            .compare(&field.content, &field.content[..field.selection.end]);
        // An older run is not what was asked for.
        let is_same_run = scribe.keep().count() == runs;
        let kept = scribe
            .keep()
            .latest()
            .filter(|_| is_same_run)
            .ok_or_else(|| refusal("all_arrived"))?;
        write_kept(kept, &field, &scribe, planning)
    }
}

/// `kept` is the latest run, which is dropped once this is typed.
fn write_kept(
    kept: Vec<Kept>,
    field: &TextField,
    scribe: &Arc<DictationState>,
    planning: &Planning,
) -> Result<Box<dyn Action>, Refusal> {
    let (vocabulary, says_marks) = (scribe.vocabulary(), scribe.notebook().says_marks);
    let around = field.around(&field.selection);
    let (mut all, mut start, mut follows_guess) = (around.before.to_owned(), around.before.len(), false);
    // One phrase alone fits the words that it replaces, as it would have when it was said.
    let replaced = if kept.len() == 1 { around.replaced } else { "" };
    for words in kept {
        let fitted = match words {
            Kept::Cut(cut) => Fitted {
                text: cut.rest(),
                ..Fitted::default()
            },
            Kept::Phrase { said, is_heard } => {
                let around = Surroundings {
                    before: &all,
                    replaced,
                    follows_guess,
                    ..around
                };
                scribe.rules.style.compose(
                    &said,
                    &vocabulary,
                    around,
                    ComposeOptions {
                        is_heard,
                        is_excerpt: false,
                        says_marks,
                    },
                )
            }
        };
        all.truncate(all.len() - fitted.erases);
        (start, follows_guess) = (start.min(all.len()), fitted.ends_in_guess);
        all += &fitted.text;
    }
    let fitted = Fitted {
        erases: around.before.len() - start,
        text: all.split_off(start),
        ..Fitted::default()
    };
    Ok(Box::new(write(
        field,
        field.selection.clone(),
        fitted,
        Purpose::KeptText,
        scribe,
        planning,
    )?))
}

pub struct Spell;

#[derive(Deserialize, JsonSchema)]
pub struct SpellArgs {
    letters: String,
    /// Write them in place of the selection, or of what was last written.
    #[serde(default)]
    over_that: bool,
}

impl Primitive for Spell {
    const NAME: &'static str = "spell";
    type Args = SpellArgs;

    fn plan(&self, args: SpellArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let (scribe, field) = (DictationState::of(planning)?, TextField::open(planning.world)?);
        let not_a_letter = |word| Refusal::new("dictation.not_a_letter", json!({ "word": word }));
        let letters = scribe.rules.style.spell(&args.letters).map_err(not_a_letter)?;
        let span = match args.over_that {
            true if field.is_editable => field.that(&scribe, planning)?,
            true => return Err(refusal("unreadable")),
            false => field.selection.clone(),
        };
        let earlier = scribe.notebook().latest(field.control.id, &field.content).cloned();
        let earlier = earlier.filter(|it| it.is_spelt && it.span().end == span.start && span.is_empty());
        let text = Style::fit_spelling(&letters, field.around(&span), earlier.is_some());
        let mut rewrite = write(
            &field,
            span,
            Fitted {
                text,
                ..Fitted::default()
            },
            Purpose::Correction,
            &scribe,
            planning,
        )?;
        rewrite.written.is_spelt = true;
        Ok(Box::new(if args.over_that {
            rewrite
        } else {
            rewrite.over_selection(planning.world)
        }))
    }
}
