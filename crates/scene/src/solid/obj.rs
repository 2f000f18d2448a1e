//! Wavefront OBJ files: every object's triangles, without materials.

use std::path::Path;

use glam::{Vec2, Vec3};
use tobj::LoadError;

use super::{Solid, Vertex};

pub(super) fn read(bytes: &[u8]) -> Result<Solid, String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let no_materials = |_: &Path| Ok(Default::default());
    let (models, _) = tobj::load_obj_buf(
        &mut text.as_bytes(),
        &tobj::GPU_LOAD_OPTIONS,
        no_materials,
    )
    .map_err(|cause| match cause {
        LoadError::PositionParseError => "a `v` line does not have three numbers".into(),
        LoadError::NormalParseError => "a `vn` line does not have three numbers".into(),
        LoadError::TexcoordParseError => "a `vt` line does not have two numbers".into(),
        LoadError::FaceParseError => "an `f` line is not a list of vertices".into(),
        LoadError::FaceVertexOutOfBounds => "a face names a vertex that does not exist".into(),
        other => other.to_string(),
    })?;
    let mut solid = Solid::triangles();
    for tobj::Model { mesh, .. } in models {
        let base = solid.vertices.len() as u32;
        let count = mesh.positions.len() / 3;
        // A list that only some faces use no longer lines up with the positions.
        let three = |list: &[f32], at: usize| {
            (list.len() == count * 3).then(|| Vec3::from_slice(&list[at * 3..]))
        };
        solid.vertices.extend((0..count).map(|at| {
            Vertex {
                position: Vec3::from_slice(&mesh.positions[at * 3..]),
                normal: three(&mesh.normals, at).unwrap_or(Vec3::ZERO),
                uv: if mesh.texcoords.len() == count * 2 {
                    Vec2::from_slice(&mesh.texcoords[at * 2..])
                } else {
                    Vec2::ZERO
                },
                colour: three(&mesh.vertex_color, at)
                    .unwrap_or(Vec3::ONE)
                    .extend(1.0),
            }
        }));
        solid
            .indices
            .extend(mesh.indices.iter().map(|index| base + index));
    }
    Ok(solid)
}
