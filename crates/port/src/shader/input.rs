//! What engines give a shader, under names that belong to none of them.
//!
//! Between lifting and lowering, a draft is GLSL with a `main` that reads these and writes
//! `gl_FragColor` or `gl_Position`.

use shadewright_engines::Transform;
use shadewright_frame::Direction;
use shadewright_glsl::tree::{Scalar, Shape};
use shadewright_rewrite::Component;

/// Begins every input's name.
pub(crate) const PREFIX: &str = "shadewright_";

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
    (Input::Uv(Direction::Up), "uv_up"),
    (Input::Uv(Direction::Down), "uv_down"),
    (Input::Pixel(Direction::Up), "pixel_up"),
    (Input::Pixel(Direction::Down), "pixel_down"),
    (Input::Colour, "colour"),
    (Input::Texture, "texture"),
    (Input::Size, "size"),
    (Input::Time, "time"),
    (Input::Pointer, "pointer"),
    (Input::Position, "position"),
    (Input::Normal, "normal"),
    (Input::Clip, "clip"),
    (Input::Matrix(Transform::Model), "model"),
    (Input::Matrix(Transform::View), "view"),
    (Input::Matrix(Transform::Projection), "projection"),
    (Input::Matrix(Transform::ModelView), "model_view"),
    (Input::Matrix(Transform::ViewProjection), "view_projection"),
    (Input::Matrix(Transform::ModelViewProjection), "transform"),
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
        format!("{PREFIX}{}", self.word())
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
            Some(shape) => format!("{shape} {};\n", input.name()),
            None => format!("uniform sampler2D {};\n", input.name()),
        };
        Self::all().map(declare).collect()
    }
}

pub(crate) fn opposite(direction: Direction) -> Direction {
    match direction {
        Direction::Up => Direction::Down,
        Direction::Down => Direction::Up,
    }
}
