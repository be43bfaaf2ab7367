//! Keys and chords, spoken or written: "control shift s".

use sayso_desktop::{Chord, Key, Modifiers};
use sayso_language::{numbers, sounds, words};

use super::Resolver;

impl Resolver {
    /// The chord that all of `text` names, as tools take it.
    pub fn keys(&self, text: &str) -> Option<String> {
        self.chord(text).map(|chord| chord.to_string())
    }

    pub fn chord(&self, text: &str) -> Option<Chord> {
        if let Ok(chord) = text.parse() {
            return Some(chord);
        }
        let known = &self.wording.keys;
        let mut words = words::plain(text);
        words.retain(|word| !self.wording.speech.fillers.has(word));
        let (mut held, mut rest) = (Vec::new(), &words[..]);
        loop {
            let modifiers: Modifiers = held.join("+").parse().ok()?;
            let bare = &rest[..rest.len() - known.padding.at_end(rest).unwrap_or(0)];
            if let Some(key) = self
                .key(rest, !held.is_empty())
                .or_else(|| self.key(bare, !held.is_empty()))
            {
                return Some(Chord { modifiers, key });
            }
            let modifier = known.modifiers.at_start(rest);
            held.extend(modifier.map(|(name, _)| name));
            rest = &rest[modifier
                .map(|(_, length)| length)
                .or_else(|| known.padding.at_start(rest))?..];
        }
    }

    /// After a modifier a key must follow, so a word that only sounds like one will do: "control see".
    fn key(&self, words: &[String], by_sound: bool) -> Option<Key> {
        let written = self
            .wording
            .keys
            .names
            .get(words)
            .map_or_else(|| numbers::in_digits(words).concat(), str::to_owned);
        let sounds_like = |character: &char| {
            sounds::distance(
                &sounds::pronounce_all(words),
                &sounds::pronounce(&character.to_string()),
                0.0,
            )
            .is_some()
        };
        let heard = || {
            ('a'..='z')
                .chain('0'..='9')
                .filter(|_| by_sound && words.len() == 1)
                .find(sounds_like)
        };
        written.parse().ok().or_else(|| heard().map(Key::Character))
    }
}
