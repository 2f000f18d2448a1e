//! Exact comparisons of a texel with a number that 8 bits cannot hold.

use shadewright_glsl::Diagnostic;
use shadewright_glsl::tree::{BinaryOp, ExprId, ExprKind, Scalar, Shader, Storage, VariableId};

/// Further than rounding alone could put a number from some 255th.
const ROUNDING: f32 = 3e-7;
/// How many variables a texel is followed through.
const MOST_COPIES: usize = 8;

pub(super) fn impossible_matches(stage: &Shader) -> Vec<Diagnostic> {
    let comparisons = stage.expressions.iter().filter_map(|(id, expression)| {
        let ExprKind::Binary(left, steps) = &expression.kind else {
            return None;
        };
        let step = steps.first().filter(|step| matches!(step.op, BinaryOp::Equal | BinaryOp::NotEqual))?;
        let mut sides = [(*left, step.operand), (step.operand, *left)].into_iter();
        let (numbers, at) = sides.find_map(|(texel, constant)| {
            let numbers = numbers(stage, constant)?;
            is_texel(stage, texel, id, MOST_COPIES).then_some((numbers, stage[constant].span))
        })?;
        let byte = |number: f32| (number * 255.0).round();
        let number = numbers.into_iter().find(|&number| {
            (0.0..1.0).contains(&number) && (byte(number) / 255.0 - number).abs() > ROUNDING
        })?;
        let (byte, message) = (byte(number), format!("no 8-bit colour is exactly {number}"));
        Some(Diagnostic::warning("colour-equality", at, message).hint(format!(
            "the nearest is {byte}/255; compare with a tolerance, as in `abs(x - {byte}.0 / 255.0) < 0.5 / 255.0`"
        )))
    });
    comparisons.collect()
}

/// The floats of a number, a named constant, or a vector made of those.
fn numbers(stage: &Shader, id: ExprId) -> Option<Vec<f32>> {
    let shape = stage.types.shape(stage[id].ty)?;
    match &stage[id].kind {
        ExprKind::Literal(_) if shape.scalar != Scalar::Float => Some(Vec::new()),
        _ if shape.scalar != Scalar::Float => None,
        ExprKind::Literal(bits) => Some(vec![f32::from_bits(*bits)]),
        ExprKind::Variable(variable) => {
            let words = stage[*variable]
                .value
                .as_ref()
                .filter(|_| stage[*variable].is_const)?;
            Some(words.iter().copied().map(f32::from_bits).collect())
        }
        ExprKind::Construct(parts) => {
            let parts = parts.iter().map(|&part| numbers(stage, part));
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}

/// Whether it is still what a look-up gave, or that times the vertex's colour, when `user` runs.
fn is_texel(stage: &Shader, id: ExprId, user: ExprId, copies: usize) -> bool {
    let again = |inner| is_texel(stage, inner, user, copies);
    let is_tint = |id: ExprId| matches!(stage[id].kind, ExprKind::Variable(tint) if stage[tint].storage == Storage::Input);
    match &stage[id].kind {
        ExprKind::Texture(call) => call.coordinate.is_some(),
        ExprKind::Call(function, _) => stage[*function].name == "Texel",
        ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _) => again(*whole),
        ExprKind::Binary(left, steps) => matches!(steps[..], [step] if step.op == BinaryOp::Mul
            && (is_tint(*left) && again(step.operand) || is_tint(step.operand) && again(*left))),
        ExprKind::Variable(variable) => {
            let value = stage[*variable].initialiser.filter(|_| copies > 0);
            value.is_some_and(|value| is_texel(stage, value, user, copies - 1))
                && !is_changed_before(stage, *variable, user)
        }
        _ => false,
    }
}

/// Expressions are numbered in the order of the text.
fn is_changed_before(stage: &Shader, variable: VariableId, user: ExprId) -> bool {
    let mut earlier = stage.expressions.iter().take(user.index());
    earlier.any(|(_, expression)| {
        let ExprKind::Assign {
            mut target,
            op,
            value,
        } = expression.kind
        else {
            return false;
        };
        while let ExprKind::Swizzle(whole, _) | ExprKind::Index(whole, _) = stage[target].kind {
            target = whole;
        }
        // A palette swap assigns the new colour after each test, and goes on testing.
        let is_swap = op.is_none() && numbers(stage, value).is_some();
        !is_swap && matches!(stage[target].kind, ExprKind::Variable(other) if other == variable)
    })
}
