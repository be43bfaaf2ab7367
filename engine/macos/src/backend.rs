//! The back end's state, and the [`Desktop`] trait on top of it.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::time::Duration;

use parking_lot::Mutex;
use sayso_desktop::common::ids::Interner;
use sayso_desktop::{
    App, Arrangement, Chord, Control, ControlId, Desktop, DesktopReader, Error, Image, InputGuard, Modifiers, Point,
    Pointer, ReadLimits, Rect, Result, Screen, Text, Window, WindowId,
};

use crate::apps::{KnownApps, MacApps};
use crate::target::SeenElement;
use crate::waking::Asked;
use crate::{AxError, AxResult, Permission, System, Value};

/// How long an app is given to show the effect of an attribute that was set, as waits between looks.
pub(super) const SETTLING: &[u64] = &[20, 40, 80, 160];

/// `open` hands any other scheme to whatever claims it, and a `file:` address can start a program.
const SCHEMES: [&str; 3] = ["http://", "https://", "mailto:"];

pub struct Mac<S: System> {
    pub(super) system: S,
    pub(super) apps: MacApps,
    pub(super) controls: Mutex<Interner<S::Element, SeenElement<S::Element>>>,
    pub(super) windows: Mutex<Interner<S::Element>>,
    /// The apps that have been asked for their web content, by process id and launch time.
    pub(super) woken: Mutex<HashMap<(u32, Option<u64>), Asked>>,
    /// The app that was in front when last asked.
    pub(super) last_front: Mutex<Option<u32>>,
    /// Where windows were before Sayso maximised them.
    pub(super) former_frames: Mutex<HashMap<WindowId, Rect>>,
    requested: Mutex<HashSet<Permission>>,
    is_cut_off: bool,
}

impl<S: System> Mac<S> {
    pub fn new(system: S, known: KnownApps) -> Self {
        Self {
            system,
            apps: MacApps::new(known),
            controls: Mutex::default(),
            windows: Mutex::default(),
            woken: Mutex::default(),
            last_front: Mutex::default(),
            former_frames: Mutex::default(),
            requested: Mutex::default(),
            is_cut_off: false,
        }
    }

    /// One that sees no window and sends no input, as Linux does with no `DISPLAY`.
    pub fn cut_off(self) -> Self {
        Self {
            is_cut_off: true,
            ..self
        }
    }

    pub(super) fn require_desktop(&self) -> Result<()> {
        if self.is_cut_off {
            Err(Error::NoDisplay {
                cause: "SAYSO_DESKTOP is none".into(),
            })
        } else {
            Ok(())
        }
    }

    /// Without a permission, macOS drops input and blanks screenshots and reports nothing. It is prompted for once.
    pub(super) fn require(&self, permission: Permission) -> Result<()> {
        self.require_desktop()?;
        if self.system.is_granted(permission) {
            return Ok(());
        }
        if self.requested.lock().insert(permission) {
            self.system.request(permission);
        }
        Err(permission.missing())
    }

    pub(super) fn attribute(&self, element: &S::Element, name: &str) -> AxResult<Value<S::Element>> {
        Ok(self.system.attributes(element, &[name])?.pop().unwrap_or_default())
    }

    /// For an attribute whose absence and whose failure mean the same.
    pub(super) fn peek(&self, element: &S::Element, name: &str) -> Value<S::Element> {
        self.attribute(element, name).unwrap_or_default()
    }

    /// Looks at once, and again after each wait in milliseconds, until there is something to return.
    pub(super) fn poll<T>(&self, waits: &[u64], mut look: impl FnMut() -> Option<T>) -> Option<T> {
        look().or_else(|| {
            waits.iter().find_map(|wait| {
                self.pause(*wait);
                look()
            })
        })
    }

    pub(super) fn comes_true(&self, waits: &[u64], mut test: impl FnMut() -> bool) -> bool {
        self.poll(waits, || test().then_some(())).is_some()
    }

    pub(super) fn pause(&self, milliseconds: u64) {
        self.system.pause(Duration::from_millis(milliseconds));
    }

