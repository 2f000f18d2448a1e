//! Which rows of a picture are searched.

use shadewright_frame::{Rect, Size};
use shadewright_ir::{Node, Program};

/// About how many operations one search of a pass may take.
const BUDGET: usize = 1 << 30;
/// A loop's length is not known, so a program that has one counts as this many times longer.
const ROUNDS: usize = 64;
const FEWEST_PIXELS: usize = 1 << 12;
const MOST_PIXELS: usize = 1 << 20;
const FEWEST_STRIPS: u32 = 4;

/// All of a picture if it is quick to search, and else pairs of rows from its top to its bottom.
pub(super) fn strips<'a>(size: Size, programs: impl Iterator<Item = &'a Program>) -> Vec<Rect> {
    let work = programs.map(work).max().unwrap_or(1);
    let pixels = (BUDGET / work).clamp(FEWEST_PIXELS, MOST_PIXELS);
    let count = ((pixels / size.width as usize / 2) as u32).max(FEWEST_STRIPS);
    let pairs = size.height.div_ceil(2);
    if count >= pairs {
        return vec![size.into()];
    }
    let strip = |index: u32| {
        let y = 2 * (index * (pairs - 1) / (count - 1));
        let size = Size::new(size.width, 2.min(size.height - y));
        Rect { x: 0, y, size }
    };
    (0..count).map(strip).collect()
}

fn work(program: &Program) -> usize {
    const SAMPLE: usize = 40;
    let (mut work, mut rounds) = (1, 1);
    program.body.for_each_node(&mut |node| match node {
        Node::Loop(_) => rounds = ROUNDS,
        Node::Sample(_) => work += SAMPLE,
        _ => work += 1,
    });
    work * rounds
}
