//! A sprite's UVs, taken to run from 0 to 1 where they are its place on a texture page.

use std::ops::RangeInclusive;

use shadewright_engines::{Compiled, Role};
use shadewright_glsl::tree::{BinaryOp, Builtin, ExprId, ExprKind, Shader, Storage};
use shadewright_source::{Code, Diagnostic};

use super::colour::{Indexed, MOST_COPIES, numbers, variable};

/// A place across a sprite. Less is a step of some texels.
const PLACES: RangeInclusive<f32> = 0.1..=1.0;
/// How often a pattern repeats across a sprite. More was tuned for a page.
const REPEATS: RangeInclusive<f32> = 2.0..=64.0;

struct Uvs<'a> {
    stage: Indexed<'a>,
    /// The varyings that are the UV attribute, unchanged.
    varyings: Vec<&'a str>,
}

/// What a constructor of one argument is given.
fn unwrapped(stage: &Shader, id: ExprId) -> ExprId {
    match &stage[id].kind {
        ExprKind::Construct(parts) if parts.len() == 1 => parts[0],
        _ => id,
    }
}

/// The first place where the bare UV meets a constant as only a fraction of the sprite could.
pub(super) fn taken_as_whole(compiled: &Compiled) -> Option<Diagnostic> {
    let vertex = &compiled.vertex;
    let attributes = compiled.shader.attributes.iter().zip(&compiled.roles);
    let (attribute, _) = attributes.into_iter().find(|it| *it.1 == Some(Role::Uv))?;
    let copies = (vertex.expressions.iter()).filter_map(|(_, it)| match it.kind {
        ExprKind::Assign {
            target,
            op: None,
            value,
        } if vertex[variable(vertex, unwrapped(vertex, value))?].name == attribute.name => {
            Some(vertex[variable(vertex, target)?].name.as_str())
        }
        _ => None,
    });
    let uvs = Uvs {
        stage: Indexed::of(&compiled.fragment),
        varyings: copies.collect(),
    };
    let mut all = compiled.fragment.expressions.iter();
    let (_, found) =
        all.find(|(id, it)| !compiled.sources.is_hidden(it.span) && uvs.assumes(*id))?;
    let message = "this takes the sprite's UVs to run from 0 to 1, but on a texture page they cover only a small part of that";
    Some(
        Diagnostic::warning(Code::UvRange, found.span, message)
            .hint("send the sprite's `sprite_get_uvs` and use `(uv - uvs.xy) / (uvs.zw - uvs.xy)`, or give the sprite a separate texture page")
            .hint("`render --page` shows what it does on a page"),
    )
}

impl Uvs<'_> {
    fn is_uv(&self, id: ExprId, user: ExprId, copies: usize) -> bool {
        let stage = &self.stage;
        let Some(own) = variable(stage, id).filter(|&it| !stage.is_changed_before(it, user)) else {
            return false;
        };
        let is_copy = |from, user| copies > 0 && self.is_uv(from, user, copies - 1);
        match stage[own].storage {
            Storage::Input => self.varyings.contains(&stage[own].name.as_str()),
            Storage::Parameter(_) => (stage.passed.get(&own).and_then(|all| all.first()))
                .is_some_and(|&(argument, call)| is_copy(argument, call)),
            _ => stage[own].initialiser.is_some_and(|it| is_copy(it, it)),
        }
    }

    fn assumes(&self, id: ExprId) -> bool {
        let is_uv = |side| self.is_uv(side, id, MOST_COPIES);
        let is_within = |side, range: RangeInclusive<f32>| {
            numbers(&self.stage, side).is_some_and(|all| all.iter().any(|it| range.contains(it)))
        };
        let meets = |op, uv, other| {
            use BinaryOp::{Greater, GreaterEqual, Less, LessEqual, Mul, Sub};
            let range = match op {
                Sub => PLACES,
                Mul => REPEATS,
                // A test against 1 only keeps a read on the texture.
                Less | LessEqual | Greater | GreaterEqual => *PLACES.start()..=0.99,
                _ => return false,
            };
            is_within(other, range) && is_uv(uv)
        };
        let either = |op, a, b| meets(op, a, b) || meets(op, b, a);
        match &self.stage[id].kind {
            ExprKind::Binary(first, steps) => {
                (steps.first()).is_some_and(|step| either(step.op, *first, step.operand))
            }
            &ExprKind::Assign {
                target,
                op: Some(op),
                value,
            } => meets(op, target, value),
            ExprKind::Builtin(builtin, arguments) => match (builtin, &arguments[..]) {
                (Builtin::Distance, &[a, b]) => either(BinaryOp::Sub, a, b),
                (Builtin::Step, &[a, b]) => either(BinaryOp::Less, a, b),
                (Builtin::SmoothStep, &[a, b, uv]) => {
                    meets(BinaryOp::Sub, uv, a) || meets(BinaryOp::Sub, uv, b)
                }
                (Builtin::Mix, &[_, _, uv]) => is_uv(uv),
                _ => false,
            },
            _ => false,
        }
    }
}
