//! Numbers and the grid: dark on yellow with a dark edge, so that they stand out from any app.

use sayso_desktop::{Point, Rect};
use sayso_skills::pointer::{MarkLayout, Picture, grid_cell};

use super::font::FontStyle;
use super::{Canvas, Colour, Fonts, INK, PAPER, Scale, YELLOW, grown, kept_inside};

const RED: Colour = Colour(0xe5_32_2d);
/// So few numbers are hard to spot, so their controls are outlined too.
const FEW: usize = 9;
/// In points. Smaller cells have their numbers beside the grid, where they hide nothing.
const SMALLEST_NUMBERED_CELL: i32 = 40;

struct Pen<'a> {
    canvas: Canvas,
    fonts: &'a mut Fonts,
    scale: Scale,
}

pub fn draw(picture: &Picture, scale: Scale, fonts: &mut Fonts) -> Canvas {
    let mut pen = Pen {
        canvas: Canvas::new(picture.screen, scale.density),
        fonts,
        scale,
    };
    match &picture.drawing {
        MarkLayout::Numbers(numbers) => pen.numbers(numbers),
        MarkLayout::Grid(area) => pen.grid(*area),
    }
    if let Some(anchor) = picture.anchor {
        pen.dot(anchor, 6);
    }
    pen.canvas
}

fn around(centre: Point, width: i32, height: i32) -> Rect {
    Rect {
        x: centre.x - width / 2,
        y: centre.y - height / 2,
        width,
        height,
    }
}

impl Pen<'_> {
    fn numbers(&mut self, numbers: &[(usize, Rect)]) {
        let is_few = numbers.len() <= FEW;
        let style = FontStyle {
            size: self.scale.units(if is_few { 17 } else { 13 }),
            is_bold: true,
        };
        let screen = self.canvas.area;
        let numbers: Vec<_> = numbers
            .iter()
            .filter_map(|(number, it)| Some((number, it.intersection(screen)?)))
            .collect();
        for (_, control) in numbers.iter().filter(|_| is_few) {
            self.canvas
                .outline(grown(*control, self.scale.units(3)), self.scale.units(4), INK);
            self.canvas
                .outline(grown(*control, self.scale.units(2)), self.scale.units(2), YELLOW);
        }
        let mut taken: Vec<Rect> = Vec::new();
        for (number, control) in numbers {
            let text = number.to_string();
            let (width, height) = (
                self.fonts.width(&text, style) + style.size / 2,
                style.size + self.scale.units(1),
            );
            let places = places_for(control, width, height).map(|place| kept_inside(place, screen));
            let is_free = |it: &Rect| {
                !taken
                    .iter()
                    .any(|other| (other.y - it.y).abs() < height && other.intersection(*it).is_some())
            };
            let place = places.into_iter().find(is_free).unwrap_or(places[0]);
            self.badge(&text, place, style);
            taken.push(place);
        }
    }

    fn badge(&mut self, text: &str, place: Rect, style: FontStyle) {
        let radius = style.size / 4;
        self.canvas.fill(place, radius, INK);
        self.canvas.fill(grown(place, -self.scale.units(1)), radius - 1, YELLOW);
        self.canvas.write_centred(text, place, style, INK, self.fonts);
    }

    fn grid(&mut self, area: Rect) {
        let cells: Vec<Rect> = (1..=9).map(|number| grid_cell(area, number)).collect();
        let (side, one) = (cells[0].width.min(cells[0].height), self.scale.units(1));
        let is_roomy = side >= self.scale.units(SMALLEST_NUMBERED_CELL);
        let strokes = match is_roomy {
            true => vec![(2 * one, 5 * one, INK), (one, 3 * one, YELLOW)],
            // Lines through a very small area would hide all of it.
            false if side < self.scale.units(8) => Vec::new(),
            false => vec![(0, one, RED)],
        };
        for (margin, thickness, colour) in strokes {
            for cell in &cells {
                let lines = Rect {
                    width: cell.width + one,
                    height: cell.height + one,
                    ..*cell
                };
                self.canvas.outline(grown(lines, margin), thickness, colour);
            }
        }
        if is_roomy {
            let style = FontStyle {
                size: (side / 3).clamp(self.scale.units(16), self.scale.units(40)),
                is_bold: true,
            };
            for (number, cell) in (1..).zip(cells) {
                let size = style.size * 5 / 4;
                self.badge(&format!("{number}"), around(cell.centre(), size, size), style);
            }
        } else {
            self.canvas.outline(grown(area, 4 * one), 4 * one, INK);
            self.canvas.outline(grown(area, 3 * one), 2 * one, YELLOW);
            self.dot(area.centre(), 2);
            self.key_beside(area);
        }
    }

    /// The nine numbers as they lie in the grid.
    fn key_beside(&mut self, area: Rect) {
        let (size, gap, screen) = (self.scale.units(66), self.scale.units(14), self.canvas.area);
        let right = area.x + area.width + gap;
        let x = if right + size <= screen.x + screen.width {
            right
        } else {
            area.x - gap - size
        };
        let key = kept_inside(
            Rect {
                x,
                ..around(area.centre(), size, size)
            },
            screen,
        );
        let style = FontStyle {
            size: self.scale.units(16),
            is_bold: true,
        };
        (1..=9).for_each(|number| self.badge(&number.to_string(), grid_cell(key, number), style));
    }

    fn dot(&mut self, centre: Point, radius: i32) {
        let radius = self.scale.units(radius);
        let dot = around(centre, 2 * radius + 1, 2 * radius + 1);
        self.canvas.fill(grown(dot, self.scale.units(1)), 2 * radius, PAPER);
        self.canvas.fill(dot, radius, RED);
    }
}

