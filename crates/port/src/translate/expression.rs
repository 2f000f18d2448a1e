//! One expression, lane by lane.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{Builtin, ExprId, ExprKind, Scalar, Storage, UnaryOp};

use super::Code;
use super::Translator;

impl Translator<'_> {
    pub(super) fn expression(&mut self, shader: &Shader, id: ExprId) -> Option<Vec<Code>> {
        let syntax = self.syntax;
        let shape = shader.types.shape(shader[id].ty)?;
        let lane = |codes: &[Code], at: usize| codes[at % codes.len()].clone();
        let cast = |code: Code, from: Scalar| match shape.scalar {
            Scalar::Bool => syntax.as_bool(code),
            Scalar::Int | Scalar::Uint
                if from == Scalar::Float && code.known.is_none() && !is_counter(&code) =>
            {
                syntax.call("trunc", &[code])
            }
            Scalar::Int | Scalar::Uint => code.known.map_or_else(
                || syntax.as_number(code.clone()),
                |it| syntax.number(it.trunc()),
            ),
            Scalar::Float => syntax.as_number(code),
        };
        Some(match &shader[id].kind {
            ExprKind::Literal(bits) => vec![match shape.scalar {
                Scalar::Float => syntax.number(f32::from_bits(*bits).to_string().parse().ok()?),
                Scalar::Bool => syntax.boolean(*bits != 0),
                _ => syntax.number((*bits as i32).into()),
            }],
            ExprKind::Variable(variable) => {
                match (&shader[*variable].name[..], shader[*variable].storage) {
                    (name, Storage::Uniform) => self.named(name)?,
                    (name @ ("PI" | "TAU"), Storage::Global) => vec![syntax.call(name, &[])],
                    (name, Storage::Local | Storage::Parameter(_)) if shape.is_scalar() => {
                        vec![Code::atom(syntax.local(name)).typed(shape.scalar == Scalar::Bool)]
                    }
                    _ => return None,
                }
            }
            ExprKind::Swizzle(base, swizzle) => {
                let base = self.expression(shader, *base)?;
                swizzle
                    .components()
                    .iter()
                    .map(|&at| lane(&base, at.into()))
                    .collect()
            }
            ExprKind::Index(base, index) => {
                let index = self.expression(shader, *index)?.pop()?;
                let array = match shader[*base].kind {
                    ExprKind::Variable(id) if shader.types.shape(shader[id].ty).is_none() => {
                        Some(&shader[id].name)
                    }
                    _ => None,
                };
                if let Some((list, components)) = array.and_then(|name| self.table(name)) {
                    return Some(self.lanes(&syntax.element(&list, &index), components));
                }
                let all = if let Some(name) = array {
                    self.named(name)?
                } else {
                    self.expression(shader, *base)?
                };
                all.chunks(shape.components())
                    .nth(index.known? as usize)?
                    .to_vec()
            }
            ExprKind::Convert(inner) => self.expression(shader, *inner)?,
            ExprKind::Construct(list) => {
                let mut all = Vec::new();
                for &argument in list {
                    let from = shader.types.shape(shader[argument].ty)?.scalar;
                    all.extend(
                        self.expression(shader, argument)?
                            .into_iter()
                            .map(|code| cast(code, from)),
                    );
                }
                (!shape.is_matrix() || all.len() == shape.components()).then_some(())?;
                (0..shape.components()).map(|at| lane(&all, at)).collect()
            }
            ExprKind::Unary(op, inner) => {
                let apply = |code| match op {
                    UnaryOp::Plus => Some(code),
                    UnaryOp::Negate => Some(syntax.negated(code)),
                    UnaryOp::Not => Some(syntax.not(code)),
                    UnaryOp::BitNot => None,
                };
                self.expression(shader, *inner)?
                    .into_iter()
                    .map(apply)
                    .collect::<Option<_>>()?
            }
            ExprKind::Binary(first, steps) => {
                let mut left = self.expression(shader, *first)?;
                for step in steps {
                    let (right, result) = (
                        self.expression(shader, step.operand)?,
                        shader.types.shape(step.ty)?,
                    );
                    let (op, width) = (step.op.symbol(), left.len().max(right.len()));
                    let is_plain =
                        !matches!(op, "%" | "<<" | ">>" | "&" | "|" | "^") && !result.is_matrix();
                    (is_plain && width == result.components()).then_some(())?;
                    let whole = |code| {
                        if op == "/" && result.scalar != Scalar::Float {
                            syntax.call("trunc", &[code])
                        } else {
                            code
                        }
                    };
                    left = (0..width)
                        .map(|at| whole(syntax.binary(lane(&left, at), op, lane(&right, at))))
                        .collect();
                }
                left
            }
            ExprKind::Select(arms, otherwise) => {
                let mut result = self.expression(shader, *otherwise)?;
                for &(condition, value) in arms.iter().rev() {
                    let (condition, value) = (
                        self.expression(shader, condition)?.pop()?,
                        self.expression(shader, value)?,
                    );
                    result = value
                        .into_iter()
                        .zip(result)
                        .map(|(yes, no)| syntax.select(condition.clone(), yes, no))
                        .collect();
                }
                result
            }
            ExprKind::Builtin(function, list) => {
                let arguments = list
                    .iter()
                    .map(|&id| self.expression(shader, id))
                    .collect::<Option<Vec<_>>>()?;
                self.builtin(*function, &arguments, shape.components())?
            }
            ExprKind::Call(function, list) => {
                self.has_statements.then_some(())?;
                let mut arguments = list
                    .iter()
                    .map(|&id| self.expression(shader, id))
                    .collect::<Option<Vec<_>>>()?
                    .concat();
                if shader[*function].name == "random" {
                    arguments.resize(2, syntax.number(0.0));
                    return Some(vec![syntax.call("random", &arguments)]);
                }
                let (name, texts) = (
                    self.function(shader, *function)?,
                    arguments.into_iter().map(|it| it.text),
                );
                shape.is_scalar().then_some(())?;
                vec![
                    Code::atom(format!("{name}({})", texts.collect::<Vec<_>>().join(", ")))
                        .typed(shape.scalar == Scalar::Bool),
                ]
            }
            _ => return None,
        })
    }

    fn builtin(
        &self,
        function: Builtin,
        arguments: &[Vec<Code>],
        width: usize,
    ) -> Option<Vec<Code>> {
        use Builtin::*;
        let syntax = self.syntax;
        let pairs = |op, a: &[Code], b: &[Code]| -> Vec<Code> {
            a.iter()
                .zip(b.iter().cycle())
                .map(|(a, b)| syntax.binary(a.clone(), op, b.clone()))
                .collect()
        };
        let dot = |a: &[Code], b: &[Code]| {
            pairs("*", a, b)
                .into_iter()
                .reduce(|sum, it| syntax.binary(sum, "+", it))
        };
        let length = |a: &[Code]| Some(syntax.call("sqrt", &[dot(a, a)?]));
        Some(match function {
            Dot => vec![dot(&arguments[0], &arguments[1])?],
            Length => vec![length(&arguments[0])?],
            Distance => vec![length(&pairs("-", &arguments[0], &arguments[1]))?],
            Normalize => pairs("/", &arguments[0], &[length(&arguments[0])?]),
            Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Pow | Exp | Log
            | Sqrt | Abs | Sign | Floor | Trunc | Ceil | Fract | Mod | Min | Max | Clamp | Mix
            | Step | SmoothStep => {
                let name = format!("{function:?}").to_lowercase();
                let lane = |at: usize| {
                    arguments
                        .iter()
                        .map(|it| syntax.as_number(it[at % it.len()].clone()))
                        .collect::<Vec<_>>()
                };
                (0..width).map(|at| syntax.call(&name, &lane(at))).collect()
            }
            _ => return None,
        })
    }
}

/// Whether it is a loop's counter, and so whole already.
fn is_counter(code: &Code) -> bool {
    matches!(
        code.text.trim_start_matches('_'),
        "index" | "corner" | "float(index)"
    )
}
