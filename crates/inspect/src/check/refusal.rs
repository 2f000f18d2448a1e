//! What each platform's compiler refuses.

use shadewright_engines::{Build, Compiled, Platform};
use shadewright_glsl::{Version, identifiers};
use shadewright_source::facts::{Between, Directive, Feature};
use shadewright_source::{Code, Diagnostic, Files, Severity, Sources, Span};

use super::repair;
use crate::Finding;

/// How much one platform's refusals matter.
#[derive(Clone, Copy, PartialEq)]
enum Concern {
    /// It is a target.
    Fails,
    /// Games of this engine usually ship on it.
    MayFail,
    /// Only its reserved words are worth a warning, since hosts move on to it.
    Successor,
}

pub(super) fn find(compiled: &Compiled, files: &dyn Files, targets: &[Platform]) -> Vec<Finding> {
    if let Some(finding) = second_version(compiled) {
        return vec![finding];
    }
    let mut all = Vec::new();
    let mut builds: Vec<(Build, Concern, Vec<Platform>)> = Vec::new();
    for (platform, concern) in concerns(compiled, targets) {
        for build in compiled.engine.builds(&compiled.stages, platform) {
            // Godot translates its own language for each platform.
            if !platform.has(build.version) && compiled.engine.name() != "godot" {
                if concern != Concern::Fails {
                    continue;
                }
                all.push(too_new(compiled, build.version, platform));
            }
            let mut earlier = builds.iter_mut();
            match earlier.find(|other| (other.0, other.1) == (build, concern)) {
                Some((.., platforms)) => platforms.push(platform),
                None => builds.push((build, concern, vec![platform])),
            }
        }
    }
    let has_old_es = builds.iter().any(|each| each.0.version == Version::Es(100));
    let mut refused: Vec<(Finding, Vec<Platform>)> = Vec::new();
    for (build, concern, platforms) in builds {
        let (sources, mut diagnostics) = compiled.refusals(files, build);
        diagnostics.retain(|each| matters(each, compiled, build, concern));
        // Three.js has dropped WebGL 1, so a shader that uses newer things has left it on purpose.
        let is_newer = diagnostics
            .iter()
            .any(|each| matches!(each.code, Code::NotInVersion(_)));
        if is_newer && concern == Concern::MayFail && compiled.engine.name() == "three" {
            continue;
        }
        for diagnostic in &mut diagnostics {
            repair::improve(diagnostic, &sources, compiled, has_old_es);
            if concern != Concern::Fails || passes_loves_validator(diagnostic, compiled, build) {
                diagnostic.severity = diagnostic.severity.min(Severity::Warning);
            }
        }
        for finding in Finding::all(diagnostics, sources) {
            let identity = finding.identity();
            match refused.iter_mut().find(|old| old.0.identity() == identity) {
                Some((old, others)) => {
                    let severity = &mut old.diagnostic.severity;
                    *severity = finding.diagnostic.severity.max(*severity);
                    others.extend(&platforms);
                }
                None => refused.push((finding, platforms.clone())),
            }
        }
    }
    all.extend(refused.into_iter().map(name_platforms));
    all
}

/// The targets first, so that a fault is told as they see it.
fn concerns(compiled: &Compiled, targets: &[Platform]) -> Vec<(Platform, Concern)> {
    let targets = match targets {
        [] => &[Platform::Desktop],
        given => given,
    };
    let others = match targets.contains(&Platform::Desktop) {
        true => compiled.engine.other_platforms(),
        false => &[Platform::Desktop],
    };
    let targets = targets.iter().map(|&each| (each, Concern::Fails));
    let others = others.iter().map(|&each| (each, Concern::MayFail));
    let all = targets.chain(others);
    all.chain([(Platform::WebGl2, Concern::Successor)])
        .collect()
}

fn matters(diagnostic: &Diagnostic, compiled: &Compiled, build: Build, concern: Concern) -> bool {
    let is_gamemaker = compiled.engine.name() == "gamemaker";
    // Browsers share their compiler with GameMaker's Windows build.
    let is_angle = build.version == Version::Es(100) && (build.webgl || build.desktop);
    match diagnostic.code {
        code if concern == Concern::Successor => code == Code::ReservedWord,
        Code::GlobalInitialiser => !is_angle,
        Code::LateExtension => !(is_gamemaker && build.desktop),
        // LÖVE turns on an extension for these wherever a device has one.
        Code::NotInVersion(Feature::ArraySampler) => compiled.engine.name() != "love",
        // GameMaker's editor folds these, and its compiler leaves them out.
        Code::UnknownDirective(Directive::Region) => !is_gamemaker,
        _ => true,
    }
}

/// LÖVE leaves it to the driver to compare the stages' uniforms, and not every ES 2 driver does.
fn passes_loves_validator(diagnostic: &Diagnostic, compiled: &Compiled, build: Build) -> bool {
    (compiled.engine.name(), diagnostic.code) == ("love", Code::PrecisionMismatch(Between::Stages))
        && !build.version.is_modern()
        && !build.webgl
}

fn name_platforms((mut finding, platforms): (Finding, Vec<Platform>)) -> Finding {
    let concerned = Platform::ALL.iter().filter(|each| platforms.contains(each));
    let names: Vec<_> = concerned.map(|platform| platform.name()).collect();
    if finding.diagnostic.severity != Severity::Note {
        let hint = format!("this concerns {}", names.join(", "));
        finding.diagnostic = finding.diagnostic.hint(hint);
    }
    finding
}

/// The shader asks for a language that a target lacks.
fn too_new(compiled: &Compiled, version: Version, platform: Platform) -> Finding {
    // LÖVE's own validator passes `glsl3` for any phone, and a game can ask whether one has it.
    let (severity, word) = match compiled.stages.declared_version() {
        Some(_) => (Severity::Error, "version"),
        None => (Severity::Warning, "pragma"),
    };
    let (sources, span) = directive(compiled, word).unzip();
    let message = format!("this shader is written in {version}, which {platform} does not have");
    let mut diagnostic = Diagnostic::new(severity, Code::TargetVersion, message);
    diagnostic.span = span;
    Finding::new(diagnostic, &sources.unwrap_or_default())
}

/// A `#version` line in an engine that writes its own.
fn second_version(compiled: &Compiled) -> Option<Finding> {
    let (engine, (sources, span)) = (compiled.engine, directive(compiled, "version")?);
    // A shader that was taken from a built game has the engine's own lines in it.
    let is_built = sources[span.file()].code().contains("#define LOWPREC");
    let mut skipped = compiled.fragment.inactive.iter();
    if skipped.any(|each| each.range().contains(&span.range().start)) {
        return None;
    }
    let message = format!("{} writes the `#version` line itself", engine.title());
    let error = Diagnostic::error(Code::LateVersion, span, message).hint(match engine.name() {
        "love" => "delete it; for GLSL 3, start with `#pragma language glsl3`",
        "gamemaker" if !is_built => "delete it",
        _ => return None,
    });
    Some(Finding::new(error, &sources))
}

/// The first directive of that name in the user's stages.
fn directive(compiled: &Compiled, name: &str) -> Option<(Sources, Span)> {
    compiled.stages.texts().find_map(|text| {
        let code = text.code();
        let is_directive = |at: usize| code[..at].trim_end().ends_with('#');
        let (at, _) = identifiers(code).find(|&(at, word)| word == name && is_directive(at))?;
        let (mut sources, start) = (Sources::new(), text.code_range().start + at);
        let span = Span::new(sources.add(text.clone()), start..start + name.len());
        Some((sources, span))
    })
}
