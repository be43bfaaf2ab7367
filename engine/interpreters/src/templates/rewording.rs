//! Other ways of putting a request, from `rewordings` in `wording.yaml`: "multiply six by seven".

use std::ops::Range;

use sayso_dialogue::sentence::Sentence;
use sayso_language::template::{Fit, Pattern};

pub struct Rewording {
    pub pattern: Pattern,
    /// A request that may hold the pattern's `{names}`.
    pub means: String,
}

/// What a sentence may mean by one rewording.
pub struct Reworded {
    pub text: String,
    /// Its last words filled a slot, so more may follow.
    pub is_open: bool,
    /// The words in its slot `{name}`.
    pub name: Option<Range<usize>>,
}

impl Rewording {
    /// Each way in which the sentence is this rewording, and whether it is the start of it.
    pub fn apply(&self, sentence: &Sentence) -> (Vec<Reworded>, bool) {
        let texts = sentence.texts();
        let (mut whole, partial): (Vec<_>, Vec<_>) = sentence
            .to_match(&texts)
            .fits(&self.pattern)
            .into_iter()
            .partition(|fit| fit.is_whole);
        // The shortest slots first, which leaves politeness out of them.
        whole.sort_by_key(|fit| fit.slots.iter().map(|(_, span)| span.len()).sum::<usize>());
        let ends_in_slot = |fit: &Fit| fit.slots.iter().any(|(_, span)| span.end == texts.len());
        let reworded = |fit: &Fit| {
            // In one pass, so that braces among the person's words stay words.
            let filled = self.means.split(['{', '}']).enumerate().map(|(index, part)| {
                let span = fit
                    .slots
                    .iter()
                    .find(|(name, _)| *name == part)
                    .map(|(_, span)| span.clone());
                if index % 2 == 0 {
                    part
                } else {
                    span.map_or("", |span| sentence.verbatim(span).trim_end_matches([',', '.', '?']))
                }
            });
            let name = fit
                .slots
                .iter()
                .find(|(slot, _)| *slot == "name")
                .map(|(_, span)| span.clone());
            Reworded {
                text: filled.collect(),
                is_open: ends_in_slot(fit),
                name,
            }
        };
        (
            whole.iter().map(reworded).collect(),
            partial.iter().any(|fit| fit.literals > 0 && !ends_in_slot(fit)),
        )
    }
}
