//! What LÖVE refuses, lets pass and trips over.

use std::collections::HashMap;

use shadewright_glsl::syntax;
use shadewright_glsl::tree::{BuiltinVariable, ExprId, ExprKind, Precision, Shape};
use shadewright_source::facts::{Between, Extension, Feature};
use shadewright_source::{Code, Diagnostic, Span};

use crate::{Compiled, RemovedUniform, Rules};

pub(super) const RULES: Rules = Rules {
    // It turns on an extension for these wherever a device has one.
    excused: |_| &[Code::NotInVersion(Feature::ArraySampler)],
    // It does not compare the stages. Mesa lets a varying go unfed, and some ES 2 drivers let
    // precisions differ.
    left_to_driver: |build| match build.version.is_modern() || build.webgl {
        _ if build.desktop => &[Code::MissingVarying],
        true => &[],
        false => &[Code::PrecisionMismatch(Between::Stages)],
    },
    text_faults: super::search::faults,
    version_advice: Some("delete it; for GLSL 3, start with `#pragma language glsl3`"),
    enabled_extensions: &[
        Extension::Derivatives,
        Extension::Texture3D,
        Extension::TextureArray,
    ],
    entry_precisions: &[("effect", Precision::Medium), ("position", Precision::High)],
    precise_inputs: &[
        ("effect", 2, "VaryingTexCoord.st"),
        ("effect", 3, "love_PixelCoord"),
    ],
    removed_uniform: Some(RemovedUniform {
        test: "hasUniform",
        advice: |name| {
            format!(
                "drivers remove it, and `send` then throws an error; delete it, or first ask `shader:hasUniform(\"{name}\")`"
            )
        },
    }),
    traps: &[frag_coord, ignored_pragma],
    set_uniform,
    ..Rules::OPENGL
};

fn set_uniform(name: &str, shape: Shape, numbers: &[String]) -> String {
    let element = |parts: &[String]| match parts {
        [only] => only.clone(),
        _ => format!("{{{}}}", parts.join(", ")),
    };
    let elements = Vec::from_iter(numbers.chunks(shape.components()).map(element));
    let layout = if shape.is_matrix() {
        "\"column\", "
    } else {
        ""
    };
    format!("shader:send(\"{name}\", {layout}{})", elements.join(", "))
}

/// The first use of `gl_FragCoord.y`, unless the shader corrects it as LÖVE itself does.
fn frag_coord(
    Compiled {
        fragment, sources, ..
    }: &Compiled,
) -> Option<Diagnostic> {
    let own = || {
        let all = fragment.expressions.iter();
        all.filter(|(_, expression)| !sources.is_hidden(expression.span))
    };
    let lanes = |id: ExprId| match fragment[id].kind {
        ExprKind::Swizzle(base, swizzle) => Some((base, swizzle.components().to_vec())),
        ExprKind::Index(base, index) => match fragment[index].kind {
            ExprKind::Literal(lane) => Some((base, vec![lane as u8])),
            _ => None,
        },
        _ => None,
    };
    let variable = |id: ExprId| match fragment[id].kind {
        ExprKind::Variable(variable) => Some(&fragment[variable]),
        _ => None,
    };
    let picks: HashMap<_, _> = own().filter_map(|(id, _)| lanes(id)).collect();
    let is_corrected = picks.iter().any(|(base, lanes)| {
        let is_size = variable(*base).is_some_and(|each| each.name == "love_ScreenSize");
        is_size && lanes.iter().any(|&lane| lane >= 2)
    });
    let (_, first) = own().find(|&(id, _)| {
        let builtin = variable(id).and_then(|each| each.builtin);
        let lacks_y = picks.get(&id).is_some_and(|lanes| !lanes.contains(&1));
        builtin == Some(BuiltinVariable::FragCoord) && !lacks_y
    })?;
    let message = "in LÖVE, `gl_FragCoord.y` counts from the bottom on the screen, and from the top on a canvas";
    let hint = "use the fourth parameter of `effect`, or `love_PixelCoord`: they always count from the top";
    (!is_corrected)
        .then(|| Diagnostic::warning(Code::FragCoordFlip, first.span, message).hint(hint))
}

/// LÖVE looks for its pragma only at the very start.
fn ignored_pragma(Compiled { sources, .. }: &Compiled) -> Option<Diagnostic> {
    let mut own = sources.files().filter(|(_, file)| !file.is_hidden());
    let span = own.find_map(|(id, file)| {
        let (code, start) = (file.code(), file.code_range().start);
        let line = syntax::directives(code).find(|line| {
            line.name == "pragma" && line.rest.iter().map(|it| it.text).eq(["language", "glsl3"])
        })?;
        let is_late = super::search::language(code) != "glsl3";
        is_late.then(|| Span::new(id, start + line.range.start..start + line.range.end))
    })?;
    let message =
        "LÖVE ignores this line, unless it is the first thing in the shader and has single spaces";
    let hint = "move it above everything, comments too";
    Some(Diagnostic::warning(Code::IgnoredPragma, span, message).hint(hint))
}
