//! A game's materials as scenes. What they leave open is guessed, as it is for a bare shader.

mod buffers;
mod drawing;
mod mesh;
mod page;
mod passes;
mod settings;
mod simulation;
pub(crate) mod sprites;
mod world;

use std::path::Path;

use shadewright_frame::SurfaceId;
use shadewright_project::Content;
use shadewright_source::{Error, Files};

use crate::{Options, Scene};

pub(crate) fn open(
    files: &dyn Files,
    input: &Path,
    option_files: &dyn Files,
    options: &Options,
) -> Result<Scene, Error> {
    let (options, sprite) = &sprites::resolve(option_files, input, options)?;
    let (mut material, notes) =
        (options.project()).open(files, input, options.vertex.as_deref())?;
    if let (Content::Shader(shader), Some(sprite)) = (&mut material.content, sprite) {
        shader.drawing.anchor = Some(sprite.origin);
    }
    let is_games = material.shader().is_some_and(|it| it.engine.is_some())
        || (options.project()).is_in_game(files, &material.address.file);
    let is_open = is_games && material.shader().is_some();
    let mut scene = match material.content {
        Content::Shader(shader) if shader.engine.is_none() => {
            let mut scene = buffers::open(option_files, &shader.stages, options)?;
            let unhonoured = shader.unhonoured.iter();
            (scene.notes).extend(unhonoured.map(|(place, what)| format!("{place}: {what}")));
            scene
        }
        Content::Shader(shader) => settings::open(files, &shader, options)?,
        Content::Passes(all) => {
            passes::open(files, &material.address, &all, option_files, options)?
        }
        Content::NoVertex(_, error) => return Err(error.hint("give that stage with --vertex")),
        Content::Unreadable(error) => return Err(error),
    };
    if is_open && scene.passes.len() == 1 && !scene.has_feedback() {
        let mut plain = scene.resized(scene.own_size);
        let is_whole = plain.apply(option_files, &options.plain()).is_ok();
        scene.plain = is_whole.then(|| plain.into());
    }
    if options.page {
        page::apply(&mut scene);
    }
    scene.is_games = is_games;
    scene.is_size_guessed = options.size.is_none();
    scene.notes.extend(notes);
    Ok(scene)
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
