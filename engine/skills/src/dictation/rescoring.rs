//! Puts right the commands and marks that a recogniser, which favours common words, has misheard.

use sayso_language::dictation::starts_with_capital;
use sayso_language::words::{self, Word};
use sayso_language::{PhraseSet, sounds};
use sayso_pipeline::frames::{Calibration, Request};

use super::english::English;
use super::state::DictationRules;

/// How far apart two wordings sound, for each sound: enough by itself, and enough to ask the recording.
const NEAR: f32 = 0.09;
const PLAUSIBLE: f32 = 0.34;
const LONGEST_COMMAND: usize = 8;

/// The phrase that `said` plausibly was, and how far apart they sound.
fn nearest(phrases: &PhraseSet, said: &[impl AsRef<str>]) -> Option<(f32, String)> {
    let heard = sounds::pronounce_all(said);
    let apart = |phrase: String| {
        let phones = sounds::pronounce(&phrase);
        Some((
            sounds::distance(&heard, &phones, PLAUSIBLE * phones.len() as f32)? / phones.len() as f32,
            phrase,
        ))
    };
    phrases.phrases().filter_map(apart).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn is_borne_out(request: &Request, wordings: &[String], margin: fn(&Calibration) -> f32) -> bool {
    let Some(acoustics) = &request.acoustics else {
        return false;
    };
    let within = margin(acoustics.calibration());
    let scores = acoustics.score(&[std::slice::from_ref(&request.text), wordings].concat());
    log::debug!("the transcript and the wordings that it may be a slip for score {scores:?}");
    scores
        .split_first()
        .is_some_and(|(transcript, others)| others.iter().any(|it| transcript - it <= within))
}

impl DictationRules {
    /// The command that was misheard as the whole of `request`.
    pub(super) fn misheard_command(&self, request: &Request) -> Option<String> {
        let said = Some(words::plain(&request.text)).filter(|said| said.len() <= LONGEST_COMMAND && !request.typed)?;
        let (apart, phrase) = nearest(&self.by_sound, &said)?;
        (apart <= NEAR || is_borne_out(request, std::slice::from_ref(&phrase), |it| it.dictated_command_within))
            .then_some(phrase)
    }

    /// Whether the sentence needs a word at `at`. "Comer" and "comma" are too alike for the sound alone to decide.
    fn needs_word(&self, text: &str, all: &[Word], at: usize, english: &English) -> bool {
        let (before, span) = (&all[..at], &all[at].span);
        let is_set_off = text[..span.start].trim_end().ends_with(',') || text[span.end..].starts_with(',');
        let follows_adjective = at > 1 && self.style.before_nouns.at_end(&all[..at - 1]).is_some();
        let runs_on = english.prepositions.at_end(before).is_some()
            || english.prepositions.at_start(&all[at + 1..]).is_some()
            || (follows_adjective && !starts_with_capital(&text[span.clone()]));
        self.style.before_nouns.at_end(before).is_some() || (runs_on && !is_set_off)
    }

    /// The words of `request`, with "comma" where it was heard as "calmer" or "common".
    pub(super) fn with_marks_rescored(&self, request: &Request, english: &English) -> String {
        let (text, mut corrected) = (&request.text, request.text.clone());
        let all = words::split(text);
        if request.typed || self.style.literally.at_start(&all).is_some() {
            return corrected;
        }
        for (at, word) in all.iter().enumerate().rev() {
            let is_noun = || self.needs_word(text, &all, at, english);
            let near = nearest(&self.marks_by_sound, &[word]).filter(|(_, name)| *name != word.text && !is_noun());
            let Some((_, name)) = near else { continue };
            let (before, after) = (&text[..word.span.start], &text[word.span.end..]);
            let (bare_before, bare_after) = (before.trim_end_matches([' ', ',', '-']), after.trim_start_matches(','));
            let wordings = [
                format!("{before}{name}{after}"),
                format!("{bare_before}, {name},{bare_after}"),
            ];
            let is_made_up = !sounds::is_known(&word.text) && !word.text.contains(|it: char| !it.is_alphabetic());
            if (is_made_up && text[word.span.clone()] == word.text)
                || is_borne_out(request, &wordings, |it| it.punctuation_within)
            {
                corrected.replace_range(word.span.clone(), &name);
            }
        }
        corrected
    }
}
