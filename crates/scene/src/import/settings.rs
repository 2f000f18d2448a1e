//! One pair of stages, with the macros, values and pictures that its game gives it.

use shadewright_engines::Engine;
use shadewright_project::{Drawing, Reading, Setting, Shader, Texels, Texture, Value};
use shadewright_source::{Code, Diagnostic, Error, Files, Span};

use super::mesh::Shaped;
use super::world::{self, Start};
use super::{drawing, simulation};
use crate::bare::{self, Given};
use crate::error::fault;
use crate::model::{DEFAULT_SIZE, Geometry, PlacedSolid};
use crate::picture::{Picture, usual_sampling};
use crate::solid::model_picture;
use crate::{Options, Scene};
use shadewright_frame::{TextureSource, Wrap};
use shadewright_project::world::{Buffer, Shape};

pub(super) fn open(files: &dyn Files, shader: &Shader, options: &Options) -> Result<Scene, Error> {
    let (buffers, engine) = (&shader.drawing.buffers, engine(files, shader, options)?);
    let mut scene = match shader.drawing.own_buffer {
        Some(index) => {
            let Buffer { name, size, .. } = &buffers[index];
            let options = Options {
                engine: Some(engine),
                size: options.size.or(Some(*size)),
                textures: Vec::new(),
                ..options.clone()
            };
            let shown = simulation::picture(index, false, name, engine);
            simulation::copy(files, shown, &options)?
        }
        None => open_among(files, shader, buffers, options)?,
    };
    simulation::add(files, &mut scene, buffers, engine, options)?;
    Ok(scene)
}

fn engine(files: &dyn Files, shader: &Shader, options: &Options) -> Result<Engine, Error> {
    let said = options.engine.or(shader.engine);
    said.map_or_else(|| Engine::recognise_among(files, &shader.stages), Ok)
}

/// Only the shader's own pass, which may read those buffers.
pub(super) fn open_among(
    files: &dyn Files,
    shader: &Shader,
    buffers: &[Buffer],
    options: &Options,
) -> Result<Scene, Error> {
    let engine = engine(files, shader, options)?;
    let mut drawing = shader.drawing.clone();
    if options.image.is_some() {
        (drawing.picture, drawing.region, drawing.size) = (None, None, None);
        drawing.scale = None;
    }
    let mut given = Given {
        settings: &shader.settings,
        drawing: Some(&drawing),
        keeps_defaults: shader.keeps_defaults,
        ..Given::default()
    };
    let unhonoured = shader.unhonoured.iter();
    let mut notes = Vec::from_iter(unhonoured.map(|(place, what)| format!("{place}: {what}")));
    let mut load = |texture, usual, place: Option<String>| {
        let note = |error: Diagnostic| match place {
            Some(place) => notes.push(format!("{place}: {}", error.message)),
            None => notes.push(error.message),
        };
        picture(files, texture, usual, engine, buffers)
            .map_err(note)
            .ok()
    };
    let Drawing { place, .. } = &drawing;
    given.drawn = (drawing.picture.as_ref()).and_then(|it| {
        load(
            it,
            drawing.main_reading,
            place.as_ref().map(ToString::to_string),
        )
    });
    let mut defines = Vec::new();
    for Setting {
        name, value, place, ..
    } in &shader.settings
    {
        match value {
            Value::Macro(_) if options.defines.iter().any(|(own, _)| own == name) => {}
            Value::Macro(text) => defines.push((name.clone(), text.clone())),
            Value::Picture(texture) => {
                let picture = load(texture, drawing.other_reading, Some(place.to_string()));
                given.pictures.extend(picture.map(|it| (name.clone(), it)));
            }
            _ => {}
        }
    }
    defines.extend_from_slice(&options.defines);
    let is_whole = drawing.picture.is_some() == given.drawn.is_some();
    let own = drawing::size(&drawing, given.drawn.as_ref()).filter(|_| is_whole);
    let options = Options {
        engine: Some(engine),
        defines,
        size: options.size.or(own),
        ..options.clone()
    };
    let start = Start {
        engine,
        size: options.size.unwrap_or(DEFAULT_SIZE),
    };
    let mut shapes = Vec::new();
    if let Some(world) = &shader.drawing.world {
        given.lights = (world.lights.as_deref()).map(|it| world::lights(it, start));
        match world.meshes.first().filter(|_| options.mesh.is_none()) {
            Some(first) if matches!(first.shape, Shape::Screen) => {
                given.geometry = Some(Geometry::Cover)
            }
            Some(_) => {
                let shape = |it| Shaped::of(files, it, world.camera.as_ref(), start, &mut notes);
                shapes.extend(world.meshes.iter().map(shape));
                let first = PlacedSolid::new(shapes[0].solid.clone().into());
                given.geometry = Some(Geometry::Solid(Box::new(first)));
            }
            None => {}
        }
    }
    let opened = bare::open(files, &shader.stages, &options, &given);
    let mut scene = opened.map_err(|error| place_at_macros(shader, error))?;
    scene.own_size = own.unwrap_or(scene.own_size);
    // A stand-in for a missing picture has none of its regions.
    drawing.region = drawing.region.filter(|_| is_whole);
    let own = own.or(options.image.as_ref().map(|_| scene.size));
    drawing::apply(&mut scene, &drawing, own.unwrap_or(DEFAULT_SIZE));
    if let Some(world) = &drawing.world {
        world::apply(&mut scene, world, shapes, start);
    }
    for material in scene.materials_mut() {
        material.game = Some(shader.clone().into());
    }
    scene.notes.extend(notes);
    Ok(scene)
}

