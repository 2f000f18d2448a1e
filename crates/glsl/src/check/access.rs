//! Parts of a value: fields, swizzles and indices.

use shadewright_source::facts::Extension;
use shadewright_source::{Code, Diagnostic, Span};

use super::{Checker, Name};
use crate::profile::Since;
use crate::tree::{ExprId, ExprKind, Scalar, Shape, Storage, Swizzle, Type, TypeId, Types};
use crate::vocabulary::COMPONENT_NAMES;
use crate::{Referent, limits};

impl Checker<'_, '_> {
    pub fn member(&mut self, base: ExprId, name: Name) -> ExprId {
        let (ty, span) = (self.ty(base), self.through(base, name.span));
        let text = self.text(name);
        let missing = || {
            Diagnostic::error(
                Code::NoSuchField,
                name.span,
                format!("{} has no `.{text}`", self.described(base)),
            )
        };
        let error = match self.types[ty] {
            _ if self.is_error(base) => return self.invalid(span),
            Type::Struct(id) => match self.field_indices.get(&(ty, name.symbol)) {
                Some(&index) => {
                    self.mention(name.span, Referent::Field(ty, index));
                    return self.add(
                        ExprKind::Field(base, index),
                        self.types[id].fields[index].ty,
                        span,
                    );
                }
                None => missing().suggest(
                    text,
                    self.types[id]
                        .fields
                        .iter()
                        .map(|field| field.name.as_str()),
                ),
            },
            Type::Numeric(shape) if !shape.is_matrix() => match swizzle(text, shape.rows) {
                Ok(swizzle) => {
                    if shape.is_scalar() {
                        self.cx.require(
                            Since::desktop(420),
                            name.span,
                            "swizzles of a single number",
                        );
                    }
                    let ty = Shape::vector(shape.scalar, swizzle.length).id();
                    self.mention(name.span, Referent::Swizzle(ty));
                    return self.add(ExprKind::Swizzle(base, swizzle), ty, span);
                }
                Err(advice) => missing().hint(advice),
            },
            Type::Numeric(_) => {
                missing().hint("pick a column with `[0]`, and one number with `[column][row]`")
            }
            Type::Array { .. } if text == "length" => missing().hint("write `.length()`"),
            Type::Array { .. } => missing().hint("pick an element first, as with `[0]`"),
            Type::Sampler(_) => {
                missing().hint("read a colour from it first, with `texture2D` or `texture`")
            }
            Type::Void => missing(),
        };
        self.refuse(error, span)
    }

    pub fn method(
        &mut self,
        base: ExprId,
        name: Name,
        arguments: &[ExprId],
        close: Span,
    ) -> ExprId {
        let span = self.through(base, close);
        let is_length = self.text(name) == "length" && arguments.is_empty();
        let length = match self.parts(self.ty(base)) {
            _ if self.is_error(base) => return self.invalid(span),
            Some((_, length)) if is_length => length,
            _ => {
                let text = self.text(name);
                let error = Diagnostic::error(
                    Code::NoSuchField,
                    name.span,
                    format!("{} has no `.{text}()`", self.described(base)),
                );
                return self.refuse(
                    error.hint(format!(
                        "GLSL has no methods; a function is called as in `{text}(value)`"
                    )),
                    span,
                );
            }
        };
        match self.shape(base) {
            Some(_) => self.cx.require(
                Since::desktop(420),
                name.span,
                "`.length()` on vectors and matrices",
            ),
            None => self
                .cx
                .require(Since::both(300, 120), name.span, "`.length()`"),
        }
        let length = self.add(ExprKind::Literal(length), Types::INT, span);
        if self.has_effects(base) {
            self.add(ExprKind::Sequence(vec![base, length]), Types::INT, span)
        } else {
            length
        }
    }

    fn has_effects(&self, id: ExprId) -> bool {
        let kind = &self.expressions[id].kind;
        let mut found = matches!(
            kind,
            ExprKind::Assign { .. } | ExprKind::Increment { .. } | ExprKind::Call(..)
        );
        kind.for_each_operand(|operand| found = found || self.has_effects(operand));
        found
    }

