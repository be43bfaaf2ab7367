//! Reads a command's free text again as a sentence of its own. After a verb such as "type", the recogniser expects
//! letters and code, and writes "see you" as "c u".

use sayso_language::{sounds, words};
use sayso_tools::tool::ParameterKind;

use super::meaning::{First, Meaning};
use super::rescoring::Rescorer;

/// Fewer words than this may well be a name, a code or a command.
const LEAST_WORDS: usize = 3;

/// What prose is not made of: lone letters, whatever the dictionary lacks, and quotation marks that nobody spoke.
fn non_words(text: &str) -> usize {
    let is_word = |word: &str| match word.len() {
        _ if !word.contains(char::is_alphabetic) => true,
        1 => matches!(word, "a" | "i"),
        2 => "am an as at be by do go he hi if in is it me my no of oh ok on or so to up us we"
            .split(' ')
            .any(|it| it == word),
        _ => sounds::is_known(word),
    };
    words::plain(text).iter().filter(|word| !is_word(word)).count() + text.matches(['"', '“', '”']).count().div_ceil(2)
}

/// An address or a file's name, which is meant as it was written.
fn is_address(word: &str) -> bool {
    let is_part = |part: &str| part.chars().filter(|it| it.is_alphanumeric()).count() > 1;
    word.split_once(['.', '@', '/'])
        .is_some_and(|(before, after)| is_part(before) && is_part(after))
}

/// The words before `text`, without the marks that lead up to it.
fn before<'a>(whole: &'a str, text: &str) -> Option<&'a str> {
    Some(whole[..whole.rfind(text)?].trim_end_matches(|it: char| !it.is_alphanumeric()))
}

impl Rescorer<'_> {
    /// The last `part` of the transcript, which has this `meaning`, with its free text as prose if that is likelier.
    pub fn with_prose(&self, part: &str, meaning: &Meaning) -> Option<String> {
        let plan = meaning.as_ref().ok()?;
        let First::Command(reading) = &plan.first else {
            return None;
        };
        let step = reading.steps.last()?;
        let is_text = |name: &String| {
            step.tool
                .parameters
                .get(name)
                .is_some_and(|it| it.kind == ParameterKind::Text)
        };
        let text = step.args.iter().find(|(name, _)| is_text(name))?.1.as_str()?;
        if non_words(text) == 0 || text.split(' ').any(is_address) {
            return None;
        }
        let part = plan.certainty.as_ref().map_or(part, |certainty| &certainty.wording);
        let (start, command) = (before(self.transcript, text)?, before(part, text)?);
        let heard = &self.transcript[start.len()..];
        // The full stop makes what follows the start of a sentence.
        let mut sentences = self.acoustics.continuations(&format!("{start}."));
        sentences.retain(|it| it.split(' ').count() >= LEAST_WORDS && non_words(it) < non_words(heard));
        let sentences: Vec<String> = sentences.iter().map(|it| cased_as(it, text)).collect();
        let mut wordings: Vec<String> = sentences.iter().map(|it| format!("{start} {it}")).collect();
        wordings.push(self.transcript.to_owned());
        let scores = (!sentences.is_empty()).then(|| self.acoustics.score(&wordings))?;
        let merit = |index: &usize| scores[*index] - self.calibration().non_word * non_words(&wordings[*index]) as f32;
        let best = (0..wordings.len()).max_by(|a, b| merit(a).total_cmp(&merit(b)))?;
        Some(format!("{command} {}", sentences.get(best)?))
    }
}

/// Without the capital that only the full stop gave it.
fn cased_as(sentence: &str, heard: &str) -> String {
    let first = sentence
        .split(|it: char| !it.is_alphanumeric())
        .next()
        .unwrap_or_default();
    let keeps_capital = first == "I" || heard.starts_with(first);
    if keeps_capital {
        sentence.to_owned()
    } else {
        sentence.replacen(first, &first.to_lowercase(), 1)
    }
}
