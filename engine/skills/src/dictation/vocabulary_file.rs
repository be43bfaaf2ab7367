//! `vocabulary.txt`. A line that cannot be used is passed over, and is written back as it was.

use std::io::{self, ErrorKind};
use std::path::PathBuf;

use parking_lot::Mutex;
use sayso_language::dictation::{Term, Vocabulary};
use sayso_pipeline::data::{DataFile, write_atomically};
use sayso_tools::action::Refusal;
use serde_json::json;

const HEADING: &str =
    "# Sayso vocabulary, version 1. One term a line; after `=`, what it is misheard as, with commas between.";

pub struct VocabularyFile {
    path: PathBuf,
    /// What was wrong at the last reading, and whether the person has been told.
    fault: Mutex<Option<(Refusal, bool)>>,
}

/// `None` for a blank line or a comment. An error is a term that could not be typed.
fn term_in(line: &[u8]) -> Option<Result<Term, ()>> {
    let term = Term::parse(&String::from_utf8_lossy(line))?;
    let is_typable = str::from_utf8(line).is_ok() && !term.written.contains(char::is_control);
    Some(if is_typable { Ok(term) } else { Err(()) })
}

fn trouble(prompt: &str, error: &io::Error) -> Refusal {
    let cause = error.to_string();
    Refusal::new(
        format!("dictation.{prompt}"),
        json!({ "cause": cause.split(" (os error").next() }),
    )
}

impl VocabularyFile {
    pub fn at(path: PathBuf) -> Self {
        Self {
            path,
            fault: Mutex::default(),
        }
    }

    fn lines(&self) -> Result<Vec<Vec<u8>>, Refusal> {
        let is_too_large = self
            .path
            .metadata()
            .is_ok_and(|about| about.len() > DataFile::SIZE_LIMIT);
        let bytes = match if is_too_large {
            Err(ErrorKind::FileTooLarge.into())
        } else {
            std::fs::read(&self.path)
        } {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(vec![HEADING.into()]),
            read => read.map_err(|error| trouble("vocabulary_unread", &error))?,
        };
        // A line that was added to UTF-16 would spoil the whole file.
        if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = bytes[..] {
            return Err(Refusal::new(
                "dictation.bad_vocabulary",
                json!({ "cause": "the file is not UTF-8 text" }),
            ));
        }
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let lines = text
            .split_inclusive(|byte| *byte == b'\n')
            .map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        let lines = lines.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|byte| *byte == b'\r'));
        Ok(lines.map(<[u8]>::to_vec).collect())
    }

    pub fn terms(&self) -> Result<Vec<Term>, Refusal> {
        Ok(self.lines()?.iter().filter_map(|line| term_in(line)?.ok()).collect())
    }

    /// Read each time, so that an edit to the file holds at once. It has whatever terms can be used.
    pub fn read(&self) -> Vocabulary {
        let (lines, fault) = self
            .lines()
            .map_or_else(|fault| (Vec::new(), Some(fault)), |lines| (lines, None));
        let terms: Vec<_> = lines.iter().map(|line| term_in(line)).collect();
        let skipped: Vec<usize> = (1..)
            .zip(&terms)
            .filter(|(_, term)| **term == Some(Err(())))
            .map(|it| it.0)
            .collect();
        let values = |line| json!({ "line": line, "others": skipped.len() - 1 });
        let fault = fault.or_else(|| Some(Refusal::new("dictation.vocabulary_skipped", values(skipped.first()?))));
        let mut known = self.fault.lock();
        if known.as_ref().map(|(fault, _)| fault) != fault.as_ref() {
            *known = fault.map(|fault| (fault, false));
        }
        Vocabulary::of(terms.into_iter().flatten().flatten())
    }

    /// A fault that the person has not yet been told of.
    pub fn take_warning(&self) -> Option<Refusal> {
        let mut known = self.fault.lock();
        let (fault, is_told) = known.as_mut()?;
        (!std::mem::replace(is_told, true)).then(|| fault.clone())
    }

    /// Puts `term` in place of any line for `written`, and leaves the person's other lines as they are.
    pub fn write(&self, written: &str, mut term: Option<Term>) -> Result<(), Refusal> {
        let mut file = Vec::new();
        for line in self.lines()? {
            let old = term_in(&line).and_then(Result::ok);
            match (
                old.filter(|old| old.written.to_lowercase() == written.to_lowercase()),
                &mut term,
            ) {
                (None, _) => file.extend(line.into_iter().chain([b'\n'])),
                (Some(old), Some(term)) => {
                    term.heard_as.retain(|way| !old.heard_as.contains(way));
                    term.heard_as.extend(old.heard_as);
                }
                (Some(_), None) => {}
            }
        }
        file.extend(term.map(|term| format!("{term}\n")).unwrap_or_default().bytes());
        write_atomically(&self.path, file).map_err(|error| trouble("vocabulary_unsaved", &error))
    }
}
