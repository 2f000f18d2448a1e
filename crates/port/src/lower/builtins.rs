//! The built-in functions that GLSL ES 1.00 lacks, written with those that it has.

use shadewright_glsl::tree::{Builtin, ExprId, ExprKind, Scalar, Shape};
use shadewright_rewrite::{Draft, Edit, Pass, Result, Text, Tokens, text};

use crate::job::{Care, Job};

/// A function, its helper's name, and that helper. `T` is the type of its first argument, `B` the
/// booleans of that size, and `F` the helper's name.
#[rustfmt::skip]
const HELPERS: &[(Builtin, &str, &str)] = &[
    (Builtin::Trunc, "truncated", "T F(T x) {\n    return sign(x) * floor(abs(x));\n}"),
    (Builtin::RoundEven, "round_even", "T F(T x) {\n    T up = floor(x + 0.5);\n    return up - step(0.5, up - x) * mod(up, 2.0);\n}"),
    (Builtin::Sinh, "hyperbolic_sin", "T F(T x) {\n    return 0.5 * (exp(x) - exp(-x));\n}"),
    (Builtin::Cosh, "hyperbolic_cos", "T F(T x) {\n    return 0.5 * (exp(x) + exp(-x));\n}"),
    (Builtin::Tanh, "hyperbolic_tan", "T F(T x) {\n    T fall = exp(-2.0 * abs(x));\n    return sign(x) * (1.0 - fall) / (1.0 + fall);\n}"),
    (Builtin::Asinh, "hyperbolic_asin", "T F(T x) {\n    return sign(x) * log(abs(x) + sqrt(x * x + 1.0));\n}"),
    (Builtin::Acosh, "hyperbolic_acos", "T F(T x) {\n    return log(x + sqrt(x * x - 1.0));\n}"),
    (Builtin::Atanh, "hyperbolic_atan", "T F(T x) {\n    return 0.5 * log((1.0 + x) / (1.0 - x));\n}"),
    (Builtin::Modf, "split_whole", "T F(T x, out T whole) {\n    whole = sign(x) * floor(abs(x));\n    return x - whole;\n}"),
    (Builtin::IsNan, "is_nan", ""),
    (Builtin::IsInf, "is_infinite", ""),
    (Builtin::Transpose, "transposed", ""),
    (Builtin::Determinant, "determinant_of", ""),
    (Builtin::Inverse, "inverted", ""),
];

/// The body of a helper that differs with its argument's size.
fn sized(function: Builtin, shape: Shape) -> Option<String> {
    let size = usize::from(shape.rows);
    Some(match (function, size) {
        (Builtin::IsNan, 1) => "bool F(T x) {\n    return !(x < 1.0 || x > 0.0);\n}".into(),
        (Builtin::IsNan, _) => "B F(T x) {\n    return notEqual(x, x);\n}".into(),
        (Builtin::IsInf, 1) => "bool F(T x) {\n    return abs(x) > 3.4e38;\n}".into(),
        (Builtin::IsInf, _) => "B F(T x) {\n    return greaterThan(abs(x), T(3.4e38));\n}".into(),
        _ if shape.columns != shape.rows => return None,
        (Builtin::Transpose, _) => {
            let row = |row| (0..size).map(|at| format!("m[{at}][{row}]")).collect::<Vec<_>>().join(", ");
            let rows: Vec<_> = (0..size).map(row).collect();
            format!("T F(T m) {{\n    return T(\n        {});\n}}", rows.join(",\n        "))
        }
        (Builtin::Determinant, 2) => "float F(T m) {\n    return m[0].x * m[1].y - m[1].x * m[0].y;\n}".into(),
        (Builtin::Determinant, 3) => "float F(T m) {\n    return dot(m[0], cross(m[1], m[2]));\n}".into(),
        (Builtin::Determinant, _) => format!("float F(T m) {{\n{HALVES}    return dot(s, v) + dot(t, u);\n}}"),
        (Builtin::Inverse, 2) => "T F(T m) {\n    return T(m[1].y, -m[0].y, -m[1].x, m[0].x) / (m[0].x * m[1].y - m[1].x * m[0].y);\n}".into(),
        (Builtin::Inverse, 3) => "T F(T m) {
    vec3 a = cross(m[1], m[2]), b = cross(m[2], m[0]), c = cross(m[0], m[1]);
    return T(a.x, b.x, c.x, a.y, b.y, c.y, a.z, b.z, c.z) / dot(m[0], a);
}".into(),
        (Builtin::Inverse, _) => format!("T F(T m) {{
{HALVES}    vec4 a = vec4(cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t));
    vec4 b = vec4(cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t));
    vec4 c = vec4(cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s));
    vec4 d = vec4(cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s));
    return T(a.x, b.x, c.x, d.x, a.y, b.y, c.y, d.y, a.z, b.z, c.z, d.z, a.w, b.w, c.w, d.w)
        / (dot(s, v) + dot(t, u));
}}"),
        _ => return None,
    })
}

