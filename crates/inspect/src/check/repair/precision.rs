//! Precisions that must agree with another declaration's.

use shadewright_glsl::tree::{Precision, Storage, Type};
use shadewright_rewrite::{Edit, Pass, is_precision};
use shadewright_source::{Fix, Span};

use super::site::Site;

fn word(precision: Precision) -> &'static str {
    ["lowp", "mediump", "highp"][precision as usize]
}

/// Writes a precision before the type that comes before `name`, in place of any that is there.
fn write(pass: &Pass<'_>, name: Span, precision: &str) -> Option<Edit> {
    let name = pass
        .holds(name)
        .then(|| pass.tokens.index_at(pass.bytes(name).start))?;
    match pass.tokens[..name] {
        [.., old, _] if is_precision(old.text) && old.directive.is_none() => {
            (old.text != precision).then(|| Edit::replace(old.range(), precision))
        }
        [.., ty] if ty.is_word() => Some(Edit::insert(ty.start, format!("{precision} "))),
        _ => None,
    }
}

/// An engine may declare its entry points before the user's text can change the default precision.
pub(super) fn of_entry(site: &Site<'_>) -> Option<Fix> {
    let entries = site.compiled.engine.rules().entry_precisions;
    let precision = word(entries.iter().find(|it| it.0 == site.word())?.1);
    let pass = &site.stage()?.pass;
    let mut functions = pass.shader.functions.iter().map(|it| it.1);
    let function = functions.find(|it| pass.holds(it.span) && pass.bytes(it.span) == site.at)?;
    let parameters = function.parameters.iter().map(|&id| &pass.shader[id]);
    let numeric = parameters.filter(|each| pass.shader.types.shape(each.ty).is_some());
    let names = [function.span]
        .into_iter()
        .chain(numeric.map(|each| each.span));
    site.fix(
        format!("write `{precision}` on its result and on each parameter but the image"),
        names.filter_map(|name| write(pass, name, precision)),
    )
}

/// A uniform's precision in the fragment stage, made that of the vertex stage.
pub(super) fn of_uniform(site: &Site<'_>) -> Option<Fix> {
    let (stage, all) = site.declared()?;
    let first = &stage.pass.shader[*all.first()?];
    let mut in_vertex = site.compiled.vertex.interface(Storage::Uniform);
    let (_, twin) = in_vertex.find(|(_, other)| other.name == site.word())?;
    let precision = word(twin.precision.unwrap_or(Precision::High));
    let is_struct = matches!(stage.pass.shader[first.ty], Type::Struct(_));
    let edit = write(&stage.pass, first.span, precision).filter(|_| !is_struct);
    site.fix(
        format!("write `{precision}`, as the vertex stage has it"),
        edit,
    )
}
