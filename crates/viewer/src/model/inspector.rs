//! Traces and value maps of the picture that is shown, made beside the window on the CPU.

use std::sync::Arc;

use shadewright_core::debug::{Legend, Show};
use shadewright_core::live::{Replay, TraceIndex};
use shadewright_core::{Error, RendererOptions};
use shadewright_frame::Cancel;

use super::Wake;
use super::picture::{Picture, colour_image};
use super::render::{RenderedFrame, surface_named};
use super::worker::Worker;

/// A pixel of a surface, from its top left.
#[derive(Clone, Debug, PartialEq)]
pub struct SurfacePixel {
    pub surface: String,
    pub pixel: [u32; 2],
}

#[derive(Clone, Default, PartialEq)]
pub struct Query {
    pub spot: Option<SurfacePixel>,
    pub show: Option<Show>,
}

pub struct ValueMap {
    pub picture: Picture,
    pub legend: Legend,
    /// As it is saved.
    pub original: shadewright_core::Picture,
}

/// Each part is there if it was asked for.
#[derive(Clone, Default)]
pub struct QueryResult {
    pub traced: Option<Result<Arc<TraceIndex>, Error>>,
    pub map: Option<Result<Arc<ValueMap>, Error>>,
}

type Job = (Arc<RenderedFrame>, Query);

pub struct Inspector {
    worker: Worker<Job, QueryResult>,
    query: Query,
    asked: Option<Job>,
    answer: QueryResult,
}

impl Inspector {
    pub fn new(cpu: RendererOptions, wake: Wake) -> Self {
        let mut task = Task {
            cpu,
            replay: None,
            last: None,
        };
        Self {
            worker: Worker::new(wake, move |job, cancel| task.answer(job, cancel)),
            query: Query::default(),
            asked: None,
            answer: QueryResult::default(),
        }
    }

    pub fn query(&self) -> &Query {
        &self.query
    }

    /// Until the next one comes, this is to the query before, so that nothing flickers.
    pub fn answer(&self) -> &QueryResult {
        &self.answer
    }

    /// The map that takes the picture's place.
    pub fn map(&self) -> Option<Arc<ValueMap>> {
        self.answer.map.clone()?.ok()
    }

    pub fn ask(&mut self, change: impl FnOnce(&mut Query)) {
        change(&mut self.query);
        self.worker.cancel();
        self.asked = None;
        let QueryResult { traced, map } = &mut self.answer;
        traced.take_if(|_| self.query.spot.is_none());
        map.take_if(|_| self.query.show.is_none());
    }

    pub fn busy_for(&self) -> Option<std::time::Duration> {
        self.worker.busy_for()
    }

    /// Takes an answer, and asks again if the picture has moved on.
    pub fn update(&mut self, rendered: Option<&Arc<RenderedFrame>>) {
        if let Some(outcome) = self.worker.take() {
            self.answer = outcome.unwrap_or_else(|error| QueryResult {
                traced: self.query.spot.as_ref().map(|_| Err(error.clone())),
                map: self.query.show.as_ref().map(|_| Err(error)),
            });
        }
        let is_new = |rendered: &&Arc<RenderedFrame>| {
            self.asked
                .as_ref()
                .is_none_or(|(asked, _)| !Arc::ptr_eq(asked, rendered))
        };
        if let Some(rendered) = rendered.filter(is_new)
            && self.query != Query::default()
            && !self.worker.is_busy()
        {
            let job = self.asked.insert((rendered.clone(), self.query.clone()));
            self.worker.start(job.clone());
        }
    }
}

/// What the inspector's thread keeps.
struct Task {
    cpu: RendererOptions,
    replay: Option<Replay>,
    last: Option<(Job, QueryResult)>,
}

impl Task {
    fn answer(&mut self, job: Job, cancel: &Cancel) -> Result<QueryResult, Error> {
        let (rendered, query) = &job;
        let replay = match &mut self.replay {
            Some(replay) => replay,
            empty => empty.insert(Replay::new(self.cpu.clone().start()?)),
        };
        replay.catch_up(&rendered.past, cancel, &|_| {})?;
        let (asked, old) = match self.last.take() {
            Some(((last, asked), old)) if Arc::ptr_eq(&last, rendered) => (asked, old),
            _ => Default::default(),
        };
        let state = &rendered.state;
        let traced = (old.traced.filter(|_| asked.spot == query.spot)).or_else(|| {
            let SurfacePixel { surface, pixel } = query.spot.as_ref()?;
            let trace = replay.trace(state, surface_named(&state.base, Some(surface)), *pixel);
            Some(trace.map(TraceIndex::of).map(Arc::new))
        });
        let map = old.map.filter(|_| asked.show == query.show).or_else(|| {
            let map = replay.show(state, query.show.as_ref()?);
            Some(map.map(|(original, legend)| {
                Arc::new(ValueMap {
                    picture: Picture::Pixels(Arc::new(colour_image(&original))),
                    legend,
                    original,
                })
            }))
        });
        let answer = QueryResult { traced, map };
        self.last = (!cancel.is_cancelled()).then(|| (job, answer.clone()));
        Ok(answer)
    }
}
