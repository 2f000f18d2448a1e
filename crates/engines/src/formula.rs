//! What a uniform is set to, as a formula over the [`Situation`].
//!
//! A formula is data: the renderer evaluates it, a window asks what it reads, and a port spells it
//! in another engine's terms.

use std::ops::{Div, Neg, Sub};

use glam::Vec3;

use crate::situation::extent;
use crate::{Engine, Lights, Operation, Situation, Target, Transform};

/// The numbers of one uniform. Those that do not fit are dropped, and missing ones are 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    /// One for each number.
    Terms(Vec<Term>),
    /// `mat4`s, end to end.
    Matrices(Vec<Transform>),
    /// The `mat3` that takes normals to view space.
    NormalMatrix,
}

/// One number. The last index picks x, y or z.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    /// A constant.
    Number(f32),
    /// Seconds since the start.
    Time,
    /// The time, starting again after so many seconds.
    WrappedTime(f32),
    /// Seconds since the last frame.
    Delta,
    /// The frame's number.
    Frame,
    /// Of what is drawn to.
    Size(usize),
    /// Of what the sampler at that index reads; 0 if it is unbound.
    TextureSize(usize, usize),
    /// How many layers the sampler at that index reads.
    Layers(usize),
    /// One of [`Situation::region`].
    Region(usize),
    /// In pixels from the top left; 0 until it is placed.
    Pointer(usize),
    /// One of [`Situation::drag`].
    Drag(usize),
    /// The camera's place in the world.
    Eye(usize),
    /// The sum of the ambient lights.
    Ambient(usize),
    /// Of the light of its kind at that index; 0 if there is none.
    Light(LightProperty, usize, usize),
    /// With the other sign.
    Negated(Box<Term>),
    /// Of as many operands as it takes.
    Result(Operation, Vec<Term>),
    /// The first if the condition holds, or else the second.
    If(Condition, Box<[Term; 2]>),
}

/// Something that is true of a situation, or is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// The pointer has been placed.
    PointerPlaced,
    /// The window is drawn to, and not a surface.
    OnScreen,
    /// The camera has no perspective.
    Orthographic,
    /// The sampler at that index has a picture.
    Bound(usize),
    /// There is any light.
    Lit,
    /// There is a directional light at that index.
    HasDirectional(usize),
    /// There is a point light at that index.
    HasPoint(usize),
}

/// What a shader can be told of a light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightProperty {
    /// A directional light's colour.
    DirectionalColour,
    /// Towards a directional light, after that transform if there is one.
    Direction(Option<Transform>),
    /// A point light's colour.
    PointColour,
    /// Where a point light is, after that transform if there is one.
    Position(Option<Transform>),
    /// How far a point light reaches.
    Range,
    /// The exponent of a point light's falloff, with its default.
    Decay(f32),
}

impl Formula {
    /// Its numbers under that engine.
    pub fn numbers(&self, engine: Engine, now: &Situation) -> Vec<f32> {
        match self {
            Self::Terms(terms) => terms.iter().map(|term| term.value(engine, now)).collect(),
            Self::Matrices(all) => (all.iter())
                .flat_map(|transform| transform.matrix(engine, now).to_cols_array())
                .collect(),
            Self::NormalMatrix => now.normal_matrix().to_cols_array().into(),
        }
    }

    /// Whether any term in it, at any depth, passes a test.
    pub fn has(&self, test: impl Fn(&Term) -> bool) -> bool {
        matches!(self, Self::Terms(terms) if terms.iter().any(|term| term.has(&test)))
    }

    /// Whether it is the same in every situation.
    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Terms(terms) if terms.iter().all(|it| matches!(it, Term::Number(_))))
    }

    /// A term for each of `count` axes.
    pub(crate) fn axes(count: usize, term: impl Fn(usize) -> Term) -> Self {
        (0..count).map(term).collect()
    }

    /// The year, the month from 0, the day, and the seconds since midnight. The day is fixed, so
    /// that a picture is the same on any day.
    pub(crate) fn date() -> Self {
        let day = [2024.0, 0.0, 1.0].map(Term::Number);
        day.into_iter().chain([Term::Time]).collect()
    }
}

