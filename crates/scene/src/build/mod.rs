//! From a scene and a moment to a frame.

mod batch;
mod camera;
mod flat;
mod outline;
mod unbatched;

use std::sync::{Arc, PoisonError};

use glam::{Mat4, Vec2, Vec3};
use shadewright_engines::{DirectionalLight, Lights, Mouse, PointLight, Situation, Target};
use shadewright_frame::{
    self as frame, Format, Frame, Mipmaps, Rect, Size, Texture, TextureSource,
};
use shadewright_source::{Code, Diagnostic, Error};

use self::batch::Batches;
pub(crate) use self::batch::State;
pub(crate) use self::camera::rotation;
pub(crate) use self::flat::{MOST_CORNERS, main_picture};
pub use self::unbatched::{DrawOrigin, UnbatchedFrame};
use crate::error::{fault, placed};
use crate::model::{Draw, Extent, Geometry, LightKind, Pass, PlacedSolid, Source, Surface};
use crate::numbers::{BuiltIn, Evaluation, encode};
use crate::picture::LONGEST_SIDE;
use crate::{Moment, Scene};

/// The most copies of one draw.
const MOST_COPIES: f32 = 4_000_000.0;
/// The most that a scene's own surfaces may take together.
const SURFACE_BYTES: usize = 2047 << 20;

impl Scene {
    /// What a back end draws for that moment. The picture is then on [`Scene::SCREEN`].
    pub fn frame(&self, moment: &Moment) -> Result<Frame, Error> {
        self.build(moment, |_, _, _, _| {})
    }

    /// `after_draw` gets a pass's place and a draw's, with the draws that the pass has so far.
    fn build(
        &self,
        moment: &Moment,
        mut after_draw: impl FnMut(&mut Builder<'_>, [usize; 2], &Draw, &mut Vec<frame::Draw>),
    ) -> Result<Frame, Error> {
        let mut build = || {
            let (mut builder, mut passes) = (Builder::new(self, moment)?, Vec::new());
            for pass in &self.passes {
                builder.begin_pass(pass)?;
                let clear = pass
                    .clear
                    .as_ref()
                    .map(|it| it.get(&mut builder.evaluation));
                let (targets, mut draws) = (pass.targets.clone(), Vec::new());
                for (index, draw) in pass.draws.iter().enumerate() {
                    builder.draw(draw)?;
                    after_draw(&mut builder, [passes.len(), index], draw, &mut draws);
                }
                builder.evaluation.check()?;
                draws.append(&mut builder.batches.take());
                passes.push(frame::Pass {
                    targets,
                    clear,
                    draws,
                });
            }
            let surfaces = builder.surfaces;
            Ok(Frame { surfaces, passes })
        };
        build().map_err(|error| placed(&self.sources, error))
    }
}

/// One frame in the making.
pub(crate) struct Builder<'a> {
    scene: &'a Scene,
    evaluation: Evaluation<'a>,
    surfaces: Vec<frame::Surface>,
    /// Kept up to date for the draw at hand.
    pub situation: Situation,
    batches: Batches<'a>,
}

fn extent(size: Size) -> Vec2 {
    Vec2::new(size.width as f32, size.height as f32)
}

impl<'a> Builder<'a> {
    pub fn new(scene: &'a Scene, moment: &Moment) -> Result<Self, Diagnostic> {
        let mut evaluation = Evaluation::new(&scene.scope);
        let size = extent(scene.size);
        evaluation.set(BuiltIn::Time, &[moment.time]);
        evaluation.set(BuiltIn::Frame, &[moment.frame as f32]);
        evaluation.set(BuiltIn::Size, size.as_ref());
        evaluation.set(BuiltIn::TargetSize, size.as_ref());
        evaluation.set(BuiltIn::Mouse, (size / 2.0).as_ref());
        let mouse = moment.mouse.or_else(|| {
            let position = scene.mouse.as_ref()?.get(&mut evaluation).into();
            Some(Mouse::resting(position))
        });
        if let Some(mouse) = mouse {
            evaluation.set(BuiltIn::Mouse, mouse.position.as_ref());
        }
        let drag = mouse.map_or([0.0; 4], |it| it.drag(scene.size, moment.frame));
        evaluation.set(BuiltIn::MouseDrag, &drag);
        let situation = Situation {
            time: moment.time,
            delta: moment.delta,
            frame: moment.frame,
            mouse,
            drag,
            lights: lights(scene, &mut evaluation),
            ..Situation::new(scene.size)
        };
        let surfaces = surfaces(scene, moment.region, &mut evaluation)?;
        Ok(Self {
            scene,
            evaluation,
            surfaces,
            situation,
            batches: Batches::default(),
        })
    }