    /// The type that an index gives, and how many there are to pick from.
    pub(super) fn parts(&self, ty: TypeId) -> Option<(TypeId, u32)> {
        match self.types[ty] {
            Type::Array { element, length } => Some((element, length)),
            Type::Numeric(shape) if shape.is_matrix() => Some((
                Shape::vector(Scalar::Float, shape.rows).id(),
                shape.columns.into(),
            )),
            Type::Numeric(shape) if !shape.is_scalar() => {
                Some((Shape::vector(shape.scalar, 1).id(), shape.rows.into()))
            }
            _ => None,
        }
    }

    pub fn index(&mut self, base: ExprId, index: ExprId, close: Span) -> ExprId {
        let span = self.through(base, close);
        if self.any_error(&[base, index]) {
            return self.invalid(span);
        }
        let Some((part, length)) = self.parts(self.ty(base)) else {
            let message = format!(
                "{} has no parts for `[]` to pick from",
                self.described(base)
            );
            return self.refuse(
                Diagnostic::error(Code::NotIndexable, self.span(base), message),
                span,
            );
        };
        if ![Types::INT, Types::UINT].contains(&self.ty(index)) {
            let message = format!("an index must be `int`, not {}", self.described(index));
            return self.refuse(self.mismatch(index, Types::INT, message), span);
        }
        match self.integer(index) {
            Some(value) => self.check_constant_index(base, index, value, length),
            None if length == 0 => return self.refuse(self.missing_size(self.span(base)), span),
            None => self.check_varying_index(base, index),
        }
        self.add(ExprKind::Index(base, index), part, span)
    }

    fn check_constant_index(&mut self, base: ExprId, index: ExprId, value: i64, mut length: u32) {
        if let ExprKind::Variable(id) = self.expressions[base].kind {
            if let Some(implied) = self.implied_lengths.get_mut(&id) {
                *implied = (*implied).max(value.clamp(0, limits::SCALARS as i64) as u32 + 1);
                length = *implied;
            }
            if self.is_single_draw_buffer(id) && value > 0 {
                self.require_extension(Extension::DrawBuffers, self.span(index), "a second output");
            }
        }
        if !(0..i64::from(length)).contains(&value) {
            let message = format!("the index {value} is outside {}", self.described(base));
            let error = Diagnostic::error(Code::IndexOutOfRange, self.span(index), message);
            self.cx.tolerate(error.hint(format!(
                "its indices run from 0 to {}",
                length.saturating_sub(1)
            )));
        }
    }

    fn check_varying_index(&mut self, base: ExprId, index: ExprId) {
        if !self.cx.profile.strict {
            return;
        }
        let root = self.root(base).map(|id| &self.variables[id]);
        let is_array = self.shape(base).is_none();
        let is_whole = is_array && matches!(self.expressions[base].kind, ExprKind::Variable(_));
        let what = if !self.cx.version().is_modern() {
            return self.check_webgl_index(base, index);
        } else if matches!(
            self.types[self.types.innermost(self.ty(base))],
            Type::Sampler(_)
        ) {
            "samplers"
        } else if is_whole
            && root.is_some_and(|root| {
                root.block
                    .is_some_and(|block| self.blocks[block].instance.is_some())
            })
        {
            "blocks"
        } else if is_whole
            && self.cx.version().is_es()
            && root.is_some_and(|root| self.is_colour_output(root.storage))
        {
            "outputs"
        } else {
            return;
        };
        let message = format!(
            "in {}, an array of {what} needs a constant index",
            self.cx.version()
        );
        self.cx
            .strict_error(Code::IndexNotConstant, self.span(index), message);
    }

    pub(super) fn is_colour_output(&self, storage: Storage) -> bool {
        storage == Storage::Output && self.cx.stage == crate::Stage::Fragment
    }
}

/// The error is advice.
fn swizzle(text: &str, available: u8) -> Result<Swizzle, String> {
    let set = COMPONENT_NAMES.into_iter().find(|set| {
        text.chars()
            .all(|letter| set[..available.into()].contains(letter))
    });
    let Some(set) = set else {
        let [xyzw, rgba, stpq] = COMPONENT_NAMES.map(|set| &set[..available.into()]);
        return Err(format!(
            "use letters from just one of `{xyzw}`, `{rgba}` and `{stpq}`"
        ));
    };
    if text.len() > 4 {
        return Err("a swizzle has at most four letters".to_owned());
    }
    let mut components = [0; 4];
    for (component, letter) in components.iter_mut().zip(text.chars()) {
        *component = set.find(letter).unwrap_or(0) as u8;
    }
    Ok(Swizzle {
        components,
        length: text.len() as u8,
    })
}
