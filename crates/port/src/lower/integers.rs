//! `%` and the operators on bits, which GLSL ES 1.00 lacks, as arithmetic.

use shadewright_glsl::tree::{BinaryOp, ExprId, ExprKind, Scalar, Shape, UnaryOp};
use shadewright_rewrite::{Draft, Pass, Result, Text, parts, text, written};

const BITS: &str = "\
// `a SYMBOL b`, for numbers that are not negative.
int NAME(int a, int b) {
    int result = 0;
    int bit = 1;
    for (int i = 0; i < 31; i++) {
        bool in_a = a != a / 2 * 2;
        bool in_b = b != b / 2 * 2;
        if (in_a TEST in_b) result += bit;
        a /= 2;
        b /= 2;
        bit *= 2;
    }
    return result;
}";

struct Lowering<'a> {
    pass: &'a Pass<'a>,
    /// For the remainder, and, or, and exclusive or.
    names: &'a [String; 4],
}

fn is_missing(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Rem | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor)
}

impl Lowering<'_> {
    fn constant(&self, id: ExprId) -> Option<i32> {
        let shader = &self.pass.shader;
        match &shader[id].kind {
            ExprKind::Literal(bits) => Some(*bits as i32),
            ExprKind::Variable(variable) if shader[*variable].is_const => {
                match shader[*variable].value.as_deref()? {
                    [bits] => Some(*bits as i32),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// `left` can stand beside any operator, and has the result's shape unless it is a scalar.
    fn operation(
        &self,
        op: BinaryOp,
        shape: Shape,
        left: Text,
        is_scalar: bool,
        right: ExprId,
    ) -> Option<Text> {
        let pass = self.pass;
        let floats = Shape {
            scalar: Scalar::Float,
            ..shape
        };
        let widened = |value: Text, is_scalar: bool| match is_scalar && !shape.is_scalar() {
            true => text![shape.to_string(), "(", value, ")"],
            false => value,
        };
        let right_is_scalar = pass.shader.types.scalars(pass.shader[right].ty) == 1;
        let power = || match self.constant(right) {
            Some(count @ 0..31) => Text::from((1 << count).to_string()),
            _ => text![
                format!("{shape}(exp2({floats}("),
                pass.bare(right),
                ")) + 0.5)"
            ],
        };
        let mask = self
            .constant(right)
            .filter(|&mask| mask > 0 && mask < i32::MAX && mask & (mask + 1) == 0);
        let call = |name: &String, left| {
            let right = widened(pass.bare(right), right_is_scalar);
            text![name, "(", widened(left, is_scalar), ", ", right, ")"]
        };
        Some(match (op, mask) {
            (BinaryOp::Rem, _) => {
                let name = &self.names[0];
                pass.helper(format!(
                    "{shape} {name}({shape} a, {shape} b) {{\n    return a - a / b * b;\n}}"
                ));
                call(name, left)
            }
            (BinaryOp::ShiftLeft, _) => text!["(", left, " * ", power(), ")"],
            (BinaryOp::ShiftRight, _) => text!["(", left, " / ", power(), ")"],
            (BinaryOp::BitAnd, Some(mask)) => {
                text![
                    format!("{shape}(mod({floats}("),
                    left,
                    format!("), {}.0))", mask + 1)
                ]
            }
            _ if shape.is_scalar() => {
                let (name, test) = match op {
                    BinaryOp::BitAnd => (&self.names[1], "&&"),
                    BinaryOp::BitOr => (&self.names[2], "||"),
                    _ => (&self.names[3], "!="),
                };
                pass.helper(
                    BITS.replace("SYMBOL", op.symbol())
                        .replace("NAME", name)
                        .replace("TEST", test),
                );
                call(name, left)
            }
            _ => return None,
        })
    }

    fn expression(&self, id: ExprId) -> Option<()> {
        let (pass, shader) = (self.pass, &self.pass.shader);
        let span = shader[id].span;
        match &shader[id].kind {
            ExprKind::Unary(UnaryOp::BitNot, inner) => {
                pass.replace(span, text!["(-1 - ", pass.operand(*inner), ")"])
            }
            ExprKind::Binary(first, steps) => {
                // The last such step takes all that is before it as its left side.
                let at = steps.iter().rposition(|step| is_missing(step.op))?;
                let (start, step) = (pass.place(shader[*first].span).start, steps[at]);
                let (left, ty) = match at.checked_sub(1).map(|at| steps[at]) {
                    None => (pass.operand(*first), shader[*first].ty),
                    Some(before) => {
                        let end = pass.place(shader[before.operand].span).end;
                        (text!["(", pass.text.slice(start..end), ")"], before.ty)
                    }
                };
                let shape = shader.types.shape(step.ty)?;
                let new = self.operation(
                    step.op,
                    shape,
                    left,
                    shader.types.scalars(ty) == 1,
                    step.operand,
                )?;
                pass.edit(shadewright_rewrite::Edit::replace(
                    start..pass.place(shader[step.operand].span).end,
                    new,
                ));
            }
            ExprKind::Assign {
                target,
                op: Some(op),
                value,
            } if is_missing(*op) => {
                parts(shader, *target)
                    .iter()
                    .all(|&part| written(shader, part).is_empty())
                    .then_some(())?;
                let shape = shader.types.shape(shader[*target].ty)?;
                let new =
                    self.operation(*op, shape, pass.source(*target), shape.is_scalar(), *value)?;
                let place =
                    pass.place(shader[*target].span).end..pass.place(shader[*value].span).end;
                pass.edit(shadewright_rewrite::Edit::replace(place, text![" = ", new]));
            }
            _ => {}
        }
        Some(())
    }
}

pub(super) fn lower(draft: &mut Draft) -> Result<()> {
    let names = ["remainder", "bit_and", "bit_or", "bit_xor"].map(|name| draft.take_name(name));
    draft.rewrite(|pass, _| {
        let shader = &pass.shader;
        let is_unsigned = |ty| {
            shader
                .types
                .shape(ty)
                .is_some_and(|it| it.scalar == Scalar::Uint)
        };
        if let Some((_, first)) = shader.expressions.iter().find(|(_, it)| is_unsigned(it.ty)) {
            let what =
                "GLSL ES 1.00 has no `uint`, and its `int` may be too small to stand in for one";
            return pass.refuse(first.span, what);
        }
        let lowering = Lowering {
            pass,
            names: &names,
        };
        shader
            .expressions
            .iter()
            .for_each(|(id, _)| _ = lowering.expression(id));
    })
}