    pub(super) fn explain(&self, error: AxError, pid: u32) -> Error {
        let app = || self.apps.of_process(&self.system, pid).name;
        match error {
            AxError::Stale => Error::Gone,
            // An app that has quit does not reply either.
            AxError::NoReply if self.system.process(pid).is_none() => Error::Gone,
            AxError::NoReply => Error::Hung { app: app() },
            AxError::NotImplemented => Error::Opaque { app: app() },
            AxError::Unsupported => Error::Unsupported,
            AxError::Disabled => Permission::Accessibility.missing(),
            AxError::Other(code) => Error::failed(format!("accessibility error {code}")),
        }
    }

    /// The result of an action or a write. An app that opens a dialog does not reply in time, and one that closes the
    /// control reports an error, though both did as asked: such input counts as sent, and is never sent again.
    pub(super) fn sent(&self, result: AxResult<()>, pid: u32) -> Result<()> {
        match result {
            Ok(()) | Err(AxError::NoReply | AxError::Other(_) | AxError::Stale) => Ok(()),
            Err(error) => Err(self.explain(error, pid)),
        }
    }
}

impl<S: System> DesktopReader for Mac<S> {
    fn installed_apps(&self) -> Result<Vec<App>> {
        Ok(self.apps.installed(&self.system))
    }

    fn windows(&self) -> Result<Vec<Window>> {
        self.all_windows()
    }

    fn front_window(&self) -> Result<Option<Window>> {
        self.window_in_front()
    }

    fn window_at(&self, point: Point) -> Result<Option<Window>> {
        self.window_under(point)
    }

    fn read(&self, window: &Window, limits: ReadLimits) -> Result<Screen> {
        self.read_window(window, limits)
    }

    fn control(&self, id: ControlId) -> Result<Control> {
        Ok(self.target(id)?.control)
    }

    fn text(&self, id: ControlId) -> Result<Text> {
        self.read_text(&self.target(id)?)
    }

    fn is_locked(&self) -> Result<bool> {
        self.is_session_locked()
    }

    fn screen_bounds(&self) -> Result<Rect> {
        self.active_display()
    }

    fn screenshot(&self) -> Result<Image> {
        self.capture_display()
    }

    fn watch_chord(&self, modifiers: Modifiers, on_tap: Box<dyn Fn() + Send + Sync>) -> Result<()> {
        self.watch_modifiers(modifiers, on_tap)
    }
}

impl<S: System> Desktop for Mac<S> {
    fn launch(&self, app: &App, clearance: &dyn InputGuard) -> Result<()> {
        self.unlocked(clearance).proceed()?;
        self.system.open(&["-b", &app.id])
    }

    fn open_url(&self, url: &str, clearance: &dyn InputGuard) -> Result<()> {
        if !SCHEMES
            .iter()
            .any(|scheme| url.to_ascii_lowercase().starts_with(scheme))
        {
            return Err(Error::failed("only web and mail addresses can be opened"));
        }
        self.unlocked(clearance).proceed()?;
        self.system.open(&[url])
    }

    fn arrange(&self, window: &Window, how: Arrangement, clearance: &dyn InputGuard) -> Result<()> {
        self.arrange_window(window, how, &self.unlocked(clearance))
    }

    fn press(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        self.press_control(control, &self.unlocked(clearance))
    }

    fn focus(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()> {
        self.focus_control(control, &self.unlocked(clearance))
    }

    fn type_text(&self, window: &Window, text: &str, clearance: &dyn InputGuard) -> Result<()> {
        self.send_text(window, text, &self.unlocked(clearance))
    }

    fn press_chord(&self, window: &Window, chord: &Chord, clearance: &dyn InputGuard) -> Result<()> {
        self.send_chord(window, chord, &self.unlocked(clearance))
    }

    fn set_number(&self, control: &Control, value: f64, clearance: &dyn InputGuard) -> Result<()> {
        self.set_slider(control, value, &self.unlocked(clearance))
    }

    fn select(&self, control: &Control, range: Range<usize>, clearance: &dyn InputGuard) -> Result<()> {
        self.select_text(control, range, &self.unlocked(clearance))
    }

    fn point(&self, action: Pointer, clearance: &dyn InputGuard) -> Result<()> {
        self.send_pointer(action, &self.unlocked(clearance))
    }
}
