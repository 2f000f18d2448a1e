//! Shadewright's GLSL front end: text to a typed tree, with diagnostics.

pub mod arithmetic;
mod check;
mod context;
pub mod grammar;
mod lex;
pub mod limits;
mod link;
mod parse;
mod preprocess;
mod profile;
mod scopes;
pub mod syntax;
pub mod tree;
pub mod vocabulary;

pub use link::check_link;
pub use preprocess::declared_version;
pub use profile::{Profile, Stage, Version};
pub use scopes::{Declaration, Meaning, Mention, Referent, Scopes};
pub use syntax::identifiers;
pub use tree::{Shader, Tree};

use shadewright_source::{Code, Diagnostic, FileId, Severity, SourceFile, Sources, Span};

use check::Checker;
use context::Context;

/// Finds the files that `#include` names.
pub trait Includes {
    /// The file for `#include "name"`, or for `#include <name>` when `angled`, written in `from`.
    /// A file is known by its name, for cycles and `#pragma once`. The error is shown as a hint.
    fn resolve(&self, name: &str, angled: bool, from: &SourceFile) -> Result<SourceFile, String>;

    /// Whether a name may also stand with no quotes or in single ones, as a bundler allows.
    fn takes_bare_names(&self) -> bool {
        false
    }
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
    /// Samplers that are declared as 2D, and become cube maps or volumes if they are used as such.
    /// That tells how to declare them; uses before the change keep the old type.
    pub open_samplers: &'a [&'a str],
    /// Has the loops that `#pragma unroll_loop_start` marks written out. It holds the names that
    /// may stand for their bounds.
    pub unrolling: Option<&'a [(String, usize)]>,
    /// Conditions of the user's that are taken to hold or not, so that a branch which is left out
    /// can be read. Each is as [`syntax::condition`] gives it.
    pub assumed: &'a [(String, bool)],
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
            open_samplers: &[],
            unrolling: None,
            assumed: &[],
        }
    }
}

/// All that can be told of a text, however broken it is.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// What could be read. A mistaken expression has the error type, and a statement that could not
    /// be parsed is left out.
    pub tree: Tree,
    /// The entry point, if it has one.
    pub main: Option<tree::FunctionId>,
    /// Which names are visible where.
    pub scopes: Scopes,
    /// The names that were used, by an engine's code too, where no declaration of them fits.
    pub unresolved: Vec<String>,
    /// Errors and warnings, in the order of the text. After a fault that may be the cause of others,
    /// such as a missing include, the text is still read but nothing more is reported.
    pub diagnostics: Vec<Diagnostic>,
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

/// Preprocesses, parses and checks one stage, which needs no entry point.
pub fn analyse(sources: &mut Sources, input: &Input<'_>) -> Analysis {
    let mut cx = Context::of(sources, input);
    let text = preprocess::preprocess(&mut cx, input);
    let mut checker = Checker::new(&mut cx, input);
    parse::parse(&mut checker, &text.tokens);
    let (tree, main, scopes) = checker.finish(text);
    Analysis {
        tree,
        main,
        scopes,
        unresolved: cx
            .unresolved
            .iter()
            .map(|&name| cx.names[name].to_owned())
            .collect(),
        diagnostics: cx.finish(),
    }
}

/// Analyses one stage, and gives its tree if that can run.
pub fn compile(sources: &mut Sources, input: &Input<'_>) -> Compilation {
    analyse(sources, input).compiled(sources, input)
}

impl Analysis {
    /// The shader, unless there are errors or no entry point. Give it what [`analyse`] was given.
    pub fn compiled(self, sources: &Sources, input: &Input<'_>) -> Compilation {
        let is_sound = !self.diagnostics.iter().any(Diagnostic::is_error);
        let (tree, mut diagnostics) = (self.tree, self.diagnostics);
        if is_sound && self.main.is_none() {
            diagnostics.insert(0, missing_main(sources, input));
        }
        Compilation {
            shader: self
                .main
                .filter(|_| is_sound)
                .map(|main| Shader { tree, main }),
            diagnostics,
        }
    }
}

fn missing_main(sources: &Sources, input: &Input<'_>) -> Diagnostic {
    let message = format!("the {} stage has no `main` function", input.stage);
    let mut error = Diagnostic::new(Severity::Error, Code::MissingMain, message);
    let own = input
        .pieces
        .iter()
        .find(|&&file| !sources[file].is_hidden());
    error.span = own.map(|&file| Span::new(file, sources[file].code_range()).before());
    error.hint("a shader starts running at `void main() { ... }`")
}
