//! Finds the wake phrase by how well the sound fits it, since a transcript often spells it as something else.

use anyhow::Result;

use super::capitalised;
use super::model::{DecoderState, Encoded, Moonshine};
use super::vocabulary::{SPACE, Token, Tokenizer};
use super::walk::DecoderWalk;
use crate::hearing::plain_words;
use crate::hearing::recognition::{BiasingPhrases, pronounce, sounds_like};

/// A wording this much less likely than the best one found adds nothing to the sum.
const BEAM: f32 = 3.0;
/// Bounds the search on sound that fits nothing well.
const MOST_STEPS: usize = 12;
/// What each token beyond the second may cost: a long phrase has more ways to be written, and fewer to be said by chance.
const ALLOWANCE_PER_TOKEN: f32 = 1.0;
/// A phrase said alone has no sentence to help it be recognised, and cannot be the start of some longer word.
const ALLOWANCE_ALONE: f32 = 5.0;
/// How much of that it gets when the transcript does not even sound like it.
const ALLOWANCE_UNLIKE: f32 = 2.0;
/// Few sentences that only start like the phrase go on like a command.
const ALLOWANCE_BEFORE_COMMAND: f32 = 4.0;

/// One way to write the phrase, as a graph: the tokens that lead on from each of its letters.
struct Spelling {
    exits: Vec<Vec<(Token, usize)>>,
    threshold: f32,
    /// What follows it can make up for a low score.
    is_lenient: bool,
    most_steps: usize,
}

impl Spelling {
    /// Any letter case and any split into tokens will do, with or without spaces and commas between the words.
    fn new(text: &str, threshold: f32, is_lenient: bool, vocabulary: &Tokenizer) -> Self {
        let words = plain_words(text);
        let letters: Vec<char> = words.concat().chars().collect();
        let mut exits = vec![Vec::new(); letters.len()];
        for (from, exits) in exits.iter_mut().enumerate() {
            for to in from + 1..=letters.len() {
                let piece: String = letters[from..to].iter().collect();
                let pieces = [capitalised(&piece), piece]
                    .into_iter()
                    .flat_map(|it| [format!("{SPACE}{it}"), it]);
                exits.extend(
                    pieces
                        .filter_map(|piece| vocabulary.token(&piece))
                        .map(|token| (token, to)),
                );
            }
            exits.sort_unstable();
            exits.dedup();
        }
        let mut at = 0;
        for word in &words[..words.len().saturating_sub(1)] {
            at += word.chars().count();
            exits[at].extend(
                [",", "-", "."]
                    .iter()
                    .filter_map(|mark| vocabulary.token(mark))
                    .map(|token| (token, at)),
            );
        }
        let extra_tokens = vocabulary.encode(&capitalised(text)).len().saturating_sub(2);
        let threshold = threshold - extra_tokens as f32 * ALLOWANCE_PER_TOKEN;
        Self {
            exits,
            threshold,
            is_lenient,
            most_steps: MOST_STEPS + 2 * extra_tokens,
        }
    }
}

/// What may follow the phrase.
pub struct RightContext {
    /// The clip is short and ends in a pause.
    pub may_be_alone: bool,
    pub needs_command: bool,
}

pub struct WakePhrase {
    spellings: Vec<Spelling>,
    phrase: String,
    command_words: Vec<String>,
}

impl WakePhrase {
    pub fn new(cues: &BiasingPhrases, vocabulary: &Tokenizer) -> Self {
        let phrase = Spelling::new(&cues.wake_phrase, cues.wake_threshold, true, vocabulary);
        // These are what the recogniser really writes, so they need no benefit of the doubt.
        let alikes = cues
            .sound_alikes
            .iter()
            .map(|text| Spelling::new(text, cues.wake_threshold / 2.0, false, vocabulary));
        Self {
            spellings: [phrase].into_iter().chain(alikes).collect(),
            phrase: cues.wake_phrase.clone(),
            command_words: cues.command_words.clone(),
        }
    }

