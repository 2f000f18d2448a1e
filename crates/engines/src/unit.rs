//! Compiling one stage inside what its engine puts around it.

use std::collections::HashSet;

use shadewright_glsl::tree::{self, Storage, Type};
use shadewright_glsl::{self as glsl, Analysis, Compilation, Input, Profile, Stage, Version};
use shadewright_ir::{Dimension, Shader};
use shadewright_source::facts::Undrawn;
use shadewright_source::{Code, Diagnostic, Error, FileId, Files, SourceFile, Sources, Span};

use crate::dialect::{Entry, Unit, Wrapping};
use crate::includes::IncludeResolver;
use crate::outline::Outline;
use crate::{Build, Engine, Options, Prefix, Stages};

/// Gathers the texts and messages of one shader's stages.
pub(crate) struct Compiler<'a> {
    engine: Engine,
    files: &'a dyn Files,
    options: &'a Options,
    /// `None` is the desktop, read leniently.
    build: Option<Build>,
    strict: bool,
    prefix: Prefix,
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

/// One stage, analysed inside its wrapping.
#[derive(Clone, Debug)]
pub(crate) struct AnalysedStage {
    pub analysis: Analysis,
    pub sources: Sources,
    /// The prelude, the user's texts and the epilogue.
    pub pieces: Vec<FileId>,
    pub wrapping: Wrapping,
}

impl AnalysedStage {
    /// The shapes that the open samplers turned out to have.
    fn shapes(&self) -> Vec<(String, Dimension)> {
        let tree = &self.analysis.tree;
        let shapes = tree.interface(Storage::Uniform).filter_map(|(_, uniform)| {
            let is_open = self.wrapping.open_samplers.contains(&uniform.name.as_str());
            let shape = match tree[uniform.ty] {
                Type::Sampler(sampler) if is_open => sampler.dimension,
                _ => return None,
            };
            Some((
                uniform.name.clone(),
                match shape {
                    tree::Dimension::Cube => Dimension::Cube,
                    tree::Dimension::D3 => Dimension::D3,
                    _ => Dimension::D2,
                },
            ))
        });
        shapes.collect()
    }
}

fn errors(diagnostics: &[Diagnostic]) -> usize {
    diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.is_error())
        .count()
}

impl<'a> Compiler<'a> {
    pub fn new(engine: Engine, files: &'a dyn Files, options: &'a Options) -> Self {
        Self {
            engine,
            files,
            options,
            build: None,
            strict: false,
            prefix: Prefix::default(),
            sources: Sources::new(),
            diagnostics: Vec::new(),
        }
    }

    pub fn behind(self, prefix: Prefix) -> Self {
        Self { prefix, ..self }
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
        self.settle(self.read(stage, texts, true))
    }

    /// Has later stages add to those texts.
    pub fn after(&mut self, sources: &Sources) {
        self.sources = sources.clone();
    }

    /// Takes in what was [read](Self::read), and gives its tree if that can run.
    pub fn settle(&mut self, reading: AnalysedStage) -> Option<glsl::Shader> {
        let stage = reading.analysis.tree.stage;
        let input = Input::new(stage, reading.wrapping.profile, &reading.pieces);
        let compilation = reading.analysis.compiled(&reading.sources, &input);
        self.sources = reading.sources;
        let last = reading.pieces[reading.pieces.len() - 2];
        self.report(compilation.diagnostics, reading.wrapping.entry, last);
        compilation.shader
    }

    /// Gives the verdict of an engine that reads all stages at once. Returns whether it is one.
    pub fn whole(&mut self, stages: &Stages, build: Build) -> bool {
        let Some(reading) = self.read_whole(stages, build) else {
            return false;
        };
        self.diagnostics.extend(reading.analysis.diagnostics);
        self.sources = reading.sources;
        true
    }

    /// As such an engine reads them.
    pub fn read_whole(&self, stages: &Stages, build: Build) -> Option<AnalysedStage> {
        let (whole, text) = (self.engine.dialect.whole?, stages.fragment.as_ref()?);
        let wrapping = (whole.wrap)(self.files, text, self.engine.release, self.options, build);
        let mut reading = self.analyse(Stage::Fragment, &[text], wrapping);
        let others = (whole.check)(self.files, text, &reading.analysis.tree, &reading.sources);
        reading.analysis.diagnostics.extend(others);
        Some(reading)
    }

