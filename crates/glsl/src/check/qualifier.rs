//! Qualifiers: which may stand together, and in what order.

use shadewright_source::{Code, Diagnostic, Span};

use super::Checker;
use crate::lex::{Keyword, Symbol};
use crate::profile::Since;
use crate::tree::{ExprId, Interpolation, Packing, Precision};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Qualifier {
    Layout,
    Invariant,
    Interpolation(Interpolation),
    Centroid,
    Const,
    /// `uniform`, `attribute`, `varying`, `in`, `out` or `inout`.
    Storage(Keyword),
    Precision(Precision),
}

impl Qualifier {
    pub fn of(keyword: Keyword) -> Option<Self> {
        use Keyword::*;
        Some(match keyword {
            Layout => Self::Layout,
            Invariant => Self::Invariant,
            Interpolation(interpolation) => Self::Interpolation(interpolation),
            Centroid => Self::Centroid,
            Const => Self::Const,
            Uniform | Attribute | Varying | In | Out | InOut => Self::Storage(keyword),
            Precision(precision) => Self::Precision(precision),
            _ => return None,
        })
    }

    /// Its place in the order that GLSL asks for. A declaration has at most one of each rank.
    fn rank(self) -> u8 {
        match self {
            Self::Layout => 0,
            Self::Invariant => 1,
            Self::Interpolation(_) => 2,
            Self::Centroid => 3,
            Self::Const => 4,
            Self::Storage(_) => 5,
            Self::Precision(_) => 6,
        }
    }
}

/// What `layout(...)` says.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    pub location: Option<u32>,
    pub packing: Option<Packing>,
    pub row_major: Option<bool>,
}

impl Layout {
    pub fn or(self, outer: Self) -> Self {
        Self {
            packing: self.packing.or(outer.packing),
            row_major: self.row_major.or(outer.row_major),
            ..self
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Qualifiers {
    written: Vec<(Qualifier, Span)>,
    pub(super) layout: Layout,
    pub storage: Option<Keyword>,
    pub(super) precision: Option<Precision>,
    pub(super) interpolation: Option<Interpolation>,
}

impl Qualifiers {
    pub fn has(&self, wanted: Qualifier) -> bool {
        self.span(wanted).is_some()
    }

    pub fn has_precision(&self) -> bool {
        self.precision.is_some()
    }

    pub fn is_only(&self, wanted: Qualifier) -> bool {
        self.written.len() == 1 && self.has(wanted)
    }

    pub(super) fn span(&self, wanted: Qualifier) -> Option<Span> {
        self.written
            .iter()
            .find(|written| written.0 == wanted)
            .map(|written| written.1)
    }
}

impl Checker<'_, '_> {
    pub fn add_qualifier(&mut self, qualifiers: &mut Qualifiers, qualifier: Qualifier, span: Span) {
        if let Some((rival, _)) = qualifiers
            .written
            .iter_mut()
            .find(|written| written.0.rank() == qualifier.rank())
        {
            let error = Diagnostic::error(
                Code::BadQualifier,
                span,
                "this repeats or contradicts an earlier qualifier",
            );
            match (*rival, qualifier) {
                (Qualifier::Storage(Keyword::In), Qualifier::Storage(Keyword::Out)) => {
                    *rival = Qualifier::Storage(Keyword::InOut);
                    qualifiers.storage = Some(Keyword::InOut);
                    self.cx.tolerate(error.hint("write `inout`"));
                }
                _ if *rival == qualifier => self.cx.strict(error),
                _ => self.cx.report(error),
            }
            return;
        }
        if let Some(&(_, early)) = qualifiers
            .written
            .iter()
            .find(|written| written.0.rank() > qualifier.rank())
            && self.cx.lacks(Since::both(310, 420))
        {
            let [this, early] = [span, early].map(|span| self.cx.sources.text(span));
            self.cx.strict_error(
                Code::QualifierOrder,
                span,
                format!("`{this}` must come before `{early}`"),
            );
        }
        self.check_grammar_qualifier(&qualifiers.written, qualifier, span);
        match qualifier {
            Qualifier::Storage(keyword) => qualifiers.storage = Some(keyword),
            Qualifier::Precision(precision) => qualifiers.precision = Some(precision),
            Qualifier::Interpolation(kind) => qualifiers.interpolation = Some(kind),
            _ => {}
        }
        qualifiers.written.push((qualifier, span));
    }

    pub fn add_layout(
        &mut self,
        qualifiers: &mut Qualifiers,
        word: Symbol,
        span: Span,
        value: Option<ExprId>,
    ) {
        let value = value.map(|value| {
            self.required_integer(value, "a layout's value")
                .unwrap_or(0)
        });
        if matches!(&self.cx.names[word], "shared" | "packed") {
            self.refuse_in_webgl(span, "this layout", "use `std140`");
        }
        let layout = &mut qualifiers.layout;
        match (&self.cx.names[word], value) {
            ("location", Some(location)) => match u16::try_from(location) {
                Ok(location) => layout.location = Some(location.into()),
                Err(_) => self.cx.error(
                    Code::BadQualifier,
                    span,
                    format!("there is no location {location}"),
                ),
            },
            ("shared", None) => layout.packing = Some(Packing::Shared),
            ("packed", None) => layout.packing = Some(Packing::Packed),
            ("std140", None) => layout.packing = Some(Packing::Std140),
            ("row_major", None) => layout.row_major = Some(true),
            ("column_major", None) => layout.row_major = Some(false),
            ("binding" | "set", Some(_)) => {
                self.cx
                    .require(Since::both(310, 420), span, "bindings in the shader")
            }
            ("index", Some(0)) => {}
            (text, _) => {
                let error = Diagnostic::error(
                    Code::BadQualifier,
                    span,
                    format!("the layout `{text}` is not supported"),
                );
                self.cx.report(error.hint("the layouts are `location = N`, `std140`, `shared`, `packed`, `row_major` and `column_major`"));
            }
        }
    }

    /// Reports the qualifiers that cannot be used on `what`.
    pub(super) fn allow_only(
        &mut self,
        qualifiers: &Qualifiers,
        what: &str,
        allowed: impl Fn(Qualifier) -> bool,
    ) {
        for &(qualifier, span) in &qualifiers.written {
            if !matches!(qualifier, Qualifier::Precision(_)) && !allowed(qualifier) {
                let message = format!("`{}` cannot be used on {what}", self.cx.sources.text(span));
                let error = Diagnostic::error(Code::BadQualifier, span, message);
                // Only these say where a value lives; the rest can be ignored.
                if matches!(qualifier, Qualifier::Storage(_)) {
                    self.cx.report(error)
                } else {
                    self.cx.tolerate(error)
                }
            }
        }
    }
}
