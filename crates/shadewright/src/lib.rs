//! Runs a game's shaders outside the game: GameMaker, LÖVE, Three.js, Shadertoy, Godot and plain
//! GLSL, unmodified, with no GPU or graphics driver.
//!
//! Open a [`Scene`], which may be just a shader, and give it to a [`Renderer`]:
//!
//! ```
//! use shadewright::{Moment, Renderer, SceneOptions};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # image::RgbImage::from_pixel(64, 32, image::Rgb([255, 128, 0])).save("screenshot.png")?;
//! # std::fs::write("ring.fsh", "varying vec2 v_vTexcoord; uniform vec3 u_ring; void main() {
//! #     vec4 c = texture2D(gm_BaseTexture, v_vTexcoord);
//! #     if (distance(v_vTexcoord, u_ring.xy) < u_ring.z) c.rgb = 1.0 - c.rgb;
//! #     gl_FragColor = c; }")?;
//! let scene = SceneOptions::new()
//!     .image("screenshot.png")
//!     .set("u_ring", [0.3, 0.4, 0.15])
//!     .open("ring.fsh")?;
//! let picture = Renderer::new()?.render(&scene, Moment::at(0.0))?;
//! picture.save("out.png")?;
//! # assert_eq!(picture.pixel(0, 0), Some([255, 128, 0, 255]));
//! # assert_eq!(picture.pixel(19, 12), Some([0, 127, 255, 255]));
//! # assert_eq!(image::open("out.png")?.into_rgba8().as_raw(), picture.rgba());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Renderer::export`] writes animations, and stills that are too large to hold in memory.

pub use shadewright_core::*;
#[cfg(feature = "viewer")]
pub use shadewright_viewer::{explore, view};

/// Hides the core's module of this name, which is for the window.
#[expect(hidden_glob_reexports)]
mod live {}

/// Compiles the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/manual/library.md")]
#[doc = include_str!("../../../docs/manual/check.md")]
#[doc = include_str!("../../../docs/manual/debugging.md")]
struct Manual;
