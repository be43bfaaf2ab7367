//! The web console and the phone link. Their pages are in `pages/`, and are embedded as they are.

mod capture;
mod console;
pub mod phone;
mod secret;
mod web;

use sayso_pipeline::Assembly;
use sayso_tools::action::Primitives;

/// Adds this crate's stages and its primitive.
pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<console::ConsoleSettings>()
        .stage::<phone::PhoneSettings>();
    assembly.part::<Primitives>().add(capture::CaptureToWorkspace);
}
