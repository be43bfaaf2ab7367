//! The Linux back end: AT-SPI for reading, XTEST for input, and desktop entries for what is installed.
#![cfg(target_os = "linux")]

mod aiming;
mod apps;
mod atspi;
mod controls;
mod lock;
mod runtime;
mod starting;
mod x11;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use sayso_desktop::{
    App, Arrangement, Chord, Control, ControlId, Desktop, DesktopReader, Error, Image, InputGuard, Modifiers, Pointer,
    ReadLimits, Rect, Result, Screen, Text, Window,
};

use x11::{Display, Keyboard, PixelSource};

pub use apps::DesktopEntry;

/// How long an app may stay silent before it counts as hung.
const PATIENCE: Duration = Duration::from_secs(2);
/// What was checked before a longer wait for clearance is checked again.
const CHECK_STAYS_FRESH: Duration = Duration::from_millis(20);

pub fn desktop(arguments: HashMap<String, Vec<String>>) -> Arc<dyn Desktop> {
    Arc::new(Linux {
        apps: Arc::new(apps::Catalogue::new(arguments)),
        ..Linux::default()
    })
}

#[derive(Default)]
struct Linux {
    display: Mutex<Option<Arc<Display>>>,
    apps: Arc<apps::Catalogue>,
    accessibility: Arc<atspi::Accessibility>,
    screen_saver: Arc<lock::ScreenSaver>,
}

fn held<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock()
}

/// Runs `check`, asks for clearance, and runs it again if the person spoke in between.
fn cleared<T>(clearance: &dyn InputGuard, check: impl Fn() -> Result<T>) -> Result<T> {
    loop {
        let (found, asked) = (check()?, Instant::now());
        clearance.proceed()?;
        if asked.elapsed() < CHECK_STAYS_FRESH {
            return Ok(found);
        }
    }
}

impl Linux {
    fn display(&self) -> Result<Arc<Display>> {
        let mut kept = held(&self.display);
        match kept.as_ref().filter(|display| display.is_alive()) {
            Some(display) => Ok(Arc::clone(display)),
            None => Ok(Arc::clone(kept.insert(Arc::new(Display::open()?)))),
        }
    }

    fn require_unlocked(&self) -> Result<()> {
        if self.is_locked()? { Err(Error::Locked) } else { Ok(()) }
    }

    fn with_keyboard(
        &self,
        window: &Window,
        clearance: &dyn InputGuard,
        send: impl FnOnce(&mut Keyboard) -> Result<()>,
    ) -> Result<()> {
        send(&mut Keyboard::take(&*self.display()?, window, clearance, &|| {
            self.require_unlocked()
        })?)
    }
}

impl DesktopReader for Linux {
    fn installed_apps(&self) -> Result<Vec<App>> {
        Ok(self.apps.installed())
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.display()?.windows(&self.apps)
    }

    fn front_window(&self) -> Result<Option<Window>> {
        self.display()?.front_window(&self.apps)
    }

    fn window_at(&self, point: sayso_desktop::Point) -> Result<Option<Window>> {
        // The list also holds windows that are minimised or on another workspace.
        let display = self.display()?;
        let is_hit = |it: &Window| {
            matches!(
                display.surface_at(point, it.id),
                Ok(PixelSource::Intended | PixelSource::Popup)
            )
        };
        Ok(self.front_window()?.into_iter().chain(self.windows()?).find(is_hit))
    }

    fn read(&self, window: &Window, limits: ReadLimits) -> Result<Screen> {
        self.read_window(window, limits)
    }

    fn control(&self, id: ControlId) -> Result<Control> {
        self.reread(&self.accessibility.recall(id)?)
    }

    fn text(&self, id: ControlId) -> Result<Text> {
        self.accessibility.text(&self.accessibility.recall(id)?)
    }

    fn is_locked(&self) -> Result<bool> {
        Ok(self.display()?.is_curtained()? || self.screen_saver.is_active())
    }

    fn screen_bounds(&self) -> Result<Rect> {
        self.display()?.screen_bounds()
    }

    fn screenshot(&self) -> Result<Image> {
        self.display()?.screenshot()
    }

    fn watch_chord(&self, modifiers: Modifiers, on_tap: Box<dyn Fn() + Send + Sync>) -> Result<()> {
        x11::watch_chord(modifiers, on_tap)
    }
}

impl Desktop for Linux {
    fn launch(&self, app: &App, clearance: &dyn InputGuard) -> Result<()> {
        self.start(self.apps.command_for(app)?, clearance)
    }

    fn open_url(&self, url: &str, clearance: &dyn InputGuard) -> Result<()> {
        self.start(self.apps.command_to_open(url)?, clearance)
    }

    fn arrange(&self, window: &Window, how: Arrangement, clearance: &dyn InputGuard) -> Result<()> {
        let display = self.display()?;
        cleared(clearance, || {
            self.require_unlocked().and_then(|()| display.bounds(window.id))
        })?;
        display.arrange(window.id, how)
    }

    fn press(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        self.press_control(control, clearance)
    }

    fn focus(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        self.focus_control(control, clearance)
    }

    fn type_text(&self, window: &Window, text: &str, clearance: &dyn InputGuard) -> Result<()> {
        self.with_keyboard(window, clearance, |keyboard| keyboard.type_text(text))
    }

    fn press_chord(&self, window: &Window, chord: &Chord, clearance: &dyn InputGuard) -> Result<()> {
        self.with_keyboard(window, clearance, |keyboard| keyboard.press_chord(chord, 1))
    }

    fn set_number(&self, control: &Control, value: f64, clearance: &dyn InputGuard) -> Result<()> {
        self.set_control_number(control, value, clearance)
    }

    fn select(&self, control: &Control, range: Range<usize>, clearance: &dyn InputGuard) -> Result<()> {
        self.select_in_control(control, range, clearance)
    }

    fn point(&self, action: Pointer, clearance: &dyn InputGuard) -> Result<()> {
        self.send_pointer(action, clearance)
    }
}
