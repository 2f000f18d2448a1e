//! The numbers that a shader compares with, which are the values worth trying.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{BinaryOp, Builtin, ExprId, ExprKind, Scalar, StmtKind, UnaryOp};
use shadewright_rewrite::tree::parts;

/// A comparison, a `step` or a `switch`.
pub struct Comparison<'a> {
    /// The variables in it.
    pub names: Vec<&'a str>,
    /// Its constants.
    pub numbers: Vec<f64>,
}

/// All that a shader has.
pub fn comparisons(shader: &Shader) -> Vec<Comparison<'_>> {
    use BinaryOp::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
    let compares = |op| {
        matches!(
            op,
            Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual
        )
    };
    let all = shader.expressions.iter().filter(|(_, it)| match &it.kind {
        ExprKind::Binary(_, steps) => steps.iter().any(|it| compares(it.op)),
        ExprKind::Builtin(function, _) => matches!(function, Builtin::Step | Builtin::SmoothStep),
        _ => false,
    });
    let switches = shader.statements.iter().filter_map(|(_, it)| {
        let StmtKind::Switch(value, cases) = &it.kind else {
            return None;
        };
        let labels = cases.iter().filter_map(|it| it.value);
        Some(Comparison {
            numbers: labels.map(|it| (it as i32).into()).collect(),
            ..comparison(shader, *value)
        })
    });
    switches
        .chain(all.map(|it| comparison(shader, it.0)))
        .collect()
}

fn comparison(shader: &Shader, id: ExprId) -> Comparison<'_> {
    let all = parts(shader, id);
    let name = |&id: &ExprId| match shader[id].kind {
        ExprKind::Variable(id) => Some(shader[id].name.as_str()),
        _ => None,
    };
    Comparison {
        names: all.iter().filter_map(name).collect(),
        numbers: all.iter().filter_map(|&id| constant(shader, id)).collect(),
    }
}

fn constant(shader: &Shader, id: ExprId) -> Option<f64> {
    let bits = match shader[id].kind {
        ExprKind::Unary(UnaryOp::Negate, inner) => return constant(shader, inner).map(|it| -it),
        ExprKind::Literal(bits) => bits,
        ExprKind::Variable(id) if shader[id].is_const => *shader[id].value.as_ref()?.first()?,
        _ => return None,
    };
    let number: f64 = match shader.types.shape(shader[id].ty)?.scalar {
        // By way of its digits, so that a message shows 0.1 as such.
        Scalar::Float => f32::from_bits(bits).to_string().parse().ok()?,
        Scalar::Int => (bits as i32).into(),
        Scalar::Uint => bits.into(),
        Scalar::Bool => return None,
    };
    number.is_finite().then_some(number)
}
