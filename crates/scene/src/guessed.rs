//! The inputs of a draw that nothing gave, so that a check can tell what depends on them.

use shadewright_engines::{Operation, Term};
use shadewright_frame::{Filter, Sampling};

use crate::bare::names::Name;
use crate::model::{Material, Source};
use crate::{Origin, Scene};

/// Names that follow the time in a preview, and that a game is as likely to keep small.
const TIMERS: &str = "life lifetime fade max min hit spawn delay period cycle remaining left since \
    day transition effect progress";
/// Names that get the picture's size, and are as likely to be a radius.
const LOOSE_SIZES: &str = "=size =dim =dims =dimension =dimensions =w =h =width =height";

/// One input that was made up, by its index among the shader's inputs of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guessed {
    /// A uniform that may hold anything.
    Value(usize),
    /// A uniform whose name says that it is the time.
    Clock(usize),
    /// A uniform that was given the time or the frame's number, on less evidence.
    Timer(usize),
    /// An attribute that was given a constant.
    Attribute(usize),
    /// One of [`Compiled::guessed_varyings`](shadewright_engines::Compiled::guessed_varyings).
    Varying(usize),
    /// A sampler's picture.
    Picture(usize),
    /// That a sampler's picture has mipmaps.
    Mipmaps(usize),
}

impl Scene {
    /// Whether nothing said how large the picture is.
    pub fn is_size_guessed(&self) -> bool {
        self.is_size_guessed
    }

    /// Uniforms that plainly follow the picture's size or the camera are not among them.
    pub(crate) fn guessed(&self, material: &Material) -> Vec<Guessed> {
        let compiled = &material.compiled;
        let uniforms = material.used_uniforms().filter_map(|at| {
            let binding = material.bindings_of(at).next()?;
            // How long a game's clock has run is as open as a guessed one's.
            if let (Origin::Game, Source::Formula(formula)) = (binding.origin, &binding.source) {
                use Operation::{Cos, Max, Min, Mod, Sin};
                let is_bound =
                    |it: &Term| matches!(it, Term::Result(Cos | Max | Min | Mod | Sin, _));
                let runs_on = formula.has(|it| *it == Term::Time) && !formula.has(is_bound);
                return runs_on.then_some(Guessed::Clock(at));
            }
            matches!(binding.origin, Origin::Guess | Origin::Unset).then_some(())?;
            let name = Name::of(&material.shader.uniforms[at].name);
            let Source::Formula(formula) = &binding.source else {
                return Some(Guessed::Value(at));
            };
            let follows = |term: Term| formula.has(|own| *own == term);
            if follows(Term::Time) && !name.has(TIMERS) {
                Some(Guessed::Clock(at))
            } else if follows(Term::Time) || follows(Term::Frame) {
                Some(Guessed::Timer(at))
            } else {
                (formula.is_constant() || name.has(LOOSE_SIZES)).then_some(Guessed::Value(at))
            }
        });
        let mipmaps = material.guessed.iter().filter_map(|guess| {
            let (&Guessed::Picture(at), false) = (guess, self.is_filter_given) else {
                return None;
            };
            let (filter, own) = (Filter::Linear, material.textures[at].as_ref()?.sampling);
            let hinted = compiled.sampling(at, Sampling { filter, ..own }, false);
            (!hinted.filter.has_mipmaps()).then_some(Guessed::Mipmaps(at))
        });
        let varyings = (0..compiled.guessed_varyings.len()).map(Guessed::Varying);
        let others = material.guessed.iter().copied();
        uniforms
            .chain(others)
            .chain(varyings)
            .chain(mipmaps)
            .collect()
    }
}
