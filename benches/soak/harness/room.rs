//! The sound that Sayso hears. It goes on for as long as [`Room::pass`] is called.

use std::collections::VecDeque;
use std::io::Write;
use std::path::Path;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};

use sayso_audio::resample::to_rate;
use sayso_audio::sound_file;
use sayso_console::phone::simulated::{Credentials, SimulatedPhone};
use sayso_pipeline::frames::Audio;
use tokio::runtime::{Builder, Runtime};

use crate::support::{Home, PrivateDesktop, phone};

pub const RATE: u32 = 16_000;
/// A whole number of every stage's frames.
const SLICE: Duration = Duration::from_millis(240);
/// About 60 dB below full scale.
const NOISE: f32 = 0.002;
const BRIEFLY: Duration = Duration::from_millis(2);

/// A take in the room's noise, and then a slice of noise alone. The noise repeats with each slice, so that Sayso is
/// given the very samples that it was found to hear rightly.
pub fn in_noise(take: &[f32]) -> Vec<Audio> {
    let length = (SLICE * RATE).as_secs() as usize;
    let slice = |speech: &[f32]| {
        let mut noise = fastrand::Rng::with_seed(0);
        let sample = |at| speech.get(at).unwrap_or(&0.0) + (noise.f32() - 0.5) * NOISE;
        Audio {
            rate: RATE,
            samples: (0..length).map(sample).collect(),
        }
    };
    take.chunks(length).chain([&[][..]]).map(slice).collect()
}

pub enum Room<'a> {
    Recording(Recording),
    Live(Box<Live<'a>>),
}

impl Room<'_> {
    /// How much sound there has been.
    pub fn now(&self) -> Duration {
        match self {
            Self::Recording(recording) => recording.written,
            Self::Live(live) => live.began.elapsed(),
        }
    }

    pub fn begin_saying(&mut self, take: &Path, by_phone: bool) {
        let audio = sound_file::read(take).unwrap();
        match self {
            Self::Recording(recording) => recording.speech.extend(in_noise(&to_rate(&audio, RATE).samples)),
            Self::Live(live) if by_phone => live
                .runtime
                .block_on(live.phone.as_mut().unwrap().speak(&audio))
                .unwrap(),
            Self::Live(live) => {
                live.hush();
                let mut player = live
                    .desktop
                    .command("paplay", &["-d", "mic_in", take.to_str().unwrap()]);
                live.player = Some(player.stderr(Stdio::null()).spawn().unwrap());
            }
        }
    }

    pub fn pass(&mut self) {
        match self {
            Self::Recording(recording) => recording.pass(),
            Self::Live(live) => match &mut live.phone {
                Some(phone) => {
                    live.runtime.block_on(phone.step()).unwrap();
                    phone.received.iter_mut().for_each(|reply| reply.samples.clear());
                }
                None => std::thread::sleep(BRIEFLY),
            },
        }
    }
}

/// A WAV file of unknown length on Sayso's standard input: speech over faint noise, as fast as Sayso takes it.
pub struct Recording {
    /// To a thread, so that events are still followed while the pipe is full.
    slices: SyncSender<Vec<u8>>,
    unsent: Option<Vec<u8>>,
    speech: VecDeque<Audio>,
    quiet: Vec<u8>,
    written: Duration,
}

impl Recording {
    pub fn start(mut input: ChildStdin) -> Self {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let (slices, queued) = sync_channel::<Vec<u8>>(1);
        std::thread::spawn(move || queued.iter().try_for_each(|slice| input.write_all(&slice)));
        let (unsent, quiet) = (Some(spec.into_header_for_infinite_file()), in_noise(&[])[0].to_pcm16());
        Self {
            slices,
            unsent,
            speech: VecDeque::new(),
            quiet,
            written: Duration::ZERO,
        }
    }

    fn pass(&mut self) {
        let slice = self.unsent.take().unwrap_or_else(|| {
            self.written += SLICE;
            self.speech
                .pop_front()
                .map_or_else(|| self.quiet.clone(), |slice| slice.to_pcm16())
        });
        match self.slices.try_send(slice) {
            Ok(()) => {}
            Err(std::sync::mpsc::TrySendError::Full(slice)) => {
                self.unsent = Some(slice);
                std::thread::sleep(BRIEFLY);
            }
            Err(ended) => panic!("Sayso has ended: {ended}"),
        }
    }
}

/// The private desktop's microphone and speaker, and a phone on loopback.
pub struct Live<'a> {
    desktop: &'a PrivateDesktop,
    began: Instant,
    player: Option<Child>,
    phone: Option<SimulatedPhone>,
    credentials: Credentials,
    runtime: Runtime,
}

impl<'a> Live<'a> {
    pub fn new(desktop: &'a PrivateDesktop, home: &Home) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let credentials = runtime.block_on(phone::pair(home));
        let mut live = Self {
            desktop,
            began: Instant::now(),
            player: None,
            phone: None,
            credentials,
            runtime,
        };
        live.connect_phone();
        live
    }

    pub fn connect_phone(&mut self) {
        self.phone = Some(
            self.runtime
                .block_on(SimulatedPhone::connect(&self.credentials, true))
                .unwrap(),
        );
    }

    /// With no goodbye.
    pub fn drop_phone(&mut self) {
        let _inside = self.runtime.enter();
        self.phone = None;
    }

    /// With no device left, the server ends Sayso's streams.
    pub fn unplug(&mut self) {
        self.desktop.output("pactl", &["unload-module", "module-null-sink"]);
        self.hush();
    }

    pub fn plug_in(&self, rate: u32) {
        for line in [
            &format!("load-module module-null-sink sink_name=mic_in rate={rate} channels=1 norewinds=1"),
            &format!("load-module module-null-sink sink_name=speaker rate={rate} norewinds=1"),
            "set-default-sink speaker",
            "set-default-source mic_in.monitor",
        ] {
            self.desktop.output("pactl", &line.split(' ').collect::<Vec<_>>());
        }
    }

    fn hush(&mut self) {
        if let Some(mut player) = self.player.take() {
            let _ = player.kill();
            player.wait().unwrap();
        }
    }
}
