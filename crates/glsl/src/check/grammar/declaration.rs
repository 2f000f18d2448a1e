//! Types, qualifiers and variables.

use shadewright_source::Span;

use crate::check::{Checker, Qualifier};
use crate::grammar::{Construct, lists};
use crate::lex::Keyword;
use crate::tree::{Dimension, Interpolation, Scalar, Storage, Type, Variable, VariableId};

/// How many `instance` uniforms a shader can have.
pub(super) const INSTANCE_UNIFORMS: usize = 16;

impl Checker<'_, '_> {
    /// Checks a type's keyword.
    pub fn check_grammar_type(&mut self, ty: Type, span: Span) {
        let Some(grammar) = self.grammar_at(span).filter(|_| self.cx.reads_whole()) else {
            return;
        };
        let construct = match ty {
            Type::Numeric(shape) if shape.is_matrix() => {
                let is_spelled_out = self.cx.sources.text(span).contains('x');
                if shape.rows == shape.columns && !is_spelled_out {
                    return;
                }
                Construct::UnevenMatrix
            }
            Type::Sampler(it) if !lists(grammar.samplers, &it.to_string()) => {
                Construct::UnknownSampler
            }
            Type::Sampler(it) if it.dimension == Dimension::Cube && it.arrayed => {
                Construct::HighEndSampler
            }
            _ => return,
        };
        self.require(construct, span);
    }

    /// Checks a qualifier that comes after those. Godot has one order, which is not quite GLSL's.
    pub(in crate::check) fn check_grammar_qualifier(
        &mut self,
        before: &[(Qualifier, Span)],
        qualifier: Qualifier,
        span: Span,
    ) {
        if !self.cx.reads_whole() {
            return;
        }
        let rank = |qualifier| match qualifier {
            Qualifier::Storage(Keyword::Attribute) => None,
            Qualifier::Const => Some(0),
            Qualifier::Storage(_) => Some(1),
            Qualifier::Interpolation(Interpolation::Flat | Interpolation::Smooth) => Some(2),
            Qualifier::Precision(_) => Some(3),
            _ => None,
        };
        if rank(qualifier).is_none() {
            self.require(Construct::GlslQualifier, span);
        } else if let Some(&(_, early)) = before.iter().find(|it| rank(it.0) > rank(qualifier)) {
            let [this, early] = [span, early].map(|span| self.cx.sources.text(span));
            let message = format!("in Godot, `{this}` must come before `{early}`");
            self.forbid(span, message, "swap them");
        }
    }

    /// Checks a variable of a global declaration that starts with that word.
    pub(super) fn check_declared(&mut self, id: VariableId, word: &str) {
        let Variable {
            ty,
            storage,
            span,
            is_const,
            initialiser,
            precision,
            ..
        } = self.variables[id];
        if self.cx.is_engine_code(span) || self.is_error_type(ty) {
            return;
        }
        let element = self.types[self.types.innermost(ty)];
        let initialiser = initialiser.filter(|&value| !self.is_error(value));
        match initialiser {
            Some(value) if is_const => self.check_constant(id, value),
            Some(value) => self.note_initial(value),
            None => {}
        }
        if matches!(element, Type::Sampler(it) if it.scalar != Scalar::Float) && precision.is_none()
        {
            self.require(Construct::IntegerSampler, span);
        }
        match (storage, element) {
            (Storage::Global, _) if !is_const => self.require(Construct::GlobalVariable, span),
            (Storage::Parameter(_), _) if self.variables[id].name.is_empty() => {
                self.require(Construct::EmptyDeclaration, span);
            }
            (Storage::Uniform | Storage::Input, Type::Struct(_)) => {
                self.require(Construct::StructUniform, span);
            }
            (Storage::Input, _) => self.check_varying(id),
            (Storage::Uniform, _) => {
                let is_array = element != self.types[ty];
                match initialiser {
                    Some(_) if is_array => self.require(Construct::UniformArrayValue, span),
                    Some(value) if !self.is_literal(value) => {
                        self.require(Construct::UniformExpression, self.span(value));
                    }
                    _ => {}
                }
                self.check_uniform_scope(word, element, is_array, span);
            }
            _ => {}
        }
    }

    fn check_uniform_scope(&mut self, scope: &str, element: Type, is_array: bool, span: Span) {
        let what = match (scope, element) {
            ("global" | "instance", _) if is_array => "an array",
            ("instance", Type::Sampler(_)) => "a sampler",
            ("instance", Type::Numeric(shape)) if shape.is_matrix() => "a matrix",
            ("instance", _) => {
                self.require(Construct::InstanceUniform, span);
                if self.reading.hints.count_instance() <= INSTANCE_UNIFORMS {
                    return;
                }
                let message = format!("a shader can have {INSTANCE_UNIFORMS} `instance` uniforms");
                return self.forbid(span, message, "put four numbers in one `vec4`");
            }
            _ => return,
        };
        let message = format!("in Godot, {what} cannot be `{scope}`");
        self.forbid(span, message, "use a plain `uniform`");
    }
}
