//! Filling a polygon with triangles, by clipping ears.

use glam::Vec2;

/// Adds triangles that cover the polygon once. One that crosses itself is covered roughly.
pub(super) fn fill(points: &[Vec2], indices: &mut Vec<u32>) {
    let count = points.len();
    if count < 3 {
        return;
    }
    let bend =
        |a: usize, b: usize, c: usize| (points[b] - points[a]).perp_dot(points[c] - points[b]);
    let winding = (1..count - 1)
        .map(|at| bend(0, at, at + 1))
        .sum::<f32>()
        .signum();
    let bend = |a: usize, b: usize, c: usize| bend(a, b, c) * winding;
    let repeats = |at: usize| points[at] == points[(at + 1) % count];
    if (0..count).all(|at| !repeats(at) && bend(at, (at + 1) % count, (at + 2) % count) >= 0.0) {
        return indices.extend((1..count as u32 - 1).flat_map(|at| [0, at, at + 1]));
    }
    let mut ring: Vec<usize> = (0..count).filter(|&at| !repeats(at)).collect();
    let (mut at, mut misses) = (0, 0);
    while ring.len() > 2 {
        let [a, b, c] = [0, 1, 2].map(|step| ring[(at + step) % ring.len()]);
        let is_inside = |&other: &usize| {
            [a, b, c]
                .iter()
                .all(|&corner| points[corner] != points[other])
                && [(a, b), (b, c), (c, a)]
                    .iter()
                    .all(|&(from, to)| bend(from, to, other) >= 0.0)
        };
        let turn = bend(a, b, c);
        // A whole round with no ear means that it crosses itself; the rest then becomes a fan.
        let stuck = misses > ring.len();
        if stuck || turn == 0.0 || turn > 0.0 && !ring.iter().any(is_inside) {
            indices.extend([a, b, c].map(|corner| corner as u32));
            ring.remove((at + 1) % ring.len());
            misses = if stuck { misses } else { 0 };
        } else {
            misses += 1;
        }
        at = (at + usize::from(!stuck)) % ring.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::angle::turn;

    #[test]
    fn triangles_add_up_to_the_area_of_a_jagged_polygon() {
        for (corners, direction) in (3..60).flat_map(|corners| [(corners, 1.0), (corners, -1.0)]) {
            let radius = |at: u32| (1 + at * at * 7 % 11) as f32;
            let mut points: Vec<_> = (0..corners)
                .map(|at| turn(direction * at as f32 / corners as f32) * radius(at))
                .collect();
            points.push(points[0]);
            let area: f32 = points
                .windows(2)
                .map(|pair| pair[0].perp_dot(pair[1]))
                .sum();
            let mut indices = Vec::new();
            fill(&points, &mut indices);
            let doubled = |triangle: &[u32]| {
                let [a, b, c] = [0, 1, 2].map(|corner| points[triangle[corner] as usize]);
                (b - a).perp_dot(c - a).abs()
            };
            let covered: f32 = indices.chunks(3).map(doubled).sum();
            assert!(
                (covered - area.abs()).abs() < 1e-2,
                "{corners} corners: {covered} for {area}"
            );
        }
    }
}
