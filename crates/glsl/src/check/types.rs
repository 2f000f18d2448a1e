//! Arrays, structs and precisions.

use shadewright_source::{Code, Diagnostic, Span};

use super::{Checker, Declarator, Name, Qualifier, Qualifiers, TypeSpecifier};
use crate::grammar::Construct;
use crate::profile::Since;
use crate::tree::{
    Dimension, ExprId, Field, Precision, Sampler, Scalar, Struct, Type, TypeId, Types,
};
use crate::{Meaning, Referent, Stage, limits};

impl Checker<'_, '_> {
    pub fn type_name(&self, ty: TypeId) -> String {
        self.types.name(ty)
    }

    pub fn is_error_type(&self, ty: TypeId) -> bool {
        ty == Types::ERROR
    }

    pub(super) fn is_unsized(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Array { length: 0, .. })
    }

    pub(super) fn missing_size(&self, span: Span) -> Diagnostic {
        Diagnostic::error(Code::ArraySize, span, "this array needs a size")
            .hint("put a number between the `[]` of its declaration")
    }

    /// An array whose size is given, or left out as length 0.
    pub fn array_of(&mut self, element: TypeId, size: Option<ExprId>, span: Span) -> TypeId {
        let length = match size.map(|size| self.required_integer(size, "an array's size")) {
            None => 0,
            Some(None) => return Types::ERROR,
            Some(Some(length @ 1..)) => length as u32,
            Some(Some(length)) => {
                self.cx.error(
                    Code::ArraySize,
                    span,
                    format!("an array cannot have {length} elements"),
                );
                return Types::ERROR;
            }
        };
        if matches!(self.types[element], Type::Array { .. }) {
            self.cx
                .require(Since::both(310, 430), span, "arrays of arrays");
        }
        let element = self.value_type(element, span);
        self.sized_array(element, length, span)
    }

    pub(super) fn sized_array(&mut self, element: TypeId, length: u32, span: Span) -> TypeId {
        if self.is_error_type(element) {
            return element;
        }
        let ty = self.types.intern(Type::Array { element, length });
        self.within_limits(ty, span)
    }

    fn within_limits(&mut self, ty: TypeId, span: Span) -> TypeId {
        let summary = self.types.summary(ty);
        if summary.depth > limits::NESTING {
            self.cx.halt_too_deep(span, "structs and arrays");
        } else if summary.scalars > limits::SCALARS {
            self.halt_too_many_scalars(span);
        }
        if self.cx.halted { Types::ERROR } else { ty }
    }

    pub(super) fn halt_too_many_scalars(&mut self, span: Span) {
        let error = Diagnostic::error(
            Code::ScalarLimit,
            span,
            "the shader's variables hold more than the limit of 1 million numbers",
        );
        self.cx
            .halt(error.hint("a large table belongs in a texture"));
    }

    /// The type, if a value can have it.
    pub(super) fn value_type(&mut self, ty: TypeId, span: Span) -> TypeId {
        if ty == Types::VOID {
            self.cx.error(
                Code::VoidValue,
                span,
                "only a function's result can be `void`",
            );
        } else if self.is_unsized(ty) {
            self.cx.report(self.missing_size(span));
        } else {
            return ty;
        }
        Types::ERROR
    }

    pub fn declare_struct(
        &mut self,
        name: Option<Name>,
        keyword: Span,
        members: &[(Qualifiers, Declarator)],
    ) -> TypeId {
        for (qualifiers, _) in members {
            self.allow_only(qualifiers, "a struct's field", |_| false);
        }
        let ty = self.struct_of(name, keyword, members);
        self.check_webgl_nesting(ty, name.map_or(keyword, |name| name.span));
        if let Some(name) = name {
            self.bind(name, Meaning::Struct(ty));
        }
        ty
    }

    pub(super) fn struct_of(
        &mut self,
        name: Option<Name>,
        keyword: Span,
        members: &[(Qualifiers, Declarator)],
    ) -> TypeId {
        let mut seen = rustc_hash::FxHashMap::default();
        let mut fields = Vec::new();
        for (qualifiers, member) in members {
            self.check_new_name(member.name);
            if let Some(first) = seen.insert(member.name.symbol, member.name.span) {
                self.cx.report(self.redeclaration(member.name, first));
            }
            if member.specifier.defines_struct {
                self.cx.strict_error(
                    Code::NestedStruct,
                    member.specifier.span,
                    "a struct must be defined on its own, not inside another",
                );
            }
            let ty = self.value_type(member.ty, member.name.span);
            if self.types.summary(ty).has_sampler {
                self.require(Construct::SamplerField, member.name.span);
            }
            let precision = self.precision_for(qualifiers, member.specifier);
            fields.push(Field {
                name: self.text(member.name).to_owned(),
                ty,
                precision,
                offset: 0,
                span: member.name.span,
            });
        }
        if fields.iter().any(|field| self.is_error_type(field.ty)) {
            return Types::ERROR;
        }
        let (own, span) = name.map_or((String::new(), keyword), |name| {
            (self.text(name).to_owned(), name.span)
        });
        let ty = self.add_struct(Struct {
            name: own,
            fields,
            span,
        });
        if !self.is_error_type(ty) {
            let names = members.iter().enumerate();
            let fields = names.map(|(at, it)| (it.1.name, Referent::Field(ty, at)));
            for (name, referent) in fields.chain(name.map(|it| (it, Referent::Struct(ty)))) {
                self.note_mention(name.span, referent, true);
            }
        }
        ty
    }

    /// Lays the fields out, and makes them known by name.
    pub(super) fn add_struct(&mut self, mut declaration: Struct) -> TypeId {
        let mut offset = 0usize;
        let mut symbols = Vec::new();
        for field in &mut declaration.fields {
            field.offset = offset;
            offset = offset.saturating_add(self.types.scalars(field.ty));
            symbols.push(self.cx.names.intern(&field.name));
        }
        let span = declaration.span;
        let ty = self.types.add_struct(declaration);
        self.field_indices.extend(
            symbols
                .into_iter()
                .enumerate()
                .map(|(index, symbol)| ((ty, symbol), index)),
        );
        self.within_limits(ty, span)
    }

    /// The type whose default precision applies, if the type has a precision.
    fn precision_key(&self, ty: TypeId) -> Option<TypeId> {
        let ty = self.types.innermost(ty);
        match self.types[ty] {
            Type::Numeric(shape) if shape.scalar == Scalar::Float => Some(Types::FLOAT),
            Type::Numeric(shape) if shape.scalar.is_integer() => Some(Types::INT),
            Type::Sampler(_) => Some(ty),
            _ => None,
        }
    }

    pub(super) fn takes_precision(&self, ty: TypeId) -> bool {
        self.precision_key(ty).is_some()
    }

    pub(super) fn set_initial_precisions(&mut self) {
        if !self.cx.version().is_es() {
            return;
        }
        if self.cx.stage == Stage::Vertex {
            self.default_precisions
                .insert(Types::FLOAT, Precision::High);
        }
        self.default_precisions.insert(
            Types::INT,
            if self.cx.stage == Stage::Vertex {
                Precision::High
            } else {
                Precision::Medium
            },
        );
        for dimension in [Dimension::D2, Dimension::Cube] {
            let sampler = Sampler {
                scalar: Scalar::Float,
                dimension,
                arrayed: false,
                shadow: false,
            };
            self.default_precisions
                .insert(self.types.intern(Type::Sampler(sampler)), Precision::Low);
        }
    }

    pub fn set_default_precision(&mut self, specifier: TypeSpecifier, precision: Precision) {
        if self.precision_key(specifier.ty) == Some(specifier.ty) {
            self.default_precisions.insert(specifier.ty, precision);
        } else if !self.is_error_type(specifier.ty) {
            let message = "a default precision is for `float`, `int` or a sampler";
            self.cx.tolerate(Diagnostic::error(
                Code::BadQualifier,
                specifier.span,
                message,
            ));
        }
    }

    /// The precision of a declaration, written or by default.
    pub(super) fn precision_for(
        &mut self,
        qualifiers: &Qualifiers,
        specifier: TypeSpecifier,
    ) -> Option<Precision> {
        let written = qualifiers.precision;
        let Some(key) = self.precision_key(specifier.ty) else {
            if let Some(span) = qualifiers
                .span(Qualifier::Precision(written?))
                .filter(|_| !self.is_error_type(specifier.ty))
                .filter(|_| specifier.ty != Types::VOID || !self.cx.reads_whole())
            {
                self.cx.strict_error(
                    Code::BadQualifier,
                    span,
                    format!("`{}` has no precision", self.type_name(specifier.ty)),
                );
            }
            return None;
        };
        let precision = written.or(self.default_precisions.get(key));
        if precision.is_none()
            && self.cx.is_strict_es()
            && self.cx.sources.visible(specifier.span).is_some()
        {
            let name = self.type_name(key);
            let error = Diagnostic::error(
                Code::MissingPrecision,
                specifier.span,
                format!("`{name}` has no default precision here"),
            );
            self.cx.strict(error.hint(format!(
                "add `precision highp {name};` before the first declaration"
            )));
            self.default_precisions.set_everywhere(key, Precision::High);
        }
        precision
    }
}
