//! Precisions that must agree with another declaration's.

use std::ops::Range;

use shadewright_glsl::Stage;
use shadewright_glsl::tree::{Precision, Storage, Type};

use super::Replacement;
use super::{Repair, Site, insert};

pub(super) fn is_precision(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    ["lowp", "mediump", "highp"]
        .iter()
        .any(|each| word.contains(each))
}

/// Writes a precision before the type that comes before `name`, in place of any that is there.
fn write(site: &Site<'_>, name: Range<usize>, precision: &str) -> Option<Replacement> {
    let before = &site.text()[..name.start];
    let start = before.rfind([';', '}', '(', ',']).map_or(0, |end| end + 1);
    let words: Vec<_> = site
        .words(start.max(site.file.code_range().start)..name.start)
        .collect();
    let is_next_to = |end: usize, start: usize| !site.text()[end..start].contains(['\n', '\r']);
    match &words[..] {
        [.., (place, word), (ty, _)] if is_precision(word) && is_next_to(place.end, ty.start) => {
            (*word != precision).then(|| (place.clone(), precision.into()))
        }
        [.., (ty, _)] => Some(insert(ty.start, format!("{precision} "))),
        [] => None,
    }
}

/// LÖVE declares its entry points before the user's text can change the default precision.
pub(super) fn of_entry(site: &Site<'_>) -> Option<Repair> {
    let (stage, function) = site.stages().into_iter().find_map(|stage| {
        let mut functions = stage.functions.iter().map(|(_, function)| function);
        Some((stage, functions.find(|each| site.is_in(each.span))?))
    })?;
    let precision = match (function.name.as_str(), stage.stage) {
        _ if !site.is_for("love") => return None,
        ("effect", Stage::Fragment) => "mediump",
        ("position", _) => "highp",
        _ => return None,
    };
    let parameters = function.parameters.iter().map(|&id| &stage[id]);
    let numeric = parameters.filter(|each| stage.types.shape(each.ty).is_some());
    let names = [function.span]
        .into_iter()
        .chain(numeric.map(|each| each.span));
    Repair::new(
        format!("write `{precision}` on its result and on each parameter but the image"),
        names.filter_map(|name| write(site, site.bytes(name)?, precision)),
    )
}

/// A uniform's precision in the fragment stage, made that of the vertex stage.
pub(super) fn of_uniform(site: &Site<'_>) -> Option<Repair> {
    let (stage, uniform) =
        site.variable(|each| each.storage == Storage::Uniform && site.is_in(each.span))?;
    let mut in_vertex = site.compiled.vertex.interface(Storage::Uniform);
    let (_, twin) = in_vertex.find(|(_, other)| other.name == uniform.name)?;
    let precision = match twin.precision {
        Some(Precision::Low) => "lowp",
        Some(Precision::Medium) => "mediump",
        _ => "highp",
    };
    let mut variables = stage.variables.iter().map(|(_, variable)| variable);
    let first = variables.find(|each| each.declaration == uniform.declaration)?;
    let is_struct = matches!(stage[uniform.ty], Type::Struct(_));
    let edit = write(site, site.bytes(first.span)?, precision).filter(|_| !is_struct);
    Repair::new(
        format!("write `{precision}`, as the vertex stage has it"),
        edit,
    )
}
