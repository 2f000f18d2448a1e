//! Spelling out what only desktop drivers take for granted.

use std::collections::HashMap;

use shadewright_glsl::tree::{ExprId, ExprKind, Scalar, Storage, UnaryOp};
use shadewright_rewrite::{Draft, Edit, Pass, Result, text};

use crate::job::{Job, Language};

/// `1.0f`, `;` after a function, `{}` lists, swizzled scalars, and uniforms' initial values, which
/// the host sets instead.
pub(super) fn leniencies(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    for size in 2..=4 {
        draft.replace_word(&format!("mat{size}x{size}"), &format!("mat{size}"));
    }
    draft.respell(|_, tokens| {
        let numbers = tokens
            .iter()
            .filter(|it| it.is_number() && !it.text.starts_with("0x"));
        let suffixed = numbers.filter_map(|it| Some((it, it.text.strip_suffix(['f', 'F'])?)));
        let plain = suffixed.filter_map(|(token, digits)| match digits.contains(['.', 'e', 'E']) {
            true => {
                (job.language != Language::Modern).then(|| Edit::replace(token.range(), digits))
            }
            false => Some(Edit::replace(token.range(), format!("{digits}.0"))),
        });
        plain.collect()
    });
    let inactive = draft.parse()?.inactive();
    draft.respell(|text, tokens| {
        let items = tokens.items(&inactive);
        let empty = items
            .iter()
            .filter(|item| item.tokens.len() == 1 && item.tokens[0].text == ";");
        empty.map(|item| text.removal(item.range())).collect()
    });
    draft.rewrite(|pass, _| {
        let shader = &pass.shader;
        for (_, uniform) in pass
            .globals()
            .filter(|(_, it)| it.storage == Storage::Uniform)
        {
            if let Some(value) = uniform.initialiser {
                let value = pass.place(shader[value].span);
                let before = pass.tokens[pass.tokens.index_at(value.start) - 2].end();
                let length = pass.tokens.index_at(before) - 1;
                if let ("]", "[", shadewright_glsl::tree::Type::Array { length: count, .. }) = (
                    pass.tokens.text(length),
                    pass.tokens.text(length - 1),
                    shader[uniform.ty],
                ) {
                    pass.edit(Edit::insert(before - 1, count.to_string()));
                }
                pass.edit(Edit::replace(before..value.end, ""));
            }
        }
        for (_, expression) in shader.expressions.iter() {
            let name = || pass.type_name(expression.ty);
            match &expression.kind {
                ExprKind::Construct(_) if pass.sources.text(expression.span).starts_with('{') => {
                    let place = pass.spelled(expression.span);
                    let last = pass.tokens[pass.tokens.index_at(place.end - 1) - 1];
                    let end = if last.text == "," {
                        last.start
                    } else {
                        place.end - 1
                    };
                    pass.replace(
                        expression.span,
                        text![name(), "(", pass.text.slice(place.start + 1..end), ")"],
                    );
                }
                ExprKind::Swizzle(base, _) if shader.types.scalars(shader[*base].ty) == 1 => {
                    pass.replace(expression.span, text![name(), "(", pass.source(*base), ")"]);
                }
                _ => {}
            }
        }
    })
}

/// Makes every implicit conversion an explicit one.
pub(super) fn spell_out(draft: &mut Draft) -> Result<()> {
    draft.rewrite(|pass, _| {
        let all = pass.shader.expressions.iter();
        let converted = all.filter_map(|(_, expression)| match expression.kind {
            ExprKind::Convert(inner) => Some((inner, pass.shader.types.shape(expression.ty)?)),
            _ => None,
        });
        convert(
            pass,
            &converted
                .map(|(id, shape)| (id, shape.scalar))
                .collect::<Vec<_>>(),
        );
    })
}

/// Gives each expression that scalar type. A number is respelled where it stands, even in a
/// macro, unless some other use of it must stay as it is.
pub(crate) fn convert(pass: &Pass<'_>, wanted: &[(ExprId, Scalar)]) {
    let shader = &pass.shader;
    let literal = |id: ExprId| {
        let id = match shader[id].kind {
            ExprKind::Unary(UnaryOp::Negate, inner) => inner,
            _ => id,
        };
        let ExprKind::Literal(bits) = shader[id].kind else {
            return None;
        };
        let is_plain = pass.sources.text(shader[id].span) == (bits as i32).to_string();
        is_plain.then(|| shader[id].span.range())
    };
    let mut others = HashMap::<_, i32>::new();
    for (id, _) in shader
        .expressions
        .iter()
        .filter(|(_, it)| matches!(it.kind, ExprKind::Literal(_)))
    {
        literal(id)
            .into_iter()
            .for_each(|place| *others.entry(place).or_default() += 1);
    }
    for &(id, _) in wanted.iter().filter(|(_, scalar)| *scalar == Scalar::Float) {
        literal(id)
            .into_iter()
            .for_each(|place| *others.entry(place).or_default() -= 1);
    }
    let tests = pass
        .tokens
        .directives()
        .filter(|it| matches!(it.name, "if" | "elif"));
    let tested: Vec<_> = tests
        .flat_map(|it| it.rest)
        .map(|token| token.text)
        .collect();
    for &(id, scalar) in wanted {
        let is_tested = pass
            .sources
            .expansions(shader[id].span)
            .any(|it| tested.contains(&pass.sources.text(it.name)));
        match literal(id)
            .filter(|place| scalar == Scalar::Float && others[place] == 0 && !is_tested)
        {
            Some(place) => pass.edit(Edit::replace(
                place.clone(),
                text![pass.text.slice(place), ".0"],
            )),
            None => {
                let Some(mut shape) = shader.types.shape(shader[id].ty) else {
                    continue;
                };
                shape.scalar = scalar;
                pass.replace(
                    shader[id].span,
                    text![shape.to_string(), "(", pass.bare(id), ")"],
                );
            }
        }
    }
}
