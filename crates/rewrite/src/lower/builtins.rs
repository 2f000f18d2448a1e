//! The built-in functions that GLSL ES 1.00 lacks, written with those that it has.

use shadewright_glsl::tree::{Builtin, ExprId, ExprKind, Scalar, Shape};

use super::helper::{Argument, define, formula, lane_by_lane};
use crate::pass::Pass;
use crate::text;
use crate::text::Text;

/// The minors of a `mat4`'s first two columns, and of its last two.
const MINORS: &str = "\
vec3 s = cross(a[0].xyz, a[1].xyz), t = cross(a[2].xyz, a[3].xyz);
vec3 u = a[0].xyz * a[1].w - a[1].xyz * a[0].w, v = a[2].xyz * a[3].w - a[3].xyz * a[2].w;
";

const INVERSE_3: &str = "\
vec3 p = cross(a[1], a[2]), q = cross(a[2], a[0]), r = cross(a[0], a[1]);
return T(p.x, q.x, r.x, p.y, q.y, r.y, p.z, q.z, r.z) / dot(a[0], p);";

const INVERSE_4: &str = "\
vec4 k = vec4(cross(a[1].xyz, v) + t * a[1].w, -dot(a[1].xyz, t));
vec4 l = vec4(cross(v, a[0].xyz) - t * a[0].w, dot(a[0].xyz, t));
vec4 m = vec4(cross(a[3].xyz, u) + s * a[3].w, -dot(a[3].xyz, s));
vec4 n = vec4(cross(u, a[2].xyz) - s * a[2].w, dot(a[2].xyz, s));
return T(k.x, l.x, m.x, n.x, k.y, l.y, m.y, n.y, k.z, l.z, m.z, n.z, k.w, l.w, m.w, n.w)
    / (dot(s, v) + dot(t, u));";

/// The body of an odd function, from its `formula` of a `size`. Near 0 that would lose its digits, so
/// there it is `a` and a share of the cube, whose sign and divisor are given.
fn odd(cube: &str, formula: &str) -> String {
    let (sign, divisor) = cube.split_at(1);
    format!(
        "T size = max(abs(a), 0.05), small = min(abs(a), 0.05);\n\
         small {sign}= small * small * small /{divisor};\n\
         return sign(a) * mix(small, {formula}, step(0.05, abs(a)));"
    )
}

/// The name and the body of the function that stands in for one whose result has that shape.
#[rustfmt::skip]
fn helper(function: Builtin, result: Shape, arguments: &[Shape]) -> Option<(&'static str, String)> {
    use Builtin::*;
    let (first, last) = (*arguments.first()?, *arguments.last()?);
    let each = |part: &dyn Fn(u8) -> String, gap| Vec::from_iter((0..first.rows).map(part)).join(gap);
    let is_square = |shape: Shape| shape.columns == shape.rows;
    let (name, body) = match (function, first.rows) {
        (Trunc, _) => ("truncated", "return sign(a) * floor(abs(a));"),
        (Round | RoundEven, _) => ("round_even", "T down = floor(a), rest = a - down;\nreturn down + step(0.5, rest) * max(sign(rest - 0.5), mod(down, 2.0));"),
        (Sinh, _) => return Some(("hyperbolic_sin", odd("+ 6.0", "0.5 * (exp(size) - exp(-size))"))),
        (Cosh, _) => ("hyperbolic_cos", "return 0.5 * (exp(a) + exp(-a));"),
        (Tanh, _) => return Some(("hyperbolic_tan", odd("- 3.0", "2.0 / (1.0 + exp(-2.0 * size)) - 1.0"))),
        (Asinh, _) => return Some(("hyperbolic_asin", odd("- 6.0", "log(size) + log(1.0 + sqrt(1.0 + 1.0 / (size * size)))"))),
        (Acosh, _) => ("hyperbolic_acos", "return log(a + sqrt(a - 1.0) * sqrt(a + 1.0));"),
        (Atanh, _) => return Some(("hyperbolic_atan", odd("+ 3.0", "0.5 * log((1.0 + size) / (1.0 - size))"))),
        (Modf, _) => ("split_whole", "b = sign(a) * floor(abs(a));\nreturn a - b;"),
        (IsNan, 1) => ("is_nan", "return !(a < 1.0 || a > 0.0);"),
        (IsNan, _) => ("is_nan", "return notEqual(a, a);"),
        (IsInf, 1) => ("is_infinite", "return abs(a) > 3.4028234e38;"),
        (IsInf, _) => ("is_infinite", "return greaterThan(abs(a), T(3.4028234e38));"),
        // A weight of 0 would still let an infinity through from the side that is not chosen.
        (Mix, 1) if last.scalar == Scalar::Bool => ("choose", "return c ? b : a;"),
        (Mix, _) if last.scalar == Scalar::Bool => {
            let lane = |at| if last.is_scalar() { format!("c ? b[{at}] : a[{at}]") } else { format!("c[{at}] ? b[{at}] : a[{at}]") };
            return Some(("choose", format!("return T({});", each(&lane, ", "))));
        }
        (OuterProduct, _) if is_square(result) => {
            return Some(("outer_product", format!("return {result}({});", each(&|at| format!("a * b[{at}]"), ", "))));
        }
        _ if !is_square(first) => return None,
        (Transpose, _) => {
            let row = |row| each(&|at| format!("a[{at}][{row}]"), ", ");
            return Some(("transposed", format!("return T(\n    {});", each(&row, ",\n    "))));
        }
        (Determinant, 2) => ("determinant_of", "return a[0].x * a[1].y - a[1].x * a[0].y;"),
        (Determinant, 3) => ("determinant_of", "return dot(a[0], cross(a[1], a[2]));"),
        (Determinant, _) => return Some(("determinant_of", format!("{MINORS}return dot(s, v) + dot(t, u);"))),
        (Inverse, 2) => ("inverted", "return T(a[1].y, -a[0].y, -a[1].x, a[0].x) / (a[0].x * a[1].y - a[1].x * a[0].y);"),
        (Inverse, 3) => ("inverted", INVERSE_3),
        (Inverse, _) => return Some(("inverted", format!("{MINORS}{INVERSE_4}"))),
        _ => return None,
    };
    Some((name, body.into()))
}

