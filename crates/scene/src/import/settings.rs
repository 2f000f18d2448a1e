//! One pair of stages, with the macros, values and pictures that its game gives it.

use shadewright_engines::Engine;
use shadewright_project::{Drawing, Reading, Setting, Shader, Texels, Texture, Value};
use shadewright_source::{Code, Diagnostic, Error, Files, Span};

use super::drawing;
use crate::bare::{self, Given};
use crate::model::DEFAULT_SIZE;
use crate::picture::{Picture, usual_sampling};
use crate::{Options, Scene};

pub(super) fn open(files: &dyn Files, shader: &Shader, options: &Options) -> Result<Scene, Error> {
    let engine = match options.engine.or(shader.engine) {
        Some(engine) => engine,
        None => Engine::recognise_among(files, &shader.stages)?,
    };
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
        picture(files, texture, usual, engine).map_err(note).ok()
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
    let opened = bare::open(files, &shader.stages, &options, &given);
    let mut scene = opened.map_err(|error| place_at_macros(shader, error))?;
    // A stand-in for a missing picture has none of its regions.
    drawing.region = drawing.region.filter(|_| is_whole);
    let own = own.or(options.image.as_ref().map(|_| scene.size));
    drawing::apply(&mut scene, &drawing, own.unwrap_or(DEFAULT_SIZE));
    for material in scene.materials_mut() {
        material.game = Some(shader.clone().into());
    }
    scene.notes.extend(notes);
    Ok(scene)
}

fn picture(
    files: &dyn Files,
    texture: &Texture,
    usual: Reading,
    engine: Engine,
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
    };
    picture.sampling = texture.reading.over(usual.over(picture.sampling));
    Ok(picture)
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
