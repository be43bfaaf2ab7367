//! The macOS back end. Every decision is made here over the [`System`] trait of raw calls, so that it compiles and is
//! tested on any platform; `native/` alone talks to macOS.

mod apps;
mod arrange;
mod backend;
mod controls;
mod hit;
mod keyboard;
mod keys;
#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
mod native;
mod node;
mod pointer;
mod reading;
mod screen;
mod system;
mod target;
#[cfg(test)]
mod tests;
mod text;
mod value;
mod waking;
mod walk;
mod windows;

pub use apps::KnownApps;
pub use backend::Mac;
#[cfg(target_os = "macos")]
pub use native::{desktop, host, is_granted, on_main_thread, request_permission, secure_input_holder, serve_windows};
pub use system::{AxError, AxResult, Bundle, MacInput, MouseAction, Observed, Permission, Process, System};
pub use value::Value;
