//! One Piper voice on rten.

use std::collections::HashMap;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rten::{RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use sayso_pipeline::frames::Audio;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{clauses, ipa, spoken_form, vocoder};
use crate::models::{self, Model};
use crate::tts::{LONGEST_TEXT, SPEEDS};
use crate::{peak, samples_in};

const START: i32 = 1;
const END: i32 = 2;
const GAP: i32 = 0;
/// The share of a voice's own randomness that is kept. Less of it sounds a little flatter, and slurs less.
const VARIATION: f32 = 0.5;
/// Every clause is brought to this peak, so that the voices are equally loud.
const PEAK: f32 = 0.7;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum VoiceName {
    /// American, female.
    #[default]
    #[serde(alias = "en_US-ljspeech-medium")]
    Ljspeech,
    /// American, male.
    #[serde(alias = "en_US-john-medium")]
    John,
    /// British, female. A larger model that takes several times as long.
    #[serde(alias = "en_GB-cori-high")]
    Cori,
}

impl VoiceName {
    pub const ALL: [Self; 3] = [Self::Ljspeech, Self::John, Self::Cori];

    pub fn model(self) -> &'static Model {
        match self {
            Self::Ljspeech => &models::PIPER_LJSPEECH,
            Self::John => &models::PIPER_JOHN,
            Self::Cori => &models::PIPER_CORI,
        }
    }

    pub fn as_str(self) -> &'static str {
        self.model().name.trim_start_matches("piper-")
    }
}

impl FromStr for VoiceName {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let is_piper_name = |voice: &Self| voice.model().files[0].name().strip_suffix(".onnx") == Some(name);
        match Self::ALL
            .into_iter()
            .find(|voice| voice.as_str().eq_ignore_ascii_case(name) || is_piper_name(voice))
        {
            Some(voice) => Ok(voice),
            None => bail!(
                "there is no voice `{name}`; choose from: {}",
                Self::ALL.map(Self::as_str).join(", ")
            ),
        }
    }
}

/// The parts that Sayso needs of the JSON file beside the network.
#[derive(Deserialize)]
struct Card {
    audio: CardAudio,
    inference: SynthesisSettings,
    phoneme_id_map: HashMap<char, Vec<i32>>,
}

#[derive(Deserialize)]
struct CardAudio {
    sample_rate: u32,
}

#[derive(Deserialize)]
struct SynthesisSettings {
    noise_scale: f32,
    length_scale: f32,
    noise_w: f32,
}

pub struct Voice {
    pub(super) network: rten::Model,
    card: Card,
    /// Apart from the recogniser's and half its size, so that recognition never queues behind speech.
    threads: Arc<ThreadPool>,
    variation: f32,
}

impl Voice {
    /// Downloads the voice into the cache `folder` if need be. Blocks.
    pub fn load(name: VoiceName, folder: &Path) -> Result<Self> {
        let model = name.model();
        let home = models::fetch(model, folder)?;
        let network =
            rten::Model::load_file(home.join(model.files[0].name())).map_err(|cause| model.unreadable(cause))?;
        let card = std::fs::read(home.join(model.files[1].name())).map_err(|cause| model.unreadable(cause))?;
        let card = serde_json::from_slice(&card).map_err(|cause| model.unreadable(cause))?;
        let threads = std::thread::available_parallelism().map_or(1, |cores| (cores.get() / 2).clamp(1, 4));
        Ok(Self {
            network,
            card,
            threads: Arc::new(ThreadPool::with_num_threads(threads)),
            variation: VARIATION,
        })
    }

    /// The same voice with no randomness, so that a text always gives the same sound.
    pub fn steady(self) -> Self {
        Self { variation: 0.0, ..self }
    }

    /// The whole of `text`. A `speed` of 1 is the voice's own.
    pub fn speak(&self, text: &str, speed: f32) -> Result<Audio> {
        ensure!(
            text.chars().count() <= LONGEST_TEXT,
            "the text is over the limit of {LONGEST_TEXT} characters"
        );
        let mut whole = Audio {
            rate: self.card.audio.sample_rate,
            samples: Vec::new(),
        };
        for clause in clauses::split(text) {
            whole.samples.extend(self.speak_clause(&clause, speed)?.samples);
        }
        Ok(whole)
    }

    pub(super) fn speak_clause(&self, clause: &str, speed: f32) -> Result<Audio> {
        let (rate, speed) = (self.card.audio.sample_rate, speed.clamp(*SPEEDS.start(), *SPEEDS.end()));
        let sounds = ipa::transcribe(&spoken_form::of(clause));
        if !sounds.contains(char::is_alphabetic) {
            return Ok(Audio {
                rate,
                samples: Vec::new(),
            });
        }
        let mut samples = self.run(&sounds, speed)?;
        let gain = PEAK / peak(&samples).max(0.05);
        samples.iter_mut().for_each(|sample| *sample *= gain);
        if sounds.starts_with('h') {
            // A sudden start makes an h sound like a p.
            let fade = samples_in(Duration::from_millis(60), rate);
            samples
                .iter_mut()
                .take(fade)
                .enumerate()
                .for_each(|(at, sample)| *sample *= at as f32 / fade as f32);
        }
        trim(&mut samples, rate);
        samples.resize(
            samples.len() + samples_in(clauses::pause_after(clause).div_f32(speed), rate),
            0.0,
        );
        Ok(Audio { rate, samples })
    }

    fn run(&self, sounds: &str, speed: f32) -> Result<Vec<f32>> {
        let known = sounds
            .chars()
            .filter_map(|sound| self.card.phoneme_id_map.get(&sound))
            .flatten();
        let ids: Vec<i32> = [&START]
            .into_iter()
            .chain(known)
            .flat_map(|id| [*id, GAP])
            .chain([END])
            .collect();
        let SynthesisSettings {
            noise_scale,
            length_scale,
            noise_w,
        } = self.card.inference;
        let (network, count) = (&self.network, ids.len());
        let scales = [
            noise_scale * self.variation,
            length_scale / speed,
            noise_w * self.variation,
        ];
        let inputs = vec![
            (network.node_id("input")?, NdTensor::from_data([1, count], ids).into()),
            (network.node_id("input_lengths")?, NdTensor::from([count as i32]).into()),
            (network.node_id("scales")?, NdTensor::from(scales).into()),
        ];
        let options = RunOptions::default().with_thread_pool(Some(Arc::clone(&self.threads)));
        let [frames] = network.run_n(inputs, [network.node_id(vocoder::FRAMES)?], Some(options.clone()))?;
        vocoder::samples(network, &frames.try_into()?, vocoder::WINDOW, &options)
    }
}

/// Drops the network's own silence at both ends, which would delay the reply and lengthen its pauses.
fn trim(samples: &mut Vec<f32>, rate: u32) {
    let (margin, is_loud) = (samples_in(Duration::from_millis(40), rate), |sample: &f32| {
        sample.abs() > PEAK / 200.0
    });
    samples.truncate(samples.iter().rposition(is_loud).map_or(0, |last| last + margin));
    samples.drain(..samples.iter().position(is_loud).unwrap_or(0).saturating_sub(margin));
}
