//! Removing what an input leaves with nothing to do.

use shadewright_glsl::tree::{ExprId, ExprKind};
use shadewright_rewrite::tree::{declared, parts, written};
use shadewright_rewrite::{Component, Draft, Result};

use crate::shader::input::Input;

/// Removes the locals that only hold an engine's input and that nothing reads any more.
pub(crate) fn drop_idle_locals(draft: &mut Draft) -> Result<()> {
    draft.rewrite(|pass, _| {
        let shader = &pass.shader;
        for &statement in pass.statements(pass.main_body()) {
            let [only] = declared(shader, statement) else {
                continue;
            };
            let Some(value) = shader[*only].initialiser else {
                continue;
            };
            let place = pass.bytes(shader[statement].span);
            let is_pure = parts(shader, value).into_iter().all(|part| {
                written(shader, part).is_empty() && !matches!(shader[part].kind, ExprKind::Call(..))
            });
            let is_ours = !pass.text.is_authors(place.start)
                || pass.text[place.clone()].contains(&Input::Position.name());
            let is_hidden_by_if = pass.inactive().iter().any(|range| {
                let mut tokens = pass.tokens.within(range.clone()).iter();
                tokens.any(|token| token.text == shader[*only].name)
            });
            if is_pure && is_ours && !is_hidden_by_if && pass.mentions(*only).is_empty() {
                pass.remove(shader[statement].span);
            }
        }
    })
}

/// Sets an input to a constant, and drops the products that this makes idle.
pub(crate) fn make_white(draft: &mut Draft, name: &str) -> Result<()> {
    draft.rewrite(|pass, _| {
        let shader = &pass.shader;
        let is_white = |id| {
            pass.resolves_to(id)
                .is_some_and(|it| shader[it].name == name)
        };
        for (_, expression) in shader.expressions.iter() {
            let ExprKind::Binary(first, steps) = &expression.kind else {
                continue;
            };
            let step = steps[0];
            if step.op.symbol() != "*" || shader[*first].ty != shader[step.operand].ty {
                continue;
            }
            let bytes = |id: ExprId| pass.place(shader[id].span);
            if is_white(*first) {
                pass.overwrite(bytes(*first).start..bytes(step.operand).start, "");
            } else if is_white(step.operand) {
                pass.overwrite(bytes(*first).end..bytes(step.operand).end, "");
            }
        }
    })?;
    drop_idle_locals(draft)?;
    draft.substitute(name, &vec![Component::scalar("1.0"); 4])
}
