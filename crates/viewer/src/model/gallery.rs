//! Small pictures of the built-in effects, drawn one after another.

use std::sync::Arc;

use shadewright_effects::{ALL, Effect};
use shadewright_frame::Size;
use shadewright_scene::{Moment, Orbit, Scene};
use shadewright_source::Disk;

use super::Wake;
use super::easel::Easel;
use super::equipment::Equipment;
use super::picture::Picture;
use super::take::Take;
use super::worker::Worker;
use crate::{Host, Input};

const THUMBNAIL: Size = Size::new(480, 270);

pub struct Gallery {
    worker: Worker<&'static Effect, Picture>,
    /// For the first so many of [`ALL`].
    thumbnails: Vec<Result<Picture, String>>,
}

impl Gallery {
    pub fn new(host: Arc<dyn Host>, equipment: Equipment, wake: Wake) -> Self {
        let work = move |effect: &Effect, cancel: &_| {
            let input = Input {
                path: effect.name.into(),
                size: Some(THUMBNAIL),
                ..Input::default()
            };
            let take = Take {
                base: Arc::new(host.open(&input, &Disk)?),
                edits: Arc::default(),
                orbit: Orbit::default(),
                keys: None,
                moment: Moment::default(),
            };
            let mut easel = Easel::new(equipment.brush(false)?);
            easel.draw(&take, &equipment.run(cancel))?;
            Ok(easel.picture(&take.base, Scene::SCREEN)?)
        };
        Self {
            worker: Worker::new(wake, work),
            thumbnails: Vec::new(),
        }
    }

    /// Those that are ready, in the order of the effects. Asking is what starts the next one.
    pub fn thumbnails(&mut self) -> &[Result<Picture, String>] {
        self.thumbnails.extend(self.worker.take());
        if let Some(next) = ALL
            .get(self.thumbnails.len())
            .filter(|_| !self.worker.is_busy())
        {
            self.worker.start(next);
        }
        &self.thumbnails
    }
}
