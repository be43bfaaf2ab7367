//! Reading and driving desktop apps: one [`Desktop`] trait, the logic above it, and a thin back end for each platform.

pub mod common;
mod error;
mod input;
#[cfg(target_os = "linux")]
mod linux;
pub mod macos;
mod model;
pub mod simulated;

pub use error::{Error, Result};
pub use input::{Arrangement, Button, Chord, Expected, Key, Modifiers, Pointer, Spot};
#[cfg(target_os = "linux")]
pub use linux::DesktopEntry;
pub use model::{
    App, Control, ControlId, Image, Point, ReadLimits, Rect, Role, Screen, Text, ValueRange, Window, WindowId,
};

/// Asked before every native event. In a pipeline only the actuator has one, while it holds the gate's permit.
pub trait Clearance: Sync {
    /// Blocks while the person speaks, and fails with [`Error::Halted`] once the permit is revoked.
    /// Never ask it with a key or button held down.
    fn proceed(&self) -> Result<()>;
}

/// The half of a desktop that changes nothing. Every call blocks, for a bounded time even if an app hangs.
pub trait Sight: Send + Sync {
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
pub trait Desktop: Sight {
    fn launch(&self, app: &App, clearance: &dyn Clearance) -> Result<()>;

    fn open_url(&self, url: &str, clearance: &dyn Clearance) -> Result<()>;

    fn arrange(&self, window: &Window, how: Arrangement, clearance: &dyn Clearance) -> Result<()>;

    /// By a click or by the control's own action, never both.
    fn press(&self, control: &Control, clearance: &dyn Clearance) -> Result<()>;

    fn focus(&self, control: &Control, clearance: &dyn Clearance) -> Result<()>;

    /// Any Unicode on any layout, without the clipboard. Stops with [`Error::Changed`] if `window` leaves the front.
    fn type_text(&self, window: &Window, text: &str, clearance: &dyn Clearance) -> Result<()>;

    fn press_chord(&self, window: &Window, chord: &Chord, clearance: &dyn Clearance) -> Result<()>;

    /// Sets a slider or stepper.
    fn set_number(&self, control: &Control, value: f64, clearance: &dyn Clearance) -> Result<()>;

    /// Selects these characters; an empty range moves the caret.
    fn select(&self, control: &Control, range: std::ops::Range<usize>, clearance: &dyn Clearance) -> Result<()>;

    /// Fails with [`Error::Covered`] or [`Error::Changed`] if a hit test does not find what a [`Spot`] expects.
    fn point(&self, action: Pointer, clearance: &dyn Clearance) -> Result<()>;
}

/// What the back ends take from data files.
#[derive(Clone, Default)]
pub struct Setup {
    pub mac_apps: macos::KnownApps,
    /// On Linux, more arguments to start an app with, by its id.
    pub arguments: std::collections::HashMap<String, Vec<String>>,
}

/// This machine's desktop. It connects when first used, so a missing display is reported by the call that needs it.
pub fn native(setup: Setup) -> std::sync::Arc<dyn Desktop> {
    #[cfg(target_os = "linux")]
    return linux::desktop(setup.arguments);
    #[cfg(target_os = "macos")]
    return macos::desktop(setup.mac_apps);
}

/// Runs `program` while the main thread serves the platform's event loop, where it needs one. Call it from `main`.
pub fn host(program: impl FnOnce() -> u8 + Send + 'static) -> u8 {
    #[cfg(target_os = "linux")]
    return program();
    #[cfg(target_os = "macos")]
    return macos::host(program);
}
