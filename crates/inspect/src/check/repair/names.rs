//! Names that some version or engine keeps for itself.

use std::collections::HashSet;

use shadewright_glsl::tree::{ExprKind, Storage};
use shadewright_source::{Code, Diagnostic, Fix, Sources};

use super::site::Site;

/// Gives the refused name another, unless the game or another file knows it by that name.
pub(super) fn rename(
    site: &Site<'_>,
    diagnostic: &mut Diagnostic,
    sources: &Sources,
) -> Option<Fix> {
    diagnostic.fix = None;
    let declaration = diagnostic.hints.iter().find_map(|hint| hint.span);
    let (name, places): (_, fn(&Site<'_>, &str) -> Vec<usize>) = match diagnostic.code {
        Code::ReservedName if !site.word().contains("__") => return None,
        Code::ReservedWord | Code::ReservedName => (site.word(), everywhere),
        // The place may be an engine's macro that calls the name, as `Texel` calls `texture`.
        Code::NotAFunction => (sources.text(declaration?), of_variables),
        // The user has declared it twice.
        _ if declaration.is_some() => return None,
        _ => (site.word(), of_functions),
    };
    if is_known_to_game(site, name) {
        *diagnostic = diagnostic
            .clone()
            .hint("rename it, here and in the game's own code");
        return None;
    }
    site.shared(format!("{} {name}", diagnostic.code.name()), || {
        let parts: Vec<_> = name.split('_').filter(|part| !part.is_empty()).collect();
        let lead = if name.starts_with('_') { "_" } else { "" };
        // It is the same in both stages, so that a varying still matches.
        let new = site.stages[0]
            .pass
            .free_name(&format!("{lead}{}_", parts.join("_")));
        let is_own = !site.branches.spread.contains(name) && !new.contains("__");
        let all = places(site, name).into_iter().filter(|_| is_own);
        site.fix(
            format!("rename it to `{new}`"),
            site.tokens.replacing(all, &new),
        )
    })
}

/// Whether it is a uniform's or an attribute's, or a field's of one, in this build or another.
fn is_known_to_game(site: &Site<'_>, name: &str) -> bool {
    let (shader, tokens) = (&site.compiled.shader, site.tokens);
    let uniforms = shader.uniforms.iter().map(|each| &each.name);
    let samplers = shader.samplers.iter().map(|each| &each.name);
    let attributes = shader.attributes.iter().map(|each| &each.name);
    let is_interface = |at: usize| {
        let mut before = tokens[..at]
            .iter()
            .rev()
            .take_while(|it| !matches!(it.text, ";" | "{" | "}" | "("));
        !site.is_compiled(at)
            && before.any(|it| matches!(it.text, "uniform" | "extern" | "attribute" | "in"))
    };
    let mut all = uniforms.chain(samplers).chain(attributes);
    all.any(|path| path.split(['.', '[']).any(|part| part == name))
        || site.branches.unseen.contains(name) && tokens.uses(name).any(is_interface)
}

/// In what `#if` leaves out too, unless it is there as the qualifier that it has become.
fn everywhere(site: &Site<'_>, name: &str) -> Vec<usize> {
    let is_before_word = |at: usize| {
        site.tokens
            .get(at + 1)
            .is_some_and(|it| it.is_word() && it.directive.is_none())
    };
    let all = site.tokens.words(name);
    all.filter(|&at| {
        site.is_compiled(at) || !is_before_word(at) || site.tokens[at].directive.is_some()
    })
    .collect()
}

/// Variables that hide a function, unless one is a varying.
fn of_variables(site: &Site<'_>, name: &str) -> Vec<usize> {
    let all = site
        .stages
        .iter()
        .flat_map(|stage| stage.pass.shader.variables.iter());
    let mut own = all.filter(|(_, it)| it.name == name);
    let is_varying = own.any(|(_, it)| matches!(it.storage, Storage::Input | Storage::Output));
    site.tokens
        .uses(name)
        .filter(|at| !is_varying && site.tokens.text(at + 1) != "(")
        .collect()
}

/// The user's functions of that name and their calls, but not calls of the built-in one.
fn of_functions(site: &Site<'_>, name: &str) -> Vec<usize> {
    let (tokens, mut is_defined, mut others) = (site.tokens, false, HashSet::new());
    for pass in site.stages.iter().map(|stage| &stage.pass) {
        let shader = &pass.shader;
        is_defined |= shader
            .functions
            .iter()
            .any(|(_, it)| it.name == name && it.span.file() == pass.file);
        for (_, call) in shader
            .expressions
            .iter()
            .filter(|it| it.1.span.file() == pass.file)
        {
            let is_other = match call.kind {
                ExprKind::Call(id, _) => shader[id].span.file() != pass.file,
                _ => matches!(call.kind, ExprKind::Builtin(..) | ExprKind::Texture(_)),
            };
            let first = tokens.index_at(call.span.range().start);
            others.extend(
                (first..tokens.len())
                    .find(|&at| tokens[at].is_word())
                    .filter(|_| is_other),
            );
        }
    }
    tokens
        .uses(name)
        .filter(|at| is_defined && tokens.text(at + 1) == "(" && !others.contains(at))
        .collect()
}
