//! What an engine supplies, for host code to be written for it.

use shadewright_frame::{Blend, Mipmaps};
use shadewright_scene::bound::{BoundDraw, Setting};
use shadewright_scene::model::Draw;
use shadewright_scene::write::File;

use super::resources::{Kind, Program, Texture};
use super::script::Script;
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
    /// The field `{0}` of a table, with the value `{1}`.
    pub field: &'static str,
    /// What a function is given as `{0}`, or else `{1}`.
    pub given: &'static str,
    /// What each of [`GIVEN`](super::resources::GIVEN) is, if it is not given.
    pub usual: [&'static str; 6],
    /// The function `{0}` of the shader `{2}`, with the lines `{1}` at that depth.
    pub function: (&'static str, usize),
    /// What the effect puts before the name of one of its own functions.
    pub own: &'static str,
    /// Calls the function `{0}` of a shader with `{1}`, and draws with that shader from then on.
    pub apply: &'static str,
    /// The name of the function that draws the whole effect.
    pub draw: &'static str,
    /// The template of how a game calls the effect.
    pub guide: &'static str,
    /// Chooses the shader `{0}` in its function, and goes back to the engine's own.
    pub shader: [&'static str; 2],
    /// Ends a surface, and the screen.
    pub end: [&'static str; 2],
    /// Calls the painter's function `{0}` with the arguments `{1}`.
    pub paint: &'static str,
    /// The same, for the functions that draw meshes.
    pub solids: &'static str,
    pub has_lights: bool,
}

/// A uniform or a sampler of one of a script's shaders.
#[derive(Clone, Copy)]
pub(super) struct Slot<'a> {
    pub script: &'a Script<'a>,
    pub program: &'a Program<'a>,
    pub name: &'a str,
    /// What a game calls it, if it is a parameter.
    pub key: Option<&'a str>,
}

/// Each step gives its lines, or none. Its numbers are spelled already.
pub(super) trait Host: Sync {
    fn spelling(&self) -> &'static Spelling;

    /// What the variable of an effect's image, surface, shader or function is called.
    fn variable(&self, effect: &str, name: &str, kind: Kind) -> String;

    /// What a sampler is given for a picture.
    fn texture(&self, picture: &Texture) -> String {
        match picture.is_surface() {
            true => fill(self.spelling().surface_texture, &[&picture.variable]),
            false => picture.variable.clone(),
        }
    }

    fn size_of(&self, picture: &Texture) -> [String; 2];

    /// A picture, as a function is given it.
    fn passed(&self, picture: &Texture) -> String {
        self.texture(picture)
    }

    /// Whether it can make a texture of that shape.
    fn feeds(&self, script: &Script<'_>, picture: &Texture) -> bool;

    fn draws_mesh(&self, _: &BoundDraw<'_>) -> bool {
        false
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

    /// A uniform's elements, as a function is given them.
    fn value(&self, script: &Script<'_>, setting: &Setting, elements: &[Vec<String>]) -> String;

    fn uniform(&self, slot: Slot<'_>, setting: &Setting, value: &str) -> String;

    fn sampler(&self, slot: Slot<'_>, picture: &Texture) -> String;

    /// `mode` is the engine's name for it, or `none`.
    fn blend(&self, mode: &str, is_premultiplied: bool) -> String;

    /// Whether each named mode has a form for premultiplied colours.
    fn premultiplies(&self) -> bool {
        true
    }

    /// Blends in a way that the engine has no name for, if it can.
    fn formula(&self, _: Blend) -> Option<String> {
        None
    }

    /// The step that blends as a draw does.
    fn blend_of(&self, script: &Script<'_>, draw: &BoundDraw<'_>) -> Option<String> {
        match script.blend_name(draw) {
            Some((mode, is_premultiplied)) => Some(self.blend(mode, is_premultiplied)),
            None => self.formula(script.blend(draw)),
        }
    }

    fn loads_16_bits(&self) -> bool {
        false
    }

    /// A copy of a texture with mipmaps of that kind, if it can make one.
    fn mipmapped(&self, _texture: &str, _kind: Mipmaps) -> Option<String> {
        None
    }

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

    /// The files of the effect, and those of its demo. `ported` has the shaders and the pictures.
    /// The error says why the engine cannot draw the scene.
    fn files(
        &self,
        effect: &Script<'_>,
        demo: &Script<'_>,
        ported: &[File],
    ) -> Result<[Vec<File>; 2], &'static str>;

    /// What its files draw otherwise than the scene does.
    fn left_out(&self, _script: &Script<'_>) -> Vec<String> {
        Vec::new()
    }
}
