//! JPEG. The encoder asks for pixels in blocks from the top, so only one band of rows is held.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};

use image::codecs::jpeg::JpegEncoder;
use image::{GenericImageView, Rgb};
use shadewright_frame::Size;

use crate::error::Failure;
use crate::rows::{Layout, Rows};

const QUALITY: u8 = 92;

/// The height of JPEG's tallest block.
const BAND_ROWS: u32 = 16;

pub(super) fn write(size: Size, rows: &mut Rows, out: impl Write) -> Result<(), Failure> {
    let stopped = Cell::new(false);
    let band = RefCell::new(Band {
        rows,
        top: 0,
        end: 0,
        bytes: Vec::new(),
    });
    let picture = Picture {
        size,
        band,
        stopped: &stopped,
    };
    let out = UntilStopped {
        out,
        stopped: &stopped,
    };
    let encoded = JpegEncoder::new_with_quality(out, QUALITY).encode_image(&picture);
    if stopped.get() {
        Err(Failure::SourceStopped)
    } else {
        Ok(encoded?)
    }
}

struct Band<'a, 'source> {
    rows: &'a mut Rows<'source>,
    top: u32,
    end: u32,
    bytes: Vec<u8>,
}

impl Band<'_, '_> {
    fn advance(&mut self, height: u32) -> Result<(), Failure> {
        (self.top, self.end) = (self.end, height.min(self.end + BAND_ROWS));
        self.bytes.clear();
        for _ in self.top..self.end {
            self.rows.next_row()?.pack(Layout::Rgb8, &mut self.bytes);
        }
        Ok(())
    }
}

struct Picture<'a, 'source> {
    size: Size,
    band: RefCell<Band<'a, 'source>>,
    stopped: &'a Cell<bool>,
}

impl GenericImageView for Picture<'_, '_> {
    type Pixel = Rgb<u8>;

    fn dimensions(&self) -> (u32, u32) {
        (self.size.width, self.size.height)
    }

    fn get_pixel(&self, x: u32, y: u32) -> Rgb<u8> {
        let mut band = self.band.borrow_mut();
        if self.stopped.get() || (y >= band.end && band.advance(self.size.height).is_err()) {
            self.stopped.set(true);
            return Rgb([0; 3]);
        }
        let index = (y - band.top) as usize * self.size.width as usize + x as usize;
        Rgb(band.bytes.as_chunks().0[index])
    }
}

/// Reading a pixel cannot fail, so a source that stops ends the encoding through its output.
struct UntilStopped<'a, W> {
    out: W,
    stopped: &'a Cell<bool>,
}

impl<W: Write> Write for UntilStopped<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.stopped.get() {
            Err(io::ErrorKind::Other.into())
        } else {
            self.out.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
