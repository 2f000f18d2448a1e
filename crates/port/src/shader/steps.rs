//! Porting one shader, and holding the result to the target's rules.

use std::sync::Arc;

use shadewright_engines::{Build, Compiled, Options, Platform, Prefix, Stages};
use shadewright_frame::Blend;
use shadewright_rewrite::{Draft, Refusal, Result, Text};
use shadewright_scene::model::Geometry;
use shadewright_scene::write::{File, Folder};
use shadewright_source::{Code, Diagnostic, Severity, SourceFile, Sources, Span};

use crate::devices::is_old;
use crate::shader::input::HostValue;
use crate::shader::job::{Job, Language, Program};
use crate::shader::{lift, lower};

/// A shader in the target's form.
pub(crate) struct Ported {
    pub source: Arc<Compiled>,
    pub compiled: Compiled,
    pub name: String,
    pub files: Vec<File>,
    /// The names of the files of its stages.
    pub fragment: String,
    pub vertex: Option<String>,
    pub added: Vec<(String, HostValue)>,
    pub notes: Vec<Diagnostic>,
    /// The devices that take the source and not the port.
    pub lost: Vec<Platform>,
    /// Whether a phone takes both.
    pub is_for_phones: bool,
    pub cannot_clip: bool,
    /// Whether it stores an alpha of 1, whatever its source did.
    pub is_opaque: bool,
    /// The author's operations that have been guarded.
    pub guarded: Vec<Span>,
    /// Knows what the uniforms are called now.
    names: Draft,
}

impl Ported {
    pub fn renamed(&self, name: &str) -> String {
        self.names.renamed_path(name)
    }
}

/// Tries the target's languages in turn, until one suits every device that the source did.
pub(crate) fn port(job: Job<'_>, source: &Arc<Compiled>) -> Result<Ported> {
    if let Some(Ok(ported)) = (job.dialect.keep)(&job).map(|it| finish(&job, source, it)) {
        return Ok(ported);
    }
    let (mut best, mut refusal) = (None::<Ported>, None);
    for language in languages(&job) {
        match attempt(&Job { language, ..job }, source) {
            Ok(ported) if ported.lost.is_empty() => return Ok(ported),
            Ok(ported) => {
                let all = best.into_iter().chain([ported]);
                best = all.min_by_key(|it| it.lost.len());
            }
            // What the newest language lacks is the real obstacle.
            Err(_) if matches!(refusal, Some((Language::Modern, _))) => {}
            Err(why) => refusal = Some((language, why)),
        }
    }
    best.ok_or_else(|| refusal.map_or(Refusal(Vec::new()), |it| it.1))
}

/// A device that is named gets the newest GLSL that it has. Any phone may be an old one.
fn languages(job: &Job<'_>) -> Vec<Language> {
    let mut all = Vec::from_iter(job.dialect.languages.iter().map(|it| it.0));
    match job.target {
        None | Some(Platform::Mobile) => {}
        Some(old) if is_old(old) && all.len() > 1 => all.retain(|&it| it != Language::Modern),
        Some(_) => all.sort_by_key(|&it| it != Language::Modern),
    }
    all
}

fn attempt(job: &Job<'_>, source: &Arc<Compiled>) -> Result<Ported> {
    let mut program = lift::lift(job)?;
    (job.dialect.prepare)(job, &mut program)?;
    lower::lower(job, &mut program)?;
    (job.dialect.write)(job, &mut program)?;
    finish(job, source, program)
}

fn finish(job: &Job<'_>, source: &Arc<Compiled>, mut program: Program) -> Result<Ported> {
    let names = (job.dialect.file_names)(job).into_iter();
    let texts = Vec::from_iter(names.zip(program.drafts().map(|it| it.finished())));
    let mut files = texts
        .iter()
        .map(|(name, text)| SourceFile::user(&**name, &**text));
    let stages = Stages {
        fragment: files.next(),
        vertex: files.next(),
        common: None,
        prefix: Prefix::USUAL,
    };
    let compile = |defines: &[&str]| {
        let options = Options {
            defines: defines.iter().map(|&it| (it.into(), "1".into())).collect(),
            lights: job.compiled.options.lights,
            may_be_on_mesh: true,
            ..Options::default()
        };
        let compiled = job.engine.compile(&Folder::default(), &stages, &options);
        compiled.map_err(|error| Refusal(blame(job, &texts, &error.sources, error.diagnostics)))
    };
    let mut compiled = compile(&[])?;
    let mut notes = Vec::from_iter(program.drafts().flat_map(|it| it.notes.clone()));
    let (lost, warning) = check(job, &compiled, &texts)?;
    notes.extend(warning);
    notes.extend(traps(job, &compiled, &texts));
    if !program.defines.is_empty() {
        compiled = compile(&program.defines)?;
    }
    let files = texts.iter().map(|(name, text)| File::text(name, &**text));
    Ok(Ported {
        source: source.clone(),
        compiled,
        name: job.name.into(),
        files: files.chain(program.others).collect(),
        fragment: texts[0].0.clone(),
        vertex: texts.get(1).map(|it| it.0.clone()),
        added: program.added,
        notes,
        is_for_phones: job.owed.contains(&Platform::Mobile) && !lost.contains(&Platform::Mobile),
        lost,
        cannot_clip: program.cannot_clip,
        is_opaque: job.is_for_meshes() && job.draws[0].blend == Blend::REPLACE,
        guarded: program.guarded,
        names: program.fragment,
    })
}

