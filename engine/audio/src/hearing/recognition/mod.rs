//! Reads one clip of speech: its words, whether it opens with the wake phrase, and how sure that is.

mod moonshine;

mod scoring;
mod vocabulary;
mod wake_phrase;
mod walk;
mod weights;

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use sayso_pipeline::frames::Acoustics;

use super::{RATE, plain_words, samples_in};
pub use moonshine::Moonshine;
use moonshine::{Encoded, Place};
use scoring::Scorer;
use vocabulary::Token;
pub(super) use wake_phrase::sounds_like;
use wake_phrase::{Sequel, WakePhrase};
use walk::{Path, Walk};

/// Faster than anyone speaks, so it only ends a decoder that is going round in circles.
const MOST_TOKENS_A_SECOND: usize = 10;
/// A clip up to this long may be the wake phrase alone, and one up to that long a short word with some noise before it.
const SHORT: usize = samples_in(1400);
const ONE_WORD: usize = samples_in(1800);
/// A longer clip holds more than the wake phrase.
const LONGEST_PHRASE: usize = samples_in(1600);
/// Log probabilities of a short word: below the first it is unsure, and below the second it was not said.
const SHORT_WORD_UNSURE: f32 = -4.5;
const SHORT_WORD_LEAST: f32 = -7.0;
const UNSURE: Doubt = Doubt { no_words: 0.9, per_token: -1.3 };
const NOISE: Doubt = Doubt { no_words: 0.97, per_token: -2.3 };

/// What the model writes when it is made to find words in music, and in other noise.
const MUSIC: char = '♪';
const WORD_FOR_NOISE: &str = "you";

/// Limits on the probability that a clip holds no words, and on the mean log probability of the tokens read from it.
struct Doubt {
    no_words: f32,
    per_token: f32,
}

/// What follows the last speech of a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// More speech, perhaps the rest of a word.
    Speech,
    /// A gap, which a soft last sound may still fill.
    Gap,
    #[default]
    Pause,
}

/// What to read, and what is known of it already.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    pub samples: Vec<f32>,
    pub ending: Ending,
    /// It is the start of a turn, where the wake phrase may be.
    pub opens_turn: bool,
    /// Any words are likely, so no short word is favoured, and the wake phrase counts only before a command.
    pub is_dictation: bool,
    /// From the last reading of a shorter clip with the same start.
    pub draft: Draft,
}

/// An earlier reading's tokens. One pass of the decoder confirms as many of them as still hold.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    tokens: Vec<Token>,
    /// How many of them are the wake phrase, which is not looked for again.
    wake_tokens: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// Without the wake phrase.
    pub text: String,
    pub woke: bool,
    pub unsure: bool,
    pub acoustics: Option<Arc<dyn Acoustics>>,
    pub draft: Draft,
}

/// The words that a recogniser listens out for.
#[derive(Clone, Debug, Default)]
pub struct Cues {
    pub wake_phrase: String,
    /// Other ways to write how the wake phrase sounds.
    pub sound_alikes: Vec<String>,
    pub wake_threshold: f32,
    /// Words that may come before the wake phrase.
    pub lead_ins: Vec<String>,
    /// Words that commands start with.
    pub command_words: Vec<String>,
    /// Each with how much less likely than the transcript it may be, in log probability, and still be taken.
    pub short_words: BTreeMap<String, f32>,
}

pub struct Recogniser {
    model: Arc<Moonshine>,
    wake_phrase: WakePhrase,
    cues: Cues,
}

impl Recogniser {
    pub fn new(model: Arc<Moonshine>, cues: Cues) -> Self {
        let wake_phrase = WakePhrase::new(&cues, &model.vocabulary);
        Self { model, wake_phrase, cues }
    }

