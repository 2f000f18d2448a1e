//! What compiles, and GameMaker's Windows build still cannot do. It translates each stage to HLSL
//! by itself. The numbers are those of the reports in YoYoGames/GameMaker-Bugs.

use std::collections::HashSet;

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{
    BinaryOp, ExprId, ExprKind, Loop, Scalar, StmtId, StmtKind, Storage, Type, TypeId, UnaryOp,
    Variable,
};
use shadewright_rewrite::tree::{
    declared, expressions, parts, reached, roots, statements, variable, variables, written,
};
use shadewright_source::{Code, Diagnostic};

use crate::{Compiled, Role};

/// What `texture_set_stage` has, with the one that GameMaker keeps for the picture that is drawn.
const STAGES: usize = 8;
/// Direct3D's compiler unrolls no more iterations than this.
const MOST_UNROLLED: f64 = 1024.0;

/// The uniforms that the author declared and that a stage reads.
fn uniforms<'a>(compiled: &'a Compiled, stage: &'a Shader) -> impl Iterator<Item = &'a Variable> {
    let all = stage.interface(Storage::Uniform).map(|it| it.1);
    all.filter(|it| it.used && !compiled.sources.is_hidden(it.span))
}

fn element(stage: &Shader, ty: TypeId) -> &Type {
    match stage[ty] {
        Type::Array { element: inner, .. } => element(stage, inner),
        _ => &stage[ty],
    }
}

/// 1867.
pub(super) fn struct_uniform(compiled: &Compiled) -> Option<Diagnostic> {
    let find = |stage: &Shader| {
        uniforms(compiled, stage).find_map(|uniform| {
            let &Type::Struct(id) = element(stage, uniform.ty) else {
                return None;
            };
            let (name, field) = (&uniform.name, &stage[id].fields.first()?.name);
            let message = format!(
                "on Windows, GameMaker cannot set the fields of `{name}`: `shader_get_uniform` does not find them"
            );
            let hint = format!("declare a uniform for each field, such as `{name}_{field}`");
            Some(Diagnostic::warning(Code::StructUniform, uniform.span, message).hint(hint))
        })
    };
    find(&compiled.fragment).or_else(|| find(&compiled.vertex))
}

/// 13864.
pub(super) fn shared_uniform(compiled: &Compiled) -> Option<Diagnostic> {
    let is_shared = |own: &&Variable| {
        matches!(element(&compiled.fragment, own.ty), Type::Numeric(_))
            && uniforms(compiled, &compiled.vertex).any(|it| it.name == own.name)
    };
    let shared = Vec::from_iter(uniforms(compiled, &compiled.fragment).filter(is_shared));
    let (first, names) = (shared.first()?, shared.iter().map(|it| it.name.as_str()));
    let message = format!(
        "both stages read `{}`, and on Windows GameMaker sets only the vertex stage's, so here it is 0",
        Vec::from_iter(names).join("`, `")
    );
    let hint = "give it another name in one stage and set both, or pass it on in a varying";
    Some(Diagnostic::warning(Code::SharedUniform, first.span, message).hint(hint))
}

/// 3250 and 4777.
pub(super) fn vertex_texture(compiled: &Compiled) -> Option<Diagnostic> {
    let is_sampler = |it: &&Variable| matches!(element(&compiled.vertex, it.ty), Type::Sampler(_));
    let sampler = uniforms(compiled, &compiled.vertex).find(is_sampler)?;
    let message = format!(
        "on Windows, GameMaker gives no texture to the vertex stage, so `{}` is empty here",
        sampler.name
    );
    let hint = "unless an extension sets it, read it in the fragment stage, or send its numbers in a uniform";
    Some(Diagnostic::warning(Code::VertexTexture, sampler.span, message).hint(hint))
}

/// The manual's page on `texture_set_stage`.
pub(super) fn texture_stages(compiled: &Compiled) -> Option<Diagnostic> {
    let used = Vec::from_iter(compiled.shader.samplers.iter().filter(|it| it.used));
    let message = format!(
        "this shader reads {} textures, and GameMaker has stages for {STAGES}",
        used.len()
    );
    let hint = "put several pictures in one texture, or draw in two passes";
    Some(Diagnostic::warning(Code::TextureStages, used.get(STAGES)?.span, message).hint(hint))
}

/// 5828. A sprite's vertex has a position, one colour and one texture coordinate.
pub(super) fn sprite_attribute(compiled: &Compiled) -> Option<Diagnostic> {
    let mut attributes = compiled.shader.attributes.iter().zip(&compiled.roles);
    let lacking = attributes.find_map(|(attribute, role)| {
        let mut inputs = compiled.vertex.interface(Storage::Input).map(|it| it.1);
        let is_lacking = !matches!(role, Some(Role::Position | Role::Colour | Role::Uv));
        inputs.find(|it| is_lacking && it.used && it.name == attribute.name)
    })?;
    let message = format!(
        "a sprite has no `{}`, so on Windows GameMaker draws nothing, and reports an invalid input layout",
        lacking.name
    );
    let hint = "use a constant or a uniform instead, or draw a vertex buffer whose format has it";
    Some(Diagnostic::warning(Code::SpriteAttribute, lacking.span, message).hint(hint))
}

