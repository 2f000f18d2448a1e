//! What the real engine refuses, for `check`, `port` and `render` alike.

use std::ops::Range;

use shadewright_glsl::{Stage, Tree, Version, syntax};
use shadewright_source::{Code, Diagnostic, Files, SourceFile, Sources, Span};

use crate::unit::Compiler;
use crate::{Build, Compiled, Engine, Options, Platform, Stages};

/// Stages that compile leniently. A verdict needs no more, so they need not be lowered.
#[derive(Clone, Copy)]
pub struct Accepted<'a> {
    pub(crate) engine: Engine,
    pub(crate) stages: &'a Stages,
    pub(crate) options: &'a Options,
    pub(crate) sources: &'a Sources,
    pub(crate) vertex: &'a Tree,
    pub(crate) fragment: &'a Tree,
}

impl Compiled {
    fn accepted(&self) -> Accepted<'_> {
        Accepted {
            engine: self.engine,
            stages: &self.stages,
            options: &self.options,
            sources: &self.sources,
            vertex: &self.vertex,
            fragment: &self.fragment,
        }
    }

    /// What a build says of the user's texts when its rules are applied to the letter.
    pub fn refusals(&self, files: &dyn Files, build: Build) -> (Sources, Vec<Diagnostic>) {
        self.accepted().refusals(files, build)
    }

    /// The name of the first such directive in the user's stages.
    pub fn directive(&self, name: &str) -> Option<Span> {
        self.accepted().directive(name)
    }

    /// Whether every device with that build fails on one of its [refusals](Self::refusals).
    pub fn is_certain(&self, refusal: &Diagnostic, build: Build) -> bool {
        self.engine.is_certain(refusal, build)
    }

    /// The first reason why it does not load on a platform.
    pub fn first_refusal(
        &self,
        files: &dyn Files,
        platform: Platform,
    ) -> Option<(Diagnostic, Sources)> {
        let mut builds = self.engine.builds(&self.stages, platform).into_iter();
        builds.find_map(|build| {
            let (sources, all) = self.refusals(files, build);
            let first = all.into_iter().find(|each| self.is_certain(each, build))?;
            Some((first, sources))
        })
    }
}

impl Engine {
    pub(crate) fn is_certain(self, refusal: &Diagnostic, build: Build) -> bool {
        refusal.is_error() && !(self.rules().left_to_driver)(build).contains(&refusal.code)
    }
}

impl Accepted<'_> {
    pub(crate) fn refusals(&self, files: &dyn Files, build: Build) -> (Sources, Vec<Diagnostic>) {
        let mut faults = (self.engine.rules().text_faults)(self);
        faults.extend(self.second_version());
        if !faults.is_empty() {
            return (self.sources.clone(), faults);
        }
        let compiler = Compiler::new(self.engine, files, self.options);
        let mut compiler = compiler.behind(self.stages.prefix).strict(build);
        if compiler.whole(self.stages, build) {
            return compiler.finish();
        }
        let vertex = self.stages.vertex.as_ref();
        let vertex = vertex.and_then(|text| compiler.stage(Stage::Vertex, &[text]));
        let fragment = self.stages.fragment.as_ref().and_then(|text| {
            let texts: Vec<_> = self.stages.common.iter().chain([text]).collect();
            compiler.stage(Stage::Fragment, &texts)
        });
        if let (Some(vertex), Some(fragment)) = (vertex, fragment) {
            compiler.check_link(&vertex, &fragment);
        }
        let (sources, mut all) = compiler.finish();
        // An engine that takes GLSL ES 1.00 to Windows compiles it with an old ANGLE.
        if build.desktop && build.version == Version::Es(100) {
            all.retain(|each| each.code != Code::GlobalInitialiser);
        }
        (sources, all)
    }

    /// The place of these bytes of a stage's code.
    pub(crate) fn place_in(&self, text: &SourceFile, bytes: Range<usize>) -> Option<Span> {
        let is_same = |other: &SourceFile| {
            other.code_range() == text.code_range() && std::ptr::eq(other.text(), text.text())
        };
        let (file, _) = self.sources.files().find(|it| is_same(it.1))?;
        let start = text.code_range().start;
        Some(Span::new(file, start + bytes.start..start + bytes.end))
    }

    pub(crate) fn directive(&self, name: &str) -> Option<Span> {
        self.stages.texts().find_map(|text| {
            let line = syntax::directives(text.code()).find(|line| line.name == name)?;
            let start = line.range.start + text.code()[line.range].find(name)?;
            self.place_in(text, start..start + name.len())
        })
    }

    /// A `#version` line in an engine that writes its own.
    fn second_version(&self) -> Option<Diagnostic> {
        let rules = self.engine.rules();
        let (advice, span) = (rules.version_advice?, self.directive("version")?);
        let is_built = syntax::directives(self.sources[span.file()].code()).any(|line| {
            let mut names = line.rest.first().zip(rules.mark_of_built_game).into_iter();
            line.name == "define" && names.any(|(name, mark)| name.text == mark)
        });
        let message = format!("{} writes the `#version` line itself", self.engine.title());
        (!is_built && self.is_compiled(span))
            .then(|| Diagnostic::error(Code::LateVersion, span, message).hint(advice))
    }

    /// Whether no `#if` leaves that place out.
    pub(crate) fn is_compiled(&self, place: Span) -> bool {
        let mut skipped = self.vertex.inactive.iter().chain(&self.fragment.inactive);
        !skipped.any(|it| it.file == place.file && it.range().contains(&place.range().start))
    }
}