pub(super) fn picture(
    files: &dyn Files,
    texture: &Texture,
    usual: Reading,
    engine: Engine,
    buffers: &[Buffer],
) -> Result<Picture, Diagnostic> {
    let mut picture = match &texture.texels {
        Texels::File(path) => Picture::open(files, path, engine)?,
        Texels::Generated(generator) => {
            let image = generator.image();
            let sampling = usual_sampling(engine, &image);
            Picture {
                has_mipmaps: generator.has_mipmaps(),
                ..Picture::of(image.into(), generator.label(), sampling)
            }
        }
        Texels::Faces(paths) => {
            let faces = paths.iter().map(|it| Picture::open(files, it, engine));
            let faces = faces.collect::<Result<Vec<_>, _>>()?;
            if faces.len() != 6 || faces.iter().any(|it| it.size() != faces[0].size()) {
                return Err(fault(
                    Code::BadImage,
                    "a cube needs six pictures of one size",
                ));
            }
            let layers = faces.iter().flat_map(|it| it.images()).cloned().collect();
            Picture::new(TextureSource::Layers(layers), "6 faces", faces[0].sampling)
        }
        Texels::OfModel(model, map) => {
            let path = model.path.display();
            let (image, repeats) = model_picture(files, model, *map).map_err(|cause| {
                fault(
                    Code::BadImage,
                    format!("cannot read a picture of {path}: {cause}"),
                )
            })?;
            let mut sampling = usual_sampling(engine, &image);
            sampling.wrap = if repeats { Wrap::Repeat } else { sampling.wrap };
            Picture::of(image.into(), format!("a picture of {path}"), sampling)
        }
        &Texels::Buffer(index, is_last_frame) => {
            simulation::picture(index, is_last_frame, &buffers[index].name, engine)
        }
    };
    picture.sampling = usual.over(picture.sampling);
    Ok(picture.read_as(texture.reading))
}

/// A fault in a material's own macros has no place in either stage.
fn place_at_macros(shader: &Shader, mut error: Error) -> Error {
    let is_macro = |setting: &&Setting| matches!(setting.value, Value::Macro(_));
    let Some(Setting { place, .. }) = shader.settings.iter().find(is_macro) else {
        return error;
    };
    for diagnostic in &mut error.diagnostics {
        if diagnostic.code == Code::BadDirective && diagnostic.location(&error.sources).is_none() {
            let file = error.sources.add(place.file.clone());
            diagnostic.span = Some(Span::new(file, place.offset..place.offset));
        }
    }
    error
}
