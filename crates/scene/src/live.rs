//! What a live window asks of a scene: what it answers to, and other ways to see it.

use std::sync::Arc;

use glam::{Quat, Vec3};
use shadewright_engines::{Formula, Operation, Stages, Term};
use shadewright_frame::{
    Direction, Filter, Image, Pixels, Sampling, Size, SurfaceId, TextureSource, Wrap,
};
use shadewright_glsl::identifiers;
use shadewright_source::{Error, Overlay, SourceFile};

use crate::angle::turn;
use crate::model::{Extent, Geometry, Material, Source};
use crate::picture::Picture;
use crate::{Engine, Scene};

/// What the stand-in for Shadertoy's keyboard is called, and what `--texture` takes for it.
pub(crate) const KEYBOARD: &str = "keyboard";

/// A column for each JavaScript key code. The rows are held, just pressed, and toggled.
pub const KEYBOARD_SIZE: Size = Size::new(256, 3);

/// What a scene's picture may change with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Follows {
    /// The clock or the frame's number.
    pub time: bool,
    /// Where the pointer is.
    pub pointer: bool,
    /// Whether the pointer's button is held.
    pub button: bool,
    /// [`Scene::set_keyboard`].
    pub keyboard: bool,
    /// [`Scene::add_orbit`].
    pub orbit: bool,
}

/// A move of every 3D camera about its target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orbit {
    /// Radians about the camera's up.
    pub round: f32,
    /// Radians towards the camera's up.
    pub over: f32,
    /// How many times the distance is doubled.
    pub back: f32,
}

impl Orbit {
    /// How near to its up a camera may come, in radians. Past it the picture would turn over.
    const POLE: f32 = 0.01;

    pub(crate) fn moved(self, eye: Vec3, target: Vec3, up: Vec3) -> Vec3 {
        // A scene that is left alone keeps its exact bytes.
        if self == Self::default() {
            return eye;
        }
        let (arm, up) = (eye - target, up.normalize_or(Vec3::Y));
        let from_up = (arm.angle_between(up) - self.over)
            .clamp(Self::POLE, std::f32::consts::PI - Self::POLE);
        let side = up.cross(arm).normalize_or(up.any_orthonormal_vector());
        // Not the C library's `sin` or `exp2`, since a saved view must be the same everywhere.
        let about = |axis: Vec3, radians: f32| {
            let half = turn(radians / (2.0 * std::f32::consts::TAU));
            Quat::from_vec4((axis * half.y).extend(half.x))
        };
        let scale = Operation::Pow.apply(&[2.0, self.back.into()]) as f32;
        target + about(up, self.round) * about(side, from_up) * up * arm.length() * scale
    }

    /// This move, and then another.
    #[must_use]
    pub fn then(self, other: Self) -> Self {
        Self {
            round: self.round + other.round,
            over: (self.over + other.over).clamp(-3.0, 3.0),
            back: self.back + other.back,
        }
    }
}

impl Scene {
    /// What its picture may change with. Where that cannot be told, it says that it does.
    pub fn follows(&self) -> Follows {
        // The first text is the scene file, and the user's others are its expressions.
        let mentions = |names: &[&str]| {
            let texts = self.sources.files().skip(1).map(|(_, text)| text);
            texts
                .filter(|text| !text.is_hidden())
                .any(|text| identifiers(text.code()).any(|(_, word)| names.contains(&word)))
        };
        let reads = |test: fn(&Term) -> bool| {
            let mut formulas = self.materials().flat_map(formulas);
            formulas.any(|formula| formula.has(test))
        };
        let drags = mentions(&["mouse_drag"]) || reads(|it| matches!(it, Term::Drag(_)));
        let mut draws = self.draws();
        let mut pictures = self.materials().flat_map(|it| it.textures.iter().flatten());
        Follows {
            time: self.has_feedback()
                || mentions(&["time", "frame"])
                || reads(|it| matches!(it, Term::Time | Term::WrappedTime(_) | Term::Frame)),
            pointer: drags || mentions(&["mouse"]) || reads(|it| matches!(it, Term::Pointer(_))),
            button: drags,
            keyboard: pictures.any(|picture| picture.label == KEYBOARD),
            orbit: draws.any(|draw| matches!(draw.geometry, Geometry::Solid(_))),
        }
    }

    /// Moves every 3D camera on from where it is.
    pub fn add_orbit(&mut self, orbit: Orbit) {
        self.orbit = self.orbit.then(orbit);
    }

