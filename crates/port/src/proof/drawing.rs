//! Drawing the pictures of a proof, and telling which of them can prove nothing.

use std::sync::Arc;

use shadewright_frame::{Backend, Frame, Image, Run, Stream};
use shadewright_inspect::run_time_findings;
use shadewright_ir::Component;
use shadewright_scene::{Moment, Scene};
use shadewright_source::{Code, Error};

use super::trial::Trial;

/// Shares of a number by which it is nudged: its last few bits.
const NUDGES: [f32; 3] = [3e-7, -3e-7, 1e-6];
/// Larger shares, for attributes alone: enough to move an edge off the pixels' centres.
const EDGE_NUDGES: [f32; 2] = [2e-3, -2e-3];
/// The share of pixels that agree where only edges have fallen the other way.
const BESIDE_EDGES: f64 = 0.85;
/// How many times as far as a nudge a port may move a picture, and be put down to rounding.
const ROUNDING: f64 = 3.0;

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
        nudge_by: Option<f32>,
    ) -> Result<Image, Error> {
        let run = Run {
            max_steps: steps.min(self.run.max_steps),
            cancel: self.run.cancel.clone(),
        };
        self.backend.reset();
        let mut frame = Frame::default();
        for moment in scene.replay(0, moment)?.chain([*moment]) {
            frame = scene.frame(&moment)?;
            if let Some(share) = nudge_by {
                nudge(&mut frame, share);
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

    /// Whether a scene's own picture moves about as far as a `trial` found its port's to, when only
    /// the last bits of its inputs change.
    pub fn is_chaotic(
        &mut self,
        (scene, picture): (&Scene, &Image),
        moment: &Moment,
        trial: &Trial,
        channels: usize,
    ) -> bool {
        let edges = EDGE_NUDGES
            .iter()
            .filter(|_| trial.agreement >= BESIDE_EDGES);
        NUDGES.iter().chain(edges).any(|&share| {
            let nudged = self.draw(scene, moment, u32::MAX, Some(share));
            nudged.is_ok_and(|it| {
                let own = Trial::compare("", picture, &it, channels);
                trial.excess <= ROUNDING * own.excess
                    && (NUDGES.contains(&share) || own.largest >= trial.largest / 2)
            })
        })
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

/// Changes the last bits of a frame's attributes and uniforms. A round number other than the
/// picture's size stays, since it may be a mode that is tested with `==`.
fn nudge(frame: &mut Frame, share: f32) {
    for pass in &mut frame.passes {
        let size = frame.surfaces[pass.targets[0].0 as usize].size;
        let sides = [size.width as f32, size.height as f32];
        for draw in &mut pass.draws {
            let all = draw.shader.uniforms.iter();
            for uniform in all.filter(|it| it.shape.component == Component::Float) {
                let count = uniform.shape.words() * uniform.array_len.unwrap_or(1);
                for word in &mut draw.uniforms[uniform.offset as usize..][..count as usize] {
                    let number = f32::from_bits(*word);
                    let is_round = (number * 100.0).round() / 100.0 == number;
                    if NUDGES.contains(&share) && (!is_round || sides.contains(&number)) {
                        *word = (number + number * share).to_bits();
                    }
                }
            }
            for stream in &mut Arc::make_mut(&mut draw.mesh).streams {
                if let Stream::PerVertex { values, .. } = stream {
                    values.iter_mut().for_each(|it| *it += *it * share);
                }
            }
        }
    }
}
