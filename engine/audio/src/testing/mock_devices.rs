//! A stand-in microphone and speaker, which a test can unplug and retune.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Result, ensure};
use sayso_pipeline::frames::Audio;

use crate::device::{DeviceLine, Devices, Fill, Hear, Vitals};

#[derive(Default)]
pub struct MockDevices(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_unplugged: bool,
    /// 48 kHz unless set.
    rate: Option<u32>,
    hear: Option<Hear>,
    open: Vec<Arc<Vitals>>,
    played: Vec<f32>,
}

struct MockLine {
    rate: u32,
    vitals: Arc<Vitals>,
}

impl DeviceLine for MockLine {
    fn rate(&self) -> u32 {
        self.rate
    }
}

impl Drop for MockLine {
    fn drop(&mut self) {
        self.vitals.broken.store(true, Relaxed);
    }
}

impl MockDevices {
    /// Ends the open streams, as a real device does when it goes or changes its rate.
    pub fn change(&self, rate: Option<u32>) {
        let mut state = self.0.lock().unwrap();
        (state.is_unplugged, state.rate, state.hear) = (rate.is_none(), rate, None);
        state
            .open
            .drain(..)
            .for_each(|vitals| vitals.broken.store(true, Relaxed));
    }

    pub fn is_listening(&self) -> bool {
        self.0.lock().unwrap().hear.is_some()
    }

    pub fn open_streams(&self) -> usize {
        self.0
            .lock()
            .unwrap()
            .open
            .iter()
            .filter(|vitals| !vitals.broken.load(Relaxed))
            .count()
    }

    pub fn feed(&self, audio: Audio) {
        self.0.lock().unwrap().hear.as_mut().unwrap()(audio);
    }

    pub fn played(&self) -> Vec<f32> {
        self.0.lock().unwrap().played.clone()
    }

    fn open(&self, vitals: Arc<Vitals>, mut fill: Option<Fill>) -> Result<Box<dyn DeviceLine>> {
        let (mut state, shared) = (self.0.lock().unwrap(), Arc::clone(&self.0));
        ensure!(!state.is_unplugged, "none is connected");
        state.open.push(Arc::clone(&vitals));
        let line = MockLine {
            rate: state.rate.unwrap_or(48_000),
            vitals: Arc::clone(&vitals),
        };
        let mut buffer = super::silence(line.rate, 0.01);
        std::thread::spawn(move || {
            while !vitals.broken.load(Relaxed) {
                vitals.beat.store(true, Relaxed);
                if let Some(fill) = &mut fill {
                    fill(&mut buffer, Duration::from_millis(30));
                    shared.lock().unwrap().played.extend(&buffer.samples);
                }
                std::thread::sleep(buffer.duration());
            }
        });
        Ok(Box::new(line))
    }
}

impl Devices for MockDevices {
    fn open_microphone(&self, _: Option<&str>, vitals: Arc<Vitals>, hear: Hear) -> Result<Box<dyn DeviceLine>> {
        let line = self.open(vitals, None)?;
        self.0.lock().unwrap().hear = Some(hear);
        Ok(line)
    }

    fn open_speaker(&self, _: Option<&str>, vitals: Arc<Vitals>, fill: Fill) -> Result<Box<dyn DeviceLine>> {
        self.open(vitals, Some(fill))
    }
}
