//! The only code that calls macOS. It converts types and checks for errors; it decides nothing.

mod accessibility;
mod convert;
mod events;
mod layout;
mod main_thread;
mod markers;
mod workspace;

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sayso_desktop::{Desktop, Point, Rect, Result};

use crate::{AxError, AxResult, Bundle, KnownApps, Mac, MacInput, Observed, Permission, Process, System};
use accessibility::AxElement;

pub use main_thread::{host, on_main_thread, serve_windows};

type NativeValue = crate::Value<AxElement>;

pub fn desktop(known: KnownApps) -> Arc<dyn Desktop> {
    let mac = Mac::new(Native, known);
    Arc::new(if std::env::var_os("SAYSO_DESKTOP").is_some_and(|it| it == "none") {
        mac.cut_off()
    } else {
        mac
    })
}

pub fn is_granted(permission: Permission) -> bool {
    Native.is_granted(permission)
}

/// Has macOS prompt for it, which also lists Sayso in System Settings.
pub fn request_permission(permission: Permission) {
    Native.request(permission);
}

/// The name of the app that has secure input on, if any has.
pub fn secure_input_holder() -> Option<String> {
    let pid = Native.session().get("kCGSSessionSecureInputPID").number()? as u32;
    Some(
        Native
            .process(pid)
            .map_or_else(|| format!("process {pid}"), |process| process.name),
    )
}

struct Native;

impl System for Native {
    type Element = AxElement;

    fn is_granted(&self, permission: Permission) -> bool {
        match permission {
            Permission::Accessibility => accessibility::is_trusted(false),
            Permission::InputMonitoring => objc2_core_graphics::CGPreflightListenEventAccess(),
            Permission::ScreenRecording => core_graphics::access::ScreenCaptureAccess.preflight(),
        }
    }

    fn request(&self, permission: Permission) {
        match permission {
            Permission::Accessibility => accessibility::is_trusted(true),
            Permission::InputMonitoring => objc2_core_graphics::CGRequestListenEventAccess(),
            Permission::ScreenRecording => core_graphics::access::ScreenCaptureAccess.request(),
        };
    }

    fn system_wide(&self) -> AxElement {
        AxElement::system_wide()
    }

    fn application(&self, pid: u32) -> AxElement {
        AxElement::application(pid)
    }

    fn pid(&self, element: &AxElement) -> AxResult<u32> {
        element.pid()
    }

    fn attributes(&self, element: &AxElement, names: &[&str]) -> AxResult<Vec<NativeValue>> {
        element.attributes(names)
    }

    fn list(&self, element: &AxElement, name: &str, most: usize) -> AxResult<NativeValue> {
        element.list(name, most)
    }

    fn ask(&self, element: &AxElement, name: &str, about: NativeValue) -> AxResult<NativeValue> {
        element.ask(name, &about)
    }

    fn actions(&self, element: &AxElement) -> AxResult<NativeValue> {
        element.actions()
    }

    fn is_settable(&self, element: &AxElement, name: &str) -> AxResult<bool> {
        element.is_settable(name)
    }

    fn set(&self, element: &AxElement, name: &str, value: NativeValue) -> AxResult<()> {
        element.set(name, &value)
    }

    fn perform(&self, element: &AxElement, action: &str) -> AxResult<()> {
        element.perform(action)
    }

    fn element_at(&self, point: Point) -> AxResult<AxElement> {
        on_main_thread(move |main| AxElement::at(main, point)).unwrap_or(Err(AxError::NoReply))
    }

    fn window_list(&self, only_on_screen: bool) -> NativeValue {
        workspace::window_list(only_on_screen)
    }

    fn session(&self) -> NativeValue {
        workspace::session()
    }

    fn process(&self, pid: u32) -> Option<Process> {
        workspace::process(pid)
    }

    fn bundle(&self, path: &Path) -> Option<Bundle<AxElement>> {
        workspace::bundle(path)
    }

    fn displays(&self) -> Vec<Rect> {
        workspace::displays()
    }

    fn usable_areas(&self) -> Result<Vec<Rect>> {
        // AppKit learns of a change of displays only in its event loop.
        serve_windows();
        on_main_thread(workspace::usable_areas)
    }

    fn translate(&self, codes: &[u16], flags: u64) -> Result<Vec<String>> {
        let codes = codes.to_vec();
        on_main_thread(move |main| layout::translate(main, &codes, flags))?
    }

    fn post(&self, event: &MacInput) -> Result<()> {
        events::post(event)
    }

    fn observe(&self, observer: Box<dyn FnMut(Observed) + Send>) -> Result<()> {
        events::observe(observer)
    }

    fn open(&self, arguments: &[&str]) -> Result<()> {
        workspace::open(arguments)
    }

    fn capture(&self, area: Rect) -> Result<Vec<u8>> {
        workspace::capture(area)
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn pause(&self, time: Duration) {
        std::thread::sleep(time);
    }
}
