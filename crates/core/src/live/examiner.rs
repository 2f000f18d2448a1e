//! Opening and checking the inputs of one game from files that are only borrowed, as an editor's are.

use std::path::Path;
use std::sync::Arc;

use shadewright_frame::Size;
use shadewright_inspect::{Check, Finding};
use shadewright_scene as scene;
use shadewright_source::Files;

use crate::check::not_checked;
use crate::open::{open_input, open_shown};
use crate::{Backend, Error, Renderer, RendererOptions, Scene, SceneOptions};

/// Reads each game once, so it serves only while the files stay as they are.
pub struct Examiner<'a> {
    files: &'a dyn Files,
    options: scene::Options,
    /// The CPU's, for traces and maps of what is opened.
    pub renderer: Renderer,
}

impl<'a> Examiner<'a> {
    /// Starts the renderer.
    pub fn new(files: &'a dyn Files, renderer: RendererOptions) -> Result<Self, Error> {
        Ok(Self {
            files,
            options: scene::Options::default().sharing(&Arc::default()),
            renderer: renderer.backend(Backend::Cpu).start()?,
        })
    }

    /// An input at that size or its own, and the names of its surfaces.
    pub fn open(
        &self,
        input: &Path,
        size: Option<[u32; 2]>,
    ) -> Result<(Scene, Vec<String>), Error> {
        let mut options = SceneOptions::new();
        options.inner = scene::Options {
            size: size.map(|[width, height]| Size::new(width, height)),
            ..self.options.clone()
        };
        let scene =
            open_shown(self.files, self.files, input, &options.checked()?).map_err(Error::input)?;
        let surfaces = scene.surface_names().map(String::from).collect();
        Ok((Scene::of(scene, Vec::new()), surfaces))
    }

    /// What `check` finds with its default targets. What cannot be read as a shader is a note.
    pub fn findings(&mut self, input: &Path) -> Vec<Finding> {
        self.renderer.held = None;
        let mut check = Check {
            open: &|files, options| open_input(files, input, options),
            options: &self.options,
            targets: &[],
            moment: crate::Moment::at(0.0).of_frame(0),
            backend: &mut *self.renderer.backend,
            run: &self.renderer.run,
        };
        let all = check.verdict(self.files).findings;
        match all.iter().find(|each| each.diagnostic.is_error()) {
            Some(first) if first.diagnostic.code.leaves_unread() => {
                vec![not_checked(first.clone(), ", so it was not checked")]
            }
            _ => all,
        }
    }
}
