//! The Moonshine model on rten: encode a clip once, then walk its decoder along any wording.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use rten::{FloatOperators, NodeId, Value, ValueOrView};
use rten_tensor::prelude::*;
use rten_tensor::{NdTensor, Tensor};
use sayso_pipeline::frames::SpeechFeatures;

use super::vocabulary::{START, Token, Tokenizer};
use super::weights;
use crate::hearing::samples_in;
use crate::models::{self, Model};

const HEADS: usize = 8;
/// The encoder gives one row for this many samples.
const STRIDE: usize = 384;
/// Without trailing silence the model repeats itself after a short or noisy ending.
const PADDING: usize = samples_in(800);
/// Every clip is brought to this peak, so that a distant voice reads like a near one.
const PEAK: f32 = 0.5;

/// The decoder's inputs and outputs for one kind of attention cache, a key and a value for each layer.
struct CacheNodes {
    past: Vec<NodeId>,
    present: Vec<NodeId>,
}

impl CacheNodes {
    fn find(decoder: &rten::Model, kind: &str) -> Self {
        let nodes = |prefix: &str| {
            let names = (0..).flat_map(|layer| ["key", "value"].map(|part| format!("{prefix}.{layer}.{kind}.{part}")));
            names.map_while(|name| decoder.find_node(&name)).collect()
        };
        Self {
            past: nodes("past_key_values"),
            present: nodes("present"),
        }
    }
}

pub struct Moonshine {
    name: &'static str,
    encoder: rten::Model,
    decoder: rten::Model,
    words: CacheNodes,
    sound: CacheNodes,
    pub vocabulary: Tokenizer,
}

/// A clip as the encoder saw it.
pub struct Encoded(NdTensor<f32, 3>);

/// What one run of the decoder left behind.
struct Pass {
    /// A row of next-token probabilities for each token that was fed.
    odds: Tensor,
    words: Vec<NdTensor<f32, 4>>,
    sound: Arc<Vec<NdTensor<f32, 4>>>,
}

/// A place in a wording: the tokens so far, how likely they are, and what may come next.
#[derive(Clone)]
pub struct DecoderState {
    pub tokens: Vec<Token>,
    pub log_probability: f32,
    pass: Arc<Pass>,
    row: usize,
}

impl DecoderState {
    /// The probability of each token coming next.
    pub fn odds(&self) -> &[f32] {
        let width = self.pass.odds.size(2);
        &self.pass.odds.data().expect("softmax gives a contiguous tensor")[self.row * width..][..width]
    }

    pub fn odds_of(&self, tokens: impl IntoIterator<Item = Token>) -> f32 {
        tokens.into_iter().map(|token| self.odds()[token as usize]).sum()
    }

    /// The log probability of the wording with this token added.
    pub fn with(&self, token: Token) -> f32 {
        self.log_probability + self.odds_of([token]).ln()
    }

    pub fn likeliest(&self, is_allowed: impl Fn(Token) -> bool) -> Token {
        let (odds, mut best, mut best_odds) = (self.odds(), 0, -1.0);
        for (token, odds) in (0..).zip(odds) {
            if *odds > best_odds && is_allowed(token) {
                (best, best_odds) = (token, *odds);
            }
        }
        best
    }

    fn then(&self, token: Token, pass: Arc<Pass>, row: usize) -> Self {
        Self {
            tokens: [&self.tokens[..], &[token]].concat(),
            log_probability: self.with(token),
            pass,
            row,
        }
    }
}

impl Moonshine {
    /// Fetches the model if need be. Blocks.
    pub fn load(model: &Model, models_folder: &Path) -> Result<Self> {
        let folder = models::fetch(model, models_folder)?;
        Self::read(model.name, &folder).map_err(|cause| model.unreadable(cause))
    }

    fn read(name: &'static str, folder: &Path) -> Result<Self> {
        let (decoder, rest) = std::thread::scope(|scope| {
            let rest = scope.spawn(|| {
                let encoder = weights::load(&folder.join("encoder_model_quantized.onnx"), true)?;
                anyhow::Ok((encoder, Tokenizer::load(&folder.join("tokenizer.json"))?))
            });
            (
                weights::load(&folder.join("decoder_model_merged_quantized.onnx"), false),
                rest.join(),
            )
        });
        let (decoder, (encoder, vocabulary)) = (decoder?, rest.ok().context("it could not be read")??);
        let (words, sound) = (
            CacheNodes::find(&decoder, "decoder"),
            CacheNodes::find(&decoder, "encoder"),
        );
        Ok(Self {
            name,
            encoder,
            decoder,
            words,
            sound,
            vocabulary,
        })
    }

