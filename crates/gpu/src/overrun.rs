//! Where shaders report that their loops passed the limit.
//!
//! Each stage of a draw has a word for itself and one for each of its loops. A word holds the rank
//! of the earliest vertex or pixel that ran out of steps there, or 0.

use shadewright_emit::{Reflection, Stage};
use shadewright_frame::{Direction, Invocation, RenderError};
use shadewright_ir::{Loop, Shader};
use wgpu::BufferUsages;

use crate::device::Device;
use crate::surface::Tile;

/// The stored rows of a tile, in the order of the picture's, are `row ^ row_mask`.
pub fn row_mask(rows: Direction) -> u32 {
    match rows {
        Direction::Down => 0,
        Direction::Up => 0x7fff,
    }
}

/// For the words of all the draws on one tile.
pub fn buffer(device: &Device, words: u32) -> wgpu::Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
    device.empty_buffer(usage, 4 * words as usize)
}

/// Finishes the device's commands first.
pub fn read(device: &mut Device, buffer: &wgpu::Buffer) -> Result<Vec<u32>, RenderError> {
    device.download(
        buffer.size() as usize,
        |encoder, to| encoder.copy_buffer_to_buffer(buffer, 0, to, 0, None),
        bytemuck::pod_collect_to_vec,
    )
}

/// The earliest overrun of the draw whose words start `words`.
pub fn earliest<'a>(
    words: &[u32],
    shader: &'a Shader,
    reflection: &Reflection,
    tile: &Tile,
) -> Option<(&'a Loop, Invocation)> {
    Stage::BOTH.into_iter().find_map(|stage| {
        let (&rank, by_loop) = words[reflection.overrun_offset(stage) as usize..].split_first()?;
        let place = (rank != 0).then_some(!rank)?;
        let mut loops = stage.loops(shader).into_iter().zip(by_loop);
        let (repeat, _) = loops.find(|(_, earliest)| **earliest == rank)?;
        if stage == Stage::Vertex {
            return Some((repeat, Invocation::Vertex(place)));
        }
        let (column, row) = (place & 0xffff, (place >> 16) ^ row_mask(tile.rows));
        let row = match tile.rows {
            Direction::Down => row,
            Direction::Up => tile.canvas.size.height - 1 - row,
        };
        let pixel = Invocation::Pixel(tile.canvas.x + column, tile.canvas.y + row);
        Some((repeat, pixel))
    })
}
