//! glTF files: the triangles of the default scene at rest, with their base colours.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine as _;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::{Mode, Semantic};
use gltf::{Accessor, Gltf, Primitive, buffer};
use shadewright_source::Files;

use super::{Solid, Vertex};
use crate::picture::read_bytes;

/// The most vertices, and the most indices, once every node has its copy.
const MOST_ELEMENTS: usize = 1 << 24;

pub(super) fn read(files: &dyn Files, path: &Path, bytes: &[u8]) -> Result<Solid, String> {
    let file = parse(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let load = |buffer: gltf::Buffer<'_>| match buffer.source() {
        buffer::Source::Bin => file
            .blob
            .as_deref()
            .map(Cow::Borrowed)
            .ok_or("its binary part is missing".to_owned()),
        buffer::Source::Uri(uri) => resolve(files, folder, uri).map(Cow::Owned),
    };
    let buffers: Vec<_> = file.buffers().map(load).collect::<Result<_, _>>()?;
    let mut solid = Solid::triangles();
    let Some(scene) = file.default_scene().or_else(|| file.scenes().next()) else {
        for primitive in file.meshes().flat_map(|mesh| mesh.primitives()) {
            add(&mut solid, &primitive, Mat4::IDENTITY, &buffers)?;
        }
        return Ok(solid);
    };
    let mut seen = vec![false; file.nodes().len()];
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = waiting.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(format!(
                "node {} has two parents, or is inside itself",
                node.index()
            ));
        }
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            add(&mut solid, &primitive, matrix, &buffers)?;
        }
        waiting.extend(node.children().map(|child| (child, matrix)));
    }
    Ok(solid)
}

/// Checks first what the library's own validation takes for granted.
fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    const HEADER: usize = 12;
    if let Some(header) = bytes
        .first_chunk::<HEADER>()
        .filter(|header| header.starts_with(b"glTF"))
    {
        let length = u32::from_le_bytes([header[8], header[9], header[10], header[11]]) as usize;
        if !(HEADER..=bytes.len()).contains(&length) {
            return Err("the file is cut short".into());
        }
    }
    let Gltf { document, blob } =
        Gltf::from_slice_without_validation(bytes).map_err(|cause| match cause {
            gltf::Error::Deserialize(cause) if cause.is_eof() => "the file is cut short".into(),
            other => other.to_string(),
        })?;
    let mut json = document.into_json();
    // Extensions for materials, textures and lights leave the triangles as they are.
    let changes_meshes = |name: &&String| name.to_lowercase().contains("mesh");
    if let Some(extension) = json.extensions_required.iter().find(changes_meshes) {
        return Err(format!(
            "it needs {extension}; export it without compression"
        ));
    }
    json.extensions_required.clear();
    let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
    if primitives
        .flat_map(|primitive| primitive.attributes.values())
        .any(|index| index.value() >= json.accessors.len())
    {
        return Err("a mesh names an accessor that does not exist".into());
    }
    let document = gltf::Document::from_json(json).map_err(|cause| cause.to_string())?;
    Ok(Gltf { document, blob })
}