/// The minors of a `mat4`'s first two columns, and of its last two.
const HALVES: &str = "    vec3 s = cross(m[0].xyz, m[1].xyz), t = cross(m[2].xyz, m[3].xyz);
    vec3 u = m[0].xyz * m[1].w - m[1].xyz * m[0].w, v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
";

pub(super) fn lower(job: &Job<'_>, draft: &mut Draft) -> Result<()> {
    let names: Vec<_> = HELPERS.iter().map(|row| draft.take_name(row.1)).collect();
    draft.rewrite(|pass, _| {
        for (id, expression) in pass.shader.expressions.iter() {
            if let ExprKind::Builtin(function, arguments) = &expression.kind {
                let function = match (function, job.care) {
                    (Builtin::Round, Care::Exact) => Builtin::RoundEven,
                    _ => *function,
                };
                if let Some(new) = inline(pass, id, function, arguments) {
                    pass.replace(expression.span, new);
                } else if let Some(row) = HELPERS.iter().position(|row| row.0 == function) {
                    call_helper(pass, id, row, &names[row], arguments[0]);
                }
            }
        }
    })
}

fn call_helper(pass: &Pass<'_>, call: ExprId, row: usize, name: &str, first: ExprId) {
    let (function, _, template) = HELPERS[row];
    let Some(shape) = pass.shader.types.shape(pass.shader[first].ty) else {
        return;
    };
    let Some(template) = (!template.is_empty())
        .then(|| template.to_owned())
        .or_else(|| sized(function, shape))
    else {
        return;
    };
    let booleans = Shape::vector(Scalar::Bool, shape.rows).to_string();
    let (shape, tokens) = (shape.to_string(), Tokens::of(&template));
    let filled = tokens.iter().filter_map(|token| {
        let at = ["T", "B", "F"]
            .iter()
            .position(|&word| word == token.text)?;
        Some(Edit::replace(token.range(), [&shape, &booleans, name][at]))
    });
    pass.helper(Text::from(&template).edited(filled.collect()).to_string());
    pass.edit(Edit::replace(pass.tokens[pass.callee(call)].range(), name));
}

fn inline(pass: &Pass<'_>, call: ExprId, function: Builtin, arguments: &[ExprId]) -> Option<Text> {
    let shape = |id: ExprId| pass.shader.types.shape(pass.shader[id].ty);
    let result = shape(call)?;
    let as_floats = |&id: &ExprId| {
        let floats = shape(id).map(|shape| {
            Shape {
                scalar: Scalar::Float,
                ..shape
            }
            .to_string()
        });
        text![floats.unwrap_or_default(), "(", pass.bare(id), ")"]
    };
    Some(match (function, arguments) {
        (Builtin::Round, &[x]) => text!["floor(", pass.operand(x), " + 0.5)"],
        (Builtin::Fma, &[a, b, c]) => text![
            "(",
            pass.operand(a),
            " * ",
            pass.operand(b),
            " + ",
            pass.operand(c),
            ")"
        ],
        (Builtin::Mix, &[a, b, choice]) if shape(choice)?.scalar == Scalar::Bool => {
            text![
                "mix(",
                pass.source(a),
                ", ",
                pass.source(b),
                ", ",
                as_floats(&choice),
                ")"
            ]
        }
        (Builtin::OuterProduct, &[a, b]) if result.columns == result.rows => {
            let column = |at| text![pass.operand(a), " * ", pass.operand(b), format!("[{at}]")];
            text![
                result.to_string(),
                "(",
                Text::join((0..result.columns).map(column), ", "),
                ")"
            ]
        }
        (Builtin::Abs | Builtin::Sign | Builtin::Min | Builtin::Max | Builtin::Clamp, _)
            if result.scalar == Scalar::Int =>
        {
            let name = pass.tokens.text(pass.callee(call));
            text![
                format!("{result}({name}("),
                Text::join(arguments.iter().map(as_floats), ", "),
                "))"
            ]
        }
        _ => return None,
    })
}
