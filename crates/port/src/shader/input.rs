//! What engines give a shader, under names that belong to none of them.
//!
//! Between lifting and lowering, a draft is GLSL with a `main` that reads these and writes
//! `gl_FragColor` or `gl_Position`.

use std::fmt;

use shadewright_engines::Transform::{self, *};
use shadewright_frame::Direction::{self, Down, Up};
use shadewright_glsl::tree::{Scalar, Shape};
use shadewright_rewrite::Component;
use shadewright_scene::model::Part;

/// Begins every input's name.
const PREFIX: &str = "shadewright_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    /// The texture coordinate, with v running that way.
    Uv(Direction),
    /// The pixel's centre, with y running that way.
    Pixel(Direction),
    /// The colour that the thing is drawn with.
    Colour,
    /// The picture that is drawn.
    Texture,
    /// The size of what is drawn on.
    Size,
    Time,
    /// The pointer in pixels from the bottom left, which is 0 until it is moved.
    Pointer,
    /// A vertex in its own space.
    Position,
    Normal,
    /// Where the engine's own vertex stage would put the vertex.
    Clip,
    Matrix(Transform),
    NormalMatrix,
}

const ALL: [(Input, &str); 19] = [
    (Input::Uv(Up), "uv_up"),
    (Input::Uv(Down), "uv_down"),
    (Input::Pixel(Up), "pixel_up"),
    (Input::Pixel(Down), "pixel_down"),
    (Input::Colour, "colour"),
    (Input::Texture, "texture"),
    (Input::Size, "size"),
    (Input::Time, "time"),
    (Input::Pointer, "pointer"),
    (Input::Position, "position"),
    (Input::Normal, "normal"),
    (Input::Clip, "clip"),
    (Input::Matrix(Model), "model"),
    (Input::Matrix(View), "view"),
    (Input::Matrix(Projection), "projection"),
    (Input::Matrix(ModelView), "model_view"),
    (Input::Matrix(ViewProjection), "view_projection"),
    (Input::Matrix(ModelViewProjection), "transform"),
    (Input::NormalMatrix, "normal_matrix"),
];

impl Input {
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().map(|row| row.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        let word = name.strip_prefix(PREFIX)?;
        ALL.iter().find(|row| row.1 == word).map(|row| row.0)
    }

    /// What a message calls it.
    pub fn word(self) -> &'static str {
        ALL.iter().find(|row| row.0 == self).map_or("", |row| row.1)
    }

    pub fn name(self) -> String {
        self.to_string()
    }

    /// `None` for the sampler.
    pub fn shape(self) -> Option<Shape> {
        let floats = |count| Shape::vector(Scalar::Float, count);
        Some(match self {
            Self::Texture => return None,
            Self::Time => floats(1),
            Self::Uv(_) | Self::Pixel(_) | Self::Size | Self::Pointer => floats(2),
            Self::Normal => floats(3),
            Self::Colour | Self::Position | Self::Clip => floats(4),
            Self::Matrix(_) => Shape::matrix(4, 4),
            Self::NormalMatrix => Shape::matrix(3, 3),
        })
    }

    /// The lanes of a scalar or a vector.
    pub fn components(self) -> Vec<Component> {
        Component::all(&self.name(), self.shape().map_or(1, |shape| shape.rows))
    }

    /// The declarations of them all.
    pub fn declarations() -> String {
        let declare = |input: Self| match input.shape() {
            Some(shape) => format!("{shape} {input};\n"),
            None => format!("uniform sampler2D {input};\n"),
        };
        Self::all().map(declare).collect()
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PREFIX}{}", self.word())
    }
}

pub(crate) fn opposite(direction: Direction) -> Direction {
    if direction == Up { Down } else { Up }
}

/// What a uniform that the port adds is set to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum HostValue {
    Formula(Vec<Part>),
    /// One element of what the source's array of that name is set to.
    Element(String, usize),
    /// The draw's tint.
    Tint,
    /// The size of what a sampler reads; `None` is the picture that is drawn.
    TextureSize(Option<String>),
    /// Where that lies on its texture page.
    Place(Option<String>),
    /// The part of its page that the vertices' texture coordinates cover.
    Rectangle,
    /// What those uniforms of the source's are set to, end to end, each made up to so many numbers.
    Joined(Vec<String>, usize),
}

/// Where an input's value comes from.
#[derive(PartialEq)]
pub(crate) enum Source {
    /// The engine declares it.
    Given,
    /// The shader declares it, with this qualifier.
    Declared(&'static str),
    /// It is a uniform that the host code sets. Its name is the first free one of several.
    Host(HostValue),
    /// Its "name" is an expression.
    Formula,
}

/// How a target gives a shader an input.
pub(crate) struct Binding {
    pub name: &'static str,
    pub source: Source,
    /// How many lanes it has, if not as many as the input.
    pub width: Option<u8>,
    /// Names for the entry point's parameter that also holds it.
    pub parameter: Option<&'static str>,
    /// Whether it is declared even where nothing reads it.
    pub is_usual: bool,
    /// Its place among the declarations.
    pub order: u8,
}

pub(crate) fn bound(name: &'static str, source: Source) -> Binding {
    Binding {
        name,
        source,
        width: None,
        parameter: None,
        is_usual: false,
        order: 0,
    }
}

pub(crate) fn given(name: &'static str) -> Binding {
    bound(name, Source::Given)
}

pub(crate) fn declared(qualifier: &'static str, name: &'static str) -> Binding {
    bound(name, Source::Declared(qualifier))
}

/// A uniform that is set to one of the scene's names.
pub(crate) fn hosted(names: &'static str, value: &str, width: usize) -> Binding {
    let parts = vec![Part::Glsl(value.into(), width)];
    bound(names, Source::Host(HostValue::Formula(parts)))
}

impl Binding {
    pub fn wide(mut self, width: u8) -> Self {
        self.width = Some(width);
        self
    }

    pub fn parameter(mut self, names: &'static str) -> Self {
        self.parameter = Some(names);
        self
    }

    pub fn ordered(mut self, order: u8, is_usual: bool) -> Self {
        (self.order, self.is_usual) = (order, is_usual);
        self
    }
}