    pub fn begin_pass(&mut self, pass: &Pass) -> Result<(), Diagnostic> {
        let size_of = |id: frame::SurfaceId| self.surfaces[id.0 as usize].size;
        let (first, size) = (pass.targets[0], size_of(pass.targets[0]));
        if let Some(&other) = pass.targets.iter().find(|&&it| size_of(it) != size) {
            let [first, other] = [first, other].map(|it| &self.scene.surface(it).name);
            let message =
                format!("`{first}` and `{other}` are drawn together, so they must be one size");
            return Err(fault(Code::SurfaceSize, message));
        }
        self.situation.target = self.scene.target(first);
        self.situation.size = match self.situation.target {
            Target::Screen => self.scene.size,
            Target::Surface => size,
        };
        let size = extent(self.situation.size);
        self.evaluation.set(BuiltIn::TargetSize, size.as_ref());
        Ok(())
    }

    fn draw(&mut self, draw: &'a Draw) -> Result<(), Diagnostic> {
        let count = self.begin_draw(draw)?;
        match &draw.geometry {
            Geometry::Cover => self.cover(draw, count),
            Geometry::Flat(flat) => self.flat(draw, flat, count),
            Geometry::Solid(solid) => self.solid(draw, solid, count),
        }
    }

    /// Sets what holds for all of a draw's copies, and says how many there are.
    pub fn begin_draw(&mut self, draw: &Draw) -> Result<u32, Diagnostic> {
        let textures = draw.material.textures.iter();
        self.situation.textures = textures
            .map(|picture| Some(self.size_of(&picture.as_ref()?.source)))
            .collect();
        let layers = draw.material.textures.iter();
        self.situation.layers.clear();
        (self.situation.layers)
            .extend(layers.map(|it| it.as_ref().map_or(1, |it| it.images().len().max(1))));
        let (texture_size, uvs) = self.drawn_texture(draw);
        self.evaluation
            .set(BuiltIn::TextureSize, texture_size.as_ref());
        self.evaluation.set(BuiltIn::Uvs, &uvs);
        self.evaluation.set(BuiltIn::Index, &[0.0]);
        self.evaluation.set(BuiltIn::Count, &[1.0]);
        let count = draw.count.number(&mut self.evaluation).max(0.0).floor();
        if count > MOST_COPIES {
            return Err(draw.count.past_limit(format!(
                "`count` is {count}, and the limit is {MOST_COPIES}"
            )));
        }
        self.evaluation.set(BuiltIn::Count, &[count]);
        self.situation.model = Mat4::IDENTITY;
        self.situation.camera = match &draw.geometry {
            Geometry::Solid(solid) => {
                solid
                    .camera
                    .at(self.situation.size, self.scene.orbit, &mut self.evaluation)
            }
            Geometry::Flat(flat) => self.flat_camera(draw, flat.camera.as_ref()).camera,
            Geometry::Cover => self.flat_camera(draw, None).camera,
        };
        Ok(count as u32)
    }

    /// Moves on to a copy, and says whether it is drawn.
    #[inline]
    fn begin_copy(&mut self, draw: &Draw, index: u32) -> Result<bool, Diagnostic> {
        self.evaluation.check()?;
        self.batches.check_budget(draw)?;
        self.evaluation.set(BuiltIn::Index, &[index as f32]);
        Ok(draw.when.number(&mut self.evaluation) != 0.0)
    }

