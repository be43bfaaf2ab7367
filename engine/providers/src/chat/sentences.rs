//! Cuts streamed text into sentences, so that the first is spoken while the rest is still being written.

#[derive(Default)]
pub struct SentenceSplitter {
    unspoken: String,
}

/// "Dr." and "e.g." end no sentence, nor does the "1." of a list.
fn is_abbreviation(before: &str) -> bool {
    let word = before.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_short = word.chars().count() <= 2 && word.starts_with(char::is_uppercase) && word != "OK" && word != "No";
    let is_dotted = word.contains('.')
        && word
            .split('.')
            .all(|part| part.len() == 1 && part.starts_with(char::is_alphabetic));
    is_short || is_dotted || before.trim().parse::<u32>().is_ok()
}

impl SentenceSplitter {
    /// The sentences that `text` completes.
    pub fn push(&mut self, text: &str) -> Vec<String> {
        self.unspoken.push_str(text);
        let mut sentences = Vec::new();
        while let Some(end) = self.first_end() {
            sentences.extend(speakable(self.unspoken.drain(..=end).as_str()));
        }
        sentences
    }

    pub fn finish(self) -> Option<String> {
        speakable(&self.unspoken)
    }

    fn first_end(&self) -> Option<usize> {
        let text = &self.unspoken;
        let ends = |(at, mark): &(usize, &str)| match *mark {
            "\n" => true,
            _ => text[at + 1..].starts_with(' ') && (*mark != "." || !is_abbreviation(&text[..*at])),
        };
        text.match_indices(['.', '!', '?', '\n']).find(ends).map(|(at, _)| at)
    }
}

/// Models write Markdown even when told not to.
fn speakable(text: &str) -> Option<String> {
    Some(text.replace("**", "").replace('`', "").trim().to_owned()).filter(|text| text.contains(char::is_alphanumeric))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_given_out_as_soon_as_it_is_whole() {
        let mut sentences = SentenceSplitter::default();
        assert!(sentences.push("Dr. Zoë paid 3.").is_empty());
        assert_eq!(
            sentences.push("50, e.g. in cash. Is **that**"),
            ["Dr. Zoë paid 3.50, e.g. in cash."]
        );
        assert_eq!(sentences.push(" all?\n\n1. Yes"), ["Is that all?"]);
        assert_eq!(sentences.finish().as_deref(), Some("1. Yes"));
    }
}
