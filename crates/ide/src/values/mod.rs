//! What a shader's values are: one expression's over the whole frame, and every line's at one pixel.

mod frame;
mod pixel;
mod thumbnail;

use shadewright_core::Moment;
use shadewright_core::live::short;

pub use frame::{FrameValue, expression_at, over_frame};
pub use pixel::{LineValues, at_pixel, in_trace};
pub use thumbnail::Thumbnail;

/// Which frame is looked at, and which of its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// From the top left; `None` is the middle.
    pub pixel: Option<[u32; 2]>,
    /// In seconds.
    pub time: f64,
    /// `None` is the size that `render` would give it.
    pub size: Option<[u32; 2]>,
}

impl View {
    fn moment(&self) -> Moment {
        Moment::at(self.time)
    }

    fn describe(&self, (width, height): (u32, u32)) -> String {
        format!("{width}x{height} at {} s", short(self.time))
    }
}
