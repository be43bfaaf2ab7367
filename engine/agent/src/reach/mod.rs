//! Reaching anything and getting around: numbers, the grid, the pointer, scrolling and windows.
//!
//! The `board` holds the `marks` that are up, `showing` puts them there, and `stage` takes them down. `aim` finds what
//! lies under a point, for the clicks and drags of `pointer`.

mod aim;
mod board;
mod marks;
mod pointer;
mod scroll;
mod showing;
mod stage;
#[cfg(test)]
mod tests;
mod windows;

use sayso_pipeline::Assembly;

use crate::action::{Primitive, Primitives};
pub use board::{Board, Condition, Drawing, Overlay, Picture};
pub use marks::grid_cell;

/// The primitives that put marks up, read them out or take them down.
pub const MANAGE_MARKS: [&str; 4] =
    [showing::ShowNumbers::NAME, showing::ReadNumbers::NAME, showing::ShowGrid::NAME, showing::HideMarks::NAME];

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
        .add(pointer::Click)
        .add(pointer::Drag)
        .add(scroll::Scroll)
        .add(windows::ArrangeWindow)
        .add(windows::SwitchWindow);
}
