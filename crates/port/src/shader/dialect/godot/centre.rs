//! A sprite's `VERTEX` is in its own pixels, and other engines' positions are in the world's.

use shadewright_rewrite::{Draft, Edit, Tokens};
use shadewright_scene::model::{Geometry, Part, Value};

use crate::shader::input::Input;
use crate::shader::job::Job;

/// Where a draw's own 0,0 is in the world, and any scale, as GLSL. `None` unless those are fixed.
fn placement(job: &Job<'_>) -> Option<(String, Option<String>)> {
    let flat = match job.draws {
        [first, ..] if first.is_centred && !matches!(first.geometry, Geometry::Flat(_)) => {
            return Some((format!("0.5 * {}", Input::Size), None));
        }
        [only] if !job.engine.conventions().keeps_local_positions => match &only.geometry {
            Geometry::Flat(flat) => &flat.placement,
            _ => return None,
        },
        _ => return None,
    };
    let fixed = |value: &Value| Part::constants(&value.parts());
    let pair = |numbers: &[f64]| {
        format!(
            "vec2({:?}, {:?})",
            numbers[0] as f32,
            numbers[numbers.len() - 1] as f32
        )
    };
    let (position, scale) = (fixed(&flat.position)?, fixed(&flat.scale)?);
    let is_scaled = scale.iter().any(|it| *it != 1.0);
    let is_moved = is_scaled || position.iter().any(|it| *it != 0.0);
    (is_moved && fixed(&flat.rotation)? == [0.0])
        .then(|| (pair(&position), is_scaled.then(|| pair(&scale))))
}

/// The operator that assigns to the name at that place or to some of its lanes.
fn assigned<'a>(tokens: &Tokens<'a>, at: usize) -> Option<&'a str> {
    let next = tokens.text(at + if tokens.text(at + 1) == "." { 3 } else { 1 });
    matches!(next, "=" | "+=" | "-=" | "*=" | "/=").then_some(next)
}

/// Makes `main` see `VERTEX` and `model` as on its sprite, wherever that changes anything.
/// Gives a statement for each exit, which takes `VERTEX` back.
pub(super) fn centre(
    job: &Job<'_>,
    draft: &mut Draft,
    model: &str,
    is_in_world: bool,
) -> Option<String> {
    let (origin, scale) = placement(job)?;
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
        let is_nudge =
            |at: usize| scale.is_none() && matches!(assigned(tokens, at), Some("+=" | "-="));
        let is_placed = |at: usize| models.contains(&at.wrapping_sub(4));
        if models.iter().all(|&at| is_placing(at) && !is_in_world)
            && vertices.iter().all(|&at| is_nudge(at) || is_placed(at))
        {
            return Vec::new();
        }
        let (mut first, mut edits) = (String::new(), tokens.replacing(models.clone(), &own_model));
        if !models.is_empty() {
            first += &format!("\n    mat4 {own_model} = {model};");
            first += &format!("\n    {own_model}[3] = {model} * vec4({origin}, 0.0, 1.0);");
            for (scale, axis) in scale.iter().flat_map(|it| [(it, 0), (it, 1)]) {
                first += &format!("\n    {own_model}[{axis}] *= {scale}[{axis}];");
            }
        }
        if let Some(scale) = scale.as_ref().filter(|_| !vertices.is_empty()) {
            first += &format!("\n    VERTEX = (VERTEX - {origin}) / {scale};");
            back = Some(format!("VERTEX = VERTEX * {scale} + {origin};"));
        } else if vertices.iter().any(|&at| assigned(tokens, at).is_some()) {
            first += &format!("\n    VERTEX -= {origin};");
            back = Some(format!("VERTEX += {origin};"));
        } else {
            edits.extend(tokens.replacing(vertices, &format!("(VERTEX - {origin})")));
        }
        edits.push(Edit::insert(tokens[open].end(), &first));
        edits
    });
    back
}
