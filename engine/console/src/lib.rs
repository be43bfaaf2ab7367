//! The web console and the phone link. Their pages are in `pages/`, and are embedded as they are.

mod capture;
mod console;
pub mod phone;
mod secret;
mod web;

use sayso_agent::action::Primitives;
use sayso_pipeline::Assembly;

/// Adds this crate's stages and its primitive.
pub fn register(assembly: &mut Assembly) {
    assembly.stage::<console::Settings>().stage::<phone::Settings>();
    assembly.part::<Primitives>().add(capture::CaptureToWorkspace);
}
