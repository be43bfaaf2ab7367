//! Pixels over a part of the desktop. Each is either solid or clear, so that no compositor is needed.

use sayso_desktop::{Point, Rect};

use super::font::{FontStyle, Fonts};

/// `0xRRGGBB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub u32);

impl Colour {
    fn pixel(self) -> [u8; 4] {
        (self.0 | 0xff00_0000).to_le_bytes()
    }
}

pub struct Canvas {
    /// In the desktop's units, as are the arguments of every method.
    pub area: Rect,
    pub density: i32,
    /// Rows of blue, green, red and alpha.
    pub pixels: Vec<[u8; 4]>,
    /// What is not clear, in pixels from the corner.
    pub solid: Vec<Rect>,
}

impl Canvas {
    pub(super) fn new(area: Rect, density: i32) -> Self {
        let pixels = vec![[0; 4]; (area.width * area.height * density * density).max(0) as usize];
        Self {
            area,
            density,
            pixels,
            solid: Vec::new(),
        }
    }

    /// Its width and height in pixels.
    pub fn frame(&self) -> Rect {
        self.in_pixels(self.area)
    }

    fn in_pixels(&self, Rect { x, y, width, height }: Rect) -> Rect {
        let [x, y, width, height] = [x - self.area.x, y - self.area.y, width, height].map(|it| it * self.density);
        Rect { x, y, width, height }
    }

    pub(super) fn fill(&mut self, area: Rect, radius: i32, colour: Colour) {
        let area = self.in_pixels(area);
        let radius = (radius * self.density).min(area.width / 2).min(area.height / 2);
        for row in 0..radius {
            let (reach, rise) = (radius as f32, (radius - row) as f32 - 0.5);
            let inset = (reach - (reach * reach - rise * rise).sqrt()).round() as i32;
            for y in [area.y + row, area.y + area.height - 1 - row] {
                self.paint(
                    Rect {
                        x: area.x + inset,
                        y,
                        width: area.width - 2 * inset,
                        height: 1,
                    },
                    colour,
                );
            }
        }
        self.paint(
            Rect {
                y: area.y + radius,
                height: area.height - 2 * radius,
                ..area
            },
            colour,
        );
    }

    /// A line of this thickness just inside `area`.
    pub(super) fn outline(&mut self, area: Rect, thickness: i32, colour: Colour) {
        for side in [
            Rect {
                height: thickness,
                ..area
            },
            Rect {
                y: area.y + area.height - thickness,
                height: thickness,
                ..area
            },
            Rect {
                width: thickness,
                ..area
            },
            Rect {
                x: area.x + area.width - thickness,
                width: thickness,
                ..area
            },
        ] {
            self.fill(side, 0, colour);
        }
    }

    fn paint(&mut self, area: Rect, colour: Colour) {
        let frame = self.frame();
        let Some(area) = area.intersection(frame) else { return };
        let row = [colour.pixel()].repeat(area.width as usize);
        for y in area.y..area.y + area.height {
            let start = (y * frame.width + area.x) as usize;
            self.pixels[start..start + row.len()].copy_from_slice(&row);
        }
        self.solid.push(area);
    }

    /// One line, over something that has been filled.
    pub(super) fn write(&mut self, text: &str, corner: Point, style: FontStyle, colour: Colour, fonts: &mut Fonts) {
        let (start, frame) = (
            self.in_pixels(Rect {
                x: corner.x,
                y: corner.y,
                ..Rect::default()
            }),
            self.frame(),
        );
        let (mut pen, [blue, green, red, _]) = (start.x as f32, colour.pixel());
        for character in text.chars() {
            let (glyph, left) = (fonts.glyph(character, style, self.density), pen.round() as i32);
            for &(x, y, cover) in &glyph.ink {
                let (x, y, cover) = (left + x, start.y + y, i32::from(cover));
                if x >= 0 && y >= 0 && x < frame.width && y < frame.height {
                    let pixel = &mut self.pixels[(y * frame.width + x) as usize];
                    let mix = |under: u8, over: u8| (under as i32 + (over as i32 - under as i32) * cover / 255) as u8;
                    if pixel[3] != 0 {
                        *pixel = [mix(pixel[0], blue), mix(pixel[1], green), mix(pixel[2], red), pixel[3]];
                    }
                }
            }
            pen += glyph.advance;
        }
    }

    pub(super) fn write_centred(
        &mut self,
        text: &str,
        area: Rect,
        style: FontStyle,
        colour: Colour,
        fonts: &mut Fonts,
    ) {
        let x = area.x + (area.width - fonts.width(text, style) + 1) / 2;
        self.write(
            text,
            Point {
                x,
                y: area.y + (area.height - style.size + 1) / 2,
            },
            style,
            colour,
            fonts,
        );
    }
}