    /// How far the cameras have been moved.
    pub fn orbit(&self) -> Orbit {
        self.orbit
    }

    /// Gives whatever reads the keyboard this picture of [`KEYBOARD_SIZE`].
    pub fn set_keyboard(&mut self, keys: &Arc<Image>) {
        let pictures = self
            .materials_mut()
            .flat_map(|material| material.textures.iter_mut().flatten());
        for picture in pictures.filter(|picture| picture.label == KEYBOARD) {
            picture.source = TextureSource::Image(keys.clone());
        }
    }

    /// The names of its surfaces, in the order of their ids.
    pub fn surface_names(&self) -> impl Iterator<Item = &str> {
        self.surfaces.iter().map(|surface| surface.name.as_str())
    }

    /// How many samples a surface has each way for one of its pixels.
    pub fn samples_of(&self, surface: SurfaceId) -> u32 {
        match self.surfaces.get(surface.0 as usize).map(|it| &it.size) {
            Some(Extent::Screen) => self.oversample,
            _ => 1,
        }
    }

    /// The user's shader texts and includes, each once, with fragment stages first.
    pub fn shader_texts(&self) -> Vec<&SourceFile> {
        let compiled = || self.materials().map(|material| &material.compiled);
        let fragments = compiled().filter_map(|compiled| compiled.stages.fragment.as_ref());
        let others = compiled().flat_map(|compiled| compiled.sources.files().map(|(_, it)| it));
        let mut all: Vec<&SourceFile> = Vec::new();
        for text in fragments.chain(others).filter(|text| !text.is_hidden()) {
            if all.iter().all(|other| other.name() != text.name()) {
                all.push(text);
            }
        }
        all
    }

    /// Where a uniform is first declared in the user's text: the offset just after its name.
    pub(crate) fn declaration(&self, name: &str) -> Option<(Engine, &SourceFile, usize)> {
        self.materials().find_map(|Material { compiled, .. }| {
            let mut uniforms = compiled.shader.uniforms.iter();
            let span = uniforms.find(|uniform| uniform.name == name)?.span;
            let is_plain = compiled.sources.outermost(span) == span;
            (is_plain && !compiled.sources.is_hidden(span)).then(|| {
                (
                    compiled.engine,
                    &compiled.sources[span.file()],
                    span.range().end,
                )
            })
        })
    }

    /// The same draws, with the engine's own shader in place of each of the user's.
    pub fn without_shaders(&self) -> Result<Self, Error> {
        let mut scene = self.clone();
        let mut stock: Vec<Material> = Vec::new();
        for draw in scene.draws_mut() {
            let Material {
                compiled, textures, ..
            } = &draw.material;
            if !draw.material.is_users() {
                continue;
            }
            let engine = compiled.engine;
            let mut plain = match stock.iter().find(|it| it.compiled.engine == engine) {
                Some(plain) => plain.clone(),
                None => {
                    let own = engine.compile(
                        &Overlay::default(),
                        &Stages::default(),
                        &Default::default(),
                    )?;
                    stock.push(Material::new(Arc::new(own)));
                    stock[stock.len() - 1].clone()
                }
            };
            let mut likeliest = compiled.main_sampler.into_iter().chain(0..textures.len());
            let picture = likeliest.find_map(|at| textures[at].clone());
            if let Some(main) = plain.compiled.main_sampler {
                plain.textures[main] = picture;
            }
            if let Geometry::Solid(solid) = &mut draw.geometry {
                solid.laid_out = Arc::default();
            }
            draw.material = plain;
        }
        Ok(scene)
    }
}

/// The engine's and the guessed formulas of the uniforms that a shader mentions.
fn formulas(material: &Material) -> impl Iterator<Item = &Formula> {
    let uniforms = &material.shader.uniforms;
    let used = material.used_uniforms();
    let guessed = material.bindings.iter().filter_map(|it| match &it.source {
        Source::Formula(formula) if uniforms[it.uniform].used => Some(formula),
        _ => None,
    });
    used.filter_map(|at| material.compiled.formula(at))
        .chain(guessed)
}

/// A keyboard with no key down.
pub(crate) fn keyboard() -> Picture {
    let keys = vec![[0, 0, 0, 255]; KEYBOARD_SIZE.area()];
    let image = Image::new(KEYBOARD_SIZE, Pixels::Bytes(keys));
    let sampling = Sampling {
        filter: Filter::Nearest,
        wrap: Wrap::Clamp,
        v: Direction::Down,
    };
    Picture::of(Arc::new(image), KEYBOARD, sampling)
}
