//! PNG, streamed by rows, and APNG.

use std::io::Write;

use png::{BitDepth, ColorType, Compression, DeflateCompression, Encoder, Filter};

use crate::Export;
use crate::error::Failure;
use crate::rows::{Layout, Rows};

/// Up to this many pixels, searching for repeats takes too little time to notice. Past it, the
/// fastest compressor keeps writing from taking longer than rendering.
const SMALL_AREA: usize = 1 << 20;

const CHUNK_BYTES: usize = 1 << 18;

fn encoder<W: Write>(export: &Export, out: W) -> Result<(Encoder<'static, W>, Layout), Failure> {
    let (layout, colour, depth) = match (export.transparent, export.sixteen_bit) {
        (false, false) => (Layout::Rgb8, ColorType::Rgb, BitDepth::Eight),
        (true, false) => (Layout::Rgba8, ColorType::Rgba, BitDepth::Eight),
        (false, true) => (Layout::Rgb16, ColorType::Rgb, BitDepth::Sixteen),
        (true, true) => (Layout::Rgba16, ColorType::Rgba, BitDepth::Sixteen),
    };
    let mut encoder = Encoder::new(out, export.size.width, export.size.height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if export.size.area() <= SMALL_AREA {
        encoder.set_deflate_compression(DeflateCompression::Level(3));
        encoder.set_filter(Filter::Adaptive);
    } else {
        encoder.set_compression(Compression::Fast);
    }
    for (keyword, text) in &export.destination.notes {
        encoder.add_itxt_chunk(keyword.clone(), text.clone())?;
    }
    Ok((encoder, layout))
}

pub(super) fn write_still(
    export: &Export,
    rows: &mut Rows,
    out: impl Write,
) -> Result<(), Failure> {
    let (encoder, layout) = encoder(export, out)?;
    let mut writer = encoder.write_header()?;
    let mut stream = writer.stream_writer_with_size(CHUNK_BYTES)?;
    rows.stream_frame(layout, &mut stream)?;
    stream.finish()?;
    Ok(writer.finish()?)
}

pub(super) fn write_animation(
    export: &Export,
    rows: &mut Rows,
    out: impl Write,
) -> Result<(), Failure> {
    let (mut encoder, layout) = encoder(export, out)?;
    let loop_for_ever = 0;
    encoder.set_animated(export.frames.end - export.frames.start, loop_for_ever)?;
    let (numerator, denominator) = frame_delay(export.fps);
    encoder.set_frame_delay(numerator, denominator)?;
    let mut writer = encoder.write_header()?;
    let mut frame = Vec::new();
    for _ in export.frames.clone() {
        rows.next_frame(layout, &mut frame)?;
        writer.write_image_data(&frame)?;
    }
    Ok(writer.finish()?)
}

/// A frame's seconds as a fraction of 16-bit numbers.
fn frame_delay(fps: f64) -> (u16, u16) {
    let numerator = [1000, 100, 10]
        .into_iter()
        .find(|&n| fps * f64::from(n) <= 65535.0);
    let numerator = numerator.unwrap_or(1);
    (
        numerator,
        ((fps * f64::from(numerator)).round() as u16).max(1),
    )
}
