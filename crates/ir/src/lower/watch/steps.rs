//! The reports of [`Watch::Steps`].

use shadewright_glsl::tree::{Direction, ExprId, ExprKind, FunctionId, Storage, Type, VariableId};
use shadewright_math::Kind;
use shadewright_source::Span;

use crate::lower::place::Place;
use crate::lower::{Lowerer, usage};
use crate::watch::{InScope, Site, SiteKind, Watch};
use crate::{Input, Level, Node, Op, Output, Sample, Value};

/// The most words of one step: enough for a palette or a few lights.
const MOST_WORDS: usize = 257;
/// A variable of up to this many scalars is reported whole when a part of it is written.
const WHOLE_SCALARS: usize = 16;

impl Lowerer<'_> {
    fn is_traced(&self) -> bool {
        self.watch() == Some(Watch::Steps)
    }

    fn report(&mut self, when: Option<Value>, kind: SiteKind, span: Span, words: &[Value]) {
        if !self.is_traced() || !self.b.is_reachable() {
            return;
        }
        let words = &words[..words.len().min(MOST_WORDS)];
        let when = when.unwrap_or_else(|| self.b.boolean(true));
        let index = self.b.int(self.notes.sites.len() as u32);
        let unwritten = (0..u32::BITS)
            .zip(words)
            .filter(|(_, word)| self.b.op(**word) == Op::Unwritten)
            .fold(0, |bits, (at, _)| bits | 1 << at);
        self.notes.sites.push(Site {
            kind,
            span,
            depth: self.context.depth,
            words: words.len() as u32,
            unwritten,
            scope: self.context.scope,
        });
        for &word in [index].iter().chain(words) {
            self.b.push(Node::Report { when, word });
        }
    }

    /// Reports a step of the user's own code.
    pub(in crate::lower) fn step(&mut self, kind: SiteKind, span: Span, words: &[Value]) {
        if self.is_traced() && !self.context.in_engine && self.is_visible(span) {
            self.report(None, kind, span, words);
        }
    }

    pub(in crate::lower) fn step_begin(&mut self) {
        if self.is_traced() {
            let depth = self.b.define(Op::Input(Input::FragCoord(2)), Kind::Float);
            self.report(None, SiteKind::Begin, self.b.span, &[depth]);
        }
    }

    pub(in crate::lower) fn step_end(&mut self, outputs: &[(Output, Value)]) {
        let (outputs, words): (Vec<_>, Vec<_>) = outputs.iter().copied().unzip();
        self.report(None, SiteKind::End(outputs), self.b.span, &words);
    }

    pub(in crate::lower) fn step_discard(&mut self) {
        self.report(None, SiteKind::Discard, self.b.span, &[]);
    }

    pub(in crate::lower) fn step_sample(&mut self, sample: &Sample, texel: [Value; 4]) {
        if self.is_traced() {
            let kind = SiteKind::Sample {
                texture: sample.texture,
                is_fetch: matches!(sample.level, Level::Fetch(_)),
            };
            let words = [&sample.coordinates[..], &texel].concat();
            self.report(None, kind, self.b.span, &words);
        }
    }

    fn bring_into_scope(&mut self, variable: VariableId) {
        self.notes.scopes.push(InScope {
            variable,
            previous: self.context.scope,
        });
        self.context.scope = Some(self.notes.scopes.len() as u32 - 1);
    }

    pub(in crate::lower) fn step_global(&mut self, id: VariableId, values: &[Value]) {
        if self.is_traced() {
            self.bring_into_scope(id);
            self.context.globals = self.context.scope;
            self.report(None, SiteKind::Given(id), self.shader[id].span, values);
        }
    }

    pub(in crate::lower) fn step_declaration(&mut self, id: VariableId, values: &[Value]) {
        let variable = &self.shader[id];
        if !self.is_traced() || variable.name.is_empty() {
            return;
        }
        if matches!(variable.storage, Storage::Local | Storage::Parameter(_)) {
            self.bring_into_scope(id);
        }
        let has_value = match variable.storage {
            Storage::Parameter(direction) => direction != Direction::Out,
            _ => variable.initialiser.is_some() || variable.value.is_some(),
        };
        if has_value {
            let words = [&[self.b.int(0)], values].concat();
            self.step(SiteKind::Set(id, variable.ty), variable.span, &words);
        } else {
            self.step(SiteKind::Declare(id), variable.span, &[]);
        }
    }

    /// Reports what a place holds, now that it has been written.
    pub(in crate::lower) fn step_write(&mut self, target: ExprId, place: &Place) {
        let shader = self.shader;
        let Some(id) = usage::root(shader, target).filter(|_| self.is_traced()) else {
            return;
        };
        let mut part = target;
        while let ExprKind::Swizzle(base, _) = shader[part].kind {
            part = base;
        }
        let is_small = shader.types.scalars(shader[id].ty) <= WHOLE_SCALARS
            && !matches!(shader[shader[id].ty], Type::Array { .. });
        let (place, ty) = if is_small {
            (self.whole(id), shader[id].ty)
        } else {
            (place.unswizzled(shader[part].ty), shader[part].ty)
        };
        let words = [vec![self.first_scalar(&place)], self.read(&place)].concat();
        self.step(SiteKind::Set(id, ty), shader[target].span, &words);
    }

    /// Goes into a function, whose steps are one deeper unless it is an engine's.
    pub(in crate::lower) fn step_call(&mut self, id: FunctionId) {
        let Some(watching) = self.watching else {
            return;
        };
        let (name, call) = (self.shader[id].span, self.b.span);
        let is_users_call = !self.context.in_engine && self.is_visible(call);
        self.context.in_engine = watching.sources.is_hidden(name);
        if !self.context.in_engine {
            let span = if is_users_call { call } else { name };
            self.step(SiteKind::Call(id), span, &[]);
            self.context.depth += 1;
            self.context.scope = self.context.globals;
        }
    }

    /// Goes into a loop, whose steps are one deeper.
    pub(in crate::lower) fn step_loop(&mut self, span: Span) {
        self.step(SiteKind::Loop, span, &[]);
        self.context.depth += u32::from(!self.context.in_engine);
    }

    /// Reports a [`SiteKind::Round`] or [`SiteKind::LoopEnd`], at the depth of its loop.
    pub(in crate::lower) fn step_of_loop(&mut self, when: Option<Value>, kind: SiteKind, at: Span) {
        if self.is_traced() && !self.context.in_engine {
            self.context.depth -= 1;
            self.report(when, kind, at, &[]);
            self.context.depth += 1;
        }
    }
}