/// The helper's name and the formula for a function of `int`s that only floats have.
fn of_integers(function: Builtin) -> Option<(&'static str, &'static str)> {
    Some(match function {
        Builtin::Abs => ("abs_int", "a < 0 ? -a : a"),
        Builtin::Sign => ("sign_int", "int(a > 0) - int(a < 0)"),
        Builtin::Min => ("min_int", "a < b ? a : b"),
        Builtin::Max => ("max_int", "a > b ? a : b"),
        Builtin::Clamp => ("clamp_int", "a > c || b > c ? c : a < b ? b : a"),
        _ => return None,
    })
}

/// The same call with floats for arguments.
fn with_floats(pass: &Pass<'_>, call: ExprId, arguments: Vec<Argument>) -> Text {
    let float = |it: Argument| match it.bare.parse::<i32>() {
        Ok(number) if number.to_string() == *it.bare => text![it.bare, ".0"],
        _ => {
            let floats = Shape::vector(Scalar::Float, it.shape.rows);
            it.converted(floats).bare
        }
    };
    let name = pass.tokens.text(pass.callee(call));
    text![
        name,
        "(",
        Text::join(arguments.into_iter().map(float), ", "),
        ")"
    ]
}

/// Rewrites a call of such a function. `is_converted` says that its result is turned into floats.
pub fn builtin(pass: &Pass<'_>, id: ExprId, is_converted: bool) -> Option<()> {
    let ExprKind::Builtin(function, list) = &pass.shader[id].kind else {
        return None;
    };
    let result = pass.shape(id)?;
    let arguments = || {
        list.iter()
            .map(|&it| Argument::of(pass, it))
            .collect::<Option<Vec<_>>>()
    };
    let integers = of_integers(*function).filter(|_| result.scalar == Scalar::Int);
    let new = match (function, integers) {
        (Builtin::Fma, ..) => formula(pass, ("", "a * b + c"), result, &arguments()?, |_| true),
        (.., Some(_)) if is_converted => with_floats(pass, id, arguments()?),
        // A float has too few digits for a large `int`.
        (.., Some((name, exact))) => {
            let all = arguments()?;
            let fits: fn(&Argument) -> bool = match result.is_scalar() {
                true => |it| it.is_simple,
                false => |it| it.is_constant,
            };
            formula(
                pass,
                (name, &lane_by_lane(exact, result, &all)),
                result,
                &all,
                fits,
            )
        }
        _ => {
            let shapes: Option<Vec<_>> = list.iter().map(|&it| pass.shape(it)).collect();
            let (name, body) = helper(*function, result, &shapes?)?;
            let name = define(
                pass,
                (name, &body),
                result,
                &arguments()?,
                *function == Builtin::Modf,
            );
            pass.redirect(id, &name);
            return Some(());
        }
    };
    pass.replace(pass.shader[id].span, new);
    Some(())
}
