//! Microphones and speakers, behind a trait so that tests can make them misbehave.

mod blocking;
mod keeper;
#[cfg(target_os = "linux")]
mod sound_server;
mod system;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
use sayso_pipeline::Services;
use sayso_pipeline::frames::Audio;

pub use blocking::{Level, listen_briefly, play};
pub(crate) use keeper::{DeviceChange, DeviceSupervisor};
pub use system::{SystemDevices, microphones, speakers};

/// Takes each buffer of mono sound from a microphone, on the device's thread.
pub type Hear = Box<dyn FnMut(Audio) + Send>;
/// Fills each mono buffer for a speaker, on the device's thread. It is told how long the buffer will take to be heard.
pub type Fill = Box<dyn FnMut(&mut Audio, Duration) + Send>;

/// What a stream's own thread has to tell the thread that keeps it open.
#[derive(Debug, Default)]
pub struct Vitals {
    /// Set at every buffer.
    pub beat: AtomicBool,
    /// Some sound was skipped.
    pub gap: AtomicBool,
    /// The stream has to be opened again.
    pub broken: AtomicBool,
}

/// An open stream, which closes when it is dropped.
pub trait DeviceLine {
    fn rate(&self) -> u32;

    /// Whether another device should now be used, because the system's default has moved.
    fn is_superseded(&self) -> bool {
        false
    }
}

/// `name` is part of a device's name; `None` is the system's default.
pub trait Devices: Send + Sync {
    fn open_microphone(&self, name: Option<&str>, vitals: Arc<Vitals>, hear: Hear) -> Result<Box<dyn DeviceLine>>;
    fn open_speaker(&self, name: Option<&str>, vitals: Arc<Vitals>, fill: Fill) -> Result<Box<dyn DeviceLine>>;
}

/// The machine's own devices, unless others were provided to the services.
pub(crate) fn of(services: &Services) -> Result<Arc<dyn Devices>> {
    services.shared(|| Ok(Arc::new(SystemDevices) as Arc<dyn Devices>))
}
