//! Compiling one stage inside what its engine puts around it.

use std::collections::HashSet;

use shadewright_glsl::{self as glsl, Compilation, Input, Profile, Stage, Version};
use shadewright_ir::Shader;
use shadewright_source::{
    Code, Diagnostic, Error, FileId, Files, Severity, SourceFile, Sources, Span,
};

use crate::dialect::{Entry, Unit, Wrapping};
use crate::includes::Finder;
use crate::outline::Outline;
use crate::{Build, Engine, Options};

/// Beyond this many bytes, a text that fails is not compiled again with other preludes.
const LARGEST_RETRIED: usize = 1 << 19;

/// Gathers the texts and messages of one shader's stages.
pub(crate) struct Compiler<'a> {
    engine: Engine,
    files: &'a dyn Files,
    options: &'a Options,
    /// `None` is the desktop, read leniently.
    build: Option<Build>,
    strict: bool,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

fn errors(diagnostics: &[Diagnostic]) -> usize {
    diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error())
        .count()
}

/// Errors in the user's text weigh most: mending the last of them may uncover one in the prelude.
fn badness(diagnostics: &[Diagnostic]) -> (usize, usize) {
    let placed = |diagnostic: &&Diagnostic| {
        diagnostic.is_error() && diagnostic.span.is_some() && diagnostic.code != Code::MissingMain
    };
    (
        diagnostics.iter().filter(placed).count(),
        errors(diagnostics),
    )
}

impl<'a> Compiler<'a> {
    pub fn new(engine: Engine, files: &'a dyn Files, options: &'a Options) -> Self {
        Self {
            engine,
            files,
            options,
            build: None,
            strict: false,
            sources: Sources::new(),
            diagnostics: Vec::new(),
        }
    }

    /// With a build's macros and precisions.
    pub fn lenient(self, build: Option<Build>) -> Self {
        Self { build, ..self }
    }

    /// With a build's rules too.
    pub fn strict(self, build: Build) -> Self {
        Self {
            build: Some(build),
            strict: true,
            ..self
        }
    }

    /// Compiles texts one after another. The last holds the entry point.
    pub fn stage(&mut self, stage: Stage, texts: &[&SourceFile]) -> Option<glsl::Shader> {
        let mut outline = Outline::of(texts.iter().map(|text| text.code()));
        if self.strict && self.engine.dialect.always_declares(stage, &outline) {
            outline.forget_globals();
        }
        let mut wrapping = self.engine.dialect.wrap(&Unit {
            stage,
            release: self.engine.release,
            code: texts.last()?.code(),
            outline: &outline,
            options: self.options,
            build: self.build,
            strict: self.strict,
        });
        if let Some(build) = self.build {
            wrapping.profile = build.profile(wrapping.profile, self.strict);
            wrapping.profile.excused = (self.engine.rules().excused)(build);
        }
        let ids: Vec<FileId> = texts
            .iter()
            .map(|&text| self.sources.add(text.clone()))
            .collect();
        let mut choice = wrapping.prelude.first_choice();
        let (mut sources, mut best) = self.attempt(stage, &wrapping, &choice, &ids);
        let is_small = texts
            .iter()
            .all(|text| text.code().len() <= LARGEST_RETRIED);
        for (item, form) in wrapping.prelude.alternatives() {
            let hit_limit = best
                .diagnostics
                .iter()
                .any(|diagnostic| diagnostic.code.is_limit());
            if best.shader.is_some() || hit_limit || !is_small {
                break;
            }
            let before = std::mem::replace(&mut choice[item], form);
            let other = self.attempt(stage, &wrapping, &choice, &ids);
            if badness(&other.1.diagnostics) < badness(&best.diagnostics) {
                (sources, best) = other;
            } else {
                choice[item] = before;
            }
        }
        self.sources = sources;
        self.report(best.diagnostics, wrapping.entry, *ids.last()?);
        best.shader
    }

