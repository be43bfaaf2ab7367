//! Passes on the microphone's sound, and tells the person whenever Sayso cannot hear.

use std::sync::Arc;

use sayso_pipeline::data::Prompts;
use sayso_pipeline::frames::{Audio, Say, Tone};
use sayso_pipeline::{Context, Signal, Source};
use serde_json::json;

use super::silence::{SilenceChange, SilenceWatch};
use super::{AUDIO, Capture, CaptureMessage, ROOM, SAY};
use crate::device::{DeviceChange, DeviceSupervisor, Devices};

#[derive(Clone, Copy, PartialEq, Eq)]
enum MicrophoneState {
    Opening,
    Flowing,
    Lost,
}

pub(crate) struct Microphone {
    devices: Arc<dyn Devices>,
    name: Option<String>,
    /// Whether to wait for a device that is not there at the start, as glasses are not at login.
    waits: bool,
    prompts: Arc<Prompts>,
    keeper: Option<DeviceSupervisor>,
    state: MicrophoneState,
    silence: SilenceWatch,
}

impl Microphone {
    pub fn new(devices: Arc<dyn Devices>, name: Option<String>, waits: bool, prompts: Arc<Prompts>) -> Self {
        Self {
            devices,
            name,
            waits,
            prompts,
            keeper: None,
            state: MicrophoneState::Opening,
            silence: SilenceWatch::default(),
        }
    }

    pub fn open(&mut self, cx: &mut Context<Capture>) {
        let (devices, name, sounds, changes) =
            (Arc::clone(&self.devices), self.name.clone(), cx.mailbox(), cx.mailbox());
        let open = move |vitals| {
            let (sounds, mut after_gap) = (sounds.clone(), false);
            let hear = move |audio| after_gap = !sounds.try_send(CaptureMessage::Sound { audio, after_gap });
            devices.open_microphone(name.as_deref(), vitals, Box::new(hear))
        };
        self.keeper = Some(DeviceSupervisor::start(open, move |change| {
            _ = changes.send_blocking(CaptureMessage::Device(change))
        }));
    }

    pub fn hear(&mut self, audio: Audio, after_gap: bool, cx: &mut Context<Capture>) {
        if self.state == MicrophoneState::Opening {
            self.state = MicrophoneState::Flowing;
            cx.signal(Signal::Flowing(Source::Desk));
        }
        if after_gap {
            cx.signal(Signal::AudioLost(Source::Desk));
        }
        match self
            .silence
            .hear(audio.duration(), audio.samples.iter().all(|sample| *sample == 0.0))
        {
            // Words here would talk over a gated microphone's first command.
            Some(SilenceChange::Alive) => {
                let reply = cx.new_reply();
                cx.send(
                    &SAY,
                    ROOM,
                    Say {
                        reply,
                        text: String::new(),
                        tone: Some(Tone::Ready),
                    },
                );
            }
            Some(SilenceChange::Silent) => {
                let text = self
                    .prompts
                    .render("audio.only_silence", json!({ "mac": cfg!(target_os = "macos") }));
                if cx.is_connected(&SAY) {
                    cx.say(&SAY, ROOM, text);
                } else {
                    cx.fail(ROOM, text);
                }
            }
            None => {}
        }
        cx.send(&AUDIO, ROOM, audio);
    }

    pub fn changed(&mut self, change: DeviceChange, cx: &mut Context<Capture>) {
        match (change, self.state) {
            (DeviceChange::Interrupted, _) => cx.signal(Signal::AudioLost(Source::Desk)),
            (DeviceChange::Lost(cause), MicrophoneState::Opening) if self.waits => {
                cx.fail(
                    ROOM,
                    self.prompts
                        .render("audio.awaiting_microphone", json!({ "cause": cause })),
                );
            }
            (DeviceChange::Lost(cause), MicrophoneState::Opening) => {
                self.keeper = None;
                cx.fail(
                    ROOM,
                    self.prompts.render("audio.no_microphone", json!({ "cause": cause })),
                );
                cx.finish();
            }
            (DeviceChange::Lost(cause), _) => {
                self.state = MicrophoneState::Lost;
                cx.fail(
                    ROOM,
                    self.prompts.render("audio.microphone_lost", json!({ "cause": cause })),
                );
            }
            (DeviceChange::Working(_), MicrophoneState::Lost) => {
                self.state = MicrophoneState::Flowing;
                cx.signal(Signal::Flowing(Source::Desk));
                cx.say(&SAY, ROOM, self.prompts.render("audio.microphone_back", json!({})));
            }
            (DeviceChange::Working(_), _) => {}
        }
    }
}
