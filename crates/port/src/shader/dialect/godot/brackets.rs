//! Godot hands the driver no brackets round an assignment or a prefix operator, and has no comma
//! operator. What needs them is written as a call.

use shadewright_glsl::Shader;
use shadewright_glsl::tree::{BinaryOp, ExprId, ExprKind, Scalar, StmtId, StmtKind, UnaryOp};
use shadewright_rewrite::tree::{parts, roots};
use shadewright_rewrite::{Pass, Text, text};

pub(super) fn settle(pass: &Pass<'_>, id: ExprId) -> Option<()> {
    let shader = &pass.shader;
    let is_assignment = |id: &ExprId| matches!(shader[*id].kind, ExprKind::Assign { .. });
    let is_prefixed =
        |id: ExprId| matches!(shader[id].kind, ExprKind::Increment { postfix, .. } if !postfix);
    let mut operands = Vec::new();
    match &shader[id].kind {
        ExprKind::Sequence(list) => return last_of(pass, id, list),
        // It would drop one of the two signs.
        &ExprKind::Unary(UnaryOp::Negate, own) if starts_with_minus(shader, own) => {
            let new = match pass.shape(id)?.scalar {
                Scalar::Float => text!["(", pass.operand(own), " * -1.0)"],
                Scalar::Uint => text!["(0u - ", pass.operand(own), ")"],
                _ => text!["(", pass.operand(own), " * -1)"],
            };
            pass.replace(shader[id].span, new);
        }
        &ExprKind::Swizzle(base, _) | &ExprKind::Index(base, _) if is_prefixed(base) => {
            as_call(pass, base);
        }
        &ExprKind::Swizzle(own, _)
        | &ExprKind::Index(own, _)
        | &ExprKind::Field(own, _)
        | &ExprKind::Unary(_, own) => operands.push(own),
        // It checks the types of a chain from the left.
        &ExprKind::Assign { value, .. }
            if is_assignment(&value) && shader[value].ty != shader[id].ty =>
        {
            as_call(pass, value);
        }
        ExprKind::Binary(..) => shader[id].kind.for_each_operand(|it| operands.push(it)),
        ExprKind::Select(arms, otherwise) => {
            operands.extend(arms.iter().map(|arm| arm.0));
            _ = bracket_arms(pass, arms, *otherwise);
        }
        _ => {}
    }
    let assignments = operands.into_iter().filter(is_assignment);
    assignments.for_each(|it| as_call(pass, it));
    Some(())
}

/// Whether it may, once Godot has worked out its constants.
fn starts_with_minus(shader: &Shader, id: ExprId) -> bool {
    match &shader[id].kind {
        ExprKind::Unary(UnaryOp::Negate, _) => true,
        &ExprKind::Increment { op, postfix, .. } => op == BinaryOp::Sub && !postfix,
        &ExprKind::Unary(UnaryOp::Plus, own)
        | &ExprKind::Swizzle(own, _)
        | &ExprKind::Index(own, _) => starts_with_minus(shader, own),
        ExprKind::Construct(list) => {
            let is_folded = |it: ExprId| {
                matches!(
                    shader[it].kind,
                    ExprKind::Literal(_) | ExprKind::Unary(..) | ExprKind::Construct(_)
                )
            };
            let has_minus = |it: ExprId| match shader[it].kind {
                ExprKind::Literal(bits) => bits.cast_signed() < 0,
                _ => matches!(shader[it].kind, ExprKind::Unary(..)),
            };
            let all = parts(shader, id);
            list.len() == 1
                && shader.types.scalars(shader[id].ty) == 1
                && all.iter().copied().all(is_folded)
                && all.into_iter().any(has_minus)
        }
        _ => false,
    }
}

fn as_call(pass: &Pass<'_>, id: ExprId) {
    let span = pass.shader[id].span;
    let function = match pass.shape(id) {
        Some(shape) if shape.is_matrix() => pass.helper(&format!("same_{shape}"), |name| {
            format!("{shape} {name}({shape} value) {{\n    return value;\n}}")
        }),
        Some(shape) => shape.to_string(),
        None => {
            let what =
                "Godot cannot use the value of this assignment; make it a statement of its own";
            return pass.refuse(span, what);
        }
    };
    pass.replace(span, text![function, "(", pass.bare(id), ")"]);
}

/// Arguments are evaluated in order too.
fn last_of(pass: &Pass<'_>, id: ExprId, list: &[ExprId]) -> Option<()> {
    let parameter =
        |(at, &it): (usize, &ExprId)| Some(format!("{} step{}", pass.shape(it)?, at + 1));
    let parameters = list.iter().enumerate().map(parameter);
    let (shape, parameters) = (
        pass.shape(id)?,
        parameters.collect::<Option<Vec<_>>>()?.join(", "),
    );
    let function = pass.helper("last_of", |name| {
        format!(
            "{shape} {name}({parameters}) {{\n    return step{};\n}}",
            list.len()
        )
    });
    let arguments = Text::join(list.iter().map(|&it| pass.source(it)), ", ");
    pass.replace(pass.shader[id].span, text![function, "(", arguments, ")"]);
    Some(())
}

/// Godot loses its way in `a ? b ? c : d : e` and in `a ? b = c : b = d`.
fn bracket_arms(pass: &Pass<'_>, arms: &[(ExprId, ExprId)], otherwise: ExprId) -> Option<()> {
    let is_loose = |&it: &ExprId| match pass.shader[it].kind {
        ExprKind::Select(..) => it != otherwise,
        ExprKind::Assign { .. } => true,
        _ => false,
    };
    let mut values = arms
        .iter()
        .map(|arm| arm.1)
        .chain([otherwise])
        .filter(is_loose);
    let value = values.find(|&it| *pass.operand(it) != *pass.source(it))?;
    pass.replace(pass.shader[value].span, pass.operand(value));
    Some(())
}

/// A statement or a part of a `for` that starts with a constructor would be read as a declaration.
pub(super) fn around_statement(pass: &Pass<'_>, id: StmtId) -> Option<()> {
    let (shader, tokens) = (&pass.shader, pass.tokens);
    let is_loop = matches!(shader[id].kind, StmtKind::Loop(_));
    (is_loop || matches!(shader[id].kind, StmtKind::Expr(_))).then_some(())?;
    for value in roots(shader, id) {
        let first = tokens.index_at(pass.bytes(shader[value].span).start);
        let mut types = parts(shader, value).into_iter().map(|it| shader[it].ty);
        if (!is_loop || tokens.before(first) == ";")
            && types.any(|it| pass.type_name(it) == tokens.text(first))
        {
            pass.replace(shader[value].span, text!["(", pass.source(value), ")"]);
        }
    }
    Some(())
}
