//! Reaching anything and getting around: numbers, the grid, the pointer, scrolling and windows.
//!
//! The `state` holds the `marks` that are up, `showing` puts them there, and `stage` takes them down. `aim` finds what
//! lies under a point, for the clicks and drags of `clicks`.

mod aim;
mod clicks;
mod marks;
mod scroll;
mod showing;
mod stage;
mod state;
#[cfg(test)]
mod tests;
mod windows;

use sayso_pipeline::Assembly;
use sayso_tools::action::Primitives;

pub use marks::grid_cell;
pub use state::{MarkLayout, MarkState, Overlay, Picture};

pub fn register(assembly: &mut Assembly) {
    assembly
        .stage::<stage::MarksSettings>()
        .part::<Primitives>()
        .add(showing::ShowNumbers)
        .add(showing::ReadNumbers)
        .add(showing::ShowGrid)
        .add(showing::WidenGrid)
        .add(showing::HideMarks)
        .add(showing::ChooseMark)
        .add(showing::StartDrag)
        .add(clicks::Click)
        .add(clicks::Drag)
        .add(scroll::Scroll)
        .add(windows::ArrangeWindow)
        .add(windows::SwitchWindow);
}
