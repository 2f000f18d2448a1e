//! The threads behind an explorer: one counts, and one repaints what has been counted.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Instant;

use shadewright_frame::{Cancel, Size};

use super::Status;
use super::passes::{Pass, passes};
use crate::error::{Error, Result};
use crate::export::strips::grid;
use crate::{Colouring, Counts, Painter, Plan, View};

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
pub struct Order {
    pub view: View,
    pub iterations: Option<u32>,
    pub size: Size,
    pub oversample: u32,
}

/// A pass's counts, and a picture of them.
#[derive(Clone)]
struct Sheet {
    counts: Arc<Counts>,
    oversample: u32,
    colouring: Arc<Colouring>,
    picture: Arc<Picture>,
}

impl Sheet {
    fn paint(view: View, counts: Arc<Counts>, oversample: u32, colouring: Arc<Colouring>) -> Self {
        let picture = Picture {
            view,
            size: Size::new(
                counts.size.width / oversample,
                counts.size.height / oversample,
            ),
            pixels: Painter::new(&colouring).paint(&counts, None, oversample),
        };
        Self {
            counts,
            oversample,
            colouring,
            picture: Arc::new(picture),
        }
    }
}

/// The order that is being worked on.
struct Running {
    view: View,
    cancel: Cancel,
    has_shown: bool,
}

#[derive(Default)]
struct State {
    waiting: Option<Order>,
    running: Option<Running>,
    colouring: Arc<Colouring>,
    /// The last picture at full size, and any rougher one that has come since.
    sharp: Option<Sheet>,
    rough: Option<Sheet>,
    status: Status,
    is_closed: bool,
}

impl State {
    fn sheets(&self) -> impl DoubleEndedIterator<Item = &Sheet> {
        self.sharp.iter().chain(&self.rough)
    }

    fn stale_sheet(&self) -> Option<&Sheet> {
        self.sheets()
            .rfind(|sheet| sheet.colouring != self.colouring)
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

    /// Sleeps until `take` gives something, or else until the studio closes.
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
            let (order, cancel) = (state.waiting.take()?, Cancel::default());
            state.running = Some(Running {
                view: order.view.clone(),
                cancel: cancel.clone(),
                has_shown: false,
            });
            Some((order, cancel))
        };
        while let Some((order, cancel)) = self.wait(take) {
            let result = self.fulfil(&order, &cancel, &mut seconds_a_point);
            self.publish(|state| {
                state.running = None;
                if let (Err(error @ Error::Input(_)), None) = (result, &state.waiting) {
                    state.status.error = Some(error.to_string());
                }
            });
        }
    }

    fn fulfil(&self, order: &Order, cancel: &Cancel, seconds_a_point: &mut f64) -> Result<()> {
        let finest = grid(order.size, order.oversample);
        let plan = Plan::new(&order.view, finest, order.iterations, cancel)?;
        for Pass { size, oversample } in passes(order.size, order.oversample, *seconds_a_point) {
            let (started, grid) = (Instant::now(), grid(size, oversample));
            let counts = Arc::new(plan.count(grid, 0..grid.height, cancel)?);
            let colouring = self.lock().colouring.clone();
            let sheet = Sheet::paint(order.view.clone(), counts, oversample, colouring);
            *seconds_a_point = started.elapsed().as_secs_f64() / grid.area() as f64;
            self.publish(|state| {
                match size == order.size {
                    true => (state.sharp, state.rough) = (Some(sheet), None),
                    false => state.rough = Some(sheet),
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
        let take =
            |state: &mut State| Some((state.stale_sheet()?.clone(), state.colouring.clone()));
        while let Some((old, colouring)) = self.wait(take) {
            let new = Sheet::paint(
                old.picture.view.clone(),
                old.counts,
                old.oversample,
                colouring,
            );
            self.publish(|state| {
                let mut sheets = state.sharp.iter_mut().chain(&mut state.rough);
                if let Some(sheet) = sheets.find(|sheet| Arc::ptr_eq(&sheet.counts, &new.counts)) {
                    *sheet = new;
                }
            });
        }
    }
}

/// Dropping it stops its threads.
pub struct Studio(Arc<Shared>);

impl Studio {
    pub fn new(colouring: &Colouring, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let state = State {
            colouring: Arc::new(colouring.clone()),
            ..State::default()
        };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            changed: Condvar::new(),
            wake: Box::new(wake),
        });
        let threads = rayon::current_num_threads();
        for work in [Shared::keep_counting, Shared::keep_repainting] {
            let shared = shared.clone();
            // With a pool each, neither waits in line behind the other's work, or an export's.
            thread::spawn(move || {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
                pool.expect("threads can be started")
                    .install(|| work(&shared));
            });
        }
        Self(shared)
    }

    /// Cancels the order before it. But while the view `is_moving`, an order that is still near it
    /// may finish its first picture, or none would ever be seen.
    pub fn order(&self, order: Order, is_moving: bool) {
        self.0.change(|state| {
            if let Some(running) = &state.running {
                let is_near = || {
                    order
                        .view
                        .place_of(&running.view)
                        .is_some_and(is_worth_seeing)
                };
                if running.has_shown || !is_moving || !is_near() {
                    running.cancel.cancel();
                }
            }
            (state.waiting, state.status.error) = (Some(order), None);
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
            .sheets()
            .map(|sheet| sheet.picture.clone())
            .collect()
    }

    pub fn counts_of(&self, view: &View) -> Option<Arc<Counts>> {
        let state = self.0.lock();
        let sheet = state.sheets().find(|sheet| sheet.picture.view == *view)?;
        Some(sheet.counts.clone())
    }

    pub fn status(&self) -> Status {
        let state = self.0.lock();
        let is_counting = state.waiting.is_some() || state.running.is_some();
        Status {
            is_busy: is_counting || state.stale_sheet().is_some(),
            ..state.status.clone()
        }
    }
}

fn is_worth_seeing((_, width): (crate::Offset, f64)) -> bool {
    (1.0 / 16.0..=64.0).contains(&width)
}

impl Drop for Studio {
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
