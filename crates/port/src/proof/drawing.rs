//! Drawing the pictures of a proof, and telling which of them can prove nothing.

use std::sync::Arc;

use shadewright_frame::{
    Backend, Draw, Format, Frame, Image, Pixels, Run, Stream, Surface, TextureSource,
};
use shadewright_inspect::{Finding, run_time_findings};
use shadewright_ir::watch::{
    with_allowed_errors, with_coarse_corners, with_finite_look_ups, with_lasting_nans,
};
use shadewright_ir::{Component, Evaluator, Input, Options, Output, Shader, link};
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Code, Error};

use super::trial::{Trial, bytes};

/// A change to a frame that a sound picture does not show.
#[derive(Clone, Copy)]
pub(super) enum Nudge {
    /// That share of each attribute and uniform: its last few bits.
    Bits(f32),
    /// That share of each attribute: enough to move an edge off the pixels' centres.
    Edges(f32),
    /// The errors that GLSL allows a driver, all of that sign; the last bits of each input; and a
    /// mesh's corners on a coarse grid.
    Errors(f32),
    /// A look-up at a NaN reads somewhere else.
    LookUps,
    /// `min`, `max` and `clamp` pass a NaN on.
    Nans,
    /// A surface of 32-bit floats has 16.
    Halves,
    /// A picture of 16 bits has 8. With a sign, the errors of that sign come on top.
    Bytes(Option<f32>),
}

/// The share of pixels that agree where only edges have fallen the other way.
const BESIDE_EDGES: f64 = 0.7;
/// How many times as far as a nudge a port may move a picture, and be put down to rounding.
const ROUNDING: f64 = 3.0;

/// A trial that failed, with the source's side of it.
#[derive(Clone, Copy)]
pub(super) struct Difference<'a> {
    pub scene: &'a Scene,
    pub moment: &'a Moment,
    pub picture: &'a Image,
    pub trial: &'a Trial,
    pub channels: usize,
}

pub(super) struct Painter<'a> {
    backend: &'a mut dyn Backend,
    run: &'a Run,
    /// The pixels and vertices of all that has been drawn.
    pub work: usize,
}

impl<'a> Painter<'a> {
    pub fn new(backend: &'a mut dyn Backend, run: &'a Run) -> Self {
        Self {
            backend,
            run,
            work: 0,
        }
    }

    pub fn picture(&mut self, scene: &Scene, moment: &Moment) -> Result<Image, Error> {
        self.draw(scene, moment, u32::MAX, None)
    }

    /// `None` if a pixel takes more than that many steps, or it cannot be drawn.
    pub fn within(&mut self, scene: &Scene, moment: &Moment, steps: u32) -> Option<Image> {
        self.draw(scene, moment, steps, None).ok()
    }

    fn draw(
        &mut self,
        scene: &Scene,
        moment: &Moment,
        steps: u32,
        nudge: Option<Nudge>,
    ) -> Result<Image, Error> {
        let run = Run {
            max_steps: steps.min(self.run.max_steps),
            cancel: self.run.cancel.clone(),
        };
        self.backend.reset();
        let (mut frame, mut shaders) = (Frame::default(), Vec::new());
        for moment in scene.replay(0, moment)?.chain([*moment]) {
            frame = scene.frame(&moment)?;
            if let Some(nudge) = nudge {
                nudge.apply(scene, &mut frame, &mut shaders);
            }
            self.work += work(&frame);
            self.backend
                .render(&frame, &run)
                .map_err(|error| scene.explain(&frame, error))?;
        }
        self.backend
            .read(Scene::SCREEN)
            .map_err(|error| scene.explain(&frame, error))
    }

    /// How far a nudge moves a scene's `picture`.
    pub fn moved(
        &mut self,
        nudge: Nudge,
        (scene, moment, picture): (&Scene, &Moment, &Image),
        channels: usize,
    ) -> Option<Trial> {
        let nudged = self.draw(scene, moment, u32::MAX, Some(nudge)).ok()?;
        Some(Trial::compare("", picture, &nudged, channels))
    }

