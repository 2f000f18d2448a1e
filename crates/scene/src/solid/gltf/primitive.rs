//! One primitive's triangles, morphed and posed as its node has them.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::Primitive;
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};

use super::accessor::{Buffers, MOST_ELEMENTS};
use crate::solid::{Solid, Vertex};

/// What a node does to its mesh.
pub(super) struct Pose<'a> {
    /// From the node to the world.
    pub matrix: Mat4,
    /// How much of each morph target is added.
    pub morph_weights: &'a [f32],
    /// From the mesh to the world by each joint of its skin. These take the place of `matrix`.
    pub joints: &'a [Mat4],
}

pub(super) fn add(
    solid: &mut Solid,
    primitive: &Primitive<'_>,
    pose: &Pose<'_>,
    buffers: &Buffers<'_>,
) -> Result<(), String> {
    let mut vertices = vertices(primitive, buffers)?;
    for (target, &weight) in primitive.morph_targets().zip(pose.morph_weights) {
        if weight != 0.0 {
            for (vertex, step) in vertices.iter_mut().zip(buffers.read(target.positions())?) {
                vertex.position += weight * Vec3::from_array(step);
            }
            for (vertex, step) in vertices.iter_mut().zip(buffers.read(target.normals())?) {
                vertex.normal += weight * Vec3::from_array(step);
            }
        }
    }
    let skinned = skin(primitive, pose.joints, buffers)?;
    for (at, vertex) in vertices.iter_mut().enumerate() {
        let matrix = skinned.get(at).unwrap_or(&pose.matrix);
        vertex.position = matrix.transform_point3(vertex.position);
        vertex.normal = Mat3::from_mat4(*matrix).inverse().transpose() * vertex.normal;
    }
    let base = solid.vertices.len() as u32;
    let mirrored = pose.matrix.as_dmat4().determinant() < 0.0;
    let wound = triangles(primitive, vertices.len(), buffers)?
        .into_iter()
        .flat_map(|[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
    let before = solid.indices.len();
    solid.indices.extend(wound.map(|index| base + index));
    if solid.indices.len() > before {
        solid.vertices.extend(vertices);
    }
    if solid.vertices.len().max(solid.indices.len()) > MOST_ELEMENTS {
        return Err(format!(
            "it has more than the limit of {MOST_ELEMENTS} vertices or indices"
        ));
    }
    Ok(())
}

fn vertices(primitive: &Primitive<'_>, buffers: &Buffers<'_>) -> Result<Vec<Vertex>, String> {
    let get = |semantic| primitive.get(&semantic);
    let normals = buffers.read(get(Semantic::Normals))?;
    let uvs = buffers.read(get(Semantic::TexCoords(0)))?;
    let colours = match get(Semantic::Colors(0)) {
        Some(opaque) if opaque.dimensions() == Dimensions::Vec3 => (buffers.read(Some(opaque))?)
            .into_iter()
            .map(|[red, green, blue]| [red, green, blue, 1.0])
            .collect(),
        other => buffers.read(other)?,
    };
    let material = primitive.material().pbr_metallic_roughness();
    let base_colour = Vec4::from(material.base_color_factor());
    let positions = buffers.read(get(Semantic::Positions))?.into_iter();
    let vertices = positions.enumerate().map(|(at, position)| Vertex {
        position: Vec3::from_array(position),
        normal: normals
            .get(at)
            .copied()
            .map_or(Vec3::ZERO, Vec3::from_array),
        uv: uvs.get(at).map_or(Vec2::Y, |&[u, v]| Vec2::new(u, 1.0 - v)),
        colour: base_colour * colours.get(at).copied().map_or(Vec4::ONE, Vec4::from_array),
    });
    Ok(vertices.collect())
}

/// Each vertex's mixture of its joints; none if the primitive has no skin.
fn skin(
    primitive: &Primitive<'_>,
    joints: &[Mat4],
    buffers: &Buffers<'_>,
) -> Result<Vec<Mat4>, String> {
    if joints.is_empty() {
        return Ok(Vec::new());
    }
    let picks = buffers.read::<4>(primitive.get(&Semantic::Joints(0)))?;
    let weights = buffers.read::<4>(primitive.get(&Semantic::Weights(0)))?;
    let mixture = |(picks, weights): ([f32; 4], [f32; 4])| {
        // As in Three.js, weights are made to add up to 1, and no weight means the first joint.
        let shares = match weights.iter().sum::<f32>() {
            0.0 => [1.0, 0.0, 0.0, 0.0],
            total => weights.map(|weight| weight / total),
        };
        let used = picks.into_iter().zip(shares).filter(|it| it.1 != 0.0);
        let terms = used.map(|(pick, share)| Some(*joints.get(pick as usize)? * share));
        (terms.sum::<Option<Mat4>>()).ok_or("a vertex names a joint that does not exist".into())
    };
    picks.into_iter().zip(weights).map(mixture).collect()
}

fn triangles(
    primitive: &Primitive<'_>,
    vertex_count: usize,
    buffers: &Buffers<'_>,
) -> Result<Vec<[u32; 3]>, String> {
    let order: Vec<u32> = match primitive.indices() {
        Some(indices) if indices.data_type() == DataType::F32 => {
            return Err("its indices are not whole numbers".into());
        }
        None => (0..vertex_count as u32).collect(),
        indices => (buffers.read(indices)?.into_iter())
            .map(|[index]| index as u32)
            .collect(),
    };
    if order.iter().any(|&index| index as usize >= vertex_count) {
        return Err("a triangle names a vertex that does not exist".into());
    }
    let threes = order.windows(3);
    Ok(match primitive.mode() {
        Mode::Triangles => order.as_chunks().0.to_vec(),
        Mode::TriangleStrip => threes
            .enumerate()
            .map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]])
            .collect(),
        Mode::TriangleFan => threes.map(|three| [order[0], three[1], three[2]]).collect(),
        _ => Vec::new(),
    })
}
