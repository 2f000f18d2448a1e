//! In Godot a constructor takes exactly its components, all of one type, and a matrix takes columns.

use shadewright_glsl::tree::{ExprId, ExprKind, Scalar, Shape};
use shadewright_rewrite::lower::convert;
use shadewright_rewrite::{Edit, Pass, Text, text};

pub(super) fn settle(pass: &Pass<'_>, id: ExprId, list: &[ExprId]) -> Option<()> {
    let shader = &pass.shader;
    let shape = pass.shape(id)?;
    let shapes = list.iter().map(|&id| pass.shape(id));
    let shapes = shapes.collect::<Option<Vec<_>>>()?;
    let total: usize = shapes.iter().map(|it| it.components()).sum();
    let (&last, &last_shape) = list.last().zip(shapes.last())?;
    if shape.is_matrix() && shapes == [shape] {
        pass.replace(shader[id].span, pass.operand(last));
        return Some(());
    }
    if shapes.iter().any(|it| it.is_matrix()) {
        // Godot resizes a matrix, but for one that it tries to work out itself.
        let is_taken = shape.is_matrix() && !pass.is_constant(last);
        return (!is_taken).then(|| by_lanes(pass, id, list, shape, &shapes));
    }
    if total > shape.components() {
        let kept = last_shape.components() - (total - shape.components());
        let lanes = text![pass.operand(last), ".", &"xyzw"[..kept]];
        pass.replace(shader[last].span, lanes);
        return Some(());
    }
    let is_conversion = list.len() == 1 && total == shape.components() && !shape.is_matrix();
    let others = list.iter().zip(&shapes);
    let others = others.filter(|(_, it)| it.scalar != shape.scalar && !is_conversion);
    let is_plain = |(&id, own): (&ExprId, &Shape)| {
        matches!(shader[id].kind, ExprKind::Literal(bits) if bits.cast_signed() >= 0)
            && (own.scalar, shape.scalar) == (Scalar::Int, Scalar::Float)
            && !shape.is_matrix()
    };
    if !others.clone().all(is_plain) {
        convert(
            pass,
            &Vec::from_iter(others.map(|it| (*it.0, shape.scalar))),
        );
        return Some(());
    }
    let rows = usize::from(shape.rows);
    if !shape.is_matrix() || total == 1 || shapes.iter().all(|it| it.components() == rows) {
        return None;
    }
    let column = Shape::vector(Scalar::Float, shape.rows);
    let (mut start, mut filled, mut edits) = (0, 0, Vec::new());
    for (at, own) in shapes.iter().enumerate() {
        filled += own.components();
        if filled == rows && start < at {
            let [first, last] = [start, at].map(|at| pass.place(shader[list[at]].span));
            edits.extend(Edit::around(
                first.start..last.end,
                format!("{column}("),
                ")",
            ));
        }
        if filled == rows {
            (start, filled) = (at + 1, 0);
        }
    }
    match filled {
        0 => pass.edits(edits),
        _ => by_lanes(pass, id, list, shape, &shapes),
    }
    Some(())
}

/// Spells out each component: in place if that is constant, and else in a function, so that each
/// argument is evaluated once.
fn by_lanes(pass: &Pass<'_>, id: ExprId, list: &[ExprId], shape: Shape, shapes: &[Shape]) {
    let span = pass.shader[id].span;
    if pass.is_constant(id) {
        let values = list.iter().map(|&it| match pass.shader[it].kind {
            ExprKind::Unary(..) => text!["(", pass.bare(it), ")"],
            _ => pass.operand(it),
        });
        return pass.replace(span, assembled(shape, shapes, &Vec::from_iter(values)));
    }
    let names = Vec::from_iter((1..=list.len()).map(|at| format!("part{at}")));
    let parameters = shapes.iter().zip(&names);
    let parameters = Vec::from_iter(parameters.map(|(own, name)| format!("{own} {name}")));
    let value = assembled(
        shape,
        shapes,
        &Vec::from_iter(names.into_iter().map(Text::from)),
    );
    let function = pass.helper(&format!("to_{shape}"), |name| {
        let parameters = parameters.join(", ");
        format!(
            "{shape} {name}({parameters}) {{\n    return {};\n}}",
            &*value
        )
    });
    let arguments = Text::join(list.iter().map(|&id| pass.source(id)), ", ");
    pass.replace(span, text![function, "(", arguments, ")"]);
}

fn assembled(shape: Shape, shapes: &[Shape], values: &[Text]) -> Text {
    let lane = |at: usize, column: u8, row: u8| {
        let name = &"xyzw"[usize::from(row)..=usize::from(row)];
        match shapes[at] {
            own if own.is_scalar() => values[at].clone(),
            own if !own.is_matrix() => text![values[at].clone(), ".", name],
            own if column < own.columns && row < own.rows => {
                text![values[at].clone(), format!("[{column}].{name}")]
            }
            _ => Text::from(if column == row { "1.0" } else { "0.0" }),
        }
    };
    let mut lanes = Vec::new();
    for (at, &own) in shapes.iter().enumerate() {
        let taken = if own.is_matrix() && shape.is_matrix() {
            shape
        } else {
            own
        };
        for column in 0..taken.columns {
            lanes.extend((0..taken.rows).map(|row| lane(at, column, row)));
        }
    }
    lanes.truncate(shape.components());
    let built =
        |shape: Shape, all: Vec<Text>| text![format!("{shape}("), Text::join(all, ", "), ")"];
    if !shape.is_matrix() {
        return built(shape, lanes);
    }
    let column = Shape::vector(Scalar::Float, shape.rows);
    let columns = lanes.chunks(shape.rows.into());
    built(shape, columns.map(|it| built(column, it.into())).collect())
}
