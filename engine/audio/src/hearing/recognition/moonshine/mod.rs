//! Moonshine: greedy decoding, keyword spotting by forced alignment, rescoring and constrained search, with the thresholds fitted to it.

mod calibration;
mod model;
mod scoring;
mod search;
mod vocabulary;
mod wake_phrase;
mod walk;
mod weights;

use std::sync::Arc;

use anyhow::Result;

use super::{BiasingPhrases, Clip, ClipEnding, Recogniser, Recognition, SpeechModel};
use crate::hearing::{RATE, plain_words, samples_in};
use model::{DecoderState, Encoded};
use scoring::Scorer;
use vocabulary::Token;
use wake_phrase::{RightContext, WakePhrase};
use walk::{DecoderWalk, Path};
pub use {calibration::CALIBRATION, model::Moonshine};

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
const UNSURE: Uncertainty = Uncertainty {
    no_words: 0.9,
    per_token: -1.3,
};
const NOISE: Uncertainty = Uncertainty {
    no_words: 0.97,
    per_token: -2.3,
};

/// What the model writes when it is made to find words in music, and in other noise.
const MUSIC: char = '♪';
const WORD_FOR_NOISE: &str = "you";

/// Limits on the probability that a clip holds no words, and on the mean log probability of the tokens read from it.
struct Uncertainty {
    no_words: f32,
    per_token: f32,
}

/// An earlier reading's tokens. One pass of the decoder confirms as many of them as still hold.
#[derive(Clone, Default)]
struct DecodedPrefix {
    tokens: Vec<Token>,
    /// How many of them are the wake phrase, which is not looked for again.
    wake_tokens: usize,
}

struct MoonshineRecogniser {
    model: Arc<Moonshine>,
    wake_phrase: WakePhrase,
    cues: BiasingPhrases,
}

impl SpeechModel for Moonshine {
    fn recogniser(self: Arc<Self>, cues: BiasingPhrases) -> Arc<dyn Recogniser> {
        let wake_phrase = WakePhrase::new(&cues, &self.vocabulary);
        Arc::new(MoonshineRecogniser {
            model: self,
            wake_phrase,
            cues,
        })
    }
}

impl Recogniser for MoonshineRecogniser {
    fn read(&self, clip: &Clip) -> Result<Recognition> {
        let prefix: DecodedPrefix = clip
            .prefix
            .as_deref()
            .and_then(|it| it.downcast_ref())
            .cloned()
            .unwrap_or_default();
        let (model, vocabulary) = (&self.model, &self.model.vocabulary);
        let encoded = model.encode(&clip.samples)?;
        let drafted = model.follow(&encoded, &prefix.tokens)?;
        let most_tokens = 6 + clip.samples.len() * MOST_TOKENS_A_SECOND / RATE as usize;
        let walker = DecoderWalk {
            model,
            clip: &encoded,
            drafted: &drafted,
            most_tokens,
        };
        let walk =
            |from: &DecoderState| walker.on_from(from, clip.samples.len() > from.tokens.len().min(1) * LONGEST_PHRASE);
        let mut path = None;
        let mut wake = Some(prefix.wake_tokens)
            .filter(|count| *count > 0)
            .map(|count| drafted[count].clone());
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
        if wake.is_some() && text.is_empty() && clip.ending == ClipEnding::Speech {
            // It may be the first half of a longer word.
            wake = wake.filter(|_| prefix.wake_tokens > 0);
        }
        // The model's belief that there are no words is weighed apart from its belief in these ones.
        let no_words = path.no_words;
        let per_token =
            (end.log_probability - start.log_probability - (1.0 - no_words).ln()) / words.len().max(1) as f32;
        let mut unsure = no_words > UNSURE.no_words || per_token < UNSURE.per_token;
        let mut is_noise = no_words > NOISE.no_words || per_token < NOISE.per_token;
        is_noise |= text.contains(MUSIC) || (unsure && plain_words(&text) == [WORD_FOR_NOISE]);
        let scorer = Scorer::new(Arc::clone(model), clip.samples.clone(), encoded, start, path.places);
        let is_short = clip.samples.len() <= ONE_WORD && plain_words(&text).len() <= 2;
        if !clip.is_dictation
            && clip.ending == ClipEnding::Pause
            && is_short
            && wake.is_none()
            && let Some((word, score)) = self.settle(&scorer, &text)?
        {
            (text, unsure, is_noise) = (word, score < SHORT_WORD_UNSURE, false);
        }
        if is_noise {
            text.clear();
        }
        let prefix = DecodedPrefix {
            tokens: end.tokens,
            wake_tokens: wake.as_ref().map_or(0, |place| place.tokens.len()),
        };
        Ok(Recognition {
            text,
            woke: wake.is_some(),
            unsure,
            taught_over: None,
            acoustics: Some(Arc::new(scorer)),
            prefix: Some(Arc::new(prefix)),
        })
    }
}

impl MoonshineRecogniser {
    fn find_wake_phrase(&self, encoded: &Encoded, start: &DecoderState, clip: &Clip) -> Result<Option<DecoderState>> {
        let may_be_alone = clip.ending == ClipEnding::Pause && clip.samples.len() <= SHORT && !clip.is_dictation;
        self.wake_phrase.find(
            &self.model,
            encoded,
            start,
            RightContext {
                may_be_alone,
                needs_command: clip.is_dictation,
            },
        )
    }

    fn after_lead_in<'path>(&self, path: &'path Path) -> Option<&'path DecoderState> {
        let words = |place: &DecoderState| plain_words(&self.model.vocabulary.decode(&place.tokens)).join(" ");
        let is_lead_in = |place: &&DecoderState| self.cues.lead_ins.contains(&words(place));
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
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}
