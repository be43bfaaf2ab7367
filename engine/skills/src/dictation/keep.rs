//! Words that could not be typed. They wait in a file, so that they outlast a restart.

use sayso_language::words;
use sayso_pipeline::Services;
use sayso_pipeline::data::{StateError, StateFault, StateFile};
use serde::{Deserialize, Serialize};

use sayso_language::mask::secrets_in;

pub const KEPT_FILE: &str = "kept-words.json";
/// Fewer characters than this may stand before the caret by chance.
const FEWEST_TELLING: usize = 3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kept {
    Phrase { said: String, is_heard: bool },
    Cut(Cut),
}

/// Text whose typing was cut short. An app that hung takes in the keys that were on their way once it recovers, so how
/// much arrived can only be told later. Lengths are in characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cut {
    pub text: String,
    /// How much of it has been seen in the field.
    pub arrived: usize,
    /// How much else the field held on each side of it.
    pub before: usize,
    pub after: usize,
    /// Only a hang cut it short, so it is still wanted in that place.
    pub is_held_up: bool,
}

impl Cut {
    pub fn rest(&self) -> String {
        let rest: String = self.text.chars().skip(self.arrived).collect();
        // A tab that did not arrive would not arrive the next time either.
        rest.strip_prefix('\t')
            .map_or_else(|| rest.clone(), |rest| format!(" {rest}"))
    }

    /// Notes how much of the text a field shows: in its own place, or else at the end of `before_caret`.
    pub fn compare(&mut self, content: &str, before_caret: &str) {
        let start = |length: usize| self.text.chars().take(length).collect::<String>();
        let whole = self.text.chars().count();
        let in_place = content
            .chars()
            .count()
            .checked_sub(self.before + self.after)
            .filter(|length| {
                let found: String = content.chars().skip(self.before).take(*length).collect();
                // A word processor changes capitals and quotes as they arrive.
                let is_alike = || !found.trim().is_empty() && words::plain(&found) == words::plain(&start(*length));
                *length <= whole && (found == start(*length) || is_alike())
            });
        // Where each paragraph is a field, only the last line is in sight.
        let is_last_line = |text: &str| text.rsplit_once('\n').is_some_and(|(_, line)| line == before_caret);
        let ends_at_caret = |text: String| before_caret.ends_with(&text) || is_last_line(&text);
        let at_caret = || (FEWEST_TELLING..=whole).rfind(|it| !before_caret.is_empty() && ends_at_caret(start(*it)));
        self.arrived = self.arrived.max(in_place.or_else(at_caret).unwrap_or(0));
    }
}

