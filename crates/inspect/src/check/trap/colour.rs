//! Exact comparisons of a texel with a number that 8 bits cannot hold.

use shadewright_glsl::tree::{
    BinaryOp, Builtin, ExprId, ExprKind, Scalar, Shader, Storage, VariableId,
};
use shadewright_source::{Code, Diagnostic};

/// Further than rounding alone could put a number from some 255th.
const ROUNDING: f32 = 3e-7;
/// How many variables a texel is followed through.
const MOST_COPIES: usize = 8;

pub(super) fn impossible_matches(stage: &Shader) -> Vec<Diagnostic> {
    let comparisons = stage.expressions.iter().filter_map(|(id, expression)| {
        let sides = match &expression.kind {
            ExprKind::Binary(left, steps) => {
                let step = steps.first()?;
                matches!(step.op, BinaryOp::Equal | BinaryOp::NotEqual)
                    .then_some([*left, step.operand])?
            }
            ExprKind::Builtin(Builtin::Equal | Builtin::NotEqual, arguments) => {
                arguments[..].try_into().ok()?
            }
            _ => return None,
        };
        Some((id, sides))
    });
    let warnings = comparisons.flat_map(|(id, sides)| {
        let direct = impossible_match(stage, sides.map(|side| (side, id)));
        direct.into_iter().chain(through_calls(stage, id, sides))
    });
    let mut warnings: Vec<_> = warnings.collect();
    warnings.dedup_by_key(|warning| warning.span);
    warnings
}

/// The warnings for a comparison of a function's parameters, with what each call passes for them.
fn through_calls(stage: &Shader, comparison: ExprId, sides: [ExprId; 2]) -> Vec<Diagnostic> {
    let calls = stage.expressions.iter().filter_map(|(call, expression)| {
        let ExprKind::Call(function, arguments) = &expression.kind else {
            return None;
        };
        let argument = |side: ExprId| {
            let ExprKind::Variable(variable) = stage[whole(stage, side)].kind else {
                return None;
            };
            let place = stage[*function]
                .parameters
                .iter()
                .position(|&own| own == variable)?;
            // Only some of a constant's numbers would be compared.
            let is_part = whole(stage, side) != side && numbers(stage, arguments[place]).is_some();
            (!is_part && !is_changed_before(stage, variable, comparison))
                .then_some((arguments[place], call))
        };
        let passed = sides.map(argument);
        passed.iter().flatten().next()?;
        impossible_match(
            stage,
            [0, 1].map(|at| passed[at].unwrap_or((sides[at], comparison))),
        )
    });
    calls.collect()
}

/// Each side comes with the expression that uses it.
fn impossible_match(stage: &Shader, [left, right]: [(ExprId, ExprId); 2]) -> Option<Diagnostic> {
    let mut orders = [(left, right), (right, left)].into_iter();
    let (numbers, at) = orders.find_map(|((texel, user), (constant, _))| {
        let numbers = numbers(stage, constant)?;
        is_texel(stage, texel, user, MOST_COPIES).then_some((numbers, stage[constant].span))
    })?;
    let byte = |number: f32| (number * 255.0).round();
    let number = numbers.into_iter().find(|&number| {
        (0.0..1.0).contains(&number) && (byte(number) / 255.0 - number).abs() > ROUNDING
    })?;
    let (byte, message) = (byte(number), format!("no 8-bit colour is exactly {number}"));
    Some(Diagnostic::warning(Code::ColourEquality, at, message).hint(format!(
        "the nearest is {byte}/255; compare with a tolerance, as in `abs(x - {byte}.0 / 255.0) < 0.5 / 255.0`"
    )))
}

/// What a swizzle or an index takes its part of.
fn whole(stage: &Shader, mut id: ExprId) -> ExprId {
    while let ExprKind::Swizzle(outer, _) | ExprKind::Index(outer, _) = stage[id].kind {
        id = outer;
    }
    id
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
        let ExprKind::Assign { target, op, value } = expression.kind else {
            return false;
        };
        let target = whole(stage, target);
        // A palette swap assigns the new colour after each test, and goes on testing.
        let is_swap = op.is_none() && numbers(stage, value).is_some();
        !is_swap && matches!(stage[target].kind, ExprKind::Variable(other) if other == variable)
    })
}
