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
                &ExprKind::Unary(UnaryOp::Negate, matrix)
                    if pass
                        .shader
                        .types
                        .shape(expression.ty)
                        .is_some_and(|it| it.is_matrix()) =>
                {
                    pass.replace(
                        expression.span,
                        text!["(", pass.operand(matrix), " * -1.0)"],
                    );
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

/// Godot has these only for vectors, and `reflect` and `refract` only for `vec3`.
fn geometry(pass: &Pass<'_>, function: Builtin, arguments: &[ExprId]) -> Option<Text> {
    let lanes = pass
        .shader
        .types
        .scalars(pass.shader[*arguments.first()?].ty);
    Some(match (function, arguments, lanes) {
        (Builtin::Length, &[x], 1) => text!["abs(", pass.bare(x), ")"],
        (Builtin::Normalize, &[x], 1) => text!["sign(", pass.bare(x), ")"],
        (Builtin::Distance, &[a, b], 1) => {
            text!["abs(", pass.operand(a), " - ", pass.operand(b), ")"]
        }
        (Builtin::Dot, &[a, b], 1) => text!["(", pass.operand(a), " * ", pass.operand(b), ")"],
        (Builtin::Reflect, &[ray, normal], 2) => {
            text![
                "reflect(vec3(",
                pass.bare(ray),
                ", 0.0), vec3(",
                pass.bare(normal),
                ", 0.0)).xy"
            ]
        }
        (Builtin::Refract, &[ray, normal, ratio], 2) => text![
            "refract(vec3(",
            pass.bare(ray),
            ", 0.0), vec3(",
            pass.bare(normal),
            ", 0.0), ",
            pass.bare(ratio),
            ").xy"
        ],
        _ => return None,
    })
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
        let mut all: Vec<_> = runs
            .into_iter()
            .map(|run| text.slice(tokens.bytes(run)))
            .collect();
        let texels = all.remove(place);
        let shift = match name {
            "texelFetch" => text!["(", texels, ")"],
            _ => text![
                "vec2(",
                texels,
                ") / vec2(textureSize(",
                all[0].clone(),
                ", 0))"
            ],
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
    let left = match at.checked_sub(1) {
        None => pass.operand(first),
        Some(before) => text![
            "(",
            pass.text.slice(start..place(steps[before].operand).end),
            ")"
        ],
    };
    pass.edit(Edit::replace(
        start..place(right).end,
        text![left, " != ", pass.operand(right)],
    ));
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
                        pass.edit(Edit::replace(whole, text!["+ ", pass.operand(inner)]));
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
