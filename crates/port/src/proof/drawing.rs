//! Drawing the pictures of a proof, and telling which of them can prove nothing.

use std::sync::Arc;

use shadewright_frame::{Backend, Frame, Image, Run, Stream};
use shadewright_inspect::run_time_findings;
use shadewright_ir::Component;
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Code, Error};

use super::trial::Trial;

/// A small change to a frame's inputs.
#[derive(Clone, Copy)]
enum Nudge {
    /// That share of each attribute and uniform: its last few bits.
    Bits(f32),
    /// That share of each attribute: enough to move an edge off the pixels' centres.
    Edges(f32),
    /// Each uniform that is 0 becomes tiny.
    Zeros,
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
        let mut frame = Frame::default();
        for moment in scene.replay(0, moment)?.chain([*moment]) {
            frame = scene.frame(&moment)?;
            if let Some(nudge) = nudge {
                nudge.apply(&mut frame);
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

    /// Whether a nudge moves the source's own picture about as far as the port's is from it.
    fn explains(&mut self, nudge: Nudge, difference: &Difference<'_>) -> bool {
        let Difference {
            scene,
            moment,
            picture,
            trial,
            channels,
        } = *difference;
        self.draw(scene, moment, u32::MAX, Some(nudge))
            .is_ok_and(|nudged| {
                let own = Trial::compare("", picture, &nudged, channels);
                trial.excess <= ROUNDING * own.excess
                    && (matches!(nudge, Nudge::Bits(_)) || own.largest >= trial.largest / 2)
            })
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

    /// Whether the source's picture jumps at a uniform of 0, as where 0 / 0 is a texture coordinate.
    pub fn is_singular(&mut self, difference: &Difference<'_>) -> bool {
        self.explains(Nudge::Zeros, difference)
    }

    /// Whether a picture may depend on what GLSL leaves to the driver.
    pub fn is_undefined(&mut self, scene: &Scene, moment: &Moment) -> bool {
        use Code::{DivergentDerivative, IndexRange, NotANumber, OutsideDomain};
        run_time_findings(scene, moment, self.backend, self.run)
            .ok()
            .is_none_or(|all| {
                let mut codes = all.iter().map(|it| it.diagnostic.code);
                codes.any(|it| {
                    matches!(
                        it,
                        OutsideDomain | NotANumber | IndexRange | DivergentDerivative
                    )
                })
            })
    }
}

fn work(frame: &Frame) -> usize {
    let passes = frame.passes.iter().map(|pass| {
        let vertices = pass.draws.iter().map(|it| it.mesh.vertex_count as usize);
        frame.surfaces[pass.targets[0].0 as usize].size.area() + vertices.sum::<usize>()
    });
    passes.sum()
}

impl Nudge {
    fn apply(self, frame: &mut Frame) {
        for pass in &mut frame.passes {
            let size = frame.surfaces[pass.targets[0].0 as usize].size;
            let sides = [size.width as f32, size.height as f32];
            for draw in &mut pass.draws {
                let all = draw.shader.uniforms.iter();
                for uniform in all.filter(|it| it.shape.component == Component::Float) {
                    for at in uniform.words() {
                        let word = &mut draw.uniforms[at];
                        *word = self
                            .uniform(f32::from_bits(*word), at as u32, sides)
                            .to_bits();
                    }
                }
                let (Self::Bits(share) | Self::Edges(share)) = self else {
                    continue;
                };
                for stream in &mut Arc::make_mut(&mut draw.mesh).streams {
                    if let Stream::PerVertex { values, .. } = stream {
                        values.iter_mut().for_each(|it| *it += *it * share);
                    }
                }
            }
        }
    }

    /// A round number other than the picture's size keeps its bits: it may be tested with `==`.
    fn uniform(self, number: f32, at: u32, sides: [f32; 2]) -> f32 {
        let is_round = (number * 100.0).round() / 100.0 == number;
        match self {
            Self::Bits(share) if !is_round || sides.contains(&number) => number + number * share,
            // Unlike each other, so that their differences are not 0 either.
            Self::Zeros if number == 0.0 => 1e-8 * (1 + (at % 97).pow(2) % 97) as f32,
            _ => number,
        }
    }
}
