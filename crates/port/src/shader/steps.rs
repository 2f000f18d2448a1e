//! Porting one shader, and holding the result to the target's rules.

use std::sync::Arc;

use shadewright_engines::{Compiled, Options, Platform, Stages};
use shadewright_rewrite::{Draft, Refusal, Result, Text};
use shadewright_scene::write::{File, Folder};
use shadewright_source::{Code, Diagnostic, Severity, SourceFile, Sources};

use crate::shader::input::HostValue;
use crate::shader::job::{Job, Program};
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
    /// Knows what the uniforms are called now.
    names: Draft,
}

impl Ported {
    pub fn renamed(&self, name: &str) -> String {
        self.names.renamed_path(name)
    }
}

/// Tries each language that the target has, and gives the last one's refusal.
pub(crate) fn port(job: Job<'_>, source: &Arc<Compiled>) -> Result<Ported> {
    if let Some(Ok(ported)) = (job.dialect.keep)(&job).map(|it| finish(&job, source, it)) {
        return Ok(ported);
    }
    let mut outcome = Err(Refusal(Vec::new()));
    for &(language, ..) in job.dialect.languages {
        outcome = outcome.or_else(|_| attempt(&Job { language, ..job }, source));
    }
    outcome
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
    };
    let compile = |defines: &[&str]| {
        let options = Options {
            defines: defines.iter().map(|&it| (it.into(), "1".into())).collect(),
            lights: job.compiled.options.lights,
            ..Options::default()
        };
        let compiled = job.engine.compile(&Folder::default(), &stages, &options);
        compiled.map_err(|error| Refusal(blame(job, &texts, &error.sources, error.diagnostics)))
    };
    let mut compiled = compile(&[])?;
    let mut notes = Vec::from_iter(program.drafts().flat_map(|it| it.notes.clone()));
    notes.extend(check(job, &compiled, &texts)?);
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
        names: program.fragment,
    })
}

/// Refuses what a platform that must accept the port does, and warns of what one more does.
fn check(job: &Job<'_>, port: &Compiled, texts: &[(String, Text)]) -> Result<Option<Diagnostic>> {
    let refusals = |platform: Platform| {
        let builds = job.engine.builds(&port.stages, platform).into_iter();
        let all = builds.map(|build| port.refusals(&Folder::default(), build));
        let mut all = all.map(|(sources, all)| blame(job, texts, &sources, all));
        all.find(|all| !all.is_empty())
    };
    let mut own = job
        .dialect
        .languages
        .iter()
        .filter(|it| it.0 == job.language);
    if let Some(errors) = own.clone().flat_map(|it| it.1).find_map(|&it| refusals(it)) {
        return Err(Refusal(errors));
    }
    Ok(own.find_map(|&(.., advised)| {
        let (target, mut first) = (advised?, refusals(advised?)?.swap_remove(0));
        let lead = format!("the port will not compile for the target `{target}`: ");
        (first.severity, first.code) = (Severity::Warning, Code::Ported);
        first.message.insert_str(0, &lead);
        Some(first)
    }))
}

/// The errors in a port's texts, at the author's own lines.
fn blame(
    job: &Job<'_>,
    texts: &[(String, Text)],
    sources: &Sources,
    mut all: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let place = |error: &Diagnostic| {
        let span = sources.visible(error.span?)?;
        let own = texts
            .iter()
            .find(|it| it.0 == sources[span.file()].name())?;
        own.1.authors_span(span.range())
    };
    all.retain(Diagnostic::is_error);
    all.dedup_by(|a, b| a.message == b.message);
    for error in &mut all {
        error.message = format!("{} cannot take this: {}", job.engine.title(), error.message);
        error.hints.retain(|hint| hint.span.is_none());
        (error.span, error.code, error.fix) = (place(error), Refusal::CODE, None);
    }
    all
}
