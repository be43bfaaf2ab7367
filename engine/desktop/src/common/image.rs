//! Screenshots: cutting, shrinking and PNG.

use std::io::Cursor;

use crate::{Error, Image, Rect, Result};

impl Image {
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width, self.height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header().map_err(Error::failed)?;
        writer
            .write_image_data(&self.rgb)
            .and_then(|()| writer.finish())
            .map_err(Error::failed)?;
        Ok(file)
    }

    /// Transparency is dropped.
    pub fn from_png(file: &[u8]) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(Error::failed)?;
        let mut pixels = vec![
            0;
            reader
                .output_buffer_size()
                .ok_or_else(|| Error::failed("the image is too large"))?
        ];
        let frame = reader.next_frame(&mut pixels).map_err(Error::failed)?;
        let colour = |pixel: &[u8]| {
            if pixel.len() < 3 {
                [pixel[0]; 3]
            } else {
                [pixel[0], pixel[1], pixel[2]]
            }
        };
        let rgb = pixels[..frame.buffer_size()]
            .chunks_exact(frame.color_type.samples())
            .flat_map(colour)
            .collect();
        Ok(Self {
            width: frame.width,
            height: frame.height,
            rgb,
        })
    }

    /// The part of `area` that lies inside the image.
    pub fn cropped(&self, area: Rect) -> Self {
        let whole = Rect {
            x: 0,
            y: 0,
            width: self.width as i32,
            height: self.height as i32,
        };
        let Rect { x, y, width, height } = whole.intersection(area).unwrap_or_default();
        let rows = (y..y + height).map(|row| self.run(row as u32, x as u32, width as u32));
        Self {
            width: width as u32,
            height: height as u32,
            rgb: rows.collect::<Vec<_>>().concat(),
        }
    }

    /// Shrunk until neither side exceeds `longest_side`. Pixels are averaged, which keeps small print legible.
    pub fn fit(&self, longest_side: u32) -> Self {
        let longest = self.width.max(self.height);
        if longest <= longest_side || self.rgb.is_empty() {
            return self.clone();
        }
        let scale = |length: u32, to: u32, from: u32| (u64::from(length) * u64::from(to) / u64::from(from)) as u32;
        let [width, height] = [self.width, self.height].map(|side| scale(side, longest_side, longest).max(1));
        let mut rgb = Vec::with_capacity(width as usize * height as usize * 3);
        for y in 0..height {
            let rows = scale(y, self.height, height)..scale(y + 1, self.height, height);
            for x in 0..width {
                let (left, right) = (scale(x, self.width, width), scale(x + 1, self.width, width));
                let mut sum = [0_u64; 3];
                for pixel in rows
                    .clone()
                    .flat_map(|row| self.run(row, left, right - left).chunks_exact(3))
                {
                    sum = [
                        sum[0] + u64::from(pixel[0]),
                        sum[1] + u64::from(pixel[1]),
                        sum[2] + u64::from(pixel[2]),
                    ];
                }
                let count = rows.len() as u64 * u64::from(right - left);
                rgb.extend(sum.map(|channel| (channel / count) as u8));
            }
        }
        Self { width, height, rgb }
    }

    fn run(&self, row: u32, left: u32, length: u32) -> &[u8] {
        let start = (row as usize * self.width as usize + left as usize) * 3;
        &self.rgb[start..start + length as usize * 3]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn greys(width: u32, levels: &[u8]) -> Image {
        Image {
            width,
            height: levels.len() as u32 / width,
            rgb: levels.iter().flat_map(|level| [*level; 3]).collect(),
        }
    }

    #[test]
    fn a_png_holds_the_same_pixels() {
        let image = Image {
            width: 2,
            height: 1,
            rgb: vec![1, 2, 3, 250, 251, 252],
        };
        assert_eq!(Image::from_png(&image.to_png().unwrap()).unwrap(), image);
    }

    #[test]
    fn shrinking_averages_and_never_enlarges() {
        let image = greys(4, &[0, 100, 10, 10, 100, 200, 30, 30]);
        assert_eq!(image.fit(2), greys(2, &[100, 20]));
        assert_eq!(image.fit(9), image);
    }

    #[test]
    fn a_crop_stays_inside_the_image() {
        let image = greys(3, &[1, 2, 3, 4, 5, 6]);
        assert_eq!(
            image.cropped(Rect {
                x: 1,
                y: -4,
                width: 9,
                height: 9
            }),
            greys(2, &[2, 3, 5, 6])
        );
    }
}
