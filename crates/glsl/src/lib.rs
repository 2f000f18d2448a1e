//! Shadewright's GLSL front end: text to a typed tree, with diagnostics.
#![allow(dead_code)]

pub mod arithmetic;
mod diagnostic;
pub mod limits;
mod profile;
mod source;
pub mod tree;

pub use diagnostic::{Diagnostic, Edit, Fix, Hint, Severity, closest};
pub use profile::{Profile, Stage, Version};
pub use source::{Expansion, FileId, Location, SourceFile, Sources, Span};
pub use tree::Shader;

/// Finds the files that `#include` names.
pub trait Includes {
    /// The file for `#include "name"`, or for `#include <name>` when `angled`, written in `from`.
    /// A file is known by its name, for cycles and `#pragma once`. The error is shown as a hint.
    fn resolve(&self, name: &str, angled: bool, from: &SourceFile) -> Result<SourceFile, String>;
}

/// One stage to compile.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Which stage it is.
    pub stage: Stage,
    /// The rules.
    pub profile: Profile,
    /// Files read one after another, such as a prelude, the user's text and an epilogue. A
    /// `#version` line in a user's file holds for all of them.
    pub pieces: &'a [FileId],
    /// Macros defined first, as names and replacements.
    pub defines: &'a [(String, String)],
    /// Without it, `#include` is an error.
    pub includes: Option<&'a dyn Includes>,
    /// Names, each with the hint to give when it is used but not declared.
    pub advice: &'a [(&'a str, &'a str)],
}

impl<'a> Input<'a> {
    /// An input with no defines, includes or advice.
    pub fn new(stage: Stage, profile: Profile, pieces: &'a [FileId]) -> Self {
        Self {
            stage,
            profile,
            pieces,
            defines: &[],
            includes: None,
            advice: &[],
        }
    }
}

/// What came of compiling.
#[derive(Clone, Debug)]
pub struct Compilation {
    /// The tree; `None` exactly when some diagnostic is an error.
    pub shader: Option<Shader>,
    /// Errors and warnings, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

/// Preprocesses, parses and checks one stage.
pub fn compile(_sources: &mut Sources, _input: &Input<'_>) -> Compilation {
    let diagnostic = Diagnostic::new(
        Severity::Error,
        "unsupported",
        "the compiler is not written yet",
    );
    Compilation {
        shader: None,
        diagnostics: vec![diagnostic],
    }
}

/// Checks that two stages fit together. Under a lenient profile an input that the vertex stage
/// does not supply is allowed.
pub fn check_link(
    _sources: &Sources,
    _vertex: &Shader,
    _fragment: &Shader,
    _profile: Profile,
) -> Vec<Diagnostic> {
    Vec::new()
}

/// The words of a text outside comments, with their byte offsets. Directives are read like any
/// other line, and nothing is expanded.
pub fn identifiers(_text: &str) -> impl Iterator<Item = (usize, &str)> {
    std::iter::empty()
}

/// The version that a text's `#version` line names.
pub fn declared_version(_text: &str) -> Option<Version> {
    None
}
