//! Constructors and `{}` lists.

use shadewright_source::facts::Feature;
use shadewright_source::{Code, Diagnostic, Span, counted};

use super::Checker;
use crate::grammar::Construct;
use crate::profile::Since;
use crate::tree::{ExprId, ExprKind, Shape, Type, TypeId, Types};

impl Checker<'_, '_> {
    pub fn construct(&mut self, ty: TypeId, arguments: Vec<ExprId>, span: Span) -> ExprId {
        if self.is_error_type(ty) || self.any_error(&arguments) {
            return self.invalid(span);
        }
        match self.types[ty] {
            Type::Numeric(shape) => match self.numeric_fault(shape, &arguments, span) {
                Some(error) => self.refuse(error, span),
                None => self.add(ExprKind::Construct(arguments), ty, span),
            },
            Type::Array { .. } => {
                self.cx.require_feature(
                    Feature::ArrayConstructor,
                    Since::both(300, 120),
                    span,
                    "array constructors",
                );
                self.aggregate(ty, arguments, span)
            }
            _ => self.aggregate(ty, arguments, span),
        }
    }

    fn numeric_fault(
        &mut self,
        shape: Shape,
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Diagnostic> {
        let error = |span, message| Some(Diagnostic::error(Code::BadConstructor, span, message));
        let wanted = shape.components();
        let (mut given, mut spare) = (0, None);
        for &argument in arguments {
            let Some(part) = self.shape(argument) else {
                return error(
                    self.span(argument),
                    format!("`{shape}` cannot be made from {}", self.described(argument)),
                );
            };
            if part.is_matrix() && shape.is_matrix() {
                self.cx.require(
                    Since::both(100, 120),
                    span,
                    "matrices made from other matrices",
                );
                return error(
                    span,
                    "a matrix made from a matrix takes no other arguments".to_owned(),
                )
                .filter(|_| arguments.len() > 1);
            }
            spare = spare.or((given >= wanted).then_some(argument));
            given += part.components();
        }
        let message = || {
            format!(
                "`{shape}` needs {}, but this gives it {given}",
                counted(wanted, "number")
            )
        };
        match spare {
            Some(spare) => error(self.span(spare), message())
                .map(|error| error.hint("this argument is one too many")),
            None if given < wanted && given != 1 || given == 0 => error(span, message()),
            None => None,
        }
    }

    /// The type of one item of a `{}` list.
    pub fn part_type(&self, ty: TypeId, index: usize) -> TypeId {
        let part = match self.types[ty] {
            Type::Struct(id) => self.types[id].fields.get(index).map(|field| field.ty),
            _ => self.parts(ty).map(|(part, _)| part),
        };
        part.unwrap_or(Types::ERROR)
    }

    pub fn list(&mut self, ty: TypeId, items: Vec<ExprId>, span: Span) -> ExprId {
        if self.is_error_type(ty) || self.any_error(&items) {
            return self.invalid(span);
        }
        let (code, what) = (Code::BraceInitialiser, "`{}` initialisers");
        let advice = format!("write `{}(...)`", self.type_name(ty));
        self.cx
            .advise(code, Since::desktop(420), span, what, &advice);
        if !matches!(self.types[ty], Type::Array { .. }) {
            self.cx.require_construct(Construct::BraceList, span);
        }
        // Some drivers take a matrix's numbers in one flat list, as its constructor does.
        match self.types.shape(ty) {
            Some(shape) if items.len() == shape.components() => self.construct(ty, items, span),
            _ => self.aggregate(ty, items, span),
        }
    }

    /// An array of its first item's type.
    pub fn array_of_items(&mut self, items: Vec<ExprId>, span: Span) -> ExprId {
        let ty = self.array_of(self.ty(items[0]), None, span);
        self.list(ty, items, span)
    }

    /// A value made from exactly its elements, fields or columns.
    fn aggregate(&mut self, mut ty: TypeId, arguments: Vec<ExprId>, span: Span) -> ExprId {
        let wanted = match self.types[ty] {
            Type::Array { element, length: 0 } if !arguments.is_empty() => {
                ty = self.sized_array(element, arguments.len() as u32, span);
                arguments.len()
            }
            Type::Struct(id) => self.types[id].fields.len(),
            _ => self
                .parts(ty)
                .map_or(0, |(_, length)| length.max(1) as usize),
        };
        let fault = if self.is_error_type(ty) {
            return self.invalid(span);
        } else if wanted == 0 || self.types.summary(ty).has_sampler {
            format!("`{}` cannot be made this way", self.type_name(ty))
        } else if arguments.len() != wanted {
            format!(
                "`{}` needs {}, but this gives it {}",
                self.type_name(ty),
                counted(wanted, "value"),
                arguments.len()
            )
        } else {
            let each = |(index, argument)| {
                self.coerce(argument, self.part_type(ty, index), |this| {
                    match this.types[ty] {
                        Type::Struct(id) => {
                            format!("the field `{}` is", this.types[id].fields[index].name)
                        }
                        _ => "each element is".to_owned(),
                    }
                })
            };
            let arguments: Vec<_> = arguments.into_iter().enumerate().map(each).collect();
            return if self.any_error(&arguments) {
                self.invalid(span)
            } else {
                self.add(ExprKind::Construct(arguments), ty, span)
            };
        };
        self.refuse(Diagnostic::error(Code::BadConstructor, span, fault), span)
    }
}
