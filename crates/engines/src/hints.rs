//! What a shader's own text says about how it is fed and drawn.

use shadewright_frame::{Blend, Filter, Sampling, Wrap};
use shadewright_glsl::tree::Hints;

use crate::{Compiled, Target};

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

    /// The hints on the sampler at that index.
    pub fn sampler_hint(&self, sampler: usize) -> Option<&Hints> {
        self.hints(&self.shader.samplers.get(sampler)?.name)
    }

    /// Whether that sampler reads what has been drawn so far.
    pub fn reads_screen(&self, sampler: usize) -> bool {
        self.sampler_hint(sampler)
            .is_some_and(|hints| hints.is_screen)
    }

    /// What that sampler reads when nothing is bound to it.
    pub fn unbound(&self, sampler: usize) -> [u8; 4] {
        let hinted = self.sampler_hint(sampler).and_then(|hints| hints.unbound);
        hinted.unwrap_or(self.engine.conventions().unbound)
    }

    /// How that sampler reads a picture that would otherwise be read as `usual`.
    pub fn sampling(&self, sampler: usize, usual: Sampling) -> Sampling {
        let Some(hints) = self.sampler_hint(sampler) else {
            return usual;
        };
        let filter = hints.is_linear.map(|is_linear| match is_linear {
            true if hints.has_mipmaps => Filter::Mipmap,
            true => Filter::Linear,
            false if hints.has_mipmaps => Filter::NearestMipmap,
            false => Filter::Nearest,
        });
        let wrap = hints
            .repeats
            .map(|repeats| if repeats { Wrap::Repeat } else { Wrap::Clamp });
        Sampling {
            filter: filter.unwrap_or(usual.filter),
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
