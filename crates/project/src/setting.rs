//! What a game gives a shader: values, pictures, and the state that it is drawn in.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;

use shadewright_engines::{Engine, Operation};
use shadewright_frame::{Blend, Direction, Filter, Image, Sampling, Wrap};
use shadewright_source::{Code, Error, SourceFile};

use crate::world::{Buffer, Map, Model, World};
use crate::{Number, reader};

/// One thing that a game sets.
#[derive(Clone, Debug)]
pub struct Setting {
    /// The macro, uniform or sampler.
    pub name: String,
    /// What it is set to.
    pub value: Value,
    /// What said so.
    pub place: Place,
    /// Whether the game certainly sends it to this shader and does not first ask for the name, so
    /// that a name or a count that does not fit is a fault of the game's.
    pub must_fit: bool,
    /// Whether the game moves it away from 0, so that 0 is no guess for it.
    pub leaves_zero: bool,
    /// If the running game or a library's user may change it, the other values that it is seen to get.
    pub changes_to: Option<Vec<Vec<f64>>>,
}

impl Setting {
    /// One that is dropped if it does not fit.
    pub fn new(name: impl Into<String>, value: Value, place: Place) -> Self {
        Self {
            name: name.into(),
            value,
            place,
            must_fit: false,
            leaves_zero: false,
            changes_to: None,
        }
    }
}

/// What a game sets something to.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A macro's replacement.
    Macro(String),
    /// A uniform's numbers.
    Numbers(Vec<f64>),
    /// The elements of an array, or one value, each of which the engine cuts or pads to the
    /// uniform's type. A matrix has four columns of four.
    Elements(Vec<Vec<f64>>),
    /// Numbers of which some follow the clock or a size, or are unknown and so guessed.
    Formula(Vec<Number>),
    /// Colours' channels as they were written, which an engine may make linear.
    Colours {
        /// From 0 to 1.
        channels: Vec<f64>,
        /// Whether they were written as a screen shows them, as hex is, and not as amounts of light.
        is_encoded: bool,
        /// Whether the script is from before its engine did so.
        is_legacy: bool,
    },
    /// What a sampler reads.
    Picture(Texture),
    /// It is set, and cannot be read.
    Unread,
}

impl Value {
    /// The numbers that a uniform gets under that engine, if they never change.
    pub fn numbers(&self, engine: Option<Engine>) -> Option<Vec<f64>> {
        match self {
            Self::Numbers(numbers) => Some(numbers.clone()),
            Self::Colours {
                channels,
                is_encoded,
                ..
            } => Some(match *is_encoded && self.decodes_colours(engine) {
                true => channels.iter().copied().map(decoded).collect(),
                false => channels.clone(),
            }),
            _ => None,
        }
    }

    /// Whether it is a colour that the game would make linear, if it were written in hex.
    pub fn decodes_colours(&self, engine: Option<Engine>) -> bool {
        matches!(self, Self::Colours { is_legacy, .. } if reader::three::decodes(*is_legacy, engine))
    }
}

/// The amount of light that an sRGB channel stands for.
pub fn decoded(channel: f64) -> f64 {
    match channel {
        ..0.04045 => channel / 12.92,
        1.0 => 1.0,
        _ => Operation::Pow.apply(&[(channel + 0.055) / 1.055, 2.4]),
    }
}

impl From<Vec<Number>> for Value {
    fn from(numbers: Vec<Number>) -> Self {
        let known: Option<_> = numbers.iter().map(Number::known).collect();
        known.map_or(Self::Formula(numbers), Self::Numbers)
    }
}

/// A picture, and how the game has it read.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Where its texels come from.
    pub texels: Texels,
    /// Over the game's defaults.
    pub reading: Reading,
}

impl Texture {
    /// Read as the game reads any picture.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self {
            texels: Texels::File(path.into()),
            reading: Reading::default(),
        }
    }
}

/// Where a texture's texels come from.
#[derive(Clone, Debug)]
pub enum Texels {
    /// A picture's file.
    File(PathBuf),
    /// They are worked out, once something is drawn.
    Generated(Arc<dyn Generator>),
    /// A file for each face of a cube.
    Faces(Vec<PathBuf>),
    /// A picture in a model's file.
    OfModel(Model, Map),
    /// One of [`Drawing::buffers`], and whether it is read as the last frame left it.
    Buffer(usize, bool),
}

