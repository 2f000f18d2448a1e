//! Filling a polygon with triangles.

use earcut::Earcut;
use glam::Vec2;

/// Adds triangles that cover the polygon once, and turn the way that it does. One that crosses
/// itself is covered roughly.
pub(crate) fn fill(points: &[Vec2], indices: &mut Vec<u32>) {
    let count = points.len();
    if count < 3 {
        return;
    }
    let bend =
        |a: usize, b: usize, c: usize| (points[b] - points[a]).perp_dot(points[c] - points[b]);
    let area: f32 = (1..count - 1).map(|at| bend(0, at, at + 1)).sum();
    let is_convex_at = |at: usize| {
        let next = (at + 1) % count;
        points[at] != points[next] && bend(at, next, (at + 2) % count) * area.signum() >= 0.0
    };
    if !area.is_finite() || (0..count).all(is_convex_at) {
        return indices.extend((1..count as u32 - 1).flat_map(|at| [0, at, at + 1]));
    }
    let mut ears: Vec<usize> = Vec::new();
    let corners = points.iter().map(|point| point.as_dvec2().to_array());
    Earcut::new().earcut(corners, &[], &mut ears);
    for &[a, b, c] in ears.as_chunks().0 {
        let is_reversed = bend(a, b, c) * area.signum() < 0.0;
        indices.extend(if is_reversed { [a, c, b] } else { [a, b, c] }.map(|at| at as u32));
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
