//! A path drawn with a pen.

use glam::Vec2;

/// A mitre longer than this many half widths is cut off, or a hairpin would throw a spike across the picture.
const LONGEST_MITRE: f32 = 16.0;

/// Replaces `edge` with the two sides of a mitred stroke, and adds the triangles between them.
pub(super) fn stroke(
    points: &mut Vec<Vec2>,
    closed: bool,
    width: f32,
    edge: &mut Vec<Vec2>,
    indices: &mut Vec<u32>,
) {
    edge.clear();
    points.dedup();
    // A line that ends where it began is joined there, as in LÖVE.
    let returns = points.len() > 2 && points.first() == points.last();
    if returns {
        points.pop();
    }
    let (count, closed) = (points.len(), closed || returns);
    if count < 2 {
        return;
    }
    let normal = |from: usize| {
        (points[(from + 1) % count] - points[from])
            .normalize_or_zero()
            .perp()
    };
    let mut add = |point: Vec2, side: Vec2| {
        edge.extend([point + side * width / 2.0, point - side * width / 2.0])
    };
    for (at, &point) in points.iter().enumerate() {
        let before = normal(if closed || at > 0 {
            (at + count - 1) % count
        } else {
            at
        });
        let after = if closed || at + 1 < count {
            normal(at)
        } else {
            before
        };
        let agreement = 1.0 + before.dot(after);
        if agreement > 2.0 / (LONGEST_MITRE * LONGEST_MITRE) {
            add(point, (before + after) / agreement);
        } else {
            add(point, before);
            add(point, after);
        }
    }
    if closed {
        edge.extend_from_within(..2);
    }
    for at in (0..edge.len() as u32 - 2).step_by(2) {
        indices.extend([at, at + 1, at + 2, at + 2, at + 1, at + 3]);
    }
}
