//! Functions that stand in for an operator or a built-in function.

use shadewright_glsl::tree::{ExprId, ExprKind, Scalar, Shape};

use crate::pass::Pass;
use crate::text;
use crate::text::Text;
use crate::tree::{parts, variables, written};

/// What the parameters are called in a body, where `T` is the type of the first.
const PARAMETERS: [&str; 3] = ["a", "b", "c"];

pub(super) struct Argument {
    pub shape: Shape,
    /// As an argument.
    pub bare: Text,
    /// As it can stand beside any operator.
    pub operand: Text,
    pub is_constant: bool,
    /// Whether it is short, and can be evaluated twice.
    pub is_simple: bool,
    pub is_highp: bool,
}

impl Argument {
    pub fn of(pass: &Pass<'_>, id: ExprId) -> Option<Self> {
        let (shader, all) = (&pass.shader, parts(&pass.shader, id));
        let is_plain = |&part: &ExprId| {
            written(shader, part).is_empty() && !matches!(shader[part].kind, ExprKind::Call(..))
        };
        let is_constant = pass.is_constant(id);
        let operand = pass.operand(id);
        Some(Self {
            shape: pass.shape(id)?,
            bare: pass.bare(id),
            operand: match shader[id].kind {
                ExprKind::Unary(..) if !operand.starts_with('(') => text!["(", operand, ")"],
                _ => operand,
            },
            is_constant,
            is_simple: is_constant || all.len() <= 3 && all.iter().all(is_plain),
            is_highp: variables(shader, id).any(|it| pass.precision(it) == "highp "),
        })
    }

    /// A constant that can stand beside any operator.
    pub fn constant(shape: Shape, text: Text) -> Self {
        Self {
            shape,
            bare: text.clone(),
            operand: text,
            is_constant: true,
            is_simple: true,
            is_highp: false,
        }
    }

    /// As a value of another shape.
    pub fn converted(self, shape: Shape) -> Self {
        if self.shape == shape {
            return self;
        }
        let bare = text![shape.to_string(), "(", self.bare, ")"];
        Self {
            shape,
            operand: bare.clone(),
            bare,
            ..self
        }
    }
}

/// Defines a function with that body, and gives its name. A parameter that is `out` is the last.
pub(super) fn define(
    pass: &Pass<'_>,
    (wanted, body): (&str, &str),
    result: Shape,
    arguments: &[Argument],
    has_out: bool,
) -> String {
    let highp = if arguments.iter().any(|it| it.is_highp) {
        "highp "
    } else {
        ""
    };
    let typed = |shape: Shape| match shape.scalar {
        Scalar::Bool => shape.to_string(),
        _ => format!("{highp}{shape}"),
    };
    let parameter = |(at, it): (usize, &Argument)| {
        let out = if has_out && at + 1 == arguments.len() {
            "out "
        } else {
            ""
        };
        format!("{out}{} {}", typed(it.shape), PARAMETERS[at])
    };
    let parameters = Vec::from_iter(arguments.iter().enumerate().map(parameter)).join(", ");
    let first = arguments[0].shape;
    let body = Text::filled(&body.replace("T ", &format!("{highp}T ")), |word| {
        (word == "T").then(|| first.to_string().into())
    });
    let body = body.replace('\n', "\n    ");
    // Precisions do not tell overloads apart.
    let wanted = format!("{}{wanted}", highp.replace(' ', "_"));
    pass.helper(&wanted, |name| {
        format!("{} {name}({parameters}) {{\n    {body}\n}}", typed(result))
    })
}

/// A formula of scalars as one of vectors, which works out each lane by itself.
pub(super) fn lane_by_lane(formula: &str, result: Shape, arguments: &[Argument]) -> String {
    let lane = |lane: char| {
        let word = |word: &str| {
            let at = PARAMETERS.iter().position(|&it| it == word)?;
            (!arguments[at].shape.is_scalar()).then(|| format!("{word}.{lane}").into())
        };
        Text::filled(formula, word).to_string()
    };
    let lanes = Vec::from_iter("xyzw".chars().take(result.rows.into()).map(lane));
    match result.is_scalar() {
        true => formula.into(),
        false => format!("{result}({})", lanes.join(", ")),
    }
}

/// Defines a function that gives each lane of its arguments to a function of scalars with that body.
pub(super) fn define_on_lanes(
    pass: &Pass<'_>,
    (wanted, body): (&str, &str),
    result: Shape,
    arguments: &[Argument],
) -> String {
    if result.is_scalar() {
        return define(pass, (wanted, body), result, arguments, false);
    }
    let scalar = Shape::vector(result.scalar, 1);
    let scalars = arguments.iter().map(|it| Argument {
        is_highp: it.is_highp,
        ..Argument::constant(scalar, Text::default())
    });
    let one = define(
        pass,
        (wanted, body),
        scalar,
        &Vec::from_iter(scalars),
        false,
    );
    let one = format!("{one}({})", PARAMETERS[..arguments.len()].join(", "));
    let body = format!("return {};", lane_by_lane(&one, result, arguments));
    define(pass, (wanted, &body), result, arguments, false)
}

/// A call of such a function.
pub(super) fn call_on_lanes(
    pass: &Pass<'_>,
    helper: (&str, &str),
    result: Shape,
    arguments: &[Argument],
) -> Text {
    let all = Text::join(arguments.iter().map(|it| it.bare.clone()), ", ");
    text![
        define_on_lanes(pass, helper, result, arguments),
        "(",
        all,
        ")"
    ]
}

/// A call of a function with that body.
fn call(pass: &Pass<'_>, helper: (&str, &str), result: Shape, arguments: &[Argument]) -> Text {
    let all = Text::join(arguments.iter().map(|it| it.bare.clone()), ", ");
    text![
        define(pass, helper, result, arguments, false),
        "(",
        all,
        ")"
    ]
}

/// An expression of the arguments, written in place if each `fits`, where it stays constant if they
/// are. Otherwise it is a call, so that each is evaluated once.
pub(super) fn formula(
    pass: &Pass<'_>,
    (wanted, formula): (&str, &str),
    result: Shape,
    arguments: &[Argument],
    fits: fn(&Argument) -> bool,
) -> Text {
    if !arguments.iter().all(fits) {
        return call(
            pass,
            (wanted, &format!("return {formula};")),
            result,
            arguments,
        );
    }
    let word = |word: &str| match PARAMETERS.iter().position(|&it| it == word) {
        Some(at) => Some(arguments[at].operand.clone()),
        None => (word == "T").then(|| arguments[0].shape.to_string().into()),
    };
    text!["(", Text::filled(formula, word), ")"]
}