    fn attempt(
        &self,
        stage: Stage,
        wrapping: &Wrapping,
        choice: &[usize],
        texts: &[FileId],
    ) -> (Sources, Compilation) {
        let mut sources = self.sources.clone();
        let title = self.engine.title();
        let prelude =
            SourceFile::hidden(format!("{title}'s prelude"), wrapping.prelude.text(choice));
        let epilogue = SourceFile::hidden(format!("{title}'s main"), wrapping.epilogue.as_str());
        let pieces = [&[sources.add(prelude)], texts, &[sources.add(epilogue)]].concat();
        let finder = Finder {
            engine: self.engine,
            files: self.files,
            folders: &self.options.include_dirs,
        };
        let advice = wrapping.advice.iter();
        let advice: Vec<_> = advice
            .flat_map(|&(names, hint)| names.split(' ').map(move |name| (name, hint)))
            .collect();
        let input = Input {
            defines: &self.options.defines,
            includes: Some(&finder),
            advice: &advice,
            ..Input::new(stage, wrapping.profile, &pieces)
        };
        let compilation = glsl::compile(&mut sources, &input);
        (sources, compilation)
    }

    /// Keeps what concerns the user. A fault in the engine's `main` is one in the entry point that
    /// it calls, or follows from another error.
    fn report(&mut self, diagnostics: Vec<Diagnostic>, entry: Option<Entry>, text: FileId) {
        let in_engine = |it: &Diagnostic| it.code == Code::EntryPoint && it.span.is_none();
        let (hidden, mut shown): (Vec<_>, Vec<_>) = diagnostics.into_iter().partition(in_engine);
        if errors(&shown) == 0 {
            let first = hidden.into_iter().find(Diagnostic::is_error);
            shown.extend(
                first.map(|error| entry.map_or(error, |entry| self.blame_entry(entry, text))),
            );
        }
        // A text that holds both stages is compiled twice.
        let key = |it: &Diagnostic| (it.message.clone(), it.location(&self.sources));
        let earlier: HashSet<_> = self.diagnostics.iter().map(key).collect();
        shown.retain(|new| !earlier.contains(&key(new)));
        self.diagnostics.extend(shown);
    }

    fn blame_entry(&self, Entry { name, signature }: Entry, text: FileId) -> Diagnostic {
        let (file, title) = (&self.sources[text], self.engine.title());
        let error = match Outline::of([file.code()]).place_of(name) {
            Some(at) => {
                let start = file.code_range().start + at;
                let span = Span::new(text, start..start + name.len());
                Diagnostic::error(
                    Code::EntryPoint,
                    span,
                    format!("{title} cannot call this `{name}`"),
                )
            }
            None => {
                let message = format!(
                    "{} has no `{name}` function for {title} to call",
                    file.name()
                );
                Diagnostic::new(Severity::Error, Code::EntryPoint, message)
            }
        };
        error.hint(format!("write it as `{signature}`"))
    }

    /// Compiles a vertex stage that needs no prelude.
    pub fn generated_vertex(&mut self, text: String, version: Version) -> Option<glsl::Shader> {
        let pieces = [self
            .sources
            .add(SourceFile::hidden("the engine's vertex stage", text))];
        let input = Input::new(Stage::Vertex, Profile::lenient(version), &pieces);
        let Compilation {
            shader,
            diagnostics,
        } = glsl::compile(&mut self.sources, &input);
        self.diagnostics
            .extend(diagnostics.into_iter().filter(Diagnostic::is_error));
        shader
    }

    pub fn check_link(&mut self, vertex: &glsl::Shader, fragment: &glsl::Shader) {
        let mut profile = Profile::lenient(fragment.version);
        profile.strict = self.strict;
        let misfits = glsl::check_link(&self.sources, vertex, fragment, profile);
        self.diagnostics.extend(misfits);
    }

    pub fn link(&mut self, vertex: &glsl::Shader, fragment: &glsl::Shader) -> Option<Shader> {
        self.check_link(vertex, fragment);
        if errors(&self.diagnostics) > 0 {
            return None;
        }
        let linked = shadewright_ir::link(vertex, fragment, &self.options.platform.lowering());
        linked
            .map_err(|faults| self.diagnostics.extend(faults))
            .ok()
    }

    /// The texts, and the warnings about them.
    pub fn finish(self) -> (Sources, Vec<Diagnostic>) {
        (self.sources, self.diagnostics)
    }

    pub fn into_error(self) -> Error {
        Error {
            sources: self.sources,
            diagnostics: self.diagnostics,
        }
    }
}
