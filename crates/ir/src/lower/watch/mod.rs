//! What lowering adds under a [`Watch`]. Without one, nothing here does anything.

mod hazards;
mod map;
mod rounding;
mod steps;

use rustc_hash::FxHashMap;
use shadewright_source::{Sources, Span};

use super::Lowerer;
use crate::Value;
use crate::watch::{HazardMark, InScope, Rounding, Site, Watch};

/// A watch on one stage.
#[derive(Clone, Copy)]
pub(crate) struct StageWatch<'a> {
    pub watch: Watch,
    pub sources: &'a Sources,
    /// The first word after the shader's own uniforms.
    pub draw_facts: u32,
    /// How many the other stage has numbered.
    pub earlier_roundings: u32,
}

/// What a watch learns while a stage is lowered.
#[derive(Default)]
pub(crate) struct WatchInfo {
    pub sites: Vec<Site>,
    pub scopes: Vec<InScope>,
    pub marks: FxHashMap<Value, HazardMark>,
    pub roundings: FxHashMap<Rounding, u32>,
}

/// Where in the shader's calls, loops and declarations lowering has got to.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// Whether a watched shader is in an engine's function, which counts as part of its call.
    in_engine: bool,
    depth: u32,
    scope: Option<u32>,
    /// The part of `scope` that every function sees.
    globals: Option<u32>,
}

impl Lowerer<'_> {
    fn watch(&self) -> Option<Watch> {
        self.watching.map(|watching| watching.watch)
    }

    /// The span that code spelled there is given.
    pub(super) fn seen_at(&self, span: Span) -> Span {
        if self.context.in_engine {
            self.b.span
        } else {
            span
        }
    }

    /// Whether the user can be pointed to a span.
    fn is_visible(&self, span: Span) -> bool {
        self.watching
            .is_some_and(|watching| watching.sources.visible(span).is_some())
    }
}
