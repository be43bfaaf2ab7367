//! What the product tests share.
#![allow(
    dead_code,
    unused_imports,
    reason = "parts serve only the tests that need a Linux desktop"
)]

mod desktop;
pub mod phone;
mod run;
mod speech;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub use desktop::{Page, PrivateDesktop};
pub use run::{Finished, Home, Running};
pub use speech::{VOICES, speech, take};

/// Far longer than anything takes: it only ends a test that would hang.
pub const PATIENCE: Duration = Duration::from_secs(90);

pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub use sayso_pipeline::corpus;

pub fn models_folder() -> PathBuf {
    std::env::var_os("SAYSO_MODELS").map_or_else(|| dirs::cache_dir().unwrap().join("sayso/models"), PathBuf::from)
}

/// Polls until `look` finds something.
#[track_caller]
pub fn wait_until<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
