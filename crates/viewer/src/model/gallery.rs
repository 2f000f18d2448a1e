//! Small pictures of the built-in effects, drawn one after another.

use eframe::egui::ColorImage;
use shadewright_core::{Effect, Error, Moment, RendererOptions, SceneOptions};

use super::Wake;
use super::picture::colour_image;
use super::worker::Worker;

pub struct Gallery {
    worker: Worker<Effect, ColorImage>,
    drawn: usize,
}

impl Gallery {
    pub fn new(cpu: RendererOptions, wake: Wake) -> Self {
        let work = move |effect: Effect, _: &_| {
            let scene = SceneOptions::new().size(480, 270).open(effect.name())?;
            let picture = cpu.clone().start()?.render(&scene, Moment::at(0.0))?;
            Ok(colour_image(&picture))
        };
        Self {
            worker: Worker::new(wake, work),
            drawn: 0,
        }
    }

    /// The next effect's, once it is ready. Asking is what starts it.
    pub fn next_thumbnail(&mut self) -> Option<Result<ColorImage, Error>> {
        let ready = self.worker.take();
        self.drawn += usize::from(ready.is_some());
        if let Some(next) = Effect::all().nth(self.drawn)
            && !self.worker.is_busy()
        {
            self.worker.start(next);
        }
        ready
    }
}
