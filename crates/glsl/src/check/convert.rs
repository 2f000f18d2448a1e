//! Implicit conversions.

use shadewright_source::{Code, Diagnostic, Span};

use super::Checker;
use crate::lex::characters::continues_word;
use crate::profile::Since;
use crate::tree::{ExprId, ExprKind, Scalar, TypeId, UnaryOp};

/// The versions in which one scalar type turns into another unasked.
pub(super) fn implicit(from: Scalar, to: Scalar) -> Option<Since> {
    match (from, to) {
        (Scalar::Int | Scalar::Uint, Scalar::Float) => Some(Since::desktop(120)),
        (Scalar::Int, Scalar::Uint) => Some(Since::desktop(400)),
        _ => None,
    }
}

impl Checker<'_, '_> {
    pub(super) fn conversion(&self, from: TypeId, to: TypeId) -> Option<Since> {
        let (from, to) = (self.types.shape(from)?, self.types.shape(to)?);
        implicit(from.scalar, to.scalar).filter(|_| from.of(to.scalar) == to)
    }

    /// The value as type `to`, if any version would convert it.
    pub(super) fn convert(&mut self, value: ExprId, to: TypeId) -> Option<ExprId> {
        if self.ty(value) == to || self.is_error(value) || self.is_error_type(to) {
            return Some(value);
        }
        let since = self.conversion(self.ty(value), to)?;
        Some(self.convert_since(value, to, since))
    }

    /// As [`Self::convert`], but a value that does not convert is left as it is.
    pub(super) fn convert_argument(&mut self, value: ExprId, to: TypeId) -> ExprId {
        self.convert(value, to).unwrap_or(value)
    }

    pub(super) fn convert_since(&mut self, value: ExprId, to: TypeId, since: Since) -> ExprId {
        let span = self.span(value);
        if self.cx.lacks(since) {
            let (from, name) = (self.described(value), self.type_name(to));
            let message = format!(
                "{} does not turn {from} into `{name}` here by itself",
                self.cx.language()
            );
            let place = self.cx.sources.editable(span);
            let error = Diagnostic::error(Code::ImplicitConversion, place, message);
            self.cx.strict(match self.respelled(value, to) {
                Some((place, text)) => error.fix(format!("write `{text}`"), [(place, text)]),
                None => {
                    let is_bracketed = place == span && self.facts[value.index()].parenthesised;
                    let gap = if self.follows_word(place) { " " } else { "" };
                    let open = if is_bracketed { "" } else { "(" };
                    let mut edits = vec![(place.before(), format!("{gap}{name}{open}"))];
                    edits.extend((!is_bracketed).then(|| (place.after(), ")".to_owned())));
                    error.fix(format!("put `{name}(...)` around it"), edits)
                }
            });
        }
        self.add(ExprKind::Convert(value), to, span)
    }

    /// Whether a word put before it would join another, as in `return(1)`.
    fn follows_word(&self, span: Span) -> bool {
        let before = self.cx.sources[span.file].text().get(..span.start as usize);
        before.is_some_and(|text| text.ends_with(continues_word))
    }

    /// The same number as a literal of another type. One that is all of a macro is left alone,
    /// since other uses of the macro may need it as it is.
    fn respelled(&self, value: ExprId, to: TypeId) -> Option<(Span, String)> {
        let is_float = self.types.shape(to)?.scalar == Scalar::Float;
        let literal = match self.expressions[value].kind {
            ExprKind::Unary(UnaryOp::Negate, inner) if is_float => inner,
            _ => value,
        };
        let (ExprKind::Literal(bits), span) = (&self.expressions[literal].kind, self.span(literal))
        else {
            return None;
        };
        let sources = &self.cx.sources;
        let is_plain = [span, self.span(value)].map(|each| sources.editable(each) == each)
            == [true; 2]
            && sources.text(span) == (*bits as i32).to_string();
        is_plain.then(|| (span, format!("{bits}{}", if is_float { ".0" } else { "u" })))
    }

    /// The value as type `to`, or an error that says what needs that type.
    pub(super) fn coerce(
        &mut self,
        value: ExprId,
        to: TypeId,
        needs: impl FnOnce(&Self) -> String,
    ) -> ExprId {
        self.convert(value, to).unwrap_or_else(|| {
            let message = format!(
                "{} `{}`, but this is {}",
                needs(self),
                self.type_name(to),
                self.described(value)
            );
            self.refuse(self.mismatch(value, to, message), self.span(value))
        })
    }

    /// An error at a value of the wrong type, with advice on getting the right one.
    pub(super) fn mismatch(&self, value: ExprId, to: TypeId, message: String) -> Diagnostic {
        let error = Diagnostic::error(Code::TypeMismatch, self.span(value), message);
        let (Some(have), Some(want)) = (self.shape(value), self.types.shape(to)) else {
            return error;
        };
        let are_vectors = !have.is_matrix() && !want.is_matrix();
        let advice = if want.scalar == Scalar::Bool && want.is_scalar() {
            match have.scalar {
                Scalar::Bool => "use `any(...)` or `all(...)`",
                Scalar::Float => "compare it with something, as in `x != 0.0`",
                _ => "compare it with something, as in `x != 0`",
            }
            .to_owned()
        } else if are_vectors && have.rows > want.rows {
            format!(
                "pick the components to keep, as with `.{}`",
                &"xyzw"[..want.rows.into()]
            )
        } else if are_vectors && have.rows < want.rows && !have.is_scalar() {
            format!(
                "add the missing components, as in `{want}(value{})`",
                ", 1.0".repeat((want.rows - have.rows).into())
            )
        } else if are_vectors || have.is_matrix() && want.is_matrix() {
            format!("convert it with `{want}(...)`")
        } else {
            return error;
        };
        error.hint(advice)
    }
}
