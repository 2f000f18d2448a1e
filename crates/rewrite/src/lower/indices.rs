//! Indices as WebGL 1 has them: made of constants and loop counters.

use std::collections::HashSet;

use shadewright_glsl::Stage;
use shadewright_glsl::tree::{
    ExprId, ExprKind, Shape, StmtId, StmtKind, Storage, Type, VariableId,
};

use crate::draft::Draft;
use crate::pass::Pass;
use crate::refusal::Result;
use crate::text;
use crate::tree::{declared, has_effects, parts, path, root, targets, variable};

struct Indices<'a> {
    pass: &'a Pass<'a>,
    counters: HashSet<VariableId>,
    longest: u32,
}

/// Finds the element by a loop wherever another index picks one of no more than `longest`. The
/// loops must be counted ones already.
pub fn constant_indices(draft: &mut Draft, longest: u32) -> Result<()> {
    draft.rewrite(|pass, _| {
        let shader = &pass.shader;
        let starts = shader.statements.iter().flat_map(|(_, it)| match &it.kind {
            StmtKind::Loop(repeat) => &repeat.init[..],
            _ => &[],
        });
        let counters = starts
            .flat_map(|&id| declared(shader, id))
            .copied()
            .collect();
        let indices = Indices {
            pass,
            counters,
            longest,
        };
        let all = || {
            shader
                .expressions
                .iter()
                .filter(|it| pass.holds(it.1.span))
                .map(|it| it.0)
        };
        let places = all().flat_map(|id| targets(shader, id));
        let places: HashSet<_> = places.flat_map(|id| path(shader, id)).collect();
        shader
            .statements
            .iter()
            .for_each(|(id, _)| _ = indices.store(id));
        all()
            .filter(|id| !places.contains(id))
            .for_each(|id| _ = indices.read(id));
    })
}

impl Indices<'_> {
    /// What is indexed, the index and the length, if WebGL 1 would refuse it.
    fn refused(&self, id: ExprId) -> Option<(ExprId, ExprId, u32)> {
        let (pass, shader) = (self.pass, &self.pass.shader);
        let ExprKind::Index(base, index) = shader[id].kind else {
            return None;
        };
        let length = match shader[shader[base].ty] {
            Type::Array { length, .. } => length,
            Type::Numeric(shape) if shape.is_matrix() => shape.columns.into(),
            Type::Numeric(Shape { rows, .. }) => rows.into(),
            _ => return None,
        };
        let is_uniform =
            root(shader, base).is_some_and(|it| shader[it].storage == Storage::Uniform);
        let is_allowed = is_uniform && shader.stage == Stage::Vertex
            || pass.is_made_of(index, &|it| {
                pass.has_constant(it) || self.counters.contains(&it)
            });
        let is_plain = pass.zero(shader[id].ty).is_some();
        (!is_allowed && is_plain && length <= self.longest).then_some((base, index, length))
    }

    fn read(&self, id: ExprId) -> Option<()> {
        let (pass, shader) = (self.pass, &self.pass.shader);
        let (base, index, length) = self.refused(id)?;
        // The index goes first, since it may change what it picks from.
        let acts = |id| has_effects(shader, &parts(shader, id));
        let is_named = |id: ExprId| !matches!(shader[id].kind, ExprKind::Index(..));
        let is_fixed = root(shader, base).is_some() && path(shader, base).all(is_named);
        (is_fixed || !acts(base) && !acts(index)).then_some(())?;
        let precision = root(shader, base).map_or(String::new(), |it| pass.precision(it));
        let (result, all) = (
            pass.type_name(shader[id].ty),
            pass.declarator(shader[base].ty, "items"),
        );
        let (wanted, last) = (
            format!("{}element", precision.replace(' ', "_")),
            length - 1,
        );
        let name = pass.helper_for(shader[id].ty, &wanted, |name| {
            format!(
                "{precision}{result} {name}(int at, {precision}{all}) {{\n    \
                 for (int i = 0; i < {last}; i++) if (at <= i) return items[i];\n    \
                 return items[{last}];\n}}"
            )
        })?;
        let call = text![name, "(", pass.bare(index), ", ", pass.bare(base), ")"];
        pass.replace(shader[id].span, call);
        Some(())
    }

    /// A statement that stores into an element, run in the round of a loop that reaches that one.
    fn store(&self, id: StmtId) -> Option<()> {
        let (pass, shader) = (self.pass, &self.pass.shader);
        let StmtKind::Expr(whole) = shader[id].kind else {
            return None;
        };
        let (ExprKind::Assign { target, .. } | ExprKind::Increment { target, .. }) =
            shader[whole].kind
        else {
            return None;
        };
        let (base, index, length) = path(shader, target)
            .filter_map(|it| self.refused(it))
            .last()?;
        (!has_effects(shader, &parts(shader, base))).then_some(())?;
        let (mut lines, mut wanted) = (Vec::new(), pass.bare(index));
        if variable(shader, index).is_none() {
            let name = pass.local_name("wanted", id);
            lines.push(text!["int ", &name, " = ", wanted, ";"]);
            wanted = name.into();
        }
        let (at, own, inner) = (
            pass.free_name("slot"),
            pass.place(shader[id].span),
            pass.place(shader[index].span),
        );
        lines.push(text![
            format!("for (int {at} = 0; {at} < {length}; {at}++) {{ if ({at} == "),
            wanted,
            ") { ",
            pass.text.slice(own.start..inner.start),
            at,
            pass.text.slice(inner.end..own.end),
            " break; } }"
        ]);
        pass.replace_with_lines(id, lines);
        Some(())
    }
}
