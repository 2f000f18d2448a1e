//! What an engine refuses, lets pass and trips over, beyond the rules of the GLSL that it uses.

use shadewright_glsl::grammar::Grammar;
use shadewright_glsl::tree::{Precision, Scalar, Shape};
use shadewright_source::facts::Extension;
use shadewright_source::{Code, Diagnostic, Files};

use crate::{Accepted, Build, Compiled, Engine};

/// One engine's rules, for checks, repairs and ports alike.
#[non_exhaustive]
pub struct Rules {
    /// Whether it writes each platform's GLSL itself, so that no version is too new for one.
    pub translates: bool,
    /// Whether it has left the older platforms, so that a shader may leave them on purpose.
    pub has_left_old_platforms: bool,
    /// The faults against a build's GLSL that never reach a driver, or that it lets pass.
    pub excused: fn(Build) -> &'static [Code],
    /// The faults that it does not look for, and that only some of a build's drivers refuse.
    pub left_to_driver: fn(Build) -> &'static [Code],
    /// What it refuses from its own look at the texts, before any compiler has them.
    pub text_faults: fn(&Accepted<'_>) -> Vec<Diagnostic>,
    /// What to do about a `#version` line, if it writes its own.
    pub version_advice: Option<&'static str>,
    /// A macro which shows that a text was taken from a built game, with the engine's lines in it.
    pub mark_of_built_game: Option<&'static str>,
    /// How the names begin of the shaders that it puts in a game's folder itself.
    pub prefix_of_own_files: Option<&'static str>,
    /// Whether nothing is put ahead of the author's text, so that `#extension` can stand there.
    pub text_comes_first: bool,
    /// The extensions of GLSL ES 1.00 that it turns on ahead of every shader.
    pub enabled_extensions: &'static [Extension],
    /// What to do about needing another, where the text cannot ask for it.
    pub extension_advice: Option<&'static str>,
    /// The entry points that it declares ahead of the text, with the precision that they have there.
    pub entry_precisions: &'static [(&'static str, Precision)],
    /// For a parameter of one of those, by function and place: the same value in `highp`.
    pub precise_inputs: &'static [(&'static str, usize, &'static str)],
    /// Set if a game fails when it sets a uniform that the driver has removed.
    pub removed_uniform: Option<RemovedUniform>,
    /// Whether a picture that a shader reads is as likely to hold floats as bytes.
    pub images_may_be_floats: bool,
    /// Each finds something that compiles, and still goes wrong.
    pub traps: &'static [fn(&Compiled) -> Option<Diagnostic>],
    /// As `traps`, for a shader that is known to be drawn on sprites or shapes.
    pub sprite_traps: &'static [fn(&Compiled) -> Option<Diagnostic>],
    /// A note, if only a shader's own text says that it is for an older release.
    pub assumed_release: fn(&Compiled, &dyn Files) -> Option<Diagnostic>,
    /// The game's code that gives a uniform of that name and element type these numbers.
    pub set_uniform: fn(&str, Shape, &[String]) -> String,
}

/// How a game avoids setting a uniform that is not there.
#[derive(Clone, Copy)]
pub struct RemovedUniform {
    /// The function that asks whether a shader has a uniform.
    pub test: &'static str,
    /// What to do about the uniform of that name.
    pub advice: fn(&str) -> String,
}

impl Rules {
    /// Those of a host that hands a text to OpenGL behind a few lines of its own.
    pub(crate) const OPENGL: Self = Self {
        translates: false,
        has_left_old_platforms: false,
        excused: |_| &[],
        left_to_driver: |_| &[],
        text_faults: |_| Vec::new(),
        version_advice: None,
        mark_of_built_game: None,
        prefix_of_own_files: None,
        text_comes_first: false,
        enabled_extensions: &[],
        extension_advice: None,
        entry_precisions: &[],
        precise_inputs: &[],
        removed_uniform: None,
        images_may_be_floats: false,
        traps: &[],
        sprite_traps: &[],
        assumed_release: |_, _| None,
        set_uniform: through_webgl,
    };
}

impl Engine {
    /// What it refuses, lets pass and trips over.
    pub fn rules(self) -> &'static Rules {
        &self.dialect.rules
    }

    /// The tables of its own language, unless that is GLSL.
    pub fn grammar(self) -> Option<&'static Grammar> {
        (self.dialect.grammar)(self.release)
    }
}

fn through_webgl(name: &str, shape: Shape, numbers: &[String]) -> String {
    let location = format!("gl.getUniformLocation(program, \"{name}\")");
    let (rows, list) = (shape.rows, numbers.join(", "));
    match shape.is_matrix() {
        true => format!("gl.uniformMatrix{rows}fv({location}, false, [{list}]);"),
        false => format!("gl.uniform{rows}{}v({location}, [{list}]);", suffix(shape)),
    }
}

/// The letter by which OpenGL's functions, and those modelled on them, name a type.
pub(crate) fn suffix(shape: Shape) -> char {
    match shape.scalar {
        Scalar::Float => 'f',
        _ => 'i',
    }
}

/// One number as it is, and several in square brackets.
pub(crate) fn number_or_array(numbers: &[String]) -> String {
    match numbers {
        [only] => only.clone(),
        _ => format!("[{}]", numbers.join(", ")),
    }
}
