//! What a draw knows, in no engine's terms.

use glam::{Mat3, Mat4, Vec2, Vec3};
use shadewright_frame::{Direction, Size};

use crate::{Engine, Target};

/// A view of the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// World to view space.
    pub view: Mat4,
    /// View to clip space, with y up and z from -1 to 1. An engine whose clip y runs down flips it.
    pub projection: Mat4,
}

impl Camera {
    /// Where it is in the world.
    pub fn position(&self) -> Vec3 {
        self.view.as_dmat4().inverse().w_axis.truncate().as_vec3()
    }
}

/// The pointer, in pixels from the picture's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mouse {
    /// Where it is.
    pub position: Vec2,
    /// Where its button last went down.
    pub pressed_at: Vec2,
    /// Whether that is still down.
    pub is_held: bool,
    /// The frame on which it went down, if that is to be shown.
    pub pressed_on: Option<u32>,
}

impl Mouse {
    /// With its button up.
    pub fn resting(position: Vec2) -> Self {
        Self {
            position,
            pressed_at: position,
            is_held: false,
            pressed_on: None,
        }
    }

    /// With its button down since that frame.
    pub fn pressed(position: Vec2, frame: u32) -> Self {
        Self {
            is_held: true,
            pressed_on: Some(frame),
            ..Self::resting(position)
        }
    }

    /// Where it is, then where it was pressed, in whole pixels from the bottom left of a picture of
    /// that size. `z` is positive only while the button is held, and `w` on the frame of the press.
    pub fn drag(self, size: Size, frame: u32) -> [f32; 4] {
        let pixel = |at: Vec2| at.with_y(size.height as f32 - at.y).floor();
        let signed = |number: f32, is_on: bool| if is_on { number.abs() } else { -number.abs() };
        let (now, start) = (pixel(self.position), pixel(self.pressed_at));
        let is_new = self.pressed_on == Some(frame);
        [
            now.x,
            now.y,
            signed(start.x, self.is_held),
            signed(start.y, is_new),
        ]
    }
}

/// A light that is infinitely far away.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DirectionalLight {
    /// Towards the light, in world space, of length 1.
    pub direction: Vec3,
    /// Colour times intensity.
    pub colour: Vec3,
}

/// A light that shines from a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointLight {
    /// In world space.
    pub position: Vec3,
    /// Colour times intensity.
    pub colour: Vec3,
    /// How far it reaches; 0 for no limit.
    pub range: f32,
    /// The exponent of its falloff; `None` for the engine's default.
    pub decay: Option<f32>,
}

/// All the lights of a draw.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lights {
    /// The sum of the ambient lights.
    pub ambient: Vec3,
    /// The directional lights.
    pub directional: Vec<DirectionalLight>,
    /// The point lights.
    pub point: Vec<PointLight>,
}

/// How many lights a shader is compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LightCounts {
    /// Directional lights.
    pub directional: usize,
    /// Point lights.
    pub point: usize,
}

/// Everything that an engine's built-in uniforms are made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Situation {
    /// The size of what is drawn to.
    pub size: Size,
    /// The kind of thing that is drawn to.
    pub target: Target,
    /// Object to world space.
    pub model: Mat4,
    /// World to clip space.
    pub camera: Camera,
    /// Seconds since the start.
    pub time: f32,
    /// Seconds since the last frame.
    pub delta: f32,
    /// The frame's number, from 0.
    pub frame: u32,
    /// `None` until the pointer has been placed.
    pub mouse: Option<Mouse>,
    /// [`Mouse::drag`] over the whole picture; 0 until the pointer has been placed.
    pub drag: [f32; 4],
    /// The lights.
    pub lights: Lights,
    /// The size of what each of the shader's samplers reads, in their order; `None` where unbound.
    pub textures: Vec<Option<Size>>,
    /// How many layers each of those has, where that is known.
    pub layers: Vec<usize>,
    /// The part of its texture that a sprite shows, in UV: left, top, width and height.
    pub region: [f32; 4],
}

impl Situation {
    /// The first frame on a screen of that size, with identity matrices and nothing else.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            target: Target::Screen,
            model: Mat4::IDENTITY,
            camera: Camera {
                view: Mat4::IDENTITY,
                projection: Mat4::IDENTITY,
            },
            time: 0.0,
            delta: 1.0 / 60.0,
            frame: 0,
            mouse: None,
            drag: [0.0; 4],
            lights: Lights::default(),
            textures: Vec::new(),
            layers: Vec::new(),
            region: [0.0, 0.0, 1.0, 1.0],
        }
    }

    /// Takes normals from object to view space.
    pub fn normal_matrix(&self) -> Mat3 {
        let model_view = Mat3::from_mat4(self.camera.view * self.model);
        if model_view.determinant() == 0.0 {
            return Mat3::ZERO;
        }
        model_view.inverse().transpose()
    }

    /// The size of what a sampler reads, if it is bound.
    pub(crate) fn texture(&self, sampler: usize) -> Option<Size> {
        *self.textures.get(sampler)?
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

pub(crate) fn extent(size: Size) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32)
}
