//! Shadewright's GLSL front end: text to a typed tree, with diagnostics.

pub mod arithmetic;
mod check;
mod context;
mod lex;
pub mod limits;
mod link;
mod parse;
mod preprocess;
mod profile;
pub mod syntax;
pub mod tree;

pub use link::check_link;
pub use preprocess::declared_version;
pub use profile::{Grammar, Profile, Stage, Version};
pub use syntax::identifiers;
pub use tree::Shader;

use shadewright_source::{Diagnostic, FileId, SourceFile, Sources, Span};

use check::Checker;
use context::Context;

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

/// Whether a word cannot be a name in that version.
pub fn is_reserved(word: &str, version: Version) -> bool {
    lex::Word::find(word).is_some_and(|word| word.is_reserved_in(version))
}

/// Whether some version has a built-in function of that name.
pub fn is_builtin_function(word: &str) -> bool {
    check::is_builtin_function(word)
}

/// Preprocesses, parses and checks one stage.
pub fn compile(sources: &mut Sources, input: &Input<'_>) -> Compilation {
    let version =
        preprocess::version_of_pieces(sources, input.pieces).unwrap_or(input.profile.version);
    let users_file = input
        .pieces
        .iter()
        .copied()
        .find(|&file| !sources[file].is_hidden());
    let start = users_file.map(|file| Span::new(file, sources[file].code_range()).before());
    let mut cx = Context::new(
        sources,
        input.stage,
        Profile {
            version,
            ..input.profile
        },
    );
    let text = preprocess::preprocess(&mut cx, input);
    let mut checker = Checker::new(&mut cx, input.advice);
    parse::parse(&mut checker, &text.tokens);
    let shader = checker.finish(start, text);
    Compilation {
        shader,
        diagnostics: cx.finish(),
    }
}
