//! The back end itself: what it keeps between frames.

use std::time::Duration;

use shadewright_frame::{Backend, Frame, Image, RenderError, Run, Sink, SurfaceId};

use crate::Options;
use crate::raster::{self, Resources};
use crate::stage::Compiler;
use crate::surface::Storage;
use crate::textures::Textures;
use crate::workers::Workers;

/// The CPU back end.
pub struct Cpu {
    compiler: Compiler,
    workers: Workers,
    textures: Textures,
    surfaces: Vec<Storage>,
}

impl Cpu {
    /// A back end with no surfaces yet. It fails only if its threads cannot be started.
    pub fn new(options: Options) -> Result<Self, RenderError> {
        Ok(Self {
            compiler: Compiler::new(&options),
            workers: Workers::new(options.threads)?,
            textures: Textures::default(),
            surfaces: Vec::new(),
        })
    }

    /// The time that it has spent compiling since this was last called. The first call starts
    /// the timing.
    pub fn take_compile_time(&mut self) -> Duration {
        self.compiler
            .time
            .replace(Duration::ZERO)
            .unwrap_or_default()
    }

    /// Such as "native code, AVX-512, 8 threads".
    pub fn describe(&self) -> String {
        let threads = self.workers.count();
        format!(
            "{}, {threads} thread{}",
            self.compiler.describe(),
            if threads == 1 { "" } else { "s" }
        )
    }

    fn match_surfaces(&mut self, frame: &Frame) -> Result<(), RenderError> {
        let mut old = std::mem::take(&mut self.surfaces).into_iter();
        for &surface in &frame.surfaces {
            let kept = old.next().filter(|storage| storage.surface == surface);
            self.surfaces
                .push(kept.map_or_else(|| Storage::new(surface), Ok)?);
        }
        Ok(())
    }

    fn draw(
        &mut self,
        frame: &Frame,
        run: &Run,
        sink: Option<&dyn Sink>,
    ) -> Result<(), RenderError> {
        frame.validate()?;
        self.compiler.forget_dropped_shaders();
        self.match_surfaces(frame)?;
        for (index, pass) in frame.passes.iter().enumerate() {
            self.textures.prepare(pass, &self.surfaces)?;
            let ids = || pass.targets.iter().map(|id| id.0 as usize);
            let mut targets: Vec<Storage> = ids().map(|id| self.surfaces[id].take()).collect();
            let resources = Resources {
                surfaces: &self.surfaces,
                textures: &self.textures,
                run,
                sink,
            };
            let result = raster::draw_pass(
                pass,
                index,
                &mut targets,
                resources,
                &mut self.compiler,
                &mut self.workers,
            );
            ids()
                .zip(targets)
                .for_each(|(id, target)| self.surfaces[id] = target);
            result?;
        }
        Ok(())
    }
}

impl Backend for Cpu {
    fn render(&mut self, frame: &Frame, run: &Run) -> Result<(), RenderError> {
        self.draw(frame, run, None)
    }

    fn render_reporting(
        &mut self,
        frame: &Frame,
        run: &Run,
        sink: &dyn Sink,
    ) -> Result<(), RenderError> {
        self.draw(frame, run, Some(sink))
    }

    fn read(&mut self, surface: SurfaceId) -> Result<Image, RenderError> {
        let storage = self.surfaces.get(surface.0 as usize);
        storage.map(Storage::image).ok_or_else(|| {
            RenderError::Unsupported(format!("the last frame has no surface {}", surface.0))
        })
    }

    fn reset(&mut self) {
        self.surfaces.clear();
    }
}
