//! The microphone behind Linux's sound server, read through ALSA directly.
//!
//! cpal waits for a whole period, while ALSA's PulseAudio plugin reports a half-read fragment as ready. The two then
//! spin, at up to 75% of a core. Taking whatever has arrived leaves nothing half read.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::Duration;

use alsa::pcm::{Access, Format, HwParams, PCM};
use alsa::{Direction, ValueOr};
use sayso_pipeline::frames::Audio;

use super::{DeviceLine, Hear, Vitals};
use crate::samples_in;

/// The ALSA devices that lead to the sound server. Each takes mono floats.
pub const DEVICES: [&str; 2] = ["default", "pulse"];
/// Sound is lost only if its thread is kept waiting for this long.
const BACKLOG: Duration = Duration::from_millis(500);
const LOOK_EVERY_MS: u32 = 200;

struct ServerStream {
    rate: u32,
    /// The thread ends once this is dropped. It is not waited for, since a hung server would hold it for ever.
    _alive: Arc<()>,
}

impl DeviceLine for ServerStream {
    fn rate(&self) -> u32 {
        self.rate
    }
}

pub fn open(
    device: &str,
    rate: u32,
    buffer: Duration,
    vitals: Arc<Vitals>,
    hear: Hear,
) -> alsa::Result<Box<dyn DeviceLine>> {
    let pcm = PCM::new(device, Direction::Capture, true)?;
    let rate = {
        let wanted = HwParams::any(&pcm)?;
        wanted.set_access(Access::RWInterleaved)?;
        wanted.set_format(Format::float())?;
        wanted.set_channels(1)?;
        let rate = wanted.set_rate_near(rate, ValueOr::Nearest)?;
        wanted.set_period_size_near(samples_in(buffer, rate) as _, ValueOr::Nearest)?;
        wanted.set_buffer_size_near(samples_in(BACKLOG, rate) as _)?;
        pcm.hw_params(&wanted)?;
        rate
    };
    pcm.start()?;
    let alive = Arc::new(());
    let owner = Arc::downgrade(&alive);
    std::thread::spawn(move || {
        super::system::quieten_driver();
        if let Err(error) = read(&pcm, rate, &owner, &vitals, hear) {
            log::info!("audio stream: {error}");
            vitals.broken.store(true, Relaxed);
        }
    });
    Ok(Box::new(ServerStream { rate, _alive: alive }))
}

fn read(pcm: &PCM, rate: u32, owner: &Weak<()>, vitals: &Vitals, mut hear: Hear) -> alsa::Result<()> {
    let (stream, mut buffer) = (pcm.io_f32()?, vec![0.0; samples_in(BACKLOG, rate)]);
    loop {
        let has_sound = pcm.wait(Some(LOOK_EVERY_MS))?;
        if owner.strong_count() == 0 {
            return Ok(());
        }
        match if has_sound { stream.readi(&mut buffer) } else { Ok(0) } {
            Ok(0) => {}
            Ok(count) => {
                vitals.beat.store(true, Relaxed);
                hear(Audio {
                    rate,
                    samples: buffer[..count].to_vec(),
                });
            }
            Err(error) if std::io::Error::from_raw_os_error(error.errno()).kind() == std::io::ErrorKind::WouldBlock => {
            }
            Err(error) => return Err(error),
        }
    }
}
