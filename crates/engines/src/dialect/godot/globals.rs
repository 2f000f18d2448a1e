//! Whether a project has the `global` uniforms that a shader declares. Only the editor looks.

use shadewright_glsl::Tree;
use shadewright_glsl::tree::Storage;
use shadewright_source::{Code, Diagnostic, Sources};

/// The types of a project's globals that are not named as a shader's are.
const TYPES: [(&str, &str); 5] = [
    ("color", "vec4"),
    ("rect2", "vec4"),
    ("rect2i", "ivec4"),
    ("transform_2d", "mat3"),
    ("transform", "mat4"),
];

/// Each global of a project's settings, with its type in a shader. `None` for settings that the
/// editor did not write, and that say nothing of globals.
pub(super) fn declared(settings: &str) -> Option<Vec<(String, String)>> {
    let Some((_, section)) = settings.split_once("[shader_globals]") else {
        return settings.contains("config/features").then(Vec::new);
    };
    let mut all: Vec<(String, String)> = Vec::new();
    for line in section.lines().take_while(|line| !line.starts_with('[')) {
        if let Some((name, _)) = line.split_once("={") {
            all.push((name.trim().to_owned(), String::new()));
        }
        let after = line.split_once("\"type\":").map(|it| it.1);
        if let Some((name, last)) = after
            .and_then(|it| it.split('"').nth(1))
            .zip(all.last_mut())
        {
            let known = TYPES.iter().find(|it| it.0 == name);
            last.1 = known.map_or(name, |it| it.1).to_owned();
        }
    }
    Some(all)
}

pub(super) fn check(
    declared: &[(String, String)],
    tree: &Tree,
    sources: &Sources,
) -> Vec<Diagnostic> {
    let marks = tree.annotations.statements.iter();
    let marks = marks.filter(|&&span| sources.text(span) == "global");
    let faults = marks.filter_map(|mark| {
        let (_, uniform) = tree.interface(Storage::Uniform).find(|(_, it)| {
            it.span.file() == mark.file() && it.span.range().start > mark.range().start
        })?;
        let (name, ours) = (&uniform.name, tree.types.name(uniform.ty));
        let error = |message| Diagnostic::error(Code::NotInGodot, uniform.span, message);
        match declared.iter().find(|it| it.0 == *name) {
            None => Some(
                error(format!("the project has no global uniform `{name}`"))
                    .suggest(name, declared.iter().map(|it| it.0.as_str()))
                    .hint("add it under Project Settings, Globals, Shader Globals"),
            ),
            // An external sampler is read as a plain one here.
            Some((_, theirs)) if *theirs == ours || theirs == "samplerExternalOES" => None,
            Some((_, theirs)) => Some(error(format!(
                "the project's global uniform `{name}` is a `{theirs}`, but this is a `{ours}`"
            ))),
        }
    });
    faults.collect()
}
