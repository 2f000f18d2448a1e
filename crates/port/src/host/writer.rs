//! What an engine supplies, for host code to be written for it.

use shadewright_ir::Dimension;
use shadewright_scene::bound::Setting;
use shadewright_scene::model::Draw;
use shadewright_scene::write::File;

use super::script::{Kind, Program, Script, Texture};
use crate::translate::{Syntax, fill};

/// An engine's language, and the calls that a pattern is enough for.
pub(super) struct Spelling {
    pub syntax: Syntax,
    /// The test for whether the pointer has been moved, if it can have no place.
    pub is_pointer_placed: Option<&'static str>,
    pub pointer: [&'static str; 2],
    /// The test for whether the pointer's button is held.
    pub is_button_down: &'static str,
    /// The sampler that the engine gives the picture that is drawn.
    pub own_sampler: Option<&'static str>,
    /// The texture of the surface `{0}`.
    pub surface_texture: &'static str,
    /// Chooses the shader `{0}`, and goes back to the engine's own.
    pub shader: [&'static str; 2],
    /// Ends a surface, and the screen.
    pub end: [&'static str; 2],
    /// Calls the painter's function `{0}` with the arguments `{1}`.
    pub paint: &'static str,
    /// Whether a simple script has a lasting quad, and so no painter to tell anything.
    pub keeps_quad: bool,
    pub draws_meshes: bool,
}

/// A uniform or a sampler of one of a script's shaders.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub script: &'a Script<'a>,
    pub program: &'a Program<'a>,
    pub name: &'a str,
}

/// Each step gives its lines, or none. Its numbers are spelled already.
pub(super) trait Host: Sync {
    fn spelling(&self) -> &'static Spelling;

    /// What the variable of an image, a surface or a shader is called.
    fn variable(&self, name: &str, kind: Kind) -> String;

    /// What a sampler is given for a picture.
    fn texture(&self, picture: &Texture) -> String {
        match picture.is_surface() {
            true => fill(self.spelling().surface_texture, &[&picture.variable]),
            false => picture.variable.clone(),
        }
    }

    fn size_of(&self, picture: &Texture) -> [String; 2];

    /// Whether it gives a sampler of that shape a picture of so many images.
    fn feeds(&self, dimension: Dimension, _images: usize) -> bool {
        dimension == Dimension::D2
    }

    /// Whether a shader keeps its uniforms and textures while another is used.
    fn keeps_inputs(&self) -> bool {
        true
    }

    /// Makes sure of a surface, before any is drawn on or read.
    fn prepare(&self, _surface: &Texture, _size: &str) -> String {
        String::new()
    }

    /// Tells a uniform where a picture lies on its texture page, if the engine has pages.
    fn place(&self, _slot: Slot<'_>, _setting: &Setting, _picture: &Texture) -> Option<String> {
        None
    }

    /// Starts on a surface, or on the screen. With no `clear` it keeps what is there.
    fn begin(
        &self,
        script: &Script<'_>,
        surface: Option<&Texture>,
        size: &str,
        clear: &[String],
    ) -> String;

    fn uniform(&self, slot: Slot<'_>, setting: &Setting, elements: &[Vec<String>]) -> String;

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String;

    /// `mode` is the engine's name for it, or `none`.
    fn blend(&self, script: &Script<'_>, mode: &str, is_premultiplied: bool) -> String;

    fn tint(&self, tint: &[String]) -> String;

    /// A last argument for drawing a mesh whose culling or depth test is not the usual one.
    fn mesh_state(&self, _: &Draw) -> Option<String> {
        None
    }

    /// Draws a picture over the whole surface.
    fn cover(&self, script: &Script<'_>, picture: &Texture, size: &[String]) -> String;

    /// Has the painter draw a picture.
    fn paint(
        &self,
        _script: &Script<'_>,
        function: &str,
        picture: &Texture,
        arguments: &str,
    ) -> String {
        let arguments = format!("{}, {arguments}", self.texture(picture));
        fill(self.spelling().paint, &[function, &arguments])
    }

    /// The error says why the engine cannot draw the scene.
    fn files(&self, script: &Script<'_>) -> Result<Vec<File>, &'static str>;

    /// What its files draw otherwise than the scene does.
    fn left_out(&self, _script: &Script<'_>) -> Vec<String> {
        Vec::new()
    }
}
