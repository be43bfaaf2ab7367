//! The sound of the clauses used most lately, since Sayso says the same few things all day.

use std::collections::VecDeque;

use sayso_pipeline::frames::Audio;

/// 8 MB, or a minute and a half of Piper.
const MOST_SAMPLES: usize = 2_000_000;
const MOST_CLAUSES: usize = 200;

/// The latest is last.
#[derive(Default)]
pub(super) struct Cache(VecDeque<(String, Audio)>);

impl Cache {
    pub fn contains(&self, clause: &str) -> bool {
        self.0.iter().any(|(kept, _)| kept == clause)
    }

    pub fn get(&mut self, clause: &str) -> Option<Audio> {
        let entry = self.0.remove(self.0.iter().position(|(kept, _)| kept == clause)?)?;
        let audio = entry.1.clone();
        self.0.push_back(entry);
        Some(audio)
    }

    /// The new entry always stays, whatever its size.
    pub fn put(&mut self, clause: String, audio: Audio) {
        let mut total = audio.samples.len() + self.0.iter().map(|(_, kept)| kept.samples.len()).sum::<usize>();
        while (total > MOST_SAMPLES || self.0.len() >= MOST_CLAUSES)
            && let Some((_, oldest)) = self.0.pop_front()
        {
            total -= oldest.samples.len();
        }
        self.0.push_back((clause, audio));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clause_unused_for_longest_makes_room() {
        let (mut cache, audio) = (
            Cache::default(),
            Audio {
                rate: 1,
                samples: vec![0.0; MOST_SAMPLES / 2],
            },
        );
        cache.put("one".into(), audio.clone());
        cache.put("two".into(), audio.clone());
        cache.get("one");
        cache.put("three".into(), audio);
        assert_eq!(
            ["one", "two", "three"].map(|clause| cache.contains(clause)),
            [true, false, true]
        );
    }
}
