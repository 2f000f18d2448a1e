//! Exploring: a view that moves, the way back, and pictures that sharpen. It knows no window.

mod history;
mod passes;
mod workers;

use std::num::NonZeroUsize;
use std::sync::Arc;

use shadewright_frame::Size;

use crate::{Colouring, Location, Offset, Opened, Palette, View};
use history::History;
pub use workers::Picture;
use workers::{Request, Workers};

/// What one notch of the wheel multiplies the zoom speed by.
const SPEED_STEP: f64 = 1.2;

/// A picture, and where it lies on the present view.
#[derive(Clone)]
pub struct Layer {
    /// It may have been made of an earlier view.
    pub picture: Arc<Picture>,
    /// Where its centre is.
    pub centre: Offset,
    /// Its width, in widths of the view.
    pub width: f64,
}

/// How the drawing stands.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Status {
    /// Whether a better picture is on its way.
    pub is_busy: bool,
    /// The iteration limit of the latest picture.
    pub iterations: Option<u32>,
    /// Why the present view cannot be drawn.
    pub error: Option<String>,
    /// How many points have been counted, in all the passes that were finished.
    pub points_counted: u64,
}

/// The state of an explorer, and the threads that draw for it.
pub struct Explorer {
    location: Location,
    history: History,
    size: Size,
    oversample: u32,
    zoom_speed: f64,
    is_moving: bool,
    /// The shift for colours that are to be fitted once there is a picture.
    pending_fit: Option<f64>,
    /// The user's own palette, which takes its turn after the built-in ones.
    own_palette: Option<Palette>,
    workers: Workers,
}

impl Explorer {
    /// The range of zoom speeds, in doublings a second.
    pub const ZOOM_SPEEDS: std::ops::RangeInclusive<f64> = 0.25..=32.0;
    /// The most samples along a pixel's side.
    pub const MAX_OVERSAMPLE: u32 = 4;

    /// Nothing is drawn until it has a size. `wake` is called from other threads when there is
    /// something new to show.
    pub fn new(
        start: Opened,
        threads: Option<NonZeroUsize>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let colouring = start.location.colouring.clone();
        let mut explorer = Self {
            workers: Workers::new(&colouring, threads, wake),
            location: start.location,
            history: History::default(),
            size: Size::new(0, 0),
            oversample: 2,
            zoom_speed: 2.0,
            is_moving: false,
            pending_fit: (!start.has_density).then_some(colouring.offset),
            own_palette: None,
        };
        explorer.set_colouring(colouring);
        explorer
    }

    /// Where it is, and how that is drawn.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// The picture's size in pixels.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Takes the picture's size, and does what was waiting for a picture. For every frame.
    pub fn update(&mut self, size: Size) {
        if std::mem::replace(&mut self.size, size) != size {
            self.draw();
        }
        if let Some(shift) = self.pending_fit
            && let Some(counts) = self.workers.counts_of(&self.location.view)
        {
            self.pending_fit = None;
            let mut colouring = self.location.colouring.clone();
            colouring.fit(&counts, shift);
            self.set_colouring(colouring);
        }
    }

    fn draw(&self) {
        if self.size.area() > 0 {
            let request = Request {
                view: self.location.view.clone(),
                iterations: self.location.iterations,
                size: self.size,
                oversample: self.oversample,
            };
            self.workers.request(request, self.is_moving);
        }
    }

    /// What to show, from the back to the front.
    pub fn layers(&self) -> Vec<Layer> {
        let view = &self.location.view;
        let pictures = self.workers.pictures().into_iter();
        let placed = pictures.filter_map(|picture| {
            let (centre, width) = view.place_of(&picture.view)?;
            Some(Layer {
                picture,
                centre,
                width,
            })
        });
        let mut layers: Vec<_> = placed.collect();
        let grain = |layer: &Layer| layer.width / f64::from(layer.picture.size.width);
        layers.sort_by(|a, b| grain(b).total_cmp(&grain(a)));
        layers
    }

    /// How the drawing stands.
    pub fn status(&self) -> Status {
        let status = self.workers.status();
        Status {
            is_busy: status.is_busy || self.pending_fit.is_some() && status.error.is_none(),
            ..status
        }
    }

