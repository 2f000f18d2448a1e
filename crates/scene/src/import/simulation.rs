//! Buffers that a game's shaders work out from each other's last frames.

use shadewright_engines::{Engine, Stages};
use shadewright_frame::{Filter, Format, Sampling, SurfaceId};
use shadewright_project::world::Buffer;
use shadewright_source::{Error, Files, SourceFile, Span};

use super::settings;
use crate::bare::{self, Given};
use crate::error::unplaced;
use crate::model::{Extent, Surface};
use crate::numbers::Compiler;
use crate::picture::Picture;
use crate::{Options, Scene};

/// Each buffer has two surfaces: one as this frame's shaders find it, and one that they write.
pub(super) fn picture(index: usize, is_last_frame: bool, name: &str, engine: Engine) -> Picture {
    let id = SurfaceId(2 * index as u32 + if is_last_frame { 1 } else { 2 });
    let sampling = Sampling {
        filter: Filter::Nearest,
        ..engine.conventions().surface_sampling
    };
    Picture::of_surface(id, name, sampling)
}

/// A scene that shows a picture as it is.
pub(super) fn copy(files: &dyn Files, picture: Picture, options: &Options) -> Result<Scene, Error> {
    let mut scene = bare::open(files, &Stages::default(), options, &Given::default())?;
    let material = &mut scene.passes[0].draws[0].material;
    let main = material.compiled.main_sampler;
    material.textures[main.expect("the engine's shader reads a picture")] = Some(picture);
    material.guessed.clear();
    scene.notes.clear();
    Ok(scene)
}

/// Puts the buffers' passes before those of a scene that has only its screen.
pub(super) fn add(
    files: &dyn Files,
    scene: &mut Scene,
    buffers: &[Buffer],
    engine: Engine,
    options: &Options,
) -> Result<(), Error> {
    let options = |buffer: &Buffer| Options {
        engine: Some(engine),
        size: Some(buffer.size),
        image: None,
        textures: Vec::new(),
        mesh: None,
        ..options.clone()
    };
    let mut written = Vec::new();
    for (index, buffer) in buffers.iter().enumerate() {
        let size = [buffer.size.width, buffer.size.height].map(f64::from);
        let [found, next] = [format!("{}_before", buffer.name), buffer.name.clone()].map(|name| {
            scene.add_surface(Surface {
                name,
                size: Extent::Given(size.into()),
                format: Format::Rgba32Float,
            })
        });
        let last = picture(index, false, &buffer.name, engine);
        let mut both = copy(files, last, &options(buffer))?;
        let start = settings::picture(files, &buffer.start, Default::default(), engine, &[]);
        let mut start = start.map_err(unplaced)?;
        // A scene file has no other way to say so.
        let usual = engine.conventions().image_sampling.v;
        if start.sampling.v != usual {
            start = start.upside_down();
            start.sampling.v = usual;
        }
        let mut start = copy(files, start, &options(buffer))?;
        let mut start = start.passes[0].draws.remove(0);
        let text = "float(frame < 1)";
        let file = (scene.sources).add(SourceFile::hidden("the first frame", text));
        let span = Span::new(file, 0..text.len());
        let when = Compiler::default().compile(&mut scene.sources, &scene.scope, file, span);
        start.when = when.map_err(unplaced)?;
        both.passes[0].draws.push(start);
        scene.adopt(both, found);
        written.push(next);
    }
    for (buffer, target) in buffers.iter().zip(written) {
        let own = settings::open_among(files, &buffer.shader, buffers, &options(buffer))?;
        scene.adopt(own, target);
    }
    Ok(())
}