impl Kept {
    pub fn text(&self) -> &str {
        match self {
            Self::Phrase { said: text, .. } | Self::Cut(Cut { text, .. }) => text,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct StoredWords {
    runs: Vec<Vec<Kept>>,
}

#[derive(Default)]
pub struct Keep {
    /// `None` in a dry run.
    file: Option<StateFile>,
    /// What the file held when it was last read or written.
    stored: Vec<Vec<Kept>>,
    is_unsaved: bool,
    /// Each run is what was said between two phrases that were typed. The newest is last.
    runs: Vec<Vec<Kept>>,
    is_keeping: bool,
    /// The latest run takes no more words.
    is_closed: bool,
}

impl Keep {
    pub fn new(services: &Services) -> Self {
        let file = (!services.session.dry_run).then(|| StateFile::new(&services.session.data_folder, KEPT_FILE));
        Self {
            file,
            ..Self::default()
        }
    }

    /// Says aloud what is wrong with the file, if anything.
    pub fn check(&self, services: &Services) {
        if let Some(Err(error)) = self.file.as_ref().map(|file| file.load::<StoredWords>(services)) {
            services.announce(error.to_string());
        }
    }

    /// Another process may have added to the file, or have forgotten it.
    fn refresh(&mut self) {
        let Some(Ok(stored)) = self.file.as_ref().map(StateFile::read::<StoredWords>) else {
            return;
        };
        let StoredWords { runs } = stored.unwrap_or_default();
        if runs != self.stored {
            (self.stored, self.runs, self.is_keeping) = (runs.clone(), runs, false);
        }
    }

    /// Whether they were kept, which a secret never is.
    pub fn add(&mut self, words: Kept) -> bool {
        if !secrets_in(words.text()).is_empty() {
            return false;
        }
        self.refresh();
        match self.runs.last_mut() {
            Some(run) if self.is_keeping && !self.is_closed => run.push(words),
            _ => self.runs.push(vec![words]),
        }
        (self.is_keeping, self.is_closed, self.is_unsaved) = (true, false, true);
        true
    }

    /// For words that may have been an order, which must not be typed along with others.
    pub fn add_alone(&mut self, words: Kept) -> bool {
        self.end_run();
        self.is_closed = self.add(words);
        self.is_closed
    }

    pub fn latest(&mut self) -> Option<Vec<Kept>> {
        self.refresh();
        self.runs.last().cloned()
    }

    /// How many runs there are.
    pub fn count(&mut self) -> usize {
        self.refresh();
        self.runs.len()
    }

    /// Whether the last typing was cut short, so that some of its keys may still be on their way.
    pub fn expects_keys(&self) -> bool {
        self.is_keeping
            && self
                .runs
                .last()
                .is_some_and(|run| matches!(run.first(), Some(Kept::Cut(_))))
    }

    /// The words that a hang has just held up, if the caret is where it left off.
    pub fn held_up_at(&self, before_caret: &str) -> Option<Vec<Kept>> {
        let run = self.runs.last().filter(|_| self.is_keeping)?;
        let Some(Kept::Cut(cut)) = run.first() else { return None };
        (cut.is_held_up && before_caret.chars().count() == cut.before + cut.arrived).then(|| run.clone())
    }

    /// Takes off the latest run whatever a field shows to have arrived after all.
    pub fn compare(&mut self, content: &str, before_caret: &str) {
        self.refresh();
        let Some(run) = self.runs.last_mut() else { return };
        let Some(Kept::Cut(cut)) = run.first_mut() else { return };
        let arrived = cut.arrived;
        cut.compare(content, before_caret);
        self.is_unsaved |= cut.arrived != arrived;
        if cut.rest().is_empty() {
            run.remove(0);
        }
        if run.is_empty() {
            self.drop_latest();
        }
    }

    pub fn drop_latest(&mut self) {
        self.runs.pop();
        (self.is_keeping, self.is_unsaved) = (false, true);
    }

    pub fn drop_last_phrase(&mut self) {
        self.is_unsaved = true;
        if self
            .runs
            .last_mut()
            .is_some_and(|run| run.pop().is_none() || run.is_empty())
        {
            self.drop_latest();
        }
    }

    /// Whether the last thing dictated was kept instead of typed.
    pub fn is_keeping(&self) -> bool {
        self.is_keeping
    }

    pub fn end_run(&mut self) {
        self.is_keeping = false;
    }

    pub fn is_unsaved(&self) -> bool {
        self.is_unsaved
    }

    /// If it fails, the words are still here until Sayso quits.
    pub fn save(&mut self) -> Result<(), StateError> {
        let is_unsaved = std::mem::take(&mut self.is_unsaved);
        let Some(file) = self.file.as_ref().filter(|_| is_unsaved) else {
            return Ok(());
        };
        if !self.runs.is_empty() {
            file.write(&StoredWords {
                runs: self.runs.clone(),
            })?;
        } else if !self.stored.is_empty() && file.path().exists() {
            let fault = |error: std::io::Error| StateFault::Unwritable(error.kind());
            std::fs::remove_file(file.path()).map_err(|error| StateError {
                name: KEPT_FILE.into(),
                fault: fault(error),
            })?;
        }
        self.stored.clone_from(&self.runs);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is left of " the quick fox", which was being typed between "Look," and "!". `field` has a `|` at the caret.
    fn rest(field: &str) -> String {
        let mut cut = Cut {
            text: " the quick fox".to_owned(),
            arrived: 2,
            before: 5,
            after: 1,
            is_held_up: false,
        };
        cut.compare(&field.replace('|', ""), field.split('|').next().unwrap());
        cut.rest()
    }

    #[test]
    fn what_arrived_late_is_not_typed_again() {
        assert_eq!(rest("Look, the qui|!"), "ck fox");
        assert_eq!(rest("|Look, The qui!"), "ck fox");
        assert_eq!(rest("Look, the quick fox|!"), "");
        assert_eq!(rest("Später. Look, the qui| and more!"), "ck fox");
        assert_eq!(rest("Another text|"), "he quick fox");
        assert_eq!(rest("|"), "he quick fox");
    }
}
