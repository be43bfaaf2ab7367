//! The machine's devices, through cpal.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, DeviceId, ErrorKind, FromSample, Sample, SampleFormat, SizedSample, Stream, StreamConfig,
    SupportedBufferSize, SupportedStreamConfig,
};
use sayso_pipeline::frames::Audio;

#[cfg(target_os = "linux")]
use super::sound_server;
use super::{DeviceLine, Devices, Fill, Hear, Vitals};
use crate::{mix_down, samples_in};

/// One frame of the voice detector. A longer one delays every command, and a shorter one only wakes the processor more.
const MICROPHONE_BUFFER: Duration = Duration::from_millis(16);
const SPEAKER_BUFFER: Duration = Duration::from_millis(25);
const OPEN_LIMIT: Option<Duration> = Some(Duration::from_secs(5));
/// ALSA lists these filters and bridges among its devices.
const ALSA_PLUGINS: [&str; 10] = [
    "null",
    "lavrate",
    "samplerate",
    "speexrate",
    "speex",
    "upmix",
    "vdownmix",
    "jack",
    "oss",
    "a52",
];
/// These only lead to the default device. They can be named, and are not offered as choices.
const ALSA_ROUTES: [&str; 3] = ["default", "pulse", "pipewire"];

pub struct SystemDevices;

#[derive(Clone, Copy)]
enum Side {
    Microphone,
    Speaker,
}

/// The names of the machine's microphones.
pub fn microphones() -> Result<Vec<String>> {
    Side::Microphone.names()
}

/// The names of the machine's speakers.
pub fn speakers() -> Result<Vec<String>> {
    Side::Speaker.names()
}

fn name_of(device: &Device) -> Option<String> {
    Some(device.description().ok()?.name().to_owned())
}

/// ALSA prints a screenful at each try of a missing device. From now on it keeps this thread's complaints to itself.
pub(super) fn quieten_driver() {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
}

impl Side {
    fn all(self) -> Result<Vec<Device>> {
        quieten_driver();
        let is_real = |device: &Device| !device.id().is_ok_and(|id| ALSA_PLUGINS.contains(&id.id()));
        let is_on_this_side = |device: &Device| match self {
            Self::Microphone => device.supports_input(),
            Self::Speaker => device.supports_output(),
        };
        Ok(cpal::default_host()
            .devices()?
            .filter(is_real)
            .filter(is_on_this_side)
            .collect())
    }

    /// Each once, though ALSA lists a card for every way of opening it.
    fn names(self) -> Result<Vec<String>> {
        let is_device = |device: &&Device| !device.id().is_ok_and(|id| ALSA_ROUTES.contains(&id.id()));
        let names: BTreeSet<_> = self.all()?.iter().filter(is_device).filter_map(name_of).collect();
        Ok(names.into_iter().collect())
    }

    fn default(self) -> Option<Device> {
        match self {
            Self::Microphone => cpal::default_host().default_input_device(),
            Self::Speaker => cpal::default_host().default_output_device(),
        }
    }

    fn find(self, wanted: Option<&str>) -> Result<Device> {
        quieten_driver();
        let Some(wanted) = wanted else {
            return self.default().context("the system has none");
        };
        let mut named: Vec<_> = self
            .all()?
            .into_iter()
            .filter_map(|device| Some((name_of(&device)?, device)))
            .collect();
        // Of the names that contain it, the shortest is the exact one if there is one.
        named.sort_by_key(|(name, _)| name.len());
        match named
            .iter()
            .position(|(name, _)| name.to_lowercase().contains(&wanted.trim().to_lowercase()))
        {
            Some(found) => Ok(named.swap_remove(found).1),
            None => bail!("none is called {wanted}, and `sayso doctor` lists their names"),
        }
    }
}

/// The device's own rate, since on macOS asking for another changes it for every app.
fn with_buffer(supported: &SupportedStreamConfig, length: Duration) -> StreamConfig {
    let frames = samples_in(length, supported.sample_rate()) as u32;
    let buffer_size = match *supported.buffer_size() {
        SupportedBufferSize::Range { min, max } => BufferSize::Fixed(frames.max(min).min(max)),
        SupportedBufferSize::Unknown => BufferSize::Default,
    };
    StreamConfig {
        buffer_size,
        ..supported.config()
    }
}

/// Calls a function that is generic over the device's type of sample.
macro_rules! in_format {
    ($format:expr, $function:ident $arguments:tt) => {
        match $format {
            SampleFormat::F32 => $function::<f32> $arguments,
            SampleFormat::I32 => $function::<i32> $arguments,
            SampleFormat::I24 => $function::<cpal::I24> $arguments,
            SampleFormat::I16 => $function::<i16> $arguments,
            SampleFormat::U8 => $function::<u8> $arguments,
            other => bail!("its samples are in the format {other}"),
        }
    };
}

