//! The shader materials in Godot's `.tres` and `.tscn` files, and what their project gives them.

mod changes;
mod curve;
mod document;
mod drawing;
mod gradient;
mod layout;
mod library;
mod node;
mod noise;
pub(crate) mod sends;
mod texture;
mod uses;
pub(super) mod values;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use shadewright_engines::{Engine, Stages};
use shadewright_glsl::identifiers;
use shadewright_source::{Code, Error, Files, SourceFile};

use self::document::Properties;
use self::library::Library;
use self::node::Node;
use self::texture::Textures;
use self::uses::{Use, uses};
use super::{Host, Reader, engine};
use crate::game::Game;
use crate::{Address, Content, Contents, Kind, Material, Project, Selector, Shader};

pub(super) const READER: Reader = Reader {
    engine: "godot",
    code: Code::BadResource,
    signs: &[
        "Shader",
        "shader =",
        "material = ExtResource",
        "instance_shader_param",
    ],
    wanted: "`ShaderMaterial`",
    read,
};

/// The most other materials that a note names.
const MOST_NAMED: usize = 5;

/// A shader with one of these in its name shows nothing on a picture that has no margins.
const FOR_SPRITES: [&str; 3] = ["outline", "shadow", "silhouette"];

/// Whether a file holds all the stages of a Godot shader, and so has no partner.
pub(super) fn is_shader(file: &SourceFile) -> bool {
    let first = identifiers(file.code()).next();
    Kind::of(file.name().as_ref()) == Kind::GodotShader
        || first.is_some_and(|(_, word)| word == "shader_type")
}

/// Refuses a shader that is not for 2D.
pub(crate) fn unsupported(stages: &Stages) -> Option<Error> {
    let file = stages.fragment.as_ref().filter(|file| is_shader(file))?;
    let mut words = identifiers(file.code()).skip_while(|&(_, word)| word != "shader_type");
    let (_, kind) = words.nth(1).filter(|&(_, kind)| kind != "canvas_item")?;
    let message = format!("Godot's `{kind}` shaders are not supported");
    Some(Error::new(Code::Unsupported, message))
}

/// Finds only the texts. Values and pictures wait until a material is opened.
fn read(project: &Project, files: &dyn Files, host: Host) -> Result<Contents, Error> {
    let library = Library::around(project, files, host.path());
    let document = library.add(host.file)?;
    let mut shaders = HashMap::new();
    let material = |used: Use| {
        let shader = shaders
            .entry(used.material.key())
            .or_insert_with(|| shader(&library, &used));
        Material {
            is_part: used.material.get("shader").is_none(),
            is_listed: used.is_listed,
            ..Material::new(
                document.path(),
                used.name,
                used.lines,
                shader.clone().into(),
            )
        }
    };
    let materials = uses(&library, &document)
        .into_iter()
        .map(material)
        .collect();
    let notes = library.notes.take().into_iter();
    Ok(Contents {
        materials,
        left_out: notes
            .map(|(place, cause)| place.error(Code::BadResource, cause))
            .collect(),
        read: library.into_texts(),
        ..Contents::default()
    })
}

fn shader(library: &Library<'_>, used: &Use) -> Result<Shader, Error> {
    let file = used.text(library).map_err(|message| {
        let at = used.material.get("shader").map(|it| it.place());
        at.unwrap_or(used.material.place())
            .error(Code::BadResource, message)
    })?;
    // Godot 3 writes format 2. Only the code in a resource is sure to be as old as that resource.
    let document = &used.material.document;
    let format = document
        .sections()
        .next()
        .and_then(|it| it.attribute("format"));
    let is_old =
        format.is_some_and(|it| it.text() == "2") && document.path() == Path::new(file.name());
    let stages = Stages::pair(None, Some(file));
    let engine = match Engine::recognise_among(library.files, &stages)? {
        _ if is_old => engine("godot@3"),
        recognised if recognised.name() == READER.engine => recognised,
        _ => engine(READER.engine),
    };
    Ok(Shader {
        engine: Some(engine),
        ..Shader::of(stages)
    })
}

