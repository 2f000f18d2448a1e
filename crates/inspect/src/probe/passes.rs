//! A frame drawn one pass at a time, with trial passes on spare surfaces in between.

use std::sync::Arc;

use shadewright_frame::{
    Backend, Draw, Frame, Image, Invocation, Pass, Rect, RenderError, Run, Sink, Size, Surface,
    SurfaceId, TextureSource,
};
use shadewright_scene::{DrawOrigin, Moment, Scene, UnbatchedFrame};
use shadewright_source::Error;

use super::{Probe, quads};

/// A pass at another size or moment. It reads what the passes that were played have left.
pub(crate) struct Retake {
    pub draws: Vec<Draw>,
    pub origins: Vec<Arc<DrawOrigin>>,
    pub targets: Vec<Surface>,
}

pub(crate) struct PassRunner<'a> {
    pub scene: &'a Scene,
    pub moment: Moment,
    backend: &'a mut dyn Backend,
    pub run: &'a Run,
    /// The scene's own surfaces. With feedback, a twin of each follows them and is drawn to in its
    /// place, so that the last frame is still there afterwards.
    surfaces: Vec<Surface>,
    /// Those of the last trial, which come after the others.
    spares: Vec<Surface>,
    /// By the scene's surface: where its newest pixels are.
    newest: Vec<SurfaceId>,
    pub passes: Vec<Pass>,
    /// By pass, and then by draw.
    pub origins: Vec<Vec<Arc<DrawOrigin>>>,
}

impl<'a> PassRunner<'a> {
    /// `scene` is the probe's, or a variation of it. Of the screen, only `pixel` is sure to be drawn.
    pub fn new(probe: &'a mut Probe, scene: &'a Scene, pixel: (u32, u32)) -> Result<Self, Error> {
        let region = scene.allows_regions().then_some(Rect {
            x: pixel.0,
            y: pixel.1,
            size: Size::new(1, 1),
        });
        let UnbatchedFrame { frame, origins } = scene.unbatched(&Moment {
            region,
            ..probe.moment
        })?;
        Ok(Self {
            scene,
            moment: probe.moment,
            backend: &mut *probe.backend,
            run: probe.run,
            newest: (0..frame.surfaces.len() as u32).map(SurfaceId).collect(),
            surfaces: frame.surfaces.repeat(1 + usize::from(scene.has_feedback())),
            spares: Vec::new(),
            passes: frame.passes,
            origins,
        })
    }

    pub fn surface(&self, id: SurfaceId) -> Surface {
        self.surfaces[id.0 as usize]
    }

    /// A pass's draws, reading what the passes that were played have left.
    pub fn draws(&self, pass: usize) -> Vec<Draw> {
        self.reading_newest(self.passes[pass].draws.clone())
    }

    pub fn targets(&self, pass: usize) -> Vec<Surface> {
        Vec::from_iter(self.passes[pass].targets.iter().map(|&id| self.surface(id)))
    }

    pub fn retake(&self, pass: usize, size: Size, moment: &Moment) -> Result<Retake, Error> {
        let UnbatchedFrame {
            mut frame,
            mut origins,
        } = self.scene.resized(size).unbatched(moment)?;
        let Pass { targets, draws, .. } = frame.passes.swap_remove(pass);
        Ok(Retake {
            draws: self.reading_newest(draws),
            origins: origins.swap_remove(pass),
            targets: Vec::from_iter(targets.iter().map(|id| frame.surfaces[id.0 as usize])),
        })
    }

    /// Runs one pixel as `render` would, to tell a loop that is long from one that is endless.
    pub fn prove_end(
        &mut self,
        pass: usize,
        suspect: Option<Invocation>,
    ) -> Result<(), RenderError> {
        let targets = self.targets(pass);
        let Size { width, height } = targets[0].size;
        let (x, y) = match suspect {
            Some(Invocation::Pixel(x, y)) => (x.min(width - 1), y.min(height - 1)),
            _ => (0, 0),
        };
        let size = Size::new(1, 1);
        self.try_out(
            &regions(&targets, Rect { x, y, size }),
            None,
            self.draws(pass),
            None,
        )
    }