    /// Blocks for some tens of milliseconds.
    pub fn read(&self, clip: &Clip) -> Result<Reading> {
        let (model, vocabulary) = (&self.model, &self.model.vocabulary);
        let encoded = model.encode(&clip.samples)?;
        let drafted = model.follow(&encoded, &clip.draft.tokens)?;
        let most_tokens = 6 + clip.samples.len() * MOST_TOKENS_A_SECOND / RATE as usize;
        let walker = Walk { model, clip: &encoded, drafted: &drafted, most_tokens };
        let walk = |from: &Place| walker.on_from(from, clip.samples.len() > from.tokens.len().min(1) * LONGEST_PHRASE);
        let mut path = None;
        let mut wake = Some(clip.draft.wake_tokens).filter(|count| *count > 0).map(|count| drafted[count].clone());
        if wake.is_none() && clip.opens_turn {
            wake = self.find_wake_phrase(&encoded, &drafted[0], clip)?;
            if wake.is_none()
                && let Some(start) = self.after_lead_in(path.insert(walk(&drafted[0])?))
            {
                wake = self.find_wake_phrase(&encoded, start, clip)?;
            }
        }
        let path = match (&wake, path) {
            (None, Some(path)) => path,
            (wake, _) => walk(wake.as_ref().unwrap_or(&drafted[0]))?,
        };
        let (start, end) = (path.start().clone(), path.end().clone());
        let words = &end.tokens[start.tokens.len()..];
        let mut text = vocabulary.decode(words);
        if wake.is_some() && text.is_empty() && clip.ending == Ending::Speech {
            // It may be the first half of a longer word.
            wake = wake.filter(|_| clip.draft.wake_tokens > 0);
        }
        // The model's belief that there are no words is weighed apart from its belief in these ones.
        let no_words = path.no_words;
        let per_token =
            (end.log_probability - start.log_probability - (1.0 - no_words).ln()) / words.len().max(1) as f32;
        let mut unsure = no_words > UNSURE.no_words || per_token < UNSURE.per_token;
        let mut is_noise = no_words > NOISE.no_words || per_token < NOISE.per_token;
        is_noise |= text.contains(MUSIC) || (unsure && plain_words(&text) == [WORD_FOR_NOISE]);
        let scorer = Scorer::new(Arc::clone(model), encoded, start, path.places);
        let is_short = clip.samples.len() <= ONE_WORD && plain_words(&text).len() <= 2;
        if !clip.is_dictation
            && clip.ending == Ending::Pause
            && is_short
            && wake.is_none()
            && let Some((word, score)) = self.settle(&scorer, &text)?
        {
            (text, unsure, is_noise) = (word, score < SHORT_WORD_UNSURE, false);
        }
        if is_noise {
            text.clear();
        }
        let draft = Draft { tokens: end.tokens, wake_tokens: wake.as_ref().map_or(0, |place| place.tokens.len()) };
        Ok(Reading { text, woke: wake.is_some(), unsure, acoustics: Some(Arc::new(scorer)), draft })
    }

    fn find_wake_phrase(&self, encoded: &Encoded, start: &Place, clip: &Clip) -> Result<Option<Place>> {
        let may_be_alone = clip.ending == Ending::Pause && clip.samples.len() <= SHORT && !clip.is_dictation;
        self.wake_phrase.find(&self.model, encoded, start, Sequel { may_be_alone, needs_command: clip.is_dictation })
    }

    fn after_lead_in<'path>(&self, path: &'path Path) -> Option<&'path Place> {
        let words = |place: &Place| plain_words(&self.model.vocabulary.decode(&place.tokens)).join(" ");
        let is_lead_in = |place: &&Place| self.cues.lead_ins.contains(&words(place));
        path.places.iter().take(4).rfind(is_lead_in)
    }

    /// The short word that fits the sound about as well as the transcript, with its log probability.
    fn settle(&self, scorer: &Scorer, text: &str) -> Result<Option<(String, f32)>> {
        let heard = scorer.score_one(text, None)?;
        let mut best: Option<(&String, f32)> = None;
        for (word, margin) in &self.cues.short_words {
            let score = scorer.score_one(word, Some(margin + 2.0))?;
            if score >= SHORT_WORD_LEAST.max(heard - margin) && best.is_none_or(|(_, best)| score > best) {
                best = Some((word, score));
            }
        }
        Ok(best.map(|(word, score)| (format!("{}.", capitalised(word)), score)))
    }
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
