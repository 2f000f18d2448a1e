//! One parsed script, or the scripts of one page.

use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, IdentifierReference, Statement, TemplateElement};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::{Semantic, SemanticBuilder, SymbolId};
use oxc_span::{SourceType, Span};
use shadewright_source::Error;

use super::page::{Page, is_page};
use super::tokens::nesting;
use crate::reader::host::Host;
use crate::reader::text::Text;

pub(super) struct Module<'a> {
    pub host: Host,
    pub semantic: Semantic<'a>,
    pub page: Option<Page>,
    /// Whether the page's other scripts see what it declares.
    pub shares_names: bool,
    /// A syntax error that the parser went on from.
    pub fault: Option<Error>,
}

pub(super) fn bytes(span: Span) -> std::ops::Range<usize> {
    span.start as usize..span.end as usize
}

impl<'a> Module<'a> {
    pub fn parse(allocator: &'a Allocator, host: Host) -> Result<Self, Error> {
        let extension = host
            .path()
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase();
        let language = match extension.to_str() {
            _ if host.file.name().ends_with(".d.ts") => SourceType::d_ts(),
            Some("tsx") => SourceType::tsx(),
            Some("ts" | "mts" | "cts") => SourceType::ts(),
            _ => SourceType::jsx(),
        };
        let options = ParseOptions {
            allow_return_outside_function: true,
            ..ParseOptions::default()
        };
        let page = is_page(host.path()).then(|| Page::of(host.file.text()));
        let script = page.as_ref().map(|it| it.script(host.file.text()));
        let text = allocator.alloc_str(script.as_deref().unwrap_or(host.file.text()));
        nesting(&host, text)?.with_stack(|| {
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
            let program = allocator.alloc(parsed.program);
            Ok(Self {
                shares_names: !program.body.iter().any(Statement::is_module_declaration),
                semantic: SemanticBuilder::new().build(program).semantic,
                host,
                page,
                fault,
            })
        })
    }

    pub fn symbol(&self, identifier: &IdentifierReference<'_>) -> Option<SymbolId> {
        self.semantic
            .scoping()
            .get_reference(identifier.reference_id.get()?)
            .symbol_id()
    }

    /// What a function or class is called where it comes from, however it is imported.
    pub fn own_name(&self, callee: &Expression<'a>) -> &'a str {
        let callee = callee.get_inner_expression();
        let Expression::Identifier(name) = callee else {
            let member = callee.as_member_expression();
            return member
                .and_then(|it| it.static_property_name())
                .unwrap_or_default();
        };
        match self
            .symbol(name)
            .map(|it| self.semantic.symbol_declaration(it).kind())
        {
            Some(AstKind::ImportSpecifier(import)) => import.imported.name().as_str(),
            _ => name.name.as_str(),
        }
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

    /// The text of the page's `<script>` of that `id`.
    pub fn script_element(&self, id: &str) -> Option<Text> {
        let (_, inside) = self.page.as_ref()?.texts.iter().find(|it| it.0 == id)?;
        Some(Text::spelled(&self.host, inside.clone(), None))
    }
}
