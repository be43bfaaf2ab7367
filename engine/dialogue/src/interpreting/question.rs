//! What the `phrases` stage may be waiting to be told.

use std::sync::Arc;

use sayso_language::words;
use sayso_pipeline::Source;
use sayso_pipeline::frames::Request;
use sayso_tools::call::Ambiguity;

use super::hypothesis::Hypothesis;
use super::job::RequestJob;
use crate::choice::ChoiceGrammar;

pub struct PendingChoice {
    pub source: Source,
    pub grammar: ChoiceGrammar,
    pub subject: ChoiceSubject,
}

pub enum ChoiceSubject {
    /// Which of several things a job's words name.
    Target(RequestJob, Ambiguity),
    /// Which of these the request was.
    Words(Arc<Request>, Vec<Hypothesis>),
}

/// The words in which rival hypotheses differ: "five" and "file" for "click five" and "click file".
pub fn contrast(hypotheses: &[Hypothesis]) -> Vec<String> {
    let mut wordings: Vec<Vec<String>> = hypotheses
        .iter()
        .map(|it| words::plain(it.wording.as_deref().unwrap_or_default()))
        .collect();
    if let [one, other] = &mut wordings[..] {
        while one.len().min(other.len()) > 1 && one[0] == other[0] {
            one.remove(0);
            other.remove(0);
        }
        while one.len().min(other.len()) > 1 && one.last() == other.last() {
            one.pop();
            other.pop();
        }
    }
    wordings.iter().map(|words| words.join(" ")).collect()
}
