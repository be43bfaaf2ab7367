//! Remembers that a window's app has stopped answering, so that each later reading need not wait to find that out.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sayso_desktop::{DesktopReader, Error, ReadLimits, Result, Screen, Window, WindowId};

/// How long an app that was hung gets to answer a new probe, and one that has been out for a while.
const NEW_PROBE: Duration = Duration::from_millis(300);
const OLD_PROBE: Duration = Duration::from_millis(40);

#[derive(Default)]
pub struct Stall(Mutex<Option<StallProbe>>);

/// A read of one control, on a thread of its own.
struct StallProbe {
    window: WindowId,
    is_hung: Receiver<bool>,
    awaited_until: Instant,
}

impl Stall {
    /// Reads the window, unless its app is known to be still hung.
    pub fn read(&self, sight: &Arc<dyn DesktopReader>, window: &Window, limits: ReadLimits) -> Result<Screen> {
        let mut kept = self.0.lock();
        while let Some(probe) = kept.as_ref().filter(|probe| probe.window == window.id) {
            let wait = probe
                .awaited_until
                .saturating_duration_since(Instant::now())
                .max(OLD_PROBE);
            *kept = match probe.is_hung.recv_timeout(wait) {
                Err(RecvTimeoutError::Timeout) => {
                    return Err(Error::Hung {
                        app: window.app.name.clone(),
                    });
                }
                // That news may be old. If it has only just come, the app is hung now.
                Ok(true) if Instant::now() < probe.awaited_until => {
                    *kept = None;
                    return Err(Error::Hung {
                        app: window.app.name.clone(),
                    });
                }
                Ok(true) => Some(StallProbe::send(sight, window, NEW_PROBE)),
                Ok(false) | Err(RecvTimeoutError::Disconnected) => None,
            };
        }
        let screen = sight.read(window, limits);
        if matches!(screen, Err(Error::Hung { .. })) {
            *kept = Some(StallProbe::send(sight, window, Duration::ZERO));
        }
        screen
    }
}

impl StallProbe {
    fn send(sight: &Arc<dyn DesktopReader>, window: &Window, wait: Duration) -> Self {
        let (sight, asked, (answer, is_hung)) = (Arc::clone(sight), window.clone(), sync_channel(1));
        let limits = ReadLimits {
            nodes: 1,
            ..ReadLimits::glance()
        };
        std::thread::spawn(move || answer.send(matches!(sight.read(&asked, limits), Err(Error::Hung { .. }))));
        Self {
            window: window.id,
            is_hung,
            awaited_until: Instant::now() + wait,
        }
    }
}
