//! Exact comparisons of a texel with a number that 8 bits cannot hold.

use std::collections::HashMap;
use std::ops::Deref;

use shadewright_glsl::tree::{
    BinaryOp, Builtin, ExprId, ExprKind, Scalar, Shader, Storage, VariableId,
};
use shadewright_source::{Code, Diagnostic};

/// Further than rounding alone could put a number from some 255th.
const ROUNDING: f32 = 3e-7;
/// How many variables a texel is followed through.
pub(super) const MOST_COPIES: usize = 8;

/// A stage, with what would otherwise be searched for at each comparison.
pub(super) struct Indexed<'a> {
    stage: &'a Shader,
    /// The first assignment to each variable, after which it is no longer what it was given.
    first_changes: HashMap<VariableId, ExprId>,
    /// For each parameter, each call with what it passes.
    pub(super) passed: HashMap<VariableId, Vec<(ExprId, ExprId)>>,
}

impl<'a> Indexed<'a> {
    pub(super) fn of(stage: &'a Shader) -> Self {
        let (mut first_changes, mut passed) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (id, expression) in stage.expressions.iter() {
            match &expression.kind {
                // A palette swap assigns the new colour after each test, and goes on testing.
                &ExprKind::Assign { target, op, value }
                    if op.is_some() || numbers(stage, value).is_none() =>
                {
                    if let Some(variable) = variable(stage, target) {
                        first_changes.entry(variable).or_insert(id);
                    }
                }
                ExprKind::Call(function, arguments) => {
                    for (&parameter, &argument) in stage[*function].parameters.iter().zip(arguments)
                    {
                        passed.entry(parameter).or_default().push((argument, id));
                    }
                }
                _ => {}
            }
        }
        Self {
            stage,
            first_changes,
            passed,
        }
    }

    /// Expressions are numbered in the order of the text.
    pub(super) fn is_changed_before(&self, variable: VariableId, user: ExprId) -> bool {
        let first = self.first_changes.get(&variable);
        first.is_some_and(|first| first.index() < user.index())
    }
}

impl Deref for Indexed<'_> {
    type Target = Shader;

    fn deref(&self) -> &Shader {
        self.stage
    }
}

pub(super) fn impossible_matches(stage: &Shader) -> Vec<Diagnostic> {
    let stage = &Indexed::of(stage);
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
fn through_calls(stage: &Indexed<'_>, comparison: ExprId, sides: [ExprId; 2]) -> Vec<Diagnostic> {
    let passed = |side: ExprId| {
        let parameter =
            variable(stage, side).filter(|&it| !stage.is_changed_before(it, comparison));
        parameter
            .and_then(|it| stage.passed.get(&it))
            .map_or(&[][..], Vec::as_slice)
    };
    let calls = (0..passed(sides[0]).len().max(passed(sides[1]).len())).filter_map(|call| {
        // Only some of a constant's numbers would be compared.
        let is_part =
            |side, argument| whole(stage, side) != side && numbers(stage, argument).is_some();
        let arguments = sides.map(|side| passed(side).get(call).filter(|it| !is_part(side, it.0)));
        arguments.iter().flatten().next()?;
        impossible_match(
            stage,
            [0, 1].map(|at| *arguments[at].unwrap_or(&(sides[at], comparison))),
        )
    });
    calls.collect()
}

/// Each side comes with the expression that uses it.
fn impossible_match(
    stage: &Indexed<'_>,
    [left, right]: [(ExprId, ExprId); 2],
) -> Option<Diagnostic> {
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

/// The variable that an expression is, or is a part of.
pub(super) fn variable(stage: &Shader, id: ExprId) -> Option<VariableId> {
    match stage[whole(stage, id)].kind {
        ExprKind::Variable(variable) => Some(variable),
        _ => None,
    }
}

/// The floats of a number, a named constant, or a vector made of those.
pub(super) fn numbers(stage: &Shader, id: ExprId) -> Option<Vec<f32>> {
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
fn is_texel(stage: &Indexed<'_>, id: ExprId, user: ExprId, copies: usize) -> bool {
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
                && !stage.is_changed_before(*variable, user)
        }
        _ => false,
    }
}