/// Refuses what a device that must take the port does not. Gives the devices that it has lost, and
/// a warning of those or of one more that matters.
fn check(
    job: &Job<'_>,
    port: &Compiled,
    texts: &[(String, Text)],
) -> Result<(Vec<Platform>, Option<Diagnostic>)> {
    let mut verdicts = Vec::<(Build, Vec<Diagnostic>)>::new();
    let mut refusals = |platform: Platform| {
        let mut builds = job.engine.builds(&port.stages, platform).into_iter();
        builds.find_map(|build| {
            if verdicts.iter().all(|it| it.0 != build) {
                let (sources, all) = port.refusals(&Folder::default(), build);
                verdicts.push((build, blame(job, texts, &sources, all)));
            }
            if !platform.has(build.version) && !job.engine.rules().translates {
                let what = format!("it needs {}", build.version);
                return Some(Refusal::new(what).0);
            }
            let own = verdicts.iter().find(|it| it.0 == build)?;
            (!own.1.is_empty()).then(|| own.1.clone())
        })
    };
    let mut languages = job.dialect.languages.iter();
    let own = languages.find(|it| it.0 == job.language);
    let (needed, advised) = own.map_or((&[][..], None), |it| (it.1, it.2));
    let is_needed = |it: &Platform| job.target.is_none() || *it == Platform::Desktop;
    let mut needed = needed.iter().copied().filter(is_needed).chain(job.target);
    if let Some(errors) = needed.find_map(&mut refusals) {
        return Err(Refusal(errors));
    }
    if job.target.is_some() {
        return Ok((Vec::new(), None));
    }
    let mut lost = job.owed.to_vec();
    lost.retain(|&it| refusals(it).is_some());
    let warning = lost.first().copied().or(advised).and_then(|target| {
        let mut first = refusals(target)?.swap_remove(0);
        let names = Vec::from_iter(lost.iter().map(|it| format!("`{it}`"))).join(" or ");
        let lead = match lost.is_empty() {
            true => format!("the port will not compile for the target `{target}`: "),
            false => {
                format!("the port will not compile for the target {names}, as its source does: ")
            }
        };
        (first.severity, first.code) = (Severity::Warning, Code::Ported);
        first.message.insert_str(0, &lead);
        Some(first)
    });
    Ok((lost, warning))
}

/// What `check` would warn of in the port, by the target's own rules.
fn traps(job: &Job<'_>, port: &Compiled, texts: &[(String, Text)]) -> Vec<Diagnostic> {
    let mut draws = job.draws.iter();
    let (rules, has_sprites) = (
        job.engine.rules(),
        draws.any(|it| !matches!(it.geometry, Geometry::Solid(_))),
    );
    let all = (rules.traps.iter()).chain(rules.sprite_traps.iter().filter(|_| has_sprites));
    let moved = |mut warning: Diagnostic| {
        warning.hints.retain(|hint| hint.span.is_none());
        (warning.span, warning.fix) = (authors_span(texts, &port.sources, &warning), None);
        warning
    };
    all.filter_map(|find| find(port)).map(moved).collect()
}

fn authors_span(texts: &[(String, Text)], sources: &Sources, found: &Diagnostic) -> Option<Span> {
    let span = sources.visible(found.span?)?;
    let own = texts
        .iter()
        .find(|it| it.0 == sources[span.file()].name())?;
    own.1.authors_span(span.range())
}

/// The errors in a port's texts, at the author's own lines.
fn blame(
    job: &Job<'_>,
    texts: &[(String, Text)],
    sources: &Sources,
    mut all: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    all.retain(Diagnostic::is_error);
    all.dedup_by(|a, b| a.message == b.message);
    for error in &mut all {
        error.message = format!("{} cannot take this: {}", job.engine.title(), error.message);
        error.hints.retain(|hint| hint.span.is_none());
        (error.span, error.code, error.fix) =
            (authors_span(texts, sources, error), Refusal::CODE, None);
    }
    all
}
