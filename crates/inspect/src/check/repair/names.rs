//! Names that some version or engine keeps for itself.

use std::collections::HashSet;
use std::ops::Range;

use shadewright_glsl::identifiers;
use shadewright_glsl::tree::{ExprKind, Storage};
use shadewright_source::{Code, Diagnostic, Sources};

use super::{Repair, Site};

/// Gives the refused name another, unless the game knows it by that name.
pub(super) fn rename(
    site: &Site<'_>,
    diagnostic: &mut Diagnostic,
    sources: &Sources,
) -> Option<Repair> {
    diagnostic.fix = None;
    // The place may be an engine's macro that calls the name, as `Texel` calls `texture`.
    let hider = diagnostic.hints.iter().find_map(|hint| hint.span);
    let called = hider
        .map(|span| sources.text(span))
        .filter(|_| diagnostic.code == Code::NotAFunction);
    let name = &called.unwrap_or(&site.text()[site.at.clone()]).to_owned();
    let places = match diagnostic.code {
        Code::ReservedName if !name.contains("__") => return None,
        Code::ReservedWord | Code::ReservedName => everywhere(site, name),
        Code::NotAFunction => of_variables(site, name),
        // A second declaration of the user's own has a hint that points at the first.
        _ if diagnostic.hints.iter().any(|hint| hint.span.is_some()) => return None,
        _ => of_functions(site, name),
    };
    if !places.is_empty() && is_known_to_game(site, name) {
        *diagnostic = diagnostic
            .clone()
            .hint("rename it, here and in the game's own code");
        return None;
    }
    let new = free_name(site, name)?;
    let edits = places.into_iter().map(|place| (place, new.clone()));
    Repair::new(format!("rename it to `{new}`"), edits)
}

fn is_known_to_game(site: &Site<'_>, name: &str) -> bool {
    let shader = &site.compiled.shader;
    let uniforms = shader.uniforms.iter().map(|each| &each.name);
    let samplers = shader.samplers.iter().map(|each| &each.name);
    let attributes = shader.attributes.iter().map(|each| &each.name);
    let mut all = uniforms.chain(samplers).chain(attributes);
    all.any(|path| path.split(['.', '[']).any(|part| part == name))
}

/// The same in both stages, so that a varying still matches.
pub(super) fn free_name(site: &Site<'_>, name: &str) -> Option<String> {
    let codes = site.compiled.sources.files().map(|(_, file)| file.code());
    let taken: HashSet<_> = codes.flat_map(identifiers).map(|(_, word)| word).collect();
    let parts: Vec<_> = name.split('_').filter(|part| !part.is_empty()).collect();
    let lead = if name.starts_with('_') { "_" } else { "" };
    let stem = format!("{lead}{}_", parts.join("_"));
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    let mut all = [stem.clone()].into_iter().chain(numbered);
    all.find(|new| !taken.contains(new.as_str()) && !new.contains("__"))
}

/// In this file's stages, and in what `#if` leaves out too.
fn everywhere(site: &Site<'_>, name: &str) -> Vec<Range<usize>> {
    let texts = site.compiled.stages.texts();
    let texts = texts.filter(|text| text.name() == site.file.name());
    let words = texts.flat_map(|text| site.words(text.code_range()));
    let places = words.filter(|&(_, word)| word == name);
    places.map(|(place, _)| place).collect()
}

fn first_word(site: &Site<'_>, bytes: Range<usize>, name: &str) -> Option<Range<usize>> {
    let (place, word) = site.words(bytes).next()?;
    (word == name).then_some(place)
}

/// Variables that hide a function.
fn of_variables(site: &Site<'_>, name: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for stage in site.stages() {
        let variables = stage.variables.iter().map(|(_, variable)| variable);
        let own = variables.filter(|each| each.name == name);
        spans.extend(own.map(|variable| variable.span));
        spans.extend(stage.expressions.iter().filter_map(|(_, each)| {
            matches!(each.kind, ExprKind::Variable(id) if stage[id].name == name)
                .then_some(each.span)
        }));
    }
    let is_varying = |storage| matches!(storage, Storage::Input | Storage::Output);
    let varying = site.variable(|each| each.name == name && is_varying(each.storage));
    let spans = spans.into_iter().filter(|_| varying.is_none());
    let places = spans.filter_map(|span| first_word(site, site.spelled(span)?, name));
    places.collect()
}

/// The user's functions of that name and their calls, but not calls of the built-in one.
fn of_functions(site: &Site<'_>, name: &str) -> Vec<Range<usize>> {
    let (mut is_defined, mut others) = (false, Vec::new());
    for stage in site.stages() {
        let mut functions = stage.functions.iter().map(|(_, function)| function);
        is_defined |= functions.any(|each| each.name == name && site.spelled(each.span).is_some());
        for (_, expression) in stage.expressions.iter() {
            let is_other = match expression.kind {
                ExprKind::Call(id, _) => site.spelled(stage[id].span).is_none(),
                ExprKind::Builtin(..) | ExprKind::Texture(_) => true,
                _ => false,
            };
            let bytes = site.spelled(expression.span).filter(|_| is_other);
            others.extend(bytes.and_then(|bytes| first_word(site, bytes, name)));
        }
    }
    let mut places = everywhere(site, name);
    let is_called = |place: &Range<usize>| site.text()[place.end..].trim_start().starts_with('(');
    places.retain(|place| is_defined && is_called(place) && !others.contains(place));
    places
}