/// Adds what its resource, its node and its project say of a material, and gives any notes.
pub(crate) fn complete(
    project: &Project,
    files: &dyn Files,
    material: &mut Material,
) -> Vec<String> {
    let (Content::Shader(shader), file) = (&mut material.content, &material.address.file) else {
        return Vec::new();
    };
    let is_resource = Kind::of(file) == Kind::GodotResource;
    let text = shader
        .stages
        .fragment
        .clone()
        .filter(|it| is_resource || is_shader(it));
    let Some(text) = text.filter(|_| unsupported(&shader.stages).is_none()) else {
        return Vec::new();
    };
    let (library, mut notes) = (Library::around(project, files, file), Vec::new());
    let used = if is_resource {
        let all = library.document(file).map(|it| uses(&library, &it));
        all.into_iter()
            .flatten()
            .nth(material.index)
            .map(|it| it.with_node(&library))
    } else if library.game.is_some() {
        shader.engine = Engine::recognise_among(files, &shader.stages).ok();
        best_use(&library, file, &mut notes)
    } else {
        return notes;
    };
    let own = used.as_ref().and_then(|it| it.node.clone());
    let has_node = own.is_some();
    let node = own.or_else(|| others_node(&library, &text, &mut notes));
    // Those so far may be about other nodes.
    library.notes.take();
    let settings = library.game.as_ref().and_then(Game::project_file);
    if let Some(Err(cause)) = settings.map(|it| library.document(&it)) {
        notes.push(format!("{cause}, so the project's settings are left out"));
    }
    let textures = Textures {
        library: &library,
        is_old: shader.engine.is_some_and(|it| it.release().is_some()),
    };
    // It is found again, for the notes on the scenes that it is an instance of.
    let node = node.and_then(|it| Node::at(&library, &it.scene, &it.path));
    (shader.drawing, shader.settings) = match &node {
        Some(node) => drawing::of_node(&textures, node),
        None => (drawing::of_project(&textures), Vec::new()),
    };
    let stem = Path::new(text.name())
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    shader.drawing.is_sprite |= node.is_none() && FOR_SPRITES.iter().any(|it| stem.contains(it));
    (shader.settings).extend(node.and_then(|it| drawing::particle_age(&it, text.code())));
    let uniforms = values::Uniforms::of(text.code());
    (shader.settings).extend(values::settings(&textures, &uniforms, used.as_ref()));
    changes::apply(&library, used.as_ref(), shader, !is_resource);
    // Where a script gives the node its picture, it is likely to give the shader more.
    let is_whole = is_resource || !has_node || shader.drawing.picture.is_some();
    shader.keeps_defaults = is_whole && used.is_some_and(|it| it.material.get("shader").is_some());
    shader
        .drawing
        .tint
        .take_if(|[.., alpha]| !has_node || !is_resource && *alpha == 0.0);
    shader.unhonoured = library.notes.take();
    (shader.unhonoured).extend(library.faults.take().into_values());
    notes
}

/// A material that only a script hands out is likely meant for a node that has its shader.
fn others_node(
    library: &Library<'_>,
    shader: &SourceFile,
    notes: &mut Vec<String>,
) -> Option<Node> {
    let file = Some(Path::new(shader.name())).filter(|it| Kind::of(it).is_shader())?;
    let node = best_use(library, file, &mut Vec::new())?.node?;
    let (name, place) = (node.name(), node.place());
    notes.push(format!(
        "no node has this material, so it is drawn on `{name}` ({place}), which has its shader"
    ));
    Some(node)
}

/// The material that shows a shader's file best.
fn best_use(library: &Library<'_>, shader: &Path, notes: &mut Vec<String>) -> Option<Use> {
    let (users, mut seen) = (library.users(shader), HashSet::new());
    let all = users.iter().flat_map(|it| uses(library, it));
    let own = all.filter(|it| {
        it.text(library)
            .is_ok_and(|it| library.is_same(it.name().as_ref(), shader))
    });
    let mut all = Vec::from_iter(own.map(|it| it.with_node(library)));
    all.sort_by_key(Use::rank);
    all.retain(|it| seen.insert(it.material.key()));
    let mut addresses = all.iter().map(|it| Address {
        file: it.material.document.path().into(),
        selector: (it.material.tag() != "resource")
            .then(|| Selector::Line(*it.material.lines().start())),
    });
    let mut note = format!("with the values of the material {}", addresses.next()?);
    let mut others = Vec::from_iter(addresses.take(MOST_NAMED).map(|it| it.to_string()));
    others.extend((all.len() > MOST_NAMED + 1).then(|| "...".into()));
    if !others.is_empty() {
        note += &format!("; it is also used by {}", others.join(", "));
    }
    notes.push(note);
    all.into_iter().next()
}
