//! The on-screen status strip, numbers and grid.
//!
//! `stage` follows events into a `status`. The `painter` thread has `draw` turn that, and the agent's marks, into
//! pixels, and hands them to the platform's `surface`.

mod draw;
mod painter;
mod stage;
mod status;
mod surface;

pub use stage::ConsoleOpener;

pub fn register(assembly: &mut sayso_pipeline::Assembly) {
    assembly.stage::<stage::OverlaySettings>();
}
