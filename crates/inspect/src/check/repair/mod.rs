//! Repairs that need both stages, the whole tree or the engine, which the compiler's own lack.

mod conditions;
mod directives;
mod globals;
mod names;
mod numbers;
mod precision;
mod transpose;
mod uniforms;

use std::ops::Range;

use shadewright_engines::Compiled;
use shadewright_glsl::tree::Variable;
use shadewright_glsl::{Shader, identifiers};
use shadewright_source::facts::Feature;
use shadewright_source::{Code, Diagnostic, FileId, SourceFile, Sources, Span};

/// Bytes of a text, and what to put there.
pub(super) type Replacement = (std::ops::Range<usize>, String);

/// Gives a refusal the best repair that there is, or takes away one that would do harm.
/// `has_old_es` says whether any build that is checked is GLSL ES 1.00.
pub(super) fn improve(
    diagnostic: &mut Diagnostic,
    sources: &Sources,
    compiled: &Compiled,
    has_old_es: bool,
) {
    let Some(span) = diagnostic.span.filter(|&span| !sources.is_hidden(span)) else {
        return;
    };
    let site = Site {
        compiled,
        id: span.file(),
        file: &sources[span.file()],
        at: span.range(),
    };
    let repair = match diagnostic.code {
        Code::ImplicitConversion if numbers::is_needed_as_integer(&site) => {
            diagnostic.fix = None;
            None
        }
        Code::ReservedWord
        | Code::ReservedName
        | Code::BuiltinRedefined
        | Code::Redeclared
        | Code::NotAFunction => names::rename(&site, diagnostic, sources),
        Code::UniformInitialiser => uniforms::send_instead(&site, diagnostic),
        Code::GlobalInitialiser => globals::initialise_later(&site, has_old_es),
        Code::NotInVersion(Feature::ArrayConstructor) => {
            globals::fill_local_array(&site).or_else(|| globals::initialise_later(&site, true))
        }
        Code::NotInVersion(_) => {
            let repairs = [
                numbers::through_floats,
                numbers::square,
                numbers::length,
                transpose::define,
            ];
            repairs.into_iter().find_map(|repair| repair(&site))
        }
        Code::NotConstant => numbers::drop_const(&site),
        Code::UndefinedMacro => directives::test_defined(&site),
        Code::PrecisionMismatch(_) => {
            precision::of_entry(&site).or_else(|| precision::of_uniform(&site))
        }
        Code::MissingPrecision => directives::add_precision(&site),
        Code::NeedsExtension(extension) => {
            directives::enable_extension(&site, diagnostic, extension.name())
        }
        Code::LateExtension => directives::drop_extension(&site),
        _ => None,
    };
    if let Some(Repair { advice, edits }) = repair {
        let edits = edits.into_iter();
        let edits = edits.map(|(range, text)| (Span::new(site.id, range), text));
        *diagnostic = diagnostic.clone().fix(advice, edits);
    }
}

/// Edits to the file of a [`Site`].
struct Repair {
    advice: String,
    edits: Vec<Replacement>,
}

impl Repair {
    fn new(
        advice: impl Into<String>,
        edits: impl IntoIterator<Item = Replacement>,
    ) -> Option<Self> {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.sort_by_key(|(range, _)| (range.start, range.end));
        edits.dedup();
        let advice = advice.into();
        (!edits.is_empty()).then_some(Self { advice, edits })
    }
}

fn insert(at: usize, text: impl Into<String>) -> Replacement {
    (at..at, text.into())
}

/// Where a strict build refused something, beside the trees that the lenient one made of the text.
struct Site<'a> {
    compiled: &'a Compiled,
    id: FileId,
    file: &'a SourceFile,
    at: Range<usize>,
}

impl<'a> Site<'a> {
    fn text(&self) -> &'a str {
        self.file.text()
    }

    fn is_for(&self, engine: &str) -> bool {
        self.compiled.engine.name() == engine
    }

    fn stages(&self) -> [&'a Shader; 2] {
        [&self.compiled.fragment, &self.compiled.vertex]
    }

    /// Where a tree's span was spelled, if that is in this file.
    fn spelled(&self, span: Span) -> Option<Range<usize>> {
        let other = &self.compiled.sources[span.file()];
        let is_here = other.name() == self.file.name() && other.text().len() == self.text().len();
        is_here.then(|| span.range())
    }

    /// The same, outside any macro.
    fn bytes(&self, span: Span) -> Option<Range<usize>> {
        self.spelled(self.compiled.sources.outermost(span))
    }

    /// Whether the refused text lies in a tree's span.
    fn is_in(&self, span: Span) -> bool {
        let holds = |range: Range<usize>| range.start <= self.at.start && self.at.end <= range.end;
        self.bytes(span).is_some_and(holds)
    }

    /// The first variable of either stage that passes the test, with its stage.
    fn variable(&self, test: impl Fn(&Variable) -> bool) -> Option<(&'a Shader, &'a Variable)> {
        self.stages().into_iter().find_map(|stage| {
            let mut all = stage.variables.iter().map(|(_, variable)| variable);
            Some((stage, all.find(|variable| test(variable))?))
        })
    }

    /// The words in some bytes, outside comments.
    fn words(
        &self,
        bytes: Range<usize>,
    ) -> impl Iterator<Item = (Range<usize>, &'a str)> + use<'a> {
        let start = bytes.start;
        let all = identifiers(self.text().get(bytes).unwrap_or_default());
        all.map(move |(at, word)| (start + at..start + at + word.len(), word))
    }

    /// Where the line that holds an offset starts, or the shader if that is later.
    fn line_start(&self, at: usize) -> usize {
        let start = self.text()[..at]
            .rfind(['\n', '\r'])
            .map_or(0, |end| end + 1);
        start.max(self.file.code_range().start.min(at))
    }

    /// Where the line that holds an offset ends, or the shader if that is sooner.
    fn line_end(&self, at: usize) -> usize {
        let rest = &self.text()[at..];
        let end = at + rest.find(['\n', '\r']).unwrap_or(rest.len());
        end.min(self.file.code_range().end.max(at))
    }

    /// The white space that starts the line that holds an offset.
    fn indent(&self, at: usize) -> &'a str {
        let line = &self.text()[self.line_start(at)..at];
        &line[..line.len() - line.trim_start().len()]
    }

    /// Where to add lines after an offset: past its line's comment, but before any more code.
    fn after_line(&self, at: usize) -> Option<usize> {
        let end = self.line_end(at);
        let rest = self.text()[at..end].trim();
        (rest.is_empty() || rest.starts_with("//")).then_some(end)
    }
}
