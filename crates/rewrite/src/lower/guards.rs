//! Giving an operation an answer where GLSL leaves it to the driver.
//!
//! Inside the operation's domain a guard changes nothing.

use shadewright_glsl::tree::{BinaryOp, Builtin, ExprId, ExprKind, Scalar};
use shadewright_source::Span;

use super::helper::{Argument, define, define_on_lanes};
use crate::{Draft, Edit, Origin, Pass, Result};

const POWER: &str = "\
if (b == 0.0) return 1.0;
if (a < 0.0 && fract(b) > 0.0) return 0.0;
return pow(abs(a), b) * (a < 0.0 ? 1.0 - 2.0 * mod(b, 2.0) : 1.0);";

/// A call or a division that is to have an answer for every value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Guard {
    /// Where it starts in the author's text.
    pub place: Span,
    /// What it gives outside its domain. `None` is what mathematics suggests, where it does.
    pub answer: Option<f32>,
}

/// Guards those operations, with a note on each, and gives the places of those that it could.
pub fn guard(draft: &mut Draft, guards: &[Guard]) -> Result<Vec<Span>> {
    let mut done = Vec::new();
    if guards.is_empty() {
        return Ok(Vec::new());
    }
    draft.rewrite_once(|pass, _| {
        done.clear();
        let find = |span: Span| {
            let origin = (span.file == pass.file).then(|| pass.text.origin(span.start as usize))?;
            let mut all = guards.iter();
            all.find(|it| origin == Origin::Author(it.place.file, it.place.start))
        };
        for (id, expression) in pass.shader.expressions.iter() {
            let own = find(expression.span);
            let mut divide = |guard: Option<&Guard>, operand| {
                let guarded = guard.filter(|it| {
                    it.answer.is_none() && !pass.is_constant(id) && divisor(pass, operand).is_some()
                });
                done.extend(guarded.map(|it| (it.place, "division".to_owned())));
            };
            match &expression.kind {
                ExprKind::Binary(_, steps) => {
                    let all = steps.iter().filter(|it| it.op == BinaryOp::Div);
                    all.for_each(|it| divide(find(it.span), it.operand));
                }
                ExprKind::Assign {
                    op: Some(BinaryOp::Div),
                    value,
                    ..
                } => divide(own, *value),
                ExprKind::Builtin(function, list) => {
                    let guarded = own.filter(|it| call(pass, id, *function, list, it).is_some());
                    let name = |_| format!("`{}`", pass.tokens.text(pass.callee(id)));
                    done.extend(guarded.map(|it| it.place).zip(guarded.map(name)));
                }
                _ => {}
            }
        }
    })?;
    let mut places = Vec::new();
    for (place, what) in done {
        if !places.contains(&place) {
            let message = format!(
                "this {what} is given values for which GLSL has no answer, so the port guards it, \
                 and no driver can choose another picture"
            );
            draft.note(None, message);
            draft
                .notes
                .last_mut()
                .into_iter()
                .for_each(|it| it.span = Some(place));
            places.push(place);
        }
    }
    Ok(places)
}

fn divisor(pass: &Pass<'_>, id: ExprId) -> Option<()> {
    let argument = Argument::of(pass, id).filter(|it| it.shape.scalar == Scalar::Float)?;
    let shape = Some(argument.shape).filter(|it| !it.is_matrix())?;
    let helper = ("not_zero", "return a == 0.0 ? 1e-20 : a;");
    let name = define_on_lanes(pass, helper, shape, &[argument]);
    pass.edits(Edit::around(
        pass.place(pass.shader[id].span),
        name + "(",
        ")",
    ));
    Some(())
}

fn call(
    pass: &Pass<'_>,
    id: ExprId,
    function: Builtin,
    list: &[ExprId],
    guard: &Guard,
) -> Option<()> {
    use Builtin::*;
    let result = pass.shape(id).filter(|it| it.scalar == Scalar::Float)?;
    let arguments: Vec<_> = list
        .iter()
        .map(|&it| Argument::of(pass, it))
        .collect::<Option<_>>()?;
    let wrap = |before: &str, after: &str| {
        pass.edits(Edit::around(
            pass.place(pass.shader[list[0]].span),
            before,
            after,
        ));
        Some(())
    };
    let on_lanes = |helper: (&str, &str)| define_on_lanes(pass, helper, result, &arguments);
    let exponent = arguments.get(1).and_then(|it| it.bare.parse::<f32>().ok());
    let name = match (function, guard.answer) {
        (Pow, None) if exponent.is_some_and(|it| it > 0.0 && (it / 2.0).fract() == 0.0) => {
            return wrap("abs(", ")");
        }
        (Pow, None) if exponent.is_some_and(|it| it.fract() > 0.0) => {
            return wrap("max(", ", 0.0)");
        }
        (Sqrt, None) => return wrap("max(", ", 0.0)"),
        (Asin | Acos, None) => return wrap("clamp(", ", -1.0, 1.0)"),
        // A constant cannot call a function of the shader's.
        _ if pass.is_constant(id) => return None,
        (Pow, None) => on_lanes(("safe_pow", POWER)),
        (Mod, None) => on_lanes(("safe_mod", "return b == 0.0 ? a : mod(a, b);")),
        (Clamp, None) => on_lanes(("safe_clamp", "return min(max(a, b), c);")),
        (Normalize, None) => {
            let helper = ("safe_normalize", "return a == T(0.0) ? a : normalize(a);");
            define(pass, helper, result, &arguments, false)
        }
        (_, answer) => {
            let (answer, (name, fault)) = (answer?, outside_domain(function)?);
            let passed = if list.len() > 1 { "a, b" } else { "a" };
            let body = format!("return {fault} ? {answer:?} : {name}({passed});");
            define_on_lanes(pass, (&format!("safe_{name}"), &body), result, &arguments)
        }
    };
    pass.redirect(id, &name);
    Some(())
}

/// A function's name, and the test for arguments of which it gives no finite number.
fn outside_domain(function: Builtin) -> Option<(&'static str, &'static str)> {
    Some(match function {
        Builtin::Pow => ("pow", "a < 0.0"),
        Builtin::Sqrt => ("sqrt", "a < 0.0"),
        Builtin::InverseSqrt => ("inversesqrt", "a <= 0.0"),
        Builtin::Log => ("log", "a <= 0.0"),
        Builtin::Log2 => ("log2", "a <= 0.0"),
        Builtin::Asin => ("asin", "abs(a) > 1.0"),
        Builtin::Acos => ("acos", "abs(a) > 1.0"),
        Builtin::Atanh => ("atanh", "abs(a) >= 1.0"),
        Builtin::Acosh => ("acosh", "a < 1.0"),
        Builtin::Mod => ("mod", "b == 0.0"),
        Builtin::Atan2 => ("atan", "a == 0.0 && b == 0.0"),
        _ => return None,
    })
}
