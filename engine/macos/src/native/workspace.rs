//! Processes, bundles, displays and the login session, and the two system programs that Sayso runs.

use std::path::Path;
use std::process::{Command, Stdio};
use std::ptr;
use std::sync::mpsc;
use std::time::Duration;

use core_foundation::base::TCFType;
use core_foundation::bundle::CFBundleCopyInfoDictionaryInDirectory;
use core_foundation::url::CFURL;
use core_graphics::display::CGDisplay;
use core_graphics::window;
use objc2::MainThreadMarker;
use objc2::rc::autoreleasepool;
use objc2_app_kit::{NSApplicationActivationPolicy, NSRunningApplication, NSScreen};
use objc2_foundation::{NSFileManager, NSString};
use sayso_desktop::{Error, Rect, Result};

use super::{AxElement, NativeValue, convert};
use crate::value::rect;
use crate::{Bundle, Process};

const PROGRAM_PATIENCE: Duration = Duration::from_secs(10);

pub fn window_list(only_on_screen: bool) -> NativeValue {
    let which = if only_on_screen {
        window::kCGWindowListOptionOnScreenOnly
    } else {
        window::kCGWindowListOptionAll
    };
    let list = window::copy_window_info(
        which | window::kCGWindowListExcludeDesktopElements,
        window::kCGNullWindowID,
    );
    list.map_or(NativeValue::Missing, |list| convert::from_object(&list.as_CFType()))
}

pub fn session() -> NativeValue {
    let Some(session) = objc2_core_graphics::CGSessionCopyCurrentDictionary() else {
        return NativeValue::Missing;
    };
    // SAFETY: `session` keeps the dictionary alive through the call.
    let session = unsafe { convert::borrowed(ptr::from_ref(&*session).cast()) };
    session.as_ref().map_or(NativeValue::Missing, convert::from_object)
}

/// `NSString::to_string` reads through a null pointer if the string holds half a surrogate pair.
fn text(string: &NSString) -> String {
    String::from_utf16_lossy(
        &(0..string.length())
            .map(|at| string.characterAtIndex(at))
            .collect::<Vec<_>>(),
    )
}

/// `NSRunningApplication` may be read from any thread.
pub fn process(pid: u32) -> Option<Process> {
    autoreleasepool(|_| {
        let app = NSRunningApplication::runningApplicationWithProcessIdentifier(pid.cast_signed())?;
        Some(Process {
            name: app.localizedName().map(|name| text(&name)).unwrap_or_default(),
            bundle: app
                .bundleURL()
                .and_then(|url| url.path())
                .map(|path| text(&path).into()),
            launched: app
                .launchDate()
                .map(|date| date.timeIntervalSinceReferenceDate().to_bits()),
            is_regular: app.activationPolicy() == NSApplicationActivationPolicy::Regular,
        })
    })
}

pub fn bundle(path: &Path) -> Option<Bundle<AxElement>> {
    let (url, path) = (CFURL::from_path(path, true)?, NSString::from_str(path.to_str()?));
    // SAFETY: the URL is live, and the result is null or a copy that we own.
    let info = unsafe { convert::take(CFBundleCopyInfoDictionaryInDirectory(url.as_concrete_TypeRef()).cast()) };
    let shown_as = autoreleasepool(|_| text(&NSFileManager::defaultManager().displayNameAtPath(&path)));
    Some(Bundle { shown_as, info })
}

pub fn displays() -> Vec<Rect> {
    let frames = CGDisplay::active_displays()
        .into_iter()
        .flatten()
        .map(|id| CGDisplay::new(id).bounds());
    frames
        .filter_map(|frame| rect(frame.origin.x, frame.origin.y, frame.size.width, frame.size.height))
        .collect()
}

pub fn usable_areas(main: MainThreadMarker) -> Vec<Rect> {
    let screens = NSScreen::screens(main);
    let areas = (0..screens.count()).map(|index| screens.objectAtIndex(index).visibleFrame());
    areas
        .filter_map(|area| rect(area.origin.x, area.origin.y, area.size.width, area.size.height))
        .collect()
}

/// `open` may still be waiting, as for an app's first launch to be checked; the request is sent all the same.
pub fn open(arguments: &[&str]) -> Result<()> {
    // An app inherits the environment of `open`, which must not hold Sayso's keys.
    let environment = std::env::vars_os().filter(|(name, _)| !name.to_string_lossy().ends_with("_API_KEY"));
    run(Command::new("/usr/bin/open")
        .args(arguments)
        .env_clear()
        .envs(environment))
    .map(drop)
}

/// Through `screencapture`, since the macOS 15 SDK withdraws the Core Graphics calls.
pub fn capture(Rect { x, y, width, height }: Rect) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().map_err(Error::failed)?;
    let (file, area) = (folder.path().join("screen.png"), format!("-R{x},{y},{width},{height}"));
    if !run(Command::new("/usr/sbin/screencapture")
        .args(["-x", "-t", "png", &area])
        .arg(&file))?
    {
        return Err(Error::failed("the screenshot took too long"));
    }
    std::fs::read(file).map_err(Error::failed)
}

/// Whether it finished in time. One that did not is left to finish by itself.
fn run(command: &mut Command) -> Result<bool> {
    let child = command
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn();
    let (child, (ended, end)) = (child.map_err(Error::failed)?, mpsc::channel());
    std::thread::spawn(move || ended.send(child.wait_with_output()));
    let Ok(output) = end.recv_timeout(PROGRAM_PATIENCE) else {
        return Ok(false);
    };
    let output = output.map_err(Error::failed)?;
    if output.status.success() {
        Ok(true)
    } else {
        Err(Error::failed(String::from_utf8_lossy(&output.stderr).trim()))
    }
}