    pub fn encode(&self, samples: &[f32]) -> Result<Encoded> {
        let gain = PEAK / crate::peak(samples).max(1e-4);
        let mut padded: Vec<f32> = samples.iter().map(|sample| sample * gain).collect();
        padded.resize(samples.len() + PADDING, 0.0);
        let input = NdTensor::from_data([1, padded.len()], padded);
        Ok(Encoded(self.encoder.run_one(input.into(), None)?.try_into()?))
    }

    /// The encoder's rows for these samples, each scaled to fill a byte.
    pub fn features(&self, clip: &Encoded, span: Range<usize>) -> SpeechFeatures {
        let row = |at: usize| {
            let values = clip.0.slice((0, at)).to_vec();
            let scale = f32::from(i8::MAX) / crate::peak(&values);
            values.iter().map(|value| (value * scale).round() as i8).collect()
        };
        SpeechFeatures {
            model: self.name.to_owned(),
            rows: (span.start / STRIDE..span.end.div_ceil(STRIDE)).map(row).collect(),
        }
    }

    /// Follows a whole wording in one pass. Gives the place before each token, and the one after the last.
    pub fn follow(&self, clip: &Encoded, tokens: &[Token]) -> Result<Vec<DecoderState>> {
        let pass = self.decode(clip, &[&[START], tokens].concat(), None)?;
        let mut places = vec![DecoderState {
            tokens: Vec::new(),
            log_probability: 0.0,
            pass: Arc::clone(&pass),
            row: 0,
        }];
        for (row, token) in tokens.iter().enumerate() {
            places.push(places[row].then(*token, Arc::clone(&pass), row + 1));
        }
        Ok(places)
    }

    pub fn step(&self, clip: &Encoded, from: &DecoderState, token: Token) -> Result<DecoderState> {
        Ok(from.then(token, self.decode(clip, &[token], Some(from))?, 0))
    }

    fn decode(&self, clip: &Encoded, tokens: &[Token], after: Option<&DecoderState>) -> Result<Arc<Pass>> {
        let node = |name| self.decoder.node_id(name);
        let ids = NdTensor::from_data(
            [1, tokens.len()],
            tokens.iter().map(|token| *token as i32).collect::<Vec<_>>(),
        );
        let mut inputs: Vec<(NodeId, ValueOrView)> = vec![
            (node("input_ids")?, ids.into()),
            (node("encoder_hidden_states")?, clip.0.view().into()),
            (
                node("use_cache_branch")?,
                NdTensor::from([i32::from(after.is_some())]).into(),
            ),
        ];
        let mut outputs = [&[node("logits")?], &self.words.present[..]].concat();
        let empty = NdTensor::<f32, 4>::zeros([1, HEADS, 0, clip.0.size(2) / HEADS]);
        if let Some(place) = after {
            let words = place
                .pass
                .words
                .iter()
                .map(|cache| cache.slice_axis(2, 0..place.tokens.len() + 1).into());
            inputs.extend(self.words.past.iter().copied().zip(words));
            inputs.extend(
                self.sound
                    .past
                    .iter()
                    .copied()
                    .zip(place.pass.sound.iter().map(ValueOrView::from)),
            );
        } else {
            inputs.extend(
                self.words
                    .past
                    .iter()
                    .chain(&self.sound.past)
                    .map(|node| (*node, empty.view().into())),
            );
            outputs.extend(&self.sound.present);
        }
        let mut values = self.decoder.run(inputs, &outputs, None)?.into_iter();
        let logits: Tensor = values.next().context("the decoder gave no output")?.try_into()?;
        let mut words = values.map(Value::try_into).collect::<Result<Vec<_>, _>>()?;
        let sound = words.split_off(self.words.present.len());
        let sound = after.map_or_else(|| Arc::new(sound), |place| Arc::clone(&place.pass.sound));
        Ok(Arc::new(Pass {
            odds: logits.softmax(-1)?,
            words,
            sound,
        }))
    }
}
