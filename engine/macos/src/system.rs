//! The raw calls that the back end is built on. Each is one call into macOS, and decides nothing.

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sayso_desktop::{Button, Error, Point, Rect, Result};

use crate::Value;

pub type AxResult<T> = std::result::Result<T, AxError>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxError {
    /// The element no longer exists.
    Stale,
    /// The app did not answer in time. What was asked for may still have happened.
    NoReply,
    /// There is no such attribute, action or value.
    Unsupported,
    /// The app has no accessibility support.
    NotImplemented,
    /// The Accessibility permission is missing.
    Disabled,
    Other(i32),
}

impl AxError {
    /// Reads an `AXError` code.
    pub fn check(code: i32) -> AxResult<()> {
        Err(match code {
            0 => return Ok(()),
            -25202 => Self::Stale,
            -25204 => Self::NoReply,
            // An illegal argument is also how a range past the end of a list is answered.
            -25201 | -25205 | -25206 | -25212 | -25213 => Self::Unsupported,
            -25208 => Self::NotImplemented,
            -25211 => Self::Disabled,
            other => Self::Other(other),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Permission {
    Accessibility,
    InputMonitoring,
    ScreenRecording,
}

impl Permission {
    /// As System Settings lists it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accessibility => "Accessibility",
            Self::InputMonitoring => "Input Monitoring",
            Self::ScreenRecording => "Screen Recording",
        }
    }

    pub fn missing(self) -> Error {
        Error::NotPermitted {
            permission: self.name().to_owned(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Process {
    pub name: String,
    pub bundle: Option<PathBuf>,
    /// With the process id, this tells one run of an app from the next.
    pub launched: Option<u64>,
    /// It has a place in the Dock.
    pub is_regular: bool,
}

pub struct Bundle<E> {
    /// In the user's language, as Finder shows it.
    pub shown_as: String,
    /// Its `Info.plist`.
    pub info: Value<E>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseAction {
    Move,
    Down(Button),
    Up(Button),
    Drag,
}

/// `flags` are `CGEventFlags`. Pointer events carry none, whatever is held on the keyboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MacInput {
    /// `text` replaces what the key would type.
    Key {
        code: u16,
        flags: u64,
        text: Option<String>,
        down: bool,
    },
    /// `code` is an `NX_KEYTYPE`.
    Media {
        code: u8,
        down: bool,
    },
    Mouse {
        action: MouseAction,
        at: Point,
        clicks: u8,
    },
    /// In lines; positive is up and to the left.
    Wheel {
        at: Point,
        up: i32,
        left: i32,
    },
}

/// Input that Sayso did not send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Observed {
    /// The `CGEventFlags` now held.
    Flags(u64),
    /// A key or a pointer button went down.
    Press,
}

pub trait System: Send + Sync + 'static {
    /// An `AXUIElement`. Two are equal when they stand for the same thing on screen.
    type Element: Clone + Eq + Hash + Send + Sync;

    fn is_granted(&self, permission: Permission) -> bool;

    /// Shows the system's own prompt, and does not wait for the answer.
    fn request(&self, permission: Permission);

    fn system_wide(&self) -> Self::Element;

    fn application(&self, pid: u32) -> Self::Element;

    fn pid(&self, element: &Self::Element) -> AxResult<u32>;

    /// One round trip, with a slot for each name.
    fn attributes(&self, element: &Self::Element, names: &[&str]) -> AxResult<Vec<Value<Self::Element>>>;

    /// The first `most` entries of an attribute that is a list.
    fn list(&self, element: &Self::Element, name: &str, most: usize) -> AxResult<Value<Self::Element>>;

    /// An attribute that takes a parameter.
    fn ask(&self, element: &Self::Element, name: &str, about: Value<Self::Element>) -> AxResult<Value<Self::Element>>;

    fn actions(&self, element: &Self::Element) -> AxResult<Value<Self::Element>>;

    fn is_settable(&self, element: &Self::Element, name: &str) -> AxResult<bool>;

    fn set(&self, element: &Self::Element, name: &str, value: Value<Self::Element>) -> AxResult<()>;

    fn perform(&self, element: &Self::Element, action: &str) -> AxResult<()>;

    fn element_at(&self, point: Point) -> AxResult<Self::Element>;

    /// `CGWindowListCopyWindowInfo`. Those on screen come from front to back.
    fn window_list(&self, only_on_screen: bool) -> Value<Self::Element>;

    /// `CGSessionCopyCurrentDictionary`.
    fn session(&self) -> Value<Self::Element>;

    fn process(&self, pid: u32) -> Option<Process>;

    fn bundle(&self, path: &Path) -> Option<Bundle<Self::Element>>;

    /// The main display first.
    fn displays(&self) -> Vec<Rect>;

    /// Each display less its menu bar and Dock, measured upwards from the bottom of the main one.
    fn usable_areas(&self) -> Result<Vec<Rect>>;

    /// What each of `codes` types on the current Latin layout while `flags` are held.
    fn translate(&self, codes: &[u16], flags: u64) -> Result<Vec<String>>;

    fn post(&self, event: &MacInput) -> Result<()>;

    fn observe(&self, observer: Box<dyn FnMut(Observed) + Send>) -> Result<()>;

    /// Runs `open` with these arguments.
    fn open(&self, arguments: &[&str]) -> Result<()>;

    /// A PNG of this part of the screen, in the display's own pixels.
    fn capture(&self, area: Rect) -> Result<Vec<u8>>;

    fn now(&self) -> Instant;

    fn pause(&self, time: Duration);
}
