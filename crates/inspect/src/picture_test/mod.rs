//! The parts of a picture test that draw nothing.

mod difference;
mod plan;

pub use difference::{Difference, check_pixels, find_nan};
pub use plan::{Planned, plan, safe_name};
