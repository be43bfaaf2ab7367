//! A thread that keeps one device open through unplugging, sleep and changes of rate.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::{DeviceLine, Vitals};

const LOOK_EVERY: Duration = Duration::from_millis(100);
/// Until the first buffer, for which a reply may be waiting.
const FIRST_LOOK_EVERY: Duration = Duration::from_millis(10);
/// How long without a buffer before a stream counts as dead.
const STALLED_AFTER: Duration = Duration::from_secs(3);
/// The same for its first buffer, which Bluetooth or a busy sound server takes seconds to bring.
const NEVER_BEGAN_AFTER: Duration = Duration::from_secs(10);
const RETRY_EVERY: Duration = Duration::from_millis(500);
/// Failures in a row that make a working device lost. A change of Bluetooth profile is over sooner.
const LOST_AFTER: u32 = 3;
/// A look that comes this late means that the machine slept, after which a stream may run on but carry nothing.
const SLEPT: Duration = Duration::from_secs(10);

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum DeviceChange {
    /// Buffers are moving, at this rate.
    Working(u32),
    /// Sound was skipped, or the stream closed and is being opened again.
    Interrupted,
    /// There is no device to be had, for this reason. The search goes on.
    Lost(String),
}

/// Closes the device when it is dropped.
pub(crate) struct DeviceSupervisor {
    _alive: mpsc::Sender<()>,
}

impl DeviceSupervisor {
    pub fn start(
        open: impl Fn(Arc<Vitals>) -> Result<Box<dyn DeviceLine>> + Send + 'static,
        report: impl Fn(DeviceChange) + Send + 'static,
    ) -> Self {
        let (alive, owner) = mpsc::channel();
        std::thread::spawn(move || keep(&open, &report, &owner));
        Self { _alive: alive }
    }
}

/// `None` once the owner has gone.
fn wait(owner: &Receiver<()>, length: Duration) -> Option<()> {
    (owner.recv_timeout(length) == Err(RecvTimeoutError::Timeout)).then_some(())
}

fn keep(
    open: &dyn Fn(Arc<Vitals>) -> Result<Box<dyn DeviceLine>>,
    report: &dyn Fn(DeviceChange),
    owner: &Receiver<()>,
) -> Option<()> {
    // A device that is not there at the start is reported at once.
    let (mut chances, mut is_first) = (1u32, true);
    loop {
        let vitals = Arc::new(Vitals::default());
        let cause = match open(Arc::clone(&vitals)) {
            Err(error) => error.to_string(),
            Ok(line) if watch(line.as_ref(), &vitals, report, owner)? => {
                report(DeviceChange::Interrupted);
                (chances, is_first) = (LOST_AFTER, false);
                continue;
            }
            // Opening a headset's microphone makes it change profile, which ends that first stream.
            Ok(_) if vitals.broken.load(Relaxed) && std::mem::take(&mut is_first) => {
                chances = LOST_AFTER;
                continue;
            }
            Ok(_) => "it doesn't respond".to_owned(),
        };
        if chances == 1 {
            report(DeviceChange::Lost(cause));
        }
        chances = chances.saturating_sub(1);
        wait(owner, RETRY_EVERY)?;
    }
}

/// Returns when the line is of no more use, and says whether it ever worked.
fn watch(line: &dyn DeviceLine, vitals: &Vitals, report: &dyn Fn(DeviceChange), owner: &Receiver<()>) -> Option<bool> {
    let (mut worked, mut missed) = (false, Duration::ZERO);
    loop {
        let (before, step) = (SystemTime::now(), if worked { LOOK_EVERY } else { FIRST_LOOK_EVERY });
        wait(owner, step)?;
        missed = if vitals.beat.swap(false, Relaxed) {
            Duration::ZERO
        } else {
            missed + step
        };
        if missed.is_zero() && !std::mem::replace(&mut worked, true) {
            report(DeviceChange::Working(line.rate()));
        }
        let slept = before.elapsed().is_ok_and(|passed| passed > SLEPT);
        let has_stalled = missed >= if worked { STALLED_AFTER } else { NEVER_BEGAN_AFTER };
        if vitals.broken.load(Relaxed) || has_stalled || slept || line.is_superseded() {
            return Some(worked);
        }
        if vitals.gap.swap(false, Relaxed) {
            report(DeviceChange::Interrupted);
        }
    }
}
