//! The parts of a picture test that draw nothing.

mod difference;
mod plan;
mod search;

pub use difference::{Difference, check_pixels, find_nan};
pub use plan::{Planned, plan, safe_name};
pub use search::find_scenes;
