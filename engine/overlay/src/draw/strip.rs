//! The strip: a dot and the mode, then what was heard, asked or done, and its buttons while the pointer is on it.

use sayso_desktop::{Point, Rect};

use super::font::FontStyle;
use super::{Canvas, Colour, Fonts, INK, PAPER, Scale, YELLOW, grown};
use crate::status::{StripButton, StripView, Tint};

const EDGE: Colour = Colour(0x5a_60_6c);
const BUTTON: Colour = Colour(0x3a_3f_4b);
const MUTED: Colour = Colour(0xb4_ba_c6);
/// In points.
const WIDEST_TEXT: i32 = 520;
const MOST_LINES: usize = 6;
/// More than fills the lines; a long dictation is not laid out only to be dropped.
const MOST_CHARACTERS: usize = 800;

fn colour(tint: Tint) -> Colour {
    match tint {
        Tint::Resting => Colour(0x8a_91_9e),
        Tint::Listening => Colour(0x4d_b2_ff),
        Tint::Asking => YELLOW,
        Tint::Done => Colour(0x57_d9_8a),
        Tint::Failed => Colour(0xff_7b_72),
    }
}

pub struct Strip {
    pub canvas: Canvas,
    pub buttons: Vec<(StripButton, Rect)>,
}

/// `top` is the middle of its top edge.
pub fn draw(view: &StripView, with_buttons: bool, top: Point, scale: Scale, fonts: &mut Fonts) -> Strip {
    let units = |points| scale.units(points);
    let (bold, plain) = (
        FontStyle {
            size: units(14),
            is_bold: true,
        },
        FontStyle {
            size: units(16),
            is_bold: false,
        },
    );
    let (margin, gap, dot, row, leading) = (units(12), units(8), units(10), units(28), units(20));
    let lines = lines(view, plain, units(WIDEST_TEXT), fonts);
    let buttons = if with_buttons { &view.buttons[..] } else { &[] };
    let widths: Vec<i32> = buttons
        .iter()
        .map(|(_, label)| fonts.width(label, bold) + 2 * margin)
        .collect();

    let indent = margin + dot + gap + fonts.width(&view.mode, bold) + margin;
    let text_width = lines
        .iter()
        .map(|line| fonts.width(line, plain) + margin)
        .max()
        .unwrap_or(0);
    let buttons_width = widths.iter().map(|width| width + gap).sum::<i32>() - gap;
    let width = (indent + text_width).max(buttons_width + 2 * margin);
    let text_height = row + leading * (lines.len().max(1) as i32 - 1);
    let height = text_height + if buttons.is_empty() { 0 } else { row + gap };
    let area = Rect {
        x: top.x - width / 2,
        y: top.y + units(2),
        width,
        height,
    };

    let mut canvas = Canvas::new(area, scale.density);
    canvas.fill(area, row / 2, if view.tint == Tint::Asking { YELLOW } else { EDGE });
    canvas.fill(grown(area, -units(1)), row / 2 - units(1), INK);
    let at = |x, style: FontStyle| Point {
        x: area.x + x,
        y: area.y + (row - style.size) / 2,
    };
    canvas.fill(
        Rect {
            x: area.x + margin,
            y: area.y + (row - dot) / 2,
            width: dot,
            height: dot,
        },
        dot,
        colour(view.tint),
    );
    let mode_colour = if view.tint == Tint::Resting {
        MUTED
    } else {
        colour(view.tint)
    };
    canvas.write(&view.mode, at(margin + dot + gap, bold), bold, mode_colour, fonts);
    for (index, line) in (0..).zip(&lines) {
        let first = at(indent, plain);
        canvas.write(
            line,
            Point {
                y: first.y + index * leading,
                ..first
            },
            plain,
            PAPER,
            fonts,
        );
    }
    let mut x = top.x - buttons_width / 2;
    let mut placed = Vec::new();
    for ((button, label), width) in buttons.iter().zip(widths) {
        let place = Rect {
            x,
            y: area.y + text_height,
            width,
            height: row,
        };
        canvas.fill(place, gap, BUTTON);
        canvas.write_centred(label, place, bold, PAPER, fonts);
        placed.push((*button, place));
        x += width + gap;
    }
    Strip {
        canvas,
        buttons: placed,
    }
}

/// A transcript keeps its latest words, and anything else its first.
fn lines(view: &StripView, style: FontStyle, width: i32, fonts: &mut Fonts) -> Vec<String> {
    let skipped = if view.is_transcript {
        view.text.chars().count().saturating_sub(MOST_CHARACTERS)
    } else {
        0
    };
    let mut lines = fonts.wrap(
        &view
            .text
            .chars()
            .skip(skipped)
            .take(MOST_CHARACTERS)
            .collect::<String>(),
        style,
        width,
    );
    if view.is_transcript && lines.len() > 2 {
        lines.drain(..lines.len() - 2);
        lines[0].insert(0, '…');
    } else if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines[MOST_LINES - 1].push('…');
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_fits_and_a_transcript_keeps_its_end() {
        let (fonts, style) = (
            &mut Fonts::new(),
            FontStyle {
                size: 16,
                is_bold: false,
            },
        );
        for text in ["word ".repeat(5000) + "last", "é".repeat(5000) + "last"] {
            let view = StripView {
                text,
                is_transcript: true,
                ..StripView::default()
            };
            assert!(lines(&view, style, 520, fonts).concat().ends_with("last"));
            let view = StripView {
                is_transcript: false,
                ..view
            };
            let area = draw(
                &view,
                true,
                Point { x: 640, y: 0 },
                Scale { zoom: 1.0, density: 1 },
                fonts,
            )
            .canvas
            .area;
            assert!(area.width < 640 && area.height < 160, "{area:?}");
        }
    }
}
