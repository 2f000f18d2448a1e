//! Cuts primitives to the near and far planes, and to a guard band far outside the picture.

use shadewright_frame::Size;

/// How far the guard band reaches from the picture's centre, in pixels. Products of two
/// coordinates then fit in 64 bits.
const GUARD_BAND: f32 = (1 << 19) as f32;

const PLANES: usize = 6;

#[derive(Clone, Copy)]
pub struct ClipVolume {
    /// In clip space, along each axis.
    reach: [f32; 3],
}

impl ClipVolume {
    pub fn new(size: Size) -> Self {
        Self {
            reach: [
                2.0 * GUARD_BAND / size.width as f32,
                2.0 * GUARD_BAND / size.height as f32,
                1.0,
            ],
        }
    }

    pub fn contains(&self, vertex: &[f32]) -> bool {
        let w = vertex[3];
        w > 0.0
            && w < f32::MAX / GUARD_BAND / 2.0
            && (0..3).all(|axis| vertex[axis].abs() <= self.reach[axis] * w)
    }

    /// Positive inside.
    fn distance(&self, plane: usize, vertex: &[f32]) -> f64 {
        let (axis, sign) = (plane / 2, [1.0, -1.0][plane % 2]);
        f64::from(self.reach[axis]) * f64::from(vertex[3]) + sign * f64::from(vertex[axis])
    }

    /// What is inside of a polygon, or of a line if there are two corners. It may be nothing.
    pub fn cut(&self, corners: &[&[f32]]) -> Vec<Vec<f32>> {
        let is_drawable =
            |vertex: &[f32]| vertex[..4].iter().all(|coordinate| coordinate.is_finite());
        let is_outside = |plane| {
            corners
                .iter()
                .all(|corner| self.distance(plane, corner) < 0.0)
        };
        if !corners.iter().all(|corner| is_drawable(corner)) || (0..PLANES).any(is_outside) {
            return Vec::new();
        }
        let is_line = corners.len() == 2;
        let mut corners: Vec<Vec<f32>> = corners.iter().map(|corner| corner.to_vec()).collect();
        for plane in (0..PLANES).rev() {
            let mut kept = Vec::new();
            for (index, from) in corners.iter().enumerate() {
                let to = &corners[(index + 1) % corners.len()];
                let (here, there) = (self.distance(plane, from), self.distance(plane, to));
                kept.extend((here >= 0.0).then(|| from.clone()));
                if (here >= 0.0) != (there >= 0.0) && !(is_line && index == 1) {
                    // Always from the inside, so that neighbours cut their shared edge alike.
                    kept.push(if here >= 0.0 {
                        between(from, to, here / (here - there))
                    } else {
                        between(to, from, there / (there - here))
                    });
                }
            }
            corners = kept;
        }
        if corners.iter().all(|corner| corner[3] > 0.0) {
            corners
        } else {
            Vec::new()
        }
    }
}

fn between(from: &[f32], to: &[f32], fraction: f64) -> Vec<f32> {
    let mix = |(&from, &to): (&f32, &f32)| {
        if from == to {
            from
        } else {
            (f64::from(from) + (f64::from(to) - f64::from(from)) * fraction) as f32
        }
    };
    from.iter().zip(to).map(mix).collect()
}
