//! The threads behind an explorer: one counts, and one repaints what has been counted.

use std::num::NonZeroUsize;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use shadewright_frame::{Cancel, Size};

use super::Status;
use super::passes::{Pass, passes};
use crate::error::{Error, Result};
use crate::export::strips::grid;
use crate::{Colourer, Colouring, Counts, Plan, View};

/// What a point is taken to cost until one has been timed.
const FIRST_GUESS_SECONDS: f64 = 1e-6;

/// A picture of a view.
pub struct Picture {
    pub(super) view: View,
    /// In pixels.
    pub size: Size,
    /// Opaque sRGB, top row first.
    pub pixels: Vec<[u8; 4]>,
}

/// What is to be drawn.
pub struct Request {
    pub view: View,
    pub iterations: Option<u32>,
    pub size: Size,
    pub oversample: u32,
}

/// A pass's counts, and a picture of them.
#[derive(Clone)]
struct Coloured {
    counts: Arc<Counts>,
    oversample: u32,
    colouring: Arc<Colouring>,
    picture: Arc<Picture>,
}

impl Coloured {
    fn paint(view: View, counts: Arc<Counts>, oversample: u32, colouring: Arc<Colouring>) -> Self {
        let picture = Picture {
            view,
            size: Size::new(
                counts.size.width / oversample,
                counts.size.height / oversample,
            ),
            pixels: Colourer::new(&colouring).paint(&counts, None, oversample),
        };
        Self {
            counts,
            oversample,
            colouring,
            picture: Arc::new(picture),
        }
    }
}

/// The request that is being worked on.
struct Running {
    view: View,
    cancel: Cancel,
    has_shown: bool,
}

#[derive(Default)]
struct State {
    waiting: Option<Request>,
    running: Option<Running>,
    colouring: Arc<Colouring>,
    /// The last picture at full size, and any rougher one that has come since.
    sharp: Option<Coloured>,
    rough: Option<Coloured>,
    status: Status,
    is_closed: bool,
}

impl State {
    fn passes_shown(&self) -> impl DoubleEndedIterator<Item = &Coloured> {
        self.sharp.iter().chain(&self.rough)
    }

    fn stale_pass(&self) -> Option<&Coloured> {
        self.passes_shown()
            .rfind(|pass| pass.colouring != self.colouring)
    }
}

struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sleeps until `take` gives something, or else until the explorer closes.
    fn wait<T>(&self, mut take: impl FnMut(&mut State) -> Option<T>) -> Option<T> {
        let mut state = self.lock();
        while !state.is_closed {
            if let Some(work) = take(&mut state) {
                return Some(work);
            }
            state = self
                .changed
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn publish(&self, change: impl FnOnce(&mut State)) {
        self.change(change);
        (self.wake)();
    }

    fn keep_counting(&self) {
        let mut seconds_a_point = FIRST_GUESS_SECONDS;
        let take = |state: &mut State| {
            let (request, cancel) = (state.waiting.take()?, Cancel::default());
            state.running = Some(Running {
                view: request.view.clone(),
                cancel: cancel.clone(),
                has_shown: false,
            });
            Some((request, cancel))
        };
        while let Some((request, cancel)) = self.wait(take) {
            let result = self.fulfil(&request, &cancel, &mut seconds_a_point);
            self.publish(|state| {
                state.running = None;
                if let (Err(error @ Error::Input(_)), None) = (result, &state.waiting) {
                    state.status.error = Some(error.to_string());
                }
            });
        }
    }

    fn fulfil(&self, request: &Request, cancel: &Cancel, seconds_a_point: &mut f64) -> Result<()> {
        let finest = grid(request.size, request.oversample);
        let plan = Plan::new(&request.view, finest, request.iterations, cancel)?;
        for Pass { size, oversample } in passes(request.size, request.oversample, *seconds_a_point)
        {
            let (started, grid) = (Instant::now(), grid(size, oversample));
            let counts = Arc::new(plan.count(grid, 0..grid.height, cancel)?);
            let colouring = self.lock().colouring.clone();
            let pass = Coloured::paint(request.view.clone(), counts, oversample, colouring);
            *seconds_a_point = started.elapsed().as_secs_f64() / grid.area() as f64;
            self.publish(|state| {
                match size == request.size {
                    true => (state.sharp, state.rough) = (Some(pass), None),
                    false => state.rough = Some(pass),
                }
                state.status.iterations = Some(plan.iterations());
                state.status.points_counted += grid.area() as u64;
                state
                    .running
                    .iter_mut()
                    .for_each(|running| running.has_shown = true);
                if state.waiting.is_some() {
                    cancel.cancel();
                }
            });
        }
        Ok(())
    }

    fn keep_repainting(&self) {
        let take = |state: &mut State| Some((state.stale_pass()?.clone(), state.colouring.clone()));
        while let Some((old, colouring)) = self.wait(take) {
            let new = Coloured::paint(
                old.picture.view.clone(),
                old.counts,
                old.oversample,
                colouring,
            );
            self.publish(|state| {
                let mut passes_shown = state.sharp.iter_mut().chain(&mut state.rough);
                if let Some(pass) = passes_shown.find(|pass| Arc::ptr_eq(&pass.counts, &new.counts))
                {
                    *pass = new;
                }
            });
        }
    }
}

/// Dropping it stops its threads.
pub struct Workers(Arc<Shared>);

impl Workers {
    pub fn new(
        colouring: &Colouring,
        threads: Option<NonZeroUsize>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let state = State {
            colouring: Arc::new(colouring.clone()),
            ..State::default()
        };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            changed: Condvar::new(),
            wake: Box::new(wake),
        });
        for work in [Shared::keep_counting, Shared::keep_repainting] {
            let shared = shared.clone();
            // With a pool each, neither waits in line behind the other's work, or an export's.
            thread::spawn(move || {
                let pool = crate::threads::pool(threads);
                pool.expect("threads can be started")
                    .install(|| work(&shared));
            });
        }
        Self(shared)
    }

    /// Cancels the request before it. But while the view `is_moving`, a request that is still near it
    /// may finish its first picture, or none would ever be seen.
    pub fn request(&self, request: Request, is_moving: bool) {
        self.0.change(|state| {
            if let Some(running) = &state.running {
                let is_near = || {
                    request
                        .view
                        .place_of(&running.view)
                        .is_some_and(is_worth_seeing)
                };
                if running.has_shown || !is_moving || !is_near() {
                    running.cancel.cancel();
                }
            }
            (state.waiting, state.status.error) = (Some(request), None);
        });
    }

    pub fn recolour(&self, colouring: &Colouring) {
        self.0
            .change(|state| state.colouring = Arc::new(colouring.clone()));
    }

    /// The older first.
    pub fn pictures(&self) -> Vec<Arc<Picture>> {
        self.0
            .lock()
            .passes_shown()
            .map(|pass| pass.picture.clone())
            .collect()
    }

    pub fn counts_of(&self, view: &View) -> Option<Arc<Counts>> {
        let state = self.0.lock();
        let pass = state
            .passes_shown()
            .find(|pass| pass.picture.view == *view)?;
        Some(pass.counts.clone())
    }

    pub fn status(&self) -> Status {
        let state = self.0.lock();
        let is_counting = state.waiting.is_some() || state.running.is_some();
        Status {
            is_busy: is_counting || state.stale_pass().is_some(),
            ..state.status.clone()
        }
    }
}

fn is_worth_seeing((_, width): (crate::Offset, f64)) -> bool {
    (1.0 / 16.0..=64.0).contains(&width)
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.0.change(|state| {
            state.is_closed = true;
            state
                .running
                .iter()
                .for_each(|running| running.cancel.cancel());
        });
    }
}
