//! The main thread belongs to macOS: its run loop keeps AppKit's view of running apps fresh, and serves the calls that
//! may be made nowhere else.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

use core_foundation::runloop::{CFRunLoop, kCFRunLoopDefaultMode};
use dispatch2::DispatchQueue;
use objc2::MainThreadMarker;
use objc2::rc::{Retained, autoreleasepool};
use objc2_app_kit::{NSApplication, NSApplicationActivationPolicy};
use sayso_desktop::{Error, Result};

/// What the program would have had on the main thread.
const STACK_BYTES: usize = 8 << 20;
/// As Rust exits after a panic.
const PANICKED: u8 = 101;
const PATIENCE: Duration = Duration::from_secs(5);

static HAS_WINDOWS: AtomicBool = AtomicBool::new(false);

/// Runs `program` on another thread, and the main run loop until it ends.
pub fn host(program: impl FnOnce() -> u8 + Send + 'static) -> u8 {
    let main = MainThreadMarker::new().expect("`host` is called from `main`");
    let (finished, finish) = mpsc::channel();
    let work = move || {
        let code = catch_unwind(AssertUnwindSafe(program)).unwrap_or(PANICKED);
        if HAS_WINDOWS.load(Ordering::SeqCst) {
            // AppKit's event loop does not return.
            std::process::exit(code.into());
        }
        let _ = finished.send(code);
        interrupt_run_loop();
    };
    let thread = std::thread::Builder::new().name("sayso".into()).stack_size(STACK_BYTES);
    thread.spawn(work).expect("a process can start its second thread");
    loop {
        if let Ok(code) = finish.try_recv() {
            return code;
        }
        if HAS_WINDOWS.load(Ordering::SeqCst) {
            accessory(main).run();
        }
        // SAFETY: a constant string that the framework owns for the life of the process.
        let mode = unsafe { kCFRunLoopDefaultMode };
        autoreleasepool(|_| CFRunLoop::run_in_mode(mode, Duration::from_secs(1), false));
    }
}

/// Moves the main thread on to AppKit's event loop, with no Dock icon. Call it before showing a window; commands that
/// show none never start AppKit, and so work with no login session.
pub fn serve_windows() {
    if !HAS_WINDOWS.swap(true, Ordering::SeqCst) {
        // Work that is queued next may run before the loop has stopped, and a window needs the application object.
        let _ = on_main_thread(|main| drop(accessory(main)));
        interrupt_run_loop();
    }
}

fn accessory(main: MainThreadMarker) -> Retained<NSApplication> {
    let app = NSApplication::sharedApplication(main);
    app.setActivationPolicy(NSApplicationActivationPolicy::Accessory);
    app
}

/// Runs `work` on the main thread, and waits a bounded time for its result.
pub fn on_main_thread<T: Send + 'static>(work: impl FnOnce(MainThreadMarker) -> T + Send + 'static) -> Result<T> {
    if let Some(main) = MainThreadMarker::new() {
        return Ok(work(main));
    }
    let (done, result) = mpsc::channel();
    DispatchQueue::main().exec_async(move || {
        if let Some(main) = MainThreadMarker::new() {
            let _ = done.send(autoreleasepool(|_| work(main)));
        }
    });
    result
        .recv_timeout(PATIENCE)
        .map_err(|_| Error::failed("Sayso's main thread did not answer"))
}

/// Through the main queue, so that the request waits if the loop is between two runs.
fn interrupt_run_loop() {
    DispatchQueue::main().exec_async(|| CFRunLoop::get_main().stop());
}
