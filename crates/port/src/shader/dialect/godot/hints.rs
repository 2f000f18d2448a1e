//! What follows a uniform's name: its hints and its default, which the editor shows.

use shadewright_frame::{Filter, Sampling, Wrap};
use shadewright_glsl::tree::{Hints, Scalar, Shape, Type};
use shadewright_rewrite::{Component, Draft, Edit, spell};
use shadewright_scene::ControlKind;
use shadewright_scene::bound::Setting;
use shadewright_scene::model::Part;
use shadewright_scene::write::number;

use super::version::is_3;
use crate::shader::job::Job;

/// Hints in 3, and in 4.
const NAMES: [(&str, &str); 8] = [
    ("hint_color", "source_color"),
    ("hint_albedo", "source_color"),
    ("hint_white", "hint_default_white"),
    ("hint_black", "hint_default_black"),
    ("hint_black_albedo", "hint_default_black"),
    ("hint_aniso", "hint_anisotropy"),
    ("hint_normal", "hint_normal"),
    ("hint_range", "hint_range"),
];

/// How a sampler is read, if its hints must say so. In Godot 3 a texture's own flags do. Hints hold
/// for every draw, so they follow one that repeats, and one with more than a single texel.
fn sampling(job: &Job<'_>, draft: &Draft, name: &str) -> Option<Sampling> {
    let all = job.draws.iter().flat_map(|draw| &draw.textures);
    let pictures = all
        .filter(|it| draft.renamed(&it.0) == name)
        .map(|it| &it.1);
    let picture = pictures.min_by_key(|picture| {
        let is_dot = picture.size().is_some_and(|it| it.area() == 1);
        (is_dot, picture.sampling.wrap == Wrap::Clamp)
    })?;
    (!is_3(job.engine)).then_some(picture.sampling)
}

fn filter(sampling: Sampling) -> &'static str {
    match sampling.filter {
        Filter::Nearest => "filter_nearest",
        Filter::NearestMipmap => "filter_nearest_mipmap",
        Filter::Linear => "filter_linear",
        Filter::Mipmap => "filter_linear_mipmap",
    }
}

fn repeat(sampling: Sampling) -> &'static str {
    match sampling.wrap {
        Wrap::Clamp => "repeat_disable",
        Wrap::Repeat | Wrap::Mirror => "repeat_enable",
    }
}

/// What follows the name of a sampler that reads so.
pub(super) fn of_sampler(sampling: Sampling) -> String {
    format!(" : {}, {}", filter(sampling), repeat(sampling))
}

/// Gives a Godot shader's own hints the target's names, and drops those that it lacks.
pub(super) fn respell(job: &Job<'_>, draft: &mut Draft) {
    let (names, to_3) = (draft.clone(), is_3(job.engine));
    draft.respell(|text, tokens| {
        let mut edits = Vec::new();
        for start in tokens.uses("uniform") {
            let next = |ends: &[&str]| tokens.next(start, ends);
            let Some((colon, end)) = next(&[":", "=", ";"]).zip(next(&["=", ";"])) else {
                continue;
            };
            let (ty, name) = (tokens.text(colon - 2), tokens.text(colon - 1));
            let starts = (colon + 1..end).filter(|&at| {
                let before = tokens[colon..at].iter();
                let depth = before.map(|it| i32::from(it.text == "(") - i32::from(it.text == ")"));
                matches!(tokens.text(at - 1), ":" | ",") && depth.sum::<i32>() == 0
            });
            let hint = |at: usize| {
                let own = tokens.text(at);
                let row = NAMES.iter().find(|row| row.0 == own || row.1 == own);
                let new = match (row, to_3) {
                    (Some(("hint_color", _)), true) if ty != "vec4" => return None,
                    (Some(row), true) => row.0,
                    (Some(row), false) => row.1,
                    (None, true) => return None,
                    (None, false) => own,
                };
                let last = tokens.call(at).map_or(at, |(_, close)| close);
                Some(format!(
                    "{new}{}",
                    &text[tokens[at].end()..tokens[last].end()]
                ))
            };
            let mut all: Vec<_> = starts.filter_map(hint).collect();
            if let Some(sampling) = sampling(job, &names, name) {
                let wanted = [filter(sampling), repeat(sampling)];
                for (hint, usual) in wanted.into_iter().zip(["filter_linear", "repeat_disable"]) {
                    let kind = &hint[.."filter_".len()];
                    if hint != usual && !all.iter().any(|it| it.starts_with(kind)) {
                        all.push(hint.into());
                    }
                }
            }
            let old = tokens[colon - 1].end()..tokens[end - 1].end();
            let new = if all.is_empty() {
                String::new()
            } else {
                format!(" : {}", all.join(", "))
            };
            if !text[old.clone()].replace(' ', "").eq(&new.replace(' ', "")) {
                edits.push(Edit::replace(old, new));
            }
        }
        edits
    });
}

/// The hints that the source gave a uniform, if it was Godot's.
fn own<'a>(job: &'a Job<'_>, setting: &Setting) -> Option<&'a Hints> {
    let tree = &job.compiled.fragment;
    let mut all = tree.annotations.hints.iter();
    all.find(|it| tree[it.0].name == setting.name)
        .map(|it| &it.1)
}

fn is_colour(job: &Job<'_>, setting: &Setting) -> bool {
    let is_control = job.scene.controls().iter().any(|control| {
        control.kind == ControlKind::Colour
            && matches!(&setting.formula[..], [Part::Glsl(name, _)] if *name == control.name)
    });
    is_control || own(job, setting).is_some_and(|hints| hints.is_colour)
}

/// All that follows the name of a uniform that came from GLSL.
pub(super) fn write(job: &Job<'_>, draft: &Draft, name: &str, ty: Type) -> Option<String> {
    if let Type::Sampler(_) = ty {
        return sampling(job, draft, name).map(of_sampler);
    }
    let setting = job
        .setting_in(draft, name)
        .filter(|it| it.length.is_none())?;
    let (shape, numbers) = (setting.shape, &setting.numbers);
    let hint = match setting.range {
        _ if is_colour(job, setting) && !is_3(job.engine) => " : source_color".into(),
        _ if is_colour(job, setting) && shape.rows == 4 => " : hint_color".into(),
        Some(ends) if shape.is_scalar() && matches!(shape.scalar, Scalar::Float | Scalar::Int) => {
            let step = own(job, setting).and_then(|hints| hints.step);
            let all: Vec<_> = ends.into_iter().chain(step).map(number).collect();
            format!(" : hint_range({})", all.join(", "))
        }
        _ => String::new(),
    };
    let lanes: Vec<_> = numbers
        .iter()
        .map(|&it| Component::number(it, shape.scalar))
        .collect();
    let value = match (shape.is_matrix(), &lanes[..]) {
        _ if Part::constants(&setting.formula).is_none() && job.scene.controls().is_empty() => {
            return Some(hint);
        }
        (true, _) => {
            let column = Shape::vector(Scalar::Float, shape.rows);
            let columns: Vec<_> = lanes
                .chunks(shape.rows.into())
                .map(|it| spell(column, it))
                .collect();
            format!("{shape}({})", columns.join(", "))
        }
        (_, [only]) => only.text(),
        _ => spell(shape, &lanes),
    };
    Some(format!("{hint} = {value}"))
}
