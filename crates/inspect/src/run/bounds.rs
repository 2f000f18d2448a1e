//! Where in a picture some draws land, so that a sample of it does not miss a small sprite.

use std::collections::HashMap;
use std::sync::Arc;

use shadewright_frame::{Blend, Draw, Format, Rect, RenderError, Run, Size, Surface};
use shadewright_ir::Shader;

use crate::probe::{PassRunner, white};

/// The draws are tried at this fraction of the size.
const CELL: u32 = 8;

/// A rectangle that holds their pixels, with an even first row. All of the target if they are too
/// small to be seen.
pub(crate) fn of(
    runner: &mut PassRunner<'_>,
    mut draws: Vec<Draw>,
    target: Surface,
    run: &Run,
) -> Result<Rect, RenderError> {
    let mut silhouettes = HashMap::new();
    for draw in &mut draws {
        let silhouette = silhouettes.entry(Arc::as_ptr(&draw.shader));
        let silhouette = silhouette.or_insert_with(|| {
            let fragment = white().fragment.clone();
            Arc::new(Shader {
                fragment,
                ..(*draw.shader).clone()
            })
        });
        (draw.shader, draw.blend, draw.depth) = (silhouette.clone(), Blend::REPLACE, None);
    }
    let Size { width, height } = target.size;
    let size = Size::new(width.div_ceil(CELL), height.div_ceil(CELL));
    let (format, region) = (Format::Rgba8, None);
    let small = Surface {
        size,
        format,
        region,
    };
    runner.try_within(&[small], Some([0.0; 4]), draws, None, run)?;
    let mask = runner.read_spare(0)?;
    let is_drawn = |x, y| mask.colour(x, y)[3] > 0.0;
    let columns = span(size.width, width, |x| {
        (0..size.height).any(|y| is_drawn(x, y))
    });
    let rows = span(size.height, height, |y| {
        (0..size.width).any(|x| is_drawn(x, y))
    });
    Ok(Rect {
        x: columns.0,
        y: rows.0,
        size: Size::new(columns.1, rows.1),
    })
}

/// The start and length in pixels of the cells that are drawn, with two more on each side.
fn span(cells: u32, pixels: u32, is_drawn: impl Fn(u32) -> bool) -> (u32, u32) {
    let first = (0..cells).find(|&at| is_drawn(at)).unwrap_or(0);
    let last = (0..cells).rfind(|&at| is_drawn(at)).unwrap_or(cells);
    let start = first.saturating_sub(2) * CELL;
    (start, pixels.min((last + 3) * CELL) - start)
}
