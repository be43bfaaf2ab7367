//! Glyphs, each drawn once for a size.

use std::collections::HashMap;

use ab_glyph::{Font, FontRef, ScaleFont};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FontStyle {
    /// The height of a line, in the desktop's units.
    pub size: i32,
    pub is_bold: bool,
}

pub struct Glyph {
    pub advance: f32,
    /// Each pixel from the line's top left corner, with how much of it is inked.
    pub ink: Vec<(i32, i32, u8)>,
}

pub struct Fonts {
    faces: [FontRef<'static>; 2],
    glyphs: HashMap<(char, FontStyle, i32), Glyph>,
}

impl Fonts {
    pub fn new() -> Self {
        let face = |bytes| FontRef::try_from_slice(bytes).expect("the embedded font is valid");
        Self {
            faces: [dejavu::sans::regular(), dejavu::sans::bold()].map(face),
            glyphs: HashMap::new(),
        }
    }

    pub(super) fn glyph(&mut self, character: char, style: FontStyle, density: i32) -> &Glyph {
        let face = self.faces[usize::from(style.is_bold)].as_scaled((style.size * density) as f32);
        self.glyphs.entry((character, style, density)).or_insert_with(|| {
            let (mut glyph, mut ink) = (face.scaled_glyph(character), Vec::new());
            let advance = face.h_advance(glyph.id);
            glyph.position.y = face.ascent().round();
            if let Some(outline) = face.outline_glyph(glyph) {
                let corner = outline.px_bounds().min;
                let mut note = |x: u32, y: u32, cover: f32| {
                    ink.push((
                        corner.x as i32 + x as i32,
                        corner.y as i32 + y as i32,
                        (cover * 255.0) as u8,
                    ));
                };
                outline.draw(&mut note);
                ink.retain(|(_, _, cover)| *cover > 0);
            }
            Glyph { advance, ink }
        })
    }

    /// In the desktop's units.
    pub(super) fn width(&mut self, text: &str, style: FontStyle) -> i32 {
        text.chars()
            .map(|character| self.glyph(character, style, 1).advance)
            .sum::<f32>()
            .ceil() as i32
    }

    /// Breaks between words, and inside one that is longer than a line.
    pub(super) fn wrap(&mut self, text: &str, style: FontStyle, width: i32) -> Vec<String> {
        let (mut lines, mut line) = (Vec::new(), String::new());
        for character in text.split_whitespace().collect::<Vec<_>>().join(" ").chars() {
            line.push(character);
            if character != ' ' && self.width(&line, style) > width {
                let rest = line.split_off(line.rfind(' ').map_or(line.len() - character.len_utf8(), |at| at + 1));
                lines.push(std::mem::replace(&mut line, rest).trim_end().to_owned());
            }
        }
        lines.extend(Some(line).filter(|line| !line.is_empty()));
        lines
    }
}
