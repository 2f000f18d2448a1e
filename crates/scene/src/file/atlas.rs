//! Packing images onto one texture page, in shelves.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use shadewright_frame::{Image, Pixels, Size};

use crate::picture::{Cell, LONGEST_SIDE, Picture};

/// How a page is laid out.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// `None` is the smallest power of two that will do.
    pub size: Option<Size>,
    /// Whether transparent margins are left off.
    pub crop: bool,
    /// How many times each image's edge is repeated.
    pub padding: u32,
}

/// The part of an image that goes on the page.
#[derive(Clone, Copy)]
struct Part {
    corner: UVec2,
    size: UVec2,
}

fn sides(size: Size) -> UVec2 {
    UVec2::new(size.width, size.height)
}

fn places(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// The box around all that is not transparent; one pixel if there is nothing.
fn visible(image: &Image) -> Part {
    let shown = places(sides(image.size())).filter(|at| image.colour(at.x, at.y)[3] > 0.0);
    let bounds = shown
        .map(|at| (at, at))
        .reduce(|(low, high), (at, _)| (low.min(at), high.max(at)));
    let (low, high) = bounds.unwrap_or_default();
    Part {
        corner: low,
        size: high - low + 1,
    }
}

impl Picture {
    /// The colours of the pixels that cropping would take off.
    pub fn margins(&self) -> impl Iterator<Item = [f32; 4]> {
        self.images().iter().flat_map(|image| {
            let Part { corner, size } = visible(image);
            let is_lost = move |at: &UVec2| at.cmplt(corner).any() || at.cmpge(corner + size).any();
            places(sides(image.size()))
                .filter(is_lost)
                .map(|at| image.colour(at.x, at.y))
        })
    }
}

/// The corner of each box on a page of that size, if all fit. Boxes of one height keep their order.
fn shelve(boxes: &[UVec2], page: UVec2) -> Option<Vec<UVec2>> {
    let mut order: Vec<usize> = (0..boxes.len()).collect();
    order.sort_by_key(|&at| std::cmp::Reverse(boxes[at].y));
    let mut corners = vec![UVec2::ZERO; boxes.len()];
    let (mut next, mut bottom) = (UVec2::ZERO, 0);
    for at in order {
        if next.x + boxes[at].x > page.x {
            next = UVec2::new(0, bottom);
        }
        if (next + boxes[at]).cmpgt(page).any() {
            return None;
        }
        corners[at] = next;
        bottom = bottom.max(next.y + boxes[at].y);
        next.x += boxes[at].x;
    }
    Some(corners)
}

/// The page, and where each image is on it. An error continues a sentence about the page.
pub(crate) fn pack(
    images: &[Arc<Image>],
    Layout {
        size,
        crop,
        padding,
    }: Layout,
) -> Result<(Image, Vec<Cell>), String> {
    if size.is_some_and(|size| sides(size).max_element() > LONGEST_SIDE) || padding > LONGEST_SIDE {
        return Err(format!(
            "is too large: each side can be at most {LONGEST_SIDE}"
        ));
    }
    let whole = |image: &Image| Part {
        corner: UVec2::ZERO,
        size: sides(image.size()),
    };
    let parts: Vec<Part> = images
        .iter()
        .map(|image| if crop { visible(image) } else { whole(image) })
        .collect();
    let boxes: Vec<UVec2> = parts.iter().map(|part| part.size + 2 * padding).collect();
    let candidates: Vec<UVec2> = match size {
        Some(size) => vec![sides(size)],
        None => (0..=LONGEST_SIDE.ilog2())
            .map(|power| UVec2::splat(1 << power))
            .collect(),
    };
    let Some((page, corners)) = candidates
        .iter()
        .find_map(|&page| Some((page, shelve(&boxes, page)?)))
    else {
        let UVec2 { x, y } = candidates[candidates.len() - 1];
        return Err(format!(
            "cannot hold its images in {x}x{y} with a padding of {padding}"
        ));
    };
    let size = Size::new(page.x, page.y);
    let mut pixels = vec![[0; 4]; size.area()];
    let mut cells = Vec::new();
    for ((image, part), corner) in images.iter().zip(parts).zip(corners) {
        for at in places(part.size + 2 * padding) {
            let from = part.corner + at.saturating_sub(UVec2::splat(padding)).min(part.size - 1);
            let to = corner + at;
            pixels[(to.y * page.x + to.x) as usize] = image
                .colour(from.x, from.y)
                .map(|channel| (channel * 255.0).round() as u8);
        }
        cells.push(Cell {
            size: sides(image.size()).as_vec2(),
            kept: [part.corner.as_vec2(), (part.corner + part.size).as_vec2()],
            offset: corner.as_vec2() + Vec2::splat(padding as f32) - part.corner.as_vec2(),
        });
    }
    Ok((Image::new(size, Pixels::Bytes(pixels)), cells))
}
