//! Operators and built-in calls in the forms that every release of Godot reads rightly.

use shadewright_glsl::tree::{
    BinaryOp, Builtin, ExprId, ExprKind, Scalar, Shape, Step, StmtKind, Type, TypeId, UnaryOp,
};
use shadewright_rewrite::lower::convert;
use shadewright_rewrite::tree::parts;
use shadewright_rewrite::{Draft, Edit, Pass, Result, Text, Tokens, text};

pub(super) fn settle(draft: &mut Draft, is_3: bool) -> Result<()> {
    draft.rewrite(|pass, _| {
        for (id, expression) in pass.shader.expressions.iter() {
            match &expression.kind {
                ExprKind::Builtin(function, arguments) => {
                    if let Some(formula) = geometry(pass, *function, arguments) {
                        pass.replace(expression.span, formula);
                    }
                    _ = keep_whole(pass, id, arguments);
                }
                ExprKind::Binary(first, steps) if steps.iter().any(|it| it.op.symbol() == "^^") => {
                    _ = unequal(pass, *first, steps);
                }
                ExprKind::Binary(first, steps) if by_columns(pass, *first, steps[0]).is_some() => {}
                ExprKind::Binary(first, steps) if pass.shape(*first).is_none() => {
                    compare_members(pass, *first, steps[0]);
                }
                &ExprKind::Increment { target, op, postfix }
                    if pass.shape(id).is_some_and(|it| it.is_matrix()) =>
                {
                    let mut all = pass.shader.statements.iter();
                    if postfix && !all.any(|it| matches!(it.1.kind, StmtKind::Expr(own) if own == id)) {
                        let what = "Godot has no `++` or `--` for a matrix; use `+= 1.0` in a statement of its own";
                        pass.refuse(expression.span, what);
                    }
                    let new = text!["(", pass.source(target), " ", op.symbol(), "= 1.0)"];
                    pass.replace(expression.span, new);
                }
                &ExprKind::Unary(UnaryOp::Negate, own)
                    if pass.shape(id).is_some_and(|it| it.is_matrix()) =>
                {
                    pass.replace(expression.span, text!["(", pass.operand(own), " * -1.0)"]);
                }
                _ => operands(pass, id, is_3),
            }
        }
    })?;
    while draft.respell(|text, tokens| offset(text, tokens).into_iter().collect()) {}
    Ok(())
}

/// Godot has these only for vectors, `reflect` and `refract` only for `vec3`, and `fma` only in some
/// renderers. In a formula, a capital is an argument that needs no brackets.
fn geometry(pass: &Pass<'_>, function: Builtin, arguments: &[ExprId]) -> Option<Text> {
    let formula = match (function, pass.shape(*arguments.first()?)?.components()) {
        (Builtin::Length, 1) => "abs(A)",
        (Builtin::Normalize, 1) => "sign(A)",
        (Builtin::Distance, 1) => "abs(a - b)",
        (Builtin::Dot, 1) => "(a * b)",
        (Builtin::Fma, _) => "(a * b + c)",
        (Builtin::Mix, 1) if pass.shape(arguments[2])?.scalar == Scalar::Bool => {
            "mix(vec2(A), vec2(B), bvec2(C)).x"
        }
        (Builtin::FaceForward, 1) => "faceforward(vec2(A, 0.0), vec2(B, 0.0), vec2(C, 0.0)).x",
        (Builtin::Reflect, 1) => "reflect(vec3(A, 0.0, 0.0), vec3(B, 0.0, 0.0)).x",
        (Builtin::Refract, 1) => "refract(vec3(A, 0.0, 0.0), vec3(B, 0.0, 0.0), C).x",
        (Builtin::Reflect, 2) => "reflect(vec3(A, 0.0), vec3(B, 0.0)).xy",
        (Builtin::Refract, 2) => "refract(vec3(A, 0.0), vec3(B, 0.0), C).xy",
        _ => return None,
    };
    Some(Text::filled(formula, |word| match word.as_bytes() {
        [letter @ b'a'..=b'c'] => Some(pass.operand(arguments[usize::from(letter - b'a')])),
        [letter @ b'A'..=b'C'] => Some(pass.bare(arguments[usize::from(letter - b'A')])),
        _ => None,
    }))
}

