//! The uniforms that engines set, as functions of a [`Situation`].

use std::fmt;
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3};
use shadewright_frame::{Direction, Size};
use shadewright_ir::{Component, Uniform};

use crate::{Engine, Situation};

/// The year, the month from 0 and the day that shaders are told. The date is fixed so that a
/// picture is the same on any day.
const DATE: [f32; 3] = [2024.0, 0.0, 1.0];

type Numbers = dyn Fn(&Situation) -> Vec<f32> + Send + Sync;

/// Makes one uniform's numbers. Those that do not fit are dropped, and missing ones are 0.
#[derive(Clone)]
pub(crate) struct BuiltIn(Arc<Numbers>);

impl BuiltIn {
    pub fn new<N: IntoIterator<Item = f32>>(
        numbers: impl Fn(&Situation) -> N + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(move |situation| {
            numbers(situation).into_iter().collect()
        }))
    }

    pub fn constant<const N: usize>(numbers: [f32; N]) -> Self {
        Self::new(move |_| numbers)
    }

    pub fn matrix(engine: Engine, transform: Transform) -> Self {
        Self::new(move |situation| transform.matrix(engine, situation).to_cols_array())
    }

    /// The `mat3` that takes normals to view space.
    pub fn normal_matrix() -> Self {
        Self::new(|situation| situation.normal_matrix().to_cols_array())
    }

    pub fn camera_position() -> Self {
        Self::new(|situation| situation.camera.position().to_array())
    }

    /// The date, and the seconds since midnight.
    pub fn date() -> Self {
        Self::new(|situation| DATE.into_iter().chain([situation.time]))
    }

    /// Fills `words`, which are the uniform's own.
    pub fn write(&self, uniform: &Uniform, situation: &Situation, words: &mut [u32]) {
        for (word, number) in words.iter_mut().zip(self.0(situation)) {
            *word = match uniform.shape.component {
                Component::Bool => u32::from(number != 0.0),
                Component::Int | Component::Uint => number as i32 as u32,
                Component::Float => number.to_bits(),
            };
        }
    }
}

impl fmt::Debug for BuiltIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("BuiltIn")
    }
}

/// A matrix from one space to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Transform {
    /// Object to world.
    Model,
    /// World to view.
    View,
    /// View to clip.
    Projection,
    /// Object to view.
    ModelView,
    /// World to clip.
    ViewProjection,
    /// Object to clip.
    ModelViewProjection,
}

impl Transform {
    /// The matrix, with clip y running as that engine has it.
    pub fn matrix(self, engine: Engine, situation: &Situation) -> Mat4 {
        let (model, view) = (situation.model, situation.camera.view);
        let projection = match engine.axes(situation.target).clip_y {
            Direction::Up => situation.camera.projection,
            Direction::Down => {
                Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * situation.camera.projection
            }
        };
        match self {
            Self::Model => model,
            Self::View => view,
            Self::Projection => projection,
            Self::ModelView => view * model,
            Self::ViewProjection => projection * view,
            Self::ModelViewProjection => projection * (view * model),
        }
    }
}

impl Situation {
    /// Takes normals from object to view space.
    pub fn normal_matrix(&self) -> Mat3 {
        let model_view = Mat3::from_mat4(self.camera.view * self.model);
        if model_view.determinant() == 0.0 {
            return Mat3::ZERO;
        }
        model_view.inverse().transpose()
    }

    /// A place on the picture, counted from the bottom left instead.
    pub(crate) fn y_up(&self, place: Vec2) -> Vec2 {
        Vec2::new(place.x, self.size.height as f32 - place.y)
    }

    /// The size of what a sampler reads; 0 if it is unbound.
    pub(crate) fn texture_extent(&self, sampler: usize) -> Vec2 {
        self.textures
            .get(sampler)
            .copied()
            .flatten()
            .map_or(Vec2::ZERO, extent)
    }
}

pub(crate) fn extent(size: Size) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32)
}
