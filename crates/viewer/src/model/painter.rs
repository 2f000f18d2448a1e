//! What the render thread does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shadewright_frame::{Cancel, Size, SurfaceId};
use shadewright_scene::Scene;

use super::easel::{Device, Easel, Fault};
use super::equipment::Equipment;
use super::journal::Past;
use super::picture::Picture;
use super::take::{Derived, Edits, Take};

/// What the picture is wiped against.
#[derive(Clone, Default)]
pub enum Before {
    #[default]
    Nothing,
    WithoutShaders,
    /// The scene and its edits as they once were, drawn at the present moment.
    Snapshot(Arc<Scene>, Edits),
}

/// How the scene is looked at.
#[derive(Clone, Default)]
pub struct Look {
    /// By name, which outlasts an edit of the scene. `None` is the screen.
    pub surface: Option<String>,
    pub before: Before,
}

impl Look {
    fn surface_in(&self, scene: &Scene) -> SurfaceId {
        let index = scene
            .surface_names()
            .position(|name| Some(name) == self.surface.as_deref());
        index.map_or(Scene::SCREEN, |index| SurfaceId(index as u32))
    }
}

pub struct Job {
    pub take: Take,
    pub look: Look,
    /// Changes when another input is opened.
    pub epoch: u64,
}

pub struct Painting {
    pub picture: Picture,
    pub before: Option<Picture>,
    /// Whether nothing shows through from behind.
    pub is_opaque: bool,
    /// What the picture is of.
    pub take: Take,
    pub past: Past,
    pub surface: SurfaceId,
    /// How long its frame took to draw.
    pub time: Duration,
    pub device: Device,
    /// Why the GPU did not.
    pub gpu_refusal: Option<String>,
}

pub struct Painter {
    equipment: Equipment,
    /// Each is started when first needed. The second draws [`Before`].
    easels: [Option<Easel>; 2],
    epoch: u64,
    time: Duration,
    gpu_refusal: Option<String>,
    without_shaders: Derived<Scene>,
}

impl Painter {
    pub fn new(equipment: Equipment) -> Self {
        Self {
            equipment,
            easels: [None, None],
            epoch: 0,
            time: Duration::ZERO,
            gpu_refusal: None,
            without_shaders: Derived::default(),
        }
    }

    /// What the GPU cannot draw goes to the CPU, until another input is opened.
    pub fn paint(&mut self, job: Job, cancel: &Cancel) -> Result<Painting, String> {
        if std::mem::replace(&mut self.epoch, job.epoch) != job.epoch {
            (self.easels, self.gpu_refusal) = Default::default();
        }
        let is_on_gpu = self.equipment.has_gpu() && self.gpu_refusal.is_none();
        match self.try_paint(&job, cancel) {
            Err(Fault::Backend(reason)) if is_on_gpu => {
                (self.easels, self.gpu_refusal) = ([None, None], Some(reason));
                Ok(self.try_paint(&job, cancel)?)
            }
            outcome => Ok(outcome?),
        }
    }

    fn try_paint(&mut self, job: &Job, cancel: &Cancel) -> Result<Painting, Fault> {
        let Job { take, look, .. } = job;
        self.check_size(take.base.size())?;
        let run = self.equipment.run(cancel);
        let (easel, started) = (self.easel(0)?, Instant::now());
        let is_new = easel.draw(take, &run)?;
        let picture = self.picture(0, take, look)?;
        if is_new {
            self.time = started.elapsed();
        }
        let before = match &look.before {
            Before::Nothing => None,
            Before::WithoutShaders => {
                let plain = self.without_shaders.get(&take.base, Scene::without_shaders);
                Some(take.of(plain.map_err(Fault::Scene)?))
            }
            Before::Snapshot(base, edits) => Some(Take {
                edits: edits.clone(),
                ..take.of(base.clone())
            }),
        };
        let before = before.map(|take| {
            self.easel(1)?.draw(&take, &run)?;
            self.picture(1, &take, look)
        });
        let surface = look.surface_in(&take.base);
        Ok(Painting {
            picture,
            is_opaque: before.is_none() && self.easel(0)?.is_opaque(&take.base, surface),
            before: before.transpose()?,
            take: take.clone(),
            past: self.easel(0)?.past(),
            surface,
            time: self.time,
            device: self.easel(0)?.device(),
            gpu_refusal: self.gpu_refusal.clone(),
        })
    }

    fn easel(&mut self, index: usize) -> Result<&mut Easel, Fault> {
        Ok(match &mut self.easels[index] {
            Some(easel) => easel,
            empty => {
                let brush = self.equipment.brush(self.gpu_refusal.is_none());
                empty.insert(Easel::new(brush.map_err(Fault::Backend)?))
            }
        })
    }

    fn picture(&mut self, easel: usize, take: &Take, look: &Look) -> Result<Picture, Fault> {
        let picture = self
            .easel(easel)?
            .picture(&take.base, look.surface_in(&take.base))?;
        self.check_size(picture.size()).map(|()| picture)
    }

    fn check_size(&self, Size { width, height }: Size) -> Result<(), Fault> {
        let most = self.equipment.longest_side;
        match width.max(height) <= most {
            true => Ok(()),
            false => Err(Fault::Scene(format!(
                "error: the picture is {width}x{height}, and the window can show {most} pixels a \
                 side\nhelp: give a smaller --size"
            ))),
        }
    }
}
