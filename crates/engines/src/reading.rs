//! All of a shader's stages as an editor needs them: understood as far as can be, and not lowered.

use shadewright_glsl::{Analysis, Stage, Version};
use shadewright_source::{Diagnostic, Error, FileId, Files, Severity, SourceFile, Sources};

use crate::unit::{AnalysedStage, Compiler};
use crate::{Accepted, Engine, Options, Platform, Stages, dialect, stock};

/// A shader, however unfinished it is.
#[derive(Clone, Debug)]
pub struct Reading {
    /// Whose rules it follows.
    pub engine: Engine,
    /// The user's texts, each with the stage that its engine takes it for.
    pub stages: Stages,
    /// What it was read with.
    pub options: Options,
    /// What spans point into.
    pub sources: Sources,
    /// The user's stages, in order. There is one for all, if the engine reads them at once.
    pub read: Vec<ReadStage>,
    has_main: bool,
}

/// One analysis of a [`Reading`].
#[derive(Clone, Debug)]
pub struct ReadStage {
    own: AnalysedStage,
    /// All that it read, the engine's own texts too.
    pub files: Vec<FileId>,
}

impl ReadStage {
    /// Its tree and scopes, with the engine's names declared.
    pub fn analysis(&self) -> &Analysis {
        &self.own.analysis
    }

    /// Whether the variables of OpenGL's fixed pipeline exist.
    pub fn has_legacy_builtins(&self) -> bool {
        self.own.wrapping.profile.legacy_builtins
    }
}

impl Engine {
    /// Reads any texts. Without `has_main` they need no entry point, as a file to include does not.
    pub fn read(
        self,
        files: &dyn Files,
        stages: &Stages,
        options: Options,
        has_main: bool,
    ) -> Reading {
        let stages = (self.dialect.arrange)(stages.clone());
        let mut compiler = Compiler::new(self, files, &options).behind(stages.prefix);
        let (mut sources, mut read) = (Sources::new(), Vec::new());
        let mut keep = |compiler: &mut Compiler<'_>, own: AnalysedStage| {
            let files = own.sources.files().skip(sources.files().count());
            let files = files.map(|it| it.0).collect();
            sources = own.sources.clone();
            compiler.after(&sources);
            read.push(ReadStage { own, files });
        };
        let build =
            (self.dialect.whole).and_then(|_| self.builds(&stages, Platform::Desktop).pop());
        if let Some(whole) = build.and_then(|it| compiler.read_whole(&stages, it)) {
            keep(&mut compiler, whole);
        } else {
            for (stage, text) in [
                (Stage::Vertex, &stages.vertex),
                (Stage::Fragment, &stages.fragment),
            ] {
                let Some(text) = text else { continue };
                let common = stages.common.iter().filter(|_| stage == Stage::Fragment);
                let own = compiler.read(stage, &Vec::from_iter(common.chain([text])), has_main);
                keep(&mut compiler, own);
            }
        }
        Reading {
            engine: self,
            stages,
            options,
            sources,
            read,
            has_main,
        }
    }

    /// A sentence for each of its own names, in the form that `shadewright-ide` reads.
    pub fn glossary(self) -> &'static str {
        self.dialect.glossary
    }
}

impl Reading {
    /// The version of GLSL that its engine holds it to on a desktop, unless any will do.
    pub fn version(&self) -> Option<Version> {
        let builds = self.engine.builds(&self.stages, Platform::Desktop);
        builds.first().map(|it| it.version)
    }

    /// Whether it compiles, and what is wrong with it: for anyone, or else for its engine on a
    /// desktop. Each list comes with the texts that it points into.
    pub fn faults(&self, files: &dyn Files) -> (bool, Vec<(Sources, Vec<Diagnostic>)>) {
        let (engine, stages, options) = (self.engine, &self.stages, &self.options);
        let foreign = dialect::refuse_other_languages(stages)
            .and_then(|()| dialect::refuse_godot(engine, stages));
        if let Err(Error {
            sources,
            diagnostics,
        }) = foreign
        {
            return (false, vec![(sources, diagnostics)]);
        }
        if !self.has_main || engine.dialect.whole.is_some() {
            let all = self.read.iter().flat_map(|it| &it.own.analysis.diagnostics);
            return (false, vec![(self.sources.clone(), all.cloned().collect())]);
        }
        let mut compiler = Compiler::new(engine, files, options).behind(stages.prefix);
        let mut read = Vec::from_iter(self.read.iter().map(|it| compiler.settle(it.own.clone())));
        if stages.fragment.is_none() {
            let own = engine.dialect.default_shader.fragment;
            let own = SourceFile::hidden("the engine's fragment stage", own);
            read.push(compiler.stage(Stage::Fragment, &[&own]));
        }
        let fragment = read.pop().flatten();
        let vertex = read.pop().unwrap_or_else(|| {
            let fragment = fragment.as_ref()?;
            compiler.generated_vertex(stock::vertex(engine, fragment, options).0, fragment.version)
        });
        let both = vertex.zip(fragment);
        if let Some((vertex, fragment)) = &both {
            compiler.check_link(vertex, fragment);
        }
        let (sources, lenient) = compiler.finish();
        let both = both.filter(|_| !lenient.iter().any(Diagnostic::is_error));
        let mut all = vec![(sources.clone(), lenient)];
        let Some((vertex, fragment)) = &both else {
            return (false, all);
        };
        let accepted = Accepted {
            engine,
            stages,
            options,
            sources: &sources,
            vertex,
            fragment,
        };
        for build in engine.builds(stages, Platform::Desktop) {
            let (sources, mut refusals) = accepted.refusals(files, build);
            for doubtful in refusals
                .iter_mut()
                .filter(|it| !engine.is_certain(it, build))
            {
                doubtful.severity = doubtful.severity.min(Severity::Warning);
            }
            all.push((sources, refusals));
        }
        (true, all)
    }
}
