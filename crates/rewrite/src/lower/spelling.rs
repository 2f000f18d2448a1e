//! Spelling out what only desktop drivers take for granted.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use shadewright_glsl::tree::{ExprId, ExprKind, Scalar, Shape, Type, UnaryOp, VariableId};

use crate::pass::Pass;
use crate::text;
use crate::text::Edit;

/// Writes a `{}` list as a constructor.
pub fn brace_list(pass: &Pass<'_>, id: ExprId) -> Option<()> {
    let own = &pass.shader[id];
    let is_list =
        matches!(own.kind, ExprKind::Construct(_)) && pass.sources.text(own.span).starts_with('{');
    let place = is_list.then(|| pass.spelled(own.span))?;
    let [.., last, close] = pass.tokens.within(place.clone()) else {
        return None;
    };
    let end = if last.text == "," {
        last.start
    } else {
        close.start
    };
    pass.replace(
        own.span,
        text![
            pass.type_name(own.ty),
            "(",
            pass.text.slice(place.start + 1..end),
            ")"
        ],
    );
    Some(())
}

/// Writes `x.xxx` of a scalar as a constructor.
pub fn scalar_swizzle(pass: &Pass<'_>, id: ExprId) -> Option<()> {
    let own = &pass.shader[id];
    let ExprKind::Swizzle(base, _) = own.kind else {
        return None;
    };
    let new = || text![pass.type_name(own.ty), "(", pass.source(base), ")"];
    pass.shape(base)?
        .is_scalar()
        .then(|| pass.replace(own.span, new()))
}

/// The edits that leave a uniform without its initial value.
pub fn uniform_initialiser(pass: &Pass<'_>, id: VariableId) -> Option<Vec<Edit>> {
    let (uniform, tokens) = (&pass.shader[id], pass.tokens);
    let value = pass.place(pass.shader[uniform.initialiser?].span);
    let (start, equals) = (
        pass.place(uniform.declaration).start,
        tokens.index_at(value.start).checked_sub(1)?,
    );
    (tokens.text(equals) == "=").then_some(())?;
    let mut edits = vec![Edit::replace(tokens[equals - 1].end()..value.end, "")];
    if let Type::Array { length, .. } = pass.shader[uniform.ty] {
        let mut pairs = tokens.within(start..value.start).windows(2);
        let empty = pairs.rfind(|it| (it[0].text, it[1].text) == ("[", "]"));
        edits.extend(empty.map(|it| Edit::insert(it[1].start, length.to_string())));
    }
    Some(edits)
}

/// The bytes of a plain whole number, which may have a minus before it and may be in a macro.
fn literal(pass: &Pass<'_>, id: ExprId) -> Option<Range<usize>> {
    let own = match pass.shader[id].kind {
        ExprKind::Unary(UnaryOp::Negate, inner) => &pass.shader[inner],
        _ => &pass.shader[id],
    };
    let is_plain = |bits| pass.sources.text(own.span) == (bits as i32).to_string();
    matches!(own.kind, ExprKind::Literal(bits) if is_plain(bits)).then(|| own.span.range())
}

/// Gives each expression that scalar type. A number is respelled where it stands, even in a
/// macro, unless some other use of it must stay as it is.
pub fn convert(pass: &Pass<'_>, wanted: &[(ExprId, Scalar)]) {
    let shader = &pass.shader;
    let mut others = HashMap::<_, i32>::new();
    let all = shader
        .expressions
        .iter()
        .filter(|(_, it)| matches!(it.kind, ExprKind::Literal(_)));
    let floats = wanted.iter().filter(|it| it.1 == Scalar::Float);
    for (id, count) in all.map(|it| (it.0, 1)).chain(floats.map(|it| (it.0, -1))) {
        if let Some(place) = literal(pass, id) {
            *others.entry(place).or_default() += count;
        }
    }
    let tests = pass
        .tokens
        .directives()
        .filter(|it| matches!(it.name, "if" | "elif"));
    let tested: HashSet<_> = tests
        .flat_map(|it| it.rest)
        .map(|token| token.text)
        .collect();
    for &(id, scalar) in wanted {
        let mut macros = pass.sources.expansions(shader[id].span);
        let is_free = !macros.any(|it| tested.contains(pass.sources.text(it.name)));
        let place =
            literal(pass, id).filter(|it| scalar == Scalar::Float && others[it] == 0 && is_free);
        match (place, pass.shape(id)) {
            (Some(place), _) => pass.overwrite(place.clone(), text![pass.text.slice(place), ".0"]),
            (None, Some(shape)) => {
                let name = Shape { scalar, ..shape }.to_string();
                pass.replace(shader[id].span, text![name, "(", pass.bare(id), ")"]);
            }
            (None, None) => {}
        }
    }
}
