//! Drawing a frame that was shown once more, to look inside it or to write it to a file.

use std::path::Path;

use shadewright_export::{Destination, Export, ExportError, FileFormat, Guard};
use shadewright_frame::{Cancel, Format, Image, Pixels, Size, SurfaceId};
use shadewright_scene::{Alpha, Scene};

use super::history::HistoryPrefix;
use super::renderer::alpha_of;
use super::state::FrameState;
use crate::debug::{Legend, Show, Trace};
use crate::{Error, Picture, Renderer};

/// Writing can be cancelled after each so many rows.
const STRIP_ROWS: u32 = 256;

/// A renderer that follows the frames which another has drawn.
pub struct Replay {
    renderer: Renderer,
    /// The frames that its surfaces have been through.
    held: HistoryPrefix,
    screen_format: Option<Format>,
}

impl Replay {
    /// With nothing drawn yet.
    pub fn new(renderer: Renderer) -> Self {
        Self {
            renderer,
            held: HistoryPrefix::default(),
            screen_format: None,
        }
    }

    /// Draws what it lacks of `past`, on top of which the next calls then work.
    pub fn catch_up(
        &mut self,
        past: &HistoryPrefix,
        cancel: &Cancel,
        progress: &dyn Fn(f64),
    ) -> Result<(), Error> {
        if !self.held.leads_to(past) {
            self.renderer.backend.reset();
            self.held = past.clone();
            self.held.length = 0;
        }
        // It stops only between frames, since half of one would spoil all that follow.
        self.renderer.run.cancel = Cancel::default();
        while self.held.length < past.length && !cancel.is_cancelled() {
            let state = self.held.advance();
            (self
                .renderer
                .draw_whole(&state.scene(), &state.moment, self.screen_format))
            .inspect_err(|_| self.held = HistoryPrefix::default())?;
            progress(self.held.length as f64 / (past.length + 2) as f64);
        }
        self.renderer.run.cancel = cancel.clone();
        Ok(())
    }

    /// As [`Renderer::trace_surface`].
    pub fn trace(
        &mut self,
        state: &FrameState,
        surface: SurfaceId,
        [x, y]: [u32; 2],
    ) -> Result<Trace, Error> {
        let scene = state.scene().scene;
        (self.renderer).probe_at(&scene, state.moment, |probe| probe.trace(surface, x, y))
    }

    /// As [`Renderer::show`].
    pub fn show(&mut self, state: &FrameState, show: &Show) -> Result<(Picture, Legend), Error> {
        let scene = state.scene().scene;
        let map = (self.renderer).probe_at(&scene, state.moment, |probe| probe.show(show))?;
        Ok((Picture::of(map.image, &scene), map.legend))
    }

    /// Writes one surface of a frame. A view's own copy has lost its floats, and the colour of
    /// clear pixels.
    pub fn export(
        mut self,
        (past, state): (&HistoryPrefix, &FrameState),
        surface: SurfaceId,
        file: &Path,
        cancel: &Cancel,
        progress: &dyn Fn(f64),
    ) -> Result<(), Error> {
        let destination = Destination::new(file, false).map_err(Error::output)?;
        let has_floats = destination.format() == FileFormat::Exr;
        self.screen_format = has_floats.then_some(Format::Rgba32Float);
        self.catch_up(past, cancel, progress)?;
        let (renderer, scene) = (&mut self.renderer, state.scene());
        let surfaces = renderer.draw_whole(&scene, &state.moment, self.screen_format)?;
        let alpha = match has_floats && surface != Scene::SCREEN {
            true => Alpha::Keep,
            false => alpha_of(&scene, &surfaces, surface),
        };
        let image = renderer.developed(&scene.scene, surface, 0, alpha)?;
        let export = Export {
            destination: &destination,
            size: image.size(),
            transparent: alpha == Alpha::Keep,
            sixteen_bit: false,
            frames: 0..1,
            fps: 1.0,
            guard: &Guard::sparing(scene.scene.inputs.iter()),
        };
        let mut strips = strips(&image).take_while(|_| !cancel.is_cancelled());
        let written = export.write(|| strips.next().ok_or(None::<ExportError>));
        written.map_err(|error| error.map_or_else(|| Error::cancelled("export"), Error::output))
    }
}

fn strips(image: &Image) -> impl Iterator<Item = Image> {
    let Size { width, height } = image.size();
    (0..height).step_by(STRIP_ROWS as usize).map(move |top| {
        let size = Size::new(width, STRIP_ROWS.min(height - top));
        let start = Size::new(width, top).area();
        let pixels = match image.pixels() {
            Pixels::Bytes(all) => Pixels::Bytes(all[start..][..size.area()].to_vec()),
            Pixels::Float(all) => Pixels::Float(all[start..][..size.area()].to_vec()),
        };
        Image::new(size, pixels)
    })
}