    /// The place after the phrase, if it comes straight after `start`.
    pub fn find(
        &self,
        model: &Moonshine,
        clip: &Encoded,
        start: &DecoderState,
        sequel: RightContext,
    ) -> Result<Option<DecoderState>> {
        let RightContext {
            may_be_alone,
            needs_command,
        } = sequel;
        let vocabulary = &model.vocabulary;
        let at_word_end = |place: &DecoderState| {
            let odds = (0..)
                .zip(place.odds())
                .filter(|(token, _)| !vocabulary.joins_word(*token));
            odds.map(|(_, odds)| odds).sum::<f32>()
        };
        for spelling in &self.spellings {
            let needed = start.log_probability + spelling.threshold;
            let allowance = if may_be_alone {
                ALLOWANCE_ALONE
            } else {
                ALLOWANCE_BEFORE_COMMAND
            };
            let least = needed - if spelling.is_lenient { allowance } else { 0.0 };
            let ends = search(spelling, model, clip, start, least - 1.0)?;
            let score = ends
                .iter()
                .map(|end| end.log_probability.exp() * at_word_end(end))
                .sum::<f32>()
                .ln();
            let likeliest = ends
                .into_iter()
                .max_by(|a, b| a.log_probability.total_cmp(&b.log_probability));
            let Some(place) = likeliest.filter(|_| score >= least) else {
                continue;
            };
            let is_found = (score >= needed && !needs_command)
                || match next_word(model, clip, &place)? {
                    None => {
                        may_be_alone && self.fits_transcript(model, clip, start, score < needed - ALLOWANCE_UNLIKE)?
                    }
                    Some(word) => score >= needed - ALLOWANCE_BEFORE_COMMAND && self.command_words.contains(&word),
                };
            if is_found {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }

    /// Whether the transcript could be the phrase misheard: it has as many syllables, and if need be similar sounds.
    fn fits_transcript(&self, model: &Moonshine, clip: &Encoded, start: &DecoderState, by_sound: bool) -> Result<bool> {
        let path = DecoderWalk {
            model,
            clip,
            drafted: &[],
            most_tokens: start.tokens.len() + 8,
        }
        .on_from(start, true)?;
        let text = model.vocabulary.decode(&path.end().tokens[start.tokens.len()..]);
        let syllables = |text| pronounce(text).iter().filter(|phone| phone.sound.is_vowel()).count();
        Ok(syllables(&text) == syllables(&self.phrase) && (!by_sound || sounds_like(&self.phrase, &text)))
    }
}

fn next_word(model: &Moonshine, clip: &Encoded, place: &DecoderState) -> Result<Option<String>> {
    let path = DecoderWalk {
        model,
        clip,
        drafted: &[],
        most_tokens: place.tokens.len() + 3,
    }
    .on_from(place, false)?;
    Ok(
        plain_words(&model.vocabulary.decode(&path.end().tokens[place.tokens.len()..]))
            .into_iter()
            .next(),
    )
}

/// The places where the spelling is complete, tried from the likeliest down to `floor`.
fn search(
    spelling: &Spelling,
    model: &Moonshine,
    clip: &Encoded,
    start: &DecoderState,
    mut floor: f32,
) -> Result<Vec<DecoderState>> {
    let exits = |place: &DecoderState, at: usize| -> Vec<_> {
        let exits = spelling.exits.get(at).into_iter().flatten();
        exits
            .map(|(token, to)| (place.with(*token), place.clone(), *token, *to))
            .collect()
    };
    let (mut open, mut ends) = (exits(start, 0), Vec::new());
    for _ in 0..spelling.most_steps {
        open.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some((score, from, token, to)) = open.pop().filter(|(score, ..)| *score >= floor) else {
            break;
        };
        let place = model.step(clip, &from, token)?;
        open.extend(exits(&place, to));
        if to == spelling.exits.len() {
            floor = floor.max(score - BEAM);
            ends.push(place);
        }
    }
    Ok(ends)
}