/// Where a label may go, best first. Each overlaps its control, and hides little of the text in it.
fn places_for(control: Rect, width: i32, height: i32) -> [Rect; 6] {
    let (right, bottom) = (
        control.x + control.width - width,
        control.y + control.height - height / 2,
    );
    let (left, top) = match control.height {
        // On the edge between two rows of a list or a menu, it could be taken for either's.
        low if low <= 3 * height && control.width >= 5 * low => {
            (control.x - width * 5 / 6, control.y + (low - height) / 2)
        }
        low if low <= height * 3 / 2 => (control.x - width / 3, control.y - height * 3 / 4),
        _ => (control.x - width / 3, control.y - height / 2),
    };
    let next = right.min(control.x + width);
    [
        (left, top),
        (control.x, top),
        (next, top),
        (right, top),
        (left, bottom),
        (right, bottom),
    ]
    .map(|(x, y)| Rect { x, y, width, height })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Rect = Rect {
        x: -400,
        y: 0,
        width: 400,
        height: 300,
    };

    fn drawn(drawing: MarkLayout, density: i32) -> Canvas {
        draw(
            &Picture {
                screen: SCREEN,
                drawing,
                anchor: None,
            },
            Scale { zoom: 1.0, density },
            &mut Fonts::new(),
        )
    }

    #[test]
    fn controls_in_one_corner_get_labels_that_are_whole_and_apart() {
        let numbers = |count| {
            (1..=count).map(|number| {
                (
                    number + 10,
                    Rect {
                        width: 90,
                        height: 40,
                        ..SCREEN
                    },
                )
            })
        };
        let hidden = (1..=FEW).map(|number| (number, Rect { y: 900, ..SCREEN }));
        let inked = |count| {
            let canvas = drawn(MarkLayout::Numbers(numbers(count).chain(hidden.clone()).collect()), 2);
            canvas.pixels.iter().filter(|pixel| pixel[3] != 0).count()
        };
        assert!(inked(1) > 0);
        assert_eq!(inked(3), 3 * inked(1));
    }

    #[test]
    fn the_shape_covers_just_what_was_drawn_at_every_depth_of_the_grid() {
        for area in std::iter::successors(Some(SCREEN), |area| Some(grid_cell(*area, 9))).take(8) {
            let canvas = drawn(MarkLayout::Grid(area), 1);
            let mut is_solid = vec![false; canvas.pixels.len()];
            for part in &canvas.solid {
                for y in part.y..part.y + part.height {
                    is_solid[(y * SCREEN.width + part.x) as usize..][..part.width as usize].fill(true);
                }
            }
            assert!(
                canvas
                    .pixels
                    .iter()
                    .map(|pixel| pixel[3] != 0)
                    .eq(is_solid.iter().copied()),
                "{area:?}"
            );
            assert!(
                (1..is_solid.len() / 4).contains(&is_solid.iter().filter(|it| **it).count()),
                "{area:?}"
            );
        }
    }
}
