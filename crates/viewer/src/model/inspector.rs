//! Traces and value maps of the picture that is shown, made beside the window on the CPU.

use std::sync::Arc;

use shadewright_cpu::Cpu;
use shadewright_frame::{Backend, Cancel, SurfaceId};
use shadewright_inspect::{Legend, Probe, Show};

use super::Wake;
use super::equipment::Equipment;
use super::journal::Past;
use super::painter::Painting;
use super::picture::Picture;
use super::story::Story;
use super::worker::Worker;

/// A pixel of a surface, from its top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Spot {
    pub surface: String,
    pub pixel: [u32; 2],
}

#[derive(Clone, Default, PartialEq)]
pub struct Question {
    pub spot: Option<Spot>,
    pub show: Option<Show>,
}

pub struct Map {
    pub picture: Picture,
    pub legend: Legend,
}

/// Each part is there if it was asked for.
#[derive(Clone, Default)]
pub struct Answer {
    pub story: Option<Result<Arc<Story>, String>>,
    pub map: Option<Result<Arc<Map>, String>>,
}

type Job = (Arc<Painting>, Question);

pub struct Inspector {
    worker: Worker<Job, Answer>,
    question: Question,
    asked: Option<Job>,
    answer: Answer,
}

impl Inspector {
    pub fn new(equipment: Equipment, wake: Wake) -> Self {
        let mut bench = Bench {
            equipment,
            cpu: None,
            held: Past::default(),
            last: None,
        };
        Self {
            worker: Worker::new(wake, move |job, cancel| bench.answer(job, cancel)),
            question: Question::default(),
            asked: None,
            answer: Answer::default(),
        }
    }

    pub fn question(&self) -> &Question {
        &self.question
    }

    /// Until the next one comes, this is to the question before, so that nothing flickers.
    pub fn answer(&self) -> &Answer {
        &self.answer
    }

    pub fn ask(&mut self, change: impl FnOnce(&mut Question)) {
        change(&mut self.question);
        self.worker.cancel();
        self.asked = None;
        let Answer { story, map } = &mut self.answer;
        story.take_if(|_| self.question.spot.is_none());
        map.take_if(|_| self.question.show.is_none());
    }

    pub fn busy_for(&self) -> Option<std::time::Duration> {
        self.worker.busy_for()
    }

    /// Takes an answer, and asks again if the picture has moved on.
    pub fn update(&mut self, painting: Option<&Arc<Painting>>) {
        if let Some(outcome) = self.worker.take() {
            self.answer = outcome.unwrap_or_else(|error| Answer {
                story: self.question.spot.as_ref().map(|_| Err(error.clone())),
                map: self.question.show.as_ref().map(|_| Err(error)),
            });
        }
        let is_new = |painting: &&Arc<Painting>| {
            self.asked
                .as_ref()
                .is_none_or(|(asked, _)| !Arc::ptr_eq(asked, painting))
        };
        if let Some(painting) = painting.filter(is_new)
            && self.question != Question::default()
            && !self.worker.is_busy()
        {
            let job = self.asked.insert((painting.clone(), self.question.clone()));
            self.worker.start(job.clone());
        }
    }
}

/// What the inspector's thread keeps.
struct Bench {
    equipment: Equipment,
    cpu: Option<Box<Cpu>>,
    /// The frames that its surfaces have been through.
    held: Past,
    last: Option<(Job, Answer)>,
}

impl Bench {
    fn answer(&mut self, job: Job, cancel: &Cancel) -> Result<Answer, String> {
        let (painting, question) = &job;
        let cpu = match &mut self.cpu {
            Some(cpu) => cpu,
            empty => empty.insert(self.equipment.cpu()?),
        };
        if !self.held.leads_to(&painting.past) {
            cpu.reset();
            self.held = painting.past.start();
        }
        // It stops only between frames, since half of one would spoil all that follow.
        let whole = self.equipment.run(&Cancel::default());
        while !cancel.is_cancelled()
            && let Some(take) = self.held.advance_towards(&painting.past)
        {
            let frame = take
                .scene()
                .frame(&take.moment)
                .map_err(|it| it.to_string());
            let drawn =
                frame.and_then(|frame| cpu.render(&frame, &whole).map_err(|it| it.to_string()));
            drawn.inspect_err(|_| self.held = Past::default())?;
        }

        let scene = painting.take.scene();
        let mut probe = Probe {
            scene: &scene,
            moment: painting.take.moment,
            backend: &mut **cpu,
            run: &self.equipment.run(cancel),
        };
        let last = self
            .last
            .take()
            .filter(|((last, _), _)| Arc::ptr_eq(last, painting));
        let (asked, old) = last
            .map(|((_, asked), old)| (asked, old))
            .unwrap_or_default();
        let story = old
            .story
            .filter(|_| asked.spot == question.spot)
            .or_else(|| {
                let Spot {
                    surface,
                    pixel: [x, y],
                } = question.spot.as_ref()?;
                let index = scene.surface_names().position(|name| name == surface);
                let trace = probe.trace(SurfaceId(index.unwrap_or(0) as u32), *x, *y);
                Some(trace.map(Story::of).map(Arc::new).map_err(gist))
            });
        let map = old.map.filter(|_| asked.show == question.show).or_else(|| {
            let map = probe.show(question.show.as_ref()?).map(|map| Map {
                picture: Picture::of(map.image, true),
                legend: map.legend,
            });
            Some(map.map(Arc::new).map_err(gist))
        });
        let answer = Answer { story, map };
        self.last = (!cancel.is_cancelled()).then(|| (job, answer.clone()));
        Ok(answer)
    }
}

/// Without its source lines, which are beside it in the window.
fn gist(error: shadewright_source::Error) -> String {
    let first = error.diagnostics.into_iter().find(|it| it.is_error());
    first.map(|it| it.message).unwrap_or_default()
}