fn resolve(files: &dyn Files, folder: &Path, uri: &str) -> Result<Vec<u8>, String> {
    if let Some((_, data)) = uri
        .strip_prefix("data:")
        .and_then(|rest| rest.split_once(','))
    {
        return base64::prelude::BASE64_STANDARD
            .decode(data)
            .map_err(|cause| format!("an embedded buffer is damaged: {cause}"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    read_bytes(files, &folder.join(&*name)).map_err(|error| error.message)
}

/// Checks that an accessor has one of these types and lies inside its buffer; the readers panic otherwise.
fn check(
    accessor: &Accessor<'_>,
    shapes: &[Dimensions],
    types: &[DataType],
    buffers: &[Cow<'_, [u8]>],
) -> Result<(), String> {
    let problem = |what: &str| Err(format!("accessor {} {what}", accessor.index()));
    if !shapes.contains(&accessor.dimensions()) || !types.contains(&accessor.data_type()) {
        return problem("has the wrong type for its use");
    }
    let Some(view) = accessor.view().filter(|_| accessor.sparse().is_none()) else {
        return problem("is sparse, which is not supported");
    };
    let stride = view.stride().unwrap_or(accessor.size());
    if !(1..=MOST_ELEMENTS).contains(&accessor.count()) || stride < accessor.size() {
        return problem("has an impossible count or stride");
    }
    let end = accessor
        .offset()
        .saturating_add(stride.saturating_mul(accessor.count() - 1))
        .saturating_add(accessor.size());
    if end > view.length()
        || view.offset().saturating_add(view.length()) > buffers[view.buffer().index()].len()
    {
        return problem("runs past the end of its buffer, which may be cut short");
    }
    Ok(())
}

fn add(
    solid: &mut Solid,
    primitive: &Primitive<'_>,
    matrix: Mat4,
    buffers: &[Cow<'_, [u8]>],
) -> Result<(), String> {
    use {DataType::*, Dimensions as Shape};
    let uses: [(_, &[Shape], &[DataType]); 5] = [
        (primitive.get(&Semantic::Positions), &[Shape::Vec3], &[F32]),
        (primitive.get(&Semantic::Normals), &[Shape::Vec3], &[F32]),
        (
            primitive.get(&Semantic::TexCoords(0)),
            &[Shape::Vec2],
            &[U8, U16, F32],
        ),
        (
            primitive.get(&Semantic::Colors(0)),
            &[Shape::Vec3, Shape::Vec4],
            &[U8, U16, F32],
        ),
        (primitive.indices(), &[Shape::Scalar], &[U8, U16, U32]),
    ];
    for (accessor, shapes, types) in uses {
        accessor.map_or(Ok(()), |accessor| check(&accessor, shapes, types, buffers))?;
    }
    let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|bytes| &**bytes));
    let base_colour = Vec4::from(
        primitive
            .material()
            .pbr_metallic_roughness()
            .base_color_factor(),
    );
    let mut vertices: Vec<_> = (reader.read_positions().into_iter().flatten())
        .map(|position| Vertex {
            colour: base_colour,
            ..Vertex::new(
                matrix.transform_point3(position.into()),
                Vec3::ZERO,
                Vec2::ZERO,
            )
        })
        .collect();
    let normal_matrix = Mat3::from_mat4(matrix).inverse().transpose();
    for (vertex, normal) in vertices
        .iter_mut()
        .zip(reader.read_normals().into_iter().flatten())
    {
        vertex.normal = normal_matrix * Vec3::from(normal);
    }
    for (vertex, [u, v]) in vertices.iter_mut().zip(
        reader
            .read_tex_coords(0)
            .into_iter()
            .flat_map(|uvs| uvs.into_f32()),
    ) {
        vertex.uv = Vec2::new(u, 1.0 - v);
    }
    for (vertex, colour) in vertices.iter_mut().zip(
        reader
            .read_colors(0)
            .into_iter()
            .flat_map(|colours| colours.into_rgba_f32()),
    ) {
        vertex.colour *= Vec4::from(colour);
    }
    let order: Vec<u32> = match reader.read_indices() {
        Some(indices) => indices.into_u32().collect(),
        None => (0..vertices.len() as u32).collect(),
    };
    if order.iter().any(|&index| index as usize >= vertices.len()) {
        return Err("a triangle names a vertex that does not exist".into());
    }
    let threes = || order.windows(3).enumerate();
    let triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::Triangles => order.as_chunks().0.to_vec(),
        Mode::TriangleStrip => threes()
            .map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]])
            .collect(),
        Mode::TriangleFan => threes()
            .map(|(_, three)| [order[0], three[1], three[2]])
            .collect(),
        _ => return Ok(()),
    };
    let base = solid.vertices.len() as u32;
    let mirrored = matrix.determinant() < 0.0;
    let wound = triangles
        .into_iter()
        .flat_map(|[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
    solid.indices.extend(wound.map(|index| base + index));
    solid.vertices.extend(vertices);
    if solid.vertices.len().max(solid.indices.len()) > MOST_ELEMENTS {
        return Err(format!(
            "it has more than the limit of {MOST_ELEMENTS} vertices or indices"
        ));
    }
    Ok(())
}
