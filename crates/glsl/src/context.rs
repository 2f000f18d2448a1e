//! What every phase of one compilation shares: the rules, the names and the diagnostics.

use rustc_hash::FxHashSet;
use shadewright_source::facts::Feature;
use shadewright_source::{Code, Diagnostic, Severity, Sources, Span};

use crate::grammar::Construct;
use crate::lex::{Names, Symbol};
use crate::preprocess::version_of_pieces;
use crate::profile::Since;
use crate::{Input, Profile, Stage, Version, limits};

pub(crate) struct Context<'a> {
    pub sources: &'a mut Sources,
    pub names: Names,
    pub stage: Stage,
    /// Its version is that of the `#version` line, if there is one.
    pub profile: Profile,
    /// Those that `#extension` turned on.
    pub extensions: Vec<&'static str>,
    /// Set by `#pragma STDGL invariant(all)`.
    pub all_invariant: bool,
    /// Set while what is read could only give errors that follow from one already reported.
    pub muted: bool,
    /// Set once a limit is passed, so that nothing more is read.
    pub halted: bool,
    /// The calls that an engine's `main` makes of functions that are not built in.
    pub entry_calls: Vec<Span>,
    pub unresolved: FxHashSet<Symbol>,
    diagnostics: Vec<Diagnostic>,
    reported: FxHashSet<(Code, Option<Span>)>,
    errors: usize,
    /// The errors that every profile has.
    mistakes: usize,
}

impl<'a> Context<'a> {
    pub fn new(sources: &'a mut Sources, stage: Stage, profile: Profile) -> Self {
        Self {
            sources,
            names: Names::default(),
            stage,
            profile,
            extensions: Vec::new(),
            all_invariant: false,
            muted: false,
            halted: false,
            entry_calls: Vec::new(),
            unresolved: FxHashSet::default(),
            diagnostics: Vec::new(),
            reported: FxHashSet::default(),
            errors: 0,
            mistakes: 0,
        }
    }

    pub fn of(sources: &'a mut Sources, input: &Input<'_>) -> Self {
        let mut profile = input.profile;
        profile.version = version_of_pieces(sources, input.pieces).unwrap_or(profile.version);
        let mut this = Self::new(sources, input.stage, profile);
        if let Some(grammar) = profile.grammar {
            this.names.add_samplers(grammar.samplers, profile.strict);
        }
        this
    }

    pub fn version(&self) -> Version {
        self.profile.version
    }

    /// What messages call the language.
    pub fn language(&self) -> String {
        match self.profile.grammar {
            None => self.version().to_string(),
            Some(grammar) => grammar.title.into(),
        }
    }

    /// Whether a text in an engine's grammar is read as the engine does: all stages at once.
    pub fn reads_whole(&self) -> bool {
        self.profile.strict && self.profile.grammar.is_some()
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn error_count(&self) -> usize {
        self.errors
    }

    /// Replaces the advice of the error at `place`, now that its cause is known.
    pub fn add_hint(&mut self, place: Span, span: Span, message: &str) {
        if let Some(error) = self
            .diagnostics
            .iter_mut()
            .find(|error| error.span == Some(place))
        {
            error.hints = vec![shadewright_source::Hint {
                message: message.to_owned(),
                span: Some(span),
            }];
        }
    }

    /// Whether the rules of GLSL ES apply to the letter.
    pub fn is_strict_es(&self) -> bool {
        self.profile.strict && self.version().is_es()
    }

    /// Whether WebGL's rules do.
    pub fn is_webgl(&self) -> bool {
        self.profile.strict && self.profile.webgl
    }

    /// Whether glslang's and Mesa's do.
    pub fn is_mesa(&self) -> bool {
        self.profile.strict && self.profile.mesa
    }

    /// Whether the rules are those of a compiler that has been asked, and not only a version's.
    pub fn is_known_compiler(&self) -> bool {
        self.is_webgl() || self.is_mesa()
    }

    /// Refuses a name that is longer than a compiler takes.
    pub fn check_name_length(&mut self, length: usize, span: Span) {
        let longest = match self.is_webgl() && !self.profile.webgl2 {
            true => 256,
            false => 1024,
        };
        if length > longest && (self.is_strict_es() || self.is_mesa()) {
            let message = format!("a name cannot be longer than {longest} characters");
            self.strict_error(Code::ReservedName, span, message);
        }
    }

    /// Whether the profile is strict and its version does not have a feature.
    pub fn lacks(&self, since: Since) -> bool {
        self.profile.strict && !since.holds(self.version())
    }

    pub fn has_extension(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.extensions.contains(name))
    }