impl Term {
    /// Its value under that engine.
    pub fn value(&self, engine: Engine, now: &Situation) -> f32 {
        let value = |term: &Term| term.value(engine, now);
        match *self {
            Self::Number(number) => number,
            Self::Time => now.time,
            Self::WrappedTime(period) => now.time.rem_euclid(period),
            Self::Delta => now.delta,
            Self::Frame => now.frame as f32,
            Self::Size(axis) => extent(now.size)[axis],
            Self::TextureSize(sampler, axis) => {
                now.texture(sampler).map_or(0.0, |size| extent(size)[axis])
            }
            Self::Layers(sampler) => now.layers.get(sampler).map_or(1.0, |&it| it as f32),
            Self::Region(at) => now.region[at],
            Self::Pointer(axis) => now.mouse.map_or(0.0, |mouse| mouse.position[axis]),
            Self::Drag(at) => now.drag[at],
            Self::Eye(axis) => now.camera.position()[axis],
            Self::Ambient(axis) => now.lights.ambient[axis],
            Self::Light(property, index, axis) => {
                property.of(index, engine, now).unwrap_or_default()[axis]
            }
            Self::Negated(ref term) => -value(term),
            Self::Result(operation, ref operands) => {
                let operand = |at| operands.get(at).map_or(0.0, |it| f64::from(value(it)));
                operation.apply(&[0, 1].map(operand)) as f32
            }
            Self::If(condition, ref pair) => value(&pair[usize::from(!condition.holds(now))]),
        }
    }

    fn has(&self, test: &impl Fn(&Term) -> bool) -> bool {
        test(self)
            || match self {
                Self::Negated(term) => term.has(test),
                Self::Result(_, operands) => operands.iter().any(|term| term.has(test)),
                Self::If(_, pair) => pair.iter().any(|term| term.has(test)),
                _ => false,
            }
    }

    /// One over it.
    pub fn recip(self) -> Self {
        Self::Number(1.0) / self
    }

    /// A place along an axis of the picture, counted from the bottom left instead.
    pub fn y_up(self, axis: usize) -> Self {
        if axis == 1 {
            Self::Size(1) - self
        } else {
            self
        }
    }
}

impl Condition {
    /// Whether it is so.
    pub fn holds(self, now: &Situation) -> bool {
        match self {
            Self::PointerPlaced => now.mouse.is_some(),
            Self::OnScreen => now.target == Target::Screen,
            Self::Orthographic => now.camera.projection.z_axis.w == 0.0,
            Self::Bound(sampler) => now.texture(sampler).is_some(),
            Self::Lit => now.lights != Lights::default(),
            Self::HasDirectional(index) => index < now.lights.directional.len(),
            Self::HasPoint(index) => index < now.lights.point.len(),
        }
    }

    /// One term if it holds, and another if not.
    pub fn select(self, yes: impl Into<Term>, no: impl Into<Term>) -> Term {
        Term::If(self, Box::new([yes.into(), no.into()]))
    }
}

impl LightProperty {
    fn of(self, index: usize, engine: Engine, now: &Situation) -> Option<Vec3> {
        let (directional, point) = (
            now.lights.directional.get(index),
            now.lights.point.get(index),
        );
        let matrix = |transform: Option<Transform>| {
            transform.map_or(glam::Mat4::IDENTITY, |it| it.matrix(engine, now))
        };
        Some(match self {
            Self::DirectionalColour => directional?.colour,
            Self::Direction(space) => matrix(space).transform_vector3(directional?.direction),
            Self::PointColour => point?.colour,
            Self::Position(space) => matrix(space).transform_point3(point?.position),
            Self::Range => Vec3::splat(point?.range),
            Self::Decay(usual) => Vec3::splat(point?.decay.unwrap_or(usual)),
        })
    }
}

impl From<f32> for Term {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl Neg for Term {
    type Output = Self;

    fn neg(self) -> Self {
        Self::Negated(Box::new(self))
    }
}

impl Sub for Term {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::Result(Operation::Subtract, vec![self, other])
    }
}

impl Div for Term {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::Result(Operation::Divide, vec![self, other])
    }
}

impl<T: Into<Term>> FromIterator<T> for Formula {
    fn from_iter<I: IntoIterator<Item = T>>(terms: I) -> Self {
        Self::Terms(terms.into_iter().map(Into::into).collect())
    }
}

impl<T: Into<Term>, const N: usize> From<[T; N]> for Formula {
    fn from(terms: [T; N]) -> Self {
        terms.into_iter().collect()
    }
}

impl From<Transform> for Formula {
    fn from(transform: Transform) -> Self {
        Self::Matrices(vec![transform])
    }
}
