//! Porting one shader, and holding the result to the target's rules.

use std::sync::Arc;

use shadewright_engines::{Compiled, Options, Platform, Stages};
use shadewright_rewrite::{Draft, Refusal, Result, Text};
use shadewright_scene::write::{File, Folder};
use shadewright_source::{Code, Diagnostic, Severity, SourceFile, Sources};

use crate::shader::job::Job;
use crate::shader::program::{FileNames, Program};
use crate::shader::supply::HostValue;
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
    let kept = job.dialect.keep(&job);
    if let Some(Ok(ported)) = kept.map(|(program, written)| finish(&job, source, program, written))
    {
        return Ok(ported);
    }
    let mut outcome = Err(Refusal(Vec::new()));
    for &language in job.dialect.languages() {
        outcome = attempt(&Job { language, ..job }, source);
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

fn attempt(job: &Job<'_>, source: &Arc<Compiled>) -> Result<Ported> {
    let mut program = lift::lift(job)?;
    job.dialect.prepare(job, &mut program)?;
    lower::lower(job, &mut program)?;
    let written = job.dialect.write(job, &mut program)?;
    finish(job, source, program, written)
}

fn finish(
    job: &Job<'_>,
    source: &Arc<Compiled>,
    mut program: Program,
    written: FileNames,
) -> Result<Ported> {
    let mut texts = vec![(written.fragment.clone(), program.fragment.finished())];
    texts.extend(
        written
            .vertex
            .clone()
            .zip(program.vertex.as_ref().map(Draft::finished)),
    );
    let file = |at: usize| {
        texts
            .get(at)
            .map(|(name, text)| SourceFile::user(name.as_str(), &**text))
    };
    let stages = Stages {
        fragment: file(0),
        vertex: file(1),
        common: None,
    };
    let compile = |defines: &[&str]| {
        let defines = defines
            .iter()
            .map(|&name| (name.into(), "1".into()))
            .collect();
        let options = Options {
            defines,
            lights: job.compiled.options.lights,
            ..Options::default()
        };
        let compiled = job.engine.compile(&Folder::default(), &stages, &options);
        compiled.map_err(|error| Refusal(blame(job, &texts, &error.sources, error.diagnostics)))
    };
    let compiled = compile(&[])?;
    let refusals = |platform| {
        let builds = job.engine.builds(&compiled.stages, platform).into_iter();
        let all = builds.map(|build| compiled.refusals(&Folder::default(), build));
        all.map(|(sources, all)| blame(job, &texts, &sources, all))
            .find(|all| !all.is_empty())
    };
    let (required, advised) = job.dialect.platforms(job);
    if let Some(errors) = required.iter().find_map(|&platform| refusals(platform)) {
        return Err(Refusal(errors));
    }
    let mut notes: Vec<_> = program
        .drafts()
        .flat_map(|draft| draft.notes.clone())
        .collect();
    let warning = |platform: Platform| {
        let first = refusals(platform)?.swap_remove(0);
        let message = format!(
            "the port will not compile for the target `{platform}`: {}",
            first.message
        );
        Some(Diagnostic {
            severity: Severity::Warning,
            code: Code::Ported,
            message,
            ..first
        })
    };
    notes.extend(advised.and_then(warning));
    let files = texts.iter().map(|(name, text)| File::text(name, &**text));
    Ok(Ported {
        source: source.clone(),
        compiled: if program.defines.is_empty() {
            compiled
        } else {
            compile(&program.defines)?
        },
        name: job.name.into(),
        files: files.chain(written.others).collect(),
        fragment: written.fragment,
        vertex: written.vertex.filter(|_| program.vertex.is_some()),
        added: program.added,
        notes,
        names: program.fragment,
    })
}

/// The errors in a port's texts, at the author's own lines.
fn blame(
    job: &Job<'_>,
    texts: &[(String, Text)],
    sources: &Sources,
    all: Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let moved = |error: Diagnostic| {
        let span = error
            .span
            .and_then(|span| sources.visible(span))
            .and_then(|span| {
                let (_, text) = texts
                    .iter()
                    .find(|(name, _)| name == sources[span.file()].name())?;
                text.authors_span(span.range())
            });
        let message = format!("{} cannot take this: {}", job.engine.title(), error.message);
        Diagnostic {
            span,
            ..Diagnostic::new(Severity::Error, Refusal::CODE, message)
        }
    };
    let mut all: Vec<_> = all
        .into_iter()
        .filter(Diagnostic::is_error)
        .map(moved)
        .collect();
    all.dedup_by(|a, b| a.message == b.message);
    all
}
