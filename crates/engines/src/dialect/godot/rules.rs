//! What Godot lets pass and trips over.

use shadewright_glsl::Tree;
use shadewright_glsl::tree::{BinaryOp, ExprId, ExprKind, Storage};
use shadewright_source::{Code, Diagnostic, Files, Kind, Severity, Span};

use super::{THREE, project};
use crate::{Compiled, Rules};

pub(super) const RULES: Rules = Rules {
    translates: true,
    traps: &[texture_twice],
    assumed_release,
    ..Rules::OPENGL
};

/// A shader that was copied from Godot 3 into a game of 4 passes as 3's, and fails in the game.
fn assumed_release(compiled: &Compiled, files: &dyn Files) -> Option<Diagnostic> {
    let (id, text) = compiled.sources.files().find(|it| !it.1.is_hidden())?;
    let is_assumed = compiled.engine.release() == THREE
        && compiled.stages.has_kind(Kind::GodotShader)
        && project::is_godot_3(files, text.name().as_ref()).is_none();
    let message = "this is checked as a shader of Godot 3, whose names it uses";
    let note = Diagnostic::new(Severity::Note, Code::Assumed, message).at(Span::new(id, 0..0));
    is_assumed.then(|| note.hint("if your game is in Godot 4, give --engine godot@4"))
}

/// How many variables back a factor is followed.
const MOST_STEPS: usize = 64;

/// The first place where `COLOR`, as Godot 4 hands it over, is multiplied by `TEXTURE`.
fn texture_twice(compiled: &Compiled) -> Option<Diagnostic> {
    let tree = &compiled.fragment.tree;
    (compiled.engine.release() != THREE).then_some(())?;
    for (_, expression) in tree.expressions.iter() {
        let ExprKind::Assign { target, op, value } = expression.kind else {
            continue;
        };
        if compiled.sources.is_hidden(expression.span) || factors(tree, target) != [true, false] {
            continue;
        }
        let [has_colour, has_texture] = factors(tree, value);
        let has_colour = has_colour || op == Some(BinaryOp::Mul);
        if has_colour && has_texture {
            let message =
                "`COLOR` already holds the texture, so this applies it twice and darkens it";
            let note = Diagnostic::new(Severity::Note, Code::TextureTwice, message);
            let hint = "leave the look-up out; for the tint alone, copy `COLOR` to a varying in `vertex()`";
            return Some(note.at(expression.span).hint(hint));
        } else if !has_colour {
            break;
        }
    }
    None
}

/// Whether a product has among its factors the colour of `COLOR`, and that of `TEXTURE`.
fn factors(tree: &Tree, product: ExprId) -> [bool; 2] {
    let is_named = |id: ExprId, name: &str| matches!(tree[id].kind, ExprKind::Variable(it) if tree[it].name == name);
    let (mut waiting, mut found) = (vec![product], [false; 2]);
    for _ in 0..MOST_STEPS {
        let Some(id) = waiting.pop() else { break };
        match &tree[id].kind {
            _ if is_named(id, "COLOR") => found[0] = true,
            ExprKind::Texture(call) => found[1] |= is_named(call.sampler, "TEXTURE"),
            ExprKind::Swizzle(base, picked) if picked.components().len() > 2 => waiting.push(*base),
            ExprKind::Variable(it) if tree[*it].storage == Storage::Local => {
                waiting.extend(tree[*it].initialiser);
            }
            ExprKind::Binary(first, steps) if steps.iter().all(|it| it.op == BinaryOp::Mul) => {
                waiting.extend(steps.iter().map(|it| it.operand).chain([*first]));
            }
            _ => {}
        }
    }
    found
}
