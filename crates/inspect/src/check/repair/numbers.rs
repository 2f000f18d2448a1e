//! Integers where GLSL ES 1.00 wants floats, and other things that it spells otherwise.

use std::collections::HashSet;

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{Builtin, ExprId, ExprKind, Scalar, Shape};

use super::{Repair, Site, insert};

fn converted(stage: &Shader) -> HashSet<ExprId> {
    let all = stage.expressions.iter();
    let inner = all.filter_map(|(_, expression)| match expression.kind {
        ExprKind::Convert(inner) => Some(inner),
        _ => None,
    });
    inner.collect()
}

/// Whether a macro also puts the same text where it stays an integer, and may divide as one.
pub(super) fn is_needed_as_integer(site: &Site<'_>) -> bool {
    site.stages().into_iter().any(|stage| {
        let copies = stage.expressions.iter().filter(|(_, expression)| {
            let place = site.compiled.sources.editable(expression.span);
            let shape = stage.types.shape(expression.ty);
            site.spelled(place).as_ref() == Some(&site.at)
                && shape.is_some_and(|shape| shape.scalar == Scalar::Int)
        });
        let copies: Vec<_> = copies.map(|(id, _)| id).collect();
        copies.len() > 1 && !converted(stage).is_superset(&copies.into_iter().collect())
    })
}

/// `max(a, b)` of integers, through the function for floats.
pub(super) fn through_floats(site: &Site<'_>) -> Option<Repair> {
    use Builtin::{Abs, Clamp, Max, Min, Sign};
    let name = &site.text()[site.at.clone()];
    ["abs", "sign", "min", "max", "clamp"]
        .contains(&name)
        .then_some(())?;
    let (stage, id, arguments) = site.stages().into_iter().find_map(|stage| {
        // Inner expressions come first.
        stage
            .expressions
            .iter()
            .find_map(|(id, call)| match &call.kind {
                ExprKind::Builtin(Abs | Sign | Min | Max | Clamp, list)
                    if site.is_in(call.span) =>
                {
                    Some((stage, id, list))
                }
                _ => None,
            })
    })?;
    let as_floats = |id: ExprId| {
        let shape = stage.types.shape(stage[id].ty)?;
        (shape.scalar == Scalar::Int).then_some(Shape::vector(Scalar::Float, shape.rows))
    };
    let mut edits = Vec::new();
    let mut end = site.at.end;
    for &argument in arguments {
        let (bytes, floats) = (site.bytes(stage[argument].span)?, as_floats(argument)?);
        (bytes.start > end).then_some(())?;
        end = bytes.end;
        let text = &site.text()[bytes.clone()];
        if text
            .parse::<i32>()
            .is_ok_and(|number| number.to_string() == text)
        {
            edits.push(insert(end, ".0"));
        } else {
            edits.extend([insert(bytes.start, format!("{floats}(")), insert(end, ")")]);
        }
    }
    if !converted(stage).contains(&id) {
        let close = end + site.text()[end..].find(')')? + 1;
        let integers = stage.types.name(stage[id].ty);
        edits.extend([
            insert(site.at.start, format!("{integers}(")),
            insert(close, ")"),
        ]);
    }
    Repair::new("give it floats", edits)
}

/// `mat2x2` as `mat2`.
pub(super) fn square(site: &Site<'_>) -> Option<Repair> {
    let word = &site.text()[site.at.clone()];
    let short = word
        .get(..4)
        .filter(|_| ["mat2x2", "mat3x3", "mat4x4"].contains(&word))?;
    Repair::new(
        format!("write `{short}`"),
        [(site.at.clone(), short.into())],
    )
}

/// An array's `.length()` as its number.
pub(super) fn length(site: &Site<'_>) -> Option<Repair> {
    let mut all = site
        .stages()
        .into_iter()
        .flat_map(|stage| stage.expressions.iter());
    let (span, length) = all.find_map(|(_, expression)| match expression.kind {
        ExprKind::Literal(length) if site.is_in(expression.span) => Some((expression.span, length)),
        _ => None,
    })?;
    let bytes = site
        .bytes(span)
        .filter(|bytes| site.text()[bytes.clone()].ends_with(".length()"))?;
    Repair::new(format!("write `{length}`"), [(bytes, length.to_string())])
}

/// Drops the `const` from a variable whose value is not a constant.
pub(super) fn drop_const(site: &Site<'_>) -> Option<Repair> {
    let (stage, variable) = site.variable(|each| each.is_const && site.is_in(each.declaration))?;
    site.is_in(stage[variable.initialiser?].span)
        .then_some(())?;
    let mut words = site.words(site.bytes(variable.declaration)?);
    let (place, _) = words.next().filter(|(_, word)| *word == "const")?;
    Repair::new(
        "remove `const`",
        [(place.start..words.next()?.0.start, String::new())],
    )
}
