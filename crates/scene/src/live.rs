//! What a live window asks of a scene: what it answers to, and other ways to see it.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use shadewright_engines::{Mouse, Situation, Stages};
use shadewright_frame::{
    Direction, Filter, Image, Pixels, Sampling, Size, SurfaceId, TextureSource, Wrap,
};
use shadewright_glsl::identifiers;
use shadewright_source::{Disk, Error, SourceFile};

use crate::Scene;
use crate::model::{Binding, Extent, Geometry, Material, Source};
use crate::picture::Picture;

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
    /// [`Scene::set_orbit`].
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
        let turn = Quat::from_axis_angle(up, self.round) * Quat::from_axis_angle(side, from_up);
        target + turn * up * arm.length() * self.back.exp2()
    }
}

impl Binding {
    /// Whether it is a guess that changes with the clock, the pointer or a size.
    pub(crate) fn follows(&self, now: &Situation) -> bool {
        let other = Situation {
            time: now.time + 1000.25,
            frame: !now.frame,
            ..Situation::new(Size::new(now.size.width + 1, now.size.height + 3))
        };
        matches!(&self.source, Source::Follows(follow) if follow(now) != follow(&other))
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
        let differ = |a: &Situation, b: &Situation| {
            self.materials()
                .any(|material| fed(material, a) != fed(material, b))
        };
        let start = Situation::new(self.size);
        let later = Situation {
            time: 1000.25,
            frame: 60_015,
            ..start.clone()
        };
        let pointing = |at: f32, pressed_at| Situation {
            mouse: Some(Mouse {
                position: Vec2::splat(at),
                pressed_at,
            }),
            ..start.clone()
        };
        let mut draws = self.passes.iter().flat_map(|pass| &pass.draws);
        let mut pictures = self.materials().flat_map(|it| it.textures.iter().flatten());
        Follows {
            time: self.has_feedback() || mentions(&["time", "frame"]) || differ(&start, &later),
            pointer: mentions(&["mouse"]) || differ(&pointing(1.0, None), &pointing(9.0, None)),
            button: differ(&pointing(1.0, None), &pointing(1.0, Some(Vec2::ONE))),
            keyboard: pictures.any(|picture| picture.label == KEYBOARD),
            orbit: draws.any(|draw| matches!(draw.geometry, Geometry::Solid(_))),
        }
    }

    /// Moves every 3D camera from where the scene puts it.
    pub fn set_orbit(&mut self, orbit: Orbit) {
        self.orbit = orbit;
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
    pub fn declaration(&self, name: &str) -> Option<(&SourceFile, usize)> {
        self.materials().find_map(|Material { compiled, .. }| {
            let mut uniforms = compiled.shader.uniforms.iter();
            let span = uniforms.find(|uniform| uniform.name == name)?.span;
            let is_plain = compiled.sources.outermost(span) == span;
            (is_plain && !compiled.sources.is_hidden(span))
                .then(|| (&compiled.sources[span.file()], span.range().end))
        })
    }

    /// The same draws, with the engine's own shader in place of each of the user's.
    pub fn without_shaders(&self) -> Result<Self, Error> {
        let mut scene = self.clone();
        let mut stock: Vec<Material> = Vec::new();
        for draw in scene.passes.iter_mut().flat_map(|pass| &mut pass.draws) {
            let Material {
                compiled, textures, ..
            } = &draw.material;
            let stages = [&compiled.stages.fragment, &compiled.stages.vertex];
            if stages.into_iter().flatten().all(SourceFile::is_hidden) {
                continue;
            }
            let engine = compiled.engine;
            let mut plain = match stock.iter().find(|it| it.compiled.engine == engine) {
                Some(plain) => plain.clone(),
                None => {
                    let own = engine.compile(&Disk, &Stages::default(), &Default::default())?;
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

/// The bits of the uniforms that a shader mentions and that depend on its situation.
fn fed(material: &Material, now: &Situation) -> Vec<u64> {
    let now = &Situation {
        textures: vec![None; material.textures.len()],
        ..now.clone()
    };
    let words = material.compiled.uniform_words(now);
    let mut bits = Vec::new();
    let uniforms = material.compiled.shader.uniforms.iter().enumerate();
    for (index, uniform) in uniforms.filter(|(_, uniform)| uniform.used) {
        let count = uniform.shape.words() * uniform.array_len.unwrap_or(1);
        let own = &words[uniform.offset as usize..][..count as usize];
        bits.extend(own.iter().copied().map(u64::from));
        for binding in material.bindings.iter().filter(|it| it.uniform == index) {
            if let Source::Follows(follow) = &binding.source {
                bits.extend(follow(now).into_iter().map(f64::to_bits));
            }
        }
    }
    bits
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
