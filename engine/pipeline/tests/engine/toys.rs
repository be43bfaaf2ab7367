use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use sayso_pipeline::data::{Library, Problems};
use sayso_pipeline::frames::{Audio, Typed};
use sayso_pipeline::*;
use schemars::JsonSchema;
use serde::Deserialize;

const AUDIO_IN: Input<Audio> = Input::new("audio");
const AUDIO_OUT: Output<Audio> = Output::new("audio");
const TEXT_IN: Input<Typed> = Input::new("text");
const TEXT_OUT: Output<Typed> = Output::new("text");

pub fn services(home: &std::path::Path) -> Result<Arc<Services>, Problems> {
    let engine = include_bytes!("../../../../prompts/engine.yaml");
    let shipped = [
        ("prompts/engine.yaml", &engine[..]),
        ("prompts/greet.yaml", b"hello: 'Hello, {{ name }}.'\nbye: Bye.\n"),
        (
            "pipelines/base.yaml",
            b"stages:\n  mic: { sound: { gives: 16000 } }\n  ear: { sound: { takes: 16000 } }\nflow: [mic -> ear]",
        ),
    ];
    let library = Library::new(shipped.map(|(name, text)| (name.to_owned(), text.into()))).with_user_folder(home);
    Services::new(Session::scratch(home), library).map(Arc::new)
}

pub fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add::<Sound>().add::<Relay>();
    registry
}

/// Any shape of audio stage.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sound {
    takes: Option<u32>,
    gives: Option<u32>,
    passes: bool,
    screens: bool,
    uploads: bool,
    prompts: Option<String>,
}

impl Blueprint for Sound {
    const KIND: &'static str = "sound";
    type Stage = Self;

    fn ports(&self) -> Vec<Port> {
        let takes = self.takes.map(Rate::Hz).or(self.passes.then_some(Rate::Any));
        let gives = self
            .gives
            .map(Rate::Hz)
            .or(self.passes.then_some(Rate::SameAs("audio")));
        let input = takes.map(|rate| AUDIO_IN.port().rate(rate).queue(2, Overflow::DropOldest));
        let input = input.map(|port| if self.uploads { port.leaves_machine() } else { port });
        let output = gives.map(|rate| AUDIO_OUT.port().rate(rate));
        input
            .into_iter()
            .chain(output.map(|port| if self.screens { port.addressed_only() } else { port }))
            .collect()
    }

    fn check(&self, services: &Arc<Services>) -> Result<(), Problems> {
        self.prompts
            .as_ref()
            .map_or(Ok(()), |set| services.prompts.require(set, "greet"))
    }

    fn build(&self, _: &Arc<Services>) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Stage for Sound {
    type Message = ();
    const HEARS: &[SignalKind] = &[SignalKind::AudioLost];

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        AUDIO_IN
            .share(frame)
            .into_iter()
            .for_each(|audio| cx.send(&AUDIO_OUT, frame.turn, audio));
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, cx: &mut Context<Self>) -> Result<()> {
        if let Signal::AudioLost(_) = signal {
            cx.fail(Turn::default(), "lost");
        }
        Ok(())
    }
}

/// Passes text on, and obeys a few words.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Relay {
    #[serde(skip)]
    stopped: bool,
}

impl Blueprint for Relay {
    const KIND: &'static str = "relay";
    type Stage = Self;

    fn ports(&self) -> Vec<Port> {
        vec![TEXT_IN.port().queue(3, Overflow::Refuse), TEXT_OUT.port()]
    }

    fn build(&self, _: &Arc<Services>) -> Result<Self> {
        Ok(self.clone())
    }
}

impl Stage for Relay {
    type Message = String;

    fn frame(&mut self, frame: &Frame, cx: &mut Context<Self>) -> Result<()> {
        match TEXT_IN.read(frame).unwrap().text.as_str() {
            "fail" => bail!("the disk is on fire"),
            "panic" => panic!("out of cheese"),
            "panic on a thread" => cx.spawn_blocking(|| panic!("out of cheese")),
            "panic in a task" => drop(cx.spawn(async { panic!("out of cheese") })),
            "wait an hour" => cx.wake_at(cx.now() + Duration::from_secs(3600)),
            "work" => cx.spawn_blocking(|| {
                std::thread::sleep(Duration::from_millis(30));
                "worked".to_owned()
            }),
            text if self.stopped => self.message(format!("{text}, after the stop"), cx)?,
            text => self.message(text.to_owned(), cx)?,
        }
        Ok(())
    }

    fn signal(&mut self, signal: &Signal, _: &mut Context<Self>) -> Result<()> {
        self.stopped |= matches!(signal, Signal::Stop(_));
        Ok(())
    }

    fn message(&mut self, text: String, cx: &mut Context<Self>) -> Result<()> {
        cx.send(&TEXT_OUT, Turn::default(), Typed { text });
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context<Self>) -> Result<()> {
        self.message(format!("{} s", cx.now().as_secs()), cx)
    }
}
