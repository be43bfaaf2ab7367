//! Reading and driving desktop apps: one [`Desktop`] trait, and the logic that every back end shares.

pub mod common;
mod error;
mod input;
mod model;
pub mod simulated;
#[cfg(target_os = "linux")]
mod x11_error;

pub use error::{Error, Result};
pub use input::{Arrangement, Button, Chord, Expected, Key, Modifiers, Pointer, Spot};
pub use model::{
    App, Control, ControlId, Image, Point, ReadLimits, Rect, Role, Screen, Text, ValueRange, Window, WindowId,
};

/// Asked before every native event. In a pipeline only the actuator has one, while it holds the gate's permit.
pub trait InputGuard: Sync {
    /// Blocks while the person speaks, and fails with [`Error::Halted`] once the permit is revoked.
    /// Never ask it with a key or button held down.
    fn proceed(&self) -> Result<()>;

    /// For long work that sends no events, such as waiting for a process: whether the person has said to stop.
    fn is_halted(&self) -> bool {
        false
    }
}

/// The half of a desktop that changes nothing. Every call blocks, for a bounded time even if an app hangs.
pub trait DesktopReader: Send + Sync {
    fn installed_apps(&self) -> Result<Vec<App>>;

    /// Ordinary windows and dialogs, from front to back.
    fn windows(&self) -> Result<Vec<Window>>;

    /// The window that would receive a key.
    fn front_window(&self) -> Result<Option<Window>>;

    /// The window that a click at `point` would land in, with its menus.
    fn window_at(&self, point: Point) -> Result<Option<Window>> {
        Ok(self.windows()?.into_iter().find(|window| window.bounds.contains(point)))
    }

    /// What the window shows, and its menu items even while their menus are closed.
    fn read(&self, window: &Window, limits: ReadLimits) -> Result<Screen>;

    /// One control as it is now; [`Error::Gone`] if it no longer exists.
    fn control(&self, id: ControlId) -> Result<Control>;

    /// The whole text of a field or document, with its selection. Never that of a password field.
    fn text(&self, id: ControlId) -> Result<Text>;

    /// Whether a lock screen or screen saver would receive input.
    fn is_locked(&self) -> Result<bool>;

    fn screen_bounds(&self) -> Result<Rect>;

    fn screenshot(&self) -> Result<Image>;

    /// Calls `on_tap`, from any thread, each time these modifiers are pressed together and released with no other key.
    fn watch_chord(&self, modifiers: Modifiers, on_tap: Box<dyn Fn() + Send + Sync>) -> Result<()>;
}

/// Input. `Ok` means only that it was sent: whether it worked is learnt by reading again.
pub trait Desktop: DesktopReader {
    fn launch(&self, app: &App, clearance: &dyn InputGuard) -> Result<()>;

    fn open_url(&self, url: &str, clearance: &dyn InputGuard) -> Result<()>;

    fn arrange(&self, window: &Window, how: Arrangement, clearance: &dyn InputGuard) -> Result<()>;

    /// By a click or by the control's own action, never both.
    fn press(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()>;

    fn focus(&self, control: &Control, clearance: &dyn InputGuard) -> Result<()>;

    /// Any Unicode on any layout, without the clipboard. Stops with [`Error::Changed`] if `window` leaves the front.
    fn type_text(&self, window: &Window, text: &str, clearance: &dyn InputGuard) -> Result<()>;

    fn press_chord(&self, window: &Window, chord: &Chord, clearance: &dyn InputGuard) -> Result<()>;

    /// Sets a slider or stepper.
    fn set_number(&self, control: &Control, value: f64, clearance: &dyn InputGuard) -> Result<()>;

    /// Selects these characters; an empty range moves the caret.
    fn select(&self, control: &Control, range: std::ops::Range<usize>, clearance: &dyn InputGuard) -> Result<()>;

    /// Fails with [`Error::Covered`] or [`Error::Changed`] if a hit test does not find what a [`Spot`] expects.
    fn point(&self, action: Pointer, clearance: &dyn InputGuard) -> Result<()>;
}