    /// Zooms in for that many seconds, or out if they are negative, about a point that stays put.
    pub fn zoom(&mut self, pivot: Offset, seconds: f64) {
        let factor = libm::exp2(-self.zoom_speed * seconds);
        self.move_to(self.location.view.zoomed(pivot, factor));
    }

    /// Drags the picture that far.
    pub fn drag(&mut self, by: Offset) {
        self.move_to(self.location.view.panned(Offset { x: -by.x, y: -by.y }));
    }

    fn move_to(&mut self, view: View) {
        if view == self.location.view {
            return;
        }
        if !std::mem::replace(&mut self.is_moving, true) {
            self.history.leave_view(&self.location);
        }
        self.location.view = view;
        self.draw();
    }

    /// Ends a run of zooming and dragging, which going back then undoes as one.
    pub fn let_go(&mut self) {
        self.is_moving = false;
    }

    /// Goes to another location, with its colours.
    pub fn open(&mut self, opened: Opened) {
        self.history.leave_location(&self.location);
        self.jump(opened.location);
        self.pending_fit = (!opened.has_density).then_some(self.location.colouring.offset);
    }

    fn jump(&mut self, location: Location) {
        let is_same =
            self.location.view == location.view && self.location.iterations == location.iterations;
        (self.is_moving, self.pending_fit) = (false, None);
        self.set_colouring(location.colouring.clone());
        self.location = location;
        if !is_same {
            self.draw();
        }
    }

    /// Whether there is anywhere to go back to, and anywhere to go forward to.
    pub fn can_retrace(&self) -> (bool, bool) {
        self.history.can_retrace()
    }

    /// Undoes the last move.
    pub fn back(&mut self) {
        if let Some(location) = self.history.back(&self.location) {
            self.jump(location);
        }
    }

    /// Undoes going back.
    pub fn forward(&mut self) {
        if let Some(location) = self.history.forward(&self.location) {
            self.jump(location);
        }
    }

    /// In doublings a second.
    pub fn zoom_speed(&self) -> f64 {
        self.zoom_speed
    }

    /// Zooms faster by that many notches of the wheel, or slower if they are negative.
    pub fn change_zoom_speed(&mut self, notches: f64) {
        let (slowest, fastest) = Self::ZOOM_SPEEDS.into_inner();
        self.zoom_speed =
            (self.zoom_speed * libm::pow(SPEED_STEP, notches)).clamp(slowest, fastest);
    }

    /// The samples along a pixel's side.
    pub fn oversample(&self) -> u32 {
        self.oversample
    }

    /// Sets that, as near as is allowed.
    pub fn set_oversample(&mut self, oversample: u32) {
        let oversample = oversample.clamp(1, Self::MAX_OVERSAMPLE);
        if std::mem::replace(&mut self.oversample, oversample) != oversample {
            self.draw();
        }
    }

    /// Sets the iteration limit, or with `None` lets it suit each view.
    pub fn set_iterations(&mut self, iterations: Option<u32>) {
        if std::mem::replace(&mut self.location.iterations, iterations) != iterations {
            self.draw();
        }
    }

    /// Paints the counts that it has in other colours.
    pub fn set_colouring(&mut self, colouring: Colouring) {
        if colouring.palette.name().is_none() {
            self.own_palette = Some(colouring.palette.clone());
        }
        self.workers.recolour(&colouring);
        self.location.colouring = colouring;
    }

    /// The palettes that there are to choose from.
    pub fn palettes(&self) -> Vec<Palette> {
        let built_in = Palette::built_in().map(|(_, palette)| palette);
        built_in.chain(self.own_palette.clone()).collect()
    }

    /// Goes that many palettes on, or back.
    pub fn cycle_palette(&mut self, steps: isize) {
        let (mut palettes, mut colouring) = (self.palettes(), self.location.colouring.clone());
        let present = palettes
            .iter()
            .position(|palette| *palette == colouring.palette);
        let next = (present.unwrap_or(0) as isize + steps).rem_euclid(palettes.len() as isize);
        colouring.palette = palettes.swap_remove(next as usize);
        self.set_colouring(colouring);
    }

    /// Fits the colours' density and offset to the view, once there is a picture of it.
    pub fn fit_colours(&mut self) {
        self.pending_fit = Some(0.0);
    }
}