    /// Whether the user had no hand in some text, not even by using a macro.
    pub fn is_engine_code(&self, span: Span) -> bool {
        self.sources.is_hidden(self.sources.outermost(span))
    }

    /// Reports something, unless enough of its kind have been.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.is_error();
        let crowded = !is_error && self.diagnostics.len() - self.errors >= limits::ERRORS;
        if crowded || !self.record(diagnostic) || !is_error {
            return;
        }
        self.mistakes += 1;
        if self.mistakes == limits::ERRORS {
            let message = format!("stopped after {} errors", limits::ERRORS);
            self.record(Diagnostic::new(
                Severity::Note,
                Code::TooManyErrors,
                message,
            ));
            self.mistakes += 1;
        }
    }

    /// Returns whether it is new. A mistake in a macro counts once, however often that is used.
    fn record(&mut self, diagnostic: Diagnostic) -> bool {
        let place = diagnostic.span.map(|span| Span {
            expansion: 0,
            ..self.sources.visible(span).unwrap_or(span)
        });
        let is_new = !self.is_silent() && self.reported.insert((diagnostic.code, place));
        if is_new {
            self.errors += usize::from(diagnostic.is_error());
            self.diagnostics.push(diagnostic);
        }
        is_new
    }

    pub fn error(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    /// Whether anything that is reported now would be dropped.
    pub fn is_silent(&self) -> bool {
        self.muted || self.halted || self.mistakes > limits::ERRORS
    }

    /// Reports an error that may be the cause of any later one. Reading goes on, in silence.
    pub fn derail(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.muted = true;
    }

    /// As [`Self::derail`], with no advice.
    pub fn fault(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.derail(Diagnostic::error(code, span, message));
    }

    /// Reports that a limit is passed, and stops.
    pub fn halt(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.halted = true;
    }

    pub fn halt_too_deep(&mut self, span: Span, what: &str) {
        let message = format!("{what} are nested more than {} deep", limits::NESTING);
        self.halt(Diagnostic::error(Code::NestingLimit, span, message));
    }

    /// Reports what only a strict profile refuses, however often: each may have a repair to make.
    /// An engine's own code is not held to it, unless the user included that.
    pub fn strict(&mut self, diagnostic: Diagnostic) {
        if self.profile.strict && self.is_users_fault(&diagnostic) {
            self.record(diagnostic);
        }
    }

    fn is_users_fault(&self, diagnostic: &Diagnostic) -> bool {
        let is_included = |span| self.sources[self.sources.outermost(span).file].inclusion();
        let is_engines = |span| {
            self.is_engine_code(span) && !(self.profile.strict && is_included(span).is_some())
        };
        !self.profile.excused.contains(&diagnostic.code) && !diagnostic.span.is_some_and(is_engines)
    }

    pub fn strict_error(&mut self, code: Code, span: Span, message: impl Into<String>) {
        if self.profile.strict {
            self.strict(Diagnostic::error(code, span, message));
        }
    }

    /// Reports what most drivers refuse but still has a clear meaning: only a warning when lenient.
    pub fn tolerate(&mut self, diagnostic: Diagnostic) {
        if self.profile.strict {
            self.strict(diagnostic);
        } else {
            self.warn(diagnostic);
        }
    }

    pub fn warn(&mut self, diagnostic: Diagnostic) {
        if self.is_users_fault(&diagnostic) {
            self.report(Diagnostic {
                severity: Severity::Warning,
                ..diagnostic
            });
        }
    }

    /// The error for using `what`, if the profile is strict and its version does not have it.
    pub fn unavailable(
        &self,
        code: Code,
        since: Since,
        span: Span,
        what: &str,
    ) -> Option<Diagnostic> {
        self.lacks(since).then(|| {
            let message = format!("{} does not have {what}", self.language());
            let error = Diagnostic::error(code, span, message);
            match (since.first(self.version()), self.profile.grammar) {
                (Some(first), None) => error.hint(format!("that needs {first}")),
                _ => error,
            }
        })
    }

    /// Under a strict profile, refuses `what` with advice if the version does not have it.
    pub fn advise(&mut self, code: Code, since: Since, span: Span, what: &str, advice: &str) {
        if let Some(error) = self.unavailable(code, since, span, what) {
            self.strict(error.hint(advice));
        }
    }

    /// As [`Self::advise`], for what this version no longer has.
    pub fn refuse_removed(&mut self, span: Span, what: &str, advice: &str) {
        self.advise(
            Code::NotInVersion(Feature::Other),
            Since::NEVER,
            span,
            what,
            advice,
        );
    }

    /// Under a strict profile, refuses `what` if the version is too old for it.
    pub fn require(&mut self, since: Since, span: Span, what: &str) {
        self.require_feature(Feature::Other, since, span, what);
    }

    /// The same, for what a repair or an engine's rule has to tell apart.
    pub fn require_feature(&mut self, feature: Feature, since: Since, span: Span, what: &str) {
        if let Some(error) = self.unavailable(Code::NotInVersion(feature), since, span, what) {
            self.strict(error);
        }
    }

    /// Under a strict profile, refuses a construct if the engine's grammar lacks it.
    pub fn require_construct(&mut self, construct: Construct, span: Span) {
        if self.profile.strict && self.profile.grammar.is_some_and(|it| it.lacks(construct)) {
            let (what, advice) = construct.wording();
            self.advise(Code::NotInGodot, Since::NEVER, span, what, advice);
        }
    }

    /// The diagnostics in the order of the text, each moved out of any engine's code.
    pub fn finish(self) -> Vec<Diagnostic> {
        let sources = &*self.sources;
        let is_in_entry_call = |span: Span| {
            let span = sources.outermost(span);
            let holds =
                |call: &Span| call.file == span.file && call.range().contains(&span.range().start);
            self.entry_calls.iter().any(holds)
        };
        let moved = self.diagnostics.into_iter().map(|found| {
            let concerns_entry = found.span.is_some_and(is_in_entry_call);
            let mut moved = into_user_text(found, sources);
            if concerns_entry && moved.span.is_none() {
                moved.code = Code::EntryPoint;
            }
            moved
        });
        let mut diagnostics = Vec::from_iter(moved);
        diagnostics.sort_by_key(|diagnostic| {
            diagnostic
                .span
                .map_or((true, None, 0), |span| (false, Some(span.file), span.start))
        });
        diagnostics
    }
}

