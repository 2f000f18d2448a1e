//! One expression, lane by lane.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{
    Builtin, ExprId, ExprKind, FunctionId, Scalar, Shape, Storage, UnaryOp,
};

use super::{Code, Translator};

impl Translator<'_> {
    pub(super) fn expression(&mut self, shader: &Shader, id: ExprId) -> Option<Vec<Code>> {
        let syntax = self.syntax;
        let shape = shader.types.shape(shader[id].ty)?;
        Some(match &shader[id].kind {
            ExprKind::Literal(bits) => vec![match shape.scalar {
                Scalar::Float => syntax.number(f32::from_bits(*bits).to_string().parse().ok()?),
                Scalar::Bool => syntax.boolean(*bits != 0),
                _ => syntax.number((*bits as i32).into()),
            }],
            ExprKind::Variable(id) => match (&shader[*id].name[..], shader[*id].storage) {
                (name, Storage::Uniform) => self.named(name)?,
                (name @ ("PI" | "TAU"), Storage::Global) => vec![syntax.call(name, &[])],
                (_, Storage::Local | Storage::Parameter(_)) if shape.is_scalar() => {
                    vec![Code::atom(self.local(shader, *id)).typed(shape.scalar == Scalar::Bool)]
                }
                _ => return None,
            },
            ExprKind::Swizzle(base, swizzle) => {
                let (base, lanes) = (self.expression(shader, *base)?, swizzle.components());
                lanes
                    .iter()
                    .map(|&at| base[usize::from(at)].clone())
                    .collect()
            }
            ExprKind::Index(base, index) => self.index(shader, *base, *index, shape)?,
            ExprKind::Convert(inner) => self.expression(shader, *inner)?,
            ExprKind::Construct(list) => self.construct(shader, list, shape)?,
            ExprKind::Unary(op, inner) => {
                let apply = |code| match op {
                    UnaryOp::Plus => Some(code),
                    UnaryOp::Negate => Some(syntax.negated(code)),
                    UnaryOp::Not => Some(syntax.not(code)),
                    UnaryOp::BitNot => None,
                };
                let inner = self.expression(shader, *inner)?;
                inner.into_iter().map(apply).collect::<Option<_>>()?
            }
            ExprKind::Binary(first, steps) => {
                let mut left = self.expression(shader, *first)?;
                for step in steps {
                    let right = self.expression(shader, step.operand)?;
                    left = self.operation(
                        &left,
                        step.op.symbol(),
                        &right,
                        shader.types.shape(step.ty)?,
                    )?;
                }
                left
            }
            ExprKind::Select(arms, otherwise) => {
                let mut result = self.expression(shader, *otherwise)?;
                for &(condition, value) in arms.iter().rev() {
                    let condition = self.scalar(shader, condition)?;
                    let pairs = self.expression(shader, value)?.into_iter().zip(result);
                    result = pairs
                        .map(|(yes, no)| syntax.select(condition.clone(), yes, no))
                        .collect();
                }
                result
            }
            ExprKind::Builtin(function, list) => {
                let arguments = self.arguments(shader, list)?;
                self.builtin(*function, &arguments, shape.components())?
            }
            ExprKind::Call(function, list) if self.has_statements && shape.is_scalar() => {
                vec![
                    self.call(shader, *function, list)?
                        .typed(shape.scalar == Scalar::Bool),
                ]
            }
            _ => return None,
        })
    }

    pub(super) fn scalar(&mut self, shader: &Shader, id: ExprId) -> Option<Code> {
        self.expression(shader, id)
            .filter(|it| it.len() == 1)?
            .pop()
    }

    fn arguments(&mut self, shader: &Shader, list: &[ExprId]) -> Option<Vec<Vec<Code>>> {
        list.iter().map(|&id| self.expression(shader, id)).collect()
    }

    fn index(
        &mut self,
        shader: &Shader,
        base: ExprId,
        index: ExprId,
        shape: Shape,
    ) -> Option<Vec<Code>> {
        let index = self.scalar(shader, index)?;
        let all = match shader[base].kind {
            ExprKind::Variable(id) if shader.types.shape(shader[id].ty).is_none() => {
                if let Some(list) = self.table(&shader[id].name) {
                    return Some(
                        self.lanes(&self.syntax.element(&list, &index), shape.components()),
                    );
                }
                self.named(&shader[id].name)?
            }
            _ => self.expression(shader, base)?,
        };
        Some(
            all.chunks(shape.components())
                .nth(index.known? as usize)?
                .into(),
        )
    }

    fn construct(&mut self, shader: &Shader, list: &[ExprId], shape: Shape) -> Option<Vec<Code>> {
        let (syntax, mut all) = (self.syntax, Vec::new());
        for &argument in list {
            let is_float = shader.types.shape(shader[argument].ty)?.scalar == Scalar::Float;
            let cast = |code: Code| match (shape.scalar, code.known) {
                (Scalar::Bool, _) => syntax.as_bool(code),
                (Scalar::Int | Scalar::Uint, Some(known)) => syntax.number(known.trunc()),
                (Scalar::Int | Scalar::Uint, None) if is_float && !is_counter(&code) => {
                    syntax.call("trunc", &[code])
                }
                _ => syntax.as_number(code),
            };
            all.extend(self.expression(shader, argument)?.into_iter().map(cast));
        }
        (!shape.is_matrix() || all.len() == shape.components()).then_some(())?;
        Some(all.into_iter().cycle().take(shape.components()).collect())
    }

    /// A binary operator whose result has that shape.
    pub(super) fn operation(
        &self,
        left: &[Code],
        op: &str,
        right: &[Code],
        result: Shape,
    ) -> Option<Vec<Code>> {
        let mut lanes = self.syntax.lanes(left, op, right);
        let is_plain = !matches!(op, "%" | "<<" | ">>" | "&" | "|" | "^") && !result.is_matrix();
        if op == "/" && result.scalar != Scalar::Float {
            lanes = lanes
                .into_iter()
                .map(|it| self.syntax.call("trunc", &[it]))
                .collect();
        }
        (is_plain && lanes.len() == result.components()).then_some(lanes)
    }

    /// A call of `random`, or of one of the scene's functions.
    fn call(&mut self, shader: &Shader, function: FunctionId, list: &[ExprId]) -> Option<Code> {
        let mut arguments = self.arguments(shader, list)?.concat();
        if shader[function].name == "random" {
            arguments.resize(2, self.syntax.number(0.0));
            return Some(self.syntax.call("random", &arguments));
        }
        let texts: Vec<_> = arguments.into_iter().map(|it| it.text).collect();
        Some(Code::atom(format!(
            "{}({})",
            self.function(shader, function)?,
            texts.join(", ")
        )))
    }

    fn builtin(
        &self,
        function: Builtin,
        arguments: &[Vec<Code>],
        width: usize,
    ) -> Option<Vec<Code>> {
        use Builtin::*;
        let syntax = self.syntax;
        let dot = |a: &[Code], b: &[Code]| {
            let products = syntax.lanes(a, "*", b).into_iter();
            products.reduce(|sum, it| syntax.binary(sum, "+", it))
        };
        let length = |a: &[Code]| Some(syntax.call("sqrt", &[dot(a, a)?]));
        Some(match function {
            Dot => vec![dot(&arguments[0], &arguments[1])?],
            Length => vec![length(&arguments[0])?],
            Distance => vec![length(&syntax.lanes(&arguments[0], "-", &arguments[1]))?],
            Normalize => syntax.lanes(&arguments[0], "/", &[length(&arguments[0])?]),
            Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Atan2 | Pow | Exp | Log
            | Sqrt | Abs | Sign | Floor | Trunc | Ceil | Fract | Mod | Min | Max | Clamp | Mix
            | Step | SmoothStep => {
                let name = format!("{function:?}").to_lowercase();
                let lane = |at: usize| {
                    let own = arguments
                        .iter()
                        .map(|it| syntax.as_number(it[at % it.len()].clone()));
                    syntax.call(&name, &own.collect::<Vec<_>>())
                };
                (0..width).map(lane).collect()
            }
            _ => return None,
        })
    }
}

/// Whether it is a loop's counter, and so whole already.
fn is_counter(code: &Code) -> bool {
    let name = code.text.trim_start_matches('_');
    matches!(name, "index" | "corner" | "float(index)")
}
