//! A game's materials as scenes. What they leave open is guessed, as it is for a bare shader.

mod buffers;
mod passes;

use std::path::Path;

use shadewright_frame::SurfaceId;
use shadewright_project::{Content, Setting, Shader, Value};
use shadewright_source::{Code, Error, Files, Span};

use crate::bare::{self, Given};
use crate::picture::Picture;
use crate::{Options, Scene};

pub(crate) fn open(
    files: &dyn Files,
    input: &Path,
    option_files: &dyn Files,
    options: &Options,
) -> Result<Scene, Error> {
    let (material, notes) = (options.project()).open(files, input, options.vertex.as_deref())?;
    let mut scene = match material.content {
        Content::Shader(shader) if shader.engine.is_none() => {
            buffers::open(option_files, &shader.stages, options)?
        }
        Content::Shader(shader) => with_settings(files, &shader, options)?,
        Content::Passes(all) => {
            passes::open(files, &material.address, &all, option_files, options)?
        }
        Content::NoVertex(_, error) => return Err(error.hint("give that stage with --vertex")),
        Content::Unreadable(error) => return Err(error),
    };
    scene.is_size_guessed = options.size.is_none();
    scene.notes.extend(notes);
    Ok(scene)
}

fn with_settings(files: &dyn Files, shader: &Shader, options: &Options) -> Result<Scene, Error> {
    let engine = options.engine.or(shader.engine);
    let (mut given, mut defines, mut unread) = (Given::default(), Vec::new(), Vec::new());
    for Setting { name, value, .. } in &shader.settings {
        let name = name.clone();
        match value {
            Value::Macro(_) if options.defines.iter().any(|(own, _)| *own == name) => {}
            Value::Macro(text) => defines.push((name, text.clone())),
            Value::Picture(path) => match engine.map(|it| Picture::open(files, path, it)) {
                Some(Ok(picture)) => given.pictures.push((name, picture)),
                _ => unread.push(name),
            },
            _ => match value.numbers(engine) {
                Some(numbers) => given.values.push((name, numbers)),
                None => unread.push(name),
            },
        }
    }
    defines.extend_from_slice(&options.defines);
    let options = Options {
        engine,
        defines,
        ..options.clone()
    };
    let opened = bare::open(files, &shader.stages, &options, &given);
    let mut scene = opened.map_err(|error| place_at_macros(shader, error))?;
    if !unread.is_empty() {
        let names = unread.join("`, `");
        scene.notes.push(format!(
            "could not read the material's values for `{names}`"
        ));
    }
    Ok(scene)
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

impl Scene {
    /// Makes what another scene draws on its screen go to one of this scene's surfaces, just
    /// before this scene's own screen is drawn.
    fn adopt(&mut self, other: Self, target: SurfaceId) {
        for mut pass in other.passes {
            pass.targets = vec![target];
            self.passes.insert(self.passes.len() - 1, pass);
        }
        for note in other.notes {
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
    }
}