    /// Whether a nudge moves the source's own picture about as far as the port's is from it.
    fn explains(&mut self, nudge: Nudge, difference: &Difference<'_>) -> bool {
        let Difference { trial, .. } = *difference;
        self.shift(nudge, difference).is_some_and(|own| {
            trial.excess <= ROUNDING * own.excess
                && (matches!(nudge, Nudge::Bits(_)) || own.largest >= trial.largest / 2)
        })
    }

    fn shift(&mut self, nudge: Nudge, it: &Difference<'_>) -> Option<Trial> {
        self.moved(nudge, (it.scene, it.moment, it.picture), it.channels)
    }

    /// Whether a nudge changes about as many of the source's pixels as differ in the port.
    pub fn reaches(&mut self, nudge: Nudge, difference: &Difference<'_>) -> bool {
        let own = self.shift(nudge, difference);
        own.is_some_and(|own| 1.0 - difference.trial.agreement <= ROUNDING * (1.0 - own.agreement))
    }

    /// Whether a difference is no more than another rounding would make.
    pub fn is_chaotic(&mut self, difference: &Difference<'_>) -> bool {
        let edges = [2e-3, -2e-3].map(Nudge::Edges).into_iter();
        let edges = edges.filter(|_| difference.trial.agreement >= BESIDE_EDGES);
        let mut all = [3e-7, -3e-7, 1e-6]
            .map(Nudge::Bits)
            .into_iter()
            .chain(edges);
        all.any(|it| self.explains(it, difference))
    }

    /// What GLSL leaves to the driver, that a picture may depend on. `None` if that cannot be told.
    pub fn undefined(&mut self, scene: &Scene, moment: &Moment) -> Option<Vec<Finding>> {
        use Code::{DivergentDerivative, IndexRange, NotANumber, OutsideDomain};
        let mut all = run_time_findings(scene, moment, self.backend, self.run).ok()?;
        all.retain(|it| {
            matches!(
                it.diagnostic.code,
                OutsideDomain | NotANumber | IndexRange | DivergentDerivative
            )
        });
        Some(all)
    }
}

/// Whether any vertex of a frame has a `w` that is not positive.
pub(super) fn reaches_behind(frame: &Frame) -> bool {
    let mut evaluator = Evaluator::new(1 << 14);
    let mut is_behind = |draw: &Draw, vertex: u32| {
        let input = |input| match input {
            Input::Attribute { index, component } => {
                let lanes = match &draw.mesh.streams[index as usize] {
                    Stream::Constant(all) => Some(&all[..]),
                    Stream::PerVertex { components, values } => {
                        values.chunks((*components).into()).nth(vertex as usize)
                    }
                };
                let own = lanes.and_then(|it| it.get(usize::from(component)).copied());
                own.unwrap_or(f32::from(component == 3)).to_bits()
            }
            Input::VertexId => vertex,
            _ => 0,
        };
        let program = &draw.shader.vertex;
        let words = evaluator.run_with_inputs(program, &draw.uniforms, &input);
        let mut all = program.outputs.iter().zip(words.unwrap_or_default());
        all.any(|(output, &w)| {
            let w = f32::from_bits(w);
            *output == Output::Position(3) && (w <= 0.0 || !w.is_finite())
        })
    };
    let mut draws = frame.passes.iter().flat_map(|it| &it.draws);
    draws.any(|draw| (0..draw.mesh.vertex_count).any(|at| is_behind(draw, at)))
}

fn work(frame: &Frame) -> usize {
    let passes = frame.passes.iter().map(|pass| {
        let vertices = pass.draws.iter().map(|it| it.mesh.vertex_count as usize);
        frame.surfaces[pass.targets[0].0 as usize].size.area() + vertices.sum::<usize>()
    });
    passes.sum()
}

/// A bit for each of a draw's first 32 textures that holds bytes.
fn byte_textures(draw: &Draw, surfaces: &[Surface]) -> u32 {
    let has_bytes = |image: &Image| matches!(image.pixels(), Pixels::Bytes(_));
    let all = draw.textures.iter().take(32).map(|it| match &it.source {
        TextureSource::Image(image) => has_bytes(image),
        TextureSource::Layers(layers) => layers.iter().all(has_bytes),
        TextureSource::Surface(id) => surfaces[id.0 as usize].format == Format::Rgba8,
    });
    all.zip(0..).map(|(has, at)| u32::from(has) << at).sum()
}

