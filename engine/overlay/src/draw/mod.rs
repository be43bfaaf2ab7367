//! Everything that is drawn, as pixels that are the same on every platform.

mod canvas;
mod font;
pub mod marks;
pub mod strip;

pub use canvas::Canvas;
use canvas::Colour;
pub use font::Fonts;
use sayso_desktop::Rect;

const INK: Colour = Colour(0x17_19_1e);
const PAPER: Colour = Colour(0xf5_f6_f8);
const YELLOW: Colour = Colour(0xff_d6_33);

/// How large things are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The desktop's units to a point of the design.
    pub zoom: f32,
    /// Pixels to one of the desktop's units: 2 on a Retina display.
    pub density: i32,
}

impl Scale {
    fn units(self, points: i32) -> i32 {
        (points as f32 * self.zoom).round().max(1.0) as i32
    }
}

fn grown(area: Rect, margin: i32) -> Rect {
    Rect {
        x: area.x - margin,
        y: area.y - margin,
        width: area.width + 2 * margin,
        height: area.height + 2 * margin,
    }
}

/// `area`, moved as little as puts it inside `frame`.
fn kept_inside(area: Rect, frame: Rect) -> Rect {
    let x = area.x.min(frame.x + frame.width - area.width).max(frame.x);
    let y = area.y.min(frame.y + frame.height - area.height).max(frame.y);
    Rect { x, y, ..area }
}
