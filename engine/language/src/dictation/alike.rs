//! Other words that a word may have been meant for.

use std::collections::BTreeSet;

use super::Style;
use crate::sounds;

/// About one like sound for another.
const FURTHEST: f32 = 0.7;
/// Puts any word that is only in the dictionary, with its many surnames, behind the listed homophones.
const UNLISTED: f32 = 1.0;
const LONGEST: usize = 24;

impl Style {
    /// Words that sound like this lower-case one, each with a cost: 0 for a listed homophone, and from 1 for the rest.
    pub fn sound_alikes(&self, word: &str) -> Vec<(String, f32)> {
        let groups = self.homophones.iter().map(|group| group.split_whitespace());
        let listed = groups
            .filter(|group| group.clone().any(|it| it.eq_ignore_ascii_case(word)))
            .flatten();
        let mut found: Vec<_> = listed.map(|other| (other.to_owned(), 0.0)).collect();
        let phones = sounds::pronounce(word);
        for other in self
            .respellings(word)
            .into_iter()
            .filter(|other| other.len() > 1 && sounds::is_known(other))
        {
            let apart = sounds::distance(&phones, &sounds::pronounce(&other), FURTHEST);
            let is_new = found.iter().all(|(known, _)| *known != other);
            found.extend(apart.filter(|_| is_new).map(|apart| (other, UNLISTED + apart)));
        }
        found.retain(|(other, _)| !other.eq_ignore_ascii_case(word));
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found
    }

    /// The dictionary can be asked but not listed, so spellings are made up and then looked up.
    fn respellings(&self, word: &str) -> BTreeSet<String> {
        let mut made = BTreeSet::new();
        if !word.is_ascii() || word.len() > LONGEST {
            return made;
        }
        for group in &self.spellings {
            let letters = || group.split_whitespace().map(|it| it.trim_matches('_'));
            for (at, old) in letters().flat_map(|old| word.match_indices(old)) {
                made.extend(letters().map(|new| format!("{}{new}{}", &word[..at], &word[at + old.len()..])));
            }
        }
        made
    }
}