impl Devices for SystemDevices {
    fn open_microphone(&self, name: Option<&str>, vitals: Arc<Vitals>, hear: Hear) -> Result<Box<dyn DeviceLine>> {
        let device = Side::Microphone.find(name)?;
        let supported = device.default_input_config().map_err(plainly)?;
        #[cfg(target_os = "linux")]
        if let Some(id) = device.id().ok().filter(|id| sound_server::DEVICES.contains(&id.id())) {
            let line = sound_server::open(id.id(), supported.sample_rate(), MICROPHONE_BUFFER, vitals, hear);
            return line.map_err(|error| plainly(error.into()));
        }
        let config = with_buffer(&supported, MICROPHONE_BUFFER);
        let stream = in_format!(supported.sample_format(), record(&device, config, vitals, hear))?;
        SystemStream::start(stream, config, name.is_none().then_some((Side::Microphone, &device)))
    }

    fn open_speaker(&self, name: Option<&str>, vitals: Arc<Vitals>, fill: Fill) -> Result<Box<dyn DeviceLine>> {
        let device = Side::Speaker.find(name)?;
        let supported = device.default_output_config().map_err(plainly)?;
        let config = with_buffer(&supported, SPEAKER_BUFFER);
        let stream = in_format!(supported.sample_format(), play(&device, config, vitals, fill))?;
        SystemStream::start(stream, config, name.is_none().then_some((Side::Speaker, &device)))
    }
}

/// The cause may be spoken, so the driver's own words go to the log.
fn plainly(error: cpal::Error) -> anyhow::Error {
    log::info!("audio device: {error}");
    anyhow::anyhow!(match error.kind() {
        ErrorKind::DeviceBusy => "another program is using it",
        ErrorKind::PermissionDenied => "I don't have permission to use it",
        ErrorKind::HostUnavailable => "the sound server is not running",
        ErrorKind::DeviceNotAvailable => "none is connected",
        _ => "the system has none that works",
    })
}

fn record<T: SizedSample>(device: &Device, config: StreamConfig, vitals: Arc<Vitals>, mut hear: Hear) -> Result<Stream>
where
    f32: FromSample<T>,
{
    let on_error = report_to(Arc::clone(&vitals));
    let on_data = move |data: &[T], _: &_| {
        vitals.beat.store(true, Relaxed);
        let floats: Vec<f32> = data.iter().map(|sample| f32::from_sample(*sample)).collect();
        hear(Audio {
            rate: config.sample_rate,
            samples: mix_down(&floats, config.channels.into()),
        });
    };
    device
        .build_input_stream(config, on_data, on_error, OPEN_LIMIT)
        .map_err(plainly)
}

fn play<T>(device: &Device, config: StreamConfig, vitals: Arc<Vitals>, mut fill: Fill) -> Result<Stream>
where
    T: SizedSample + FromSample<f32>,
{
    let (on_error, channels) = (report_to(Arc::clone(&vitals)), usize::from(config.channels));
    let mut mono = Audio {
        rate: config.sample_rate,
        samples: Vec::new(),
    };
    let on_data = move |data: &mut [T], info: &cpal::OutputCallbackInfo| {
        vitals.beat.store(true, Relaxed);
        mono.samples.resize(data.len() / channels, 0.0);
        fill(
            &mut mono,
            info.timestamp()
                .playback
                .saturating_duration_since(info.timestamp().callback),
        );
        for (instant, sample) in data.chunks_exact_mut(channels).zip(&mono.samples) {
            instant.fill(T::from_sample(sample.clamp(-1.0, 0.9999)));
        }
    };
    device
        .build_output_stream(config, on_data, on_error, OPEN_LIMIT)
        .map_err(plainly)
}

fn report_to(vitals: Arc<Vitals>) -> impl FnMut(cpal::Error) + Send + 'static {
    move |error| match error.kind() {
        ErrorKind::RealtimeDenied => {}
        ErrorKind::Xrun => vitals.gap.store(true, Relaxed),
        // ALSA repeats its error until the stream is closed.
        _ if vitals.broken.swap(true, Relaxed) => {}
        _ => log::info!("audio stream: {error}"),
    }
}

struct SystemStream {
    _stream: Stream,
    rate: u32,
    /// Set when the device was chosen for being the default.
    follows: Option<(Side, DeviceId)>,
}

impl SystemStream {
    fn start(stream: Stream, config: StreamConfig, default: Option<(Side, &Device)>) -> Result<Box<dyn DeviceLine>> {
        stream.play().map_err(plainly)?;
        let follows = default.and_then(|(side, device)| Some((side, device.id().ok()?)));
        Ok(Box::new(Self {
            _stream: stream,
            rate: config.sample_rate,
            follows,
        }))
    }
}

impl DeviceLine for SystemStream {
    fn rate(&self) -> u32 {
        self.rate
    }

    fn is_superseded(&self) -> bool {
        let has_moved = |(side, id): &(Side, DeviceId)| Some(side.default()?.id().ok()? != *id);
        self.follows.as_ref().and_then(has_moved).unwrap_or(false)
    }
}
