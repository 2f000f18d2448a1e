//! A `transpose` for GLSL ES 1.00.

use std::collections::BTreeSet;

use shadewright_glsl::tree::{Builtin, ExprKind};

use super::{Repair, Site, directives, names};

/// Defines the function for each size of matrix that it is called with, and calls that.
pub(super) fn define(site: &Site<'_>) -> Option<Repair> {
    (&site.text()[site.at.clone()] == "transpose").then_some(())?;
    let name = names::free_name(site, "transpose")?;
    let (mut sizes, mut edits) = (BTreeSet::new(), Vec::new());
    for stage in site.stages() {
        for (_, call) in stage.expressions.iter() {
            let bytes = site.spelled(call.span);
            if let (ExprKind::Builtin(Builtin::Transpose, _), Some(bytes)) = (&call.kind, bytes) {
                let shape = stage
                    .types
                    .shape(call.ty)
                    .filter(|each| each.rows == each.columns)?;
                sizes.insert(shape.rows);
                edits.push((site.words(bytes).next()?.0, name.clone()));
            }
        }
    }
    let definition = |size: u8| {
        let cells =
            (0..size).flat_map(|row| (0..size).map(move |column| format!("m[{column}][{row}]")));
        let cells = Vec::from_iter(cells).join(", ");
        format!("highp mat{size} {name}(highp mat{size} m) {{ return mat{size}({cells}); }}")
    };
    let definitions = Vec::from_iter(sizes.into_iter().map(definition)).join("\n");
    edits.push(directives::add_at_top(
        site,
        &["version", "extension"],
        &definitions,
    )?);
    Repair::new(format!("define it as `{name}`"), edits)
}