    /// What the shader of a draw's first copy is fed.
    pub fn first_state(&mut self, draw: &Draw) -> Result<State, Diagnostic> {
        self.begin_draw(draw)?;
        if let Geometry::Solid(solid) = &draw.geometry {
            self.place(solid);
        }
        let state = self.state(draw);
        self.evaluation.check().map(|()| state)
    }

    pub fn size_of(&self, source: &TextureSource) -> Size {
        match source {
            TextureSource::Image(image) => image.size(),
            TextureSource::Layers(layers) => layers[0].size(),
            TextureSource::Surface(surface) => self.surfaces[surface.0 as usize].size,
        }
    }

    fn state(&mut self, draw: &Draw) -> State {
        let material = &draw.material;
        self.situation.region = self.region(draw);
        let mut uniforms = material.compiled.uniform_words(&self.situation);
        for binding in &material.bindings {
            let uniform = &material.shader.uniforms[binding.uniform];
            let place = |element: u32| (uniform.offset + element * uniform.shape.words()) as usize;
            let words =
                &mut uniforms[place(binding.element)..place(uniform.array_len.unwrap_or(1))];
            let mut write = |numbers: &[f64]| {
                for (word, &number) in words.iter_mut().zip(numbers) {
                    *word = encode(number, uniform.shape.component);
                }
            };
            match &binding.source {
                Source::Value(value) => self
                    .evaluation
                    .with_numbers(value, |_, numbers| write(numbers)),
                Source::Formula(formula) => {
                    let numbers = formula.numbers(material.compiled.engine, &self.situation);
                    write(&numbers.into_iter().map(f64::from).collect::<Vec<_>>());
                }
            }
        }
        let textures = material.textures.iter().enumerate();
        let textures = textures.map(|(sampler, picture)| match picture {
            Some(picture) => Texture {
                source: picture.source.clone(),
                sampling: picture.sampling,
                // What stands for the screen at another size is only a picture.
                mipmaps: picture.mipmaps.unwrap_or(match picture.size() {
                    _ if picture.has_mipmaps => Mipmaps::Cropped,
                    Some(size) if size != self.situation.size => Mipmaps::Averaged,
                    _ => material.compiled.mipmaps(sampler),
                }),
            },
            None => Texture::new(
                TextureSource::Image(material.compiled.unbound[sampler].clone()),
                material.compiled.engine.conventions().image_sampling,
            ),
        });
        State {
            uniforms,
            textures: textures.collect(),
            axes: material.compiled.engine.axes(self.situation.target),
        }
    }

    fn place(&mut self, solid: &PlacedSolid) {
        let own = &solid.placement;
        let values = [&own.position, &own.origin, &own.rotation, &own.scale];
        let [position, origin, rotation, scale] =
            values.map(|it| Vec3::from(it.get(&mut self.evaluation)));
        self.situation.model = Mat4::from_translation(position)
            * camera::rotation(rotation)
            * Mat4::from_scale(scale)
            * Mat4::from_translation(-origin);
    }

    fn solid(&mut self, draw: &'a Draw, solid: &PlacedSolid, count: u32) -> Result<(), Diagnostic> {
        for index in 0..count {
            if !self.begin_copy(draw, index)? {
                continue;
            }
            self.place(solid);
            let tint = draw.tint.get(&mut self.evaluation);
            let mut laid_out = solid
                .laid_out
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let mesh = match &*laid_out {
                Some((last, mesh)) if *last == tint => mesh.clone(),
                _ => {
                    let v = draw.material.compiled.engine.conventions().image_sampling.v;
                    let mesh = Arc::new(solid.solid.lay_out(&draw.material.attributes, tint, v));
                    self.batches.spend_on(&mesh);
                    laid_out.insert((tint, mesh)).1.clone()
                }
            };
            let state = self.state(draw);
            // A mirrored mesh shows its other winding, and Three.js allows for that.
            let mirrored = self.situation.model.as_dmat4().determinant() < 0.0;
            self.batches.add_mesh(draw, state, mesh, mirrored);
        }
        Ok(())
    }
}

