//! A read-only view of the desktop. Recent readings are shared between stages.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use sayso_desktop::{App, DesktopReader, Error, ReadLimits, Result, Screen, Window};
use sayso_pipeline::Services;

use crate::stall::Stall;

/// A reading made while the person spoke serves their command; its target is checked again before any input.
const SCREEN_STAYS_FRESH: Duration = Duration::from_secs(5);
const APPS_STAY_FRESH: Duration = Duration::from_secs(30);

struct CachedScreen<T> {
    value: Arc<T>,
    at: Instant,
    epoch: u64,
}

/// Knows a terminal when it sees one. The risk rules implement it.
pub trait Terminals: Send + Sync {
    /// Whether keys sent to this window go to a shell.
    fn has_focus(&self, screen: &Screen) -> bool;

    fn asks_for_password(&self, screen: &Screen, sight: &dyn DesktopReader) -> bool;
}

pub struct World {
    sight: Arc<dyn DesktopReader>,
    terminals: Option<Arc<dyn Terminals>>,
    /// Rises whenever the screen may have changed, which outdates earlier readings.
    epoch: AtomicU64,
    screen: Mutex<Option<CachedScreen<Screen>>>,
    apps: Mutex<Option<CachedScreen<Vec<App>>>>,
    stall: Stall,
}

impl World {
    pub fn new(sight: Arc<dyn DesktopReader>) -> Self {
        let (screen, apps, stall) = Default::default();
        Self {
            sight,
            terminals: None,
            epoch: AtomicU64::new(0),
            screen,
            apps,
            stall,
        }
    }

    /// The run's one world, over the desktop that the program has connected.
    pub fn shared(services: &Services) -> anyhow::Result<Arc<Self>> {
        // The gate reports rules that do not load.
        let terminals = services.offered().ok();
        services.shared(|| {
            Ok(Arc::new(Self {
                terminals,
                ..Self::new(services.get()?)
            }))
        })
    }

    pub fn sight(&self) -> &dyn DesktopReader {
        &*self.sight
    }

    pub fn apps(&self) -> Result<Arc<Vec<App>>> {
        reuse(
            &self.apps,
            0,
            |reading| reading.at.elapsed() < APPS_STAY_FRESH,
            || self.sight.installed_apps(),
        )
    }

    /// The front window, from a recent reading if there is one. A read that is under way is waited for.
    pub fn screen(&self) -> Result<Arc<Screen>> {
        let window = self.sight.front_window()?.ok_or(Error::NoWindow)?;
        let is_fresh = |reading: &CachedScreen<Screen>| {
            reading.at.elapsed() < SCREEN_STAYS_FRESH && reading.value.window == window
        };
        let epoch = self.epoch.load(Ordering::SeqCst);
        reuse(&self.screen, epoch, is_fresh, || {
            self.read(&window, ReadLimits::glance())
        })
    }

    /// `None` if [`Self::screen`] takes longer than `patience`. The read goes on, and serves the next call.
    pub fn screen_within(self: &Arc<Self>, patience: Duration) -> Option<Result<Arc<Screen>>> {
        let (world, (finished, screen)) = (Arc::clone(self), std::sync::mpsc::sync_channel(1));
        std::thread::spawn(move || finished.send(world.screen()).is_ok());
        screen.recv_timeout(patience).ok()
    }

    /// The front window with all that it has scrolled away, which can take seconds. It then serves as the recent reading.
    pub fn whole_screen(&self) -> Result<Arc<Screen>> {
        let (window, epoch) = (
            self.sight.front_window()?.ok_or(Error::NoWindow)?,
            self.epoch.load(Ordering::SeqCst),
        );
        reuse(
            &self.screen,
            epoch,
            |_| false,
            || self.read(&window, ReadLimits::default()),
        )
    }

    fn read(&self, window: &Window, limits: ReadLimits) -> Result<Screen> {
        let screen = self.stall.read(&self.sight, window, limits)?;
        let at_password_prompt = self
            .terminals
            .as_ref()
            .is_some_and(|it| it.asks_for_password(&screen, self.sight()));
        Ok(Screen {
            at_password_prompt,
            ..screen
        })
    }

    /// Whether keys sent to this window go to a shell.
    pub fn is_at_terminal(&self, screen: &Screen) -> bool {
        self.terminals
            .as_ref()
            .is_some_and(|terminals| terminals.has_focus(screen))
    }

    /// For keys, which an app takes even if it shows no controls.
    pub fn screen_or_bare_window(&self) -> Result<Arc<Screen>> {
        match self.screen() {
            Err(Error::Opaque { .. }) => {
                let window = self.sight.front_window()?.ok_or(Error::NoWindow)?;
                Ok(Arc::new(Screen {
                    window,
                    truncated: true,
                    ..Screen::default()
                }))
            }
            screen => screen,
        }
    }

    /// The front window as it is now.
    pub fn fresh_screen(&self) -> Result<Arc<Screen>> {
        self.outdate();
        self.screen()
    }

    /// Makes the next [`Self::screen`] read again. Never blocks.
    pub fn outdate(&self) {
        self.epoch.fetch_add(1, Ordering::SeqCst);
    }
}

fn reuse<T>(
    kept: &Mutex<Option<CachedScreen<T>>>,
    epoch: u64,
    is_fresh: impl Fn(&CachedScreen<T>) -> bool,
    read: impl FnOnce() -> Result<T>,
) -> Result<Arc<T>> {
    let mut kept = kept.lock();
    if let Some(reading) = kept
        .as_ref()
        .filter(|reading| reading.epoch >= epoch && is_fresh(reading))
    {
        return Ok(Arc::clone(&reading.value));
    }
    let value = Arc::new(read()?);
    *kept = Some(CachedScreen {
        value: Arc::clone(&value),
        at: Instant::now(),
        epoch,
    });
    Ok(value)
}

/// Looks until `look` finds something or `patience` runs out: at once, and then less and less often.
pub fn watch<T>(patience: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let (started, mut pause) = (Instant::now(), Duration::from_millis(5));
    loop {
        let is_last = started.elapsed() >= patience;
        if let found @ Some(_) = look() {
            return found;
        } else if is_last {
            return None;
        }
        std::thread::sleep(pause);
        pause = (pause * 3 / 2).min(Duration::from_millis(100));
    }
}

/// Whether words said now may be meant for a password field.
pub fn may_be_secret(screen: &Screen) -> bool {
    screen.at_password_prompt || screen.controls.iter().any(|control| control.secure && control.showing)
}
