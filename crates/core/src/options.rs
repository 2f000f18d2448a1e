//! What can be chosen when a scene is opened.

use std::path::PathBuf;
use std::sync::Arc;

use shadewright_frame::{Alpha, Filter, Size, Wrap};
use shadewright_project::Archives;
use shadewright_scene as scene;
use shadewright_source::Files;

use crate::Target;
use crate::files::SharedFiles;

/// How an input is opened. What is left out is up to the scene, or is guessed for a bare shader.
///
/// Each method is the command-line option of the same name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SceneOptions {
    /// Parsed on opening, so that no method here can fail.
    pub(crate) engine: Option<String>,
    pub(crate) inner: scene::Options,
    files: SharedFiles,
}

impl SceneOptions {
    /// With nothing chosen.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads everything from these, and not from the disk: a game's archive, files in memory, or
    /// an editor's unsaved text over the disk. What is written still goes to the disk.
    pub fn files(mut self, files: impl Files + 'static) -> Self {
        self.files = SharedFiles(Arc::new(Archives::over(files)));
        self
    }

    /// Where every file is read from.
    pub(crate) fn tree(&self) -> &dyn Files {
        &*self.files.0
    }

    /// Whose rules apply, such as `love` or `three@71`.
    pub fn engine(mut self, name: impl Into<String>) -> Self {
        self.engine = Some(name.into());
        self
    }

    /// Whose macros and precisions the shaders get. Only a [`Check`](crate::Check) and a
    /// [port](crate::Renderer::port) apply a target's rules.
    pub fn target(mut self, target: Target) -> Self {
        self.inner.platform = target;
        self
    }

    /// The vertex stage's file.
    pub fn vertex(mut self, file: impl Into<PathBuf>) -> Self {
        self.inner.vertex = Some(file.into());
        self
    }

    /// The picture that the shader is applied to.
    pub fn image(mut self, file: impl Into<PathBuf>) -> Self {
        self.inner.image = Some(file.into());
        self
    }

    /// The picture for a sampler, or for a scene's image or surface.
    pub fn texture(mut self, name: impl Into<String>, file: impl Into<PathBuf>) -> Self {
        self.inner.textures.push((name.into(), file.into()));
        self
    }

    /// How every picture is sampled.
    pub fn filter(mut self, filter: Filter) -> Self {
        self.inner.filter = Some(filter);
        self
    }

    /// What lies outside every picture.
    pub fn wrap(mut self, wrap: Wrap) -> Self {
        self.inner.wrap = Some(wrap);
        self
    }

    /// The numbers of a uniform or a control. Matrices go column by column, and `true` is 1.
    pub fn set(self, name: impl Into<String>, numbers: impl IntoIterator<Item = f64>) -> Self {
        self.set_text(name, spell(numbers))
    }

    /// As [`set`](Self::set), spelled as on the command line: `1,2`, `true`, `#ff8800` or `@FILE`.
    pub fn set_text(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.inner.set.push((name.into(), text.into()));
        self
    }

    /// A macro for the preprocessor.
    pub fn define(mut self, name: impl Into<String>, replacement: impl Into<String>) -> Self {
        self.inner.defines.push((name.into(), replacement.into()));
        self
    }

    /// A further folder for `#include` to look in: `-I`.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.inner.include_dirs.push(folder.into());
        self
    }

    /// Which of a shader's several outputs becomes the picture, from 0.
    pub fn output(mut self, number: u32) -> Self {
        self.inner.output = Some(number);
        self
    }

    /// The picture's size, up to 65,535 pixels a side.
    pub fn size(mut self, width: u32, height: u32) -> Self {
        self.inner.size = Some(Size::new(width, height));
        self
    }

    /// What a bare shader is drawn on: `sphere`, `cube`, `torus`, `plane` or a file.
    pub fn mesh(mut self, mesh: impl Into<PathBuf>) -> Self {
        self.inner.mesh = Some(mesh.into());
        self
    }

    /// Whether a bare shader's picture is drawn from a texture page, so that its UVs do not run
    /// from 0 to 1.
    pub fn page(mut self, is_on_page: bool) -> Self {
        self.inner.page = is_on_page;
        self
    }

    /// The colour of the vertices that the user's shaders get: red, green, blue and alpha.
    pub fn tint(mut self, colour: [f64; 4]) -> Self {
        self.inner.tint = Some(colour);
        self
    }

    /// What becomes of the picture's alpha.
    pub fn alpha(mut self, alpha: Alpha) -> Self {
        self.inner.alpha = Some(alpha);
        self
    }

    /// Averages this many samples each way for every pixel.
    pub fn oversample(mut self, side: u32) -> Self {
        self.inner.oversample = Some(side);
        self
    }
}

/// Numbers as `--set` takes them.
pub(crate) fn spell(numbers: impl IntoIterator<Item = f64>) -> String {
    numbers
        .into_iter()
        .map(|number| number.to_string())
        .collect::<Vec<_>>()
        .join(",")
}
