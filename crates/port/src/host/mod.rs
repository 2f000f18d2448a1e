//! The code that draws a scene in a game.
//!
//! `script` gathers the scene's resources, and `frame` takes the steps of one frame, which are the
//! same for every engine. An engine's [`Host`] spells the steps, and puts them in files.

mod chequerboard;
mod frame;
mod gamemaker;
mod godot;
mod love;
mod script;
mod template;
mod three;
mod writer;

use shadewright_engines::Engine;
use shadewright_frame::Blend;
use shadewright_scene::bound::BoundScene;
use shadewright_scene::model::Geometry;
use shadewright_scene::write::{File, Folder};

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
    let mut script = Script::new(scene, engine, name, bare_blend, &host.spelling().syntax);
    let files = (script.gather(folder, &|name, kind| host.variable(name, kind)))
        .and_then(|()| frame::write(host, &mut script))
        .and_then(|()| host.files(&script));
    let mut added = folder.files.split_off(before);
    match files {
        Ok(files) => {
            let names =
                |file: &File, name: &str| String::from_utf8_lossy(&file.bytes).contains(name);
            added.retain(|picture| files.iter().any(|file| names(file, &picture.name)));
            folder.files.extend(files.into_iter().chain(added));
            left_out(host, &script)
        }
        Err(why) => vec![format!("there is no host code: {why}")],
    }
}

fn left_out(host: &dyn Host, script: &Script<'_>) -> Vec<String> {
    let mut notes = host.left_out(script);
    if script.chequerboard.is_none() && chequerboard::is_wanted(script.scene, script.bare_blend) {
        notes.push("the host code leaves out the chequerboard that shows the scene's alpha".into());
    }
    let mut draws = script.scene.draws();
    if !host.spelling().draws_meshes && draws.any(|it| matches!(it.geometry, Geometry::Solid(_))) {
        notes.push(
            "the host code sets the uniforms, and leaves the camera and the meshes to your game"
                .into(),
        );
    }
    for program in &script.programs {
        for sampler in program.samplers() {
            let own = program.draw.textures.iter().find(|it| it.0 == sampler.name);
            if !host.feeds(sampler.dimension, own.map_or(1, |it| it.1.images().len())) {
                let name = &sampler.name;
                notes.push(format!(
                    "the host code leaves the cube, 3D or array texture of `{name}` to your game"
                ));
            }
        }
    }
    notes
}
