//! What the engine itself costs a frame: ten stages that only pass audio on.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;
use criterion::{Criterion, criterion_group, criterion_main};
use sayso_pipeline::compile::compile_fragment;
use sayso_pipeline::data::Library;
use sayso_pipeline::frames::Audio;
use sayso_pipeline::{Blueprint, Context, Frame, Input, Output, Port, Registry, Rig, Services, Session, Stage, Turn};
use schemars::JsonSchema;
use serde::Deserialize;

const STAGES: usize = 10;
const IN: Input<Audio> = Input::new("audio");
const OUT: Output<Audio> = Output::new("audio");

/// When a frame last left the chain.
static ARRIVED: Mutex<Option<Instant>> = Mutex::new(None);

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Relay {
    last: bool,
}

impl Blueprint for Relay {
    const KIND: &'static str = "relay";
    type Stage = Self;

    fn ports(&self) -> Vec<Port> {
        vec![IN.port(), OUT.port()]
    }

    fn build(&self, _: &Arc<Services>) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Stage for Relay {
    type Message = ();

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        match IN.share(frame) {
            Some(audio) if !self.last => cx.send(&OUT, frame.turn, audio),
            _ => *ARRIVED.lock().unwrap() = Some(Instant::now()),
        }
        Ok(())
    }
}

async fn chain() -> Rig {
    let names: Vec<_> = (0..STAGES).map(|index| format!("s{index}")).collect();
    let stages = names
        .iter()
        .zip(1..)
        .map(|(name, nth)| format!("  {name}: {{ relay: {{ last: {} }} }}\n", nth == STAGES));
    let yaml = format!("stages:\n{}flow: [{}]", stages.collect::<String>(), names.join(" -> "));
    let services = Arc::new(Services::new(Session::scratch("/nonexistent"), Library::default()).unwrap());
    let graph = compile_fragment(&yaml, Registry::default().add::<Relay>(), &services).unwrap();
    Rig::start(graph, services).await.unwrap()
}

fn scheduler(criterion: &mut Criterion) {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    let mut rig = runtime.block_on(chain());
    let mut one_frame = || {
        let (audio, started) = (
            Audio {
                rate: 16_000,
                samples: vec![0.0; 320],
            },
            Instant::now(),
        );
        rig.send("s0.audio", Turn::default(), audio);
        runtime.block_on(rig.settle());
        (0..STAGES).for_each(|index| drop(rig.take::<Audio>(&format!("s{index}.audio"))));
        ARRIVED.lock().unwrap().take().unwrap() - started
    };
    let mut group = criterion.benchmark_group("a frame through 10 stages");
    group.bench_function("back to back", |bencher| {
        bencher.iter_custom(|count| (0..count).map(|_| one_frame()).sum())
    });
    // After 20 ms asleep the caches are cold, as they are for real audio.
    group
        .sample_size(20)
        .sampling_mode(criterion::SamplingMode::Flat)
        .bench_function("paced", |bencher| {
            let mut paced = || {
                std::thread::sleep(Duration::from_millis(20));
                one_frame()
            };
            bencher.iter_custom(|count| (0..count).map(|_| paced()).sum());
        });
    group.finish();
}

criterion_group!(benches, scheduler);
criterion_main!(benches);
