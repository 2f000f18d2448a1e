//! glTF files: the triangles of the default scene as it stands before any animation, with their
//! base colours.

mod accessor;
mod primitive;

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use base64::Engine as _;
use glam::Mat4;
use gltf::{Gltf, Mesh, Node, Skin, buffer};
use shadewright_frame::Image;
use shadewright_project::world::{Map, Model};
use shadewright_source::Files;

use super::Solid;
use crate::picture::read_bytes;
use accessor::Buffers;
use primitive::Pose;

/// The node that is wanted with all below it, and whether nodes put their meshes in place.
pub(crate) type Part<'a> = (Option<&'a str>, bool);

fn buffers<'a>(files: &dyn Files, path: &Path, file: &'a Gltf) -> Result<Buffers<'a>, String> {
    let folder = path.parent().unwrap_or(Path::new(""));
    let load = |buffer: gltf::Buffer<'_>| match buffer.source() {
        buffer::Source::Bin => file
            .blob
            .as_deref()
            .map(Cow::Borrowed)
            .ok_or("its binary part is missing".to_owned()),
        buffer::Source::Uri(uri) => resolve(files, folder, uri).map(Cow::Owned),
    };
    Ok(Buffers(file.buffers().map(load).collect::<Result<_, _>>()?))
}

/// The indices of a node and of all below it. A script spells a name without its punctuation.
fn below(file: &Gltf, name: Option<&str>) -> Result<HashSet<usize>, String> {
    let Some(name) = name else {
        return Ok((0..file.nodes().len()).collect());
    };
    let letters = |name: &str| name.replace(|it: char| !it.is_alphanumeric(), "");
    let top = (file.nodes()).find(|it| it.name().is_some_and(|it| letters(it) == letters(name)));
    let top = top.ok_or_else(|| format!("it has no node `{name}`"))?;
    Ok(placed(file, [top].into_iter())?
        .iter()
        .map(|it| it.0.index())
        .collect())
}

/// A picture of the first material in a part that has one of that kind, and whether it repeats.
pub(crate) fn picture(files: &dyn Files, model: &Model, map: Map) -> Result<(Image, bool), String> {
    let bytes = read_bytes(files, &model.path).map_err(|it| it.message)?;
    let file = parse(&bytes)?;
    let wanted = below(&file, model.node.as_deref())?;
    let nodes = file.nodes().filter(|it| wanted.contains(&it.index()));
    let mut parts = nodes
        .filter_map(|it| it.mesh())
        .flat_map(|it| it.primitives());
    let texture = parts.find_map(|part| {
        let (material, metal) = (part.material(), part.material().pbr_metallic_roughness());
        Some(match map {
            Map::BaseColour => metal.base_color_texture()?.texture(),
            Map::MetallicRoughness => metal.metallic_roughness_texture()?.texture(),
            Map::Normal => material.normal_texture()?.texture(),
            Map::Emissive => material.emissive_texture()?.texture(),
            Map::Occlusion => material.occlusion_texture()?.texture(),
        })
    });
    let texture = texture.ok_or("none of its materials has that picture")?;
    // The library's own way there panics on an image that says too little.
    let json = file.as_json();
    let image = json
        .images
        .get(json.textures[texture.index()].source.value());
    let image = image.ok_or("that picture is compressed")?;
    let view = image
        .buffer_view
        .and_then(|it| file.views().nth(it.value()));
    let encoded = match (view, &image.uri) {
        (Some(view), _) => {
            let all = &buffers(files, &model.path, &file)?.0[view.buffer().index()];
            let own = all
                .get(view.offset()..)
                .and_then(|it| it.get(..view.length()));
            own.ok_or("the file is cut short")?.to_vec()
        }
        (_, uri) => {
            let folder = model.path.parent().unwrap_or(Path::new(""));
            resolve(files, folder, uri.as_deref().unwrap_or_default())?
        }
    };
    let repeats = texture.sampler().wrap_s() == gltf::texture::WrappingMode::Repeat;
    Ok((crate::picture::decode(&encoded, &model.path)?, repeats))
}

pub(super) fn read(
    files: &dyn Files,
    path: &Path,
    bytes: &[u8],
    (top, is_placed): Part<'_>,
) -> Result<Solid, String> {
    let file = parse(bytes)?;
    let (buffers, wanted) = (buffers(files, path, &file)?, below(&file, top)?);
    let skins = skins(&file, &buffers)?;
    let mut solid = Solid {
        keeps_v_down: true,
        ..Solid::triangles()
    };
    let mut add = |mesh: Mesh<'_>, node: Option<&Node<'_>>, matrix| {
        let pose = Pose {
            matrix,
            morph_weights: (node.and_then(Node::weights).or(mesh.weights())).unwrap_or_default(),
            joints: (node.and_then(Node::skin)).map_or(&[], |skin| &skins[skin.index()]),
        };
        (mesh.primitives()).try_for_each(|part| primitive::add(&mut solid, &part, &pose, &buffers))
    };
    match file.default_scene().or_else(|| file.scenes().next()) {
        Some(scene) => {
            for (node, matrix) in placed(&file, scene.nodes())? {
                let matrix = if is_placed { matrix } else { Mat4::IDENTITY };
                let mesh = node.mesh().filter(|_| wanted.contains(&node.index()));
                mesh.map_or(Ok(()), |mesh| add(mesh, Some(&node), matrix))?;
            }
        }
        None => (file.meshes()).try_for_each(|mesh| add(mesh, None, Mat4::IDENTITY))?,
    }
    Ok(solid)
}

/// These nodes and all below them, each with its matrix to the world.
fn placed<'a>(
    file: &Gltf,
    roots: impl Iterator<Item = Node<'a>>,
) -> Result<Vec<(Node<'a>, Mat4)>, String> {
    let (mut placed, mut seen) = (Vec::new(), vec![false; file.nodes().len()]);
    let mut waiting: Vec<_> = roots.map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = waiting.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(format!(
                "node {} has two parents, or is inside itself",
                node.index()
            ));
        }
        let matrix = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        waiting.extend(node.children().map(|child| (child, matrix)));
        placed.push((node, matrix));
    }
    Ok(placed)
}

/// For each skin, the matrix from a mesh to the world by each joint, which may be outside the scene.
fn skins(file: &Gltf, buffers: &Buffers<'_>) -> Result<Vec<Vec<Mat4>>, String> {
    let children = file.nodes().flat_map(|node| node.children());
    let children: HashSet<_> = children.map(|child| child.index()).collect();
    let roots = (file.nodes()).filter(|node| !children.contains(&node.index()));
    let mut worlds = vec![Mat4::IDENTITY; file.nodes().len()];
    for (node, matrix) in placed(file, roots)? {
        worlds[node.index()] = matrix;
    }
    let joints = |skin: Skin<'_>| {
        let unbind = buffers.read(skin.inverse_bind_matrices())?;
        let unbind = |at| unbind.get(at).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
        let joints = skin.joints().enumerate();
        Ok(joints
            .map(|(at, joint)| worlds[joint.index()] * unbind(at))
            .collect())
    };
    file.skins().map(joints).collect()
}

/// Checks first what the library's own validation takes for granted.
fn parse(bytes: &[u8]) -> Result<Gltf, String> {
    const HEADER: usize = 12;
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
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
