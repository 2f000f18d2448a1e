//! What each platform's compiler refuses.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use shadewright_engines::{Build, Compiled, Platform};
use shadewright_glsl::Version;
use shadewright_source::{Code, Diagnostic, Files, Severity};

use super::{noise, repair};
use crate::finding::{Finding, Identity};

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

/// What the platforms make of one shader.
pub(super) struct Refusals {
    pub findings: Vec<Finding>,
    /// Each target, then each other platform that was tried, with whether the shader loads there.
    pub loads: Vec<(Platform, bool)>,
}

impl Refusals {
    fn fails_on(&mut self, platforms: &[Platform]) {
        for (platform, loads) in &mut self.loads {
            *loads &= !platforms.contains(platform);
        }
    }
}

/// A build, and the platforms of one concern that share it.
type Trial = (Build, Concern, Vec<Platform>);

pub(super) fn find(compiled: &Compiled, files: &dyn Files, targets: &[Platform]) -> Refusals {
    let concerns = concerns(compiled, targets);
    let mut all = Refusals {
        findings: Vec::new(),
        loads: Vec::new(),
    };
    for &(platform, concern) in &concerns {
        if concern != Concern::Successor && !all.loads.contains(&(platform, true)) {
            all.loads.push((platform, true));
        }
    }
    let (trials, rules) = (
        trials(compiled, &concerns, &mut all),
        compiled.engine.rules(),
    );
    let has_old_es = trials.iter().any(|each| each.0.version == Version::Es(100));
    let mut refused = Merged::default();
    for (build, concern, platforms) in trials {
        let (sources, mut diagnostics) = compiled.refusals(files, build);
        diagnostics.retain(|each| concern != Concern::Successor || each.code == Code::ReservedWord);
        let is_certain = |each: &Diagnostic| compiled.is_certain(each, build);
        if concern != Concern::Successor && diagnostics.iter().any(is_certain) {
            all.fails_on(&platforms);
        }
        let is_newer = |each: &Diagnostic| matches!(each.code, Code::NotInVersion(_));
        if rules.has_left_old_platforms
            && concern == Concern::MayFail
            && diagnostics.iter().any(is_newer)
        {
            continue;
        }
        repair::offer(&mut diagnostics, &sources, compiled, has_old_es);
        for diagnostic in &mut diagnostics {
            if concern != Concern::Fails || !is_certain(diagnostic) {
                diagnostic.severity = diagnostic.severity.min(Severity::Warning);
            }
        }
        if concern == Concern::MayFail {
            noise::quieten(&mut diagnostics, &sources, rules, build);
        }
        refused.extend(Finding::all(diagnostics, sources), &platforms);
    }
    all.findings
        .extend(refused.all.into_iter().map(name_platforms));
    all
}

/// The builds to try. A platform that lacks the shader's language fails without one.
fn trials(compiled: &Compiled, concerns: &[(Platform, Concern)], all: &mut Refusals) -> Vec<Trial> {
    let mut trials: Vec<Trial> = Vec::new();
    for &(platform, concern) in concerns {
        for build in compiled.engine.builds(&compiled.stages, platform) {
            if !platform.has(build.version) && !compiled.engine.rules().translates {
                all.fails_on(&[platform]);
                if concern != Concern::Fails {
                    continue;
                }
                all.findings
                    .push(too_new(compiled, build.version, platform));
            }
            let mut earlier = trials.iter_mut();
            match earlier.find(|other| (other.0, other.1) == (build, concern)) {
                Some((.., platforms)) => platforms.push(platform),
                None => trials.push((build, concern, vec![platform])),
            }
        }
    }
    trials
}

/// Each fault once, as the first build told it, with all the platforms that it concerns.
#[derive(Default)]
struct Merged {
    all: Vec<(Finding, Vec<Platform>)>,
    places: HashMap<Identity, usize>,
}

impl Merged {
    fn extend(&mut self, findings: Vec<Finding>, platforms: &[Platform]) {
        for finding in findings {
            match self.places.entry(finding.identity()) {
                Entry::Occupied(place) => {
                    let (old, others) = &mut self.all[*place.get()];
                    let severity = &mut old.diagnostic.severity;
                    *severity = finding.diagnostic.severity.max(*severity);
                    others.extend(platforms);
                }
                Entry::Vacant(place) => {
                    place.insert(self.all.len());
                    self.all.push((finding, platforms.to_vec()));
                }
            }
        }
    }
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
    let message = format!("this shader is written in {version}, which {platform} does not have");
    let mut diagnostic = Diagnostic::new(severity, Code::TargetVersion, message);
    diagnostic.span = compiled.directive(word);
    Finding::new(diagnostic, &compiled.sources)
}
