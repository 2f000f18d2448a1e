//! Surfaces, and the passes that draw to them.

use crate::{Draw, Format, Rect, Size};

/// An index into [`Frame::surfaces`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurfaceId(pub u32);

/// A picture that passes draw to.
///
/// It starts transparent black, and keeps its pixels from frame to frame while it stays the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// The whole picture's size, which clip space and `gl_FragCoord` span.
    pub size: Size,
    /// How it stores a channel.
    pub format: Format,
    /// The only part that is drawn, stored and read back: how a huge picture is made in strips.
    /// A surface that has one cannot be sampled.
    pub region: Option<Rect>,
}

impl Surface {
    /// The part that is drawn and stored.
    pub fn stored(&self) -> Rect {
        self.region.unwrap_or(self.size.into())
    }
}

/// Draws, in order, onto the same surfaces. Its depth buffer starts at 1 and ends with it.
#[derive(Clone, Debug)]
pub struct Pass {
    /// Where each colour output goes: at least one, all different, and of one size and region.
    pub targets: Vec<SurfaceId>,
    /// A colour to fill the targets with first.
    pub clear: Option<[f32; 4]>,
    /// What is drawn.
    pub draws: Vec<Draw>,
}

/// Everything that is drawn at one moment.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Indexed by [`SurfaceId`].
    pub surfaces: Vec<Surface>,
    /// Run in order.
    pub passes: Vec<Pass>,
}
