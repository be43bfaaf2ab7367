//! The short run of samples between the `playback` stage and the speaker's own thread.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use sayso_pipeline::Mailbox;
use sayso_pipeline::frames::Audio;

use super::PlaybackMessage;
use crate::device::{DeviceSupervisor, Devices};
use crate::resample::{Converter, to_rate};

/// A driver that claims more delay than this is not believed.
const LONGEST_DELAY: Duration = Duration::from_millis(400);

#[derive(Default)]
struct Track {
    /// The rate of the samples. 0 until the speaker has opened.
    rate: u32,
    samples: VecDeque<f32>,
    /// How long until the last sample that the device took is in the air.
    in_flight: Duration,
}

pub(super) struct Speaker {
    devices: Arc<dyn Devices>,
    name: Option<String>,
    track: Arc<Mutex<Track>>,
    converter: Option<Converter>,
    /// `None` while the device rests.
    keeper: Option<DeviceSupervisor>,
}

impl Speaker {
    pub fn new(devices: Arc<dyn Devices>, name: Option<String>) -> Self {
        Self {
            devices,
            name,
            track: Arc::default(),
            converter: None,
            keeper: None,
        }
    }

    /// Starts to open the device, unless that is done or under way.
    pub fn rouse(&mut self, mailbox: Mailbox<PlaybackMessage>) {
        if self.keeper.is_some() {
            return;
        }
        // A stream that is still closing must not take the new one's samples.
        (self.track, self.converter) = Default::default();
        let (devices, name) = (Arc::clone(&self.devices), self.name.clone());
        let (shared, changes) = (Arc::clone(&self.track), mailbox.clone());
        let open = move |vitals| {
            let (track, mailbox) = (Arc::clone(&shared), mailbox.clone());
            let fill = move |buffer: &mut Audio, delay| {
                if track.lock().fill(buffer, delay) {
                    mailbox.try_send(PlaybackMessage::Played(buffer.clone()));
                }
            };
            devices.open_speaker(name.as_deref(), vitals, Box::new(fill))
        };
        self.keeper = Some(DeviceSupervisor::start(open, move |change| {
            _ = changes.send_blocking(PlaybackMessage::Device(change))
        }));
    }

    pub fn rest(&mut self) {
        (self.keeper, self.converter) = (None, None);
    }

    pub fn is_open(&self) -> bool {
        self.converter.is_some()
    }

    /// The device is working at this rate. What was waiting for it is kept.
    pub fn tune(&mut self, rate: u32) {
        let waiting = {
            let mut track = self.track.lock();
            Audio {
                rate: track.rate,
                samples: std::mem::take(&mut track.samples).into(),
            }
        };
        let samples = to_rate(&waiting, rate).samples.into();
        *self.track.lock() = Track {
            rate,
            samples,
            in_flight: Duration::ZERO,
        };
        self.converter = Some(Converter::new(rate));
    }

    pub fn play(&mut self, audio: &Audio) {
        if let Some(converted) = self.converter.as_mut().map(|converter| converter.convert(audio)) {
            self.track.lock().samples.extend(converted.samples);
        }
    }

    pub fn unplayed(&self) -> Duration {
        let track = self.track.lock();
        crate::length_of(track.samples.len(), track.rate) + track.in_flight
    }

    pub fn silence(&mut self) {
        self.converter.iter_mut().for_each(Converter::reset);
        let mut track = self.track.lock();
        track.samples.clear();
        track.in_flight = Duration::ZERO;
    }
}

impl Track {
    /// True while a reply is being heard.
    fn fill(&mut self, buffer: &mut Audio, delay: Duration) -> bool {
        let taken = if buffer.rate == self.rate {
            self.samples.len().min(buffer.samples.len())
        } else {
            0
        };
        buffer.samples.fill(0.0);
        buffer
            .samples
            .iter_mut()
            .zip(self.samples.drain(..taken))
            .for_each(|(slot, sample)| *slot = sample);
        let is_sounding = taken > 0 || !self.in_flight.is_zero();
        self.in_flight = match taken {
            0 => self.in_flight.saturating_sub(buffer.duration()),
            _ => delay.min(LONGEST_DELAY) + buffer.duration(),
        };
        is_sounding
    }
}
