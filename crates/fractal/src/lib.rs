//! Deep-zoom Mandelbrot counts and their colouring.
//!
//! A [`Location`] is a [`View`] and a [`Colouring`]. A [`Plan`] turns the view into [`Counts`], and
//! a [`Colourer`] turns those into pixels. [`Export`] streams both into files, and an
//! [`Explorer`] keeps a picture up to date while the view moves.

mod colour;
mod decimal;
mod engine;
mod error;
mod explorer;
mod export;
mod files;
mod location;
mod threads;
mod view;
mod wide;

pub use colour::{Colourer, Colouring, Palette, Rgb};
pub use decimal::Decimal;
pub use engine::{Counts, Escape, Plan, checked_iterations};
pub use error::{Error, MAX_DEPTH, MAX_ITERATIONS, MAX_OVERSAMPLE};
pub use explorer::{Explorer, Layer, Picture, Status};
pub use export::{Export, Exported};
pub use location::{Location, Opened};
pub use view::{Offset, Orientation, View};
