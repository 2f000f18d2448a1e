//! Cameras and rotations as matrices.

use glam::{Affine2, Mat2, Mat4, Vec2, Vec3, Vec4};
use shadewright_engines::Camera;
use shadewright_frame::Size;

use super::extent;
use crate::Orbit;
use crate::angle::turn;
use crate::model::{Fit, FlatCamera, SolidCamera};
use crate::numbers::Evaluation;

/// A turn by so many degrees, clockwise where y runs down.
#[inline]
pub(super) fn flat_rotation(degrees: f32) -> Mat2 {
    let Vec2 { x: cos, y: sin } = turn(degrees / 360.0);
    Mat2::from_cols_array(&[cos, sin, -sin, cos])
}

/// Turns about z, then y, then x, which is Three.js's default order.
pub(crate) fn rotation(degrees: Vec3) -> Mat4 {
    let [x, y, z] = degrees.to_array().map(|degrees| turn(degrees / 360.0));
    let axes = |a: [f32; 3], b: [f32; 3], c: [f32; 3]| {
        Mat4::from_mat3(glam::Mat3::from_cols_array_2d(&[a, b, c]))
    };
    axes([1.0, 0.0, 0.0], [0.0, x.x, x.y], [0.0, -x.y, x.x])
        * axes([y.x, 0.0, -y.y], [0.0, 1.0, 0.0], [y.y, 0.0, y.x])
        * axes([z.x, z.y, 0.0], [-z.y, z.x, 0.0], [0.0, 0.0, 1.0])
}

/// The same move in 3D, with z left alone.
pub(super) fn widened(flat: Affine2) -> Mat4 {
    let direction = |axis: Vec2| axis.extend(0.0).extend(0.0);
    Mat4::from_cols(
        direction(flat.matrix2.x_axis),
        direction(flat.matrix2.y_axis),
        Vec4::Z,
        flat.translation.extend(0.0).extend(1.0),
    )
}

impl FlatCamera {
    /// From the world to the pixels of a target of that size.
    pub(super) fn at(&self, target: Size, evaluation: &mut Evaluation<'_>) -> Affine2 {
        let target = extent(target);
        let view = self
            .view
            .as_ref()
            .map_or(target, |view| view.get(evaluation).into());
        let centre = self
            .centre
            .as_ref()
            .map_or(view / 2.0, |centre| centre.get(evaluation).into());
        let stretch = target / view;
        let scale = match self.fit {
            Fit::Contain => Vec2::splat(stretch.min_element()),
            Fit::Cover => Vec2::splat(stretch.max_element()),
            Fit::Width => Vec2::splat(stretch.x),
            Fit::Height => Vec2::splat(stretch.y),
            Fit::Stretch => stretch,
        };
        let matrix2 = Mat2::from_diagonal(scale * self.zoom.number(evaluation))
            * flat_rotation(-self.rotation.number(evaluation));
        Affine2 {
            matrix2,
            translation: target / 2.0 - matrix2 * centre,
        }
    }
}

impl SolidCamera {
    pub(crate) fn at(&self, target: Size, orbit: Orbit, evaluation: &mut Evaluation<'_>) -> Camera {
        let [eye, centre, up] =
            [&self.eye, &self.target, &self.up].map(|value| Vec3::from(value.get(evaluation)));
        let eye = orbit.moved(eye, centre, up);
        let forward = (centre - eye).normalize_or(Vec3::NEG_Z);
        // Looking straight along `up` leaves the roll open; -z is then at the top, as on a map.
        let usable = |up: &Vec3| forward.cross(*up).length_squared() > 1e-12;
        let up = [up, Vec3::Z * forward.y]
            .into_iter()
            .find(usable)
            .unwrap_or(Vec3::Y);
        let aspect = target.width as f32 / target.height as f32;
        let (near, far) = (self.near.number(evaluation), self.far.number(evaluation));
        let projection = if let Some(height) = &self.height {
            let top = height.number(evaluation) / 2.0;
            Mat4::orthographic_rh_gl(-top * aspect, top * aspect, -top, top, near, far)
        } else {
            let half = turn(self.fov.number(evaluation) / 720.0);
            let zoom = half.x / half.y;
            Mat4::from_cols(
                Vec4::X * (zoom / aspect),
                Vec4::Y * zoom,
                Vec4::new(0.0, 0.0, (near + far) / (near - far), -1.0),
                Vec4::Z * (2.0 * near * far / (near - far)),
            )
        };
        Camera {
            view: Mat4::look_to_rh(eye, forward, up),
            projection,
        }
    }
}
