//! A frame drawn a band of rows at a time, so that its size does not decide the memory it takes.

use std::ops::Range;

use shadewright_export::{develop, unmultiplied};
use shadewright_frame::{Alpha, Format, Frame, Image, Rect, Size, SurfaceId};
use shadewright_scene as scene;
use shadewright_source::Code;

use crate::renderer::LastFrame;
use crate::{Error, ErrorKind, Moment, Renderer, Scene};

/// The most bytes of samples in a strip. A 1920x1080 picture of bytes is just one.
const STRIP_BYTES: u64 = 8 << 20;

/// The longest side, in samples, of a screen that cannot be drawn in strips.
const LONGEST_WHOLE_SIDE: u32 = 16_384;

/// What stays the same through the frames of one job.
pub(crate) struct RenderJob<'a> {
    scene: &'a Scene,
    start: Moment,
    format: Format,
    strip_height: u32,
}

impl<'a> RenderJob<'a> {
    pub fn new(scene: &'a Scene, start: Moment, format: Format) -> Result<Self, Error> {
        start.check()?;
        let (Size { width, height }, side) = (scene.inner.size(), scene.oversample);
        let strip_height = if scene.inner.allows_regions() {
            let sample_bytes = if format == Format::Rgba8 { 4 } else { 16 };
            let row_bytes = u64::from(width) * u64::from(side * side) * sample_bytes;
            (STRIP_BYTES / row_bytes).clamp(1, height.into()) as u32
        } else if width.max(height) * side <= LONGEST_WHOLE_SIDE {
            height
        } else {
            let message = format!(
                "a scene that has feedback or reads a full-size surface is drawn whole, and {}x{} \
                 samples is past the limit of {LONGEST_WHOLE_SIDE} a side for that",
                width * side,
                height * side
            );
            return Err(Error::new(ErrorKind::Input, Code::Limit, message));
        };
        Ok(Self {
            scene,
            start,
            format,
            strip_height,
        })
    }

    /// From the top.
    pub fn strips(&self) -> impl ExactSizeIterator<Item = Rect> + use<> {
        let (Size { width, height }, most) = (self.scene.inner.size(), self.strip_height);
        let strip = move |y| Rect {
            x: 0,
            y,
            size: Size::new(width, most.min(height - y)),
        };
        (0..height).step_by(most as usize).map(strip)
    }

    /// What a back end draws for one strip of a frame.
    pub fn frame(&self, number: u32, strip: Rect) -> Result<Frame, Error> {
        let region = Some(strip).filter(|strip| strip.size != self.scene.inner.size());
        let moment = scene::Moment {
            region,
            ..self.start.of_frame(number)
        };
        let mut frame = self.scene.inner.frame(&moment).map_err(Error::input)?;
        frame.surfaces[scene::Scene::SCREEN.0 as usize].format = self.format;
        Ok(frame)
    }

    pub fn held_after(&self, frame: u32) -> LastFrame {
        LastFrame {
            scene: self.scene.identity,
            format: self.format,
            fps: self.start.rate(),
            frame,
        }
    }
}

impl Renderer {
    /// The frames that must be drawn, unseen, for that one to come out right.
    pub(crate) fn frames_to_replay(
        &self,
        job: &RenderJob,
        frame: u32,
    ) -> Result<Range<u32>, Error> {
        let is_earlier =
            |held: &LastFrame| held.frame < frame && *held == job.held_after(held.frame);
        let first = self
            .held
            .filter(is_earlier)
            .map_or(0, |held| held.frame + 1);
        (job.scene.inner.frames_to_replay(first..frame)).map_err(Error::input)
    }

    /// Draws [`Renderer::frames_to_replay`], calling `drawn` after each.
    pub(crate) fn catch_up(
        &mut self,
        job: &RenderJob,
        frame: u32,
        drawn: &mut dyn FnMut(),
    ) -> Result<(), Error> {
        let earlier = self.frames_to_replay(job, frame)?;
        if earlier.start == 0 && job.scene.inner.has_feedback() {
            self.backend.reset();
        }
        for number in earlier {
            self.draw(
                job.scene,
                &job.frame(number, job.scene.inner.size().into())?,
            )?;
            drawn();
        }
        Ok(())
    }

    /// The finished pixels of one strip.
    pub(crate) fn strip(
        &mut self,
        job: &RenderJob,
        frame: u32,
        strip: Rect,
    ) -> Result<Image, Error> {
        self.draw(job.scene, &job.frame(frame, strip)?)?;
        self.held = Some(job.held_after(frame));
        let alpha = job.scene.inner.alpha();
        self.developed(job.scene, scene::Scene::SCREEN, strip.y, alpha)
    }

    /// The finished pixels of a surface, whose first row is the picture's `top`th.
    pub(crate) fn developed(
        &mut self,
        scene: &Scene,
        surface: SurfaceId,
        top: u32,
        alpha: Alpha,
    ) -> Result<Image, Error> {
        let side = scene.inner.samples_of(surface);
        let mut samples = self.read_surface(surface)?;
        if scene.inner.is_premultiplied(surface) {
            samples = unmultiplied(&samples);
        }
        Ok(develop(samples, top, side, alpha))
    }
}
