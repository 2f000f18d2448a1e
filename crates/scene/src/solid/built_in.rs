//! The built-in meshes, each 2 units across. Their UVs run as those of Three.js's shapes do.

use glam::{Vec2, Vec3};

use super::{Solid, Vertex};
use crate::angle::turn;

type Make = fn() -> Solid;

pub(super) const ALL: [(&str, Make); 4] = [
    ("sphere", sphere),
    ("cube", cube),
    ("torus", torus),
    ("plane", plane),
];

impl Solid {
    /// Adds a grid of quads. `place` gives the position and normal at a UV.
    fn with_grid(mut self, columns: u32, rows: u32, place: impl Fn(Vec2) -> (Vec3, Vec3)) -> Self {
        let base = self.vertices.len() as u32;
        for (row, column) in
            (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column)))
        {
            let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
            let (position, normal) = place(uv);
            self.vertices.push(Vertex::new(position, normal, uv));
            if row < rows && column < columns {
                let low = base + row * (columns + 1) + column;
                let high = low + columns + 1;
                self.indices
                    .extend([high, low, high + 1, low, low + 1, high + 1]);
            }
        }
        self
    }
}

fn sphere() -> Solid {
    Solid::triangles().with_grid(64, 32, |uv| {
        let (around, down) = (turn(uv.x), turn((1.0 - uv.y) / 2.0));
        let position = Vec3::new(-around.x * down.y, down.x, around.y * down.y);
        (position, position)
    })
}

fn cube() -> Solid {
    let faces = [
        (Vec3::X, Vec3::Y),
        (Vec3::NEG_X, Vec3::Y),
        (Vec3::Y, Vec3::NEG_Z),
        (Vec3::NEG_Y, Vec3::Z),
        (Vec3::Z, Vec3::Y),
        (Vec3::NEG_Z, Vec3::Y),
    ];
    faces
        .into_iter()
        .fold(Solid::triangles(), |cube, (normal, up)| {
            cube.with_grid(1, 1, |uv| {
                (
                    normal + up.cross(normal) * (uv.x * 2.0 - 1.0) + up * (uv.y * 2.0 - 1.0),
                    normal,
                )
            })
        })
}

fn torus() -> Solid {
    const TUBE: f32 = 0.3;
    Solid::triangles().with_grid(64, 32, |uv| {
        let (outwards, tube) = (turn(uv.x).extend(0.0), turn(uv.y));
        let normal = outwards * tube.x + Vec3::Z * tube.y;
        (outwards * (1.0 - TUBE) + normal * TUBE, normal)
    })
}

/// It has many vertices, for vertex shaders to move.
fn plane() -> Solid {
    Solid::triangles().with_grid(64, 64, |uv| ((uv * 2.0 - 1.0).extend(0.0), Vec3::Z))
}
