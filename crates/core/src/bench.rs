//! How long a frame takes.

use std::num::NonZeroU32;
use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use shadewright_frame::Format;

use crate::strips::RenderJob;
use crate::{Error, Moment, Renderer, Scene, SceneOptions};

/// What [`Renderer::bench`] measures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timings {
    /// The median time for building and drawing a frame. Reading it back is not counted.
    pub frame: Duration,
    /// The median processor time of the whole process for a frame, over all threads.
    pub cpu: Duration,
    /// Opening the scene, if [`SceneOptions::open_timed`] did, and then making the back end's code,
    /// if this renderer had not drawn the scene before.
    pub compile: Duration,
    /// The back end, with its instruction set and threads.
    pub renderer: String,
}

impl SceneOptions {
    /// As [`open`](Self::open), which reads no clock, but timed for [`Timings::compile`].
    pub fn open_timed(&self, input: impl AsRef<Path>) -> Result<Scene, Error> {
        let started = Instant::now();
        let mut scene = self.open(input)?;
        scene.opening_time = started.elapsed();
        Ok(scene)
    }
}

impl Renderer {
    /// Draws the same moment once to warm up, and then `frames` times against the clock.
    pub fn bench(
        &mut self,
        scene: &Scene,
        moment: Moment,
        frames: NonZeroU32,
    ) -> Result<Timings, Error> {
        let job = RenderJob::new(scene, moment, Format::Rgba8)?;
        self.backend.take_compile_time();
        let mut timed_frame = || {
            let (wall, cpu) = (Instant::now(), ProcessTime::now());
            for strip in job.strips() {
                self.draw(scene, &job.frame(moment.frame(), strip)?)?;
            }
            Ok((wall.elapsed(), cpu.elapsed()))
        };
        timed_frame()?;
        let (wall, cpu) = (0..frames.get())
            .map(|_| timed_frame())
            .collect::<Result<_, Error>>()?;
        Ok(Timings {
            frame: median(wall),
            cpu: median(cpu),
            compile: scene.opening_time + self.backend.take_compile_time(),
            renderer: self.backend.describe(),
        })
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}
