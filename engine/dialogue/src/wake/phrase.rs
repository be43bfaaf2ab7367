//! Takes the wake phrase off a transcript. The audio holds it, and a recogniser may spell it in its own way.

use sayso_language::{sounds, words};

/// Words that may come before it, as in "okay, hey Harness".
const LEAD_IN: usize = 3;
/// How far a mishearing may be from the phrase, for each of its sounds.
const SLACK_PER_SOUND: f32 = 0.4;

/// `woke` says that the phrase was heard on this machine. Otherwise only its exact words at the very start are taken.
pub fn strip<'text>(transcript: &'text str, phrase: &str, woke: bool) -> &'text str {
    let (said, phrase) = (words::split(transcript), words::plain(phrase));
    let taken = if words::starts_with(&said, &phrase) {
        phrase.len()
    } else if woke {
        let wanted = sounds::pronounce_all(&phrase);
        let runs = (0..=LEAD_IN).flat_map(|start| (1..=phrase.len() + 1).map(move |length| start..start + length));
        let costs = runs.filter_map(|run| {
            let heard = sounds::pronounce_all(said.get(run.clone())?);
            Some((
                sounds::distance(&wanted, &heard, wanted.len() as f32 * SLACK_PER_SOUND)?,
                run.end,
            ))
        });
        costs.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, end)| end)
    } else {
        0
    };
    let Some(last) = said[..taken].last() else {
        return transcript;
    };
    transcript[last.span.end..].trim_start_matches(|it: char| it.is_whitespace() || ",.:;!?…—".contains(it))
}

#[cfg(test)]
mod tests {
    use super::strip;

    #[test]
    fn the_phrase_goes_however_it_was_spelt() {
        for opening in [
            "Harness,",
            "harness.",
            "Hey, Harness!",
            "Harnes",
            "Harnessed,",
            "Har ness,",
        ] {
            assert_eq!(
                strip(&format!("{opening} open Mail."), "Harness", true),
                "open Mail.",
                "{opening}"
            );
        }
        assert_eq!(strip("Okay computer. Type “hi”", "OK computer", true), "Type “hi”");
        assert_eq!(strip("Harness.", "Harness", true), "");
    }

    #[test]
    fn the_request_keeps_its_own_words() {
        assert_eq!(
            strip("Harness, type harness racing", "Harness", true),
            "type harness racing"
        );
        assert_eq!(strip("Type harness racing", "Harness", false), "Type harness racing");
        assert_eq!(strip("Open the calculator", "Harness", true), "Open the calculator");
    }
}
