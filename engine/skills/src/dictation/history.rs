//! What dictation remembers between calls. None of it is ever stored.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use sayso_desktop::{ControlId, WindowId};
use sayso_pipeline::frames::Request;
use sayso_pipeline::{Source, Turn};

use super::alternatives::OfferedAlternatives;

/// How many phrases back "that" is known.
const DEPTH: usize = 20;
/// How many keep their recording, which holds megabytes of the recogniser's work: the latest, and one to fall back on
/// when that is scratched.
const RECORDINGS: usize = 2;

/// Text that Sayso wrote.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub field: ControlId,
    /// In bytes.
    pub start: usize,
    pub text: String,
    pub replaced: String,
    pub ends_in_guess: bool,
    pub is_spelt: bool,
    /// The utterance that it came from.
    pub request: Option<Arc<Request>>,
}

impl Written {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

#[derive(Default)]
pub struct EditHistory {
    pub dictating: HashSet<Source>,
    /// The person has said a punctuation mark since dictation began.
    pub says_marks: bool,
    /// The window that was in front when each phrase began.
    pub begun_in: HashMap<Turn, WindowId>,
    /// The utterances whose calls are under way.
    pub requests: HashMap<Turn, Arc<Request>>,
    pub offer: Option<Arc<OfferedAlternatives>>,
    /// The newest first.
    written: VecDeque<Written>,
}

impl EditHistory {
    pub fn note(&mut self, written: Written) {
        // A word that is spelt in several breaths is one "that".
        let is_continued =
            |last: &&Written| last.is_spelt && last.field == written.field && last.span().end == written.start;
        let written = match self.written.front().filter(is_continued).filter(|_| written.is_spelt) {
            Some(last) => Written {
                text: last.text.clone() + &written.text,
                ..last.clone()
            },
            None => written,
        };
        self.written.truncate(DEPTH - 1);
        self.written.push_front(written);
        self.written
            .iter_mut()
            .filter(|it| it.request.is_some())
            .skip(RECORDINGS)
            .for_each(|it| it.request = None);
    }

    /// The latest text written in this field that still stands where it was put.
    pub fn latest(&self, field: ControlId, content: &str) -> Option<&Written> {
        let stands = |it: &&Written| content.get(it.span()) == Some(&it.text) && !it.text.trim().is_empty();
        self.written.iter().filter(|it| it.field == field).find(stands)
    }

    /// For a field that cannot be read.
    pub fn last_text_in(&self, field: ControlId) -> Option<String> {
        self.written
            .front()
            .filter(|it| it.field == field)
            .map(|it| it.text.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_recordings_are_kept() {
        let (mut notebook, request) = (EditHistory::default(), Arc::<Request>::default());
        (0..DEPTH).for_each(|_| {
            notebook.note(Written {
                request: Some(Arc::clone(&request)),
                ..Written::default()
            })
        });
        assert_eq!(Arc::strong_count(&request), 1 + RECORDINGS);
        assert!(notebook.written[0].request.is_some());
    }
}
