//! Uniforms that a driver will remove.

use std::collections::HashSet;

use shadewright_engines::Compiled;
use shadewright_glsl::identifiers;
use shadewright_glsl::tree::Storage;
use shadewright_project::Sent;
use shadewright_scene::live_uniforms;
use shadewright_source::{Code, Diagnostic, Severity};

use crate::phone::Sends;

/// The user's uniforms that cannot affect the picture.
/// One that is never named matters only where setting it fails.
pub(super) fn idle(compiled: &Compiled, sends: &Sends<'_>) -> Vec<Diagnostic> {
    let (sources, stages) = (&compiled.sources, [&compiled.fragment, &compiled.vertex]);
    let removed = compiled.engine.rules().removed_uniform;
    let mut live = live_uniforms(compiled);
    let all = compiled.shader.uniforms.iter().enumerate();
    let from_engine = all.filter(|&(index, _)| compiled.is_built_in(index));
    live.extend(from_engine.map(|(_, uniform)| uniform.name.as_str()));
    let configurable = left_out_everywhere(compiled);
    let mut seen = HashSet::new();
    let uniforms = stages
        .iter()
        .flat_map(|stage| stage.interface(Storage::Uniform));
    let idle = uniforms.map(|(_, uniform)| uniform).filter(|uniform| {
        let (name, file) = (uniform.name.as_str(), &sources[uniform.span.file()]);
        let is_own = !file.is_hidden() && uniform.block.is_none() && !name.starts_with("gl_");
        is_own
            && (removed.is_some() || uniform.used)
            && !live.contains(name)
            && !configurable.contains(name)
            && !removed.is_some_and(|it| is_guarded(file.text(), it.test, name))
            && seen.insert(name)
    });
    let warning = |name: &str, span, is_named| {
        let how = if is_named {
            "never reaches the output"
        } else {
            "is never used"
        };
        let (severity, advice) = match removed {
            Some(_) if sends(compiled, name) == Sent::Spared => (
                Severity::Note,
                "the game does not send it, or asks first; it can be deleted".into(),
            ),
            Some(removed) => (Severity::Warning, (removed.advice)(name)),
            None => (
                Severity::Note,
                "whatever is worked out from it is overwritten or never used".into(),
            ),
        };
        let finding = Diagnostic::new(severity, Code::UnusedUniform, format!("`{name}` {how}"));
        finding.at(span).hint(advice)
    };
    idle.map(|each| warning(&each.name, each.span, each.used))
        .collect()
}

/// The words that no stage compiles, and that other macros would bring in.
fn left_out_everywhere(compiled: &Compiled) -> HashSet<&str> {
    let sources = &compiled.sources;
    let [fragment, vertex] = [&compiled.fragment, &compiled.vertex].map(|stage| &stage.inactive);
    let is_shared = compiled
        .stages
        .vertex
        .as_ref()
        .map(|text| (text.name(), text.code_range()))
        == compiled
            .stages
            .fragment
            .as_ref()
            .map(|text| (text.name(), text.code_range()));
    let mut words = HashSet::new();
    for (own, others) in [(fragment, vertex), (vertex, fragment)] {
        for &span in own {
            let found = identifiers(sources.text(span)).filter(|(offset, _)| {
                let at = span.range().start + offset;
                !is_shared || others.iter().any(|other| other.range().contains(&at))
            });
            words.extend(found.map(|(_, word)| word));
        }
    }
    words
}

/// Whether the program around a shader asks for the uniform before sending it.
fn is_guarded(text: &str, test: &str, name: &str) -> bool {
    text.split(test).skip(1).any(|rest| {
        let argument = rest
            .trim_start_matches(['(', ' '])
            .strip_prefix(['"', '\'']);
        argument.is_none_or(|argument| argument.split(['"', '\'']).next() == Some(name))
    })
}
