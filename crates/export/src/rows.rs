//! Strips taken apart into rows, and rows packed as encoders want them.

use std::io::{BufWriter, Write};

use shadewright_frame::{Image, Pixels, Size};

use crate::error::Failure;

/// A float as a whole number from 0 to `max`. NaN gives 0.
fn quantise(channel: f32, max: f32) -> u16 {
    (channel.clamp(0.0, 1.0) * max + 0.5) as u16
}

fn to_bytes(pixel: [f32; 4]) -> [u8; 4] {
    pixel.map(|channel| quantise(channel, 255.0) as u8)
}

pub(crate) fn to_floats(pixel: [u8; 4]) -> [f32; 4] {
    pixel.map(|channel| f32::from(channel) / 255.0)
}

/// A picture's pixels with 8 bits a channel.
pub fn into_bytes(image: Image) -> Vec<[u8; 4]> {
    match image.into_pixels() {
        Pixels::Bytes(pixels) => pixels,
        Pixels::Float(pixels) => pixels.into_iter().map(to_bytes).collect(),
    }
}

/// How a pixel is laid out in a file. Those without alpha show the pixel over black.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Rgb8,
    Rgba8,
    /// Big-endian, as PNG has it.
    Rgb16,
    Rgba16,
}

#[derive(Clone, Copy)]
pub(crate) enum Row<'a> {
    Bytes(&'a [[u8; 4]]),
    Float(&'a [[f32; 4]]),
}

impl<'a> Row<'a> {
    pub fn of(image: &'a Image, y: u32) -> Self {
        let width = image.size().width as usize;
        let start = y as usize * width;
        match image.pixels() {
            Pixels::Bytes(pixels) => Self::Bytes(&pixels[start..start + width]),
            Pixels::Float(pixels) => Self::Float(&pixels[start..start + width]),
        }
    }

    pub fn colour(self, x: usize) -> [f32; 4] {
        match self {
            Self::Bytes(pixels) => to_floats(pixels[x]),
            Self::Float(pixels) => pixels[x],
        }
    }

    pub fn colours(self) -> impl Iterator<Item = [f32; 4]> {
        let width = match self {
            Self::Bytes(pixels) => pixels.len(),
            Self::Float(pixels) => pixels.len(),
        };
        (0..width).map(move |x| self.colour(x))
    }

    /// Appends the row to `out`.
    pub fn pack(self, layout: Layout, out: &mut Vec<u8>) {
        let over_black = |pixel: [f32; 4]| {
            let [red, green, blue, alpha] = pixel.map(|channel| channel.clamp(0.0, 1.0));
            [red * alpha, green * alpha, blue * alpha]
        };
        let narrow = |channel| quantise(channel, 255.0) as u8;
        let wide = |channel| quantise(channel, 65535.0).to_be_bytes();
        match (self, layout) {
            (Self::Bytes(pixels), Layout::Rgba8) => out.extend_from_slice(pixels.as_flattened()),
            (Self::Bytes(pixels), Layout::Rgb8) if pixels.iter().all(|pixel| pixel[3] == 255) => {
                let start = out.len();
                out.resize(start + 3 * pixels.len(), 0);
                for (to, from) in out[start..].as_chunks_mut().0.iter_mut().zip(pixels) {
                    *to = [from[0], from[1], from[2]];
                }
            }
            (_, Layout::Rgba8) => out.extend(self.colours().flat_map(to_bytes)),
            (_, Layout::Rgb8) => out.extend(self.colours().flat_map(over_black).map(narrow)),
            (_, Layout::Rgba16) => out.extend(self.colours().flatten().flat_map(wide)),
            (_, Layout::Rgb16) => out.extend(self.colours().flat_map(over_black).flat_map(wide)),
        }
    }
}

/// The rows of every frame in turn.
pub(crate) struct Rows<'a> {
    size: Size,
    source: &'a mut dyn FnMut() -> Option<Image>,
    strip: Option<Image>,
    rows_taken: u32,
}

impl<'a> Rows<'a> {
    pub fn new(size: Size, source: &'a mut dyn FnMut() -> Option<Image>) -> Self {
        Self {
            size,
            source,
            strip: None,
            rows_taken: 0,
        }
    }

    pub fn next_row(&mut self) -> Result<Row<'_>, Failure> {
        // A spent strip is freed before the next is drawn.
        let strip = match self
            .strip
            .take()
            .filter(|strip| self.rows_taken < strip.size().height)
        {
            Some(strip) => strip,
            None => {
                self.rows_taken = 0;
                (self.source)().ok_or(Failure::SourceStopped)?
            }
        };
        assert_eq!(
            strip.size().width,
            self.size.width,
            "a strip spans the picture"
        );
        self.rows_taken += 1;
        Ok(Row::of(self.strip.insert(strip), self.rows_taken - 1))
    }

    /// Replaces `out` with the next whole frame.
    pub fn next_frame(&mut self, layout: Layout, out: &mut Vec<u8>) -> Result<(), Failure> {
        out.clear();
        self.stream_frame(layout, out)
    }

    /// Sends that many frames to another program, each as soon as it is whole.
    pub fn pipe(&mut self, frames: usize, layout: Layout, out: impl Write) -> Result<(), Failure> {
        let mut out = BufWriter::with_capacity(1 << 20, out);
        (0..frames).try_for_each(|_| {
            self.stream_frame(layout, &mut out)
                .and_then(|()| Ok(out.flush()?))
        })
    }

    /// Sends the next frame to `out` a row at a time.
    pub fn stream_frame(&mut self, layout: Layout, out: &mut dyn Write) -> Result<(), Failure> {
        let mut packed = Vec::new();
        for _ in 0..self.size.height {
            packed.clear();
            self.next_row()?.pack(layout, &mut packed);
            out.write_all(&packed)?;
        }
        Ok(())
    }
}