/// 6088 and 6342. GameMaker tries the oldest shader models first, and they unroll every loop.
pub(super) fn long_texture_loop(compiled: &Compiled) -> Option<Diagnostic> {
    let shader = &compiled.fragment;
    let everything = expressions(shader, shader[shader.main].body?);
    let run: HashSet<_> = (reached(shader, &everything).into_iter())
        .chain(everything)
        .collect();
    let (_, found) = shader.statements.iter().find(|(id, statement)| {
        let StmtKind::Loop(repeat) = &statement.kind else {
            return false;
        };
        let inside = expressions(shader, *id);
        inside.iter().any(|it| run.contains(it))
            && iterations(shader, repeat).is_none_or(|count| count > MOST_UNROLLED)
            && reads_texture(shader, &inside)
            && ends_by_pixel(shader, *id, repeat)
    })?;
    let message = "this loop reads a texture until the pixel says to stop, and may run over 1,024 times: \
        on Windows, GameMaker may stall or fail to unroll it (error X3511)";
    let hint = "count to the smallest constant that will do, as in `for (int i = 0; i < 64; i++)`, and `break` inside";
    Some(Diagnostic::warning(Code::LongTextureLoop, found.span, message).hint(hint))
}

fn reads_texture(shader: &Shader, all: &[ExprId]) -> bool {
    let is_read = |id: &ExprId| matches!(shader[*id].kind, ExprKind::Texture(_));
    all.iter().any(is_read) || reached(shader, all).iter().any(is_read)
}

/// Whether a way out of a loop is decided by what the loop has read from a texture.
fn ends_by_pixel(shader: &Shader, id: StmtId, repeat: &Loop) -> bool {
    let inside = statements(shader, id);
    let mut stores = Vec::new();
    for &statement in &inside {
        let locals = declared(shader, statement).iter();
        stores.extend(locals.filter_map(|&it| Some((it, shader[it].initialiser?))));
        for root in roots(shader, statement) {
            let targets = parts(shader, root)
                .into_iter()
                .flat_map(|it| written(shader, it));
            stores.extend(targets.map(|it| (it, root)));
        }
    }
    let mut read = HashSet::new();
    let is_read = |read: &HashSet<_>, value| {
        variables(shader, value).any(|it| read.contains(&it))
            || reads_texture(shader, &parts(shader, value))
    };
    // In the order of the text, so a value that takes a second iteration to arrive is missed.
    for (target, value) in stores {
        if is_read(&read, value) {
            read.insert(target);
        }
    }
    let leaves = |body| {
        let mut all = statements(shader, body).into_iter();
        all.any(|it| matches!(shader[it].kind, StmtKind::Break | StmtKind::Return(_)))
    };
    let arms = inside.iter().flat_map(|&it| match &shader[it].kind {
        StmtKind::If(arms, _) => &arms[..],
        _ => &[][..],
    });
    let exits = arms.filter(|arm| leaves(arm.1)).map(|arm| arm.0);
    exits.chain(repeat.condition).any(|it| is_read(&read, it))
}

/// About how often a loop runs at most, if it counts from one constant to another.
fn iterations(shader: &Shader, repeat: &Loop) -> Option<f64> {
    let (target, op, stride) = match shader[repeat.step?].kind {
        ExprKind::Increment { target, op, .. } => (target, op, 1.0),
        ExprKind::Assign { target, op, value } => (target, op?, constant(shader, value)?),
        _ => return None,
    };
    let (counter, stride) = (variable(shader, target)?, combined(0.0, op, stride)?);
    let start = shader[counter].initialiser;
    let start = start.map_or(Some(0.0), |it| constant(shader, it))?;
    parts(shader, repeat.condition?).into_iter().find_map(|id| {
        let ExprKind::Binary(left, steps) = &shader[id].kind else {
            return None;
        };
        let rises = match steps[0].op {
            BinaryOp::Less | BinaryOp::LessEqual => true,
            BinaryOp::Greater | BinaryOp::GreaterEqual => false,
            _ => return None,
        };
        let ends = variable(shader, *left) == Some(counter) && rises == (stride > 0.0);
        let end = constant(shader, steps[0].operand).filter(|_| ends)?;
        Some((end - start) / stride)
    })
}

fn combined(left: f64, op: BinaryOp, right: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Sub => left - right,
        BinaryOp::Mul => left * right,
        BinaryOp::Div => left / right,
        _ => return None,
    })
}

/// The value of plain arithmetic on constant numbers.
fn constant(shader: &Shader, id: ExprId) -> Option<f64> {
    let number = |bits: u32| match shader.types.shape(shader[id].ty)?.scalar {
        Scalar::Float => Some(f32::from_bits(bits).into()),
        _ => Some(f64::from(bits as i32)),
    };
    match &shader[id].kind {
        ExprKind::Literal(bits) => number(*bits),
        ExprKind::Variable(it) if shader[*it].is_const => {
            number(*shader[*it].value.as_ref()?.first()?)
        }
        ExprKind::Convert(inner) => constant(shader, *inner),
        ExprKind::Construct(list) => constant(shader, *list.first()?),
        ExprKind::Unary(UnaryOp::Negate, inner) => Some(-constant(shader, *inner)?),
        ExprKind::Binary(first, steps) => (steps.iter())
            .try_fold(constant(shader, *first)?, |left, step| {
                combined(left, step.op, constant(shader, step.operand)?)
            }),
        _ => None,
    }
}
