//! One parsed script, and the files that it imports.

use std::path::PathBuf;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, TemplateElement};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Semantic, SemanticBuilder};
use oxc_span::{SourceType, Span};
use shadewright_source::{Error, Files, tidy};

use crate::Kind;
use crate::reader::host::Host;
use crate::reader::text::Text;

pub(super) struct Module<'a> {
    pub host: Host,
    pub semantic: Semantic<'a>,
    /// A syntax error that the parser went on from.
    pub fault: Option<Error>,
}

pub(super) fn bytes(span: Span) -> std::ops::Range<usize> {
    span.start as usize..span.end as usize
}

/// The last name in `Color` or `THREE.Color`.
pub(super) fn last_name<'a>(expression: &Expression<'a>) -> &'a str {
    match expression.get_inner_expression() {
        Expression::Identifier(identifier) => identifier.name.as_str(),
        other => (other.as_member_expression())
            .and_then(|member| member.static_property_name())
            .unwrap_or_default(),
    }
}

impl<'a> Module<'a> {
    /// The caller has made room on the stack for its nesting.
    pub fn parse(allocator: &'a Allocator, host: Host) -> Result<Self, Error> {
        let extension = host
            .path()
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let language = match extension.to_str() {
            Some("tsx") => SourceType::tsx(),
            Some("ts" | "mts" | "cts") => SourceType::ts(),
            _ => SourceType::jsx(),
        };
        let options = ParseOptions {
            allow_return_outside_function: true,
            ..ParseOptions::default()
        };
        let text = allocator.alloc_str(host.file.text());
        let parsed = Parser::new(allocator, text, language)
            .with_options(options)
            .parse();
        let fault = parsed.errors.first().map(|error| {
            let mut labels = error.labels.iter().flatten();
            host.syntax_error(
                labels.next().map_or(0, |label| label.offset()),
                &error.message,
            )
        });
        if let Some(fault) = fault.as_ref().filter(|_| parsed.panicked) {
            return Err(fault.clone());
        }
        let semantic = SemanticBuilder::new()
            .build(allocator.alloc(parsed.program))
            .semantic;
        Ok(Self {
            host,
            semantic,
            fault,
        })
    }

    /// A string in quotes, whose value that is.
    pub fn string(&self, quoted: Span, value: &str) -> Text {
        self.text(quoted.shrink(1), value)
    }

    pub fn run_of_template(&self, run: &TemplateElement<'_>) -> Text {
        self.text(run.span, &run.value.cooked.unwrap_or(run.value.raw))
    }

    fn text(&self, inside: Span, value: &str) -> Text {
        let has_escapes = self.host.file.text()[bytes(inside)].contains('\\');
        Text::spelled(&self.host, bytes(inside), has_escapes.then(|| value.into()))
    }

    /// The file that an import names, as a bundler finds it; `None` for a package.
    pub fn resolve(&self, files: &dyn Files, name: &str) -> Option<PathBuf> {
        // Bundlers take a loader before an exclamation mark, and options after a question mark.
        let name = name.rsplit('!').next()?.split('?').next()?;
        let path = tidy(&self.host.path().parent()?.join(name));
        let kind = Kind::of(&path);
        if !name.starts_with('.') && (kind == Kind::Script || path.extension().is_none()) {
            return None;
        }
        let scripts = Kind::Script.extensions().iter().flat_map(|extension| {
            let mut longer = path.clone().into_os_string();
            longer.push(format!(".{extension}"));
            // TypeScript is imported by the name that it will be compiled to.
            let renamed = (kind == Kind::Script).then(|| path.with_extension(extension));
            [
                renamed.unwrap_or(longer.into()),
                path.join(format!("index.{extension}")),
            ]
        });
        let is_file = |path: &PathBuf| files.list(path).is_err() && files.open(path).is_ok();
        let found = [path.clone()].into_iter().chain(scripts).find(is_file);
        Some(found.unwrap_or(path))
    }
}