fn lights(scene: &Scene, evaluation: &mut Evaluation<'_>) -> Lights {
    let mut lights = Lights::default();
    for light in &scene.lights {
        let colour = Vec3::from(light.colour.get(evaluation)) * light.intensity.number(evaluation);
        let position = Vec3::from(light.position.get(evaluation));
        let direction = position.normalize_or_zero();
        match light.kind {
            LightKind::Ambient => lights.ambient += colour,
            LightKind::Directional => lights
                .directional
                .push(DirectionalLight { direction, colour }),
            LightKind::Point => lights.point.push(PointLight {
                position,
                colour,
                range: light.range.number(evaluation),
                decay: light.decay.as_ref().map(|it| it.number(evaluation)),
            }),
        }
    }
    lights
}

fn check_region(scene: &Scene, Rect { x, y, size }: Rect) -> Result<(), Diagnostic> {
    let fits = |start: u32, length, whole| start.checked_add(length).is_some_and(|it| it <= whole);
    let message =
        if !fits(x, size.width, scene.size.width) || !fits(y, size.height, scene.size.height) {
            "the region is not inside the picture"
        } else if !scene.allows_regions() {
            "this scene reads its earlier frames, so it cannot be drawn in parts"
        } else {
            return Ok(());
        };
    Err(fault(Code::Region, message))
}

/// The size of one of a scene's own surfaces, whose memory is added to `bytes`.
fn surface_size(
    scene: &Scene,
    surface: &Surface,
    bytes: &mut usize,
    evaluation: &mut Evaluation<'_>,
) -> Result<Size, Diagnostic> {
    let (name, own) = (&surface.name, surface.own_size());
    let sides = own.map_or(extent(scene.size), |it| it.get(evaluation).into());
    evaluation.check()?;
    let past_limit = |message| match own {
        Some(size) => Err(size.past_limit(message)),
        None => Err(fault(Code::Limit, message)),
    };
    let (Vec2 { x, y }, is_side) = (sides, |it: f32| it > 0.0 && it <= LONGEST_SIDE as f32);
    if !is_side(x) || !is_side(y) {
        return past_limit(format!(
            "the surface `{name}` would be {x}x{y}, and each side must be from 1 to {LONGEST_SIDE}"
        ));
    }
    let sides = sides.round().max(Vec2::ONE);
    let size = Size::new(sides.x as u32, sides.y as u32);
    let pixel = if surface.format == Format::Rgba8 {
        4
    } else {
        16
    };
    *bytes = bytes.saturating_add(size.area().saturating_mul(pixel));
    if *bytes > SURFACE_BYTES {
        let message =
            format!("with `{name}`, the surfaces would take more than the limit of 2 GiB");
        return past_limit(message);
    }
    Ok(size)
}

fn surfaces(
    scene: &Scene,
    region: Option<Rect>,
    evaluation: &mut Evaluation<'_>,
) -> Result<Vec<frame::Surface>, Diagnostic> {
    let (factor, mut bytes) = (scene.oversample, 0);
    let enlarged = |size: Size| Size::new(size.width * factor, size.height * factor);
    let region = region.filter(|&region| region != scene.size.into());
    region.map_or(Ok(()), |region| check_region(scene, region))?;
    let region = region.map(|Rect { x, y, size }| Rect {
        x: x * factor,
        y: y * factor,
        size: enlarged(size),
    });
    let laid_out = |surface: &Surface| {
        let (size, region) = match surface.size {
            Extent::Screen => (enlarged(scene.size), region),
            _ => (surface_size(scene, surface, &mut bytes, evaluation)?, None),
        };
        Ok(frame::Surface {
            size,
            format: surface.format,
            region,
        })
    };
    scene.surfaces.iter().map(laid_out).collect()
}