impl Nudge {
    /// `shaders` has what each has become, so that none is compiled twice.
    fn apply(self, scene: &Scene, frame: &mut Frame, shaders: &mut Vec<[Arc<Shader>; 2]>) {
        for surface in &mut frame.surfaces {
            if matches!((self, surface.format), (Self::Halves, Format::Rgba32Float)) {
                surface.format = Format::Rgba16Float;
            }
        }
        for pass in &mut frame.passes {
            let size = frame.surfaces[pass.targets[0].0 as usize].size;
            for draw in &mut pass.draws {
                if let Self::Bytes(_) = self {
                    narrow_pictures(draw);
                }
                if let Self::Bits(share) | Self::Edges(share) = self {
                    move_attributes(draw, share);
                }
                if let Self::Bits(share) = self {
                    move_uniforms(draw, share, [size.width as f32, size.height as f32]);
                }
                if let Self::Errors(sign) = self {
                    move_attributes(draw, sign * 2e-7);
                }
                if let Some([_, new]) = shaders.iter().find(|it| Arc::ptr_eq(&it[0], &draw.shader))
                {
                    draw.shader = new.clone();
                } else if let Some(mut new) = self.shader(scene, draw, &frame.surfaces) {
                    if matches!(self, Self::Errors(_)) && draw.depth.is_some() {
                        new = with_coarse_corners(&new, [size.width as f32, size.height as f32]);
                    }
                    let new = Arc::new(new);
                    shaders.push([std::mem::replace(&mut draw.shader, new.clone()), new]);
                }
            }
        }
    }

    fn shader(self, scene: &Scene, draw: &Draw, surfaces: &[Surface]) -> Option<Shader> {
        Some(match self {
            Self::LookUps => with_finite_look_ups(&draw.shader),
            Self::Bytes(sign) => Self::Errors(sign?).shader(scene, draw, surfaces)?,
            Self::Errors(_) | Self::Nans => {
                let mut all = scene.user_shaders().into_iter();
                let own = all.find(|it| Arc::ptr_eq(&it.shader, &draw.shader))?;
                // The optimiser works a loop's sines out beforehand, and leaves few of `min` and `max`.
                let options = Options {
                    optimise: false,
                    ..own.options.platform.lowering()
                };
                let plain = link(&own.vertex, &own.fragment, &options).ok()?;
                match self {
                    Self::Errors(sign) => {
                        with_allowed_errors(&plain, sign, byte_textures(draw, surfaces))
                    }
                    _ => with_lasting_nans(&plain),
                }
            }
            _ => return None,
        })
    }
}

/// Whether a picture is written as a PNG of 16 bits.
pub(super) fn is_deep(image: &Image) -> bool {
    let is_in_range = |it: &f32| (0.0..=1.0).contains(it);
    matches!(image.pixels(), Pixels::Float(all) if all.as_flattened().iter().all(is_in_range))
}

fn narrow_pictures(draw: &mut Draw) {
    for texture in &mut draw.textures {
        if let TextureSource::Image(image) = &mut texture.source
            && is_deep(image)
        {
            *image = Image::new(image.size(), Pixels::Bytes(bytes(image).into())).into();
        }
    }
}

fn move_attributes(draw: &mut Draw, share: f32) {
    for stream in &mut Arc::make_mut(&mut draw.mesh).streams {
        if let Stream::PerVertex { values, .. } = stream {
            values.iter_mut().for_each(|it| *it += *it * share);
        }
    }
}

/// A round number other than one of the picture's `sides` keeps its bits: it may be tested with `==`.
fn move_uniforms(draw: &mut Draw, share: f32, sides: [f32; 2]) {
    let all = draw.shader.uniforms.iter();
    let floats = all.filter(|it| it.shape.component == Component::Float);
    for at in floats.flat_map(|it| it.words()) {
        let number = f32::from_bits(draw.uniforms[at]);
        if (number * 100.0).round() / 100.0 != number || sides.contains(&number) {
            draw.uniforms[at] = (number + number * share).to_bits();
        }
    }
}
