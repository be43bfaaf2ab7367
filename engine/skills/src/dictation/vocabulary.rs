//! Teaching a term by voice.

use sayso_language::dictation::{Term, Vocabulary};
use sayso_language::words;
use sayso_tools::action::{Action, Planning, Primitive, Refusal};
use sayso_tools::actions::Note;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::field::TextField;
use super::state::{DictationState, refusal};

pub struct Teach;

#[derive(Deserialize, JsonSchema)]
pub struct TeachArgs {
    /// By default, the selection or what was last written.
    words: Option<String>,
    #[serde(default)]
    forget: bool,
}

impl Primitive for Teach {
    const NAME: &'static str = "teach";
    type Args = TeachArgs;

    fn plan(&self, args: TeachArgs, planning: &Planning) -> Result<Box<dyn Action>, Refusal> {
        let scribe = DictationState::of(planning)?;
        let (written, misheard) = match args.words {
            Some(words) => (words, String::new()),
            None => {
                let field = TextField::readable(planning.world)?;
                let span = field.that(&scribe, planning)?;
                let latest = scribe.notebook().latest(field.control.id, &field.content).cloned();
                let correction = latest.filter(|it| it.text.trim() == &field.content[span.clone()]);
                (
                    field.content[span].to_owned(),
                    correction.map(|it| it.replaced).unwrap_or_default(),
                )
            }
        };
        let bare = |text: &str| {
            text.trim_matches(|it: char| it.is_whitespace() || ".,;:!?\"“”()".contains(it))
                .to_owned()
        };
        let is_term = |text: &String| {
            (1..=Term::MOST_WORDS).contains(&words::plain(text).len())
                && !text.contains(|it: char| it.is_control() || it == '=')
                && !text.starts_with('#')
        };
        let written = Some(bare(&written))
            .filter(is_term)
            .ok_or_else(|| refusal("not_a_term"))?;
        let is_telling = |text: &String| {
            let said = words::plain(text);
            said != words::plain(&written) && !scribe.rules.style.small_words.trim_start(&said).is_empty()
        };
        let misheard = Some(bare(&misheard).replace(',', ""))
            .filter(is_term)
            .filter(is_telling);
        let mut terms = scribe.vocabulary_file.terms()?.into_iter();
        let known = terms.find(|term| {
            Vocabulary::of([term.clone()])
                .apply(&written)
                .eq_ignore_ascii_case(&term.written)
        });
        let (written, term) = match args.forget {
            true => (known.ok_or_else(|| refusal("not_in_vocabulary"))?.written, None),
            false => (
                written.clone(),
                Some(Term {
                    written,
                    heard_as: misheard.iter().cloned().collect(),
                }),
            ),
        };
        let facts = json!({ "term": written, "misheard": misheard });
        let make = move || scribe.vocabulary_file.write(&written, term.clone());
        Ok(Box::new(Note {
            setting: "vocabulary".into(),
            facts,
            make,
        }))
    }
}
