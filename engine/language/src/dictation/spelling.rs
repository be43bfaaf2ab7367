//! Words that are spelt out, by letter or by the NATO alphabet.

use super::compose::wants_space;
use super::{Style, Surroundings, TextSurface, capitalised, starts_with_capital};
use crate::{numbers, sounds, words};

/// How far a misheard word may sound from the name of a letter, for each sound of that name.
const LEEWAY: f32 = 0.3;

impl Style {
    /// What `said` spells, or the first word of it that is no letter.
    pub fn spell(&self, said: &str) -> Result<String, String> {
        let (style, all) = (&self.spelling, words::split(said));
        let (mut spelt, mut rest) = (String::new(), &all[..]);
        let (mut is_capital, mut all_capitals, mut times) = (false, false, 1);
        while let Some(first) = rest.first() {
            let written = &said[first.span.clone()];
            let named = style
                .letters
                .at_start(rest)
                .map(|(letter, length)| (letter.to_owned(), length));
            let skipped = [
                (&style.all_capitals, &mut all_capitals),
                (&style.capital, &mut is_capital),
            ]
            .into_iter()
            .find_map(|(names, flag)| names.at_start(rest).inspect(|_| *flag = true))
            .or_else(|| {
                style
                    .double
                    .at_start(rest)
                    .filter(|_| named.is_none())
                    .inspect(|_| times = 2)
            });
            if let Some(length) = skipped {
                rest = &rest[length..];
                continue;
            }
            // A recogniser runs letters together in capitals.
            let is_letters = written.chars().count() == 1 || !written.contains(char::is_lowercase);
            let (letters, length) = named
                .or_else(|| self.mark_at(rest).map(|(mark, length)| (mark.write.clone(), length)))
                .or_else(|| numbers::leading(rest))
                .or_else(|| is_letters.then(|| (written.to_lowercase(), 1)))
                // Only among other letters is a word likely to be one misheard.
                .or_else(|| Some((self.letter_like(&first.text).filter(|_| all.len() > 1)?, 1)))
                .ok_or_else(|| written.to_owned())?;
            let letters = letters.repeat(std::mem::replace(&mut times, 1));
            spelt += &match (all_capitals, std::mem::take(&mut is_capital)) {
                (true, _) => letters.to_uppercase(),
                (_, true) => capitalised(&letters),
                _ => letters,
            };
            rest = &rest[length..];
        }
        if spelt.is_empty() {
            Err(said.to_owned())
        } else {
            Ok(spelt)
        }
    }

    fn letter_like(&self, word: &str) -> Option<String> {
        let (letters, heard) = (&self.spelling.letters, sounds::pronounce(word));
        let apart = |name: String| {
            let phones = sounds::pronounce(&name);
            let limit = if phones.len() > 3 {
                LEEWAY * phones.len() as f32
            } else {
                0.0
            };
            Some((sounds::distance(&heard, &phones, limit)?, name))
        };
        let (_, name) = letters.phrases().filter_map(apart).min_by(|a, b| a.0.total_cmp(&b.0))?;
        letters.get(&words::plain(&name)).map(str::to_owned)
    }

    /// Spelt letters with the spaces that their place needs. With `goes_on` they add to the word before.
    pub fn fit_spelling(letters: &str, around: Surroundings, goes_on: bool) -> String {
        if !around.replaced.is_empty() {
            return if starts_with_capital(around.replaced) {
                capitalised(letters)
            } else {
                letters.to_owned()
            };
        }
        let leads_on = around.after.starts_with(char::is_alphanumeric);
        let is_inside_word = leads_on && around.before.ends_with(char::is_alphanumeric);
        let is_word =
            around.surface == TextSurface::Prose && !is_inside_word && letters.starts_with(char::is_alphanumeric);
        let space = |is_wanted: bool| if is_word && is_wanted { " " } else { "" };
        format!(
            "{}{letters}{}",
            space(!goes_on && wants_space(around.before)),
            space(leads_on)
        )
    }
}