impl PartialEq for Texels {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(own), Self::File(other)) => own == other,
            (Self::Generated(own), Self::Generated(other)) => Arc::ptr_eq(own, other),
            (Self::Faces(own), Self::Faces(other)) => own == other,
            (Self::OfModel(a, b), Self::OfModel(c, d)) => (a, b) == (c, d),
            (Self::Buffer(a, b), Self::Buffer(c, d)) => (a, b) == (c, d),
            _ => false,
        }
    }
}

/// A picture that a game describes and does not store, such as a gradient.
pub trait Generator: Debug + Send + Sync {
    /// What `info` calls it.
    fn label(&self) -> String;

    /// Its texels.
    fn image(&self) -> Image;

    /// Whether a sampler's hint may ask for mipmaps of it.
    fn has_mipmaps(&self) -> bool {
        false
    }
}

/// What a game says of how a picture is read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs, reason = "the types say it")]
pub struct Reading {
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    pub v: Option<Direction>,
    /// Whether its colours are made linear, from sRGB.
    pub is_decoded: bool,
}

impl Reading {
    /// `usual`, but for what this says.
    pub fn over(self, usual: Sampling) -> Sampling {
        Sampling {
            filter: self.filter.unwrap_or(usual.filter),
            wrap: self.wrap.unwrap_or(usual.wrap),
            v: self.v.unwrap_or(usual.v),
        }
    }
}

/// What a game draws under a shader, and how. What is left out is as for a bare shader.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// The line that draws it.
    pub place: Option<Place>,
    /// What the engine's main sampler reads.
    pub picture: Option<Texture>,
    /// The part of that picture that is drawn, in its pixels: left, top, width and height. A
    /// negative side flips it.
    pub region: Option<[f64; 4]>,
    /// How large it is drawn, in pixels.
    pub size: Option<[f64; 2]>,
    /// What that size is multiplied by, after its vertex stage.
    pub scale: Option<[f64; 2]>,
    /// Where its anchor is in the world, which only its matrices show.
    pub position: Option<[f64; 2]>,
    /// Where the positions that its vertex stage gets count from, as a fraction of that size.
    pub anchor: Option<[f64; 2]>,
    /// Whether it is a sprite, so that a figure stands in for a picture that is not known.
    pub is_sprite: bool,
    /// Whether anything that the game draws with the shader shares a texture page, if it says.
    pub shares_page: Option<bool>,
    /// The colour of its vertices.
    pub tint: Option<[f64; 4]>,
    /// Unless the shader's own text says.
    pub blend: Option<Blend>,
    /// What is behind it.
    pub clear: Option<[f64; 4]>,
    /// How the main sampler reads a picture that does not say, such as that of `--image`.
    pub main_reading: Reading,
    /// The same for the other samplers.
    pub other_reading: Reading,
    /// The samplers that read something that the game has drawn, so that a screenshot stands in.
    pub surfaces: Vec<String>,
    /// The meshes that it is drawn on, and what is around them.
    pub world: Option<World>,
    /// What is worked out before it in each frame.
    pub buffers: Vec<Buffer>,
    /// The one of those that it is itself, which the picture then shows.
    pub own_buffer: Option<usize>,
}

/// One frame of a sprite that a game knows by name.
#[derive(Clone, Debug)]
pub struct Sprite {
    /// Its picture.
    pub file: PathBuf,
    /// How many frames the sprite has.
    pub frames: usize,
    /// In pixels.
    pub size: [f64; 2],
    /// As a fraction of that size.
    pub origin: [f64; 2],
    /// Whether it shares its texture with no other.
    pub has_own_page: bool,
}

/// Where something is written in a game's file.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file.
    pub file: SourceFile,
    /// The byte that it starts at.
    pub offset: usize,
}

impl Place {
    /// From 1.
    pub fn line(&self) -> u32 {
        self.file.line_at(self.offset).0
    }

    /// An error at its first character.
    pub fn error(&self, code: Code, message: impl Into<String>) -> Error {
        let (text, start) = (self.file.text(), self.offset);
        let first = text.get(start..).and_then(|rest| rest.chars().next());
        let bytes = first.map_or(text.len()..text.len(), |it| start..start + it.len_utf8());
        Error::at(code, &self.file, bytes, message)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file.name(), self.line())
    }
}
