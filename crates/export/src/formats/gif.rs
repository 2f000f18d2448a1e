//! Animated GIF, with a palette for each frame.

use std::io::Write;

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette::Indexed;
use crate::Export;
use crate::error::Failure;
use crate::rows::{Layout, Rows};

/// In hundredths of a second. Browsers play a shorter delay as a tenth of a second.
const SHORTEST_DELAY: u64 = 2;

pub(super) fn write(export: &Export, rows: &mut Rows, out: impl Write) -> Result<(), Failure> {
    let (width, height) = (export.size.width as u16, export.size.height as u16);
    let mut encoder = Encoder::new(out, width, height, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;

    // Rounding each frame's start, and not its length, keeps the whole animation on time.
    let start = |frame: usize| (frame as f64 * 100.0 / export.fps).round() as u64;
    let count = export.frames.len();
    let (mut bytes, mut on_screen) = (Vec::new(), Vec::new());
    let mut next_shown = 0;
    for frame in 0..count {
        rows.next_frame(Layout::Rgba8, &mut bytes)?;
        if frame < next_shown {
            continue;
        }
        next_shown = (frame + 1..count)
            .find(|&next| start(next) - start(frame) >= SHORTEST_DELAY)
            .filter(|&next| start(count) - start(next) >= SHORTEST_DELAY)
            .unwrap_or(count);
        let delay = (start(next_shown) - start(frame)).max(SHORTEST_DELAY);

        // Over an opaque frame, a pixel that has not changed is left clear: it then compresses
        // to nothing, takes no share of the palette and cannot flicker.
        let (pixels, before) = (bytes.as_chunks::<4>().0, on_screen.as_chunks::<4>().0);
        let colours: Vec<_> = (pixels.iter().enumerate())
            .map(|(at, pixel @ &[red, green, blue, alpha])| {
                let drawn = if export.transparent {
                    alpha >= 128
                } else {
                    before.get(at) != Some(pixel)
                };
                drawn.then_some([red, green, blue])
            })
            .collect();
        let Indexed {
            palette,
            clear,
            indices,
        } = Indexed::new(&colours, width.into());
        encoder.write_frame(&Frame {
            width,
            height,
            delay: delay.try_into().unwrap_or(u16::MAX),
            dispose: if export.transparent {
                DisposalMethod::Background
            } else {
                DisposalMethod::Keep
            },
            transparent: clear,
            palette: Some(palette.into_flattened()),
            buffer: indices.into(),
            ..Frame::default()
        })?;
        std::mem::swap(&mut bytes, &mut on_screen);
    }
    encoder.into_inner()?;
    Ok(())
}