/// Given only plain numbers, as in `abs(-2)`, Godot would choose the function of floats.
fn keep_whole(pass: &Pass<'_>, id: ExprId, arguments: &[ExprId]) -> Option<()> {
    use ExprKind::{Construct, Literal, Unary};
    let (shader, first) = (&pass.shader, *arguments.first()?);
    let zero = match pass.shape(id)?.scalar {
        Scalar::Int => " + 0",
        Scalar::Uint => " + 0u",
        _ => return None,
    };
    let mut all = arguments.iter().flat_map(|&it| parts(shader, it));
    let is_plain = shader[first].ty == shader[id].ty
        && all.all(|it| matches!(shader[it].kind, Literal(_) | Unary(..) | Construct(_)));
    is_plain.then(|| pass.replace(shader[first].span, text![pass.source(first), zero]))
}

/// There is no `==` or `!=` between arrays or structs.
fn compare_members(pass: &Pass<'_>, first: ExprId, step: Step) {
    /// Each member is written out.
    const MOST_SCALARS: usize = 256;
    let ty = pass.shader[first].ty;
    let is_constant = pass.is_constant(first) && pass.is_constant(step.operand);
    if is_constant || pass.shader.types.scalars(ty) > MOST_SCALARS {
        return pass.refuse(
            step.span,
            "Godot cannot compare these as a whole; compare their members",
        );
    }
    let [left, right] = ["left", "right"].map(|it| pass.declarator(ty, it));
    let tests = members(pass, ty)
        .into_iter()
        .map(|it| format!("left{it} == right{it}"));
    let tests = Vec::from_iter(tests).join("\n        && ");
    let function = pass.helper("are_equal", |name| {
        format!("bool {name}({left}, {right}) {{\n    return {tests};\n}}")
    });
    let not = if step.op.symbol() == "!=" { "!" } else { "" };
    let [start, end] = [first, step.operand].map(|it| pass.place(pass.shader[it].span));
    let arguments = text![pass.source(first), ", ", pass.source(step.operand)];
    pass.overwrite(
        start.start..end.end,
        text![not, function, "(", arguments, ")"],
    );
}

/// What follows a value of that type to name each of its numbers, vectors and matrices.
fn members(pass: &Pass<'_>, ty: TypeId) -> Vec<String> {
    let own: Vec<_> = match pass.shader[ty] {
        Type::Array { element, length } => {
            (0..length).map(|at| (format!("[{at}]"), element)).collect()
        }
        Type::Struct(id) => {
            let fields = pass.shader[id].fields.iter();
            fields.map(|it| (format!(".{}", it.name), it.ty)).collect()
        }
        _ => return vec![String::new()],
    };
    let inner = |(name, ty): (String, TypeId)| {
        members(pass, ty)
            .into_iter()
            .map(move |it| format!("{name}{it}"))
    };
    own.into_iter().flat_map(inner).collect()
}

/// Both sides of a shift are signed, or neither is.
fn match_signs(pass: &Pass<'_>, count: ExprId, result: TypeId) -> Option<()> {
    let scalar = pass.shader.types.shape(result)?.scalar;
    (pass.shape(count)?.scalar != scalar).then_some(())?;
    let span = pass.shader[count].span;
    match pass.shader[count].kind {
        ExprKind::Literal(bits) if scalar == Scalar::Uint && span.expansion == 0 => {
            pass.replace(span, format!("{bits}u"));
        }
        _ => convert(pass, &[(count, scalar)]),
    }
    Some(())
}

/// No look-up takes an offset, so the first that does has it added to its coordinate.
fn offset(text: &Text, tokens: &Tokens<'_>) -> Option<Edit> {
    (0..tokens.len()).find_map(|at| {
        let name = tokens.text(at).strip_suffix("Offset")?;
        let place = match name {
            "texture" => 2,
            "textureLod" | "texelFetch" => 3,
            _ => return None,
        };
        let (runs, close) = tokens.call(at).filter(|it| it.0.len() > place)?;
        let mut all = Vec::from_iter(runs.into_iter().map(|run| text.slice(tokens.bytes(run))));
        let texels = all.remove(place);
        let size = text!["vec2(textureSize(", all[0].clone(), ", 0))"];
        let shift = match name {
            "texelFetch" => text!["(", texels, ")"],
            _ => text!["vec2(", texels, ") / ", size],
        };
        all[1] = text!["(", all[1].clone(), ") + ", shift];
        let call = text![name, "(", Text::join(all, ", "), ")"];
        Some(Edit::replace(tokens.bytes(at..close + 1), call))
    })
}

