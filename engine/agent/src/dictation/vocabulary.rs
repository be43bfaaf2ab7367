//! The person's vocabulary: a text file that they can teach by voice or edit.

use std::fs;

use sayso_language::dictation::{Term, Vocabulary};
use sayso_language::words;
use sayso_pipeline::data::DataFile;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::field::Field;
use super::scribe::{Scribe, is_heard, refusal};
use crate::action::{Action, Planning, Primitive, Refusal};
use crate::primitives::Note;

const HEADING: &str =
    "# Sayso vocabulary, version 1. One term a line; after `=`, what it is misheard as, with commas between.\n";

impl Scribe {
    /// Read each time, so that an edit to the file holds at once.
    pub(super) fn vocabulary(&self) -> Result<Vocabulary, Refusal> {
        Ok(Vocabulary::parse(&self.read_vocabulary()?))
    }

    /// Text to be typed, with the person's own terms in it if it was spoken.
    pub(crate) fn in_own_words(text: String, planning: &Planning) -> Result<String, Refusal> {
        Ok(if is_heard(planning.turn) { Self::of(planning)?.vocabulary()?.apply(&text) } else { text })
    }

    fn read_vocabulary(&self) -> Result<String, Refusal> {
        if !self.vocabulary_file.exists() {
            return Ok(HEADING.to_owned());
        }
        let file = DataFile::read(&self.vocabulary_file).map_err(|problem| trouble(&problem.message))?;
        Ok(file.text)
    }

    /// Puts `term` in place of any line for `written`, and leaves the person's other lines as they are.
    fn write_vocabulary(&self, written: &str, mut term: Option<Term>) -> Result<(), Refusal> {
        let mut file = String::new();
        for line in self.read_vocabulary()?.lines() {
            match (Term::parse(line).filter(|old| old.written.to_lowercase() == written.to_lowercase()), &mut term) {
                (None, _) => file.extend([line, "\n"]),
                (Some(old), Some(term)) => {
                    term.heard_as.retain(|way| !old.heard_as.contains(way));
                    term.heard_as.extend(old.heard_as);
                }
                (Some(_), None) => {}
            }
        }
        file.extend(term.map(|term| format!("{term}\n")));
        let (path, draft) = (&self.vocabulary_file, self.vocabulary_file.with_extension("new"));
        let saved = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&draft, file));
        saved.and_then(|()| fs::rename(&draft, path)).map_err(|error| trouble(&error.to_string()))
    }
}

fn trouble(cause: &str) -> Refusal {
    Refusal::new("dictation.bad_vocabulary", json!({ "cause": cause }))
}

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
        let scribe = Scribe::of(planning)?;
        let (written, misheard) = match args.words {
            Some(words) => (words, String::new()),
            None => {
                let field = Field::readable(planning.world)?;
                let span = field.that(&scribe, planning)?;
                let latest = scribe.notebook().latest(field.control.id, &field.content).cloned();
                let correction = latest.filter(|it| it.text.trim() == &field.content[span.clone()]);
                (field.content[span].to_owned(), correction.map(|it| it.replaced).unwrap_or_default())
            }
        };
        let bare =
            |text: &str| text.trim_matches(|it: char| it.is_whitespace() || ".,;:!?\"“”()".contains(it)).to_owned();
        let is_term = |text: &String| {
            (1..=Term::MOST_WORDS).contains(&words::plain(text).len())
                && !text.contains(['\n', '='])
                && !text.starts_with('#')
        };
        let written = Some(bare(&written)).filter(is_term).ok_or_else(|| refusal("not_a_term"))?;
        let is_telling = |text: &String| {
            let said = words::plain(text);
            said != words::plain(&written) && !scribe.rules.style.small_words.trim_start(&said).is_empty()
        };
        let misheard = Some(bare(&misheard).replace(',', "")).filter(is_term).filter(is_telling);
        let mut terms = scribe.read_vocabulary()?.lines().filter_map(Term::parse).collect::<Vec<_>>().into_iter();
        let known =
            terms.find(|term| Vocabulary::parse(&term.to_string()).apply(&written).eq_ignore_ascii_case(&term.written));
        let (written, term) = match args.forget {
            true => (known.ok_or_else(|| refusal("not_in_vocabulary"))?.written, None),
            false => (written.clone(), Some(Term { written, heard_as: misheard.iter().cloned().collect() })),
        };
        let facts = json!({ "term": written, "misheard": misheard });
        let make = move || scribe.write_vocabulary(&written, term.clone());
        Ok(Box::new(Note { setting: "vocabulary".into(), facts, make }))
    }
}
