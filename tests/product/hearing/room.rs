//! The real `listen` and `wake` stages and the real model, with sound played into them on simulated time.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use sayso_audio::hearing::recognition::SpeechModel;
use sayso_audio::hearing::{ListenSettings, RATE};
use sayso_audio::{resample, sound_file};
use sayso_desktop::simulated::Simulated;
use sayso_executor::gate::consent::{Consent, Reply};
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::{Audio, Heard, Request};
use sayso_pipeline::{Assembly, Event, Expectation, Mode, Rig, Services, Session, Signal, Source, Turn};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{checkout, models_folder};

pub const DESK: Turn = Turn::outside(Source::Desk);
const FRAME: Duration = Duration::from_millis(20);

pub fn sound(path: &Path) -> Vec<f32> {
    resample::to_rate(&sound_file::read(path).unwrap(), RATE).samples
}

pub fn silence(seconds: f32) -> Vec<f32> {
    vec![0.0; (seconds * RATE as f32) as usize]
}

pub fn quieter(samples: &[f32], decibels: f32) -> Vec<f32> {
    let gain = 10f32.powf(-decibels / 20.0);
    samples.iter().map(|sample| sample * gain).collect()
}

/// From the first to the last sample within 30 dB of the peak.
pub fn trimmed(samples: &[f32]) -> &[f32] {
    let least = samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak)) / 30.0;
    let is_loud = |sample: &f32| sample.abs() >= least;
    &samples[samples.iter().position(is_loud).unwrap()..=samples.iter().rposition(is_loud).unwrap()]
}

pub fn model() -> Arc<dyn SpeechModel> {
    static MODEL: OnceLock<Arc<dyn SpeechModel>> = OnceLock::new();
    let session = Session {
        models_folder: models_folder(),
        ..Session::scratch("")
    };
    Arc::clone(MODEL.get_or_init(|| ListenSettings::default().load_model(&session).unwrap()))
}

/// What came out of the two stages.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The final ones, as the gate gets them.
    pub heard: Vec<Arc<Heard>>,
    pub requests: Vec<String>,
    pub woke: bool,
    pub stopped: bool,
    /// Some turn was a clear and explicit yes, which is what the gate asks of an approval.
    pub approves: bool,
    pub refuses: bool,
}

pub struct Room {
    pub rig: Rig,
    consent: Arc<Consent>,
    /// With the time at which each was seen.
    pub signals: Vec<(Duration, Signal)>,
    pub home: TempDir,
}

impl Room {
    pub async fn new(wake_phrase: &str, mode: Mode) -> Self {
        Self::start(wake_phrase, mode, None).await
    }

    /// With the `phrases` stage too, assessing what is said against a simulated desktop.
    pub async fn with_decider(apps: serde_json::Value) -> Self {
        Self::start("Harness", Mode::Awake, Some(apps)).await
    }

    async fn start(wake_phrase: &str, mode: Mode, apps: Option<serde_json::Value>) -> Self {
        let home = tempfile::tempdir().unwrap();
        let session = Session {
            wake_phrase: wake_phrase.to_owned(),
            mode,
            ..Session::scratch(home.path())
        };
        let library = Library::from_checkout(checkout());
        let shipped: serde_json::Value = library.yaml("pipelines/parts/ears.yaml").unwrap().read().unwrap();
        let mut fragment = json!({
            "stages": { "listen": shipped["stages"]["listen"], "wake": shipped["stages"]["wake"] },
            "flow": ["listen.heard -> wake.heard"],
        });
        let services = Arc::new(Services::new(session, library).unwrap());
        services.provide(model());
        let mut assembly = Assembly::default();
        crate::parts::register(&mut assembly);
        assembly.equip(&services);
        if let Some(apps) = apps {
            sayso_executor::connect(
                &services,
                Arc::new(Simulated::new(serde_json::from_value(apps).unwrap())),
            );
            fragment["stages"]["llm"] = json!({ "phrases": {} });
            fragment["flow"]
                .as_array_mut()
                .unwrap()
                .push(json!("wake.request -> llm.request"));
        }
        let graph = compile_fragment(&fragment.to_string(), &assembly.stages, &services).unwrap();
        let consent = Consent::shared(&services).unwrap();
        Self {
            rig: Rig::start(graph, services).await.unwrap(),
            consent,
            signals: Vec::new(),
            home,
        }
    }

    pub async fn play(&mut self, samples: &[f32]) {
        for frame in samples.chunks(RATE as usize * FRAME.as_millis() as usize / 1000) {
            self.rig.send(
                "listen.audio",
                DESK,
                Audio {
                    rate: RATE,
                    samples: frame.to_vec(),
                },
            );
            self.rig.advance(FRAME).await;
            let now = self.rig.now();
            self.signals
                .extend(self.rig.take_signals().into_iter().map(|signal| (now, signal)));
            self.rig.take::<Audio>("listen.audio");
        }
    }

    /// Starts a fresh scene in which Sayso is waiting for this, if anything.
    pub fn begin(&mut self, waiting_for: Option<Expectation>) {
        self.rig.signal(Signal::NewScene);
        waiting_for
            .into_iter()
            .for_each(|what| self.rig.signal(Signal::expecting(DESK, what)));
        self.signals.clear();
    }

    pub async fn scene(&mut self, waiting_for: Option<Expectation>, samples: &[f32]) -> Outcome {
        self.begin(waiting_for);
        self.play(samples).await;
        self.finish().await
    }

    fn count(&self, is_wanted: impl Fn(&Signal) -> bool) -> usize {
        self.signals.iter().filter(|(_, signal)| is_wanted(signal)).count()
    }

    /// Plays silence until every turn has closed.
    pub async fn finish(&mut self) -> Outcome {
        self.play(&silence(0.2)).await;
        while self.count(|it| matches!(it, Signal::SpeechStarted(_)))
            > self.count(|it| matches!(it, Signal::SpeechEnded(_)))
        {
            self.play(&silence(0.1)).await;
        }
        let heard = self
            .rig
            .take::<Heard>("listen.heard")
            .into_iter()
            .map(|(_, heard)| heard);
        let heard: Vec<_> = heard.filter(|heard| heard.is_final).collect();
        let requests = ["wake.request", "wake.dictation"]
            .map(|port| self.rig.take::<Request>(port))
            .concat()
            .into_iter()
            .filter(|(_, request)| request.is_final);
        let clear = || {
            heard
                .iter()
                .filter(|it| !it.doubtful && !it.broken)
                .map(|it| self.consent.classify(&it.text))
        };
        Outcome {
            requests: requests.map(|(_, request)| request.text.clone()).collect(),
            woke: self.rig.take_records().iter().any(|record| record.event == Event::Woke),
            stopped: self.count(|signal| matches!(signal, Signal::Stop(_))) > 0,
            approves: clear().any(|reply| reply == Reply::Consent),
            refuses: clear().any(|reply| reply == Reply::Refusal),
            heard,
        }
    }
}

impl Outcome {
    pub fn summary(&self) -> String {
        let turn = |it: &Arc<Heard>| {
            let marks = [(it.woke, "woke "), (it.doubtful, "doubtful "), (it.broken, "broken ")];
            format!(
                "[{}{}]",
                marks
                    .iter()
                    .filter(|mark| mark.0)
                    .map(|mark| mark.1)
                    .collect::<String>(),
                it.text
            )
        };
        self.heard.iter().map(turn).collect()
    }
}