    fn reading_newest(&self, mut draws: Vec<Draw>) -> Vec<Draw> {
        for texture in draws.iter_mut().flat_map(|draw| &mut draw.textures) {
            if let TextureSource::Surface(id) = &mut texture.source {
                *id = self.newest[id.0 as usize];
            }
        }
        draws
    }

    /// Draws a pass as the scene does, for the later ones to read.
    pub fn play(&mut self, pass: usize) -> Result<(), Error> {
        let played = self.play_within(pass, self.run);
        played.map_err(|error| self.explain(pass, error))
    }

    pub fn play_within(&mut self, pass: usize, run: &Run) -> Result<(), RenderError> {
        let (draws, clear) = (self.draws(pass), self.passes[pass].clear);
        let to_twin = (self.surfaces.len() - self.newest.len()) as u32;
        let (mut passes, mut targets) = (Vec::new(), Vec::new());
        for target in &self.passes[pass].targets {
            let twin = SurfaceId(target.0 + to_twin);
            let last = std::mem::replace(&mut self.newest[target.0 as usize], twin);
            if last != twin && clear.is_none() {
                passes.push(Pass {
                    targets: vec![twin],
                    clear: None,
                    draws: vec![quads::copy(last)],
                });
            }
            targets.push(twin);
        }
        passes.push(Pass {
            targets,
            clear,
            draws,
        });
        let frame = self.frame(passes);
        self.backend.render(&frame, run)
    }

    /// Draws onto spare surfaces, which keep their pixels for as long as they stay the same.
    pub fn try_out(
        &mut self,
        spares: &[Surface],
        clear: Option<[f32; 4]>,
        draws: Vec<Draw>,
        sink: Option<&dyn Sink>,
    ) -> Result<(), RenderError> {
        self.try_within(spares, clear, draws, sink, self.run)
    }

    pub fn try_within(
        &mut self,
        spares: &[Surface],
        clear: Option<[f32; 4]>,
        draws: Vec<Draw>,
        sink: Option<&dyn Sink>,
        run: &Run,
    ) -> Result<(), RenderError> {
        let targets = (0..spares.len()).map(|at| self.spare(at)).collect();
        self.spares = spares.into();
        let frame = self.frame(vec![Pass {
            targets,
            clear,
            draws,
        }]);
        match sink {
            Some(sink) => self.backend.render_reporting(&frame, run, sink),
            None => self.backend.render(&frame, run),
        }
    }

    /// Why that pass's draws failed.
    pub fn explain(&self, pass: usize, mut error: RenderError) -> Error {
        if let RenderError::LoopLimit { pass, .. } = &mut error {
            *pass = 0;
        }
        let frame = Frame {
            surfaces: Vec::new(),
            passes: vec![self.passes[pass].clone()],
        };
        self.scene.explain(&frame, error)
    }

    fn frame(&self, passes: Vec<Pass>) -> Frame {
        let surfaces = [&self.surfaces[..], &self.spares].concat();
        Frame { surfaces, passes }
    }

    fn spare(&self, index: usize) -> SurfaceId {
        SurfaceId((self.surfaces.len() + index) as u32)
    }

    pub fn read_spare(&mut self, index: usize) -> Result<Image, RenderError> {
        self.backend.read(self.spare(index))
    }

    /// What one of the scene's surfaces holds so far at a pixel.
    pub fn colour(&mut self, id: SurfaceId, (x, y): (u32, u32)) -> Result<[f32; 4], RenderError> {
        // A back end that has drawn nothing has no surfaces yet.
        let empty = self.frame(Vec::new());
        self.backend.render(&empty, self.run)?;
        let stored = self.surface(id).stored();
        let image = self.backend.read(self.newest[id.0 as usize])?;
        Ok(image.colour(x - stored.x, y - stored.y))
    }
}

/// Surfaces that hold only that part of some targets.
pub(crate) fn regions(targets: &[Surface], region: Rect) -> Vec<Surface> {
    let region = Some(region);
    Vec::from_iter(targets.iter().map(|&own| Surface { region, ..own }))
}
