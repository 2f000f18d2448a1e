//! Which declaration a name stands for.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use shadewright_source::{Code, Diagnostic, Span};

use super::{Checker, Name};
use crate::lex::Symbol;
use crate::tree::TypeId;
use crate::{Declaration, Meaning, Mention, Referent};

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub meaning: Meaning,
    pub span: Span,
    depth: usize,
}

/// A map whose changes can be undone, back to a mark.
pub(super) struct ScopedMap<K, V> {
    visible: FxHashMap<K, V>,
    replaced: Vec<(K, Option<V>)>,
    depth: usize,
}

impl<K, V> Default for ScopedMap<K, V> {
    fn default() -> Self {
        Self {
            visible: FxHashMap::default(),
            replaced: Vec::new(),
            depth: 0,
        }
    }
}

impl<K: Copy + Eq + Hash, V: Copy> ScopedMap<K, V> {
    pub fn get(&self, key: K) -> Option<V> {
        self.visible.get(&key).copied()
    }

    pub fn insert(&mut self, key: K, value: V) {
        let old = self.visible.insert(key, value);
        if self.depth > 0 {
            self.replaced.push((key, old));
        }
    }

    /// Adds an entry that outlives every scope.
    pub fn set_everywhere(&mut self, key: K, value: V) {
        self.visible.insert(key, value);
    }

    pub fn iter(&self) -> impl Iterator<Item = (K, V)> {
        self.visible.iter().map(|(&key, &value)| (key, value))
    }

    fn open(&mut self) -> usize {
        self.depth += 1;
        self.replaced.len()
    }

    fn close(&mut self, mark: usize) {
        self.depth -= 1;
        for (key, old) in self.replaced.drain(mark..).rev() {
            match old {
                Some(value) => self.visible.insert(key, value),
                None => self.visible.remove(&key),
            };
        }
    }
}

/// What to go back to when a scope ends.
pub(crate) struct OuterScope {
    bindings: usize,
    precisions: usize,
    locals: usize,
}

impl Checker<'_, '_> {
    pub fn open_scope(&mut self) -> OuterScope {
        OuterScope {
            bindings: self.bindings.open(),
            precisions: self.default_precisions.open(),
            locals: self.locals.len(),
        }
    }

    pub fn close_scope(&mut self, outer: OuterScope, end: Span) {
        for index in self.locals.drain(outer.locals..) {
            self.scopes.declarations[index].until = Some(end);
        }
        self.bindings.close(outer.bindings);
        self.default_precisions.close(outer.precisions);
    }

    pub fn is_global(&self) -> bool {
        self.bindings.depth == 0
    }

    pub fn is_declared(&self, symbol: Symbol) -> bool {
        self.bindings.get(symbol).is_some()
    }

    pub fn struct_named(&self, symbol: Symbol) -> Option<TypeId> {
        match self.bindings.get(symbol)?.meaning {
            Meaning::Struct(ty) => Some(ty),
            _ => None,
        }
    }

    /// The declaration of a name in the innermost scope.
    pub(super) fn rival(&self, symbol: Symbol) -> Option<Binding> {
        self.bindings
            .get(symbol)
            .filter(|binding| binding.depth == self.bindings.depth)
    }

    /// Declares a name. When lenient, the user's declaration may replace an engine's.
    pub(super) fn bind(&mut self, name: Name, meaning: Meaning) {
        self.check_new_name(name);
        self.check_shadowing(name, meaning);
        let both_functions = |rival: &Binding| rival.meaning.is_function() && meaning.is_function();
        if let Some(rival) = self
            .rival(name.symbol)
            .filter(|rival| !both_functions(rival))
        {
            let error = self.redeclaration(name, rival.span);
            // Old desktop drivers keep functions and variables apart.
            let differ_in_kind = rival.meaning.is_function() || meaning.is_function();
            let is_variable = |meaning| matches!(meaning, Meaning::Variable(_));
            if self.involves_engine(name.span, rival.span) {
                self.cx.strict(error);
            } else if differ_in_kind && (is_variable(meaning) || is_variable(rival.meaning)) {
                self.cx.tolerate(error);
            } else {
                self.cx.report(error);
            }
            if meaning.is_function() {
                return;
            }
        }
        self.bindings.insert(
            name.symbol,
            Binding {
                meaning,
                span: name.span,
                depth: self.bindings.depth,
            },
        );
        self.note_declaration(name, meaning);
    }

    /// Declares names that cannot be used before some later place, such as a struct's `}`.
    pub fn visible_after<T>(&mut self, end: Span, declare: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.scopes.declarations.len();
        let result = declare(self);
        for declaration in &mut self.scopes.declarations[first..] {
            declaration.after = end;
        }
        result
    }

    /// Notes what a name stands for where it is used.
    pub(super) fn mention(&mut self, span: Span, referent: Referent) {
        self.note_mention(span, referent, false);
    }

    pub(super) fn note_mention(&mut self, span: Span, referent: Referent, declares: bool) {
        self.scopes.mentions.push(Mention {
            span,
            referent,
            declares,
        });
    }

    fn note_declaration(&mut self, name: Name, meaning: Meaning) {
        let initialiser = match meaning {
            Meaning::Variable(id) => self.variables[id].initialiser,
            _ => None,
        };
        if !self.is_global() {
            self.locals.push(self.scopes.declarations.len());
        }
        self.scopes.declarations.push(Declaration {
            name: self.text(name).to_owned(),
            meaning,
            span: name.span,
            after: initialiser.map_or(name.span, |value| self.span(value)),
            until: None,
        });
    }

    pub(super) fn involves_engine(&self, one: Span, other: Span) -> bool {
        self.cx.is_engine_code(one) || self.cx.is_engine_code(other)
    }

    pub(super) fn redeclaration(&self, name: Name, first: Span) -> Diagnostic {
        let error = Diagnostic::error(
            Code::Redeclared,
            name.span,
            format!("`{}` is already declared", self.text(name)),
        );
        if self.cx.is_engine_code(first) {
            error.hint("the engine declares it; remove this declaration, or choose another name")
        } else {
            error.hint_at(first, "first declared here")
        }
    }
}
