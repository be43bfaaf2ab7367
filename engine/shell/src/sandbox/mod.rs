//! The operating system's own limits on a command that runs unasked: no writes, no network, no credentials.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(target_os = "linux")]
mod openings;

#[cfg(target_os = "linux")]
pub use linux::{confined, is_available, spawn};
#[cfg(target_os = "macos")]
pub use macos::{confined, is_available, spawn};
