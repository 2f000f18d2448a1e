//! An effect that a game can drop in, and a demo that draws the scene with it.
//!
//! `script` gathers the scene's resources, `parameters` finds what a game can set, and `frame` takes
//! the steps of each function, which are the same for every engine. An engine's [`Host`] spells the
//! steps, and puts them in files.

mod chequerboard;
mod frame;
mod gamemaker;
mod godot;
mod guide;
mod love;
mod parameters;
mod resources;
mod script;
mod template;
mod three;
mod writer;

use shadewright_engines::Engine;
use shadewright_frame::{Blend, Mipmaps};
use shadewright_scene::bound::BoundScene;
use shadewright_scene::model::Geometry;
use shadewright_scene::write::{File, Folder, blend_name};

use self::resources::Usual;
use self::script::Script;
use self::writer::Host;

/// The engines that have host code, by name.
const ALL: [(&str, &dyn Host); 4] = [
    ("gamemaker", &gamemaker::Gml),
    ("godot", &godot::GdScript),
    ("love", &love::Lua),
    ("three", &three::JavaScript),
];

fn of(engine: Engine) -> Option<&'static dyn Host> {
    ALL.iter().find(|it| it.0 == engine.name()).map(|it| it.1)
}

/// Whether an engine has host code.
pub(crate) fn exists(engine: Engine) -> bool {
    of(engine).is_some()
}

/// Whether a game in that engine can blend so.
pub(crate) fn can_blend(engine: Engine, blend: Blend) -> bool {
    let has_name = blend_name(engine, blend)
        .is_some_and(|it| !it.1 || of(engine).is_none_or(|host| host.premultiplies()));
    has_name || of(engine).is_some_and(|it| it.formula(blend).is_some())
}

/// Whether a PNG keeps its 16 bits there. Without host code, that is up to the user.
pub(crate) fn loads_16_bits(engine: Engine) -> bool {
    of(engine).is_none_or(|it| it.loads_16_bits())
}

/// Whether its host code can make a picture's mipmaps as Godot does.
pub(crate) fn makes_mipmaps(engine: Engine) -> bool {
    of(engine).is_some_and(|it| it.mipmapped("", Mipmaps::Cropped).is_some())
}

/// Adds the host code of a scene that was read from `folder`, and says what it leaves out.
/// `bare_blend` is how a game blends a bare shader.
pub(crate) fn write(
    scene: &BoundScene<'_>,
    engine: Engine,
    name: &str,
    bare_blend: Option<Blend>,
    folder: &mut Folder,
) -> Vec<String> {
    let Some(host) = of(engine) else {
        return Vec::new();
    };
    let before = folder.files.len();
    let mut demo = Script::new(scene, engine, name, bare_blend, &host.spelling().syntax);
    let files = (demo.gather(folder, &|own, kind| host.variable(name, own, kind))).and_then(|()| {
        demo.parameters = parameters::find(&demo);
        let mut effect = demo.as_effect();
        frame::write_effect(host, &mut effect)?;
        frame::write_demo(host, &mut demo, &effect)?;
        Ok((host.files(&effect, &demo, &folder.files)?, effect))
    });
    let added = folder.files.split_off(before);
    let ([own, others], effect) = match files {
        Ok(files) => files,
        Err(why) => return vec![format!("there is no host code: {why}")],
    };
    let names = |files: &[File], it: &File| {
        let mut texts = files.iter().filter_map(|it| str::from_utf8(&it.bytes).ok());
        texts.any(|text| {
            text.contains(&format!("{}\"", it.name)) || text.contains(&format!("{} ", it.name))
        })
    };
    let added = added.into_iter();
    folder
        .files
        .extend(added.filter(|it| names(&own, it) || names(&others, it)));
    let used = folder.files.iter().filter(|it| names(&own, it));
    let copied = Vec::from_iter(own.iter().chain(used).map(|it| it.name.as_str()));
    let guide = guide::write(host, &effect, &copied);
    folder
        .files
        .extend([guide].into_iter().chain(own).chain(others));
    left_out(host, &demo)
}

fn left_out(host: &dyn Host, script: &Script<'_>) -> Vec<String> {
    let mut notes = host.left_out(script);
    if script.chequerboard.is_none() && chequerboard::is_wanted(script.scene, script.bare_blend) {
        notes.push("the host code leaves out the chequerboard that shows the scene's alpha".into());
    }
    let mut draws = script.scene.draws();
    if draws.any(|it| matches!(it.geometry, Geometry::Solid(_)) && !host.draws_mesh(it)) {
        notes.push(
            "the host code sets the uniforms, and leaves the camera and the meshes to your game"
                .into(),
        );
    }
    for parameter in &script.parameters {
        if matches!(&parameter.usual, Usual::Picture(it) if !host.feeds(script, it)) {
            let name = &parameter.name;
            notes.push(format!(
                "the host code leaves the cube, 3D or array texture of `{name}` to your game"
            ));
        }
    }
    notes
}
