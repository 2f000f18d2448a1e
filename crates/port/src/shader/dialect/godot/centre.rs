//! A sprite's `VERTEX` counts from its middle, and other engines' positions from its corner.

use shadewright_rewrite::{Draft, Edit, Tokens};

use crate::shader::input::Input;

/// The operator that assigns to the name at that place or to some of its lanes.
fn assigned<'a>(tokens: &Tokens<'a>, at: usize) -> Option<&'a str> {
    let next = tokens.text(at + if tokens.text(at + 1) == "." { 3 } else { 1 });
    matches!(next, "=" | "+=" | "-=" | "*=" | "/=").then_some(next)
}

/// Makes `main` see `VERTEX` and `model` as on a centred sprite, wherever that changes anything.
/// Gives a statement for each exit, which takes `VERTEX` back.
pub(super) fn centre(draft: &mut Draft, model: &str, is_in_world: bool) -> Option<String> {
    let half = format!("0.5 * {}", Input::Size);
    let (own_model, mut back) = (draft.free_name("sprite_matrix"), None);
    draft.respell(|_, tokens| {
        let Some(open) = tokens.uses("main").find_map(|at| tokens.next(at, &["{"])) else {
            return Vec::new();
        };
        let is_placing =
            |at: usize| [1, 2, 4].map(|it| tokens.text(at + it)) == ["*", "vec4", "VERTEX"];
        let in_main = |name| Vec::from_iter(tokens.uses(name).filter(|&at| at > open));
        let (models, mut vertices) = (in_main(model), in_main("VERTEX"));
        vertices.retain(|_| !is_in_world);
        let is_nudge = |at: usize| matches!(assigned(tokens, at), Some("+=" | "-="));
        let is_placed = |at: usize| models.contains(&at.wrapping_sub(4));
        if models.iter().all(|&at| is_placing(at) && !is_in_world)
            && vertices.iter().all(|&at| is_nudge(at) || is_placed(at))
        {
            return Vec::new();
        }
        let (mut first, mut edits) = (String::new(), tokens.replacing(models.clone(), &own_model));
        if !models.is_empty() {
            first += &format!("\n    mat4 {own_model} = {model};");
            first += &format!("\n    {own_model}[3] = {model} * vec4({half}, 0.0, 1.0);");
        }
        if vertices.iter().any(|&at| assigned(tokens, at).is_some()) {
            first += &format!("\n    VERTEX -= {half};");
            back = Some(format!("VERTEX += {half};"));
        } else {
            edits.extend(tokens.replacing(vertices, &format!("(VERTEX - {half})")));
        }
        edits.push(Edit::insert(tokens[open].end(), &first));
        edits
    });
    back
}
