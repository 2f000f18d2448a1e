//! What the render thread does.

use std::sync::Arc;
use std::time::{Duration, Instant};

use shadewright_frame::{Cancel, Run, Size, SurfaceId};
use shadewright_scene::Scene;

use super::easel::{Easel, Picture};
use super::take::{Derived, Take};
use crate::Launch;

/// What the picture is wiped against.
#[derive(Clone, Default)]
pub enum Before {
    #[default]
    Nothing,
    WithoutShaders,
    /// The scene and its edits as they once were, drawn at the present moment.
    Snapshot(Arc<Scene>, Vec<(String, String)>),
}

/// How the scene is looked at.
#[derive(Clone, Default)]
pub struct Look {
    /// By name, which outlasts an edit of the scene. `None` is the screen.
    pub surface: Option<String>,
    pub before: Before,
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
    /// How long its frame took to draw.
    pub time: Duration,
    /// What drew it.
    pub device: String,
}

/// What the painter has to draw with.
#[derive(Clone)]
pub struct Equipment {
    pub cpu: shadewright_cpu::Options,
    pub max_steps: u32,
    /// Of a texture that the window can show.
    pub longest_side: u32,
}

impl Equipment {
    pub fn of(launch: &Launch) -> Self {
        Self {
            cpu: launch.cpu.clone(),
            max_steps: launch.max_steps,
            longest_side: u32::MAX,
        }
    }

    pub fn run(&self, cancel: &Cancel) -> Run {
        Run {
            max_steps: self.max_steps,
            cancel: cancel.clone(),
        }
    }
}

pub struct Painter {
    equipment: Equipment,
    /// Each is started when first needed. The second draws [`Before`].
    easels: [Option<Easel>; 2],
    epoch: u64,
    time: Duration,
    without_shaders: Derived<Scene>,
}

impl Painter {
    pub fn new(equipment: Equipment) -> Self {
        Self {
            equipment,
            easels: [None, None],
            epoch: 0,
            time: Duration::ZERO,
            without_shaders: Derived::default(),
        }
    }

    pub fn paint(&mut self, job: Job, cancel: &Cancel) -> Result<Painting, String> {
        let Job { take, look, epoch } = job;
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.easels.iter_mut().flatten().for_each(Easel::forget);
        }
        self.check_size(take.base.size())?;
        let run = self.equipment.run(cancel);
        let started = Instant::now();
        let is_new = self.easel(0)?.draw(&take, &run)?;
        let picture = self.picture(0, &take, &look)?;
        if is_new {
            self.time = started.elapsed();
        }
        let before = match &look.before {
            Before::Nothing => None,
            Before::WithoutShaders => {
                let plain = self
                    .without_shaders
                    .get(&take.base, (), Scene::without_shaders)?;
                Some(take.of(plain))
            }
            Before::Snapshot(base, edits) => Some(Take {
                edits: edits.clone(),
                ..take.of(base.clone())
            }),
        };
        let before = before.map(|take| {
            self.easel(1)?.draw(&take, &run)?;
            self.picture(1, &take, &look)
        });
        Ok(Painting {
            picture,
            before: before.transpose()?,
            time: self.time,
            device: self.easel(0)?.describe(),
        })
    }

    fn easel(&mut self, index: usize) -> Result<&mut Easel, String> {
        Ok(match &mut self.easels[index] {
            Some(easel) => easel,
            empty => empty.insert(Easel::new(&self.equipment.cpu)?),
        })
    }

    fn picture(&mut self, easel: usize, take: &Take, look: &Look) -> Result<Picture, String> {
        let mut names = take.base.surface_names();
        let index = names.position(|name| Some(name) == look.surface.as_deref());
        let surface = index.map_or(Scene::SCREEN, |index| SurfaceId(index as u32));
        let picture = self.easel(easel)?.picture(&take.base, surface)?;
        self.check_size(picture.size()).map(|()| picture)
    }

    fn check_size(&self, Size { width, height }: Size) -> Result<(), String> {
        let most = self.equipment.longest_side;
        match width.max(height) <= most {
            true => Ok(()),
            false => Err(format!(
                "error: the picture is {width}x{height}, and the window can show {most} pixels a \
                 side\nhelp: give a smaller --size"
            )),
        }
    }
}
