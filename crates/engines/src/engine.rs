//! An engine, and what it does around a shader.

use std::fmt;
use std::str::FromStr;

use shadewright_frame::{Axes, Blend, Sampling, Size};
use shadewright_source::{Error, Files};

use crate::dialect::{self, Dialect};
use crate::{Camera, Stages};

/// An engine at some version. It parses from and prints as `NAME[@VERSION]`.
#[derive(Clone, Copy)]
pub struct Engine {
    pub(crate) dialect: &'static Dialect,
    /// `None` is the newest that is known.
    pub(crate) release: Option<u32>,
}

/// The kind of thing that is drawn to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The window.
    Screen,
    /// A surface, canvas, buffer or render target.
    Surface,
}

/// The positions that an engine gives to a quad that fills the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FlatSpace {
    /// Pixels from the top left, seen through [`Engine::pixel_camera`].
    Pixels,
    /// -1 to 1 with y up. Its shaders may ignore the matrices.
    Clip,
}

/// What an engine does unless it is told otherwise.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Conventions {
    /// Which way is up in the window.
    pub screen_axes: Axes,
    /// Which way is up on a surface.
    pub surface_axes: Axes,
    /// The positions of a quad that fills the picture.
    pub flat_space: FlatSpace,
    /// How an image is read. A mesh's texture coordinates must run as its `v` does.
    pub image_sampling: Sampling,
    /// How a surface is read.
    pub surface_sampling: Sampling,
    /// What a sampler reads when nothing is bound to it.
    pub unbound: [u8; 4],
    /// The side of that picture.
    pub unbound_side: u32,
    /// Whether a matrix that nothing sets is the identity, and not zero.
    pub starts_matrices_as_identity: bool,
    /// Whether an image repeats after all when both its sides are powers of two.
    pub repeats_powers_of_two: bool,
    /// Whether sprites share texture pages unless they ask not to.
    pub has_texture_pages: bool,
    /// Whether the alpha that a shader leaves on the screen means nothing.
    pub ignores_alpha: bool,
    /// Whether a shader's vertex stage gets a 2D thing's own pixels, with its place in a matrix.
    /// Otherwise things are moved into the world first.
    pub keeps_local_positions: bool,
    /// Whether a draw's colour may be brighter than 1.
    pub keeps_bright_tints: bool,
    /// The triangles of a quad whose corners go top left, bottom left, top right, bottom right.
    pub quad: [u32; 6],
    /// Blend modes by the engine's own names, its default first.
    pub blend_modes: &'static [(&'static str, Blend)],
    /// The passes that its hosts find in one text, if they look for any.
    pub buffers: Option<Buffers>,
}

/// How one text asks for passes before its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Buffers {
    /// The start of the macro that selects a pass, and of the sampler that reads it. A number ends
    /// both. They run in this order.
    pub kinds: &'static [(&'static str, &'static str)],
    /// The sampler that reads the last frame.
    pub last_frame: &'static str,
}

impl Engine {
    /// Every engine, at its newest version.
    pub fn all() -> impl Iterator<Item = Self> {
        dialect::ALL.iter().map(|dialect| Self {
            dialect,
            release: None,
        })
    }

    /// The engine that a shader was written for, by its extension and both stages.
    pub fn recognise(stages: &Stages) -> Result<Self, Error> {
        dialect::recognise(stages, None)
    }

    /// As [`Engine::recognise`], but a project's settings around the shader may give the version.
    pub fn recognise_among(files: &dyn Files, stages: &Stages) -> Result<Self, Error> {
        dialect::recognise(stages, Some(files))
    }

    /// Its name on the command line, without the version.
    pub fn name(self) -> &'static str {
        self.dialect.name
    }

    /// Its version's number; `None` for the newest that is known.
    pub fn release(self) -> Option<u32> {
        self.release
    }

    /// Its name in a sentence.
    pub fn title(self) -> &'static str {
        self.dialect.title
    }

    /// What it does unless it is told otherwise.
    pub fn conventions(self) -> Conventions {
        (self.dialect.conventions)(self.release)
    }

    /// Which way is up.
    pub fn axes(self, target: Target) -> Axes {
        match target {
            Target::Screen => self.conventions().screen_axes,
            Target::Surface => self.conventions().surface_axes,
        }
    }

    /// The blend mode of that name.
    pub fn blend(self, name: &str) -> Option<Blend> {
        let modes = self.conventions().blend_modes;
        modes.iter().find(|mode| mode.0 == name).map(|mode| mode.1)
    }

    /// The camera under which a position is a pixel of a picture of that size, from its top left.
    /// Between sizes, only the units of x and y differ.
    pub fn pixel_camera(self, size: Size) -> Camera {
        (self.dialect.pixel_camera)(size)
    }
}

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.release) == (other.name(), other.release)
    }
}

impl Eq for Engine {}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.release
            .map_or(Ok(()), |release| write!(f, "@{release}"))
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Engine {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase().replace('ö', "o");
        let (name, version) = text
            .split_once('@')
            .map_or((text.as_str(), None), |(name, version)| {
                (name, Some(version))
            });
        let name = name.strip_suffix(".js").unwrap_or(name);
        let Some(engine) = Self::all().find(|engine| engine.name() == name) else {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            let known = format!("the engines are {}", names.join(", "));
            return Err(match shadewright_source::closest(name, names) {
                Some(close) => format!("there is no engine `{name}`; did you mean `{close}`?"),
                None => format!("there is no engine `{name}`; {known}"),
            });
        };
        let release = match (version, engine.dialect.release) {
            (None, _) => None,
            (Some(version), Some(release)) => release(version)?,
            (Some(_), None) => return Err(format!("`{name}` takes no version")),
        };
        Ok(Self { release, ..engine })
    }
}

#[cfg(test)]
mod tests {
    use glam::{Mat4, Vec3};

    use super::*;

    /// A browser's player makes each size's camera from that of 2x2 pixels.
    #[test]
    fn between_sizes_a_pixel_camera_changes_only_its_units() {
        let half = Vec3::new(160.0, 90.0, 1.0);
        let [grow, shrink] = [half, half.recip()].map(Mat4::from_scale);
        for engine in Engine::all() {
            let [unit, own] =
                [Size::new(2, 2), Size::new(320, 180)].map(|it| engine.pixel_camera(it));
            assert!(
                own.view.abs_diff_eq(grow * unit.view * shrink, 1e-4),
                "{engine}"
            );
            assert!(
                own.projection.abs_diff_eq(unit.projection * shrink, 1e-6),
                "{engine}"
            );
        }
    }
}