/// Moves a diagnostic to the nearest place that the user wrote, or leaves it with none.
pub(crate) fn into_user_text(mut diagnostic: Diagnostic, sources: &Sources) -> Diagnostic {
    diagnostic.hints.retain_mut(|hint| {
        hint.span.is_none_or(|span| {
            hint.span = sources.visible(span);
            hint.span.is_some()
        })
    });
    diagnostic
        .fix
        .take_if(|fix| fix.edits.iter().any(|edit| sources.is_hidden(edit.span)));
    let Some(span) = diagnostic.span else {
        return diagnostic;
    };
    let Some(visible) = sources.visible(span) else {
        let related = diagnostic.hints.iter().position(|hint| hint.span.is_some());
        diagnostic.span = related.and_then(|index| diagnostic.hints.remove(index).span);
        let file = &sources[span.file];
        let line = file.text()[file.line_at(span.start as usize).1].trim();
        return diagnostic.hint(format!(
            "this comes from a line that is added to the shader: `{line}`"
        ));
    };
    diagnostic.span = Some(visible);
    match sources.expansions(visible).last() {
        Some(used) if !sources.is_hidden(used.call) => diagnostic.hint_at(
            used.call,
            format!("in this use of `{}`", sources.text(used.name)),
        ),
        _ => diagnostic,
    }
}
