//! The value that a place is in.

use std::cmp::Reverse;

use shadewright_glsl::Referent;
use shadewright_glsl::tree::ExprKind;
use shadewright_source::Span;

use crate::view::open_function;
use crate::{Document, Expression};

impl Document<'_> {
    /// The smallest value of numbers under an offset: a variable, a call or an operator's result.
    /// On the name in a declaration, that variable.
    pub fn expression_at(&self, at: usize) -> Option<Expression> {
        let (view, offset) = self.cursor(at)?;
        let (tree, sources) = (view.tree(), view.sources());
        let is_under = |it: &Span| it.file == view.file && it.range().contains(&offset);
        let declared = view.word_at(offset).and_then(|it| view.mention(&it.token));
        let declared = declared.filter(|it| it.declares && it.span.expansion == 0);
        let (span, ty) = match declared.map(|it| (it.span, it.referent)) {
            Some((span, Referent::Variable(id))) => (span, tree[id].ty),
            Some(_) => return None,
            None => {
                let all = tree.expressions.iter();
                let all = all.filter(|it| !matches!(it.1.kind, ExprKind::Convert(_)));
                let all = all.map(|(id, it)| (id, sources.outermost(it.span), it.ty));
                // Of those that one macro stands for, the last is the whole.
                let rank = |it: &(shadewright_glsl::tree::ExprId, Span, _)| {
                    (it.1.range().len(), Reverse(it.0.index()))
                };
                let (_, span, ty) = all.filter(|it| is_under(&it.1)).min_by_key(rank)?;
                (span, ty)
            }
        };
        tree.types.shape(ty)?;
        Some(Expression {
            input: view.shader.recipe.drawn_by().clone(),
            stage: view.stage_in(open_function(&view.code_before(offset))),
            range: self.range(view, span.range())?,
            text: sources.text(span).into(),
            ty: tree.types.name(ty),
            location: sources.location(span),
            bytes: span.range(),
        })
    }
}
