//! What a back end draws, as plain data.
//!
//! Every image and surface is stored top row first. An engine's idea of "up" arrives as
//! [`Axes`] on a draw and [`Sampling::v`] on a texture, so no back end knows which engine it serves.

mod backend;
mod blend;
mod draw;
mod image;
mod mesh;
mod pass;
mod texture;
mod validate;

pub use backend::{
    Backend, Cancel, DEFAULT_MAX_STEPS, Invocation, Listener, RenderError, Run, Sink,
};
pub use blend::{Blend, Equation, Factor, Operation};
pub use draw::{Axes, Compare, Cull, DepthTest, Direction, Draw};
pub use image::{Alpha, Format, Image, Pixels, Rect, Size};
pub use mesh::{Mesh, Stream, Topology};
pub use pass::{Frame, Pass, Surface, SurfaceId};
pub use texture::{Filter, Mipmaps, Sampling, Texture, TextureSource, Wrap};