/// There is no `^^`.
fn unequal(pass: &Pass<'_>, first: ExprId, steps: &[Step]) -> Option<()> {
    let place = |id: ExprId| pass.place(pass.shader[id].span);
    let at = steps.iter().position(|it| it.op.symbol() == "^^")?;
    let (start, right) = (place(first).start, steps[at].operand);
    let left = match steps[..at].last().map(|it| place(it.operand).end) {
        None => pass.operand(first),
        Some(end) => text!["(", pass.text.slice(start..end), ")"],
    };
    let new = text![left, " != ", pass.operand(right)];
    pass.overwrite(start..place(right).end, new);
    Some(())
}

fn operands(pass: &Pass<'_>, id: ExprId, is_3: bool) {
    let shader = &pass.shader;
    let is_bitwise = |op| matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
    let is_shift = |op: BinaryOp| matches!(op.symbol(), "<<" | ">>");
    // A vector's bits cannot meet a scalar's.
    let widen = |operand: ExprId, ty| {
        if shader[operand].ty != ty && shader.types.scalars(shader[operand].ty) == 1 {
            pass.replace(
                shader[operand].span,
                text![pass.type_name(ty), "(", pass.bare(operand), ")"],
            );
        }
    };
    match &shader[id].kind {
        ExprKind::Assign {
            op: Some(op),
            value,
            ..
        } if is_bitwise(*op) && is_3 => widen(*value, shader[id].ty),
        ExprKind::Assign {
            op: Some(op),
            value,
            ..
        } if is_shift(*op) => {
            _ = match_signs(pass, *value, shader[id].ty);
        }
        ExprKind::Binary(first, steps) => {
            let mut left = (*first, shader[*first].ty);
            for step in steps {
                if (is_bitwise(step.op) || step.op.symbol() == "%") && left.1 != step.ty {
                    let [start, end] = [*first, left.0].map(|it| pass.place(shader[it].span));
                    let own = pass.text.slice(start.start..end.end);
                    pass.overwrite(
                        start.start..end.end,
                        text![pass.type_name(step.ty), "(", own, ")"],
                    );
                }
                left = (step.operand, step.ty);
                match (step.op, &shader[step.operand].kind) {
                    (op, _) if is_shift(op) => _ = match_signs(pass, step.operand, step.ty),
                    (op, _) if is_bitwise(op) => widen(step.operand, step.ty),
                    // It would hand the driver `a--1.0`.
                    (BinaryOp::Sub, &ExprKind::Unary(UnaryOp::Negate, inner)) if is_3 => {
                        let whole =
                            pass.place(step.span).start..pass.place(shader[step.operand].span).end;
                        pass.overwrite(whole, text!["+ ", pass.operand(inner)]);
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

/// Godot has only square matrices, but a vector times another that is made on the spot needs none.
fn by_columns(pass: &Pass<'_>, first: ExprId, step: Step) -> Option<()> {
    let (shader, vector, matrix) = (&pass.shader, pass.shape(first)?, pass.shape(step.operand)?);
    let ExprKind::Construct(list) = &shader[step.operand].kind else {
        return None;
    };
    let is_wanted =
        matrix.is_matrix() && matrix.rows != matrix.columns && list.len() == matrix.components();
    (step.op == BinaryOp::Mul && is_wanted && vector == Shape::vector(Scalar::Float, matrix.rows))
        .then_some(())?;
    let result = Shape::vector(Scalar::Float, matrix.columns);
    let function = pass.helper(&format!("times_{matrix}"), |name| {
        let each = |spell: &dyn Fn(u8) -> String| {
            Vec::from_iter((0..matrix.columns).map(spell)).join(", ")
        };
        let (parameters, dots) = (
            each(&|at| format!("{vector} c{at}")),
            each(&|at| format!("dot(v, c{at})")),
        );
        format!("{result} {name}({vector} v, {parameters}) {{\n    return {result}({dots});\n}}")
    });
    let columns = list.chunks(matrix.rows.into()).map(|lanes| {
        let lanes = Text::join(lanes.iter().map(|&it| pass.source(it)), ", ");
        text![format!("{vector}("), lanes, ")"]
    });
    let whole = pass.place(shader[first].span).start..pass.place(shader[step.operand].span).end;
    pass.overwrite(
        whole,
        text![
            function,
            "(",
            pass.source(first),
            ", ",
            Text::join(columns, ", "),
            ")"
        ],
    );
    Some(())
}
