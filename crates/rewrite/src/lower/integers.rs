//! `%` and the operators on bits, which GLSL ES 1.00 lacks, as arithmetic on `int`s of either sign.

use shadewright_glsl::tree::{BinaryOp, ExprId, ExprKind, Scalar, Shape, UnaryOp};

use super::helper::{Argument, call_on_lanes, formula};
use crate::pass::Pass;
use crate::text;
use crate::text::Text;
use crate::tree::{has_effects, parts};

/// Halving, rounded down, ends at 0 or -1, whose bits are all alike.
const BITS: &str = "\
T result = 0, bit = 1;
for (int i = 0; i < 31; i++) {
    if (a >= -1 && a <= 0 && b >= -1 && b <= 0) break;
    bool in_a = a != a / 2 * 2, in_b = b != b / 2 * 2;
    if (in_a TEST in_b) result += bit;
    a = (a - int(in_a)) / 2;
    b = (b - int(in_b)) / 2;
    bit *= 2;
}
return (a < 0) TEST (b < 0) ? result - bit : result;";

/// A driver's `exp2` need not be exact, and 2 to the power of 31 is no `int`.
const SHIFT: &str = "\
for (int i = 0; i < 31; i++) {
    if (i >= b) break;
    a = STEP;
}
return a;";

fn is_missing(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Rem | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
}

/// A number that is written out here. One with a name may be changed later, or by another build.
fn literal(pass: &Pass<'_>, id: ExprId) -> Option<u32> {
    match pass.shader[id].kind {
        ExprKind::Literal(bits) if pass.shader[id].span.expansion == 0 => Some(bits),
        _ => None,
    }
}

/// 2 to the power of a shift's count.
fn power(pass: &Pass<'_>, count: ExprId) -> Option<Argument> {
    let own = Argument::of(pass, count)?;
    let (shape, floats) = (own.shape, Shape::vector(Scalar::Float, own.shape.rows));
    let bare = match literal(pass, count) {
        Some(count) => 1_i32
            .checked_shl(count)
            .filter(|&it| it > 0)?
            .to_string()
            .into(),
        None => text![
            format!("{shape}(exp2({floats}("),
            own.bare.clone(),
            ")) + 0.5)"
        ],
    };
    Some(Argument {
        operand: bare.clone(),
        bare,
        ..own
    })
}

fn operation(
    pass: &Pass<'_>,
    op: BinaryOp,
    shape: Shape,
    left: Argument,
    right: ExprId,
) -> Option<Text> {
    let (number, own) = (literal(pass, right), Argument::of(pass, right)?);
    let is_signed = [shape, own.shape].iter().all(|it| it.scalar == Scalar::Int);
    is_signed.then_some(())?;
    let by_size = |scalar, vector| if shape.is_scalar() { scalar } else { vector };
    let mask =
        number.filter(|&it| (1..i32::MAX as u32).contains(&it) && (it + 1).is_power_of_two());
    let both = |left: Argument, right: Argument| [left.converted(shape), right.converted(shape)];
    // A constant must stay one, since it may be an array's length.
    let has_power = number.map_or(left.is_constant && own.is_constant, |it| it < 31);
    let shift = |name, step, left, own| {
        call_on_lanes(
            pass,
            (name, &SHIFT.replace("STEP", step)),
            shape,
            &[left, own],
        )
    };
    Some(match (op, mask) {
        (BinaryOp::Rem, _) => formula(
            pass,
            ("remainder", "a - a / b * b"),
            shape,
            &both(left, own),
            |it| it.is_simple,
        ),
        (BinaryOp::ShiftLeft, _) if !has_power => shift("shift_left", "a * 2", left, own),
        (BinaryOp::ShiftLeft, _) => {
            text!["(", left.operand, " * ", power(pass, right)?.operand, ")"]
        }
        (BinaryOp::ShiftRight, _) if number == Some(31) && shape.is_scalar() => {
            text!["(-int(", left.operand, " < 0))"]
        }
        (BinaryOp::ShiftRight, _) if !has_power => {
            shift("shift_right", "a / 2 - int(a / 2 * 2 > a)", left, own)
        }
        (BinaryOp::ShiftRight, _) => {
            let down = by_size(
                "a / b - T(a / b * b > a)",
                "a / b - T(greaterThan(a / b * b, a))",
            );
            let arguments = both(left, power(pass, right)?);
            formula(pass, ("divide_down", down), shape, &arguments, |it| {
                it.is_constant
            })
        }
        (BinaryOp::BitAnd, Some(mask)) => {
            let low = by_size(
                "a - (a / b - T(a / b * b > a)) * b",
                "a - (a / b - T(greaterThan(a / b * b, a))) * b",
            );
            let arguments = both(
                left,
                Argument::constant(own.shape, (mask + 1).to_string().into()),
            );
            formula(pass, ("wrap_around", low), shape, &arguments, |it| {
                it.is_constant
            })
        }
        _ => {
            let (name, test) = match op {
                BinaryOp::BitAnd => ("bit_and", "&&"),
                BinaryOp::BitOr => ("bit_or", "||"),
                _ => ("bit_xor", "!="),
            };
            call_on_lanes(
                pass,
                (name, &BITS.replace("TEST", test)),
                shape,
                &[left, own],
            )
        }
    })
}

/// Rewrites such an operator, unless it works on `uint`s, for which an `int` may be too small.
pub fn integer_operator(pass: &Pass<'_>, id: ExprId) -> Option<()> {
    let shader = &pass.shader;
    let place = |id: ExprId| pass.place(shader[id].span);
    match &shader[id].kind {
        ExprKind::Unary(UnaryOp::BitNot, inner) if pass.shape(id)?.scalar == Scalar::Int => {
            pass.replace(shader[id].span, text!["(-1 - ", pass.operand(*inner), ")"]);
        }
        ExprKind::Binary(first, steps) => {
            // The last such step takes all that is before it as its left side.
            let at = steps.iter().rposition(|step| is_missing(step.op))?;
            let (start, step) = (place(*first).start, steps[at]);
            let mut left = Argument::of(pass, *first)?;
            for before in &steps[..at] {
                let own = Argument::of(pass, before.operand)?;
                left.is_constant &= own.is_constant;
                left.is_highp |= own.is_highp;
                left.is_simple = left.is_constant || at == 1 && left.is_simple && own.is_constant;
            }
            if let Some(before) = steps[..at].last() {
                left.shape = shader.types.shape(before.ty)?;
                left.bare = pass.text.slice(start..place(before.operand).end);
                left.operand = text!["(", left.bare.clone(), ")"];
            }
            let new = operation(
                pass,
                step.op,
                shader.types.shape(step.ty)?,
                left,
                step.operand,
            )?;
            pass.overwrite(start..place(step.operand).end, new);
        }
        &ExprKind::Assign {
            target,
            op: Some(op),
            value,
        } if is_missing(op) && !has_effects(shader, &parts(shader, target)) => {
            let new = operation(
                pass,
                op,
                pass.shape(target)?,
                Argument::of(pass, target)?,
                value,
            )?;
            pass.overwrite(place(target).end..place(value).end, text![" = ", new]);
        }
        _ => return None,
    }
    Some(())
}
