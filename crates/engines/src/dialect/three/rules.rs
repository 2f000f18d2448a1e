//! What Three.js refuses, lets pass and trips over.

use shadewright_glsl::syntax;
use shadewright_glsl::tree::Storage;
use shadewright_source::facts::Between;
use shadewright_source::{Code, Diagnostic};

use super::prefix::FIRST_WITH_SHADER_TYPE;
use super::{FIRST_WITH_GLSL3, NEWEST, chunks};
use crate::rules::number_or_array;
use crate::{Accepted, Rules};

pub(super) const RULES: Rules = Rules {
    // It has dropped WebGL 1.
    has_left_old_platforms: true,
    excused: |build| match build.webgl {
        true => &[Code::PrecisionMismatch(Between::Declarations)],
        false => &[],
    },
    text_faults: |compiled| {
        let faults = [own_version, own_output, bad_include];
        Vec::from_iter(faults.iter().find_map(|find| find(compiled)))
    },
    set_uniform: |name, _, numbers| {
        let value = number_or_array(numbers);
        format!("material.uniforms.{name} = {{ value: {value} }};")
    },
    ..Rules::OPENGL
};

const ASK_FOR_GLSL3: &str = "give the material `glslVersion: THREE.GLSL3`";

fn is_raw(compiled: &Accepted<'_>) -> bool {
    compiled.stages.prefix.is_raw == Some(true)
}

fn release(compiled: &Accepted<'_>) -> u32 {
    compiled.engine.release.unwrap_or(NEWEST)
}

fn own_version(compiled: &Accepted<'_>) -> Option<Diagnostic> {
    let first_to_refuse = match is_raw(compiled) {
        true => FIRST_WITH_SHADER_TYPE,
        false => FIRST_WITH_GLSL3,
    };
    let span = compiled.directive("version")?;
    let message = "Three.js puts its own lines ahead of this `#version`";
    let hint = format!("delete the line; for GLSL ES 3.00, {ASK_FOR_GLSL3}");
    (release(compiled) >= first_to_refuse && compiled.is_compiled(span))
        .then(|| Diagnostic::error(Code::LateVersion, span, message).hint(hint))
}

/// An output where `gl_FragColor` is.
fn own_output(compiled: &Accepted<'_>) -> Option<Diagnostic> {
    let mut outputs = compiled.fragment.interface(Storage::Output);
    let (_, own) = outputs.find(|(_, it)| it.builtin.is_none() && it.location.unwrap_or(0) == 0)?;
    let message = format!("`{}` is in the place of `gl_FragColor`", own.name);
    let hint = format!("write to `gl_FragColor`, or {ASK_FOR_GLSL3}");
    (compiled.stages.prefix.is_glsl3 != Some(true) && compiled.directive("version").is_none())
        .then(|| Diagnostic::error(Code::OutputLocation, own.span, message).hint(hint))
}

/// Chunks are found by the spelling of their lines, and one is in the prefix already.
fn bad_include(compiled: &Accepted<'_>) -> Option<Diagnostic> {
    compiled.stages.texts().find_map(|text| {
        let mut lines = syntax::directives(text.code()).filter(|it| it.name == "include");
        lines.find_map(|line| {
            let spelled = &text.code()[line.range.clone()];
            let (head, rest) = spelled.split_once('<')?;
            let (name, span) = (
                rest.split_once('>')?.0,
                compiled.place_in(text, line.range)?,
            );
            chunks::find(name, release(compiled)).ok()?;
            let is_fragment = compiled
                .stages
                .fragment
                .as_ref()
                .is_some_and(|it| std::ptr::eq(it, text));
            let (message, hint) = if !head.ends_with(' ') || head.trim_matches(' ') != "#include" {
                let hint = format!("write `#include <{name}>`, with just those spaces");
                ("Three.js does not see this `#include`", hint)
            } else if name == "colorspace_pars_fragment" && is_fragment && !is_raw(compiled) {
                (
                    "Three.js has included this chunk already",
                    "delete the line".into(),
                )
            } else {
                return None;
            };
            (compiled.is_compiled(span))
                .then(|| Diagnostic::error(Code::BadDirective, span, message).hint(hint))
        })
    })
}
