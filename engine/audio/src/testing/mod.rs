//! What this crate's tests share.

mod mock_devices;

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Assembly, Event, Record, Rig, Services, Session, Signal};

pub use mock_devices::MockDevices;

use crate::device::Devices;
use crate::hearing::recognition::{Clip, Recogniser};
use crate::hearing::{ListenSettings, RATE};
use crate::resample::to_rate;
use crate::{Voice, VoiceName};

/// Shared, so that the models are fetched once where `SAYSO_MODELS` is not set.
pub fn session() -> Session {
    Session::scratch(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/audio-tests"))
}

/// With `SAYSO_MEASURE` set, tests that sample their material take all of it.
pub fn is_measuring() -> bool {
    std::env::var_os("SAYSO_MEASURE").is_some()
}

/// A rig on mock devices that keeps everything it has seen.
pub struct Bench {
    pub rig: Rig,
    pub devices: Arc<MockDevices>,
    pub signals: Vec<Signal>,
    pub records: Vec<Record>,
}

impl Bench {
    pub async fn start(yaml: &str, session: Session) -> Self {
        Self::start_with(yaml, session, |_, _| {}).await
    }

    pub async fn start_with(yaml: &str, session: Session, prepare: impl FnOnce(&mut Assembly, &MockDevices)) -> Self {
        let (mut assembly, devices) = (Assembly::default(), Arc::<MockDevices>::default());
        crate::register(&mut assembly);
        prepare(&mut assembly, &devices);
        let library = Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
        let services = Arc::new(Services::new(session, library).unwrap());
        services.provide::<Arc<dyn Devices>>(devices.clone());
        let graph = compile_fragment(yaml, &assembly.stages, &services).unwrap();
        Self {
            rig: Rig::start(graph, services).await.unwrap(),
            devices,
            signals: Vec::new(),
            records: Vec::new(),
        }
    }

    pub async fn advance(&mut self, by: Duration) {
        self.rig.advance(by).await;
        self.signals.extend(self.rig.take_signals());
        self.records.extend(self.rig.take_records());
    }

    pub async fn settle(&mut self) {
        self.advance(Duration::ZERO).await;
    }

    /// For a session on real time.
    pub async fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        while !is_so(self) {
            assert!(
                started.elapsed() < Duration::from_secs(60),
                "gave up after {:?}",
                self.records
            );
            tokio::time::sleep(Duration::from_millis(10)).await;
            self.settle().await;
        }
    }

    /// The `text` of each event of this name.
    pub fn texts(&self, name: &str) -> Vec<String> {
        let events = self
            .records
            .iter()
            .map(|record| serde_json::to_value::<&Event>(&record.event).unwrap());
        events
            .filter(|it| it["event"] == name)
            .map(|it| it["text"].as_str().unwrap_or_default().to_owned())
            .collect()
    }
}

pub fn sine(hertz: f32, rate: u32, seconds: f32) -> Audio {
    let count = (rate as f32 * seconds).round() as u32;
    Audio {
        rate,
        samples: (0..count)
            .map(|at| 0.5 * (TAU * (hertz * at as f32 / rate as f32).fract()).sin())
            .collect(),
    }
}

pub fn silence(rate: u32, seconds: f32) -> Audio {
    sine(0.0, rate, seconds)
}

pub fn pieces(audio: &Audio, milliseconds: usize) -> impl Iterator<Item = Audio> {
    let chunks = audio.samples.chunks(audio.rate as usize * milliseconds / 1000);
    chunks.map(|samples| Audio {
        rate: audio.rate,
        samples: samples.to_vec(),
    })
}

/// In decibels below full scale.
pub fn level(samples: &[f32]) -> f32 {
    10.0 * (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32 + 1e-12).log10()
}

pub fn voice(name: VoiceName) -> Voice {
    Voice::load(name, &session().models_folder).unwrap().steady()
}

pub fn spoken(text: &str, rate: u32) -> Audio {
    static VOICE: LazyLock<Voice> = LazyLock::new(|| voice(VoiceName::default()));
    to_rate(&VOICE.speak(text, 1.0).unwrap(), rate)
}

/// What Moonshine makes of it, in plain words.
pub fn transcript(audio: &Audio) -> String {
    static RECOGNISER: LazyLock<Arc<dyn Recogniser>> = LazyLock::new(|| {
        let settings = ListenSettings {
            short_words: [("stop".to_owned(), 2.5)].into(),
            ..ListenSettings::default()
        };
        settings
            .load_model(&session())
            .unwrap()
            .recogniser(settings.cues(Session::DEFAULT_WAKE_PHRASE, &[]))
    });
    let samples = [vec![0.0; 1000], to_rate(audio, RATE).samples].concat();
    plain(
        &RECOGNISER
            .read(&Clip {
                samples,
                ..Clip::default()
            })
            .unwrap()
            .text,
    )
}

pub fn plain(text: &str) -> String {
    sayso_language::numbers::in_digits(&sayso_language::words::plain(text)).join(" ")
}