    /// Analyses texts behind the prelude that their outline calls for.
    ///
    /// An outline cannot tell which branches of an `#if` count, what is included, or which shape a
    /// sampler has. Where the analysis shows that these call for another prelude, that one is used.
    pub fn read(&self, stage: Stage, texts: &[&SourceFile], has_main: bool) -> AnalysedStage {
        let mut outline = Outline::of(texts.iter().map(|text| text.code()));
        let text = texts.last().copied();
        let guess = self.wrap(
            stage,
            text,
            outline.clone(),
            &self.options.dimensions,
            has_main,
        );
        let first = self.analyse(stage, texts, guess);
        let (analysis, shapes) = (&first.analysis, first.shapes());
        let lacks_main = has_main && analysis.main.is_none();
        if errors(&analysis.diagnostics) == 0
            && !lacks_main
            && first.wrapping.open_samplers.is_empty()
        {
            return first;
        }
        let later = first
            .sources
            .files()
            .filter(|(id, _)| !first.pieces.contains(id));
        for (_, file) in later
            .skip(self.sources.files().count())
            .filter(|it| !it.1.is_hidden())
        {
            outline.read(file.code());
        }
        let unresolved = analysis.unresolved.iter().map(String::as_str);
        outline.set_missing(unresolved.chain(lacks_main.then_some("main")));
        let wrap = |shapes: &[(String, Dimension)]| {
            let shapes = [&self.options.dimensions[..], shapes].concat();
            self.wrap(stage, text, outline.clone(), &shapes, has_main)
        };
        let (wrapping, old) = (wrap(&shapes), &first.wrapping);
        if (&wrapping.prelude, &wrapping.epilogue) == (&old.prelude, &old.epilogue)
            && wrapping.unrolling == old.unrolling
        {
            return first;
        }
        let second = self.analyse(stage, texts, wrapping);
        // A volume is read as a cube map is, and only its size has another type.
        let as_volume = |(name, shape): &(String, Dimension)| match shape {
            Dimension::Cube => (name.clone(), Dimension::D3),
            _ => (name.clone(), *shape),
        };
        let volumes = Vec::from_iter(shapes.iter().map(as_volume));
        let may_help = volumes != shapes && errors(&second.analysis.diagnostics) > 0;
        let third = may_help.then(|| self.analyse(stage, texts, wrap(&volumes)));
        (third.filter(|it| errors(&it.analysis.diagnostics) == 0)).unwrap_or(second)
    }

    fn wrap(
        &self,
        stage: Stage,
        text: Option<&SourceFile>,
        mut outline: Outline<'_>,
        shapes: &[(String, Dimension)],
        has_main: bool,
    ) -> Wrapping {
        if self.strict && (self.engine.dialect.always_declares)(stage, &outline) {
            outline.forget_globals();
        }
        let mut wrapping = (self.engine.dialect.wrap)(&Unit {
            stage,
            release: self.engine.release,
            code: text.map_or("", SourceFile::code),
            file: text.map_or("", SourceFile::name).as_ref(),
            files: self.files,
            outline: &outline,
            options: self.options,
            shapes,
            build: self.build,
            strict: self.strict,
            prefix: self.prefix,
        });
        if let Some(build) = self.build {
            wrapping.profile = build.profile(wrapping.profile, self.strict);
            wrapping.profile.excused = (self.engine.rules().excused)(build);
        }
        if !has_main {
            wrapping.epilogue.clear();
        }
        wrapping
    }

    fn analyse(&self, stage: Stage, texts: &[&SourceFile], wrapping: Wrapping) -> AnalysedStage {
        let (mut sources, title) = (self.sources.clone(), self.engine.title());
        let mut pieces = Vec::from_iter(texts.iter().map(|&text| sources.add(text.clone())));
        let mut hidden =
            |part, text: &str| sources.add(SourceFile::hidden(format!("{title}'s {part}"), text));
        pieces.insert(0, hidden("prelude", &wrapping.prelude.text));
        pieces.push(hidden("main", &wrapping.epilogue));
        let resolver = IncludeResolver {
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
            includes: Some(&resolver),
            advice: &advice,
            open_samplers: &wrapping.open_samplers,
            unrolling: wrapping.unrolling.as_deref(),
            assumed: &self.options.assumed,
            ..Input::new(stage, wrapping.profile, &pieces)
        };
        AnalysedStage {
            analysis: glsl::analyse(&mut sources, &input),
            sources,
            pieces,
            wrapping,
        }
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

    fn blame_entry(&self, entry: Entry, text: FileId) -> Diagnostic {
        let (name, signature) = (entry.name(), entry.0);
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
                let start = Span::new(text, file.code_range()).before();
                Diagnostic::error(Code::EntryPoint, start, message)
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
        (profile.strict, profile.webgl) = (self.strict, self.build.is_some_and(|it| it.webgl));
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

    /// Why the stages cannot be drawn. Where an engine's own verdict is known, that comes before
    /// ours, which may only mean that we lack something.
    pub fn into_error(mut self, stages: &Stages) -> Error {
        let ours = std::mem::take(&mut self.diagnostics);
        let build = self.engine.builds(stages, self.options.platform).pop();
        let is_bounded = !ours.iter().any(|it| it.code.is_limit());
        let is_known = is_bounded && build.is_some_and(|build| self.whole(stages, build));
        let is_kind = |it: &Diagnostic| it.is_error() && it.code == Code::NotDrawn(Undrawn::Kind);
        if !is_known {
            self.diagnostics = ours;
        } else if ours.iter().any(is_kind) || errors(&self.diagnostics) > 0 {
            self.diagnostics
                .splice(..0, ours.into_iter().filter(is_kind));
        } else {
            let lacks = ours.into_iter().filter(Diagnostic::is_error);
            let code = Code::NotDrawn(Undrawn::Feature);
            let lacks = lacks.map(|it| Diagnostic { code, ..it });
            self.diagnostics.splice(..0, lacks);
        }
        Error {
            sources: self.sources,
            diagnostics: self.diagnostics,
        }
    }
}
