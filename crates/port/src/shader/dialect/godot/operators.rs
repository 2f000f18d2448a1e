//! Operators, numbers and built-in calls in the forms that every release of Godot reads rightly.

use shadewright_glsl::tree::{BinaryOp, Builtin, ExprId, ExprKind, Step, UnaryOp};
use shadewright_rewrite::{Draft, Edit, Pass, Result, Text, Token, Tokens, text};

pub(super) fn settle(draft: &mut Draft, is_3: bool) -> Result<()> {
    draft.rewrite(|pass, _| {
        for (id, expression) in pass.shader.expressions.iter() {
            match &expression.kind {
                ExprKind::Builtin(function, arguments) => {
                    if let Some(formula) = geometry(pass, *function, arguments) {
                        pass.replace(expression.span, formula);
                    }
                }
                ExprKind::Binary(first, steps) if steps.iter().any(|it| it.op.symbol() == "^^") => {
                    _ = unequal(pass, *first, steps);
                }
                &ExprKind::Unary(UnaryOp::Negate, own)
                    if pass.shape(id).is_some_and(|it| it.is_matrix()) =>
                {
                    pass.replace(expression.span, text!["(", pass.operand(own), " * -1.0)"]);
                }
                _ => operands(pass, id, is_3),
            }
        }
    })?;
    draft.respell(|_, tokens| {
        let edit = |token: &Token<'_>| {
            let has_capital = token.text.contains('E') && !token.text.contains(['x', 'X']);
            let new = unsigned(token.text).or_else(|| decimal(token.text));
            let new = new.filter(|_| is_3);
            let new = new.or_else(|| has_capital.then(|| token.text.replace('E', "e")))?;
            Some(Edit::replace(token.range(), new))
        };
        tokens
            .iter()
            .filter(|token| token.is_number())
            .filter_map(edit)
            .collect()
    });
    while draft.respell(|text, tokens| offset(text, tokens).into_iter().collect()) {}
    Ok(())
}

/// Godot has these only for vectors, and `reflect` and `refract` only for `vec3`. In a formula, a
/// capital is an argument that needs no brackets.
fn geometry(pass: &Pass<'_>, function: Builtin, arguments: &[ExprId]) -> Option<Text> {
    let formula = match (function, pass.shape(*arguments.first()?)?.components()) {
        (Builtin::Length, 1) => "abs(A)",
        (Builtin::Normalize, 1) => "sign(A)",
        (Builtin::Distance, 1) => "abs(a - b)",
        (Builtin::Dot, 1) => "(a * b)",
        (Builtin::Reflect, 2) => "reflect(vec3(A, 0.0), vec3(B, 0.0)).xy",
        (Builtin::Refract, 2) => "refract(vec3(A, 0.0), vec3(B, 0.0), C).xy",
        _ => return None,
    };
    Some(Text::filled(formula, |word| match word.as_bytes() {
        [letter @ b'a'..=b'c'] => Some(pass.operand(arguments[usize::from(letter - b'a')])),
        [letter @ b'A'..=b'C'] => Some(pass.bare(arguments[usize::from(letter - b'A')])),
        _ => None,
    }))
}

/// No look-up takes an offset, so the first that does has it added to its coordinate.
fn offset(text: &Text, tokens: &Tokens<'_>) -> Option<Edit> {
    (0..tokens.len()).find_map(|at| {
        let name = tokens.text(at).strip_suffix("Offset")?;
        let place = match name {
            "texture" => 2,
            "textureLod" | "texelFetch" => 3,
            _ => return None,
        };
        let (runs, close) = tokens.call(at).filter(|it| it.0.len() > place)?;
        let mut all = Vec::from_iter(runs.into_iter().map(|run| text.slice(tokens.bytes(run))));
        let texels = all.remove(place);
        let size = text!["vec2(textureSize(", all[0].clone(), ", 0))"];
        let shift = match name {
            "texelFetch" => text!["(", texels, ")"],
            _ => text!["vec2(", texels, ") / ", size],
        };
        all[1] = text!["(", all[1].clone(), ") + ", shift];
        let call = text![name, "(", Text::join(all, ", "), ")"];
        Some(Edit::replace(tokens.bytes(at..close + 1), call))
    })
}

/// There is no `^^`.
fn unequal(pass: &Pass<'_>, first: ExprId, steps: &[Step]) -> Option<()> {
    let place = |id: ExprId| pass.place(pass.shader[id].span);
    let at = steps.iter().position(|it| it.op.symbol() == "^^")?;
    let (start, right) = (place(first).start, steps[at].operand);
    let left = match steps[..at].last().map(|it| place(it.operand).end) {
        None => pass.operand(first),
        Some(end) => text!["(", pass.text.slice(start..end), ")"],
    };
    let new = text![left, " != ", pass.operand(right)];
    pass.overwrite(start..place(right).end, new);
    Some(())
}

fn operands(pass: &Pass<'_>, id: ExprId, is_3: bool) {
    let shader = &pass.shader;
    let is_bitwise = |op| matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
    // A vector's bits cannot meet a scalar's.
    let widen = |operand: ExprId, ty| {
        if shader[operand].ty != ty && shader.types.scalars(shader[operand].ty) == 1 {
            pass.replace(
                shader[operand].span,
                text![pass.type_name(ty), "(", pass.bare(operand), ")"],
            );
        }
    };
    match &shader[id].kind {
        ExprKind::Assign {
            op: Some(op),
            value,
            ..
        } if is_bitwise(*op) && is_3 => widen(*value, shader[id].ty),
        ExprKind::Binary(first, steps) => {
            if is_bitwise(steps[0].op) {
                widen(*first, steps[0].ty);
            }
            for step in steps {
                match (step.op, &shader[step.operand].kind) {
                    (op, _) if is_bitwise(op) => widen(step.operand, step.ty),
                    // It would hand the driver `a--1.0`.
                    (BinaryOp::Sub, &ExprKind::Unary(UnaryOp::Negate, inner)) if is_3 => {
                        let whole =
                            pass.place(step.span).start..pass.place(shader[step.operand].span).end;
                        pass.overwrite(whole, text!["+ ", pass.operand(inner)]);
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// Godot 3.2 reads `7u` as an `int`.
fn unsigned(number: &str) -> Option<String> {
    let digits = number.strip_suffix(['u', 'U'])?;
    let value = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u32::from_str_radix(hex, 16),
        None => digits.parse(),
    };
    Some(match value.ok()? {
        small @ ..=0x7fff_ffff => format!("uint({small})"),
        large => format!("(uint({}) * uint(2) + uint({}))", large / 2, large % 2),
    })
}

/// Godot 3.2 takes the `f` in `0xff` for a float's.
fn decimal(number: &str) -> Option<String> {
    let hex = number.strip_prefix("0x").or(number.strip_prefix("0X"))?;
    Some(match u32::from_str_radix(hex, 16).ok()?.cast_signed() {
        positive @ 0.. => positive.to_string(),
        negative => format!("(-{} - 1)", !negative),
    })
}
