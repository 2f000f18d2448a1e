//! Wavefront OBJ files: every object's faces, without materials.

use std::path::Path;

use glam::{Vec2, Vec3};
use tobj::{LoadError, LoadOptions};

use super::{Solid, Vertex};
use crate::triangulate;

pub(super) fn read(bytes: &[u8]) -> Result<Solid, String> {
    let text = statements(&encoding_rs::UTF_8.decode(bytes).0)?;
    let options = LoadOptions {
        triangulate: false,
        ..tobj::GPU_LOAD_OPTIONS
    };
    let no_materials = |_: &Path| Ok(Default::default());
    let loaded = tobj::load_obj_buf(&mut text.as_bytes(), &options, no_materials);
    let (models, _) = loaded.map_err(|cause| match cause {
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
        solid.vertices.extend(vertices(&mesh));
        let mut corners = mesh.indices.iter().map(|index| base + index);
        // A mesh of triangles alone lists no sizes.
        for &size in &mesh.face_arities {
            let face: Vec<u32> = corners.by_ref().take(size as usize).collect();
            add_face(&mut solid, &face);
        }
        solid.indices.extend(corners);
    }
    Ok(solid)
}

/// The statements that make faces, one to a line, without comments. `tobj` takes no other form,
/// and would fill a polyline as a face.
fn statements(text: &str) -> Result<String, String> {
    let (mut kept, mut statement) = (String::new(), String::new());
    let lines = text.lines().flat_map(|line| line.split('\r'));
    for (line, number) in lines.chain([""]).zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if line.ends_with('\\') {
            continue;
        }
        match statement.split_whitespace().next() {
            Some("v" | "vt" | "vn") if statement.contains(',') => {
                return Err(format!(
                    "line {number} has a comma; write numbers with a decimal point, and spaces between them"
                ));
            }
            Some("v" | "vt" | "vn" | "f" | "o" | "g") => kept.extend([&statement, "\n"]),
            _ => {}
        }
        statement.clear();
    }
    Ok(kept)
}

fn vertices(mesh: &tobj::Mesh) -> impl Iterator<Item = Vertex> {
    /// A list that only some faces use does not line up with the positions.
    fn nth<const N: usize>(list: &[f32], at: usize, count: usize) -> Option<[f32; N]> {
        (list.len() == count * N).then(|| list.as_chunks().0[at])
    }
    let count = mesh.positions.len() / 3;
    (0..count).map(move |at| Vertex {
        position: Vec3::from_slice(&mesh.positions[at * 3..]),
        normal: nth(&mesh.normals, at, count).map_or(Vec3::ZERO, Vec3::from_array),
        uv: nth(&mesh.texcoords, at, count).map_or(Vec2::ZERO, Vec2::from_array),
        colour: (nth(&mesh.vertex_color, at, count).map_or(Vec3::ONE, Vec3::from_array))
            .extend(1.0),
    })
}

/// Fills a face as it looks from straight ahead.
fn add_face(solid: &mut Solid, face: &[u32]) {
    let position = |corner: &u32| solid.vertices[*corner as usize].position;
    let places = || (face.iter()).map(|corner| position(corner) - position(&face[0]));
    let normal: Vec3 = places()
        .zip(places().skip(1))
        .map(|(a, b)| a.cross(b))
        .sum();
    let (across, up) = normal.normalize_or(Vec3::Z).any_orthonormal_pair();
    let points: Vec<Vec2> = places()
        .map(|place| Vec2::new(place.dot(across), place.dot(up)))
        .collect();
    let mut triangles = Vec::new();
    triangulate::fill(&points, &mut triangles);
    (solid.indices).extend(triangles.iter().map(|&corner| face[corner as usize]));
}
