//! What a shader's own text says about how it is fed and drawn.

use std::sync::Arc;

use shadewright_frame::{Blend, Filter, Image, Mipmaps, Pixels, Sampling, Size, Wrap};
use shadewright_glsl::tree::Hints;

use crate::{Compiled, Target};

/// The copy of what is drawn so far, which an engine gives a sampler that asks for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScreenCopy {
    /// Whether the sampler's hints may choose the nearest texel, or repeat.
    pub heeds_hints: bool,
    pub mipmaps: Mipmaps,
}

impl ScreenCopy {
    pub const PLAIN: Self = Self {
        heeds_hints: true,
        mipmaps: Mipmaps::Averaged,
    };
}

impl Compiled {
    fn hints(&self, name: &str) -> Option<&Hints> {
        // An element of an array of samplers is a sampler of its own.
        let name = name.split('[').next()?;
        let all = &self.fragment.annotations.hints;
        let found = all.iter().rfind(|(id, _)| self.fragment[*id].name == name);
        found.map(|(_, hints)| hints)
    }

    /// The hints on the uniform at that index.
    pub fn uniform_hint(&self, uniform: usize) -> Option<&Hints> {
        self.hints(&self.shader.uniforms.get(uniform)?.name)
    }

    /// The heading that the uniform of that name is under.
    pub fn uniform_group(&self, name: &str) -> Option<&str> {
        let mut all = self.fragment.annotations.groups.iter();
        let found = all.rfind(|(id, _)| self.fragment[*id].name == name);
        found.map(|(_, group)| group.as_str())
    }

    /// The hints on the sampler at that index.
    pub fn sampler_hint(&self, sampler: usize) -> Option<&Hints> {
        self.hints(&self.shader.samplers.get(sampler)?.name)
    }

    /// Whether that sampler reads what has been drawn so far.
    pub fn reads_screen(&self, sampler: usize) -> bool {
        self.sampler_hint(sampler)
            .is_some_and(|hints| hints.is_screen)
    }

    pub(crate) fn default_texture(&self, sampler: usize) -> Arc<Image> {
        let conventions = self.engine.conventions();
        let hinted = self.sampler_hint(sampler).and_then(|hints| hints.unbound);
        let size = Size::new(conventions.unbound_side, conventions.unbound_side);
        let texels = vec![hinted.unwrap_or(conventions.unbound); size.area()];
        Arc::new(Image::new(size, Pixels::Bytes(texels)))
    }

    /// How the mipmaps of what that sampler reads are made.
    pub fn mipmaps(&self, sampler: usize) -> Mipmaps {
        match self.reads_screen(sampler) {
            true => self.screen.mipmaps,
            false => Mipmaps::Averaged,
        }
    }

    /// How that sampler reads a picture that would otherwise be read as `usual`. A hint makes no
    /// mipmaps for a picture that has none.
    pub fn sampling(&self, sampler: usize, usual: Sampling, has_mipmaps: bool) -> Sampling {
        let Some(hints) = self.sampler_hint(sampler) else {
            return usual;
        };
        let is_mipmapped = match hints.is_linear {
            Some(_) if !hints.has_mipmaps => false,
            Some(_) => hints.is_screen || has_mipmaps || usual.filter.has_mipmaps(),
            None => hints.is_screen || usual.filter.has_mipmaps(),
        };
        let is_heeded = !hints.is_screen || self.screen.heeds_hints;
        let [is_linear, repeats] =
            [hints.is_linear, hints.repeats].map(|it| it.filter(|_| is_heeded));
        let filter = match (is_linear.unwrap_or(usual.filter.is_linear()), is_mipmapped) {
            (true, true) => Filter::Mipmap,
            (true, false) => Filter::Linear,
            (false, true) => Filter::NearestMipmap,
            (false, false) => Filter::Nearest,
        };
        let wrap = repeats.map(|repeats| if repeats { Wrap::Repeat } else { Wrap::Clamp });
        Sampling {
            filter,
            wrap: wrap.unwrap_or(usual.wrap),
            ..usual
        }
    }

    /// The blend mode that the text asks for.
    pub fn blend(&self, target: Target) -> Option<Blend> {
        let modes = &self.fragment.annotations.render_modes;
        (self.engine.dialect.blend)(self.engine, modes, target)
    }
}
