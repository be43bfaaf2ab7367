//! From an app's coordinates to the screen's pixels. Toolkits do not say how the two relate, so it is measured.

use sayso_desktop::{Point, Rect};

use super::vocabulary::Toolkit;
use crate::x11::Outlines;

/// In a toolkit's units: how far rounding can leave two sizes apart.
pub const ROUNDING: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    /// Pixels to a unit of the toolkit's, which is more than one on a dense screen.
    pub scale: f64,
    /// The pixel at the toolkit's origin.
    origin: [f64; 2],
}

impl Projection {
    pub const PIXELS: Self = Self {
        scale: 1.0,
        origin: [0.0; 2],
    };

    /// Lays the app's `frame` over the outline of the window that has its shape.
    pub fn measure(frame: Rect, outlines: Outlines, toolkit: Toolkit) -> Self {
        if frame.is_empty() {
            return Self::PIXELS;
        }
        let ratio = |outline: Rect| f64::from(outline.width) / f64::from(frame.width);
        if toolkit == Toolkit::Gtk4 {
            // It scales by whole numbers, and leaves its own border out of the frame.
            return Self::centring(frame, outlines.content, ratio(outlines.content).round().max(1.0));
        }
        let quarters = |outline: Rect| ((ratio(outline) * 4.0).round() / 4.0).max(0.25);
        let misfit = |(outline, scale): &(Rect, f64)| {
            let gap = |pixels: i32, units: i32| (f64::from(pixels) / scale - f64::from(units)).abs();
            gap(outline.width, frame.width) + gap(outline.height, frame.height)
        };
        let best = |scale: &dyn Fn(Rect) -> f64| {
            let fits = outlines.all().into_iter().map(|outline| (outline, scale(outline)));
            fits.filter(|fit| misfit(fit) <= ROUNDING)
                .min_by(|a, b| misfit(a).total_cmp(&misfit(b)))
        };
        match best(&quarters).or_else(|| best(&ratio)) {
            Some((outline, scale)) => Self::centring(frame, outline, scale),
            None => Self {
                scale: quarters(outlines.content).max(1.0),
                ..Self::PIXELS
            },
        }
    }

    pub fn centring(frame: Rect, outline: Rect, scale: f64) -> Self {
        let middle = |start: i32, length: i32| f64::from(start) + f64::from(length) / 2.0;
        let x = middle(outline.x, outline.width) - middle(frame.x, frame.width) * scale;
        let y = middle(outline.y, outline.height) - middle(frame.y, frame.height) * scale;
        Self { scale, origin: [x, y] }
    }

    /// For a branch whose coordinates fall short by `shift`.
    pub fn shifted(self, shift: Point) -> Self {
        let [x, y] = self.origin;
        Self {
            origin: [x + f64::from(shift.x) * self.scale, y + f64::from(shift.y) * self.scale],
            ..self
        }
    }

    /// Where the app itself believes things to be, which tells its windows of one size apart.
    pub fn unmoved(self) -> Self {
        Self {
            scale: self.scale,
            ..Self::PIXELS
        }
    }

    pub fn to_screen(self, native: Rect) -> Rect {
        let pixels = |units: i32, origin: f64| (f64::from(units) * self.scale + origin).round() as i32;
        let [x, y] = self.origin;
        Rect {
            x: pixels(native.x, x),
            y: pixels(native.y, y),
            width: pixels(native.width, 0.0),
            height: pixels(native.height, 0.0),
        }
    }

    pub fn to_native(self, point: Point) -> Point {
        let units = |pixels: i32, origin: f64| ((f64::from(pixels) - origin) / self.scale).floor() as i32;
        Point {
            x: units(point.x, self.origin[0]),
            y: units(point.y, self.origin[1]),
        }
    }
}

/// Summed over the four edges.
pub fn distance(one: Rect, other: Rect) -> i64 {
    let edges = |it: Rect| {
        [
            it.x,
            it.y,
            it.x.saturating_add(it.width),
            it.y.saturating_add(it.height),
        ]
        .map(i64::from)
    };
    edges(one)
        .into_iter()
        .zip(edges(other))
        .map(|(one, other)| (one - other).abs())
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn area([x, y, width, height]: [i32; 4]) -> Rect {
        Rect { x, y, width, height }
    }

    fn projected(toolkit: Toolkit, frame: [i32; 4], content: [i32; 4], control: [i32; 4]) -> Rect {
        let content = area(content);
        let framed = Rect {
            y: content.y - 20,
            height: content.height + 20,
            ..content
        };
        Projection::measure(
            area(frame),
            Outlines {
                content,
                drawn: content,
                framed,
            },
            toolkit,
        )
        .to_screen(area(control))
    }

    #[test]
    fn window_relative_units_on_a_dense_screen_become_pixels() {
        let button = projected(Toolkit::Gtk4, [0, 0, 355, 486], [100, 50, 730, 992], [16, 288, 55, 40]);
        assert_eq!(button, area([142, 636, 110, 80]));
    }

    #[test]
    fn a_scale_need_not_be_round_nor_start_at_the_first_screen() {
        let at_110 = projected(
            Toolkit::Chromium,
            [100, 100, 1000, 500],
            [110, 110, 1100, 550],
            [1000, 500, 20, 20],
        );
        assert_eq!(at_110, area([1100, 550, 22, 22]));
        // Qt scales from the corner of the screen that the window is on.
        let second = projected(
            Toolkit::Qt,
            [2020, 100, 400, 300],
            [2120, 200, 800, 600],
            [2030, 110, 80, 25],
        );
        assert_eq!(second, area([2140, 220, 160, 50]));
    }
}
